from itertools import pairwise, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans

import xl_kmeans as xk
from tests.support.samples import blobs
from tests.support.shared import (
    LABELLED_SETS,
    SHARED,
    finds_every_cluster,
    labelled_set,
    needs_shared,
)
from xl_kmeans.engine.search.separation import is_clear_cut

small_tables = st.lists(
    st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=3, max_size=7, unique=True
)


def total_cost(values, labels, metric):
    groups = [values[labels == label] for label in set(labels)]
    if metric == "manhattan":
        return sum(np.abs(group - np.median(group, axis=0)).sum() for group in groups)
    return sum(np.square(group - group.mean(axis=0)).sum() for group in groups)


@given(small_tables, st.integers(2, 3))
def test_finds_the_optimum_of_exhaustive_search(rows, k):
    values = np.array(rows, float)
    every = (np.array((0, *rest)) for rest in product(range(k), repeat=len(rows) - 1))
    best = min(total_cost(values, labels, "euclidean") for labels in every)
    assert xk.kmeans(values, k, scale="none").sse == pytest.approx(best)


@pytest.mark.parametrize(
    ("rows", "columns", "k", "separation"),
    [(500, 2, 25, 6), (900, 8, 12, 1), (20_000, 4, 10, 0), (20_000, 3, 30, 8)],
)
def test_is_no_worse_than_ten_starts_of_scikit_learn(rows, columns, k, separation):
    values = blobs(rows, columns, k, separation)
    fit = xk.kmeans(values, k, scale="none")
    assert fit.sse <= KMeans(k, n_init=10, random_state=0).fit(values).inertia_ * (1 + 1e-9)
    assert fit.sse == pytest.approx(total_cost(values, fit.labels, "euclidean"))
    assert (fit.predict(values) == fit.labels).all()


@pytest.mark.parametrize("metric", ["manhattan", "cosine"])
def test_other_metrics_beat_restarts(metric):
    values = blobs(600, 4, 15, separation=3)
    restarted = xk.kmeans(values, 15, metric=metric, start="kmeans++", restarts=10)
    assert xk.kmeans(values, 15, metric=metric).dissimilarity <= restarted.dissimilarity * (
        1 + 1e-9
    )


def test_a_few_far_rows_are_not_lost_in_a_sample():
    values = np.vstack([blobs(60_000, 2, 1), [[400, 400], [401, 400], [-400, 400]]])
    assert sorted(xk.kmeans(values, 4, scale="none").sizes)[:2] == [1, 2]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize(("rows", "columns"), [(300, 2), (300, 5), (9_000, 3)])
def test_steps_fall_from_a_textbook_run_to_the_answer(rows, columns, metric):
    values = blobs(rows, columns, 12, separation=5, seed=3)
    fit = xk.kmeans(values, 12, metric=metric)
    steps = list(fit.steps)
    totals = [step.sse if metric == "euclidean" else step.dissimilarity for step in steps]
    assert all(later <= earlier * (1 + 1e-12) for earlier, later in pairwise(totals))
    assert (steps[-1].labels == fit.labels).all()
    assert (steps[-1].centres == fit.centres).all()
    assert steps[-1].sse == fit.sse

    taught = [step for step in steps if not step.is_improvement]
    replay = xk.kmeans(values, start=fit.steps.start, metric=metric, scale=fit.settings.scale)
    assert [s.labels.tolist() for s in taught] == [s.labels.tolist() for s in replay.steps]
    assert taught == steps[: len(taught)]
    assert taught[-1].moved == 0


def test_a_stuck_run_is_followed_by_improvements():
    steps = xk.kmeans(blobs(600, 2, 20, separation=20), 20).steps
    assert sum(step.is_improvement for step in steps) >= 2
    assert all(step.moved > 0 for step in steps if step.is_improvement)


@needs_shared
def test_comes_close_to_the_best_known():
    cases = pd.read_csv(SHARED / "data" / "best_known.tsv", sep="\t")
    found = [
        xk.kmeans(xk.read_table(SHARED / "data" / case.file), case.k, scale="none").sse
        for case in cases.itertuples()
    ]
    gaps = found / cases.sse - 1
    assert gaps[cases.k <= 10].mean() <= 1e-4
    assert gaps[cases.k > 10].mean() <= 7e-3
    assert gaps[cases.proven == "yes"].min() > -1e-5


@needs_shared
@pytest.mark.parametrize("name", LABELLED_SETS)
def test_finds_every_true_cluster(name):
    points, truth = labelled_set(name)
    assert finds_every_cluster(xk.kmeans(points, len(truth)).centres, truth)


@pytest.mark.parametrize(
    ("values", "k", "is_clear"),
    [
        (blobs(2_000, 3, 4, separation=20), 4, True),
        (blobs(2_000, 3, 4, separation=20), 5, False),
        (np.random.default_rng(0).random((2_000, 2)), 7, False),
        # Nine clumps in a line can be grouped in several ways, however tight they are.
        (np.arange(2_000)[:, None] % 9 + blobs(2_000, 2, 1, separation=0) / 1e3, 4, False),
    ],
)
def test_the_search_is_cut_short_only_where_it_could_find_nothing(values, k, is_clear, monkeypatch):
    fit = xk.kmeans(values, k, scale="none")
    assert is_clear_cut(fit.space.points, fit._solution.answer) == is_clear
    monkeypatch.setattr("xl_kmeans.engine.search.solution.clear_cut_outcome", lambda *_: [])
    assert (xk.kmeans(values, k, scale="none").labels == fit.labels).all()


def test_rows_that_scaling_rounds_together_do_not_stop_a_large_search():
    random = np.random.default_rng(0)
    values = random.integers(6, size=(30_000, 2)) * 1.5 + random.normal(size=(30_000, 2)) * 1e-17
    rounded = xk.kmeans(values.round(9), 6, scale="log")
    assert xk.kmeans(values, 6, scale="log").sse == pytest.approx(rounded.sse, rel=0.05)
    values = random.normal(size=(9_000, 2))
    values[:6] *= 1e170
    assert xk.kmeans(values, 5, scale="standard").sizes.max() >= 8_994
