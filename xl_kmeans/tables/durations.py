"""Tells a column of durations, which is a measure, from one of times of day."""

import datetime as dt
import re

import numpy as np

from xl_kmeans.tables.cells import Cells, Codes, Floats, Kind, serial_number
from xl_kmeans.tables.header_words import words_in

_SIGN = r"\s*'?([-+\u2212]?)"
_AMOUNT = r"([0-9]{1,6}(?:\.[0-9]+)?) ?"
_WITH_COLONS = re.compile(rf"{_SIGN}([0-9]{{1,6}}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?\s*")
_WITH_UNITS = re.compile(
    rf"{_SIGN}(?=[0-9])(?:{_AMOUNT}(?:h|hrs?|hours?),? ?)?(?:{_AMOUNT}(?:m|mins?|minutes?),? ?)?"
    rf"(?:{_AMOUNT}(?:s|secs?|seconds?))?\s*",
    re.I,
)
# Alone, 5m may be metres or millions, 30s an age, and 14h a time of day or a flat.
_ONE_LETTER_UNIT = re.compile(rf"{_SIGN}{_AMOUNT}[hms]\s*", re.I)
_MAY_BE_DISTANCE = re.compile(r"length|lap", re.I)
_DURATION_HEADER = re.compile(
    r"\b(?:durations?|elapsed|length|hours|hrs|minutes|mins|seconds|secs|pace|laps?|aht|overtime"
    r"|(?:run|up|down)time|time (?:spent|taken|worked|on|to)|(?:talk|handle|handling|hold|wait"
    r"|waiting|response|resolution|lead|cycle|travel|watch|idle|run|total|average|avg|chip|gun"
    r"|race|split) time|mm ss)\b"
)
# A shift may end at 25:30, and a match 24:10.
_OTHER_HEADER = re.compile(
    r"(?!.* to )(?:.* )?(?:start|begin|end|open|close|arrival|departure|score|result|ratio|verse)s?"
    r"(?: time| at)?"
)
_MINUTES_AND_SECONDS = re.compile(r"(?<![:\w])m(?:m|in)?:s", re.I)
# Hours that run past 24, or minutes with no hours before them.
_DURATION_FORMAT = re.compile(r"\[[hms]+\]|^m+:s", re.I)
_ROWS_TRIED = 20


def is_duration_format(code: str) -> bool:
    return bool(_DURATION_FORMAT.search(code))


def read_durations(cells: Cells, kinds: Codes, numbers: Floats, name: str, code: str) -> bool:
    """If a column holds durations, make them numbers of days, as a spreadsheet counts them.

    code is its number format.
    """
    rows = np.flatnonzero(kinds == Kind.DATE)
    if len(rows) and np.isnan(_days(cells[rows[0]])):
        return False
    # Beside "1h 20m", a bare 45 is not a number of days.
    if not np.nan_to_num(numbers).any():
        rows = np.flatnonzero((kinds == Kind.DATE) | (kinds == Kind.TEXT))
    if np.isnan(list(map(_days, cells[rows[:_ROWS_TRIED]]))).all():
        return False
    days = np.fromiter(map(_days, cells[rows]), float, len(rows))
    is_read = ~np.isnan(days)
    if 2 * is_read.sum() < len(rows) or (kinds[rows[~is_read]] == Kind.DATE).any():
        return False
    rows, days = rows[is_read], days[is_read]
    if not _are_durations(cells[rows], days, name, code):
        return False
    if _MINUTES_AND_SECONDS.search(name):
        days[[isinstance(cell, str) and cell.count(":") == 1 for cell in cells[rows]]] /= 60
    kinds[rows], numbers[rows] = Kind.NUMBER, days
    return True


def _are_durations(cells: Cells, days: Floats, name: str, code: str) -> bool:
    """Tell if the header or the format says so, or else if some cell is no time of day."""
    header = " ".join(words_in(name))
    is_said = bool(_DURATION_HEADER.search(header))
    if all(isinstance(cell, str) and _ONE_LETTER_UNIT.fullmatch(cell) for cell in cells):
        return is_said and not _MAY_BE_DISTANCE.search(header)
    if is_said or is_duration_format(code) or all(isinstance(c, dt.timedelta) for c in cells):
        return True
    if _OTHER_HEADER.fullmatch(header):
        return False
    # Exactly 24:00 is midnight.
    return bool(((days < 0) | (days > 1)).any()) or any(
        isinstance(cell, dt.timedelta) or (isinstance(cell, str) and ":" not in cell)
        for cell in cells[days < 1]
    )


def _days(cell: object) -> float:
    if isinstance(cell, dt.time | dt.timedelta):
        return serial_number(cell)
    if not isinstance(cell, str):
        return np.nan
    match = _WITH_COLONS.fullmatch(cell) or _WITH_UNITS.fullmatch(cell)
    if match is None:
        return np.nan
    sign, hours, minutes, seconds = match.groups("0")
    days = (float(hours) * 3600 + float(minutes) * 60 + float(seconds)) / 86_400
    return days if sign in ("", "+") else -days
