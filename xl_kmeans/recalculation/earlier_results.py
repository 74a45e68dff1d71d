"""Tells a formula's earlier result from the user's own cells.

A library such as openpyxl saves a spill as an array whose first cell has no value, and whose other
cells are ordinary ones. The file looks the same if a script has put something else in them.
"""

from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from python_calamine import CellError

from xl_kmeans.tables.cells import Cells


def filled(cells: Cells) -> NDArray[np.bool_]:
    """Mark the cells of an array that hold something, but not the formula or XlsxWriter's zeros."""
    is_filled = np.array([cell not in (None, "", 0) for cell in cells.flat]).reshape(cells.shape)
    is_filled[0, 0] = False
    return is_filled


def is_padding(cell: object) -> bool:
    """Return whether a cell is #N/A, which fills an array that is larger than its result."""
    return isinstance(cell, CellError) and str(cell) == "#N/A"


def foreign_cell(earlier: Cells, result: Cells) -> tuple[int, int] | None:
    """Return the row and column of a cell that does not look like part of an earlier result.

    An earlier result is more than half as full as the new one, and each of its columns holds
    the same kinds of value.
    """
    is_filled = filled(earlier)
    is_sparse = 2 * _share(is_filled) <= _share(filled(result))
    if is_sparse or not _has_like_columns(earlier, result):
        is_foreign = is_filled
    else:
        is_foreign = is_filled & ~_is_like(earlier, result)
    places = np.argwhere(is_foreign)
    return (int(places[0, 0]), int(places[0, 1])) if len(places) else None


def _share(is_filled: NDArray[np.bool_]) -> float:
    return int(is_filled.sum()) / max(1, is_filled.size - 1)


def _has_like_columns(earlier: Cells, result: Cells) -> bool:
    """Return whether two results have the same columns, apart from any that vary with k."""
    widths = earlier.shape[1], result.shape[1]
    if widths[0] == widths[1]:
        return True
    headers = {cell for cell in earlier[0] if isinstance(cell, str) and cell}
    return min(widths) > 1 and (not headers or not headers.isdisjoint(result[0]))


def _is_like(earlier: Cells, result: Cells) -> NDArray[np.bool_]:
    # The first row may be a header, so it is compared apart.
    body = result[1:] if len(result) > 1 else result
    is_like = np.empty(earlier.shape, bool)
    is_like[0] = _are_of_kinds(earlier[0], result[0])
    for column, cells in enumerate(earlier[1:].T):
        if earlier.shape[1] != result.shape[1] or not _kinds(body[:, column]):
            # Columns have come or gone with k, or this one is empty now.
            is_like[1:, column] = _are_of_kinds(cells, result.ravel())
        elif _are_cluster_numbers(body[:, column]):
            # With no header, the first row's number is lost, and it may have been the only 1.
            numbering = _numbering(np.append(cells, 1))
            is_like[1:, column] = [
                is_padding(cell) or (_kind(cell) is float and cell in numbering) for cell in cells
            ]
        else:
            is_like[1:, column] = _are_of_kinds(cells, body[:, column])
    return is_like


def _are_of_kinds(cells: Cells, examples: Cells) -> list[bool]:
    kinds = _kinds(examples)
    return [is_padding(cell) or _kind(cell) in kinds for cell in cells]


def _kinds(cells: Cells) -> set[type]:
    return {_kind(cell) for cell in cells if cell not in (None, "")}


def _kind(cell: Any) -> type:
    """Return str, bool, CellError or float. A date is a number with a format."""
    return next((kind for kind in (str, bool, CellError) if isinstance(cell, kind)), float)


def _are_cluster_numbers(cells: Cells) -> bool:
    numbering = _numbering(cells)
    return len(numbering) > 1 and all(cell in numbering for cell in cells if cell not in (None, ""))


def _numbering(cells: Cells) -> set[int]:
    """Return 1, 2, 3 and so on, as far as the cells hold each."""
    present = {cell for cell in cells if _kind(cell) is float}
    return set(range(1, next(number for number in count(1) if number not in present)))
