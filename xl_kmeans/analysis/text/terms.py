"""Counts the terms of texts. A term is a word's stem, and is shown in its commonest spelling."""

import re
from collections import Counter
from itertools import chain
from typing import Any

import numpy as np
import Stemmer
from scipy import sparse

from xl_kmeans.analysis.text.boilerplate import Boilerplate
from xl_kmeans.analysis.text.negation import NEGATED, NEGATIONS, negated
from xl_kmeans.analysis.text.stop_words import STOP_WORDS
from xl_kmeans.analysis.text.tokens import Tokens
from xl_kmeans.analysis.text.words import bare, words_in
from xl_kmeans.settings.text import LANGUAGES
from xl_kmeans.tables.cells import Mask
from xl_kmeans.wording import counted, listed, quoted

Matrix = Any
"""Sparse, with a row for each text."""

_SIGNS_OF_A_LANGUAGE, _FEWEST_FOR_A_THEME = 3, 5
# In a longer text, a negation is one detail among many.
_WORDS_IN_A_COMMENT = 50
# The word itself stays, for its topic, so its negation must outweigh it.
_USES_OF_A_NEGATION = 4
_ANY_STOP_WORD = frozenset[str]().union(*STOP_WORDS.values())
_ANY_NEGATION = frozenset[str]().union(*NEGATIONS.values())
_OTHER_ALPHABET = re.compile("[\u0370-\u0dff]")


class Vocabulary:
    def __init__(
        self,
        texts: list[str],
        language: str,
        stop_words: tuple[str, ...],
        drops_boilerplate: bool = True,
    ) -> None:
        phrases = [list(map(bare, words_in(each))) for each in stop_words]
        self._phrases = [each for each in phrases if len(each) > 1]
        self._boilerplate = Boilerplate() if drops_boilerplate else None
        tokens = Tokens.of(texts)
        self._words_kept = None if tokens.is_complete else tokens.words
        tokens = self._without_passages(tokens)
        words, counts = tokens.words, _word_counts(tokens, len(texts))
        self._is_auto = language == "auto"
        self._are_present: Any = None
        self._other_languages: dict[str, int] = {}
        common = _listed_in(STOP_WORDS, words)
        self.language = _commonest_language(words, counts, common) if self._is_auto else language
        uses, is_foreign = counts.sum(axis=0), [bool(_OTHER_ALPHABET.match(word)) for word in words]
        self._is_unknown = (
            self._is_auto
            and not stop_words
            and 2 * uses[np.array(is_foreign, bool)].sum() > uses.sum()
        )
        self._ignored = set(self._stems([each[0] for each in phrases if len(each) == 1]))
        if self.language != "none":
            texts_in = np.bincount(self._languages(counts, common), minlength=len(LANGUAGES))
            self._other_languages = {
                LANGUAGES[at]: int(texts_in[at])
                for at in np.flatnonzero(texts_in >= max(_FEWEST_FOR_A_THEME, 0.02 * len(texts)))
                if LANGUAGES[at] != self.language
            }
        counts, words, stems = self._terms_in(tokens, counts, common)
        spellings = _spellings(counts, words, stems)
        self._places = {stem: at for at, stem in enumerate(sorted(spellings))}
        self.terms = [spellings[stem] for stem in self._places]
        self._stems_by_place = list(self._places)
        self.counts = self._by_term(counts, stems)

    @property
    def notes(self) -> list[str]:
        notes, found = [], self._boilerplate
        if found and found.texts:
            notes.append(
                f"Ignored passages that recur word for word, such as {quoted(found.example)}, in "
                f"{counted(found.texts, 'text')}. To count them, use boilerplate=keep."
            )
        if self._other_languages:
            others = [f"{n:,} in {name.title()}" for name, n in self._other_languages.items()]
            notes.append(
                f"The texts are mainly in {self.language.title()}, with about {listed(others)}. "
                "Texts in another language tend to form a theme of their own, whatever their topic."
            )
        if self._is_unknown:
            notes.append(
                "The language is not one whose common words and endings are known. Add "
                "its commonest words to stop_words."
            )
        return notes

    def count(self, texts: list[str]) -> tuple[Matrix, Any]:
        """Count the known terms in new texts, and mark the texts with any word that counts."""
        tokens = self._without_passages(Tokens.of(texts, self._words_kept))
        common = _listed_in(STOP_WORDS, tokens.words)
        counts, _, stems = self._terms_in(tokens, _word_counts(tokens, len(texts)), common)
        return self._by_term(counts, stems), np.diff(counts.indptr) > 0

    def terms_of(self, words: list[str]) -> tuple[int, ...]:
        """Return the places of the terms among some words, with -1 for a word that is unknown."""
        common = STOP_WORDS.get(self.language, frozenset())
        found = []
        for word, stem in zip(words, self._stems(words), strict=True):
            if stem in self._places:
                if word not in common or word in _ANY_NEGATION:
                    found.append(self._places[stem])
            elif not (word in _ANY_STOP_WORD or word in _ANY_NEGATION or word.isdigit()):
                found.append(-1)
        return tuple(found)

    def negation_of(self, term: int) -> int:
        """Return the place of the term that negates another, or -1."""
        return self._places.get(NEGATED + self._stems_by_place[term], -1) if term >= 0 else -1

    def own_stop_words_in(self, words: list[str]) -> list[bool]:
        """Tell which of some words in a row the user has asked to ignore."""
        found = [False] * len(words)
        if self._ignored:
            found = [stem in self._ignored for stem in self._stems(words)]
        for phrase in self._phrases:
            for at in range(len(words)):
                if words[at : at + len(phrase)] == phrase:
                    found[at : at + len(phrase)] = [True] * len(phrase)
        return found

    def without_own_stop_words(self, text: str) -> str:
        """Return a text without the user's stop words. A sentence model needs the common ones."""
        if not (self._ignored or self._phrases):
            return text
        tokens = Tokens.of([text])
        is_ignored = np.array([stem in self._ignored for stem in self._stems(tokens.words)], bool)
        kept = tokens.without(self._in_phrases(tokens) | is_ignored[tokens.places]).places
        return (
            text if len(kept) == len(tokens.places) else " ".join(tokens.words[at] for at in kept)
        )

    def _without_passages(self, tokens: Tokens) -> Tokens:
        """Drop the user's phrases and any boilerplate."""
        dropped = self._in_phrases(tokens)
        if self._boilerplate:
            dropped |= self._boilerplate.find(tokens)
        return tokens.without(dropped)

    def _in_phrases(self, tokens: Tokens) -> Mask:
        """Mark the tokens that are part of one of the user's phrases."""
        found = np.zeros(len(tokens.places), bool)
        if not self._phrases:
            return found
        codes = {word: at for at, word in enumerate(dict.fromkeys(chain(*self._phrases)))}
        by_word = np.array([codes.get(bare(word), -1) for word in tokens.words], np.int32)
        coded = by_word[tokens.places]
        candidates = np.flatnonzero(coded >= 0)
        for phrase in self._phrases:
            starts = candidates[candidates <= len(coded) - len(phrase)]
            for step, word in enumerate(phrase):
                starts = starts[coded[starts + step] == codes[word]]
            starts = starts[tokens.rows[starts] == tokens.rows[starts + len(phrase) - 1]]
            found[starts[:, None] + np.arange(len(phrase))] = True
        return found

    def _terms_in(
        self, tokens: Tokens, counts: Matrix, common: Any
    ) -> tuple[Matrix, list[str], list[str]]:
        """Take the stop words out of the counts, and add a column for each negated word.

        Return them with each column's spelling and stem. A text that is plainly in another
        language loses the common words of that one instead.
        """
        words, stems = tokens.words, self._stems(tokens.words)
        is_ignored = np.array(
            [stem in self._ignored or (stem.isdigit() and len(stem) < 3) for stem in stems], bool
        )
        if self.language == "none":
            counts.data[is_ignored[counts.indices]] = 0
            counts.eliminate_zeros()
            return counts, words, stems
        languages, negations = self._languages(counts, common), _listed_in(NEGATIONS, words)
        is_stop = common | is_ignored[:, None]
        comments = tokens.without((counts.sum(axis=1) > _WORDS_IN_A_COMMENT)[tokens.rows])
        entries = comments.places, languages[comments.rows]
        is_negation = (negations & ~is_ignored[:, None])[entries]
        found = negated(comments, is_negation, ~is_stop[entries] & ~is_negation)
        counts = counts - _word_counts(comments.without(~is_negation), counts.shape[0])
        counts.data[is_stop[counts.indices, np.repeat(languages, np.diff(counts.indptr))]] = 0
        counts.eliminate_zeros()

        columns: dict[tuple[str, str], int] = {}
        places = []
        for negation, target in zip(*(each.tolist() for each in found), strict=True):
            spelling = " ".join(words[comments.places[at]] for at in sorted({negation, target}))
            stem = stems[comments.places[target]]
            column = spelling, stem if target == negation else NEGATED + stem
            places.append(columns.setdefault(column, len(columns)))
        if not columns:
            return counts, words, stems
        uses = np.where(found.targets == found.negations, 1.0, _USES_OF_A_NEGATION)
        shape = counts.shape[0], len(columns)
        added = sparse.csr_array((uses, (comments.rows[found.negations], places)), shape)
        return (
            sparse.hstack([counts, added], "csr"),
            words + [spelling for spelling, _ in columns],
            stems + [stem for _, stem in columns],
        )

    def _languages(self, counts: Matrix, common: Any) -> Any:
        """Return each text's language. One common word is enough if other texts clearly use it."""
        usual = LANGUAGES.index(self.language)
        if not self._is_auto:
            return np.full(counts.shape[0], usual)
        signs = counts.sign() @ common.astype(np.float64)
        own, most = signs[:, [usual]], signs.max(axis=1, keepdims=True)
        is_plain = (signs == most) & (signs >= np.maximum(_SIGNS_OF_A_LANGUAGE, 2 * own))
        if self._are_present is None:
            self._are_present = is_plain.sum(axis=0) >= max(2, 0.01 * len(signs))
        signs = np.where(is_plain | (self._are_present & (signs > own)), signs, 0)
        return np.where(signs.any(axis=1), signs.argmax(axis=1), usual)

    def _stems(self, words: list[str]) -> list[str]:
        plain = list(map(bare, words))
        return (
            plain if self.language == "none" else Stemmer.Stemmer(self.language, 0).stemWords(plain)
        )

    def _by_term(self, counts: Matrix, stems: list[str]) -> Matrix:
        places = np.array([self._places.get(stem, -1) for stem in stems], np.int64)
        known = np.flatnonzero(places >= 0)
        shape = len(stems), len(self._places)
        merged = counts @ sparse.csr_array((np.ones(len(known)), (known, places[known])), shape)
        merged.sort_indices()
        return merged


def _spellings(counts: Matrix, words: list[str], stems: list[str]) -> dict[str, str]:
    """Return the commonest spelling of each stem that is to be a term."""
    texts_with: Counter[str] = Counter()
    spread = np.bincount(counts.indices, minlength=len(words)).tolist()
    for stem, texts in zip(stems, spread, strict=True):
        texts_with[stem] += texts
    spellings: dict[str, str] = {}
    for minus_uses, word, stem in sorted(
        zip((-counts.sum(axis=0)).tolist(), words, stems, strict=True)
    ):
        # If only one text has a word, its negation separates no texts.
        is_useless = stem.startswith(NEGATED) and texts_with[stem.removeprefix(NEGATED)] < 2
        if minus_uses and not is_useless:
            spellings.setdefault(stem, word)
    return spellings


def _word_counts(tokens: Tokens, texts: int) -> Matrix:
    entries = np.ones(len(tokens.places)), (tokens.rows, tokens.places)
    return sparse.csr_array(entries, shape=(texts, len(tokens.words)))


def _listed_in(lists: dict[str, frozenset[str]], words: list[str]) -> Any:
    """Tell whether each word is in the list of each language, as (words, languages)."""
    plain = list(map(bare, words))
    found = chain.from_iterable(map(lists[name].__contains__, plain) for name in LANGUAGES)
    return np.fromiter(found, bool).reshape(len(LANGUAGES), len(words)).T


def _commonest_language(words: list[str], counts: Matrix, common: Any) -> str:
    """Return English, unless another is clear. Single letters, as in C++, do not count."""
    uses = np.where(np.fromiter(map(len, words), int) > 1, counts.sum(axis=0), 0)
    signs = uses @ common
    is_clear = signs.max() >= max(_SIGNS_OF_A_LANGUAGE, 0.05 * uses.sum())
    return LANGUAGES[int(np.argmax(signs)) if is_clear else 0]
