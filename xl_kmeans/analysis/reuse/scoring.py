"""New rows scored with a model, and how they compare with the rows that it was fitted on."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from xl_kmeans.analysis.assignment import Integers
from xl_kmeans.analysis.result import (
    Overview,
    Result,
    Sheet,
    attributes,
    cluster_overview,
    file_of,
    row_frame,
)
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.analysis.reuse.placing import Placing, names_by_row
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.settings.scoring import ScoreSettings
from xl_kmeans.sheet_names import Listing, Report
from xl_kmeans.tables.cells import Mask
from xl_kmeans.wording import counted, percent, quoted

if TYPE_CHECKING:
    import pandas as pd

_MANY_OUTLIERS, _FEWEST_TO_JUDGE = 0.2, 10


class Scores(Placing, Result):
    def __init__(self, new_rows: Any, settings: ScoreSettings, units: Floats | None = None) -> None:
        self.model: Model = settings.model
        model, table = self.model, self.model.table_of(new_rows, settings)
        super().__init__(model.ruler, model.scaled_centres, model.numbers, table, units)
        self.k, self.names = model.k, model.names

    def __repr__(self) -> str:
        return f"<Scores: sizes={self.sizes.tolist()}>"

    @cached_property
    def sizes(self) -> Integers:
        return np.bincount(self.labels, minlength=self.k + 1)[1:]

    @cached_property
    def outliers(self) -> Mask:
        is_wild = self.ruler.scaling.wild_cells(self.values).any(axis=1) & (self.labels > 0)
        return np.asarray(is_wild | (self.distances > self.model.fences[self.labels - 1]))

    @cached_property
    def units(self) -> Floats:
        """For each column 1, or the power of ten by which its unit seems to have changed."""
        values, centres = self.values[self.labels > 0], self.model.centres
        if len(values) < _FEWEST_TO_JUDGE:
            return np.ones(len(self.places))
        low, middle, high = np.quantile(values, [0.05, 0.5, 0.95], axis=0)
        order = np.argsort(centres, axis=0)
        sizes = self.model.sizes
        half = np.argmax(2 * np.cumsum(sizes[order], axis=0) >= sizes.sum(), axis=0)
        usual = np.take_along_axis(centres, np.take_along_axis(order, half[None], 0), 0)[0]
        is_apart = (high < centres.min(axis=0)) | (low > centres.max(axis=0))
        is_apart &= (low > 0) & (centres.min(axis=0) > 0)
        is_apart[list(self.ruler.categories)] = False
        powers = np.log10(np.where(is_apart, middle, 1) / np.where(is_apart, usual, 1))
        return np.asarray(10.0 ** np.where(np.abs(powers) > 1.5, np.rint(powers), 0))

    @property
    def notes_on_units(self) -> list[str]:
        return [
            f"The numbers in {quoted(name)} are about {max(unit, 1 / unit):,.0f} times as "
            f"{'large' if unit > 1 else 'small'} as the model's. Check their unit."
            for name, unit in zip(self.ruler.names, self.units, strict=True)
            if unit != 1
        ]

    @property
    def finding(self) -> str:
        rows, outliers = int(self.sizes.sum()), int(self.outliers.sum())
        if not rows:
            return "No row could be scored."
        shares, before = self.sizes / rows, self.model.sizes / self.model.sizes.sum()
        sentence = f"Scored {counted(rows, 'row')} with {self.model.origin}."
        at = int(np.argmax(np.abs(shares - before)))
        if rows >= _FEWEST_TO_JUDGE and abs(shares[at] - before[at]) >= 0.05:
            sentence += (
                f" Cluster {at + 1} has changed most: it has {percent(shares[at])} of them, and "
                f"had {percent(before[at])}."
            )
        verb = "is an outlier" if outliers == 1 else "are outliers"
        return f"{sentence} {outliers:,} of the rows {verb}." if outliers else sentence

    @cached_property
    def notes(self) -> list[str]:
        notes, rows = [*self.notes_on_units, *self.notes_on_cells()], self.sizes.sum()
        if rows >= _FEWEST_TO_JUDGE and self.outliers.sum() > _MANY_OUTLIERS * rows:
            notes.append(
                f"{percent(self.outliers.sum() / rows).capitalize()} of the rows are far from "
                "every cluster. Check that the columns have the same units as before; if so, refit."
            )
        return notes

    @property
    def rows(self) -> "pd.DataFrame":
        """Each row's results, with the index of the input."""
        return row_frame(self.table, self.row_columns())

    def row_columns(self) -> dict[str, Any]:
        return {
            "Cluster": self.labels,
            "Distance": self.distances,
            "Next nearest": self.next_nearest,
            "Outlier": self.outliers,
            "Cluster name": names_by_row(self.names, self.labels),
        }

    def sheet_list(self) -> list[Sheet]:
        return [Sheet(Report.SCORES, self), Sheet(Listing.SCORED_ROWS, self)]

    def to_dict(self) -> dict[str, Any]:
        names = "k", "labels", "names", "sizes", "distances", "next_nearest", "outliers"
        return attributes(self, *names) | {"columns": self.model.columns}

    def _overview(self) -> Overview:
        shares = [percent(size / max(1, self.sizes.sum())) for size in self.sizes]
        return cluster_overview(self.sizes, {"Share": shares}, self.names)

    def _files_read(self) -> list[Path | None]:
        return [file_of(self.table), self.model.path]
