"""Hidden rows and columns, and number formats, in Excel's files. The cell reader omits them."""

import io
import re
import struct
from array import array
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.files.package import Package
from xl_kmeans.files.sheet_xml import attributes_of
from xl_kmeans.files.workbook import Workbook
from xl_kmeans.files.xlsb_names import record_text, records, xlsb_sheet_part
from xl_kmeans.tables.addresses import SHEET_COLUMNS, column_number
from xl_kmeans.tables.formatting import Formatting, is_telling

_ROW_TAG = re.compile(rb"<(?:\w+:)?row\b([^>]*)>")
_COLUMN_TAG = re.compile(rb"<(?:\w+:)?col\b([^>]*)>")
# Dragging a row or a column shut hides it too: under a point high, or under half a digit wide.
_HIDDEN = re.compile(
    rb"""\bhidden\s*=\s*["'](?:1|true)|\bht=["']0(?:\.[0-9]*)?["']"""
    rb"""|\bwidth=["'](?:0|0?\.(?:[0-4][0-9]*)?|[0-9.]+[eE]-0*[2-9])["']"""
)
_HALF_A_DIGIT = 128
"""As the binary formats measure a column's width."""
_LOCAL = range(14, 23)
"""The built-in formats of dates and times."""
_ROW_NUMBER = re.compile(rb"""\br=["']([0-9]+)""")
_XLSB_ROW, _XLSB_FORMAT, _XLSB_STYLE, _XLSB_CELL_STYLES_BEGIN = 0, 44, 47, 617
_XLSB_COLUMNS, _XLSB_NUMBER_CELLS = 60, (2, 5, 9)
_XLSB_HAS_NO_HEIGHT, _XLSB_HAS_NO_WIDTH = 0x10, 0x01


class XlsxFormatting:
    """Collects a sheet's formatting from its XML, which is fed some whole rows at a time."""

    def __init__(self, workbook: Workbook) -> None:
        self._code_of_style = _number_formats(workbook)
        styles = "|".join(map(str, self._code_of_style)).encode()
        self._formatted_cell = re.compile(rb'c r="([A-Z]+)([0-9]+)"[^>]*? s="(%s)"' % styles)
        self._hidden: list[int] = []
        self._hidden_columns: list[int] = []
        self._is_at_start = True
        self._found: list[NDArray[np.int32]] = []

    def feed(self, xml: bytes) -> None:
        if self._is_at_start and xml:
            self._is_at_start = False
            for tag in filter(_HIDDEN.search, _COLUMN_TAG.findall(xml)):
                span = attributes_of(tag)
                self._hidden_columns += range(
                    int(span["min"]) - 1, min(int(span["max"]), SHEET_COLUMNS)
                )
        if b"hidden=" in xml or b' ht="0' in xml:
            numbers = map(_ROW_NUMBER.search, filter(_HIDDEN.search, _ROW_TAG.findall(xml)))
            self._hidden += [int(number[1]) - 1 for number in numbers if number]
        if self._code_of_style and (cells := self._formatted_cell.findall(xml)):
            letters, rows, styles = zip(*cells, strict=True)
            numbered = {each: column_number(each.decode()) for each in set(letters)}
            parts = map(numbered.__getitem__, letters), map(int, rows), map(int, styles)
            self._found.append(np.array([np.fromiter(p, np.int32, len(cells)) for p in parts]))

    def formatting(self) -> Formatting:
        cells = np.hstack([np.empty((3, 0), np.int32), *self._found])
        cells[1] -= 1
        return Formatting.gathered(self._hidden, self._hidden_columns, cells, self._code_of_style)


def _number_formats(workbook: Workbook) -> dict[int, str]:
    parts = workbook.package.related(workbook.part, "styles")
    if not parts:
        return {}
    styles = workbook.package.xml(parts[0])
    numbers = [int(each.get("numFmtId", 0)) for each in styles.iterfind("{*}cellXfs/{*}xf")]
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    return _telling(numbers, {int(f.get("numFmtId", 0)): f.get("formatCode", "") for f in own})


def _telling(numbers: list[int], own: dict[int, str]) -> dict[int, str]:
    """Return the format of each cell style, if that format says something about its numbers."""
    if not any(numbers):
        return {}
    from openpyxl.styles.numbers import BUILTIN_FORMATS

    codes = BUILTIN_FORMATS | own
    return {at: codes[n] for at, n in enumerate(numbers) if is_telling(codes.get(n))}


def xls_formatting(path: Path, name: str) -> Formatting:
    import xlrd

    options = {"logfile": io.StringIO(), "on_demand": True, "formatting_info": True}
    with xlrd.open_workbook(path, **options) as book:
        sheet = book.sheet_by_name(name)
        # Some formats, such as the short date, follow the reader's own settings. xlrd's codes for
        # those are left out, because they would be written back as fixed formats.
        own = {key: each.format_str for key, each in book.format_map.items() if key not in _LOCAL}
        codes = _telling([style.format_key for style in book.xf_list], own)
        telling = sorted(set(codes.values()))
        styles = range(len(book.xf_list))
        place = np.array([telling.index(codes[at]) if at in codes else -1 for at in styles])
        formatted = {}
        if telling:
            rows = np.arange(sheet.nrows)
            for column in range(sheet.ncols):
                formatted[column] = rows, place[[sheet.cell_xf_index(row, column) for row in rows]]
        hidden = [row for row, about in sheet.rowinfo_map.items() if about.hidden]
        columns = sheet.colinfo_map.items()
        closed = [at for at, about in columns if about.hidden or about.width < _HALF_A_DIGIT]
    return Formatting(np.array(hidden, np.intp), np.array(closed, np.intp), telling, formatted)


def xlsb_formatting(package: Package, name: str) -> Formatting:
    codes, row = _xlsb_number_formats(package), 0
    hidden, hidden_columns, found = [], list[int](), array("i")
    for kind, record in records(package.read(xlsb_sheet_part(package, name))):
        if kind == _XLSB_ROW:
            (row,) = struct.unpack_from("<I", record)
            if record[11] & _XLSB_HAS_NO_HEIGHT:
                hidden.append(row)
        elif kind == _XLSB_COLUMNS:
            first, last, width, _, flags = struct.unpack_from("<4IH", record)
            if flags & _XLSB_HAS_NO_WIDTH or width < _HALF_A_DIGIT:
                hidden_columns += range(first, min(last + 1, SHEET_COLUMNS))
        elif kind in _XLSB_NUMBER_CELLS:
            column, style = struct.unpack_from("<IH", record)
            if style in codes:
                found.extend((column, row, style))
    return Formatting.gathered(
        hidden, hidden_columns, np.array(found, np.int32).reshape(-1, 3).T, codes
    )


def _xlsb_number_formats(package: Package) -> dict[int, str]:
    numbers: list[int] = []
    own = {}
    if parts := package.related(package.related("", "officeDocument")[0], "styles"):
        for kind, record in records(package.read(parts[0])):
            if kind == _XLSB_FORMAT:
                own[struct.unpack_from("<H", record)[0]] = record_text(record, 2)[0]
            elif kind == _XLSB_CELL_STYLES_BEGIN:
                numbers = []  # those before it belong to named styles
            elif kind == _XLSB_STYLE:
                numbers.append(struct.unpack_from("<H", record, 2)[0])
    return _telling(numbers, own)
