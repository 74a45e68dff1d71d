"""However it is kept, a table gives the same clusters from a workbook, a CSV and a formula."""

import csv
import datetime as dt

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xl_kmeans as xk
from tests.support.samples import HEADER, customer_labels, customers, write_book
from xl_kmeans.excel import udfs

ROWS = customers()
LABELS = customer_labels()


def summed(label, rows, of=sum, at=1):
    cells = [None, None, of([row[2] for row in rows]), of([row[3] for row in rows])]
    cells[at] = label
    return cells


def respelled(spell):
    return [HEADER, *([*row[:3], spell(row[3])] for row in ROWS)]


def beside(title, cell):
    return [[*HEADER, title], *([*row, cell(at)] for at, row in enumerate(ROWS))]


def european(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


TABLES = {
    "merged groups": [
        ["Customer ID", "Region", "Person", None],
        [None, None, "Age", "Income"],
        *ROWS,
    ],
    "stacked header": [
        ["Customer", "Sales", "Their", "Yearly"],
        ["Number", "Area", "Age", "Income"],
        *ROWS,
    ],
    "repeated names under groups": [
        [None, None, "Age", "Income"],
        ["ID", "Area", "Now", "Now"],
        *ROWS,
    ],
    "title over two rows": [
        ["Report"],
        ["Customer ID", "Region", "Facts"],
        [None, None, "Age", "Pay"],
        *ROWS,
    ],
    "blank and repeated headers": [["ID", None, "x", "x"], *ROWS],
    "years": [["ID", "Region", 2023, 2024], *ROWS],
    "subtotals that do not add up": [
        HEADER,
        *ROWS[:9],
        summed("Subtotal", ROWS[:5]),
        *ROWS[9:],
        summed("Subtotal", ROWS[9:20]),
        summed("Grand Total", ROWS[:20]),
    ],
    "averages by group": [
        HEADER,
        *ROWS[:9],
        summed("N Average", ROWS[:9], np.mean),
        *ROWS[9:],
        summed("S Average", ROWS[9:], np.mean),
        summed("Grand Average", ROWS, np.mean),
    ],
    "subtotals with no label": [
        HEADER,
        *ROWS[:12],
        summed(None, ROWS[:12]),
        *ROWS[12:],
        summed(None, ROWS[12:]),
        summed(None, ROWS),
    ],
    "a total for each group of one": [
        HEADER,
        ROWS[0],
        summed("A Total", ROWS[:1]),
        *ROWS[1:],
        summed("B Total", ROWS[1:]),
    ],
    "total in the first column": [HEADER, *ROWS, [], summed("TOTAL", ROWS, at=0)],
    "average out of date": [HEADER, *ROWS, [], summed("Average", ROWS[:20], np.mean, at=0)],
    "total in another language": [HEADER, *ROWS, summed("\u0418\u0442\u043e\u0433\u043e", ROWS)],
    "currency": respelled(lambda pay: f"${pay:,.2f}"),
    "currency after": respelled(lambda pay: f"{european(pay)}\u00a0\u20ac"),
    "spaces for thousands": respelled(lambda pay: f" {pay:,.1f} ".replace(",", "\u202f")),
    "percent": respelled(lambda pay: f"{pay / 1000}%"),
    "tiny": respelled(lambda pay: pay * 1e-200),
    "huge": respelled(lambda pay: pay * 1e200),
    "nearly constant": respelled(lambda pay: 1e6 + pay * 1e-9),
    "a column of rounding noise": beside("Share", lambda at: 0.1 + 0.2 if at % 2 else 0.3),
    "a mostly empty column": beside("Bonus", lambda at: at * 1.5 if at % 5 == 0 else None),
    "mostly n/a": beside("Bonus", lambda at: at * 1.5 if at % 5 == 0 else "n/a"),
    "yes or no": beside("Member", lambda at: at % 2 == 0),
    "dates": beside("Joined", lambda at: dt.datetime(2020, 1 + at % 12, 1 + at)),
    "dates as day numbers": beside("Start date", lambda at: 45_000 + at * 7.25),
    "whole day numbers": beside("Joined", lambda at: 45_000 + at * 7),
    "leading zeros": beside("Depot", lambda at: f"{at * 37 % 150:03}"),
    "remarks": beside(
        "Remark", lambda at: ["=1+1", 'say "hi"', "a;b,c", "two\nlines", None][at % 5]
    ),
}


def through_each(rows, folder, delimiter=",", encoding="utf-8", **settings):
    """The labels of the rows that got one."""
    book = write_book(folder / "a.xlsx", {"Data": rows})
    with (folder / "a.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    fits = [xk.kmeans(xk.read_table(path), 3, **settings) for path in (book, folder / "a.csv")]
    width = max(map(len, rows))
    cells = [[*row, *[None] * (width - len(row))] for row in rows]
    formula = udfs.KMEANS_ASSIGN(cells, 3, options=[*settings.items()] or "")
    return [
        *([label for label in fit.labels.tolist() if label] for fit in fits),
        [label for [label] in formula if isinstance(label, int)],
    ]


@pytest.mark.parametrize("name", TABLES)
def test_tables(tmp_path, name):
    assert through_each(TABLES[name], tmp_path) == [LABELS] * 3
    for file in ("a.xlsx", "a.csv"):
        assert len(xk.kmeans(xk.read_table(tmp_path / file), 3).columns) == 2


def test_amounts_the_size_of_day_numbers_are_still_measures():
    rows = beside("Sales to date", lambda at: 45_000 + at * 7.25)
    assert xk.kmeans(rows, 3).columns == ["Age", "Income", "Sales to date"]


def test_long_categories_fit_in_a_formulas_result():
    rows = beside("Mood", lambda at: "\U0001f600\U0001f622"[at % 2] * 200)
    words = [row[0] for row in udfs.KMEANS_CENTROIDS(rows, 2, options="columns=Mood")[1:]]
    assert len(set(words)) == 2
    assert max(len(word.encode("utf-16-le")) // 2 for word in words) <= 255


@pytest.mark.parametrize(
    ("top", "names"),
    [
        (TABLES["merged groups"][:2], ["Customer ID", "Region", "Person Age", "Person Income"]),
        (
            TABLES["stacked header"][:2],
            ["Customer Number", "Sales Area", "Their Age", "Yearly Income"],
        ),
        ([[None, None, "Sales"], ["ID", "Area", "Q", "Q"]], ["ID", "Area", "Sales Q", "Sales Q 2"]),
    ],
)
def test_two_header_rows_are_joined(tmp_path, top, names):
    table = xk.read_table(write_book(tmp_path / "a.xlsx", {"Data": [*top, *ROWS]}))
    assert (table.names, len(table), table.source.area.address()) == (names, 30, "A1:D32")


def test_the_lower_name_alone_finds_a_column_and_the_formulas_header_is_in_the_lower_row():
    labels = udfs.KMEANS_ASSIGN(TABLES["merged groups"], 3, options="columns=Age")
    assert labels[:3] == [[""], ["Cluster"], [1]]


@pytest.mark.parametrize(
    "slip", ["2O", "05", "#DIV/0!", "-", "twenty", True, dt.datetime(2020, 1, 2)]
)
def test_one_slip_does_not_change_what_a_column_is(tmp_path, slip):
    rows = [HEADER, *ROWS, [999, "N", slip, 30_000]]
    found = through_each(rows, tmp_path)
    assert [labels[:30] for labels in found] == [LABELS] * 3
    assert xk.kmeans(xk.read_table(tmp_path / "a.csv"), 3).columns == ["Age", "Income"]


def test_columns_that_are_each_a_third_empty_do_not_leave_out_most_rows():
    extra = [[None if at % 3 == gap else at * 1.5 + gap for gap in range(3)] for at in range(30)]
    rows = [
        ["a", "b", "c", "Age"],
        *([*cells, row[2]] for cells, row in zip(extra, ROWS, strict=True)),
    ]
    fit = xk.kmeans(rows, 2)
    assert (fit.columns, fit.sizes.sum()) == (["a", "Age"], 20)
    assert "b (its gaps would leave out most rows)" in fit.notes[0]
    assert xk.kmeans(rows, 2, missing="mean").columns == ["a", "b", "c", "Age"]


@pytest.mark.parametrize("scale", ["standard", "minmax", "robust", "log"])
def test_rounding_noise_counts_for_nothing_even_when_it_is_named(scale):
    rows = TABLES["a column of rounding noise"]
    fit = xk.kmeans(rows, 3, columns="Age, Income, Share", scale=scale)
    assert fit.labels.tolist() == LABELS


def test_a_total_that_was_never_calculated_is_left_out_not_refused(tmp_path):
    def add(book):
        book.worksheets()[0].write("B32", "Total")
        for letter in "CD":
            book.worksheets()[0].write_formula(f"{letter}32", f"=SUM({letter}2:{letter}31)")

    path = write_book(tmp_path / "a.xlsx", {"Data": [HEADER, *ROWS]}, add)
    assert xk.kmeans(xk.read_table(path), 3).labels.tolist() == LABELS


SPELLINGS = [lambda x: x, str, lambda x: f"{x:,.2f}", lambda x: f"\u00a3 {x:.1f}", european]


@settings(max_examples=60)
@given(
    above=st.sampled_from([[], [["Customers"]], [["Customers"], []], [[], ["Made:", "today"], []]]),
    below=st.sampled_from(
        [[], [["Source: us"]], [summed("Total", ROWS)], [[], summed("Sum", ROWS)]]
    ),
    gaps=st.sets(st.integers(1, 29), max_size=3),
    margin=st.integers(0, 2),
    spell=st.sampled_from(SPELLINGS),
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_any_mix_of_habits(
    tmp_path_factory, above, below, gaps, margin, spell, delimiter, encoding
):
    body = [line for at, row in enumerate(ROWS) for line in [[]] * (at in gaps) + [row]]
    rows = [*above, HEADER, *body, *below]
    rows = [
        [spell(float(c)) if at == 3 and not isinstance(c, str) else c for at, c in enumerate(row)]
        for row in rows
    ]
    rows = [[None] * margin + row if row else row for row in rows]
    folder = tmp_path_factory.mktemp("habits")
    assert through_each(rows, folder, delimiter, encoding) == [LABELS] * 3


def test_whole_numbers_in_a_category_with_a_gap_stay_apart():
    codes = pd.Categorical([2**60 + 1, 2**60 + 2, None] * 10)
    fit = xk.kmeans(pd.DataFrame({"id": codes}), 2, columns=["id"])
    assert fit.labels.tolist() == [1, 2, 0] * 10


@pytest.mark.parametrize(
    ("first", "dtype"), [("a", "string"), (True, "boolean"), (1, "Int64"), ("2020-01-01", "M8[s]")]
)
def test_an_index_with_gaps_is_written_with_blanks(first, dtype, tmp_path):
    index = pd.Index([first, None] * 15, dtype=dtype)
    frame = pd.DataFrame(np.random.default_rng(0).random((30, 2)), index, ["x", "y"])
    written = pd.read_excel(
        xk.kmeans(frame, 2).to_excel(tmp_path / "out.xlsx"), "Rows", engine="openpyxl"
    )
    assert written["Index"].isna().tolist() == [False, True] * 15
