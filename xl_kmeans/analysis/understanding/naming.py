"""Each cluster in words: a short name, and a sentence on what sets it apart."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.assignment import Assignment
from xl_kmeans.analysis.understanding.contrasts import Mix
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.wording import LINKING_WORDS, brief_names, percent

# In standard deviations.
_NOTABLE, _VERY = 0.5, 2.0
_IN_NAME, _IN_SENTENCE = 2, 3
_LONGEST_IN_NAME, _LONGEST_IN_SENTENCE, _LONGEST_VALUE = 32, 80, 24
_UNIT = re.compile(r"[(\[][^()\[\]]*[)\]]$|(?<=\w\w)_(?:[ck]?m|mm|k?g|usd|eur|gbp|pct)$")


class _Trait(NamedTuple):
    at: int | None
    strength: float
    phrase: str
    evidence: str


class Namer:
    def __init__(self, fit: Assignment, scores: Floats, mixes: list[Mix]) -> None:
        self._fit, self._scores = fit, scores
        self._mixes = [mix for mix in mixes if mix.at is not None]
        self._subjects = brief_names(list(map(_as_phrase, fit.columns)), _LONGEST_IN_NAME)
        self._titles = brief_names(fit.columns, _LONGEST_IN_SENTENCE)

    def names(self) -> list[str]:
        """Return a different name for each cluster."""
        plain = "All rows" if self._fit.k == 1 else "Near the average"
        # Each name's phrases, by the column that they speak of.
        phrases = [
            {trait.at: trait.phrase for trait in traits[:_IN_NAME]} or {None: plain}
            for traits in self._traits
        ]
        details = [""] * self._fit.k
        for _ in range(2):
            meanings = (
                (frozenset(each.values()), detail)
                for each, detail in zip(phrases, details, strict=True)
            )
            for twins in _repeated(meanings):
                at, values = self._telling_apart(twins)
                order = list(phrases[twins[0]])
                for cluster, value in zip(twins, values, strict=False):
                    # In one order, so that the difference is all that differs.
                    own = phrases[cluster]
                    own = phrases[cluster] = {key: own[key] for key in order if key in own} | own
                    if len(self._subjects) == 1 and not self._mixes:
                        details[cluster] += f" (about {value})"
                    elif at in own and at not in self._fit.space.measures.categories:
                        own[at] += f" ({value})"
                    else:
                        details[cluster] += f" ({self._subjects[at]} {value})"
        names = [
            _capitalised(", ".join(each.values())) + detail
            for each, detail in zip(phrases, details, strict=True)
        ]
        for twins in _repeated(names):
            for cluster in twins:
                names[cluster] += f" ({cluster + 1})"
        return names

    def sentences(self) -> list[str]:
        kind = " (medians)" if self._fit.space.points.manhattan else ""
        return [
            "; ".join(trait.evidence for trait in traits) + f"{kind}."
            if traits
            else "Within half a standard deviation of all rows' centre, in every column."
            for traits in self._traits
        ]

    @cached_property
    def _traits(self) -> list[list[_Trait]]:
        """The strongest few traits of each cluster."""
        found = []
        for cluster, scores in enumerate(self._scores):
            strongest = np.argsort(-np.abs(scores), kind="stable")[:_IN_SENTENCE].tolist()
            traits = [self._of_measure(cluster, at) for at in strongest if scores[at]]
            traits += [self._of_category(cluster, mix) for mix in self._mixes]
            traits = [trait for trait in traits if trait.strength >= _NOTABLE]
            found.append(sorted(traits, key=lambda trait: -trait.strength)[:_IN_SENTENCE])
        return found

    def _of_measure(self, cluster: int, at: int) -> _Trait:
        fit, score = self._fit, self._scores[cluster, at]
        own, overall = fit.centres[cluster, at], fit.space.overall_centre[at]
        low, high = ("early", "late") if fit.space.holds_dates(at) else ("low", "high")
        level = high if score > 0 else low
        if abs(score) >= _VERY:
            level = f"very {level}"
        values = fit.space.measures.values[:, at]
        figures = [self._as_text(at, value, own - overall) for value in (own, overall)]
        if values[0] in (0, 1) and np.isin(values, (0, 1)).all():
            ticks = np.zeros(len(fit.labels))
            rows = np.flatnonzero(fit.labels)
            ticks[rows] = fit.space.values_of(rows)[:, at]
            weights = fit.space.row_weights
            own = float(np.average(ticks, 0, np.where(fit.labels == cluster + 1, weights, 0)))
            overall = float(np.average(ticks, 0, weights))
            if own < 0.5 and score < 0:
                level = "not"
            elif own > 0.5 and score > 0.5:
                level = "mostly"
            figures = [f"true in {percent(own)}", percent(overall)]
        evidence = f"{self._titles[at]} is {figures[0]}, against {figures[1]} overall"
        return _Trait(at, abs(score), f"{level} {self._subjects[at]}", evidence)

    def _of_category(self, cluster: int, mix: Mix) -> _Trait:
        assert mix.at is not None
        value = int(np.argmax(mix.scores[cluster].round(9)))
        share, word = mix.shares[cluster, value], self._words[mix.at][value]
        evidence = (
            f"{self._titles[mix.at]} is {word} in {percent(np.nan_to_num(share))}, "
            f"against {percent(mix.overall[value])} overall"
        )
        phrase = f"{'often ' if share < 0.5 else ''}{self._subjects[mix.at]} {word}"
        return _Trait(mix.at, round(mix.scores[cluster, value], 9), phrase, evidence)

    @cached_property
    def _words(self) -> dict[int | None, list[str]]:
        """The values of each category."""
        return {mix.at: brief_names(mix.values, _LONGEST_VALUE) for mix in self._mixes}

    def _as_text(self, at: int, value: float, difference: float) -> str:
        """Return a value as text, in its column's usual digits, or more to show a difference."""
        span, overall = np.ptp(self._fit.centres[:, at]), abs(self._fit.space.overall_centre[at])
        size = min(np.clip(overall, span / 100, span) / 10, abs(difference) or np.inf)
        return self._fit.space.as_text(at, float(value), float(size))

    def _telling_apart(self, twins: list[int]) -> tuple[int, list[str]]:
        """Return the column in which clusters of one name differ most, and their values."""
        fit, gaps = self._fit, np.ptp(self._scores[twins], axis=0)
        for mix in self._mixes:
            if np.ptp(fit.centres[twins, mix.at]):
                gaps[mix.at] = np.ptp(mix.scores[twins], axis=0).max()
        at = int(np.argmax(gaps))
        if not gaps[at]:
            return at, []
        values = fit.centres[twins, at]
        if words := fit.space.measures.categories.get(at):
            brief = brief_names(words, _LONGEST_VALUE)
            return at, [brief[int(code)] for code in values]
        steps = np.diff(np.unique(values))
        step = float(steps.min()) if len(steps) else 0.0
        return at, [self._as_text(at, value, step) for value in values]


def _repeated(names: Iterable[Hashable]) -> list[list[int]]:
    holders = defaultdict(list)
    for cluster, name in enumerate(names):
        holders[name].append(cluster)
    return [clusters for clusters in holders.values() if len(clusters) > 1]


def _as_phrase(column: str) -> str:
    """Return a column's name for use in a phrase: "Annual Income (k$)" is "annual income"."""
    bare = _UNIT.sub("", column).replace("_", " ").strip() or column
    words = bare.split()
    # Among words in lower case, a capital after the first marks a name, as in "Net sales in Asia".
    has_names = any(word.islower() and word not in LINKING_WORDS for word in words)
    return " ".join(
        word.lower() if word.istitle() and len(word) > 1 and not (at and has_names) else word
        for at, word in enumerate(words)
    )


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
