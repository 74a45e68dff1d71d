"""Hidden rows and columns, and number formats, in an OpenDocument sheet."""

import re
from collections.abc import Iterator

import numpy as np
from lxml import etree

from xl_kmeans.files.package import Element, Package
from xl_kmeans.tables.addresses import SHEET_COLUMNS, SHEET_ROWS
from xl_kmeans.tables.formatting import Formatting, is_telling

_TABLE, _STYLE, _NUMBER, _OFFICE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("table", "style", "datastyle", "office")
)
_LENGTH = re.compile(r"([0-9]*\.?[0-9]+)(mm|cm|in|pt)")
_MILLIMETRES = {"mm": 1, "cm": 10, "in": 25.4, "pt": 25.4 / 72}
# The short and the long form.
_DATE_PARTS = {
    "year": ("yy", "yyyy"),
    "month": ("m", "mm"),
    "day": ("d", "dd"),
    "day-of-week": ("ddd", "dddd"),
    "hours": ("h", "hh"),
    "minutes": ("m", "mm"),
    "seconds": ("s", "ss"),
    "am-pm": ("AM/PM", "AM/PM"),
}


def ods_formatting(package: Package, name: str) -> Formatting:
    styles = list(package.xml("styles.xml").iter()) if "styles.xml" in package else []
    hidden: list[int] = []
    hidden_columns: list[int] = []
    found: list[tuple[int, int, int]] = []
    column_styles: list[str | None] = []
    codes: dict[str | None, str] = {}
    places: dict[str | None, int] = {}
    narrow: set[str | None] = set()
    top = 0
    for element in _streamed(package, name):
        if element.tag == _OFFICE + "automatic-styles":
            codes = _codes_of_cell_styles([*styles, *element])
            places = {style: at for at, style in enumerate(codes)}
            narrow = {style.get(_STYLE + "name") for style in element if _is_narrow(style)}
        elif element.tag == _TABLE + "table-column":
            style = element.get(_TABLE + "default-cell-style-name")
            left = len(column_styles)
            column_styles += [style] * _repeats(element, "columns")
            if _is_hidden(element) or element.get(_TABLE + "style-name") in narrow:
                hidden_columns += range(left, len(column_styles))
        else:
            rows = range(top, top + _repeats(element, "rows"))
            if _is_hidden(element):
                hidden += rows
            if codes:
                for column, style in _number_styles(element, column_styles):
                    if style in places:
                        found += [(column, row, places[style]) for row in rows]
            top = rows.stop
    cells = np.array(found, np.int32).reshape(-1, 3).T
    return Formatting.gathered(hidden, hidden_columns, cells, dict(enumerate(codes.values())))


def _is_hidden(row_or_column: Element) -> bool:
    return row_or_column.get(_TABLE + "visibility", "visible") != "visible"


def _is_narrow(style: Element) -> bool:
    """Tell if it is the style of a column under a millimetre wide, which shows nothing."""
    column = style.find(_STYLE + "table-column-properties")
    width = None if column is None else _LENGTH.fullmatch(column.get(_STYLE + "column-width", ""))
    return width is not None and float(width[1]) * _MILLIMETRES[width[2]] < 1


def _streamed(package: Package, name: str) -> Iterator[Element]:
    """Yield the styles, then the columns and rows of one sheet. Each is cleared after use."""
    styles = _OFFICE + "automatic-styles"
    tags = [styles, _TABLE + "table-column", _TABLE + "table-row"]
    with package.open("content.xml") as xml:
        for _, element in etree.iterparse(xml, tag=tags, resolve_entities=False, huge_tree=True):
            tables = element.iterancestors(_TABLE + "table")
            if element.tag == styles or [t.get(_TABLE + "name") for t in tables] == [name]:
                yield element
            element.clear()


def _repeats(element: Element, what: str) -> int:
    most = SHEET_ROWS if what == "rows" else SHEET_COLUMNS
    return min(most, int(element.get(f"{_TABLE}number-{what}-repeated", 1)))


def _number_styles(row: Element, defaults: list[str | None]) -> Iterator[tuple[int, str | None]]:
    """Yield the column and style of each number in a row, given each column's default style."""
    left = 0
    for cell in row:
        columns = range(left, left + _repeats(cell, "columns"))
        if cell.get(_OFFICE + "value-type", "string") != "string":
            own = cell.get(_TABLE + "style-name")
            for column in columns:
                yield column, own or (defaults[column] if column < len(defaults) else None)
        left = columns.stop


def _codes_of_cell_styles(elements: list[Element]) -> dict[str | None, str]:
    formats = {e.get(_STYLE + "name"): e for e in elements if str(e.tag).startswith(_NUMBER)}
    codes: dict[str | None, str] = {}
    for style in (each for each in elements if each.tag == _STYLE + "style"):
        code = codes.get(style.get(_STYLE + "parent-style-name"), "")
        if (own := style.get(_STYLE + "data-style-name")) and own in formats:
            # A format maps to its earlier sections, as for positive numbers, and is the last one.
            others = (m.get(_STYLE + "apply-style-name") for m in formats[own].iter(_STYLE + "map"))
            code = ";".join(_section(formats[each]) for each in (*others, own) if each in formats)
        if is_telling(code):
            codes[style.get(_STYLE + "name")] = code
    return codes


def _section(style: Element) -> str:
    code = ""
    for part in style.iterchildren(_NUMBER + "*"):
        kind, text = etree.QName(part).localname, (part.text or "").replace('"', "")
        decimals = part.get(_NUMBER + "decimal-places")
        fraction = ("." + "0" * min(30, int(decimals or 0))).rstrip(".")
        if kind in _DATE_PARTS:
            short, long = _DATE_PARTS[kind]
            piece = long if part.get(_NUMBER + "style") == "long" else short
            piece = "mm" + piece if part.get(_NUMBER + "textual") == "true" else piece
            is_elapsed = kind == "hours" and style.get(_NUMBER + "truncate-on-overflow") == "false"
            code += f"[{piece}]" if is_elapsed else piece + fraction
        elif kind == "number" and decimals is not None:
            digits = "0" * min(30, int(part.get(_NUMBER + "min-integer-digits", 1)))
            if part.get(_NUMBER + "grouping") == "true":
                digits = digits.rjust(4, "#")
                digits = f"{digits[:-3]},{digits[-3:]}"
            code += (digits or "#") + fraction
        elif kind == "scientific-number":
            code += f"0{fraction}E+00"
        elif text.strip() == "%" and style.tag == _NUMBER + "percentage-style":
            code += text
        elif kind in ("text", "currency-symbol"):
            code += f'"{text}"' if text else ""
        elif kind == "text-content":
            code += "@"
        elif kind != "fill-character":
            return "General"
    return code
