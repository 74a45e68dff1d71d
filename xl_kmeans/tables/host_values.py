"""Cell values as a running spreadsheet hands them over."""

import datetime as dt
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from python_calamine import CellError, CellErrorType

from xl_kmeans.tables.cells import DAY_ZERO, Kind
from xl_kmeans.tables.grid import Grid, rectangle

# Windows passes an error cell as this integer plus the error's number. Real numbers are floats.
_ERROR_BASE = -2_146_828_288
_FIRST_ERROR, _LAST_ERROR = 2000, 2099
_ERROR_NAMES = {
    2000: "#NULL!",
    2007: "#DIV/0!",
    2015: "#VALUE!",
    2023: "#REF!",
    2029: "#NAME?",
    2036: "#NUM!",
    2042: "#N/A",
    2043: "#GETTING_DATA",
    2045: "#SPILL!",
    2046: "#CONNECT!",
    2047: "#BLOCKED!",
    2049: "#FIELD!",
    2050: "#CALC!",
}


def error_cell(name: str) -> CellError:
    """Return an error cell. Only its name is ever looked at, so all are of one type."""
    return CellError(CellErrorType.Value, name)


def error_number(error: int) -> int:
    """Return the integer that Windows passes for an error's number, such as 2042."""
    return _ERROR_BASE + error


def plain_cell(value: Any) -> Any:
    if type(value) is int and _FIRST_ERROR <= value - _ERROR_BASE <= _LAST_ERROR:
        return error_cell(_ERROR_NAMES.get(value - _ERROR_BASE, "#UNKNOWN!"))
    return value


def rows_of(values: Any) -> Sequence[Collection[Any]]:
    """Return a host's values as rows. It may give one cell bare, or one row as a flat list."""
    if isinstance(values, np.ndarray):
        values = values.tolist()
    if not isinstance(values, list | tuple) or not values:
        return [[None if isinstance(values, list | tuple) else values]]
    return values if isinstance(values[0], list | tuple) else [values]


def grid_of_values(values: Any, top: int = 0, left: int = 0) -> Grid:
    grid = Grid.of(rectangle(rows_of(values)), top, left)
    suspects = np.abs(grid.numbers - (_ERROR_BASE + _FIRST_ERROR)) <= _LAST_ERROR - _FIRST_ERROR
    for place in zip(*np.nonzero(suspects), strict=True):
        grid.cells[place] = plain_cell(grid.cells[place])
        if isinstance(grid.cells[place], CellError):
            grid.kinds[place], grid.numbers[place] = Kind.ERROR, np.nan
    is_date = grid.kinds == Kind.DATE
    grid.cells[is_date] = np.fromiter(map(_date_or_time, grid.cells[is_date]), object)
    return grid


def _date_or_time(cell: Any) -> Any:
    """Turn a date around 1900 back into a time or a duration, for which Windows has no type."""
    if isinstance(cell, dt.datetime) and cell.year <= 1900:
        since = cell.replace(tzinfo=None) - DAY_ZERO
        return time_or_duration(since) if 0 <= since.days <= 60 else cell
    return cell


def time_or_duration(since_midnight: dt.timedelta) -> dt.time | dt.timedelta:
    """Return a time of day where it could be one, as a file gives it."""
    return (dt.datetime.min + since_midnight).time() if since_midnight.days == 0 else since_midnight
