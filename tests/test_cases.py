"""Files shaped like users' own give their right result from a file, a formula and a button."""

import shutil

import openpyxl
import pytest

import xl_kmeans as xk
from tests.support.packages import cells, sheet_names
from tests.support.shared import SHARED, needs_shared
from xl_kmeans.excel import macros, udfs

pytestmark = needs_shared


@pytest.fixture
def case(tmp_path):
    return lambda name: shutil.copy(SHARED / "cases" / "inputs" / name, tmp_path)


@pytest.mark.parametrize(
    ("name", "rows", "columns"),
    [
        ("signed_survey.xlsx", 30, [f"Item {letter}" for letter in "ABCDEFGHIJ"]),
        ("half_share.xlsx", 10, ["Share %", "Seats", "Years held"]),
        ("blank_town.xlsx", 60, ["Complaints", "Returns", "Calls"]),
        ("ids_and_counts.xlsx", 60, ["Spend", "Count of Order ID", "SKU count"]),
        ("durations.xlsx", 20, ["Calls", "Talk time"]),
    ],
)
def test_rows_and_columns(case, app, name, rows, columns):
    path = case(name)
    fit, pressed = xk.cluster_workbook(path, 3), macros.cluster(app.books.open(path), 3)
    assert (fit.sizes.sum(), fit.columns) == (rows, columns)
    assert (pressed.labels.tolist(), pressed.columns) == (fit.labels.tolist(), columns)
    assert [
        label for [label] in udfs.KMEANS_ASSIGN(cells(path, sheet_names(path)[0]), 3)[1:]
    ] == fit.labels.tolist()


def test_durations_are_shown_as_durations(case):
    fit = xk.cluster_workbook(case("durations.xlsx"), 2)
    assert sorted((24 * fit.centres[:, 1]).round()) == [10, 38]
    assert openpyxl.load_workbook(fit.output)["Summary"]["G6"].number_format == "[h]:mm:ss"


@pytest.mark.parametrize(
    ("name", "column", "first"),
    [
        ("grade_padded.csv", "Marks", 10),
        ("grade_age.xlsx", "Mark", 58),
        ("quiz_marks.csv", "Total score", 14),
    ],
)
def test_marks(case, name, column, first):
    grading = xk.grade_workbook(case(name))
    assert (grading.column, grading.marks[0]) == (column, first)
    source = [row[:-3] for row in cells(grading.output, "Graded rows")]
    assert [grade for [grade] in udfs.KMEANS_GRADE(source)[1:]] == grading.grades


def test_a_slipped_digit_is_named(case):
    grading = xk.grade_workbook(case("grade_typo.xlsx"))
    assert 'B9 ("690")' in grading.notes[0] and grading.cutoffs["A"] == 72


def test_the_short_date_stays_the_readers_own(case):
    rows = openpyxl.load_workbook(xk.cluster_workbook(case("short_date.xls"), 3).output)["Rows"]
    [date] = [cell for cell in rows[2] if cell.is_date]
    assert date._style.numFmtId == 14
