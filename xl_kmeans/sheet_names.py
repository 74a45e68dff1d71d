"""What the result sheets are called."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import count
from typing import NamedTuple

MODEL = "Cluster model"


class Report(StrEnum):
    """A sheet of figures about the data, which must not be taken for the data."""

    CHOICE = "Choose k"
    CUTOFFS = "Grade cut-offs"
    SCORES = "Cluster scores"
    TRUST = "Trust checks"
    TUNING = "Cluster tuning"
    MOVES = "Who moved"
    THEMES = "Text themes"
    MEMBERSHIPS = "Fuzzy memberships"
    COMPARISON = "Class comparison"


class Listing(StrEnum):
    """A sheet that repeats the rows, and so can serve as data."""

    GRADED_ROWS = "Graded rows"
    SCORED_ROWS = "Scored rows"


class OfRun(StrEnum):
    """The sheets of one clustering, which share a number and refer to each other."""

    SUMMARY = "Summary"
    MAP = "Map"
    """Stands in the place of the Summary, and has its name."""
    ROWS = "Rows"
    ANIMATION = "Animation"
    MODEL = MODEL


class SheetNames(NamedTuple):
    summary: str
    rows: str
    animation: str
    model: str

    def of(self, sheet: OfRun) -> str:
        return self.summary if sheet is OfRun.MAP else str(getattr(self, sheet.name.lower()))


_OF_A_RUN = SheetNames("Summary", "Rows", "Animation", MODEL)


def _numbered(names: Sequence[str], run: int) -> list[str]:
    return [f"{name} {run}" if run > 1 else str(name) for name in names]


def first_free(names: Sequence[str], existing: Iterable[str]) -> list[str]:
    """Return the names with the lowest number after them that leaves all of them free."""
    taken = {name.casefold() for name in existing}
    runs = (_numbered(names, run) for run in count(1))
    return next(run for run in runs if taken.isdisjoint(map(str.casefold, run)))


def _of_run(run: int) -> SheetNames:
    return SheetNames(*_numbered(_OF_A_RUN, run))


def free_names(existing: Iterable[str]) -> SheetNames:
    return SheetNames(*first_free(_OF_A_RUN, existing))


def free_name(name: Report | Listing, existing: Iterable[str]) -> str:
    return first_free([name], existing)[0]


def is_report(sheet: str) -> bool:
    return sheet.rstrip("0123456789 ") in (MODEL, *Report)


def run_of(sheet: str) -> SheetNames | None:
    """Return the sheet names of the run that a sheet belongs to, judging by its name."""
    number = sheet.rpartition(" ")[2]
    names = _of_run(int(number) if number.isdecimal() else 1)
    return names if sheet in names else None


def earlier_results(existing: list[str]) -> list[SheetNames]:
    """Return the runs that have an Animation sheet, and a Summary or Rows sheet."""
    runs = map(_of_run, range(1, len(existing) + 2))
    return [run for run in runs if run.animation in existing and {*run[:2]} & {*existing}]
