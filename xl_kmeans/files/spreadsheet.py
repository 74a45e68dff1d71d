"""The cells of a workbook in any format."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from xl_kmeans.errors import InputError
from xl_kmeans.files.faults import reading
from xl_kmeans.files.names import NamedRange, ods_names, xls_names, xlsx_names
from xl_kmeans.files.package import Package
from xl_kmeans.files.unstored import unstored_formulas
from xl_kmeans.files.workbook import XML_SUFFIXES, Workbook
from xl_kmeans.files.xlsb_names import xlsb_names
from xl_kmeans.tables.cells import Cells, Unstored
from xl_kmeans.tables.grid import Grid, rectangle
from xl_kmeans.wording import listed, quoted

WORKBOOK_SUFFIXES = (*XML_SUFFIXES, ".xlsb", ".xls", ".ods")


class Spreadsheet:
    def __init__(self, path: Path, book: CalamineWorkbook, package: Package | None) -> None:
        self.path = path
        self._book = book
        self._package = package
        self._xml = Workbook(package) if package and path.suffix.lower() in XML_SUFFIXES else None
        worksheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [each.name for each in worksheets]
        self.visible_sheets = [s.name for s in worksheets if s.visible == SheetVisibleEnum.Visible]

    def sheet_called(self, name: str) -> str:
        for tidy in (str, lambda text: text.strip().casefold()):
            for sheet in self.sheets:
                if tidy(sheet) == tidy(name):
                    return sheet
        raise InputError(
            f"{self.path.name} has no worksheet called {quoted(name)}. "
            f"It has {listed([quoted(sheet) for sheet in self.sheets], most=20)}."
        )

    @cached_property
    def named_ranges(self) -> list[NamedRange]:
        with reading(self.path):
            if self._xml:
                return list(xlsx_names(self._xml))
            if self._package is None:
                return list(xls_names(self.path))
            is_ods = self.path.suffix.lower() == ".ods"
            return list(ods_names(self._package) if is_ods else xlsb_names(self._package))

    def tables(self, sheet: str) -> list[NamedRange]:
        """The Excel tables on a sheet."""
        if self.path.suffix.lower() in (".xls", ".ods"):
            return []
        return [
            each
            for each in self.named_ranges
            if each.sheet == sheet and each.has_header is not None
        ]

    def grid(self, sheet: str) -> Grid:
        with reading(self.path), ThreadPoolExecutor(1) as pool:
            search = pool.submit(unstored_formulas, self._xml, sheet) if self._xml else None
            cells, top, left = self._cells(sheet)
            unstored = search.result() if search else []
        return Grid.of(*_with_unstored(cells, top, left, unstored))

    def _cells(self, name: str) -> tuple[Cells, int, int]:
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is None:
            return rectangle([]), 0, 0
        start, rows = sheet.start, sheet.to_python(preserve_errors=True, empty_as_none=True)
        del sheet  # it holds as much memory again as the cells
        return rectangle(rows), *start


@contextmanager
def open_spreadsheet(path: Path) -> Iterator[Spreadsheet]:
    with ExitStack() as stack:
        with reading(path):
            book = stack.enter_context(CalamineWorkbook.from_path(path))
            is_zip = path.suffix.lower() != ".xls"
            package = Package(stack.enter_context(path.open("rb"))) if is_zip else None
            spreadsheet = Spreadsheet(path, book, package)
        yield spreadsheet


def _with_unstored(
    cells: Cells, top: int, left: int, unstored: list[tuple[int, int]]
) -> tuple[Cells, int, int]:
    if not unstored:
        return cells, top, left
    places = np.array(unstored) - (top, left)
    before = np.maximum(0, -places.min(axis=0))
    after = np.maximum(0, places.max(axis=0) + 1 - cells.shape)
    grown = np.full(before + cells.shape + after, None)
    grown[before[0] :, before[1] :][: cells.shape[0], : cells.shape[1]] = cells
    grown[*(places + before).T] = Unstored()
    return grown, top - int(before[0]), left - int(before[1])
