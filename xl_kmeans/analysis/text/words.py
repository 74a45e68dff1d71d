"""Cuts texts into words, in any script."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np
import regex

from xl_kmeans.tables.cells import Mask, Positions

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED_RUN = regex.compile(rf"[{_UNSPACED}]+")
# C++ and C# keep their signs, but "salt+pepper" is two words.
_WORD = regex.compile(
    rf"[{_UNSPACED}]+|(?!\p{{M}})[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+(?:(?:\+\+|#)(?![\p{{L}}\p{{N}}]))?"
    r"|(?![\xa9\xae\u2122])\p{Extended_Pictographic}",
    regex.V1,
)
_TAG = re.compile(r"</?[a-z][^<>]{0,200}>", re.I)
_NOT_PROSE = re.compile(
    r"(?:https?://|www\.).+|(?<![\w.+-])[\w.+-]+@[\w.-]+|(?<=\w)['\u2019][dm]\b"
)
# In other scripts, a mark makes another letter.
_ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}]\p{Mn}*)\p{Mn}")


class Tokens(NamedTuple):
    """Every word of some texts, in order."""

    words: list[str]
    """The distinct ones, in lower case."""
    places: Positions
    """Of each token among the words."""
    rows: Positions
    """Whose each token is."""

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Tokens":
        """Texts are only cut at spaces. Each distinct piece is then taken apart once."""
        pieces: dict[str, int] = defaultdict(count().__next__)
        cut = [
            np.fromiter(map(pieces.__getitem__, each), np.int32, len(each))
            for each in map(_pieces, texts)
        ]
        words: dict[str, int] = defaultdict(count().__next__)
        parts = list(map(_words_of, pieces))
        inner = np.fromiter(map(words.__getitem__, chain.from_iterable(parts)), np.int32)
        sizes = np.fromiter(map(len, parts), np.intp)
        every = np.concatenate([*cut, np.zeros(0, np.int32)])
        lengths = sizes[every]
        shifts = np.repeat(np.cumsum(sizes)[every] - np.cumsum(lengths), lengths)
        rows = np.repeat(np.arange(len(cut), dtype=np.int32), np.fromiter(map(len, cut), np.intp))
        return cls(list(words), inner[np.arange(len(shifts)) + shifts], np.repeat(rows, lengths))

    def without(self, dropped: Mask) -> "Tokens":
        return Tokens(self.words, self.places[~dropped], self.rows[~dropped])


def words_in(text: str) -> list[str]:
    return [word for piece in _pieces(text) for word in _words_of(piece)]


def _pieces(text: str) -> list[str]:
    text = _TAG.sub(" ", text) if "<" in text else text
    return (html.unescape(text) if "&" in text else text).split()


def _words_of(piece: str) -> list[str]:
    """Web and email addresses are passed over."""
    bare_piece = piece.strip(',.;:!?()"\u201c\u201d')
    if bare_piece.isascii() and bare_piece.isalnum():
        return ["i.t." if bare_piece == "IT" else bare_piece.lower()]  # not the stop word
    piece = _NOT_PROSE.sub(" ", unicodedata.normalize("NFKC", piece).lower())
    words: list[str] = _WORD.findall(piece)
    return words if piece.isascii() else [part for word in words for part in _pairs(word)]


def _pairs(word: str) -> Iterable[str]:
    """With no spaces to go by, each two characters in a row stand for a word."""
    if word.isascii() or not _UNSPACED_RUN.match(word):
        return [word]
    letters = regex.findall(r"\X", word)
    return ["".join(letters[at : at + 2]) for at in range(max(1, len(letters) - 1))]


@lru_cache(maxsize=2**16)
def bare(word: str) -> str:
    """So that "café" and "cafe" are one word."""
    if word.isascii():
        return word
    return unicodedata.normalize(
        "NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word.casefold()))
    )
