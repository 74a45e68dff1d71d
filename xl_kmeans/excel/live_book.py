"""A workbook that is open in Excel, read as a file would be."""

import datetime as dt
from dataclasses import replace
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import xlwings as xw

from xl_kmeans.errors import InputError
from xl_kmeans.files.names import NamedRange, defined_name
from xl_kmeans.files.read import Found
from xl_kmeans.files.sheets import WHOLE_SHEET, Sheets
from xl_kmeans.files.sizes import StrayCellError
from xl_kmeans.limits import MOST_CELLS
from xl_kmeans.progress import announce
from xl_kmeans.settings import RowSettings
from xl_kmeans.settings.options import Reading
from xl_kmeans.tables.addresses import (
    SHEET_COLUMNS,
    SHEET_ROWS,
    Area,
    cell_address,
    parse_area,
    split_reference,
)
from xl_kmeans.tables.cells import Kind, Positions
from xl_kmeans.tables.durations import is_duration_format
from xl_kmeans.tables.formatting import Formatting, is_telling
from xl_kmeans.tables.grid import Grid, rectangle
from xl_kmeans.tables.host_values import grid_of_values, rows_of, time_or_duration
from xl_kmeans.tables.spelling import Spelling
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import quoted

_VISIBLE_CELLS = 12
"""xlCellTypeVisible"""


def area_of(cells: xw.Range) -> Area:
    top, left, (height, width) = cells.row - 1, cells.column - 1, cells.shape
    return Area(top, left, top + height - 1, left + width - 1)


def cells_of(sheet: xw.Sheet, area: Area) -> xw.Range:
    return sheet.range(area.address())


def bring_to_front(sheet: xw.Sheet) -> None:
    """Make a sheet the active one."""
    # Sheet.activate would raise Excel's window too, and fails if that is hidden or not on top.
    sheet.book.impl.activate()
    sheet.impl.activate()


class LiveBook(Sheets):
    def __init__(self, book: xw.Book) -> None:
        self.book, self.path = book, Path(book.name)
        self.sheets = [sheet.name for sheet in book.sheets]
        # Windows gives 2 for a sheet that only a macro can unhide.
        self.visible_sheets = [sheet.name for sheet in book.sheets if sheet.visible in (True, -1)]

    @property
    def _is_appscript(self) -> bool:
        """Whether this is xlwings' own engine for the Mac, which names members differently."""
        return type(self.book.api).__module__.startswith("appscript")

    @property
    def is_1904(self) -> bool:
        native = self.book.api
        return bool(native.date_1904.get() if self._is_appscript else native.Date1904)

    @is_1904.setter
    def is_1904(self, value: bool) -> None:
        if self._is_appscript:
            self.book.api.date_1904.set(value)
        else:
            self.book.api.Date1904 = value

    def named_ranges(self) -> list[NamedRange]:
        tables = [table for sheet in self.sheets for table in self.tables(sheet)]
        names = ((*split_reference(each.name), each.refers_to) for each in self.book.names)
        return tables + [
            defined_name(name, scope, str(formula), tables, self.sheets)
            for scope, name, formula in names
        ]

    def tables(self, sheet: str) -> list[NamedRange]:
        found = []
        for table in self.book.sheets[sheet].tables:
            area = area_of(table.range)
            if table.show_totals:
                area = area._replace(bottom=area.bottom - 1)
            found.append(NamedRange(table.name, sheet, area, None, bool(table.show_headers)))
        return found

    def used(self, sheet: str) -> Area:
        return area_of(self.book.sheets[sheet].used_range)

    def grid(self, sheet: str, area: Area = WHOLE_SHEET) -> Grid:
        used = area.overlap(self.used(sheet))
        if used is None:
            return Grid.of(rectangle([]), area.top, area.left)
        if used.shape[0] * used.shape[1] > MOST_CELLS:
            if used.right == SHEET_COLUMNS - 1 or used.bottom == SHEET_ROWS - 1:
                raise StrayCellError(sheet)
            raise InputError(
                f"{used.address()} of {quoted(sheet)} has more than {MOST_CELLS:,} cells. Select "
                "just the table, or press Ctrl+End to find a stray cell and delete it."
            )
        source = self.book.sheets[sheet]
        grid = grid_of_values(_exact_values(cells_of(source, used)), used.top, used.left)
        _mark_times(grid, source)
        return replace(grid, formatting=_formatting(grid, source))

    def table(self, found: Found, reading: Reading, settings: RowSettings) -> Table:
        """Read a table. Asking which rows are hidden can be slow, so it is done only if needed."""
        table = found.table(self.path, *reading)
        if settings.rows == "all" or table.is_turned:
            return table
        hidden = self._hidden_rows(str(found.sheet), found.layout.area(found.grid))
        return replace(table, formatting=replace(table.formatting, hidden_rows=hidden))

    def _hidden_rows(self, sheet: str, area: Area) -> Positions:
        source, rows = self.book.sheets[sheet], np.arange(area.top, area.bottom + 1)
        is_visible = np.zeros(SHEET_ROWS, bool)
        try:
            for each in _visible_areas(cells_of(source, area)):
                is_visible[each.top : each.bottom + 1] = True
        except Exception:  # as on a protected sheet; each host raises its own kind
            for row in rows.tolist():
                if row % 200 == 0:
                    announce("Looking for hidden rows", (row - area.top) / len(rows))
                is_visible[row] = cells_of(source, Area(row, 0, row, 0)).row_height != 0
        return rows[~is_visible[rows]]

    def has_filter(self, sheet: str) -> bool:
        native = self.book.sheets[sheet].api
        return bool(native.autofilter_mode.get() if self._is_appscript else native.AutoFilterMode)


def _formatting(grid: Grid, sheet: xw.Sheet) -> Formatting:
    """Return the hidden columns, and the format of each column whose numbers all have the same.

    Excel gives no format for a range that has several, and asking cell by cell is slow.
    """
    codes, formatted = list[str](), {}
    is_figure = (grid.kinds == Kind.NUMBER) | (grid.kinds == Kind.DATE)
    for at in np.flatnonzero(is_figure.any(axis=0)).tolist():
        rows, column = grid.top + np.flatnonzero(is_figure[:, at]), grid.left + at
        code = cells_of(sheet, Area(int(rows[0]), column, int(rows[-1]), column)).number_format
        if is_telling(code):
            formatted[column] = rows, np.full(len(rows), len(codes))
            codes.append(code)
    filled = grid.left + np.flatnonzero(grid.kinds.any(axis=0))
    widths = [cells_of(sheet, Area(0, at, 0, at)).column_width for at in filled.tolist()]
    hidden = filled[np.array(widths) < 0.5]  # under half a digit wide
    return Formatting(hidden_columns=hidden, codes=codes, formatted=formatted)


def _visible_areas(cells: xw.Range) -> list[Area]:
    if hasattr(cells.impl, "visible_areas"):
        return list(cells.impl.visible_areas())
    areas = cells.api.EntireRow.SpecialCells(_VISIBLE_CELLS).Areas
    return list(filter(None, (parse_area(each.Address) for each in areas)))


def _mark_times(grid: Grid, sheet: xw.Sheet) -> None:
    """Turn a column's numbers into times if its last number has a time format.

    Excel gives a time with no date as a plain number.
    """
    is_plain = (grid.kinds == Kind.NUMBER) & (grid.spellings == Spelling.NEUTRAL)
    for column in np.flatnonzero(is_plain.any(axis=0)).tolist():
        rows = np.flatnonzero(is_plain[:, column] & (np.abs(grid.numbers[:, column]) < 3e6))
        if not len(rows):
            continue
        code = sheet.range(cell_address(grid.top + int(rows[-1]), grid.left + column)).number_format
        if ":" in code:
            times: Any = map(dt.timedelta, grid.numbers[rows, column])
            if not is_duration_format(code):
                times = map(time_or_duration, times)
            grid.cells[rows, column] = list(times)
            grid.kinds[rows, column], grid.numbers[rows, column] = Kind.DATE, np.nan


def _exact_values(cells: xw.Range) -> Any:
    """Return the cells' values, with currency from Value2: Value rounds it to four decimals."""
    rows = rows_of(cells.raw_value)
    if Decimal not in set(map(type, chain.from_iterable(rows))):
        return rows
    return [
        [exact if isinstance(cell, Decimal) else cell for cell, exact in zip(*pair, strict=True)]
        for pair in zip(rows, rows_of(cells.api.Value2), strict=True)
    ]
