"""Puts fields in their columns where a program has, by design, written rows of unlike widths.

The grid and the rows' widths are changed in place.
"""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.errors import InputError
from xl_kmeans.tables.cells import Cells, Kind, Positions, count_across
from xl_kmeans.tables.grid import Grid, rectangle
from xl_kmeans.tables.header import LOOK_AHEAD
from xl_kmeans.tables.layout import whole_grid

_ROW_NAME = "Row name"
_GRAND_TOTAL = re.compile(
    r"(?:grand )?totals?|total g[eé]n[eé]ral|total geral|totale(?: complessivo)?|(?:eind)?totaal"
    r"|gesamt(?:summe|ergebnis)?|(?:общий )?итого?|総計|总计",
    re.I,
)
_CUT_NUMBER = re.compile(r"\W*[0-9]+(?:\.[0-9]{3})*,(?:[0-9]+|[0-9]{3}\.[0-9]+)\W*")


def close_up_tabs(grid: Grid, widths: Positions, name: str) -> None:
    """Drop the empty fields of tabs that only line columns up.

    A real gap leaves its row with fewer values. Padding leaves it with as many, in more fields.
    """
    is_filled = grid.kinds != Kind.BLANK
    values = count_across(is_filled)
    width = values.max(initial=0)
    is_full = values == width
    if width < 2 or 2 * is_full.sum() <= (values > 1).sum() or np.ptp(widths[is_full]) == 0:
        return
    if (is_filled[is_full] == is_filled[np.argmax(is_full)]).all():
        return
    is_unclear = ~is_full & is_filled[:, width:].any(axis=1)
    is_unclear &= (grid.kinds == Kind.NUMBER).any(axis=1)
    if is_unclear.any():
        row = np.argmax(is_unclear)
        raise InputError(
            f"Row {row + 1} of {name} has {values[row]} of {width} values, and its runs of tabs do "
            "not show which is missing. Put NA in the gap."
        )
    order = np.argsort(~is_filled[is_full], axis=1, kind="stable")
    for array in _arrays(grid):
        array[is_full] = np.take_along_axis(array[is_full], order, axis=1)
    widths[is_full] = width


def relabel_totals(grid: Grid, widths: Positions) -> None:
    """Move a total's label to the front of its row. Google Analytics puts it after the numbers."""
    unnamed = np.flatnonzero(grid.kinds[1:, 0] == Kind.BLANK) + 1
    is_filled = grid.kinds[unnamed] != Kind.BLANK
    ends = is_filled.shape[1] - 1 - np.argmax(is_filled[:, ::-1], axis=1)
    is_labelled = (grid.kinds[unnamed, ends] == Kind.TEXT) & (
        grid.kinds[unnamed, ends - 1] == Kind.NUMBER
    )
    for row, end in zip(unnamed[is_labelled].tolist(), ends[is_labelled].tolist(), strict=True):
        is_extra = (
            grid.kinds[row - 1, end - 1]
            and not grid.kinds[max(0, row - LOOK_AHEAD) : row, end].any()
        )
        if is_extra and _GRAND_TOTAL.fullmatch(grid.cells[row, end].strip()):
            # Its numbers need not be sums, so it takes the label that leaves no doubt.
            grid.cells[row, [0, end]] = "Grand total", None
            grid.kinds[row, [0, end]] = Kind.TEXT, Kind.BLANK
            widths[row] = end


def name_the_row_names(grid: Grid, widths: Positions, is_quoted: bool, delimiter: str) -> bool:
    """Add the name that R's write.table leaves out of a header, and return whether it had to."""
    width = widths.max()
    rows = np.flatnonzero(widths == width)
    above = np.flatnonzero(widths[: rows[0]])
    if len(rows) < 2 or not len(above) or widths[above[-1]] != width - 1:
        return False
    header = int(above[-1])
    is_ragged = ((widths[header + 1 :] > 1) & (widths[header + 1 :] < width)).any()
    if is_ragged or not grid.kinds[rows, width - 1].any() or not grid.kinds[rows, 0].all():
        return False
    if len(set(grid.cells[rows, 0])) < len(rows):
        return False
    top = grid.cells[rows[:LOOK_AHEAD], :width]
    if not is_quoted and (width == 2 or (delimiter == "," and _may_be_cut_numbers(top))):
        return False
    names = [_ROW_NAME, *grid.cells[header, : width - 1]]
    if _has_header([*top]) or not (is_quoted or _has_header([names, *top])):
        return False
    for array, named in zip(_arrays(grid), _arrays(Grid.of(rectangle([names]))), strict=True):
        array[header, :width] = named[0]
    widths[header] = width
    keep_row_names_as_text(grid, rows)
    return True


def keep_row_names_as_text(grid: Grid, rows: Positions) -> None:
    """Mark the first fields as text: R numbers rows that have no names, which measures nothing."""
    rows = rows[grid.kinds[rows, 0] == Kind.NUMBER]
    grid.kinds[rows, 0], grid.numbers[rows, 0] = Kind.TEXT, np.nan


def _arrays(grid: Grid) -> tuple[NDArray[Any], ...]:
    return grid.cells, grid.kinds, grid.numbers, grid.spellings


def _has_header(rows: list[Cells | list[object]]) -> bool:
    return whole_grid(Grid.of(rectangle(rows)), typed=True).header is not None


def _may_be_cut_numbers(rows: Cells) -> bool:
    """Return whether each row's extra field could come from a number such as 1,250 or 3,50."""
    return any(
        all(_CUT_NUMBER.fullmatch(f"{left},{right}") for left, right in rows[:, at : at + 2])
        for at in range(rows.shape[1] - 1)
    )
