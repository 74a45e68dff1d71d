"""The search as a scikit-learn estimator. It takes the numbers as they are, and guesses nothing."""

# scikit-learn takes any first argument that is not called X for metadata.
# ruff: noqa: N803

import math
import warnings
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from xl_kmeans.engine.canonical import Distinct, distinct_rows
from xl_kmeans.engine.distance import nearest, own_costs
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.points import Points, TooFewDistinctRowsError
from xl_kmeans.engine.search.exact import MOST_EXACT_CELLS
from xl_kmeans.engine.search.solution import search

try:
    from sklearn.base import (
        BaseEstimator,
        ClassNamePrefixFeaturesOutMixin,
        ClusterMixin,
        TransformerMixin,
    )
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils import check_array, check_random_state, check_scalar
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "xl_kmeans.sklearn needs scikit-learn 1.6 or later. In the folder of xl-kmeans: "
        'pip install ".[sklearn]"'
    ) from error

__all__ = ["KMeans"]

# The defaults of xk.kmeans, so that both give the same clusters.
_SEED, _MAX_ITER = 0, 300
_LARGEST_SEED = 2**32 - 1
# Values between these sizes have squares that neither overflow nor vanish.
_SMALLEST, _LARGEST = 1e-100, 1e100


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """K-means clustering by the search of xl_kmeans, with no scaling.

    Parameters
    ----------
    n_clusters : int, default=8
        The number of clusters.
    random_state : int, RandomState instance or None, default=None
        Seeds the search. None is the same as 0, so the answer always repeats.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
        The centres, sorted by the first feature, then the second, and so on.
    labels_ : ndarray of shape (n_samples,)
        Each row's nearest centre, counted from 0.
    inertia_ : float
        The weighted sum of squared distances from the rows to their centres.
    n_iter_ : int
        The iterations of the run of Lloyd's algorithm that finished the search.
    n_features_in_ : int
        The number of columns.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of the columns, if they are all strings.
    """

    def __init__(
        self, n_clusters: int = 8, *, random_state: int | np.random.RandomState | None = None
    ) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the clusters. A row of weight 0 gets a label, but moves no centre."""
        k = int(check_scalar(self.n_clusters, "n_clusters", Integral, min_val=1))
        seed = _seed(self.random_state)
        values = validate_data(self, X, dtype=np.float64, order="C")
        weights = _checked_weights(sample_weight, len(values))
        if len(values) < k:
            raise ValueError(f"n_samples={len(values)} should be >= n_clusters={k}.")
        # Only the ratios of weights matter, and near 1 their products cannot overflow.
        relative = weights / _power_of_two(weights.max())
        rows = distinct_rows(values[relative > 0], relative[relative > 0])
        centres, self.n_iter_ = _best_centres(rows, k, seed)
        centres = centres[np.lexsort(centres.T[::-1])]
        if len(centres) < k:
            warnings.warn(
                f"Number of distinct clusters ({len(centres)}) found smaller than n_clusters "
                f"({k}), because X has no more distinct rows with a weight above 0.",
                ConvergenceWarning,
                stacklevel=2,
            )
            # A tie goes to the earlier centre, so these copies get no rows.
            centres = np.pad(centres, ((0, k - len(centres)), (0, 0)), mode="edge")
        labels = _labels(values, centres)
        self.cluster_centers_ = centres
        self.labels_ = labels.astype(np.int32)
        self.inertia_ = _inertia(values, weights, labels, centres)
        self._n_features_out = k
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.int32]:
        """Return each row's nearest centre."""
        return _labels(self._checked_rows(X), self.cluster_centers_).astype(np.int32)

    def transform(self, X: ArrayLike) -> Floats:
        """Return the distance from each row to each centre."""
        values, unit = self._checked_rows(X), _safe_unit(self.cluster_centers_)
        return np.asarray(cdist(values / unit, self.cluster_centers_ / unit) * unit)

    def score(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> float:
        """Return minus the inertia of these rows, so that higher is better."""
        values, centres = self._checked_rows(X), self.cluster_centers_
        weights = _checked_weights(sample_weight, len(values))
        return -_inertia(values, weights, _labels(values, centres), centres)

    def _checked_rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "cluster_centers_")
        return np.asarray(validate_data(self, X, dtype=np.float64, order="C", reset=False))


def _seed(random_state: int | np.random.RandomState | None) -> int:
    if random_state is None:
        return _SEED
    if isinstance(random_state, int | np.integer):
        check_scalar(random_state, "random_state", Integral, min_val=0, max_val=_LARGEST_SEED)
        return int(random_state)
    return int(check_random_state(random_state).randint(_LARGEST_SEED, dtype=np.uint32))


def _checked_weights(sample_weight: ArrayLike | None, rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(rows)
    if np.isscalar(sample_weight):
        sample_weight = np.full(rows, sample_weight)
    weights: Floats = check_array(
        sample_weight, dtype=np.float64, ensure_2d=False, input_name="sample_weight"
    )
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, but X has {rows} rows.")
    if weights.min() < 0:
        raise ValueError(f"sample_weight[{np.argmin(weights)}] is negative.")
    if not weights.any():
        raise ValueError("sample_weight is zero for every row.")
    return weights


def _best_centres(rows: Distinct, k: int, seed: int) -> tuple[Floats, int]:
    """Return at most k centres, and the iterations of the last run."""
    count, columns = rows.values.shape
    if count <= k:
        return rows.values, 1
    unit = _safe_unit(rows.values)
    values = rows.values / unit
    if columns == 1 and k * count > MOST_EXACT_CELLS:
        # The exact method would need too much memory. A second column sends it to the search.
        values = np.column_stack([values, np.zeros(count)])
    try:
        run = search(Points(values, rows.weights), k, seed, _MAX_ITER, tol=0.0).answer
    except TooFewDistinctRowsError:
        raise ValueError(
            f"The rows of X differ too little, beside its largest values, to form {k} clusters."
        ) from None
    return run.centres[:, :columns] * unit, len(run.path)


def _labels(values: Floats, centres: Floats) -> Indices:
    unit = _safe_unit(centres)
    return nearest(Points(values / unit, np.ones(len(values))), centres / unit)


def _inertia(values: Floats, weights: Floats, labels: Indices, centres: Floats) -> float:
    # A far row of weight 0 can have an infinite cost, and their product would be NaN.
    counted = weights > 0
    points = Points(values[counted], weights[counted])
    return points.total(own_costs(points, labels[counted], centres))


def _safe_unit(values: Floats) -> float:
    """Return 1, or for extreme values a divisor that lets them be squared."""
    size = max(values.max(), -values.min())
    return 1.0 if size == 0 or _SMALLEST < size < _LARGEST else _power_of_two(size)


def _power_of_two(size: float) -> float:
    """Return the largest power of two up to size. Dividing by it changes no digit."""
    return math.ldexp(0.5, math.frexp(size)[1])
