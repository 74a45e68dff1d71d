"""Which row of a block of cells is its header."""

import re

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.tables.cells import Cells, Codes, Floats, Kind, Mask, count_across, count_down
from xl_kmeans.tables.table import tidy_name

# A header is looked for this far down from the first row of numbers, and compared with as many.
LOOK_AHEAD = 20
_MOST_ROWS_ABOVE = 4

# Words that stand over numbers without naming them: reasons for a gap, and units.
_REASON_FOR_GAP = re.compile(
    r"abs(ent)?|sick|ill|exempt|excused|withdrawn|pending|unknown|tb[acd]|dn[fs]|not \w+", re.I
)
_UNIT = re.compile(
    r"[(\[].*[)\]]|in \w+|\W{1,2}|[kmc]?[gm]|lbs?|usd|eur|gbp|dollars|euros|years|°[cf]", re.I
)
# Eurostat's corner cell says what runs down and what runs across: geo\TIME_PERIOD.
_TIME_ACROSS = re.compile(r"\\time(?:_period)?\s*$", re.I)


def is_figure(kinds: Codes) -> Mask:
    return np.asarray((kinds == Kind.NUMBER) | (kinds == Kind.UNSTORED))


def is_word(kinds: Codes) -> Mask:
    return np.asarray((kinds == Kind.TEXT) | (kinds == Kind.DATE))


def number_columns(kinds: Codes) -> Mask:
    """Tell which columns have no more words than numbers, allowing for a header."""
    numbers = count_down(is_figure(kinds))
    return np.asarray((numbers > 0) & (numbers >= count_down(is_word(kinds)) - 1))


def full_rows(figures: NDArray[np.intp]) -> Mask:
    """Tell which rows have over half the usual count of numbers, given each row's count."""
    return np.asarray(2 * figures > np.median(figures[figures > 0]))


def _is_reason_for_gap(cell: object) -> bool:
    return bool(_REASON_FOR_GAP.fullmatch(str(cell).strip()))


def distinct_names_in(cells: Cells, kinds: Codes) -> int:
    """Count the different words in a row that could name a column."""
    words = {str(cell).strip() for cell in cells[is_word(kinds)]}
    return sum(not (_is_reason_for_gap(word) or _UNIT.fullmatch(word)) for word in words)


def find_header(cells: Cells, kinds: Codes, numbers: Floats, typed: bool) -> int | None:
    """Return the row of the header, or None if there is none.

    typed says that the cells come from a sheet, where a header may be made of numbers.
    """
    numeric = number_columns(kinds)
    if not numeric.any():
        filled = np.flatnonzero((kinds != Kind.BLANK).any(axis=1))
        return int(filled[0]) if len(filled) and is_word(kinds[filled[0]]).any() else None
    figures = count_across(is_figure(kinds) & numeric)
    body = int(np.argmax(full_rows(figures)))
    top = slice(body + LOOK_AHEAD)
    header = _word_header(cells[top], kinds[top], numeric, body)
    if header is not None and not typed and all(map(_is_reason_for_gap, cells[header, numeric])):
        header = None
    named = np.zeros(len(numeric), bool) if header is None else is_word(kinds[header])
    first = 0 if header is None else header + 1
    for row in range(max(first, body - 1), body + 1):
        present = numeric & (kinds[row] == Kind.NUMBER)
        has_words = bool(is_word(kinds[row]).any())
        if not named[present].all() and (typed or has_words):
            block = numbers[row : row + LOOK_AHEAD, present]
            is_mixed = is_word(kinds[row, numeric]).any()
            # One year could be a value, unless other names or a corner cell say that it is not.
            fewest = 1 if is_mixed or _TIME_ACROSS.search(str(cells[row, 0])) else 2
            if len(block) > 1 and (
                _are_years(block, fewest) or (typed and _is_series(block, has_words))
            ):
                return row
    return header


def header_rows(cells: Cells, kinds: Codes, header: int) -> tuple[int | None, int]:
    """Return the header's upper and lower row. The upper is None if it has only one.

    Merged cells are not asked for, because a formula cannot see them. They show as gaps.
    """
    has_data = kinds[header + 1 : header + 1 + LOOK_AHEAD].any(axis=0)
    numeric = number_columns(kinds[header + 1 : header + 1 + LOOK_AHEAD])

    def names(row: int) -> list[str]:
        return [tidy_name(cell).casefold() for cell in cells[row, has_data]]

    def is_lacking(row: int) -> bool:
        return "" in names(row) or len(set(names(row))) < len(names(row))

    below = header + 1
    if below + 1 < len(kinds) and is_lacking(header) and not is_figure(kinds[below]).any():
        subheads = cells[below, numeric], kinds[below, numeric]
        if distinct_names_in(*subheads) >= 2 and is_figure(kinds[below + 1]).any():
            return header, below
    if header == 0:
        return None, header
    upper = [name for name in names(header - 1) if name]
    is_title = len(upper) == 1 and names(header - 1)[0] and names(header)[0]
    if not upper or is_title or any(":" in name for name in upper):
        return None, header
    is_stacked = len(upper) == has_data.sum() > 2 and not is_figure(kinds[header - 1]).any()
    return header - 1 if is_lacking(header) or is_stacked else None, header


def joined_names(upper: Cells, lower: Cells) -> Cells:
    """Join two header rows. An upper name spans to its right, as far as there are lower names."""
    names, group = [], ""
    for above, below in zip(map(tidy_name, upper), map(tidy_name, lower), strict=True):
        group = above or (group if below else "")
        names.append(below if group == below else f"{group} {below}")
        group = group if below else ""
    return np.array(names, object)


def _word_header(cells: Cells, kinds: Codes, numeric: Mask, body: int) -> int | None:
    """Return the row of words that best names the columns. The numbers begin at row body."""
    words, figures = (
        is_word(kinds[:, numeric]).sum(axis=1),
        is_figure(kinds[:, numeric]).sum(axis=1),
    )
    filled = (kinds != Kind.BLANK).sum(axis=1)
    # A row of as many numbers as words is data with slips in it. One cell is a title, unless
    # there is only one column of numbers.
    is_wordy = (words > figures) & ((filled > 1) | (numeric.sum() == 1))
    if not is_wordy[:body].any():
        # Lines such as "Year | 2024" above the header look like the start of the data.
        is_wider = filled > np.append(len(numeric), np.maximum.accumulate(filled)[:-1])
        # So does a row of weights or totals, but the header then names every column.
        for row in range(body + 1, min(body + 1 + _MOST_ROWS_ABOVE, len(kinds) // 2)):
            names = distinct_names_in(cells[row, numeric], kinds[row, numeric])
            is_wider[row] |= names == numeric.sum() > 1
        is_wordy &= (figures == 0) & is_wider
        return int(np.argmax(is_wordy)) if is_wordy.any() else None

    def likeness(row: int) -> tuple[int, bool, int, int]:
        is_remark = filled[row + 1] == 0 or any(":" in str(cell) for cell in cells[row])
        return (
            distinct_names_in(cells[row, numeric], kinds[row, numeric]),
            not is_remark,
            filled[row],
            row,
        )

    return int(max(np.flatnonzero(is_wordy[:body]).tolist(), key=likeness))


def _are_years(block: Floats, fewest: int) -> bool:
    """Tell if the first row is years, or months such as 202401, unlike the rows below."""
    years = np.where((block % 100 >= 1) & (block % 100 <= 12) & (block > 1e5), block // 100, block)
    is_year = (years >= 1900) & (years <= 2100) & (block % 1 == 0)
    if not is_year[0].all() or len(set(block[0])) < fewest:
        return False
    return bool(np.abs(np.diff(years[0])).max(initial=0) <= 10 and is_year[1:].mean() < 0.5)


def _is_series(block: Floats, has_words: bool) -> bool:
    """Tell if the first row rises in equal steps, like 400 450 500, unlike the rows below."""
    if block.shape[1] < 3:
        return False
    steps = np.diff(block)
    is_even = (steps[:, 0] > 0) & np.isclose(steps, steps[:, :1], atol=0).all(axis=1)
    # Three small whole numbers can fall in step by chance.
    is_telling = block.shape[1] > 3 or has_words or (block[1:] % 1 > 0).mean() > 0.5
    return bool(is_even[0] and is_telling and len(block) > 3 and is_even[1:].mean() < 0.2)
