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
    chance,
    is_rounding_of,
    is_sum,
    telling_measures,
)
from xl_kmeans.tables.totals.groups import closing_rows, labelled_subtotals
from xl_kmeans.tables.totals.labels import Label, find_labels

# How many rows at an end of a table may be summaries of it.
_END_ROWS = 12
# Among fewer rows, one is so often the sum of the others that only a label can make it a total.
_FEWEST_ROWS = 5


class Totals(NamedTuple):
    found: Mask
    doubtful: Mask


def total_rows(cells: Cells, kinds: Codes, numbers: Floats) -> Totals:
    search = _Search(cells, kinds, numbers)
    if len(search.rows()) >= 3:
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            search.run()
    return Totals(search.found, search.doubtful & ~search.found)


def may_end_in_total(numbers: Floats) -> bool:
    """Tell, from one column, whether a table of bare numbers is worth the search."""
    column = numbers[:, -1]
    with np.errstate(all="ignore"):
        whole = np.nansum(column) if np.isnan(column.sum()) else column.sum()
        return bool(is_sum(column[[0, -1]], whole - column[[0, -1]]).any())


class _Search:
    def __init__(self, cells: Cells, kinds: Codes, numbers: Floats) -> None:
        self.found, self.doubtful = np.zeros((2, len(kinds)), bool)
        self._kinds, self._has_figures = kinds, count_across(is_figure(kinds)) > 0
        measures = number_columns(kinds)
        self._values = numbers if measures.all() else numbers[:, measures]
        self._is_nameless = count_across(is_word(kinds)) == 0
        self._has_names = not self._is_nameless[self._has_figures].all()
        labels = find_labels(cells, kinds).items()
        self._labels = {row: label for row, label in labels if self._has_figures[row]}
        self._says_total = np.zeros(len(kinds), bool)
        self._says_total[[row for row, label in self._labels.items() if label.says_total]] = True

    def rows(self) -> Positions:
        """Return the rows of numbers that are still taken for data."""
        return np.flatnonzero(self._has_figures & ~self.found)

    def run(self) -> None:
        if self._says_total.any():
            self._mark_labelled_subtotals()
        for row, label in self._labels.items():
            # Formulas that were never calculated cannot be checked.
            is_unchecked = label.says_total and Kind.NUMBER not in self._kinds[row]
            self.found[row] |= label.is_sure or is_unchecked
            self.doubtful[row] = label.says_total and not label.recurs
        if len(self._labels) > 1:
            is_labelled = np.isin(np.arange(len(self.found)), list(self._labels))
            self.found[self._closing(self.rows(), is_labelled, WITH_A_LABEL, by_mean=True)] = True
        self.found[self._unlabelled_subtotals()] = True
        self._mark_foot(self.rows())
        self._mark_foot(self.rows()[::-1])
        # A few rows under the last total, such as a budget, may be no data either.
        totals, rows = np.flatnonzero(self.found), self.rows()
        if (
            len(totals)
            and len(rows)
            and rows[0] < totals[0]
            and (rows > totals[-1]).sum() < _END_ROWS
        ):
            self.doubtful[rows[rows > totals[-1]]] = True

    def _mark_labelled_subtotals(self) -> None:
        rows = self.rows()
        found = self._closing(rows, self._says_total, np.inf)
        if not len(found):
            labelled = np.flatnonzero(self._says_total[rows])
            found = rows[labelled_subtotals(self._values[rows], labelled)]
        self.found[found] = True

    def _unlabelled_subtotals(self) -> Positions:
        rows, totals = self._without_labelled_ends(self.rows()), self._values[self._says_total]
        anywhere = count_across(np.abs(self._values) > 0) > 0  # zeros add up by themselves
        if len(rows) <= _FEWEST_ROWS or self._has_one_total(rows):
            return rows[:0]
        if self._has_names:
            nameless = self._is_nameless & anywhere
            found = self._closing(rows, nameless, np.inf)
            # Where just those rows have no name, that is as good as a label.
            if len(found) == nameless[rows].sum() and len(
                self._closing(rows, nameless, WITH_A_LABEL)
            ):
                return found
            self.doubtful[found] = len(found) == nameless[rows].sum()
        if not len(totals):
            return self._closing(rows, anywhere, BEYOND_CHANCE)
        # A pivot's rows add up to twice its grand total, or more, which leaves no doubt.
        levels = np.nansum(self._values[rows], axis=0) / totals[-1]
        if ((levels > 1.5) & (np.abs(levels - np.rint(levels)) < 1e-9)).any():
            return self._closing(rows, anywhere, 1)
        return self._closing(rows, anywhere, BEYOND_CHANCE, by_mean=True)

    def _has_one_total(self, rows: Positions) -> bool:
        ends = self._values[rows[[0, -1]]]
        sums = np.nansum(
            self._values, axis=0, where=np.isin(np.arange(len(self.found)), rows)[:, None]
        )
        return bool((is_sum(ends, sums - ends) | np.isnan(ends)).all(axis=1).any())

    def _closing(
        self, rows: Positions, may_close: Mask, most_chance: float, by_mean: bool = False
    ) -> Positions:
        """Return those of the rows that close groups, or else those that head them."""
        if may_close[rows].any():
            values = self._values if len(rows) == len(self._values) else self._values[rows]
            for order in (np.s_[:], np.s_[::-1]):
                found = closing_rows(values[order], may_close[rows[order]], by_mean, most_chance)
                # One group alone is for _mark_foot, which knows of those who hold half.
                if len(found) > 1 or (found and self._says_total[rows[order][-1]]):
                    return rows[order][found]
        return rows[:0]

    def _without_labelled_ends(self, rows: Positions) -> Positions:
        plain = np.flatnonzero(~np.isin(rows, list(self._labels)))
        return rows[plain[0] : plain[-1] + 1] if len(plain) else rows[:0]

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
        """Tell if a row sums up the body.

        depth counts the rows from it to the end of the table. It is 0 among known summaries, where
        chance is no longer the question.
        """
        values, label = self._values[row], self._labels.get(row)
        if label:
            expected, agrees = _best_match(values, label, body)
            is_whole = (agrees | np.isnan(values)).all()
            if (is_whole and not depth) or (label.says_total and _dwarfs(values, body)):
                return True
            self.doubtful[row] |= is_whole and depth == 1
            return max(1, depth) * chance(values, expected, agrees, body) <= WITH_A_LABEL
        if len(body) < _FEWEST_ROWS:
            return False
        is_nameless, expected = self._is_nameless[row], np.nansum(body, axis=0)
        agrees = is_sum(values, expected)
        is_whole = (agrees | np.isnan(values) | _is_rate(values, body, agrees)).all()
        odds = chance(np.where(is_whole & ~agrees, np.nan, values), expected, agrees, body)
        is_notable = (is_whole and depth == 1) or odds <= BEYOND_CHANCE
        self.doubtful[row] |= is_notable and (is_nameless or values.any())
        if not agrees.any() and is_nameless and self._has_names:
            expected = np.nanmean(body, axis=0)
            agrees = is_rounding_of(values, expected)
            is_whole, odds = agrees.all(), chance(values, expected, agrees, body)
        if is_nameless:
            odds *= self._is_nameless[self._has_figures].mean()
        # With a name and one measure, it may be the holder of half.
        is_telling = is_nameless or len(telling_measures(values, agrees, body)) > 1
        return bool(is_whole and is_telling and max(1, depth) ** 2 * odds <= BEYOND_CHANCE)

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


def _best_match(values: Floats, label: Label, body: Floats) -> tuple[Floats, Mask]:
    """Return the statistic that the label seems to mean, and the measures that agree with it."""

    def match(statistic: Any) -> tuple[Floats, Mask]:
        expected = statistic(body, axis=0)
        return expected, (is_sum if statistic is np.nansum else is_rounding_of)(values, expected)

    nothing = values, np.zeros(len(values), bool)
    return max(map(match, label.statistics), key=lambda each: each[1].sum(), default=nothing)


def _dwarfs(values: Floats, body: Floats) -> bool:
    """Is it of the size of the whole in some measure, as a total that is out of date is?"""
    is_large = (2 * values > np.nansum(body, axis=0)) & (values > 3 * np.nanmax(body, axis=0))
    return bool((is_large & (np.nanmin(body, axis=0) >= 0)).any())


def _is_rate(values: Floats, body: Floats, is_summed: Mask) -> Mask:
    """Tell which values are their column's average, plain or weighted by a summed measure."""
    weights = np.column_stack([np.ones(len(body)), np.nan_to_num(body[:, is_summed])])
    averages = weights.T @ np.nan_to_num(body) / (weights.T @ np.isfinite(body))
    return np.asarray(is_rounding_of(values, averages).any(axis=0) & is_summed.any())
