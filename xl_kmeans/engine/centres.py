"""The centre of each cluster: its mean, its median or its mean direction."""

import numpy as np

from xl_kmeans.engine.machine.chunks import chunk_count, chunk_rows
from xl_kmeans.engine.machine.compiled import Floats, Indices, inlined, kernel
from xl_kmeans.engine.points import Metric, Points
from xl_kmeans.threads import share

# A tally has a row for each cluster: the weighted sum of (row - anchor) in each column, then
# these two. Summing offsets from a nearby anchor keeps the digits of data far from zero.
MASS, COUNT = -2, -1


def new_tallies(points: Points, k: int) -> Floats:
    """Return empty tallies, of shape (chunks, k, columns + 2)."""
    return np.zeros((chunk_count(points.values, k), k, points.values.shape[1] + 2))


@inlined
def add_to_tally(tally: Floats, anchor: Floats, row: Floats, weight: float, sign: float) -> None:
    """Add a row to one cluster's tally, or with a sign of -1 take it out."""
    for column in range(len(anchor)):
        tally[column] += sign * weight * (row[column] - anchor[column])
    tally[MASS] += sign * weight
    tally[COUNT] += sign


@kernel
def _tally_chunks(
    first: int,
    stop: int,
    values: Floats,
    weights: Floats,
    labels: Indices,
    anchors: Floats,
    tallies: Floats,
) -> None:
    for chunk in range(first, stop):
        for row in range(*chunk_rows(chunk, len(tallies), len(values))):
            label = labels[row]
            add_to_tally(tallies[chunk, label], anchors[label], values[row], weights[row], 1.0)


def tally_clusters(points: Points, labels: Indices, anchors: Floats) -> Floats:
    tallies = new_tallies(points, len(anchors))
    arguments = points.values, points.weights, labels, anchors, tallies
    share(_tally_chunks, len(tallies), 4 * points.values.size, *arguments)
    return np.asarray(tallies.sum(axis=0))


def means(points: Points, labels: Indices, anchors: Floats) -> Floats:
    """Return the clusters' weighted means, measured from anchors. An empty one keeps its anchor."""
    return tallied_means(tally_clusters(points, labels, anchors), anchors)


def tallied_means(tally: Floats, anchors: Floats) -> Floats:
    return anchors + tally[:, :MASS] / np.where(tally[:, MASS] > 0, tally[:, MASS], 1)[:, None]


@kernel
def _median_columns(
    first: int,
    stop: int,
    values: Floats,
    weights: Floats,
    order: Indices,
    labels: Indices,
    mass: Floats,
    centres: Floats,
) -> None:
    passed = np.empty(len(mass))
    for column in range(first, stop):
        passed.fill(0.0)
        for row in order[column]:
            label = labels[row]
            half, rounding = mass[label] / 2, mass[label] * 1e-12
            before = passed[label]
            passed[label] += weights[row]
            if before < half - rounding <= passed[label]:
                centres[label, column] = values[row, column]
            elif abs(before - half) <= rounding:
                centres[label, column] += (values[row, column] - centres[label, column]) / 2


def medians(points: Points, labels: Indices, k: int) -> Floats:
    """Return the weighted medians, halfway between two values that split a cluster evenly."""
    values, weights = points.values, points.weights
    centres = np.empty((k, values.shape[1]))
    mass = np.bincount(labels, weights, k)
    arguments = values, weights, points.column_order, labels, mass, centres
    share(_median_columns, values.shape[1], 20 * values.size, *arguments)
    return centres


@kernel
def directions(vectors: Floats, fallback: Floats) -> Floats:
    """Return the vectors at length 1, or the fallback where opposite rows have cancelled out."""
    found = np.empty(vectors.shape)
    for row in range(len(vectors)):
        length = 0.0
        for column in range(vectors.shape[1]):
            length += vectors[row, column] * vectors[row, column]
        length = np.sqrt(length)
        for column in range(vectors.shape[1]):
            is_lost = not length > 1e-12
            found[row, column] = fallback[row, column] if is_lost else vectors[row, column] / length
    return found


@kernel
def first_members(labels: Indices, k: int) -> Indices:
    """Return the first row of each cluster, or row 0 for an empty one."""
    members, is_found, found = np.zeros(k, np.uint32), np.zeros(k, np.uint32), 0
    for row in range(len(labels)):
        if not is_found[labels[row]]:
            members[labels[row]], is_found[labels[row]] = row, 1
            found += 1
            if found == k:
                break
    return members


def centres_of(points: Points, labels: Indices, anchors: Floats) -> Floats:
    """Return the centres that suit the metric, for clusters that lie near the anchors."""
    if points.manhattan:
        return medians(points, labels, len(anchors))
    centres = means(points, labels, anchors)
    return directions(centres, anchors) if points.metric is Metric.COSINE else centres
