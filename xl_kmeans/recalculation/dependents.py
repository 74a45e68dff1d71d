"""Which formulas depend on which cells.

A formula that was filled down a column is treated as one run, which depends on all that any of
its cells does. That can mark a cell needlessly, but keeps a sheet of a million formulas quick.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from openpyxl.formula.translate import Translator, TranslatorError

from xl_kmeans.files.sheet_xml import FormulaCell
from xl_kmeans.recalculation.book import Place
from xl_kmeans.recalculation.computed_ranges import anywhere, computed_ranges
from xl_kmeans.recalculation.outcome import NotEvaluatedError
from xl_kmeans.recalculation.references import References, words_of
from xl_kmeans.tables.addresses import Area, parse_area, split_reference

Owner = TypeVar("Owner", bound=Hashable)

_RELATIVE_ROW = re.compile(r"(?<![\w.'\"])(\$?[A-Z]{1,3})([0-9]{1,7})(?![\w(!'\"])")


class PlaceIndex(Generic[Owner]):
    """Finds the owners of the places that overlap another."""

    def __init__(self, entries: Iterable[tuple[Owner, Place]]) -> None:
        self._owners: dict[str, dict[Area, list[Owner]]] = defaultdict(lambda: defaultdict(list))
        for owner, (sheet, area) in entries:
            self._owners[sheet][area].append(owner)
        self._areas = {sheet: list(areas) for sheet, areas in self._owners.items()}
        self._edges = {sheet: np.array(areas).T.copy() for sheet, areas in self._areas.items()}

    def touching(self, places: Iterable[Place]) -> set[Owner]:
        hits: dict[str, set[int]] = defaultdict(set)
        for sheet, area in set(places):
            if sheet in self._edges:
                top, left, bottom, right = self._edges[sheet]
                down = (top <= area.bottom) & (bottom >= area.top)
                across = (left <= area.right) & (right >= area.left)
                hits[sheet].update(np.flatnonzero(down & across).tolist())
        return {
            owner
            for sheet, found in hits.items()
            for at in found
            for owner in self._owners[sheet][self._areas[sheet][at]]
        }


@dataclass(eq=False)
class Run:
    sheet: str
    cells: list[FormulaCell]
    """The first cell holds the formula's text."""

    @property
    def place(self) -> Place:
        top, left, bottom, right = zip(*(cell.area for cell in self.cells), strict=True)
        return Place(self.sheet, Area(min(top), min(left), max(bottom), max(right)))


class Dependents:
    def __init__(self, formulas: dict[str, list[FormulaCell]], references: References) -> None:
        runs = [run for sheet, cells in formulas.items() for run in _runs(sheet, cells)]
        self._readers = PlaceIndex(
            (run, place) for run in runs for place in _precedents(run, references)
        )
        self._possible_readers = PlaceIndex(
            (run, place) for run in runs for place in _possible_precedents(run, references)
        )

    def of(
        self, changed: list[Place], is_input: Callable[[Run], bool] = lambda run: False
    ) -> set[Run]:
        """Return the runs that may depend on these cells, directly or through each other.

        is_input says whether the cells were calculated from a run. Such a run cannot reach them
        through INDIRECT or OFFSET, because that would be a circular reference.
        """
        found: set[Run] = set()
        while changed:
            possible = self._possible_readers.touching(changed) - found
            fresh = self._readers.touching(changed) - found
            fresh |= {run for run in possible if not is_input(run)}
            found |= fresh
            changed = [run.place for run in fresh]
        return found


def _runs(sheet: str, cells: list[FormulaCell]) -> Iterator[Run]:
    latest: dict[Hashable, Run] = {}
    for cell in cells:
        key: Hashable = cell.shared
        if key is None:
            pieces = _RELATIVE_ROW.split(cell.text)
            pieces[2::3] = [int(row) - cell.row for row in pieces[2::3]]
            key = cell.column, *pieces
        run = latest.get(key)
        if run is None or (cell.shared is None and run.cells[-1].row != cell.row - 1):
            run = latest[key] = Run(sheet, [])
            yield run
        run.cells.append(cell)


def _precedents(run: Run, references: References) -> Iterator[Place]:
    first, own = run.cells[0], run.place.area
    rows, columns = zip(*(cell[:2] for cell in run.cells), strict=True)
    shifts = {(max(rows) - first.row, pick(columns) - first.column) for pick in (min, max)}
    corners = {Place(run.sheet, Area(*corner, *corner)) for corner in (own[:2], own[2:])}

    def places(word: str) -> Iterable[Place]:
        sheets, address = split_reference(word)
        if swept := _swept(address, shifts):
            names = references.sheets_between(sheets) if sheets else [run.sheet]
            return [Place(name, swept) for name in names]
        return _around(p for user in corners for p in _named(word, user, references, set()))

    try:
        words, has_computed_range = words_of(first.text)
    except NotEvaluatedError:  # it could depend on anything
        yield from anywhere(references)
        return
    found = (place for word in words for place in places(word))
    yield from _around(found) if has_computed_range else found


def _possible_precedents(run: Run, references: References) -> Iterator[Place]:
    """Yield the cells that INDIRECT, OFFSET and the like may reach from any cell of a run."""
    first, own = run.cells[0], run.place.area
    if not references.may_compute_range(first.text):
        return
    user = Place(run.sheet, Area(first.row, first.column, first.row, first.column))
    before, after = first.column - own.left, own.right - first.column
    for sheet, (top, left, bottom, right) in computed_ranges(first.text, user, references):
        yield Place(sheet, Area(top, left - before, bottom + own.bottom - own.top, right + after))


def _around(places: Iterable[Place]) -> list[Place]:
    """Return, for each sheet, the one area that holds all its places."""
    areas: dict[str, Area] = {}
    for sheet, area in places:
        areas[sheet] = area.joined(areas.get(sheet, area))
    return [Place(*pair) for pair in areas.items()]


def _swept(address: str, shifts: set[tuple[int, int]]) -> Area | None:
    """Return all the cells that a relative address comes to mean along a run."""
    area = parse_area(address)
    if area is None:
        return None
    for shift in shifts - {(0, 0)}:
        with suppress(TranslatorError, ValueError):
            moved = parse_area(Translator.translate_range(address, *shift))
            area = area.joined(moved or area)
    return area


def _named(word: str, user: Place, references: References, seen: set[str]) -> Iterator[Place]:
    with suppress(NotEvaluatedError):
        meaning = references.resolve(word, user)
        if isinstance(meaning, Place):
            yield meaning
        elif meaning not in seen:
            seen.add(meaning)
            for inner in words_of(meaning)[0]:
                yield from _named(inner, user, references, seen)
