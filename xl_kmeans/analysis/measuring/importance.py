"""How much each clustered column counts in the distance."""

from collections.abc import Mapping

import numpy as np

from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.errors import InputError
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import listed, quoted


def importance_by_column(
    table: Table, columns: list[int], given: Mapping[str, float] | None
) -> Floats | None:
    """Return the importance of each clustered column, or None if they all count alike."""
    if given is None:
        return None
    found: dict[int, float] = {}
    for name, importance in given.items():
        for column in table.find(name):
            if column not in columns:
                clustered = listed([table.names[each] for each in columns], 12)
                raise InputError(
                    f"importance names {quoted(table.names[column])}, which is not clustered on. "
                    f"Add it to columns, or name one of {clustered}."
                )
            if found.setdefault(column, importance) != importance:
                raise InputError(f"importance names {quoted(table.names[column])} twice.")
    by_column = np.array([found.get(column, 1.0) for column in columns])
    return None if len(columns) == 1 or (by_column == 1).all() else by_column


def stretch_for(importance: Floats, is_manhattan: bool) -> Floats:
    """Return the factor on a scaled column that equals so many copies of it."""
    return importance if is_manhattan else np.sqrt(importance)
