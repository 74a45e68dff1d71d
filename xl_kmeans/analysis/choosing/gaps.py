"""Whether the rows thin out between clusters, as they do between natural groups.

A shorter description is no proof of that. A curved or lopsided cloud is described better in
pieces, and so are the steps of a count or the values of a category.
"""

import math

import numpy as np

from xl_kmeans.analysis.choosing.sample import Sample
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.tables.cells import Positions

# A column with no more values than this is discrete, if its values repeat.
_MOST_STEPS = 12
# A step of more than this many usual steps is a real gap.
_LEAP = 8
_NEIGHBOURS = 3
# Rows are counted in bands of this width, where the two centres are 1 apart.
_BAND = 1 / 3
THIN, WIDE = 0.7, 0.33
"""The crowding between two like normal groups about 3 and 4 standard deviations apart."""


class Gaps:
    def __init__(self, sample: Sample, values: Floats, owners: Positions) -> None:
        """values has a row for each point. owners has the table's column for each of its own."""
        values = values / (np.abs(values).max() or 1)
        self._values, self._owners, self._weights = values, owners, sample.points.weights
        most = min(_MOST_STEPS, sample.rows // 3)
        # For each discrete column of the table: its places in values, and rows a step apart.
        self._discrete = []
        for owner in np.unique(owners):
            places = np.flatnonzero(owners == owner)
            if len(places) > 1:  # the indicators of a category
                self._discrete.append((places, np.diag(np.ptp(values[:, places], axis=0))))
            elif 1 < len(steps := np.unique(values[:, places])) <= most:
                self._discrete.append((places, np.array([[0], [_step(np.diff(steps))]])))

    def are_steps(self) -> bool:
        """Return whether the points are only the steps of one scale, or mixes of a few values."""
        values, owners = self._values, self._owners
        counts = [len(np.unique(values[:, owners == each], axis=0)) for each in np.unique(owners)]
        if values.shape[1] > 1:
            # No column tells them all apart, and most of the possible mixes are there.
            return len(values) > max(counts) and 2 * len(values) > math.prod(counts)
        steps = np.diff(np.sort(values[:, 0]))
        return len(steps) > 1 and bool(steps.max() < 2.5 * steps.min())

    def crowding(self, labels: Indices) -> Floats:
        """Return for each cluster how full its fullest border is, beside the clusters' middles.

        It is 0 where no row lies between, and 1 where one group has been cut.
        """
        members = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
        centres = np.array([np.average(self._values[m], 0, self._weights[m]) for m in members])
        within = np.average(np.square(self._values - centres[labels]), 0, self._weights)
        for places, held in self._discrete:
            within[places] += np.square(np.ptp(held, axis=0)) / 12
        within += 1e-9 * within.mean() + 1e-30
        crowding = np.zeros(len(centres))
        for one, centre in enumerate(centres):
            order = np.argsort(np.square(centres - centre).sum(axis=1), kind="stable")
            for other in order[order != one][:_NEIGHBOURS]:
                points = np.concatenate([members[one], members[other]])
                # Scaling can stretch groups, so that they part best at a slant to this line.
                line = centres[other] - centre
                border = min(
                    self._between(points, centre, line, direction)
                    for direction in (line, line / within)
                )
                crowding[one] = max(crowding[one], border)
        return np.minimum(crowding, 1)

    def _between(self, points: Positions, start: Floats, line: Floats, direction: Floats) -> float:
        """Return the rows halfway between two centres, over those at the emptier of the two."""
        length = line @ direction
        if length == 0:
            return np.inf
        direction = direction / length
        along = (self._values[points] - start) @ direction
        # Each row is spread over one step, so that a step in a single column leaves no gap.
        steps = (np.ptp(held @ direction[places]) for places, held in self._discrete)
        spread = max([1e-6, *steps])

        def rows_at(place: float) -> float:
            edges = place - along + np.array([[-_BAND / 2], [_BAND / 2]])
            low, high = np.clip(edges / spread, -0.5, 0.5)
            return float((self._weights[points] * (high - low)).sum())

        emptier = min(rows_at(0), rows_at(1))
        return rows_at(0.5) / emptier if emptier > 0 else np.inf


def _step(steps: Floats) -> float:
    """Return a column's largest step, which a logarithm may have stretched, unless it is a leap."""
    return float(steps[steps <= _LEAP * np.median(steps)].max())
