"""With k left out: natural groups where they are clear, and otherwise a useful cut."""

import datetime

import numpy as np
import pandas as pd
import pytest

import xl_kmeans as xk
from tests.support.packages import cells
from tests.support.samples import HEADER, blobs, customers, noise, survey
from xl_kmeans.analysis.choosing.segments import Cut, distinctness, ranked
from xl_kmeans.excel import udfs

TABLE = [HEADER, *customers()]
CLOUD = np.random.default_rng(0).normal(size=(400, 3))
TWELVE = np.repeat(10.0 * np.mgrid[:3, :4].reshape(2, -1).T, 30, axis=0)
TWELVE += np.random.default_rng(0).normal(size=TWELVE.shape)


@pytest.mark.parametrize("seed", range(6))
def test_a_table_with_no_groups_is_cut_with_no_tiny_segment(seed):
    fit = xk.kmeans(noise(seed))
    assert (fit.choice.k, fit.choice.segments, fit.choice.is_natural) == (1, fit.k, False)
    assert 2 <= fit.k <= 8
    assert fit.sizes.min() >= 0.02 * fit.sizes.sum()


def test_the_finding_says_which_kind_the_clusters_are_and_names_the_next_best():
    cut, natural = xk.kmeans(CLOUD), xk.kmeans(TWELVE)
    assert natural.k == 12
    for fit, kind in ((cut, "a useful cut, not natural groups"), (natural, "natural groups")):
        assert f"They are {kind}" in fit.finding
        assert f"The next best k is {fit.choice.runner_up}." in fit.finding
        assert fit.choice.runner_up not in (1, fit.k)
    assert "next best" not in xk.kmeans(CLOUD, 3).finding


def test_planted_segments_in_answers_are_found():
    assert sum(xk.kmeans(answers).k == k for answers, k in map(survey, range(20))) >= 18


def _categories(random):
    counts = {"Plan": 3, "Channel": 4, "Region": 3}
    return pd.DataFrame({name: random.choice(list("abcd")[:n], 900) for name, n in counts.items()})


@pytest.mark.parametrize(
    "draw",
    [
        _categories,
        lambda random: random.integers(1, 6, 300),
        lambda random: random.integers(0, 2, (400, 3)),
        lambda random: np.c_[random.poisson(1, (2_000, 2)), random.normal(size=2_000)],
        lambda random: np.c_[random.random((2_000, 3)) < 0.15, random.normal(size=2_000)],
    ],
    ids=["categories", "one rating", "three flags", "counts", "rare flags"],
)
def test_the_steps_of_discrete_columns_are_no_natural_groups(draw):
    choice = xk.choose_k(draw(np.random.default_rng(0)), columns="all")
    assert choice.k == 1
    assert 2 <= choice.segments <= 8


def test_groups_are_still_found_beside_a_discrete_column():
    random = np.random.default_rng(0)
    rows = np.c_[blobs(600, 4, 3, 9.0, seed=1), random.integers(1, 6, 600)]
    assert xk.choose_k(rows).k == 3


def test_a_small_group_that_is_really_apart_is_kept_but_a_stray_row_is_not():
    random = np.random.default_rng(0)
    rows = random.normal(size=(1_500, 2))
    rows[:700, 0] += 9
    rows[:20, 1] += 12
    assert sorted(xk.kmeans(rows, scale="none").sizes) == [20, 680, 800]
    rows = np.vstack([CLOUD, [[14, 0, 0]]])
    fit = xk.kmeans(rows, scale="none")
    assert fit.sizes.min() >= 9
    assert not fit.choice.is_natural


def test_the_cut_ignores_the_order_of_rows_and_columns_and_the_units():
    for seed in range(4):
        rows = np.random.default_rng(seed).gamma(4, size=(300, 4))
        one, other = xk.choose_k(rows), xk.choose_k(rows[::-1, ::-1] * [1, 1_000, 0.1, 7])
        assert (one.segments, one.runner_up) == (other.segments, other.runner_up)


def test_cuts_are_ranked_by_size_then_stability_and_two_comes_last():
    def cut(k, stability, smallest=100):
        return Cut.of(np.array([smallest] + [100] * (k - 1)), stability, [])

    cuts = [cut(2, 1.0), cut(3, 0.7), cut(4, 0.9), cut(5, 0.4), cut(6, 1.0, smallest=5)]
    assert [each.k for each in ranked(cuts)] == [4, 3, 2, 5, 6]
    assert distinctness([1 / k for k in range(1, 9)], 4) == pytest.approx(1)
    assert distinctness([10, 6, 2, 1.9], 3) == pytest.approx(20)


@pytest.mark.parametrize(("data", "segments"), [([5, 5, 5], 1), ([1, 9], 2), ([1, 2, 3, 4], 2)])
def test_segments_is_1_only_if_the_rows_are_all_alike(data, segments):
    assert xk.choose_k(data).segments == xk.kmeans(data).k == segments


def test_fuzzy_gets_the_same_segments():
    assert xk.fuzzy(CLOUD).k == xk.choose_k(CLOUD).segments
    assert xk.fuzzy(CLOUD, "6:7").k in (6, 7)


def test_segments_show_on_the_sheet_in_the_formula_and_in_the_json(tmp_path):
    choice = xk.choose_k(CLOUD)
    title = cells(choice.to_excel(tmp_path / "a.xlsx"), "Choose k")[0][1]
    assert title == f"{choice.segments} segments are recommended"
    verdicts = {row[-1]: row[0] for row in udfs.KMEANS_CHOOSE_K(CLOUD.tolist())}
    assert (verdicts["No natural groups"], verdicts["Recommended"]) == (1, choice.segments)
    assert verdicts["Runner-up"] == choice.runner_up
    assert choice.to_dict()["segments"] == choice.segments
    assert xk.kmeans(CLOUD).to_dict()["choice"]["is_natural"] is False


@pytest.mark.parametrize("k", ["4:6", " 4 : 6 ", "4-6", "4 to 6", (4, 6), range(4, 7)])
def test_a_range_bounds_the_choice(k):
    fit = xk.kmeans(TABLE, k)
    assert {fit.k, fit.choice.runner_up} <= {4, 5, 6}
    assert "There are 3 natural groups, which k=4:6 rules out." in fit.choice.reason


def test_a_range_keeps_natural_groups_within_it_and_may_go_past_8():
    assert xk.kmeans(TWELVE, "3:20").k == 12
    assert xk.kmeans(TWELVE, "3:8").k <= 8
    assert 14 <= xk.kmeans(CLOUD, "14:16").k <= 16
    assert xk.kmeans(CLOUD, "5:5").k == xk.choose_k(CLOUD, k="5:5").segments == 5


def test_a_range_in_a_formula():
    assert udfs.KMEANS_ASSIGN(TABLE, "5:5") == udfs.KMEANS_ASSIGN(TABLE, 5)
    assert udfs.KMEANS_CHOOSE_K(TABLE, "5:5")[5][-1] == "Recommended"


@pytest.mark.parametrize("k", [188 / 1_440, datetime.time(3, 8), [[None] * 4] * 6])
def test_a_range_that_the_spreadsheet_took_for_a_time_or_for_rows(k):
    assert 'put it in quotes, as in "3:8"' in str(udfs.KMEANS_NOTES(TABLE, k))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: xk.kmeans(CLOUD, "8:3"), "the smaller first"),
        (lambda: xk.kmeans(CLOUD, "1:3"), "from 2 to 200"),
        (lambda: xk.kmeans(CLOUD, "2:8:2"), "two numbers"),
        (lambda: xk.kmeans([1, 2, 9], "4:6"), "k is at most 3"),
        (lambda: xk.kmeans([1, 2, 9], "2:3", start=[1, 9]), "fix k"),
        (lambda: xk.choose_k(CLOUD, k=3), "k is what is being chosen"),
        (lambda: xk.choose_k(CLOUD, 5, k="3:8"), "not both"),
        (lambda: xk.som(CLOUD, k="3:8"), "one number here"),
        (lambda: xk.cluster_text(["a b", "c d"], "3:8"), "one number here"),
    ],
)
def test_bad_ranges(call, message):
    with pytest.raises(xk.InputError, match=message):
        call()
