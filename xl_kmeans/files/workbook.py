"""What the workbook part of an .xlsx or .xlsm package says."""

from functools import cached_property

from xl_kmeans.files.package import Element, Package

XML_SUFFIXES = (".xlsx", ".xlsm")

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
_STRICT_MAIN = "http://purl.oclc.org/ooxml/spreadsheetml/main"
_STRICT_NAMESPACES = {
    _MAIN: _STRICT_MAIN,
    _LINKS: "http://purl.oclc.org/ooxml/officeDocument/relationships",
    _DRAWING: "http://purl.oclc.org/ooxml/drawingml",
}


class Workbook:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.part = package.related("", "officeDocument")[0]

    @property
    def root(self) -> Element:
        return self.package.xml(self.part)

    def sheet_parts(self) -> dict[str, str]:
        """Return the part that holds each sheet, by the sheet's name, in the order of the tabs."""
        parts = {link.id: link.part for link in self.package.relationships(self.part)}
        sheets = self.root.iterfind("{*}sheets/{*}sheet")
        return {sheet.get("name", ""): parts.get(link_id(sheet), "") for sheet in sheets}

    def tables(self) -> list[tuple[str, Element]]:
        """Return each Excel table, with the name of its sheet."""
        return [
            (sheet, self.package.xml(table))
            for sheet, part in self.sheet_parts().items()
            for table in self.package.related(part, "table")
        ]

    def defined_names(self) -> list[Element]:
        return self.root.findall("{*}definedNames/{*}definedName")

    def setting(self, element: str, attribute: str) -> str | None:
        found = self.root.find("{*}" + element)
        return None if found is None else found.get(attribute)

    def flag(self, element: str, attribute: str) -> bool:
        return self.setting(element, attribute) in ("1", "true")

    @property
    def is_1904(self) -> bool:
        return self.flag("workbookPr", "date1904")

    @property
    def is_signed(self) -> bool:
        return bool(self.package.related("", "origin"))

    @property
    def suffix(self) -> str:
        """The suffix that suits the content. Excel refuses a file if they disagree about macros."""
        return ".xlsm" if "macroEnabled" in self.package.content_type(self.part) else ".xlsx"

    def in_dialect(self, xml: str) -> str:
        """Return XML with the Strict namespaces, if this workbook uses those."""
        if self.namespace == _STRICT_MAIN:
            for ordinary, strict in _STRICT_NAMESPACES.items():
                xml = xml.replace('="' + ordinary, '="' + strict)
        return xml

    @cached_property
    def namespace(self) -> str:
        return _STRICT_MAIN if self.root.tag.startswith("{" + _STRICT_MAIN) else _MAIN

    @property
    def link_namespace(self) -> str:
        return _LINKS if self.namespace == _MAIN else _STRICT_NAMESPACES[_LINKS]

    def link_type(self, kind: str) -> str:
        # Form controls are extensions to the standard, and keep their ordinary types.
        is_extension = kind in ("vmlDrawing", "ctrlProp")
        return f"{_LINKS if is_extension else self.link_namespace}/{kind}"


def link_id(element: Element) -> str:
    return next((str(value) for name, value in element.items() if str(name).endswith("}id")), "")
