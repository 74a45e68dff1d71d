"""Which columns hold the free text to cluster, where the user names none."""

import re
from collections.abc import Container

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.tables.cells import Kind
from xl_kmeans.tables.free_text import count_words
from xl_kmeans.tables.planning.roles import result_columns
from xl_kmeans.tables.table import Table

_TEXTS_SEEN, _WORDS_IN_FREE_TEXT = 500, 2.5
_NOT_FREE_TEXT = re.compile(
    r"(?:.*[ _])?(?:timestamp|time|date|name|customer|author|agent|e-?mail|address|url|by|who)",
    re.I,
)
_FREE_TEXT = re.compile(
    r".*(?:text|comment|descr|answer|response|feedback|review|message|body|remark|\?).*", re.I
)


def free_text_columns(table: Table, taken: Container[int | None]) -> list[int]:
    """Return the columns of several words that seldom repeat or are headed as text.

    If there is none, return the likeliest column of words.
    """
    ranks, wordy, results = {}, [], set(result_columns(table.names))
    for column, mixed in sorted(table.mixed.items()):
        if column in taken or column in results or not mixed.holds_mostly(Kind.TEXT):
            continue
        texts = list(map(str, mixed.cells[mixed.kinds == Kind.TEXT]))
        # Sorted, so that the order of the rows cannot sway the choice.
        distinct, name = sorted(set(texts)), table.names[column]
        sample = distinct[:: len(distinct) // _TEXTS_SEEN + 1]
        length = float(np.mean(list(map(count_words, sample))))
        joined = "".join(each[:400] for each in sample)
        is_code = sum(map(str.isdigit, joined)) > sum(map(str.isalpha, joined))
        is_possible = not is_code and not (_NOT_FREE_TEXT.fullmatch(name) and length < 6)
        is_named = bool(_FREE_TEXT.fullmatch(name))
        seldom_repeats = 2 * len(distinct) > len(texts)
        ranks[column] = is_possible, is_named, length
        if is_possible and length >= _WORDS_IN_FREE_TEXT and (is_named or seldom_repeats):
            wordy.append(column)
    if not ranks:
        raise InputError("There is no column of text to cluster.")
    return wordy or [max(ranks, key=lambda column: ranks[column])]
