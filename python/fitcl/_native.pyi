from typing import Any, TypeAlias, final

from numpy.typing import NDArray

version: str

Function: TypeAlias = tuple[
    tuple[tuple[bytes | None, bytes], ...],  # files: source, path
    bytes,  # options
    str | None,  # entry
    int,  # genes
    tuple[tuple[str, str, bytes, int, int], ...],  # data: name, type, values, rows, columns
    tuple[tuple[str, str], ...],  # defines
    str | None,  # setup
    bytes | None,  # its state
]
# The seed, whether faults get a score, that score, and the expected seconds.
Options: TypeAlias = tuple[int, bool, float, float]

def devices() -> list[dict[str, Any]]: ...
def run_setup(function: Function, /) -> bytes: ...
def needs_device(function: Function, /) -> bool:
    """Raises the errors that show without OpenCL, and tells whether a device may find others."""

def includes(function: Function, /) -> list[bytes]:
    """The text of each file that the function includes."""

def members(function: Function, /) -> list[tuple[int, str, str, int, int, int]]:
    """The depth, name, type, offset, element's size and count of each; see fitcl_member."""

def check(
    function: Function,
    devices: str | None,
    options: Options,
    genomes: bytes,
    count: int,
    sample: int,
    /,
) -> dict[str, Any]: ...

@final
class Evaluator:
    """Trusts the sizes of data sets, and must be used by one thread at a time."""

    def __new__(cls, function: Function, devices: str | None, options: Options, /) -> Evaluator: ...
    def evaluate(self, population: NDArray[Any], generation: int, /) -> Any | None:
        """Returns the scores, or None if the library cannot read the array as it is."""

    def set_data(self, name: str, values: bytes, /) -> None: ...
    def data_type(self, name: str, /) -> str: ...
    def statistics(self) -> dict[str, Any]: ...
