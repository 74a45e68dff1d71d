"""Result sheets before they are saved: what report/ makes and files/ writes.

openpyxl holds the layout, styles, charts and tables. The cells are held here, a column at a time,
because openpyxl is slow with many cells and cannot store a formula together with its value.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet

from xl_kmeans.tables.addresses import Area, column_letters

# What XML cannot hold or would alter, and an underscore that would read as such an escape.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def escape_controls(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def cut_to_length(text: str, most: int) -> str:
    """Return the start of a text, up to most UTF-16 units. Excel counts an emoji as two."""
    if 2 * len(text) <= most:
        return text
    units = text.encode("utf-16-le", "surrogatepass")
    if len(units) <= 2 * most:
        return text
    kept = units[: 2 * most].decode("utf-16-le", "surrogatepass")
    ends_in_half_a_pair = "\ud800" <= kept[-1] <= "\udbff"
    return kept[:-1] if ends_in_half_a_pair else kept


@dataclass(frozen=True)
class Style:
    number_format: str = "General"
    size: float = 11
    bold: bool = False
    colour: str = "222222"
    fill: str | None = None
    rule: str | None = None
    """The colour of a line under the cell."""
    divider: str | None = None
    """The colour of a line to the right of the cell."""
    align: str | None = None
    vertical: str = "center"
    wrap: bool = False
    indent: int = 0


class Formula(NamedTuple):
    """The only way to write a formula. Any other text stays text, whatever it begins with."""

    text: str
    value: Any
    spill: Area | None = None
    """The cells that its result fills, if it is one that spills."""


class Strip(NamedTuple):
    """Cells down one column. None and NaN leave a cell empty."""

    top: int
    column: int
    values: Sequence[Any] | NDArray[Any]
    style_id: int | NDArray[Any]
    """One for all the cells, or one for each."""


class ScrollBar(NamedTuple):
    area: Area
    link: str
    value: int
    maximum: int


class Button(NamedTuple):
    area: Area
    label: str
    macro: str
    colour: str


@dataclass
class Page:
    sheet: Worksheet
    strips: list[Strip] = field(default_factory=list)
    scroll_bar: ScrollBar | None = None
    buttons: list[Button] = field(default_factory=list)
    has_spills: bool = False
    heights: dict[int, float] = field(default_factory=dict)
    hidden_rows: range = range(0)
    chart_areas: list[Area] = field(default_factory=list)
    heading_rows: set[int] = field(default_factory=set)
    _style_ids: dict[Style, int] = field(default_factory=dict)

    def put(self, row: int, column: int, value: Any, style: Style | None = None) -> None:
        self.put_down(row, column, [value], style)

    def put_down(
        self,
        top: int,
        column: int,
        values: Sequence[Any] | NDArray[Any],
        style: Style | None = None,
    ) -> None:
        self.strips.append(Strip(top, column, values, self._style_id(style) if style else 0))

    def put_styled(
        self,
        top: int,
        column: int,
        values: NDArray[Any],
        styles: list[Style],
        choices: NDArray[Any],
    ) -> None:
        """Write values down a column, each in the style that its entry in choices picks."""
        ids = np.array([self._style_id(style) for style in styles])
        self.strips.append(Strip(top, column, values, ids[choices]))

    def put_spill(
        self, top: int, left: int, formula: str, rows: list[list[Any]], styles: Sequence[Style]
    ) -> None:
        """Write a formula and its result. styles has one for the header, then one a column."""
        self.has_spills = True
        area = Area(top, left, top + len(rows) - 1, left + len(rows[0]) - 1)
        for at, (first, *rest) in enumerate(zip(*rows, strict=True)):
            self.put(top, left + at, first if at else Formula(formula, first, area), styles[0])
            self.put_down(top + 1, left + at, rest, styles[at + 1])

    def merge(self, area: Area) -> None:
        # add() would compare it with every earlier one.
        if area.shape != (1, 1):
            self.sheet.merged_cells.ranges.add(CellRange(area.address()))

    def hide_from(self, row: int) -> None:
        """Start the hidden rows here, below all that is shown. They add no printed pages."""
        self.hidden_rows = range(row, row)

    def hide(self, left: int, *columns: Sequence[Any] | NDArray[Any]) -> int:
        """Keep a chart's figures in further hidden rows, and return the first of those."""
        top = self.hidden_rows.stop
        for column, values in enumerate(columns, left):
            self.put_down(top, column, values)
        self.hidden_rows = range(self.hidden_rows.start, top + len(columns[0]))
        return top

    def width(self, column: int) -> float:
        return self.sheet.column_dimensions[column_letters(column)].width

    def set_width(self, column: int, characters: float) -> None:
        self.sheet.column_dimensions[column_letters(column)].width = characters

    def widen(self, column: int, characters: float) -> None:
        self.set_width(column, max(self.width(column), characters))

    def set_height(self, row: int, points: float) -> None:
        """Make a row at least this tall. Tables side by side share their rows."""
        self.heights[row] = max(points, self.heights.get(row, 0))

    def _style_id(self, style: Style) -> int:
        if style not in self._style_ids:
            cell = Cell(self.sheet, row=1, column=1)
            cell.font = Font("Calibri", style.size, style.bold, color="FF" + style.colour, family=2)
            cell.alignment = Alignment(
                style.align, style.vertical, wrap_text=style.wrap, indent=style.indent
            )
            cell.number_format = style.number_format or "General"
            if style.fill:
                cell.fill = PatternFill("solid", "FF" + style.fill)
            if style.rule or style.divider:
                bottom, right = (
                    Side("thin", "FF" + c) if c else None for c in (style.rule, style.divider)
                )
                cell.border = Border(bottom=bottom, right=right)
            self._style_ids[style] = cell.style_id
        return self._style_ids[style]


class Draft:
    def __init__(self) -> None:
        self.workbook = Workbook()
        self.workbook.remove(self.workbook.worksheets[0])
        self.pages: list[Page] = []

    def add_page(self, name: str) -> Page:
        self.pages.append(Page(self.workbook.create_sheet(name)))
        return self.pages[-1]
