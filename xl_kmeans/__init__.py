"""K-means for spreadsheets. The public calls load on first use, so importing this is instant."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from xl_kmeans.errors import InputError

if TYPE_CHECKING:
    from xl_kmeans.analysis.reuse.model import Model
    from xl_kmeans.analysis.trust.comparison import Comparison
    from xl_kmeans.api.calls import (
        choose_k,
        cluster_text,
        compare,
        fuzzy,
        grade,
        kmeans,
        score,
        som,
        tune,
    )
    from xl_kmeans.api.results import Fit, FuzzyFit, Grades, KChoice, MapFit, Scores, Trust, Tuned
    from xl_kmeans.api.workbooks import (
        calculate,
        choose_k_workbook,
        cluster_workbook,
        fuzzy_workbook,
        grade_workbook,
        load_model,
        predict_workbook,
        read_table,
        som_workbook,
        text_workbook,
        trust_workbook,
        tune_workbook,
    )
    from xl_kmeans.recalculation.outcome import Calculation
    from xl_kmeans.tables.table import Table

__all__ = [
    "Calculation",
    "Comparison",
    "Fit",
    "FuzzyFit",
    "Grades",
    "InputError",
    "KChoice",
    "MapFit",
    "Model",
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
_DEFINED_IN = (
    "api.calls",
    "api.results",
    "api.workbooks",
    "analysis.reuse.model",
    "analysis.trust.comparison",
    "recalculation.outcome",
    "tables.table",
)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = (import_module(f"{__name__}.{each}") for each in _DEFINED_IN)
    globals()[name] = next(getattr(module, name) for module in modules if hasattr(module, name))
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
