"""What tells one row from another: an identifier or a name."""

import re
from typing import NamedTuple

import numpy as np

from xl_kmeans.tables.build import row_names
from xl_kmeans.tables.categories import words_of
from xl_kmeans.tables.cells import Cells
from xl_kmeans.tables.roles import Role, column_roles
from xl_kmeans.tables.table import Table, tidy_name
from xl_kmeans.wording import shortened

_MOSTLY = 0.9
_ROWS_SEEN = 2_000
_SERIAL = re.compile(r"(?:s[rl]?|serial|row|line)?(?:no|nr|num|number)?|index|idx|rank")
_ZEROS = re.compile(r"^0+(?=\d)|(?<=\d)\.0+$")


class Identity(NamedTuple):
    table: Table
    name: str
    column: int | None
    """None for a DataFrame's index."""
    labels: Cells | None = None

    def of_row(self, row: int) -> str:
        cell = self.table.cell(row, self.column or 0) if self.labels is None else self.labels[row]
        return "" if isinstance(cell, float) and np.isnan(cell) else tidy_name(cell)

    @property
    def title(self) -> str:
        """The same for CustomerID and customer_id."""
        return re.sub(r"[\W_]", "", self.name.casefold())

    @property
    def numbers_the_rows(self) -> bool:
        """Such numbers change with the sorting, so they cannot tell who a row is."""
        is_counted = self.of_row(0).isdigit() or (
            self.column is not None and self.column not in self.table.mixed
        )
        return is_counted and bool(_SERIAL.fullmatch(self.title))

    def keys(self) -> list[str]:
        """For each row, "" if it has none. Case and needless zeros do not count."""
        if self.column is None:
            words = list(map(self.of_row, range(len(self.table))))
        else:
            words = words_of(self.table, self.column)
        return [_ZEROS.sub("", word.casefold()) for word in words]


def identities(table: Table) -> list[Identity]:
    """The index, and the codes and texts in which nearly all rows differ, from left to right."""
    index = row_names(table)
    found = [Identity(table, index[0], None, index[1])] if index else []
    rows = range(0, len(table), len(table) // _ROWS_SEEN + 1)
    for column, role in enumerate(column_roles(table)):
        if role in (Role.CODE, Role.TEXT):
            candidate = Identity(table, table.names[column], column)
            words = list(filter(None, map(candidate.of_row, rows)))
            if len(set(words)) >= max(_MOSTLY * len(words), len(rows) / 2):
                found.append(candidate)
    return found


def titled_names(table: Table, rows: list[int]) -> tuple[str | None, list[str]]:
    """For a reader, who would rather have a name than a code; "" where there is neither.

    The title is that of the column that they come from.
    """
    shown = min(identities(table), key=lambda e: e.column not in (None, *table.mixed), default=None)
    if shown is None:
        return None, [""] * len(rows)
    return shown.name, [_short(shown.of_row(row)) for row in rows]


def names_of_rows(table: Table, rows: list[int]) -> list[str]:
    return titled_names(table, rows)[1]


def _short(name: str) -> str:
    """Codes tend to differ at their ends, and titles at their starts."""
    return shortened(name, 28, tail=0 if " " in name else None)
