"""Fetches what NumPy would refuse, and refuses what it would read wrongly."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fitcl._error import InputError

_DLPACK_CPU = 1
_MOST_DIMENSIONS = 64
_SCALARS = frozenset(np.ScalarType) - {memoryview}


def _fetch(values: Any, what: str) -> Any:
    try:
        return np.from_dlpack(values, device="cpu")
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(
            f"{what} is on a device, and DLPack cannot fetch it: {error}. That needs NumPy 2.1 or "
            "later, and a library that can copy to the CPU; otherwise copy it there yourself"
        ) from error


def _refuse_mask(values: Any, what: str) -> None:
    """Astropy's arrays and tables have a `mask` too. Others mean a flag or a method by that."""
    mask = None if type(values) is np.recarray else getattr(values, "mask", None)
    if mask is None or callable(mask) or isinstance(mask, bool):
        return
    flags = np.ascontiguousarray(mask)
    if (flags.dtype == np.bool_ or flags.dtype.names) and flags.view(np.uint8).any():
        raise InputError(f"{what} has masked values; replace them with filled()")


def _is_nested(values: Any) -> bool:
    is_read_whole = isinstance(values, str | bytes | memoryview | Mapping)
    return hasattr(values, "__len__") and hasattr(values, "__getitem__") and not is_read_whole


def on_host(values: Any, what: str, depth: int = 0) -> Any:
    """Returns the same values, in a form from which `np.asarray` loses nothing."""
    if type(values) is np.ndarray or depth > _MOST_DIMENSIONS:
        return values
    if not isinstance(values, list | tuple):
        if hasattr(values, "__dlpack_device__") and values.__dlpack_device__()[0] != _DLPACK_CPU:
            return _fetch(values, what)
        _refuse_mask(values, what)
        if hasattr(values, "__array__"):
            array = np.asanyarray(values)
            _refuse_mask(array, what)
            return array
        if not _is_nested(values):
            return np.from_dlpack(values) if hasattr(values, "__dlpack__") else values
    if _SCALARS.issuperset(map(type, values)):
        return values
    return [on_host(each, what, depth + 1) for each in values]
