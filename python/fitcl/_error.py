"""The exceptions."""


class Error(Exception):
    """A failure of fitcl. The message names the cause and what to change."""

    __module__ = "fitcl"


class InputError(Error, ValueError):
    """An array or an argument whose shape or values do not suit the function."""


def from_library(message: str, log: str) -> Error:
    """The message of a failed build quotes only the first line of the compiler's log."""
    log = log.strip()
    return Error(message if log in message else f"{message}\n{log}")
