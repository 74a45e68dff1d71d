"""How each cluster differs from all the rows: in each measure, and in each value of a category."""

from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.assignment import Assignment
from xl_kmeans.engine.columns import moments
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.validity import cross_table
from xl_kmeans.errors import InputError
from xl_kmeans.limits import MOST_CATEGORIES
from xl_kmeans.tables.categories import NO_VALUE, category_codes, distinct_words, has_two_values
from xl_kmeans.tables.measures import column_values
from xl_kmeans.tables.planning.plan import Use

_ANY_OTHER = "(any other)"


class Mix(NamedTuple):
    column: str
    values: list[str]
    shares: Floats
    """(k, values), of the rows that have a value. NaN for a cluster in which none has."""
    overall: Floats
    at: int | None
    """Its place among the clustered columns, if it is one of them."""

    @property
    def scores(self) -> Floats:
        """The standard score of each value, taken as a column of ones and zeros."""
        spread = np.sqrt(np.maximum(0, self.overall * (1 - self.overall)))
        return np.nan_to_num((self.shares - self.overall) / np.where(spread > 1e-9, spread, 1))


class Average(NamedTuple):
    """A column of amounts that describes the clusters."""

    column: str
    place: int
    """In the table."""
    means: Floats
    """For each cluster, of the rows that have a value. NaN where none has."""
    overall: float
    spread: float
    """The standard deviation of all those rows."""

    @property
    def scores(self) -> Floats:
        """How many standard deviations each cluster's average is from that of all rows."""
        return np.nan_to_num((self.means - self.overall) / (self.spread or 1))


def standard_scores(fit: Assignment) -> Floats:
    """Return how far each centre is from that of all rows, in standard deviations.

    The shape is (k, columns), with 0 for a category.
    """
    space, points = fit.space, fit.space.points
    values = points.values if space.lengths is None else points.values * space.lengths[:, None]
    unit, mass = np.ones(values.shape[1]), points.weights.sum()
    middle = values[0] + moments(values, points.weights, values[0], unit)[0] / mass
    spread = np.sqrt(moments(values, points.weights, middle, unit)[1] / mass)
    scaled = space.scaling.apply(np.vstack([fit.centres, fit.space.overall_centre]))
    scores = np.zeros(fit.centres.shape)
    scores[:, space.scaling.owners(len(fit.columns))] = np.divide(
        scaled[:-1] - scaled[-1], spread, np.zeros((fit.k, len(spread))), where=spread > 0
    )
    scores[:, list(space.measures.categories)] = 0
    for at, treatment in space.scaling.treatments.items():
        if treatment.is_nonlinear:
            scores[:, at] = _tamed_scores(fit, at)
    # Rounded, so that the last digits cannot choose between columns that are equally telling.
    return scores.round(9)


def _tamed_scores(fit: Assignment, at: int) -> Floats:
    """Return the scores of a column's tamed values, since a few large ones drag every average.

    A score is 0 if the plain averages, which the reader sees, lean the other way.
    """
    space, rows = fit.space, np.flatnonzero(fit.labels)
    treated = space.scaling.treatments[at].apply(space.values_of(rows)[:, at])
    clusters, weights = fit.labels[rows] - 1, space.row_weights[rows]
    offsets = treated - np.average(treated, weights=weights)
    offsets /= np.abs(offsets).max()
    offsets /= np.sqrt(np.average(np.square(offsets), weights=weights))
    mass = np.bincount(clusters, weights, fit.k)
    scores = np.bincount(clusters, weights * offsets, fit.k) / np.where(mass > 0, mass, 1)
    agrees = np.sign(scores) == np.sign(fit.centres[:, at] - space.overall_centre[at])
    return np.where(agrees, scores, 0.0)


def averages(fit: Assignment) -> list[Average]:
    """Return each cluster's plain average of the amounts that describe."""
    table, plan, found = fit.table, fit.space.measures.plan, []
    for column in plan.columns_for(Use.DESCRIBE):
        if not plan.lines[column].is_amount or has_two_values(table, column):
            continue
        try:
            values = column_values(table, [column])[:, 0]
        except InputError:  # cells that could be read two ways are shown as they are, in a mix
            continue
        rows = np.flatnonzero((fit.labels > 0) & np.isfinite(values))
        if not len(rows):
            continue
        values, clusters, weights = values[rows], fit.labels[rows] - 1, fit.space.row_weights[rows]
        with np.errstate(invalid="ignore", over="ignore"):
            totals = np.bincount(clusters, weights * values, fit.k)
            means = totals / np.bincount(clusters, weights, fit.k)
            overall = float(np.average(values, weights=weights))
            spread = float(np.sqrt(np.average(np.square(values - overall), weights=weights)))
        found.append(Average(table.names[column], column, means, overall, spread))
    return found


def mixes(fit: Assignment, averaged: list[Average]) -> list[Mix]:
    """Return each cluster's mix of the clustered categories, and of the others that describe."""
    table, measures = fit.table, fit.space.measures
    clustered = {measures.columns[at]: at for at in measures.categories}
    describing = set(measures.plan.columns_for(Use.DESCRIBE)) - {each.place for each in averaged}
    found = []
    for column in sorted([*clustered, *describing]):
        if column in clustered:
            words = measures.categories[clustered[column]]
        else:
            words = distinct_words(table, column)
        codes = category_codes(table, column, words)
        if column in clustered and NO_VALUE in words:
            codes[np.isnan(codes)] = words.index(NO_VALUE)
        elif len(words) > MOST_CATEGORIES:
            words, codes = _commonest(words, codes)
        rows = np.flatnonzero((fit.labels > 0) & ~np.isnan(codes))
        if not len(rows):
            continue
        counts = np.zeros((fit.k, len(words)))
        clusters, values = (each[rows].astype(np.uint32) for each in (fit.labels - 1, codes))
        crossed = cross_table(clusters, values, fit.space.row_weights[rows])
        counts[: len(crossed), : crossed.shape[1]] = crossed
        with np.errstate(invalid="ignore"):
            shares = counts / counts.sum(axis=1, keepdims=True)
        overall = counts.sum(axis=0) / counts.sum()
        found.append(Mix(table.names[column], words, shares, overall, clustered.get(column)))
    return found


def _commonest(words: list[str], codes: Floats) -> tuple[list[str], Floats]:
    """Return the words and their codes, with all but the commonest words merged into one."""
    is_given = ~np.isnan(codes)
    given = codes[is_given].astype(np.intp)
    kept = np.sort(np.argsort(-np.bincount(given), kind="stable")[:MOST_CATEGORIES])
    new_codes = np.full(len(words), len(kept))
    new_codes[kept] = np.arange(len(kept))
    codes[is_given] = new_codes[given]
    return [*(words[at] for at in kept), _ANY_OTHER], codes
