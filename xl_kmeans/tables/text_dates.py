"""Dates and times written as text, as a CSV file holds them."""

import datetime as dt
import math
import re

from xl_kmeans.tables.cells import serial_number

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DAY = (
    rf"[0-9]{{1,4}}(?P<mark>[-/.])[0-9]{{1,2}}(?P=mark)[0-9]{{2,4}}"
    rf"|[0-9]{{1,2}}[- ]{MONTH}[- ][0-9]{{2,4}}|{MONTH} [0-9]{{1,2}},? [0-9]{{4}}"
)
_CLOCK = re.compile(r"([0-9]{1,4}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))? ?([AP]M)?", re.I)
DATE = re.compile(rf"(?P<day>{_DAY})(?:[ T][0-9:.+Z APM-]+)?|{_CLOCK.pattern}", re.I)

_UNAMBIGUOUS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y")
_ORDERS = [(*_UNAMBIGUOUS, f"{first} %Y", f"{first} %y") for first in ("%d %m", "%m %d")]


def day_numbers(texts: set[str]) -> dict[str, float] | None:
    """With NaN for an impossible date. None if nothing shows whether the day or month is first."""
    day_first, month_first = ({text: _days(text, order) for text in texts} for order in _ORDERS)
    read = [
        sum(not math.isnan(days) for days in each.values()) for each in (day_first, month_first)
    ]
    # No country writes the month first with points.
    differs = (
        day_first[t] != month_first[t] and "." not in t[:3] for t in texts if day_first[t] > 0
    )
    if read[0] == read[1] and any(differs):
        return None
    return day_first if read[0] >= read[1] else month_first


def _days(text: str, formats: tuple[str, ...]) -> float:
    match, time = DATE.fullmatch(text.strip()), 0.0
    if match is None:
        return math.nan
    if clock := _CLOCK.search(text):
        hours = int(clock[1]) % 12 + 12 * (clock[4].upper() == "PM") if clock[4] else int(clock[1])
        time = (hours * 3600 + int(clock[2]) * 60 + float(clock[3] or 0)) / 86_400
    if not match["day"]:
        return time
    for each in formats:
        try:
            day = dt.datetime.strptime(re.sub(r"\W+", " ", match["day"]), each)
        except ValueError:
            continue
        return serial_number(day) + time
    return math.nan
