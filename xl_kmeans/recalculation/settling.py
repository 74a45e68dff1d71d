"""Evaluates a workbook's formulas until they agree with each other, and saves the results.

No order can be worked out beforehand: which cells a formula fills is known only once it has been
evaluated. So a formula is evaluated again whenever cells that it read have changed.
"""

from collections import defaultdict
from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter
from itertools import product

import numpy as np
from python_calamine import CellError

from xl_kmeans.errors import InputError
from xl_kmeans.files.cell_xml import Encoding
from xl_kmeans.files.destination import Destination
from xl_kmeans.files.dynamic_arrays import dynamic_mark
from xl_kmeans.files.faults import reading
from xl_kmeans.files.sheet_edits import Edit, Edits, edited, with_formulas
from xl_kmeans.files.sheet_xml import FormulaCell
from xl_kmeans.progress import announce
from xl_kmeans.recalculation.book import Book, Place
from xl_kmeans.recalculation.dependents import Dependents, PlaceIndex, Run
from xl_kmeans.recalculation.evaluation import Evaluation
from xl_kmeans.recalculation.formulas import OurFormula, our_formulas
from xl_kmeans.recalculation.outcome import Calculation, NotEvaluatedError
from xl_kmeans.recalculation.references import References, as_excel_stores
from xl_kmeans.tables.addresses import SHEET_COLUMNS, SHEET_ROWS, Area, cell_address
from xl_kmeans.tables.cells import Cells, Unstored
from xl_kmeans.tables.host_values import error_cell


def recalculate(book: Book, destination: Destination) -> Calculation:
    with reading(book.path):
        run = _Recalculation(book)
    if not run.ours:
        raise InputError(f"There are no KMEANS formulas in {book.path.name}.")
    run.settle()
    announce("Storing the results")
    with reading(book.path):
        run.store()
    results = [each for each in run.ours if each.is_evaluated and not each.problem]
    return Calculation(
        destination.write(book.workbook.package.save),
        {str(each.anchor): each.place.area.address() for each in results},
        {str(each.anchor): each.problem for each in run.ours if each.problem},
        sum(len(each.cells) for each in run.stale),
    )


class _Recalculation:
    def __init__(self, book: Book) -> None:
        self._book, self._references = book, References(book)
        self.ours = [
            each for sheet in book.sheets.values() for each in our_formulas(sheet, self._references)
        ]
        self.stale: set[Run] = set()
        """Other formulas, whose stored values the new results have outdated."""
        self._at = {each.anchor: each for each in self.ours}
        taken = {(each.sheet.name, each.cell) for each in self.ours}
        self._others = {
            name: [cell for cell in sheet.formulas if (name, cell) not in taken]
            for name, sheet in book.sheets.items()
        }
        # A formula, or a cell of its array, is in the way even if it shows nothing.
        self._occupied = PlaceIndex(
            (place, place)
            for name, cells in self._others.items()
            for place in (Place(name, cell.area) for cell in cells)
        )

    def settle(self) -> None:
        waiting, dependents = self.ours, None
        while True:
            self._evaluate_until_stable(waiting)
            changed = self._break_cycles()
            if outdated := [place for each in self.ours for place in each.changes()]:
                dependents = dependents or Dependents(self._others, self._references)
                changed += self._invalidate(
                    dependents.of(outdated, self._input_test()) - self.stale
                )
                changed += self._invalidate_unevaluated(outdated)
            if not changed:
                return
            waiting = self._readers(changed)

    def _input_test(self) -> Callable[[Run], bool]:
        """Return a test of whether every new result was calculated from the whole of a run."""
        renewed = [each for each in self.ours if each.changes()]

        def is_input(run: Run) -> bool:
            place = run.place
            return all(each.reads_all_of(place) for each in renewed)

        return is_input

    def _evaluate_until_stable(self, waiting: list[OurFormula]) -> None:
        # Unless there is a cycle, each pass settles at least one formula.
        for _ in range(len(self.ours) + 1):
            changed = []
            for number, formula in enumerate(waiting):
                announce(f"Calculating {formula.anchor}", number / len(waiting))
                if not formula.is_settled:
                    changed += self._evaluate(formula)
            waiting = self._readers(changed)
            if not waiting:
                return

    def _readers(self, changed: list[Place]) -> list[OurFormula]:
        watched = ((each, place) for each in self.ours for place in each.reads + each.wanted)
        found = PlaceIndex(watched).touching(changed)
        return [each for each in self.ours if each in found and not each.is_settled]

    def _evaluate(self, formula: OurFormula) -> list[Place]:
        evaluation = Evaluation(self._book, self._references, self._spill_of, formula.anchor)
        formula.reads, formula.wanted, formula.problem = evaluation.reads, [], None
        was_evaluated, formula.is_evaluated = formula.is_evaluated, False
        try:
            values = evaluation.run(formula.text)
        except NotEvaluatedError as reason:
            formula.problem = f"Not evaluated. {reason}"
            return formula.show(formula.no_result()) if was_evaluated else []
        if isinstance(values[0, 0], CellError):
            formula.problem = f"Gives {values[0, 0]}. {evaluation.cause_of(values[0, 0])}".strip()
        if not formula.claim_array(values):
            return []
        if formula.is_cut_to_one_cell:
            values = values[:1, :1]
        elif formula.is_fixed:
            values = self._fitted_to_block(formula, values)
        elif obstacle := self._obstacle(formula, formula.covering(values.shape)):
            formula.wanted = [formula.covering(values.shape)]
            formula.problem = (
                f"Its result needs {formula.wanted[0].area.address()}, but {obstacle}."
            )
            return formula.show(formula.no_result())
        formula.is_evaluated = True
        return formula.show(values)

    def _fitted_to_block(self, formula: OurFormula, values: Cells) -> Cells:
        """Fit a result to its block as Excel does: repeat one row or column, and pad with #N/A."""
        block = np.full(formula.stored.shape, error_cell("#N/A"))
        if any(np.greater(values.shape, block.shape)):
            formula.problem = (
                f"Its result needs {formula.covering(values.shape).area.address()}, but it was "
                f"entered in {formula.cell.area.address()}, so only part is stored."
            )
        part = tuple(slice(None if size == 1 else size) for size in values.shape)
        block[part] = values[tuple(map(slice, block.shape))]
        return block

    def _obstacle(self, formula: OurFormula, wanted: Place) -> str | None:
        area, sheet = wanted.area, formula.sheet
        if area.shape == (1, 1):
            return None
        if area.bottom >= SHEET_ROWS or area.right >= SHEET_COLUMNS:
            return "the sheet ends before that"
        if reason := self._ban_on_spilling(formula, area):
            return reason
        is_filled = sheet.read(area) != np.array(None)
        is_filled[: formula.values.shape[0], : formula.values.shape[1]] = False
        corners = []
        if is_filled.any():
            row, column = np.argwhere(is_filled)[0].tolist()
            corners.append((area.top + row, area.left + column))
        for _, other in self._occupied.touching([wanted]):
            corners.append((max(area.top, other.top), max(area.left, other.left)))
        return f"{cell_address(*min(corners))} is not empty" if corners else None

    def _ban_on_spilling(self, formula: OurFormula, area: Area) -> str | None:
        """Return why the formula cannot spill over these cells even if they are empty, or None."""
        if formula.cell.shared is not None:
            return "it was filled in as an ordinary formula, which cannot spill"
        for table in self._references.tables.values():
            if table.sheet == formula.sheet.name and table.area.overlap(area):
                return "nothing can spill inside an Excel table"
        for merged in formula.sheet.merged:
            if merged.overlap(area):
                return f"{merged.address()} is merged"
        return None

    def _spill_of(self, anchor: Place) -> Place:
        if anchor in self._at:
            return self._at[anchor].place
        for place in self._occupied.touching([anchor]):
            if place.area[:2] == anchor.area[:2]:
                return place
        raise NotEvaluatedError(f"{anchor} holds no formula, so nothing spills from it.")

    def _break_cycles(self) -> list[Place]:
        open_ones = [each for each in self.ours if not each.is_settled]
        writers = PlaceIndex((each, each.place) for each in open_ones)
        needs = {each: writers.touching(each.reads) for each in open_ones}
        changed: list[Place] = []
        while True:
            try:
                TopologicalSorter(needs).prepare()
                return changed
            except CycleError as cycle:
                for formula in set(cycle.args[1]):
                    formula.problem = "Not evaluated. It depends on its own result."
                    formula.is_settled, formula.is_evaluated = True, False
                    changed += formula.show(formula.no_result())
                    del needs[formula]

    def _invalidate(self, runs: set[Run]) -> list[Place]:
        self.stale |= runs
        for run in runs:
            for cell in run.cells:
                self._book.sheets[run.sheet].write(cell.area, Unstored())
        return [run.place for run in runs]

    def _invalidate_unevaluated(self, outdated: list[Place]) -> list[Place]:
        """Drop the stored results of our unevaluated formulas whose inputs have changed."""
        kept: dict[str, dict[FormulaCell, OurFormula]] = defaultdict(dict)
        for each in self.ours:
            if not (each.is_evaluated or each.is_unknown or each.is_settled):
                kept[each.sheet.name][each.cell._replace(text=each.text, shared=None)] = each
        dependents = Dependents(
            {name: list(cells) for name, cells in kept.items()}, self._references
        )
        runs = dependents.of(outdated + [run.place for run in self.stale])
        formulas = [kept[run.sheet][cell] for run in runs for cell in run.cells]
        return [place for each in formulas for place in each.show(each.no_result())]

    def store(self) -> None:
        edits: dict[str, Edits] = defaultdict(dict)
        for run in self.stale:
            for top, left, bottom, right in (cell.area for cell in run.cells):
                places = product(range(top, bottom + 1), range(left, right + 1))
                edits[run.sheet] |= dict.fromkeys(places, Edit(is_stale=True))
        for formula in self.ours:
            may_spill = not self._ban_on_spilling(formula, formula.anchor.area)
            for place, edit in formula.edits(may_spill).items():
                # A cell that one result has left may now be part of another.
                if edit != Edit() or place not in edits[formula.sheet.name]:
                    edits[formula.sheet.name][place] = edit
        workbook = self._book.workbook
        is_new_spill = (
            edits[each.sheet.name].get((each.cell.row, each.cell.column), Edit()).spill
            for each in self.ours
            if not each.cell.is_dynamic
        )
        mark = dynamic_mark(workbook) if any(is_new_spill) else 0
        respelled = self._respelled()
        for name, sheet in self._book.sheets.items():
            xml = sheet.xml
            if respelled[name]:
                xml = with_formulas(xml, respelled[name])
            if edits[name]:
                xml = edited(xml, edits[name], Encoding((), workbook.is_1904, None, mark))
            if xml != sheet.xml:
                workbook.package.replace(sheet.part, xml)
        self._respell_names()

    def _respelled(self) -> dict[str, dict[tuple[int, int], str]]:
        """Return, by sheet, new texts for our formulas and their dependents that have an A1#."""
        cells = [(each.sheet.name, each.cell) for each in self.ours]
        cells += [(run.sheet, cell) for run in self.stale for cell in run.cells]
        texts: dict[str, dict[tuple[int, int], str]] = defaultdict(dict)
        for sheet, cell in cells:
            if (text := as_excel_stores(cell.text)) != cell.text:
                texts[sheet][cell.row, cell.column] = text
        return texts

    def _respell_names(self) -> None:
        workbook = self._book.workbook
        for at, name in enumerate(workbook.defined_names()):
            if name.text and (text := as_excel_stores(name.text)) != name.text:
                root = workbook.package.edit(workbook.part)
                root.findall("{*}definedNames/{*}definedName")[at].text = text
