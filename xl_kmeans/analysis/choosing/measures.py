"""The measures of a clustering: what each means, how it is computed, and which k it would pick."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.choosing.evidence import Evidence, Partition
from xl_kmeans.engine.machine.compiled import Floats

Columns = dict[str, Floats]
"""By a measure's name, its value for k = 1, 2, 3 and so on. NaN where it has none."""

BITS, SILHOUETTE, GAP, GAP_ERROR = "Description length", "Silhouette", "Gap", "Gap error"
_CALINSKI_HARABASZ, _DAVIES_BOULDIN = "Calinski-Harabasz", "Davies-Bouldin"
# Stability is near 1 for any k that keeps whole groups together, so a near tie goes to the larger.
_STABILITY_TIE = 0.02


class Measure(NamedTuple):
    name: str
    meaning: str
    compute: Callable[[Evidence], float]
    pick: Callable[[Floats, Columns], int] | None = None
    """A place in its values, of which some are numbers. None for the measure that decides."""
    title: str | None = None
    """Of its chart, if that is not its name."""
    axis: str | None = None
    """The title of that chart's axis, likewise."""
    error: Callable[[Evidence], float] | None = None
    """Its standard error, which becomes the column "NAME error"."""


def values_of(evidence: Evidence) -> dict[str, float]:
    values = {}
    for measure in MEASURES:
        values[measure.name] = measure.compute(evidence)
        if measure.error:
            values[f"{measure.name} error"] = measure.error(evidence)
    return values


def _squares(evidence: Evidence) -> float:
    with np.errstate(over="ignore"):
        return evidence.partition.spread.squares * evidence.unit * evidence.unit


def _calinski_harabasz(partition: Partition) -> float:
    return partition.spread.calinski_harabasz(partition.total_squares, partition.sample.rows)


def _davies_bouldin(partition: Partition) -> float:
    return partition.spread.davies_bouldin()


def _elbow(values: Floats, _all: Columns) -> int:
    return int(np.argmax(np.linspace(values[0], values[-1], len(values)) - values))


def _highest(values: Floats, _all: Columns) -> int:
    return int(np.nanargmax(values))


def _lowest(values: Floats, _all: Columns) -> int:
    return int(np.nanargmin(values))


def _first_near_highest(values: Floats, columns: Columns) -> int:
    best = np.nanargmax(values)
    return int(np.argmax(values >= values[best] - columns[GAP_ERROR][best]))


def _last_near_highest(values: Floats, _all: Columns) -> int:
    return int(np.flatnonzero(values >= np.nanmax(values) - _STABILITY_TIE)[-1])


MEASURES = (
    Measure(
        BITS,
        "The bits that it takes to write the table down (BIC), less those for one cluster. It "
        "picks the smallest k within chance of the lowest, of those with gaps between their "
        "clusters: the number of natural groups.",
        lambda evidence: float(np.round(evidence.bits, 3)),
        axis="Bits more than k = 1",
    ),
    Measure(
        "Sum of squares",
        "Squared distances from rows to the means of their clusters. It always falls; the elbow "
        "is where it lies furthest below a straight line.",
        _squares,
        _elbow,
        title="Elbow",
    ),
    Measure(
        SILHOUETTE,
        "How much nearer rows are to their own cluster than to the next, from -1 to 1. Higher is "
        "better.",
        lambda evidence: evidence.silhouette,
        _highest,
    ),
    Measure(
        _CALINSKI_HARABASZ,
        "Variance between clusters over variance within them (the F ratio). Higher is better.",
        lambda evidence: _calinski_harabasz(evidence.partition),
        _highest,
        title="Calinski-Harabasz (F ratio)",
    ),
    Measure(
        _DAVIES_BOULDIN,
        "How much each cluster overlaps the one most like it. Lower is better.",
        lambda evidence: _davies_bouldin(evidence.partition),
        _lowest,
    ),
    Measure(
        "Dunn",
        "The smallest distance between clusters over the largest within one. Higher is better.",
        lambda evidence: evidence.dunn,
        _highest,
    ),
    Measure(
        GAP,
        "How much tighter the clusters are than those of evenly spread rows. It picks the "
        "smallest k within a standard error of the highest.",
        lambda evidence: evidence.gap,
        _first_near_highest,
        error=lambda evidence: evidence.gap_error,
    ),
    Measure(
        "Stability",
        "How well clusters found in half of the rows agree with these (adjusted Rand index), up "
        "to 1. It picks the largest k near the highest.",
        lambda evidence: evidence.stability,
        _last_near_highest,
    ),
)


FOR_TUNING = {_CALINSKI_HARABASZ: _calinski_harabasz, _DAVIES_BOULDIN: _davies_bouldin}
"""What tuning shows for a run of K-means, beside the silhouette."""
