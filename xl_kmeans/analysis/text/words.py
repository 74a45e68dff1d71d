"""Cuts a text into words, in any script."""

import html
import re
import unicodedata
from functools import lru_cache

import regex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""The scripts that put no spaces between words."""
PAUSE = ","
"""Stands among words wherever a clause ends."""

_UNSPACED_LETTER = regex.compile(rf"[{UNSPACED}]")
_MARK = regex.compile(r"[\p{M}\u0e33\u0eb3]")
_LETTER = regex.compile(r"\X")
# C++ and C# keep their signs, but "salt+pepper" is two words.
_WORD = regex.compile(
    rf"[{UNSPACED}]+|(?!\p{{M}})[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+(?:(?:\+\+|#)(?![\p{{L}}\p{{N}}]))?"
    r"|(?![\xa9\xae\u2122])\p{Extended_Pictographic}|,",
    regex.V1,
)
_TAG = re.compile(r"</?[a-z][^<>]{0,200}>", re.I)
_NOT_FREE_TEXT = re.compile(
    r"(?:https?://|www\.).+|(?<![\w.+-])[\w.+-]+@[\w.-]+|(?<=\w)['\u2019][dm]\b"
)
_SIGN_OF_NOT_FREE_TEXT = re.compile(r"://|www\.|[@'\u2019]")
_CONTRACTED_NOT = re.compile(r"(?:\b(?:ca|wo|sha|ai))?n['\u2019]t\b")
_CONTRACTED_NE = re.compile(r"^n['\u2019](?=\w)")
_CLAUSE_ENDS = (*",.;:!?)-\u2013\u2014", '."')
# In other scripts, a mark makes another letter.
_ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}]\p{Mn}*)\p{Mn}")


def words_in(text: str) -> list[str]:
    """Return the words of a text, in lower case."""
    found = (word for piece in pieces_of(text) for word in words_of(piece) if word != PAUSE)
    return [part for word in found for part in _pairs(word)]


def without_markup(text: str) -> str:
    text = _TAG.sub(" ", text) if "<" in text else text
    return html.unescape(text) if "&" in text else text


def pieces_of(text: str) -> list[str]:
    """Cut a text at its spaces. The end of a line ends a clause."""
    return without_markup(text).replace("\n", f" {PAUSE} ").split()


def words_of(piece: str) -> list[str]:
    """Return the words, pauses and runs of an unspaced script in a piece. Addresses have none."""
    bare_piece = piece.strip(',.;:!?()"\u201c\u201d')
    if bare_piece.isascii() and bare_piece.isalnum():
        words = ["i.t." if bare_piece == "IT" else bare_piece.lower()]  # not the stop word
    else:
        plain = unicodedata.normalize("NFKC", piece).lower()
        if _SIGN_OF_NOT_FREE_TEXT.search(plain):
            plain = _NOT_FREE_TEXT.sub(" ", plain)
            plain = _CONTRACTED_NE.sub("ne ", _CONTRACTED_NOT.sub(" not", plain))
        words = _WORD.findall(plain)
    if piece.endswith(_CLAUSE_ENDS):
        words.append(PAUSE)
    return words


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(_UNSPACED_LETTER.match(word))


def letters_of(run: str) -> str | list[str]:
    """Return the letters of a run, each with its marks."""
    return list(_LETTER.findall(run)) if _MARK.search(run) else run


def _pairs(word: str) -> list[str]:
    """Return a word, or for an unspaced script each two letters in a row."""
    if not is_unspaced(word):
        return [word]
    letters = letters_of(word)
    return ["".join(letters[at : at + 2]) for at in range(max(1, len(letters) - 1))]


@lru_cache(maxsize=2**16)
def bare(word: str) -> str:
    """Drop case and accents, so that "café" and "cafe" are one word."""
    if word.isascii():
        return word
    return unicodedata.normalize(
        "NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word.casefold()))
    )
