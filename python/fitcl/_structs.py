"""Lays a structured array out as the structs that the function declares, field by field."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from fitcl._arrays import Array, Table, converted
from fitcl._error import InputError


@dataclass(frozen=True)
class Member:
    """A data set's element, or a member of that."""

    name: str
    type: str
    offset: int
    element_bytes: int
    count: int
    members: list["Member"] = field(default_factory=list)


def by_data_set(listed: Iterable[tuple[int, str, str, int, int, int]]) -> dict[str, Member]:
    """Makes trees of the library's list, in which each struct is followed by its members."""
    path = [Member("", "structs", 0, 0, 1)]
    for depth, *description in listed:
        del path[depth + 1 :]
        path.append(Member(*description))  # type: ignore[arg-type]
        path[-2].members.append(path[-1])
    return {each.name: each for each in path[0].members}


def _fields_for(struct: Member, given: tuple[str, ...], what: str) -> list[str]:
    """Fields go by name. Other names go by position, unless a name says otherwise."""
    wanted = [each.name for each in struct.members]
    missing = [name for name in wanted if name not in given]
    if not missing:
        return wanted
    if len(given) == len(wanted) and all(
        name == member or name not in wanted for name, member in zip(given, wanted, strict=True)
    ):
        return list(given)
    raise InputError(f"{what} has no field for the member `{missing[0]}`; it has {list(given)}")


def _characters(values: Array, member: Member, what: str) -> Array:
    texts = [each if isinstance(each, bytes) else each.encode() for each in values.flat]
    if max(map(len, texts)) > member.count:
        raise InputError(f"{what} has a text of more than the member's {member.count} bytes")
    return np.array(texts, f"S{member.count}").view(member.type).reshape(*values.shape, -1)


def _bytes_of(values: Array, member: Member, what: str) -> Array:
    """Returns a row of bytes for each element."""
    if member.type != "structs":
        numbers = converted(values, np.dtype(member.type), what)
        return numbers.reshape(-1, 1).view(np.uint8)
    if values.dtype.names is None:
        raise InputError(f"{what} must have fields, since the function takes it as a struct")
    for each in member.members:
        if each.type in {"bit", "unknown"}:
            raise InputError(
                f"{what} cannot fill the bit-field or union `{each.name}`; pass the structs' "
                "bytes, as uint8 with a row for each"
            )
    structs = np.zeros((values.size, member.element_bytes), np.uint8)
    names = _fields_for(member, values.dtype.names, what)
    for each, name in zip(member.members, names, strict=True):
        column, where = values.reshape(-1)[name], f'{what}, in its field "{name}",'
        if each.type in {"int8", "uint8"} and all(isinstance(v, str | bytes) for v in column.flat):
            column = _characters(column, each, where)
        if column[0:1].size != each.count:
            raise InputError(
                f"{where} has {column[0:1].size} values, but the member has {each.count}"
            )
        filled = _bytes_of(column, each, where).reshape(values.size, -1)
        structs[:, each.offset : each.offset + filled.shape[1]] = filled
    return structs


def as_table(array: Array, element: Member) -> Table:
    what = f'the data set "{element.name}"'
    if element.type != "structs":
        raise InputError(
            f"{what} is a structured array, but the function takes it as "
            + ("a union" if element.type == "unknown" else element.type)
        )
    columns = math.prod(array.shape[1:]) * element.element_bytes
    return Table("structs", _bytes_of(array, element, what).tobytes(), len(array), columns, True)
