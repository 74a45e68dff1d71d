"""The settings of a sweep, in which some have several values: "k=2:8; m=1.5, 2"."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Any, NamedTuple, Self

from xl_kmeans.errors import InputError
from xl_kmeans.settings.checks import as_given, checked_k, checked_yes, one_of, whole_number
from xl_kmeans.settings.declaration import FileKeywords, RowSettings, Setting
from xl_kmeans.settings.kmeans import Settings, SpaceKeywords
from xl_kmeans.settings.methods import METHODS
from xl_kmeans.settings.text import TextSettings, WordKeywords
from xl_kmeans.wording import listed, quoted

SWEPT = {
    "method": f"Any of {listed(list(METHODS))}. Left out: the one that m or shape is for.",
    "reduce": "For text: lsi, lpi or both.",
    "dimensions": 'For text, as in "10, 30, 100".',
    "k": 'As in "2:8", "10:50:10" or "3, 5". Left out: 2 to 10.',
    "m": 'For fuzzy, as in "1.2, 1.5, 2".',
    "shape": 'For som, as in "3x3, 4x6". Left out: squares of 2 to 8, unless k is given.',
}
MOST_RUNS = 200
_PHRASES = {"dimensions": "{} dimensions", "shape": "{} units"}


class Run(NamedTuple):
    method: str
    settings: Settings

    def value(self, name: str) -> Any:
        """Of one of the swept settings; None if it has none."""
        if name == "method":
            return self.method
        value = self.settings.in_use().get(name)
        if name == "shape" and value:
            return "{}x{}".format(*value)
        return int(value) if isinstance(value, float) and value.is_integer() else value

    def spoken(self, name: str) -> Any:
        """As value, with a reader's word in place of an option's."""
        value = self.value(name)
        if name == "method":
            return METHODS[value].title
        return value.upper() if name == "reduce" and value else value

    def described(self, names: list[str]) -> str:
        """As in "K-means (LSI, k = 3)", by those of the named settings that it has."""
        details = ", ".join(
            _PHRASES.get(name, "{}" if name == "reduce" else name + " = {}").format(value)
            for name in names
            if name != "method" and (value := self.spoken(name)) is not None
        )
        if "method" not in names:
            return details
        return f"{self.spoken('method')} ({details})" if details else str(self.spoken("method"))


@dataclass(frozen=True, eq=False)
class Sweep(RowSettings):
    runs: list[Run] = field(default_factory=list)

    @classmethod
    @cache
    def declared(cls) -> dict[str, Setting]:
        switch = Setting("text", None, checked_yes, "", "The data is free text.")
        lists = {name: Setting(name, None, as_given, "VALUES", how) for name, how in SWEPT.items()}
        return {"text": switch} | Settings.declared() | TextSettings.declared() | lists

    @property
    def reads_text(self) -> bool:
        return self.runs[0].settings.reads_text

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        given = {name: value for name, value in given.items() if value is not None}
        is_text = bool(checked_yes("text", given.pop("text", None)))
        lists = {name: _values(name, given.pop(name)) for name in SWEPT if name in given}
        implied = "fuzzy" if "m" in lists else "som" if "shape" in lists else "kmeans"
        methods = [one_of(*METHODS)("method", each) for each in lists.pop("method", [implied])]
        usable = {name for method in methods for name in _names(method, is_text)}
        if unusable := sorted({*given, *lists} - usable):
            raise InputError(cls._refusal_by(methods, unusable[0], is_text))
        runs = [
            run for each in dict.fromkeys(methods) for run in _runs(each, is_text, lists, given)
        ]
        if len(runs) > MOST_RUNS:
            raise InputError(f"That makes {len(runs):,} runs. The limit is {MOST_RUNS}.")
        unfair = [name for name in varied(runs) if name in ("method", "reduce")]
        if unfair and "classes" not in given:
            raise InputError(
                f"Give classes, a column of known classes, to compare values of {unfair[0]}. The "
                "other indices each favour one method or another."
            )
        return cls(runs, totals=runs[0].settings.totals, rows=runs[0].settings.rows)

    @classmethod
    def _refusal_by(cls, methods: list[str], name: str, is_text: bool) -> str:
        if name not in cls.declared():
            return cls.refusal(name)
        fault = f"{quoted(name)} is no setting of {listed(methods)}."
        needs_text = not is_text and name in _names("kmeans", is_text=True)
        return f"{fault} It needs text=yes." if needs_text else fault


class SweepKeywords(SpaceKeywords, WordKeywords, total=False):
    text: bool
    method: str | Iterable[str]
    reduce: str | Iterable[str]
    dimensions: str | int | Iterable[int]
    k: str | int | Iterable[int]
    m: str | float | Iterable[float]
    shape: str | int | Iterable[Any]


class SweepKeywordsOnFile(SweepKeywords, FileKeywords, total=False):
    """The same, with those that find the table and write the result."""


def varied(runs: list[Run]) -> list[str]:
    """Return the names of the settings that differ between runs."""
    return [name for name in SWEPT if len({run.value(name) for run in runs} - {None}) > 1]


def _names(method: str, is_text: bool) -> set[str]:
    return set(
        (TextSettings(method=method, vectors="meaning") if is_text else METHODS[method]()).in_use()
    )


def _runs(
    method: str, is_text: bool, lists: dict[str, list[Any]], given: dict[str, Any]
) -> list[Run]:
    names = _names(method, is_text)
    own = {name: values for name, values in lists.items() if name in names and name != "k"}
    if method == "som" and not {"k", "shape"} & lists.keys():
        own["shape"] = list(range(2, 9))
    counts = [None] if "shape" in own else list(map(checked_k, lists.get("k", range(2, 11))))
    fixed = {name: value for name, value in given.items() if name in names}
    if len(counts) * max([1, *map(len, own.values())]) > MOST_RUNS:
        raise InputError(f"That makes more runs than the limit of {MOST_RUNS}.")
    kind, fixed = (
        (TextSettings, {**fixed, "method": method}) if is_text else (METHODS[method], fixed)
    )
    return [
        Run(method, kind.checked({**fixed, **dict(zip(own, values, strict=True)), "k": k}))
        for *values, k in product(*own.values(), counts)
    ]


def _values(name: str, given: Any) -> list[Any]:
    if isinstance(given, str):
        if span := re.fullmatch(r"(\d+) *(?::|-|to|\.\.) *(\d+)(?: *: *(\d+))?", given.strip()):
            first, last, step = (whole_number(1, 1_000)(name, each or 1) for each in span.groups())
            values: list[Any] = list(range(first, last + 1, step))
        else:
            values = re.sub(r" *x *", "x", given).replace(",", " ").split()
    else:
        is_one_shape = name == "shape" and isinstance(given, tuple) and _begins_with_side(given)
        values = list(given) if isinstance(given, Iterable) and not is_one_shape else [given]
    if not 0 < len(values) <= MOST_RUNS:
        raise InputError(f"{name} must have from 1 to {MOST_RUNS} values.")
    return list({str(value): value for value in values}.values())


def _begins_with_side(shape: tuple[Any, ...]) -> bool:
    return bool(shape) and isinstance(shape[0], int)
