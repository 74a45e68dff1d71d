"""A rectangle of raw cells, with the kind and the number of each worked out once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from operator import methodcaller
from typing import Any

import numpy as np

from xl_kmeans.tables.addresses import Area
from xl_kmeans.tables.cells import Cells, Codes, Floats, Kind, kind_of
from xl_kmeans.tables.spelling import PLAIN, Spelling, read_text


@dataclass(frozen=True, eq=False)
class Grid:
    cells: Cells
    kinds: Codes
    numbers: Floats
    """NaN where a cell is not a number."""
    spellings: Codes
    top: int = 0
    left: int = 0

    @classmethod
    def of(cls, cells: Cells, top: int = 0, left: int = 0) -> "Grid":
        kinds = np.empty(cells.shape, np.uint8)
        numbers = np.full(cells.shape, np.nan)
        spellings = np.zeros(cells.shape, np.uint8)
        for at in range(cells.shape[1]):
            _classify(cells[:, at], kinds[:, at], numbers[:, at], spellings[:, at])
        return cls(cells, kinds, numbers, spellings, top, left)

    def within(self, area: Area) -> "Grid":
        """The part that lies in an area of the sheet."""
        top, left = max(area.top, self.top), max(area.left, self.left)
        part = (
            slice(top - self.top, max(0, area.bottom + 1 - self.top)),
            slice(left - self.left, max(0, area.right + 1 - self.left)),
        )
        arrays = self.cells[part], self.kinds[part], self.numbers[part], self.spellings[part]
        return Grid(*arrays, top, left)


def rectangle(rows: Sequence[Collection[Any]]) -> Cells:
    """The rows as an array of objects, with short rows padded by blanks."""
    width = max(map(len, rows), default=0)
    cells = np.empty((len(rows), width), object)
    if all(len(row) == width for row in rows):
        flat = (cell for row in rows for cell in row)
        return np.fromiter(flat, object, cells.size).reshape(cells.shape)
    for at, row in enumerate(rows):
        cells[at, : len(row)] = np.fromiter(row, object, len(row))
    return cells


def _classify(cells: Cells, kinds: Codes, numbers: Floats, spellings: Codes) -> None:
    # Loops over cells are kept inside map() and NumPy: there can be millions.
    types = list(map(type, cells))
    kind_by_type = {each: kind_of(each) for each in set(types)}
    kinds[:] = np.frombuffer(bytes(map(kind_by_type.__getitem__, types)), np.uint8)
    is_number = kinds == Kind.NUMBER
    try:
        numbers[is_number] = cells[is_number].astype(np.float64)
    except OverflowError:
        numbers[is_number] = [float(Decimal(str(cell))) for cell in cells[is_number]]
    kinds[is_number & np.isnan(numbers)] = Kind.BLANK

    at = np.flatnonzero(kinds == Kind.TEXT)
    texts = np.fromiter(map(str, cells[at]), object, len(at))
    is_plain = np.fromiter(map(bool, map(PLAIN.fullmatch, texts)), bool, len(at))
    plain = at[is_plain]
    kinds[plain], numbers[plain] = Kind.NUMBER, texts[is_plain].astype(np.float64)
    points = bytes(map(methodcaller("count", "."), texts[is_plain]))
    spellings[plain] = np.frombuffer(points, np.uint8) * Spelling.POINT

    others, texts = at[~is_plain], texts[~is_plain]
    if len(others):
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        readings = np.array([read_text(text)[:3] for text in places])
        chosen = readings[np.fromiter(map(places.__getitem__, texts), np.intp, len(texts))]
        kinds[others], spellings[others], numbers[others] = chosen.T

    infinite = np.isinf(numbers)
    kinds[infinite], numbers[infinite] = Kind.ERROR, np.nan
