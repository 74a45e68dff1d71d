"""The first sheet: generated points, clustered by live formulas."""

from dataclasses import replace

import numpy as np
from openpyxl.worksheet.datavalidation import DataValidation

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
from xl_kmeans.draft import Button, Draft, Formula, Page, Style
from xl_kmeans.recalculation.book import Place
from xl_kmeans.report import theme
from xl_kmeans.report.charts import Axis, Plotted, Scatter, marker
from xl_kmeans.report.sheets.animation.hidden_columns import HiddenColumns, drawn_if
from xl_kmeans.tables.addresses import Area, cell_address

POINTS, SPREAD, SEED, K = 150, 1.1, 1, 3
SPREAD_CELL, SEED_CELL, K_CELL = "C7", "C8", "C9"
DATA = Area(27, 1, 27 + POINTS, 2)

ADDRESSES = {"points": DATA.address(), "k cell": K_CELL, "seed cell": SEED_CELL}

_MOST_K = 6
_SUMMARY_TOP, _RIGHT = 12, 14
_INPUTS = (
    ("Spread", SPREAD, "How widely each group scatters: 0.1 to 5.", "decimal", 0.1, 5),
    ("Seed", SEED, "Each whole number gives other points.", "whole", 0, 10**9),
    ("Clusters (k)", K, f"How many to look for: 1 to {_MOST_K}.", "whole", 1, _MOST_K),
)


def add_points(draft: Draft) -> None:
    page = draft.add_page("Points")
    theme.set_up_for_presenting(page)
    for column, width in enumerate([*[13] * 5, 16, 2, *[11] * 7], 1):
        page.set_width(column, width)
    _write_controls(page)
    hidden = HiddenColumns(page, _RIGHT + 2, K_CELL, _MOST_K)

    sample = Live(
        "KMEANS_SAMPLE", (str(POINTS), POINTS), ("3", 3), (SPREAD_CELL, SPREAD), (SEED_CELL, SEED)
    )
    rows = [row[:2] for row in sample.rows]
    fit = (DATA.address(), rows), (K_CELL, K)
    labels, distances, summary = (
        Live(f"KMEANS_{name}", *fit) for name in ("ASSIGN", "DISTANCE", "SUMMARY")
    )
    page.put(_SUMMARY_TOP - 2, 1, "The clusters", theme.HEADING)
    page.put(_SUMMARY_TOP - 1, 1, f"={summary.text}", FORMULA_TEXT)
    styles = unruled("0", "0", "0%", "0.00", "0.00", "0.0")
    leave_room(page, summary.put(page, (_SUMMARY_TOP, 1), hidden, styles), _MOST_K + 2, styles)
    theme.colour_by_cluster(page, Area(_SUMMARY_TOP + 1, 1, _SUMMARY_TOP + _MOST_K, 1), _MOST_K)

    notes = Live("KMEANS_NOTES", *fit)
    absent = "These are stored results. To make them live, run: xl-kmeans addin install"
    formula = f'IFERROR([1]!{notes.text},"{absent}")'
    page.put_spill(
        _SUMMARY_TOP + _MOST_K + 2, 1, formula, notes.rows, [replace(REMARK, indent=0)] * 2
    )

    page.put(DATA.top - 5, 1, "The points, and three formulas that spill", theme.HEADING)
    figure = Style("0.000", rule=theme.FAINT, align="center")
    placed = (
        (sample, 1, [figure, figure, CENTRED]),
        (labels, 4, [CENTRED]),
        (distances, 5, [figure]),
    )
    for row, (formula, left, styles) in enumerate(placed, DATA.top - 4):
        page.put(row, 1, f"In {cell_address(DATA.top, left)}:  ={formula.text}", FORMULA_TEXT)
        formula.put(page, (DATA.top, left), hidden, styles)
    theme.colour_by_cluster(page, Area(DATA.top + 1, 4, DATA.bottom, 4), _MOST_K)
    centres = np.array([row[3:5] for row in summary.rows[1:-1]])
    _draw(page, hidden, np.array(rows[1:]), np.array(labels.rows[1:]).ravel(), centres)
    add_animation(draft, "Animation", rows, Place("Points", DATA), k=K)


def _write_controls(page: Page) -> None:
    page.put(0, 1, "Watch K-means find the groups", theme.TITLE)
    page.set_height(0, 32)
    lead = (
        f"{POINTS} points from three overlapping groups, clustered by live formulas. Press Animate "
        "to see how. With the add-in installed, change a yellow cell and everything follows."
    )
    theme.paragraph(page, Area(1, 1, 1, _RIGHT), lead, theme.FINDING)
    page.buttons += [
        Button(Area(3, 1, 4, 2), "Animate", "DemoAnimate", GREEN),
        Button(Area(3, 3, 4, 4), "New data", "DemoNewData", theme.NAVY),
    ]
    for row, (label, value, remark, kind, low, high) in enumerate(_INPUTS, 6):
        page.put(row, 1, label, theme.BODY)
        page.put(row, 2, value, INPUT)
        page.put(row, 3, remark, REMARK)
        check = DataValidation(kind, str(low), str(high), showErrorMessage=True, error=remark)
        check.add(cell_address(row, 2))
        page.sheet.add_data_validation(check)
    put_unchanged_flag(page, f"{SPREAD_CELL}={SPREAD},{SEED_CELL}={SEED},{K_CELL}={K}")


def _draw(
    page: Page, hidden: HiddenColumns, points: np.ndarray, labels: np.ndarray, centres: np.ndarray
) -> None:
    first = DATA.top + 1
    x = hidden.store(
        "x", [Formula(cell_address(first + at, 1), points[at, 0]) for at in range(POINTS)]
    )
    axes = (Axis(name, points[:, at], is_fixed=False) for at, name in enumerate("xy"))
    chart = Scatter(page, Area(3, 8, 23, _RIGHT), "The points and their centres", *axes)

    padded = np.vstack([centres, np.full((_MOST_K - K, 2), np.nan)])
    across, up = (
        hidden.store(
            f"Centre {name}",
            [
                drawn_if(
                    f"{number}<={K_CELL}",
                    cell_address(_SUMMARY_TOP + number, 4 + at),
                    padded[number - 1, at],
                    number <= K,
                )
                for number in range(1, _MOST_K + 1)
            ],
        )
        for at, name in enumerate("xy")
    )
    marks = Plotted(hidden.top, across, up, padded), marker("diamond", 12, theme.INK)
    chart.add("Centres", *marks)  # Calc paints the first series on top, and Excel the last
    for cluster in range(1, _MOST_K + 1):
        heights = [
            drawn_if(
                f"{cell_address(first + at, 4)}={cluster}",
                cell_address(first + at, 2),
                points[at, 1],
                labels[at] == cluster,
            )
            for at in range(POINTS)
        ]
        places = np.where((labels == cluster)[:, None], points, np.nan)
        plotted = Plotted(hidden.top, x, hidden.store(f"Cluster {cluster}", heights), places)
        chart.add(
            f"Cluster {cluster}", plotted, marker("circle", 6, theme.symbol_of(cluster).colour)
        )
    chart.add("Centres", *marks)
