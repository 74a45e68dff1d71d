"""The public names, and what their results offer."""

import lxml.html
import pandas as pd
import pytest

import xl_kmeans as xk
from tests.support.packages import cells
from tests.support.samples import HEADER, customers, tickets, write_book
from xl_kmeans.analysis.result import aligned

TABLE = [HEADER, *customers()]


@pytest.mark.parametrize("name", xk.__all__)
def test_each_public_name_leads_to_what_it_names(name):
    assert getattr(xk, name).__name__ == name


@pytest.mark.parametrize(("template", "sheet"), [("a.xlsx", "Mine"), ("b.xlsx", "Rows")])
def test_an_animation_points_only_at_its_own_data(tmp_path, template, sheet):
    write_book(tmp_path / "a.xlsx", {"Mine": TABLE})
    write_book(tmp_path / "b.xlsx", {"Mine": TABLE[:9]})
    fit = xk.kmeans(xk.read_table(tmp_path / "a.xlsx"), 3)
    rows = cells(fit.to_excel(tmp_path / "out.xlsx", tmp_path / template), "Animation")
    [entry] = [row for row in rows if "Data sheet" in row]
    assert sheet in entry


def test_only_a_macro_gives_an_animation_sheet():
    assert not hasattr(xk.kmeans(TABLE, 3), "animation")


def test_wide_characters_line_up_in_the_terminal():
    assert aligned({"年収": ["1"]}) == ["年収", "   1"]


FRAME = pd.DataFrame(customers(), [f"c{at}" for at in range(30)], HEADER)
MARKS = pd.Series([20 + at * 37 % 75 for at in range(30)], FRAME.index, name="Mark")
TEXTS = pd.Series(tickets()[:30], FRAME.index)
RESULTS = {
    "kmeans": lambda: xk.kmeans(FRAME, 3),
    "fuzzy": lambda: xk.fuzzy(FRAME, 3),
    "som": lambda: xk.som(FRAME, (2, 2)),
    "text": lambda: xk.cluster_text(TEXTS, 3),
    "grade": lambda: xk.grade(MARKS),
    "score": lambda: xk.score(FRAME, xk.kmeans(FRAME, 3)),
    "choose_k": lambda: xk.choose_k(FRAME),
    "tune": lambda: xk.tune(FRAME, k="2:3"),
}


@pytest.mark.parametrize("name", list(RESULTS)[:6])
def test_the_rows_have_the_index_of_the_input(name):
    assert list(RESULTS[name]().rows.index) == list(FRAME.index)


def test_rows_that_were_left_out_keep_their_place():
    frame = FRAME.astype({"Age": float}).iloc[::-1].copy()
    frame.loc["c4", "Age"] = None
    joined = frame.join(xk.kmeans(frame, 3).rows)
    whole = xk.kmeans(frame.drop("c4"), 3)
    assert joined.loc["c4", "Cluster"] == 0
    assert list(joined["Cluster"].drop("c4")) == list(whole.labels)


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_short_at_the_prompt_and_a_table_in_a_notebook(name):
    result = RESULTS[name]()
    assert len(repr(result)) < 80 and " at 0x" not in repr(result)
    page = lxml.html.fromstring(result._repr_html_())
    assert page.findtext("p") == result.finding
    assert len(page.findall("table/tr")) > 2


def test_a_columns_name_stays_text_in_a_notebook():
    shown = xk.kmeans(FRAME.rename(columns={"Age": "<b>Age"}), 3)._repr_html_()
    assert "<b>" not in shown and "&lt;b&gt;Age" in shown


def test_a_fit_scores_as_its_model_does():
    fit = xk.kmeans(FRAME, 3)
    assert list(xk.score(FRAME, fit).labels) == list(xk.score(FRAME, fit.model).labels)


@pytest.mark.parametrize(
    ("settings", "meant"),
    [
        ({"n_clusters": 3}, "k"),
        ({"random_state": 1}, "seed"),
        ({"scael": "log"}, "scale"),
        ({"columns": "Age, Incme"}, "Income"),
    ],
)
def test_a_slip_gets_a_suggestion(settings, meant):
    with pytest.raises(xk.InputError, match=f'Did you mean "?{meant}"?\\?'):
        xk.kmeans(FRAME, **settings)


def test_a_setting_for_files_is_not_taken_for_a_slip():
    with pytest.raises(xk.InputError, match="sheet is for reading or writing a file"):
        xk.kmeans(FRAME, 3, sheet="Data")
