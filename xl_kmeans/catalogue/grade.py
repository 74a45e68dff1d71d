"""Grading marks."""

from typing import TYPE_CHECKING

from xl_kmeans.catalogue.declaration import Analysis, Button, Group
from xl_kmeans.settings.grading import GradeSettings

if TYPE_CHECKING:
    from xl_kmeans.analysis.grading import Grades

ANALYSIS: "Analysis[Grades]" = Analysis(
    command="grade",
    help="Find the best cut-offs for a column of marks, and add the grades to a copy of the file.",
    macro="grade",
    settings=GradeSettings,
    first="grades",
    runner="xl_kmeans.analysis.grading:Grades",
    ending="grades",
    trial={"columns": "A"},
    buttons=[
        Button(
            "grade",
            "Grade",
            "SortDescendingExcel",
            (Group.CLUSTER, 4),
            "Find the best cut-offs for the selected marks, and add sheets with the grades.",
            "The marks are in {place}.\n\nWhich grades, from the highest down?",
            "Merit, Pass, Fail; outliers=Distinction; columns=Exam",
            suggestion="ABCDE",
        )
    ],
)
