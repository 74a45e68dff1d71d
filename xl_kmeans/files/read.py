"""From a file, and perhaps a sheet and a range, to a Table."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.files.delimited import read_delimited
from xl_kmeans.files.file_kinds import FileKind, file_kind
from xl_kmeans.files.names import NamedRange
from xl_kmeans.files.sheets import WHOLE_SHEET, Sheets
from xl_kmeans.files.sizes import StrayCellError
from xl_kmeans.files.spreadsheet import open_spreadsheet
from xl_kmeans.files.web_page import read_web_page
from xl_kmeans.files.xml_spreadsheet import read_xml_spreadsheet
from xl_kmeans.progress import announce
from xl_kmeans.settings.checks import checked_decimal, checked_header
from xl_kmeans.sheet_names import earlier_results, is_report
from xl_kmeans.tables.addresses import Area, on_sheet, parse_area, split_reference
from xl_kmeans.tables.build import sheet_table
from xl_kmeans.tables.cells import Kind
from xl_kmeans.tables.free_text import chosen_free_text, free_text_on, text_amounts
from xl_kmeans.tables.grid import Grid
from xl_kmeans.tables.layout import Layout, declared_table, find_tables, whole_grid
from xl_kmeans.tables.table import Source, Table
from xl_kmeans.wording import listed, quoted

_FEWEST_ROWS_OF_WORDS = 4


class Found(NamedTuple):
    sheet: str | None
    grid: Grid
    layout: Layout
    others: list[str]
    """The addresses of the tables that were passed over."""
    is_chosen: bool = False
    """The user gave these very cells, so every row keeps its place."""
    notes: tuple[str, ...] = ()
    """Notes on how the file was read."""

    def __str__(self) -> str:
        return _where(self.sheet, self.layout.area(self.grid))

    def as_free_text(self) -> "Found":
        """Return the same chosen cells, read as texts."""
        has_header = self.layout.header is not None if self.layout.is_declared else None
        return self._replace(layout=chosen_free_text(self.grid, has_header, self.layout.columns))

    def table(self, path: Path, header: bool | None, decimal: str | None) -> Table:
        table = sheet_table(self.grid, self.layout, header, decimal, keep_places=self.is_chosen)
        source = Source(path, self.sheet, self.layout.area(self.grid))
        table.notes.extend(self.notes)
        if self.others:
            table.notes.append(
                f"Used the table in {self}. There are also numbers "
                f"in {listed(self.others, most=5)}: give a sheet or a range to use those."
            )
        return replace(table, source=source)


class _Search:
    """Reads sheets in turn, and passes over any that a stray cell makes too large."""

    def __init__(self, book: Sheets) -> None:
        self._book = book
        self._strays: dict[str, StrayCellError] = {}

    def grids(self, sheets: list[str], area: Area = WHOLE_SHEET) -> Iterator[tuple[str, Grid]]:
        for sheet in sheets:
            try:
                yield sheet, self._book.grid(sheet, area)
            except StrayCellError as stray:
                self._strays[sheet] = stray

    def noted(self, found: Found) -> Found:
        return found._replace(notes=tuple(stray.note for stray in self._strays.values()))

    def require_all_read(self) -> None:
        """Raise if a sheet was passed over, since it may hold the table that was not found."""
        if self._strays:
            raise next(iter(self._strays.values()))


def read_file(
    path: Path,
    sheet: str | None,
    cells: str | None,
    header: bool | None,
    decimal: str | None,
    is_free_text: bool,
) -> Table:
    header, decimal = checked_header(header), checked_decimal(decimal)
    kind = file_kind(path)
    announce(f"Reading {path.name}")
    if kind is FileKind.TEXT:
        found, usual_decimal = _from_text(path, sheet, cells, is_free_text)
        decimal = decimal or usual_decimal
    elif kind is FileKind.WORKBOOK:
        with open_spreadsheet(path) as book:
            found = find_table(book, sheet, cells, is_free_text)
    else:
        read = read_web_page if kind is FileKind.WEB_PAGE else read_xml_spreadsheet
        found = find_table(read(path), sheet, cells, is_free_text)
    return found.table(path.absolute(), header, decimal)


def find_table(
    book: Sheets, sheet: str | None, cells: str | None, is_free_text: bool = False
) -> Found:
    if not is_free_text:
        return _from_range(book, sheet, cells) if cells else _from_sheets(book, sheet)
    if cells and (sheet or "!" in cells or parse_area(cells) is None):
        return _from_range(book, sheet, cells).as_free_text()
    names = (
        (_users_sheets(book) or _earlier_rows(book))
        if sheet is None
        else [book.sheet_called(sheet)]
    )
    area = parse_area(cells) if cells else WHOLE_SHEET
    search = _Search(book)
    grids = dict(search.grids(names, area or WHOLE_SHEET))
    name = max(grids, key=lambda name: text_amounts(grids[name]).sum(), default="")
    if cells and name:
        return search.noted(_from_range(book, name, cells).as_free_text())
    try:
        return search.noted(_free_text(name, grids.get(name), book.path.name))
    except InputError:
        search.require_all_read()
        raise


def _free_text(sheet: str | None, grid: Grid | None, file_name: str) -> Found:
    if grid is None or (layout := free_text_on(grid)) is None:
        raise InputError(f"There is no column of text to cluster in {file_name}.")
    return Found(sheet, grid, layout, [])


def tables_on(grid: Grid, named: list[NamedRange]) -> list[Layout]:
    layouts = (
        declared_table(grid, each.area, bool(each.has_header)) for each in named if each.area
    )
    return find_tables(grid, list(filter(None, layouts)))


def _where(sheet: str | None, area: Area) -> str:
    return on_sheet(sheet, area.address()) if sheet else area.address()


def _from_text(
    path: Path, sheet: str | None, cells: str | None, is_free_text: bool
) -> tuple[Found, str | None]:
    # A spreadsheet shows a text file as one sheet, named after the file.
    if sheet is not None and sheet.casefold() != path.stem.casefold():
        raise InputError(f"{path.name} is a text file, so it has no sheet called {quoted(sheet)}.")
    text = read_delimited(path, is_free_text)
    if cells:
        area = parse_area(cells)
        if area is None:
            raise InputError(f"The range {quoted(cells)} is not an address such as A1:D200.")
        chosen = _within(None, text.grid, area)._replace(notes=text.notes)
        return chosen.as_free_text() if is_free_text else chosen, text.decimal
    found = (
        _free_text(None, text.grid, path.name)
        if is_free_text
        else (_largest(None, text.grid, []) or _of_words(None, text.grid))
    )
    if found is None:
        raise InputError(f"There are no numbers to cluster in {path.name}.")
    text.check_widths(found.layout, path.name)
    return found._replace(notes=text.notes), text.decimal


def _users_sheets(book: Sheets) -> list[str]:
    """Return the visible sheets, less the results of earlier runs."""
    earlier = {name for run in earlier_results(book.sheets) for name in run}
    return [name for name in book.visible_sheets if name not in earlier and not is_report(name)]


def _earlier_rows(book: Sheets) -> list[str]:
    """Return the first run's Rows sheet, which is the only data in a workbook of results."""
    return [run.rows for run in earlier_results(book.sheets) if run.rows in book.sheets][:1]


def _from_sheets(book: Sheets, sheet: str | None) -> Found:
    if sheet is not None:
        choices = [[book.sheet_called(sheet)]]
    else:
        choices = [_users_sheets(book), _earlier_rows(book)]
    search = _Search(book)
    for sheets in choices:
        best, others = None, []
        largest = (_largest(name, grid, book.tables(name)) for name, grid in search.grids(sheets))
        # The first table wins, unless a later one is over twice its size, as after a cover sheet.
        for found in filter(None, largest):
            if best is None or found.layout.size(found.grid) > 2 * best.layout.size(best.grid):
                best, passed_over = found, best
            else:
                passed_over = found
            if passed_over:
                others.append(str(passed_over))
        if best:
            return search.noted(best._replace(others=best.others + others))
        search.require_all_read()
    for name in choices[0]:
        if found_words := _of_words(name, book.grid(name)):
            return found_words
    where = f"on the sheet {quoted(sheet)} of" if sheet is not None else "on any visible sheet of"
    raise InputError(f"There are no numbers to cluster {where} {book.path.name}.")


def _of_words(sheet: str | None, grid: Grid) -> Found | None:
    """Find a table with no numbers at all, whose columns can still be named as categories."""
    filled = (grid.kinds != Kind.BLANK).sum(axis=1)
    rows = np.flatnonzero(2 * filled > filled.max(initial=0))
    if len(rows) < _FEWEST_ROWS_OF_WORDS:
        return None
    header, columns = int(rows[0]), np.flatnonzero(grid.kinds[rows[0]])
    return Found(sheet, grid, Layout(header, range(header + 1, int(rows[-1]) + 1), columns), [])


def _largest(sheet: str | None, grid: Grid, named: list[NamedRange]) -> Found | None:
    tables = tables_on(grid, named)
    others = [_where(sheet, layout.area(grid)) for layout in tables[1:]]
    return Found(sheet, grid, tables[0], others) if tables else None


def _from_range(book: Sheets, sheet: str | None, cells: str) -> Found:
    prefix, reference = split_reference(cells)
    given = {book.sheet_called(name) for name in (sheet, prefix) if name is not None}
    if len(given) > 1:
        raise InputError(f"The range {quoted(cells)} is not on the sheet {quoted(sheet)}.")
    sheet = given.pop() if given else None
    area = parse_area(reference)
    if area is None:
        named = _named(book, reference, sheet)
        if named.area is None or named.sheet is None:
            raise InputError(f"The name {quoted(named.name)} is not one plain block of cells.")
        return _within(
            named.sheet, book.grid(named.sheet, named.area), named.area, named.has_header
        )
    if sheet is not None:
        return _within(sheet, book.grid(sheet, area), area)
    search = _Search(book)
    grids = dict(search.grids(_users_sheets(book), area))
    holders = [name for name, grid in grids.items() if not np.isnan(grid.numbers).all()]
    if not holders:
        search.require_all_read()
        raise InputError(f"There are no numbers to cluster in {reference} of {book.path.name}.")
    found = _within(holders[0], grids[holders[0]], area)
    return search.noted(found._replace(others=[_where(name, area) for name in holders[1:]]))


def _named(book: Sheets, name: str, sheet: str | None) -> NamedRange:
    known = book.named_ranges()
    matches = [each for each in known if each.name.casefold() == name.strip().casefold()]
    for scope in (sheet, None):
        for match in matches:
            if match.scope == scope:
                return match
    if len(matches) == 1 and sheet is None:
        return matches[0]
    if matches:
        owners = listed([quoted(match.scope) for match in matches])
        raise InputError(
            f"The name {quoted(name)} belongs to the sheets {owners}. Say which sheet to use."
        )
    usable = [quoted(each.name) for each in known if each.area and not each.name.startswith("_")]
    raise InputError(
        f"The range {quoted(name)} is not an address such as A1:D200, a table or a defined name."
        + (f" {book.path.name} has {listed(usable)}." if usable else "")
    )


def _within(sheet: str | None, grid: Grid, area: Area, has_header: bool | None = None) -> Found:
    grid = grid.within(area)
    if not grid.kinds.any():
        raise InputError(f"There is nothing to cluster: {_where(sheet, area)} is empty.")
    if area.shape[0] == 1 < area.shape[1]:
        grid = grid.turned()
    return Found(sheet, grid, whole_grid(grid, True, has_header), [], is_chosen=True)
