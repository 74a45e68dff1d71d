"""The sheets built round a cross-table: clusters against known classes, and who moved."""

from dataclasses import replace

import numpy as np

from xl_kmeans.analysis.assignment import Integers
from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.reuse.refitting import Moves
from xl_kmeans.analysis.trust.comparison import Comparison
from xl_kmeans.draft import Page
from xl_kmeans.report import layout, theme
from xl_kmeans.report.charts import MOST_BARS, Axis, Bars
from xl_kmeans.report.formats import centre_columns
from xl_kmeans.report.layout import LEFT, WORDS
from xl_kmeans.report.theme import WHOLE, figures
from xl_kmeans.tables.addresses import Area
from xl_kmeans.tables.identity import names_of_rows
from xl_kmeans.wording import shortened

_CHART_ROWS, _FEWEST_COLUMNS, _MOST_LISTED = 16, 7, 200
# Paul Tol's muted colours: a class must not look like a cluster.
_CLASS_COLOURS = "332288", "88CCEE", "44AA99", "DDCC77", "CC6677", "882255", "117733", "AA4499"
_OTHER = "BBBBBB"
_MEANINGS = (
    "The share of rows in their cluster's commonest class. It grows with k.",
    "1 if the same pairs of rows are together in both, and 0 for no more than chance.",
    "How much the cluster tells of the class, from 0 to 1.",
)


def write_comparison(page: Page, comparison: Comparison, names: list[str]) -> None:
    counts = np.zeros((len(names), len(comparison.classes)), np.int64)
    counts[[int(number) - 1 for number in comparison.clusters]] = comparison.counts
    title = f"Clusters against {shortened(comparison.subject, 50)}"
    right = _begin(page, names, comparison.classes, title, comparison.finding)
    scores = zip(comparison.scores, comparison.scores.values(), _MEANINGS, strict=True)
    top = layout.heading(
        page, layout.scores(page, 3, right, list(scores)) + 1, "Rows of each class"
    )
    row = _write_counts(page, top, names, comparison.classes, counts) + 1
    page.hide_from(layout.notes(page, row + _CHART_ROWS + 1, right, comparison.notes))
    _draw(
        page, row, "The classes in each cluster", names, comparison.classes, counts, _CLASS_COLOURS
    )


def write_moves(page: Page, fit: Clustering, moves: Moves) -> None:
    sources = [*(f"From {number}" for number in range(1, fit.k + 1)), "From none"]
    counts = moves.counts.T[:, : fit.k + int(moves.counts[-1].any())]
    sources = sources[: counts.shape[1]]
    right = _begin(page, fit.names, sources, "Who moved", moves.finding)
    top = layout.heading(page, 3, "Where each cluster's rows were before")
    chart = _write_counts(page, top, fit.names, sources, counts) + 1
    row = _write_shifts(page, chart + _CHART_ROWS + 1, fit, moves)
    if rows := moves.rows[:_MOST_LISTED].tolist():
        columns: list[layout.Column] = [
            ("Row", list(map(fit.table.row_number, rows)), theme.centred("0")),
            ("Who", names_of_rows(fit.table, rows), WORDS),
            ("From", moves.before[rows], theme.centred("0")),
            ("To", fit.labels[rows], theme.centred("0")),
        ]
        row = layout.table(page, layout.heading(page, row, "The rows that moved"), columns)
        for column in (LEFT + 2, LEFT + 3):
            theme.colour_by_cluster(page, Area(row - len(rows), column, row - 1, column), fit.k)
        if len(rows) < len(moves.rows):
            text = f"These are the first {len(rows)}. The Rows sheet has Cluster before for all."
            row = layout.aside(page, row, right, text)
    page.hide_from(row + 1)
    colours = (*layout.cluster_colours(fit.k), _OTHER)
    _draw(page, chart, "Where the rows came from", fit.names, sources, counts, colours)


def _begin(page: Page, names: list[str], titles: list[str], title: str, finding: str) -> int:
    """Returns the last column of the first screen."""
    count = max(_FEWEST_COLUMNS, len(titles) + 1)
    widths = [8, max(26, layout.name_width(names)), *[13] * _FEWEST_COLUMNS]
    for place in range(LEFT + 2, LEFT + 2 + count):
        page.set_width(place, 13)
    layout.begin(page, widths, title, finding)
    for place, each in enumerate(titles, LEFT + 2):
        theme.widen_for(page, place, each, 0)
    return len(widths)


def _write_counts(
    page: Page, top: int, names: list[str], titles: list[str], counts: Integers
) -> int:
    """Each cluster's largest count is shaded."""
    headers = [(title, theme.HEADER) for title in [*titles, "All"]]
    first, plain = layout.cluster_rows(page, top, names, headers), figures(WHOLE)
    styles = [
        plain,
        replace(plain, bold=True, fill=theme.HIGHLIGHT),
        replace(plain, colour=theme.FAINT),
    ]
    choices = np.where(counts == 0, 2, counts == counts.max(axis=1, keepdims=True))
    for at in range(len(titles)):
        page.put_styled(first, LEFT + 2 + at, counts[:, at], styles, choices[:, at])
    page.put_down(first, LEFT + 2 + len(titles), counts.sum(axis=1), replace(plain, bold=True))
    return first + len(names)


def _write_shifts(page: Page, top: int, fit: Clustering, moves: Moves) -> int:
    model, columns = moves.model, list[layout.Column]()
    shared = [e for e in centre_columns(fit, 3) if e.name in model.columns and not e.words]
    for each in shared:
        before = model.centres[:, model.columns.index(each.name)]
        style, name = figures(each.format.code), shortened(each.name, 30)
        columns += [
            (f"{name} before", each.cells(before), replace(style, colour=theme.GREY)),
            (f"{name} now", each.cells(fit.centres[:, each.at]), style),
        ]
        for place in (LEFT + len(columns), LEFT + len(columns) + 1):
            theme.widen_for(page, place, name, each.format.width)
    if not columns:
        return top
    top = layout.heading(page, top, "How the centres shifted")
    return layout.cluster_table(page, top, fit.names, columns) + 1


def _draw(
    page: Page,
    top: int,
    title: str,
    names: list[str],
    series: list[str],
    counts: Integers,
    colours: tuple[str, ...],
) -> None:
    area = Area(top, LEFT, top + _CHART_ROWS - 1, LEFT + 1 + _FEWEST_COLUMNS)
    shown, most = counts[:MOST_BARS].astype(float), min(len(colours), MOST_BARS + 1)
    title += f" (the first {MOST_BARS})" * (len(names) > MOST_BARS)
    axis = Axis("Rows", np.append(0, shown.sum(axis=1)), whole_steps=True)
    bars = Bars(page, area, title, layout.cluster_labels(names)[:MOST_BARS], axis, is_stacked=True)
    ranked = np.argsort(-shown.sum(axis=0), kind="stable")
    for place, at in enumerate(np.sort(ranked[:most])):
        colour = colours[at if len(series) <= len(colours) else place]
        bars.add(shortened(series[at], 30), shown[:, at], colour)
    if len(ranked) > most:
        bars.add("Others", shown[:, ranked[most:]].sum(axis=1), _OTHER)
    bars.show_legend()
