"""The calls on data in memory."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

from xl_kmeans.analysis.fitting import choose, fit_table
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.analysis.trust.comparison import Comparison, compare_columns
from xl_kmeans.api.results import FITS, Fit, FuzzyFit, Grades, KChoice, MapFit, Scores, Tuned
from xl_kmeans.errors import InputError
from xl_kmeans.grade_scheme import Scheme
from xl_kmeans.method_settings import FuzzySettings, MapSettings, TextSettings
from xl_kmeans.options import beside_model
from xl_kmeans.settings import Settings, checked_decimal, checked_k_max, costs_bits, requested_k
from xl_kmeans.sweeps import Sweep
from xl_kmeans.tables.build import as_table
from xl_kmeans.tables.free_text import free_text_table
from xl_kmeans.tables.table import Table


def kmeans(data: Any, k: int | None = None, **settings: Any) -> Fit:
    """Cluster a DataFrame, an array, a list of rows, a list of numbers or a Table.

    The settings are columns, scale, metric, start, restarts, seed, max_iter, tol, weights, missing,
    classes, totals, rows and decimal. With no k, it is that of the start, or else the one that
    choose_k recommends.
    """
    table = _table(data, settings)
    return cast(Fit, clusterer(k, settings)(table))


def fuzzy(data: Any, k: int | None = None, m: float | None = None, **settings: Any) -> FuzzyFit:
    """Fuzzy c-means, with the settings of kmeans. m is 2, or less if the centres would merge."""
    table = _table(data, settings)
    return cast(FuzzyFit, clusterer(k, {"m": m, **settings}, FuzzySettings)(table))


def som(data: Any, shape: Any = (4, 4), **settings: Any) -> MapFit:
    """A self-organising map of so many rows and columns of units.

    Its own settings are training, epochs, radius, final_radius and learning_rate.
    """
    table = _table(data, settings)
    return cast(MapFit, clusterer(None, {"shape": shape, **settings}, MapSettings)(table))


def cluster_text(texts: Any, k: int | None = None, **settings: Any) -> Any:
    """Themes in a list of texts, or in the columns of free text of a table.

    Its own settings are method, stop_words, language, reduce, dimensions, vectors and model. The
    result is that of the method, with terms and similar(row, n).
    """
    return clusterer(k, settings, TextSettings)(free_text_table(texts))


def tune(data: Any, **settings: Any) -> Tuned:
    """Try each mix of the listed values of method, reduce, dimensions, k, m and shape.

    text=True says that the data is texts.
    """
    reading = {"decimal": settings.pop("decimal", None)}
    sweep = Sweep.checked(settings)
    return Tuned(free_text_table(data) if sweep.is_text else _table(data, reading), sweep, FITS)


def choose_k(
    data: Any, k_max: int | None = None, *, cost: str = "bits", **settings: Any
) -> KChoice:
    """Recommend a number of clusters, with the settings of kmeans. 1 means that there are none.

    Without k_max, the range grows while the evidence improves. cost, "bits" or "linear", is for
    the quality-compression curve.
    """
    table = _table(data, settings)
    return chooser(k_max, cost, settings)(table)


def grade(marks: Any, grades: Any = "ABCDE", **settings: Any) -> Grades:
    """The best cut-offs for a column of marks. The settings are outliers, margin and columns."""
    table = _table(marks, settings)
    return Grades(table, Scheme.checked(grades, settings))


def score(new_rows: Any, model: Model, **settings: Any) -> Scores:
    """Place new rows in the clusters of fit.model or of load_model(path).

    The settings are totals and rows.
    """
    if not isinstance(model, Model):
        raise InputError("model must be a fit's model, or one from xk.load_model(path).")
    return Scores(model, new_rows, beside_model(settings))


def compare(clusters: Any, classes: Any) -> Comparison:
    """Two labels for each row, as numbers or words. A row with a gap in either is left out.

    0 is a label like any other, so for a fit use fit.compare(classes).
    """
    return compare_columns(clusters, classes)


def _table(data: Any, settings: dict[str, Any]) -> Table:
    """Read data in memory, and take the setting for that out of the others."""
    table = as_table(data, decimal=checked_decimal(settings.pop("decimal", None)))
    is_in_doubt = any(column.ambiguous is not None for column in table.mixed.values())
    return replace(table, takes_decimal=True) if is_in_doubt else table


def clusterer(
    k: Any, settings: dict[str, Any], kind: type[Settings] = Settings
) -> Callable[[Table], Any]:
    """Bad settings are refused here, before a large file is read."""
    checked, count = kind.checked(settings), requested_k(k)
    return lambda table: fit_table(table, count, checked, FITS)


def chooser(k_max: Any, cost: Any, settings: dict[str, Any]) -> Callable[[Table], KChoice]:
    checked, most, in_bits = Settings.checked(settings), checked_k_max(k_max), costs_bits(cost)
    return lambda table: choose(table, most, checked, KChoice, in_bits)
