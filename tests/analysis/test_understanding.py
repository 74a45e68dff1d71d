"""Profiles, silhouettes and outliers."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import pairwise_distances, silhouette_samples

import xl_kmeans as xk
from tests.support.packages import cells
from tests.support.samples import HEADER, blobs, customers
from xl_kmeans.excel import udfs
from xl_kmeans.wording import brief_names, figure, percent

TABLE = [HEADER, *customers()]
METRICS = ["euclidean", "manhattan", "cosine"]


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("given", [False, True])
def test_silhouettes_and_distances_agree_with_scikit_learn(metric, given):
    values = np.rint(blobs(300, 3, 4, 2.0)) + 20  # rounded, so that some rows repeat
    start = values[:4] + np.eye(4, 3) if given else None
    fit = xk.kmeans(values, 4, scale="none", metric=metric, start=start)
    assert fit.silhouettes == pytest.approx(
        silhouette_samples(values, fit.labels, metric=metric), abs=1e-8
    )
    assert fit.silhouette.overall == pytest.approx(fit.silhouettes.mean())
    apart = pairwise_distances(values, fit.model.centres, metric=metric)
    apart[np.arange(300), fit.labels - 1] = np.inf
    assert apart[np.arange(300), fit.next_nearest - 1] == pytest.approx(apart.min(axis=1))
    expected = pairwise_distances(fit.model.centres, metric=metric)
    assert fit.centre_distances == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("copies", [1, 2])
def test_silhouettes_far_from_zero(copies):
    fit = xk.kmeans(np.tile(1e12 + np.array([[0], [1], [10], [11]]), copies), 2, scale="none")
    assert fit.silhouettes.round(3).tolist() == [0.905, 0.895, 0.895, 0.905]


def test_a_weight_counts_as_repeated_rows_of_the_others():
    fit = xk.kmeans([0, 1, 10, 12], 2, weights=[1, 1, 3, 1])
    assert fit.silhouettes[0] == pytest.approx(1 - 1 / 10.5)


@pytest.mark.parametrize("start", [None, "given"])
def test_a_large_table_is_sampled_alike_in_any_order(start, tmp_path):
    values = blobs(36_000, 2, 3, 2.0)
    start = start and values[:3].copy()
    fit, turned = (xk.kmeans(each, 3, start=start) for each in (values, values[::-1]))
    assert fit.silhouettes == pytest.approx(turned.silhouettes[::-1])
    assert 0 < np.abs(fit.silhouettes - fit.exact_silhouettes()).max() < 0.05
    assert "seeded sample" in str(cells(fit.to_excel(tmp_path / "out.xlsx"), "Summary")[:40])


def test_the_profile_of_three_plain_groups():
    table = xk.kmeans(TABLE, 3).profile.table
    assert table["Name"].tolist() == ["Low age, low income", "High income", "High age"]
    assert table["What sets it apart"][3] == "Age is 62.0, against 42.0 overall."
    assert table["Typical row"][1] == "Row 14 (ID 184)"
    assert table["Region (mix)"][1] == "N 30%, W 30%, E 20%, S 20%"
    ages = np.array([row[2] for row in customers()])
    assert table["Age (z)"].tolist() == pytest.approx((np.array([22, 42, 62]) - 42) / ages.std())


@pytest.mark.parametrize(
    ("columns", "names"),
    [
        (
            {"Fee (USD)": [1, 2, 8, 9], "BMI": [9, 9, 1, 2]},
            ["High BMI, low fee", "Low BMI, high fee"],
        ),
        ({"Member": [0, 0, 1, 1]}, ["Not member", "Mostly member"]),
        ({"Plan": ["Basic", "Basic", "Pro", "Pro"]}, ["Plan Basic", "Plan Pro"]),
        (
            {"Start": [dt.date(y, 1, 1) for y in (2001, 2002, 2020, 2021)]},
            ["Early start", "Late start"],
        ),
    ],
)
def test_names_suit_the_kind_of_column(columns, names):
    found = xk.kmeans(pd.DataFrame(columns), 2, columns=list(columns)).names
    assert [sorted(name.lower().split(", ")) for name in found] == [
        sorted(name.lower().split(", ")) for name in names
    ]


@pytest.mark.parametrize(("columns", "k"), [(1, 12), (2, 30), (8, 9)])
@pytest.mark.parametrize("metric", METRICS[:2])
def test_names_differ_and_do_not_depend_on_the_order_of_rows(columns, k, metric):
    values = np.rint(3 * blobs(200, columns, 3))
    fit, turned = (xk.kmeans(each, k, metric=metric) for each in (values, values[::-1]))
    assert len(set(fit.names)) == k and fit.names == turned.names
    typical = fit.profile.typical_rows
    assert (values[typical] == values[::-1][turned.profile.typical_rows]).all()
    least = [fit.distances[fit.labels == number].min() for number in range(1, k + 1)]
    assert fit.distances[typical] == pytest.approx(least)


@pytest.mark.parametrize("columns", [1, 2, 20])
def test_outliers_are_the_planted_rows(columns):
    values = np.random.default_rng(1).normal(size=(400, columns)).clip(-2, 2)
    values[200:, 0] += 60
    values[7, 0] = -14
    assert np.flatnonzero(xk.kmeans(values, 2, scale="none").outliers).tolist() == [7]
    values[7, 0] = -900  # now a cluster of its own, at no distance from its centre
    assert np.flatnonzero(xk.kmeans(values, 3, scale="none").outliers).tolist() == [7]


def test_rows_that_mostly_repeat_have_no_outliers():
    assert not xk.kmeans([1] * 40 + [2] * 3 + [9] * 40, 2).outliers.any()


def test_the_formulas():
    table = [*TABLE, [999, "N", None, 1]]
    fit = xk.kmeans(table, 3)
    assert udfs.KMEANS_SILHOUETTE(table, 3) == [
        ["Silhouette"],
        *fit.silhouettes[:-1, None].tolist(),
        [""],
    ]
    header, first, *_ = udfs.KMEANS_PROFILE(table, 3)
    assert dict(zip(header, first, strict=True)) == {"Cluster": 1, **fit.profile.table.loc[1]}
    details = udfs.KMEANS_DETAILS(table, 3)
    assert details[1] == [1, fit.names[0], fit.distances[0], 3, "", fit.silhouettes[0]]
    assert details[-1] == [""] * 6
    assert udfs.KMEANS_SILHOUETTE(TABLE, 1)[1:] == [[""]] * 30


def test_the_summary_has_every_part(tmp_path):
    fit = xk.kmeans(TABLE, 3)
    output = fit.to_excel(tmp_path / "out.xlsx")
    rows = [[cell for cell in row if cell is not None] for row in cells(output, "Summary")]
    portrait = [fit.profile.sentences[0], "Row 14 (ID 184)", fit.silhouette.by_cluster[0], 3, 0]
    assert [1, fit.names[0], *portrait] in rows
    assert ["Age", fit.variance_explained_by_column[0], 22, 42, 62] in rows
    assert ["Region: N", 8 / 30, 0.3, 0.3, 0.2] in rows
    assert [f"1. {fit.names[0]}", *fit.centre_distances[0, 1:]] in rows
    assert xk.kmeans(xk.read_table(output), 3).columns == ["Age", "Income"]


def test_under_the_cosine_all_rows_are_their_plain_mean():
    values = blobs(90, 3, 3) + 50
    assert xk.kmeans(values, 3, metric="cosine").space.overall_centre == pytest.approx(
        values.mean(axis=0)
    )


def test_a_column_of_ticks_is_told_in_shares():
    frame = pd.DataFrame({"Loyal": [1, 1, 0, 0, 0, 0, 0, 0], "x": [9, 9, 1, 1, 2, 2, 1, 2]})
    sentence = xk.kmeans(frame, 2, metric="manhattan").profile.sentences[1]
    assert "Loyal is true in 100%, against 25% overall" in sentence


def test_a_half_is_rounded_as_the_cell_beside_the_sentence_rounds_it():
    fit = xk.kmeans(pd.DataFrame({"Milk": [1000, 1001, 34_708, 34_709]}), 2)
    assert fit.profile.sentences[1].startswith("Milk is 34,709,")
    assert [figure(-2.5, 10), figure(1.005, 0.1), percent(0.125)] == ["-3", "1.01", "13%"]


def test_the_same_traits_in_another_order_are_told_apart():
    centres = [[-3, -2], [-2, -3], [3, 2], [2, 3]]
    frame = pd.DataFrame(np.repeat(centres, 5, axis=0), columns=["Age", "Income"])
    names = xk.kmeans(frame, 4).names
    assert len({frozenset(name.lower().split(", ")) for name in names}) == 4
    assert all(name.lower().count("age") == name.lower().count("income") == 1 for name in names)


def test_long_names_lose_the_words_that_they_share():
    titles = [
        f"Average monthly {what} per active customer account in {where}"
        for what, where in (("revenue", "Latin America"), ("refunds", "Asia"))
    ]
    frame = pd.DataFrame([[0, 9], [0, 9], [9, 0], [9, 0]], columns=titles)
    assert xk.kmeans(frame, 2).names[0] == "Low revenue in Latin America, high refunds in Asia"


@pytest.mark.parametrize(
    "names",
    [
        ["x" * 50 + "a" + "x" * 50, "x" * 50 + "b" + "x" * 50],
        ["the same few words, in this order", "in this order the same few words,"],
        ["a very long name that ends in tier 1", "a very long name that ends in tier 2", "tier 1"],
    ],
)
def test_different_names_stay_different_when_made_brief(names):
    assert len(set(brief_names(names, 20))) == len(names)
