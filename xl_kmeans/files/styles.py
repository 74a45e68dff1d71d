"""Adds a draft's styles to a workbook's own, which keep their places."""

import posixpath
from copy import deepcopy
from typing import Any, NamedTuple

from lxml import etree

from xl_kmeans.errors import InputError
from xl_kmeans.files.package import Element, parse_xml, sibling_tag
from xl_kmeans.files.workbook import Workbook

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"
_FIRST_CUSTOM_FORMAT = 164
_MOST_CELL_FORMATS = 65_490
_SECTIONS = [
    "numFmts",
    "fonts",
    "fills",
    "borders",
    "cellStyleXfs",
    "cellXfs",
    "cellStyles",
    "dxfs",
    "tableStyles",
    "colors",
    "extLst",
]
_FONT_ORDER = ["b", "i", "strike", "u", "sz", "color", "name", "family", "scheme"]
# Cells with no style of their own use entry 0 of each list, and fill 1 is reserved.
_REQUIRED = {
    "fonts": '<font><sz val="11"/><name val="Calibri"/><family val="2"/></font>',
    "fills": '<fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill>',
    "borders": "<border/>",
    "cellStyleXfs": '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>',
    "cellXfs": '<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>',
    "cellStyles": '<cellStyle name="Normal" xfId="0" builtinId="0"/>',
}


class StyleIds(NamedTuple):
    """For each style of the draft, its place in the workbook."""

    cells: list[int]
    conditional: list[int]


def merge_styles(host: Workbook, draft_styles: bytes) -> StyleIds:
    ours, theirs = parse_xml(host.in_dialect(draft_styles.decode())), _stylesheet(host)
    for font in ours.iter("{*}font"):
        font[:] = sorted(font, key=lambda child: _FONT_ORDER.index(etree.QName(child).localname))

    def add_to(section: str, entries: list[Element]) -> list[int]:
        return _add_entries(_section(theirs, section), entries)

    formats = _merge_number_formats(ours, theirs)
    cell_formats = ours.findall("{*}cellXfs/*")[1:]
    for section, attribute in (("fonts", "fontId"), ("fills", "fillId"), ("borders", "borderId")):
        entries = ours.findall(f"{{*}}{section}/*")
        users = [each for each in cell_formats if each.get(attribute) != "0"]
        places = add_to(section, [entries[int(user.attrib[attribute])] for user in users])
        for user, place in zip(users, places, strict=True):
            user.set(attribute, str(place))
            user.set(f"apply{section[:-1].title()}", "1")
    for cell_format in cell_formats:
        number = cell_format.get("numFmtId", "0")
        cell_format.attrib.update(
            {"numFmtId": formats.get(number, number), "applyNumberFormat": "1"}
        )
    ids = StyleIds([0, *add_to("cellXfs", cell_formats)], add_to("dxfs", ours.findall("{*}dxfs/*")))
    if max(ids.cells) >= _MOST_CELL_FORMATS:
        raise InputError("The workbook already has as many cell formats as Excel allows.")
    return ids


def _stylesheet(host: Workbook) -> Element:
    package = host.package
    links = [link.part for link in package.relationships(host.part) if link.kind == "styles"]
    part = links[0] if links else posixpath.join(posixpath.dirname(host.part), "styles.xml")
    if part not in package:
        package.add(part, parse_xml(f'<styleSheet xmlns="{host.namespace}"/>'), _CONTENT_TYPE)
    if not links:
        package.relate(host.part, part, host.link_type("styles"))
    stylesheet = package.edit(part)
    for name, xml in _REQUIRED.items():
        section = _section(stylesheet, name)
        required = parse_xml(f'<all xmlns="{host.namespace}">{xml}</all>')
        for entry in list(required)[len(section.findall("*")) :]:
            section.append(entry)
            section.set("count", str(len(section.findall("*"))))
    return stylesheet


def _section(stylesheet: Element, name: str) -> Element:
    section = stylesheet.find("{*}" + name)
    if section is None:
        section = etree.SubElement(stylesheet, sibling_tag(stylesheet, name))
        later = (stylesheet.find("{*}" + each) for each in _SECTIONS[_SECTIONS.index(name) + 1 :])
        successor = next((each for each in later if each is not None), None)
        if successor is not None:
            successor.addprevious(section)
    return section


def _add_entries(section: Element, entries: list[Element]) -> list[int]:
    """Add the entries that a section lacks, and return the place of each. A rerun adds none."""
    existing = section.findall("*")
    places = {_content_key(entry): place for place, entry in enumerate(existing)}
    size = len(existing)
    for entry in entries:
        if _content_key(entry) not in places:
            places[_content_key(entry)], size = size, size + 1
            section.append(deepcopy(entry))
    section.set("count", str(size))
    return [places[_content_key(entry)] for entry in entries]


def _content_key(element: Element) -> tuple[Any, ...]:
    return element.tag, tuple(sorted(element.items())), tuple(map(_content_key, element))


def _merge_number_formats(ours: Element, theirs: Element) -> dict[str, str]:
    taken = [int(each.get("numFmtId", 0)) for each in theirs.iter("{*}numFmt", "{*}xf")]
    free = max(_FIRST_CUSTOM_FORMAT - 1, *taken) + 1
    known = {f.get("formatCode"): f.get("numFmtId", "") for f in theirs.iterfind("{*}numFmts/*")}
    renumbered = {}
    for number_format in ours.iterfind("{*}numFmts/*"):
        code, old = number_format.get("formatCode"), number_format.get("numFmtId", "")
        if code not in known:
            known[code], free = str(free), free + 1
            number_format.set("numFmtId", known[code])
            _add_entries(_section(theirs, "numFmts"), [number_format])
        renumbered[old] = known[code]
    return renumbered
