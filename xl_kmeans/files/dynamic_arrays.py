"""The workbook metadata without which Excel takes a spilling formula for a fixed array."""

import posixpath

from lxml import etree

from xl_kmeans.files.package import Element, parse_xml, sibling_tag
from xl_kmeans.files.workbook import Workbook

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheetMetadata+xml"
_NAME = "XLDAPR"
_FLAGS = (
    "copy pasteAll pasteValues merge splitFirst rowColShift clearFormats clearComments assign "
    "coerce cellMeta"
)
_BLOCK = """<bk xmlns="{}"><extLst><ext uri="{{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}}">\
<xda:dynamicArrayProperties fDynamic="1" fCollapsed="0"
 xmlns:xda="http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray"/>\
</ext></extLst></bk>"""
_SECTIONS = ["metadataTypes", "metadataStrings", "mdxMetadata", "futureMetadata", "cellMetadata"]


def dynamic_mark(workbook: Workbook) -> int:
    """Return the value of cm that marks a formula as spilling. Existing entries keep theirs."""
    root = _metadata(workbook)
    types = _section(root, "metadataTypes")
    if types.find(f"*[@name='{_NAME}']") is None:
        flags = {"minSupportedVersion": "120000"} | dict.fromkeys(_FLAGS.split(), "1")
        _append(types, etree.Element(sibling_tag(root, "metadataType"), {"name": _NAME} | flags))
    kind = 1 + [each.get("name") for each in types].index(_NAME)

    blocks = _section(root, "futureMetadata", name=_NAME)
    spills = [each.find(".//*[@fDynamic='1'][@fCollapsed='0']") is not None for each in blocks]
    if True not in spills:
        _append(blocks, parse_xml(_BLOCK.format(workbook.namespace)))
    record = {"t": str(kind), "v": str([*spills, True].index(True))}

    marks = _section(root, "cellMetadata")
    for number, mark in enumerate(marks, 1):
        if [dict(each.attrib) for each in mark] == [record]:
            return number
    mark = etree.Element(sibling_tag(root, "bk"))
    etree.SubElement(mark, sibling_tag(root, "rc"), record)
    _append(marks, mark)
    return len(marks)


def _metadata(workbook: Workbook) -> Element:
    package = workbook.package
    if existing := package.related(workbook.part, "sheetMetadata"):
        return package.edit(existing[0])
    part = posixpath.join(posixpath.dirname(workbook.part), "metadata.xml")
    package.add(part, parse_xml(f'<metadata xmlns="{workbook.namespace}"/>'), _CONTENT_TYPE)
    package.relate(workbook.part, part, workbook.link_type("sheetMetadata"))
    return package.edit(part)


def _section(root: Element, tag: str, **attributes: str) -> Element:
    for each in root.iterfind("{*}" + tag):
        if attributes.items() <= set(each.items()):
            return each
    earlier = _SECTIONS[: _SECTIONS.index(tag) + 1]
    section = etree.Element(sibling_tag(root, tag), attributes)
    root.insert(sum(len(root.findall("{*}" + name)) for name in earlier), section)
    return section


def _append(section: Element, entry: Element) -> None:
    section.append(entry)
    section.set("count", str(len(section)))
