"""The recommended k, and the evidence for it. The evidence is worked out only on demand."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from xl_kmeans.analysis.choosing import refits
from xl_kmeans.analysis.choosing.evidence import Evidence, Partition, Resamples
from xl_kmeans.analysis.choosing.measures import MEASURES, Columns, values_of
from xl_kmeans.analysis.choosing.refits import Curve, Halves
from xl_kmeans.analysis.choosing.sample import Sample
from xl_kmeans.analysis.choosing.segments import (
    FEWEST_IN_A_GROUP,
    LEAST_SHARE,
    USUAL_RANGE,
    Cut,
    ranked,
)
from xl_kmeans.analysis.choosing.sweep import sweep
from xl_kmeans.analysis.measuring.skew import has_long_tail
from xl_kmeans.analysis.measuring.space import Space
from xl_kmeans.analysis.result import Overview, Result, Sheet, attributes, file_of, records
from xl_kmeans.engine.lloyd.run import Run
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.points import Points
from xl_kmeans.engine.randomness import Branch, Stream, new_stream
from xl_kmeans.engine.validity import Spread
from xl_kmeans.errors import InputError
from xl_kmeans.progress import announce
from xl_kmeans.settings import Settings
from xl_kmeans.settings.k import KRange
from xl_kmeans.sheet_names import Report
from xl_kmeans.threads import shared_map
from xl_kmeans.wording import counted, listed, percent

if TYPE_CHECKING:
    import pandas as pd

_MOST_CLUSTERED, _MOST_PAIRED, _MOST_REFITTED = 50_000, 5_000, 2_000
_MOST_REPEATED_GROUPS = 20


class KChoice(Result):
    def __init__(
        self,
        space: Space,
        settings: Settings,
        cluster: Callable[[Points, int], Run],
        k_max: int | None = None,
        cost: str = "bits",
    ) -> None:
        self.space, self.settings, self.k_max, self.in_bits = space, settings, k_max, cost == "bits"
        stream, whole = self._stream(Branch.CHOICE_SWEEP), Sample.of(space)
        self.rows = whole.rows
        if len(whole.copies) > _MOST_REPEATED_GROUPS:  # a table pasted twice is no more evidence
            whole = whole._replace(copies=whole.copies / np.gcd.reduce(whole.copies.astype(int)))
        self._sample = sample = whole.thinned(_MOST_CLUSTERED, stream)
        shown = sample.points.values
        if space.lengths is not None:  # on a sphere, even noise would seem to have a shape
            shown = shown * space.lengths[sample.places, None]
        self.bounds = settings.k if isinstance(settings.k, KRange) else None
        """The range of k that the user gave."""
        owners = space.scaling.owners(shown.shape[1])
        # One k past the range shows how distinct the last one is.
        at_least = self.bounds.high + 1 if self.bounds else 0
        self._trials, self.k = sweep(sample, shown, owners, k_max, at_least, cluster, stream)
        if self.bounds and self.tried < self.bounds.low:
            raise InputError(space.refusal_of(self.bounds.low))
        self._stabilities: dict[int, float] = {}

    def __repr__(self) -> str:
        return f"<KChoice: segments={self.segments}, k={self.k} of 1 to {self.tried}>"

    @property
    def tried(self) -> int:
        """The largest k that was tried."""
        return len(self._trials)

    @property
    def held_bytes(self) -> int:
        return sum(each.labels.nbytes + 2 * each.centres.nbytes for each in self._trials)

    @cached_property
    def segments(self) -> int:
        """The k to work with. It is 1 only if no other could be tried."""
        if self.tried == 1 or self._keeps_natural_groups():
            return self.k
        return self._cuts[0].k

    @property
    def is_natural(self) -> bool:
        """Whether the segments are natural groups, and not a cut."""
        return self.segments == self.k > 1

    @cached_property
    def runner_up(self) -> int | None:
        """The next best number of segments."""
        if not self.is_natural or self.k <= USUAL_RANGE.high:
            return next((cut.k for cut in self._cuts if cut.k != self.segments), None)
        low, high = self.bounds or KRange(2, self.tried)
        others = (k for k in range(low, min(high, self.tried) + 1) if k != self.k)
        return min(others, key=lambda k: (self._has_strays(k), self._bits(k)), default=None)

    @property
    def verdict(self) -> str:
        """Whether the clusters are natural groups or a cut, and the next best k."""
        if self.tried == 1:
            return ""
        if self.is_natural:
            kind = "They are natural groups, with gaps between them."
        elif self.k == 1:
            kind = "They are a useful cut, not natural groups."
        else:
            kind = f"They are a useful cut, not the {self.k} natural groups."
        return f"{kind} The next best k is {self.runner_up}." if self.runner_up else kind

    @property
    def reason(self) -> str:
        if self.tried == 1:
            return "Only k = 1 could be tried."
        if not self.is_natural:
            return f"{self._why_not_natural()} {self._why_this_cut()}"
        reason = (
            f"There are {self.k} natural groups. Of k = 1 to {self.tried}, fewer clusters leave "
            "separate groups together, and more find no further clear gaps."
        )
        if self.k == self.tried == self.k_max:
            reason += " That is the largest k tried, so try a larger k_max."
        return reason

    def _why_not_natural(self) -> str:
        if self.k == 1:
            return "There are no natural groups with clear gaps between them."
        if self.bounds and not self.bounds.low <= self.k <= self.bounds.high:
            return f"There are {self.k} natural groups, which k={self.bounds} rules out."
        return f"There are gaps between {self.k} groups, but some of those are a few stray rows."

    def _why_this_cut(self) -> str:
        best, counts = self._cuts[0], sorted(cut.k for cut in self._cuts)
        smallest = f"The smallest segment has {percent(best.smallest)} of the rows."
        if len(counts) == 1:
            return f"Only a cut into {best.k} could be tried. {smallest}"
        among = f"Of the cuts into {counts[0]} to {counts[-1]} segments"
        if best.has_tiny:
            return f"{among}, each has a tiny one, and {best.k} is the least uneven. {smallest}"
        if best.is_stable:
            return f"{among}, {best.k} is the best that is stable and distinct. {smallest}"
        return f"{among}, {best.k} is the best, though it is not very stable. {smallest}"

    def _keeps_natural_groups(self) -> bool:
        if self.k == 1 or (self.bounds and not self.bounds.low <= self.k <= self.bounds.high):
            return False
        return not self._has_strays(self.k) or self._cuts[0].has_tiny

    def _has_strays(self, k: int) -> bool:
        """Return whether a cluster has too few rows to be a group, however far apart it is."""
        sizes = self._sizes(k)
        return bool(sizes.min() < min(FEWEST_IN_A_GROUP, LEAST_SHARE * sizes.sum()))

    def _sizes(self, k: int) -> Floats:
        return np.bincount(self._trials[k - 1].labels, self._sample.copies).astype(np.float64)

    def _bits(self, k: int) -> float:
        return self._trials[k - 1].bits - self._trials[0].bits

    @cached_property
    def _cuts(self) -> list[Cut]:
        """The cuts that are allowed, best first."""
        low, high = self.bounds or USUAL_RANGE
        counts = range(low, min(high, self.tried) + 1)
        squares = [trial.total for trial in self._trials]
        stabilities = shared_map(partial(self._stability, self._halves), counts)
        return ranked(
            [
                Cut.of(self._sizes(k), each, squares)
                for k, each in zip(counts, stabilities, strict=True)
            ]
        )

    def _stability(self, halves: Halves, k: int) -> float:
        if k not in self._stabilities:
            stream = self._stream(Branch.EACH_K + k)
            self._stabilities[k] = halves.stability(self._trials[k - 1].labels, k, stream)
        return self._stabilities[k]

    @cached_property
    def picks(self) -> dict[str, int]:
        """The k that each measure would choose alone."""
        columns, picks = self.measures, {}
        for measure in MEASURES:
            name, pick = measure.name, measure.pick
            if np.isfinite(columns[name]).any():
                picks[name] = self.k if pick is None else pick(columns[name], columns) + 1
        return picks

    @property
    def agreement(self) -> str:
        if self.tried == 1:
            return ""
        sentences = []
        if self.is_natural:
            votes = list(self.picks.values()).count(self.k)
            doubt = ", so treat it as a suggestion" if 2 * votes < len(self.picks) else ""
            sentences.append(f"It is the pick of {votes} of the {len(self.picks)} measures{doubt}.")
        elif backers := self._backers(self.segments):
            sentences.append(f"It is also the pick of {backers}.")
        if self.runner_up:
            backers = self._backers(self.runner_up)
            picked = f", picked by {backers}" if backers else ""
            sentences.append(f"The runner-up is k = {self.runner_up}{picked}.")
        return " ".join(sentences)

    def _backers(self, k: int) -> str:
        return listed([name for name, pick in self.picks.items() if pick == k])

    @cached_property
    def notes(self) -> list[str]:
        samples = (
            (_MOST_CLUSTERED, "the clustering for each k"),
            (_MOST_PAIRED, "silhouette and Dunn"),
            (_MOST_REFITTED, "gap, stability and the curve"),
        )
        notes = [*self.space.notes, *self.doubts]
        if used := "; ".join(f"{most:,} for {what}" for most, what in samples if self.rows > most):
            notes.append(f"Of the {counted(self.rows, 'row')}, seeded samples were used: {used}.")
        return notes

    @cached_property
    def doubts(self) -> list[str]:
        """Warnings that skew, repeated rows or lone outliers explain the recommendation."""
        space, sample = self.space, self._sample
        if self.k == 1:
            values = space.values_of(space.row_of_point[sample.places])
            categories = space.measures.categories
            tails = has_long_tail(values, sample.points.weights, categories, self.settings)
            names = listed([space.names[at] for at in np.flatnonzero(tails)], 6)
            advice = f"A few large values in {names} can hide groups. Try scale=log."
            return [advice] if names else []
        if self.k == len(space.points):
            return ["Each of these clusters is one row, repeated."] if self.rows > self.k else []
        lone = int((np.bincount(self._trials[self.segments - 1].labels, sample.copies) == 1).sum())
        verb = "are" if lone > 1 else "is"
        advice = f"Of these clusters, {lone} {verb} one far row alone. Check for a slip."
        return [advice] if lone else []

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each k, and a column for each measure."""
        import pandas as pd

        return pd.DataFrame(self.measures, pd.RangeIndex(1, self.tried + 1, name="k"))

    @cached_property
    def measures(self) -> Columns:
        announce("Comparing the measures")
        sample, trials, resamples, halves = (
            self._sample,
            self._trials,
            self._resamples,
            self._halves,
        )
        spreads = [Spread.of(sample.points, each.labels, each.centres) for each in trials]
        paired = sample.thinned(_MOST_PAIRED, self._stream(Branch.CHOICE_PAIRS))
        unit = self.space.ruler.distance_unit

        def measured(k: int) -> dict[str, float]:
            trial, stream = trials[k - 1], self._stream(Branch.EACH_K + k)
            partition = Partition(sample, trial.labels, spreads[k - 1], spreads[0].squares)
            bits, stability = self._bits(k), self._stability(halves, k)
            return values_of(
                Evidence(k, partition, bits, stability, unit, paired, resamples, stream)
            )

        # Large and small k alternate, so that each thread gets a like share of the work.
        order = [*range(1, self.tried + 1, 2), *range(2, self.tried + 1, 2)]
        rows = shared_map(measured, order)
        columns = {name: np.array([rows[at][name] for at in np.argsort(order)]) for name in rows[0]}
        return {name: np.where(np.isfinite(each), each, np.nan) for name, each in columns.items()}

    @cached_property
    def curve(self) -> Curve:
        """Quality against the cost of describing the clustering."""
        sample, _, fits = self._resamples
        points, stream = refits.as_euclidean(sample.points), self._stream(Branch.CHOICE_CURVES)
        return Curve.of(points, sample.rows, fits, self.in_bits, stream)

    @cached_property
    def noise_curve(self) -> Curve:
        """The same curve for uniformly random rows."""
        points, stream = self._resamples.references[0], self._stream(Branch.CHOICE_CURVES)
        fits = [refits.quick_fit(points, k, stream) for k in range(1, self.tried + 1)]
        return Curve.of(points, len(points), fits, self.in_bits, stream)

    @property
    def finding(self) -> str:
        return f"{self.reason}\n{self.agreement}".strip()

    def sheet_list(self) -> list[Sheet]:
        return [Sheet(Report.CHOICE, self)]

    def to_dict(self) -> dict[str, Any]:
        figures = "area", "nearest_corner", "slope_one"
        return {
            **attributes(self, "k", "segments", "is_natural", "runner_up"),
            **attributes(self, "reason", "agreement", "picks"),
            "table": records({"k": range(1, self.tried + 1), **self.measures}),
            "curve": attributes(self.curve, *figures),
            "noise_curve": attributes(self.noise_curve, *figures),
            "columns": self.space.names,
        }

    def _overview(self) -> Overview:
        return {"Measure": list(self.picks), "Picks k": list(map(str, self.picks.values()))}

    def _files_read(self) -> list[Path | None]:
        return [file_of(self.space.table)]

    @cached_property
    def _resamples(self) -> Resamples:
        stream = self._stream(Branch.CHOICE_REFITS)
        return Resamples.of(self._sample.thinned(_MOST_REFITTED, stream), self._trials, stream)

    @cached_property
    def _halves(self) -> Halves:
        return Halves.of(self._sample, _MOST_REFITTED, self._stream(Branch.CHOICE_HALVES))

    def _stream(self, branch: int) -> Stream:
        return new_stream(self.settings.seed, branch)
