"""Counts the terms of texts. A term is a word's stem, and is shown in its commonest spelling."""

import re
from itertools import chain
from typing import Any

import numpy as np
import Stemmer
from scipy import sparse

from xl_kmeans.analysis.text.boilerplate import Boilerplate
from xl_kmeans.analysis.text.stop_words import NEGATIONS, STOP_WORDS
from xl_kmeans.analysis.text.words import Tokens, bare, words_in
from xl_kmeans.method_settings import LANGUAGES
from xl_kmeans.tables.cells import Mask
from xl_kmeans.wording import counted, listed, quoted

Matrix = Any
"""Sparse, with a row for each text."""

_SIGNS_OF_A_LANGUAGE, _FEW_WORDS, _FEWEST_FOR_A_THEME = 3, 2, 5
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
        words, counts = self._word_counts(texts)
        self._is_auto = language == "auto"
        self._are_present: Any = None
        self._other_languages: dict[str, int] = {}
        common = _common_in(words)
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
        counts, stems = self._without_stop_words(words, counts, common)
        spellings: dict[str, str] = {}
        ranked = sorted(zip((-counts.sum(axis=0)).tolist(), words, stems, strict=True))
        for rarity, word, stem in ranked:
            if rarity:
                spellings.setdefault(stem, word)
        self._places = {stem: at for at, stem in enumerate(sorted(spellings))}
        self.terms = [spellings[stem] for stem in self._places]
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
        """The known terms of other texts, and which of those texts have any word that counts."""
        words, counts = self._word_counts(texts)
        counts, stems = self._without_stop_words(words, counts, _common_in(words))
        return self._by_term(counts, stems), np.diff(counts.indptr) > 0

    def without_own_stop_words(self, text: str) -> str:
        """For a sentence model, which needs the common words. A text with none is unchanged."""
        if not (self._ignored or self._phrases):
            return text
        tokens = Tokens.of([text])
        is_ignored = np.array([stem in self._ignored for stem in self._stems(tokens.words)], bool)
        kept = tokens.without(self._in_phrases(tokens) | is_ignored[tokens.places]).places
        return (
            text if len(kept) == len(tokens.places) else " ".join(tokens.words[at] for at in kept)
        )

    def _word_counts(self, texts: list[str]) -> tuple[list[str], Matrix]:
        tokens = Tokens.of(texts)
        dropped = self._in_phrases(tokens) | (
            self._boilerplate.find(tokens) if self._boilerplate else False
        )
        words, places, rows = tokens.without(dropped)
        entries = np.ones(len(places)), (rows, places)
        return words, sparse.csr_array(entries, shape=(len(texts), len(words)))

    def _in_phrases(self, tokens: Tokens) -> Mask:
        """Which tokens are part of one of the user's phrases."""
        found = np.zeros(len(tokens.places), bool)
        if not self._phrases:
            return found
        codes = {word: at for at, word in enumerate(dict.fromkeys(chain(*self._phrases)))}
        coded = np.array([codes.get(bare(word), -1) for word in tokens.words], np.int32)[
            tokens.places
        ]
        candidates = np.flatnonzero(coded >= 0)
        for phrase in self._phrases:
            starts = candidates[candidates <= len(coded) - len(phrase)]
            for step, word in enumerate(phrase):
                starts = starts[coded[starts + step] == codes[word]]
            starts = starts[tokens.rows[starts] == tokens.rows[starts + len(phrase) - 1]]
            found[starts[:, None] + np.arange(len(phrase))] = True
        return found

    def _without_stop_words(
        self, words: list[str], counts: Matrix, common: Any
    ) -> tuple[Matrix, list[str]]:
        """A text that is plainly in another language loses the common words of that one instead."""
        stems = self._stems(words)
        is_ignored = [stem in self._ignored or (stem.isdigit() and len(stem) < 3) for stem in stems]
        rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
        is_own = np.array(is_ignored, bool)[counts.indices]
        is_stop = is_own.copy()
        if self.language != "none":
            is_stop |= common[counts.indices, self._languages(counts, common)[rows]]
        # A short answer is often little but its negation.
        is_negation = np.array([word in NEGATIONS for word in words], bool)[counts.indices]
        is_stop &= ~(
            is_negation
            & (np.bincount(rows, ~is_stop, counts.shape[0]) <= _FEW_WORDS)[rows]
            & ~is_own
        )
        counts.data[is_stop] = 0
        counts.eliminate_zeros()
        return counts, stems

    def _languages(self, counts: Matrix, common: Any) -> Any:
        """Of each text. One sign is enough for a language that is plain in other texts."""
        usual = LANGUAGES.index(self.language)
        if not self._is_auto:
            return np.full(counts.shape[0], usual)
        signs = counts.sign() @ common.astype(np.float64)
        own, most = signs[:, [usual]], signs.max(axis=1, keepdims=True)
        is_plain = (signs == most) & (signs >= np.maximum(_SIGNS_OF_A_LANGUAGE, 2 * own))
        if self._are_present is None:
            self._are_present = is_plain.sum(axis=0) >= max(2, 0.01 * len(signs))
        signs *= is_plain | (self._are_present & (signs > own))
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


def _common_in(words: list[str]) -> Any:
    """(words, languages)"""
    plain = list(map(bare, words))
    found = chain.from_iterable(map(STOP_WORDS[name].__contains__, plain) for name in LANGUAGES)
    return np.fromiter(found, bool).reshape(len(LANGUAGES), len(words)).T


def _commonest_language(words: list[str], counts: Matrix, common: Any) -> str:
    """English, unless another is clear. Single letters, such as the C of C++, prove nothing."""
    uses = counts.sum(axis=0) * (np.fromiter(map(len, words), int) > 1)
    signs = uses @ common
    is_clear = signs.max() >= max(_SIGNS_OF_A_LANGUAGE, 0.05 * uses.sum())
    return LANGUAGES[int(np.argmax(signs)) if is_clear else 0]
