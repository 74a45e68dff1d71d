"""The further settings of fuzzy c-means, of maps and of text, declared as those of K-means are."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from xl_kmeans.errors import InputError
from xl_kmeans.settings import (
    MOST_CLUSTERS,
    Settings,
    as_number,
    choice,
    column_names,
    number_from,
    setting,
    whole_number,
)
from xl_kmeans.wording import quoted

LANGUAGES = "english", "spanish", "french", "german", "portuguese", "italian", "dutch"
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
_LONGEST_SIDE, _MOST_STOP_WORDS = 50, 5_000


def _fuzziness(name: str, value: Any) -> float:
    if not 1 < as_number(value) <= 100:
        raise InputError(f"{name} must be a number above 1, up to 100; not {quoted(value)}.")
    return as_number(value)


def _shape(name: str, value: Any) -> tuple[int, int]:
    sides = (
        re.split(r"\s*(?:by|[x\u00d7*,])\s*", value.strip("() ").lower())
        if isinstance(value, str)
        else value
    )
    sides = list(sides) if isinstance(sides, Iterable) else [sides]
    if len(sides) not in (1, 2):
        raise InputError(f'{name} must be rows and columns, as in "4x6"; not {quoted(value)}.')
    height, width = (
        whole_number(1, _LONGEST_SIDE)(f"Each side of {name}", sides[at]) for at in (0, -1)
    )
    if height * width > MOST_CLUSTERS:
        raise InputError(f"A map can have at most {MOST_CLUSTERS:,} units, not {height} x {width}.")
    return height, width


def _phrases(name: str, value: Any) -> tuple[str, ...]:
    is_list = isinstance(value, Iterable) and not isinstance(value, str)
    pieces = (
        piece.strip()
        for each in (value if is_list else [value])
        for piece in re.split(r"[,;\n]", str(each))
    )
    phrases = tuple(sorted(set(filter(None, pieces))))
    if len(phrases) > _MOST_STOP_WORDS:
        raise InputError(f"{name} can have at most {_MOST_STOP_WORDS:,} words and phrases.")
    return phrases


@dataclass(frozen=True, eq=False)
class FuzzySettings(Settings):
    m: float | None = setting(
        None,
        _fuzziness,
        "NUMBER",
        "The fuzziness, above 1. Left out: 2, or less where that would make the centres merge.",
    )
    restarts: int = setting(4, whole_number(1, 10_000), "N", "How many runs to take the best of.")
    max_iter: int = setting(1_000, whole_number(1, 100_000), "N", "The most iterations of a run.")

    @property
    def algorithm(self) -> str:
        return "fuzzy"


@dataclass(frozen=True, eq=False)
class MapSettings(Settings):
    unused = frozenset({"restarts", "max_iter", "tol"})

    shape: tuple[int, int] | None = setting(
        None, _shape, "NxM", 'The rows and columns of the map, as in "4x6". Left out: 4x4.'
    )
    training: str = choice(
        "Move the units once an epoch for all the rows, or after each row, by the classic rule.",
        *("batch", "online"),
    )
    epochs: int = setting(30, whole_number(1, 1_000), "N", "How many passes over the rows.")
    radius: float | None = setting(
        None,
        number_from(0.01, 1_000),
        "NUMBER",
        "The neighbourhood's first radius, in units. Left out: half of the longer side.",
    )
    final_radius: float = setting(
        0.45,
        number_from(0.01, 1_000),
        "NUMBER",
        "The radius that it shrinks to. More gives a smoother map, and less a closer fit.",
    )
    learning_rate: float | None = setting(
        None,
        number_from(0.0001, 1),
        "NUMBER",
        "For online training, the first rate. It falls to a fiftieth. Left out: 0.5.",
    )

    @property
    def algorithm(self) -> str:
        return "som"

    def shape_for(self, k: int | None) -> tuple[int, int]:
        """Where only k is given, a nearly square map of at most k units."""
        if self.shape and k not in (None, math.prod(self.shape)):
            raise InputError(f"k is {k}, but shape has {math.prod(self.shape)} units. Give one.")
        side = math.isqrt(k or 16)
        return self.shape or (side, (k or 16) // side)


METHODS: dict[str, type[Settings]] = {
    "kmeans": Settings,
    "fuzzy": FuzzySettings,
    "som": MapSettings,
}


@dataclass(frozen=True, eq=False)
class TextSettings(FuzzySettings, MapSettings):
    unused = frozenset({"scale", "metric", "start", "missing", "totals"})

    columns: tuple[str, ...] | None = setting(
        None,
        column_names,
        "NAMES",
        "The columns of text to join, by name or letter. Left out: those that hold free text.",
    )
    method: str = choice("How the texts are grouped.", *METHODS)
    stop_words: tuple[str, ...] | None = setting(
        None, _phrases, "WORDS", 'More words and phrases to ignore, as in "capstone, Acme Ltd".'
    )
    boilerplate: str = choice(
        "Whether to ignore passages that several texts repeat, such as signatures.", "drop", "keep"
    )
    language: str = choice(
        "Whose common words are ignored, and whose endings are cut off.", "auto", *LANGUAGES, "none"
    )
    reduce: str = choice("Latent semantic indexing, or locality preserving indexing.", "lsi", "lpi")
    dimensions: int | None = setting(
        None, whole_number(1, 500), "N", "How many to reduce to. Left out: it suits k."
    )
    vectors: str = choice(
        "Compare texts by their words (TF-IDF), or by sentence embeddings, with the meaning extra.",
        *("words", "meaning"),
    )
    model: str | None = setting(
        None,
        lambda _name, value: str(value),
        "NAME",
        f"For meaning: a name on the model hub, or a folder. Left out: {DEFAULT_ENCODER}.",
    )

    @property
    def algorithm(self) -> str:
        return self.method

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        settings = super().checked(given)
        for name in given.keys() - settings.in_use().keys():
            if given[name] is not None:
                needs = (
                    "vectors=meaning"
                    if name == "model"
                    else "method=fuzzy"
                    if name in ("m", "restarts")
                    else "method=som"
                    if name not in ("max_iter", "tol")
                    else "another method"
                )
                raise InputError(f"{name} is for {needs}, so it cannot be used here.")
        return settings

    def in_use(self) -> dict[str, Any]:
        own = {each.name for each in METHODS[self.method].declared()}
        others = {each.name for kind in METHODS.values() for each in kind.declared()} - own
        others |= {"model"} if self.vectors == "words" else set()
        others |= {"restarts"} if self.method == "kmeans" else set()
        return {name: value for name, value in super().in_use().items() if name not in others}


KINDS: dict[str, type[Settings]] = {**METHODS, "text": TextSettings}
