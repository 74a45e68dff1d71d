"""Every setting, declared once.

The Python keywords, the command's flags, a formula's options, the settings shown on a result sheet
and the reference page all come from these declarations.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import Field, dataclass, field, fields
from difflib import get_close_matches
from functools import cache
from typing import Any, ClassVar, Self

from xl_kmeans.errors import InputError
from xl_kmeans.wording import listed, quoted

MOST_CLUSTERS = 1_000
MOST_COMPARED = 200
NAMED_STARTS = ("random", "kmeans++", "spread")

Check = Callable[[str, Any], Any]
"""Takes a setting's name and its value, perhaps as text; returns the value in its usual type."""


class EarlierFit:
    """A start that brings its own settings, which stand in for the defaults."""

    settings: Mapping[str, Any]


def as_number(value: Any) -> float:
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def whole_number(low: int, high: int) -> Check:
    def check(name: str, value: Any) -> int:
        number = as_number(value)
        if not (number.is_integer() and low <= number <= high):
            raise InputError(
                f"{name} must be a whole number from {low:,} to {high:,}, not {quoted(value)}."
            )
        return int(number)

    return check


def number_from(low: float, high: float = math.inf) -> Check:
    def check(name: str, value: Any) -> float:
        number = as_number(value)
        if not (low <= number <= high and math.isfinite(number)):
            span = (
                f"that is {low:g} or more" if high == math.inf else f"from {low:g} to {high:,.0f}"
            )
            raise InputError(f"{name} must be a number {span}, not {quoted(value)}.")
        return number

    return check


def one_of(*choices: str) -> Check:
    def check(name: str, value: Any) -> str:
        word = str(value).strip().lower()
        if word not in choices:
            raise InputError(f"{name} must be one of {', '.join(choices)}; not {quoted(value)}.")
        return word

    return check


def column_names(name: str, value: Any) -> tuple[str, ...]:
    many = isinstance(value, Iterable) and not isinstance(value, str)
    names = tuple(map(str, value)) if many else (str(value),)
    if not any(each.strip() for each in names):
        raise InputError(f"{name} is empty. Name at least one column, or leave the setting out.")
    return names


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


def setting(default: Any, check: Check, hint: str, description: str) -> Any:
    return field(default=default, metadata={"check": check, "hint": hint, "help": description})


def choice(description: str, *choices: str) -> Any:
    return setting(choices[0], one_of(*choices), "|".join(choices), description)


@dataclass(frozen=True, eq=False, kw_only=True)
class RowSettings:
    """Which rows are data. Every job has these, scoring and grading too."""

    unused: ClassVar[frozenset[str]] = frozenset()
    """Inherited settings that a method does not have."""

    totals: str = choice(
        "Rows that are surely totals of other rows are left out, or are kept as data.",
        *("auto", "keep"),
    )
    rows: str = choice(
        "Hidden and filtered rows are included, or are left out. Not for formulas.",
        *("all", "visible"),
    )

    @classmethod
    def declared(cls) -> list[Field[Any]]:
        in_use = (each for each in fields(cls) if each.name not in cls.unused)
        return sorted(in_use, key=lambda each: each.kw_only is True)  # those of rows come last

    @classmethod
    @cache
    def _checks(cls) -> dict[str, Check]:
        return {each.name: each.metadata["check"] for each in cls.declared()}

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        """Settings from what a user gave. None stands for the default."""
        checks = cls._checks()
        for name in given.keys() - checks.keys():
            close = get_close_matches(name, checks, n=1)
            advice = (
                f"Did you mean {close[0]}?" if close else f"There are {listed(list(checks), 30)}."
            )
            raise InputError(f"There is no setting called {quoted(name)}. {advice}")
        present = {name: value for name, value in given.items() if value is not None}
        if isinstance(present.get("start"), EarlierFit):
            present = {**present["start"].settings, **present}
        return cls(**{name: checks[name](name, value) for name, value in present.items()})

    def in_use(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in self.declared()}


@dataclass(frozen=True, eq=False)
class Settings(RowSettings):
    columns: tuple[str, ...] | None = setting(
        None,
        column_names,
        "NAMES",
        'The columns to cluster on, by name or letter: "Age, Income" or "B:D". '
        "They may be categories. Left out: every numeric measure.",
    )
    scale: str = choice(
        "How columns are made comparable: z-scores, not at all, 0 to 1, by median and quartiles, "
        "or a signed logarithm and then z-scores.",
        *("standard", "none", "minmax", "robust", "log"),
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
        lambda _name, value: value,
        "COLUMN",
        "A column (in Python, also one number a row) that says how much each row counts.",
    )
    missing: str = choice(
        "A row with a gap in a clustered column is left out, or gets that column's mean.",
        *("skip", "mean"),
    )
    classes: Any = setting(
        None,
        lambda _name, value: value,
        "COLUMN",
        "A column of known classes (in Python, also one value a row) to compare the clusters with. "
        "It is not clustered on.",
    )

    @property
    def algorithm(self) -> str:
        return "kmeans"

    @property
    def has_given_centres(self) -> bool:
        return not (self.start is None or isinstance(self.start, str))


def checked_k(k: Any) -> int:
    return int(whole_number(1, MOST_CLUSTERS)("k", k))


def requested_k(k: Any) -> int | None:
    """None if it is to be chosen."""
    return None if k is None or means_auto(k) else checked_k(k)


def means_auto(value: Any) -> bool:
    return str(value).strip().lower() == "auto"


def checked_k_max(k_max: Any) -> int | None:
    return None if k_max is None else int(whole_number(1, MOST_COMPARED)("k_max", k_max))


def costs_bits(cost: Any) -> bool:
    return cost is None or bool(one_of("bits", "linear")("cost", cost) == "bits")


def checked_header(header: Any) -> bool | None:
    return checked_yes("header", header)


def checked_yes(name: str, value: Any) -> bool | None:
    if value is None:
        return None
    word = str(value).strip().lower().removesuffix(".0")
    if word not in ("true", "yes", "1", "false", "no", "0"):
        raise InputError(f"{name} must be True or False, not {quoted(value)}.")
    return word in ("true", "yes", "1")


def checked_decimal(decimal: Any) -> str | None:
    if decimal not in (None, ".", ","):
        raise InputError(f'decimal must be "." or ",", not {quoted(decimal)}.')
    return None if decimal is None else str(decimal)
