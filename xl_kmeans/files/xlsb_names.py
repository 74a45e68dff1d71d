"""Defined names and tables of a binary workbook, from the records that [MS-XLSB] describes."""

import struct
from collections.abc import Iterator

from xl_kmeans.files.names import NamedRange
from xl_kmeans.files.package import Package
from xl_kmeans.tables.addresses import Area

_NAME, _SHEET, _TABLE, _SHEET_REFERENCES = 39, 156, 343, 362
_THIS_BOOK, _OTHER_BOOKS = 357, (355, 358, 667)
_AREA_3D = 0x1B
_COLUMN_BITS = 0x3FFF


def xlsb_names(package: Package) -> Iterator[NamedRange]:
    part = package.related("", "officeDocument")[0]
    targets = {link.id: link.part for link in package.relationships(part)}
    sheets: list[str] = []
    books: list[int] = []
    referenced: list[str | None] = []
    for kind, record in records(package.read(part)):
        if kind == _SHEET:
            link, at = record_text(record, 8)
            sheets.append(record_text(record, at)[0])
            for table in package.related(targets.get(link, ""), "table"):
                yield from _tables(package.read(table), sheets[-1])
        elif kind == _THIS_BOOK or kind in _OTHER_BOOKS:
            books.append(kind)
        elif kind == _SHEET_REFERENCES:
            referenced = [
                sheets[first] if books[book] == _THIS_BOOK and 0 <= first == last else None
                for book, first, last in struct.iter_unpack("<Iii", record[4:])
            ]
        elif kind == _NAME:
            yield _name(record, sheets, referenced)


def xlsb_sheet_part(package: Package, name: str) -> str:
    part = package.related("", "officeDocument")[0]
    targets = {link.id: link.part for link in package.relationships(part)}
    tabs = ((r, *record_text(r, 8)) for kind, r in records(package.read(part)) if kind == _SHEET)
    return next(targets[link] for record, link, at in tabs if record_text(record, at)[0] == name)


def _name(record: bytes, sheets: list[str], referenced: list[str | None]) -> NamedRange:
    (owner,) = struct.unpack_from("<i", record, 5)
    scope = sheets[owner] if owner >= 0 else None
    name, at = record_text(record, 9)
    layout = struct.Struct("<IBHIIHH")
    if len(record) >= at + layout.size:
        size, token, reference, top, bottom, left, right = layout.unpack_from(record, at)
        if size == layout.size - 4 and token & 0x1F == _AREA_3D and referenced[reference]:
            area = Area(top, left & _COLUMN_BITS, bottom, right & _COLUMN_BITS)
            return NamedRange(name, referenced[reference], area, scope)
    return NamedRange(name, None, None, scope)


def _tables(content: bytes, sheet: str) -> Iterator[NamedRange]:
    for kind, record in records(content):
        if kind == _TABLE:
            top, bottom, left, right, headers, totals = struct.unpack_from("<4I8x2I", record)
            name, at = record_text(record, 64)
            area = Area(top, left, bottom - totals, right)
            yield NamedRange(record_text(record, at)[0] or name, sheet, area, None, headers > 0)


def records(content: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(content):
        kind, at = _seven_bits_at_a_time(content, at)
        size, at = _seven_bits_at_a_time(content, at)
        yield kind, content[at : at + size]
        at += size


def _seven_bits_at_a_time(content: bytes, at: int) -> tuple[int, int]:
    number = 0
    for place, byte in enumerate(content[at : at + 4]):
        number |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return number, at + place + 1
    raise ValueError("a record's header is cut short")


def record_text(record: bytes, at: int) -> tuple[str, int]:
    """Return a counted UTF-16 string, and where the next field begins. A length of -1 is empty."""
    end = at + 4 + 2 * max(0, struct.unpack_from("<i", record, at)[0])
    return record[at + 4 : end].decode("utf-16-le"), end
