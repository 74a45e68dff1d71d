"""Finds formulas whose result is not in the file. A cell reader sees them as blank, or as 0."""

import re
from itertools import chain

from xl_kmeans.files.sheet_xml import FORMULA_CELL, attributes_of, may_hold_formulas
from xl_kmeans.files.workbook import Workbook
from xl_kmeans.tables.addresses import Area, parse_area

_COLUMN = re.compile(rb"""\br=["']([A-Z]+)""")
_TEXT_RESULT = re.compile(rb"""\bt=["'](?:str|inlineStr)""")


class UnstoredFormulas:
    """Collects such formulas from a sheet's XML, which is fed some whole rows at a time."""

    def __init__(self, workbook: Workbook) -> None:
        self._absent: list[Area | None] = []
        # XlsxWriter stores 0 for a formula, and asks for a calculation when the file is opened.
        # Some values may have been supplied, so zeros are real only in a column with other values.
        self._may_have_placeholders = workbook.flag("calcPr", "fullCalcOnLoad")
        self._zeros: dict[bytes, list[Area | None]] = {}
        self._real_columns: set[bytes] = set()

    def feed(self, xml: bytes) -> None:
        if not may_hold_formulas(xml):
            return
        for cell in FORMULA_CELL.finditer(xml):
            if not cell["value"] and not _TEXT_RESULT.search(cell["attributes"]):
                self._absent.append(_area(cell))
            elif self._may_have_placeholders and (column := _COLUMN.search(cell["attributes"])):
                if cell["value"] == b"0":
                    self._zeros.setdefault(column[1], []).append(_area(cell))
                elif not _is_ours(cell):
                    self._real_columns.add(column[1])

    def areas(self) -> list[Area]:
        """Return the cell of each such formula, or all the cells of an array formula."""
        placeholders = (self._zeros[letters] for letters in self._zeros.keys() - self._real_columns)
        return list(filter(None, chain(self._absent, *placeholders)))


def _area(cell: re.Match[bytes]) -> Area | None:
    # calc needs to see what lies under an array of ours, in case a user has typed there.
    if b"array" in cell["kind"] and not _is_ours(cell):
        return parse_area(attributes_of(cell["kind"]).get("ref", ""))
    return parse_area(attributes_of(cell["attributes"]).get("r", ""))


def _is_ours(cell: re.Match[bytes]) -> bool:
    return b"KMEANS_" in (cell["text"] or b"").upper()
