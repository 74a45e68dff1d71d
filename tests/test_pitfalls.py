"""Small inputs on which other tools have gone wrong."""

from itertools import permutations

import numpy as np
import openpyxl
import pytest

import xl_kmeans as xk
from tests.support.packages import cells
from tests.support.samples import write_book


@pytest.fixture(params=[1, 2], ids=["one column", "doubled"])
def copies(request):
    return request.param


def fit_of(values, copies, k=None, start=None, **settings):
    start = start and [[centre] * copies for centre in start]
    return xk.kmeans(
        [[value] * copies for value in values], k, start=start, scale="none", **settings
    )


@pytest.mark.parametrize("seed", range(8))
def test_cluster_numbers_do_not_depend_on_the_seed(copies, seed):
    fit = fit_of([1, 2, 10, 11, 20, 21], copies, 3, seed=seed)
    assert fit.labels.tolist() == [1, 1, 2, 2, 3, 3]
    assert fit.sse == pytest.approx(1.5 * copies)


def test_sorting_the_rows_changes_nothing():
    partitions = set()
    for corners in permutations([(0, 0), (0, 1), (1, 0), (1, 1)]):
        fit = xk.kmeans(list(corners), 2, scale="none")
        assert fit.sse == pytest.approx(1)
        partitions.add(frozenset(zip(corners, fit.labels.tolist(), strict=True)))
    assert len(partitions) == 1


@pytest.mark.parametrize("start", [None, [1, 2, 3]])
def test_fewer_distinct_rows_than_k(copies, start):
    with pytest.raises(xk.InputError, match="2 distinct rows, so k is at most 2"):
        fit_of([5, 5, 5, 9, 9], copies, 3, start)


def test_an_empty_cluster_is_repaired(copies):
    fit = fit_of([0, 0, 1, 10, 11], copies, start=[0, 0, 100])
    assert all(step.sizes.min() > 0 and np.isfinite(step.centres).all() for step in fit.steps)
    assert "left with no rows" in fit.notes[0]


@pytest.mark.parametrize(
    ("cell", "note"),
    [
        (None, "blank"),
        (np.nan, "blank"),
        ("", "blank"),
        ("#N/A", "the error #N/A"),
        ("ill", '"ill"'),
        (True, '"True"'),
        (np.inf, "the error inf"),
    ],
)
def test_a_gap_leaves_out_its_row_alone(copies, cell, note):
    fit = fit_of([1, 2, cell, 10, 11], copies, 2)
    assert fit.labels.tolist() == [1, 1, 0, 2, 2]
    assert np.isnan(fit.distances[2])
    assert "row 3" in fit.notes[0]
    assert f"({note})" in fit.notes[0]


@pytest.mark.parametrize("start", [None, [1e12, 1e12 + 1]])
def test_distances_do_not_cancel(copies, start):
    fit = fit_of(1e12 + np.array([0, 1, 10, 11]), copies, 2, start)
    assert fit.labels.tolist() == [1, 1, 2, 2]
    assert fit.distances == pytest.approx([0.5 * copies**0.5] * 4)
    assert fit.predict([[1e12 + 5] * copies, [1e12 + 6] * copies]).tolist() == [1, 2]


def test_one_start_does_not_stick(copies):
    assert fit_of([0, 2, 3, 5], copies, 2).sse == pytest.approx(4 * copies)


def test_an_error_cell_in_a_file_is_not_a_number(tmp_path):
    def add_error(book):
        book.worksheets()[0].write_formula("A4", "=NA()", None, "#N/A")

    path = write_book(tmp_path / "a.xlsx", {"Data": [["x"], [1], [2], [], [10], [11]]}, add_error)
    fit = xk.cluster_workbook(path, 2)
    assert fit.labels.tolist() == [1, 1, 0, 2, 2]
    assert "A4 (the error #N/A)" in fit.notes[0]
    assert str(cells(fit.output, "Rows")[3][0]) == "#N/A"


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv"])
def test_text_numbers_count_and_text_ids_stay_text(tmp_path, name):
    rows, path = [["id", "value"], ["007", 1], ["008", "2"], ["009", "3.5"]], tmp_path / name
    if path.suffix == ".csv":
        path.write_text("\n".join(f"{a},{b}" for a, b in rows))
    else:
        write_book(path, {"Data": rows})
    fit = xk.cluster_workbook(path, 3)
    assert fit.centres.ravel().tolist() == [1, 2, 3.5]
    assert [row[:2] for row in cells(fit.output, "Rows")[1:]] == [
        ["007", 1],
        ["008", 2],
        ["009", 3.5],
    ]


@pytest.mark.parametrize("writer", ["openpyxl", "xlsxwriter"])
def test_a_formula_with_no_stored_value_is_reported(tmp_path, writer):
    rows = [["a", "b", "twice"], *([n, n * n, f"=B{n + 1}*2"] for n in range(1, 5))]
    path = tmp_path / "a.xlsx"
    if writer == "openpyxl":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        write_book(path, {"Data": rows}, strings_to_formulas=True)
    with pytest.raises(xk.InputError, match=r"C2 has no stored value.*Open it in Excel"):
        xk.cluster_workbook(path, 2)
    assert xk.cluster_workbook(path, 2, columns="a, b").sizes.sum() == 4
