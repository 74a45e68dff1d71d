"""Each cluster in words: a short name, and a sentence on what sets it apart."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.assignment import Assignment
from xl_kmeans.analysis.understanding.contrasts import Mix
from xl_kmeans.engine.compiled import Floats
from xl_kmeans.wording import percent, shortened

# In standard deviations.
_TELLING, _VERY = 0.5, 2.0
_IN_NAME, _IN_SENTENCE = 2, 3
_UNIT = re.compile(r"[(\[][^()\[\]]*[)\]]$|(?<=\w\w)_(?:[ck]?m|mm|k?g|usd|eur|gbp|pct)$")


class _Trait(NamedTuple):
    strength: float
    phrase: str
    evidence: str


class Namer:
    def __init__(self, fit: Assignment, scores: Floats, mixes: list[Mix]) -> None:
        self._fit, self._scores = fit, scores
        self._mixes = [mix for mix in mixes if mix.at is not None]

    def names(self) -> list[str]:
        """All different."""
        plain = "All rows" if self._fit.k == 1 else "Near the average"
        names = [
            _capitalised(", ".join(trait.phrase for trait in traits[:_IN_NAME])) or plain
            for traits in self._traits
        ]
        for _ in range(2):
            for twins in _repeated(names):
                for cluster, detail in zip(twins, self._details(twins), strict=True):
                    names[cluster] += f" ({detail})" * bool(detail)
        for twins in _repeated(names):
            for cluster in twins:
                names[cluster] += f" ({cluster + 1})"
        return names

    def sentences(self) -> list[str]:
        space = self._fit.space
        kind = " (like geometric means)" * (space.scaling.method == "log")
        kind = " (medians)" if space.points.manhattan else kind
        return [
            "; ".join(trait.evidence for trait in traits) + f"{kind}."
            if traits
            else "Within half a standard deviation of all rows' centre, in every column."
            for traits in self._traits
        ]

    @cached_property
    def _traits(self) -> list[list[_Trait]]:
        """The strongest few of each cluster."""
        found = []
        for cluster, scores in enumerate(self._scores):
            strongest = np.argsort(-np.abs(scores), kind="stable")[:_IN_SENTENCE].tolist()
            traits = [self._of_measure(cluster, at) for at in strongest if scores[at]]
            traits += [_of_category(cluster, mix) for mix in self._mixes]
            traits = [trait for trait in traits if trait.strength >= _TELLING]
            found.append(sorted(traits, key=lambda trait: -trait.strength)[:_IN_SENTENCE])
        return found

    def _of_measure(self, cluster: int, at: int) -> _Trait:
        fit, score = self._fit, self._scores[cluster, at]
        own, overall = fit.centres[cluster, at], fit.overall_centre[at]
        words = ("early", "late") if fit.space.holds_dates(at) else ("low", "high")
        level = "very " * int(abs(score) >= _VERY) + words[int(score > 0)]
        values = fit.space.measures.values[:, at]
        figures = [self._spoken(at, value, own - overall) for value in (own, overall)]
        if values[0] in (0, 1) and np.isin(values, (0, 1)).all():
            ticks = np.zeros(len(fit.labels))
            rows = np.flatnonzero(fit.labels)
            ticks[rows] = fit.space.values_of(rows)[:, at]
            own, overall = (
                float(np.average(ticks, 0, fit.row_weights * each))
                for each in (fit.labels == cluster + 1, 1)
            )
            level = "not" if own < 0.5 and score < 0 else "mostly" if own > 0.5 < score else level
            figures = [f"true in {percent(own)}", percent(overall)]
        evidence = f"{shortened(fit.columns[at], 40)} is {figures[0]}, against {figures[1]} overall"
        return _Trait(abs(score), f"{level} {_in_passing(fit.columns[at])}", evidence)

    def _spoken(self, at: int, value: float, difference: float) -> str:
        """In the same digits throughout a column, unless a difference needs more to show."""
        span, overall = np.ptp(self._fit.centres[:, at]), abs(self._fit.overall_centre[at])
        size = min(np.clip(overall, span / 100, span) / 10, abs(difference) or np.inf)
        return self._fit.space.spoken(at, float(value), float(size))

    def _details(self, twins: list[int]) -> list[str]:
        """Their values in the column where clusters of one name differ most."""
        fit, gaps = self._fit, np.ptp(self._scores[twins], axis=0)
        for mix in self._mixes:
            if np.ptp(fit.centres[twins, mix.at]):
                gaps[mix.at] = np.ptp(mix.leans[twins], axis=0).max()
        at = int(np.argmax(gaps))
        if not gaps[at]:
            return [""] * len(twins)
        values, subject = fit.centres[twins, at], _in_passing(fit.columns[at])
        if words := fit.space.measures.categories.get(at):
            return [f"{subject} {shortened(words[int(code)], 24)}" for code in values]
        steps = np.diff(np.unique(values))
        step = float(steps.min()) if len(steps) else 0.0
        about = "about" if len(fit.columns) == 1 else subject
        return [f"{about} {self._spoken(at, value, step)}" for value in values]


def _of_category(cluster: int, mix: Mix) -> _Trait:
    value = int(np.argmax(mix.leans[cluster].round(9)))
    share, word = mix.shares[cluster, value], shortened(mix.values[value], 24)
    evidence = (
        f"{shortened(mix.column, 40)} is {word} in {percent(np.nan_to_num(share))}, "
        f"against {percent(mix.overall[value])} overall"
    )
    phrase = f"{'often ' * int(share < 0.5)}{_in_passing(mix.column)} {word}"
    return _Trait(round(mix.leans[cluster, value], 9), phrase, evidence)


def _repeated(names: list[str]) -> list[list[int]]:
    holders = defaultdict(list)
    for cluster, name in enumerate(names):
        holders[name].append(cluster)
    return [clusters for clusters in holders.values() if len(clusters) > 1]


def _in_passing(column: str) -> str:
    """A column's name in the middle of a phrase: "Annual Income (k$)" is "annual income"."""
    bare = _UNIT.sub("", column).replace("_", " ").strip() or column
    words = (word.lower() if word.istitle() and len(word) > 1 else word for word in bare.split())
    return shortened(" ".join(words), 30)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
