"""Grades from marks: the proven best clustering of one column, named from the top down."""

from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from xl_kmeans.analysis.measuring.space import build_space
from xl_kmeans.analysis.result import Overview, Result, Sheet, attributes, file_of, row_frame
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.points import Points
from xl_kmeans.engine.search.exact import exact_labels
from xl_kmeans.engine.search.solution import search
from xl_kmeans.errors import InputError
from xl_kmeans.progress import announce
from xl_kmeans.settings import Settings
from xl_kmeans.settings.grading import GradeSettings
from xl_kmeans.sheet_names import Listing, Report
from xl_kmeans.tables.cells import Positions
from xl_kmeans.tables.marks import marks_in
from xl_kmeans.tables.scope import in_scope
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import counted, listed, quoted

if TYPE_CHECKING:
    import pandas as pd

_MARGIN_OF_RANGE = 0.05
_FENCE = 1.5
# Each removal solves the problem afresh. This bounds removals times distinct marks times grades.
_MOST_REMOVAL_WORK = 50_000_000
# Where not all can be tried, neighbours among so many marks would show much the same.
_MOST_SAMPLED_REMOVALS = 100


class Band(NamedTuple):
    """One grade's marks."""

    grade: str
    lowest: float
    highest: float
    rows: int
    mean: float


class Grades(Result):
    def __init__(self, table: Table, settings: GradeSettings) -> None:
        self.settings = settings
        table = in_scope(table, settings, settings.columns or ())
        marks = marks_in(table, settings.columns, allows_far_marks=bool(settings.outliers))
        self.space = build_space(*marks, Settings(scale="none"))
        assert self.space.unscaled is not None
        # Distinct and ascending, so that equal marks cannot be graded apart.
        self._marks, self._counts = self.space.unscaled.values[:, 0], self.space.points.weights
        self._inner = inner = _within_fences(self._marks, self._counts, bool(settings.outliers))
        self._points, k = self.space.points.subset(np.arange(*inner)), len(settings.grades)
        if k > len(self._points):
            rest = " besides the outliers" if len(self._points) < len(self._marks) else ""
            raise InputError(
                f"There are {k} grades, but only {counted(len(self._points), 'different mark')}"
                f"{rest}. Give fewer grades."
            )
        self._run = search(self._points, k, seed=0, max_iter=300, tol=0).answer
        top, bottom = [*settings.outliers, "", ""][:2]
        self._names = np.array([top, *settings.grades, bottom], object)
        self._places = np.zeros(len(self._marks), np.intp)
        self._places[: inner[0]] = k + 1 if bottom else k
        self._places[slice(*inner)] = _from_the_top(self._run.labels.astype(np.intp), k)

    def __repr__(self) -> str:
        return f"<Grades: {', '.join(f'{b.grade} from {b.lowest:g}' for b in self.bands)}>"

    @property
    def column(self) -> str:
        return self.space.names[0]

    @property
    def finding(self) -> str:
        starts = [f"{band.grade} from {band.lowest:g}" for band in self.bands[:-1]]
        cuts = listed([*starts, f"{self.bands[-1].grade} below that"], 30)
        rows = counted(sum(band.rows for band in self.bands), "mark")
        return f"The {rows} in {quoted(self.column)} fall into {cuts}."

    @property
    def marks(self) -> Floats:
        """The mark of each row of the table; NaN for an absentee."""
        return np.asarray(self.space.by_row(self._marks, np.nan))

    @property
    def grades(self) -> list[str]:
        """The grade of each row of the table; empty for an absentee."""
        return self._by_row(self._names[self._places].tolist())

    @cached_property
    def bands(self) -> list[Band]:
        """The range of marks in each grade, from the highest grade down."""
        bands = []
        for place in np.unique(self._places):
            marks, counts = (each[self._places == place] for each in (self._marks, self._counts))
            lowest, highest = marks[[0, -1]].tolist()
            mean = float(np.average(marks, weights=counts))
            bands.append(Band(self._names[place], lowest, highest, int(counts.sum()), mean))
        return bands

    @property
    def cutoffs(self) -> "pd.Series[float]":
        """The lowest mark in each grade."""
        import pandas as pd

        return pd.Series({band.grade: band.lowest for band in self.bands}, name="Lowest mark")

    @property
    def sse(self) -> float:
        """Squared distances from the marks, other than outliers, to the means of their grades."""
        return self.space.ruler.squares(self._run.total)

    @property
    def margin(self) -> float:
        if self.settings.margin is not None:
            return self.settings.margin
        spread = self._marks[self._inner[1] - 1] - self._marks[self._inner[0]]
        return float(f"{_MARGIN_OF_RANGE * spread:.2g}")

    @property
    def near_boundary(self) -> list[str]:
        """For each row, as "1.5 below B" if a mark of another grade is within the margin."""
        remarks = [""] * len(self._marks)
        pairs = list(pairwise(self.bands))
        sides = [(upper.lowest, upper.grade, lower, "below") for upper, lower in pairs]
        sides += [(lower.highest, lower.grade, upper, "above") for upper, lower in pairs]
        decimals = _decimals_of(self._marks)
        nearest = np.full(len(self._marks), self.margin * (1 + 1e-9))
        for edge, grade, band, side in sides:
            apart = np.abs(self._marks - edge)
            in_band = (self._marks >= band.lowest) & (self._marks <= band.highest)
            for at in np.flatnonzero(in_band & (apart < nearest)):
                gap = f"{apart[at]:.4g}" if decimals is None else f"{apart[at]:.{decimals}f}"
                nearest[at], remarks[at] = apart[at], f"{gap} {side} {grade}"
        return self._by_row(remarks)

    @cached_property
    def could_be(self) -> list[str]:
        """For each row, the other grades that it would get if any one other mark were removed."""
        announce("Removing each mark in turn")
        points, k, first = self._points, len(self.settings.grades), self._inner[0]
        gets = np.zeros((len(self._marks), len(self._names)), bool)
        for removed in self._removals:
            weights = points.weights.copy()
            weights[removed] -= 1
            kept = np.flatnonzero(weights)
            if len(kept) >= k and self._run.total > 0:
                rest = Points(points.values[kept], weights[kept])
                labels = exact_labels(rest, k, self._run.total).astype(np.intp)
                gets[first + kept, k - labels] = True
        gets[np.arange(len(gets)), self._places] = False
        remarks = [""] * len(gets)
        for at in np.flatnonzero(gets.any(axis=1)):
            remarks[at] = " or ".join(self._names[gets[at]])
        return self._by_row(remarks)

    @cached_property
    def notes(self) -> list[str]:
        notes, (first, stop) = list(self.space.notes), self._inner
        for side, part in (("high", np.s_[stop:]), ("low", np.s_[:first])):
            if rows := int(self._counts[part].sum()):
                notes.append(
                    f"Set aside {counted(rows, f'unusually {side} mark')}, and gave the grade "
                    f"{self._names[self._places[part][0]]}."
                )
        if len(self._removals) < len(self._points):
            notes.append(
                f"To see whose grade could change, {len(self._removals):,} of the "
                f"{len(self._points):,} different marks were removed in turn, at even steps."
            )
        return notes

    @property
    def rows(self) -> "pd.DataFrame":
        """Each row's results, with the index of the input."""
        return row_frame(self.space.table, self.row_columns())

    def row_columns(self) -> dict[str, Any]:
        texts = self.grades, self.near_boundary, self.could_be
        titles = "Grade", "Near a boundary", "Could be"
        return {title: np.array(each, object) for title, each in zip(titles, texts, strict=True)}

    def sheet_list(self) -> list[Sheet]:
        return [Sheet(Report.CUTOFFS, self), Sheet(Listing.GRADED_ROWS, self)]

    def to_dict(self) -> dict[str, Any]:
        cutoffs = {band.grade: band.lowest for band in self.bands}
        others = attributes(self, "near_boundary", "could_be", "column", "sse")
        return {"grades": self.grades, "cutoffs": cutoffs, **others}

    def _overview(self) -> Overview:
        return {
            "Grade": [band.grade for band in self.bands],
            "From": [f"{band.lowest:g}" for band in self.bands],
            "To": [f"{band.highest:g}" for band in self.bands],
            "Rows": [f"{band.rows:,}" for band in self.bands],
        }

    def _files_read(self) -> list[Path | None]:
        return [file_of(self.space.table)]

    @property
    def _removals(self) -> Positions:
        marks = len(self._points)
        most = max(2, _MOST_REMOVAL_WORK // (marks * len(self.settings.grades)))
        count = marks if most >= marks else min(most, _MOST_SAMPLED_REMOVALS)
        return np.linspace(0, marks - 1, count).round().astype(np.intp)

    def _by_row(self, by_mark: list[str]) -> list[str]:
        places = self.space.by_row(np.arange(len(by_mark)), -1)
        return list(np.array([*by_mark, ""], object)[places])


def _decimals_of(marks: Floats) -> int | None:
    """Return how many decimals the marks have, or None if it is more than three."""
    if np.abs(marks).max() >= 1e9:
        return None
    return next((n for n in range(4) if np.allclose(marks.round(n), marks, 1e-13, 0)), None)


def _within_fences(marks: Floats, counts: Floats, is_fenced: bool) -> tuple[int, int]:
    """Return the start and stop of the marks that are not outliers by Tukey's rule."""
    low, high = np.percentile(marks.repeat(counts.astype(np.intp)), [25, 75])
    if not is_fenced or low == high:
        return 0, len(marks)
    reach = _FENCE * (high - low)
    return int(marks.searchsorted(low - reach)), int(marks.searchsorted(high + reach, "right"))


def _from_the_top(labels: Positions, k: int) -> Positions:
    """Renumber the labels of ascending marks, from 1 for the highest cluster down to k."""
    return np.asarray(k - np.cumsum(np.diff(labels, prepend=labels[0]) != 0))
