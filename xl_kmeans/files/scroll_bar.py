"""A form-control scroll bar, which needs no macro. openpyxl cannot write one.

Excel describes each control four times, and so do we: as a VML shape, as a properties part, in
the sheet's list of controls, and as a hidden shape in the sheet's drawing.
"""

import re
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from xl_kmeans.draft import ScrollBar
from xl_kmeans.files.package import Element, parse_xml
from xl_kmeans.files.workbook import Workbook

_VML_TYPE = "application/vnd.openxmlformats-officedocument.vmlDrawing"
_PROPERTIES_TYPE = "application/vnd.ms-excel.controlproperties+xml"
_X14 = "http://schemas.microsoft.com/office/spreadsheetml/2009/9/main"
_DRAWING_NAMESPACES = (
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:xdr="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing"'
)
_SHAPES_PER_BLOCK = 1024
_SHAPE_ID = re.compile(rb"_x0000_s(\d+)")
_RESERVED_BLOCKS = re.compile(rb"""idmap\b[^>]*\bdata=["']([^"']*)""")

_VML = """<xml xmlns:v="urn:schemas-microsoft-com:vml"
 xmlns:o="urn:schemas-microsoft-com:office:office" xmlns:x="urn:schemas-microsoft-com:office:excel">
<o:shapelayout v:ext="edit"><o:idmap v:ext="edit" data="{block}"/></o:shapelayout>
<v:shapetype id="_x0000_t201" coordsize="21600,21600" o:spt="201" path="m,l,21600r21600,l21600,xe">
<v:stroke joinstyle="miter"/>
<v:path shadowok="f" o:extrusionok="f" strokeok="f" fillok="f" o:connecttype="rect"/>
<o:lock v:ext="edit" shapetype="t"/></v:shapetype>
<v:shape id="_x0000_s{shape}" type="#_x0000_t201" o:insetmode="auto"
 style="position:absolute;margin-left:160pt;margin-top:60pt;width:290pt;height:20pt;z-index:1">
<o:lock v:ext="edit" rotation="t" text="t"/>
<x:ClientData ObjectType="Scroll"><x:Anchor>{anchor}</x:Anchor>
<x:FmlaLink>{link}</x:FmlaLink><x:Val>{value}</x:Val><x:Min>0</x:Min><x:Max>{maximum}</x:Max>
<x:Inc>1</x:Inc><x:Page>1</x:Page><x:Horiz/><x:Dx>22</x:Dx></x:ClientData></v:shape></xml>"""

_CONTROLS = """<all xmlns="{main}" xmlns:r="{links}" xmlns:x14="{x14}" {namespaces}>\
<legacyDrawing r:id="{vml}"/><mc:AlternateContent><mc:Choice Requires="x14"><controls>\
<mc:AlternateContent><mc:Choice Requires="x14">\
<control shapeId="{shape}" r:id="{properties}" name="Scroll Bar 1">\
<controlPr defaultSize="0" autoPict="0"><anchor moveWithCells="1">\
<from>{start}</from><to>{end}</to></anchor></controlPr></control>\
</mc:Choice></mc:AlternateContent></controls></mc:Choice></mc:AlternateContent></all>"""

_HIDDEN_SHAPE = """<mc:AlternateContent {namespaces}
 xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">\
<mc:Choice xmlns:a14="http://schemas.microsoft.com/office/drawing/2010/main" Requires="a14">\
<xdr:twoCellAnchor editAs="oneCell"><xdr:from>{start}</xdr:from><xdr:to>{end}</xdr:to>\
<xdr:sp macro="" textlink=""><xdr:nvSpPr><xdr:cNvPr id="{shape}" name="Scroll Bar 1" hidden="1">\
<a:extLst><a:ext uri="{{63B3BB69-23CF-44E3-9099-C40C66FF867C}}">\
<a14:compatExt spid="_x0000_s{shape}"/></a:ext></a:extLst></xdr:cNvPr><xdr:cNvSpPr/></xdr:nvSpPr>\
<xdr:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></a:xfrm>\
<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></xdr:spPr></xdr:sp><xdr:clientData/>\
</xdr:twoCellAnchor></mc:Choice><mc:Fallback/></mc:AlternateContent>"""

CORNER = (
    "<xdr:col>{}</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>{}</xdr:row><xdr:rowOff>0</xdr:rowOff>"
)


def add_scroll_bar(host: Workbook, sheet_part: str, sheet: Element, bar: ScrollBar) -> None:
    """Add the control to a sheet that already has a drawing."""
    package, (top, left, bottom, right) = host.package, bar.area
    block = _free_shape_block(host)
    common = {
        "shape": block * _SHAPES_PER_BLOCK + 1,
        "namespaces": _DRAWING_NAMESPACES,
        "start": CORNER.format(left, top),
        "end": CORNER.format(right + 1, bottom + 1),
    }

    def add(pattern: str, xml: str, content_type: str, kind: str) -> str:
        part = package.free_name(pattern)
        package.add(part, xml.encode(), content_type)
        return package.relate(sheet_part, part, host.link_type(kind))

    anchor = f"{left}, 0, {top}, 0, {right + 1}, 0, {bottom + 1}, 0"
    vml = _VML.format(
        block=block,
        anchor=anchor,
        link=escape(bar.link),
        value=bar.value,
        maximum=bar.maximum,
        **common,
    )
    properties = (
        f'<formControlPr xmlns="{_X14}" objectType="Scroll" dx="22" fmlaLink={quoteattr(bar.link)} '
        f'horiz="1" max="{bar.maximum}" page="1" val="{bar.value}"/>'
    )
    controls = _CONTROLS.format(
        main=host.namespace,
        links=host.link_namespace,
        x14=_X14,
        vml=add("xl/drawings/vmlDrawing{}.vml", vml, _VML_TYPE, "vmlDrawing"),
        properties=add("xl/ctrlProps/ctrlProp{}.xml", properties, _PROPERTIES_TYPE, "ctrlProp"),
        **common,
    )
    # Serialised apart, so that each element declares x14, which is named only in an attribute.
    drawing = sheet.findall("{*}drawing")[0]
    for element in reversed(parse_xml(host.in_dialect(controls))):
        drawing.addnext(parse_xml(etree.tostring(element)))
    shapes = package.edit(package.related(sheet_part, "drawing")[0])
    shapes.append(parse_xml(host.in_dialect(_HIDDEN_SHAPE.format(**common))))


def _free_shape_block(host: Workbook) -> int:
    """Return the first block of shape ids after all that the workbook's drawings use or reserve."""
    blocks = [0]
    for part in host.package.parts():
        if part.lower().endswith(".vml"):
            vml = host.package.read(part)
            blocks += [int(shape) // _SHAPES_PER_BLOCK for shape in _SHAPE_ID.findall(vml)]
            for reserved in _RESERVED_BLOCKS.findall(vml):
                blocks += map(int, re.findall(rb"\d+", reserved))
    return max(blocks) + 1
