"""Where the tables are in a grid: their headers, their data rows and their columns."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from xl_kmeans.tables.addresses import Area, column_letters
from xl_kmeans.tables.cells import Codes, Floats, Kind, Positions
from xl_kmeans.tables.grid import Grid
from xl_kmeans.tables.header import (
    LOOK_AHEAD,
    distinct_names_in,
    find_header,
    full_rows,
    header_rows,
    is_figure,
    is_word,
    number_columns,
)
from xl_kmeans.tables.spelling import Spelling

_ROW_NAME = re.compile(r"\s*\w[^:]{0,29}")


@dataclass(frozen=True, eq=False)
class Layout:
    """Where a table's header, rows and columns are, as positions in the grid."""

    header: int | None
    rows: range
    columns: Positions
    notes: tuple[str, ...] = ()
    """The judgements that could have gone the other way."""
    is_declared: bool = False
    """The user, or an Excel table, has said whether there is a header."""
    upper: int | None = None
    """The row above the header, where the two together name the columns."""
    is_free_text: bool = False
    """Its rows are texts, so a word such as "subtotal" does not make one a row of totals."""

    @property
    def top(self) -> int:
        return next(row for row in (self.upper, self.header, self.rows.start) if row is not None)

    def area(self, grid: Grid) -> Area:
        left, right = (grid.left + int(column) for column in self.columns[[0, -1]])
        area = Area(grid.top + self.top, left, grid.top + self.rows.stop - 1, right)
        return area.turned() if grid.is_turned else area

    def kinds(self, grid: Grid) -> Codes:
        return grid.kinds[self.rows.start : self.rows.stop, self.columns]

    def size(self, grid: Grid) -> int:
        """Count the numbers in its visible columns."""
        is_shown = ~grid.hidden_columns[self.columns]
        return int((is_figure(self.kinds(grid)) & is_shown).sum())

    def with_header(self, has_header: bool) -> "Layout":
        """Return the same cells with or without a header, as the user has said."""
        if has_header == (self.header is not None):
            return replace(self, is_declared=True)
        if has_header:
            header, rows = self.top, range(self.top + 1, self.rows.stop)
        else:
            header, rows = None, range(self.top, self.rows.stop)
        return replace(self, header=header, rows=rows, is_declared=True, upper=None)


def doubts_about_header(grid: Grid, layout: Layout) -> list[str]:
    first = grid.top + (layout.top if layout.header is None else layout.header)
    where = f"column {column_letters(first)}" if grid.is_turned else f"row {first + 1}"
    if layout.header is None:
        return [
            f"No header was found, so {where} is data. If it is the header, say header=True "
            "(--header in the command)."
        ]
    if is_figure(grid.kinds[layout.header, layout.columns]).any():
        return [
            f"The header was taken to be {where}. If it is data, say header=False "
            "(--no-header in the command)."
        ]
    return []


def whole_grid(
    grid: Grid, typed: bool, has_header: bool | None = None, columns: Positions | None = None
) -> Layout:
    """Return the layout of cells that the user chose: all of them, below any title and header."""
    height, width = grid.kinds.shape
    layout = Layout(None, range(height), np.arange(width) if columns is None else columns)
    return (
        _below_header(grid, layout, typed) if has_header is None else layout.with_header(has_header)
    )


def declared_table(grid: Grid, area: Area, has_header: bool) -> Layout | None:
    """Return the layout of an Excel table, or None if it holds no numbers."""
    part = grid.within(area)
    if not is_figure(part.kinds).any():
        return None
    (rows, columns), top, left = part.kinds.shape, part.top - grid.top, part.left - grid.left
    below = is_figure(grid.kinds[top + rows :, left : left + columns][:2]).any(axis=1)
    # One row alone may be the table's own totals.
    notes = (_not_taken(part.top + rows + 1),) if below.sum() == 2 else ()
    layout = Layout(None, range(top, top + rows), left + np.arange(columns), notes)
    return layout.with_header(has_header)


def _not_taken(row: int) -> str:
    return f"The numbers from row {row} down were not taken as part of the table."


def find_tables(grid: Grid, declared: list[Layout]) -> list[Layout]:
    """Return the tables of numbers on a sheet, the largest first. Declared ones are kept."""
    filled = (grid.kinds != Kind.BLANK).sum(axis=0)
    # A column with one cell holds a title or a stray note, which must not join two tables.
    is_solid = filled >= (2 if filled.max(initial=0) > 2 else 1)
    # Unless that cell is one of an unbroken row of names.
    for column in np.flatnonzero(filled[1:-1] == 1) + 1:
        row = np.argmax(grid.kinds[:, column] != Kind.BLANK)
        is_named = is_word(grid.kinds[row, column - 1 : column + 2]).all()
        is_solid[column] |= is_named and is_solid[column - 1]
    solid = np.flatnonzero(is_solid)
    bands = [band for band in np.split(solid, np.flatnonzero(np.diff(solid) > 1) + 1) if len(band)]
    sections = (Layout(None, rows, band) for band in bands for rows in _sections(grid, band))
    found = filter(None, (_trimmed(grid, _below_header(grid, each, True)) for each in sections))
    tables: list[Layout] = []
    taken = np.zeros(grid.kinds.shape, bool)
    for layout in [*declared, *sorted(found, key=lambda each: -each.size(grid))]:
        rows = slice(layout.rows.start, layout.rows.stop)
        if not taken[rows, layout.columns].any():
            tables.append(layout if tables or declared else _with_neighbours(grid, layout, bands))
            taken[rows, tables[-1].columns] = True
    return sorted(tables, key=lambda each: -each.size(grid))


def _sections(grid: Grid, band: Positions) -> list[range]:
    """Cut a band of columns wherever a new header starts another table."""
    kinds = grid.kinds[:, band]
    filled, has_figures = (kinds != Kind.BLANK).sum(axis=1), is_figure(kinds).sum(axis=1) > 0
    cuts, previous = [0], None
    for row in np.flatnonzero((is_word(kinds).sum(axis=1) >= 2) & ~has_figures).tolist():
        below = is_figure(kinds[row + 1 : row + 1 + LOOK_AHEAD]).sum(axis=0) > 0
        header = grid.cells[row, band]
        # A header that is repeated on each page starts no new table.
        names = distinct_names_in(header[below], kinds[row, below])
        if 2 * names > below.sum() and header.tolist() != previous:
            above = filled[max(0, row - 3) : row][::-1]
            follows_gap = 0 in above[: np.argmax(np.append(above, 2) > 1)]
            # With no gap, it takes a new name for every one of several columns.
            is_new = previous is not None and not set(header[below]) & set(previous)
            starts = follows_gap or (is_new and names == below.sum() > 2 and has_figures[row - 1])
            if starts and has_figures[cuts[-1] : row].any():
                cuts.append(row)
            if starts or previous is None:
                previous = header.tolist()
    return [range(*pair) for pair in pairwise([*cuts, len(kinds)])]


def _below_header(grid: Grid, block: Layout, typed: bool) -> Layout:
    part = np.s_[block.rows.start : block.rows.stop, block.columns]
    kinds = _with_flags_as_names(grid.kinds[part], grid.spellings[part], grid.numbers[part])
    header = find_header(grid.cells[part], kinds, grid.numbers[part], typed)
    if header is None:
        return block
    upper, header = header_rows(grid.cells[part], kinds, header)
    above = None if upper is None else block.rows[upper]
    return Layout(block.rows[header], block.rows[header + 1 :], block.columns, upper=above)


def _with_flags_as_names(kinds: Codes, spellings: Codes, numbers: Floats) -> Codes:
    """Return the kinds, with 7 d and 30 d as words where they head columns with no other name."""
    rows, columns = np.nonzero(spellings[:LOOK_AHEAD] == Spelling.FLAGGED)
    if len(set(rows)) != 1 or kinds.shape[1] == 1 or (numbers[rows, columns] % 1).any():
        return kinds
    above = kinds[: rows[0], columns]
    if above.all(axis=1).any():
        return kinds
    kinds = kinds.copy()
    kinds[rows, columns] = Kind.TEXT
    return kinds


def _trimmed(grid: Grid, layout: Layout) -> Layout | None:
    """Drop what surrounds the data: empty rows, notes below and unheaded notes beside."""
    kinds = layout.kinds(grid)
    numeric = number_columns(kinds)
    if not numeric.any():
        return None
    figures, filled = is_figure(kinds[:, numeric]).sum(axis=1), (kinds != Kind.BLANK).sum(axis=1)
    solid = np.flatnonzero(full_rows(figures) | ((figures > 0) & (2 * filled > len(numeric))))

    def is_data(row: int) -> bool:
        """Tell if a row with gaps that touches the table is data. A lone remark is not."""
        words = [str(c) for c in grid.cells[layout.rows[row], layout.columns[is_word(kinds[row])]]]
        is_remark = not all(map(_ROW_NAME.fullmatch, words))
        return bool(filled[row] >= (2 if is_remark else 1))

    start, stop = int(solid[0]), int(solid[-1]) + 1
    while stop < len(kinds) and is_data(stop):
        stop += 1
    if layout.header is not None:
        start = 0 if len(numeric) == 1 else int(np.argmax(filled > 0))
    while start > 0 and figures[start - 1] > 0:
        start -= 1
    keep = 2 * (kinds[start:stop] != Kind.BLANK).sum(axis=0) >= (filled[start:stop] > 0).sum()
    if layout.header is not None:
        keep |= grid.kinds[layout.header, layout.columns] != Kind.BLANK
    columns = layout.columns[keep] if keep.any() else layout.columns
    notes = []
    if figures[stop:].any():
        row = stop + int(np.flatnonzero(figures[stop:])[0])
        notes.append(_not_taken(grid.top + layout.rows[row] + 1))
    return replace(layout, rows=layout.rows[start:stop], columns=columns, notes=tuple(notes))


def _with_neighbours(grid: Grid, layout: Layout, bands: list[Positions]) -> Layout:
    """Take in the columns beyond an empty one, unless they look like a table of their own."""
    home = next(at for at, band in enumerate(bands) if layout.columns[0] in band)
    columns = layout.columns
    for side in (bands[home + 1 :], bands[:home][::-1]):
        for band in side:
            if not _continues(grid, replace(layout, columns=columns), band):
                break
            columns = np.union1d(columns, band)
    between = np.arange(columns[0], columns[-1] + 1)
    if layout.header is not None:
        columns = np.union1d(columns, between[grid.kinds[layout.header, between] != Kind.BLANK])
    notes, empty = list(layout.notes), np.setdiff1d(between, columns)
    if len(empty):
        letters = column_letters(grid.left + int(empty[0]))
        notes.append(
            f"The columns on both sides of the empty column {letters} were read as one table. "
            "Give a range if they are two."
        )
    return replace(layout, columns=columns, notes=tuple(notes))


def _continues(grid: Grid, layout: Layout, band: Positions) -> bool:
    """Tell if a band of columns belongs to the table beside it."""
    ours, theirs = layout.kinds(grid), replace(layout, columns=band).kinds(grid)
    our_rows, their_rows = ((kinds != Kind.BLANK).sum(axis=1) > 0 for kinds in (ours, theirs))
    below = grid.kinds[layout.rows.stop : layout.rows.stop + 2, band] != Kind.BLANK
    ends_apart = below.any(axis=1).sum() == 2 or (len(band) > 1 and not their_rows[-1])
    if ends_apart or their_rows[our_rows].mean() < 0.9:
        return False
    left, right = (ours, theirs) if layout.columns[0] < band[0] else (theirs, ours)
    if _names_then_numbers(right) == 0 and _names_then_numbers(left) is not None:
        return False
    names = grid.cells[layout.top]
    shared = set(map(str, names[band])) & set(map(str, names[layout.columns])) - {"None", ""}
    return layout.header is None or not shared


def _names_then_numbers(kinds: Codes) -> int | None:
    """Return the first column of text if numbers follow it, as in a table of its own."""
    is_text = 2 * (kinds == Kind.TEXT).sum(axis=0) > len(kinds)
    first = int(np.argmax(is_text))
    return first if is_text.any() and number_columns(kinds)[first:].any() else None
