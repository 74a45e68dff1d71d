"""Evaluates one formula: our functions, and the little that is needed around their arguments."""

from collections.abc import Callable

import numpy as np
from openpyxl.formula.tokenizer import Token
from python_calamine import CellError

from xl_kmeans.errors import InputError, UnstoredValueError
from xl_kmeans.functions import FUNCTIONS
from xl_kmeans.functions.arguments import NOTHING, Argument, known_cell
from xl_kmeans.functions.declaration import FAULT
from xl_kmeans.recalculation.book import Book, Place
from xl_kmeans.recalculation.operators import chosen, combined, one_value, unless_error
from xl_kmeans.recalculation.outcome import NotEvaluatedError
from xl_kmeans.recalculation.references import References, tokens_of
from xl_kmeans.tables.addresses import Area
from xl_kmeans.tables.cells import Cells, Unstored
from xl_kmeans.tables.grid import rectangle
from xl_kmeans.tables.host_values import error_cell
from xl_kmeans.wording import quoted

# Operators, from the lowest precedence to the highest.
_LEVELS = (("=", "<>", "<", ">", "<=", ">="), ("&",), ("+", "-"), ("*", "/"))
_CONSTANTS = {"TRUE": True, "FALSE": False, "NA": error_cell("#N/A")}
_DEEPEST = 64
_MOST_NAMES = 1_000
# Blank columns beyond a sheet's last cell count when columns are matched by position.
_MOST_BLANK_COLUMNS = 64


class Evaluation:
    """One evaluation of a formula. reads lists the cells that it has read, even if it fails."""

    def __init__(
        self, book: Book, references: References, spill_of: Callable[[Place], Place], cell: Place
    ) -> None:
        self._book, self._references, self._spill_of, self._cell = book, references, spill_of, cell
        self._tokens: list[Token] = []
        self._depth = self._names_used = 0
        self.reads: list[Place] = []
        self._faults: list[tuple[CellError, str]] = []

    def cause_of(self, error: CellError) -> str:
        """Return the first fault's message if one of our functions gave this error, or else ""."""
        return self._faults[0][1] if any(error is each for each, _ in self._faults) else ""

    def run(self, formula: str) -> Cells:
        try:
            result = self._whole(formula)
            if result.area:  # IFERROR has fallen back on cells, of which a blank one gives 0
                rows = (map(known_cell, row) for row in result.rows)
                return rectangle([[0 if cell is None else cell for cell in row] for row in rows])
            return rectangle(result.rows)
        except UnstoredValueError:
            raise NotEvaluatedError(
                f"It needs {self._first_unstored()}, a formula with no up-to-date result, which "
                "only a spreadsheet can calculate."
            ) from None

    def _whole(self, formula: str) -> Argument:
        outer, self._tokens = self._tokens, tokens_of(formula)[::-1]
        value = self._expression()
        if self._tokens:
            raise self._unexpected(self._tokens[-1])
        self._tokens = outer
        return value

    def _expression(self, level: int = 0) -> Argument:
        if level == len(_LEVELS):
            return self._operand()
        value = self._expression(level + 1)
        while sign := self._take(Token.OP_IN, *_LEVELS[level]):
            value = combined(sign, value, self._expression(level + 1))
        return value

    def _operand(self) -> Argument:
        if not self._tokens:
            raise NotEvaluatedError("It ends too soon.")
        self._depth += 1
        if self._depth > _DEEPEST or self._names_used > _MOST_NAMES:
            raise NotEvaluatedError("It is nested too deeply, or uses a name that names itself.")
        token = self._tokens.pop()
        if token.type == Token.OP_PRE:
            value = combined(token.value, Argument(0), self._operand())
        elif token.type == Token.OPERAND:
            value = self._word(token)
        elif token.subtype != Token.OPEN:
            raise self._unexpected(token)
        elif token.type == Token.FUNC:
            value = self._call(token.value)
        elif token.type == Token.ARRAY:
            rows = [[one_value(each) for each in row] for row in self._list()]
            value = Argument(rectangle(rows).tolist())
        else:
            value = self._expression()
            if not self._take(Token.PAREN, ")"):
                raise NotEvaluatedError("It has brackets around more than one value.")
        while self._take(Token.OP_POST, "%"):
            value = combined("/", value, Argument(100))
        self._depth -= 1
        return value

    def _word(self, token: Token) -> Argument:
        text = token.value
        if token.subtype == Token.TEXT:
            return Argument(text[1:-1].replace('""', '"'))
        if token.subtype == Token.NUMBER and not text[0].isalpha():
            return Argument(float(text))
        if text.upper() in ("TRUE", "FALSE"):
            return Argument(text.upper() == "TRUE")
        if token.subtype == Token.ERROR:
            return Argument(error_cell(text))
        meaning = self._references.resolve(text, self._cell)
        if isinstance(meaning, Place):
            return self._read(meaning)
        self._names_used += 1
        return self._whole(meaning)

    def _list(self) -> list[list[Argument]]:
        """Read the rows of values up to the closing bracket."""
        rows: list[list[Argument]] = [[]]
        while self._tokens:
            ahead = self._tokens[-1]
            is_left_out = ahead.type == Token.SEP or ahead.subtype == Token.CLOSE
            rows[-1].append(NOTHING if is_left_out else self._expression())
            if not self._tokens:
                break
            token = self._tokens.pop()
            if token.subtype == Token.CLOSE:
                return rows
            if token.type != Token.SEP:
                raise self._unexpected(token)
            if token.subtype == Token.ROW:
                rows.append([])
        raise NotEvaluatedError("It lacks a closing bracket.")

    def _call(self, opening: str) -> Argument:
        # Excel puts the add-in's path or number before the name, or a prefix such as _xlfn.
        name = opening[:-1].rpartition("!")[2].rpartition(".")[2].upper()
        if name not in FUNCTIONS and name not in ("IF", "IFERROR", "ANCHORARRAY", *_CONSTANTS):
            raise NotEvaluatedError(
                f"It uses {quoted(name)}, which only a spreadsheet can calculate."
                if not name.startswith("KMEANS")
                else f"There is no function called {quoted(name)}."
            )
        arguments, *more_rows = self._list()
        if more_rows:
            raise NotEvaluatedError("In a file, arguments are separated by commas, not semicolons.")
        if name in FUNCTIONS:
            return self._ours(name, arguments)
        if name == "IFERROR" and len(arguments) == 2:
            return unless_error(*arguments)
        if name == "IF" and len(arguments) in (2, 3):
            return chosen(*arguments)
        if name == "ANCHORARRAY" and arguments[0].area:
            return self._read(self._spill_of(self.reads[-1]))
        if name in _CONSTANTS:
            return Argument(_CONSTANTS[name])
        raise NotEvaluatedError(f"{name} has the wrong arguments.")

    def _ours(self, name: str, arguments: list[Argument]) -> Argument:
        try:
            return Argument(FUNCTIONS[name].evaluate(arguments))
        except UnstoredValueError:
            raise
        except InputError as fault:
            error = error_cell(FAULT)
            self._faults.append((error, str(fault)))
            return Argument(error)

    def _read(self, place: Place) -> Argument:
        self.reads.append(place)
        sheet, area = self._book.sheets[place.sheet], place.area
        if area not in sheet.arguments:
            bottom = min(area.bottom, max(area.top, sheet.used.bottom))
            right = min(area.right, max(area.left, sheet.used.right) + _MOST_BLANK_COLUMNS)
            header = self._references.header_above(place)
            sheet.arguments[area] = Argument(
                sheet.read(Area(area.top, area.left, bottom, right)).tolist(),
                area,
                header and sheet.read(header._replace(right=right))[0].tolist(),
            )
        return sheet.arguments[area]

    def _first_unstored(self) -> str:
        for name, area in self.reads:
            sheet = self._book.sheets[name]
            if inside := area.overlap(sheet.used):
                for (row, column), cell in np.ndenumerate(sheet.read(inside)):
                    if isinstance(cell, Unstored):
                        top, left = inside.top + row, inside.left + column
                        return str(Place(name, Area(top, left, top, left)))
        raise AssertionError("only a cell that was read can lack its value")

    def _take(self, kind: str, *values: str) -> str | None:
        is_next = (
            self._tokens and self._tokens[-1].type == kind and self._tokens[-1].value in values
        )
        return self._tokens.pop().value if is_next else None

    def _unexpected(self, token: Token) -> NotEvaluatedError:
        return NotEvaluatedError(f"Only a spreadsheet can calculate its {quoted(token.value)}.")
