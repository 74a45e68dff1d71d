"""What tells one row from another: an identifier or a name."""

import re
from typing import NamedTuple

from xl_kmeans.tables.build import row_names
from xl_kmeans.tables.categories import words_of
from xl_kmeans.tables.cells import Cells
from xl_kmeans.tables.header_words import bare_name
from xl_kmeans.tables.planning.carried import is_row_number, is_serial_name, proposed_labels
from xl_kmeans.tables.planning.plan import Plan, Use
from xl_kmeans.tables.planning.roles import column_roles
from xl_kmeans.tables.table import Table, tidy_cell
from xl_kmeans.wording import shortened

_ZEROS = re.compile(r"^0+(?=\d)|(?<=\d)\.0+$")


class Identity(NamedTuple):
    table: Table
    name: str
    column: int | None
    """None for a DataFrame's index."""
    numbers_the_rows: bool
    """Such numbers change with the sorting, so they cannot tell who a row is."""
    labels: Cells | None = None

    def of_row(self, row: int) -> str:
        cell = self.table.cell(row, self.column or 0) if self.labels is None else self.labels[row]
        return tidy_cell(cell)

    @property
    def title(self) -> str:
        """Its name in a form that is the same for CustomerID and customer_id."""
        return bare_name(self.name)

    def keys(self) -> list[str]:
        """Return each row's key, or "" if it has none. Case and needless zeros do not count."""
        if self.column is None:
            words = list(map(self.of_row, range(len(self.table))))
        else:
            words = words_of(self.table, self.column)
        return [_ZEROS.sub("", word.casefold()) for word in words]


def identities(table: Table, plan: Plan | None = None) -> list[Identity]:
    """Return a DataFrame's index, and then the Plan's labels.

    Rows that were not fitted have no Plan, so labels are proposed for them.
    """
    found = []
    if index := row_names(table):
        name, labels = index
        is_serial = is_serial_name(name) and len(labels) > 0 and tidy_cell(labels[0]).isdigit()
        found.append(Identity(table, name, None, is_serial, labels))
    if plan is None:
        columns = proposed_labels(table, dict(enumerate(column_roles(table))))
        serials = {column: is_row_number(table, column) for column in columns}
    else:
        serials = {at: plan.lines[at].is_row_number for at in plan.columns_for(Use.LABEL)}
    return found + [Identity(table, table.names[at], at, serials[at]) for at in serials]


def titled_names(
    table: Table, rows: list[int], plan: Plan | None = None
) -> tuple[str | None, list[str]]:
    """Return the title of the column that best names the rows, and some rows' names.

    A reader would rather have words than a code. Where there is neither, the names are empty.
    """
    found = identities(table, plan)
    if not found:
        return None, [""] * len(rows)
    in_words = (each for each in found if each.column is None or each.column in table.mixed)
    shown = next(in_words, found[0])
    return shown.name, [_short(shown.of_row(row)) for row in rows]


def names_of_rows(table: Table, rows: list[int], plan: Plan | None = None) -> list[str]:
    return titled_names(table, rows, plan)[1]


def _short(name: str) -> str:
    """Shorten a name. Codes tend to differ at their ends, and titles at their starts."""
    return shortened(name, 28, tail=0 if " " in name else None)
