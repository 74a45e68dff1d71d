"""Gaps in a table of categories, where "no value" can be one more value and nothing is made up."""

import numpy as np

from xl_kmeans.tables.categories import NO_VALUE, UNSEEN, distinct_words, has_two_values
from xl_kmeans.tables.cells import Floats, Mask, count_across
from xl_kmeans.tables.table import Table

Categories = dict[int, list[str]]
"""The values of each category, by its place among the clustered columns."""

_MOST_LOST, _FEWEST_LOST = 0.1, 10


def with_gaps_as_values(
    table: Table, columns: list[int], categories: Categories, gaps: Mask
) -> Categories | None:
    """Return the categories with a value for their gaps, or None if rows can be left out instead.

    A yes/no column with gaps becomes a category, so that its spelling makes no difference.
    """
    rows = len(table) if table.not_data is None else int((~table.not_data).sum())
    can_stay = _has_half(gaps)

    def loses_many(places: list[int]) -> bool:
        lost = int((gaps[:, places].any(axis=1) & can_stay).sum())
        return lost >= _FEWEST_LOST and lost > _MOST_LOST * rows

    every = list(range(len(columns)))
    if not loses_many(every):
        return None
    places = [at for at in every if at in categories or has_two_values(table, columns[at])]
    if 2 * len(places) <= len(columns) or not loses_many(places):
        return None
    found = dict(categories)
    for at in places:
        if (gaps[:, at] & can_stay).any():
            words = categories.get(at) or distinct_words(table, columns[at])
            found[at] = words if NO_VALUE in words else [*words, NO_VALUE]
    return dict(sorted(found.items()))


def code_gaps(values: Floats, categories: Categories) -> None:
    """Give gaps any code that the categories have for them, in rows with half their values."""
    if not any(NO_VALUE in words for words in categories.values()):
        return
    gaps = np.isnan(values)
    can_stay = _has_half(gaps)
    for at, words in categories.items():
        values[gaps[:, at] & can_stay, at] = words.index(NO_VALUE) if NO_VALUE in words else UNSEEN


def _has_half(gaps: Mask) -> Mask:
    return np.asarray(2 * count_across(gaps) <= gaps.shape[1])
