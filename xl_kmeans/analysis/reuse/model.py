"""All that is needed to place new rows in the clusters of a fit, with none of the fit's rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from xl_kmeans.analysis.assignment import Integers
from xl_kmeans.analysis.measuring.matching import as_rows
from xl_kmeans.analysis.measuring.ruler import Ruler
from xl_kmeans.analysis.reuse.placing import Placing
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.settings.declaration import EarlierFit, RowSettings
from xl_kmeans.tables.planning.plan import Plan
from xl_kmeans.tables.scope import in_scope
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import listed


class Roster(NamedTuple):
    """The rows that a model was fitted on."""

    table: Table
    labels: Integers


@dataclass(frozen=True, eq=False, repr=False)
class Model(EarlierFit):
    ruler: Ruler
    scaled_centres: Floats
    """In the order in which they win ties."""
    numbers: Integers
    """The cluster number of each of those centres."""
    names: list[str]
    sizes: Integers
    fences: Floats
    """For each cluster, the distance beyond which a row is an outlier."""
    settings: Mapping[str, Any]
    """scale, metric, missing and perhaps weights and importance, as they were given."""
    origin: str = "an earlier fit"
    rows_sheet: str | None = None
    path: Path | None = None
    read_texts: Callable[[Any, RowSettings], Table] | None = None
    """Turns new texts into rows of numbers. A model of text cannot be stored."""
    roster: Callable[[], Roster | None] | None = None
    plan: Plan | None = None
    """What each column of the fitted table was used for. A model of format 1 has none."""

    def __repr__(self) -> str:
        return f"<Model: k={self.k}, on {listed(self.columns)}>"

    @property
    def k(self) -> int:
        return len(self.names)

    @property
    def reads_text(self) -> bool:
        return self.read_texts is not None

    @property
    def columns(self) -> list[str]:
        return self.ruler.names

    @cached_property
    def centres(self) -> Floats:
        """(k, columns), in the user's units."""
        return self.ruler.scaling.undo(self.scaled_centres[np.argsort(self.numbers)])

    def predict(self, new_rows: Any) -> Integers:
        """Return each new row's nearest cluster, with the fitted scaling; 0 for one with a gap."""
        table = self.table_of(new_rows)
        return Placing(self.ruler, self.scaled_centres, self.numbers, table).labels

    def table_of(self, new_rows: Any, rows: RowSettings | None = None) -> Table:
        rows = rows or RowSettings()
        if self.read_texts:
            return self.read_texts(new_rows, rows)
        return in_scope(as_rows(self.ruler, new_rows), rows, self.columns)
