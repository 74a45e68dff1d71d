"""Which column is graded, and which of its marks cannot be right."""

import numpy as np
import pytest

import xl_kmeans as xk

RANDOM = np.random.default_rng(0)
MARKS = [40, 89, *RANDOM.integers(40, 90, 22).tolist()]
NAMES = {"Name": [f"Pupil {at}x" for at in range(24)]}
YEARS, AGES, LETTERS = [9, 10, 11, 12] * 6, [17, 18, 19, 21] * 6, ["A", "B+", "C", "D"] * 6
NUMBERS = RANDOM.choice(range(1_000, 10_000), 24, replace=False).tolist()
WORDS = [f"{mark} marks" for mark in MARKS]


@pytest.mark.parametrize(
    ("header", "others"),
    [
        ("Semester mark", {"Credits": [10, 15, 20] * 8}),
        ("Admission test score", {}),
        ("Candidate score", {"Candidate": NUMBERS, "Hours": AGES}),
        ("Score", {"Grade": YEARS}),
        ("Percentage", {"Grade": LETTERS}),
        ("Grade", {"Hours": AGES}),
        ("Maths", {"Section": list("ABC") * 8, "Class": list("ABC") * 8, "M/F": ["M", "F"] * 12}),
        ("Maths", {"Exam registration": NUMBERS, "Years": AGES, "Grade": [10] * 24}),
    ],
)
def test_the_marks_are_found(header, others):
    assert xk.grade(NAMES | others | {header: MARKS}).column == header


def test_grades_out_of_ten_are_marks_if_nothing_else_is():
    assert xk.grade(NAMES | {"Grade": [4, 6, 7, 9] * 6}, "AB").column == "Grade"


@pytest.mark.parametrize(
    "columns",
    [
        {"Grade": YEARS, "Percentage": MARKS},
        {"Grade": YEARS, "Maths": MARKS},
        {"Grade": YEARS, "Maths": WORDS},
        {"Years": AGES, "Maths": WORDS},
        {"Alter": AGES, "Maths": WORDS},
        {"Adm": NUMBERS, "Maths": LETTERS},
        {"Matric": NUMBERS, "Maths": LETTERS},
        {"Attendance score": AGES, "Maths": MARKS},
        {"Bonus marks": YEARS, "Maths": MARKS},
    ],
)
def test_a_doubt_about_the_column_is_a_message(columns):
    with pytest.raises(xk.InputError, match=r"Name one|holds words"):
        xk.grade(NAMES | columns, "AB")


@pytest.mark.parametrize(
    ("header", "marks", "slips"),
    [
        *((header, MARKS, [110]) for header in ("Marks (100)", "Mark [100 marks]", "Mark/100")),
        *((header, MARKS, [120]) for header in ("Mark %", "Maths (%)", "Percentage")),
        ("Mark", [f"{mark}%" for mark in MARKS], ["120%"]),
        ("Mark", MARKS, [999] * 3),
        ("Mark", MARKS, [150]),
        ("Mark", MARKS, [-9]),
        ("Mark", MARKS, [-1, -1, 690]),
        ("Mark", [4.5, 6, 7, 8.5, 9], [75]),
        ("Mark /100", [58, 63, 47], [690]),
    ],
)
def test_impossible_marks_move_nothing(header, marks, slips):
    grading = xk.grade({header: [*marks, *slips]}, "ABC")
    assert grading.grades == xk.grade({header: marks}, "ABC").grades + [""] * len(slips)
    assert "cannot be right" in grading.notes[0]


@pytest.mark.parametrize(
    ("header", "marks"),
    [
        *(
            (header, [*range(5, 24), 31])
            for header in ("Mark 2023/24", "Mark 2023 / 24", "Test 12/24", "Test (2)", "Exam (30%)")
        ),
        ("Exam (60)", MARKS),
        ("Mark", [*range(5, 26), 82]),
        ("Mark", [*MARKS, 110]),
        ("Mark", [-4, *range(0, 60, 3)]),
    ],
)
def test_real_marks_are_graded(header, marks):
    assert all(xk.grade({header: marks}).grades)


def test_classes_with_penalties_or_on_a_long_scale_keep_every_mark():
    random = np.random.default_rng(1)
    for size in random.integers(20, 80, 300):
        assert all(xk.grade(random.normal(25, 20, size).round().clip(max=100), 2).grades)
        assert all(xk.grade((200 * random.beta(4, 4, size)).round(), 2).grades)
