"""The worksheet functions that report on one K-means fit."""

from itertools import chain
from typing import Any

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.functions.arguments import Rows
from xl_kmeans.functions.fits import Fitted, fit_function
from xl_kmeans.tables.addresses import SHEET_COLUMNS


@fit_function
def assign(fitted: Fitted) -> Rows:
    """The cluster of each row, from 1 to k, lined up with the data. A row that was left out gets
    an empty cell."""
    return fitted.by_row({"Cluster": fitted.fit.labels})


@fit_function
def notes(_fitted: Fitted) -> Rows:
    """KMEANS_ASSIGN with show=notes: what was clustered, what was left out and why, and whether
    one column, skew or outliers decide the result. Or else why those arguments give an error."""
    return []


@fit_function
def centroids(fitted: Fitted) -> Rows:
    """The centre of each cluster in the data's own units: a row for each, in the order of their
    numbers, under a header if the data has one."""
    fit = fitted.fit
    return [*([fit.columns] if fit.table.has_header else []), *fit.centroid_rows]


@fit_function
def distance(fitted: Fitted) -> Rows:
    """The distance from each row to the centre of its cluster, in scaled units, lined up with the
    data."""
    return fitted.by_row({"Distance": fitted.fit.distances})


@fit_function
def summary(fitted: Fitted) -> Rows:
    """A table of each cluster's rows, share, centroid and sum of squares (in scaled units), and
    a last line for all the rows."""
    fit = fitted.fit
    total = int(fit.sizes.sum())
    with np.errstate(over="ignore"):
        squares = fit.space.row_weights * np.square(np.nan_to_num(fit.distances))
    sums = np.bincount(fit.labels, squares, fit.k + 1)[1:]
    clusters = zip(fit.sizes.tolist(), fit.centroid_rows, sums, strict=True)
    return [
        ["Cluster", "Rows", "Share", *fit.columns, "Sum of squares"],
        *(
            [number, size, size / total, *centre, _figure(sse)]
            for number, (size, centre, sse) in enumerate(clusters, 1)
        ),
        [
            "All rows",
            total,
            1,
            *fit.space.as_cells(fit.space.overall_centre[None])[0],
            _figure(fit.sse),
        ],
    ]


@fit_function
def steps(fitted: Fitted) -> Rows:
    """A row for each iteration: the sum of squares, the dissimilarity, the rows that moved and
    every centre. Improvements found by the search follow. The last row is the answer."""
    fit = fitted.fit
    header = ["Iteration", "Sum of squares", "Dissimilarity", "Rows moved"]
    header += [f"{name} {number}" for number in range(1, fit.k + 1) for name in fit.columns]
    if len(header) >= SHEET_COLUMNS:
        raise InputError(f"The centres need {len(header):,} columns, more than a sheet has.")
    return [
        [*header, "Kind"],
        *(
            [
                *(step.iteration, _figure(step.sse), _figure(step.dissimilarity), step.moved),
                *chain.from_iterable(step.centroid_rows),
                "improvement" if step.is_improvement else "iteration",
            ]
            for step in fit.steps
        ),
    ]


def _figure(value: Any) -> Any:
    """A cell cannot hold an infinity."""
    return float(value) if np.isfinite(value) else "too large"
