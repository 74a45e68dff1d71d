"""The sheets of rows: the source table with each row's results, as an Excel table."""

import datetime as dt
from collections.abc import Container
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from openpyxl.worksheet.filters import AutoFilter
from openpyxl.worksheet.table import Table as ExcelTable
from openpyxl.worksheet.table import TableColumn, TableStyleInfo

from xl_kmeans.analysis import formats
from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.formats import Format
from xl_kmeans.analysis.grading import Grades
from xl_kmeans.analysis.measuring.space import Space
from xl_kmeans.analysis.reuse.scoring import Scores
from xl_kmeans.draft import Page, Style, escape_controls
from xl_kmeans.errors import InputError
from xl_kmeans.report import theme
from xl_kmeans.report.declaration import Sheets, sheet
from xl_kmeans.report.text_fit import fit_height
from xl_kmeans.sheet_names import Listing, OfRun, first_free
from xl_kmeans.tables.addresses import SHEET_COLUMNS, SHEET_ROWS, Area, cell_address
from xl_kmeans.tables.build import row_names
from xl_kmeans.tables.cells import Cells, Kind, Mask, Positions
from xl_kmeans.tables.table import Table, distinct_names
from xl_kmeans.wording import text_width

_FILTER_BUTTON = 3.5
# The right indent keeps a header clear of its filter button.
_INDENTS = {"left": 1, "center": 0, "right": 2}
_WIDEST_HEADER, _WIDEST_TEXT = 24, 45
_CELLS_MEASURED = 500
_LONGEST_IN_RULE = 120  # a text in a formula has at most 255 UTF-16 units


class _Column(NamedTuple):
    values: NDArray[Any]
    format: Format
    align: str
    own_formats: tuple[list[str], Positions] | None = None
    """The user's number formats, and each row's place among them; -1 where it has none."""

    def of_rows(self, kept: Mask) -> "_Column":
        own = self.own_formats and (self.own_formats[0], self.own_formats[1][kept])
        return self._replace(values=self.values[kept], own_formats=own)


@sheet(OfRun.ROWS)
def write_rows(page: Page, fit: Clustering, sheets: Sheets) -> None:
    results = _result_columns(fit.row_columns())
    area = _write_table(page, fit.table, _amounts(fit.space), results, "ClusteredRows")
    _colour_numbers(page, area, list(results), fit.k)
    sheets.copied_rows = area


@sheet(Listing.SCORED_ROWS)
def write_scored_rows(page: Page, scoring: Scores, _sheets: Sheets) -> None:
    amounts = [c for at, c in enumerate(scoring.places) if at not in scoring.ruler.categories]
    results = _result_columns(scoring.row_columns())
    # It is the model that names a hidden column, and not the user, so that is not copied.
    table = scoring.table
    area = _write_table(page, table, amounts, results, "ScoredRows", table.hidden_columns)
    _colour_numbers(page, area, list(results), scoring.k)


@sheet(Listing.GRADED_ROWS)
def write_graded_rows(page: Page, grading: Grades, _sheets: Sheets) -> None:
    results = _result_columns(grading.row_columns())
    area = _write_table(page, grading.space.table, _amounts(grading.space), results, "GradedRows")
    column = area.right + 1 - len(results)
    for place, band in enumerate(grading.bands, 1):
        if band.grade.isprintable() and len(band.grade) <= _LONGEST_IN_RULE:
            symbol, grade = theme.symbol_of(place), band.grade.replace('"', '""')
            condition = f'EXACT({cell_address(1, column)},"{grade}")'
            cells = Area(1, column, area.bottom, column)
            theme.highlight(page, cells, condition, symbol.colour, symbol.text_colour)


def _result_columns(columns: dict[str, Any]) -> dict[str, _Column]:
    return {name: _result_column(name, values) for name, values in columns.items()}


def _result_column(name: str, values: NDArray[Any]) -> _Column:
    if values.dtype.kind in "bO":
        # A flag shows its column's name.
        words = np.where(values, name, "").astype(object) if values.dtype.kind == "b" else values
        shown = _text_format(np.array(sorted(set(words) - {""}), object))
        return _Column(np.where(words == "", np.array(None), words), shown, "left")
    if values.dtype.kind != "f":  # numbers from 1, with 0 for none
        return _Column(np.where(values > 0, values, np.nan), Format("0", 6), "center")
    if name == "Distance":
        return _Column(values, formats.rounded_format(values, digits=4), "right")
    shown = Format("0.00", 7) if name == "Silhouette" else Format("0.0%", 8)
    return _Column(values, shown, "right")


def _colour_numbers(page: Page, table: Area, results: list[str], k: int) -> None:
    column = table.right + 1 - len(results)
    theme.colour_by_cluster(page, Area(1, column, table.bottom, column), k)


def _amounts(space: Space) -> list[int]:
    measures = space.measures
    return [column for at, column in enumerate(measures.columns) if at not in measures.categories]


def _write_table(
    page: Page,
    table: Table,
    amounts: list[int],
    results: dict[str, _Column],
    table_name: str,
    unshown: Container[int] = (),
) -> Area:
    """Write the source table and its results. amounts are the columns taken as numbers."""
    copied = [at for at in range(len(table.names) - table.derived) if at not in unshown]
    names = [table.names[at] for at in copied]
    columns = [
        _with_own_formats(_source_column(table, at, at in amounts), table, at) for at in copied
    ]
    if index := row_names(table):
        title, cells = index
        names = [distinct_names([*names, title], count())[-1], *names]
        columns.insert(0, _Column(cells, _text_format(cells), "left"))
    names += first_free(list(results), names)
    columns += results.values()
    if table.unshown_rows is not None:
        columns = [column.of_rows(~table.unshown_rows) for column in columns]
    if len(table) >= SHEET_ROWS or len(columns) > SHEET_COLUMNS:
        raise InputError(
            f"A sheet holds {SHEET_ROWS - 1:,} rows and {SHEET_COLUMNS - len(results):,} columns "
            f"beside the results, but the table has {len(table):,} and {len(table.names):,}."
        )

    for at, (name, column) in enumerate(zip(names, columns, strict=True)):
        header_width = min(_WIDEST_HEADER, text_width(name) + 2) + _FILTER_BUTTON
        page.set_width(at, max(header_width, column.format.width + _FILTER_BUTTON))
        indent = _INDENTS[column.align]
        page.put(0, at, name, replace(theme.HEADER, align=column.align, indent=indent))
        style = Style(column.format.code, align=column.align, indent=indent)
        if column.own_formats:
            codes, choices = column.own_formats
            styles = [*(replace(style, number_format=code) for code in codes), style]
            page.put_styled(1, at, column.values, styles, choices)
        else:
            page.put_down(1, at, column.values, style)
    headers = [(name, page.width(at) - _FILTER_BUTTON) for at, name in enumerate(names)]
    fit_height(page, 0, headers, theme.HEADER)
    page.sheet.sheet_view.pane = theme.frozen_above(1)
    if len(names) <= 15:
        theme.print_one_page_wide(page)

    # A table filters and pivots with no defined name, which a plain filter would need.
    area = Area(0, 0, len(columns[0].values), len(names) - 1)
    page.sheet.add_table(
        ExcelTable(
            displayName=table_name,
            ref=area.address(),
            autoFilter=AutoFilter(area.address()),
            tableColumns=[
                TableColumn(at, name=escape_controls(name)) for at, name in enumerate(names, 1)
            ],
            tableStyleInfo=TableStyleInfo("TableStyleLight1", showRowStripes=True),
        )
    )
    return area


def _source_column(table: Table, at: int, is_clustered: bool) -> _Column:
    numbers, mixed = table.numbers[:, at], table.mixed.get(at)
    number_format = formats.exact_format(numbers)
    if not is_clustered and number_format.code == theme.WHOLE:
        number_format = number_format._replace(code="0")  # a year or an id takes no separator
    if mixed is None:
        return _Column(numbers, number_format, "right")
    if mixed.is_duration:
        number_format, is_clustered = formats.duration_format(numbers), True
    # Text becomes the number that it spells only where a number is plainly what was meant.
    from_text_file = table.source is not None and table.source.sheet is None
    as_number = ~np.isnan(numbers)
    if not is_clustered and (
        not from_text_file
        or mixed.codes
        or mixed.holds_mostly(Kind.TEXT)
        or mixed.is_declared_category
        or mixed.ambiguous is not None
    ):
        as_number[:] = False
    if as_number.any() and table.holds_percentages(at):
        number_format = formats.as_percent(formats.exact_format(numbers * 100))
    if as_number.all():
        return _Column(numbers, number_format, "right")
    cells = np.where(as_number, numbers.astype(object), mixed.cells)
    if from_text_file:
        cells[mixed.cells == ""] = None
    if 2 * (mixed.kinds == Kind.NUMBER).sum() > np.count_nonzero(mixed.kinds):
        width = max(number_format.width, _text_format(cells[~as_number]).width)
        code = number_format.code if is_clustered else formats.GENERAL
        return _Column(cells, Format(code, width), "right")
    return _Column(cells, _text_format(cells), "left")


def _with_own_formats(column: _Column, table: Table, at: int) -> _Column:
    rows = table.sheet_rows
    places = None if rows is None else table.formatting.formats(table.sheet_column(at), rows)
    if places is None:
        return column
    used = np.unique(places[places >= 0])
    codes = [table.formatting.codes[place] for place in used]
    numbers = np.abs(table.numbers[:, at])
    size = float(numbers.max(initial=0, where=~np.isnan(numbers)))
    width = max(column.format.width, *(formats.width_in(code, size) for code in codes))
    return column._replace(
        format=column.format._replace(width=width),
        own_formats=(codes, np.where(places < 0, -1, np.searchsorted(used, places))),
    )


def _text_format(cells: Cells) -> Format:
    """Return a format for cells that are mostly words or dates."""
    types = set(map(type, cells))
    sample = [cell for cell in cells[:: len(cells) // _CELLS_MEASURED + 1] if cell is not None]
    widest = max((text_width(str(cell)[:_WIDEST_TEXT]) for cell in sample), default=0)
    width = min(_WIDEST_TEXT, widest + 2)
    if any(issubclass(each, dt.date) for each in types):
        if any(isinstance(c, dt.datetime) and c.time() != dt.time() for c in cells):
            return Format(formats.DATE_AND_TIME, max(21, width))
        return Format(formats.DATE, 13)
    if any(issubclass(each, dt.time | dt.timedelta) for each in types):
        return Format(formats.TIME, max(13, width))
    return Format("General", width)
