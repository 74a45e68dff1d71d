from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xl_kmeans as xk

weighted_values = st.dictionaries(st.integers(-40, 40), st.integers(1, 5), min_size=4, max_size=10)


def interval_cost(values, metric):
    if metric == "manhattan":
        return np.abs(values - np.median(values)).sum()
    return np.square(values - values.mean()).sum()


@given(weighted_values, st.integers(1, 4), st.sampled_from(["euclidean", "manhattan"]))
def test_equals_exhaustive_search(counts, k, metric):
    values = np.sort(np.repeat(list(counts), list(counts.values()))).astype(float)
    places = np.flatnonzero(np.diff(values)) + 1
    best = min(
        sum(interval_cost(part, metric) for part in np.split(values, cuts))
        for cuts in combinations(places, k - 1)
    )
    fit = xk.kmeans(list(counts), k, metric=metric, weights=list(counts.values()))
    assert (fit.sse if metric == "euclidean" else fit.dissimilarity) == pytest.approx(best)
    assert (fit.predict(list(counts)) == fit.labels).all()


def test_equals_the_quadratic_method_on_a_long_column():
    values = np.sort(np.random.default_rng(0).lognormal(size=300))
    cost = np.full((301, 301), np.inf)
    for start, stop in combinations(range(301), 2):
        cost[start, stop] = interval_cost(values[start:stop], "euclidean")
    best = cost[0]
    for k in range(2, 20):
        best = (best[:, None] + cost).min(axis=0)
        assert xk.kmeans(values, k).sse == pytest.approx(best[-1], rel=1e-10)


@pytest.mark.parametrize("far", [[1e9], [1e15], [-1e14, 1e13, 2e13], [1e90]])
def test_far_outliers_do_not_blur_the_rest(far):
    near = np.random.default_rng(1).random(200)
    assert xk.kmeans([*near, *far], 7 + len(far)).sse == pytest.approx(xk.kmeans(near, 7).sse)
