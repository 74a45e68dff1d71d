"""What a formula passes in, and how a result is lined up with it."""

import math
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.errors import InputError, UnstoredValueError
from xl_kmeans.functions.digest import digest_of
from xl_kmeans.tables.addresses import SHEET_COLUMNS, SHEET_ROWS, Area
from xl_kmeans.tables.build import sheet_table
from xl_kmeans.tables.cells import Unstored
from xl_kmeans.tables.free_text import chosen_free_text
from xl_kmeans.tables.grid import Grid
from xl_kmeans.tables.host_values import grid_of_values, plain_cell, rows_of
from xl_kmeans.tables.layout import whole_grid
from xl_kmeans.tables.table import Mixed, Table, most_characters
from xl_kmeans.wording import shortened

Rows = list[list[Any]]

EMPTY = ""
"""A formula cannot return a blank cell: Excel would show it as 0."""


@dataclass(frozen=True, eq=False)
class Argument:
    values: Any = None
    area: Area | None = None
    """Where the values are, if they come from a sheet. Blank cells at its end may be absent."""
    headers: Collection[Any] | None = None
    """For the body of an Excel table, the header row above it, which tells IDs from measures."""

    @property
    def rows(self) -> Sequence[Collection[Any]]:
        return rows_of(self.values)

    @cached_property
    def digest(self) -> bytes:
        return digest_of((self.rows, self.area and tuple(self.area), self.headers))

    @property
    def shape(self) -> tuple[int, int]:
        return self.area.shape if self.area else (len(self.rows), len(self.rows[0]))

    @property
    def is_block(self) -> bool:
        return self.shape != (1, 1)

    @property
    def is_left_out(self) -> bool:
        return not self.is_block and self.single("") is None

    def single(self, name: str) -> Any:
        """Its one value, or None if it is blank or was left out."""
        if self.is_block:
            raise InputError(f"{name} must be one value, not a range of cells.")
        [[value]] = self.rows
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        return None if isinstance(value, str) and not value.strip() else known_cell(value)

    def block(self, may_turn: bool = True) -> "Block":
        top, left = (self.area.top, self.area.left) if self.area else (0, 0)
        rows, (height, width) = self.rows, self.shape
        rows = rows[: _filled_rows(rows)]
        if self.headers is not None:
            grid = grid_of_values([self.headers, *rows], top - 1, left)
        else:
            grid = grid_of_values(rows, top, left)
        limit = SHEET_ROWS
        if may_turn and height == 1 < width:
            grid, top, height, limit = grid.turned(), left, width, SHEET_COLUMNS
        grid = grid.without_blank_end()
        if top + height >= limit:  # a result as long as the sheet would have no room to spill
            height = max(1, grid.top + len(grid.cells) - top)
        return Block(grid, Outline(top, height, grid.is_turned), self)


NOTHING = Argument()


def rows_from(columns: dict[str, list[Any]]) -> Rows:
    return padded([list(columns), *map(list, zip(*columns.values(), strict=True))])


def sentences(lines: list[str]) -> Rows:
    return [[piece] for line in lines for piece in textwrap.wrap(line, most_characters(line))]


def padded(rows: Rows) -> Rows:
    """A rectangle of what cells can hold."""
    width = max(map(len, rows))
    return [[*map(fitting, row), *[EMPTY] * (width - len(row))] for row in rows]


def fitting(cell: Any) -> Any:
    if isinstance(cell, str):
        return shortened(cell, most_characters(cell))
    return EMPTY if cell is None or not math.isfinite(cell) else cell


def known_cell(value: Any) -> Any:
    if isinstance(value, Unstored):
        raise UnstoredValueError("An argument is a formula with no stored value.")
    return plain_cell(value)


def _filled_rows(rows: Sequence[Collection[Any]]) -> int:
    """Spares a whole column's million blank rows the work of being read."""
    end = len(rows)
    if any(cell is not None for cell in rows[-1]):
        return end
    while end > 1 and rows[end - 1] == rows[-1]:
        end -= 1
    return end


@dataclass(frozen=True)
class Outline:
    """The rows of a range, to which a result must correspond one for one."""

    top: int
    height: int
    is_turned: bool
    header: int | None = None
    """Counted from the top."""

    def filled(self, table: Table, titles: list[str], columns: Sequence[NDArray[Any]]) -> Rows:
        """Each column has a value for each row of the table. NaN, "" or the label 0 is none."""
        cells = np.full((self.height, len(columns)), EMPTY, object)
        if self.header is not None:
            cells[self.header] = titles
        assert table.sheet_rows is not None
        for at, column in enumerate(columns):
            present = np.isfinite(column) if column.dtype.kind == "f" else column.astype(bool)
            cells[table.sheet_rows[present] - self.top, at] = column[present]
        return list((cells.T if self.is_turned else cells).tolist())


@dataclass(frozen=True, eq=False)
class Block:
    """An argument's cells, less the blank rows at their end."""

    grid: Grid
    outline: Outline
    argument: Argument

    def as_they_stand(self) -> Table:
        """Its first column, with no search for a header or for totals."""
        grid = self.grid
        return Table(
            ["Value"],
            grid.numbers[:, :1],
            {0: Mixed(grid.cells[:, 0], grid.kinds[:, 0])},
            sheet_rows=grid.top + np.arange(len(grid.cells)),
            sheet_columns=np.array([grid.left]),
            has_addresses=self.argument.area is not None,
            is_turned=grid.is_turned,
        )

    def read(
        self, header: bool | None = None, decimal: str | None = None, is_free_text: bool = False
    ) -> tuple[Table, Outline]:
        is_lent = self.argument.headers is not None
        layout = (
            chosen_free_text(self.grid, is_lent or None)
            if is_free_text
            else whole_grid(self.grid, True, is_lent or None)
        )
        if header is not None and not is_lent:
            layout = layout.with_header(header)
        table = sheet_table(self.grid, layout, None, decimal)
        header_row = None if is_lent else layout.header
        is_range = self.argument.area is not None
        return (
            replace(table, has_addresses=is_range, hides_unknown_rows=is_range),
            replace(self.outline, header=header_row),
        )
