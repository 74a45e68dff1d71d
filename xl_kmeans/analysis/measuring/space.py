"""A table's rows as points for the engine, and the way back to rows and to the user's units."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.analysis.measuring.importance import importance_by_column
from xl_kmeans.analysis.measuring.indicators import fit_mixed_scaling, with_importance
from xl_kmeans.analysis.measuring.notes import notes_on_taming
from xl_kmeans.analysis.measuring.order import MOST_ORDERED, unit_free_order
from xl_kmeans.analysis.measuring.ruler import Ruler
from xl_kmeans.analysis.measuring.scaling import SAFE_SIZES, Scaling, fit_scaling
from xl_kmeans.engine.canonical import distinct_rows
from xl_kmeans.engine.centres import centres_of, first_members
from xl_kmeans.engine.columns import to_directions
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.points import Metric, Points
from xl_kmeans.errors import InputError
from xl_kmeans.settings import Settings
from xl_kmeans.tables.cells import Kind, Mask, Positions, day_of
from xl_kmeans.tables.measures import Measures, select_measures
from xl_kmeans.tables.table import Table
from xl_kmeans.threads import share
from xl_kmeans.wording import counted, duration, figure, quoted


@dataclass(frozen=True, eq=False)
class Space:
    table: Table
    measures: Measures
    scaling: Scaling
    points: Points
    unscaled: Points | None
    """The same points in the user's units, unless the cosine has merged them."""
    point_of_row: Positions | None
    """For each row of the table its point, or -1 if it is left out. None if they are the same."""
    lengths: Floats | None
    """With the cosine metric, how long each point was before it was given length 1."""
    notes: list[str]

    row_noun: ClassVar[str] = "row"

    @cached_property
    def names(self) -> list[str]:
        return [self.table.names[column] for column in self.measures.columns]

    @property
    def shown_columns(self) -> range:
        """The places of the clustered columns that mean something to a reader."""
        return range(len(self.names))

    @property
    def settled(self) -> dict[str, Any]:
        """The settings that the table has decided, as the Summary gives them."""
        return {"columns": ", ".join(self.names)}

    @property
    def is_in_own_units(self) -> bool:
        """Whether its distances are in the units of the user's cells."""
        return bool(self.shown_columns) and not self.scaling.is_scaled

    @cached_property
    def row_weights(self) -> Floats:
        """How much each row of the table counts: 0 if it was left out."""
        measures, weights = self.measures, np.zeros(len(self.table))
        given = 1.0 if measures.weights is None else measures.weights
        weights[measures.rows] = given
        return weights if self.point_of_row is None else np.where(self.point_of_row < 0, 0, weights)

    @cached_property
    def overall_centre(self) -> Floats:
        """The centroid that all the rows would have as one cluster."""
        everyone = np.zeros(len(self.points), np.uint32)
        return np.asarray(self.averages(self.points.values[:1], everyone)[0])

    @property
    def is_one_measure(self) -> bool:
        """Whether there is only one measure, which is not standardised and is clustered exactly."""
        return len(self.measures.columns) == 1 and not self.measures.categories

    def by_row(self, by_point: NDArray[Any], left_out: float) -> NDArray[Any]:
        if self.point_of_row is None:
            return by_point
        points = self.point_of_row
        padded = np.append(by_point, left_out)
        found = np.empty(len(points), padded.dtype)

        def look_up(first: int, stop: int) -> None:
            padded.take(points[first:stop], out=found[first:stop], mode="wrap")

        share(look_up, len(points), 10 * len(points))
        return found

    @cached_property
    def row_of_point(self) -> Positions:
        """For each point, the first row of the table that it stands for."""
        if self.point_of_row is None:
            return np.arange(len(self.points))
        rows = np.empty(len(self.points) + 1, np.intp)
        rows[self.point_of_row[::-1]] = np.arange(len(self.point_of_row))[::-1]
        return rows[:-1]

    def values_of(self, rows: Positions) -> Floats:
        """Return the clustered values of some rows of the table, in the user's units."""
        usable = self.measures.usable
        return self.measures.values[rows if usable is None else np.cumsum(usable)[rows] - 1]

    def averages(self, centres: Floats, labels: Indices) -> Floats:
        """Return each cluster's average of the user's own cells, or for manhattan its median.

        A cluster with no cell in a column shows its centre there.
        """
        k, measures = len(centres), self.measures
        if self.unscaled is not None and measures.filled is None:
            found = _middles(self.unscaled, labels, k)
        else:
            found = self._averages_by_row(labels, k)
        is_empty = np.bincount(labels, minlength=k) == 0
        if (unknown := np.isnan(found) | is_empty[:, None]).any():
            found[unknown] = self.in_user_units(centres, labels)[unknown]
        for at, words in measures.categories.items():
            found[~is_empty, at] = self._commonest(at, len(words), labels, k)[~is_empty]
        return found

    def _averages_by_row(self, labels: Indices, k: int) -> Floats:
        """Average the cells row by row, for points that are directions or have filled gaps."""
        measures, clusters = self.measures, self._clusters_of_values(labels)
        weights = np.ones(len(clusters)) if measures.weights is None else measures.weights
        metric = Metric.MANHATTAN if self.points.manhattan else Metric.EUCLIDEAN
        found = np.full((k, len(measures.columns)), np.nan)
        for at, column in enumerate(measures.values.T):
            is_given = clusters >= 0
            if measures.filled is not None:
                is_given &= ~measures.filled[:, at]
            rows = np.flatnonzero(is_given)
            # In order, so that not even the rounding depends on that of the rows.
            rows = rows[np.lexsort((weights[rows], column[rows]))]
            present, members = np.unique(clusters[rows], return_inverse=True)
            if len(present):
                cells = Points(column[rows, None], weights[rows], metric)
                found[present, at] = _middles(cells, members.astype(np.uint32), len(present))[:, 0]
        return found

    def _clusters_of_values(self, labels: Indices) -> Positions:
        """Return the cluster of each row of the measures, from 0; or -1 if it has none."""
        return self.by_row(labels.astype(np.intp), -1)[self.measures.rows]

    def _commonest(self, at: int, words: int, labels: Indices, k: int) -> Positions:
        """Return a category's commonest value in each cluster; in a tie, the first by alphabet."""
        measures, clusters = self.measures, self._clusters_of_values(labels)
        pairs = (clusters + 1) * words + measures.values[:, at].astype(np.intp)
        weights = np.ones(len(pairs)) if measures.weights is None else measures.weights
        if measures.filled is not None:  # they count only where there is nothing else
            weights = np.where(measures.filled[:, at], 1e-15 * weights, weights)
        counts = np.bincount(pairs, weights, (k + 1) * words).reshape(-1, words)[1:]
        return np.asarray(np.argmax(counts >= counts.max(axis=1, keepdims=True) * (1 - 1e-12), 1))

    @property
    def is_nonlinear(self) -> bool:
        """Whether the scaling or the cosine keeps a centre from being its rows' average."""
        return self.lengths is not None or self.scaling.is_nonlinear

    @cached_property
    def wild_rows(self) -> Mask:
        """Which rows of the table have a value that scale=auto has capped."""
        is_wild = np.zeros(len(self.table), bool)
        if self.scaling.treatments:
            cells = self.scaling.wild_cells(self.measures.values)
            is_wild[self.measures.rows] = cells.any(axis=1)
        return is_wild

    def as_cells(self, values: Floats) -> list[list[Any]]:
        """Return rows or centres as cells, with words in place of the categories' codes."""
        rows = values.tolist()
        for at, words in self.measures.categories.items():
            for row in rows:
                row[at] = words[int(row[at])] if row[at] >= 0 else ""
        return list(rows)

    def in_user_units(self, centres: Floats, labels: Indices) -> Floats:
        return self.scaling.undo(self.lengthened(centres, labels))

    def lengthened(self, centres: Floats, labels: Indices) -> Floats:
        """Return the centres. With the cosine, each gets the mean length of its cluster's rows."""
        if self.lengths is None:
            return centres
        weights, k = self.points.weights, len(centres)
        total_length = np.bincount(labels, weights * self.lengths, k)
        mass, usual = np.bincount(labels, weights, k), np.average(self.lengths, None, weights)
        return np.asarray(
            centres * np.divide(total_length, mass, np.full(k, usual), where=mass > 0)[:, None]
        )

    @cached_property
    def ruler(self) -> Ruler:
        measures, table = self.measures, self.table
        measuring = measures.categories, self.scaling, self.points.metric, measures.fills
        return Ruler(self.names, *measuring, table.names, table.has_header)

    def refusal_of(self, k: int) -> str:
        """Return why the rows cannot form k clusters."""
        distinct = len(distinct_rows(self.points.values, None).values)
        if distinct >= k:
            return f"The rows differ too little, beside the largest values, to form {k} clusters."
        return f"k is {k}, but {self._has_only(distinct)}"

    def _has_only(self, distinct: int) -> str:
        noun = "distinct direction" if self.points.metric is Metric.COSINE else "distinct row"
        return f"the data has {counted(distinct, noun)}, so k is at most {distinct}."

    def as_text(self, at: int, value: float, spread: float) -> str:
        """Return a measure's value as text, in enough digits to show the column's spread."""
        if self.holds_dates(at) and 60 < value < 2_900_000:
            return f"{day_of(value):%Y-%m-%d}"
        if self.holds_durations(at):
            return duration(value)
        if self.holds_percentages(at):
            return figure(100 * value, 100 * spread) + "%"
        return figure(value, spread)

    def holds_percentages(self, at: int) -> bool:
        return self.table.holds_percentages(self.measures.columns[at])

    def holds_durations(self, at: int) -> bool:
        return self.table.holds_durations(self.measures.columns[at])

    def holds_dates(self, at: int) -> bool:
        mixed = self.table.mixed.get(self.measures.columns[at])
        is_words = at in self.measures.categories
        return mixed is not None and mixed.holds_mostly(Kind.DATE) and not is_words


def _middles(points: Points, labels: Indices, k: int) -> Floats:
    return centres_of(points, labels, points.values[first_members(labels, k)])


def space_of(table: Table, settings: Settings) -> Space:
    return build_space(table, select_measures(table, settings), settings)


def build_space(table: Table, measures: Measures, settings: Settings) -> Space:
    metric = Metric(settings.metric)
    values, weights, notes = measures.values, measures.weights, list(measures.notes)
    place: NDArray[Any] | None = None
    if not settings.has_given_centres:
        # Before scaling, so that not even the rounding of a mean depends on the order of rows.
        values, weights, place = distinct_rows(values, weights)
    elif weights is None:
        weights = np.ones(len(values))
    if settings.has_given_centres and settings.scale == "auto":
        # Taming counts distinct rows, and must be the same as in a fit with no start.
        scaling = _scaling_for(table, measures, settings, *distinct_rows(values, weights)[:2])
    else:
        scaling = _scaling_for(table, measures, settings, values, weights)
    notes += notes_on_taming(table, measures, scaling)
    if metric is not Metric.COSINE:
        scaling = scaling.recentred(values)
    scaled, lengths = scaling.apply(values), None
    if settings.scale == "robust":  # the one scaling that sets no bound on an outlier
        is_too_far = np.abs(scaled).max(axis=0) > SAFE_SIZES[1]
        if is_too_far.any():
            at = scaling.owners(values.shape[1])[is_too_far.argmax()]
            name = quoted(table.names[measures.columns[at]])
            raise InputError(f"{name} has a value too far from the rest for scale=robust.")
    if metric is Metric.COSINE:
        scaled, weights, lengths, merged_place = _merge_directions(scaled, weights)
        place = merged_place if place is None else merged_place[place]
        if zero_rows := int((place < 0).sum()):
            notes.append(
                f"Left out {counted(zero_rows, 'row')} with 0 in every scaled column: "
                "cosine distance needs a direction."
            )
    is_unit_free = settings.scale in ("auto", "standard") and scaled.shape[1] > 1
    if is_unit_free and settings.start is None and len(scaled) <= MOST_ORDERED:
        assert place is not None
        order = unit_free_order(Points(scaled, weights, metric))
        scaled, weights = scaled.take(order, axis=0), weights.take(order)
        if lengths is None:
            values = values.take(order, axis=0)
        else:
            lengths = lengths.take(order)
        new_places = np.full(len(order) + 1, -1)  # the last is for rows that have no point
        new_places[order] = np.arange(len(order))
        place = new_places.take(place)
    point_of_row = place
    if measures.usable is not None:
        point_of_row = np.full(len(table), -1)
        point_of_row[measures.usable] = np.arange(len(scaled)) if place is None else place
    points = Points(scaled, weights, metric)
    unscaled = None if metric is Metric.COSINE else Points(values, weights, metric)
    return Space(table, measures, scaling, points, unscaled, point_of_row, lengths, notes)


def _scaling_for(
    table: Table, measures: Measures, settings: Settings, values: Floats, weights: Floats
) -> Scaling:
    importance = importance_by_column(table, measures.columns, settings.importance)
    is_manhattan = settings.metric == "manhattan"
    if measures.categories:
        return fit_mixed_scaling(
            values, weights, settings.scale, measures.categories, importance, is_manhattan
        )
    # Where the whole table is clustered, its size is already known.
    is_moderate = (
        measures.values is table.numbers and SAFE_SIZES[0] < table.magnitude < SAFE_SIZES[1]
    )
    scaling = fit_scaling(values, weights, settings.scale, is_moderate)
    return with_importance(scaling, importance, is_manhattan)


def _merge_directions(scaled: Floats, weights: Floats) -> tuple[Floats, Floats, Floats, Positions]:
    if scaled.shape[1] == 1:
        raise InputError("metric=cosine compares directions, so it needs at least two columns.")
    directions, lengths = to_directions(scaled)
    has_direction = lengths > 0
    if not has_direction.any():
        raise InputError("metric=cosine needs directions, but every scaled row is all zeros.")
    if not has_direction.all():
        directions, lengths, weights = (
            each[has_direction] for each in (directions, lengths, weights)
        )
    merged = distinct_rows(directions, weights)
    place = np.full(len(scaled), -1)
    place[has_direction] = merged.place
    mean_lengths = np.bincount(merged.place, weights * lengths) / merged.weights
    return merged.values, merged.weights, mean_lengths, place
