"""The settings of K-means, which those of the other methods extend."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self, TypedDict

from xl_kmeans.errors import InputError
from xl_kmeans.settings.checks import as_given, column_names, number_from, whole_number
from xl_kmeans.settings.declaration import (
    EarlierFit,
    FileKeywords,
    ReadingKeywords,
    RowKeywords,
    RowSettings,
    choice,
    setting,
)
from xl_kmeans.settings.importance import Importance, checked_importance
from xl_kmeans.settings.k import KRange, number_range_or_auto
from xl_kmeans.wording import quoted

NAMED_STARTS = ("random", "kmeans++", "spread")


def _start(name: str, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    word = value.strip().lower().replace("k-means", "kmeans")
    if word in NAMED_STARTS:
        return word
    try:
        return [[float(number) for number in centre.split(",")] for centre in word.split(";")]
    except ValueError:
        raise InputError(
            f"{name} must be {', '.join(NAMED_STARTS)} or a table of centres such as "
            f'"1,2; 5,6"; not {quoted(value)}.'
        ) from None


def _plan(name: str, value: Any) -> Any:
    if not hasattr(value, "with_use"):
        raise InputError(f"{name} must be a Plan from xk.plan, in Python; not {quoted(value)}.")
    return value


@dataclass(frozen=True, eq=False)
class Settings(RowSettings):
    title: ClassVar[str] = "K-means"
    """The method's name in a sentence."""
    result: ClassVar[str] = "xl_kmeans.analysis.methods.kmeans:Fit"
    """Where the class of its result is. That says how the method runs."""

    columns: tuple[str, ...] | None = setting(
        None,
        column_names,
        "NAMES",
        'The columns to cluster on, by name or letter: "Age, Income" or "B:D". '
        "They may be categories. With all: every measure and every category. "
        "Left out: as the Plan proposes.",
    )
    exclude: tuple[str, ...] | None = setting(
        None, column_names, "NAMES", "Columns that describe the clusters, but are not clustered on."
    )
    scale: str = choice(
        "How columns are made comparable: z-scores with extremes tamed; plain z-scores (the "
        "default with a start); not at all; 0 to 1; by quartiles; logarithms; each row about its "
        "mean.",
        *("auto", "standard", "none", "minmax", "robust", "log", "rows"),
    )
    importance: Importance | None = setting(
        None,
        checked_importance,
        "NAME:N",
        'How much columns count, as in "Income:2, Age:0.5". 2 is as two copies of the column. '
        "Left out: 1 each.",
    )
    metric: str = choice(
        "How distance is measured. With manhattan the centres are medians.",
        *("euclidean", "manhattan", "cosine"),
    )
    start: Any = setting(
        None,
        _start,
        "START",
        "Run textbook K-means from this start: random, kmeans++, spread (even intervals) or "
        'centres in your own units, as in "1,2; 5,6". Left out: search for the best clustering.',
    )
    restarts: int = setting(
        1, whole_number(1, 10_000), "N", "With a named start, how many runs to take the best of."
    )
    seed: int = setting(0, whole_number(0, 2**32 - 1), "N", "Fixes every random choice.")
    max_iter: int = setting(
        300, whole_number(1, 100_000), "N", "The most iterations of a textbook run."
    )
    tol: float = setting(
        0.0,
        number_from(0),
        "NUMBER",
        "End a textbook run once no centre moves further than this, in scaled units. "
        "With 0 it runs until no row moves.",
    )
    weights: Any = setting(
        None,
        as_given,
        "COLUMN",
        "A column (in Python, also one number a row) that says how much each row counts.",
    )
    missing: str = choice(
        "A row with a gap in a clustered column is left out, or gets that column's mean. With auto "
        "it is left out, unless a table of categories would so lose over a tenth of its rows.",
        *("auto", "skip", "mean"),
    )
    classes: Any = setting(
        None,
        as_given,
        "COLUMN",
        "A column of known classes (in Python, also one value a row) to compare the clusters with. "
        "It is not clustered on.",
    )
    plan: Any = setting(
        None, _plan, None, "In Python: a Plan of the columns, in place of the one proposed."
    )
    k: int | KRange | None = setting(
        None,
        number_range_or_auto,
        "N",
        'How many clusters to make, or a range to choose from, as in "3:8". Left out: chosen.',
    )

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        """Return the settings that a user gave. A textbook run has the textbook's scaling."""
        start = given.get("start")
        is_textbook = start is not None and not isinstance(start, EarlierFit)
        if is_textbook and given.get("scale") is None and "scale" not in cls.unused:
            given = {**given, "scale": "standard"}
        return super().checked(given)

    @property
    def method_settings(self) -> type["Settings"]:
        """The class of the settings of the method that is to run."""
        return type(self)

    @property
    def earlier(self) -> EarlierFit | None:
        return self.start if isinstance(self.start, EarlierFit) else None

    @property
    def has_given_centres(self) -> bool:
        return not (self.start is None or isinstance(self.start, str))

    @property
    def grid(self) -> tuple[int, int] | None:
        """The rows and columns in which the clusters are laid out, if they are."""
        return None

    def completed(self) -> Self:
        """Return them with whatever follows from the others filled in."""
        if self.metric == "manhattan" and self.method_settings.title != Settings.title:
            raise InputError("metric=manhattan is for K-means alone. Use euclidean or cosine.")
        return self


class SharedKeywords(ReadingKeywords, total=False):
    columns: str | Iterable[Any] | None
    exclude: str | Iterable[Any] | None
    seed: int
    weights: Any
    classes: Any
    plan: Any


class SpaceKeywords(SharedKeywords, RowKeywords, total=False):
    scale: Literal["auto", "standard", "none", "minmax", "robust", "log", "rows"]
    importance: str | Mapping[Any, float] | None
    metric: Literal["euclidean", "manhattan", "cosine"]
    start: Any
    missing: Literal["auto", "skip", "mean"]


class RunKeywords(TypedDict, total=False):
    restarts: int
    max_iter: int
    tol: float


class Keywords(SpaceKeywords, RunKeywords, total=False):
    """The settings of K-means, but for k."""


class KeywordsOnFile(Keywords, FileKeywords, total=False):
    """The same, with those that find the table and write the result."""
