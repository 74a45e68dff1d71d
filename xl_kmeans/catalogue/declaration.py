"""What declares an analysis. Code is named by its path, so that a command's help loads quickly."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from pkgutil import resolve_name
from typing import Any, Generic, Literal, NamedTuple, TypeVar, cast

from xl_kmeans.settings import RowSettings
from xl_kmeans.settings.declaration import Setting

Outcome = TypeVar("Outcome", covariant=True)

FIT_TABLE = "xl_kmeans.analysis.fitting:fit_table"
"""Runs any clustering method."""
ASK_FOR_K = "{about}How many clusters? Type auto to have that chosen."
ASK_FOR_K_OR_RANGE = "{about}How many clusters? Type auto to have that chosen, or a range: 3:8."
ASK_FOR_MODEL = "The new rows are in {place}.\n\nWhich model? Open now: {models}."


class Group(IntEnum):
    """The groups of the ribbon, from the left."""

    CLUSTER = 0
    OTHER_METHODS = 1
    CHECK_AND_REUSE = 2


class Button(NamedTuple):
    action: str
    """Its name in VBA's calls."""
    label: str
    icon: str
    """One of Office's own pictures."""
    place: tuple[Group, int]
    tip: str
    question: str | None = None
    """It may hold {about} for the table and its columns, {place} for its cells, and {models}."""
    example: str | None = None
    """An answer with settings, which the question shows."""
    suggestion: str = ""
    """The answer that is offered. Left out: the last one, or the newest model."""
    takes_model: bool = False
    """The answer begins with the name of an open model, and not with the first setting."""
    delivery: Literal["sheets", "labels", "similar"] = "sheets"


@dataclass(frozen=True, kw_only=True)
class Analysis(Generic[Outcome]):
    command: str
    help: str
    macro: str
    settings: type[RowSettings]
    first: str | None
    """The setting that may be given without its name."""
    runner: str
    """The function that takes a table and the settings, and returns the result."""
    ending: str
    """Ends the name of the file that is written."""
    buttons: list[Button]
    reads: Literal["numbers", "text", "either"] = "numbers"
    model_setting: str | None = None
    """The setting that takes a stored model."""
    trial: Mapping[str, Any] = field(default_factory=dict)
    """Settings for a short run that compiles its kernels."""
    own_flags: tuple[Setting, ...] = ()
    own_command: str | None = None
    """The function that runs the command, if it has flags that are no settings."""

    def run(self, table: Any, settings: RowSettings) -> Outcome:
        return cast(Outcome, resolve_name(self.runner)(table, settings))
