"""Stores formulas' results in a worksheet part. Cells that are not named stay byte for byte."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from xl_kmeans.files.cell_xml import Encoding, cell_content
from xl_kmeans.files.sheet_xml import FORMULA_CELL, attributes_of, place_of
from xl_kmeans.tables.addresses import Area, cell_address, column_number, parse_area

_SHEET_DATA = re.compile(r"<(\w+:|)sheetData\b[^>]*>")
_ROW = re.compile(r'<(?:\w+:)?row r="([0-9]+)"([^>]*?)(/?)>')
_CELL = re.compile(r'<(?:\w+:)?c r="([A-Za-z]+)[0-9]+"([^>]*?)(?:/>|>(.*?)</(?:\w+:)?c>)', re.S)
_FORMULA = re.compile(r"<(?:\w+:)?f\b([^>]*?)(?:/>|>([^<]*)</[^>]*>)")
_DIMENSION = re.compile(r'(?<=dimension ref=")[^"]*')
_COLUMN = re.compile(r"<(?:\w+:)?col\b([^>]*)>")
_SPANS = re.compile(r'\sspans="[^"]*"')
_OUR_TAG = re.compile(r"(?<=<)(?=[fv]\b)|(?<=</)")


class Edit(NamedTuple):
    """What becomes of one cell. A formula in it stays."""

    value: Any = None
    spill: Area | None = None
    """Makes the formula one that spills over these cells."""
    is_stale: bool = False
    """Asks for the formula to be calculated when the workbook is opened."""


Edits = dict[tuple[int, int], Edit]


def edited(xml: bytes, edits: Edits, encoding: Encoding) -> bytes:
    return _Editor(xml.decode(), encoding).apply(edits).encode()


def with_formulas(xml: bytes, texts: dict[tuple[int, int], str]) -> bytes:
    """Return the sheet with new texts for the formulas at these rows and columns."""
    pieces, copied = [], 0
    for cell in FORMULA_CELL.finditer(xml):
        if text := texts.get(place_of(attributes_of(cell["attributes"])["r"])):
            pieces += [xml[copied : cell.start("text")], escape(text).encode()]
            copied = cell.end("text")
    return b"".join([*pieces, xml[copied:]])


class _Editor:
    def __init__(self, xml: str, encoding: Encoding) -> None:
        [(start, self._prefix)] = [(each.end(), each[1]) for each in _SHEET_DATA.finditer(xml)]
        end = xml.rindex(f"</{self._prefix}sheetData")
        self._head, self._body, self._tail = xml[:start], xml[start:end], xml[end:]
        self._encoding = encoding
        self._column_styles: dict[int, str] = {}
        for column in map(_attributes, _COLUMN.findall(self._head)):
            if "style" in column:
                span = range(int(column["min"]) - 1, int(column["max"]))
                self._column_styles |= dict.fromkeys(span, column["style"])

    def apply(self, edits: Edits) -> str:
        by_row: dict[int, dict[int, Edit]] = defaultdict(dict)
        for (row, column), edit in edits.items():
            by_row[row][column] = edit
        columns = [column for _, column in edits]
        extent = Area(min(by_row), min(columns), max(by_row), max(columns))
        head = _DIMENSION.sub(
            lambda old: extent.joined(parse_area(old[0]) or extent).address(), self._head, 1
        )
        return "".join([head, *self._rows(by_row), self._tail])

    def _rows(self, by_row: dict[int, dict[int, Edit]]) -> Iterator[str]:
        body, closing = self._body, f"</{self._prefix}row>"
        rows, copied = _ROW.finditer(body), 0
        found = next(rows, None)
        for row in sorted(by_row):
            while found and int(found[1]) <= row:
                found = next(rows, None)
            start = end = found.start() if found else len(body)
            attributes = cells = ""
            if found and int(found[1]) == row + 1:
                attributes, end = _SPANS.sub("", found[2]), found.end()
                if not found[3]:
                    cells = body[end : body.index(closing, end)]
                    end += len(cells) + len(closing)
            style = _attributes(attributes) if "customFormat" in attributes else {}
            row_style = style.get("s") if style.get("customFormat") in ("1", "true") else None
            yield f'{body[copied:start]}<{self._prefix}row r="{row + 1}"{attributes}>'
            yield from self._cells(row, cells, by_row[row], row_style)
            yield closing
            copied = end
        yield body[copied:]

    def _cells(
        self, row: int, xml: str, edits: dict[int, Edit], row_style: str | None
    ) -> Iterator[str]:
        cells, copied, passed = _CELL.finditer(xml), 0, 0
        found = next(cells, None)
        for column in sorted(edits):
            while found and column_number(found[1]) < column:
                passed, found = found.end(), next(cells, None)
            yield xml[copied:passed]
            address, copied = cell_address(row, column), passed
            if found and column_number(found[1]) == column:
                yield self._cell(address, _attributes(found[2]), found[3] or "", edits[column])
                copied = found.end()
            elif edits[column].value is not None:
                # A cell that is absent shows the style of its row or column.
                style = row_style or self._column_styles.get(column)
                yield self._cell(address, {"s": style} if style else {}, "", edits[column])
        yield xml[copied:]

    def _cell(self, address: str, attributes: dict[str, str], old: str, edit: Edit) -> str:
        kept = {name: value for name, value in attributes.items() if name not in ("t", "vm")}
        formula = ""
        if found := _FORMULA.search(old):
            kind = _attributes(found[1])
            if edit.spill:
                kind |= {"t": "array", "ref": edit.spill.address()}
                kept.setdefault("cm", str(self._encoding.dynamic_mark))
            if edit.is_stale:
                kind["ca"] = "1"
            elif "aca" in kind:  # Excel's marks of a blocked spill
                kind = {name: value for name, value in kind.items() if name not in ("aca", "ca")}
            formula = f"<f{_spelled(kind)}>{found[2] or ''}</f>"
        content = cell_content(edit.value, self._encoding, formula)
        content = _OUR_TAG.sub(self._prefix, content) if self._prefix else content
        return f'<{self._prefix}c r="{address}"{_spelled(kept)}{content}'


def _attributes(tag: str) -> dict[str, str]:
    return attributes_of(tag.encode())


def _spelled(attributes: dict[str, str]) -> str:
    return "".join(f' {name}="{value}"' for name, value in attributes.items())
