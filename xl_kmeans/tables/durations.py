"""Tells a column of durations, which is a measure, from one of times of day."""

import datetime as dt
import re

import numpy as np

from xl_kmeans.tables.cells import Cells, Codes, Floats, Kind, serial_number
from xl_kmeans.tables.header_words import words_in

_HOURS_AND_MINUTES = re.compile(r"\s*([0-9]{1,6}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?\s*")
_DURATION_HEADER = re.compile(
    r"\b(?:durations?|elapsed|length|hours|hrs|minutes|mins|seconds|secs|pace|laps?|aht|overtime"
    r"|(?:run|up|down)time|time (?:spent|taken|worked|on|to)|(?:talk|handle|handling|hold|wait"
    r"|waiting|response|resolution|lead|cycle|travel|watch|idle|run|total|average|avg|chip|gun"
    r"|race|split) time|mm ss)\b"
)
_MINUTES_AND_SECONDS = re.compile(r"(?<![:\w])m(?:m|in)?:s", re.I)
# Hours that run past 24, or minutes with no hours before them.
_DURATION_FORMAT = re.compile(r"\[[hms]+\]|^m+:s", re.I)


def is_duration_format(code: str) -> bool:
    return bool(_DURATION_FORMAT.search(code))


def read_durations(cells: Cells, kinds: Codes, numbers: Floats, name: str, code: str) -> bool:
    """If a column holds durations, make them numbers of days, as a spreadsheet counts them.

    code is its number format. Times under 24 hours are durations only if that or the name says so.
    """
    rows = np.flatnonzero(kinds == Kind.DATE)
    if len(rows) == 0 or np.isnan(_days(cells[rows[0]])):
        return False
    days = np.fromiter(map(_days, cells[rows]), float, len(rows))
    is_shown = (days >= 1).any() or any(isinstance(cell, dt.timedelta) for cell in cells[rows])
    is_said = is_duration_format(code) or _DURATION_HEADER.search(" ".join(words_in(name)))
    if np.isnan(days).any() or not (is_shown or is_said):
        return False
    if _MINUTES_AND_SECONDS.search(name):
        days[[isinstance(cell, str) and cell.count(":") == 1 for cell in cells[rows]]] /= 60
    kinds[rows], numbers[rows] = Kind.NUMBER, days
    return True


def _days(cell: object) -> float:
    if isinstance(cell, dt.time | dt.timedelta):
        return serial_number(cell)
    match = _HOURS_AND_MINUTES.fullmatch(cell) if isinstance(cell, str) else None
    if match is None:
        return np.nan
    return (int(match[1]) * 3600 + int(match[2]) * 60 + float(match[3] or 0)) / 86_400
