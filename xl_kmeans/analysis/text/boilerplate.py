"""Passages that many texts repeat word for word, such as disclaimers, signatures and templates.

Left in, they would make a cluster of the texts that happen to carry them.
"""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.tables.cells import Mask, Positions

_RUN, _FEWEST_TEXTS, _FEWEST_LEFT = 6, 3, 8
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Boilerplate:
    """The first texts that it is shown decide which passages those are."""

    def __init__(self) -> None:
        self._repeated: NDArray[np.uint64] | None = None

    def find(self, words: list[str], tokens: NDArray[Any], rows: Positions) -> Mask:
        """tokens are places among the words, text after text; rows says whose each is."""
        codes = np.array([zlib.crc32(word.encode()) + 1 for word in words], np.uint64)[tokens]
        starts = np.flatnonzero(rows[: 1 - _RUN] == rows[_RUN - 1 :])
        runs = np.zeros(len(starts), np.uint64)
        for step in range(_RUN):
            runs = (runs + codes[starts + step]) * _MIXER
        if self._repeated is None:
            order = np.lexsort((rows[starts], runs))
            is_new_text = np.diff(rows[starts][order], prepend=-1) != 0
            distinct, firsts = np.unique(runs[order], return_index=True)
            is_new_text[firsts] = True
            texts = np.add.reduceat(is_new_text, firsts, dtype=np.intp) if len(firsts) else firsts
            self._repeated = distinct[texts >= _FEWEST_TEXTS]
        found = np.zeros(len(tokens), bool)
        starts = starts[np.isin(runs, self._repeated)]
        for step in range(_RUN):
            found[starts + step] = True
        # Where little else is left, the passage is what the text is about.
        return np.asarray(found & (np.bincount(rows, ~found) >= _FEWEST_LEFT)[rows])
