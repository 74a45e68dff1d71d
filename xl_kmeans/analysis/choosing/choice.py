"""The recommended k, and the evidence for it. The evidence is worked out only on demand."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from xl_kmeans.analysis.choosing import refits
from xl_kmeans.analysis.choosing.evidence import Evidence, Partition, Resamples
from xl_kmeans.analysis.choosing.measures import BITS, GAP, MEASURES, Columns, values_of
from xl_kmeans.analysis.choosing.refits import Curve
from xl_kmeans.analysis.choosing.sample import Sample
from xl_kmeans.analysis.choosing.sweep import sweep
from xl_kmeans.analysis.measuring.skew import has_long_tail
from xl_kmeans.analysis.measuring.space import Space
from xl_kmeans.analysis.result import Overview, Result, Sheet, attributes, file_of, records
from xl_kmeans.engine.lloyd.run import Run
from xl_kmeans.engine.points import Points
from xl_kmeans.engine.randomness import Branch, Stream, new_stream
from xl_kmeans.engine.validity import Spread
from xl_kmeans.progress import announce
from xl_kmeans.settings import Settings
from xl_kmeans.sheet_names import Report
from xl_kmeans.threads import shared_map
from xl_kmeans.wording import counted, listed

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
        self._trials, self.k = sweep(sample, shown, k_max, cluster, stream)

    def __repr__(self) -> str:
        return f"<KChoice: k={self.k} of 1 to {self.tried}>"

    @property
    def tried(self) -> int:
        """The largest k that was tried."""
        return len(self._trials)

    @property
    def held_bytes(self) -> int:
        return sum(each.labels.nbytes + 2 * each.centres.nbytes for each in self._trials)

    @property
    def reason(self) -> str:
        if self.tried == 1:
            return "Only k = 1 could be tried."
        if self.k == 1:
            tried = f"Every k from 2 to {self.tried}" if self.tried > 2 else "k = 2"
            return (
                f"There are no real clusters. {tried} only cuts one group "
                "into parts, with no clear gaps between them."
            )
        reason = (
            f"Of k = 1 to {self.tried}, {self.k} suits the rows best: fewer clusters leave "
            "separate groups together, and more find no further clear gaps."
        )
        if self.k == self.tried == self.k_max:
            reason += " That is the largest k tried, so try a larger k_max."
        return reason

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
    def runner_up(self) -> int | None:
        """The other k that most measures pick, or else has the shortest description."""
        votes, bits = Counter(self.picks.values()), self.measures[BITS]
        votes[self.tried] = 0  # a measure that is still rising there has picked nothing
        others = (k for k in range(1, self.tried + 1) if k != self.k)
        return min(others, key=lambda k: (-votes[k], bits[k - 1]), default=None)

    @property
    def agreement(self) -> str:
        if self.runner_up is None:
            return ""
        votes = Counter(self.picks.values())
        backers = [name for name, k in self.picks.items() if k == self.runner_up]
        second = f"k = {self.runner_up}"
        if backers:
            second += f", picked by {listed(backers)}"
        if self.k == 1:
            check = (
                "The gap statistic finds none either. The remaining measures always pick 2 or more."
                if self.picks.get(GAP) == 1
                else "The other measures still pick a k: of them, only the gap statistic could "
                "have picked 1."
            )
            return f"{check} If you need segments anyway, the runner-up is {second}."
        doubt = ", so treat it as a suggestion" if 2 * votes[self.k] < len(self.picks) else ""
        return (
            f"It is the pick of {votes[self.k]} of the {len(self.picks)} measures{doubt}. "
            f"The runner-up is {second}."
        )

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
        lone = int((np.bincount(self._trials[self.k - 1].labels, sample.copies) == 1).sum())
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
        sample, trials, resamples = self._sample, self._trials, self._resamples
        spreads = [Spread.of(sample.points, each.labels, each.centres) for each in trials]
        paired = sample.thinned(_MOST_PAIRED, self._stream(Branch.CHOICE_PAIRS))
        unit = self.space.ruler.distance_unit

        def measured(k: int) -> dict[str, float]:
            trial, stream = trials[k - 1], self._stream(Branch.EACH_K + k)
            partition = Partition(sample, trial.labels, spreads[k - 1], spreads[0].squares)
            bits = trial.bits - trials[0].bits
            return values_of(Evidence(k, partition, bits, unit, paired, resamples, stream))

        # Large and small k alternate, so that each thread gets a like share of the work.
        order = [*range(1, self.tried + 1, 2), *range(2, self.tried + 1, 2)]
        rows = shared_map(measured, order)
        columns = {name: np.array([rows[at][name] for at in np.argsort(order)]) for name in rows[0]}
        return {name: np.where(np.isfinite(each), each, np.nan) for name, each in columns.items()}

    @cached_property
    def curve(self) -> Curve:
        """Quality against the cost of describing the clustering."""
        sample, _, _, fits = self._resamples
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
            **attributes(self, "k", "runner_up", "reason", "agreement", "picks"),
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

    def _stream(self, branch: int) -> Stream:
        return new_stream(self.settings.seed, branch)
