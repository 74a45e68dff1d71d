"""Fuzzy c-means: the choice of m and of the best run, and the result."""

from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from xl_kmeans.analysis.assignment import frozen
from xl_kmeans.analysis.choosing.sample import Sample
from xl_kmeans.analysis.clustering import Clustering, Index, Method, RowColumns
from xl_kmeans.analysis.measuring.space import Space
from xl_kmeans.analysis.result import attributes
from xl_kmeans.analysis.steps import Step, Steps
from xl_kmeans.engine.distance import all_costs
from xl_kmeans.engine.fuzzy import c_means, memberships, objective
from xl_kmeans.engine.lloyd.run import Run, lloyd
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.points import Points, TooFewDistinctRowsError
from xl_kmeans.engine.randomness import Branch, new_stream
from xl_kmeans.engine.search.solution import Solution, search
from xl_kmeans.engine.seeding import Start, starting_centres
from xl_kmeans.errors import InputError
from xl_kmeans.progress import announce
from xl_kmeans.settings import Settings
from xl_kmeans.settings.methods.fuzzy import FuzzySettings
from xl_kmeans.sheet_names import Report
from xl_kmeans.tables.cells import Mask
from xl_kmeans.wording import counted, percent

_CANDIDATES = 2.0, 1.7, 1.5, 1.35, 1.25, 1.15, 1.1, 1.05, 1.02
_MOST_ROWS, _MOST_MEMBERSHIPS = 5_000, 50_000_000
# Two least values each: of the gap between centres, as a share of that in K-means, and of the
# modified partition coefficient. A chosen m must be distinct. A collapsed one gets a note.
_DISTINCT, _COLLAPSED = (0.6, 0.2), (0.15, 0.02)
_BETWEEN = 2 / 3
XIE_BENI = "Xie-Beni"


class _FuzzySolution(Solution):
    def __init__(self, run: Run, has_collapsed: bool) -> None:
        super().__init__(run)
        self.has_collapsed = has_collapsed


def run_fuzzy(
    space: Space, k: int, start: Floats | None, settings: FuzzySettings
) -> tuple[Settings, Solution]:
    points = space.points
    if len(space.table) * k > _MOST_MEMBERSHIPS:
        raise InputError(f"Rows times k can be at most {_MOST_MEMBERSHIPS:,} memberships.")
    if k > len(points):
        raise TooFewDistinctRowsError
    stream = new_stream(settings.seed, Branch.FUZZY)
    some = Sample.of(space).thinned(max(_MOST_ROWS, 50 * k), stream).points
    some = points if len(some) < k else some
    if start is None or settings.m is None:
        crisp = search(some, k, settings.seed, 300, 0).answer.centres
    else:  # it serves only to tell a collapse, which a rough one does
        crisp = lloyd(some, start, max_iter=10).centres
    m = settings.m or _safe_m(some, crisp)
    if settings.m is None and m < _CANDIDATES[0]:
        space.notes.append(
            f"m = {m:g} was used, because with the usual 2 the clusters blur together."
        )
    if start is None:
        named = Start(settings.start or Start.KMEANS_PLUS_PLUS)
        starts = [starting_centres(some, k, named, stream) for _ in range(settings.restarts)]
        if settings.start is None:
            starts[-1] = crisp
        run = _best(some, starts, m, settings)
        if some is not points:
            whole = c_means(points, run.centres, m, settings.max_iter, settings.tol)
            run = replace(whole, start=run.start, path=run.path + whole.path)
    else:
        run = c_means(points, start, m, settings.max_iter, settings.tol)
    has_collapsed = not _are_apart(some, run.centres, crisp, m, _COLLAPSED)
    if has_collapsed:
        advice = "Leave m out, to have a safe one chosen" if settings.m else "Try a smaller k"
        space.notes.append(
            f"With m = {m:g} the clusters have collapsed: centres have merged, or every membership "
            f"is near 1/{k}, so the result says little. {advice}."
        )
    return replace(settings, m=m), _FuzzySolution(run, has_collapsed)


def _best(points: Points, starts: list[Floats], m: float, settings: Settings) -> Run:
    """Run from each start and return the best run; of runs that nearly tie, the first."""
    best = None
    for number, start in enumerate(starts):
        announce("Clustering", number / len(starts))
        run = c_means(points, start, m, settings.max_iter, settings.tol)
        if best is None or run.total * (1 + 1e-7) < best.total:
            best = run
    return cast(Run, best)


def _safe_m(points: Points, crisp: Floats) -> float:
    """Return the largest m that keeps the clusters distinct. Many columns need a low one."""
    for m in _CANDIDATES:
        if _are_apart(points, c_means(points, crisp, m, 150, 0).centres, crisp, m, _DISTINCT):
            break
    return m


def _are_apart(
    points: Points, centres: Floats, crisp: Floats, m: float, least: tuple[float, float]
) -> bool:
    if len(centres) == 1:
        return True
    gaps, crisp_gaps = (np.sort(_nearest_gaps(each)) for each in (centres, crisp))
    coefficient = _partition_coefficient(points, memberships(points, centres, m))
    crispness = _modified(coefficient, len(centres))
    return bool((gaps >= least[0] * crisp_gaps).all()) and crispness >= least[1]


def _nearest_gaps(centres: Floats) -> Floats:
    costs = all_costs(Points(centres, np.ones(len(centres))), centres)
    np.fill_diagonal(costs, np.inf)
    return np.asarray(np.sqrt(costs.min(axis=1)))


def _partition_coefficient(points: Points, shares: Floats) -> float:
    return points.total(np.einsum("ij,ij->i", shares, shares)) / float(points.weights.sum())


def _modified(coefficient: float, k: int) -> float:
    return max(0.0, (k * coefficient - 1) / (k - 1)) if k > 1 else np.nan


class _FuzzySteps(Steps):
    are_free = True
    total_name = "Fuzzy sum of squares"

    def total(self, step: Step) -> float:
        centres, m = self.frames[step.iteration - 1].centres, self.settings.in_use()["m"]
        return self.space.ruler.squares(objective(self.space.points, centres, m))

    def caption(self, step: Step) -> str:
        moved = "each centre moves to the mean of all rows, weighted by their memberships"
        if step.iteration == 1:
            return f"{moved}."
        return f"{moved}; {counted(step.moved, 'row')} changed their main cluster."


class FuzzyFit(Clustering):
    """A fuzzy clustering. A row's label is the cluster in which it has most membership."""

    method = Method(run_fuzzy, _FuzzySteps, "fuzzy cluster")
    settings: FuzzySettings

    @property
    def m(self) -> float:
        return cast(float, self.settings.m)

    @cached_property
    def memberships(self) -> Floats:
        """(rows, k). Each row adds up to 1, or is NaN if it was left out."""
        by_point = self._shares[:, np.argsort(self._numbers)]
        return frozen(np.column_stack([self.space.by_row(each, np.nan) for each in by_point.T]))

    def predict_memberships(self, new_rows: Any) -> Floats:
        placing = self._placing(new_rows)
        found = np.full((len(placing.labels), self.k), np.nan)
        shares = memberships(placing.points, self._centres, self.m)
        found[placing.labels > 0] = shares[:, np.argsort(self._numbers)]
        return found

    @cached_property
    def between(self) -> Mask:
        """The rows whose second membership is at least two thirds of their first."""
        first, second = self.two_memberships
        return frozen((second >= _BETWEEN * first) & (self.k > 1))

    @property
    def two_memberships(self) -> tuple[Floats, Floats]:
        """Each row's largest membership, and its second largest."""
        rows, shares = np.arange(len(self.labels)), self.memberships
        return shares[rows, self.labels - 1], shares[rows, self.next_nearest - 1]

    @property
    def has_collapsed(self) -> bool:
        return cast(_FuzzySolution, self._solution).has_collapsed

    def _more_finding(self) -> str:
        between = int(self.between.sum())
        rows = "no row"
        if between:
            rows = f"{counted(between, 'row')} ({percent(between / self.sizes.sum())})"
        verb = "sits" if between < 2 else "sit"
        return f" With m = {self.m:g}, {rows} {verb} between two clusters."

    def row_columns(self, is_brief: bool = False) -> RowColumns:
        shares = {f"In cluster {at}": each for at, each in enumerate(self.memberships.T, 1)}
        between = np.full(len(self.labels), "", object)
        pairs = np.sort(np.column_stack([self.labels, self.next_nearest])[self.between])
        between[self.between] = [f"{one} and {other}" for one, other in pairs.tolist()]
        return {**super().row_columns(is_brief), **shares, "Between": between}

    def to_dict(self) -> dict[str, Any]:
        indices = "partition_coefficient", "modified_partition_coefficient", "fukuyama_sugeno"
        own = attributes(self, "m", "memberships", "between", *indices, "xie_beni")
        return super().to_dict() | own

    def __sizeof__(self) -> int:
        return super().__sizeof__() + 24 * self.k * len(self.table)

    def _own_sheets(self) -> list[Report]:
        return [Report.MEMBERSHIPS]

    @property
    def objective(self) -> float:
        return self.space.ruler.squares(objective(self.space.points, self._centres, self.m))

    @cached_property
    def partition_coefficient(self) -> float:
        return _partition_coefficient(self.space.points, self._shares)

    @property
    def modified_partition_coefficient(self) -> float:
        return _modified(self.partition_coefficient, self.k)

    @cached_property
    def fukuyama_sugeno(self) -> float:
        points = self.space.points
        mass = np.einsum("i,ij->j", points.weights, self._shares**self.m)
        offsets = self._centres - np.average(points.values, 0, points.weights)
        apart = float(np.einsum("j,jc,jc", mass, offsets, offsets))
        return self.space.ruler.squares(self._solution.answer.total - apart)

    @property
    def xie_beni(self) -> float:
        if self.k == 1:
            return np.nan
        mass, gap = self.space.points.weights.sum(), _nearest_gaps(self._centres).min()
        separation = float(mass * gap**2)
        return self._solution.answer.total / separation if separation else np.inf

    @property
    def indices(self) -> list[Index]:
        return [
            Index(
                "Partition coefficient",
                self.partition_coefficient,
                f"From 1/{self.k}, for equal memberships, to 1 for sure ones.",
            ),
            Index(
                "Modified partition coefficient",
                self.modified_partition_coefficient,
                "The same from 0 to 1, whatever k is.",
            ),
            Index(
                "Fukuyama-Sugeno",
                self.fukuyama_sugeno,
                "Spread within clusters, less that between them. Lower is better.",
            ),
            Index(
                XIE_BENI,
                self.xie_beni,
                "Spread within clusters, over the least gap between centres. Lower is better.",
            ),
        ]

    def _cluster(self, points: Points) -> Indices:
        crisp = search(points, self.k, self.settings.seed, 300, 0).answer.centres
        return c_means(points, crisp, self.m, 100, 0).labels

    @cached_property
    def _shares(self) -> Floats:
        return memberships(self.space.points, self._centres, self.m)
