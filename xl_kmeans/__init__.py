"""K-means for spreadsheets. The public calls load on first use, so importing this is instant."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from xl_kmeans.errors import InputError

if TYPE_CHECKING:
    from xl_kmeans.analysis.reuse.model import Model
    from xl_kmeans.analysis.trust.comparison import Comparison
    from xl_kmeans.api.calls import choose_k, compare, grade, kmeans, score
    from xl_kmeans.api.results import Fit, Grades, KChoice, Scores, Trust
    from xl_kmeans.api.workbooks import (
        calculate,
        choose_k_workbook,
        cluster_workbook,
        grade_workbook,
        load_model,
        predict_workbook,
        read_table,
        trust_workbook,
    )
    from xl_kmeans.calc.outcome import Calculation
    from xl_kmeans.tables.table import Table

__all__ = [
    "Calculation",
    "Comparison",
    "Fit",
    "Grades",
    "InputError",
    "KChoice",
    "Model",
    "Scores",
    "Table",
    "Trust",
    "calculate",
    "choose_k",
    "choose_k_workbook",
    "cluster_workbook",
    "compare",
    "grade",
    "grade_workbook",
    "kmeans",
    "load_model",
    "predict_workbook",
    "read_table",
    "score",
    "trust_workbook",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    # Between them, these define or import every public name.
    modules = (import_module(f"{__name__}.api.{each}") for each in ("calls", "workbooks"))
    globals()[name] = next(getattr(module, name) for module in modules if hasattr(module, name))
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
