"""A clustering of the distinct rows in canonical order, from which seeded samples are drawn."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.assignment import Assignment
from xl_kmeans.analysis.choosing.sample import Sample
from xl_kmeans.analysis.measuring.space import build_space
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.points import Points
from xl_kmeans.engine.randomness import Stream, new_stream, uniforms
from xl_kmeans.settings import Settings
from xl_kmeans.tables.cells import Mask, Positions


class Drawn(NamedTuple):
    places: Positions
    points: Points
    """Reweighted, to stand for all of them."""
    labels: Indices
    copies: Floats


class Grouping:
    def __init__(self, fit: Assignment, settings: Settings) -> None:
        self.fit, self.settings, self.space = fit, settings, fit.space
        if settings.has_given_centres:  # such a fit keeps the rows in the table's order
            self.space = build_space(fit.table, fit.space.measures, replace(settings, start=None))
        self.points = self.space.points
        self.rows = self.space.row_of_point
        self.labels = (fit.labels[self.rows] - 1).astype(np.uint32)
        """From 0, in the order of the clusters' numbers."""

    @cached_property
    def copies(self) -> Floats:
        """How many rows each point stands for."""
        return Sample.of(self.space).copies

    def stream(self, branch: int) -> Stream:
        return new_stream(self.settings.seed, branch)

    def chances(self, most: int, fewest: int) -> Floats:
        """Return each point's chance in a sample of most, with at least fewest from a cluster."""
        if len(self.points) <= most:
            return np.ones(len(self.points))
        weights = self.points.weights
        mass = np.bincount(self.labels, weights)
        quotas = np.maximum(fewest, most * mass / mass.sum())
        # The second term keeps a cluster's light rows in play beside one very heavy row.
        each = fewest / np.bincount(self.labels)[self.labels]
        chances: Floats = np.maximum(weights * quotas[self.labels] / mass[self.labels], each)
        return np.minimum(1, chances)

    def drawn(self, most: int, stream: Stream, always: Mask | None = None) -> Drawn:
        """Return a random sample that has rows of every cluster, and those marked in always."""
        chances = self.chances(most, fewest=40)
        if always is not None:
            chances[always] = 1
        places = np.flatnonzero(uniforms(stream, len(chances)) < chances)
        weights = self.points.weights[places] / chances[places]
        points = Points(self.points.values[places], weights, self.points.metric)
        return Drawn(places, points, self.labels[places], self.copies[places] / chances[places])
