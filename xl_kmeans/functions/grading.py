"""KMEANS_GRADE and KMEANS_CUTOFFS."""

from typing import Annotated

import numpy as np

from xl_kmeans.analysis.grading import Grading
from xl_kmeans.functions.arguments import NOTHING, Argument, Outline, Rows, known_cell
from xl_kmeans.functions.declaration import worksheet_function
from xl_kmeans.functions.requests import option_pairs
from xl_kmeans.grade_scheme import HELP, Scheme
from xl_kmeans.options import split_reading

Marks = Annotated[Argument, "A column or a row of marks, or a table that has one."]
Grades = Annotated[Argument, HELP["grades"] + " They may be a range."]
Settings = Annotated[
    Argument, 'For grading, as in "outliers=A+": outliers, columns, totals, header and decimal.'
]


def graded(marks: Argument, grades: Argument, settings: Argument) -> tuple[Grading, Outline]:
    names = [known_cell(cell) for row in grades.rows for cell in row]
    own = names if grades.is_block else grades.single("grades")
    reading, given = split_reading([("grades", own), *option_pairs(settings)])
    scheme = Scheme.checked(given.pop("grades", None), given)
    table, outline = marks.block().read(*reading)
    return Grading(table, scheme), outline


@worksheet_function
def grade(marks: Marks, grades: Grades = NOTHING, settings: Settings = NOTHING) -> Rows:
    """The grade for each mark, lined up with the marks. An absentee gets an empty cell."""
    grading, outline = graded(marks, grades, settings)
    return outline.filled(grading.space.table, ["Grade"], [np.array(grading.grades, object)])


@worksheet_function
def cutoffs(marks: Marks, grades: Grades = NOTHING, settings: Settings = NOTHING) -> Rows:
    """A row for each grade, from the highest: its lowest and highest mark, rows and average."""
    bands = graded(marks, grades, settings)[0].bands
    return [["Grade", "Lowest mark", "Highest mark", "Rows", "Average"], *map(list, bands)]
