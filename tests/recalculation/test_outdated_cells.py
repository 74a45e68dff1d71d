"""What an earlier calculation left behind, and what a new one puts out of date."""

import numpy as np
import openpyxl
import pytest
from openpyxl.worksheet.formula import ArrayFormula

import xl_kmeans as xk
from tests.recalculation.test_calculate import (
    LABELS,
    SHEET,
    book_with,
    cell_xml,
    down,
    with_formulas,
)
from tests.support.packages import cells, new_faults, parts
from tests.support.samples import customer_book

K = "'My sums'!A1"


def changed_by_a_script(path, k, entries=()):
    book = openpyxl.load_workbook(path)
    book["My sums"]["A1"] = k
    for address, entry in dict(entries).items():
        book["Data"][address] = entry
    book.save(path)
    return path


@pytest.mark.parametrize(("before", "after"), [(3, 2), (2, 5), (1, 3), (3, 1)])
@pytest.mark.parametrize(
    "call",
    [
        *(f"{name}(People,{K})" for name in ("ASSIGN", "CENTROIDS", "DISTANCE", "SUMMARY")),
        *(f"{name}(People,{K})" for name in ("STEPS", "DETAILS", "MODEL", "NOTES", "PROFILE")),
        f"ASSIGN(C2:D33,{K})",
        f"FUZZY(People,{K}+1)",
        f"SAMPLE(10*{K},{K})",
    ],
)
def test_an_earlier_result_gives_way_after_a_script_has_changed_k(tmp_path, call, before, after):
    def calculated(k):
        source = book_with(tmp_path, {"F1": f"=KMEANS_{call}", "My sums!A1": k})
        return xk.calculate(source, tmp_path / f"{k}.xlsx")

    again, fresh = (
        xk.calculate(changed_by_a_script(calculated(before).output, after)),
        calculated(after),
    )
    assert (again.results, again.problems) == (fresh.results, {})
    assert cells(again.output, "Data") == cells(fresh.output, "Data")
    assert cell_xml(again.output, "F1").get("cm") == "1"


@pytest.mark.parametrize("typed", ["my note", 99, 2.5, -1, True, "=1+1"])
def test_a_cell_that_a_script_put_in_an_earlier_result_is_kept(tmp_path, typed):
    entries = {"F1": f"=KMEANS_ASSIGN(People,{K})"}
    source = changed_by_a_script(
        xk.calculate(book_with(tmp_path, entries)).output, 2, {"F9": typed}
    )
    done = xk.calculate(source)
    assert "covers F9" in done.problems["'Data'!F1"]
    assert parts(done.output)[SHEET] == parts(source)[SHEET]


@pytest.mark.parametrize("seed", range(12))
def test_an_array_declared_over_the_users_column_overwrites_nothing(tmp_path, seed):
    random = np.random.default_rng(seed)
    column = [
        random.integers(18, 80, 30).tolist(),
        random.normal(size=30).tolist(),
        random.choice(["yes", "no"], 30).tolist(),
        [1 if draw < 0.2 else None for draw in random.random(30)],
    ][seed % 4]
    entries = {f"F{row}": cell for row, cell in enumerate(column, 2)}
    entries |= {"F1": ArrayFormula("F1:F31", "=KMEANS_ASSIGN(People,3)")}
    done = xk.calculate(book_with(tmp_path, entries))
    assert "covers F" in done.problems["'Data'!F1"]
    assert down(done.output, 5, top=1) == pytest.approx(column)


@pytest.mark.parametrize("function", ["ASSIGN", "DETAILS"])
def test_an_array_declared_over_a_table_of_the_users_overwrites_nothing(tmp_path, function):
    entries = {f"{column}{row}": row for column in "FG" for row in range(2, 32)}
    entries |= {"F1": ArrayFormula("F1:G31", f"=KMEANS_{function}(People,3)"), "G1": "Visits"}
    source = book_with(tmp_path, entries)
    done = xk.calculate(source)
    assert "covers G1" in done.problems["'Data'!F1"]
    assert parts(done.output)[SHEET] == parts(source)[SHEET]


def test_an_earlier_result_that_cannot_be_renewed_is_neither_cleared_nor_read(tmp_path):
    entries = {"F1": f"=KMEANS_ASSIGN(People,{K})", "H1": "=KMEANS_CENTROIDS(F2:F31,1)"}
    done = xk.calculate(changed_by_a_script(xk.calculate(book_with(tmp_path, entries)).output, 99))
    assert "at most 30" in done.problems["'Data'!F1"]
    assert "It needs 'Data'!F2" in done.problems["'Data'!H1"]
    assert down(done.output, 5, top=1) == LABELS[1:]


def test_a_longer_result_stops_at_the_users_cell_below_the_earlier_one(tmp_path):
    first = xk.calculate(book_with(tmp_path, {"F1": f"=KMEANS_CENTROIDS(People,{K})", "F5": 7}))
    done = xk.calculate(changed_by_a_script(first.output, 4))
    assert "F5 is not empty" in done.problems["'Data'!F1"]
    assert down(done.output, 5)[1:5] == [None, None, None, 7]


def test_a_block_with_cells_to_spare_stays_a_block(tmp_path):
    entries = {"F1": ArrayFormula("F1:F33", f"=KMEANS_ASSIGN(People,{K})")}
    done = xk.calculate(changed_by_a_script(xk.calculate(book_with(tmp_path, entries)).output, 2))
    assert (done.results, cell_xml(done.output, "F1").get("cm")) == ({"'Data'!F1": "F1:F33"}, None)
    assert set(down(done.output, 5)[1:31]) == {1, 2}


def with_a_helper_cell(folder, formula):
    """J40 holds the formula, and is the k of a second formula of ours."""

    def add(book):
        sheet = book.worksheets()[0]
        book.add_worksheet("Other")
        book.define_name("Moved", "=OFFSET(Data!$E$2,0,1,30,1)")
        book.define_name("Alias", "=Moved")
        book.define_name("Ages", "=OFFSET(Data!$C$2,0,0,COUNT(Data!$C:$C))")
        sheet.write_formula("F1", "=KMEANS_ASSIGN(A1:D31,3)")
        sheet.write_formula("J40", formula, None, 2)
        sheet.write_formula("L1", "=KMEANS_CENTROIDS(A1:D31,J40)")

    return xk.calculate(customer_book(folder / "book.xlsx", add))


@pytest.mark.parametrize(
    "formula",
    [
        '=INDIRECT("F"&ROW()-37)',
        '=indirect("F3")',
        '=INDIRECT("R3C6",FALSE)',
        '=MAX(INDIRECT("Moved"))',
        "=OFFSET(E2,1,1)",
        "=OFFSET(H2,1,-2)",
        "=OFFSET(E3,0,A40+1)",
        "=MAX(OFFSET(G2,0,0,5,-2))",
        "=MAX(OFFSET(INDEX(E:E,2),0,1,5))",
        "=MAX(E2:OFFSET(E2,3,2))",
        "=MAX(Alias)",
        '=SUMIF(C2:D3,">0",E2)',
    ],
)
def test_a_cell_that_may_reach_a_new_result_is_out_of_date(tmp_path, formula):
    done = with_a_helper_cell(tmp_path, formula)
    assert "It needs 'Data'!J40" in done.problems["'Data'!L1"]
    assert cell_xml(done.output, "J40").findtext("{*}v") is None
    assert cell_xml(done.output, "L2") is None


@pytest.mark.parametrize(
    "formula",
    [
        '=INDIRECT("C3")',
        '=INDIRECT("Other!F3")',
        "=OFFSET(C2,1,1)",
        "=OFFSET(Other!E2,A40,A40)",
        "=MAX(Ages)",
        '=SUMIF(C2:C3,">0",E2)',
        '=LEN("INDIRECT(")',
    ],
)
def test_a_cell_that_cannot_reach_one_is_still_read(tmp_path, formula):
    done = with_a_helper_cell(tmp_path, formula)
    assert (done.problems, done.marked) == ({}, 0)


def test_a_filled_down_offset_reaches_what_any_of_its_cells_does(tmp_path):
    def add(sheet):
        sheet.write_formula("H40", "=KMEANS_SAMPLE(1)")
        for row in range(35, 45):
            sheet.write_formula(f"M{row}", f"=OFFSET(L{row},0,-4)", None, 7)

    assert cell_xml(with_formulas(tmp_path, add).output, "M41").findtext("{*}v") is None


def test_a_result_does_not_outdate_the_cells_that_it_was_calculated_from(tmp_path):
    def add(book):
        book.worksheets()[0].write_formula("H1", '=INDIRECT("J"&1)', None, 3)
        book.worksheets()[0].write_formula("F1", "=KMEANS_ASSIGN(A1:D31,H1)")

    done = xk.calculate(customer_book(tmp_path / "book.xlsx", add))
    assert (done.problems, down(done.output, 5)) == ({}, LABELS)
    assert [each for each in new_faults(done.output) if "F1" in each] == []
