"""The words that mark a row as a total or a statistic, and what each claims of its numbers."""

import re
from collections import Counter
from functools import cache, partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from xl_kmeans.tables.cells import Cells, Codes, Floats, Kind, count_down


def count(rows: Floats, **how: Any) -> Any:
    return np.isfinite(rows).sum(**how)


_TOTAL = (
    r"(?:grand |sub-? ?|sous-)?totals?|sum|totale|totaal|gesamt|(?:zwischen)?summe"
    r"|(?:gesamt|teil)?ergebnis|razem|итого|合计|合計"
)
_AVERAGE = r"averages?|avg|means?|mittelwert|durchschnitt|moyenne|promedio"
_AMOUNT = r"(?:sales|revenue|amount|costs?|value|g[eé]n[eé]ral|geral)"
_STATISTICS: dict[str, list[Any]] = {
    rf"{_TOTAL}|overall|all": [np.nansum, np.nanmean],
    _AVERAGE: [np.nanmean],
    r"median": [np.nanmedian],
    r"min(?:imum)?|lowest": [np.nanmin],
    r"max(?:imum)?|highest": [np.nanmax],
    r"sd|std|st(?:d|andard)?\.? ?dev(?:iation)?": [np.nanstd, partial(np.nanstd, ddof=1)],
    r"^var$|variance": [np.nanvar, partial(np.nanvar, ddof=1)],
    r"count|^n$": [count],
}
_SURE = (
    r"sub-? ?totals?|grand total|sous-total|zwischensumme|gesamtergebnis|^totals|^total(?= ?:)"
    r"|points possible|(?:max\.?|maximum|full|possible) (?:marks?|points|scores?)"
    r"|^(?:marks )?out of|(?:class|grand) (?:average|mean)"
)
# For text in lower case. Ignoring case would make the search several times as slow, and so
# would trying every word on the ends of words and on codes.
_ANY_LABEL = re.compile(rf"\b(?=[^\W\d](?!\d\d))(?:{'|'.join(_STATISTICS)}|{_SURE})\b")
_SAYS_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b")
_SAYS_ONLY_THAT = re.compile(rf"(?:{_TOTAL}|{_AVERAGE})(?: {_AMOUNT})?\W*")
_SAYS_SO_SURELY = re.compile(rf"(?:\S+ ){{0,2}}(?:{_SURE})\W*")
_LONGEST_LABEL = 60


class Label(NamedTuple):
    statistics: list[Any]
    """What the words could mean, as functions that take rows and axis=0."""
    says_total: bool
    is_bare: bool
    """It says nothing more, as Total does and Total Wine does not."""
    is_sure: bool
    """It can mean nothing else, whatever the numbers are."""
    recurs: bool


def find_labels(cells: Cells, kinds: Codes) -> dict[int, Label]:
    """Return the label of each row that has one.

    Total is a company, Average a rating and Max a pupil, so most labels are only claims.
    """
    labels: dict[int, Label] = {}
    # A word after a name is a remark on that row, as in "Ann, 100, Full marks".
    is_named = np.zeros(len(kinds), bool)
    columns = np.flatnonzero(count_down(kinds == Kind.TEXT)).tolist()
    for column in columns:
        rows = np.flatnonzero(kinds[:, column] == Kind.TEXT)
        texts = list(map(str, cells[rows, column]))
        uses = Counter(texts)
        short = [text for text in uses if len(text) <= _LONGEST_LABEL]
        claims = compress(short, map(_ANY_LABEL.search, map(str.lower, short)))
        read = {text: _label(text.strip().lower(), uses[text] > 1) for text in claims}
        for at in compress(range(len(texts)), map(read.__contains__, texts)):
            row, label = int(rows[at]), read[texts[at]]
            if label.recurs or is_named[row]:
                if not label.says_total:
                    continue  # it is a category or a remark
                if label.is_sure and (is_named[row] or kinds[row].all()):
                    label = label._replace(is_sure=False)
            labels.setdefault(row, label)
        if column != columns[-1]:
            is_named[rows] |= np.fromiter(map(uses.__getitem__, texts), int, len(texts)) == 1
    return labels


def _label(words: str, recurs: bool) -> Label:
    says_total, is_bare = bool(_SAYS_TOTAL.search(words)), bool(_SAYS_ONLY_THAT.fullmatch(words))
    meanings = _meanings(" ".join(_ANY_LABEL.findall(words)))
    return Label(meanings, says_total, is_bare, bool(_SAYS_SO_SURELY.fullmatch(words)), recurs)


@cache
def _meanings(words: str) -> list[Any]:
    return [
        statistic
        for pattern, statistics in _STATISTICS.items()
        if re.search(rf"\b(?:{pattern})\b", words)
        for statistic in statistics
    ]
