import datetime as dt

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.metrics import r2_score
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, RobustScaler, StandardScaler

import xl_kmeans as xk
from tests.support.samples import HEADER, blobs, customer_labels, customers
from xl_kmeans.analysis.projection import Projection

SCALES = ["standard", "none", "minmax", "robust", "log"]
METRICS = ["euclidean", "manhattan", "cosine"]


@pytest.fixture
def frame():
    return pd.DataFrame(customers(), columns=HEADER)


def test_a_fit_speaks_in_the_users_terms(frame):
    fit = xk.kmeans(frame, k=3)
    assert fit.labels.tolist() == customer_labels()
    assert fit.sizes.tolist() == [10, 10, 10]
    expected = frame.groupby(fit.labels)[["Age", "Income"]].mean()
    pd.testing.assert_frame_equal(fit.centroids, expected.rename_axis("Cluster"))
    assert "Customer ID (an identifier or code) and Region (text)" in fit.notes[0]


@pytest.mark.parametrize(
    ("scale", "scaler"),
    [
        ("standard", StandardScaler()),
        ("none", FunctionTransformer()),
        ("minmax", MinMaxScaler()),
        ("robust", RobustScaler()),
        ("log", StandardScaler()),
    ],
)
def test_scaling_agrees_with_scikit_learn(scale, scaler):
    values = blobs(200, 3, 4) * [1, 50, 3000]
    scaled = scaler.fit_transform(
        np.sign(values) * np.log1p(abs(values)) if scale == "log" else values
    )
    fit = xk.kmeans(values, 4, scale=scale)
    centres = pd.DataFrame(scaled).groupby(fit.labels).transform("mean").to_numpy()
    assert fit.distances == pytest.approx(np.linalg.norm(scaled - centres, axis=1))
    assert fit.variance_explained == pytest.approx(
        r2_score(scaled, centres, multioutput="variance_weighted")
    )
    assert fit.predict(fit.centroids).tolist() == [1, 2, 3, 4]


@given(
    st.integers(0, 10**6),
    st.sampled_from(SCALES),
    st.sampled_from(METRICS),
    st.sampled_from([None, "random", "kmeans++", "spread"]),
)
def test_order_changes_nothing_and_weights_equal_repeated_rows(seed, scale, metric, start):
    random = np.random.default_rng(seed)
    values, repeats = random.integers(-4, 5, (18, 2)).astype(float), random.integers(1, 4, 18)
    settings = {"scale": scale, "metric": metric, "start": start}
    fit = xk.kmeans(values, 3, weights=repeats, **settings)
    rows = random.permutation(np.repeat(np.arange(18), repeats))
    other = xk.kmeans(values[rows], 3, **settings)
    assert (other.labels == fit.labels[rows]).all()
    assert (other.centres == fit.centres).all()
    rounded = fit.centres.round(9).tolist()
    assert rounded == sorted(rounded)


@given(
    st.lists(
        st.tuples(st.floats(-1e240, 1e240), st.floats(-1e240, 1e240)), min_size=1, max_size=12
    ),
    st.integers(1, 4),
    st.sampled_from(SCALES),
    st.sampled_from(METRICS),
)
def test_any_numbers_give_a_whole_result_or_a_message(rows, k, scale, metric):
    try:
        fit = xk.kmeans(rows, k, scale=scale, metric=metric)
    except xk.InputError:
        assume(False)
    assert fit.sizes.min() > 0
    assert np.isfinite(fit.centres).all()
    assert (fit.steps[-1].labels == fit.labels).all()


@pytest.mark.parametrize("scale", ["standard", "none", "minmax", "robust"])
@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_extreme_sizes(size, scale):
    values = blobs(60, 2, 3)
    plain, extreme = (xk.kmeans(values * factor, 3, scale=scale) for factor in (1, size))
    assert (extreme.labels == plain.labels).all()
    assert extreme.centres / size == pytest.approx(plain.centres)
    assert extreme.distances / (size if scale == "none" else 1) == pytest.approx(plain.distances)


def test_robust_scaling_refuses_what_would_overflow():
    with pytest.raises(xk.InputError, match="too far from the rest"):
        xk.kmeans([1e-90, 2e-90, 3e-90, 4e-90, 1e200], 2, scale="robust")


def test_given_centres_keep_their_order_and_match_by_name(frame):
    start = pd.DataFrame({"Income": [55e3, 30e3, 90e3], "age": [60, 20, 40]})
    assert xk.kmeans(frame, start=start).labels.tolist()[:3] == [2, 3, 1]
    assert xk.kmeans(frame, start="60,55000; 20,30000; 40,90000").labels.tolist()[:3] == [2, 3, 1]


def test_predict_matches_columns_by_name_or_position(frame):
    fit = xk.kmeans(frame, 3)
    new = pd.DataFrame({"Income": [89e3, None, 31e3], "Other": "x", "Age": [41, 30, 22]})
    assert fit.predict(new).tolist() == [2, 0, 1]
    assert fit.predict([[41, 89e3]]).tolist() == fit.predict([[1, "N", 41, 89e3]]).tolist() == [2]
    assert fit.predict([{"Age": 41, "Income": 89e3}]).tolist() == [2]
    with pytest.raises(xk.InputError, match='There is no column "Age"'):
        fit.predict(new[["Income"]])


def test_predict_takes_one_row_and_keeps_a_word_in_its_place(frame):
    fit = xk.kmeans(frame, 3)
    assert (
        fit.predict(frame.iloc[1]).tolist()
        == fit.predict({"Age": 41, "Income": 9e4}).tolist()
        == [2]
    )
    assert fit.predict([41, [2]]).tolist() == [0]
    assert xk.kmeans([1, 2, 10, 11], 2).predict(["later", 1, 10]).tolist() == [0, 1, 2]
    numbered = pd.DataFrame([[1, 100], [2, 101], [10, 1], [11, 2]])
    assert xk.kmeans(numbered, 2).predict(numbered[[1, 0]]).tolist() == [1, 1, 2, 2]


def test_a_series_of_weights_follows_its_index():
    frame = pd.DataFrame({"x": [1, 2, 10, 11], "w": [9, 1, 1, 1]})
    fit = xk.kmeans(frame[::-1], 2, columns="x", weights=frame.w)
    assert fit.centres.ravel() == pytest.approx([1.1, 10.5])


@pytest.mark.parametrize(
    ("data", "labels"),
    [
        ([pd.Series({"x": 1, "y": 2}), pd.Series({"x": 5, "y": 9})], [1, 2]),
        ([np.array(1.0), np.array(5.0)], [1, 2]),
        ([10**400, 1, 5], [0, 1, 2]),
        ([None, "pending", 1, 5], [0, 0, 1, 2]),
        (
            [["Ann", 1, 2, 3], ["Bo", 1.5, 2.5, 3.6], ["Cy", 8.5, 9.5, 7.5], ["Di", 9.5, 8.5, 7.5]],
            [1, 1, 2, 2],
        ),
        (np.ma.masked_equal([1, 0, 5], 0), [1, 0, 2]),
    ],
)
def test_other_forms_of_data_line_up(data, labels):
    assert xk.kmeans(data, 2).labels.tolist() == labels


def test_missing_mean_fills_gaps_but_not_empty_rows():
    fit = xk.kmeans([[0, 0], [1, 2], [None, None], [10, None], [11, 7]], 2, missing="mean")
    assert fit.labels.tolist() == [1, 1, 0, 2, 2]
    assert fit.centres[1].tolist() == [10.5, 7]
    assert fit.model.centres[1].tolist() == pytest.approx([10.5, 5])
    assert 'row 4 of "Column B"' in fit.notes[1]
    assert fit.predict([[12, None], [None, None]]).tolist() == [2, 0]


def test_a_weights_column_is_not_a_measure():
    fit = xk.kmeans({"x": [0, 4, 50, 99], "w": [3, 1, 2, 0]}, 2, weights="w")
    assert (fit.columns, fit.centres.ravel().tolist()) == (["x"], [1, 50])
    assert fit.labels.tolist() == [1, 1, 2, 0]


def test_cosine_sees_directions_only():
    fit = xk.kmeans([[1, 0], [9, 0], [0, 0], [1, 1], [7, 7]], 2, metric="cosine", scale="none")
    assert fit.labels.tolist() == [2, 2, 0, 1, 1]
    assert fit.centres == pytest.approx(np.array([[4, 4], [5, 0]]))
    assert "direction" in fit.notes[0]


def test_named_dates_and_booleans_count_as_numbers():
    days = [dt.date(2024, 1, day) for day in (1, 3, 21, 23)]
    fit = xk.kmeans({"When": days, "Paid": [False, False, True, True]}, 2, columns=["When", "Paid"])
    assert fit.centres == pytest.approx(np.array([[45293, 0], [45313, 1]]))


def test_a_fit_is_apart_from_the_users_data():
    values = blobs(50, 2, 2)
    original = values.copy()
    fit = xk.kmeans(values, start=values[:2], scale="none")
    assert (values == original).all()
    values[:] = 0
    assert fit.steps[-1].sse == fit.sse
    with pytest.raises(ValueError, match="read-only"):
        fit.labels[0] = 9


@pytest.mark.parametrize("shape", [(200, 6), (8, 30)])
def test_the_chart_shows_principal_components(shape):
    values = blobs(*shape, 3)
    places = Projection(xk.kmeans(values, 3)).of_values(values)
    assert abs(places) == pytest.approx(
        abs(PCA(2).fit_transform(StandardScaler().fit_transform(values)))
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *(
            ({"k": k}, "k must be a whole number from 1 to 1,000")
            for k in (0, -1, 2.5, "x", True, 10**9)
        ),
        ({"k": 31}, "30 distinct rows, so k is at most 30"),
        ({"k": 2, "scale": "z"}, "scale must be one of auto, standard, none"),
        ({"k": 2, "metrik": "cosine"}, "Did you mean metric"),
        ({"k": 2, "tol": -1}, "tol must be"),
        ({"k": 2, "start": "best"}, "start must be random"),
        ({"k": 2, "start": [[1, 2]]}, "k is 2, but start has 1 centre"),
        ({"start": [[1, 2, 3], [4, 5, 6]]}, "start has 3 columns, but needs 2"),
        ({"start": [[1, 2], [3, None]]}, "Centre 2 of start lacks a number"),
        ({"k": 2, "columns": "Height"}, 'There is no column "Height"'),
        ({"k": 2, "columns": "Age", "metric": "cosine"}, "at least two columns"),
        ({"k": 2, "weights": [1, 2]}, "a value for each of the 30 rows"),
        ({"k": 2, "weights": [1] * 29 + [-1]}, "negative, but row 30 has -1"),
    ],
)
def test_a_bad_setting_is_named(frame, arguments, message):
    with pytest.raises(xk.InputError, match=message):
        xk.kmeans(frame, **arguments)


@pytest.mark.parametrize(
    "data",
    [
        None,
        3,
        [],
        [[]],
        "a.csv",
        ["a", "b"],
        np.zeros((2, 2, 2)),
        np.zeros((0, 2)),
        pd.DataFrame(),
        {"a": 1},
        [[None, None]],
        [1, 1.7e308],
        np.array(["2024-01-01"], "datetime64[ns]"),
    ],
)
def test_what_is_not_a_table_of_numbers_is_refused(data):
    with pytest.raises(xk.InputError):
        xk.kmeans(data, 1)
