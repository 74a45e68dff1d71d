"""The setting k: a number, a range within which to choose it, or auto."""

import re
from datetime import datetime, time, timedelta
from typing import Any, NamedTuple

from xl_kmeans.errors import InputError
from xl_kmeans.settings.checks import as_number, checked_k
from xl_kmeans.wording import quoted

MOST_COMPARED = 200
QUOTE_A_RANGE = (
    'For a range of k, put it in quotes, as in "3:8", or type \'3:8 in a cell. '
    "A spreadsheet takes a bare 3:8 for a time, or for rows 3 to 8."
)

_RANGE = re.compile(r"(\d{1,9}) *(?::|-|to|\.\.) *(\d{1,9})")


class KRange(NamedTuple):
    """The fewest and the most clusters that may be chosen."""

    low: int
    high: int

    def __str__(self) -> str:
        return f"{self.low}:{self.high}"


def number_or_auto(name: str, value: Any) -> int | None:
    """Check k for an analysis that takes no range."""
    if ends_of(value):
        raise InputError(
            f"{name} must be one number here, not {quoted(value)}. To compare several, use tune."
        )
    return None if str(value).strip().lower() == "auto" else checked_k(value)


def number_range_or_auto(name: str, value: Any) -> int | KRange | None:
    if isinstance(value, time | timedelta | datetime) or 0 < as_number(value) < 1:
        raise InputError(f"{name} must be a whole number, not {quoted(value)}. {QUOTE_A_RANGE}")
    ends = ends_of(value)
    if ends is None:
        if isinstance(value, str) and ":" in value:
            raise InputError(f'A range of {name} is two numbers, as in "3:8"; not {quoted(value)}.')
        return number_or_auto(name, value)
    low, high = map(as_number, ends)
    if not (low.is_integer() and high.is_integer() and 2 <= low <= high <= MOST_COMPARED):
        raise InputError(
            f"A range of {name} must be whole numbers from 2 to {MOST_COMPARED}, the smaller "
            f'first, as in "3:8"; not {quoted(value)}.'
        )
    return KRange(int(low), int(high))


def ends_of(value: Any) -> tuple[Any, ...] | None:
    """Return the two ends of a range that is given as text, a pair or a range; otherwise None."""
    if isinstance(value, str):
        found = _RANGE.fullmatch(value.strip().strip("\"'"))
        return found.groups() if found else None
    if isinstance(value, range):
        return (value.start, value.stop - 1) if value.step == 1 else None
    return tuple(value) if isinstance(value, tuple | list) and len(value) == 2 else None
