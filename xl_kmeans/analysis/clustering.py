"""The result of K-means, which the results of the other methods extend."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from xl_kmeans.analysis.assignment import Assignment, Integers, frozen
from xl_kmeans.analysis.choosing.choice import Choice
from xl_kmeans.analysis.grouping import Grouping
from xl_kmeans.analysis.measuring.matching import as_rows
from xl_kmeans.analysis.measuring.space import Space
from xl_kmeans.analysis.reuse.model import Model, Roster
from xl_kmeans.analysis.reuse.placing import Placing
from xl_kmeans.analysis.reuse.refitting import Moves
from xl_kmeans.analysis.steps import Step, Steps
from xl_kmeans.analysis.trust.comparison import Comparison
from xl_kmeans.analysis.trust.influences import influences
from xl_kmeans.analysis.understanding.finding import finding, finding_on_text
from xl_kmeans.analysis.understanding.outliers import fences
from xl_kmeans.analysis.understanding.profile import Profile
from xl_kmeans.analysis.understanding.silhouettes import Silhouettes
from xl_kmeans.engine.machine.compiled import Floats, Indices
from xl_kmeans.engine.points import Points
from xl_kmeans.engine.search.solution import Solution, search
from xl_kmeans.errors import AbsentError
from xl_kmeans.settings import RowSettings, Settings, whole_number
from xl_kmeans.tables.categories import words_of
from xl_kmeans.tables.cells import Mask
from xl_kmeans.tables.measures import column_given
from xl_kmeans.tables.scope import in_scope
from xl_kmeans.wording import counted

if TYPE_CHECKING:
    from xl_kmeans.analysis.text.themes import Likeness, Themes


class Index(NamedTuple):
    name: str
    value: float
    meaning: str


class Clustering(Assignment):
    keeps_order = False
    """Clusters are numbered as the engine has them, and not by their centres."""
    step_name = "Iteration"

    def __init__(
        self, space: Space, settings: Settings, solution: Solution, choice: Choice | None
    ) -> None:
        answer = solution.answer
        numbers = np.arange(1, len(answer.centres) + 1, dtype=np.int64)
        super().__init__(space, answer.centres, answer.labels, numbers)
        if isinstance(settings.start, Model):
            self._numbers = settings.start.numbers
        elif not (self.keeps_order or settings.has_given_centres):
            keys = self._unnumbered_centres
            if space.text:  # its dimensions mean nothing to a reader, so the largest comes first
                sizes = np.bincount(answer.labels, space.points.weights, self.k)
                keys = np.column_stack([-sizes, keys])
            numbers[_ascending(keys)] = numbers.copy()
        self.settings = settings
        self.choice = choice
        """How k was chosen, if it was left out."""
        self._solution = solution
        self._costs = answer.costs

    def __repr__(self) -> str:
        return f"<Clustering: k={self.k}, sizes={self.sizes.tolist()}, sse={self.sse:.6g}>"

    @property
    def converged(self) -> bool:
        return self._solution.answer.converged

    @cached_property
    def notes(self) -> list[str]:
        """What was left out and why, and anything else that a reader should know."""
        notes = list(self.space.notes)
        if self.choice:
            notes.append(f"k was chosen from the data. {self.choice.reason}")
            notes += self.choice.doubts * (self.k == 1)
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
        return Steps(self.space, self._solution, self._numbers, self.has_free_centres)

    @property
    def total_name(self) -> str:
        """Of what the method minimises."""
        return "Sum of squares" if self.settings.metric == "euclidean" else "Sum of distances"

    def total_of(self, state: Assignment) -> float:
        return state.sse if self.settings.metric == "euclidean" else state.dissimilarity

    def caption(self, step: Step) -> str:
        changed = f"{counted(step.moved, 'row')} changed cluster"
        if step.is_improvement:
            return f"the search found a better arrangement, and {changed}."
        if step.iteration == 1:
            return (
                "each row joins its nearest centre, and each centre moves to the middle of "
                "its rows."
            )
        return f"{changed}, and the centres followed." if step.moved else "no row changed cluster."

    @property
    def finding(self) -> str:
        return finding_on_text(self, self.names) if self.space.text else finding(self)

    @property
    def row_columns(self) -> dict[str, Any]:
        """What is particular to the method, for each row."""
        return {}

    @property
    def indices(self) -> list[Index]:
        """The measures that are particular to the method."""
        return []

    @property
    def fingerprint(self) -> str:
        return self.space.measures.fingerprint

    @property
    def path_bytes(self) -> int:
        """About the memory taken by the centres of every step, and by each k that was tried."""
        trials = self.choice.held_bytes if self.choice else 0
        return self._solution.steps_held * (2 * self._centres.nbytes + 500) + trials

    def predict(self, new_rows: Any) -> Integers:
        """The nearest cluster of each new row, with the fitted scaling; 0 for a row with a gap."""
        return self._placing(new_rows).labels

    @cached_property
    def profile(self) -> Profile:
        if self.space.text:
            return self.space.text.themes(self)
        return Profile(self, self.moves.kept_names if self.moves else {})

    @property
    def names(self) -> list[str]:
        """Suggested for each cluster, or kept from the model that the fit started from."""
        return list(self.profile.names)

    @cached_property
    def grouping(self) -> Grouping:
        return Grouping(self, self.settings)

    @cached_property
    def silhouette(self) -> Silhouettes:
        return Silhouettes.of(self.grouping)

    @property
    def silhouettes(self) -> Floats:
        """One for each row. In a large table, a row is compared with a sample of the others."""
        return frozen(self.silhouette.by_row)

    def exact_silhouettes(self) -> Floats:
        """With no sample, in a time that grows with the square of the rows."""
        return Silhouettes.of(self.grouping, must_be_exact=True).by_row

    @cached_property
    def outliers(self) -> Mask:
        """Which rows are unusually far from their centre, or are a tiny cluster far from all."""
        return frozen(self.distances > self._fences[self.labels - 1])

    @cached_property
    def influences(self) -> list[str]:
        """Sentences on where one column, heavy skew or a few outliers decide the result."""
        return [] if self.space.text else influences(self.grouping, self.outliers, self._cluster)

    def compare(self, classes: Any) -> Comparison:
        """With known classes: the name of a column, or one value for each row."""
        holder, column = column_given(self.table, classes, "classes")
        clusters = np.array(["", *map(str, range(1, self.k + 1))], object)[self.labels].tolist()
        subject = holder.names[column] if holder.has_header else "Class"
        return Comparison(clusters, words_of(holder, column), subject)

    @cached_property
    def comparison(self) -> Comparison | None:
        """With the classes setting, if it was given."""
        return None if self.settings.classes is None else self.compare(self.settings.classes)

    @property
    def themes(self) -> "Themes":
        if not self.space.text:
            raise AbsentError("Only a clustering of text has terms and similar texts.")
        return cast("Themes", self.profile)

    @property
    def terms(self) -> list[list[str]]:
        """The telling terms of each cluster of texts, the most telling first."""
        return [list(each) for each in self.themes.terms]

    def similar(self, row: int | str, n: int = 5) -> list[int]:
        """The places, from 0, of the n texts in its cluster most like a row's, or a new text."""
        return [each.row for each in self.recommend(row, n)]

    def recommend(self, row: int | str, n: int = 5) -> list["Likeness"]:
        """As similar, with each one's similarity and text."""
        count, themes = whole_number(1, 1_000_000)("n", n), self.themes
        if isinstance(row, str):
            return themes.like(row, int(self.predict([row])[0]), count)
        place = whole_number(0, len(self.labels) - 1)("row", row)
        return themes.like(place, int(self.labels[place]), count)

    @cached_property
    def model(self) -> Model:
        kept = {name: getattr(self.settings, name) for name in ("scale", "metric", "missing")}
        if (weight := self.space.measures.plan.weight) is not None:
            kept["weights"] = self.table.names[weight]
        return Model(
            self.space.ruler,
            self._lengthened,
            self._numbers,
            self.names,
            self.sizes,
            self._fences,
            kept,
            read_texts=self.space.text.new_rows if self.space.text else None,
            roster=partial(Roster, self.table, self.labels),
        )

    @cached_property
    def moves(self) -> Moves | None:
        """Who changed cluster, if the fit started from a model."""
        return Moves(self.settings.start, self) if isinstance(self.settings.start, Model) else None

    def _placing(self, new_rows: Any) -> Placing:
        ruler, rows = self.space.ruler, RowSettings(totals=self.settings.totals)
        if self.space.text:
            table = self.space.text.new_rows(new_rows, rows)
        else:
            table = in_scope(as_rows(ruler, new_rows), rows, ruler.names)
        return Placing(ruler, self._lengthened, self._numbers, table)

    def _cluster(self, points: Points) -> Indices:
        """Other points, by the same method."""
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
