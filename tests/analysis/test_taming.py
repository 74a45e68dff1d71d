"""scale=auto: what it must tame, and what it must leave alone."""

import numpy as np
import pandas as pd
import pytest

import xl_kmeans as xk
from tests.support.packages import cells
from tests.support.samples import blobs, shoppers
from tests.support.shared import SHARED, finds_every_cluster, labelled_set, needs_shared
from xl_kmeans.analysis.measuring.taming import treatment_of
from xl_kmeans.excel import macros


def kinds(fit):
    return {fit.columns[at]: each.kinds for at, each in fit.space.scaling.treatments.items()}


def test_a_long_tail_is_compressed_and_a_slip_is_capped_and_flagged():
    frame = shoppers()
    fit = xk.kmeans(frame, 4)
    assert kinds(fit) == {"Age": ["capped"], "Spend": ["log scale"]}
    assert fit.sizes.min() > 20 and xk.kmeans(frame, 4, scale="standard").sizes.min() == 1
    assert fit.labels[7] > 0 and fit.outliers[7]
    averages = frame.groupby(fit.labels)[["Age", "Spend"]].mean()
    assert fit.centres == pytest.approx(averages.to_numpy())


def test_the_notes_and_the_summary_name_the_columns(tmp_path):
    fit = xk.kmeans(shoppers(), 4)
    notes = " ".join(fit.notes)
    assert "Spend has a long tail" in notes and "in Age (row 8)" in notes
    assert "Use scale=standard" in notes and "scale=log" not in notes
    rows = cells(fit.to_excel(tmp_path / "a.xlsx"), "Summary")
    filled = [[cell for cell in row if cell] for row in rows]
    assert ["Log scale", "Spend"] in filled and ["Capped", "Age"] in filled


@pytest.mark.parametrize("rows", [15, 60, 2_000])
@pytest.mark.parametrize("slip", [-1e4, 300, 1e12])
def test_a_slip_changes_no_other_row(rows, slip):
    values = np.random.default_rng(0).normal(size=(rows, 3)) + 8 * (np.arange(rows)[:, None] % 3)
    clean = xk.kmeans(values, 3).labels
    values[0, 1] = slip
    fit = xk.kmeans(values, 3)
    assert fit.outliers[0]
    assert (fit.labels[1:] == clean[1:]).all()


@pytest.mark.parametrize("rows", [30, 300, 5_000])
def test_ordinary_tables_get_plain_z_scores(rows):
    for seed in range(12):
        random = np.random.default_rng(seed)
        others = random.uniform(size=rows), random.integers(1, 6, rows), random.integers(0, 2, rows)
        values = np.column_stack([blobs(rows, 3, 1 + seed % 5, seed=seed), *others])
        auto, standard = xk.kmeans(values, 3), xk.kmeans(values, 3, scale="standard")
        assert kinds(auto) == {} and auto.notes == standard.notes
        assert (auto.labels == standard.labels).all() and auto.sse == standard.sse


@pytest.mark.parametrize(("rows", "apart"), [(100, 5), (1_000, 12), (1_000, 60), (8_000, 30)])
@pytest.mark.parametrize("distance", [30, 500])
def test_a_small_group_that_is_really_apart_survives(rows, apart, distance):
    values = np.random.default_rng(0).normal(size=(rows, 2))
    values[:apart, 0] += distance
    fit = xk.kmeans(values, 2)
    assert kinds(fit) == {} and fit.sizes.tolist() == [rows - apart, apart]


def test_a_repeated_code_is_no_group():
    values = np.random.default_rng(0).normal(50, 10, (2_000, 2))
    values[:20, 0] = 99_999
    fit = xk.kmeans(values, 3)
    assert fit.sizes.min() > 400 and fit.outliers[:20].all()


def test_a_tail_of_low_values_is_the_mirror_of_one_of_high_values():
    frame = shoppers()
    mirrored = xk.kmeans(frame.assign(Spend=100 - frame["Spend"]), 4)
    assert mirrored.sse == pytest.approx(xk.kmeans(frame, 4).sse)


@pytest.mark.parametrize("values", [(0, 1), ("usual", "rare")])
def test_a_rare_value_takes_no_cluster(values):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 2)), columns=["a", "b"])
    frame["Flag"] = [values[1]] * 4 + [values[0]] * 596
    fit = xk.kmeans(frame, 3, columns="A:C")
    assert kinds(fit) == {"Flag": ["damped"]} and fit.sizes.min() > 100
    assert xk.kmeans(frame, 3, columns="A:C", scale="standard").sizes.min() == 4


def test_a_single_column_is_left_as_it_is():
    spend = shoppers()["Spend"]
    assert xk.kmeans(spend, 3).sse == xk.kmeans(spend, 3, scale="none").sse


@pytest.mark.parametrize("start", ["random", "spread", [[20, 50], [60, 900]]])
def test_a_start_keeps_the_textbook_scaling_unless_auto_is_asked_for(start):
    assert xk.kmeans(shoppers(), 2, start=start).settings.scale == "standard"
    assert kinds(xk.kmeans(shoppers(), 2, start=start, scale="auto"))


def test_weights_equal_repeated_rows():
    frame, weights = shoppers(), np.arange(200) % 3 + 1
    repeated = xk.kmeans(frame.loc[frame.index.repeat(weights)], 4, columns="Age, Spend")
    assert xk.kmeans(frame, 4, weights=weights).centres == pytest.approx(repeated.centres)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("seed", range(6))
def test_units_and_the_order_of_rows_and_columns_change_nothing(seed, metric):
    random = np.random.default_rng(seed)
    values = np.column_stack(
        [random.normal(60, 5, 200), random.lognormal(3, 1, 200), random.integers(20, 60, (200, 2))]
    ).round(1)
    fit = xk.kmeans(values, 6, metric=metric)
    changed = (values * [2.54, 0.01, 1.8, 1] + [0, 0, 32, 0])[::-1, ::-1]
    other = xk.kmeans(changed, 6, metric=metric)
    assert fit.compare(other.labels[::-1]).adjusted_rand == pytest.approx(1)


def test_an_animation_runs_again_with_the_same_treatments_and_importance(app, tmp_path):
    shoppers().to_excel(tmp_path / "a.xlsx", index=False)
    fit = xk.kmeans(xk.read_table(tmp_path / "a.xlsx"), 3, importance="Spend:2")
    book = app.books.open(fit.to_excel(tmp_path / "b.xlsx", template=tmp_path / "a.xlsx"))
    again = macros.run_again(book.sheets["Animation"])
    assert kinds(again) == kinds(fit)
    assert again.steps[0].sse == pytest.approx(fit.steps[0].sse)


@needs_shared
def test_inches_and_centimetres_give_the_same_clusters():
    inches, centimetres = (
        xk.kmeans(xk.read_table(SHARED / "cases" / "inputs" / name), 4, metric="manhattan")
        for name in ("units_manhattan_in.csv", "units_manhattan_cm.csv")
    )
    assert (inches.labels == centimetres.labels).all()


@needs_shared
@pytest.mark.parametrize("name", ["unbalance", "s1", "a3"])
def test_the_public_sets_keep_their_clusters(name):
    points, truth = labelled_set(name)
    fit = xk.kmeans(points, len(truth))
    assert kinds(fit) == {} and finds_every_cluster(fit.centres, truth)


@needs_shared
def test_wholesale_customers_fall_into_their_channels():
    table = xk.read_table(SHARED / "data" / "wholesale_customers.csv")
    assert xk.kmeans(table, 2, classes="Channel").comparison.adjusted_rand > 0.57


@pytest.mark.parametrize("unit", [1, 0.1, 25])
def test_answers_that_crowd_at_the_top_of_their_scale_get_no_logarithm(unit):
    answers = np.repeat([1, 2, 3, 4, 5], [10, 12, 18, 40, 220]) * unit
    treatment = treatment_of(answers.astype(float), np.ones(300))
    assert treatment is None or treatment.knee is None
