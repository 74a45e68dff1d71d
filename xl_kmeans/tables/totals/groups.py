"""Subtotals: rows that sum up the group above or below them."""

import math
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

import numpy as np

from xl_kmeans.tables.cells import Floats, Mask, Positions
from xl_kmeans.tables.totals.chance import WITH_A_LABEL, agree, chance, is_sum
from xl_kmeans.tables.totals.labels import count

# This many subtotals settle the odds, and the rest would only take time.
_MOST_WEIGHED = 20
_MOST_LEVELS = 4


def labelled_subtotals(values: Floats, is_labelled: Mask, statistics: set[Any]) -> Positions:
    """Return the labelled rows that are a statistic of the rows up to the next label.

    The innermost come first. Once they are gone, the next label is that of the level outside.
    """
    data, rows = values[~is_labelled], np.flatnonzero(is_labelled)
    labelled, places = rows, rows - np.arange(len(rows))
    found, is_exact = rows[:0], True
    while len(rows) and len(data):
        statistic, expected, agrees = _best_statistic(values[rows], places, data, statistics)
        # A rate does not add up, and one stale subtotal says nothing of the next.
        agrees &= 3 * agrees.sum(axis=0) > len(rows)
        fits = agrees.any(axis=1) & (agrees | np.isnan(values[rows]) | ~agrees.any(axis=0)).all(1)
        if not fits.any():
            return found
        weighed = np.flatnonzero(fits)[:_MOST_WEIGHED]
        tries = 2 * len(statistics) * len(rows) / fits.sum()
        odds = (tries * chance(values[rows[at]], expected[at], agrees[at], data) for at in weighed)
        if math.prod(odds) <= WITH_A_LABEL:
            found = np.append(found, rows[fits])
        is_exact &= bool((is_sum(values[rows], expected) | np.isnan(values[rows]))[fits].all())
        # In a sorted list, Total Wine is often the average of its neighbours.
        is_exact &= statistic is np.nansum or np.nansum not in statistics
        rows, places = rows[~fits], places[~fits]
    # Several labels that are all right, and that leave no row over, need no odds.
    is_whole = len(labelled) > 1 and not len(rows) and is_labelled[[0, -1]].any()
    return labelled if is_exact and is_whole else found


def _best_statistic(
    claims: Floats, places: Positions, data: Floats, statistics: set[Any]
) -> tuple[Any, Floats, Mask]:
    """Return the statistic that most claims agree with, its values, and those that agree."""
    starts = np.union1d(0, places[places < len(data)])
    sums = np.add.reduceat(np.nan_to_num(data), starts)
    counts = np.add.reduceat(np.isfinite(data), starts, dtype=float)
    of_groups: dict[Any, Floats] = {np.nansum: sums, np.nanmean: sums / counts, count: counts}
    for name, extreme in ((np.nanmin, np.fmin), (np.nanmax, np.fmax)):
        if name in statistics:
            of_groups[name] = extreme.reduceat(data, starts)
    below = np.searchsorted(starts, places)
    matches: list[tuple[Any, Floats, Mask]] = [(None, claims, np.zeros(claims.shape, bool))]
    for statistic, groups in product(
        filter(statistics.__contains__, of_groups), (below - 1, below)
    ):
        # The last row stands for the missing group, above the first and below the last.
        expected = np.vstack([of_groups[statistic], np.full(data.shape[1], np.nan)])[groups]
        matches.append((statistic, expected, agree(claims, expected, statistic)))
    return max(matches, key=lambda match: match[2].sum())


def unlabelled_subtotals(values: Floats, statistic: Any, is_certain: bool) -> tuple[Mask, float]:
    """Tell which rows are subtotals, if all fall into groups with one each, and give the odds.

    is_certain says that there are some, so that the search goes on even if chance could explain it.
    """
    deepest = _MOST_LEVELS if statistic is np.nansum else 1
    for depth, step in product(range(1, deepest + 1), (1, -1)):
        rows, odds = np.arange(len(values))[::step], 1.0
        rest = values[::step]
        for level in range(depth, 0, -1):
            search = _groups(rest, statistic, level)
            groups = list(islice(search, _MOST_WEIGHED))
            if groups and (len(groups) == _MOST_WEIGHED or groups[-1][1] == len(rest)):
                odds *= _odds(rest, groups)
                if odds < 1 or is_certain:
                    groups += search
            if not groups or groups[-1][1] < len(rest):
                break
            heads = [head for head, _, _ in groups]
            rows, rest = np.delete(rows, heads), np.delete(rest, heads, axis=0)
        else:
            return ~np.isin(np.arange(len(values)), rows), odds
    return np.zeros(len(values), bool), 1.0


def _groups(values: Floats, statistic: Any, levels: int) -> Iterator[tuple[int, int, Floats]]:
    """Yield each group's first row, its end, and the figures that its first row agrees with.

    Each of the levels under a subtotal adds up to it once.
    """
    head, length = 0, 32
    while head < len(values) - 1 and np.nan_to_num(values[head]).any():
        is_given = np.isfinite(values[head])
        claim, rows = values[head, is_given], values[head + 1 : head + 1 + length, is_given]
        expected = np.nancumsum(rows, axis=0) / levels
        if statistic is np.nanmean:
            expected /= np.cumsum(np.isfinite(rows), axis=0)
        ends = np.flatnonzero(agree(claim, expected, statistic).all(axis=1))
        has_more = head + 1 + length < len(values)
        if not len(ends) and statistic is np.nansum:
            # A sum that is already too large stays so, unless negative numbers follow.
            too_large = np.flatnonzero(is_given)[expected[-1] > 2 * np.abs(claim)]
            has_more &= all((values[head:, at] < 0).any() for at in too_large)
        if has_more and (not len(ends) or ends[-1] == length - 1):
            length *= 8
            continue
        if not len(ends):
            return
        # Small rows may or may not belong. The closest fit decides, and takes in rows of zeros.
        ends = ends[ends - ends[0] == np.arange(len(ends))][::-1]
        end = int(ends[np.argmin(np.abs(expected[ends] - claim).sum(axis=1).round(9))])
        figures = values[head].copy()
        figures[is_given] = expected[end]
        yield head, head + end + 2, figures
        head, length = head + end + 2, 32


def _odds(values: Floats, groups: list[tuple[int, int, Floats]]) -> float:
    rows = values[: groups[-1][1]]
    # A group could have ended at any of its rows.
    return math.prod(
        (end - head) * chance(rows[head], figures, np.isfinite(figures), np.delete(rows, head, 0))
        for head, end, figures in groups
    )
