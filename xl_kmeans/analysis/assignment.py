"""One state of a clustering, in the user's terms. Everything is worked out on demand."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.analysis.measuring.space import Space
from xl_kmeans.engine.centres import means
from xl_kmeans.engine.columns import moments
from xl_kmeans.engine.distance import all_costs, next_nearest, own_costs
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.points import Points
from xl_kmeans.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd

Integers = NDArray[np.int64]


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """Return a read-only view, so that a caller cannot change the sheets made from a result."""
    view = array.view()
    view.flags.writeable = False
    return view


class Assignment:
    """Rows in clusters, and the clusters' centres."""

    def __init__(
        self, space: Space, centres: Floats, members: Indices, numbers: Integers, are_free: bool
    ) -> None:
        """Hold one state. are_free means that a centre need not be the average of its rows."""
        # Free centres are averages too, with weights of their own, unless the scale is nonlinear.
        self._shows_averages = space.is_nonlinear or not are_free
        self.space = space
        self._centres = centres
        self._members = members
        self._numbers = numbers
        """The cluster number that the user sees for each of the engine's centres."""

    @property
    def k(self) -> int:
        return len(self._centres)

    @property
    def table(self) -> Table:
        return self.space.table

    @property
    def columns(self) -> list[str]:
        """The names of the columns that were clustered on."""
        return list(self.space.names)

    @cached_property
    def labels(self) -> Integers:
        """One for each row of the table: 1 to k, or 0 for a row that was left out."""
        return frozen(self.space.by_row(self._numbers.take(self._members), 0))

    @cached_property
    def sizes(self) -> Integers:
        """How many rows each cluster has."""
        return frozen(np.bincount(self.labels, minlength=self.k + 1)[1:])

    @cached_property
    def centres(self) -> Floats:
        """(k, columns): the centroids in the user's units, as an array.

        For a category it holds the place of the commonest value, in alphabetical order.
        """
        return frozen(self._unnumbered_centres[np.argsort(self._numbers)])

    @cached_property
    def _unnumbered_centres(self) -> Floats:
        if self._shows_averages:
            return self.space.averages(self._centres, self._members)
        return self.space.in_user_units(self._centres, self._members)

    @property
    def centroid_rows(self) -> list[list[Any]]:
        """The centroids as cells, with the commonest value of each category."""
        return self.space.as_cells(self.centres)

    @property
    def centroids(self) -> "pd.DataFrame":
        """A row for each cluster, in the user's units."""
        import pandas as pd

        index = pd.RangeIndex(1, self.k + 1, name="Cluster")
        return pd.DataFrame(self.centroid_rows, index, self.columns)

    @cached_property
    def distances(self) -> Floats:
        """From each row to its centre, in scaled units; NaN for a row that was left out."""
        return frozen(self.space.by_row(self._distances, np.nan))

    @cached_property
    def sse(self) -> float:
        """The weighted sum of the squared distances."""
        with np.errstate(over="ignore"):
            return self.space.points.total(np.square(self._distances))

    @cached_property
    def dissimilarity(self) -> float:
        """The weighted sum of the distances, not squared."""
        return self.space.points.total(self._distances)

    @cached_property
    def next_nearest(self) -> Integers:
        """For each row its nearest cluster but its own; 0 if it was left out, or if k is 1."""
        if self.k == 1:
            return frozen(np.zeros_like(self.labels))
        rivals = self._numbers[next_nearest(self.space.points, self._members, self._centres)]
        return frozen(self.space.by_row(rivals, 0))

    @cached_property
    def centre_distances(self) -> Floats:
        """(k, k), in scaled units."""
        centres = self._centres[np.argsort(self._numbers)]
        costs = all_costs(Points(centres, np.ones(self.k), self.space.points.metric), centres)
        return frozen(self.space.ruler.distances(costs))

    @property
    def variance_explained(self) -> float:
        """The share of the scaled data's variance that lies between the clusters, from 0 to 1."""
        between, total = self._variances
        return min(1.0, float(between.sum() / total.sum())) if total.any() else 0.0

    @property
    def variance_explained_by_column(self) -> Floats:
        between, total = self._variances
        return np.minimum(1.0, between / np.where(total > 0, total, 1.0))

    @cached_property
    def _variances(self) -> tuple[Floats, Floats]:
        """For each column, the scaled sum of squares between the clusters, and in all."""
        points = self.space.points
        cluster_means = means(points, self._members, self._centres)
        mass = np.bincount(self._members, points.weights, self.k).astype(np.float64)
        middle, unit = np.average(cluster_means, 0, mass), np.ones(points.values.shape[1])
        owners = self.space.scaling.owners(len(self.columns))
        between, total = (
            np.bincount(owners, moments(*each, middle, unit)[1]).astype(np.float64)
            for each in ((cluster_means, mass), (points.values, points.weights))
        )
        return between, total

    @cached_property
    def _costs(self) -> Floats:
        return own_costs(self.space.points, self._members, self._centres)

    @cached_property
    def _distances(self) -> Floats:
        return self.space.ruler.distances(self._costs)


def fitted_centres(assignment: Assignment) -> Floats:
    """Return the centres that rows are measured from, in the user's units and order."""
    centres = assignment.space.in_user_units(assignment._centres, assignment._members)
    return centres[np.argsort(assignment._numbers)]


def variances(assignment: Assignment) -> tuple[Floats, Floats]:
    """Return each column's scaled sum of squares between the clusters, and in all."""
    return assignment._variances
