"""What the demo's sheets share: live formulas with stored results, and stored animations."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import xl_kmeans as xk
from xl_kmeans.analysis.projection import Projection
from xl_kmeans.draft import Button, Draft, Formula, Page, Style
from xl_kmeans.functions import FUNCTIONS
from xl_kmeans.functions.arguments import NOTHING, Argument, Rows
from xl_kmeans.recalculation.book import Place
from xl_kmeans.report import theme
from xl_kmeans.report.sheets.animation.hidden_columns import HiddenColumns
from xl_kmeans.report.sheets.animation.recipe import Origin
from xl_kmeans.report.sheets.animation.sheet import write_animation
from xl_kmeans.tables.addresses import Area

INPUT = replace(theme.BODY, fill=theme.HIGHLIGHT, align="center", bold=True)
CENTRED = replace(theme.BODY, align="center")
REMARK = replace(theme.ASIDE, wrap=False, vertical="center", align="left", indent=1)
FORMULA_TEXT = replace(REMARK, colour="0072B2", indent=0)
GREEN = "007A5A"

Given = tuple[str, Any]
"""An argument as it is typed, and its value."""


class Live:
    """A formula that calls the add-in, and what it gives."""

    def __init__(self, name: str, *arguments: Given | None) -> None:
        self.name = name
        self.text = f"{name}({','.join(each[0] if each else '' for each in arguments)})"
        values = [Argument(each[1]) if each else NOTHING for each in arguments]
        self.rows: Rows = FUNCTIONS[name].evaluate(values)

    def put(
        self, page: Page, corner: tuple[int, int], hidden: HiddenColumns, styles: Sequence[Style]
    ) -> Area:
        """Calc recalculates arrays on opening, so without the add-in they fall back on a copy.

        That happens only while A1 says that the sheet's inputs are as they were.
        """
        columns = [hidden.store("Stored", column) for column in zip(*self.rows, strict=True)]
        copy = hidden.span(columns[0], columns[-1], 0, len(self.rows))
        # [1] is the workbook's link to the add-in.
        formula = f"IFERROR([1]!{self.text},IF($A$1,{copy},NA()))"
        page.put_spill(*corner, formula, self.rows, [theme.CENTRED_HEADER, *styles])
        top, left = corner
        return Area(top, left, top + len(self.rows) - 1, left + len(self.rows[0]) - 1)


def put_unchanged_flag(page: Page, condition: str) -> None:
    page.put(0, 0, Formula(f"1*AND({condition})", 1), Style(";;;"))


def leave_room(page: Page, spill: Area, rows: int, styles: Sequence[Style]) -> None:
    """Give number formats to the cells that a longer result would fill."""
    for column, style in enumerate(styles, spill.left):
        page.put_down(spill.bottom + 1, column, [None] * (rows - spill.shape[0]), style)


def unruled(*number_formats: str) -> list[Style]:
    return [Style(code, align="center") for code in number_formats]


def add_animation(draft: Draft, name: str, rows: Rows, data: Place, **settings: Any) -> None:
    fit = xk.kmeans(rows, **settings)
    assert fit.table.sheet_rows is not None
    fit.table.sheet_rows[:] += data.area.top
    page = draft.add_page(name)
    write_animation(page, Projection(fit), Origin(data.sheet, data.area.address(), True))
    page.set_height(2, 26)
    for column, label in enumerate(("Play", "Back", "Step", "Stop"), 8):
        colour = GREEN if label == "Play" else theme.NAVY
        page.buttons.append(Button(Area(2, column, 2, column), label, f"Demo{label}", colour))
