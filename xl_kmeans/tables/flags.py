"""Whether the letters in 11.1 p are a statistical office's flag, or a unit such as pence."""

import re

import numpy as np

from xl_kmeans.tables.cells import Cells, Codes, Floats, Kind, Mask, Positions
from xl_kmeans.tables.spelling import FLAGGED, Spelling, read_text

# Billions, cents, days, pence and seconds: without its letter, the number would be wrong.
_ALSO_UNITS = frozenset("bcdps")
_NUMBER_WITH_UNIT = re.compile(r"\W*[0-9][0-9.,]*\s*[^\W\d_]{1,8}\W*")
_MOST_RATIO = 2


def settle_flags(cells: Cells, kinds: Codes, spellings: Codes, numbers: Floats) -> None:
    """Keep each column's flagged numbers if its letters are flags, and else make them text."""
    flagged = spellings == Spelling.FLAGGED
    if not flagged.any():
        return
    is_statistical = any(str(c).strip().startswith(":") for c in cells[kinds == Kind.MISSING])
    plain = np.where(flagged, np.nan, numbers)
    for column in np.flatnonzero(flagged.any(axis=0)).tolist():
        rows = np.flatnonzero(flagged[:, column])
        parts = [number_and_flag(str(cell)) for cell in cells[rows, column]]
        doubtful = rows[[flag in _ALSO_UNITS for _, flag in parts]]
        words = set(map(str, cells[kinds[:, column] == Kind.TEXT, column]))
        if any(map(_NUMBER_WITH_UNIT.fullmatch, words)) or not (
            is_statistical or _are_of_usual_size(numbers[doubtful, column], doubtful, column, plain)
        ):
            kinds[rows, column], numbers[rows, column] = Kind.TEXT, np.nan
            spellings[rows, column] = Spelling.UNMARKED
        else:
            shown = {number: read_text(number).spelling for number, _ in set(parts)}
            spellings[rows, column] = [shown[number] or Spelling.UNMARKED for number, _ in parts]


def number_and_flag(text: str) -> tuple[str, str]:
    """Split a text such as 11.1 p into its number and its flag, which may be empty."""
    match = FLAGGED.fullmatch(text.strip())
    return (match["number"], match["flag"]) if match else (text, "")


def _are_of_usual_size(values: Floats, rows: Positions, column: int, plain: Floats) -> bool:
    """Tell if every value is near the unflagged numbers of its column, or one beside it."""
    is_usual: Mask = np.zeros(len(values), bool)
    others = plain[~np.isnan(plain[:, column]), column]
    if len(others):
        is_usual |= _is_near(values, others.min(), others.max())
    for beside in plain[rows, max(0, column - 1) : column + 2].T:
        is_usual |= _is_near(values, beside, beside)
    return bool(is_usual.all())


def _is_near(values: Floats, low: Floats, high: Floats) -> Mask:
    lowest = np.minimum(low / _MOST_RATIO, low * _MOST_RATIO)
    highest = np.maximum(high / _MOST_RATIO, high * _MOST_RATIO)
    return np.asarray((values >= lowest) & (values <= highest))
