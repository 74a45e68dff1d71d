"""A description of each cluster. Every part is worked out on demand."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from xl_kmeans.analysis.assignment import Assignment
from xl_kmeans.analysis.formats import DATE, described_cells
from xl_kmeans.analysis.understanding.contrasts import (
    Average,
    Mix,
    averages,
    mixes,
    standard_scores,
)
from xl_kmeans.analysis.understanding.naming import Namer
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.tables.identity import names_of_rows
from xl_kmeans.wording import percent

if TYPE_CHECKING:
    import pandas as pd

_VALUES_IN_WORDS = 4


class Profile:
    sentence_title = "How it differs"

    def __init__(self, fit: Assignment, kept_names: dict[int, str]) -> None:
        """Describe a fit. kept_names, by cluster number, replace the suggested names."""
        self._fit, self._kept_names = fit, kept_names

    @property
    def terms(self) -> list[list[str]]:
        """Each cluster's telling terms, which only texts have."""
        return []

    @cached_property
    def scores(self) -> Floats:
        """(k, columns): how many standard deviations each centroid is from that of all rows."""
        return standard_scores(self._fit)

    @cached_property
    def mixes(self) -> list[Mix]:
        return mixes(self._fit, self.averages)

    @cached_property
    def averages(self) -> list[Average]:
        """Each cluster's average of the amounts that describe, but are not clustered on."""
        return averages(self._fit)

    @cached_property
    def names(self) -> list[str]:
        kept, names = self._kept_names, []
        for number, name in enumerate(self._namer.names(), 1):
            suggested = f"{name} ({number})" if name in kept.values() else name
            names.append(kept.get(number) or suggested)
        return names

    @cached_property
    def sentences(self) -> list[str]:
        """What sets each cluster apart."""
        return self._namer.sentences()

    @cached_property
    def typical_rows(self) -> list[int | None]:
        """For each cluster, the place in the table of the row nearest its centre, from 0."""
        fit = self._fit
        least = np.full(fit.k + 1, np.inf)
        np.fmin.at(least, fit.labels, fit.distances)
        near = np.flatnonzero(fit.distances <= least[fit.labels] * (1 + 1e-9))
        # Among rows that are equally near, the values choose, so that sorting changes nothing.
        near = near[np.lexsort(fit.space.values_of(near).T[::-1])]
        clusters, firsts = np.unique(fit.labels[near], return_index=True)
        found = dict(zip(clusters.tolist(), near[firsts].tolist(), strict=True))
        return [found.get(number) for number in range(1, fit.k + 1)]

    @cached_property
    def typical_names(self) -> list[str]:
        """Those rows as a reader would find them: "Row 17 (Customer 12)"."""
        table, rows = self._fit.table, [row for row in self.typical_rows if row is not None]
        found: dict[int | None, str] = {None: ""}
        names = names_of_rows(table, rows, self._fit.space.measures.plan)
        for row, name in zip(rows, names, strict=True):
            place = table.place(row, 0) if table.is_turned else f"Row {table.row_number(row)}"
            who = f"ID {name}" if name.isdigit() else name
            found[row] = f"{place} ({who})" if who else place
        return [found[row] for row in self.typical_rows]

    @property
    def columns(self) -> dict[str, list[Any]]:
        """The profile as a table with a row for each cluster."""
        fit = self._fit
        found: dict[str, list[Any]] = {
            "Name": self.names,
            "Rows": fit.sizes.tolist(),
            "Share": (fit.sizes / fit.sizes.sum()).tolist(),
            "What sets it apart": self.sentences,
            "Typical row": self.typical_names,
        }
        for at, name in enumerate(fit.columns):
            if at not in fit.space.measures.categories:
                found[f"{name} (z)"] = self.scores[:, at].tolist()
        for average in self.averages:
            cells, shown = described_cells(fit.table, average.place, average.means)
            if shown.code == DATE:  # as text, since a formula cannot give its cells a format
                cells = ["" if cell is None else shown.text(cell) for cell in cells]
            else:
                cells = average.means.tolist()
            found[f"{average.column} (average)"] = cells
        for mix in self.mixes:
            found[f"{mix.column} (mix)"] = [_in_words(mix, shares) for shares in mix.shares]
        return found

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.columns, pd.RangeIndex(1, self._fit.k + 1, name="Cluster"))

    @cached_property
    def _namer(self) -> Namer:
        is_wanted = bool(self._fit.space.measures.categories)
        return Namer(self._fit, self.scores, self.mixes if is_wanted else [])


def _in_words(mix: Mix, shares: Floats) -> str:
    commonest = np.argsort(-shares, kind="stable")[:_VALUES_IN_WORDS]
    return ", ".join(
        f"{mix.values[at]} {percent(shares[at])}" for at in commonest if shares[at] > 0
    )
