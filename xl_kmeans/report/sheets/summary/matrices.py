"""The Summary's tables with a column for each cluster: the heat map, the mixes, the distances."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.formats import (
    Format,
    centre_columns,
    described_cells,
    distance_units,
    rounded_format,
)
from xl_kmeans.draft import Page
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.report import layout, theme
from xl_kmeans.report.layout import LEFT
from xl_kmeans.report.theme import PERCENT, figures
from xl_kmeans.tables.addresses import Area

_BESIDE, _FIRST_CLUSTER = LEFT + 2, LEFT + 4
_MOST_VALUES, _MOST_FOR_DISTANCES = 12, 30


class _Line(NamedTuple):
    label: str
    beside: Any
    """A figure that goes with the label."""
    cells: Sequence[Any]
    format: Format
    heat: Floats
    beside_code: str = PERCENT


def write_matrices(page: Page, row: int, gap: int, right: int, fit: Clustering) -> int:
    places = [place for place in range(_FIRST_CLUSTER, right + 1) if place != gap + 1]
    tables = (
        ("Heat map of the centroids", theme.HEAT_KEY, "Column", "Variance explained"),
        ("Averages of other columns", "They were not clustered on.", "Column", "All rows"),
        ("Mix of the categories", "The share of each cluster's rows.", "Value", "All rows"),
        ("Distances between the centres", f"In {distance_units(fit)}.", "From", ""),
    )
    contents = _centroids(fit), _averages(fit), _mixes(fit), _distances(fit)
    for (heading, remark, *titles), found in zip(tables, contents, strict=True):
        if lines := list(found):
            row = layout.aside(page, layout.heading(page, row, heading), right, remark)
            needed = max(line.format.width for line in lines)
            for place in places:
                column, beside = (gap + 1, page.width(gap)) if place == gap else (place, 0)
                page.widen(column, needed - beside)
            # As many bands of clusters as the width of the page needs.
            for first in range(0, fit.k, len(places)):
                band = dict(zip(range(first, fit.k), places, strict=False))
                row = _write_band(page, row, titles, lines, band, gap) + 1
    return row


def _write_band(
    page: Page, top: int, titles: list[str], lines: list[_Line], band: dict[int, int], gap: int
) -> int:
    def put(row: int, cluster: int, cell: Any, style: Any) -> None:
        place = band[cluster]
        page.put(row, place, cell, replace(style, align="center"))
        if place == gap:
            page.put(row, gap + 1, None, style)
            page.merge(Area(row, gap, row, gap + 1))

    def label(row: int, texts: Sequence[Any], styles: Sequence[Any]) -> None:
        layout.words(page, Area(row, LEFT, row, LEFT + 1), texts[0], styles[0])
        page.put(row, _BESIDE, texts[1], styles[1])
        page.put(row, _BESIDE + 1, None, styles[1])
        page.merge(Area(row, _BESIDE, row, _BESIDE + 1))

    label(top, titles, [layout.WORDS_HEADER, replace(theme.CENTRED_HEADER, wrap=False)])
    for cluster in band:
        put(top, cluster, cluster + 1, theme.badge(cluster + 1, len(lines[0].cells)))
    for row, line in enumerate(lines, top + 1):
        quiet = replace(figures(line.beside_code), colour=theme.GREY, align="center")
        label(row, [line.label, line.beside], [layout.WORDS, quiet])
        for cluster in band:
            style = theme.heat_shaded(figures(line.format.code), line.heat[cluster])
            put(row, cluster, line.cells[cluster], style)
    return top + 1 + len(lines)


def _centroids(fit: Clustering) -> Iterator[_Line]:
    shares = fit.variance_explained_by_column
    for column in sorted(centre_columns(fit), key=lambda each: -shares[each.at].round(9)):
        cells, heat = column.cells(fit.centres[:, column.at]), fit.profile.scores[:, column.at]
        yield _Line(column.name, shares[column.at], cells, column.format, heat)


def _averages(fit: Clustering) -> Iterator[_Line]:
    for each in fit.profile.averages:
        cells, shown = described_cells(fit.table, each.place, np.append(each.means, each.overall))
        yield _Line(each.column, cells[-1], cells[:-1], shown, each.scores, shown.code)


def _mixes(fit: Clustering) -> Iterator[_Line]:
    for mix in fit.profile.mixes:
        ranked, shown = np.argsort(-mix.overall, kind="stable"), Format(PERCENT, 6)
        for at in np.sort(ranked[:_MOST_VALUES]):
            shares, label = mix.shares[:, at].tolist(), f"{mix.column}: {mix.values[at]}"
            yield _Line(label, mix.overall[at], shares, shown, mix.scores[:, at])
        if len(rest := ranked[_MOST_VALUES:]):
            shares, label = mix.shares[:, rest].sum(axis=1).tolist(), f"{mix.column}: any other"
            yield _Line(label, mix.overall[rest].sum(), shares, shown, np.zeros(fit.k))


def _distances(fit: Clustering) -> Iterator[_Line]:
    if 1 < fit.k <= _MOST_FOR_DISTANCES:
        apart = fit.centre_distances + np.diag(np.full(fit.k, np.nan))
        shown = rounded_format(np.append(apart, 0))
        for number, (name, row) in enumerate(zip(fit.names, apart, strict=True), 1):
            yield _Line(f"{number}. {name}", None, row.tolist(), shown, np.zeros(fit.k))
