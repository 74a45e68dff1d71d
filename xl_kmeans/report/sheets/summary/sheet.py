"""The Summary sheet: the finding, the centroids and a chart; then the details."""

from dataclasses import replace

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.formats import CentreColumn, centre_columns
from xl_kmeans.draft import Page
from xl_kmeans.report import layout, theme
from xl_kmeans.report.cluster_chart import draw_rows
from xl_kmeans.report.declaration import Sheets, sheet
from xl_kmeans.report.layout import LEFT
from xl_kmeans.report.sheets.summary.entries import mention_logarithms, write_entries
from xl_kmeans.report.sheets.summary.matrices import write_matrices
from xl_kmeans.report.sheets.summary.profiles import BAR_ROWS, draw_bars, write_profiles
from xl_kmeans.report.text_fit import header_width
from xl_kmeans.report.theme import BODY, HEADER, PERCENT, WHOLE, figures
from xl_kmeans.sheet_names import OfRun
from xl_kmeans.wording import brief_names, counted

_NAME, _ROWS, _SHARE, _FIRST_MEASURE = range(LEFT + 1, LEFT + 5)
_MEASURES_BESIDE_CHART, _LONGEST_HEADER = 5, 60
_CHART_WIDTH, _FEWEST_CHART_COLUMNS, _CHART_ROWS = 86, 5, 20
_NARROWEST, _WIDEST_FOR_HEADERS, _GAP_WIDTH = 12, 15, 2

_QUIET_SHARE = replace(figures(PERCENT), colour=theme.GREY)


@sheet(OfRun.SUMMARY)
def write_summary(page: Page, fit: Clustering, sheets: Sheets) -> None:
    projection, notes = sheets.projection(fit), sheets.notes
    brief = brief_names(fit.columns, _LONGEST_HEADER)  # the heat map has them whole
    featured = [
        column._replace(name=brief[column.at])
        for column in centre_columns(fit, _MEASURES_BESIDE_CHART)
    ]
    gap = _FIRST_MEASURE + len(featured)
    width = _cluster_width(fit, featured)
    chart_columns = max(_FEWEST_CHART_COLUMNS, round(_CHART_WIDTH / width))
    if fit.k == len(featured) + chart_columns + 1:  # or the last cluster would wrap alone
        chart_columns += 1
    right = gap + chart_columns
    widths = [
        8,
        max(layout.name_width(fit.names), 0 if featured else 42),
        10,
        9,
        *(max(width, header_width(column.name, lines=6)) for column in featured),
        # The gap and the column after it make up one cluster's column in the matrices.
        _GAP_WIDTH,
        width - _GAP_WIDTH,
        *[width] * (chart_columns - 1),
    ]
    subject = layout.subject(fit.table, int(fit.sizes.sum()))
    layout.begin(page, widths, f"{counted(fit.k, fit.method.noun)} in {subject}", fit.finding)
    mention_logarithms(page, right, fit)
    centre = "median" if fit.space.points.manhattan else "average"
    if fit.settings.weights is not None or (
        fit.method.has_free_centres and not fit.space.is_nonlinear
    ):
        centre = f"weighted {centre}"
    heading = f"Sizes, and the {centre} of each cluster (centroids)" if featured else "Sizes"
    top = layout.heading(page, 3, heading)
    chart = layout.chart_area(page, 3, gap + 1, right, _CHART_ROWS)
    row = max(_write_clusters(page, top, fit, featured), chart.bottom + 1) + 1
    if remark := fit.silhouette.remark:
        notes = [*notes, remark]
    row = layout.notes(page, row, right, notes)
    bars = row
    if fit.k > 1:
        bars = write_profiles(page, row, right, fit)
        row = bars + BAR_ROWS + 1
    if fit.k > 1 or len(featured) < len(fit.columns):
        row = write_matrices(page, row, gap, right, fit)
    page.hide_from(write_entries(page, row, right, fit))
    draw_rows(page, layout.chart_area(page, 3, gap + 1, right, _CHART_ROWS), projection)
    if fit.k > 1:
        draw_bars(page, bars, gap, right, fit)


def _cluster_width(fit: Clustering, featured: list[CentreColumn]) -> float:
    """Return one width for the columns that hold centroids above and clusters below."""
    for_figures = [column.format.width for column in centre_columns(fit)]
    for_headers = [min(_WIDEST_FOR_HEADERS, header_width(column.name)) for column in featured]
    return max([_NARROWEST, *for_figures, *for_headers])


def _write_clusters(page: Page, top: int, fit: Clustering, columns: list[CentreColumn]) -> int:
    names = ["Rows", "Share", *(column.name for column in columns)]
    first = layout.cluster_rows(page, top, fit.names, [(name, HEADER) for name in names])
    rows, foot = int(fit.sizes.sum()), first + fit.k
    shares = fit.sizes / rows
    share_format = PERCENT if shares.min() >= 0.01 else "0.0%"
    page.put_down(first, _ROWS, fit.sizes, figures(WHOLE))
    page.put_down(first, _SHARE, shares, figures(share_format))
    total = replace(BODY, bold=True, indent=1, align="left")
    quiet = replace(BODY, colour=theme.GREY, indent=1, align="left")
    page.put(foot, LEFT, None, BODY)
    page.put(foot, _NAME, "All rows", total)
    page.put(foot, _ROWS, rows, replace(figures(WHOLE), bold=True))
    page.put(foot, _SHARE, 1, replace(figures(share_format), bold=True))
    if not columns:
        return foot + 1
    page.put(foot + 1, LEFT, None, BODY)
    page.put(foot + 1, _NAME, "Variance explained", quiet)
    for place in (_ROWS, _SHARE):
        page.put(foot + 1, place, None, quiet)
    for place, column in enumerate(columns, _FIRST_MEASURE):
        style = figures(column.format.code)
        page.put_down(first, place, column.cells(fit.centres[:, column.at]), style)
        overall = column.cells(fit.space.overall_centre[[column.at]])
        page.put_down(foot, place, overall, replace(style, bold=True))
        page.put(foot + 1, place, fit.variance_explained_by_column[column.at], _QUIET_SHARE)
    remarks = ["A category shows its commonest value."] if fit.space.measures.categories else []
    if len(columns) < len(fit.columns):
        remarks.append(
            f"The {len(columns)} columns that separate the clusters most. All are below."
        )
    page.put_down(foot + 2, LEFT, remarks, theme.ASIDE_LINE)
    return foot + 2 + max(1, len(remarks))
