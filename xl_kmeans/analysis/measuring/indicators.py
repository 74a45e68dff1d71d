"""Categories as distances: a column for each value, which is 0 except in the rows that have it."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from xl_kmeans.analysis.measuring.importance import stretch_for
from xl_kmeans.analysis.measuring.scaling import Scaling, fit_scaling
from xl_kmeans.analysis.measuring.taming import FARTHEST_RARE, FEWEST_ROWS, Treatment
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.tables.cells import Positions
from xl_kmeans.tables.measures import Categories


@dataclass(frozen=True, eq=False)
class Indicators:
    column: int
    origin: Floats
    """For each value."""
    height: float
    """With the column's importance."""


@dataclass(frozen=True, eq=False)
class MixedScaling(Scaling):
    """The measures as they would be scaled alone, and then the indicators of each category."""

    of_measures: Scaling = field(default_factory=lambda: Scaling("none"))
    measures: list[int] = field(default_factory=list)
    categories: list[Indicators] = field(default_factory=list)

    def owners(self, columns: int) -> Positions:
        spread = (each.column for each in self.categories for _ in each.origin)
        return np.array([*self.measures, *spread], np.intp)

    def apply(self, values: Floats) -> Floats:
        scaled = np.empty((len(values), len(self.owners(0))))
        left = len(self.measures)
        scaled[:, :left] = self.of_measures.apply(values.take(self.measures, axis=1))
        for each in self.categories:
            codes, block = values[:, [each.column]], scaled[:, left : left + len(each.origin)]
            np.subtract(codes == np.arange(len(each.origin)), each.origin, block)
            block *= each.height
            block[np.isnan(codes[:, 0])] = np.nan
            left += len(each.origin)
        return scaled

    def recentred(self, values: Floats) -> "MixedScaling":
        return replace(self, of_measures=self.of_measures.recentred(values[:, self.measures]))

    def undo(self, scaled: Floats) -> Floats:
        owners = self.owners(0)
        values = np.empty((len(scaled), len(self.measures) + len(self.categories)))
        values[:, self.measures] = self.of_measures.undo(scaled[:, : len(self.measures)].copy())
        for each in self.categories:
            shares = scaled[:, owners == each.column] / each.height + each.origin
            values[:, each.column] = np.argmax(shares.round(9), axis=1)
        return values


def with_importance(scaling: Scaling, importance: Floats | None, is_manhattan: bool) -> Scaling:
    """Return a scaling of measures in which each counts as so many copies of itself."""
    if importance is None:
        return scaling
    return replace(scaling, importance=importance, stretch=stretch_for(importance, is_manhattan))


def fit_mixed_scaling(
    values: Floats,
    weights: Floats,
    method: str,
    categories: Categories,
    importance: Floats | None,
    is_manhattan: bool,
) -> MixedScaling:
    """Scale so that a category adds as much to a typical distance as the average measure."""
    measures = [at for at in range(values.shape[1]) if at not in categories]
    copies = np.ones(values.shape[1]) if importance is None else importance
    of_measures, variance = Scaling("none"), 1.0
    if measures or method == "rows":
        numbers = values.take(measures, axis=1)
        of_measures = fit_scaling(numbers, weights, method, is_moderate=False, is_alone=False)
        if importance is not None:
            of_measures = replace(of_measures, importance=importance[measures])
        variance = _average_variance(of_measures, numbers, weights, copies[measures])
        of_measures = with_importance(of_measures, of_measures.importance, is_manhattan)
    treatments = {measures[at]: each for at, each in of_measures.treatments.items()}
    fitted, stretch = [], stretch_for(copies, is_manhattan)
    for at, words in categories.items():
        shares = np.bincount(values[:, at].astype(np.intp), weights, len(words)) / weights.sum()
        chance_to_differ = 1 - float(np.square(shares).sum())
        if chance_to_differ < 1e-12:
            height = math.sqrt(variance)
        elif is_manhattan:  # two normal values are 2 / sqrt(pi) deviations apart, on average
            height = math.sqrt(variance / math.pi) / chance_to_differ
        else:
            height = math.sqrt(variance / chance_to_differ)
        if method == "auto" and len(values) >= FEWEST_ROWS:
            damping = height * _reach_of_rarest(shares, is_manhattan) / FARTHEST_RARE
            if damping > 1:
                height, treatments[at] = height / damping, Treatment(damping=damping)
        is_centred = method not in ("none", "minmax")  # which only the cosine can tell
        origin = shares if is_centred else np.zeros(len(shares))
        fitted.append(Indicators(at, origin, height * float(stretch[at])))
    return MixedScaling(
        of_measures.method if measures else "standard",
        distance_unit=of_measures.distance_unit,
        of_measures=of_measures,
        measures=measures,
        categories=fitted,
        treatments=dict(sorted(treatments.items())),
        importance=importance,
    )


def _average_variance(scaling: Scaling, numbers: Floats, weights: Floats, copies: Floats) -> float:
    """Return the average variance of the scaled measures that vary, before any damping."""
    scaled = scaling.apply(numbers)
    variances = np.average(np.square(scaled - np.average(scaled, 0, weights)), 0, weights)
    for at, treatment in scaling.treatments.items():
        variances[at] *= treatment.damping**2
    varies = variances > 0
    return float(np.average(variances[varies], weights=copies[varies])) if varies.any() else 1.0


def _reach_of_rarest(shares: Floats, is_manhattan: bool) -> float:
    """Return how far a row with the rarest value is from the average row, at a height of 1."""
    offsets = shares.copy()
    offsets[np.argmin(np.where(shares > 0, shares, np.inf))] -= 1
    return float(np.abs(offsets).sum() if is_manhattan else np.sqrt(np.square(offsets).sum()))
