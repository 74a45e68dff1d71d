"""Subtotals: rows that close groups. Those that head groups are found in the table upside down."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from xl_kmeans.tables.cells import Floats, Mask, Positions
from xl_kmeans.tables.totals.chance import WITH_A_LABEL, chance, is_rounding_of, is_sum

# Most groups are short, so a short look comes first. The second is the longest group.
_LOOKS = 32, 4_096
_MOST_INNER_GROUPS, _MOST_WEIGHED = 200, 20


class Subtotal(NamedTuple):
    row: int
    expected: Floats
    tries: int
    """How many rows could have closed its group, up to and including this one."""


def closing_rows(values: Floats, may_close: Mask, by_mean: bool, most_chance: float) -> list[int]:
    """Return the subtotals, if the rows fall wholly into groups that each end with one."""
    search = _subtotals(values, may_close, by_mean)
    found = list(islice(search, _MOST_WEIGHED))
    if not found or (len(found) < _MOST_WEIGHED and found[-1].row < len(values) - 1):
        return []
    odds = 1.0
    for row, expected, tries in found:
        others = np.delete(values[: found[-1].row + 1], row, axis=0)
        # The reciprocals of these factors add up to 1, which pays for trying every length.
        odds *= tries * (tries + 1)
        odds *= chance(values[row], expected, np.isfinite(values[row]), others)
    if odds > most_chance:
        return []
    rows = [each.row for each in (*found, *search)]
    return rows if rows[-1] == len(values) - 1 else []


def _subtotals(values: Floats, may_close: Mask, by_mean: bool) -> Iterator[Subtotal]:
    start = 0
    # The sums and the counts of each group so far.
    groups: list[Floats] = []
    while subtotal := _first_subtotal(values[start:], may_close[start:], by_mean):
        rows = values[start : start + subtotal.row]
        groups.append(np.array([np.nansum(rows, axis=0), np.isfinite(rows).sum(axis=0)]))
        start += subtotal.row + 1
        yield subtotal._replace(row=start - 1)
        # The total of several groups comes straight after that of their last.
        while start < len(values) and may_close[start]:
            sums, counts = np.cumsum(groups[: -_MOST_INNER_GROUPS - 1 : -1], axis=0).swapaxes(0, 1)
            expected = sums / counts if by_mean else sums
            matches = np.flatnonzero(_agree(values[start], expected, by_mean))
            if not len(matches):
                break
            depth = int(matches[-1]) + 1
            groups[-depth:] = [np.sum(groups[-depth:], axis=0)]
            yield Subtotal(start, expected[depth - 1], depth)
            start += 1


def _first_subtotal(values: Floats, may_close: Mask, by_mean: bool) -> Subtotal | None:
    for length in _LOOKS:
        rows, allowed = values[:length], may_close[1:length]
        expected = np.nancumsum(rows[:-1], axis=0)
        if by_mean:
            expected /= np.cumsum(np.isfinite(rows[:-1]), axis=0)
        closes = allowed & _agree(rows[1:], expected, by_mean)
        if closes.any():
            at = int(np.argmax(closes))
            return Subtotal(at + 1, expected[at], int(allowed[: at + 1].sum()))
        if len(values) <= length:
            break
    return None


def _agree(rows: Floats, expected: Floats, by_mean: bool) -> Mask:
    agrees = (is_rounding_of if by_mean else is_sum)(rows, expected)
    return np.asarray((agrees | np.isnan(rows)).all(axis=-1))


def labelled_subtotals(values: Floats, labelled: Positions) -> Positions:
    """Return the labelled rows that sum their groups in the measures that add up at all.

    A rate does not add up, and one stale subtotal says nothing of the next.
    """
    data = np.nan_to_num(values)
    data[labelled] = 0
    sums = np.cumsum(data, axis=0)
    edges = np.vstack([np.zeros(values.shape[1]), sums[labelled], sums[-1]])
    expected = np.empty((len(labelled), values.shape[1]))
    for at, row in enumerate(labelled.tolist()):
        above = sums[row] - edges[[0, *range(max(1, at - _MOST_INNER_GROUPS), at + 1)]]
        below = edges[at + 2 : at + 2 + _MOST_INNER_GROUPS] - sums[row]
        tried = np.vstack([above, below])
        expected[at] = tried[np.argmax(is_sum(values[row], tried).sum(axis=1))]
        if at == _MOST_WEIGHED and not is_sum(values[labelled[:at]], expected[:at]).any():
            return labelled[:0]
    agrees = is_sum(values[labelled], expected)
    adds_up = 2 * agrees.sum(axis=0) > len(labelled)
    found = np.flatnonzero((agrees | np.isnan(values[labelled]))[:, adds_up].all(axis=1))
    others, odds = np.delete(values, labelled, axis=0), 1.0
    for at in found[:_MOST_WEIGHED].tolist() if adds_up.any() and len(others) else []:
        tries = min(len(labelled) + 1, 2 * _MOST_INNER_GROUPS)
        odds *= tries * chance(values[labelled[at]], expected[at], agrees[at] & adds_up, others)
    return labelled[found] if odds <= WITH_A_LABEL else labelled[:0]
