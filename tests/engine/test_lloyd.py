"""The bounds, the screen and the running sums must not show: every step is the textbook's."""

import numpy as np
import pytest
from sklearn.cluster import KMeans

import xl_kmeans as xk
from tests.support.samples import blobs


def textbook(values, centres, metric, iterations):
    if metric == "cosine":
        values = values / np.linalg.norm(values, axis=1, keepdims=True)
    for _ in range(iterations):
        if metric == "cosine":
            centres = centres / np.linalg.norm(centres, axis=1, keepdims=True)
        gaps = np.abs(values[:, None] - centres)
        labels = (gaps if metric == "manhattan" else gaps**2).sum(axis=2).argmin(axis=1)
        middle = np.median if metric == "manhattan" else np.mean
        centres = np.array([middle(values[labels == c], axis=0) for c in range(len(centres))])
        yield labels + 1, centres


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize(
    ("rows", "columns", "k"), [(17, 2, 3), (5_003, 3, 7), (4_500, 20, 17), (600, 130, 33)]
)
def test_every_step_is_the_textbooks(rows, columns, k, metric):
    values = blobs(rows, columns, k, separation=0.5, seed=rows)
    fit = xk.kmeans(values, start=values[:k], scale="none", metric=metric, max_iter=25)
    expected = textbook(values, values[:k], metric, len(fit.steps))
    for step, (labels, centres) in zip(fit.steps, expected, strict=True):
        assert (step.labels == labels).all()
        if metric != "cosine":
            assert step.centres == pytest.approx(centres, abs=1e-11)
    assert (fit.labels == labels).all()


def test_agrees_with_scikit_learn_with_weights():
    values, weights = blobs(6_000, 12, 9, 1.0), np.random.default_rng(1).gamma(1, size=6_000)
    peer = KMeans(9, init=values[:9], n_init=1, tol=0).fit(values, sample_weight=weights)
    fit = xk.kmeans(values, start=values[:9], scale="none", weights=weights)
    assert (fit.labels == peer.labels_ + 1).all()
    assert fit.sse == pytest.approx(peer.inertia_, rel=1e-10)
    assert len(fit.steps) == peer.n_iter_


@pytest.mark.parametrize(
    ("factor", "offset"), [(1, 1e7), (1e-4, 1e3), (1e25, 0), (1e-25, 0), (1e-16, 0)]
)
def test_the_single_precision_screen_never_decides_wrongly(factor, offset):
    values = blobs(2_000, 16, 8, separation=0.3) * factor
    values[::2] += offset  # two far groups, so that no origin is near both
    fit = xk.kmeans(values, start=values[:8], scale="none", max_iter=10)
    *_, (labels, _) = textbook(values, values[:8], "euclidean", 10)
    assert (fit.labels == labels).all()


@pytest.mark.parametrize("columns", [2, 40])
@pytest.mark.parametrize("scale", ["none", "standard", "minmax", "robust"])
def test_a_tie_goes_to_the_earlier_centre(scale, columns):
    line = np.array([0.1, 0.2, 0.3, 0.7, 1.3])[:, None].repeat(columns, axis=1)
    for order in ([0, 2, 3, 4], [2, 0, 3, 4]):
        assert xk.kmeans(line, start=line[order], scale=scale, max_iter=1).labels[1] == 1


@pytest.mark.parametrize("far", [1e7, 1e15, 1e20])
def test_a_far_row_blurs_neither_ties_nor_centroids(far):
    fit = xk.kmeans([[4, 4], [5, 5], [6, 6], [far, far]], start=[[4, 4], [6, 6], [far, far]])
    assert fit.centres[:, 0].tolist() == [4.5, 6, far]


def test_a_huge_row_passing_through_a_cluster_leaves_no_trace():
    values = np.array([0.1, 0.2, 0.3, 1.1, 1.2, 1.3, 1e17])[:, None].repeat(2, axis=1)
    fit = xk.kmeans(values, start=[[0, 0], [0.25, 0.25], [1, 1]], scale="none")
    assert sorted(fit.centres[:, 0]) == pytest.approx([0.2, 1.2, 1e17], rel=1e-12)


def test_a_heavy_row_leaving_a_cluster_leaves_no_trace():
    values, weights = [[0, 0], [1, 1], [9, 9], [10, 10]], [0.1, 0.3, 1e8, 1e10]
    fit = xk.kmeans(values, start=[[8.9, 8.9], [9.2, 9.2]], scale="none", weights=weights)
    for cluster, centre in enumerate(fit.centres, 1):
        rows = fit.labels == cluster
        assert centre == pytest.approx(
            np.average(np.array(values)[rows], 0, np.array(weights)[rows])
        )


def test_max_iter_and_tol_end_a_run_early():
    values = blobs(2_000, 2, 1)
    full, cut, loose = (
        xk.kmeans(values, start=values[:6], **limit)
        for limit in ({}, {"max_iter": 3}, {"tol": 0.05})
    )
    assert (len(cut.steps), cut.converged) == (3, False)
    assert "max_iter" in cut.notes[0]
    assert (cut.labels == full.steps[2].labels).all()
    assert loose.converged
    assert 1 < len(loose.steps) < len(full.steps)


def test_spread_starts_at_even_intervals():
    fit = xk.kmeans([[0, 10], [3, 11], [5, 16], [12, 22]], 3, start="spread")
    assert fit.steps.start == pytest.approx(np.array([[2, 12], [6, 16], [10, 20]]))


@pytest.mark.parametrize("start", ["random", "kmeans++"])
def test_named_starts_are_rows_and_restarts_keep_the_best(start):
    values = blobs(400, 2, 12)
    one, many = (xk.kmeans(values, 12, start=start, restarts=count) for count in (1, 20))
    assert many.sse < one.sse
    assert not any(step.is_improvement for step in many.steps)
    assert all(np.isclose(values, centre).all(axis=1).any() for centre in one.steps.start)
