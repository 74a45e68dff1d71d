"""Which columns of numbers to cluster on, where the user names none."""

from typing import NamedTuple

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.tables.cells import Kind
from xl_kmeans.tables.planning.roles import Role
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import listed


class Amounts(NamedTuple):
    columns: list[int]
    too_gappy: list[int]
    """Measures that were passed over, because their gaps would leave out most rows."""


def proposed_amounts(table: Table, roles: dict[int, Role], gaps_drop_rows: bool) -> Amounts:
    """Propose the measures among some columns or, if there are none, the only other numbers."""

    def having(*wanted: Role) -> list[int]:
        return [column for column, role in roles.items() if role in wanted]

    def described(columns: list[int]) -> str:
        return listed([f"{table.names[column]} ({roles[column]})" for column in columns], most=30)

    too_gappy = []
    if gaps_drop_rows and table.gaps.any():
        too_gappy = _too_gappy_together(table, having(Role.MEASURE))
        roles = roles | dict.fromkeys(too_gappy, Role.GAPPY)
    columns = having(Role.MEASURE) or having(Role.SPARSE)
    numeric = [] if columns else having(Role.CODE, Role.CONSTANT)
    if not columns and (len(numeric) == 1 or numeric == having(Role.CONSTANT)):
        columns = numeric
    if not columns:
        advice = ""
        if table.unshown_columns:
            advice = f" {table.notes[-1]}"
        elif numeric or having(Role.TEXT):
            advice = " Name the ones to use in the columns setting."
        raise InputError(
            f"There are no numbers to cluster. The columns are {described(list(roles))}.{advice}"
        )
    return Amounts(columns, too_gappy)


def _too_gappy_together(table: Table, columns: list[int]) -> list[int]:
    """Return the gappiest columns, as many as must go for half of the rows to be complete."""
    if table.gaps[columns].sum() * 2 <= len(table):
        return []
    if any(Kind.UNSTORED in table.kinds(column) for column in columns):
        return []  # those gaps are reported instead
    best_first = sorted(columns, key=lambda column: table.gaps[column])
    present = ~np.isnan(table.numbers[:, best_first])
    complete = np.logical_and.accumulate(present, axis=1).sum(axis=0)
    return best_first[max(1, int((2 * complete >= complete[0]).sum())) :]
