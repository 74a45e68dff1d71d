"""Models: storing, scoring and refitting."""

from itertools import product
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import xl_kmeans as xk
from tests.support.packages import cells
from tests.support.samples import HEADER, blobs, customer_labels, customers, shoppers
from xl_kmeans.excel import udfs

TABLE = [HEADER, *customers()]
STORED = Path(__file__).parents[1] / "stored" / "model_format_1.xlsx"


def people(seed, rows=80):
    """Small whole numbers, so that many rows are as near to one centre as to another."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.integers(1, 7, (rows, 2)), columns=["=a", "2020"], dtype=float)
    frame.iloc[3, 0] = np.nan
    return frame.assign(Plan=random.choice(["Pro", "None", "007", "x" * seed], rows))


@pytest.mark.parametrize(
    ("scale", "metric"),
    list(
        product(
            ["auto", "standard", "none", "minmax", "robust", "log"],
            ["euclidean", "manhattan", "cosine"],
        )
    ),
)
def test_a_stored_model_scores_as_its_fit_does(tmp_path, scale, metric):
    for at, (columns, missing) in enumerate([("=a, 2020", "skip"), ("=a, Plan, 2020", "mean")]):
        fit = xk.kmeans(people(1), 5, scale=scale, metric=metric, columns=columns, missing=missing)
        model = xk.load_model(fit.to_excel(tmp_path / f"{at}.xlsx"))
        own = xk.score(people(1), model)
        assert (own.labels == fit.labels).all() and (own.outliers == fit.outliers).all()
        assert own.distances == pytest.approx(fit.distances, nan_ok=True, abs=1e-9)
        assert (model.predict(people(2).iloc[:, ::-1]) == fit.predict(people(2))).all()
        refit = xk.kmeans(people(1), start=model)
        assert (refit.labels == fit.labels).all() and refit.names == fit.names


@pytest.mark.parametrize("size", [1e-200, 1, 1e200])
@pytest.mark.parametrize("columns", [1, 3])
def test_any_size_of_number_with_no_header(tmp_path, size, columns):
    values = size * blobs(40, columns, 3)
    fit = xk.kmeans(values, 3, scale="none")
    scores = xk.score(values, xk.load_model(fit.to_excel(tmp_path / "a.xlsx")))
    assert (scores.labels == fit.labels).all()
    assert scores.distances == pytest.approx(fit.distances, rel=1e-9, abs=0)


def test_format_1_as_it_was_first_saved():
    """Never write this file again: it stands for those that users have."""
    model = xk.load_model(STORED)
    assert model.names == ["Starters", "Big spenders", "Retired"]
    new = [
        ["Region", "Income", "Age"],
        ["N", 31e3, 21],
        ["?", 88e3, None],
        ["e", 56e3, 63],
        ["S", 5e6, 40],
    ]
    scores = xk.score(new, model)
    assert scores.labels.tolist() == [1, 2, 3, 2]
    assert scores.distances == pytest.approx([0.9464, 0.9403, 0.9402, 9.012], abs=1e-4)
    assert scores.outliers.tolist() == [False, False, False, True]
    assert xk.kmeans(TABLE, start=model).moves.matched_by == "Customer ID"


def test_format_2_as_it_was_first_saved():
    """Never write this file again: it stands for those that users have."""
    model = xk.load_model(STORED.with_name("model_format_2.xlsx"))
    assert model.settings["importance"] == {"Spend": 2, "Region": 0.5}
    assert list(model.plan.table["Use"]) == ["label", "category", "number", "number"]
    new = [["Spend", "Age", "Region"], [20, 25, "N"], [900, 60, "s"], [150, 450, "Mars"]]
    scores = xk.score(new, model)
    assert scores.labels.tolist() == [1, 3, 2]
    assert scores.distances == pytest.approx([1.5074, 0.9484, 1.1237], abs=1e-4)
    assert scores.outliers.tolist() == [False, False, True]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("scale", ["auto", "none", "log", "rows"])
@pytest.mark.parametrize("columns", ["Age, Spend", "Spend, Region, Age"])
def test_treatments_and_importance_are_stored(tmp_path, columns, scale, metric):
    k = 2 if (scale, metric) == ("rows", "cosine") else 4  # two centred columns point two ways
    fit = xk.kmeans(shoppers(), k, columns=columns, scale=scale, metric=metric, importance="D:3")
    model = xk.load_model(fit.to_excel(tmp_path / "a.xlsx"))
    own = xk.score(shoppers(), model)
    assert (own.labels == fit.labels).all() and (own.outliers == fit.outliers).all()
    assert own.distances == pytest.approx(fit.distances, abs=1e-9)
    new = shoppers(seed=1)
    assert xk.score(new, model).distances == pytest.approx(xk.score(new, fit).distances, abs=1e-9)
    assert (model.plan.lines, model.plan.clustered) == (fit.plan.lines, fit.plan.clustered)
    refit = xk.kmeans(shoppers(), start=model)
    assert (refit.settings.scale, refit.settings.importance) == (scale, {"Spend": 3})
    assert (refit.labels == fit.labels).all()


def test_a_refit_keeps_the_scale_of_a_model_from_before_auto():
    model = xk.load_model(STORED)
    assert model.plan is None
    assert xk.kmeans(TABLE, start=model).settings.scale == model.settings["scale"] != "auto"


def test_a_later_column_of_the_plan_is_passed_over():
    rows = udfs.KMEANS_MODEL(TABLE, 3)
    top = [row[0] for row in rows].index("Columns of the table")
    rows[top][5], rows[top + 1][5] = "Codes for a gap", "99"
    assert [row[0] for row in udfs.KMEANS_SCORE(TABLE, rows)[1:]] == customer_labels()


@pytest.fixture
def edited(tmp_path):
    def edit(change):
        book = openpyxl.load_workbook(xk.kmeans(TABLE, 3).to_excel(tmp_path / "a.xlsx"))
        change(book["Cluster model"])
        book.save(tmp_path / "edited.xlsx")
        return tmp_path / "edited.xlsx"

    return edit


def test_names_may_be_edited_and_the_sheet_renamed_or_shifted(edited):
    def change(sheet):
        sheet["C6"], sheet["C7"], sheet["C8"], sheet.title = "Young & keen", 2025, None, "Mine"
        sheet.merged_cells.ranges.clear()
        sheet.insert_rows(1, 3)
        sheet.insert_cols(1)

    model = xk.load_model(edited(change))
    assert model.names == ["Young & keen", "2025", "Cluster 3"]
    assert model.predict(TABLE).tolist() == customer_labels()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda sheet: sheet.cell(3, 3, 3), "has format 3.*Upgrade"),
        (lambda sheet: sheet.cell(12, 8, "high"), "H12 should hold a number"),
        (lambda sheet: sheet.cell(12, 5, 0), "unit in E12"),
        (lambda sheet: sheet.delete_rows(13), "should have 2 lines"),
        (lambda sheet: sheet.delete_rows(8), "clusters is missing|lacks some of its header"),
        (lambda sheet: sheet.delete_cols(9), "lacks some of its header"),
        (lambda sheet: sheet.cell(17, 4, 0), "importance in D17"),
        (lambda sheet: sheet.cell(17, 3, "capped"), "treatment in C17"),
        (lambda sheet: sheet.cell(17, 3, "log scale"), "E17 should hold a number"),
        (lambda sheet: sheet.delete_rows(17), "a row for each column"),
        (lambda sheet: sheet.delete_rows(20, 30), "stops before"),
        (lambda sheet: sheet.delete_rows(3), "has no Cluster model sheet"),
    ],
)
def test_a_spoilt_model_is_refused(edited, change, message):
    with pytest.raises(xk.InputError, match=message):
        xk.load_model(edited(change))


def test_one_of_several_models_must_be_named(tmp_path):
    first = xk.kmeans(TABLE, 3).to_excel(tmp_path / "a.xlsx")
    both = xk.kmeans(TABLE, 2).to_excel(tmp_path / "b.xlsx", template=first)
    with pytest.raises(xk.InputError, match="several models"):
        xk.load_model(both)
    assert xk.load_model(both, "cluster model 2").k == 2
    with pytest.raises(xk.InputError, match=r"a\.xlsx"):
        xk.score(TABLE, xk.load_model(first)).to_excel(first, overwrite=True)


def test_a_model_that_calc_has_saved(tmp_path, app):
    book = app.books.open(xk.kmeans(TABLE, 3).to_excel(tmp_path / "a.xlsx"))
    model_cells = book.sheets["Cluster model"].used_range.raw_value
    assert [row[0] for row in udfs.KMEANS_SCORE(TABLE, model_cells)[1:]] == customer_labels()


def test_scores_say_what_they_could_not_use():
    model = xk.kmeans(TABLE, 3, columns="Age, Income, Region").model
    scores = xk.score([HEADER, [1, "Mars", 22, 3e4], [2, "N", "n/a", 3e4]], model)
    assert scores.labels.tolist() == [1, 0]
    assert 'row 3 of "Age"' in scores.notes[0] and '"Mars"' in scores.notes[1]
    in_cents = [HEADER, *([*row[:3], 100 * row[3]] for row in customers())]
    assert "same units" in xk.score(in_cents, model).notes[-1]
    with pytest.raises(xk.InputError, match='There is no column "Region"'):
        model.predict([["Age", "Income"], [1, 2]])


def test_a_refit_keeps_numbers_and_names_and_finds_who_moved(tmp_path):
    before = pd.DataFrame(customers(), columns=HEADER)
    model = xk.load_model(xk.kmeans(before, 3).to_excel(tmp_path / "a.xlsx"))
    now = before.copy()
    now.loc[now["Income"] < 4e4, "Age"] += 22  # a fresh fit would now number them otherwise
    now.loc[0, ["Age", "Income"]] = 62, 55e3
    now.loc[29, "Customer ID"] = 9_999
    now = now[::-1].reset_index(drop=True)
    fit = xk.kmeans(now, start=model)
    assert (
        fit.labels[::-1].tolist()
        == [3, *customer_labels()[1:]]
        != xk.kmeans(now, 3).labels[::-1].tolist()
    )
    assert fit.names == model.names
    assert fit.moves.table.reset_index().values.tolist() == [[30, "100", 1, 3]]
    assert fit.moves.finding.startswith("1 of the 29 rows (3%) changed cluster since")
    assert fit.moves.finding.endswith("1 row is new and 1 row has gone.")
    output = fit.to_excel(tmp_path / "b.xlsx")
    assert [30, "100", 1, 3] in [row[1:5] for row in cells(output, "Who moved")]
    assert cells(output, "Rows")[-1][-2:] == [model.names[2], 1]
    nameless = xk.kmeans(now[["Age", "Income"]], start=model).moves
    assert nameless.matched_by is None and (nameless.before == model.predict(now)).all()


def test_a_cluster_that_lost_its_rows_loses_its_name():
    model = xk.kmeans([1, 2, 11, 12, 21, 22], 3).model
    fit = xk.kmeans([1, 2, 8, 9, 13, 14], start=model)
    assert fit.sizes.all() and set(fit.moves.kept_names) == {1, 2}
    assert "left with no rows" in fit.notes[0]
    with pytest.raises(xk.InputError, match="k is 2, but the model has 3"):
        xk.kmeans([1, 2, 3], 2, start=model)


def test_the_formulas():
    model, new = udfs.KMEANS_MODEL(TABLE, 3, "log"), [["Income", "Age"], [9e4, 41], [None, 3]]
    fit = xk.kmeans(TABLE, 3, scale="log")
    header, placed, left_out = udfs.KMEANS_SCORE(new, model)
    assert (header[:2], placed[:2], left_out) == (["Cluster", "Name"], [2, fit.names[1]], [""] * 5)
    assert udfs.KMEANS_PREDICT(new, model) == [["Cluster"], [2], [""]]
    assert udfs.KMEANS_CENTROIDS(TABLE, "", "", model)[1] == pytest.approx(fit.centres[0])
    assert "Left out 1 row" in str(udfs.KMEANS_SCORE(new, model, "show=notes"))
    assert "stops before" in udfs.KMEANS_SCORE(new, model[:-1], "show=notes")[0][0]
    assert "data is a model" in udfs.KMEANS_NOTES(model, 3)[0][0]


def test_a_formula_on_the_model_sheet_in_a_file(edited):
    def change(sheet):
        sheet.parent["Rows"]["M1"] = "=KMEANS_SCORE(A1:D31,'Cluster model'!A:I)"

    output = xk.calculate(edited(change)).output
    assert [row[12] for row in cells(output, "Rows")[1:]] == customer_labels()


@pytest.mark.parametrize("factor", [1000, 0.01])
def test_a_changed_unit_is_noted_and_does_not_mislead_a_refit(factor):
    before = pd.DataFrame(customers(), columns=HEADER)
    model, now = xk.kmeans(before, 3).model, before.assign(Income=before["Income"] * factor)
    assert (
        f'"Income" are about {max(factor, 1 / factor):,.0f} times' in xk.score(now, model).notes[0]
    )
    fit = xk.kmeans(now, start=model)
    assert (fit.labels.tolist(), fit.names) == (customer_labels(), model.names)


def test_rows_are_matched_by_their_id_and_not_by_their_place():
    before = pd.DataFrame(customers(), columns=HEADER, index=range(5, 35))
    before.insert(0, "No", range(1, 31))
    before.loc[5, "Age"] = None
    now = pd.concat([before[::-1], before[1:3]]).fillna(21).assign(No=range(1, 33))
    now = now.set_axis(range(5, 37)).rename(columns={"Customer ID": "customer_id"})
    now["customer_id"] = [f"0{each}.0" for each in now["customer_id"]]
    moves = xk.kmeans(now, start=xk.kmeans(before, 3).model).moves
    assert (moves.matched_by, len(moves.rows), moves.new, moves.gone) == ("customer_id", 0, 0, 0)
    assert moves.finding.endswith("1 row has no ID, or no one earlier cluster.")
