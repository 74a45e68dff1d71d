"""Finds the totals of a table.

A row goes if its label can mean nothing else, or if its numbers are the totals of other rows where
chance could not do that. A doubtful row stays, and is named.
"""

import warnings
from typing import Any, NamedTuple

import numpy as np

from xl_kmeans.tables.cells import Cells, Codes, Floats, Kind, Mask, Positions, count_across
from xl_kmeans.tables.header import is_figure, is_word, number_columns
from xl_kmeans.tables.totals.chance import (
    BEYOND_CHANCE,
    WITH_A_LABEL,
    agree,
    chance,
    is_sum,
    telling_measures,
)
from xl_kmeans.tables.totals.groups import labelled_subtotals, unlabelled_subtotals
from xl_kmeans.tables.totals.labels import Label, find_labels

# How many rows at an end of a table may be summaries of it.
_END_ROWS = 12
# Among fewer rows, one is so often the sum of the others that only a label can make it a total.
_FEWEST_ROWS = 5
_WORTH_A_NOTE = 0.05


class Totals(NamedTuple):
    found: Mask
    doubtful: Mask


def total_rows(cells: Cells, kinds: Codes, numbers: Floats, by_sums_only: bool = False) -> Totals:
    """Find the totals. With by_sums_only, a label counts only if its numbers bear it out."""
    search = _Search(cells, kinds, numbers)
    if len(search.rows()) >= 3:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            search.run(by_sums_only)
    return Totals(search.found, search.doubtful & ~search.found)


def may_end_in_total(numbers: Floats) -> bool:
    """Tell, from one column, whether a table of bare numbers is worth the search."""
    column = numbers[:, -1]
    with np.errstate(all="ignore"):
        whole = np.nansum(column) if np.isnan(column.sum()) else column.sum()
        ends = column[[0, -1]]
        # With subtotals, the other rows add up to it twice.
        return bool((is_sum(ends, whole - ends) | is_sum(2 * ends, whole - ends)).any())


class _Search:
    def __init__(self, cells: Cells, kinds: Codes, numbers: Floats) -> None:
        self.found, self.doubtful = np.zeros((2, len(kinds)), bool)
        self._kinds, self._has_figures = kinds, count_across(is_figure(kinds)) > 0
        self._has_numbers = count_across(kinds == Kind.NUMBER) > 0
        measures = number_columns(kinds)
        self._values = numbers if measures.all() else numbers[:, measures]
        self._is_nameless = count_across(is_word(kinds)) == 0
        self._has_names = not self._is_nameless[self._has_figures].all()
        labels = find_labels(cells, kinds).items()
        self._labels = {row: label for row, label in labels if self._has_figures[row]}

    def rows(self) -> Positions:
        """Return the rows of numbers that are still taken for data."""
        return np.flatnonzero(self._has_figures & ~self.found)

    def run(self, by_sums_only: bool) -> None:
        totals = [row for row, label in self._labels.items() if label.says_total]
        self._mark_labelled_subtotals(totals)
        if len(totals) < len(self._labels):
            self._mark_labelled_subtotals(list(self._labels))
        if not by_sums_only:
            self._mark_by_label()
        self._mark_unlabelled_subtotals(totals)
        self._mark_foot(self.rows())
        self._mark_foot(self.rows()[::-1])
        # A few rows under the last total, such as a budget, may be no data either.
        found, rows = np.flatnonzero(self.found), self.rows()
        if len(found) and (rows < found[0]).any() and (rows > found[-1]).sum() < _END_ROWS:
            self.doubtful[rows[rows > found[-1]]] = True

    def _mark_by_label(self) -> None:
        last = np.flatnonzero(self._has_figures)[-1]
        for row, label in self._labels.items():
            stands_apart = row == last and label.is_bare and not self._kinds[row - 1].any()
            # Formulas that were never calculated cannot be checked.
            is_unchecked = label.says_total and not self._has_numbers[row]
            self.found[row] |= label.is_sure or stands_apart or is_unchecked
            self.doubtful[row] = label.says_total and not label.recurs

    def _mark_labelled_subtotals(self, labelled: list[int]) -> None:
        if labelled:
            rows = self.rows()
            statistics = {each for row in labelled for each in self._labels[row].statistics}
            found = labelled_subtotals(self._values[rows], np.isin(rows, labelled), statistics)
            self.found[rows[found]] = True

    def _mark_unlabelled_subtotals(self, totals: list[int]) -> None:
        rows = self.rows()
        plain = rows[~np.isin(rows, list(self._labels))]
        if len(plain) <= _FEWEST_ROWS:
            return
        rows = rows[(rows >= plain[0]) & (rows <= plain[-1])]
        values = self._values if len(rows) == len(self._values) else self._values[rows]
        grand = [self._values[row] for row in totals if not rows[0] < row < rows[-1]]
        for statistic in (np.nansum, np.nanmean) if grand else (np.nansum,):
            # In a pivot, the rows give the grand total only without their subtotals.
            is_out = bool(grand) and not _gives(values, grand[-1], statistic)
            is_certain = is_out and statistic is np.nansum
            is_found, odds = unlabelled_subtotals(values, statistic, is_certain)
            found, rest = rows[is_found], values[~is_found]
            # One group alone is for _mark_foot, which knows of those who hold half.
            if len(found) < 2:
                continue
            if grand and _gives(rest, grand[-1], statistic):
                is_sure = is_certain or odds <= WITH_A_LABEL
            elif self._is_nameless[found].all() and not self._is_nameless[rows[~is_found]].any():
                is_sure = odds <= WITH_A_LABEL
            else:
                # With names and one measure, they may be the lines that balance a journal.
                is_telling = self._is_nameless[found].all() or np.isfinite(rest).any(0).sum() > 1
                is_sure = is_telling and statistic is np.nansum and odds <= BEYOND_CHANCE
            self.found[found], self.doubtful[found] = is_sure, odds <= _WORTH_A_NOTE
            return

    def _mark_foot(self, rows: Positions) -> None:
        """Mark the summaries of all the rows above, among the last few."""
        first = max(2, len(rows) - _END_ROWS)
        sums = np.nansum(self._values[rows[:first]], axis=0)
        for at in range(first, len(rows)):
            row, foot, values = int(rows[at]), rows[at:], self._values[rows[at]]
            if 1 < len(foot) <= at / 3 and self._share_out(self._values[foot], sums, rows[:at]):
                self.found[foot] = True
                return
            is_suspect = row in self._labels or (self._has_names and self._is_nameless[row])
            if is_suspect or (is_sum(values, sums) | np.isnan(values)).mean() >= 0.5:
                body = self._values[rows[:at]]
                if self._summarises(row, body, len(foot)):
                    self.found[foot] = [self._summarises(each, body, 0) for each in foot.tolist()]
                    return
            sums += np.nan_to_num(values)

    def _summarises(self, row: int, body: Floats, depth: int) -> bool:
        """Tell if a row sums up the body, and mark it as doubtful if it only may.

        depth counts the rows from it to the end of the table. It is 0 among known summaries, where
        chance is no longer the question.
        """
        if row in self._labels:
            return self._is_as_labelled(row, body, depth)
        if len(body) < _FEWEST_ROWS:
            return False
        values, is_nameless = self._values[row], self._is_nameless[row]
        expected = np.nansum(body, axis=0)
        agrees = is_sum(values, expected)
        is_whole = (agrees | np.isnan(values) | _is_rate(values, body, agrees)).all()
        odds = chance(np.where(is_whole & ~agrees, np.nan, values), expected, agrees, body)
        is_notable = (is_whole and depth == 1) or odds <= BEYOND_CHANCE
        self.doubtful[row] |= is_notable and (is_nameless or values.any())
        if not agrees.any() and is_nameless and self._has_names:
            expected = np.nanmean(body, axis=0)
            agrees = agree(values, expected, np.nanmean)
            is_whole, odds = agrees.all(), chance(values, expected, agrees, body)
        if is_nameless:
            odds *= self._is_nameless[self._has_figures].mean()
        # With a name and one measure, it may be the holder of half.
        is_telling = is_nameless or len(telling_measures(values, agrees, body)) > 1
        return bool(is_whole and is_telling and max(1, depth) ** 2 * odds <= BEYOND_CHANCE)

    def _is_as_labelled(self, row: int, body: Floats, depth: int) -> bool:
        values, label = self._values[row], self._labels[row]
        expected, agrees = _best_match(values, label, body)
        is_whole = (agrees | np.isnan(values)).all()
        if is_whole and not depth:
            return True
        if label.is_bare and len(body) > 2 * depth:
            is_exact = is_whole and is_sum(values, expected).any()
            if (is_exact and depth == 1) or (label.says_total and _dwarfs(values, body)):
                return True
        self.doubtful[row] |= is_whole and depth == 1
        return max(1, depth) * chance(values, expected, agrees, body) <= WITH_A_LABEL

    def _share_out(self, foot: Floats, sums: Floats, above: Positions) -> bool:
        """Tell if some last rows, such as one for each region, add up to all the rows above."""
        together = np.nansum(foot, axis=0)
        agrees = np.isclose(together, sums, rtol=1e-9, atol=0)
        if not agrees.all():
            return False
        body = self._values[above]
        is_large = (foot > np.nanmean(np.abs(body), axis=0)).all()
        is_telling = is_large and len(telling_measures(together, agrees, body)) > 1
        return bool(is_telling and chance(together, sums, agrees, body) <= BEYOND_CHANCE / 100)


def _gives(rows: Floats, total: Floats, statistic: Any) -> bool:
    return bool((agree(total, statistic(rows, axis=0), statistic) | np.isnan(total)).all())


def _best_match(values: Floats, label: Label, body: Floats) -> tuple[Floats, Mask]:
    """Return the statistic that the label seems to mean, and the measures that agree with it."""

    def match(statistic: Any) -> tuple[Floats, Mask]:
        expected = statistic(body, axis=0)
        return expected, agree(values, expected, statistic)

    nothing = values, np.zeros(len(values), bool)
    return max(map(match, label.statistics), key=lambda each: each[1].sum(), default=nothing)


def _dwarfs(values: Floats, body: Floats) -> bool:
    """Tell if it is far above every row in some measure, as a stale or filtered total is."""
    return bool(((values > 3 * np.nanmax(body, axis=0)) & (np.nanmin(body, axis=0) >= 0)).any())


def _is_rate(values: Floats, body: Floats, is_summed: Mask) -> Mask:
    """Tell which values are their column's average, plain or weighted by a summed measure."""
    weights = np.column_stack([np.ones(len(body)), np.nan_to_num(body[:, is_summed])])
    averages = weights.T @ np.nan_to_num(body) / (weights.T @ np.isfinite(body))
    return np.asarray(agree(values, averages, np.nanmean).any(axis=0) & is_summed.any())
