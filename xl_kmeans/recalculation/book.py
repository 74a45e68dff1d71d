"""A workbook's cells and formulas, with room for new results among them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from xl_kmeans.errors import InputError
from xl_kmeans.files.faults import reading
from xl_kmeans.files.sheet_xml import formula_cells, merged_areas, regular
from xl_kmeans.files.spreadsheet import Spreadsheet, open_spreadsheet
from xl_kmeans.files.workbook import XML_SUFFIXES, Workbook
from xl_kmeans.functions.arguments import Argument
from xl_kmeans.limits import MOST_CELLS
from xl_kmeans.tables.addresses import Area, on_sheet
from xl_kmeans.tables.cells import Cells


class Place(NamedTuple):
    sheet: str
    area: Area

    def __str__(self) -> str:
        return on_sheet(self.sheet, self.area.address())


class Sheet:
    def __init__(self, spreadsheet: Spreadsheet, name: str, part: str, xml: bytes) -> None:
        self.name, self.part, self.xml = name, part, regular(xml)
        self.formulas = list(formula_cells(self.xml))
        self.merged = merged_areas(self.xml)
        self._spreadsheet = spreadsheet
        self._top = self._left = 0
        self.arguments: LRUCache[Area, Argument] = LRUCache(8)
        """Ranges that were read lately. A formula that is filled down reads the same one often."""

    @cached_property
    def _cells(self) -> Cells:
        cells, self._top, self._left, _ = self._spreadsheet.cells(self.name)
        return cells

    @property
    def used(self) -> Area:
        height, width = self._cells.shape
        return Area(self._top, self._left, self._top + height - 1, self._left + width - 1)

    def read(self, area: Area) -> Cells:
        cells = np.full(area.shape, None)
        if inside := area.overlap(self.used):
            cells[inside.slices_in(area)] = self._cells[inside.slices_in(self.used)]
        return cells

    def write(self, area: Area, values: object) -> None:
        for outdated in [each for each in self.arguments if each.overlap(area)]:
            del self.arguments[outdated]
        if area.overlap(self.used) != area:
            grown = area.joined(self.used) if self._cells.size else area
            if math.prod(grown.shape) > MOST_CELLS:
                raise InputError(
                    f"The results would spread {self.name} over {grown.address()}, too many cells."
                )
            self._cells, self._top, self._left = self.read(grown), grown.top, grown.left
        self._cells[area.slices_in(self.used)] = values


class Book:
    def __init__(self, spreadsheet: Spreadsheet, workbook: Workbook) -> None:
        self.path, self.workbook, self.suffix = spreadsheet.path, workbook, workbook.suffix
        self.sheets = {
            name: Sheet(spreadsheet, name, part, workbook.package.read(part))
            for name, part in workbook.sheet_parts().items()
            if name in spreadsheet.sheets
        }


@contextmanager
def open_book(path: Path) -> Iterator[Book]:
    if path.suffix.lower() not in XML_SUFFIXES:
        raise InputError(
            f"Results can be stored only in an .xlsx or .xlsm file. Save {path.name} as one."
        )
    with open_spreadsheet(path) as spreadsheet:
        assert spreadsheet.xml is not None
        if spreadsheet.xml.is_signed:
            raise InputError(f"Storing results would break the digital signature of {path.name}.")
        with reading(path):
            book = Book(spreadsheet, spreadsheet.xml)
        yield book
