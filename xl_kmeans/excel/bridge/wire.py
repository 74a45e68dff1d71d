"""Values as bytes that VBA's binary Put and Get can handle, the same in any locale.

Each begins with a little-endian 32-bit number: a size times 128, plus one of these letters.

    _  nothing                  n  a double follows      d  a date follows, as a double
    b  the size is 0 or 1       w  it is a whole number  e  it is an error's number
    t  that many UTF-16 units   l  that many values      o  it names one of the host's objects
    g  a 32-bit width follows, then that many rows of values

A message from the host ends with END.
"""

import datetime as dt
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from xl_kmeans.tables.cells import DAY_ZERO
from xl_kmeans.tables.host_values import error_number

_HEAD, _DOUBLE = struct.Struct("<I"), struct.Struct("<d")
_LARGEST_SIZE = 2**24 - 1
END = 2 * _HEAD.pack(15_432_123 * 128 + ord("z"))


class Handle(NamedTuple):
    number: int


class Cells(NamedTuple):
    """Rows that become one array of two dimensions, and not a list of lists."""

    rows: list[list[Any]]


def packed(value: Any) -> bytes:
    value = getattr(value, "_handle", value)
    if isinstance(value, Handle):
        return _head("o", value.number)
    if isinstance(value, Cells):
        cells = (packed(float(c) if type(c) is int else c) for row in value.rows for c in row)
        return _head("g", len(value.rows)) + _HEAD.pack(len(value.rows[0])) + b"".join(cells)
    if isinstance(value, list | tuple):
        return _head("l", len(value)) + b"".join(map(packed, value))
    if isinstance(value, str):
        units = value.encode("utf-16-le", "surrogatepass")
        return _head("t", len(units) // 2) + units
    if value is None or isinstance(value, bool):
        return _head("_" if value is None else "b", bool(value))
    if isinstance(value, int) and 0 <= value <= _LARGEST_SIZE:
        return _head("w", value)
    return _head("n", 0) + _DOUBLE.pack(value)


def unpacked(data: bytes, remote: Callable[[Handle], Any]) -> Any:
    at = 0

    def value() -> Any:
        nonlocal at
        size, letter = divmod(_HEAD.unpack_from(data, at)[0], 128)
        tag, at = chr(letter), at + 4
        if tag in "nd":
            at += 8
            [number] = _DOUBLE.unpack_from(data, at - 8)
            return number if tag == "n" else DAY_ZERO + dt.timedelta(number)
        if tag == "t":
            at += 2 * size
            return data[at - 2 * size : at].decode("utf-16-le", "surrogatepass")
        if tag == "l":
            return [value() for _ in range(size)]
        if tag == "o":
            return remote(Handle(size))
        return {"b": bool(size), "w": size, "e": error_number(size), "_": None}[tag]

    return value()


def _head(tag: str, size: int) -> bytes:
    return _HEAD.pack(size * 128 + ord(tag))
