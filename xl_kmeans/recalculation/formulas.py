"""One of our formulas in a file: where it is, what it held, and what it has come to hold."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product

import numpy as np
from openpyxl.formula.translate import Translator
from python_calamine import CellError

from xl_kmeans.files.sheet_edits import Edit, Edits
from xl_kmeans.files.sheet_xml import FormulaCell
from xl_kmeans.recalculation.book import Place, Sheet
from xl_kmeans.recalculation.earlier_results import filled, foreign_cell, is_padding
from xl_kmeans.recalculation.references import References, as_excel_stores
from xl_kmeans.tables.addresses import Area, cell_address
from xl_kmeans.tables.cells import Cells, Unstored


@dataclass(eq=False)
class OurFormula:
    sheet: Sheet
    cell: FormulaCell
    text: str
    stored: Cells
    values: Cells
    """What it shows now. An Unstored cell alone leaves the result to a spreadsheet."""
    is_fixed: bool
    """Entered over a chosen block of cells with Ctrl+Shift+Enter, so it cannot spill."""
    unclaimed: Cells | None = None
    """What its array holds, until that is known to be its own earlier result."""
    problem: str | None = None
    is_evaluated: bool = False
    is_settled: bool = False
    """It will not be tried again."""
    reads: list[Place] = field(default_factory=list)
    wanted: list[Place] = field(default_factory=list)
    """Where it would spill, if that is blocked."""

    def covering(self, shape: tuple[int, ...]) -> Place:
        row, column = self.cell.row, self.cell.column
        return Place(self.sheet.name, Area(row, column, row + shape[0] - 1, column + shape[1] - 1))

    @property
    def anchor(self) -> Place:
        return self.covering((1, 1))

    @property
    def place(self) -> Place:
        return self.covering(self.values.shape)

    @property
    def is_cut_to_one_cell(self) -> bool:
        """Whether its link and value show that Excel saved it as =@F(), which does not spill."""
        has_value = not isinstance(self.stored[0, 0], Unstored | CellError)
        return "]!" in self.text and has_value and not (self.cell.is_dynamic or self.is_fixed)

    @property
    def is_unknown(self) -> bool:
        return isinstance(self.values[0, 0], Unstored)

    def show(self, values: Cells) -> list[Place]:
        """Put a result on the sheet, and return the cells that changed."""
        if _are_same(values, self.values):
            return []
        before, self.values = self.place, values
        self.sheet.write(before.area, None)
        self.sheet.write(self.place.area, values)
        return [before, self.place]

    def no_result(self) -> Cells:
        keeps_block = self.is_fixed or self.unclaimed is not None
        return np.full(self.stored.shape if keeps_block else (1, 1), Unstored())

    def claim_array(self, result: Cells) -> bool:
        """Take over its array's cells, or return False with a problem if one may be the user's."""
        if self.unclaimed is not None and (foreign := foreign_cell(self.unclaimed, result)):
            address = cell_address(self.cell.row + foreign[0], self.cell.column + foreign[1])
            self.problem = self.problem or _covers(self.cell, address)
            return False
        self.unclaimed = None
        return True

    def reads_all_of(self, place: Place) -> bool:
        return any(
            sheet == place.sheet and area.overlap(place.area) == place.area
            for sheet, area in self.reads
        )

    def changes(self) -> list[Place]:
        is_same = _are_same(self.values, self.stored)
        return [] if is_same else [self.covering(self.stored.shape), self.place]

    def edits(self, may_spill: bool) -> Edits:
        """Return the cells to store. may_spill says whether a dynamic array is allowed here."""
        # Even a result of one cell is marked, or Excel would show =@F() and never let it grow.
        is_newly_dynamic = (
            may_spill
            and self.is_evaluated
            and not (self.cell.is_dynamic or self.is_fixed or self.is_cut_to_one_cell)
        )
        if not (self.changes() or is_newly_dynamic):
            return {}
        top, left = self.cell.row, self.cell.column
        edits = {(top + r, left + c): Edit() for r, c in np.ndindex(self.stored.shape)}
        for row, cells in enumerate(self.values.tolist(), top):
            edits |= {(row, column): Edit(cell) for column, cell in enumerate(cells, left)}
        was_spill = self.cell.is_dynamic or (self.stored.size > 1 and not self.is_fixed)
        spills = was_spill or is_newly_dynamic
        edits[top, left] = Edit(
            self.values[0, 0], self.place.area if spills else None, self.is_unknown
        )
        return edits


def _are_same(one: Cells, other: Cells) -> bool:
    """Compare two results as a reader would: an empty text is a blank, and errors go by name."""

    def plain(cell: object) -> object:
        if isinstance(cell, CellError | Unstored | bool):
            return type(cell), str(cell)
        return "" if cell is None else cell

    return one.shape == other.shape and all(
        plain(ours) == plain(theirs) for ours, theirs in zip(one.flat, other.flat, strict=True)
    )


def our_formulas(sheet: Sheet, references: References) -> Iterator[OurFormula]:
    masters: dict[str | None, Translator] = {}
    places = {cell[:2] for cell in sheet.formulas}
    for cell in sheet.formulas:
        text, address = as_excel_stores(cell.text), cell_address(cell.row, cell.column)
        if not text and cell.shared in masters:
            text = masters[cell.shared].translate_formula(address)[1:]
        elif not references.calls_ours(text):
            continue
        elif cell.shared is not None:
            masters[cell.shared] = Translator("=" + text, address)
        stored = sheet.read(cell.area)
        is_block = not cell.is_dynamic and stored.size > 1
        formula = OurFormula(sheet, cell, text, stored, stored, is_fixed=is_block)
        if covered := _formula_within(cell.area, places):
            formula.problem, formula.is_settled = _covers(cell, covered), True
            yield formula
            continue
        if formula.is_unknown and filled(stored).any():
            # The library that dropped a spill's value will have dropped its dynamic mark too.
            formula.unclaimed = stored.copy()
            formula.is_fixed = is_block and any(map(is_padding, stored.flat))
        # A reader gives an empty text as a blank, but here it takes up its cell.
        stored[stored == np.array(None)] = ""
        if formula.is_unknown:
            stored[:] = Unstored()
        sheet.write(cell.area, stored)
        yield formula


def _formula_within(array: Area, formulas: set[tuple[int, int]]) -> str | None:
    """Return the address of another formula that a script has put among an array's cells."""
    cells = product(range(array.top, array.bottom + 1), range(array.left, array.right + 1))
    return next((cell_address(*each) for each in islice(cells, 1, None) if each in formulas), None)


def _covers(cell: FormulaCell, address: str) -> str:
    return (
        f"Not evaluated. Its array, {cell.area.address()}, covers {address}, which does not look "
        "like its own result. Move or clear that cell."
    )
