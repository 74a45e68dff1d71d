"""Self-organising maps: their training, and the result."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from xl_kmeans.analysis.assignment import Assignment, Integers, frozen
from xl_kmeans.analysis.choosing.sample import Sample
from xl_kmeans.analysis.clustering import Clustering, Index, Method, RowColumns
from xl_kmeans.analysis.measuring.space import Space
from xl_kmeans.analysis.result import aligned, attributes
from xl_kmeans.analysis.steps import Step, Steps
from xl_kmeans.engine import som
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.randomness import Branch, new_stream
from xl_kmeans.engine.search.solution import Solution
from xl_kmeans.engine.seeding import Start, starting_centres
from xl_kmeans.errors import InputError
from xl_kmeans.settings import Settings
from xl_kmeans.settings.methods.som import MapSettings
from xl_kmeans.tables.identity import names_of_rows
from xl_kmeans.wording import brief_names, counted, first_words, percent

_USUAL_RATE, _LINES = 0.5, 3
_LONGEST_LINE = 28


def run_map(
    space: Space, k: int, start: Floats | None, settings: MapSettings
) -> tuple[Settings, Solution]:
    points, shape = space.points, cast(tuple[int, int], settings.shape)
    stream = new_stream(settings.seed, Branch.MAP)
    radius = settings.radius or max(max(shape) / 2, settings.final_radius)
    if start is None and settings.start is None:
        start = som.flat_start(points, shape)
    elif start is None:
        some = starting_centres(points, min(k, len(points)), Start(settings.start), stream)
        start = np.resize(some, (k, some.shape[1]))
    radii = som.shrinking(radius, min(radius, settings.final_radius), settings.epochs)
    if settings.training == "online":
        rate, rows = settings.learning_rate or _USUAL_RATE, Sample.of(space).rows
        settings = replace(settings, learning_rate=rate)
        run = som.online_map(points, start, shape, [radius, *radii], rate, rows, stream)
    elif settings.learning_rate is not None:
        raise InputError("Batch training has no learning_rate. Add training=online to use one.")
    else:
        run = som.batch_map(points, start, shape, radii)
    return replace(settings, radius=radius), Solution(run)


def _mean_distance(state: Assignment) -> float:
    return state.dissimilarity / float(state.space.points.weights.sum())


class _Epochs(Steps):
    name = "Epoch"
    are_free = True
    total_name = "Quantisation error"

    def total(self, step: Step) -> float:
        return _mean_distance(step)

    def caption(self, step: Step) -> str:
        drawn = "the rows draw their nearest unit, and its neighbours, towards them"
        if step.iteration == 1:
            return f"{drawn}."
        return f"{drawn}; {counted(step.moved, 'row')} changed unit."


class MapFit(Clustering):
    """A self-organising map. Its clusters are the units, numbered row by row; some may be empty."""

    method = Method(run_map, _Epochs, "unit")
    settings: MapSettings
    _can_be_stored = False

    def __str__(self) -> str:
        grid = {str(at): [f"{size:,}" for size in each] for at, each in enumerate(self.hits.T)}
        lines = "Rows in each unit:", *aligned(grid)[1:], *self._afterword()
        return "\n".join([self.finding, "", *lines])

    @property
    def shape(self) -> tuple[int, int]:
        return cast(tuple[int, int], self.settings.shape)

    @cached_property
    def positions(self) -> Integers:
        """(rows, 2): the row and column of each row's unit, from 1; 0 if it was left out."""
        places = np.column_stack(np.divmod(self.labels - 1, self.shape[1])) + 1
        return frozen(np.where(self.labels[:, None] > 0, places, 0))

    @property
    def hits(self) -> Integers:
        """The rows in each unit, laid out as the map."""
        return self.sizes.reshape(self.shape)

    @cached_property
    def neighbour_distances(self) -> Floats:
        """The U-matrix: each unit's mean distance to those above, below and beside it."""
        places = np.column_stack(np.divmod(np.arange(self.k), self.shape[1]))
        is_beside = np.abs(places[:, None] - places).sum(axis=2) == 1
        sums = np.where(is_beside, self.centre_distances, 0).sum(axis=1)
        return frozen((sums / np.maximum(1, is_beside.sum(axis=1))).reshape(self.shape))

    @property
    def quantization_error(self) -> float:
        """The mean distance from a row to its unit, in scaled units."""
        return _mean_distance(self)

    @cached_property
    def topographic_error(self) -> float:
        return som.topographic_error(self.space.points, self._members, self._centres, self.shape)

    @property
    def indices(self) -> list[Index]:
        return [
            Index(
                "Quantisation error",
                self.quantization_error,
                "The mean distance from a row to its unit. It falls as the map grows.",
            ),
            Index(
                "Topographic error",
                self.topographic_error,
                "The share of rows whose two nearest units do not touch.",
            ),
        ]

    @property
    def finding(self) -> str:
        rows = counted(int(self.sizes.sum()), self.space.row_noun)
        if self.k == 1:
            return f"The map has only one unit, which holds the {rows}."
        used = "all" if self.sizes.all() else f"{np.count_nonzero(self.sizes):,}"
        return (
            f"The {rows} land on {used} of the {counted(self.k, 'unit')}, which explain "
            f"{percent(self.variance_explained)} of the variance. For "
            f"{percent(1 - self.topographic_error)} of them, the two nearest units touch."
        )

    def to_dict(self) -> dict[str, Any]:
        own = attributes(self, "shape", "positions", "quantization_error", "topographic_error")
        return super().to_dict() | own

    def row_columns(self, is_brief: bool = False) -> RowColumns:
        places = {
            "Map unit": self.labels,
            "Map row": self.positions[:, 0],
            "Map column": self.positions[:, 1],
        }
        if is_brief:
            return places
        before = {"Cluster before": self.moves.before} if self.moves else {}
        return {**places, "Distance": self.distances, **before}

    @cached_property
    def unit_labels(self) -> tuple[str, list[str]]:
        """A heading for the labels, and a label of up to three lines for each unit."""
        if found := self.comparison:
            labels = _commonest(found.classes, found.counts_by_number(self.k))
            return f"The commonest {found.subject} in each unit", labels
        if terms := self.profile.terms:
            return "The terms of each unit", list(map(_lines, terms))
        rows = np.flatnonzero(self.labels)
        rows = rows[np.lexsort((self.distances[rows].round(9), self.labels[rows]))]
        ranks = np.arange(len(rows)) - np.searchsorted(self.labels[rows], self.labels[rows])
        rows = rows[ranks < _LINES]
        names = np.array(names_of_rows(self.table, rows.tolist(), self.space.measures.plan), object)
        mixes = [mix for mix in self.profile.mixes if mix.at is None]
        if mixes and all(name.isdigit() or not name for name in names):
            mix = max(mixes, key=lambda each: float(np.abs(each.scores).mean().round(9)))
            counts = np.nan_to_num(mix.shares) * self.sizes[:, None]
            return f"The commonest {mix.column} in each unit", _commonest(mix.values, counts)
        typical = [_lines(names[self.labels[rows] == unit]) for unit in range(1, self.k + 1)]
        return "The most typical rows of each unit", typical

    @cached_property
    def influences(self) -> list[str]:
        return []


def _lines(texts: Iterable[str]) -> str:
    return "\n".join([first_words(text, _LONGEST_LINE) for text in texts if text][:_LINES])


def _commonest(words: list[str], counts: Floats | Integers) -> list[str]:
    brief = brief_names(words, _LONGEST_LINE)
    ranked = np.argsort(-counts, axis=1, kind="stable")[:, :_LINES]
    return [
        "\n".join(f"{brief[at]} ({row[at]:,.0f})" for at in best if row[at] >= 0.5)
        for row, best in zip(counts, ranked, strict=True)
    ]
