"""The exam marks: one column, two starts and two different endings."""

import numpy as np

import xl_kmeans as xk
from demo_sheets.common import (
    CENTRED,
    FORMULA_TEXT,
    GREEN,
    INPUT,
    REMARK,
    Live,
    add_animation,
    leave_room,
    put_unchanged_flag,
    unruled,
)
from tests.support.marks import MARKS, TRACES
from xl_kmeans.draft import Button, Draft, Page
from xl_kmeans.recalculation.book import Place
from xl_kmeans.report import theme
from xl_kmeans.report.charts import Axis, Plotted, Scatter, marker
from xl_kmeans.report.sheets.animation.hidden_columns import HiddenColumns, drawn_if
from xl_kmeans.tables.addresses import Area, cell_address

_SHEET = "Exam marks"
_STARTS = {"A": (TRACES[0][1], "DemoFirstStart"), "B": (TRACES[3][1], "DemoSecondStart")}
_DATA = Area(6, 1, 6 + len(MARKS), 1)
_PANEL, _RIGHT = 5, 14
_FIRST_START, _FIRST_STEPS, _MOST_STEPS = 3, 23, 12
ADDRESSES = {"marks": _DATA.address()} | {
    f"start {name}": Area(row, _PANEL + 4, row, _PANEL + 8).address()
    for row, name in enumerate(_STARTS, _FIRST_START)
}


def add_marks(draft: Draft) -> None:
    page = draft.add_page(_SHEET)
    theme.set_up_for_presenting(page)
    for column, width in enumerate([10, 10, 10, 2, 10, 15, 13, 12, *[9] * 5, 11], 1):
        page.set_width(column, width)
    rows = [["Mark"], *([mark] for mark in MARKS)]
    page.put(_DATA.top, 1, "Mark", theme.CENTRED_HEADER)
    page.put_down(_DATA.top + 1, 1, MARKS, unruled("0.0")[0])
    page.put(_FIRST_START - 1, _PANEL + 4, "Starting centres", theme.HEADING)

    hidden = HiddenColumns(page, _RIGHT + 2, "A1", 0)
    copy = hidden.store("Marks", MARKS)
    marks = _DATA._replace(top=_DATA.top + 1).address()
    totals, unchanged = [], [f"SUMPRODUCT(1*({marks}<>{hidden.span(copy, copy, 0, len(MARKS))}))=0"]
    for at, (name, (start, macro)) in enumerate(_STARTS.items()):
        row = _FIRST_START + at
        page.set_height(row, 26)
        page.put(row, _PANEL, f"Start {name}", theme.HEADING)
        for column, centre in enumerate(start, _PANEL + 4):
            page.put(row, column, centre, INPUT)
            unchanged.append(f"{cell_address(row, column)}={centre}")
        page.buttons.append(
            Button(Area(row, _PANEL + 1, row, _PANEL + 2), f"Watch {name}", macro, GREEN)
        )
        fit = (_DATA.address(), rows), None, None, (ADDRESSES[f"start {name}"], [start])

        page.put(_DATA.top - 1, 2 + at, f"From {name}", unruled("General")[0])
        labels = Live("KMEANS_ASSIGN", *fit).put(page, (_DATA.top, 2 + at), hidden, [CENTRED])
        theme.colour_by_cluster(page, labels, len(start))
        steps, top = Live("KMEANS_STEPS", *fit), _steps_top(at)
        page.put(top - 1, _PANEL, f"From start {name}", theme.HEADING)
        page.put(top - 1, _PANEL + 2, f"={steps.text}", FORMULA_TEXT)
        styles = unruled("0", "0.0", "0.00", "0", *["0.00"] * 5, "General")
        leave_room(page, steps.put(page, (top, _PANEL), hidden, styles), _MOST_STEPS, styles)
        totals.append([line[1] for line in steps.rows[1:]])
        add_animation(draft, f"Start {name}", rows, Place(_SHEET, _DATA), start=start)

    page.put(0, 1, "The start decides the ending", theme.TITLE)
    page.set_height(0, 32)
    lead = (
        f"Textbook K-means cuts these {len(MARKS)} marks into five grades. From start A it ends "
        f"with a sum of squares of {totals[0][-1]:.1f}, and from B with {totals[1][-1]:.1f}. "
        f"With no start, =KMEANS_ASSIGN({_DATA.address()},5) goes straight to the proven "
        f"best, {xk.kmeans(MARKS, 5).sse:.1f}."
    )
    theme.paragraph(page, Area(1, 1, 1, _RIGHT), lead, theme.FINDING)
    credit = "The marks and both starts are from a K-means grading example by Rao."
    page.put(_steps_top(2) - 2, 1, credit, REMARK)
    put_unchanged_flag(page, ",".join(unchanged))
    _draw(page, hidden, totals)


def _steps_top(at: int) -> int:
    return _FIRST_STEPS + at * (_MOST_STEPS + 1)


def _draw(page: Page, hidden: HiddenColumns, totals: list[list[float]]) -> None:
    numbers = np.arange(1.0, _MOST_STEPS)
    x = hidden.store("Iteration", numbers)
    chart = Scatter(
        page,
        Area(_FIRST_START + 3, _PANEL, _FIRST_STEPS - 3, _RIGHT),
        "Both runs improve until no mark moves",
        Axis("Iteration", numbers[:8], whole_steps=True),
        Axis("Sum of squares", np.concatenate(totals), is_fixed=False),
    )
    for at, (name, colour) in enumerate(zip(_STARTS, (theme.NAVY, "D55E00"), strict=True)):
        heights = np.append(totals[at], np.full(len(numbers) - len(totals[at]), np.nan))
        cells = [cell_address(_steps_top(at) + int(step), _PANEL + 1) for step in numbers]
        formulas = [
            drawn_if(f"ISNUMBER({cell})", cell, height, np.isfinite(height))
            for cell, height in zip(cells, heights, strict=True)
        ]
        places = np.column_stack([numbers, heights])
        plotted = Plotted(hidden.top, x, hidden.store(name, formulas), places)
        chart.add(f"Start {name}", plotted, marker("circle", 6, colour), (colour, 2), True)
    chart.show_legend()
