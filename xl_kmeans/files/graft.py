"""Adds a draft's sheets to a workbook's package.

The workbook is never loaded by a spreadsheet library, which would drop whatever it does not know.
Four of its parts gain entries: the workbook, its relationships, its styles and the content types.
"""

import io
import re
import zipfile
from itertools import chain, count

from lxml import etree

from xl_kmeans.draft import Draft, Page
from xl_kmeans.files.buttons import add_buttons
from xl_kmeans.files.cell_xml import Encoding, rows_xml, shared_strings_xml, used_area
from xl_kmeans.files.dynamic_arrays import dynamic_mark
from xl_kmeans.files.package import (
    CONTENT_TYPES,
    Element,
    Package,
    parse_xml,
    sibling_tag,
    xml_bytes,
)
from xl_kmeans.files.scroll_bar import add_scroll_bar
from xl_kmeans.files.styles import merge_styles
from xl_kmeans.files.workbook import Workbook
from xl_kmeans.tables.addresses import Area

# What openpyxl may write that the schema puts after ignoredErrors.
_AFTER_IGNORED_ERRORS = ("drawing", "legacyDrawing", "tableParts", "extLst")

_STRINGS_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"

_BLANK_WORKBOOK = {
    CONTENT_TYPES: '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships'
    '+xml"/><Default Extension="xml" ContentType="application/xml"/>'
    '<Override PartName="/xl/workbook.xml" ContentType="application/vnd.openxmlformats-'
    'officedocument.spreadsheetml.sheet.main+xml"/></Types>',
    "_rels/.rels": '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/'
    'relationships"><Relationship Id="rId1" Target="xl/workbook.xml" Type="http://schemas.'
    'openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>',
    "xl/workbook.xml": '<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    ' xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><workbookPr/>'
    '<bookViews><workbookView windowWidth="28000" windowHeight="16000"/></bookViews><sheets/>'
    "</workbook>",
}


def blank_workbook(is_1904: bool = False) -> Workbook:
    """Return a workbook with no sheets, for results that go in a file of their own."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for part, xml in _BLANK_WORKBOOK.items():
            archive.writestr(zipfile.ZipInfo(part), xml_bytes(parse_xml(xml)))
    workbook = Workbook(Package(file))
    if is_1904:
        workbook.package.edit(workbook.part).findall("{*}workbookPr")[0].set("date1904", "1")
    return workbook


def add_sheets(host: Workbook, draft: Draft) -> None:
    saved = io.BytesIO()
    draft.workbook.save(saved)
    ours = Workbook(Package(saved))
    style_ids = merge_styles(host, ours.package.read(ours.package.related(ours.part, "styles")[0]))
    package = host.package
    kinds = {link.kind for link in package.relationships(host.part)}
    if not host.sheet_parts():
        theme, _ = _copy_part(host, ours.package, ours.package.related(ours.part, "theme")[0])
        package.relate(host.part, theme, host.link_type("theme"))
    # Strings that a workbook already shares are left as they are.
    part = "xl/sharedStrings.xml"
    strings: dict[str, int] | None = None if "sharedStrings" in kinds or part in package else {}
    mark = dynamic_mark(host) if any(page.has_spills for page in draft.pages) else 0
    encoding = Encoding(style_ids.cells, host.is_1904, strings, mark)
    for page, source in zip(draft.pages, ours.sheet_parts().values(), strict=True):
        _add_sheet(host, ours.package, source, page, encoding, style_ids.conditional)
    if strings is not None:
        package.add(part, shared_strings_xml(strings, host.namespace), _STRINGS_TYPE)
        package.relate(host.part, part, host.link_type("sharedStrings"))


def _add_sheet(
    host: Workbook,
    ours: Package,
    source: str,
    page: Page,
    encoding: Encoding,
    rule_styles: list[int],
) -> None:
    part, sheet = _copy_part(host, ours, source)
    tabs = host.package.edit(host.part).findall("{*}sheets")[0]
    for view in sheet.iter("{*}sheetView"):
        # With two sheets selected, Excel would apply the user's next edit to both.
        view.set("tabSelected", "0" if len(tabs) else "1")
    for rule in sheet.iterfind(".//{*}cfRule[@dxfId]"):
        rule.set("dxfId", str(rule_styles[int(rule.attrib["dxfId"])]))
    area = used_area(page)
    _accept_text_as_text(sheet, area)
    if page.scroll_bar:
        add_scroll_bar(host, part, sheet, page.scroll_bar)
    if page.buttons:
        add_buttons(host, part, page.buttons)

    sheet.findall("{*}dimension")[0].set("ref", area.address())
    sheet.findall("{*}sheetData")[0].clear()
    head, tail = xml_bytes(sheet).split(b"<sheetData/>")
    rows = rows_xml(page, encoding)
    chunks = chain([head, b"<sheetData>"], rows, [b"</sheetData>", tail])
    host.package.add(part, chunks, ours.content_type(source))

    link = host.package.relate(host.part, part, host.link_type("worksheet"))
    sheet_id = max((int(tab.get("sheetId", 0)) for tab in tabs.findall("*")), default=0) + 1
    attributes = {
        "name": page.sheet.title,
        "sheetId": str(sheet_id),
        f"{{{host.link_namespace}}}id": link,
    }
    etree.SubElement(tabs, sibling_tag(tabs, "sheet"), attributes, {"r": host.link_namespace})


def _accept_text_as_text(sheet: Element, area: Area) -> None:
    """Keep Excel's green triangles off texts that look like numbers or dates, such as 00123."""
    ignored = etree.SubElement(sheet, sibling_tag(sheet, "ignoredErrors"))
    checks = {"sqref": area.address(), "twoDigitTextYear": "1", "numberStoredAsText": "1"}
    etree.SubElement(ignored, sibling_tag(sheet, "ignoredError"), checks)
    later = [each for each in sheet if etree.QName(each).localname in _AFTER_IGNORED_ERRORS]
    if later:
        later[0].addprevious(ignored)


def _copy_part(host: Workbook, ours: Package, source: str) -> tuple[str, Element]:
    """Copy a part, and all that it points to, under names that the workbook does not use."""
    part = host.package.free_name(re.sub(r"\d+(?=\.xml$)", "{}", source))
    root = parse_xml(host.in_dialect(ours.read(source).decode()))
    if etree.QName(root).localname == "table":
        _name_table(host, root)
    host.package.add(part, root, ours.content_type(source))
    for link in ours.relationships(source):
        target, _ = _copy_part(host, ours, link.part)
        host.package.relate(part, target, host.link_type(link.kind), link.id)
    return part, root


def _name_table(host: Workbook, table: Element) -> None:
    tables = [other for _, other in host.tables()]
    names = [each.get("name", "") for each in [*tables, *host.defined_names()]]
    taken = {name.casefold() for name in names + [each.get("displayName", "") for each in tables]}
    base = table.get("displayName", "")
    options = chain([base], (f"{base}_{number}" for number in count(2)))
    name = next(option for option in options if option.casefold() not in taken)
    table_id = max((int(each.get("id", 0)) for each in tables), default=0) + 1
    table.attrib.update({"id": str(table_id), "name": name, "displayName": name})
