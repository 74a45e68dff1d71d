"""Kohonen's self-organising map: a grid of units, in which neighbours come to hold similar rows.

Units are counted along each row of the grid in turn, from 0.
"""

import math
from itertools import pairwise

import numpy as np

from xl_kmeans.engine.centres import MASS, directions, tally_clusters
from xl_kmeans.engine.distance import CLEARLY_LESS, nearest, next_nearest
from xl_kmeans.engine.lloyd.run import Run, run_ending_at
from xl_kmeans.engine.machine.compiled import Floats, Indices, kernel
from xl_kmeans.engine.points import Metric, Points
from xl_kmeans.engine.randomness import Stream, uniforms
from xl_kmeans.engine.subspace import principal_axes

Shape = tuple[int, int]

_LAST_RATE = 0.02
"""The last learning rate, as a share of the first."""
# While the neighbourhood is this wide, a few rows for each unit steer it as well as all would.
_WIDE_RADIUS, _ROWS_A_UNIT = 1.0, 30


def flat_start(points: Points, shape: Shape) -> Floats:
    """Return units spread over the rows' principal plane, the longer side along the first axis."""
    middle, axes, variances = principal_axes(points.values, points.weights)
    sides = [np.linspace(-1.5, 1.5, count) if count > 1 else np.zeros(1) for count in shape]
    places = np.stack(np.meshgrid(*sides, indexing="ij"), axis=-1).reshape(-1, 2)
    places = places if shape[0] > shape[1] else places[:, ::-1]
    # Rounded, so that the last digits of the decomposition do not steer the training.
    size = math.sqrt(variances[0]) or 1.0
    offsets = np.einsum("ua,ca->uc", places * np.sqrt(variances[:2]) / size, axes).round(9) * size
    return np.asarray(middle + offsets)


def shrinking(first: float, last: float, epochs: int) -> Floats:
    """Return the radius at the end of each epoch. The final third of them use the last radius."""
    steps = max(1, math.ceil(2 * epochs / 3))
    return np.append(np.geomspace(first, last, steps + 1)[1:], np.full(epochs - steps, last))


def batch_map(points: Points, start: Floats, shape: Shape, radii: Floats) -> Run:
    """Train in batches: each unit moves to the mean of the rows, weighted by grid distance."""
    every = len(points) // max(2_000, _ROWS_A_UNIT * len(start))
    units, path, some = start, [], points
    if every > 1 and points.values.shape[1] > 1:  # one column is sorted, and is used whole
        heavy = points.weights > 2 * points.weights.mean()
        factors = np.where(np.arange(len(points)) % every == 0, every, 0)
        weights = points.weights * np.where(heavy, 1, factors)
        some = Points(points.values[weights > 0], weights[weights > 0], points.metric)
    for radius in radii:
        rows = some if radius > max(_WIDE_RADIUS, radii[-1]) else points
        origin = np.tile(units[0], (len(units), 1))
        tally = tally_clusters(rows, nearest(rows, units), origin)[:, : MASS + 1]
        down, across = (_nearness(count, radius) for count in shape)
        spread = np.einsum("ia,abc->ibc", down, tally.reshape(*shape, -1))
        spread = np.einsum("jb,ibc->ijc", across, spread).reshape(len(units), -1)
        offsets = np.divide(
            spread[:, :-1], spread[:, -1:], units - origin, where=spread[:, -1:] > 1e-200
        )
        units = _on_metric(points, origin + offsets, units)
        path.append((units, units))
    return run_ending_at(points, start, path, converged=True)


def online_map(
    points: Points,
    start: Floats,
    shape: Shape,
    radii: list[float],
    rate: float,
    count: int,
    stream: Stream,
) -> Run:
    """Train row by row. Each epoch takes count rows in random order, as the radius shrinks."""
    units, path = start, []
    running = np.cumsum(points.weights)
    rates = np.geomspace(rate, rate * _LAST_RATE, len(radii))
    for epoch, ends in enumerate(pairwise(radii)):
        marks = (np.arange(count) + uniforms(stream, 1)) * running[-1] / count
        order = np.searchsorted(running[:-1], marks, "right")[np.argsort(uniforms(stream, count))]
        schedule = np.geomspace(rates[epoch], rates[epoch + 1], count), np.geomspace(*ends, count)
        units = _on_metric(points, trained(points.values[order], units, shape, *schedule), units)
        path.append((units, units))
    return run_ending_at(points, start, path, converged=True)


def trained(rows: Floats, units: Floats, shape: Shape, rates: Floats, radii: Floats) -> Floats:
    """Return the units after each row in turn has moved its nearest unit and the neighbours."""
    by_column = np.array(units.T, order="C")
    _train(rows, by_column, shape[0], shape[1], rates, radii)
    return np.ascontiguousarray(by_column.T)


@kernel
def _train(
    rows: Floats, units: Floats, height: int, width: int, rates: Floats, radii: Floats
) -> None:
    """Train the units in place. They lie along the last axis, so inner loops run across them."""
    costs, step_sizes = np.empty(height * width), np.empty(height * width)
    gaussian = np.empty(max(height, width))
    for step in range(len(rows)):
        costs.fill(0.0)
        for column in range(len(units)):
            value, weights = rows[step, column], units[column]
            for unit in range(len(costs)):
                costs[unit] += (value - weights[unit]) ** 2
        winner = 0
        for unit in range(len(costs)):
            if costs[unit] < costs[winner] * CLEARLY_LESS:
                winner = unit
        for apart in range(len(gaussian)):
            exponent = apart**2 / (2 * radii[step] ** 2)
            gaussian[apart] = math.exp(-exponent) if exponent < 100 else 0.0
        for down in range(height):
            row_rate = rates[step] * gaussian[abs(down - winner // width)]
            for across in range(width):
                step_sizes[down * width + across] = (
                    row_rate * gaussian[abs(across - winner % width)]
                )
        for column in range(len(units)):
            value, weights = rows[step, column], units[column]
            for unit in range(len(costs)):
                weights[unit] += step_sizes[unit] * (value - weights[unit])


def topographic_error(points: Points, labels: Indices, units: Floats, shape: Shape) -> float:
    """Return the share of rows whose two nearest units do not touch, by a side or a corner."""
    if len(units) == 1:
        return 0.0
    pair = (
        np.divmod(each.astype(np.intp), shape[1])
        for each in (labels, next_nearest(points, labels, units))
    )
    is_apart = np.abs(np.subtract(next(pair), next(pair))).max(axis=0) > 1
    return float(np.average(is_apart, weights=points.weights))


def _nearness(count: int, radius: float) -> Floats:
    """Return the Gaussian weight between each two places along one side of the grid."""
    apart = np.arange(count)[:, None] - np.arange(count)
    return np.asarray(np.exp(-np.minimum(np.square(apart / radius) / 2, 300)))


def _on_metric(points: Points, units: Floats, before: Floats) -> Floats:
    return directions(units, before) if points.metric is Metric.COSINE else units
