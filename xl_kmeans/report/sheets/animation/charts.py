"""The Animation sheet's two charts, and the hidden formulas that they draw."""

import numpy as np

from xl_kmeans.analysis.projection import Projection
from xl_kmeans.draft import Formula, Page
from xl_kmeans.report.charts import Axis, Plotted, Scatter, marker
from xl_kmeans.report.cluster_chart import cluster_chart, mesh_of, series_numbers
from xl_kmeans.report.sheets.animation.frames import Playback
from xl_kmeans.report.sheets.animation.hidden_columns import HiddenColumns, drawn_if
from xl_kmeans.report.theme import DISTINCT_SYMBOLS, NAVY
from xl_kmeans.tables.addresses import Area
from xl_kmeans.tables.cells import Floats


def draw_clusters(
    page: Page,
    area: Area,
    hidden: HiddenColumns,
    playback: Playback,
    projection: Projection,
    label_cells: list[str],
) -> None:
    k, places = projection.fit.k, projection.of_rows(playback.rows)
    x, y = hidden.store("x", places[:, 0]), hidden.store("y", places[:, 1])
    labels = playback.frames[-1].labels
    symbols = np.where(labels > 0, (labels - 1) % DISTINCT_SYMBOLS + 1, 0)

    def group(cluster: int) -> Plotted:
        is_shared = k > DISTINCT_SYMBOLS and cluster > 0
        heights = []
        for at, cell in enumerate(label_cells):
            series = f"({cell}>0)*(MOD({cell}-1,{DISTINCT_SYMBOLS})+1)" if is_shared else cell
            height = hidden.cell(y, at), places[at, 1]
            heights.append(drawn_if(f"{series}={cluster}", *height, symbols[at] == cluster))
        column = hidden.store(f"Cluster {cluster}" if cluster else "No cluster", heights)
        return Plotted(
            hidden.top, x, column, np.where((symbols == cluster)[:, None], places, np.nan)
        )

    paths = np.array([projection.of_values(frame.drawn_centres) for frame in playback.frames])
    if projection.is_strip:
        # Along one line a trail would hide itself, so the centres sink as the steps go by.
        paths[:, :, 1] = np.linspace(0.8, 0, len(paths))[:, None]
    columns = []
    for at, axis in enumerate("xy"):
        formulas = hidden.by_frame(f"All centres {axis}", paths[:, :, at].ravel().tolist(), k)
        columns.append(hidden.store(f"Centre {axis}", formulas))
    across, up = columns
    grid = projection.fit.settings.grid
    cluster_chart(
        page,
        area,
        "Rows, and the map's units" if grid else "Rows, centres and their trails",
        projection,
        extent=np.vstack([places, *paths]),
        groups=[group(cluster) for cluster in series_numbers(k)],
        centres=Plotted(hidden.top, across, up, paths[-1]),
        trails=_mesh(hidden, grid, (across, up), paths[-1]) if grid else _trails(hidden, paths),
        unassigned=group(0),
    )


def _mesh(
    hidden: HiddenColumns, shape: tuple[int, int], columns: tuple[int, int], places: Floats
) -> Plotted:
    """Store lines between neighbouring units, whose current places are in those columns."""
    units = mesh_of(shape)

    def store(axis: int) -> int:
        formulas = [
            None if at < 0 else Formula(hidden.cell(columns[axis], at), places[at, axis])
            for at in units
        ]
        return hidden.store(f"Mesh {'xy'[axis]}", formulas)

    return Plotted(hidden.top, store(0), store(1), np.vstack([places, [np.nan, np.nan]])[units])


def _trails(hidden: HiddenColumns, paths: Floats) -> Plotted:
    """Store one line through every centre's places so far, with a gap between centres."""
    frames, k, _ = paths.shape
    places = np.concatenate([paths, np.full((1, k, 2), np.nan)]).transpose(1, 0, 2).reshape(-1, 2)
    columns = []
    for at, axis in enumerate("xy"):
        stored = hidden.store(f"Path {axis}", places[:, at])
        formulas: list[Formula | None] = []
        for first in range(0, len(places), frames + 1):
            for step in range(frames):
                # Steps still to come wait at the current place.
                text = hidden.pick(stored, first, frames, f"MIN({step},{hidden.frame})")
                formulas.append(Formula(text, places[first + step, at]))
            formulas.append(None)
        columns.append(hidden.store(f"Trail {axis}", formulas))
    return Plotted(hidden.top, columns[0], columns[1], places[:-1])


def draw_totals(page: Page, area: Area, hidden: HiddenColumns, playback: Playback) -> None:
    totals = np.array([frame.total for frame in playback.frames[1:]])
    steps = np.arange(1.0, len(totals) + 1)
    x, y = hidden.store("Step", steps), hidden.store(playback.total_name, totals)
    so_far = [
        drawn_if(f"{at + 1}<={hidden.frame}", hidden.cell(y, at), total, True)
        for at, total in enumerate(totals)
    ]
    places = np.column_stack([steps, totals])
    x_axis = Axis(playback.step_name, np.append(0, steps), whole_steps=True)
    y_axis = Axis(playback.total_axis, totals)
    chart = Scatter(page, area, f"{playback.total_name} at each step", x_axis, y_axis)
    reached = Plotted(hidden.top, x, hidden.store("So far", so_far), places)
    chart.add("So far", reached, marker("circle", 5, NAVY), line=(NAVY, 2))
