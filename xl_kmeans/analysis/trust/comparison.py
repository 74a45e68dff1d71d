"""Clusters against known classes, or against another clustering."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from xl_kmeans.analysis.assignment import Integers
from xl_kmeans.analysis.result import attributes
from xl_kmeans.engine.machine.compiled import Indices
from xl_kmeans.engine.validity import adjusted_rand, cross_table, mutual_information
from xl_kmeans.errors import InputError
from xl_kmeans.settings.checks import MOST_CLUSTERS
from xl_kmeans.tables.build import as_table
from xl_kmeans.tables.categories import commonest_spellings, words_of
from xl_kmeans.tables.measures import column_given
from xl_kmeans.wording import counted, percent

if TYPE_CHECKING:
    import pandas as pd

_AGREEMENT = (0.9, "almost exactly"), (0.65, "well"), (0.3, "in part"), (0.05, "weakly")


class Comparison:
    def __init__(self, clusters: list[str], classes: list[str], subject: str = "Class") -> None:
        """Compare two lists with a word for each row, or "" where the row has none."""
        if len(clusters) != len(classes):
            raise InputError(
                f"There are {counted(len(clusters), 'row')} of clusters, but {len(classes):,} of "
                "classes. They must line up, row for row."
            )
        rows = [at for at, word in enumerate(clusters) if word and classes[at]]
        if not rows:
            raise InputError("No row has both a cluster and a class, so there is none to compare.")
        self.subject = subject
        self.clusters, ours = _coded([clusters[at] for at in rows], "clusters")
        self.classes, theirs = _coded([classes[at] for at in rows], "classes")
        self.counts = cross_table(ours, theirs).astype(np.int64)
        """(clusters, classes)"""
        self.rows = len(rows)
        self.purity = float(self.counts.max(axis=1).sum() / self.rows)
        """The share of rows that are in the commonest class of their cluster."""
        self.adjusted_rand = adjusted_rand(ours, theirs, np.ones(self.rows))
        self.mutual_information = mutual_information(self.counts.astype(np.float64))
        """Normalised by the mean of the two entropies."""
        self.notes: list[str] = []
        if unclassed := sum(map(bool, clusters)) - self.rows:
            self.notes.append(f"Not compared: {counted(unclassed, 'row')} with no class.")

    def __repr__(self) -> str:
        return f"<Comparison: purity={self.purity:.3f}, adjusted_rand={self.adjusted_rand:.3f}>"

    @property
    def finding(self) -> str:
        fitting = (words for least, words in _AGREEMENT if self.adjusted_rand >= least)
        how = "exactly" if self.adjusted_rand == 1 else next(fitting, "no better than chance")
        verdict = f"match the known classes {how}"
        is_pure = self.purity > 0.85
        if is_pure and len(self.clusters) > len(self.classes) and 0.02 < self.adjusted_rand < 0.65:
            verdict = "split the known classes, but seldom mix them"
        return (
            f"The clusters {verdict}: {percent(self.purity)} of the {counted(self.rows, 'row')} "
            "are in the commonest class of their cluster."
        )

    @property
    def scores(self) -> dict[str, float]:
        return {
            "Purity": self.purity,
            "Adjusted Rand": self.adjusted_rand,
            "Normalised mutual information": self.mutual_information,
        }

    def counts_by_number(self, k: int) -> Integers:
        """Return the counts with a row for each of clusters 1 to k, even one with no rows."""
        counts = np.zeros((k, len(self.classes)), np.int64)
        counts[np.array(self.clusters, int) - 1] = self.counts
        return counts

    def to_dict(self) -> dict[str, Any]:
        names = "clusters", "classes", "counts", "purity", "adjusted_rand", "mutual_information"
        return attributes(self, *names)

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        index = pd.Index(list(map(as_cell, self.clusters)), name="Cluster")
        return pd.DataFrame(self.counts, index, pd.Index(self.classes, name=self.subject))


def compare(clusters: Any, classes: Any) -> Comparison:
    """Compare two labels for each row, as numbers or words. A row with a gap is left out.

    0 is a label like any other, so for a fit use fit.compare(classes).
    """
    table = as_table(clusters, has_header=False)
    if len(table.names) != 1:
        raise InputError("clusters must be one column, with a label for each row.")
    if isinstance(classes, str | int):
        raise InputError("classes must have a value for each row.")
    holder, column = column_given(table, classes, "classes")
    return Comparison(words_of(table, 0), words_of(holder, column))


def as_cell(word: str) -> int | str:
    """Return a label as a number if it is one, and otherwise as it is."""
    return int(word) if word.isascii() and word.isdigit() and len(word) < 10 else word


def _coded(words: list[str], what: str) -> tuple[list[str], Indices]:
    """Return the distinct words, numbers first and ignoring case, and each row's code."""
    by_key = commonest_spellings(words)
    if len(by_key) > MOST_CLUSTERS:
        raise InputError(
            f"There are {len(by_key):,} different {what}, so they look like names or measures. "
            f"At most {MOST_CLUSTERS:,} can be compared."
        )
    keys = sorted(by_key, key=lambda key: (math.inf if key == (n := as_cell(key)) else n, key))
    places = {key: at for at, key in enumerate(keys)}
    codes = {word: places[word.casefold()] for word in set(words)}
    return [by_key[key] for key in keys], np.fromiter(map(codes.get, words), np.uint32, len(words))
