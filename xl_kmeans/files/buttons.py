"""Shapes that run a macro of their own workbook when they are clicked."""

from xml.sax.saxutils import escape, quoteattr

from xl_kmeans.draft import Button
from xl_kmeans.files.package import parse_xml
from xl_kmeans.files.scroll_bar import CORNER
from xl_kmeans.files.workbook import Workbook

# Above the ids of a sheet's charts, and below those of its form controls.
_FIRST_ID = 500

_SHAPE = """<xdr:twoCellAnchor editAs="oneCell"
 xmlns:xdr="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing"
 xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">\
<xdr:from>{start}</xdr:from><xdr:to>{end}</xdr:to><xdr:sp macro={macro} textlink="">\
<xdr:nvSpPr><xdr:cNvPr id="{id}" name={name}/><xdr:cNvSpPr/></xdr:nvSpPr>\
<xdr:spPr><a:prstGeom prst="roundRect"><a:avLst/></a:prstGeom>\
<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>\
<a:ln w="38100"><a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill></a:ln></xdr:spPr>\
<xdr:txBody><a:bodyPr lIns="0" tIns="0" rIns="0" bIns="0" anchor="ctr"/>\
<a:p><a:pPr algn="ctr"/><a:r><a:rPr lang="en-GB" sz="1200" b="1">\
<a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill><a:latin typeface="Calibri"/></a:rPr>\
<a:t>{label}</a:t></a:r></a:p></xdr:txBody></xdr:sp><xdr:clientData/></xdr:twoCellAnchor>"""


def add_buttons(host: Workbook, sheet_part: str, buttons: list[Button]) -> None:
    """Add buttons to a sheet that already has a drawing."""
    shapes = host.package.edit(host.package.related(sheet_part, "drawing")[0])
    for number, (area, label, macro, colour) in enumerate(buttons, _FIRST_ID):
        xml = _SHAPE.format(
            start=CORNER.format(area.left, area.top),
            end=CORNER.format(area.right + 1, area.bottom + 1),
            macro=quoteattr(f"[0]!{macro}"),
            id=number,
            name=quoteattr(label),
            colour=colour,
            label=escape(label),
        )
        shapes.append(parse_xml(host.in_dialect(xml)))
