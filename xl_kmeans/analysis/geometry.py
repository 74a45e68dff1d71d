"""Distances from points to centres that the user gives, with no fitting and no scaling."""

from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.assignment import Integers
from xl_kmeans.analysis.measuring.matching import given_centres
from xl_kmeans.analysis.measuring.space import build_space
from xl_kmeans.engine.distance import all_costs, nearest
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.errors import InputError
from xl_kmeans.settings import Settings
from xl_kmeans.tables.measures import column_values, select_measures
from xl_kmeans.tables.table import Table, no_such_column
from xl_kmeans.wording import counted

_MOST_DISTANCES = 10_000_000


class Nearness(NamedTuple):
    labels: Integers
    """For each point its nearest centre, from 1; or 0 if it lacks a number."""
    distances: Floats
    """(points, centres)"""


def nearness(points: Table, centres: Table, metric: str | None) -> Nearness:
    if len(points) * len(centres) > _MOST_DISTANCES:
        raise InputError(
            f"{counted(len(points), 'point')} and {counted(len(centres), 'centre')} make more "
            f"than the limit of {_MOST_DISTANCES:,} distances."
        )
    ours, theirs = _shared_columns(points, centres)
    start = centres.numbers[:, theirs]
    if np.isnan(column_values(points, ours)).any(axis=1).all():
        return Nearness(np.zeros(len(points), np.int64), np.full((len(points), len(start)), np.nan))
    names = [points.names[column] for column in ours]
    settings = Settings.checked(
        {"columns": names, "scale": "none", "metric": metric, "start": start}
    )
    space = build_space(points, select_measures(points, settings), settings)
    located = given_centres(space, start, len(start), "centres")
    distances = space.ruler.distances(all_costs(space.points, located)).T
    labels = space.by_row(nearest(space.points, located).astype(np.int64) + 1, 0)
    return Nearness(labels, np.column_stack([space.by_row(each, np.nan) for each in distances]))


def _shared_columns(points: Table, centres: Table) -> tuple[list[int], list[int]]:
    """Return each table's coordinate columns: by name if both have headers, else by place."""
    theirs = np.flatnonzero(centres.gaps < len(centres)).tolist()
    if not theirs:
        raise InputError("There are no numbers in centres.")
    if points.has_header and centres.has_header:
        # A column that numbers the centres is no coordinate.
        numbering = {centres.named(name) for name in ("Cluster", "Centre", "Center")}
        theirs = [column for column in theirs if column not in numbering] or theirs
        names = [centres.names[column] for column in theirs]
        found = list(map(points.named, names))
        if absent := [name for name, at in zip(names, found, strict=True) if at is None]:
            fault = no_such_column(absent, points.names, passed_over=found)
            raise InputError(f"points does not match centres. {fault}")
        return [at for at in found if at is not None], theirs
    # A column of names is passed over, but an empty one is a coordinate that is missing.
    ours = list(range(len(points.names)))
    if len(ours) != len(theirs):
        ours = [at for at in ours if not (at in points.mixed and points.gaps[at] == len(points))]
    if len(ours) != len(theirs):
        raise InputError(
            f"points has {counted(len(ours), 'column')} of numbers, but centres has {len(theirs)}."
        )
    return ours, theirs
