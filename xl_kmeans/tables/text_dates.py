"""Dates and times written as text, as a CSV file holds them."""

import datetime as dt
import math
import re

from xl_kmeans.tables.cells import serial_number

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}"
_DAY = (
    rf"[0-9]{{1,4}}(?P<mark>[-/.])[0-9]{{1,2}}(?P=mark)[0-9]{{1,4}}"
    rf"|[0-9]{{1,2}}[- ]{MONTH}[- ][0-9]{{2,4}}|{MONTH} [0-9]{{1,2}},? [0-9]{{4}}"
)
_CLOCK = re.compile(r"([0-9]{1,4}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))? ?([AP]M)?", re.I)
_DATE = re.compile(rf"(?P<day>{_DAY})(?:[ T][0-9:.+Z APM-]+)?|{_CLOCK.pattern}", re.I)

# Databases write 9999 for "no end".
_LONG_YEAR = r"(?:(?:1[5-9]|2[0-2])[0-9]{2}|9999)"
_YEAR = re.compile(rf"{_LONG_YEAR}|[0-9]{{2}}")
_DAY_TO_28 = "(?:[01][1-9]|2[0-8]|10|[1-9])"
# Patterns for months, and for days that each of them has in every year.
_SURE_DAYS = [
    ("(?:0?[1-9]|1[0-2])", _DAY_TO_28),
    ("(?:0?[13-9]|1[0-2])", "(?:29|30)"),
    ("(?:0?[13578]|1[02])", "31"),
]


def _in_figures(mark: str) -> str:
    """Return a pattern for _SURE_DAYS, with the year first or last and this mark between parts."""
    month_first = "|".join(month + mark + day for month, day in _SURE_DAYS)
    day_first = "|".join(day + mark + month for month, day in _SURE_DAYS)
    year_last = f"(?:{month_first}|{day_first}){mark}(?:{_YEAR.pattern})"
    # Looking for the mark first saves trying every day with the wrong one.
    return f"(?=[0-9]{{1,4}}+{mark})(?:{_LONG_YEAR}{mark}(?:{month_first})|{year_last})"


_USUAL_DAYS = [
    *map(_in_figures, ("-", "/", r"\.")),
    rf"{_DAY_TO_28}[- ](?ai:{MONTH})[- ](?:{_YEAR.pattern})",
    rf"(?ai:{MONTH}) {_DAY_TO_28},? {_LONG_YEAR}",
]
USUAL_DATE = re.compile(rf"(?:{'|'.join(_USUAL_DAYS)})(?:[ T][0-9:.]{{1,20}})?")
"""The commonest forms, which are dates with no closer look."""

_UNAMBIGUOUS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y")
_ORDERS = [(*_UNAMBIGUOUS, f"{first} %Y", f"{first} %y") for first in ("%d %m", "%m %d")]


def is_date(text: str) -> bool:
    """Tell if a text is a time, or a day of the calendar in some order. 750-67-8428 is neither."""
    match = _DATE.fullmatch(text)
    if match is None or not match["day"]:
        return match is not None
    first, second, third = re.split(r"[-/., ]+", match["day"])
    if len(third) == 1 and len(first) < 4:  # a version, such as 10.2.3
        return False
    orders = (first, second, third), (third, second, first), (third, first, second)
    return any(_is_day(*order) for order in orders)


def _is_day(year: str, month: str, day: str) -> bool:
    if not (_YEAR.fullmatch(year) and day.isdigit() and len(day) <= 2 and month.isascii()):
        return False
    number = int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1
    try:
        dt.date(int(year) if len(year) == 4 else 2000 + int(year), number, int(day))
    except ValueError:
        return False
    return not month.isdigit() or len(month) <= 2


def day_numbers(texts: set[str]) -> dict[str, float] | None:
    """Return each text's serial number, or NaN for an impossible date.

    Return None if nothing shows whether the day or the month comes first.
    """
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
    match, time = _DATE.fullmatch(text.strip()), 0.0
    if match is None:
        return math.nan
    if clock := _CLOCK.search(text):
        hours = int(clock[1])
        if clock[4]:
            hours = hours % 12 + (12 if clock[4].upper() == "PM" else 0)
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
