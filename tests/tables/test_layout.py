"""However a table lies on its sheet, it reads as the clean one does."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xl_kmeans as xk
from tests.support.samples import HEADER, customer_labels, customers, write_book

ROWS = customers()
CLEAN = [HEADER, *ROWS]


def total(label, rows):
    return [None, label, sum(row[2] for row in rows), sum(row[3] for row in rows)]


LAYOUTS = {
    "clean": CLEAN,
    "away from A1": [[], [], *([None, None, *row] for row in CLEAN)],
    "title": [["Our customers"], *CLEAN],
    "title and gap": [["Our customers"], ["As of", 2024], [], *CLEAN],
    "facts touching the header": [["Year", 2024], *CLEAN],
    "group header": [[None, None, "Measures"], *CLEAN],
    "units": [HEADER, [None, None, "years", "dollars"], *ROWS],
    "gap under the header": [HEADER, [], *ROWS],
    "empty rows": [*CLEAN[:9], [], [], *CLEAN[9:]],
    "empty column": [[*row[:3], None, row[3]] for row in CLEAN],
    "notes below": [*CLEAN, ["Source: survey"], [], ["Pages", 2]],
    "notes beside": [
        [*row, None, "a note" if at in (3, 4, 5) else None] for at, row in enumerate(CLEAN)
    ],
    "notes touching": [[*row, "a note" if at in (3, 4) else None] for at, row in enumerate(CLEAN)],
    "repeated header": [*CLEAN[:16], [], HEADER, *CLEAN[16:]],
    "total": [*CLEAN, total("Total", ROWS)],
    "unlabelled total": [*CLEAN, [], total(None, ROWS)],
    "total on top": [HEADER, total("Total", ROWS), *ROWS],
    "average and total": [*CLEAN, [None, "Average", 42, 58485], total("TOTAL:", ROWS)],
    "subtotals": [
        HEADER,
        *ROWS[:9],
        total("A Total", ROWS[:9]),
        *ROWS[9:],
        total("B Total", ROWS[9:]),
        total("Grand Total", ROWS),
    ],
    "small table below": [*CLEAN, [], ["Rate", "Limit"], [1.5, 2], [2.5, 3]],
    "small table beside": [
        [*row, None, *([at, at * 2.5] if at < 4 else [])] for at, row in enumerate(CLEAN)
    ],
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(tmp_path, name):
    table = xk.read_table(write_book(tmp_path / "a.xlsx", {"Data": LAYOUTS[name]}))
    fit = xk.kmeans(table, 3)
    assert table.names == HEADER
    assert fit.columns == ["Age", "Income"]
    assert fit.labels.tolist() == customer_labels()


def test_a_given_range_lines_up_row_for_row(tmp_path):
    path = write_book(
        tmp_path / "a.xlsx", {"Data": [*CLEAN[:4], [], *CLEAN[4:], total("Total", ROWS)]}
    )
    fit = xk.cluster_workbook(path, 3, range="A:D")
    assert fit.labels.tolist() == [1, 2, 3, 0, *customer_labels(27), 0]
    assert "totals" in fit.notes[0]


@pytest.mark.parametrize("word", ["Total", "Average"])
def test_a_word_alone_does_not_make_a_total(word):
    rows = [["Firm", "Sales"], ["Shell", 9], [word, 7], ["BP", 5], ["Eni", 3]]
    assert xk.kmeans(rows, 2).labels.all()
    assert xk.kmeans([*rows, [word, 4]], 2).labels.all()


def test_years_can_be_a_header(tmp_path):
    rows = [["Country", 2020, 2021], ["A", 1.5, 2], ["B", 3, 4], ["C", 5, 9]]
    table = xk.read_table(write_book(tmp_path / "a.xlsx", {"Data": rows}))
    assert (table.names, len(table)) == (["Country", "2020", "2021"], 3)


@pytest.mark.parametrize(
    "first", [["Ann", 1, 2], ["Ann", None, 2], ["Ann", "n/a", "n/a"], ["Ann", "x", 2]]
)
def test_a_first_row_of_data_is_not_a_header(first):
    assert len(xk.kmeans([first, ["Bo", 3, 4], ["Cy", 5, 7], ["Di", 6, 9]], 2).labels) == 4


def test_blank_and_repeated_headers_get_names():
    assert xk.kmeans([["x", None, "X"], [1, 2, 3], [4, 6, 8]], 1).columns == [
        "x",
        "Column B",
        "X 2",
    ]


@given(
    st.lists(
        st.lists(
            st.sampled_from([None, None, 1, 2.5, 7, 2020, "a", "b", "Total", "1,5", "NA"]),
            max_size=5,
        ),
        max_size=8,
    )
)
def test_any_sheet_gives_clusters_or_a_message(tmp_path_factory, rows):
    path = write_book(tmp_path_factory.getbasetemp() / "any.xlsx", {"Data": rows})
    for read in (
        lambda: rows,
        lambda: xk.read_table(path),
        lambda: xk.read_table(path, range="A1:E9"),
    ):
        try:
            fit = xk.kmeans(read(), 1)
        except xk.InputError:
            continue
        assert np.isfinite(fit.centres).all()
