"""The words that mark a row as a total or a statistic, and what each claims of its numbers."""

import re
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from xl_kmeans.tables.cells import Cells, Codes, Floats, Kind, Mask


def _count(body: Floats, axis: int) -> Any:
    return np.isfinite(body).sum(axis)


def _range(body: Floats, axis: int) -> Any:
    return np.nanmax(body, axis) - np.nanmin(body, axis)


def _standard_error(body: Floats, axis: int) -> Any:
    return np.nanstd(body, axis, ddof=1) / np.sqrt(_count(body, axis))


_TOTAL = (
    r"(?:grand |sub-? ?|sous-)?totals?|sum|totale|totaal|gesamt|(?:zwischen)?summe"
    r"|(?:gesamt|teil)?ergebnis|razem|итого|合计|合計"
)
_STATISTICS: dict[str, list[Any]] = {
    rf"{_TOTAL}|overall|all": [np.nansum, np.nanmean],
    r"averages?|avg|means?|mittelwert|durchschnitt|moyenne|promedio": [np.nanmean],
    r"median": [np.nanmedian],
    r"min(?:imum)?|lowest": [np.nanmin],
    r"max(?:imum)?|highest": [np.nanmax],
    r"sd|std|st(?:d|andard)?\.? ?dev(?:iation)?": [np.nanstd, partial(np.nanstd, ddof=1)],
    r"^var$|variance": [np.nanvar, partial(np.nanvar, ddof=1)],
    r"^sem?$|standard error": [_standard_error],
    r"^range$": [_range],
    r"count|^n$": [_count],
}
_SURE = r"sub-? ?totals?|grand total|sous-total|zwischensumme|points possible"
_SURE += r"|(?:max\.?|maximum|full|possible) (?:marks?|points|scores?)|^(?:marks )?out of"
_PERIOD = r"q[1-4]|h[12]|quarter|year|fy|ytd|annual"
# For text in lower case. Ignoring case would make the search several times as slow, and so
# would trying every word on the ends of words and on codes.
_LABEL = re.compile(rf"\b(?=[^\W\d](?!\d\d))(?:{'|'.join(_STATISTICS)}|{_PERIOD}|{_SURE})\b")
_LONGEST_LABEL = 60


class Labels(NamedTuple):
    summary: Mask
    """Names a total or a statistic. A word that recurs in its column is a category instead."""
    whole: Mask
    """Claims to stand for the whole table."""
    bare_total: Mask
    bare_average: Mask
    total: Mask
    sure: Mask
    """Can mean nothing but a total."""
    period: Mask
    """Such as Q1, which may sum its months."""

    def of_rows(self, rows: Any) -> "Labels":
        return Labels(*(each[rows] for each in self))


_PATTERNS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\b(?:{'|'.join(_STATISTICS)})\b",
        rf"^\s*(?:{_TOTAL}|overall|all)\b",
        rf"^\s*(?:{_TOTAL})\s*:?\s*$",
        r"^\s*(?:overall )?(?:averages?|avg|mean|median)\s*:?\s*$",
        rf"\b(?:{_TOTAL})\b",
        rf"^\s*(?:\S+ ){{0,2}}(?:{_SURE})\W*$",
        rf"\b(?:{_PERIOD})\b",
    )
]


def find_labels(cells: Cells, kinds: Codes) -> Labels:
    found = np.zeros((len(cells), len(_PATTERNS)), bool)
    for column in range(cells.shape[1]):
        rows = np.flatnonzero(kinds[:, column] == Kind.TEXT)
        texts = list(map(str, cells[rows, column]))
        short = [text for text in set(texts) if len(text) <= _LONGEST_LABEL]
        labels = compress(short, map(_LABEL.search, map(str.lower, short)))
        uses: dict[str, list[int]] = {text: [] for text in labels}
        if not uses:
            continue
        for at in np.flatnonzero(np.fromiter(map(uses.__contains__, texts), bool, len(texts))):
            uses[texts[at]].append(rows[at])
        for text, used in uses.items():
            once, is_rare = len(used) == 1, 4 * len(used) <= len(cells)
            allowed = [once, once, once, once, True, is_rare, 8 * len(used) <= len(cells)]
            found[used] |= np.array([bool(each.search(text)) for each in _PATTERNS]) & allowed
    return Labels(*found.T)


def statistics_named(cells: Cells, kinds: Codes, body: Floats) -> list[Floats]:
    """Each statistic of the body that the words of one row could mean."""
    label = " ".join(map(str, cells[kinds == Kind.TEXT]))
    return [
        statistic(body, axis=0)
        for words, named in _STATISTICS.items()
        if re.search(rf"\b(?:{words})\b", label, re.I)
        for statistic in named
    ]
