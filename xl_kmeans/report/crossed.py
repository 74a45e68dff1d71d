"""The sheets built round a cross-table: clusters against known classes, and who moved."""

import math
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
from xl_kmeans.report.layout import CLUSTER_NUMBER, LEFT, WORDS
from xl_kmeans.report.text_fit import widen_for
from xl_kmeans.report.theme import WHOLE, figures
from xl_kmeans.tables.addresses import Area
from xl_kmeans.wording import brief_names, first_words

_CHART_ROWS, _FEWEST_COLUMNS = 16, 7
_WIDEST_BAND, _MOST_BANDS = 12, 4
_NO_CLUSTER, _OTHERS = "777777", "BBBBBB"
_MEANINGS = (
    "The share of rows in their cluster's commonest class. It grows with k.",
    "1 if the same pairs of rows are together in both, and 0 for no more than chance.",
    "How much the cluster tells of the class, from 0 to 1.",
)


def write_comparison(page: Page, comparison: Comparison, names: list[str]) -> None:
    counts = np.zeros((len(names), len(comparison.classes)), np.int64)
    counts[[int(number) - 1 for number in comparison.clusters]] = comparison.counts
    # Each class goes by the cluster that has most of it, so that a match runs down the diagonal.
    order = np.lexsort((-counts.max(axis=0), counts.argmax(axis=0)))
    classes, counts = [comparison.classes[at] for at in order], counts[:, order]
    title = f"Clusters against {first_words(comparison.subject, 80)}"
    right = _begin(page, names, classes, title, comparison.finding)
    scores = zip(comparison.scores, comparison.scores.values(), _MEANINGS, strict=True)
    chart = layout.scores(page, 3, right, list(scores)) + 1
    top = layout.heading(page, chart + _CHART_ROWS + 1, "Rows of each class")
    row = _write_counts(page, top, names, classes, counts)
    page.hide_from(layout.notes(page, row, right, comparison.notes))
    _draw(page, chart, right, "The classes in each cluster", names, classes, counts)


def write_moves(page: Page, fit: Clustering, moves: Moves) -> None:
    sources = [*(f"From {number}" for number in range(1, fit.k + 1)), "From none"]
    counts = moves.counts.T[:, : fit.k + int(moves.counts[-1].any())]
    sources = sources[: counts.shape[1]]
    right = _begin(page, fit.names, sources, "Who moved", moves.finding)
    top = layout.heading(page, 3, "Where each cluster's rows were before")
    chart = _write_counts(page, top, fit.names, sources, counts)
    row = _write_shifts(page, chart + _CHART_ROWS + 1, fit, moves)
    if rows := moves.rows[: layout.MOST_LISTED].tolist():
        columns: list[layout.Column] = [
            ("From", moves.before[rows], CLUSTER_NUMBER),
            ("To", fit.labels[rows], CLUSTER_NUMBER),
        ]
        row = layout.heading(page, row, "The rows that moved")
        row = layout.listed_rows(page, row, fit.table, rows, columns, fit.k)
        if len(rows) < len(moves.rows):
            text = f"These are the first {len(rows)}. The Rows sheet has Cluster before for all."
            row = layout.aside(page, row, right, text)
    page.hide_from(row + 1)
    colours = [*map(theme.bar_colour, range(1, fit.k + 1)), _NO_CLUSTER]
    own = colours if fit.k <= theme.DISTINCT_LOOKS else None
    _draw(page, chart, right, "Where the rows came from", fit.names, sources, counts, own)


def _bands(count: int) -> list[range]:
    """The columns of counts, in tables that fit a page, unless there would be no end to those."""
    bands = math.ceil(count / _WIDEST_BAND)
    size = math.ceil(count / bands) if bands <= _MOST_BANDS else count
    return [range(first, min(first + size, count)) for first in range(0, count, size)]


def _begin(page: Page, names: list[str], titles: list[str], title: str, finding: str) -> int:
    """Returns the last column of the first screen."""
    bands = _bands(len(titles))
    count = max(_FEWEST_COLUMNS, len(bands[0]) + 1)
    places = range(LEFT + 2, LEFT + 2 + count)
    for place in places:
        page.set_width(place, 13)
    for band in bands:
        for place, at in zip(places, band, strict=False):
            widen_for(page, place, titles[at], 0)
    on_screen = list(map(page.width, places[: _WIDEST_BAND + 1]))
    widths = [8, max(26, layout.name_width(names)), *on_screen]
    layout.begin(page, widths, title, finding)
    return len(widths)


def _write_counts(
    page: Page, top: int, names: list[str], titles: list[str], counts: Integers
) -> int:
    """Each cluster's largest count is shaded."""
    plain = figures(WHOLE)
    bold = replace(plain, bold=True)
    styles = [plain, replace(bold, fill=theme.HIGHLIGHT), replace(plain, colour=theme.FAINT)]
    choices = np.where(counts == 0, 2, counts == counts.max(axis=1, keepdims=True))
    for band in _bands(len(titles)):
        is_last = band.stop == len(titles)
        headers = [*(titles[at] for at in band), *["All"] * is_last]
        first = layout.cluster_rows(page, top, names, [(each, theme.HEADER) for each in headers])
        foot = first + len(names)
        page.put(foot, LEFT, None, theme.BODY)
        page.put(foot, LEFT + 1, "All rows", replace(WORDS, bold=True))
        for place, at in enumerate(band, LEFT + 2):
            page.put_styled(first, place, counts[:, at], styles, choices[:, at])
            page.put(foot, place, int(counts[:, at].sum()), bold)
        if is_last:
            sizes = counts.sum(axis=1)
            page.put_down(first, LEFT + 2 + len(band), np.append(sizes, sizes.sum()), bold)
        top = foot + 2
    return top


def _write_shifts(page: Page, top: int, fit: Clustering, moves: Moves) -> int:
    model, columns = moves.model, list[layout.Column]()
    shared = [e for e in centre_columns(fit, 3) if e.name in model.columns and not e.words]
    brief = brief_names(fit.columns, 30)
    for each in shared:
        before = model.centres[:, model.columns.index(each.name)]
        style, name = figures(each.format.code), brief[each.at]
        columns += [
            (f"{name} before", each.cells(before), replace(style, colour=theme.GREY)),
            (f"{name} now", each.cells(fit.centres[:, each.at]), style),
        ]
        for place in (LEFT + len(columns), LEFT + len(columns) + 1):
            widen_for(page, place, name, each.format.width)
    if not columns:
        return top
    top = layout.heading(page, top, "How the centres shifted")
    return layout.cluster_table(page, top, fit.names, columns) + 1


def _draw(
    page: Page,
    top: int,
    right: int,
    title: str,
    names: list[str],
    series: list[str],
    counts: Integers,
    colours: list[str] | None = None,
) -> None:
    """Series with no colours of their own take those of classes."""
    area = Area(top, LEFT, top + _CHART_ROWS - 1, right)
    shown, most = counts[:MOST_BARS].astype(float), theme.CLASS_LOOKS
    title += f" (the first {MOST_BARS})" * (len(names) > MOST_BARS)
    axis = Axis("Rows", np.append(0, shown.sum(axis=1)), whole_steps=True)
    bars = Bars(page, area, title, layout.cluster_labels(names)[:MOST_BARS], axis, is_stacked=True)
    ranked = np.argsort(-shown.sum(axis=0), kind="stable")
    brief = brief_names(series, 30)
    for place, at in enumerate(np.sort(ranked[:most])):
        bars.add(brief[at], shown[:, at], colours[at] if colours else theme.class_colour(place))
    if len(ranked) > most:
        bars.add("Others", shown[:, ranked[most:]].sum(axis=1), _OTHERS)
    bars.show_legend()
