"""KMEANS_GRADE and KMEANS_CUTOFFS."""

from typing import Annotated

import numpy as np

from xl_kmeans.analysis.grading import Grades
from xl_kmeans.catalogue.grade import ANALYSIS as GRADE
from xl_kmeans.functions.arguments import NOTHING, Argument, Outline, known_cell
from xl_kmeans.functions.declaration import Answer, Options, notes_of, worksheet_function
from xl_kmeans.functions.fits import run_on_cells
from xl_kmeans.settings.options import Pairs

Marks = Annotated[Argument, "A column or a row of marks, or a table that has one."]
Names = Annotated[Argument, GRADE.settings.declared()["grades"].help + " They may be a range."]


@worksheet_function
def grade(marks: Marks, grades: Names = NOTHING, options: Options = ()) -> Answer:
    """The grade for each mark, lined up with the marks. An absentee gets an empty cell."""
    grading, outline = _graded(marks, grades, options)
    rows = outline.filled(grading.space.table, ["Grade"], [np.array(grading.grades, object)])
    return Answer(rows, notes_of(grading))


@worksheet_function
def cutoffs(marks: Marks, grades: Names = NOTHING, options: Options = ()) -> Answer:
    """A row for each grade, from the highest: its lowest and highest mark, rows and average."""
    grading, _ = _graded(marks, grades, options)
    header = ["Grade", "Lowest mark", "Highest mark", "Rows", "Average"]
    return Answer([header, *map(list, grading.bands)], notes_of(grading))


def _graded(marks: Argument, grades: Argument, options: Pairs) -> tuple[Grades, Outline]:
    names = [known_cell(cell) for row in grades.rows for cell in row]
    own = names if grades.is_block else grades.single("grades")
    return run_on_cells(GRADE, marks, [("grades", own), *options])
