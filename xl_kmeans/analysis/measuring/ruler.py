"""How a fit measures rows: its columns, their scaling and its metric. It holds no rows itself."""

from dataclasses import dataclass

import numpy as np

from xl_kmeans.analysis.measuring.scaling import SAFE_SIZES, Scaling
from xl_kmeans.engine.columns import to_directions
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.points import Metric
from xl_kmeans.tables.cells import Mask
from xl_kmeans.tables.measures import Categories


@dataclass(frozen=True, eq=False)
class Ruler:
    names: list[str]
    """Of the clustered columns."""
    categories: Categories
    scaling: Scaling
    metric: Metric
    fills: Floats | None
    """With missing="mean", what stands in for a gap in each column."""
    table_names: list[str]
    """Of every column in the fitted table, by which new rows with no header are matched."""
    has_header: bool

    @property
    def importance(self) -> dict[str, float] | None:
        """That of each column for which it is not 1, by name, if there is any."""
        if self.scaling.importance is None:
            return None
        pairs = zip(self.names, self.scaling.importance.tolist(), strict=True)
        return {name: number for name, number in pairs if number != 1}

    def locate(self, values: Floats) -> tuple[Floats, Mask]:
        """Return rows in the user's units as points, and a mask of those that can be measured."""
        with np.errstate(all="ignore"):
            scaled = self.scaling.apply(values)
            if self.metric is Metric.COSINE:
                scaled = to_directions(scaled)[0]
            return scaled, np.abs(scaled).max(axis=1, initial=0) < SAFE_SIZES[1] * 1e20

    @property
    def distance_unit(self) -> float:
        """What a distance between points is multiplied by, to report it."""
        return 1.0 if self.metric is Metric.COSINE else self.scaling.distance_unit

    def distances(self, costs: Floats) -> Floats:
        distances = self.metric.distances(costs)
        return distances if self.distance_unit == 1 else distances * self.distance_unit

    def squares(self, total: float) -> float:
        """Return a sum of squared distances between points, as it is reported."""
        return total * self.distance_unit * self.distance_unit
