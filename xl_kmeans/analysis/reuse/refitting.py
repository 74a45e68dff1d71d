"""A fit that starts from a model, and the rows that change cluster."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from xl_kmeans.analysis.assignment import Assignment, Integers
from xl_kmeans.analysis.measuring.matching import matching_columns
from xl_kmeans.analysis.measuring.space import Space
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.analysis.reuse.scoring import Scores
from xl_kmeans.engine.centres import centres_of
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.errors import InputError
from xl_kmeans.settings import Settings
from xl_kmeans.settings.importance import Importance
from xl_kmeans.settings.scoring import ScoreSettings
from xl_kmeans.tables.cells import Positions
from xl_kmeans.tables.identity import Identity, identities, names_of_rows
from xl_kmeans.tables.planning.plan import Use
from xl_kmeans.tables.planning.planner import make_plan
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import counted, listed, percent, quoted

if TYPE_CHECKING:
    import pandas as pd


def with_models_columns(settings: Settings, table: Table) -> Settings:
    if settings.columns is not None:
        return settings
    ruler = settings.start.ruler
    columns = matching_columns(ruler, table, "The new data")
    settings = replace(settings, columns=tuple(table.names[column] for column in columns))
    if settings.importance is not None:  # a table with no header has other names for them
        names = {old: table.names[at] for old, at in zip(ruler.names, columns, strict=True)}
        renamed = {names.get(name, name): each for name, each in settings.importance.items()}
        settings = replace(settings, importance=Importance(renamed))
    if ruler.categories and settings.plan is None:
        # Codes that the model has as categories must not be guessed to be amounts.
        plan = make_plan(table, settings)
        for column in (columns[at] for at in ruler.categories):
            if plan.clustered.get(column) is Use.NUMBER:
                plan = plan.with_use(table.names[column], Use.CATEGORY)
                settings = replace(settings, plan=plan)
    return settings


def start_from(space: Space, model: Model, k: int | None) -> Floats:
    """Return starting centres: those of the groups in which the model puts the rows.

    Unlike its own centres, those carry over to a new scaling and to new values of a category.
    """
    if k not in (None, model.k):
        raise InputError(f"k is {k}, but the model has {counted(model.k, 'cluster')}.")
    labels = _placed(model, space.table)[0][space.row_of_point]
    if not labels.any():
        raise InputError("The model can place none of the rows, so it cannot start a refit.")
    places = np.argsort(model.numbers)[labels[labels > 0] - 1]
    present, firsts, members = np.unique(places, return_index=True, return_inverse=True)
    points = space.points.subset(np.flatnonzero(labels))
    centres = centres_of(points, members.astype(np.uint32), points.values[firsts])
    # A cluster with no rows starts where it can win none, and the engine then moves it.
    start = np.full((model.k, centres.shape[1]), 4 * np.abs(space.points.values).max() + 1)
    start[present] = centres
    return start


def _placed(model: Model, table: Table) -> tuple[Integers, list[str]]:
    """Return the model's label for each row, allowing for changed units, and notes on those."""
    settings = ScoreSettings(model)
    scoring = Scores(table, settings)
    notes = [f"{note} The refit has allowed for it." for note in scoring.notes_on_units]
    return (Scores(table, settings, scoring.units) if notes else scoring).labels, notes


class _Before(NamedTuple):
    labels: Integers
    """Each row's earlier cluster, or 0."""
    matched_by: str | None = None
    new: int = 0
    gone: int = 0


class Moves:
    def __init__(self, model: Model, fit: Assignment) -> None:
        self.model, self._fit = model, fit
        self.placed, self._notes_on_units = _placed(model, fit.table)
        self.before, self.matched_by, self.new, self.gone = self._as_before()

    def __repr__(self) -> str:
        return f"<Moves: {counted(len(self.rows), 'row')}>"

    @property
    def kept_names(self) -> dict[int, str]:
        """The model's names, by number, for the clusters that still have most of their rows."""
        k, now = self.model.k, self._fit.labels
        common = np.bincount(now[now == self.placed], minlength=k + 1)
        least = np.minimum(*(np.bincount(each, minlength=k + 1) for each in (now, self.placed)))
        names = enumerate(self.model.names, 1)
        return {at: name for at, name in names if common[at] and 2 * common[at] >= least[at]}

    @property
    def notes(self) -> list[str]:
        notes = [*self._notes_on_units, self.finding]
        renamed = [str(at) for at in range(1, self.model.k + 1) if at not in self.kept_names]
        if which := listed(renamed):
            notes.append(f"Few of its earlier rows are in cluster {which}, so that has a new name.")
        return notes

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
        moved, known = len(self.rows), int(self.counts[:-1].sum())
        rows, origin = counted(known, "row"), self.model.origin
        some = f"{moved:,} of the {rows} ({percent(moved / known)})" if moved else ""
        if self.matched_by is None:
            if not moved:
                return f"The refit leaves every row in the cluster that {origin} gives it."
            return f"The refit moves {some} out of the cluster that {origin} gives them."
        unknown = int(self.counts[-1].sum()) - self.new
        changes = (
            (self.new, "is", "are", "new"),
            (self.gone, "has", "have", "gone"),
            (unknown, "has", "have", "no ID, or no one earlier cluster"),
        )
        others = [
            f"{counted(count, 'row')} {one if count == 1 else many} {what}"
            for count, one, many, what in changes
            if count
        ]
        key = quoted(self.matched_by)
        sentence = f"{some or 'No row'} changed cluster since {origin}, matching rows by {key}."
        return f"{sentence} {listed(others)}." if others else sentence

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        table, rows = self._fit.table, self.rows.tolist()
        names = names_of_rows(table, rows, self._fit.space.measures.plan)
        columns = {"Who": names, "From": self.before[rows]}
        index = pd.Index(list(map(table.row_number, rows)), name="Row")
        return pd.DataFrame({**columns, "To": self._fit.labels[rows]}, index)

    def _as_before(self) -> _Before:
        """Return the earlier clusters: by the ID that matches most rows, or else by the model."""
        labels = identities(self._fit.table, self._fit.space.measures.plan)
        ours = [each for each in labels if not each.numbers_the_rows]
        roster = self.model.roster() if ours and self.model.roster else None
        if roster is None:
            return _Before(self.placed)
        theirs = {each.title: each for each in identities(roster.table)}
        found = [
            self._matched(each, theirs[each.title].keys(), roster.labels)
            for each in ours
            if each.title in theirs
        ]
        best = max(found, key=lambda each: np.count_nonzero(each.labels), default=None)
        return best if best and best.labels.any() else _Before(self.placed)

    def _matched(self, identity: Identity, old_keys: list[str], old_labels: Integers) -> _Before:
        earlier: dict[str, int] = {}
        for key, label in zip(old_keys, old_labels.tolist(), strict=True):
            earlier[key] = label if earlier.get(key, label) == label else 0
        earlier[""], keys = 0, identity.keys()
        labels = np.array([earlier.get(key, -1) for key in keys], np.int64)
        new = int(((labels < 0) & (self._fit.labels > 0)).sum())
        return _Before(np.maximum(labels, 0), identity.name, new, len(earlier.keys() - {"", *keys}))
