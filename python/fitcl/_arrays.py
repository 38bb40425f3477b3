"""Brings the caller's arrays into the types and layouts that the library reads."""

import math
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fitcl import _foreign
from fitcl._error import InputError

Array: TypeAlias = NDArray[Any]
Type: TypeAlias = np.dtype[Any]

_LAST_EXACT_DOUBLE = 2**53


def as_array(values: ArrayLike, what: str) -> Array:
    if type(values) is np.ndarray:
        return values
    values = _foreign.on_host(values, what)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{what} is not an array with rows of one length: {error}") from None
    if array.dtype == object and not array.ndim and not isinstance(values, Real | Decimal):
        raise InputError(f"{what} must be an array or a list, not {type(values).__name__}")
    # NumPy rounds a list such as [2**63 + 1, 1] to floats.
    is_list_of_floats = isinstance(values, list | tuple) and array.dtype == np.float64
    if is_list_of_floats and (np.abs(array) >= _LAST_EXACT_DOUBLE).any():
        return np.array(values, dtype=object)
    return array


def _refuse_first(array: Array, refused: Array, what: str, complaint: str) -> None:
    if refused.any():
        place = [int(index) for index in np.argwhere(refused)[0]]
        raise InputError(f"{what} has {array.item(*place)!r} at {place}, which {complaint}")


def _require_numbers(array: Array, what: str) -> None:
    if array.dtype == object:
        is_number = [isinstance(each, Real | Decimal | np.bool_) for each in array.flat]
        _refuse_first(array, np.logical_not(is_number).reshape(array.shape), what, "is no number")
    elif array.dtype.kind not in "biuf":
        raise InputError(f"{what} must hold real numbers, but its type is {array.dtype}")


def _changed(array: Array, result: Array) -> Array:
    """Marks what a conversion has done more to than round a real."""
    if result.dtype.kind != "f":
        return np.asarray(result != array)
    if array.dtype.kind in "iu":
        # A comparison of the two would round the integers as well.
        return np.asarray(result.astype(array.dtype) != array)
    is_infinite = np.isinf(result)
    return np.asarray(is_infinite & (result != array) if is_infinite.any() else is_infinite)


def converted(array: Array, wanted: Type, what: str) -> Array:
    """Returns a copy in C's order. Reals may be rounded; any other change of value is an error."""
    if np.can_cast(array.dtype, wanted, "equiv"):
        return array.astype(wanted, order="C")
    _require_numbers(array, what)
    with np.errstate(all="ignore"):
        try:
            result = array.astype(wanted, order="C")
        except (ArithmeticError, ValueError) as error:
            raise InputError(f"{what} has a value that {wanted} cannot hold: {error}") from None
        changed = _changed(array, result)
    _refuse_first(array, changed, what, f"the function's type {wanted} cannot hold")
    return result


def as_genomes(array: Array, gene_type: Type, genes: int) -> Array:
    """For an array that the library cannot read as it is."""
    shape = array.shape
    if shape == (0,):
        array = array.reshape(0, genes)
    elif len(shape) > 2 or shape[-1:] != (genes,):
        is_transposed = len(shape) == 2 and shape[0] == genes
        raise InputError(
            f"the population has the shape {shape}, but the function takes (count, {genes}), or "
            f"({genes},) for one genome"
            + (". If each column is a genome, pass population.T" if is_transposed else "")
        )
    if array.dtype == np.bool_ and gene_type == np.uint8:
        return np.ascontiguousarray(array).view(gene_type)
    return converted(array, gene_type, "the population")


def _nearest_library_type(array: Array) -> Type:
    given = array.dtype
    if array.dtype == object:
        given = np.array(array.tolist()).dtype
    if given.kind == "b":
        return np.dtype(np.uint8)
    if given.kind in "iu" or (given.kind == "f" and given.itemsize == 4):
        return given.newbyteorder("=")
    return np.dtype(np.float64)


@dataclass(frozen=True)
class Table:
    """A data set. It is a copy, so that a pickle holds what the devices hold."""

    type: str
    values: bytes
    rows: int
    columns: int
    holds_structs: bool

    def describe(self) -> str:
        return (
            f"{self.rows} x {self.columns} {'bytes of structs' if self.holds_structs else 'values'}"
        )


def as_rows(name: str, values: ArrayLike) -> Array:
    array = np.atleast_1d(as_array(values, f'the data set "{name}"'))
    if not array.size:
        raise InputError(f'the data set "{name}" is empty')
    return array


def as_table(name: str, array: Array, wanted: str | None = None) -> Table:
    """Without `wanted` the numbers keep their type, and the library converts them."""
    chosen = np.dtype(wanted) if wanted else _nearest_library_type(array)
    numbers = converted(array, chosen, f'the data set "{name}"')
    return Table(chosen.name, numbers.tobytes(), len(array), math.prod(array.shape[1:]), False)


def require_same_shape(name: str, old: Table, new: Table) -> None:
    """The library compares only the sizes, which a transposed table would pass."""
    if (new.rows, new.columns, new.holds_structs) != (old.rows, old.columns, old.holds_structs):
        raise InputError(
            f'the data set "{name}" has {old.describe()}, not {new.describe()}; '
            "another shape needs another Function"
        )
