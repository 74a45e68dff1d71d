"""Every word of many texts, as arrays.

Chinese has a pair of letters for each character, and millions of different ones. So a pair is only
a number until it has proved common enough to keep.
"""

import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.analysis.text.words import PAUSE, is_unspaced, letters_of, pieces_of, words_of
from xl_kmeans.errors import InputError
from xl_kmeans.tables.cells import Mask, Positions

MOST_WORDS, MOST_DIFFERENT_WORDS = 20_000_000, 4_000_000
WORDS_KEPT, PAIRS_KEPT = 200_000, 50_000

_BATCH_CHARACTERS = 2_000_000
_FIRST_PAIR = 2**32
_MIXER = np.uint64(0x9E3779B97F4A7C15)

Codes = NDArray[np.int64]
"""A word's number; or for a pair, _FIRST_PAIR times its first letter's, plus its second's."""


class Tokens(NamedTuple):
    """The words of some texts, in order."""

    words: list[str]
    """The distinct ones, in lower case."""
    places: Positions
    """Each token's place among the words."""
    rows: Positions
    """The text that each token is in."""
    ends_clause: Mask
    is_complete: bool = True
    """No word was left out for being rare."""

    @classmethod
    def of(cls, texts: Sequence[str], only: Sequence[str] | None = None) -> "Tokens":
        """Read the texts, keeping only the given words, or else the commonest words and pairs."""
        reader = _Reader()
        batches = [reader.read(rows, parts) for rows, parts in _batches(texts)]
        distinct, uses = np.unique(
            np.concatenate([each[0] for each in batches]), return_counts=True
        )
        if only is None:
            kept = reader.commonest(distinct, uses)
        else:
            kept = np.intersect1d(distinct, reader.codes_of(only), assume_unique=True)
        places, rows, ends_clause = zip(*(_among(kept, *each) for each in batches), strict=True)
        return cls(
            reader.spell(kept),
            np.concatenate(places),
            np.concatenate(rows),
            np.concatenate(ends_clause),
            len(kept) == len(distinct),
        )

    def without(self, dropped: Mask) -> "Tokens":
        if not dropped.any():
            return self
        kept = ~dropped
        return self._replace(
            places=self.places[kept],
            rows=self.rows[kept],
            ends_clause=_clause_ends(self.ends_clause, kept),
        )


class _Reader:
    """Numbers the words, and the letters of unspaced scripts, as it meets them."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count(1).__next__, {PAUSE: 0})
        self._total = 0

    def read(self, rows: list[int], texts: list[str]) -> tuple[Codes, Positions, Mask]:
        """Return each token's code, its row, and whether it ends a clause."""
        # Texts are only cut at spaces. Each distinct piece is then taken apart once.
        pieces: dict[str, int] = defaultdict(count().__next__)
        every, counts = array("i"), []
        for text in texts:
            cut = [*pieces_of(text), PAUSE]
            every.extend(map(pieces.__getitem__, cut))
            counts.append(len(cut))
        inner, bounds = self._take_apart(list(pieces))
        lengths = np.diff(bounds)[every]
        shifts = np.repeat(bounds[1:][every] - np.cumsum(lengths), lengths)
        numbers = inner[np.arange(len(shifts)) + shifts]
        owners = np.repeat(np.repeat(np.array(rows, np.int32), np.array(counts, int)), lengths)

        is_letter, numbers = numbers < 0, np.abs(numbers).astype(np.int64)
        starts_pair = is_letter & np.roll(is_letter, -1)
        codes = np.where(starts_pair, numbers * _FIRST_PAIR + np.roll(numbers, -1), numbers)
        is_token = starts_pair | ((numbers > 0) & ~np.roll(starts_pair, 1))
        self._total += int(is_token.sum())
        if self._total > MOST_WORDS or len(self._numbers) > MOST_DIFFERENT_WORDS:
            raise InputError(
                f"The limit for text is {MOST_WORDS:,} words, of which {MOST_DIFFERENT_WORDS:,} "
                "may differ. In a script with no spaces, each character counts as a word."
            )
        return codes[is_token], owners[is_token], _clause_ends(numbers == 0, is_token)

    def commonest(self, codes: Codes, uses: Positions) -> Codes:
        """Return the words and pairs to keep, out of these sorted ones."""
        words = int(np.searchsorted(codes, _FIRST_PAIR))
        return np.append(
            self._best(codes[:words], uses[:words], WORDS_KEPT),
            self._best(codes[words:], uses[words:], PAIRS_KEPT),
        )

    def codes_of(self, words: Sequence[str]) -> Codes:
        found = []
        for word in words:
            code = 0
            for part in letters_of(word) if is_unspaced(word) else [word]:
                code = code * _FIRST_PAIR + self._numbers[part]
            found.append(code)
        return np.unique(np.array(found, np.int64))

    def spell(self, codes: Codes) -> list[str]:
        words = ["", *list(self._numbers)[1:]]
        return [words[code // _FIRST_PAIR] + words[code % _FIRST_PAIR] for code in codes.tolist()]

    def _take_apart(self, pieces: list[str]) -> tuple[Positions, Positions]:
        """Return the numbers in all pieces, negative for letters, and where each piece's begin."""
        number = self._numbers.__getitem__
        inner, bounds, runs = array("i"), [0], []
        for piece in pieces:
            for word in words_of(piece):
                if is_unspaced(word):
                    runs.append(len(inner))
                    inner.extend(map(number, letters_of(word)))
                    runs.append(len(inner))
                    inner.append(0)  # no pair spans two runs
                else:
                    inner.append(number(word))
            bounds.append(len(inner))
        is_edge = np.zeros(len(inner), bool)
        is_edge[runs] = True
        numbers = np.array(inner, np.int32)
        return np.where(np.logical_xor.accumulate(is_edge), -numbers, numbers), np.array(bounds)

    def _best(self, codes: Codes, uses: Positions, most: int) -> Codes:
        if len(codes) <= most:
            return codes
        fewest = np.partition(uses, -most)[-most]
        sure, tied = codes[uses > fewest], codes[uses == fewest]
        # The numbers follow the order of the rows, so hashes of the spellings settle ties.
        spellings = (word.encode() for word in self._numbers)
        hashes = np.fromiter(
            (zlib.crc32(each) << 32 | zlib.adler32(each) for each in spellings), np.uint64
        )
        ranks = (hashes[tied // _FIRST_PAIR] * _MIXER + hashes[tied % _FIRST_PAIR]) * _MIXER
        wanted = most - len(sure)
        return np.sort(np.append(sure, tied[np.argpartition(ranks, wanted - 1)[:wanted]]))


def _batches(texts: Sequence[str]) -> Iterator[tuple[list[int], list[str]]]:
    """Yield rows and their texts, a few at a time, which bounds the memory for their pieces."""
    rows: list[int] = []
    parts: list[str] = []
    size = 0
    for row, text in enumerate(texts):
        for start in range(0, len(text), _BATCH_CHARACTERS):
            if size >= _BATCH_CHARACTERS:
                yield rows, parts
                rows, parts, size = [], [], 0
            rows.append(row)
            parts.append(text[start : start + _BATCH_CHARACTERS])
            size += len(parts[-1])
    yield rows, parts


def _among(
    kept: Codes, codes: Codes, rows: Positions, ends_clause: Mask
) -> tuple[Positions, Positions, Mask]:
    """Return the tokens whose codes are kept, with their places among those."""
    places = np.searchsorted(kept, codes).astype(np.int32)
    is_kept = np.append(kept, -1)[places] == codes
    return places[is_kept], rows[is_kept], _clause_ends(ends_clause, is_kept)


def _clause_ends(ends_clause: Mask, is_kept: Mask) -> Mask:
    """Mark the kept tokens that end a clause, themselves or through a dropped token after them."""
    clauses = (np.cumsum(ends_clause, dtype=np.int32) - ends_clause)[is_kept]
    return np.asarray(np.diff(clauses, append=-1) != 0)
