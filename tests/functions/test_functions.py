"""The worksheet functions, called with cell values as Excel for Windows passes them."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import xl_kmeans as xk
from tests.support.marks import MARKS, TRACES
from tests.support.samples import HEADER, blobs, customer_labels, customers
from xl_kmeans.excel.udfs import (
    KMEANS_ASSIGN,
    KMEANS_CENTROIDS,
    KMEANS_DISTANCE,
    KMEANS_NEAREST,
    KMEANS_NOTES,
    KMEANS_PREDICT,
    KMEANS_SAMPLE,
    KMEANS_STEPS,
    KMEANS_SUMMARY,
)
from xl_kmeans.functions import FUNCTIONS
from xl_kmeans.functions.arguments import Argument

TABLE = [HEADER, *customers()]
FAULT = [["#VALUE!"]]
NOT_AVAILABLE, SPILL, CALC = -2146826246, -2146826243, -2146826238


def column(values):
    return [[value] for value in values]


def said(notes):
    return " ".join(line for [line] in notes)


LABELS = column(["Cluster", *customer_labels()])


def test_each_function_agrees_with_python():
    fit = xk.kmeans(TABLE, 3, scale="robust", metric="manhattan", seed=7)
    arguments = TABLE, 3.0, "robust", "", "metric=manhattan; seed=7"
    assert KMEANS_ASSIGN(*arguments) == column(["Cluster", *fit.labels])
    assert KMEANS_DISTANCE(*arguments) == column(["Distance", *fit.distances])
    assert KMEANS_CENTROIDS(*arguments) == [["Age", "Income"], *fit.centres.tolist()]
    header, *clusters, total = KMEANS_SUMMARY(*arguments)
    assert header == ["Cluster", "Rows", "Share", "Age", "Income", "Sum of squares"]
    for number, row in enumerate(clusters, 1):
        squares = np.square(fit.distances[fit.labels == number]).sum()
        assert row == pytest.approx([number, 10, 1 / 3, *fit.centres[number - 1], squares])
    assert (total[:3], total[-1]) == (["All rows", 30, 1], fit.sse)


@pytest.mark.parametrize("trace", [TRACES[0], TRACES[3]])
@pytest.mark.parametrize("layout", [column, lambda values: [values]], ids=["down", "across"])
def test_steps_give_the_published_trace(trace, layout):
    marks, start, _, dissimilarity = trace
    header, *steps = KMEANS_STEPS(layout(marks), start=layout(start))
    assert header[:4] == ["Iteration", "Sum of squares", "Dissimilarity", "Rows moved"]
    assert [step[2] for step in steps] == pytest.approx(dissimilarity, rel=1e-6)
    assert (steps[0][3], steps[-1][3]) == (33, 0)
    assert column(steps[-1][4:9]) == KMEANS_CENTROIDS(layout(marks), start=layout(start))


def test_results_line_up_with_a_title_a_gap_a_total_and_spare_rows():
    rows = customers(9)
    total = ["Total", None, sum(row[2] for row in rows), sum(row[3] for row in rows)]
    blank = [None] * 4
    cells = [["Sales", *blank[1:]], blank, HEADER, *rows[:4], blank, *rows[4:], total, blank, blank]
    labels = customer_labels(9)
    assert KMEANS_ASSIGN(cells, 3) == column(
        ["", "", "Cluster", *labels[:4], "", *labels[4:], "", "", ""]
    )


def test_no_header_in_no_header_out():
    numbers = [row[2:] for row in customers()]
    assert KMEANS_ASSIGN(numbers, 3) == LABELS[1:]
    assert np.shape(KMEANS_CENTROIDS(numbers, 3)) == (3, 2)


def test_whole_columns_end_with_the_data_and_other_ranges_keep_their_height():
    spare = [[None] * 4]
    assert KMEANS_ASSIGN(TABLE + spare * 5, 3, addresses="A:D") == LABELS
    assert KMEANS_ASSIGN(TABLE + spare * (2**20 - 31), 3) == LABELS
    assert KMEANS_ASSIGN(TABLE, 3, addresses="A1:D40") == LABELS + [[""]] * 9


def test_the_body_of_an_excel_table_is_read_with_its_header():
    assert KMEANS_ASSIGN(TABLE, 3, addresses="^B3:E32") == LABELS[1:]
    assert "Customer ID (an identifier" in said(KMEANS_NOTES(TABLE, 3, addresses="^B3:E32"))


def test_a_row_of_marks_gives_a_row():
    labels = xk.kmeans(MARKS, 5).labels.tolist()
    assert KMEANS_ASSIGN([MARKS], 5) == KMEANS_ASSIGN(tuple(MARKS), 5) == [labels]
    assert KMEANS_ASSIGN([["Mark", *MARKS, None]], 5, addresses="4:4") == [["Cluster", *labels]]
    assert 'D4 ("ill")' in said(KMEANS_NOTES([[1, 2, "ill", 8, 9]], 2, addresses="B4:F4"))


@pytest.mark.parametrize(
    ("cell", "named"),
    [
        (None, "blank"),
        ("", "blank"),
        (NOT_AVAILABLE, "the error #N/A"),
        (SPILL, "the error #SPILL!"),
        (CALC, "the error #CALC!"),
        ("#DIV/0!", "the error #DIV/0!"),
        ("oops", '"oops"'),
    ],
)
def test_a_gap_is_never_a_number(cell, named):
    cells = column([1.0, 2.0, cell, 10.0, 11.0])
    assert KMEANS_ASSIGN(cells, 2) == column([1, 1, "", 2, 2])
    assert f"C7 ({named})" in said(KMEANS_NOTES(cells, 2, addresses="C5:C9"))


def test_a_real_number_that_equals_an_error_code_stays_a_number():
    assert KMEANS_ASSIGN(column([1.0, float(NOT_AVAILABLE)]), 2) == column([2, 1])


def test_currency_and_dates_as_windows_passes_them():
    day = dt.datetime(2024, 1, 1, tzinfo=dt.UTC)
    rows = [[day + dt.timedelta(at), age, Decimal(pay)] for at, _, age, pay in customers()]
    assert KMEANS_ASSIGN([["Joined", "Age", "Income"], *rows], 3) == LABELS


@pytest.mark.parametrize(
    "options",
    [
        "columns=Age, Income; seed=3",
        " Columns = age,income ;\nMAX-ITER=50; ",
        "seed=3, columns=D:E",
        'columns="Age, Income" seed=3',
        [["columns", "Age, Income"], ["Max iter", 50.0], [None, None], ["seed", None]],
        [["columns=D, E"], ["header=TRUE"], [None]],
    ],
)
def test_options_as_people_type_them(options):
    cells = [
        ["ID", "Noise", "Age", "Income"],
        *([i, i % 7 * 9.5, *r[2:]] for i, r in enumerate(customers())),
    ]
    assert KMEANS_ASSIGN(cells, 3, options=options, addresses="B2:E32") == LABELS


def test_start_as_text_as_cells_or_as_centroids():
    reverse = column(["Cluster", *(4 - label for label in customer_labels())])
    header, *centres = KMEANS_CENTROIDS(TABLE, 3)
    swapped = [row[::-1] for row in [header, *centres[::-1]]]
    text = "60,55000; 40,90000; 20,30000"
    for start in (text, centres[::-1], [*swapped, [None, None]]):
        assert KMEANS_ASSIGN(TABLE, start=start) == reverse
    assert KMEANS_ASSIGN(TABLE, options=f"start={text}; seed=1") == reverse


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((TABLE, 2.5), "k must be a whole number"),
        ((TABLE, NOT_AVAILABLE), '"#N/A"'),
        ((TABLE, 31), "at most 30"),
        ((TABLE, 3, "big"), "scale must be one of"),
        ((TABLE, 3, "log", "", "scale=none"), "scale is given twice"),
        ((TABLE, 3, "", "", "sead=1"), "Did you mean seed?"),
        ((TABLE, 3, "", "", "cosine"), "name=value"),
        ((TABLE, 3, "", "", 7.0), "options must be text"),
        ((TABLE, 3, "", [[1, 2], [3, 4]]), "start has 2 centres"),
        (([[None, None], [None, None]], 2), "no numbers"),
        (([["a"], ["b"]], 1), "no numbers"),
    ],
)
def test_a_fault_is_an_error_and_the_notes_say_why(arguments, cause):
    for function in (
        KMEANS_ASSIGN,
        KMEANS_CENTROIDS,
        KMEANS_DISTANCE,
        KMEANS_SUMMARY,
        KMEANS_STEPS,
    ):
        assert function(*arguments) == FAULT
    assert KMEANS_PREDICT([[30, 4e4]], *arguments) == FAULT
    assert cause in said(KMEANS_NOTES(*arguments))


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (KMEANS_PREDICT, ([[1, 2, 3]], TABLE, 3), "has 3 columns, but needs 2"),
        (KMEANS_PREDICT, ([[1, 2]], TABLE, 3, "lg"), "scale must be one of"),
        (KMEANS_NEAREST, ([[1, 2]], [[1, 2, 3], [4, 5, 7]]), "centres has 3"),
        (KMEANS_NEAREST, ([[1, 2]], [[1, 2], [4, None]]), "Centre 2 of centres lacks a number"),
        (KMEANS_NEAREST, ([[1, 2]], [[1, 2]], "taxi"), "metric must be one of"),
        (KMEANS_SAMPLE, (10, 3, -1), "spread must be a number"),
    ],
)
def test_show_notes_gives_the_cause_of_a_fault(function, arguments, cause):
    assert function(*arguments) == FAULT
    assert cause in said(function(*arguments, options="show=notes"))


def test_a_fault_of_our_own_shows_no_traceback(monkeypatch):
    monkeypatch.setattr("xl_kmeans.functions.fits._run", lambda *_: 1 / 0)
    assert KMEANS_ASSIGN([[1.5], [7.25]], 2) == FAULT
    assert "a fault of its own: ZeroDivisionError" in said(KMEANS_NOTES([[1.5], [7.25]], 2))


def test_no_text_is_too_long_for_excel():
    names = [letter + "\U0001f600" * 200 for letter in "abc"]
    cells = [names, *blobs(20, 3, 2).tolist()]
    for function in (KMEANS_NOTES, KMEANS_STEPS, KMEANS_SUMMARY, KMEANS_CENTROIDS):
        texts = [cell for row in function(cells, 2) for cell in row if isinstance(cell, str)]
        assert 100 < max(len(text.encode("utf-16-le")) // 2 for text in texts) <= 255


def test_predict_matches_columns_and_lines_up():
    assert KMEANS_PREDICT(TABLE, TABLE, 3) == LABELS
    assert KMEANS_PREDICT([[61, 54e3]], TABLE, 3) == [[3]]
    assert KMEANS_PREDICT([customers()[1]], TABLE, 3) == [[2]]
    new = [["income", "Age"], [9e4, 41], [None, 41], [3e4, 19], [None, None]]
    assert KMEANS_PREDICT(new, TABLE, 3) == column(["Cluster", 2, "", 1, ""])
    assert KMEANS_PREDICT([[1, 60]], column(MARKS), 5) == [[1, 5]]
    assert KMEANS_PREDICT(60, [MARKS], 5) == [[5]]


def test_predict_takes_no_row_of_numbers_for_a_header_unless_the_fit_has_those_names():
    numbers = blobs(30, 4, 2, seed=1).tolist()
    new = [[1, 2, 3, 4], *numbers[:5]]
    assert KMEANS_PREDICT(new, numbers, 2) == column(xk.kmeans(numbers, 2).predict(new))
    years = [[2021.0, 2022.0, 2023.0, 2024.0], *numbers]
    assert KMEANS_PREDICT(years[:2], years, 2) == KMEANS_ASSIGN(years, 2)[:2]


def test_nearest_gives_the_published_example():
    centres = [[1, 1], [5, 6], [6, 1]]
    [row] = KMEANS_NEAREST([[3, 4]], centres)
    assert row == pytest.approx([2, 3.61, 2.83, 4.24], abs=0.005)
    assert KMEANS_NEAREST([[3, 4]], centres, "Manhattan") == [[2, 5, 4, 6]]


@pytest.mark.parametrize(
    ("metric", "peer"), [("", "euclidean"), ("manhattan", "cityblock"), ("cosine", "cosine")]
)
def test_nearest_agrees_with_scipy(metric, peer):
    points, centres = blobs(40, 5, 3), blobs(4, 5, 4, seed=1)
    found, expected = (
        np.array(KMEANS_NEAREST(points, centres, metric)),
        cdist(points, centres, peer),
    )
    assert found[:, 1:] == pytest.approx(expected)
    assert (found[:, 0] == expected.argmin(axis=1) + 1).all()


def test_nearest_with_names_gaps_ties_and_lists():
    points = [["Name", "x", "y"], ["a", 0, 0], ["b", None, 1], ["c", 3, 4]]
    centres = [["Cluster", "y", "x"], [1, 0, 3], [2, 3, 0]]
    assert KMEANS_NEAREST(points, centres, "manhattan") == [
        ["Nearest", "Distance to 1", "Distance to 2"],
        [1, 3, 3],
        ["", "", ""],
        [1, 4, 4],
    ]
    assert KMEANS_NEAREST(column([1, 9]), [[0, 10, 20]]) == [[1, 1, 9, 19], [2, 9, 1, 11]]


def test_sample_has_the_spread_that_was_asked_for():
    header, *rows = KMEANS_SAMPLE(9000, 3, 0.5, 4)
    points, groups = np.array(rows)[:, :2], np.array(rows)[:, 2]
    means = np.array([points[groups == group].mean(axis=0) for group in (1, 2, 3)])
    assert header == ["x", "y", "Group"]
    assert (points - means[groups.astype(int) - 1]).std() == pytest.approx(0.5, rel=0.02)
    assert cdist(means, means)[np.triu_indices(3, 1)] == pytest.approx([4] * 3, rel=0.01)
    assert KMEANS_SAMPLE() == KMEANS_SAMPLE(150, 3, 1, 0) != KMEANS_SAMPLE(seed=1)
    assert KMEANS_CENTROIDS(KMEANS_SAMPLE(), 3)[0] == ["x", "y"]


CELL = st.sampled_from(
    [None, "", 0.0, 1.0, 2.0, 3.0, -7.5, 1e300, True, NOT_AVAILABLE, "x", "1,5", "seed=1", "log"]
)
BLOCK = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.lists(CELL, min_size=width, max_size=width), min_size=1, max_size=6)
)


@pytest.mark.parametrize("name", FUNCTIONS)
@given(first=BLOCK, second=CELL | BLOCK, rest=st.lists(CELL | BLOCK, max_size=2))
def test_any_cells_give_a_rectangle_that_excel_can_hold(name, first, second, rest):
    try:
        rows = FUNCTIONS[name].evaluate([Argument(each) for each in (first, second, *rest)])
    except xk.InputError as fault:
        assert fault.__cause__ is None
        return
    assert len({len(row) for row in rows}) == 1
    for cell in (cell for row in rows for cell in row):
        assert type(cell) in (int, str) or (type(cell) is float and np.isfinite(cell))
        assert "fault of its own" not in str(cell)


def test_centroids_under_a_header_of_years_serve_as_centres():
    table = [["Shop", 2021.0, 2022.0], *(["s", *row] for row in blobs(12, 2, 2, 20).tolist())]
    centres, labels = KMEANS_CENTROIDS(table, 2, "none"), KMEANS_ASSIGN(table, 2, "none")
    assert KMEANS_ASSIGN(table, None, "none", centres) == labels
    assert [row[:1] for row in KMEANS_NEAREST(table, centres)] == [["Nearest"], *labels[1:]]


def test_nearest_never_closes_up_a_missing_coordinate():
    centres = [[1.0, 1.0], [2.0, 2.0]]
    assert KMEANS_NEAREST([[7.0, None, 3.0]], centres) == FAULT
    assert KMEANS_NEAREST([[None, 3.0]], centres) == [["", "", ""]]
    assert KMEANS_NEAREST([["name", 2.0, 2.0]], centres)[0][0] == 2
