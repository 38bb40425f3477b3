"""The arguments of a Function, checked and in a form that can be pickled."""

import hashlib
import math
import operator
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral, Real
from pathlib import Path
from typing import SupportsIndex, TypeVar

import numpy as np

from fitcl import _native
from fitcl._arrays import Table
from fitcl._error import InputError

_Value = TypeVar("_Value")
Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


@dataclass(frozen=True)
class Request:
    files: tuple[tuple[bytes | None, bytes], ...]  # the source and the path of each
    options: bytes
    entry: str | None
    genes: int
    data: Mapping[str, Table]
    defines: Mapping[str, str]
    devices: str | None
    seed: int
    setup: str | None
    fault_score: float | None
    expected_seconds: float
    state: bytes | None = None  # what the setup has left

    def with_table(self, name: str, table: Table) -> "Request":
        return replace(self, data={**self.data, name: table})

    def with_own_draws(self, cause: str) -> "Request":
        digest = hashlib.blake2b(f"{self.seed} {cause}".encode(), digest_size=8).digest()
        return replace(self, seed=int.from_bytes(digest, "little"))

    def as_tuple(self) -> "_native.Function":
        data = tuple(
            (name, table.type, table.values, table.rows, table.columns)
            for name, table in self.data.items()
        )
        return (
            self.files,
            self.options,
            self.entry,
            self.genes,
            data,
            tuple(self.defines.items()),
            self.setup,
            self.state,
        )

    def evaluator_options(self) -> "_native.Options":
        score = self.fault_score
        return self.seed, score is not None, 0.0 if score is None else score, self.expected_seconds


def fault_score(faults: object) -> float | None:
    if isinstance(faults, str) and faults == "fail":
        return None
    if isinstance(faults, bool) or not isinstance(faults, Real):
        raise InputError(f'faults must be "fail" or a number, not {faults!r}')
    return float(faults)


def seconds(value: object, what: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{what} must be a number, not {value!r}")
    if not float(value) >= 0:
        raise InputError(f"{what} must be at least 0, not {value}")
    return float(value)


def whole_number(value: SupportsIndex, what: str, lowest: int, bits: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{what} must be an integer, not {value!r}") from None
    if not lowest <= number < 2**bits:
        raise InputError(f"{what} must be at least {lowest} and below 2**{bits}, not {number}")
    return number


def text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{what} must be a str, not {type(value).__name__}")
    if "\0" in value:
        raise InputError(f"{what} has a zero byte")
    return value


def by_name(given: Mapping[str, _Value] | None, what: str) -> list[tuple[str, _Value]]:
    if given is None:
        return []
    if not isinstance(given, Mapping):
        raise TypeError(f"{what} must be a dict by name, not {type(given).__name__}")
    return [(text(name, f"a name in {what}"), value) for name, value in given.items()]


def macro_text(name: str, value: object) -> str:
    if isinstance(value, Integral | np.bool_):
        return str(int(value))
    if not isinstance(value, Real):
        return text(value, f"the define {name}, unless it is a number,")
    number = float(value)
    if math.isfinite(number):
        return repr(number)
    return "(0.0 / 0.0)" if math.isnan(number) else f"({math.copysign(1, number)} / 0.0)"


def _read(path: Path) -> bytes | None:
    """None leaves the file to the library, which converts UTF-16 and explains a failure."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    return None if b"\0" in content else b"\n".join(content.splitlines())


def _absolute(paths: Paths | None) -> list[Path]:
    if paths is None:
        return []
    listed = [paths] if isinstance(paths, str | bytes | os.PathLike) else paths
    return [Path(path).absolute() for path in listed]


def include_options(folders: Paths | None) -> bytes:
    names = [os.fsencode(folder) for folder in _absolute(folders)]
    if any(b'"' in name for name in names):
        raise InputError("include cannot take a folder with a quotation mark")
    return b" ".join(b'-I"%s"' % name for name in names)


def files(source: str | None, path: Paths | None) -> tuple[tuple[bytes | None, bytes], ...]:
    """Reads the files now, so that a copy is the same function after they have changed or gone."""
    if isinstance(source, os.PathLike) or (
        isinstance(source, str) and source.endswith((".c", ".cl")) and "{" not in source
    ):
        raise InputError(f"the source must be the code itself; for a file, write path='{source}'")
    code = None if source is None else text(source, "the source").encode()
    paths = _absolute(path)
    if code is None and not paths:
        raise TypeError("a Function needs a source or a path")
    if code is not None and isinstance(path, str | os.PathLike):
        return ((code, os.fsencode(paths[0])),)
    read = tuple((_read(file), os.fsencode(file)) for file in paths)
    return read if code is None else ((code, b"source"), *read)
