"""Checks of a saved workbook that use none of the product's code."""

import math
import posixpath
import re
import zipfile

from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple
from openxml_audit import OpenXmlValidator
from python_calamine import CalamineWorkbook

_MAY_GROW = re.compile(r"(^|/)(workbook\.xml(\.rels)?|styles\.xml|\[Content_Types\]\.xml)$")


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
