"""Whether 1,234 and 1.234 are thousands or decimals, by how their table writes other numbers."""

import re

import numpy as np

from xl_kmeans.tables.cells import Cells, Codes, Floats, Kind, Mask
from xl_kmeans.tables.flags import number_and_flag, settle_flags
from xl_kmeans.tables.spelling import Spelling, read_text

UNKNOWN_MARK = ".,"

_SPELLING_OF = {".": Spelling.POINT, ",": Spelling.COMMA}
# With no comma, and no currency, which has no third decimal.
_PLAIN_POINT = re.compile(r"[-+\u2212\d.%()\s']+")


def settle_decimal_marks(
    cells: Cells, kinds: Codes, spellings: Codes, numbers: Floats, decimal: str | None
) -> Mask:
    """Read numbers such as 1,234 in place, by their column or else their table.

    Return the cells that are still ambiguous.
    """
    settle_flags(cells, kinds, spellings, numbers)  # a flagged number can show the mark too
    ambiguous = spellings == Spelling.EITHER
    for column in np.flatnonzero(ambiguous.any(axis=0)):
        rows = np.flatnonzero(ambiguous[:, column])
        texts = [number_and_flag(str(cell))[0] for cell in cells[rows, column]]
        slips = _possible_slips(spellings[:, column], numbers[:, column], texts)
        evidence = spellings.copy() if slips.any() else spellings
        evidence[slips, column] = Spelling.NEUTRAL
        mark = _shown_mark(evidence[:, column]) or _shown_mark(evidence) or decimal
        others = numbers[~ambiguous[:, column], column]
        # 1.234 beside 950 may well be thousands. With no such neighbour, a point is a point.
        if mark is None and all(map(_PLAIN_POINT.fullmatch, texts)) and not (others >= 100).any():
            mark = "."
        if mark == ",":
            numbers[rows, column] = [read_text(text).if_comma for text in texts]
        ambiguous[rows, column] = mark not in _SPELLING_OF
        if mark in _SPELLING_OF:
            slips &= spellings[:, column] != _SPELLING_OF[mark]
            kinds[slips, column], numbers[slips, column] = Kind.TEXT, np.nan
    return np.asarray(ambiguous)


def _possible_slips(spellings: Codes, numbers: Floats, ambiguous: list[str]) -> Mask:
    """Tell which cells may have lost a digit, as a lone 3,50 among many like 1,250 may have."""
    shows = (spellings == Spelling.POINT) | (spellings == Spelling.COMMA)
    is_rare = len(ambiguous) >= 4 and shows.sum() <= max(1, len(ambiguous) / 40)
    sizes, mark = np.abs(numbers[shows]), _shown_mark(spellings)
    is_alike = len(mark) == 1 and mark in ambiguous[0] and ((sizes >= 1) & (sizes < 1000)).all()
    return np.asarray(shows & bool(is_rare and is_alike))


def _shown_mark(spellings: Codes) -> str:
    """Return the decimal marks in use: one, both or neither."""
    return "".join(mark for mark, spelling in _SPELLING_OF.items() if (spellings == spelling).any())
