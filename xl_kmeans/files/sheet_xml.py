"""A worksheet part as bytes. It can hold millions of cells, so it is searched and never parsed."""

import html
import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from lxml import etree

from xl_kmeans.files.package import parse_xml, xml_bytes
from xl_kmeans.tables.addresses import Area, cell_address, column_number, parse_area

FORMULA_CELL = re.compile(
    rb"<(?:\w+:)?c (?P<attributes>[^>]*)>\s*"
    rb"<(?:\w+:)?f\b(?P<kind>[^>]*?)(?:/>|>(?P<text>[^<]*)</[^>]*>)\s*"
    rb"(?:<(?:\w+:)?v\b[^>/]*>(?P<value>[^<]*))?"
)
_ATTRIBUTE = re.compile(rb"""([\w:]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\b([^>]*)>")
# Comments, CDATA, UTF-16, and a row or cell that does not begin with its address.
_UNUSUAL = re.compile(rb'<!|\x00|<(?:\w+:)?(?:row|c)(?! r=")[\s/>]')
_ADDRESS = re.compile(r"([A-Za-z]+)([0-9]+)")


class FormulaCell(NamedTuple):
    row: int
    column: int
    text: str
    """Empty if the cell shares another cell's formula."""
    shared: str | None
    """The number of the group of cells that share it."""
    array: Area | None
    """The cells that it fills, if it is an array formula."""
    is_dynamic: bool

    @property
    def area(self) -> Area:
        return self.array or Area(self.row, self.column, self.row, self.column)


def whole_rows(xml: IO[bytes]) -> Iterator[bytes]:
    """Yield a sheet's XML up to its last row, a few megabytes of whole rows at a time."""
    rest = b""
    while block := xml.read(1 << 22):
        rows, _, rest = (rest + block).rpartition(b"row>")
        rest = rest[-(1 << 22) :]  # a file of endless spaces must not pile up
        yield rows


def may_hold_formulas(xml: bytes) -> bool:
    return b"f>" in xml or b"<f " in xml or b":f " in xml


def attributes_of(tag: bytes) -> dict[str, str]:
    found = _ATTRIBUTE.findall(tag)
    return {name.decode(): (double or single).decode() for name, double, single in found}


def place_of(address: str) -> tuple[int, int]:
    match = _ADDRESS.fullmatch(address)
    if match is None:
        raise ValueError(f"{address} is not the address of a cell")
    return int(match[2]) - 1, column_number(match[1])


def regular(xml: bytes) -> bytes:
    """Return the same sheet, spelled as the searches here expect. Most sheets already are."""
    if not _UNUSUAL.search(xml):
        return xml
    root, row = parse_xml(xml), -1
    etree.strip_tags(root, etree.Comment)
    for line in root.iterfind("{*}sheetData/{*}row"):
        row, column = int(line.get("r", row + 2)) - 1, -1
        _address_first(line, str(row + 1))
        for cell in line.iterfind("{*}c"):
            column = place_of(cell.get("r") or cell_address(row, column + 1))[1]
            _address_first(cell, cell_address(row, column))
    return xml_bytes(root)


def _address_first(element: etree._Element, address: str) -> None:
    others = [(name, value) for name, value in element.items() if name != "r"]
    element.attrib.clear()
    element.attrib.update([("r", address), *others])


def formula_cells(xml: bytes) -> Iterator[FormulaCell]:
    if not may_hold_formulas(xml):
        return
    for match in FORMULA_CELL.finditer(xml):
        cell, formula = attributes_of(match["attributes"]), attributes_of(match["kind"])
        kind = formula.get("t")
        yield FormulaCell(
            *place_of(cell["r"]),
            html.unescape((match["text"] or b"").decode()),
            formula.get("si") if kind == "shared" else None,
            parse_area(formula.get("ref", "")) if kind in ("array", "dataTable") else None,
            "cm" in cell,
        )


def merged_areas(xml: bytes) -> list[Area]:
    tags = _MERGED.findall(xml, max(0, xml.rfind(b"sheetData")))
    return list(filter(None, (parse_area(attributes_of(tag).get("ref", "")) for tag in tags)))
