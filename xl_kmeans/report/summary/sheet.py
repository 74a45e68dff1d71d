"""The Summary sheet: the finding, the centroids and a chart; then the details."""

from dataclasses import replace

import numpy as np

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.maps import MapClustering
from xl_kmeans.analysis.projection import Projection
from xl_kmeans.draft import Page
from xl_kmeans.report import layout, theme
from xl_kmeans.report.charts import hidden_points
from xl_kmeans.report.cluster_chart import cluster_chart, look_groups, mesh_of
from xl_kmeans.report.formats import CentreColumn, centre_columns
from xl_kmeans.report.layout import LEFT
from xl_kmeans.report.summary.entries import write_entries
from xl_kmeans.report.summary.matrices import write_matrices
from xl_kmeans.report.summary.portraits import BAR_ROWS, draw_bars, write_portraits
from xl_kmeans.report.theme import BODY, HEADER, PERCENT, WHOLE, figures
from xl_kmeans.tables.addresses import Area
from xl_kmeans.wording import counted

_NAME, _ROWS, _SHARE, _FIRST_MEASURE = range(LEFT + 1, LEFT + 5)
_MEASURES_BESIDE_CHART = 5
_CHART_COLUMNS, _CHART_ROWS = 7, 20
_MOST_DRAWN = 2_000
_WIDTH = 12

_QUIET_SHARE = replace(figures(PERCENT), colour=theme.GREY)

_CENTRES = {"euclidean": "average", "manhattan": "median", "cosine": "average direction"}


def write_summary(page: Page, projection: Projection, notes: list[str]) -> None:
    fit = projection.fit
    featured = centre_columns(fit, _MEASURES_BESIDE_CHART)
    gap = _FIRST_MEASURE + len(featured)
    right = gap + _CHART_COLUMNS
    widths = [
        8,
        max(layout.name_width(fit.names), 0 if featured else 42),
        10,
        7,
        *[_WIDTH] * len(featured),
    ]
    for place, measure in enumerate(featured, _FIRST_MEASURE):
        page.set_width(place, _WIDTH)
        theme.widen_for(page, place, measure.name, measure.format.width)
        widths[place - LEFT] = page.width(place)
    noun = "theme" if fit.space.text else "fuzzy cluster" if fit.has_free_centres else "cluster"
    title = f"{counted(fit.k, noun)} in {layout.subject(fit.table, int(fit.sizes.sum()))}"
    layout.begin(page, [*widths, 2, *[_WIDTH] * _CHART_COLUMNS], title, fit.finding)
    centre = "weighted average" if fit.has_free_centres else _CENTRES[fit.settings.metric]
    top = layout.heading(
        page, 3, "Sizes" + f", and the {centre} of each cluster (centroids)" * bool(featured)
    )
    chart = layout.chart_area(page, 3, gap + 1, right, _CHART_ROWS)
    row = max(_write_clusters(page, top, fit, featured), chart.bottom + 1) + 1
    row = layout.notes(page, row, right, [*notes, *filter(None, [fit.silhouette.remark])])
    bars = row
    if fit.k > 1:
        bars = write_portraits(page, row, right, fit)
        row = bars + BAR_ROWS + 1
    if fit.k > 1 or len(featured) < len(fit.columns):
        row = write_matrices(page, row, gap, right, fit)
    page.hide_from(write_entries(page, row, right, fit))
    draw_rows(page, layout.chart_area(page, 3, gap + 1, right, _CHART_ROWS), projection)
    if fit.k > 1:
        draw_bars(page, bars, gap, right, fit)


def _write_clusters(page: Page, top: int, fit: Clustering, columns: list[CentreColumn]) -> int:
    names = ["Rows", "Share", *(column.name for column in columns)]
    first = layout.cluster_rows(page, top, fit.names, [(name, HEADER) for name in names])
    rows, foot = int(fit.sizes.sum()), first + fit.k
    shares = fit.sizes / rows
    share_format = PERCENT if shares.min() >= 0.01 else "0.0%"
    page.put_down(first, _ROWS, fit.sizes, figures(WHOLE))
    page.put_down(first, _SHARE, shares, figures(share_format))
    total, quiet = (
        replace(BODY, bold=True, indent=1, align="left"),
        replace(BODY, colour=theme.GREY, indent=1, align="left"),
    )
    page.put_down(foot, LEFT, [None] * (1 + bool(columns)), BODY)
    page.put(foot, _NAME, "All rows", total)
    page.put(foot, _ROWS, rows, replace(figures(WHOLE), bold=True))
    page.put(foot, _SHARE, 1, replace(figures(share_format), bold=True))
    if not columns:
        return foot + 1
    page.put(foot + 1, _NAME, "Variance explained", quiet)
    for place in (_ROWS, _SHARE):
        page.put(foot + 1, place, None, quiet)
    for place, column in enumerate(columns, _FIRST_MEASURE):
        code = column.format.code
        page.put_down(
            first,
            place,
            column.cells(fit.centres[:, column.at]),
            figures(code),
        )
        page.put_down(
            foot,
            place,
            column.cells(fit.overall_centre[[column.at]]),
            replace(figures(code), bold=True),
        )
        page.put(
            foot + 1,
            place,
            fit.variance_explained_by_column[column.at],
            _QUIET_SHARE,
        )
    remarks = ["A category shows its commonest value."] * bool(fit.space.measures.categories)
    if len(columns) < len(fit.columns):
        remarks.append(
            f"The {len(columns)} columns that separate the clusters most. All are below."
        )
    page.put_down(foot + 2, LEFT, remarks, replace(theme.ASIDE, wrap=False))
    return foot + 2 + max(1, len(remarks))


def draw_rows(page: Page, area: Area, projection: Projection) -> None:
    fit = projection.fit
    rows = projection.sample(_MOST_DRAWN)
    places, centres = projection.of_rows(rows), projection.of_values(fit.centres)
    series = (fit.labels[rows] - 1) % theme.DISTINCT_LOOKS + 1
    blocks = [*(places[series == cluster] for cluster in look_groups(fit.k)), centres]
    plotted = [hidden_points(page, block) for block in blocks]
    mesh = None
    if isinstance(fit, MapClustering):
        mesh = hidden_points(page, np.vstack([centres, [np.nan, np.nan]])[mesh_of(fit.shape)])
    total = int(fit.sizes.sum())
    marks = "units" if mesh else "centroids"
    title = (
        f"Rows and {marks}"
        if len(rows) == total
        else f"{marks.capitalize()}, and a sample of {len(rows):,} of the {total:,} rows"
    )
    cluster_chart(
        page, area, title, projection, np.vstack([places, centres]), plotted[:-1], plotted[-1], mesh
    )
