"""Names a theme by the phrase from its texts that carries most of its telling terms."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.text.phrases import MOST_CHARACTERS, Clause, ClauseReader, Phrase
from xl_kmeans.analysis.text.terms import Vocabulary
from xl_kmeans.wording import shortened

_TEXTS_SEEN, _CHARACTERS_SEEN, _FEWEST_CHARACTERS = 150, 15_000, 150
_WHOLE_CLAUSE_BONUS, _POWER_OF_SHARE = 0.25, 0.37
_LONGEST_PAIR = 60
_TERMS, _CANDIDATES = 40, 20


class _Text(NamedTuple):
    weight: float
    clauses: list[Clause]
    uses: set[tuple[int, bool]]
    """Each of its terms, and whether it may be negated there."""


class _Candidate(NamedTuple):
    wording: str
    terms: dict[int, float]
    """How well each term tells the theme from the others."""
    is_negated: bool

    def stands_for(self, text: _Text) -> bool:
        return self._share_in(text, self.is_negated) >= 0.5

    def is_opposed_by(self, text: _Text) -> bool:
        return self._share_in(text, not self.is_negated) >= 0.75

    def _share_in(self, text: _Text, is_negated: bool) -> float:
        shared = (weight for term, weight in self.terms.items() if (term, is_negated) in text.uses)
        return sum(shared) / (sum(self.terms.values()) or 1)


class Namer:
    """Names one theme after another, with no name twice if the texts offer another."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._reader = vocabulary, ClauseReader(vocabulary)
        self._taken: set[str] = set()

    def name(self, texts: dict[str, float], telling: dict[int, float]) -> str:
        """Return a theme's name, given the weight of each of its texts and terms."""
        sample = self._sample(texts)
        ranked = self._candidates(sample, telling)
        if not ranked:
            return "Miscellaneous"
        first = next((each for each in ranked if self._is_free(each)), ranked[0])
        self._taken.add(first.wording.casefold())
        wordings = [first.wording]
        if second := self._second(first, sample, telling):
            wordings.append(second.wording)
        return "; ".join(map(_as_name, wordings))

    def _is_free(self, candidate: _Candidate) -> bool:
        return candidate.wording.casefold() not in self._taken

    def _second(
        self, first: _Candidate, sample: list[_Text], telling: dict[int, float]
    ) -> _Candidate | None:
        """Return a further phrase, if many texts say the opposite or most say something else."""
        rest = [text for text in sample if not first.stands_for(text)]
        opposed = list(filter(first.is_opposed_by, rest))
        covered = _weight(sample) - _weight(rest)
        if 3 * _weight(opposed) >= covered:
            for each in self._candidates(opposed, telling):
                if each.is_negated != first.is_negated:
                    return each
        if _weight(rest) <= covered:
            return None
        for each in filter(self._is_free, self._candidates(rest, telling)):
            if len(first.wording + each.wording) <= _LONGEST_PAIR:
                return each if 2 * _weight(filter(each.stands_for, rest)) >= covered else None
        return None

    def _sample(self, texts: dict[str, float]) -> list[_Text]:
        """Return some texts, spread evenly by weight. Their order in the table plays no part."""
        chosen = sorted(texts.items())
        if len(chosen) > _TEXTS_SEEN:
            bounds = np.cumsum([weight for _, weight in chosen])
            marks = (np.arange(_TEXTS_SEEN) + 0.5) * bounds[-1] / _TEXTS_SEEN
            hits = Counter(np.searchsorted(bounds, marks).tolist())
            chosen = [(chosen[at][0], count) for at, count in hits.items()]
        characters = max(_FEWEST_CHARACTERS, _CHARACTERS_SEEN // max(1, len(chosen)))
        sample = []
        for text, weight in chosen:
            clauses = self._reader.clauses(text, characters)
            sample.append(_Text(weight, clauses, {use for each in clauses for use in each.uses()}))
        return sample

    def _candidates(self, sample: list[_Text], telling: dict[int, float]) -> list[_Candidate]:
        """Return the phrases of some texts, the best name first."""
        spread: dict[int, float] = defaultdict(float)
        for text in sample:
            for term in {term for term, _ in text.uses}:
                spread[term] += text.weight
        support: dict[Phrase, float] = defaultdict(float)
        as_clause: dict[Phrase, float] = defaultdict(float)
        wordings: dict[Phrase, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        usable = set(
            sorted(spread.keys() & telling.keys(), key=lambda t: (-telling[t], t))[:_TERMS]
        )
        for text in sample:
            found = [each for clause in text.clauses for each in clause.phrases(usable)]
            for phrase in {phrase for phrase, _, _ in found}:
                support[phrase] += text.weight
            for phrase in {phrase for phrase, _, is_whole in found if is_whole}:
                as_clause[phrase] += text.weight
            for phrase, wording in {(phrase, wording) for phrase, wording, _ in found}:
                wordings[phrase][wording] += text.weight

        def weights(phrase: Phrase) -> dict[int, float]:
            return {term: self._telling(term, phrase.is_negated, telling) for term in phrase.terms}

        def score(phrase: Phrase) -> float:
            # Terms count for less in a phrase that few of their texts have.
            share = support[phrase] / max(spread[term] for term in phrase.terms)
            bonus = 1 + _WHOLE_CLAUSE_BONUS * as_clause[phrase] / support[phrase]
            return round(
                sum(weights(phrase).values()) * math.pow(share, _POWER_OF_SHARE) * bonus, 9
            )

        ranked = sorted(support, key=lambda phrase: (-score(phrase), phrase))
        fair = (phrase for phrase in ranked if not _is_contradicted(phrase, sample))
        return [
            _Candidate(_usual(wordings[phrase]), weights(phrase), phrase.is_negated)
            for phrase in islice(fair, _CANDIDATES)
        ]

    def _telling(self, term: int, is_negated: bool, telling: dict[int, float]) -> float:
        """Return a term's weight, with that of its negation in a negated phrase."""
        weight = telling.get(term, 0.0)
        if is_negated:
            weight += telling.get(self._vocabulary.negation_of(term), 0.0)
        return weight


def _weight(texts: Iterable[_Text]) -> float:
    return sum(text.weight for text in texts)


def _is_contradicted(phrase: Phrase, sample: list[_Text]) -> bool:
    """Tell whether more texts have its terms the other way round, negated or not."""

    def having(is_negated: bool) -> float:
        uses = {(term, is_negated) for term in phrase.terms}
        return _weight([text for text in sample if uses <= text.uses])

    return having(not phrase.is_negated) > having(phrase.is_negated)


def _usual(wordings: dict[str, float]) -> str:
    """Return the fullest of the common wordings, with its commonest capitals."""
    in_any_case: dict[str, float] = defaultdict(float)
    for wording, weight in wordings.items():
        in_any_case[wording.lower()] += weight
    most = max(in_any_case.values())
    common = [each for each in wordings if in_any_case[each.lower()] > 0.6 * most]
    return max(common, key=lambda each: (len(each.split()), round(wordings[each], 9), each))


def _as_name(wording: str) -> str:
    """Start with a capital, unless the first word has its own, as iPhone does. Lower ALL CAPS."""
    if wording.isupper() and sum(map(str.isalpha, wording)) > 6:
        wording = wording.lower()
    first = wording.split()[0]
    if first == first.lower():
        wording = wording[0].upper() + wording[1:]
    return shortened(wording, MOST_CHARACTERS)
