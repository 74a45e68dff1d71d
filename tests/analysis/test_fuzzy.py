import numpy as np
import pytest
from skfuzzy import cmeans, cmeans_predict

import xl_kmeans as xk
from tests.support.packages import cells, new_faults
from tests.support.samples import HEADER, blobs, customer_labels, customers
from xl_kmeans.excel import udfs

TABLE = [HEADER, *customers()]


@pytest.mark.parametrize("m", [1.01, 1.3, 2, 3.5, 40])
@pytest.mark.parametrize("columns", [1, 4])
def test_it_matches_scikit_fuzzy_from_the_same_start(m, columns):
    values = blobs(2_100, columns, 3)
    start = values[:3] + 0.1
    first = cmeans_predict(values.T, start, m, 0, 1, seed=0)[0]
    fit = xk.fuzzy(values, m=m, scale="none", start=start, max_iter=6, tol=1e-300)
    centres, shares, *_, coefficient = cmeans(values.T, 3, m, 0, len(fit.steps), init=first)
    assert fit.centres == pytest.approx(centres, abs=1e-8)
    assert fit.memberships == pytest.approx(shares.T, abs=1e-7)
    assert fit.partition_coefficient == pytest.approx(coefficient)
    assert (fit.labels == shares.argmax(axis=0) + 1).all()


def test_the_indices_follow_their_definitions():
    values = blobs(90, 2, 3)
    fit = xk.fuzzy(values, 3, 1.8, scale="none")
    pulls, centres = fit.memberships**1.8, fit.centres
    within = (pulls * np.square(values[:, None] - centres).sum(axis=2)).sum()
    between = (pulls * np.square(centres - values.mean(axis=0)).sum(axis=1)).sum()
    closest = min(np.square(centres[a] - centres[b]).sum() for a, b in ((0, 1), (0, 2), (1, 2)))
    assert (fit.objective, fit.fukuyama_sugeno) == pytest.approx((within, within - between))
    assert fit.xie_beni == pytest.approx(within / (90 * closest))
    assert fit.modified_partition_coefficient == pytest.approx(
        1 - 1.5 * (1 - fit.partition_coefficient)
    )
    totals = [fit.steps.total(step) for step in fit.steps]
    assert (np.diff(totals) <= 1e-9).all()


def test_the_default_run_is_as_good_as_the_best_of_the_peers():
    values = blobs(400, 2, 9, 6.0)
    best = min(cmeans(values.T, 9, 2, 1e-7, 500, seed=seed)[4][-1] for seed in range(8))
    assert xk.fuzzy(values, 9, 2, scale="none").objective <= best * (1 + 1e-6)


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_centres_that_would_merge_in_many_dimensions(scale):
    rows = np.hstack([2 * np.eye(12), np.eye(3).repeat(4, axis=0)])
    fit = xk.fuzzy(rows, 3, scale=scale)
    assert xk.compare(fit.labels, np.arange(12) // 4).adjusted_rand == 1
    assert fit.m < 2 and fit.memberships.max(axis=1).min() > 0.55 and f"m = {fit.m}" in fit.notes[0]
    forced = xk.fuzzy(rows, 3, 2, scale=scale)
    assert "collapsed" in forced.notes[0] and "Leave m out" in forced.notes[0]


def test_weights_repeat_rows_and_order_does_not_matter():
    values, weights = blobs(60, 2, 3), np.arange(60) % 3 + 1
    fit = xk.fuzzy(values, 3, weights=weights)
    assert fit.m == 2 and fit.notes == []
    assert xk.fuzzy(values.repeat(weights, axis=0), 3).centres == pytest.approx(
        fit.centres, abs=1e-4
    )
    assert (
        xk.fuzzy(values[::-1], 3, weights=weights[::-1]).memberships[::-1] == fit.memberships
    ).all()
    assert fit.predict_memberships(values) == pytest.approx(fit.memberships)


def test_a_row_between_two_clusters_a_gap_and_a_row_on_a_centre(tmp_path):
    fit = xk.fuzzy([*[0] * 9, 5, *[10] * 9, None], 2)
    assert np.flatnonzero(fit.between).tolist() == [9] and np.isnan(fit.memberships[-1]).all()
    assert "1 and 2" in cells(fit.to_excel(tmp_path / "a.xlsx"), "Rows")[10]
    assert xk.fuzzy([1e12, 1e12 + 1], 2).memberships == pytest.approx(np.eye(2))


@pytest.mark.parametrize(
    ("values", "k", "settings"),
    [
        (blobs(40, 60, 1), 5, {"m": 9}),
        (blobs(40, 2, 2), 1, {}),
        (blobs(40, 3, 2), None, {"metric": "cosine", "scale": "log"}),
        (blobs(40, 2, 2), 3, {"start": [[0, 0], [0, 0], [1e9, 1e9]], "m": 1.01}),
        (blobs(40, 2, 2) * 1e200, 2, {"scale": "none"}),
    ],
)
def test_any_result_makes_a_valid_workbook(tmp_path, values, k, settings):
    assert new_faults(xk.fuzzy(values, k, **settings).to_excel(tmp_path / "a.xlsx")) == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"m": 1}, "above 1"), ({"metric": "manhattan"}, "K-means alone"), ({"k": 31}, "at most 30")],
)
def test_faults(settings, message):
    with pytest.raises(xk.InputError, match=message):
        xk.fuzzy(TABLE, **{"k": 3, **settings})


def test_the_formula(tmp_path):
    fit = xk.fuzzy(TABLE, 3, 1.5)
    header, *rows = udfs.KMEANS_FUZZY(TABLE, 3, 1.5)
    assert header == ["Cluster", "In cluster 1", "In cluster 2", "In cluster 3", "Between"]
    assert [row[0] for row in rows] == customer_labels()
    assert [row[1:4] for row in rows] == fit.memberships.tolist()
    assert ["Xie-Beni", fit.xie_beni] in udfs.KMEANS_FUZZY(TABLE, 3, 1.5, "show=indices")
    assert udfs.KMEANS_FUZZY(TABLE, 3, 0.5) == [["#VALUE!"]]
    assert "above 1" in udfs.KMEANS_FUZZY(TABLE, 3, 0.5, "show=notes")[0][0]
    again = xk.read_table(fit.to_excel(tmp_path / "a.xlsx"))
    assert xk.kmeans(again, 3).columns == ["Age", "Income"]
