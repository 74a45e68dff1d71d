"""What a cell can hold."""

import datetime as dt
from decimal import Decimal
from functools import cache
from numbers import Real
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray
from python_calamine import CellError

Floats = NDArray[np.float64]
Cells = NDArray[np.object_]
Codes = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]

DAY_ZERO = dt.datetime(1899, 12, 30)


class Kind:
    """What a cell holds, as plain integers: NumPy compares them faster than members of an enum."""

    BLANK: Final = 0
    NUMBER: Final = 1
    TEXT: Final = 2
    MISSING: Final = 3
    """A mark for "no value", such as NA."""
    BOOLEAN: Final = 4
    DATE: Final = 5
    ERROR: Final = 6
    UNSTORED: Final = 7
    """A formula whose result is not in the file."""


class Unstored:
    """Stands in a cell whose formula has no stored result."""

    def __str__(self) -> str:
        return ""


_KINDS: list[tuple[type | tuple[type, ...], int]] = [
    (type(None), Kind.BLANK),
    ((bool, np.bool_), Kind.BOOLEAN),
    ((dt.date, dt.time, dt.timedelta), Kind.DATE),
    ((Real, Decimal), Kind.NUMBER),
    (CellError, Kind.ERROR),
    (Unstored, Kind.UNSTORED),
]


@cache
def kind_of(cell_type: type) -> int:
    return next((kind for types, kind in _KINDS if issubclass(cell_type, types)), Kind.TEXT)


def differ_by_rounding(low: Any, high: Any) -> Any:
    """Tell if two numbers are one, as 0.3 and 0.1 + 0.2 are. From 1e14 up they must be equal."""
    with np.errstate(all="ignore"):
        size = np.abs(high)
        return (low == high) | ((np.abs(high - low) <= 3e-15 * size) & (size < 1e14))


def count_across(mask: Mask) -> Positions:
    """Count the true cells in each row. On a narrow table, sum() takes several times as long."""
    return np.asarray(np.einsum("ij->i", mask.astype(np.int32)), np.intp)


def count_down(mask: Mask) -> Positions:
    return np.asarray(np.einsum("ij->j", mask.astype(np.int32)), np.intp)


def serial_number(moment: dt.date | dt.time | dt.timedelta) -> float:
    """Return days as a spreadsheet counts them, in the 1900 system."""
    if isinstance(moment, dt.time):
        moment = dt.datetime.combine(dt.date.min, moment, None) - dt.datetime.min
    if isinstance(moment, dt.timedelta):
        return moment / dt.timedelta(days=1)
    clock = moment.time() if isinstance(moment, dt.datetime) else dt.time()
    days = moment.toordinal() - DAY_ZERO.toordinal()
    if 0 < days <= 60:  # spreadsheets count a 29 February 1900 that never was
        days -= 1
    return days + serial_number(clock)


def day_of(serial: float) -> dt.datetime:
    """Return the date of a serial number, held to the days that both date systems can show."""
    return DAY_ZERO + dt.timedelta(min(max(float(serial), 61), 2_900_000))
