"""Stability, endings, what decides a result, and known classes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import xl_kmeans as xk
from tests.support.packages import cells
from tests.support.samples import HEADER, blobs, customers
from tests.support.shared import SHARED, needs_shared
from xl_kmeans.excel import udfs

TABLE = [HEADER, *customers()]


@pytest.mark.parametrize("rows", [200, 12_000])
def test_a_real_cluster_is_stable_and_the_cuts_of_a_cloud_are_not(rows):
    values = np.random.default_rng(0).normal(size=(rows, 4))
    values[:30, 0] += 50
    trust = xk.kmeans(values, 4, scale="none").trust
    assert trust.stability["Stability"][4] > 0.95 > 0.7 > trust.stability["Stability"][:3].max()
    assert trust.finding.startswith("Clusters 1, 2 and 3 do not come back")
    assert any("Seeded samples" in note for note in trust.notes) == (rows > 5_000)


def test_the_endings_of_a_rectangle():
    """Two of the six pairs of starting rows stick at the cut along its length."""
    trust = xk.kmeans([[0, 0], [0, 1], [4, 0], [4, 1]], 2, scale="none").trust
    endings = trust.endings
    assert endings["Sum of squares"].to_dict() == {"Ours": 1, "2": 16}
    assert endings["Above ours"].tolist() == [0, 15]
    assert endings["Runs"].sum() == 100 and 22 < endings["Runs"]["2"] < 45
    stuck = xk.kmeans([[0, 0], [0, 1], [4, 0], [4, 1]], scale="none", start=[[0, 0], [0, 1]])
    assert stuck.trust.restarted.finding.endswith("The best is 94% better than ours.")


@pytest.mark.parametrize("settings", [{}, {"metric": "manhattan"}, {"start": "0,0; 1,1; 2,2"}])
def test_the_checks_do_not_depend_on_the_order_of_rows(settings):
    values = blobs(150, 2, 3, 1.0)
    one, other = (xk.kmeans(each, 3, **settings).trust for each in (values, values[::-1]))
    pd.testing.assert_frame_equal(one.stability, other.stability)
    pd.testing.assert_frame_equal(one.endings, other.endings)


@needs_shared
def test_the_wholesale_table_is_decided_by_skew():
    table = xk.read_table(SHARED / "data" / "wholesale_customers.csv")
    fit, mended = xk.kmeans(table, 3, scale="standard"), xk.kmeans(table, 3, scale="log")
    assert (sorted(fit.sizes), sorted(mended.sizes)) == ([3, 44, 393], [81, 147, 212])
    assert fit.influences[0].endswith(
        "Use scale=log, which gives clusters of 212, 147 and 81 rows."
    )
    assert "3 outliers take up all of cluster 3: rows 183, 185 and 327" in fit.influences[1]
    assert (fit.notes[-2:], mended.influences) == (fit.influences, [])
    assert xk.kmeans(table, 3).influences == []


def test_a_column_of_large_numbers_is_named_only_if_it_matters():
    random = np.random.default_rng(0)
    people = pd.DataFrame(random.normal(size=(200, 3)) + [[0], [9]] * 100, columns=["a", "b", "c"])
    people["Income"] = random.normal(5e4, 1e4, 200)
    [note] = xk.kmeans(people, 2, scale="none").influences
    assert note.startswith("Income decides") and "scale=standard" in note
    people["Income"] = 1e4 * people["a"]
    assert xk.kmeans(people, 2, scale="none").influences == []


def test_clusters_that_repeat_one_column():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(300, 2)), columns=["a", "b"]).assign(
        Loyal=[0, 1] * 150
    )
    assert "only repeat the values of Loyal" in xk.kmeans(frame, 2, columns="all").influences[0]


def test_a_slip_is_named_by_its_row():
    rows = [list(row) for row in TABLE]
    rows[5][3] = 9e7
    fit = xk.kmeans(rows, 3, scale="standard")
    assert "1 outlier takes up all of cluster 2: row 6." in fit.influences[-1]


@pytest.mark.parametrize("seed", range(12))
def test_plain_groups_raise_no_alarm(seed):
    values = np.exp(0.01 * blobs(300, 2 + seed % 4, 4, seed=seed))
    values[:15] = 2 + 0.01 * blobs(15, values.shape[1], 1)  # a small, far group is no long tail
    assert xk.kmeans(values, 5).influences == []


@pytest.mark.parametrize("seed", range(5))
def test_the_scores_agree_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    clusters = random.integers(1 + seed, size=60)
    classes = np.where(random.random(60) < 0.6, clusters, random.integers(3, size=60))
    found = xk.compare(clusters, [f"class {each}" for each in classes])
    assert found.adjusted_rand == pytest.approx(adjusted_rand_score(classes, clusters))
    assert found.mutual_information == pytest.approx(
        normalized_mutual_info_score(classes, clusters)
    )
    assert (found.table.to_numpy() == pd.crosstab(clusters, classes).to_numpy()).all()


def test_the_worked_example_of_manning_raghavan_and_schuetze():
    found = xk.compare([1] * 6 + [2] * 6 + [3] * 5, list("xxxxxo" + "xooood" + "xxddd"))
    assert (round(found.purity, 2), round(found.mutual_information, 2)) == (0.71, 0.36)


def test_classes_are_never_clustered_on(tmp_path):
    frame = pd.DataFrame(
        {"x": [1, 2, 8, 9, 9.5], "y": [1, 1, 7, 8, 8], "Taste": [5, 5, 3, 3, None]}
    )
    fit = xk.kmeans(frame, 2, classes="taste")
    assert (fit.columns, fit.comparison.adjusted_rand) == (["x", "y"], 1)
    assert fit.comparison.notes == ["Not compared: 1 row with no class."]
    assert fit.compare(["Kind", "a", "A ", "b", "b", "b"]).counts.tolist() == [[2, 0], [0, 3]]
    rows = cells(fit.to_excel(tmp_path / "a.xlsx"), "Class comparison")
    foot = [row[2] for row in rows].index("All rows")
    assert [row[3:6] for row in rows[foot - 2 : foot + 1]] == [[2, 0, 2], [0, 2, 2], [2, 2, 4]]
    with pytest.raises(xk.InputError, match="a value for each of the 5 rows"):
        xk.kmeans(frame, 2, classes=["a", "b"])


def down(*cells):
    return [[cell] for cell in cells]


@pytest.mark.parametrize(
    ("clusters", "classes"),
    [
        (down(1.0, 1.0, 2.0, 2.0), down("a", "a", "a", "b")),
        (down("Cluster", 1.0, 1.0, 2.0, 2.0), down("Kind", "a", "A", "a", "b")),
        (down("Cluster", 1.0, 1.0, 2.0, 2.0), down("a", "a", "a", "b")),
        (down(1.0, 1.0, 2.0, 2.0), down("Kind", "a", "a", "a", "b")),
        (down("", "Cluster", 1, 1, "", 2, 2), down("Title", "Kind", "a", "a", "c", "a", "b")),
        ([[1.0, 1.0, 2.0, 2.0, 3.0]], [["a", "a", "a", "b", None]]),
    ],
)
def test_the_compare_formula(clusters, classes):
    found = udfs.KMEANS_COMPARE(clusters, classes)
    assert found[:4] == [["Cluster", "a", "b"], [1, 2, 0], [2, 1, 1], ["Purity", 0.75, ""]]


def test_ranges_that_do_not_line_up_are_refused():
    arguments = down(1.0, 1.0, 2.0), down("a", "a", "b", "b", "b")
    assert udfs.KMEANS_COMPARE(*arguments) == [["#VALUE!"]]
    assert "3 rows, but classes has 5" in udfs.KMEANS_COMPARE(*arguments, "show=notes")[0][0]


def test_the_other_formulas():
    trust = xk.kmeans(TABLE, 3).trust
    assert udfs.KMEANS_STABILITY(TABLE, 3)[1:] == trust.stability.reset_index().values.tolist()
    assert udfs.KMEANS_ENDINGS(TABLE, 3)[1:] == trust.endings.reset_index().values.tolist()
