"""New rows among fixed centres."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.analysis.assignment import Integers
from xl_kmeans.analysis.measuring.matching import matching_columns
from xl_kmeans.analysis.measuring.ruler import Ruler
from xl_kmeans.engine.columns import to_directions
from xl_kmeans.engine.distance import nearest, next_nearest, own_costs
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.points import Metric, Points
from xl_kmeans.tables.categories import UNSEEN
from xl_kmeans.tables.measures import column_values, name_cells, note_on_fills, note_on_gaps
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import counted, listed


def names_by_row(names: list[str], labels: Integers) -> NDArray[Any]:
    """Return the name of each row's cluster, or an empty text for a row that was left out."""
    return np.array(["", *names], object).take(labels)


class Placing:
    def __init__(
        self,
        ruler: Ruler,
        centres: Floats,
        numbers: Integers,
        table: Table,
        units: Floats | None = None,
    ) -> None:
        """Find each row's nearest centre, after dividing its values by units if given."""
        self.ruler, self._numbers = ruler, numbers
        self.table = table
        self.places = matching_columns(ruler, self.table, "The new data")
        """Of the clustered columns, in the table."""
        values = column_values(self.table, self.places, ruler.categories)
        values = values if units is None else values / units
        self._gaps = gaps = np.isnan(values)
        if ruler.fills is not None:
            values = np.where(gaps & ~gaps.all(axis=1, keepdims=True), ruler.fills, values)
        self.values = values
        scaled, self._usable = ruler.locate(values)
        self.points = Points(scaled[self._usable], np.ones(self._usable.sum()), ruler.metric)
        self._centres = centres
        if ruler.metric is Metric.COSINE:
            self._centres = np.nan_to_num(to_directions(centres)[0])
        self._members = nearest(self.points, self._centres)
        self.labels: Integers = self._by_row(numbers[self._members], 0)
        """1 to k, or 0 for a row that was left out."""

    @cached_property
    def distances(self) -> Floats:
        costs = own_costs(self.points, self._members, self._centres)
        return self._by_row(self.ruler.distances(costs), np.nan)

    @cached_property
    def next_nearest(self) -> Integers:
        if len(self._centres) == 1:
            return np.zeros_like(self.labels)
        rivals = self._numbers[next_nearest(self.points, self._members, self._centres)]
        return self._by_row(rivals, 0)

    def notes_on_cells(self) -> list[str]:
        table, places, categories = self.table, self.places, self.ruler.categories
        is_data = np.ones(len(table), bool) if table.not_data is None else ~table.not_data
        is_missing = np.isnan(self.values)
        notes = list(table.notes)
        if (gaps := is_missing & is_data[:, None]).any():
            notes.append(note_on_gaps(table, places, gaps, categories))
        if (filled := self._gaps & self._usable[:, None]).any():
            notes.append(note_on_fills(table, places, filled, categories))
        unseen = (self.values == UNSEEN) & self._usable[:, None]
        unseen[:, [at for at in range(len(places)) if at not in categories]] = False
        if unseen.any():
            notes.append(
                "A value that the model has not seen is equally far from all that it has: "
                f"{name_cells(table, places, unseen)}."
            )
        if len(lost := np.flatnonzero(~self._usable & ~is_missing.any(axis=1))):
            rows = listed([str(table.row_number(row)) for row in lost[:12]], total=len(lost))
            notes.append(
                f"Left out {counted(len(lost), 'row')} with no direction, or too far from the "
                f"clusters to measure: row {rows}."
            )
        return notes

    def _by_row(self, found: NDArray[Any], left_out: float) -> NDArray[Any]:
        every = np.full(len(self.table), left_out, found.dtype)
        every[self._usable] = found
        return every
