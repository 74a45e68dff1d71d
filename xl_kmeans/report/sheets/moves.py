"""The sheet of who changed cluster in a refit."""

from dataclasses import replace

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.formats import centre_columns
from xl_kmeans.analysis.reuse.refitting import Moves
from xl_kmeans.draft import Page
from xl_kmeans.report import layout, theme
from xl_kmeans.report.cross_table import CHART_ROWS, begin_crossed, draw_counts, write_counts
from xl_kmeans.report.declaration import Sheets, sheet
from xl_kmeans.report.layout import CLUSTER_NUMBER, LEFT
from xl_kmeans.report.text_fit import widen_for
from xl_kmeans.report.theme import figures
from xl_kmeans.sheet_names import Report
from xl_kmeans.wording import brief_names

_NO_CLUSTER = "777777"


@sheet(Report.MOVES)
def write_moves(page: Page, fit: Clustering, _sheets: Sheets) -> None:
    moves = fit.moves
    assert moves is not None
    sources = [f"From {number}" for number in range(1, fit.k + 1)]
    if moves.counts[-1].any():
        sources.append("From none")
    counts = moves.counts[: len(sources)].T
    right = begin_crossed(page, fit.names, sources, "Who moved", moves.finding)
    top = layout.heading(page, 3, "Where each cluster's rows were before")
    chart = write_counts(page, top, fit.names, sources, counts)
    row = _write_shifts(page, chart + CHART_ROWS + 1, fit, moves)
    if rows := moves.rows[: layout.MOST_LISTED].tolist():
        columns: list[layout.Column] = [
            ("From", moves.before[rows], CLUSTER_NUMBER),
            ("To", fit.labels[rows], CLUSTER_NUMBER),
        ]
        row = layout.heading(page, row, "The rows that moved")
        row = layout.listed_rows(page, row, fit.space, rows, columns, fit.k)
        if len(rows) < len(moves.rows):
            text = f"These are the first {len(rows)}. The Rows sheet has Cluster before for all."
            row = layout.aside(page, row, right, text)
    page.hide_from(row + 1)
    colours = [*map(theme.bar_colour, range(1, fit.k + 1)), _NO_CLUSTER]
    own = colours if fit.k <= theme.DISTINCT_SYMBOLS else None
    draw_counts(page, chart, right, "Where the rows came from", fit.names, sources, counts, own)


def _write_shifts(page: Page, top: int, fit: Clustering, moves: Moves) -> int:
    model, columns = moves.model, list[layout.Column]()
    shared = [e for e in centre_columns(fit, 3) if e.name in model.columns and not e.words]
    brief = brief_names(fit.columns, 30)
    for each in shared:
        before = model.centres[:, model.columns.index(each.name)]
        style, name = figures(each.format.code), brief[each.at]
        columns += [
            (f"{name} before", each.cells(before), replace(style, colour=theme.GREY)),
            (f"{name} now", each.cells(fit.model.centres[:, each.at]), style),
        ]
        for place in (LEFT + len(columns), LEFT + len(columns) + 1):
            widen_for(page, place, name, each.format.width)
    if not columns:
        return top
    top = layout.heading(page, top, "How the centres shifted")
    if fit.space.is_nonlinear:
        remark = "These are the models' own centres, which under this scaling are not averages."
        top = layout.aside(page, top, LEFT + 1 + len(columns), remark)
    return layout.cluster_table(page, top, fit.names, columns) + 1
