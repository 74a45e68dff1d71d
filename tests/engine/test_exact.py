from itertools import combinations

import ckmeans
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xl_kmeans as xk
from tests.support.samples import blobs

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


def long_column(seed):
    random = np.random.default_rng(seed)
    count = int(random.integers(1_500, 30_000))
    return [
        random.normal(size=count),
        random.standard_cauchy(count),
        random.lognormal(0, 3, count),
        random.integers(9, size=count) * 50 + random.normal(size=count),
        np.arange(count) * 1.0,
        np.append(random.random(count) + 1e6, [-1e12, 3e9]),
    ][seed % 6], int(random.choice([2, 3, 5, 11, 40]))


@pytest.mark.parametrize("seed", range(24))
def test_equals_ckmeans_on_columns_long_enough_for_bounds(seed):
    values, k = long_column(seed)
    expected = sum(interval_cost(group, "euclidean") for group in ckmeans.ckmeans(values, k))
    fit = xk.kmeans(values, k)
    assert fit.sse <= expected * (1 + 1e-9)
    if seed % 6 < 5:  # beside far outliers, ckmeans loses the digits that it needs
        assert fit.sse == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("seed", range(100, 112))
def test_the_bounds_never_rule_out_the_best_cuts(seed, metric, monkeypatch):
    values, k = long_column(seed)
    weights = np.random.default_rng(seed).lognormal(0, 2, len(values))

    def total():
        return xk.kmeans(values, k, metric=metric, weights=weights)._solution.answer.total

    found = total()
    monkeypatch.setattr("xl_kmeans.engine.search.exact._FEWEST_PLACES", np.inf)
    assert found == pytest.approx(total(), rel=1e-10)


@pytest.mark.parametrize("separation", [0.5, 300])
def test_the_steps_of_a_long_column_end_at_the_answer(separation):
    fit = xk.kmeans(blobs(8_000, 1, 4, separation), 4)
    assert (fit.steps[-1].labels == fit.labels).all()
    assert fit.steps[-1].sse == fit.sse
    assert all(step.moved for step in fit.steps if step.is_improvement)
    assert np.corrcoef(fit.steps[-2].labels, fit.labels)[0, 1] > 0.9


def test_weights_that_drown_the_digits_still_give_no_worse_than_the_shown_run():
    random = np.random.default_rng(0)
    values = random.integers(7, size=6_000) * 1e3 + random.normal(size=6_000) * 1e-6
    fit = xk.kmeans(values, 60, weights=np.where(random.random(6_000) < 0.5, 1, 1e12))
    assert fit.sse <= min(step.sse for step in fit.steps) * (1 + 1e-9)


def test_values_that_scaling_rounds_together_are_refused():
    with pytest.raises(xk.InputError, match="distinct row"):
        xk.kmeans(np.r_[1e18 + 128 * np.arange(30_000.0), np.arange(5.0)], 900, scale="log")
