"""importance, and scale=rows."""

import numpy as np
import pandas as pd
import pytest

import xl_kmeans as xk
from tests.support.samples import HEADER, customers, shoppers
from xl_kmeans.excel import udfs
from xl_kmeans.settings import Settings


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("scale", ["auto", "standard", "none", "minmax", "robust", "log", "rows"])
@pytest.mark.parametrize("name", ["Spend", "Region"])
def test_two_counts_as_two_copies(name, scale, metric):
    frame = shoppers().drop(columns="Name")
    copied = frame.assign(Copy=frame[name])
    settings = {"scale": scale, "metric": metric}
    fit = xk.kmeans(frame, start=frame[:3], columns="A:C", importance={name: 2}, **settings)
    twice = xk.kmeans(copied, start=copied[:3], columns="A:D", **settings)
    assert (fit.labels == twice.labels).all()
    assert fit.distances == pytest.approx(twice.distances, abs=1e-9)
    assert fit.centres == pytest.approx(twice.centres[:, :3])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Income:2, Age:0.5", {"Income": 2, "Age": 0.5}),
        ("Income : 2; Age: 0,5", {"Income": 2, "Age": 0.5}),
        ("B:D:3", {"B:D": 3}),
        ("Q1: price, value:2,2020:4", {"Q1: price, value": 2, "2020": 4}),
        (pd.Series({"Age": 2}), {"Age": 2}),
    ],
)
def test_how_it_may_be_given(typed, meant):
    importance = Settings.checked({"importance": typed}).importance
    assert importance == meant == Settings.checked({"importance": str(importance)}).importance


@pytest.mark.parametrize(
    ("importance", "message"),
    [
        ("Age", "columns with a number each"),
        ("Age:0", "use exclude"),
        ({"Age": "high"}, 'importance of "Age" must be a number'),
        ("Agee:2", 'Did you mean "Age"'),
        ("Name:2", "not clustered on"),
        ("Age:2, C:3", "twice"),
    ],
)
def test_a_bad_importance_is_named(importance, message):
    with pytest.raises(xk.InputError, match=message):
        xk.kmeans(shoppers(), 2, importance=importance)


def test_a_formula_takes_it_as_an_option():
    table = [HEADER, *customers()]
    found = [udfs.KMEANS_DISTANCE(table, 3, None, None, f"importance=Age:{n}")[1] for n in (1, 4)]
    assert found[1] == pytest.approx([xk.kmeans(table, 3, importance="Age:4").distances[0]])
    assert found[0] != found[1]


def test_rows_finds_tastes_and_not_generosity():
    random, taste = np.random.default_rng(0), np.arange(120) % 2
    answers = np.array([[1, 1, 0, 0], [0, 0, 1, 1]])[taste] + random.integers(1, 7, (120, 1))
    fit = xk.kmeans(answers, 2, scale="rows")
    assert fit.compare(taste).adjusted_rand == pytest.approx(1)
    assert fit.centres == pytest.approx(pd.DataFrame(answers).groupby(fit.labels).mean().to_numpy())
    assert fit.predict([[9, 9, 8, 8]]) == fit.labels[0]
    assert xk.kmeans(answers, 2, scale="standard").compare(taste).adjusted_rand < 0.1


def test_rows_needs_two_columns_of_numbers():
    with pytest.raises(xk.InputError, match="at least two columns"):
        xk.kmeans(shoppers(), 2, scale="rows", columns="Age, Region")
