"""A1-style addresses. Rows and columns are counted from 0 everywhere else."""

import re
from functools import cache
from typing import NamedTuple

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384

_CORNER = r"\$?([A-Z]{1,3})?\$?([0-9]{1,7})?"
_AREA = re.compile(rf"{_CORNER}(?::{_CORNER})?")


@cache
def column_letters(column: int) -> str:
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return letters


@cache
def column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def cell_address(row: int, column: int, absolute: bool = False) -> str:
    mark = "$" if absolute else ""
    return f"{mark}{column_letters(column)}{mark}{row + 1}"


class Area(NamedTuple):
    """A rectangle of cells, with its last row and column included."""

    top: int
    left: int
    bottom: int
    right: int

    def address(self, absolute: bool = False) -> str:
        first = cell_address(self.top, self.left, absolute)
        last = cell_address(self.bottom, self.right, absolute)
        return first if first == last else f"{first}:{last}"

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom + 1 - self.top, self.right + 1 - self.left

    def overlap(self, other: "Area") -> "Area | None":
        top, left = max(self.top, other.top), max(self.left, other.left)
        bottom, right = min(self.bottom, other.bottom), min(self.right, other.right)
        return Area(top, left, bottom, right) if top <= bottom and left <= right else None

    def joined(self, other: "Area") -> "Area":
        """Return the smallest area that holds both."""
        top, left = min(self.top, other.top), min(self.left, other.left)
        return Area(top, left, max(self.bottom, other.bottom), max(self.right, other.right))

    def slices_in(self, whole: "Area") -> tuple[slice, slice]:
        """Return where it lies in an array of the whole's cells."""
        top, left = self.top - whole.top, self.left - whole.left
        return slice(top, top + self.shape[0]), slice(left, left + self.shape[1])

    def is_top_of_body(self, table: "Area") -> bool:
        """Tell if it is two or more rows of a table, from just under the table's header."""
        return self.top == table.top + 1 < self.bottom and table.overlap(self) == self

    def turned(self) -> "Area":
        return Area(self.left, self.top, self.right, self.bottom)


def parse_area(text: str) -> Area | None:
    """Read B2, B2:D9, B:D, 2:9 or B2:D; anything else gives None."""
    match = _AREA.fullmatch(text.replace(" ", "").upper())
    if not match:
        return None
    left, top, right, bottom = match.groups()
    if ":" not in text:
        right, bottom = left, top
        if not (left and top):
            return None
    if bool(left) != bool(right) or not (left or (top and bottom)):
        return None
    rows = sorted([int(top or 1) - 1, int(bottom or SHEET_ROWS) - 1])
    columns = sorted([column_number(left or "A"), column_number(right or "XFD")])
    if rows[0] < 0 or rows[1] >= SHEET_ROWS or columns[1] >= SHEET_COLUMNS:
        return None
    return Area(rows[0], columns[0], rows[1], columns[1])


def split_reference(text: str) -> tuple[str | None, str]:
    """Split 'My sheet'!A1:B2 into the sheet's name, if there is one, and the rest."""
    sheet, mark, rest = text.strip().removeprefix("=").rpartition("!")
    if len(sheet) > 1 and sheet[0] == sheet[-1] == "'":
        sheet = sheet[1:-1].replace("''", "'")
    return (sheet if mark else None), rest


def on_sheet(sheet: str, address: str) -> str:
    return "'" + sheet.replace("'", "''") + "'!" + address
