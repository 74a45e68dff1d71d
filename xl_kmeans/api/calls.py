"""The calls on data in memory."""

from collections.abc import Callable
from typing import Any

from xl_kmeans.analysis.kmeans import choose, solve
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.analysis.trust.comparison import Comparison, compare_columns
from xl_kmeans.api.results import Fit, Grades, KChoice, Scores
from xl_kmeans.errors import InputError
from xl_kmeans.grade_scheme import Scheme
from xl_kmeans.settings import Settings, checked_k_max, costs_bits, requested_k
from xl_kmeans.tables.build import as_table
from xl_kmeans.tables.table import Table


def kmeans(data: Any, k: int | None = None, **settings: Any) -> Fit:
    """Cluster a DataFrame, an array, a list of rows, a list of numbers or a Table.

    The settings are columns, scale, metric, start, restarts, seed, max_iter, tol, weights, missing
    and classes. With no k, it is that of the start, or else the one that choose_k recommends.
    """
    return clusterer(k, settings)(as_table(data))


def choose_k(
    data: Any, k_max: int | None = None, *, cost: str = "bits", **settings: Any
) -> KChoice:
    """Recommend a number of clusters, with the settings of kmeans. 1 means that there are none.

    Without k_max, the range grows while the evidence improves. cost, "bits" or "linear", is for
    the quality-compression curve.
    """
    return chooser(k_max, cost, settings)(as_table(data))


def grade(marks: Any, grades: Any = "ABCDE", **settings: Any) -> Grades:
    """The best cut-offs for a column of marks. The settings are outliers, margin and columns."""
    scheme = Scheme.checked(grades, settings)
    return Grades(as_table(marks), scheme)


def score(new_rows: Any, model: Model) -> Scores:
    """Place new rows in the clusters of fit.model or of load_model(path)."""
    if not isinstance(model, Model):
        raise InputError("model must be a fit's model, or one from xk.load_model(path).")
    return Scores(model, new_rows)


def compare(clusters: Any, classes: Any) -> Comparison:
    """Two labels for each row, as numbers or words. A row with a gap in either is left out.

    0 is a label like any other, so for a fit use fit.compare(classes).
    """
    return compare_columns(clusters, classes)


def clusterer(k: Any, settings: dict[str, Any]) -> Callable[[Table], Fit]:
    """Bad settings are refused here, before a large file is read."""
    checked, count = Settings.checked(settings), requested_k(k)
    return lambda table: Fit(*solve(table, count, checked))


def chooser(k_max: Any, cost: Any, settings: dict[str, Any]) -> Callable[[Table], KChoice]:
    checked, most, in_bits = Settings.checked(settings), checked_k_max(k_max), costs_bits(cost)
    return lambda table: choose(table, most, checked, KChoice, in_bits)
