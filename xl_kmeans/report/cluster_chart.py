"""The chart of rows and centres that the summary and the animation share."""

from collections.abc import Sequence

import numpy as np

from xl_kmeans.analysis.projection import Projection
from xl_kmeans.draft import Page
from xl_kmeans.report.charts import Axis, Plotted, Scatter, hidden_points, marker
from xl_kmeans.report.theme import DISTINCT_SYMBOLS, INK, symbol_of
from xl_kmeans.tables.addresses import Area
from xl_kmeans.tables.cells import Floats

_MOST_IN_LEGEND, _MOST_DRAWN = 12, 2_000
_UNASSIGNED = "A6A6A6"


def series_numbers(k: int) -> range:
    """Return the clusters that get a series. Later ones share the series of the same symbol."""
    return range(1, min(k, DISTINCT_SYMBOLS) + 1)


def mesh_of(shape: tuple[int, int]) -> list[int]:
    """Return the units along each row and column of a map, with -1 where the line breaks."""
    grid = np.arange(shape[0] * shape[1]).reshape(shape)
    return [unit for line in [*grid.tolist(), *grid.T.tolist()] for unit in [*line, -1]][:-1]


def cluster_chart(
    page: Page,
    area: Area,
    title: str,
    projection: Projection,
    extent: Floats,
    groups: Sequence[Plotted],
    centres: Plotted,
    trails: Plotted | None = None,
    unassigned: Plotted | None = None,
) -> None:
    """Draw rows and centres. extent has every point that the chart may come to show."""
    x_title, y_title = projection.titles
    heights = np.array([-0.9, 0.9]) if projection.is_strip else extent[:, 1]
    x_is_duration, y_is_duration = projection.shows_durations
    x = Axis(x_title, extent[:, 0], is_duration=x_is_duration)
    chart = Scatter(page, area, title, x, Axis(y_title, heights, is_duration=y_is_duration))
    k, rows = projection.fit.k, int(projection.fit.sizes.sum())
    noun = projection.fit.method.noun.split()[-1].title()
    size = 7 if rows <= 100 else 5 if rows <= 600 else 4

    def add_centres(with_numbers: bool) -> None:
        if k > DISTINCT_SYMBOLS:
            chart.add("Centres", centres, marker("diamond", 6, INK))
            return
        for at in range(k):
            one = centres._replace(top=centres.top + at, places=centres.places[at : at + 1])
            disc = marker("circle", 15, INK)
            chart.add(str(at + 1), one, disc, shows_name=with_numbers)

    # Calc paints the first series on top and Excel the last, so the centres are given twice.
    add_centres(with_numbers=False)
    if unassigned:
        chart.add("Not assigned yet", unassigned, marker("circle", size, _UNASSIGNED))
    for cluster, group in zip(series_numbers(k), groups, strict=True):
        symbol = symbol_of(cluster)
        dots = marker(symbol.marker, size, symbol.colour)
        chart.add(f"{noun} {cluster}", group, dots, in_legend=True)
    if trails:
        chart.add("Trails", trails, line=(INK, 1.5))
    add_centres(with_numbers=True)
    if k <= _MOST_IN_LEGEND:
        chart.show_legend()


def draw_rows(page: Page, area: Area, projection: Projection) -> None:
    fit = projection.fit
    rows = projection.sample(_MOST_DRAWN)
    places = projection.of_rows(rows)
    centres = projection.of_values(projection.centres_to_draw(fit))
    series = (fit.labels[rows] - 1) % DISTINCT_SYMBOLS + 1
    blocks = [*(places[series == cluster] for cluster in series_numbers(fit.k)), centres]
    plotted = [hidden_points(page, block) for block in blocks]
    mesh = None
    if grid := fit.settings.grid:
        mesh = hidden_points(page, np.vstack([centres, [np.nan, np.nan]])[mesh_of(grid)])
    marks = "units" if mesh else "centroids"
    title = f"Rows and {marks}"
    if len(rows) < (total := int(fit.sizes.sum())):
        title = f"{marks.capitalize()}, and a sample of {len(rows):,} of the {total:,} rows"
    extent = np.vstack([places, centres])
    cluster_chart(page, area, title, projection, extent, plotted[:-1], plotted[-1], mesh)
