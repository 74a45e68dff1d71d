"""Cuts texts into words, in any script."""

import html
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED_RUN = regex.compile(rf"[{_UNSPACED}]+")
# C++ and C# keep their signs, but "salt+pepper" is two words.
_WORD = regex.compile(
    rf"[{_UNSPACED}]+|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+(?:(?:\+\+|#)(?![\p{{L}}\p{{N}}]))?",
    regex.V1,
)
# The same for plain ASCII, on which it is several times as quick.
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:(?:\+\+|#)(?![a-z0-9]))?")
_NOT_PROSE = re.compile(
    r"</?[a-z][^<>]{0,200}>|(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+|(?<=\w)['\u2019][dm]\b"
)
_HINTS = "<", "://", "www.", "@", "'", "\u2019"
# In other scripts, a mark makes another letter.
_ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}]\p{Mn}*)\p{Mn}")


def words_in(text: str) -> list[str]:
    """In lower case. Web addresses and HTML tags are passed over."""
    if "&" in text:
        text = html.unescape(text)
    text = (text if text.isascii() else unicodedata.normalize("NFKC", text)).lower()
    if any(hint in text for hint in _HINTS):
        text = _NOT_PROSE.sub(" ", text)
    if text.isascii():
        return _ASCII_WORD.findall(text)
    words: list[str] = _WORD.findall(text)
    return (
        [piece for word in words for piece in _pairs(word)] if _UNSPACED_RUN.search(text) else words
    )


def _pairs(word: str) -> Iterable[str]:
    """With no spaces to go by, each two characters in a row stand for a word."""
    if not _UNSPACED_RUN.match(word):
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
