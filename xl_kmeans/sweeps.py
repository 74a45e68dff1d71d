"""The settings of a sweep, in which some have several values: "k=2:8; m=1.5, 2"."""

import re
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any, NamedTuple

from xl_kmeans.errors import InputError
from xl_kmeans.method_settings import METHODS, TextSettings
from xl_kmeans.settings import Settings, checked_k, checked_yes, one_of, whole_number
from xl_kmeans.wording import listed, quoted

SWEPT = {
    "method": "Any of kmeans, fuzzy and som. Left out: the one that m or shape is for.",
    "reduce": "For text: lsi, lpi or both.",
    "dimensions": 'For text, as in "10, 30, 100".',
    "k": 'As in "2:8", "10:50:10" or "3, 5". Left out: 2 to 10.',
    "m": 'For fuzzy, as in "1.2, 1.5, 2".',
    "shape": 'For som, as in "3x3, 4x6". Left out: squares of 2 to 8, unless k is given.',
}
MOST_RUNS = 200
_METHOD_NAMES = {"kmeans": "K-means", "fuzzy": "fuzzy c-means", "som": "self-organising map"}
_PHRASES = {"dimensions": "{} dimensions", "shape": "{} units"}


class Run(NamedTuple):
    k: int | None
    settings: Settings

    def value(self, name: str) -> Any:
        """Of one of the swept settings; None if it has none."""
        if name in ("k", "method"):
            return self.k if name == "k" else self.settings.algorithm
        value = self.settings.in_use().get(name)
        if name == "shape" and value:
            return "{}x{}".format(*value)
        return int(value) if isinstance(value, float) and value.is_integer() else value

    def spoken(self, name: str) -> Any:
        """As value, with a reader's word in place of an option's."""
        value = self.value(name)
        if name == "method":
            return _METHOD_NAMES[value]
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
        return f"{self.spoken('method')}" + f" ({details})" * bool(details)


class Sweep(NamedTuple):
    runs: list[Run]
    is_text: bool

    @classmethod
    def checked(cls, settings: Mapping[str, Any]) -> "Sweep":
        given = {name: value for name, value in settings.items() if value is not None}
        is_text = bool(checked_yes("text", given.pop("text", None)))
        lists = {name: _values(name, given.pop(name)) for name in SWEPT if name in given}
        implied = "fuzzy" if "m" in lists else "som" if "shape" in lists else "kmeans"
        methods = [one_of(*METHODS)("method", each) for each in lists.pop("method", [implied])]
        usable = {name for method in methods for name in _names(method, is_text)}
        for name in {*given, *lists} - usable - {"k"}:
            hint = " It needs text=yes." * (not is_text and name in _names("kmeans", True))
            raise InputError(f"{quoted(name)} is no setting of {listed(methods)}.{hint}")
        runs = [
            run for each in dict.fromkeys(methods) for run in _runs(each, is_text, lists, given)
        ]
        if len(runs) > MOST_RUNS:
            raise InputError(f"That makes {len(runs):,} runs. The limit is {MOST_RUNS}.")
        sweep = cls(runs, is_text)
        for name in {"method", "reduce"} & {*sweep.varied}:
            if "classes" not in given:
                raise InputError(
                    f"Give classes, a column of known classes, to compare values of {name}. The "
                    "other indices each favour one method or another."
                )
        return sweep

    @property
    def varied(self) -> list[str]:
        return [name for name in SWEPT if len({run.value(name) for run in self.runs} - {None}) > 1]


def _names(method: str, is_text: bool) -> set[str]:
    return set(
        (TextSettings(method=method, vectors="meaning") if is_text else METHODS[method]()).in_use()
    )


def _runs(
    method: str, is_text: bool, lists: dict[str, list[Any]], given: dict[str, Any]
) -> list[Run]:
    names = _names(method, is_text)
    own = {name: values for name, values in lists.items() if name in names}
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
        Run(k, kind.checked({**fixed, **dict(zip(own, values, strict=True))}))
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
