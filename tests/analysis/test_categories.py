"""Categories that are named in columns take part in the distance."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import xl_kmeans as xk
from tests.support.packages import cells, new_faults
from tests.support.samples import blobs, write_book
from xl_kmeans.excel import macros, udfs

RANDOM = np.random.default_rng(3)
PEOPLE = pd.DataFrame(blobs(200, 2, 3, 1.0) * [10, 9000], columns=["Age", "Income"])
PEOPLE["Plan"] = RANDOM.choice(["Basic", "Gold", "Plus", "Trial"], 200, p=[0.5, 0.3, 0.15, 0.05])
PEOPLE["City"] = RANDOM.choice(["Leeds", "York"], 200)
ROWS = [list(PEOPLE), *PEOPLE.to_numpy().tolist()]
ALL = "Age, Income, Plan, City"


def test_it_is_k_means_on_indicators_whose_variances_add_up_to_one():
    blocks = [
        (PEOPLE[name] - PEOPLE[name].mean()) / PEOPLE[name].std(ddof=0) for name in ROWS[0][:2]
    ]
    for name in ("Plan", "City"):
        indicators = pd.get_dummies(PEOPLE[name]).astype(float)
        blocks.append(indicators / np.sqrt(indicators.var(ddof=0).sum()))
    encoded, fit = pd.concat(blocks, axis=1), xk.kmeans(PEOPLE, 4, columns=ALL)
    within = (encoded - encoded.groupby(fit.labels).transform("mean")) ** 2
    assert fit.sse == pytest.approx(within.to_numpy().sum())
    assert fit.sse == pytest.approx(xk.kmeans(encoded, 4, scale="none").sse, rel=1e-3)
    assert xk.kmeans(PEOPLE, 1, columns=ALL).sse == pytest.approx(4 * 200)
    for name in ("Plan", "City"):
        commonest = PEOPLE[name].groupby(fit.labels).agg(lambda values: values.mode()[0])
        assert fit.centroids[name].tolist() == commonest.tolist()


@pytest.mark.parametrize("scale", ["standard", "none", "minmax", "robust", "log"])
@pytest.mark.parametrize(
    ("metric", "peer"), [("euclidean", "sqeuclidean"), ("manhattan", "cityblock")]
)
def test_a_category_counts_as_much_as_a_measure(scale, metric, peer):
    frame = PEOPLE.assign(Age=np.random.default_rng(0).normal(500, 9, 200))
    points = xk.kmeans(
        frame, 2, columns="Age, Plan", scale=scale, metric=metric
    ).space.points.values
    assert pdist(points[:, 1:], peer).mean() == pytest.approx(
        pdist(points[:, :1], peer).mean(), rel=0.03
    )


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_order_case_and_spacing_change_nothing(metric):
    fit = xk.kmeans(PEOPLE, 4, columns=ALL, metric=metric)
    untidy = PEOPLE.copy()
    untidy.loc[::7, "Plan"] = untidy["Plan"].str.upper() + " "
    other = xk.kmeans(untidy[::-1], 4, columns=ALL, metric=metric)
    assert other.labels.tolist() == fit.labels[::-1].tolist()
    assert other.centroid_rows == fit.centroid_rows
    assert (fit.predict(untidy) == fit.labels).all()


def test_gaps_unseen_values_and_given_centres():
    rows = [
        ["Size", "Kind"],
        [1, "a"],
        [2, "a"],
        [1, "None"],
        [2, None],
        [9, "n/a"],
        [9, "b"],
        [8, "b"],
    ]
    fit = xk.kmeans(rows, 2, columns="Size, Kind")
    assert fit.labels.tolist() == [1, 1, 1, 0, 0, 2, 2]
    assert fit.predict([[9, "new"], [1, "new"], [1, None]]).tolist() == [2, 1, 0]
    assert xk.kmeans(rows, 2, columns="A:B", missing="mean").labels.all()
    assert xk.kmeans(rows, columns="A:B", start=[[9, "B"], [1, "a"]]).centroids[
        "Kind"
    ].tolist() == ["b", "a"]


def test_a_pandas_category_of_numbers_is_not_a_scale():
    frame = pd.DataFrame({"Shop": pd.Categorical([1, 2, 100] * 4)})
    fit = xk.kmeans(frame, 1, columns="Shop")
    assert np.ptp(fit.distances) == pytest.approx(0)


def test_names_are_refused():
    frame = pd.DataFrame({"Name": [f"n{at}" for at in range(300)], "x": np.arange(300.5)[:300]})
    with pytest.raises(xk.InputError, match='"Name" has 300 different values'):
        xk.kmeans(frame, 2, columns="Name, x")


def test_every_interface_shows_the_commonest_value(tmp_path):
    fit, path = xk.kmeans(PEOPLE, 3, columns=ALL), write_book(tmp_path / "a.xlsx", {"Data": ROWS})
    words = [row[2:] for row in fit.centroid_rows]
    command = [sys.executable, "-m", "xl_kmeans", "cluster", path, "-k", "3", "--columns", ALL]
    printed = json.loads(subprocess.check_output([*command, "--json"]))
    assert [row[2:] for row in printed["centroids"]] == words
    assert words[0][0] in subprocess.check_output(command, text=True)
    assert [row[7:9] for row in cells(printed["output"], "Summary")[5:8]] == words
    arguments = ROWS, 3, "", "", f"columns={ALL}"
    assert [row[2:] for row in udfs.KMEANS_CENTROIDS(*arguments)[1:]] == words
    assert [row[5:7] for row in udfs.KMEANS_SUMMARY(*arguments)[1:4]] == words
    assert udfs.KMEANS_STEPS(*arguments)[-1][6:8] == words[0]
    assert udfs.KMEANS_PREDICT(ROWS[1:], *arguments) == udfs.KMEANS_ASSIGN(*arguments)[1:]


@pytest.mark.parametrize("columns", [ALL, "Age, Plan", "Plan, City", "City"])
def test_the_sheets_are_valid_and_can_be_run_again(tmp_path, app, columns):
    rows = ROWS if "Age" in columns else [row[2:] for row in ROWS]
    path = write_book(tmp_path / "a.xlsx", {"Data": rows})
    fit = xk.cluster_workbook(path, 2, columns=columns, start="random")
    assert new_faults(fit.output, path) == []
    again = macros.run_again(app.books.open(fit.output).sheets["Animation"])
    assert (again.labels.tolist(), again.notes) == (fit.labels.tolist(), fit.notes)
