"""The cells of a workbook in any format."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from xl_kmeans.files.faults import reading
from xl_kmeans.files.formatting import XlsxFormatting, xls_formatting, xlsb_formatting
from xl_kmeans.files.names import NamedRange, ods_names, xls_names, xlsx_names
from xl_kmeans.files.ods_formatting import ods_formatting
from xl_kmeans.files.package import Package
from xl_kmeans.files.sheet_xml import whole_rows
from xl_kmeans.files.sheets import WHOLE_SHEET, Sheets
from xl_kmeans.files.sizes import StrayCellError, check_extent, check_unpacked_size
from xl_kmeans.files.unstored import UnstoredFormulas
from xl_kmeans.files.workbook import XML_SUFFIXES, Workbook
from xl_kmeans.files.xlsb_names import xlsb_names
from xl_kmeans.limits import MOST_CELLS, require_cells
from xl_kmeans.tables.addresses import Area
from xl_kmeans.tables.cells import Cells, Unstored
from xl_kmeans.tables.formatting import Formatting
from xl_kmeans.tables.grid import Grid, rectangle
from xl_kmeans.wording import quoted

WORKBOOK_SUFFIXES = (*XML_SUFFIXES, ".xlsb", ".xls", ".ods")


class Spreadsheet(Sheets):
    def __init__(self, path: Path, book: CalamineWorkbook, package: Package | None) -> None:
        self.path = path
        self._book = book
        self._package = package
        self.xml = Workbook(package) if package and path.suffix.lower() in XML_SUFFIXES else None
        worksheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [each.name for each in worksheets]
        self.visible_sheets = [s.name for s in worksheets if s.visible == SheetVisibleEnum.Visible]

    def named_ranges(self) -> list[NamedRange]:
        return self._named_ranges

    @cached_property
    def _named_ranges(self) -> list[NamedRange]:
        with reading(self.path):
            if self.xml:
                return list(xlsx_names(self.xml))
            if self._package is None:
                return list(xls_names(self.path))
            is_ods = self.path.suffix.lower() == ".ods"
            return list(ods_names(self._package) if is_ods else xlsb_names(self._package))

    def tables(self, sheet: str) -> list[NamedRange]:
        if self.path.suffix.lower() in (".xls", ".ods"):
            return []
        return [
            each
            for each in self._named_ranges
            if each.sheet == sheet and each.has_header is not None
        ]

    def grid(self, sheet: str, area: Area = WHOLE_SHEET) -> Grid:
        cells, top, left, formatting = self.cells(sheet)
        return replace(Grid.of(cells, top, left), formatting=formatting).within(area)

    def cells(self, sheet: str) -> tuple[Cells, int, int, Formatting]:
        """Return the used cells, the row and column of the first, and their formatting."""
        with reading(self.path), ThreadPoolExecutor(1) as pool:
            if self.xml:
                check_extent(self.xml, sheet)
            search = pool.submit(self._beyond_values, sheet)
            cells, top, left = self._stored_cells(sheet)
            unstored, formatting = search.result()
            return *_with_unstored(cells, top, left, unstored, sheet), formatting

    def _beyond_values(self, sheet: str) -> tuple[list[Area], Formatting]:
        if self._package is None:
            return [], xls_formatting(self.path, sheet)
        if self.xml is None:
            is_ods = self.path.suffix.lower() == ".ods"
            return [], (ods_formatting if is_ods else xlsb_formatting)(self._package, sheet)
        unstored, formatting = UnstoredFormulas(self.xml), XlsxFormatting(self.xml)
        with self._package.open(self.xml.sheet_parts()[sheet]) as xml:
            for rows in whole_rows(xml):
                unstored.feed(rows)
                formatting.feed(rows)
        return unstored.areas(), formatting.formatting()

    def _stored_cells(self, name: str) -> tuple[Cells, int, int]:
        try:
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError as error:
            raise (StrayCellError(name) if "Cell limit exceeded" in str(error) else error) from None
        if sheet.start is None:
            return rectangle([]), 0, 0
        require_cells(sheet.height, sheet.width, f"The sheet {quoted(name)}")
        start, rows = sheet.start, sheet.to_python(preserve_errors=True, empty_as_none=True)
        del sheet  # it holds as much memory again as the cells
        return rectangle(rows), *start


@contextmanager
def open_spreadsheet(path: Path) -> Iterator[Spreadsheet]:
    with ExitStack() as stack:
        with reading(path):
            check_unpacked_size(path)
            book = stack.enter_context(CalamineWorkbook.from_path(path))
            is_zip = path.suffix.lower() != ".xls"
            package = Package(stack.enter_context(path.open("rb"))) if is_zip else None
            spreadsheet = Spreadsheet(path, book, package)
        yield spreadsheet


def _with_unstored(
    cells: Cells, top: int, left: int, unstored: list[Area], sheet: str
) -> tuple[Cells, int, int]:
    if not unstored:
        return cells, top, left
    stored = Area(top, left, top + cells.shape[0] - 1, left + cells.shape[1] - 1)
    edges = np.array([*unstored, stored] if cells.size else unstored)
    whole = Area(*edges[:, :2].min(axis=0).tolist(), *edges[:, 2:].max(axis=0).tolist())
    if math.prod(whole.shape) > MOST_CELLS:
        raise StrayCellError(sheet)
    grown, mark = np.full(whole.shape, None), Unstored()
    if cells.size:
        grown[stored.slices_in(whole)] = cells
    for area in unstored:
        grown[area.slices_in(whole)] = mark
    return grown, whole.top, whole.left
