"""A fit that starts from a model, and the rows that change cluster."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from xl_kmeans.analysis.assignment import Assignment, Integers
from xl_kmeans.analysis.matching import matching_columns
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.analysis.space import Space
from xl_kmeans.engine.centres import centres_of
from xl_kmeans.engine.compiled import Floats
from xl_kmeans.errors import InputError
from xl_kmeans.settings import Settings
from xl_kmeans.tables.cells import Positions
from xl_kmeans.tables.identity import identities, names_of_rows
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import counted, percent, quoted

if TYPE_CHECKING:
    import pandas as pd


def with_models_columns(settings: Settings, table: Table) -> Settings:
    if settings.columns is not None:
        return settings
    columns = matching_columns(settings.start.ruler, table, "The new data")
    return replace(settings, columns=tuple(table.names[column] for column in columns))


def start_from(model: Model, space: Space, k: int | None) -> Floats:
    """The centres of the groups in which the model puts the rows, in the model's order.

    Unlike its own centres, those carry over to a new scaling and to new values of a category.
    """
    if k not in (None, model.k):
        raise InputError(f"k is {k}, but the model has {counted(model.k, 'cluster')}.")
    labels = model.predict(space.table)[space.row_of_point]
    if not labels.any():
        raise InputError("The model can place none of the rows, so it cannot start a refit.")
    places = np.argsort(model.numbers)[labels[labels > 0] - 1]
    present, firsts, members = np.unique(places, return_index=True, return_inverse=True)
    points = space.points.subset(labels > 0)
    centres = centres_of(points, members.astype(np.uint32), points.values[firsts])
    # A cluster with no rows starts where it can win none, and the engine then moves it.
    start = np.full((model.k, centres.shape[1]), 4 * np.abs(space.points.values).max() + 1)
    start[present] = centres
    return start


class Moves:
    def __init__(self, model: Model, fit: Assignment) -> None:
        self.model, self._fit = model, fit
        self.placed: Integers = model.predict(fit.table)
        """Where the model itself puts each row."""
        self.before, self.matched_by, self.gone = self._as_before()
        """Each row's earlier cluster or 0; the identifier that told; and the rows that left."""

    def __repr__(self) -> str:
        return f"<Moves: {counted(len(self.rows), 'row')}>"

    @property
    def kept_names(self) -> dict[int, str]:
        """A cluster that had to start again elsewhere is no longer what its name says."""
        present = set(self.placed[self._fit.labels > 0].tolist())
        return {at: name for at, name in enumerate(self.model.names, 1) if at in present}

    @cached_property
    def rows(self) -> Positions:
        """The places in the table, from 0, of the rows that changed cluster."""
        now = self._fit.labels
        return np.flatnonzero((self.before != now) & (self.before > 0) & (now > 0))

    @cached_property
    def counts(self) -> Integers:
        """(k + 1, k): from each earlier cluster, and lastly from none, to each present one."""
        k, now = self.model.k, self._fit.labels
        pairs = ((self.before - 1) % (k + 1) * k + now - 1)[now > 0]
        return np.bincount(pairs, minlength=(k + 1) * k).reshape(k + 1, k)

    @property
    def finding(self) -> str:
        moved, known, new = len(self.rows), int(self.counts[:-1].sum()), int(self.counts[-1].sum())
        share = f" ({percent(moved / known)})" if moved else ""
        if self.matched_by is None:
            return (
                f"The refit puts {moved:,} of the {counted(known, 'row')}{share} in another "
                f"cluster than {self.model.origin} would."
            )
        return (
            f"Of the {counted(known, 'row')} that {self.model.origin} also had, by "
            f"{quoted(self.matched_by)}, {moved:,}{share} changed cluster. New rows: {new:,}. "
            f"Rows that have gone: {self.gone:,}."
        )

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        table, rows = self._fit.table, self.rows.tolist()
        columns = {"Who": names_of_rows(table, rows), "From": self.before[rows]}
        index = pd.Index(list(map(table.row_number, rows)), name="Row")
        return pd.DataFrame({**columns, "To": self._fit.labels[rows]}, index)

    def _as_before(self) -> tuple[Integers, str | None, int]:
        """By the first identifier that both tables have, and that matches some rows; if any."""
        ours = identities(self._fit.table)
        roster = self.model.roster() if ours else None
        if roster is None:
            return self.placed, None, 0
        theirs = {each.name.casefold(): each for each in identities(roster.table)}
        for identity in (each for each in ours if each.name.casefold() in theirs):
            now, then = identity.rows_by_key(), theirs[identity.name.casefold()].rows_by_key()
            if shared := list(now.keys() & then.keys()):
                before = np.zeros(len(self.placed), np.int64)
                before[[now[key] for key in shared]] = roster.labels[[then[key] for key in shared]]
                gone = np.count_nonzero(roster.labels[[then[key] for key in then.keys() - now]])
                return before, identity.name, int(gone)
        return self.placed, None, 0
