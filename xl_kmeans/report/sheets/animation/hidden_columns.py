"""The hidden columns of the Animation sheet: every frame, and formulas that pick out one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from python_calamine import CellError, CellErrorType

from xl_kmeans.draft import Formula, Page
from xl_kmeans.tables.addresses import Area, cell_address, column_letters

NOT_DRAWN = CellError(CellErrorType.NA, "#N/A")

_TOP = 1


class HiddenColumns:
    """Hands out hidden columns. Stored values are those of the last frame, the one on show."""

    def __init__(self, page: Page, left: int, iteration_cell: str, last_frame: int) -> None:
        self._page = page
        self._next = left
        self._counting_columns: dict[int, int] = {}
        self.top = _TOP
        self.last_frame = last_frame
        # Whatever is typed in the Iteration cell, the sheet shows a real frame.
        frame = Formula(f"MAX(0,MIN({last_frame},INT(N({iteration_cell}))))", last_frame)
        self.frame = self.cell(self.store("Frame", [frame]), 0)

    def store(self, title: str | int, values: Sequence[Any] | NDArray[Any]) -> int:
        column, self._next = self._next, self._next + 1
        self._page.put(_TOP - 1, column, title)
        self._page.put_down(_TOP, column, values)
        self._page.sheet.column_dimensions[column_letters(column)].hidden = True
        return column

    def cell(self, column: int, at: int) -> str:
        return cell_address(_TOP + at, column, absolute=True)

    def span(self, first: int, last: int, at: int, rows: int = 1) -> str:
        return Area(_TOP + at, first, _TOP + at + rows - 1, last).address(absolute=True)

    def pick(self, column: int, first: int, count: int, place: str) -> str:
        """Return a formula for one of some stored values, given one for its place from 0.

        It uses LOOKUP. INDEX could give a range, so Excel would show it as @INDEX.
        """
        if count not in self._counting_columns:
            self._counting_columns[count] = self.store("Place", np.arange(count))
        counting = self._counting_columns[count]
        places = self.span(counting, counting, 0, count)
        return f"LOOKUP({place},{places},{self.span(column, column, first, count)})"

    def store_frames(self, frames: Sequence[NDArray[Any]]) -> range:
        """Store each frame's values in a column with its number as title; return the columns."""
        columns = [self.store(number, values) for number, values in enumerate(frames)]
        return range(columns[0], columns[-1] + 1)

    def pick_across(self, columns: range, at: int, frame: str) -> str:
        """Return a formula for one row of what store_frames stored, given one for the frame."""
        numbers, values = (self.span(columns[0], columns[-1], row) for row in (-1, at))
        return f"LOOKUP({frame},{numbers},{values})"

    def by_frame(self, title: str, values: Sequence[Any], per_frame: int = 1) -> list[Formula]:
        """Store values frame after frame; return a formula for each value of the current frame."""
        column = self.store(title, values)
        return [
            Formula(self.pick(column, 0, len(values), f"{self.frame}*{per_frame}+{at}"), value)
            for at, value in enumerate(values[-per_frame:])
        ]


def drawn_if(condition: str, cell: str, value: float, is_drawn: bool | np.bool_) -> Formula:
    """Return a formula for a cell, or else #N/A: a chart would draw an empty text at zero."""
    return Formula(f"IF({condition},{cell},NA())", value if is_drawn else NOT_DRAWN)
