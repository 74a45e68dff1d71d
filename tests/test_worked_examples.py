"""Published examples. One column takes the exact path, so each is also run with it doubled."""

import numpy as np
import pytest

import xl_kmeans as xk
from tests.support.marks import OPTIMA, TRACES


def repeated(values, copies):
    return [[value] * copies for value in values]


@pytest.mark.parametrize(("copies", "scale"), [(1, "standard"), (2, "none"), (2, "standard")])
@pytest.mark.parametrize(("marks", "start", "sizes", "dissimilarity"), TRACES)
def test_traces(marks, start, sizes, dissimilarity, copies, scale):
    fit = xk.kmeans(repeated(marks, copies), start=repeated(start, copies), scale=scale)
    assert [step.sizes.tolist() for step in fit.steps] == sizes
    assert fit.converged
    if dissimilarity:
        unit = np.std(marks) if (copies, scale) == (2, "standard") else 1
        measured = [step.dissimilarity * unit / copies**0.5 for step in fit.steps]
        assert measured == pytest.approx(dissimilarity, rel=1e-6)


@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize(("marks", "sse", "lowest"), OPTIMA)
def test_optima(marks, sse, lowest, copies):
    fit = xk.kmeans(repeated(marks, copies), len(lowest), scale="none")
    assert fit.sse == pytest.approx(sse * copies, rel=1e-7)
    assert [np.array(marks)[fit.labels == c + 1].min() for c in range(fit.k)] == lowest


def test_centroids_of_one_column():
    fit = xk.kmeans([1, 2, 4, 9, 11, 12], start=[2, 4])
    centroids = [step.centroids.iloc[:, 0].round(2).tolist() for step in fit.steps]
    assert centroids == [[1.5, 9.0], [2.33, 10.67], [2.33, 10.67]]


@pytest.mark.parametrize(("metric", "distance"), [("euclidean", 8**0.5), ("manhattan", 4)])
def test_nearest_centre(metric, distance):
    centres = [[1, 1], [5, 6], [6, 1]]
    assert xk.kmeans(centres, start=centres, scale="none", metric=metric).predict([3, 4]) == [2]
    # So heavy that the point does not shift them.
    fit = xk.kmeans(
        [*centres, [3, 4]], start=centres, scale="none", metric=metric, weights=[1e12] * 3 + [1]
    )
    assert fit.distances[3] == pytest.approx(distance)
