"""How every result sheet looks."""

from dataclasses import replace
from typing import NamedTuple

from openpyxl.formatting.rule import Rule
from openpyxl.styles import Font, PatternFill
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.views import Pane

from xl_kmeans.draft import Page, Style
from xl_kmeans.report.text_fit import fit_height, lines_needed
from xl_kmeans.tables.addresses import Area

INK, GREY, FAINT, WHITE = "222222", "666666", "D9D9D9", "FFFFFF"
NAVY, HIGHLIGHT = "1F3A5F", "FFF2CC"

TITLE = Style(size=18, bold=True, colour=NAVY)
FINDING = Style(size=13, vertical="top", wrap=True)
ASIDE = Style(size=10, colour=GREY, vertical="top", wrap=True)
ASIDE_LINE = replace(ASIDE, wrap=False)
HEADING = Style(size=12, bold=True, colour=NAVY)
HEADER = Style(bold=True, colour=WHITE, fill=NAVY, divider=WHITE, align="right", wrap=True)
LEFT_HEADER = replace(HEADER, align="left")
CENTRED_HEADER = replace(HEADER, align="center")
BODY = Style(rule=FAINT)
PARAGRAPH = Style(align="left", vertical="top", wrap=True)

ROW_HEIGHT = 16.5
WHOLE, PERCENT = "#,##0", "0%"

# Six of Okabe and Ito's colours and two of Paul Tol's, with the text colour that reads on each.
_COLOURS = (
    ("0072B2", WHITE),
    ("E69F00", INK),
    ("009E73", WHITE),
    ("CC79A7", INK),
    ("56B4E9", INK),
    ("D55E00", WHITE),
    ("332288", WHITE),
    ("999933", INK),
)
# Paul Tol's muted colours: a class must not look like a cluster.
_CLASS_COLOURS = "332288", "88CCEE", "44AA99", "DDCC77", "CC6677", "882255", "117733", "AA4499"
DISTINCT_CLASS_COLOURS = 2 * len(_CLASS_COLOURS)
HEAT_KEY = (
    "Red is higher than for all rows together and blue is lower, in steps of ¼, ½, 1 and 2 "
    "standard deviations."
)
_HEAT_STEPS = 0.25, 0.5, 1, 2
_BLUES, _REDS = ("E6F0F7", "C5DDEC", "8DBEDB", "2C72B2"), ("FDEDE3", "FAD2BC", "F2A384", "B9332F")
_SHAPES = (("circle", "●"), ("triangle", "▲"), ("square", "■"), ("diamond", "◆"))
DISTINCT_SYMBOLS = len(_COLOURS) * len(_SHAPES)


class Symbol(NamedTuple):
    colour: str
    text_colour: str
    marker: str
    glyph: str


def figures(number_format: str) -> Style:
    return replace(BODY, number_format=number_format, align="right")


def centred(number_format: str) -> Style:
    return replace(BODY, number_format=number_format, align="center")


def symbol_of(cluster: int) -> Symbol:
    shape, colour = divmod((cluster - 1) % DISTINCT_SYMBOLS, len(_COLOURS))
    return Symbol(*_COLOURS[colour], *_SHAPES[shape])


def badge(cluster: int, k: int) -> Style:
    """Return the style of a cluster's number: its colour, and its marker if colours repeat."""
    symbol = symbol_of(cluster)
    number_format = f'0" {symbol.glyph}"' if k > len(_COLOURS) else "0"
    style = Style(number_format, bold=True, rule=WHITE, align="center")
    return replace(style, colour=symbol.text_colour, fill=symbol.colour)


def tint(colour: str, strength: float) -> str:
    """Return a colour mixed with white. A strength of 1 leaves it as it is."""
    parts = (round(255 - strength * (255 - part)) for part in bytes.fromhex(colour))
    return bytes(parts).hex().upper()


def bar_colour(cluster: int) -> str:
    """Return a cluster's colour for a bar, which has no marker: paler where colours repeat."""
    turn = (cluster - 1) % DISTINCT_SYMBOLS // len(_COLOURS)
    return tint(symbol_of(cluster).colour, (1, 0.5, 0.25, 0.75)[turn])


def class_colour(at: int, is_behind_text: bool = False) -> str:
    """Return the colour of a class or of a category's value, counted from 0."""
    turn, colour = divmod(at % DISTINCT_CLASS_COLOURS, len(_CLASS_COLOURS))
    return tint(_CLASS_COLOURS[colour], ((0.55, 0.22) if is_behind_text else (1, 0.45))[turn])


def shaded(style: Style, share: float) -> Style:
    """Shade a style from pale at 0 to navy at 1. Few steps keep the workbook's styles few."""
    strength = 0.05 + 0.9 * round(8 * share) / 8
    return replace(style, fill=tint(NAVY, strength), colour=WHITE if strength > 0.55 else INK)


def heat_shaded(style: Style, score: float) -> Style:
    """Shade a style for a standard score: blue below 0, and red above."""
    step = sum(abs(score) >= least for least in _HEAT_STEPS)
    fill = (_REDS if score > 0 else _BLUES)[step - 1] if step else style.fill
    return replace(style, fill=fill, colour=WHITE if step == len(_HEAT_STEPS) else INK)


def highlight(page: Page, area: Area, condition: str, fill: str, text: str = INK) -> None:
    style = DifferentialStyle(Font(color="FF" + text), fill=PatternFill(bgColor="FF" + fill))
    rule = Rule("expression", dxf=style, formula=[condition])
    page.sheet.conditional_formatting.add(area.address(), rule)


def colour_by_cluster(page: Page, area: Area, k: int) -> None:
    """Colour a column of cluster numbers by rule, so that the colours follow the values."""
    cell = area._replace(bottom=area.top).address()
    for cluster in range(1, min(k, len(_COLOURS)) + 1):
        symbol = symbol_of(cluster)
        condition = f"AND(N({cell})>0,MOD(N({cell})-1,{len(_COLOURS)})={cluster - 1})"
        highlight(page, area, condition, symbol.colour, symbol.text_colour)


def set_up_for_presenting(page: Page) -> None:
    sheet = page.sheet
    sheet.sheet_view.showGridLines = False
    sheet.sheet_format.defaultRowHeight, sheet.sheet_format.customHeight = ROW_HEIGHT, True
    page.set_width(0, 2)
    print_one_page_wide(page)


def frozen_above(row: int) -> Pane:
    return Pane(ySplit=row, topLeftCell=f"A{row + 1}", activePane="bottomLeft", state="frozen")


def print_one_page_wide(page: Page) -> None:
    sheet = page.sheet
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.page_margins.left = sheet.page_margins.right = 0.4
    sheet.page_margins.top = sheet.page_margins.bottom = 0.5


def paragraph(page: Page, area: Area, text: str, style: Style) -> None:
    """Write wrapped text across some columns of one row, whose widths are already set."""
    page.put(area.top, area.left, text, style)
    page.merge(area)
    width = sum(page.width(column) for column in range(area.left, area.right + 1))
    fit_height(page, area.top, [(text, width)], style)


def header_row(page: Page, top: int, left: int, headers: list[tuple[str, Style]]) -> int:
    """Write headers and return the row below. A long one takes more rows, not a taller one."""
    placed = list(enumerate(headers, left))
    lines = max(
        lines_needed(text, page.width(column) - 1 - style.indent)
        for column, (text, style) in placed
    )
    for column, (text, style) in placed:
        page.put(top, column, text, style)
        if lines > 1:
            page.merge(Area(top, column, top + lines - 1, column))
    return top + lines
