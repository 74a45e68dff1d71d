"""The words that mark a row as a total or a statistic, and what each claims of its numbers."""

import re
from collections import Counter
from functools import cache, partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from xl_kmeans.tables.cells import Cells, Codes, Floats, Kind


def _count(rows: Floats, **how: Any) -> Any:
    return np.isfinite(rows).sum(**how)


_TOTAL = (
    r"(?:grand |sub-? ?|sous-)?totals?|sum|totale|totaal|gesamt|(?:zwischen)?summe"
    r"|(?:gesamt|teil)?ergebnis|razem|итого|合计|合計"
)
_AVERAGE = r"averages?|avg|means?|mittelwert|durchschnitt|moyenne|promedio"
_STATISTICS: dict[str, list[Any]] = {
    rf"{_TOTAL}|overall|all": [np.nansum, np.nanmean],
    _AVERAGE: [np.nanmean],
    r"median": [np.nanmedian],
    r"min(?:imum)?|lowest": [np.nanmin],
    r"max(?:imum)?|highest": [np.nanmax],
    r"sd|std|st(?:d|andard)?\.? ?dev(?:iation)?": [np.nanstd, partial(np.nanstd, ddof=1)],
    r"^var$|variance": [np.nanvar, partial(np.nanvar, ddof=1)],
    r"count|^n$": [_count],
}
_SURE = (
    r"sub-? ?totals?|grand total|sous-total|zwischensumme|gesamtergebnis|^totals|^total(?= ?:)"
    r"|points possible|(?:max\.?|maximum|full|possible) (?:marks?|points|scores?)"
    r"|^(?:marks )?out of"
)
# For text in lower case. Ignoring case would make the search several times as slow, and so
# would trying every word on the ends of words and on codes.
_ANY_LABEL = re.compile(rf"\b(?=[^\W\d](?!\d\d))(?:{'|'.join(_STATISTICS)}|{_SURE})\b")
_SAYS_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b")
_SAYS_ONLY_THAT = re.compile(rf"(?:{_TOTAL}|{_AVERAGE})\W*")
_SAYS_SO_SURELY = re.compile(rf"(?:\S+ ){{0,2}}(?:{_SURE})\W*")
_LONGEST_LABEL = 60


class Label(NamedTuple):
    statistics: list[Any]
    """What the words could mean, as functions that take rows and axis=0."""
    says_total: bool
    is_sure: bool
    """It can mean nothing else, whatever the numbers are."""
    recurs: bool


def find_labels(cells: Cells, kinds: Codes) -> dict[int, Label]:
    """Return the label of each row that has one.

    Total is a company, Average a rating and Max a pupil, so most labels are only claims.
    """

    @cache
    def uses_in(column: int) -> Counter[str]:
        return Counter(map(str, cells[kinds[:, column] == Kind.TEXT, column]))

    def follows_a_name(row: int, column: int) -> bool:
        """Then it is a remark on that row, as in "Ann, 100, Full marks"."""
        before = np.flatnonzero(kinds[row, :column] == Kind.TEXT).tolist()
        return any(uses_in(at)[str(cells[row, at])] == 1 for at in before)

    labels: dict[int, Label] = {}
    for column in np.flatnonzero((kinds == Kind.TEXT).any(axis=0)).tolist():
        uses = uses_in(column)
        short = [text for text in uses if len(text) <= _LONGEST_LABEL]
        claims = compress(short, map(_ANY_LABEL.search, map(str.lower, short)))
        # Any other word that recurs is a category.
        texts = {text for text in claims if uses[text] == 1 or _SAYS_TOTAL.search(text.lower())}
        for row in np.flatnonzero(kinds[:, column] == Kind.TEXT).tolist() if texts else []:
            if (text := str(cells[row, column])) not in texts:
                continue
            words, recurs = text.strip().lower(), uses[text] > 1
            says_total, is_remark = bool(_SAYS_TOTAL.search(words)), follows_a_name(row, column)
            if _SAYS_SO_SURELY.fullmatch(words):
                is_sure = not recurs or Kind.BLANK in kinds[row]
            else:
                is_sure = bool(_SAYS_ONLY_THAT.fullmatch(words)) and _stands_apart(kinds, row)
            if says_total or not is_remark:
                label = Label(_meanings(words), says_total, is_sure and not is_remark, recurs)
                labels.setdefault(row, label)
    return labels


def _stands_apart(kinds: Codes, row: int) -> bool:
    """Is it the last row of numbers, under an empty row?"""
    return row > 0 and not kinds[row - 1].any() and Kind.NUMBER not in kinds[row + 1 :]


def _meanings(words: str) -> list[Any]:
    return [
        statistic
        for pattern, statistics in _STATISTICS.items()
        if re.search(rf"\b(?:{pattern})\b", words)
        for statistic in statistics
    ]
