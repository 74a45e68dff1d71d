"""What a sheet says about its cells beyond their values: what is hidden, and number formats."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.tables.cells import Positions


@dataclass(frozen=True, eq=False)
class Formatting:
    hidden_rows: Positions = field(default_factory=lambda: np.empty(0, np.intp))
    hidden_columns: Positions = field(default_factory=lambda: np.empty(0, np.intp))
    codes: list[str] = field(default_factory=list)
    """The number formats in use, other than General."""
    formatted: dict[int, tuple[Positions, Positions]] = field(default_factory=dict)
    """For a column of the sheet: its formatted rows in order, and each one's place in codes."""

    @classmethod
    def gathered(
        cls,
        hidden_rows: list[int],
        hidden_columns: list[int],
        cells: NDArray[np.int32],
        codes: dict[int, str],
    ) -> "Formatting":
        """Gather the formatting of a sheet.

        cells holds the columns, rows and styles of the cells whose style is a key of codes.
        """
        distinct, formatted = sorted(set(codes.values())), {}
        if cells.size:
            columns, rows, styles = cells
            place = np.zeros(max(codes) + 1, np.int32)
            place[list(codes)] = list(map(distinct.index, codes.values()))
            order = np.argsort(columns, kind="stable")
            for some in np.split(order, np.flatnonzero(np.diff(columns[order])) + 1):
                formatted[int(columns[some[0]])] = rows[some], place[styles[some]]
        return cls(
            np.array(hidden_rows, np.intp), np.array(hidden_columns, np.intp), distinct, formatted
        )

    def formats(self, column: int, rows: Positions) -> Positions | None:
        """Return each row's place in codes, or -1. Return None if no row is formatted."""
        if column not in self.formatted:
            return None
        known, places = self.formatted[column]
        at = np.minimum(np.searchsorted(known, rows), len(known) - 1)
        found = np.where(known[at] == rows, places[at], -1)
        return found if (found >= 0).any() else None

    def first_format(self, column: int, rows: Positions) -> str:
        """Return the number format of the first of some rows, or "" if it has none."""
        places = self.formats(column, rows[:1])
        return "" if places is None else self.codes[places[0]]

    def turned(self) -> "Formatting":
        return Formatting(self.hidden_columns, self.hidden_rows)


def is_telling(code: str | None) -> bool:
    """Tell if a number format is worth keeping. That for text would turn numbers into text."""
    return str(code).lower() not in ("none", "", "general", "@")
