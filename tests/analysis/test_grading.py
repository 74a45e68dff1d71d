"""Grades against published optima and against exhaustive search."""

from itertools import combinations

import numpy as np
import pytest

import xl_kmeans as xk
from tests.support.marks import MARKS, OPTIMA
from tests.support.packages import cells, new_faults
from tests.support.samples import write_book
from xl_kmeans.excel import udfs

CLASS = [["Name", "Mark"], *([f"Pupil {at}x", mark] for at, mark in enumerate(MARKS))]
CLASS[5:5] = [["Away", "absent"], ["Ill", None]]


def by_search(marks, grades):
    """Tries every set of cut-offs."""

    def graded(cuts):
        return np.searchsorted(cuts, marks, "right")

    def squares(cuts):
        return sum(marks[graded(cuts) == g].var() * (graded(cuts) == g).sum() for g in range(3))

    return [grades[2 - g] for g in graded(min(combinations(np.unique(marks)[1:], 2), key=squares))]


@pytest.mark.parametrize(("marks", "sse", "lowest"), OPTIMA)
def test_published_optima(marks, sse, lowest):
    grading = xk.grade(marks, len(lowest))
    assert grading.cutoffs.to_dict() == dict(zip("ABCDE", lowest[::-1], strict=False))
    assert grading.sse == pytest.approx(sse)


def test_the_top_mark_is_set_aside_as_in_the_published_example():
    grading = xk.grade(MARKS, "ABCD", outliers="A+")
    assert grading.cutoffs.to_dict() == {"A+": 61.5, "A": 47.5, "B": 25.5, "C": 17, "D": 4}
    assert grading.sse == pytest.approx(OPTIMA[2][1])


@pytest.mark.parametrize(("outliers", "expected"), [("A+", "B"), ("A+, U", "U")])
def test_a_low_outlier_takes_no_grade_from_the_others(outliers, expected):
    grades = xk.grade([0, 60, 61, 62, 70, 71, 72], "AB", outliers=outliers).grades
    assert grades == [expected, *"BBBAAA"]


@pytest.mark.parametrize("seed", range(8))
def test_grades_and_removals_match_exhaustive_search(seed):
    marks = np.random.default_rng(seed).uniform(0, 100, 9)[[*range(9), 0, 0, 1]]
    grading = xk.grade(marks, "ABC")
    assert grading.grades == by_search(marks, "ABC")
    others = [set() for _ in marks]
    for removed in range(len(marks)):
        rows = np.delete(np.arange(len(marks)), removed)
        for row, grade in zip(rows, by_search(marks[rows], "ABC"), strict=True):
            others[row] |= {grade} - {grading.grades[row]}
    assert grading.could_be == [" or ".join(sorted(each)) for each in others]


def test_who_is_near_a_boundary():
    near = dict(zip(MARKS, xk.grade(MARKS, margin=2).near_boundary, strict=True))
    remarks = {mark: text for mark, text in near.items() if text}
    assert remarks == {32: "2.0 above C", 30: "2.0 below B"}


@pytest.mark.parametrize(
    ("grades", "names"),
    [
        ("A+AB-", ["A+", "A", "B-"]),
        ("Very good, Pass; Fail", ["Very good", "Pass", "Fail"]),
        ("top mid low", ["top", "mid", "low"]),
        ([1.0, 2, 3], ["1", "2", "3"]),
        ("3", ["A", "B", "C"]),
    ],
)
def test_ways_to_name_grades(grades, names):
    assert xk.grade([90, 50, 10], grades).grades == names


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        (MARKS, {"grades": "Merit"}, "2 to 26 grades"),
        (MARKS, {"grades": "ABA"}, "given twice"),
        (MARKS, {"outliers": "A"}, "given twice"),
        (MARKS, {"scale": "log"}, "no setting"),
        ([1, 1, 2, 3], {}, "only 3 different marks"),
        ({"Quiz": MARKS, "Exam": MARKS}, {}, "Name one"),
        (CLASS, {"columns": "Name"}, "words, not marks"),
    ],
)
def test_faults(data, settings, message):
    with pytest.raises(xk.InputError, match=message):
        xk.grade(data, **settings)


def test_a_total_column_is_the_one_to_grade():
    data = {"Quiz": [1.5, 9, 5], "Exam": [80, 10.5, 40], "Total": [81.5, 19.5, 45]}
    assert xk.grade(data, 3).grades == ["A", "C", "B"]


def test_formulas_line_up_and_leave_absentees_blank():
    expected = xk.grade(CLASS).grades
    assert expected[3:7] == ["A", "", "", "A"]
    assert udfs.KMEANS_GRADE(CLASS) == [["Grade"], *([grade] for grade in expected)]
    assert udfs.KMEANS_GRADE([[90, None, 10]], [["Pass"], ["Fail"]]) == [["Pass", "", "Fail"]]
    assert udfs.KMEANS_CUTOFFS(CLASS, "ABCD", "outliers=A+")[1] == ["A+", 61.5, 61.5, 1, 61.5]
    assert "only 2 different marks" in udfs.KMEANS_GRADE([[1], [2]], "ABC", "show=notes")[0][0]
    assert "absent" in str(udfs.KMEANS_GRADE(CLASS, "ABC", "show=notes"))


def test_the_sheets(tmp_path):
    source = write_book(tmp_path / "a.xlsx", {"Grades": CLASS})
    grading = xk.grade_workbook(source, "=1+1, B\x07, C", margin=3)
    assert new_faults(grading.output, source) == []
    rows = cells(grading.output, "Graded rows")
    assert rows[0] == ["Name", "Mark", "Grade", "Near a boundary", "Could be"]
    assert [row[2] or "" for row in rows[1:]] == grading.grades
    summary = [[c for c in row if c is not None] for row in cells(grading.output, "Grade cut-offs")]
    assert summary[4][:2] == ["=1+1", grading.cutoffs.iloc[0]]
    doubtful = [row[0] for row in rows[1:] if row[3] or row[4]]
    assert doubtful == [row[0] for row in summary if row and str(row[0]).startswith("Pupil")] != []


@pytest.mark.parametrize("label", ["Max marks", "Maximum mark", "Out of", "Full marks"])
def test_the_most_that_could_be_scored_is_no_student(label):
    rows = [["Name", "Mark"], [label, 100], ["Max", 70], ["b", 68], ["c", 41], ["d", 33]]
    assert udfs.KMEANS_GRADE(rows, "AB") == [["Grade"], [""], ["A"], ["A"], ["B"], ["B"]]


def test_a_total_of_something_else_is_not_taken_for_the_marks():
    marks = {"Final mark": [50, 60, 70], "Total absences": [9, 2, 1]}
    assert xk.grade(marks, "AB").column == "Final mark"


SCORES = [58, 63, 9, 53, 47, 72, 67, 69, 63, 56, 81, 50]
FACTS = {"Roll": range(101, 113), "Pupil": list("abcdefghijkl"), "Age": [17, 19, 18] * 4}


@pytest.mark.parametrize("header", ["Marks", "Maths", "Total score"])
@pytest.mark.parametrize("spelling", ["{}", "{:02}", "{}/100", "{:.2f} / 100", "{},0 out of 100"])
def test_the_marks_are_graded_however_they_are_typed(header, spelling):
    grading = xk.grade(FACTS | {header: [spelling.format(mark) for mark in SCORES]})
    assert (grading.column, grading.marks.tolist()) == (header, SCORES)
    assert f'marks in "{header}"' in grading.finding


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({}, "no column of marks"),
        ({"Mark": ["B+", "A"] * 6}, '"Mark" holds words'),
        ({"Mark": ["B+", "A"] * 6, "Shoe": SCORES}, "Name one"),
        ({"Mark": ["5/10", "7/20"] * 6}, "out of 10, but .* out of 20"),
    ],
)
def test_nothing_else_is_graded_in_their_place(more, message):
    with pytest.raises(xk.InputError, match=message):
        xk.grade(FACTS | more)


@pytest.mark.parametrize(
    ("header", "slip"), [("Mark", 690), ("Mark", 6969), ("Mark", -690), ("Mark /100", 109)]
)
def test_an_impossible_mark_is_named_and_moves_nothing(header, slip):
    grading = xk.grade({header: [*SCORES, slip]})
    assert grading.grades == [*xk.grade(SCORES).grades, ""]
    assert f'row 13 of "{header}" ("{slip}")' in grading.notes[0]


def test_ordinary_classes_keep_every_mark():
    random = np.random.default_rng(0)
    for _ in range(1_000):
        most, size = random.choice([10, 20, 50, 100]), random.integers(5, 60)
        marks = (most * random.beta(random.uniform(4, 8), random.uniform(2, 5), size)).round()
        marks[0] = random.choice([0, most, marks[0]])
        assert all(xk.grade(marks, 2).grades)
