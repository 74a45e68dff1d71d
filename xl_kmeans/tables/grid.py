"""A rectangle of raw cells, with the kind and the number of each worked out once."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import chain, count
from operator import methodcaller
from typing import Any

import numpy as np

from xl_kmeans.tables.addresses import Area
from xl_kmeans.tables.cells import Cells, Codes, Floats, Kind, Mask, kind_of
from xl_kmeans.tables.formatting import Formatting
from xl_kmeans.tables.spelling import PLAIN, USUAL, Spelling, read_text

_CELLS_AT_A_TIME = 4_096
_NOT_FLOAT = 128


@dataclass(frozen=True, eq=False)
class Grid:
    cells: Cells
    kinds: Codes
    numbers: Floats
    """NaN where a cell is not a number."""
    spellings: Codes
    top: int = 0
    left: int = 0
    is_turned: bool = False
    """Its rows are the sheet's columns, and its columns the sheet's rows."""
    formatting: Formatting = field(default_factory=Formatting)

    @classmethod
    def of(cls, cells: Cells, top: int = 0, left: int = 0) -> "Grid":
        kinds = np.empty(cells.shape, np.uint8)
        numbers = np.full(cells.shape, np.nan)
        spellings = np.zeros(cells.shape, np.uint8)
        # In the order that the cells were made, which is the order they lie in memory.
        flat: list[Any] = [array.reshape(-1) for array in (cells, kinds, numbers, spellings)]
        for start in range(0, cells.size, _CELLS_AT_A_TIME):
            _classify(*(array[start : start + _CELLS_AT_A_TIME] for array in flat))
        return cls(cells, kinds, numbers, spellings, top, left)

    @classmethod
    def stacked(cls, pieces: list["Grid"]) -> "Grid":
        """Join grids from top to bottom. The list is emptied, to free each piece once copied."""
        widest = max((each.cells.shape[1] for each in pieces), default=0)
        shape = sum(len(each.cells) for each in pieces), widest
        codes = np.zeros((2, *shape), np.uint8)
        whole = cls(np.full(shape, None), codes[0], np.full(shape, np.nan), codes[1])
        bottom = shape[0]
        while pieces:
            piece = pieces.pop()
            height, width = piece.cells.shape
            for target, source in zip(whole._arrays, piece._arrays, strict=True):
                target[bottom - height : bottom, :width] = source
            bottom -= height
        return whole

    def within(self, area: Area) -> "Grid":
        """Return the part that lies in an area of the sheet."""
        top, left = max(area.top, self.top), max(area.left, self.left)
        part = (
            slice(top - self.top, max(0, area.bottom + 1 - self.top)),
            slice(left - self.left, max(0, area.right + 1 - self.left)),
        )
        return replace(self._with(lambda array: array[part]), top=top, left=left)

    def turned(self) -> "Grid":
        """Return it transposed, so that one row, such as a class's marks, is read as a column."""
        turned = self._with(np.transpose)
        return replace(
            turned,
            top=self.left,
            left=self.top,
            is_turned=True,
            formatting=self.formatting.turned(),
        )

    def without_blank_end(self) -> "Grid":
        if self.kinds[-1:].any():
            return self
        end = int(np.flatnonzero(self.kinds.any(axis=1)).max(initial=0)) + 1
        return self._with(lambda array: array[:end])

    @property
    def hidden_columns(self) -> Mask:
        return np.isin(self.left + np.arange(self.kinds.shape[1]), self.formatting.hidden_columns)

    @property
    def _arrays(self) -> tuple[Any, ...]:
        return self.cells, self.kinds, self.numbers, self.spellings

    def _with(self, change: Callable[[Any], Any]) -> "Grid":
        cells, kinds, numbers, spellings = map(change, self._arrays)
        return replace(self, cells=cells, kinds=kinds, numbers=numbers, spellings=spellings)


def rectangle(rows: Sequence[Collection[Any]]) -> Cells:
    """Return the rows as an array of objects, with short rows padded by blanks."""
    widths = set(map(len, rows))
    shape = len(rows), max(widths, default=0)
    if len(widths) == 1:
        return np.fromiter(chain.from_iterable(rows), object, math.prod(shape)).reshape(shape)
    cells = np.empty(shape, object)
    for at, row in enumerate(rows):
        cells[at, : len(row)] = np.fromiter(row, object, len(row))
    return cells


def _classify(cells: Cells, kinds: Codes, numbers: Floats, spellings: Codes) -> None:
    # Loops over cells are kept inside map() and NumPy: there can be millions.
    types = list(map(type, cells.tolist()))
    is_other: Any = False
    if types.count(float) == len(types):
        kinds[:] = Kind.NUMBER
    else:
        codes = {each: kind_of(each) | _NOT_FLOAT for each in set(types)}
        codes |= {float: Kind.NUMBER, type(None): Kind.BLANK}
        coded = np.frombuffer(bytes(map(codes.__getitem__, types)), np.uint8)
        kinds[:], is_other = coded % _NOT_FLOAT, coded >= _NOT_FLOAT
    is_number = kinds == Kind.NUMBER
    try:
        np.copyto(numbers, cells, "unsafe", is_number)
    except OverflowError:
        numbers[is_number] = [float(Decimal(str(cell))) for cell in cells[is_number]]
    kinds[is_number & np.isnan(numbers)] = Kind.BLANK

    at = np.flatnonzero(kinds == Kind.TEXT)
    texts = np.fromiter(map(str, cells[at]), object, len(at))
    is_plain = _matching(PLAIN, texts)
    plain = at[is_plain]
    kinds[plain], numbers[plain] = Kind.NUMBER, texts[is_plain].astype(np.float64)
    points = bytes(map(methodcaller("count", "."), texts[is_plain]))
    spellings[plain] = np.where(np.frombuffer(points, np.uint8), Spelling.POINT, Spelling.NEUTRAL)

    others, texts = at[~is_plain], texts[~is_plain]
    if len(others):
        places = dict(zip(dict.fromkeys(texts), count(), strict=False))
        readings = _readings(np.fromiter(places, object, len(places)))
        chosen = readings[np.fromiter(map(places.__getitem__, texts), np.intp, len(texts))]
        kinds[others], spellings[others], numbers[others] = chosen.T

    infinite = np.isinf(numbers)
    kinds[infinite], numbers[infinite] = Kind.ERROR, np.nan
    spellings[is_other & (spellings == Spelling.NEUTRAL)] = Spelling.UNMARKED


def _matching(pattern: re.Pattern[str], texts: Cells) -> Mask:
    return np.fromiter(map(bool, map(pattern.fullmatch, texts)), bool, len(texts))


def _readings(texts: Cells) -> Floats:
    """Return the kind, the spelling and the number of each text."""
    readings, unread = np.empty((len(texts), 3)), np.arange(len(texts))
    for kind, pattern in USUAL.items():
        is_usual = _matching(pattern, texts[unread])
        readings[unread[is_usual]], unread = (kind, Spelling.NEUTRAL, np.nan), unread[~is_usual]
    if len(unread):
        readings[unread] = [read_text(text)[:3] for text in texts[unread]]
    return readings
