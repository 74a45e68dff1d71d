"""The short phrases of a text that could name its theme. None is cut off from its negation."""

from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple

import regex

from xl_kmeans.analysis.text.negation import NEGATIONS
from xl_kmeans.analysis.text.terms import Vocabulary
from xl_kmeans.analysis.text.words import (
    UNSPACED,
    bare,
    is_unspaced,
    letters_of,
    without_markup,
    words_in,
)

_MOST_WORDS, MOST_CHARACTERS = 8, 42
# A long clause is read beyond where its last phrase starts, in case a negation follows.
_LAST_START, _WORDS_OF_A_CLAUSE, _CHARACTERS_OF_A_TEXT = 20, 36, 3_000

_LETTERS = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+"
_WORD = regex.compile(
    rf"[{UNSPACED}]+|(?!\p{{M}}){_LETTERS}(?:(?:['\u2019/&-]|\.(?!\p{{Lu}})){_LETTERS})*(?:\+\+|#|%)?"
    r"|(?![\xa9\xae\u2122])\p{Extended_Pictographic}",
    regex.V1,
)
_BETWEEN_CLAUSES = regex.compile(
    r"(?:https?://|www\.)\S+|(?<!\S)\S+@\S+|[.,:](?!\w)|(?-i:(?<=\p{Ll})\.(?=\p{Lu}))|,(?!\d)|\s-+\s"
    r'|[\n;!?()\[\]|"\u201c\u201d\u2013\u2014\u2022\u2026\u3001\u3002\uff01\uff0c\uff1a\uff1b\uff1f]'
    r"|\s(?:but|pero|aber|maar|because|although)\s",
    regex.I,
)
_AND = frozenset({"and", "y", "et", "und", "e"})
# Common words that a phrase would be the poorer without, as in "too late" and "would not buy".
_OPENERS = frozenset({"too", "only", "more", "less", "few", "trop", "troppo", "zu", "te"})
_CLOSERS = frozenset({"up", "down", "out", "off", "well", "enough"})
_AUXILIARIES = frozenset({"do", "does", "did", "will", "would", "can", "could", "should"})
# Negations in languages that have no stop words here. No list removes them from the terms.
_OTHER_NEGATIONS = frozenset(
    {"не", "нет", "без", "ikke", "inte", "tidak", "δεν", "नहीं", "안", "못"}
)
_UNSPACED_NEGATION = regex.compile("[不没沒未无無]|ない|なか|ませ|ไม่")


class Phrase(NamedTuple):
    """What a phrase says, however it is worded."""

    terms: tuple[int, ...]
    """Their places in the vocabulary, in rising order."""
    is_negated: bool


class Word(NamedTuple):
    plain: str
    terms: tuple[int, ...]
    """A common word has none, and one like "next-day" has several."""
    is_negation: bool


class Clause(NamedTuple):
    text: str
    words: list[Word]
    spans: list[tuple[int, int]]
    """Where each word starts and stops in the text."""
    is_ignored: list[bool]
    """Whether the user has asked to ignore each word."""
    negated_from: int
    """The first word that a negation may bear on. It may bear on all that follow."""

    def uses(self) -> Iterator[tuple[int, bool]]:
        """Yield each term, and whether it may be negated."""
        for at, word in enumerate(self.words):
            for term in word.terms:
                yield term, at >= self.negated_from

    def phrases(self, usable: set[int]) -> Iterator[tuple[Phrase, str, bool]]:
        """Yield each phrase of usable terms, its wording, and whether it is the whole clause."""
        count = len(self.words)
        for first in range(count if count < _WORDS_OF_A_CLAUSE else _LAST_START):
            may_open = self._may_open(first)
            if (first and not may_open) or self.words[first].plain in _AND:
                continue
            terms: set[int] = set()
            is_negated = False
            for last in range(first, min(count, first + _MOST_WORDS)):
                word, start, stop = self.words[last], self.spans[first][0], self.spans[last][1]
                is_long = last > first and stop - start > MOST_CHARACTERS
                is_unusable = self.is_ignored[last] or not usable.issuperset(word.terms)
                if is_long or (is_unusable and not word.is_negation):
                    break
                terms.update(usable.intersection(word.terms))
                is_negated |= word.is_negation
                is_last = last == count - 1
                is_whole = first == 0 and is_last
                may_close = is_last or bool(word.terms) or word.plain in _CLOSERS
                is_complete = is_whole or (may_open and may_close)
                if terms and is_complete and (is_negated or last < self.negated_from):
                    wording = self.text[start:stop]
                    yield Phrase(tuple(sorted(terms)), is_negated), wording, is_whole

    def _may_open(self, at: int) -> bool:
        word = self.words[at]
        if word.plain in _AUXILIARIES:
            return any(each.is_negation for each in self.words[at + 1 : at + 2])
        return bool(word.terms) or word.is_negation or word.plain in _OPENERS


class ClauseReader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._known: dict[str, Word] = {}
        self._negations = _OTHER_NEGATIONS.union(*NEGATIONS.values())
        if vocabulary.language == "portuguese":
            self._negations -= {"no"}  # "in the"

    def clauses(self, text: str, characters: int) -> list[Clause]:
        """Return a text's first clauses, until they have so many characters."""
        found = []
        for part in _BETWEEN_CLAUSES.splititer(without_markup(text[:_CHARACTERS_OF_A_TEXT])):
            found.append(self._clause(" ".join(part.split())))
            characters -= len(part)
            if characters <= 0:
                break
        return found

    def _clause(self, text: str) -> Clause:
        every = (span for match in _WORD.finditer(text) for span in _spans(match[0], match.start()))
        spans = list(islice(every, _WORDS_OF_A_CLAUSE))
        words = [self._word(text[start:stop]) for start, stop in spans]
        negated_from = next((at for at, word in enumerate(words) if word.is_negation), len(words))
        if negated_from < len(words):
            # Back to the subject, since a negation may follow its word: "funktioniert nicht".
            while negated_from and words[negated_from - 1].plain not in _AND:
                negated_from -= 1
        is_ignored = self._vocabulary.own_stop_words_in([word.plain for word in words])
        return Clause(text, words, spans, is_ignored, negated_from)

    def _word(self, written: str) -> Word:
        if written not in self._known:
            parts = list(map(bare, words_in(written)))
            is_negation = bool(_UNSPACED_NEGATION.search(written)) or (
                "-" not in written and not self._negations.isdisjoint(parts)
            )
            terms = self._vocabulary.terms_of(parts)
            self._known[written] = Word(bare(written.lower()), terms, is_negation)
        return self._known[written]


def _spans(word: str, start: int) -> list[tuple[int, int]]:
    """Return where a word is, or each pair of letters of an unspaced run."""
    if not is_unspaced(word):
        return [(start, start + len(word))]
    edges = list(accumulate(map(len, letters_of(word)), initial=start))
    return list(zip(edges, edges[2:], strict=False)) or [(start, edges[-1])]
