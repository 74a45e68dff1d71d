"""The estimator, against scikit-learn's rules, its KMeans, and our own kmeans."""

import importlib
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster
from sklearn.datasets import load_iris, make_blobs
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import xl_kmeans as xk
from xl_kmeans.sklearn import KMeans

BLOBS, GROUPS = make_blobs(150, 3, centers=3, random_state=1)


def noise(rows, columns, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
def test_it_passes_scikit_learns_checks():
    results = estimator_checks.check_estimator(KMeans(), on_skip=None)
    passed = {each["check_name"] for each in results if each["status"] == "passed"}
    assert {"check_clustering", "check_sample_weight_equivalence_on_dense_data"} <= passed
    # That one runs only if SCIPY_ARRAY_API was set before SciPy loaded.
    assert {each["check_name"] for each in results} - passed <= {"check_array_api_input"}


def test_it_passes_the_checks_of_feature_names():
    estimator_checks.check_dataframe_column_names_consistency("KMeans", KMeans())
    estimator_checks.check_transformer_get_feature_names_out_pandas("KMeans", KMeans())
    frame = pd.DataFrame(BLOBS, range(500, 650), ["a", "b", "c"])
    distances = KMeans(2).set_output(transform="pandas").fit_transform(frame)
    assert list(distances) == ["kmeans0", "kmeans1"]
    assert distances.index.equals(frame.index)


def test_iris_has_its_published_optimum():
    model = KMeans(3).fit(load_iris().data)
    assert model.inertia_ == pytest.approx(78.851441)
    assert np.bincount(model.labels_).tolist() == [50, 62, 38]


@pytest.mark.parametrize("seed", range(5))
def test_scikit_learn_agrees_with_the_answer_and_does_not_beat_it(seed):
    rows, new = noise(300, 4, seed), noise(40, 4, seed + 10)
    weights = np.random.default_rng(seed).uniform(0.1, 5, 300)
    ours = KMeans(6).fit(rows, sample_weight=weights)
    theirs = cluster.KMeans(6, init=ours.cluster_centers_).fit(rows, sample_weight=weights)
    assert_array_equal(ours.labels_, theirs.labels_)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_)
    assert_array_equal(ours.predict(new), theirs.predict(new))
    assert_allclose(ours.transform(new), theirs.transform(new))
    assert_allclose(ours.inertia_, theirs.inertia_)
    assert_allclose(*(each.score(new, sample_weight=weights[:40]) for each in (ours, theirs)))
    restarted = cluster.KMeans(6, n_init=10, random_state=seed).fit(rows, sample_weight=weights)
    assert ours.inertia_ <= restarted.inertia_ * (1 + 1e-9)


@pytest.mark.parametrize("shape", [(200, 1), (400, 5), (9_000, 3)])
@pytest.mark.parametrize("seed", [None, 7])
def test_it_finds_the_clusters_of_kmeans_with_no_scaling(shape, seed):
    rows = noise(*shape) * np.arange(1, shape[1] + 1)
    model = KMeans(9, random_state=seed).fit(rows)
    fit = xk.kmeans(rows, 9, scale="none", seed=seed or 0)
    assert_array_equal(model.labels_ + 1, fit.labels)
    assert_allclose(model.cluster_centers_, fit.centres, rtol=1e-12)
    assert model.inertia_ == pytest.approx(fit.sse)


def test_identifiers_constants_and_totals_are_all_clustered():
    frame = pd.DataFrame({"Customer ID": range(1001, 1031), "Year": 2020, "Spend": BLOBS[:30, 0]})
    frame.loc["Total"] = frame.sum()
    model = KMeans(3).fit(frame)
    assert model.labels_.tolist() == [0] * 15 + [1] * 15 + [2]
    assert_allclose(model.cluster_centers_[2], frame.loc["Total"])


def test_the_answer_repeats_in_any_order_unless_the_seed_changes():
    rows = noise(600, 20)
    first = KMeans(12).fit(rows)
    assert_array_equal(KMeans(12).fit(rows[::-1]).cluster_centers_, first.cluster_centers_)
    drawn = [KMeans(12, random_state=np.random.RandomState(n)).fit(rows) for n in (1, 1, 2)]
    assert drawn[0].inertia_ == drawn[1].inertia_ != drawn[2].inertia_


def test_a_row_of_no_weight_is_labelled_but_moves_no_centre():
    rows = np.vstack([BLOBS, BLOBS[:3] + 0.1, [[1e200, 0, 0]]])
    model = KMeans(3).fit(rows, sample_weight=[1] * 150 + [0] * 4)
    without = KMeans(3).fit(BLOBS)
    assert_array_equal(model.cluster_centers_, without.cluster_centers_)
    assert_array_equal(model.labels_[150:153], without.labels_[:3])
    assert model.inertia_ == without.inertia_


@pytest.mark.parametrize(
    ("column", "weights", "labels"),
    [([5, 1, 5, 1], None, [1, 0, 1, 0]), ([5, 1, 9, 2], [1, 1, 0, 0], [1, 0, 1, 0])],
)
def test_too_few_distinct_rows_give_a_warning_and_spare_centres(column, weights, labels):
    rows = np.c_[column]
    with pytest.warns(ConvergenceWarning, match=r"distinct clusters \(2\).*n_clusters \(3\)"):
        model = KMeans(3).fit(rows, sample_weight=weights)
    assert model.cluster_centers_.tolist() == [[1], [5], [5]]
    assert model.labels_.tolist() == labels
    assert model.inertia_ == 0
    assert model.transform(rows).shape == (4, 3)


@pytest.mark.parametrize(("size", "weight"), [(1e-200, 1), (1e200, 1), (1, 1e-300), (1e90, 1e300)])
def test_the_size_of_values_and_weights_changes_no_label(size, weight):
    model, plain = KMeans(3).fit(BLOBS * size, sample_weight=weight), KMeans(3).fit(BLOBS)
    assert_array_equal(model.labels_, plain.labels_)
    assert_allclose(model.transform(BLOBS * size), plain.transform(BLOBS) * size)


def test_one_column_that_is_too_long_for_the_exact_method_is_searched(monkeypatch):
    exact = KMeans(3).fit(BLOBS[:, :1])
    monkeypatch.setattr("xl_kmeans.sklearn.MOST_EXACT_CELLS", 100)
    monkeypatch.delattr("xl_kmeans.engine.search.solution.best_on_a_line")
    assert_allclose(KMeans(3).fit(BLOBS[:, :1]).cluster_centers_, exact.cluster_centers_)


@pytest.mark.parametrize(
    ("model", "rows", "weights", "message"),
    [
        (KMeans(0), BLOBS, None, "n_clusters == 0"),
        (KMeans(2.5), BLOBS, None, "n_clusters must be"),
        (KMeans(4), BLOBS[:3], None, "n_samples=3 should be >= n_clusters=4"),
        (KMeans(random_state=-1), BLOBS, None, "random_state == -1"),
        (KMeans(1), BLOBS[:3], [1, -1, 1], r"sample_weight\[1\] is negative"),
        (KMeans(1), BLOBS[:3], [1, np.nan, 1], "sample_weight contains NaN"),
        (KMeans(3), [[1e300, 0], [0, 1], [0, 2], [0, 3]], None, "differ too little"),
    ],
)
def test_bad_input_is_named_and_leaves_the_model_unfitted(model, rows, weights, message):
    with pytest.raises((TypeError, ValueError), match=message):
        model.fit(rows, sample_weight=weights)
    with pytest.raises(NotFittedError):
        model.predict(rows)


def test_a_grid_search_over_a_pipeline_finds_the_number_of_groups():
    pipeline = make_pipeline(StandardScaler(), KMeans())
    grid = GridSearchCV(pipeline, {"kmeans__n_clusters": [2, 3, 5]}, scoring="adjusted_rand_score")
    grid.fit(BLOBS, GROUPS, kmeans__sample_weight=np.arange(150) % 3)
    assert grid.best_params_ == {"kmeans__n_clusters": 3}


def test_without_scikit_learn_the_error_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, "xl_kmeans.sklearn")
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[sklearn\]"'):
        importlib.import_module("xl_kmeans.sklearn")
