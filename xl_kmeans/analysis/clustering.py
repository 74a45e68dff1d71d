"""What the results of all the clustering methods have in common."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.analysis.assignment import Assignment, Integers, frozen
from xl_kmeans.analysis.choosing.choice import KChoice
from xl_kmeans.analysis.formats import centre_columns
from xl_kmeans.analysis.grouping import Grouping
from xl_kmeans.analysis.measuring.matching import as_rows
from xl_kmeans.analysis.measuring.space import Space
from xl_kmeans.analysis.result import (
    MOST_CLUSTERS_SHOWN,
    Overview,
    Result,
    Sheet,
    attributes,
    cluster_overview,
    file_of,
    records,
    row_frame,
)
from xl_kmeans.analysis.reuse.model import Model, Roster
from xl_kmeans.analysis.reuse.placing import Placing, names_by_row
from xl_kmeans.analysis.reuse.refitting import Moves
from xl_kmeans.analysis.steps import Steps
from xl_kmeans.analysis.trust.comparison import Comparison
from xl_kmeans.analysis.trust.influences import influences
from xl_kmeans.analysis.understanding.finding import finding
from xl_kmeans.analysis.understanding.outliers import fences
from xl_kmeans.analysis.understanding.profile import Profile
from xl_kmeans.analysis.understanding.silhouettes import Silhouettes
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.points import Points
from xl_kmeans.engine.search.solution import Solution, search
from xl_kmeans.settings import RowSettings, Settings
from xl_kmeans.sheet_names import OfRun, Report
from xl_kmeans.tables.categories import words_of
from xl_kmeans.tables.cells import Mask
from xl_kmeans.tables.measures import column_given
from xl_kmeans.tables.planning.plan import Plan
from xl_kmeans.tables.scope import in_scope
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import counted, shortened

if TYPE_CHECKING:
    import pandas as pd

RowColumns = dict[str, NDArray[Any]]
"""Results with a value for each row of the table."""

_MOST_COLUMNS_SHOWN = 6


class Index(NamedTuple):
    name: str
    value: float
    meaning: str


class Method(NamedTuple):
    run: Callable[[Space, int, Floats | None, Any], tuple[Settings, Solution]]
    """Takes k, any given centres and the settings. Returns the settings as it used them."""
    steps: type[Steps]
    noun: str
    """What one of its clusters is called."""

    @property
    def has_free_centres(self) -> bool:
        return self.steps.are_free


class Clustering(Assignment, Result):
    method: ClassVar[Method]
    _can_be_stored = True

    def __init__(
        self, space: Space, settings: Settings, solution: Solution, choice: KChoice | None
    ) -> None:
        answer, are_free = solution.answer, self.method.has_free_centres
        numbers = np.arange(1, len(answer.centres) + 1, dtype=np.int64)
        super().__init__(space, answer.centres, answer.labels, numbers, are_free)
        if settings.earlier:
            self._numbers = settings.start.numbers
        elif not (settings.grid or settings.has_given_centres):
            numbers[_ascending(self._sorting_keys())] = numbers.copy()
        self.settings = settings
        self.choice = choice
        """How k was chosen, if it was left out."""
        self._solution = solution
        self._costs = answer.costs

    def __repr__(self) -> str:
        rows = counted(int(self.sizes.sum()), self.space.row_noun)
        return f"<{type(self).__name__}: {counted(self.k, self.method.noun)} of {rows}>"

    def __sizeof__(self) -> int:
        """Return about the bytes that it holds, once its results have been worked out."""
        table = self.table
        # The table's numbers; the measures as given, merged, scaled and tiled; and the results.
        per_row = 8 * len(table.names) + 32 * self.space.points.values.shape[1] + 150
        cells = len(table) * (per_row + 80 * len(table.mixed)) + self._text_bytes()
        steps = self._solution.steps_held * (2 * self._centres.nbytes + 500)
        return int(50_000 + cells + steps + (self.choice.held_bytes if self.choice else 0))

    @property
    def converged(self) -> bool:
        return self._solution.answer.converged

    @cached_property
    def notes(self) -> list[str]:
        notes = list(self.space.notes)
        if self.choice:
            notes.append(f"k was chosen from the data. {self.choice.reason}")
        if not self.converged:
            notes.append(
                f"Stopped after {counted(len(self._solution.answer.path), 'iteration')}, before "
                "the clusters had settled. Raise max_iter to let the run finish."
            )
        if self._solution.answer.repairs and self.settings.start is not None:
            notes.append(
                "A cluster was left with no rows, so its centre was moved to the row that was "
                "farthest from any centre."
            )
        if self.moves:
            notes += self.moves.notes
        return [*notes, *self.influences]

    @cached_property
    def steps(self) -> Steps:
        """K-means as it is taught, then the search's improvements. The last is this answer."""
        return self.method.steps(self.space, self.settings, self._solution, self._numbers)

    @property
    def finding(self) -> str:
        return finding(self, self.choice.verdict if self.choice else "") + self._more_finding()

    @property
    def indices(self) -> list[Index]:
        """The measures that are particular to the method."""
        return []

    def predict(self, new_rows: Any) -> Integers:
        """Return each new row's nearest cluster, with the fitted scaling; 0 for one with a gap."""
        return self._placing(new_rows).labels

    @cached_property
    def profile(self) -> Profile:
        return Profile(self, self.moves.kept_names if self.moves else {})

    @property
    def names(self) -> list[str]:
        """Suggested for each cluster, or kept from the model that the fit started from."""
        return list(self.profile.names)

    @cached_property
    def silhouette(self) -> Silhouettes:
        return Silhouettes.of(self._grouping)

    @property
    def silhouettes(self) -> Floats:
        """One for each row. In a large table, a row is compared with a sample of the others."""
        return frozen(self.silhouette.by_row)

    def exact_silhouettes(self) -> Floats:
        """Return them with no sample, in a time that grows with the square of the rows."""
        return Silhouettes.of(self._grouping, must_be_exact=True).by_row

    @cached_property
    def outliers(self) -> Mask:
        """Which rows have a wild value, are far from their centre, or are a tiny far cluster."""
        is_far = self.distances > self._fences[self.labels - 1]
        return frozen(is_far | (self.space.wild_rows & (self.labels > 0)))

    @cached_property
    def influences(self) -> list[str]:
        """Sentences on where one column, heavy skew or a few outliers decide the result."""
        return influences(self._grouping, self.outliers, self._cluster)

    def compare(self, classes: Any) -> Comparison:
        """Compare with known classes: the name of a column, or one value for each row."""
        holder, column = column_given(self.table, classes, "classes")
        clusters = np.array(["", *map(str, range(1, self.k + 1))], object)[self.labels].tolist()
        subject = holder.names[column] if holder.has_header else "Class"
        return Comparison(clusters, words_of(holder, column), subject)

    @cached_property
    def comparison(self) -> Comparison | None:
        """With the classes setting, if it was given."""
        return None if self.settings.classes is None else self.compare(self.settings.classes)

    @cached_property
    def model(self) -> Model:
        kept = {name: getattr(self.settings, name) for name in ("scale", "metric", "missing")}
        if (weight := self.space.measures.plan.weight) is not None:
            kept["weights"] = self.table.names[weight]
        if (importance := self.space.ruler.importance) is not None:
            kept["importance"] = importance
        return Model(
            self.space.ruler,
            self._lengthened,
            self._numbers,
            self.names,
            self.sizes,
            self._fences,
            kept,
            roster=partial(Roster, self.table, self.labels),
            plan=self.plan,
        )

    @cached_property
    def moves(self) -> Moves | None:
        """Who changed cluster, if the fit started from a model."""
        return Moves(self.settings.start, self) if self.settings.earlier else None

    @property
    def plan(self) -> Plan:
        """What each column was used for, and why."""
        return self.space.measures.plan

    @property
    def rows(self) -> "pd.DataFrame":
        """Each row's results, with the input's index. A row that was left out has cluster 0."""
        return row_frame(self.table, self.row_columns())

    def row_columns(self, is_brief: bool = False) -> RowColumns:
        """Return the results for each row: those of the Rows sheet, or the few of a formula."""
        if is_brief:
            return {"Cluster": self.labels}
        return {
            "Cluster": self.labels,
            "Distance": self.distances,
            "Silhouette": self.silhouettes,
            "Next nearest": self.next_nearest,
            "Outlier": self.outliers,
            "Cluster name": names_by_row(self.names, self.labels),
            **({"Cluster before": self.moves.before} if self.moves else {}),
        }

    def sheet_list(self) -> list[Sheet]:
        sheets = [Sheet(OfRun.MAP if self.settings.grid else OfRun.SUMMARY, self)]
        if self.choice:
            sheets += self.choice.sheet_list()
        names: list[Any] = [Report.MOVES] if self.moves else []
        names += self._own_sheets()
        if self.comparison:
            names.append(Report.COMPARISON)
        names += [OfRun.ROWS, OfRun.ANIMATION]
        if self._can_be_stored:
            names.append(OfRun.MODEL)
        return sheets + [Sheet(name, self) for name in names]

    def to_dict(self) -> dict[str, Any]:
        source = self.table.source
        fields = {
            **attributes(self, "k", "labels"),
            "centroids": self.centroid_rows,
            **attributes(self, "columns", "sizes", "names", "sse", "variance_explained"),
            "silhouette": self.silhouette.overall,
            "profile": records(self.profile.columns),
            "converged": self.converged,
            "sheet": source and source.sheet,
            "range": source and source.area.address(),
        }
        if self.choice:
            fields["choice"] = attributes(self.choice, "k", "segments", "is_natural", "runner_up")
        if self.moves:
            fields["before"] = self.moves.before
        if self.comparison:
            fields["comparison"] = self.comparison.to_dict()
        return fields

    def _more_finding(self) -> str:
        """Return what the method adds to the finding, after a space."""
        return ""

    def _own_sheets(self) -> list[Report]:
        return []

    def _overview(self) -> Overview:
        shown = {}
        for column in centre_columns(self, _MOST_COLUMNS_SHOWN):
            title = shortened(column.name, 20)
            if title in ("Cluster", "Rows", "Name"):
                title += " "
            shown[title] = list(map(column.format.text, column.cells(self.centres[:, column.at])))
        return cluster_overview(self.sizes, shown, self.names)

    def _afterword(self) -> list[str]:
        lines = []
        is_cut = self.k > MOST_CLUSTERS_SHOWN or len(self.space.shown_columns) > _MOST_COLUMNS_SHOWN
        if is_cut and not self.settings.grid:
            lines.append("The Summary sheet has every cluster and column.")
        if self.indices:
            lines += ["", *(f"{index.name}: {index.value:.4g}" for index in self.indices)]
        if self.comparison:
            lines += ["", self.comparison.finding, *self.comparison.notes]
        return lines

    def _files_read(self) -> list[Path | None]:
        return [file_of(self.table), self.moves.model.path if self.moves else None]

    def _sorting_keys(self) -> Floats:
        """Return the columns by which the clusters are numbered."""
        return self._unnumbered_centres

    def _text_bytes(self) -> int:
        texts = (c for each in self.table.mixed.values() for c in each.cells if type(c) is str)
        return sum(len(text) if text.isascii() else 4 * len(text) for text in texts)

    def _new_table(self, new_rows: Any, rows: RowSettings) -> Table:
        return in_scope(as_rows(self.space.ruler, new_rows), rows, self.space.names)

    def _placing(self, new_rows: Any) -> Placing:
        table = self._new_table(new_rows, RowSettings(totals=self.settings.totals))
        return Placing(self.space.ruler, self._lengthened, self._numbers, table)

    @cached_property
    def _grouping(self) -> Grouping:
        return Grouping(self, self.settings)

    def _cluster(self, points: Points) -> Indices:
        """Cluster other points by the same method."""
        return search(points, self.k, self.settings.seed, self.settings.max_iter, 0).answer.labels

    @cached_property
    def _fences(self) -> Floats:
        return fences(self)

    @property
    def _lengthened(self) -> Floats:
        return self.space.lengthened(self._centres, self._members)


def _ascending(centres: Floats) -> Integers:
    """Sort by the first column, then the second. Values that differ by rounding alone are equal."""
    ranks = []
    for column in centres.T:
        order = np.argsort(column)
        ordered = column[order]
        is_step = np.diff(ordered) > 1e-14 * np.maximum(np.abs(ordered[1:]), np.abs(ordered[:-1]))
        ranks.append(np.append(0, np.cumsum(is_step))[np.argsort(order)])
        if is_step.all():
            break
    return np.lexsort(ranks[::-1])
