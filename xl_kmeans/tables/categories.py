"""A column of words as numbers that stand for them, so that it can take part in the distance."""

from collections import Counter
from collections.abc import Container, Iterable

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.limits import MOST_CATEGORIES
from xl_kmeans.tables.cells import Floats, Kind
from xl_kmeans.tables.table import Table, tidy_name
from xl_kmeans.wording import quoted

UNSEEN = -1.0
"""Stands for a value that the fitted rows never had. It is equally far from all that they had."""

NO_VALUE = "(no value)"
"""Stands for a gap, in a category whose gaps count as a value."""

# Beside these, a mark for "no value" is a value too: NA is North America.
_COMPANIONS = {"na": {"eu", "emea", "apac", "latam"}, "-": {"+"}}


def is_category(table: Table, column: int) -> bool:
    mixed = table.mixed.get(column)
    return mixed is not None and (mixed.is_declared_category or mixed.holds_mostly(Kind.TEXT))


def commonest_spellings(words: Iterable[str]) -> dict[str, str]:
    """Return the commonest spelling of each word, by its case-folded form."""
    spellings, by_key = Counter(words), dict[str, str]()
    for word in sorted(spellings, key=lambda word: (-spellings[word], word)):
        by_key.setdefault(word.casefold(), word)
    return by_key


def distinct_words(table: Table, column: int) -> list[str]:
    """Return a column's different values in alphabetical order, each in its commonest spelling."""
    by_key = commonest_spellings(filter(None, words_of(table, column)))
    return [by_key[key] for key in sorted(by_key)]


def has_two_values(table: Table, column: int) -> bool:
    """Tell if a column has just two different values, whether they are words or numbers."""
    values = table.numbers[:, column]
    if len(np.unique(values[:200])) > 3:  # one may be NaN
        return False
    return len(distinct_words(table, column)) == 2


def categories_of(table: Table, column: int) -> list[str]:
    """Return the different values of a column that is to be clustered as a category."""
    words = distinct_words(table, column)
    if len(words) > MOST_CATEGORIES:
        raise InputError(
            f"The column {quoted(table.names[column])} has {len(words):,} different values, so it "
            f"looks like names or free text. A category can have at most {MOST_CATEGORIES}."
        )
    return words


def category_codes(table: Table, column: int, categories: list[str]) -> Floats:
    """Return each row's place among the categories, or NaN where it has none."""
    codes = {word.casefold(): float(at) for at, word in enumerate(categories)} | {"": np.nan}
    words = words_of(table, column, codes)
    by_spelling = {word: codes.get(word.casefold(), UNSEEN) for word in set(words)}
    return np.fromiter(map(by_spelling.__getitem__, words), np.float64, len(words))


def words_of(table: Table, column: int, known: Container[str] = ()) -> list[str]:
    """Return each cell as tidy text, with "" for a gap."""
    mixed, kinds = table.mixed.get(column), table.kinds(column)
    cells = mixed.cells.tolist() if mixed else table.numbers[:, column].tolist()
    if not set(map(type, cells)) <= {str, float}:
        cells = list(map(_hashable, cells))
    tidied = {cell: tidy_name(cell) for cell in set(cells)}
    words = list(map(tidied.__getitem__, cells))
    present = set(map(str.casefold, tidied.values()))
    # "None" is a fine answer to "Car?".
    values = {"none", *(mark for mark, others in _COMPANIONS.items() if others & present)}
    if mixed and mixed.is_declared_category:
        values |= present
    for row in np.flatnonzero(np.isin(kinds, (Kind.BLANK, Kind.ERROR, Kind.MISSING))).tolist():
        word = words[row].casefold()
        if kinds[row] != Kind.MISSING or not (word in values or word in known):
            words[row] = ""
    return words


def _hashable(cell: object) -> object:
    return cell if isinstance(cell, str | float) else str(cell)
