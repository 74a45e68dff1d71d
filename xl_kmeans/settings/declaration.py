"""How settings are declared and checked, and those that every analysis has."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypedDict

from xl_kmeans.errors import InputError
from xl_kmeans.settings.checks import Check, one_of
from xl_kmeans.wording import listed, quoted

_IN_SCIKIT_LEARN = {
    "n_clusters": "k",
    "random_state": "seed",
    "n_init": "restarts",
    "init": "start",
    "sample_weight": "weights",
}


class Setting(NamedTuple):
    name: str
    default: Any
    check: Check
    hint: str | None
    """Stands for its value in the help. Empty for a switch, and None if only Python can give it."""
    help: str


class EarlierFit:
    """A model, as far as settings need to know it. As a start, its settings are the defaults."""

    settings: Mapping[str, Any]
    path: Path | None

    @property
    def reads_text(self) -> bool:
        raise NotImplementedError


def setting(default: Any, check: Check, hint: str | None, description: str) -> Any:
    """Declare a field of a class of settings."""
    return field(default=default, metadata={"check": check, "hint": hint, "help": description})


def choice(description: str, *choices: str) -> Any:
    """Declare a field that is one of some words. The first is the default."""
    return setting(choices[0], one_of(*choices), "|".join(choices), description)


@dataclass(frozen=True, eq=False, kw_only=True)
class RowSettings:
    """Which rows are data. The settings of every analysis extend these."""

    unused: ClassVar[frozenset[str]] = frozenset()
    """Inherited settings that an analysis does not have."""

    totals: str = choice(
        "Rows that are surely totals of other rows are left out, or are kept as data.",
        *("auto", "keep"),
    )
    rows: str = choice(
        "Hidden and filtered rows are included, or are left out. Not for formulas.",
        *("all", "visible"),
    )

    @classmethod
    @cache
    def declared(cls) -> dict[str, Setting]:
        """Return the settings by name, with those of rows last."""
        ordered = sorted(fields(cls), key=lambda each: each.kw_only is True)
        return {
            each.name: Setting(each.name, each.default, **each.metadata)
            for each in ordered
            if each.name not in cls.unused
        }

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        """Return the settings that a user gave. None stands for the default."""
        declared = cls.declared()
        if unknown := sorted(given.keys() - declared.keys()):
            raise InputError(cls.refusal(unknown[0]))
        present = {name: value for name, value in given.items() if value is not None}
        if isinstance(present.get("start"), EarlierFit):
            present = {**present["start"].settings, **present}
        return cls(**{name: declared[name].check(name, value) for name, value in present.items()})

    @classmethod
    def refusal(cls, name: str) -> str:
        """Return the message for a name that is not among the settings."""
        names, others = list(cls.declared()), FileKeywords.__annotations__
        if name in others:
            return f"{name} is for reading or writing a file, so it does not apply here."
        close = get_close_matches(_IN_SCIKIT_LEARN.get(name, name), [*names, *others], n=1)
        advice = f"Did you mean {close[0]}?" if close else f"There are {listed(names, 30)}."
        return f"There is no setting called {quoted(name)}. {advice}"

    def in_use(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.declared()}

    @property
    def reads_text(self) -> bool:
        """Whether the data is free text, and not a table of numbers."""
        return False

    @property
    def earlier(self) -> EarlierFit | None:
        """The model that the analysis starts from or scores with."""
        return None


class ReadingKeywords(TypedDict, total=False):
    rows: Literal["all", "visible"]
    decimal: Literal[".", ","] | None


class RowKeywords(ReadingKeywords, total=False):
    totals: Literal["auto", "keep"]


class FileKeywords(ReadingKeywords, total=False):
    sheet: str | None
    range: str | None
    header: bool | None
    overwrite: bool
