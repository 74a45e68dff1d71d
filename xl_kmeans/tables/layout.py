"""Where the table is in a grid: its header, its data rows and its columns."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from xl_kmeans.tables.addresses import Area
from xl_kmeans.tables.cells import Codes, Floats, Kind, Mask, Positions
from xl_kmeans.tables.grid import Grid

# Headers are looked for this far down from the first row of numbers.
_LOOK_AHEAD = 20


@dataclass(frozen=True, eq=False)
class Layout:
    """Positions in the grid."""

    header: int | None
    rows: range
    columns: Positions

    def area(self, grid: Grid) -> Area:
        top = self.rows.start if self.header is None else self.header
        left, right = (grid.left + int(column) for column in self.columns[[0, -1]])
        return Area(grid.top + top, left, grid.top + self.rows.stop - 1, right)

    def size(self, grid: Grid) -> int:
        """How many numbers it holds."""
        return int(_counts(grid.kinds[self.rows.start : self.rows.stop, self.columns]).sum())


def _counts(kinds: Codes) -> Mask:
    return np.asarray((kinds == Kind.NUMBER) | (kinds == Kind.UNSTORED))


def _says(kinds: Codes) -> Mask:
    return np.asarray((kinds == Kind.TEXT) | (kinds == Kind.DATE))


def number_columns(kinds: Codes) -> Mask:
    """Columns with no more words than numbers, allowing for a header."""
    numbers = _counts(kinds).sum(axis=0)
    return np.asarray((numbers > 0) & (numbers >= _says(kinds).sum(axis=0) - 1))


def whole_grid(grid: Grid, typed: bool) -> Layout:
    """The layout of cells that the user chose: all of them, below any title and header."""
    rows, columns = grid.kinds.shape
    return _below_header(grid, range(rows), np.arange(columns), typed)


def find_tables(grid: Grid) -> list[Layout]:
    """The tables of numbers on a sheet, the largest first."""
    filled = (grid.kinds != Kind.BLANK).sum(axis=0)
    # A column with one cell holds a title or a stray note, which must not join two tables.
    solid = np.flatnonzero(filled > (filled.max(initial=0) > 2))
    bands = [band for band in np.split(solid, np.flatnonzero(np.diff(solid) > 1) + 1) if len(band)]
    candidates = [
        _trimmed(grid, _below_header(grid, rows, band, typed=True))
        for band in bands
        for rows in _sections(grid, band)
    ]
    tables: list[Layout] = []
    taken = np.zeros(grid.kinds.shape, bool)
    for layout in sorted(filter(None, candidates), key=lambda each: -each.size(grid)):
        if not taken[layout.rows.start : layout.rows.stop, layout.columns].any():
            tables.append(_with_neighbours(grid, layout, bands) if not tables else layout)
            taken[layout.rows.start : layout.rows.stop, tables[-1].columns] = True
    return tables


def _sections(grid: Grid, band: Positions) -> list[range]:
    """Cut a band of columns wherever an empty row, or a title, is followed by a new header."""
    kinds = grid.kinds[:, band]
    filled = (kinds != Kind.BLANK).sum(axis=1)
    words, has_numbers = _says(kinds).sum(axis=1), _counts(kinds).sum(axis=1) > 0
    follows_gap = np.append(True, ~has_numbers[:-1] & (filled[:-1] <= 1))
    is_header = (words >= 2) & ~has_numbers & follows_gap
    cuts, previous = [0], None
    for row in np.flatnonzero(is_header):
        below = _counts(kinds[row + 1 : row + 1 + _LOOK_AHEAD]).any(axis=0)
        over_numbers = grid.cells[row, band[below & _says(kinds[row])]]
        header = grid.cells[row, band].tolist()
        # A data row that says "absent" in every column, or a page's repeated header, is no cut.
        if 2 * len(set(map(str, over_numbers))) > below.sum() > 0 and header != previous:
            if has_numbers[cuts[-1] : row].any() and (below.sum() > 1 or filled[row - 1] == 0):
                cuts.append(int(row))
            previous = header
    return [range(*pair) for pair in pairwise([*cuts, len(kinds)])]


def _below_header(grid: Grid, rows: range, columns: Positions, typed: bool) -> Layout:
    """Find the header: the fullest row of words over the columns of numbers.

    Only cells that someone typed into a sheet can have a header made of numbers alone.
    """
    kinds = grid.kinds[rows.start : rows.stop, columns]
    numeric = number_columns(kinds)
    if not numeric.any():
        filled = np.flatnonzero((kinds != Kind.BLANK).any(axis=1))
        header = int(filled[0]) if len(filled) and _says(kinds[filled[0]]).any() else None
    else:
        counts = _counts(kinds[:, numeric]).sum(axis=1)
        body = int(np.argmax(2 * counts > np.median(counts[counts > 0])))
        header = _word_header(kinds, numeric, counts, body)
        top = grid.numbers[rows.start + body : rows.stop, columns[numeric]][:_LOOK_AHEAD]
        has_words = bool(_says(kinds[body]).any())
        spans = header is not None and 2 * _says(kinds[header, numeric]).sum() > numeric.sum()
        if not spans and (typed or has_words) and _is_number_header(top, has_words):
            header = body
    if header is None:
        return Layout(None, rows, columns)
    return Layout(rows[header], rows[header + 1 :], columns)


def _word_header(kinds: Codes, numeric: Mask, counts: Positions, body: int) -> int | None:
    top = kinds[: body + _LOOK_AHEAD]
    labels, filled = _says(top[:, numeric]).sum(axis=1), (top != Kind.BLANK).sum(axis=1)
    # A row of as many numbers as words is data with slips in it, not a header.
    is_wordy = labels > counts[: len(top)]
    is_wordy[body:] &= counts[body : len(top)] == 0
    if not is_wordy[:body].any():
        # Lines such as "Year | 2024" above the header look like the start of the data.
        is_wordy &= filled > np.append(len(numeric), np.maximum.accumulate(filled)[:-1])
        return int(np.argmax(is_wordy)) if is_wordy.any() else None
    fullness = np.where(is_wordy[:body], filled[:body], 0)
    header = body - 1 - int(np.argmax(fullness[::-1]))
    # One cell over several columns is a title, unless it is the only column of numbers.
    return header if filled[header] > 1 or numeric.sum() == 1 else None


def _is_number_header(top: Floats, has_words: bool) -> bool:
    """Is the first of these rows a run of years, or of column numbers, unlike those below?"""
    present = ~np.isnan(top[0])
    first, rest = top[0, present], top[1:, present]
    if len(first) < 2 - (has_words and not present.all()) or len(rest) == 0:
        return False
    steps = np.diff(first)
    is_year = (top >= 1900) & (top <= 2100) & (top % 1 == 0)
    if is_year[0, present].all() and ((steps > 0).all() or (steps < 0).all()):
        return bool((np.abs(steps) <= 10).all() and is_year[1:, present].mean() < 0.5)
    is_count = len(first) >= 3 and first[0] in (0, 1) and (steps == 1).all()
    return bool(is_count and (rest % 1 != 0).mean() > 0.5)


def _trimmed(grid: Grid, layout: Layout) -> Layout | None:
    """Drop what surrounds the data: empty rows, notes below and unheaded notes beside."""
    kinds = grid.kinds[layout.rows.start : layout.rows.stop, layout.columns]
    numeric = number_columns(kinds)
    if not numeric.any():
        return None
    counts, filled = _counts(kinds[:, numeric]).sum(axis=1), (kinds != Kind.BLANK).sum(axis=1)
    full = np.flatnonzero(2 * counts > np.median(counts[counts > 0]))
    # Rows with gaps are data as long as they touch the table and are more than a lone note.
    is_data = (counts > 0) | (filled > 1) | (~_says(kinds).any(axis=1) & (filled > 0))
    if len(layout.columns) <= 2:
        is_data = filled > 0
    stop = full[-1] + 1 + int(np.argmin(np.append(is_data[full[-1] + 1 :], False)))
    if layout.header is None:
        start = full[0] - int(np.argmin(np.append(is_data[: full[0]][::-1], False)))
    else:
        start = 0 if len(layout.columns) == 1 else int(np.argmax(filled > 0))
    keep = 2 * (kinds[start:stop] != Kind.BLANK).sum(axis=0) >= (filled[start:stop] > 0).sum()
    if layout.header is not None:
        keep |= grid.kinds[layout.header, layout.columns] != Kind.BLANK
    columns = layout.columns[keep] if keep.any() else layout.columns
    return Layout(layout.header, layout.rows[start:stop], columns)


def _with_neighbours(grid: Grid, layout: Layout, bands: list[Positions]) -> Layout:
    """Take in the columns beyond an empty one, where they fill the same rows under new names."""
    start, stop = layout.rows.start, layout.rows.stop
    ours = (grid.kinds[start:stop, layout.columns] != Kind.BLANK).any(axis=1)
    home = next(at for at, band in enumerate(bands) if layout.columns[0] in band)
    columns = layout.columns
    for side in (bands[home + 1 :], bands[:home][::-1]):
        for band in side:
            theirs = (grid.kinds[:, band] != Kind.BLANK).any(axis=1)
            if theirs[start:stop][ours].mean() < 0.9 or theirs[stop : stop + 2].sum() == 2:
                break
            if layout.header is not None:
                names = grid.cells[layout.header]
                if set(map(str, names[band])) & set(map(str, names[columns])) - {"None", ""}:
                    break
            columns = np.union1d(columns, band)
    if layout.header is not None:
        between = np.arange(columns[0], columns[-1] + 1)
        columns = np.union1d(columns, between[grid.kinds[layout.header, between] != Kind.BLANK])
    return replace(layout, columns=columns)
