"""Passages that many texts repeat word for word, such as disclaimers, signatures and templates.

Left in, they would make a cluster of the texts that happen to carry them.
"""

import zlib

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.analysis.text.tokens import Tokens
from xl_kmeans.tables.cells import Mask

_RUN, _FEWEST_TEXTS, _FEWEST_LEFT = 6, 3, 8
_ROW_BITS = np.uint64(18)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Boilerplate:
    """Finds repeated passages. The texts of the first call decide which passages those are."""

    def __init__(self) -> None:
        self._repeated: NDArray[np.uint64] | None = None
        self.example: str | None = None
        self.texts = 0
        """How many texts of the first call lost a passage."""

    def find(self, tokens: Tokens) -> Mask:
        words, places, rows = tokens.words, tokens.places, tokens.rows
        codes = np.array([zlib.crc32(word.encode()) + 1 for word in words], np.uint64)[places]
        runs = np.zeros(max(0, len(codes) - _RUN + 1), np.uint64)
        for step in range(_RUN):
            runs += codes[step : step + len(runs)]
            runs *= _MIXER
        starts = np.flatnonzero(rows[: len(runs)] == rows[_RUN - 1 :])
        every, runs = runs, runs[starts]
        if self._repeated is None:
            # With its text in its last bits, one sort brings each run's different texts together.
            pairs = np.sort(runs >> _ROW_BITS << _ROW_BITS | rows[starts].astype(np.uint64))
            uses = pairs[np.diff(pairs, prepend=~pairs[:1]) != 0] >> _ROW_BITS
            self._repeated = np.unique(
                uses[_FEWEST_TEXTS - 1 :][uses[_FEWEST_TEXTS - 1 :] == uses[: 1 - _FEWEST_TEXTS]]
            )
        runs >>= _ROW_BITS
        found, repeated = np.zeros(len(places), bool), np.append(self._repeated, ~np.uint64(0))
        starts = starts[repeated[np.searchsorted(repeated, runs)] == runs]
        for step in range(_RUN):
            found[starts + step] = True
        # Where little else is left, the passage is what the text is about.
        own = np.bincount(rows, ~found)
        found &= (own >= _FEWEST_LEFT)[rows]
        # An opening is most often the complaint, and a signature or a disclaimer comes last.
        opening = np.cumsum(~found)
        firsts = np.searchsorted(rows, np.arange(len(own)))[rows]
        found &= (opening > opening[firsts]) | ~found[firsts]
        if self.example is None:
            kept = starts[found[starts] & found[starts + _RUN - 1]]
            # The one with the lowest hash, so that the order of the rows does not choose.
            first = kept[np.argmin(every[kept])] if len(kept) else len(places)
            self.example = " ".join(words[at] for at in places[first : first + _RUN])
            self.texts = int(np.count_nonzero(np.bincount(rows, found)))
        return found
