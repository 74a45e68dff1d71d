"""The public calls. Each hands an analysis of the catalogue to a runner."""

from typing import TYPE_CHECKING, Any, Literal, Unpack

from xl_kmeans.analysis.choosing.choice import KChoice
from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.grading import Grades
from xl_kmeans.analysis.methods.fuzzy import FuzzyFit
from xl_kmeans.analysis.methods.kmeans import Fit
from xl_kmeans.analysis.methods.maps import MapFit
from xl_kmeans.analysis.result import FilePath
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.analysis.reuse.scoring import Scores
from xl_kmeans.analysis.trust.checks import Trust
from xl_kmeans.analysis.trust.comparison import Comparison, compare
from xl_kmeans.analysis.tuning import Tuned
from xl_kmeans.api.files import calculate, load_model, read_table, run_on_file
from xl_kmeans.api.memory import plan_in_memory, run_in_memory
from xl_kmeans.catalogue.choose_k import ANALYSIS as CHOOSE_K
from xl_kmeans.catalogue.cluster import ANALYSIS as CLUSTER
from xl_kmeans.catalogue.fuzzy import ANALYSIS as FUZZY
from xl_kmeans.catalogue.grade import ANALYSIS as GRADE
from xl_kmeans.catalogue.score import ANALYSIS as SCORE
from xl_kmeans.catalogue.som import ANALYSIS as SOM
from xl_kmeans.catalogue.text import ANALYSIS as TEXT
from xl_kmeans.catalogue.trust import ANALYSIS as TRUST
from xl_kmeans.catalogue.tune import ANALYSIS as TUNE
from xl_kmeans.recalculation.outcome import Calculation
from xl_kmeans.settings.choosing import ChoiceKeywords, ChoiceKeywordsOnFile
from xl_kmeans.settings.declaration import RowKeywords
from xl_kmeans.settings.grading import GradeKeywords, GradeKeywordsOnFile, GradeNames
from xl_kmeans.settings.kmeans import Keywords, KeywordsOnFile
from xl_kmeans.settings.methods.fuzzy import FuzzyKeywordsOnFile
from xl_kmeans.settings.methods.som import MapKeywords, MapKeywordsOnFile, Shape
from xl_kmeans.settings.scoring import ScoreKeywordsOnFile
from xl_kmeans.settings.sweeps import SweepKeywords, SweepKeywordsOnFile
from xl_kmeans.settings.text import TextKeywords, TextKeywordsOnFile
from xl_kmeans.tables.planning.plan import Plan
from xl_kmeans.tables.table import Table

if TYPE_CHECKING:
    from xl_kmeans.analysis.text.fit import TextFit

__all__ = [
    "Calculation",
    "Comparison",
    "Fit",
    "FuzzyFit",
    "Grades",
    "KChoice",
    "MapFit",
    "Model",
    "Plan",
    "Scores",
    "Table",
    "Trust",
    "Tuned",
    "calculate",
    "choose_k",
    "choose_k_workbook",
    "cluster_text",
    "cluster_workbook",
    "compare",
    "fuzzy",
    "fuzzy_workbook",
    "grade",
    "grade_workbook",
    "kmeans",
    "load_model",
    "plan",
    "predict_workbook",
    "read_table",
    "score",
    "som",
    "som_workbook",
    "text_workbook",
    "trust_workbook",
    "tune",
    "tune_workbook",
]

K = int | str | tuple[int, int] | range | None
"""A number, "auto", or a range to choose from: "3:8", (3, 8) or range(3, 9)."""
TextK = int | Literal["auto"] | None
Output = FilePath | None


def kmeans(data: Any, k: K = None, **settings: Unpack[Keywords]) -> Fit:
    """Cluster a DataFrame, an array, a list of rows, a list of numbers or a Table.

    With no k, it is that of the start, or else the segments of choose_k. k="3:8" bounds those.
    """
    return run_in_memory(CLUSTER, data, k=k, **settings)


def plan(data: Any, **settings: Unpack[Keywords]) -> Plan:
    """Return what kmeans would use each column for, and why. A changed copy can go in plan=."""
    return plan_in_memory(data, **settings)


def fuzzy(data: Any, k: K = None, m: float | None = None, **settings: Unpack[Keywords]) -> FuzzyFit:
    """Cluster by fuzzy c-means. Left out, m is 2, or less if the centres would merge."""
    return run_in_memory(FUZZY, data, k=k, m=m, **settings)


def som(data: Any, shape: Shape = None, **settings: Unpack[MapKeywords]) -> MapFit:
    """Lay the rows out on a self-organising map. Left out, its shape is 4 by 4 units."""
    return run_in_memory(SOM, data, shape=shape, **settings)


def cluster_text(texts: Any, k: TextK = None, **settings: Unpack[TextKeywords]) -> "TextFit":
    """Find the themes in a list of texts, or in the columns of free text of a table."""
    return run_in_memory(TEXT, texts, k=k, **settings)


def tune(data: Any, **settings: Unpack[SweepKeywords]) -> Tuned:
    """Try each mix of the listed values of method, reduce, dimensions, k, m and shape."""
    return run_in_memory(TUNE, data, **settings)


def choose_k(data: Any, k_max: int | None = None, **settings: Unpack[ChoiceKeywords]) -> KChoice:
    """Recommend a number of segments. The result's k is 1 where they are no natural groups."""
    return run_in_memory(CHOOSE_K, data, k_max=k_max, **settings)


def grade(marks: Any, grades: GradeNames = None, **settings: Unpack[GradeKeywords]) -> Grades:
    """Find the best cut-offs for a column of marks. Left out, the grades are A to E."""
    return run_in_memory(GRADE, marks, grades=grades, **settings)


def score(new_rows: Any, model: Model | Clustering, **settings: Unpack[RowKeywords]) -> Scores:
    """Place new rows in the clusters of a fit, of its model, or of load_model(path)."""
    return run_in_memory(SCORE, new_rows, model=model, **settings)


def cluster_workbook(
    path: FilePath, k: K = None, output: Output = None, **settings: Unpack[KeywordsOnFile]
) -> Fit:
    """Cluster a table in a file, and write the result sheets into a copy of it.

    The copy goes to output, or else beside the file under a free name; see the result's output.
    """
    return run_on_file(CLUSTER, path, output, k=k, **settings)


def fuzzy_workbook(
    path: FilePath, k: K = None, output: Output = None, **settings: Unpack[FuzzyKeywordsOnFile]
) -> FuzzyFit:
    """Do as cluster_workbook does, by fuzzy c-means."""
    return run_on_file(FUZZY, path, output, k=k, **settings)


def som_workbook(
    path: FilePath,
    shape: Shape = None,
    output: Output = None,
    **settings: Unpack[MapKeywordsOnFile],
) -> MapFit:
    """Do as cluster_workbook does, with a self-organising map."""
    return run_on_file(SOM, path, output, shape=shape, **settings)


def text_workbook(
    path: FilePath, k: TextK = None, output: Output = None, **settings: Unpack[TextKeywordsOnFile]
) -> "TextFit":
    """Do as cluster_workbook does, for the free text in a file."""
    return run_on_file(TEXT, path, output, k=k, **settings)


def tune_workbook(
    path: FilePath, output: Output = None, **settings: Unpack[SweepKeywordsOnFile]
) -> Tuned:
    """Tune the settings for a table in a file, and add the sheet to a copy of it."""
    return run_on_file(TUNE, path, output, **settings)


def choose_k_workbook(
    path: FilePath,
    k_max: int | None = None,
    output: Output = None,
    **settings: Unpack[ChoiceKeywordsOnFile],
) -> KChoice:
    """Recommend k for a table in a file, and add the sheet to a copy of it."""
    return run_on_file(CHOOSE_K, path, output, k_max=k_max, **settings)


def grade_workbook(
    path: FilePath,
    grades: GradeNames = None,
    output: Output = None,
    **settings: Unpack[GradeKeywordsOnFile],
) -> Grades:
    """Grade the marks in a file, and add the sheets to a copy of it."""
    return run_on_file(GRADE, path, output, grades=grades, **settings)


def trust_workbook(
    path: FilePath, k: K = None, output: Output = None, **settings: Unpack[KeywordsOnFile]
) -> Trust:
    """Cluster a table in a file, and add the checks of its clusters to a copy of it."""
    return run_on_file(TRUST, path, output, k=k, **settings)


def predict_workbook(
    path: FilePath,
    model: Model | Clustering | FilePath,
    output: Output = None,
    **settings: Unpack[ScoreKeywordsOnFile],
) -> Scores:
    """Score a table in a file with a fit, a model, or the workbook that holds one."""
    return run_on_file(SCORE, path, output, model=model, **settings)
