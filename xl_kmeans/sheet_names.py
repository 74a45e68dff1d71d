"""What the result sheets are called."""

from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

CHOICE, CUTOFFS, GRADED_ROWS = "Choose k", "Grade cut-offs", "Graded rows"
MODEL, SCORES, SCORED_ROWS = "Cluster model", "Cluster scores", "Scored rows"
TRUST, COMPARISON, MOVES = "Trust checks", "Class comparison", "Who moved"
MEMBERSHIPS, THEMES, TUNING = "Fuzzy memberships", "Text themes", "Cluster tuning"
_REPORTS = CHOICE, CUTOFFS, MODEL, SCORES, TRUST, COMPARISON, MOVES, MEMBERSHIPS, THEMES, TUNING


class SheetNames(NamedTuple):
    summary: str
    rows: str
    animation: str
    model: str


def _of_run(run: int) -> SheetNames:
    suffix = f" {run}" if run > 1 else ""
    return SheetNames(*(name + suffix for name in ("Summary", "Rows", "Animation", MODEL)))


def free_names(existing: Iterable[str]) -> SheetNames:
    taken = {name.casefold() for name in existing}
    runs = map(_of_run, count(1))
    return next(names for names in runs if taken.isdisjoint(map(str.casefold, names)))


def free_name(name: str, existing: Iterable[str]) -> str:
    taken = {each.casefold() for each in existing}
    names = (name + f" {run}" * (run > 1) for run in count(1))
    return next(each for each in names if each.casefold() not in taken)


def is_report(sheet: str) -> bool:
    """Does it hold figures about the data, which must not be taken for the data?"""
    return sheet.rstrip("0123456789 ") in _REPORTS


def run_of(sheet: str) -> SheetNames | None:
    """The names of the run that a sheet would belong to, going by its own name."""
    number = sheet.rpartition(" ")[2]
    names = _of_run(int(number) if number.isdecimal() else 1)
    return names if sheet in names else None


def earlier_results(existing: list[str]) -> list[SheetNames]:
    """The runs whose Animation sheet is in a workbook, together with another of their sheets."""
    runs = map(_of_run, range(1, len(existing) + 2))
    return [run for run in runs if run.animation in existing and {*run[:2]} & {*existing}]
