"""The Animation sheet. One Iteration cell picks the frame that its tables and charts show."""

from dataclasses import replace
from typing import Any

import numpy as np
from openpyxl.worksheet.datavalidation import DataValidation

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.formats import CentreColumn, centre_columns, exact_format, rounded_format
from xl_kmeans.analysis.projection import Projection
from xl_kmeans.draft import Formula, Page, ScrollBar, Style
from xl_kmeans.report import theme
from xl_kmeans.report.declaration import Sheets, sheet
from xl_kmeans.report.sheets.animation.charts import draw_clusters, draw_totals
from xl_kmeans.report.sheets.animation.frames import Playback, playback_of
from xl_kmeans.report.sheets.animation.hidden_columns import HiddenColumns
from xl_kmeans.report.sheets.animation.recipe import MARKER, Origin, write_recipe
from xl_kmeans.report.text_fit import widen_for
from xl_kmeans.report.theme import BODY, CENTRED_HEADER, HEADER, HEADING, WHOLE, figures
from xl_kmeans.sheet_names import OfRun
from xl_kmeans.tables.addresses import Area, cell_address, on_sheet

ITERATION_CELL = (2, 2)

_LEFT, _GAP, _RIGHT = 1, 7, 8
_CHART_TOP, _CHART_BOTTOM, _TOTALS_BOTTOM = 5, 24, 15
_MEASURES_OF_ROWS, _MEASURES_OF_CENTRES = 3, 8
_WIDTH, _TALLEST_HEADER = 14, 30
_BLANK_ZERO = "#,##0;;"


@sheet(OfRun.ANIMATION)
def _write_sheet(page: Page, fit: Clustering, sheets: Sheets) -> None:
    source, origin = fit.table.source, Origin(sheets.run.rows, sheets.copied_rows.address(), True)
    if sheets.holds_source and source and source.sheet in sheets.existing:
        origin = Origin(source.sheet, source.area.address(), fit.table.has_header)
    write_animation(page, sheets.projection(fit), origin)


def write_animation(page: Page, projection: Projection, origin: Origin) -> None:
    fit, playback = projection.fit, playback_of(projection)
    columns = centre_columns(fit, _MEASURES_OF_CENTRES)
    right = _RIGHT + max(5, 2 + len(columns)) - 1
    theme.set_up_for_presenting(page)
    for column in range(_LEFT, right + 1):
        page.set_width(column, 2 if column == _GAP else _WIDTH)

    iteration = cell_address(*ITERATION_CELL, absolute=True)
    hidden = HiddenColumns(page, right + 2, iteration, len(playback.frames) - 1)
    _write_controls(page, hidden, playback, iteration, right)
    label_cells = _write_assignments(page, _CHART_BOTTOM + 2, hidden, playback, projection)
    row = _write_centroids(page, _TOTALS_BOTTOM + 2, hidden, playback, columns)
    is_retyped: Any = 0
    if "start" in fit.settings.declared() and not fit.method.has_free_centres:
        row, is_retyped = write_recipe(page, (row + 1, _RIGHT), hidden, fit, columns, origin)
    page.put_down(0, 0, [MARKER, hidden.last_frame, is_retyped], Style(";;;"))
    _write_steps(page, row + 1, hidden, playback)
    bottom = max(row + len(playback.frames), _CHART_BOTTOM + len(label_cells))
    page.hide_from(bottom + _TALLEST_HEADER)
    area = Area(_CHART_TOP, _LEFT, _CHART_BOTTOM, _GAP - 1)
    draw_clusters(page, area, hidden, playback, projection, label_cells)
    draw_totals(page, Area(_CHART_TOP, _RIGHT, _TOTALS_BOTTOM, _RIGHT + 4), hidden, playback)


def _write_controls(
    page: Page, hidden: HiddenColumns, playback: Playback, iteration: str, right: int
) -> None:
    row, column = ITERATION_CELL
    last = len(playback.frames) - 1
    page.put(0, _LEFT, "How the clusters formed", theme.TITLE)
    page.set_height(0, 32)
    advice = f"Move the scroll bar, or type a number from 0 (the start) to {last} (the answer)."
    if playback.skips_steps:
        advice += " The run was long, so some of its later iterations are skipped."
    page.put(1, _LEFT, advice, theme.ASIDE_LINE)
    page.set_height(1, 18)

    page.put(row, _LEFT, playback.step_name, HEADING)
    page.put(row, column, last, Style("0", 13, bold=True, fill=theme.HIGHLIGHT, align="center"))
    page.set_height(row, 20)
    bar = Area(row, column + 1, row, _GAP - 1)
    page.scroll_bar = ScrollBar(bar, on_sheet(page.sheet.title, iteration), last, last)
    check = DataValidation("whole", "0", str(last), operator="between", showErrorMessage=True)
    check.error = f"Type a whole number from 0 to {last}."
    check.add(cell_address(row, column))
    page.sheet.add_data_validation(check)

    [caption] = hidden.by_frame("Caption", [frame.caption for frame in playback.frames])
    page.put(row + 1, _LEFT, caption, Style(size=12))
    page.sheet.merged_cells.add(Area(row + 1, _LEFT, row + 1, right).address())
    page.set_height(row + 1, 26)
    page.set_height(row + 2, 4)
    page.sheet.sheet_view.pane = theme.frozen_above(row + 2)


def _write_assignments(
    page: Page, top: int, hidden: HiddenColumns, playback: Playback, projection: Projection
) -> list[str]:
    """Return the address of each row's current cluster."""
    fit, count = projection.fit, len(playback.rows)
    total = int(fit.sizes.sum())
    sampled = f" (a sample of {count:,} of the {total:,})" if count < total else ""
    page.put(top, _LEFT, f"Rows at this iteration{sampled}", HEADING)
    columns, values = centre_columns(fit, _MEASURES_OF_ROWS), fit.space.values_of(playback.rows)
    label_column, first_measure = _LEFT + 1, _LEFT + 3
    formats = [exact_format(values[:, c.at]) if c.is_plain else c.format for c in columns]
    placed = list(enumerate(zip(columns, formats, strict=True), first_measure))
    for place, (column, number_format) in placed:
        widen_for(page, place, column.name, number_format.width)
    headers = [(text, CENTRED_HEADER) for text in ("Source row", "Cluster", "Moved from")]
    first = theme.header_row(page, top + 1, _LEFT, headers + [(c.name, HEADER) for c in columns])
    numbers = np.array([fit.table.row_number(row) for row in playback.rows])
    page.put_down(first, _LEFT, numbers, replace(BODY, align="center"))
    for place, (column, number_format) in placed:
        page.put_down(first, place, column.cells(values[:, column.at]), figures(number_format.code))

    history = hidden.store_frames([frame.labels for frame in playback.frames])
    label_cells = [cell_address(first + at, label_column) for at in range(count)]
    now, before = playback.frames[-1].labels.tolist(), playback.frames[-2].labels.tolist()
    labels, moves = [], []
    for at, cell in enumerate(label_cells):
        labels.append(Formula(hidden.pick_across(history, at, hidden.frame), now[at]))
        earlier = hidden.pick_across(history, at, f"MAX(0,{hidden.frame}-1)")
        moved_from = 0 if before[at] == now[at] else before[at]
        moves.append(Formula(f"IF({earlier}={cell},0,{earlier})", moved_from))
    for place, formulas in enumerate((labels, moves), label_column):
        page.put_down(first, place, formulas, theme.centred(_BLANK_ZERO))
    theme.colour_by_cluster(page, Area(first, label_column, first + count - 1, label_column), fit.k)
    return label_cells


def _write_centroids(
    page: Page, top: int, hidden: HiddenColumns, playback: Playback, columns: list[CentreColumn]
) -> int:
    centres = np.vstack([frame.centres for frame in playback.frames])
    k, width = len(playback.frames[0].centres), centres.shape[1]
    heading = "Centroids at this iteration" if columns else "Sizes at this iteration"
    if 0 < len(columns) < width:
        heading += f" (the {len(columns)} of {width} columns that separate most)"
    page.put(top, _RIGHT, heading, HEADING)
    for place, column in enumerate(columns, _RIGHT + 2):
        widen_for(page, place, column.name, column.format.width)
    headers = [("Cluster", CENTRED_HEADER), ("Rows", HEADER), *((c.name, HEADER) for c in columns)]
    first = theme.header_row(page, top + 1, _RIGHT, headers)
    for at in range(k):
        page.put(first + at, _RIGHT, at + 1, theme.badge(at + 1, k))
    sizes = np.concatenate([frame.sizes for frame in playback.frames]).tolist()
    page.put_down(first, _RIGHT + 1, hidden.by_frame("Rows", sizes, k), figures(WHOLE))
    for place, column in enumerate(columns, _RIGHT + 2):
        formulas = hidden.by_frame(column.name, column.cells(centres[:, column.at]), k)
        page.put_down(first, place, formulas, figures(column.format.code))
    return first + k


def _write_steps(page: Page, top: int, hidden: HiddenColumns, playback: Playback) -> None:
    frames = playback.frames
    totals = np.array([frame.total for frame in frames])
    shown = rounded_format(totals, digits=5)
    page.set_width(_RIGHT + 1, _WIDTH + 2)
    page.widen(_RIGHT + 2, max(shown.width, _WIDTH + 4))
    page.put(top, _RIGHT, "Every step", HEADING)
    headers = [
        ("Number", CENTRED_HEADER),
        ("Step", theme.LEFT_HEADER),
        (playback.total_name, HEADER),
        ("Rows moved", HEADER),
    ]
    first = theme.header_row(page, top + 1, _RIGHT, headers)
    page.put_down(first, _RIGHT, np.arange(len(frames)), replace(BODY, align="center"))
    page.put_down(first, _RIGHT + 1, [frame.name for frame in frames], BODY)
    page.put_down(first, _RIGHT + 2, totals.tolist(), figures(shown.code))
    page.put_down(first, _RIGHT + 3, [frame.moved for frame in frames], figures(WHOLE))
    table = Area(first, _RIGHT, first + len(frames) - 1, _RIGHT + 3)
    theme.highlight(page, table, f"${cell_address(first, _RIGHT)}={hidden.frame}", theme.HIGHLIGHT)
