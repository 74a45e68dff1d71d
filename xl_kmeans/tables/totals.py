"""Rows that sum up other rows. Clustered, each would be a giant outlier."""

import re

import numpy as np

from xl_kmeans.tables.cells import Cells, Codes, Floats, Kind, Mask, Positions

_TOTAL = r"(?:grand |sub-? ?|sous-)?totals?|totale?|totaal|gesamt|(?:zwischen)?summe|sum|合计|合計"
_STATISTIC = r"average|avg|mean|median|min(?:imum)?|max(?:imum)?|count|std\.? ?dev|overall"
_BARE_LABEL = re.compile(rf"\s*(?:{_TOTAL}|{_STATISTIC})\s*:?\s*", re.I)
_IN_LABEL = re.compile(rf"\b(?:{_TOTAL}|{_STATISTIC})\b", re.I)
_LONGEST_LABEL = 60


def total_rows(cells: Cells, kinds: Codes, numbers: Floats) -> Mask:
    """Find total, subtotal and average rows.

    A word alone is weak evidence: Total is a company, and Average a rating. So a labelled row
    counts if its numbers add up, or if the bare word appears once, at the foot of the table.
    """
    is_total = np.zeros(len(cells), bool)
    has_numbers = np.flatnonzero((kinds == Kind.NUMBER).any(axis=1))
    if len(has_numbers) < 3:
        return is_total
    labelled, bare = _labelled_rows(cells, kinds)
    for row in has_numbers[:1:-1]:
        if not bare[row]:
            break
        is_total[row] = True

    if labelled.any():
        _mark_sums(numbers, np.flatnonzero(labelled & ~is_total), is_total)

    # With no label, only a last row that sums up every one of several columns is beyond chance.
    last = has_numbers[-1]
    if last >= 5 and (kinds[last] == Kind.NUMBER).sum() >= 2 and not is_total[last]:
        sums = np.nansum(numbers[:last], axis=0, where=~is_total[:last, None])
        is_total[last] = _agreement(numbers[last], sums) == 1
    return is_total


def _mark_sums(numbers: Floats, candidates: Positions, is_total: Mask) -> None:
    """Mark candidates that sum or average the rows since the last total, or all other rows."""
    present = ~np.isnan(numbers) & ~is_total[:, None]
    values = np.where(present, numbers, 0.0)
    sums, counts = np.zeros((2, numbers.shape[1]))
    start = 0
    for row in candidates:
        sums += values[start:row].sum(axis=0)
        counts += present[start:row].sum(axis=0)
        start = row
        if _sums_up(numbers[row], sums, counts):
            is_total[row], start = True, row + 1
            sums[:] = counts[:] = 0
    left = candidates[~is_total[candidates]]
    for row in [*left[-1:], *left[:1]]:
        others = ~is_total
        others[row] = False
        is_total[row] = _sums_up(numbers[row], values[others].sum(0), present[others].sum(0))


def _sums_up(row: Floats, sums: Floats, counts: Floats) -> bool:
    # A whole number can equal a mean by chance.
    means = np.where((counts > 2) & (row % 1 != 0), sums / np.maximum(counts, 1), np.nan)
    return max(_agreement(row, sums), _agreement(row, means)) >= 0.5


def _agreement(row: Floats, expected: Floats) -> float:
    """The share of a row's non-zero numbers that are as expected, to a report's rounding."""
    present = ~np.isnan(row) & (row != 0)
    return float(
        np.isclose(row, expected, rtol=1e-4, atol=0).sum(where=present) / max(1, present.sum())
    )


def _labelled_rows(cells: Cells, kinds: Codes) -> tuple[Mask, Mask]:
    labelled, bare = np.zeros(len(cells), bool), np.zeros(len(cells), bool)
    for column in range(cells.shape[1]):
        rows = np.flatnonzero(kinds[:, column] == Kind.TEXT)
        texts = np.fromiter(map(str, cells[rows, column]), object, len(rows))
        labels = {t for t in set(texts) if len(t) <= _LONGEST_LABEL and _IN_LABEL.search(t)}
        if labels:
            found = np.fromiter(map(labels.__contains__, texts), bool, len(texts))
            labelled[rows[found]] = True
            for label in filter(_BARE_LABEL.fullmatch, labels):
                uses = rows[found][texts[found] == label]
                bare[uses] |= len(uses) == 1
    return labelled, bare
