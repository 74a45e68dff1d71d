"""The settings of fuzzy c-means."""

from dataclasses import dataclass
from typing import Any

from xl_kmeans.errors import InputError
from xl_kmeans.settings.checks import as_number, whole_number
from xl_kmeans.settings.declaration import setting
from xl_kmeans.settings.kmeans import KeywordsOnFile, Settings
from xl_kmeans.wording import quoted


def _fuzziness(name: str, value: Any) -> float:
    if not 1 < as_number(value) <= 100:
        raise InputError(f"{name} must be a number above 1, up to 100; not {quoted(value)}.")
    return as_number(value)


@dataclass(frozen=True, eq=False)
class FuzzySettings(Settings):
    title = "fuzzy c-means"
    result = "xl_kmeans.analysis.methods.fuzzy:FuzzyFit"

    m: float | None = setting(
        None,
        _fuzziness,
        "NUMBER",
        "The fuzziness, above 1. Left out: 2, or less where that would make the centres merge.",
    )
    restarts: int = setting(4, whole_number(1, 10_000), "N", "How many runs to take the best of.")
    max_iter: int = setting(1_000, whole_number(1, 100_000), "N", "The most iterations of a run.")


class FuzzyKeywordsOnFile(KeywordsOnFile, total=False):
    m: float | None


SETTINGS = FuzzySettings
