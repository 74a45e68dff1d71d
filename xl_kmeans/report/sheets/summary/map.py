"""The Summary of a self-organising map, which is drawn in coloured cells."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from xl_kmeans.analysis.formats import centre_columns, rounded_format
from xl_kmeans.analysis.methods.maps import MapFit
from xl_kmeans.draft import Page, Style
from xl_kmeans.report import layout, theme
from xl_kmeans.report.cluster_chart import draw_rows
from xl_kmeans.report.declaration import Sheets, sheet
from xl_kmeans.report.layout import LEFT
from xl_kmeans.report.sheets.summary.entries import mention_logarithms, write_entries
from xl_kmeans.report.text_fit import fit_height
from xl_kmeans.sheet_names import OfRun
from xl_kmeans.tables.addresses import Area
from xl_kmeans.wording import first_words, text_width

_CELL = Style(size=10, align="center", rule=theme.WHITE, divider=theme.WHITE, fill="F4F4F4")
_PANEL_TITLE = replace(theme.PARAGRAPH, bold=True, vertical="bottom")
_FEWEST_COLUMNS, _MOST_PLANES, _CHART_ROWS, _NARROWEST, _WIDEST_LABEL = 16, 30, 20, 8.5, 30


_DISTANCES_KEY = (
    "Neighbouring units hold similar rows. A dark ridge of distances is a border between groups."
)


class _Panel(NamedTuple):
    title: str
    cells: Sequence[Any]
    """For each unit."""
    styles: list[Style]


@sheet(OfRun.MAP)
def write_map(page: Page, fit: MapFit, sheets: Sheets) -> None:
    height, width = fit.shape
    planes = centre_columns(fit, _MOST_PLANES)
    apart = fit.neighbour_distances.ravel()
    shown = rounded_format(np.append(apart, 0))
    cell_width = max(_NARROWEST, shown.width - 1, *(each.format.width - 1 for each in planes))
    per_row = max(2, math.ceil((_FEWEST_COLUMNS + 1) / (width + 1)))
    right = per_row * (width + 1) - 1
    title = f"A {height} x {width} map of {layout.subject(fit.table, int(fit.sizes.sum()))}"
    layout.begin(page, [cell_width] * right, title, fit.finding)
    mention_logarithms(page, right, fit)
    units = range(1, fit.k + 1)
    badges = [replace(theme.badge(unit, fit.k), divider=theme.WHITE) for unit in units]
    overview = [
        _shaded("Rows in each unit", fit.sizes, "#,##0;;"),
        _shaded("Distance to the neighbours (U-matrix)", apart, shown.code),
        _Panel("The units' numbers, and their colours in the chart", units, badges),
    ]
    row = _write_panels(page, 3, overview, fit.shape, per_row)

    row = layout.aside(page, row - 1, right, _DISTANCES_KEY) + 1
    heading, labels = fit.unit_labels
    if any(labels):
        row = _write_labels(page, layout.heading(page, row, heading), labels, fit, cell_width)
    if planes:
        some = f" (the {len(planes)} that vary most)" if len(planes) < len(fit.columns) else ""
        row = layout.heading(page, row, f"Each column across the map{some}")
        row = layout.aside(page, row, right, theme.HEAT_KEY)
        row = _write_panels(page, row, list(_planes(fit, planes)), fit.shape, per_row)
    row = layout.heading(page, row, "The map among the rows")
    key = "Each row has the colour and shape of its unit, as in the units' numbers at the top."
    row = layout.aside(page, row, right, key)
    chart = Area(row, LEFT, row + _CHART_ROWS - 1, min(right, LEFT + int(95 / cell_width)))
    row = layout.notes(page, chart.bottom + 2, right, sheets.notes)
    page.hide_from(write_entries(page, row, right, fit, 3))
    draw_rows(page, chart, sheets.projection(fit))


def _shaded(title: str, values: Any, number_format: str) -> _Panel:
    span = float(np.ptp(values)) or 1.0
    style = replace(_CELL, number_format=number_format)
    styles = [theme.shaded(style, (each - values.min()) / span) for each in values]
    return _Panel(title, values.tolist(), styles)


def _planes(fit: MapFit, columns: list[Any]) -> Iterator[_Panel]:
    for column in columns:
        style, values = replace(_CELL, number_format=column.format.code), fit.centres[:, column.at]
        styles = [theme.heat_shaded(style, score) for score in fit.profile.scores[:, column.at]]
        if column.words:
            fills = (theme.class_colour(int(code), is_behind_text=True) for code in values)
            styles = [replace(style, fill=fill) for fill in fills]
        yield _Panel(column.name, column.cells(values), styles)


def _write_panels(
    page: Page, top: int, panels: list[_Panel], shape: tuple[int, int], per_row: int
) -> int:
    height, width = shape
    for at, panel in enumerate(panels):
        row, left = top + at // per_row * (height + 2), LEFT + at % per_row * (width + 1)
        area = Area(row, left, row, left + width - 1)
        theme.paragraph(page, area, first_words(panel.title, 100), _PANEL_TITLE)
        for unit, (cell, style) in enumerate(zip(panel.cells, panel.styles, strict=True)):
            page.put(row + 1 + unit // width, left + unit % width, cell, style)
            page.set_height(row + 1 + unit // width, 24 if height <= 10 else theme.ROW_HEIGHT)
    return top + math.ceil(len(panels) / per_row) * (height + 2)


def _write_labels(page: Page, top: int, labels: list[str], fit: MapFit, cell_width: float) -> int:
    """Write each unit's label across several cells, tinted by its first line."""
    (height, width), plain = fit.shape, replace(_CELL, wrap=True, size=9)
    lines = [label.split("\n") for label in labels]
    longest = max(text_width(line) for each in lines for line in each) * plain.size / 11 + 1
    span = max(math.ceil(min(longest, _WIDEST_LABEL) / cell_width), 12 // width)
    firsts = [label.partition("\n")[0].rpartition(" (")[0] for label in labels]
    tints = {first: at for at, first in enumerate(sorted(set(firsts) - {""}))}
    for unit, label in enumerate(labels):
        row, left = top + unit // width, LEFT + unit % width * span
        style = plain
        if 0 < len(tints) <= theme.DISTINCT_CLASS_COLOURS and firsts[unit]:
            fill = theme.class_colour(tints[firsts[unit]], is_behind_text=True)
            style = replace(style, fill=fill)
        for column in range(left, left + span):
            page.put(row, column, (label or None) if column == left else None, style)
        page.merge(Area(row, left, row, left + span - 1))
        page.set_height(row, 40)
        fit_height(page, row, [(label, span * cell_width)], style)
    return top + height + 1
