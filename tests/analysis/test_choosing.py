"""Choosing k: each measure against an independent one, and the recommendation against the truth."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import entropy, multivariate_normal
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.preprocessing import scale

import xl_kmeans as xk
from tests.support.packages import cells, new_faults
from tests.support.samples import HEADER, blobs, customer_labels, customers, mixture, noise
from tests.support.shared import labelled_set, needs_shared
from xl_kmeans.engine.validity import adjusted_rand
from xl_kmeans.excel import udfs

ROWS = blobs(300, 3, 4, seed=2)
TABLE = [HEADER, *customers()]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_silhouette_and_dunn_match_the_definitions_even_with_repeated_rows(metric):
    rows = np.vstack([ROWS, ROWS[:40], ROWS[:7], [[60, -60, 60]]])
    table, scaled = xk.choose_k(rows, 6, scale="standard", metric=metric).table, scale(rows)
    distances = cdist(scaled, scaled, {"manhattan": "cityblock"}.get(metric, metric))
    for k in range(2, 7):
        labels = xk.kmeans(rows, k, scale="standard", metric=metric).labels
        same = labels == labels[:, None]
        silhouette = metrics.silhouette_score(scaled, labels, metric=metric)
        dunn = distances[~same].min() / distances[same].max()
        assert table.loc[k, ["Silhouette", "Dunn"]].tolist() == pytest.approx([silhouette, dunn])


def test_the_measures_about_means_match_scikit_learn():
    rows = np.vstack([ROWS, ROWS[:40]])
    table, scaled = xk.choose_k(rows, 6).table, scale(rows)
    for k in range(2, 7):
        fit = xk.kmeans(rows, k)
        scores = metrics.calinski_harabasz_score, metrics.davies_bouldin_score
        found = table.loc[k, ["Sum of squares", "Calinski-Harabasz", "Davies-Bouldin"]]
        assert found.tolist() == pytest.approx([fit.sse, *(s(scaled, fit.labels) for s in scores)])


def test_description_length_is_the_bic_of_round_groups_in_bits():
    rows = np.random.default_rng(1).normal(size=(400, 2)) + np.repeat([[0, 0], [9, 9]], 200, 0)
    labels = xk.kmeans(rows, 2, scale="none").labels
    gaps = rows - pd.DataFrame(rows).groupby(labels).transform("mean").to_numpy()
    one = multivariate_normal(rows.mean(0), np.cov(rows.T, ddof=0)).logpdf(rows).sum()
    two = multivariate_normal([0, 0], gaps.var()).logpdf(gaps).sum() - 1.05 * 400 * np.log(2)
    # Parameters: a mean and a full covariance, against two means, a share and one variance.
    expected = ((6 - 5) * np.log(400) / 2 - two + one) / np.log(2)
    table = xk.choose_k(rows, 2, scale="none").table
    assert table["Description length"].tolist() == pytest.approx([0, expected], abs=0.01)


def test_the_gap_matches_tibshiranis_recipe():
    table, random = xk.choose_k(ROWS, 5, scale="none").table, np.random.default_rng(0)
    turned = (ROWS - ROWS.mean(0)) @ np.linalg.svd(ROWS - ROWS.mean(0))[2].T
    boxes = random.uniform(turned.min(0), turned.max(0), (20, *ROWS.shape))
    for k in range(1, 6):
        ours, *others = (
            KMeans(k, n_init=3, random_state=0).fit(x).inertia_ for x in (ROWS, *boxes)
        )
        assert table.Gap[k] == pytest.approx(np.log(others).mean() - np.log(ours), abs=0.06)


def test_stability_is_the_adjusted_rand_index_and_falls_past_the_true_k():
    one, other, counts = np.random.default_rng(0).integers(1, 5, (3, 60), np.uint32)
    expected = metrics.adjusted_rand_score(one.repeat(counts), other.repeat(counts))
    assert adjusted_rand(one, other, counts) == pytest.approx(expected)
    stability = xk.choose_k(TABLE).table.Stability
    assert stability[3] == 1 > stability[8]


def test_the_curve_runs_from_one_cluster_to_every_row_alone():
    choice, fit = xk.choose_k(ROWS, 6), xk.kmeans(ROWS, 4)
    k, cost, quality = curve = choice.curve
    assert (k[[0, -1]].tolist(), cost[[0, -1]].tolist()) == ([1, 300], [0, 1])
    assert (quality[0], quality[3], quality[-1]) == pytest.approx((0, fit.variance_explained, 1))
    assert cost[3] == pytest.approx(entropy(fit.sizes) / np.log(300))
    assert curve.area == pytest.approx(metrics.auc(cost, quality) - 0.5)
    assert curve.area > choice.noise_curve.area
    assert xk.choose_k(TABLE).curve.nearest_corner == xk.choose_k(TABLE).curve.slope_one == 3
    assert xk.choose_k(ROWS, 6, cost="linear").curve.cost[3] == 3 / 299


def test_mixtures_and_noise():
    assert sum(xk.choose_k(rows).k == k for rows, k in map(mixture, range(12))) >= 11
    assert [xk.choose_k(noise(seed)).k for seed in range(8)] == [1] * 8


@pytest.mark.parametrize(
    "draw",
    [
        lambda random: random.lognormal(size=(800, 3)),
        lambda random: random.integers(1, 6, (800, 3)),
        lambda random: random.normal(size=(60, 5)) @ random.normal(size=(5, 200)),
    ],
    ids=["skewed", "ratings", "wide"],
)
def test_other_tables_with_no_clusters(draw):
    choice = xk.choose_k(draw(np.random.default_rng(0)))
    assert (choice.k, choice.reason[:27]) == (1, "There are no natural groups")


@needs_shared
@pytest.mark.parametrize("name", ["s1", "s3", "a1", "a3", "unbalance"])
def test_the_range_grows_to_the_true_k(name):
    points, truth = labelled_set(name)
    assert xk.choose_k(points).k == len(truth)


def test_a_k_max_that_is_too_small_is_pointed_out():
    choice = xk.choose_k(TABLE, 2)
    assert (choice.k, len(choice.table), choice.reason[-14:]) == (2, 2, " larger k_max.")


def test_samples_are_named_and_ignore_row_order_and_threads(monkeypatch):
    rows = blobs(6_000, 3, 3, seed=5)
    choice = xk.choose_k(rows, 4)
    table = choice.table
    assert "5,000 for silhouette and Dunn; 2,000 for gap" in choice.notes[-1]
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    assert xk.choose_k(rows[::-1], 4).table.equals(table)


def test_the_unit_of_the_weights_does_not_matter():
    weights = np.random.default_rng(0).uniform(1, 3, len(ROWS))
    light, heavy = (xk.choose_k(ROWS, 5, weights=weights * unit).table for unit in (2**-10, 2**20))
    pd.testing.assert_frame_equal(*(each.drop(columns="Sum of squares") for each in (light, heavy)))


@pytest.mark.parametrize(
    ("data", "settings", "k"),
    [
        ([5], {}, 1),
        ([5, 5, 5], {}, 1),
        ([1, 9], {}, 1),
        ([1, 1, 1, 5, 5, 5], {}, 2),
        ([1, 2, 3, 4, 41, 42, 43, 44], {}, 2),
        ([[1, 2], [1, 3], [2, 2], [8, 8], [9, 8], [9, 9.5]], {}, 2),
        (TABLE, {"columns": "Region"}, 4),
        (TABLE, {"start": "kmeans++", "restarts": 3}, 3),
        ((blobs(200, 2, 3, 9.0, seed=1) * 1e200).tolist(), {"scale": "none"}, 3),
    ],
)
def test_small_and_odd_tables_get_a_sound_sheet(tmp_path, data, settings, k):
    choice = xk.choose_k(data, **settings)
    path = choice.to_excel(tmp_path / "a.xlsx")
    assert (choice.k, new_faults(path)) == (k, [])
    assert cells(path, "Choose k")[1][1] == choice.reason


def test_rows_that_differ_only_by_rounding():
    random = np.random.default_rng(4)
    rows = np.outer(random.normal(size=200), random.normal(size=80))
    assert xk.choose_k(rows, metric="cosine", scale="robust").picks["Silhouette"] > 1


def test_every_interface_chooses_k_when_it_is_left_out():
    fit = xk.kmeans(TABLE)
    assert (fit.labels.tolist(), fit.choice.k) == (customer_labels(), 3)
    assert udfs.KMEANS_ASSIGN(TABLE) == udfs.KMEANS_ASSIGN(TABLE, 3)
    assert fit.choice.reason in " ".join(line for [line] in udfs.KMEANS_NOTES(TABLE))
    header, *rows = udfs.KMEANS_CHOOSE_K(TABLE, 5)
    expected = xk.choose_k(TABLE, 5).table.loc[3, header[1:-1]].tolist()
    assert (len(rows), rows[2]) == (5, [3, *expected, "Recommended"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"k_max": 201}, "k_max must be"), ({"cost": "x"}, "cost must"), ({"start": [1, 2]}, "fix k")],
)
def test_bad_settings(settings, message):
    with pytest.raises(xk.InputError, match=message):
        xk.choose_k([1, 2, 3, 9], **settings)


def test_what_lies_behind_a_recommendation_is_said():
    values = np.random.default_rng(0).normal(size=(120, 3))
    assert xk.choose_k(np.tile(values[:40], (5, 1))).k == 1
    assert "Try scale=log" in xk.choose_k(np.exp(values + 5), scale="standard").notes[0]
    assert "scale=log" not in " ".join(xk.choose_k(np.exp(values + 5)).notes)
    values[0] = 5_000
    assert "1 is one far row alone" in xk.choose_k(values, scale="standard").notes[0]


def test_what_may_hide_the_clusters_is_said_under_the_headline(tmp_path):
    choice = xk.choose_k(np.random.default_rng(0).lognormal(0, 1.2, (400, 2)), scale="standard")
    rows = cells(choice.to_excel(tmp_path / "a.xlsx"), "Choose k")
    assert choice.k == 1
    assert rows[2][1] == f"{choice.doubts[0]} {choice.agreement}"
