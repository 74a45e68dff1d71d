"""Checks of a saved workbook that use none of the product's code."""

import math
import posixpath
import re
import struct
import zipfile
from collections import Counter

from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import MultiCellRange
from openxml_audit import OpenXmlValidator
from python_calamine import CalamineWorkbook

_MAY_GROW = re.compile(r"(^|/)(workbook\.xml(\.rels)?|styles\.xml|\[Content_Types\]\.xml)$")
_NUMBER = re.compile(r"\s*[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?%?\s*")
_CHART_RANGE = re.compile(r"!\$?([A-Z]+)\$?(\d+):\$?([A-Z]+)\$?(\d+)$")
_QUOTED = re.compile(r""" "[^"]*" | '[^']*' | \[[^]]*\] """, re.X)
# Functions that could give several cells. Outside an array, Excel shows them with an @.
_MAY_GIVE_A_RANGE = re.compile(r"\b(INDEX|OFFSET|INDIRECT|KMEANS_\w+)\(", re.I)
_AFTER_IGNORED_ERRORS = {
    *("smartTags", "drawing", "legacyDrawing", "legacyDrawingHF", "drawingHF", "picture"),
    *("oleObjects", "controls", "AlternateContent", "webPublishItems", "tableParts", "extLst"),
}
_LONGEST_IN_CELL, _LONGEST_ELSEWHERE = 32_767, 255


def sheet_names(path):
    with CalamineWorkbook.from_path(path) as book:
        return book.sheet_names


def cells(path, sheet):
    with CalamineWorkbook.from_path(path) as book:
        found = book.get_sheet_by_name(sheet, load_merged_cells=False)
        return found.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)


def parts(path):
    with zipfile.ZipFile(path) as archive:
        assert len(set(map(str.lower, archive.namelist()))) == len(archive.namelist())
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, changes):
    """Change or add parts: each value is a part's bytes, or a function of its old bytes."""
    content = parts(path)
    for name, change in changes.items():
        content[name] = change(content[name]) if callable(change) else change
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in content.items():
            if data is not None:
                archive.writestr(name, data)


def altered_parts(original, result):
    """Parts that are not byte-identical or, for the four that may grow, that lost anything."""
    after = parts(result)

    def is_kept(name, content):
        if _MAY_GROW.search(name):
            return _only_grew(etree.fromstring(content), etree.fromstring(after[name]))
        return content == after[name]

    before = parts(original).items()
    return [
        f"{name} was altered"
        for name, data in before
        if name not in after or not is_kept(name, data)
    ]


def _only_grew(old, new):
    attributes = [{k: v for k, v in each.items() if k != "count"} for each in (old, new)]
    if old.tag != new.tag or attributes[0] != attributes[1] or old.text != new.text:
        return False
    if not old.nsmap.items() <= new.nsmap.items():
        return False
    known = {child.tag for child in old}
    kept = [child for child in new if child.tag in known]
    return len(kept) >= len(old) and all(map(_only_grew, old, kept))


def new_faults(result, original=None):
    return sorted(_faults(result) - (_faults(original) if original else set()))


def _faults(path):
    # The exception is advice, not an error: Excel turns inline texts into shared ones on saving.
    # Following it would mean changing a part of the user's.
    found = OpenXmlValidator(max_errors=0).validate(path).errors
    found = [error for error in found if error.id != "Excel_InlineStrCells"]
    return {f"{error.part_uri}: {error.description}" for error in found} | set(_unaudited(path))


def _unaudited(path):
    """The faults that the validator does not look for."""
    content = parts(path)
    trees = {n: etree.fromstring(x) for n, x in content.items() if n.endswith((".xml", ".rels"))}

    def roots(name):
        return [root for root in trees.values() if etree.QName(root).localname == name]

    types = trees["[Content_Types].xml"]
    overridden = {each.get("PartName").lower() for each in types.iterfind("{*}Override")}
    defaults = {each.get("Extension").lower() for each in types.iterfind("{*}Default")} - {"xml"}
    for name in content.keys() - {"[Content_Types].xml"}:
        if "/" + name.lower() not in overridden and name.rpartition(".")[2].lower() not in defaults:
            yield f"{name} has no content type"
        for link in trees[name] if name.endswith(".rels") else ():
            target = posixpath.normpath(posixpath.join("/", name, "../..", link.get("Target")))
            if link.get("TargetMode") != "External" and target[1:] not in content:
                yield f"{name} points to the missing {target}"

    tabs = roots("workbook")[0].findall("{*}sheets/*")
    for kind, items, attribute in (
        *(("sheet", tabs, attribute) for attribute in ("name", "sheetId")),
        *(("table", roots("table"), attribute) for attribute in ("displayName", "id")),
    ):
        if len({item.get(attribute).lower() for item in items}) < len(items):
            yield f"two {kind}s have one {attribute}"
    yield from (
        f"illegal name {t.get('name')}"
        for t in tabs
        if re.search(r"[][:*?/\\]|.{32}", t.get("name"))
    )
    if (
        sum(v.get("tabSelected") == "1" for s in roots("worksheet") for v in s.iter("{*}sheetView"))
        > 1
    ):
        yield "sheets are grouped"

    for styles in roots("styleSheet"):
        yield from _style_faults(styles, roots("worksheet"))
    for sheet in roots("worksheet"):
        yield from _cell_faults(sheet)

    strings = [_text_of(item) for table in roots("sst") for item in table.iterfind("{*}si")]
    for name, root in trees.items():
        faults = {
            "worksheet": [_text_cell_faults(root, strings), _formula_faults(root)],
            "chartSpace": [_chart_faults(root)],
            "table": [_table_faults(root)],
        }.get(etree.QName(root).localname, [])
        yield from (f"{name}: {fault}" for found in faults for fault in found)
        if any(each.get("formatCode") == "" for each in root.iter("{*}numFmt")):
            yield f"{name}: a number format is empty"
    yield from _shape_faults(content)
    yield from _zip_faults(path)


def _style_faults(styles, sheets):
    def size(section):
        return len(styles.findall(f"{{*}}{section}/*"))

    formats = {each.get("numFmtId") for each in styles.iterfind("{*}numFmts/*")}
    for entry in styles.iterfind("{*}cellXfs/*"):
        for kind in ("font", "fill", "border"):
            if int(entry.get(f"{kind}Id", 0)) >= size(f"{kind}s"):
                yield f"a {kind} is out of range"
        if int(entry.get("numFmtId", 0)) >= 164 and entry.get("numFmtId") not in formats:
            yield "a number format is missing"
    for tag, attribute, section in (("c", "s", "cellXfs"), ("cfRule", "dxfId", "dxfs")):
        used = [
            int(each.get(attribute, -1)) for sheet in sheets for each in sheet.iter("{*}" + tag)
        ]
        if max(used, default=-1) >= size(section):
            yield f"{section} is too short"


def _cell_faults(sheet):
    places = [coordinate_to_tuple(cell.get("r")) for cell in sheet.iter("{*}c") if cell.get("r")]
    if places != sorted(set(places)):
        yield "cells are repeated or out of order"
    for cell in sheet.iter("{*}c"):
        value = cell.findtext("{*}v")
        if value and cell.get("t", "n") == "n" and not math.isfinite(float(value)):
            yield f"{cell.get('r')} holds {value}"


def _text_of(element):
    return unescape("".join(each.text or "" for each in element.iter("{*}t")))


def _length_faults(text, most, where):
    """Excel counts UTF-16 units."""
    units = text.encode("utf-16-le", "surrogatepass")
    if len(units) > 2 * most:
        yield f"{where} is too long"
    if len(units) == 2 * most and "\ud800" <= text[-1] <= "\udbff":
        yield f"{where} ends in half a character"


def _text_cell_faults(sheet, strings):
    order = [etree.QName(child).localname for child in sheet.iterfind("*")]
    if "ignoredErrors" in order:
        at = order.index("ignoredErrors")
        if _AFTER_IGNORED_ERRORS & {*order[:at]} or {*order[at + 1 :]} - _AFTER_IGNORED_ERRORS:
            yield "ignoredErrors is out of order"
    rules = sheet.xpath("*[local-name()='ignoredErrors']/*[@numberStoredAsText]")
    ignored = MultiCellRange(" ".join(rule.get("sqref") for rule in rules))
    for cell in sheet.iter("{*}c"):
        kind, value, address = cell.get("t"), cell.findtext("{*}v"), cell.get("r")
        if kind == "str":
            text = unescape(value or "")
        elif kind == "inlineStr":
            text = _text_of(cell)
        elif kind == "s" and value and int(value) < len(strings):
            text = strings[int(value)]
        else:
            continue
        yield from _length_faults(text, _LONGEST_IN_CELL, address)
        if kind != "str" and _NUMBER.fullmatch(text) and not (address and address in ignored):
            yield "a number stored as text gets a green triangle"


def _formula_faults(sheet):
    for formula in sheet.iter("{*}f"):
        address, text = formula.getparent().get("r"), _QUOTED.sub("", formula.text or "")
        if formula.get("t") != "array" and _MAY_GIVE_A_RANGE.search(text):
            yield f"{address} is shown with an @"
        if re.search(r"\w#|(?<!_xlfn\.)ANCHORARRAY\(", text):
            yield f"{address} spells a spill as Excel never does"


def _chart_faults(chart):
    for reference in chart.iter("{*}f"):
        if ends := _CHART_RANGE.search(reference.text or ""):
            first, last = (coordinate_to_tuple(ends[at] + ends[at + 1]) for at in (1, 3))
            if first[0] > last[0] or first[1] > last[1]:
                yield f"the range {reference.text} is reversed"
    for title in chart.iter("{*}title"):
        yield from _length_faults(_text_of(title), _LONGEST_ELSEWHERE, "a title")
    for name in chart.iterfind(".//{*}ser/{*}tx//{*}v"):
        yield from _length_faults(name.text or "", _LONGEST_ELSEWHERE, "a series' name")


def _table_faults(table):
    for column in table.iter("{*}tableColumn"):
        yield from _length_faults(unescape(column.get("name")), _LONGEST_ELSEWHERE, "a header")


def _shape_faults(content):
    drawings = [data for name, data in content.items() if name.lower().endswith(".vml")]
    uses = Counter(shape for vml in drawings for shape in {*re.findall(rb"_x0000_s(\d+)", vml)})
    yield from (f"the shape id {int(shape)} is repeated" for shape in uses if uses[shape] > 1)


def _zip_faults(path):
    """A part's own header has the ZIP64 form if it holds this mark in place of its size."""
    with zipfile.ZipFile(path) as archive, open(path, "rb") as file:
        for entry in archive.infolist():
            file.seek(entry.header_offset)
            [size] = struct.unpack("<22xL", file.read(26))
            is_needed = max(entry.file_size, entry.compress_size) > zipfile.ZIP64_LIMIT
            if size == 0xFFFFFFFF and not is_needed:
                yield f"{entry.filename} has no need of ZIP64"
