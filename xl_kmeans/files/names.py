"""Defined names and tables in each kind of workbook. The cell reader omits them."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from xl_kmeans.files.package import Package
from xl_kmeans.files.workbook import Workbook
from xl_kmeans.tables.addresses import Area, parse_area, split_reference


class NamedRange(NamedTuple):
    name: str
    sheet: str | None
    area: Area | None
    """None for a name that is not one plain block of cells."""
    scope: str | None = None
    """The sheet that the name belongs to, if not the whole workbook."""
    has_header: bool | None = None
    """Known only for a table."""


def xlsx_names(workbook: Workbook) -> Iterator[NamedRange]:
    tables = []
    for sheet, table in workbook.tables():
        area = parse_area(table.get("ref", ""))
        if area:
            area = area._replace(bottom=area.bottom - int(table.get("totalsRowCount", 0)))
        name, has_header = table.get("displayName", ""), table.get("headerRowCount") != "0"
        tables.append(NamedRange(name, sheet, area, None, has_header))
    yield from tables
    sheets = list(workbook.sheet_parts())
    for defined in workbook.defined_names():
        local = defined.get("localSheetId")
        scope = sheets[int(local)] if local else None
        yield defined_name(defined.get("name", ""), scope, defined.text or "", tables, sheets)


def defined_name(
    name: str, scope: str | None, formula: str, tables: list[NamedRange], sheets: list[str]
) -> NamedRange:
    target = formula.casefold().removeprefix("=").removesuffix("[#all]").removesuffix("[]")
    for table in tables:
        if table.name.casefold() == target:
            return table._replace(name=name, scope=scope)
    home, address = split_reference(formula)
    return NamedRange(name, home, parse_area(address) if home in sheets else None, scope)


def xls_names(path: Path) -> Iterator[NamedRange]:
    import xlrd

    with xlrd.open_workbook(path, logfile=io.StringIO(), on_demand=True) as book:
        sheets = book.sheet_names()
        for name in book.name_obj_list:
            scope = sheets[name.scope] if name.scope >= 0 else None
            result = name.result
            if result and result.kind == xlrd.oREF and len(result.value or ()) == 1:
                sheet, _, top, below, left, beyond = result.value[0].coords
                if sheet >= 0:
                    area = Area(top, left, below - 1, beyond - 1)
                    yield NamedRange(name.name, sheets[sheet], area, scope)
                    continue
            yield NamedRange(name.name, None, None, scope)


def ods_names(package: Package) -> Iterator[NamedRange]:
    space = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
    for element in package.xml("content.xml").iter(space + "named-range", space + "database-range"):
        address = element.get(space + "cell-range-address") or element.get(
            space + "target-range-address", ""
        )
        # Written as $'My sheet'.$A$1:.$D$9. A sheet's name cannot hold a colon.
        corners = [corner.lstrip("$").rpartition(".") for corner in address.split(":")]
        sheet, _ = split_reference(corners[0][0] + "!")
        area = parse_area(":".join(cell for _, _, cell in corners))
        owner = next(element.iterancestors(space + "table"), None)
        scope = None if owner is None else owner.get(space + "name")
        yield NamedRange(element.get(space + "name", ""), sheet, area, scope)
