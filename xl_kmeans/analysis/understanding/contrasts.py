"""How each cluster differs from all the rows: in each measure, and in each value of a category."""

from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.assignment import Assignment
from xl_kmeans.engine.columns import moments
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.validity import cross_table
from xl_kmeans.tables.categories import categories_of, category_codes, words_of
from xl_kmeans.tables.roles import Role, column_roles
from xl_kmeans.tables.table import Table, tidy_name

_MOST_VALUES, _MOST_CARRIED = 20, 10


class Mix(NamedTuple):
    column: str
    values: list[str]
    shares: Floats
    """(k, values), of the rows that have a value. NaN for a cluster in which none has."""
    overall: Floats
    at: int | None
    """Its place among the clustered columns, if it is one of them."""

    @property
    def leans(self) -> Floats:
        """As standard_scores, for each value taken as a column of ones and zeros."""
        spread = np.sqrt(np.maximum(0, self.overall * (1 - self.overall)))
        return np.nan_to_num((self.shares - self.overall) / np.where(spread > 1e-9, spread, 1))


def standard_scores(fit: Assignment) -> Floats:
    """(k, columns): from the centre of all rows, in standard deviations. 0 for a category."""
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
    # Rounded, so that the last digits cannot choose between columns that are equally telling.
    return scores.round(9)


def mixes(fit: Assignment) -> list[Mix]:
    """Of the categories that were clustered on, and of those that were carried along."""
    table, measures = fit.table, fit.space.measures
    wanted = {measures.columns[at]: at for at in measures.categories}
    carried = [
        column
        for column, role in enumerate(column_roles(table))
        if role in (Role.TEXT, Role.CODE, Role.YES_NO)
        and column not in measures.columns
        and _has_few_values(table, column)
    ]
    found = []
    for column in sorted([*wanted, *carried[:_MOST_CARRIED]]):
        words = categories_of(table, column)
        codes = category_codes(table, column, words)
        rows = np.flatnonzero((fit.labels > 0) & ~np.isnan(codes))
        if not len(rows):
            continue
        counts = np.zeros((fit.k, len(words)))
        pairs = (each[rows].astype(np.uint32) for each in (fit.labels - 1, codes))
        crossed = cross_table(next(pairs), next(pairs), fit.space.row_weights[rows])
        counts[: len(crossed), : crossed.shape[1]] = crossed
        with np.errstate(invalid="ignore"):
            shares = counts / counts.sum(axis=1, keepdims=True)
        overall = counts.sum(axis=0) / counts.sum()
        found.append(Mix(table.names[column], words, shares, overall, wanted.get(column)))
    return found


def _has_few_values(table: Table, column: int) -> bool:
    """The first rows rule out most columns of names at a glance."""
    first = {tidy_name(table.cell(row, column)).casefold() for row in range(min(len(table), 200))}
    if len(first) > _MOST_VALUES + 5:
        return False
    values = set(map(str.casefold, set(words_of(table, column)))) - {""}
    return 2 <= len(values) <= min(_MOST_VALUES, len(table) / 2)
