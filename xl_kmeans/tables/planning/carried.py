"""Which columns of words or codes label the rows, and which describe the clusters."""

import re
from collections.abc import Container

from xl_kmeans.tables.categories import distinct_words
from xl_kmeans.tables.header_words import bare_name
from xl_kmeans.tables.planning.roles import Role
from xl_kmeans.tables.table import Table, tidy_cell, tidy_name

MOST_DESCRIBING_VALUES = 20
_MOST_DESCRIBING_COLUMNS = 10
_NEARLY_ALL = 0.9
_ROWS_SEEN = 2_000
_SERIAL = re.compile(r"(?:s[rl]?|serial|row|line)?(?:no|nr|num|number)?|index|idx|rank")


def proposed_labels(table: Table, roles: dict[int, Role]) -> list[int]:
    """Return the codes and texts in which nearly all rows differ, from left to right."""
    rows, labels = range(0, len(table), len(table) // _ROWS_SEEN + 1), []
    for column, role in roles.items():
        if role in (Role.CODE, Role.TEXT):
            words = [word for row in rows if (word := tidy_cell(table.cell(row, column)))]
            if len(set(words)) >= max(_NEARLY_ALL * len(words), len(rows) / 2):
                labels.append(column)
    return labels


def proposed_descriptions(
    table: Table, roles: dict[int, Role], clustered: Container[int]
) -> list[int]:
    """Return the first ten columns of words or codes that have few values and are not clustered."""
    columns = [
        column
        for column, role in roles.items()
        if role in (Role.TEXT, Role.CODE, Role.YES_NO)
        and column not in clustered
        and has_few_values(table, column)
    ]
    return columns[:_MOST_DESCRIBING_COLUMNS]


def has_few_values(table: Table, column: int, most: int = MOST_DESCRIBING_VALUES) -> bool:
    """Tell if a column has from 2 to most different values, and at least twice as many rows."""
    # The first rows rule out most columns of names, without a pass down the whole.
    if len(top_values(table, column)) > most + 5:
        return False
    return 2 <= len(distinct_words(table, column)) <= min(most, len(table) / 2)


def top_values(table: Table, column: int) -> set[str]:
    """Return the different values in a column's first rows, with any marks for a gap."""
    return {tidy_name(table.cell(row, column)).casefold() for row in range(min(len(table), 200))}


def is_row_number(table: Table, column: int) -> bool:
    """Tell if a column holds numbers under a header such as "S. No" or "Rank"."""
    return is_serial_name(table.names[column]) and (
        column not in table.mixed or tidy_cell(table.cell(0, column)).isdigit()
    )


def is_serial_name(name: str) -> bool:
    return bool(_SERIAL.fullmatch(bare_name(name)))
