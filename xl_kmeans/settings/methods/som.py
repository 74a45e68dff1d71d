"""The settings of a self-organising map."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypedDict

from xl_kmeans.errors import InputError
from xl_kmeans.settings.checks import MOST_CLUSTERS, number_from, whole_number
from xl_kmeans.settings.declaration import FileKeywords, choice, setting
from xl_kmeans.settings.k import number_or_auto
from xl_kmeans.settings.kmeans import Settings, SpaceKeywords
from xl_kmeans.wording import quoted

Shape = tuple[int, int] | str | int | None

_LONGEST_SIDE, _USUAL_UNITS = 50, 16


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


@dataclass(frozen=True, eq=False)
class MapSettings(Settings):
    title = "self-organising map"
    result = "xl_kmeans.analysis.methods.maps:MapFit"
    unused = frozenset({"restarts", "max_iter", "tol"})

    k: int | None = setting(None, number_or_auto, "N", "The most units, in place of a shape.")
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
    def grid(self) -> tuple[int, int] | None:
        return self.shape

    def completed(self) -> Self:
        """Where only k is given, the map is nearly square and has at most k units."""
        if self.shape and self.k not in (None, units := math.prod(self.shape)):
            raise InputError(f"k is {self.k}, but shape has {units} units. Give one.")
        most = self.k or _USUAL_UNITS
        shape = self.shape or (math.isqrt(most), most // math.isqrt(most))
        return replace(Settings.completed(self), k=math.prod(shape), shape=shape)


class TrainingKeywords(TypedDict, total=False):
    training: Literal["batch", "online"]
    epochs: int
    radius: float | None
    final_radius: float
    learning_rate: float | None


class MapKeywords(SpaceKeywords, TrainingKeywords, total=False):
    k: int | None


class MapKeywordsOnFile(MapKeywords, FileKeywords, total=False):
    """The same, with those that find the table and write the result."""


SETTINGS = MapSettings
