"""Listing and choosing devices."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, SupportsIndex, TypeAlias

from fitcl import _native, _process
from fitcl._error import InputError


@dataclass(frozen=True)
class Device:
    """An OpenCL device of this machine."""

    index: int
    name: str
    vendor: str
    platform: str
    type: Literal["cpu", "gpu", "accelerator"]
    compute_units: int
    global_bytes: int
    fp64: bool


Choice: TypeAlias = str | Device | SupportsIndex | Iterable[Device | SupportsIndex]


def devices() -> list[Device]:
    """Lists every OpenCL device. If there is none, it raises an Error that says what to install."""
    _process.require_opencl()
    return [Device(**fields) for fields in _native.devices()]


def selection_of(choice: Choice | None) -> str | None:
    """Spells the choice as the library takes it, such as "0,2"."""
    if choice is None or isinstance(choice, str):
        return choice
    chosen = choice if isinstance(choice, Iterable) else [choice]
    try:
        indices = [
            each.index if isinstance(each, Device) else operator.index(each) for each in chosen
        ]
    except TypeError:
        raise TypeError(
            f'devices must be "all", "gpu", "cpu", indices or items of devices(), not {choice!r}'
        ) from None
    if not indices:
        raise InputError("the list of devices is empty")
    return ",".join(map(str, indices))
