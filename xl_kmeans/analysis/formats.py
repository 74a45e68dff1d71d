"""Number formats that fit the data."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from xl_kmeans.analysis.assignment import Assignment
from xl_kmeans.tables.cells import Floats, Kind, day_of
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import duration, text_width

DATE, DATE_AND_TIME, TIME = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[h]:mm:ss"

GENERAL = "General"

_WIDEST_WORD = 45
_MOST_DECIMALS = 8
_LARGEST_IN_FULL = 1e15
# Colours, conditions, language tags, and the marks that quote other characters.
_UNSHOWN = re.compile(r'\[[^$hms][^]]*\]|\[\$|-[0-9A-Fa-f]+\]|["\\*_]')


class Format(NamedTuple):
    code: str
    width: float
    """Of a column that shows the widest value."""

    def text(self, cell: Any) -> str:
        """Return what a spreadsheet would show."""
        if self.code == TIME:
            return duration(cell)
        if self.code in (DATE, GENERAL):
            return f"{cell:%Y-%m-%d}" if self.code == DATE else str(cell)
        if "E" in self.code:
            return f"{cell:.3E}"
        decimals = self.code.partition(".")[2].count("0")
        return f"{cell:z,.{decimals}{'%' if '%' in self.code else 'f'}}"


def duration_format(days: Floats) -> Format:
    """Return a format for durations, or for days if one is negative: a sheet cannot show it."""
    days = days[np.isfinite(days)]
    if (days < 0).any():
        return rounded_format(days)
    return Format(TIME, max(11, len(duration(_size(days))) + 3))


def _with_decimals(size: float, decimals: int) -> Format:
    if size >= _LARGEST_IN_FULL or (decimals > _MOST_DECIMALS and size < 1e-4):
        return Format("0.000E+00", 13)
    decimals = min(decimals, _MOST_DECIMALS)
    code = "#,##0." + "0" * decimals if decimals else "#,##0"
    return Format(code, len(f"{size:,.{decimals}f}") * 1.1 + 3)


def _size(values: Floats) -> float:
    return float(np.abs(values).max(initial=0))


def _decimals(values: Floats, digits: int) -> int:
    """Return the decimals that show so many digits of the values' size, or range if smaller."""
    size = _size(values)
    if size == 0:
        return 0
    spread = float(np.ptp(values / 2)) * 2
    scale = spread if size * 1e-14 < spread < size else size
    return max(0, digits - 1 - math.floor(math.log10(scale)))


def rounded_format(values: Floats, digits: int = 3) -> Format:
    """Return a format for computed figures, with about so many significant digits."""
    values = values[np.isfinite(values)]
    return _with_decimals(_size(values), _decimals(values, digits))


def exact_format(values: Floats) -> Format:
    """Return a format for the user's own figures, which keeps their decimals if few."""
    values = values[np.isfinite(values)]
    size = _size(values)
    sample = values[:: len(values) // 2_000 + 1]
    for decimals in range(5 if size < _LARGEST_IN_FULL else 0):
        if np.allclose(sample.round(decimals), sample, rtol=1e-13, atol=0):
            return _with_decimals(size, decimals)
    return rounded_format(values, digits=5)


def as_percent(shown: Format) -> Format:
    """Return the percentage form of a format that was fitted to 100 times the values."""
    return Format(shown.code if "E" in shown.code else f"{shown.code}%", shown.width + 2)


def width_in(code: str, size: float) -> float:
    """Return a generous column width for a number of this size in the user's format."""
    widths = []
    for section in _UNSHOWN.sub("", code).split(";"):
        section = re.sub(r"(?i)mmmm|dddd", "September", section)
        number = 100 * size if "%" in section else size
        whole = f"{number:,.0f}" if re.search("[0#?]", section) else ""
        widths.append(text_width(re.sub(r"[#,]*0", "", section, count=1) + whole[:20]))
    return min(_WIDEST_WORD, max(widths) + 3)


def described_cells(table: Table, column: int, averages: Floats) -> tuple[list[Any], Format]:
    """Return averages of a column as cells, with None where there is none, and their format."""
    known = averages[np.isfinite(averages)]
    is_dates = column in table.mixed and table.mixed[column].holds_mostly(Kind.DATE)
    if is_dates and (known > 60).all():
        days = [day_of(each) if math.isfinite(each) else None for each in averages]
        return days, Format(DATE, 13)
    if table.holds_durations(column):
        shown = duration_format(known)
    elif table.holds_percentages(column):
        shown = as_percent(rounded_format(np.append(100 * known, 0)))
    else:
        shown = rounded_format(np.append(known, 0))
    return [each if math.isfinite(each) else None for each in averages.tolist()], shown


def distance_units(fit: Assignment) -> str:
    return "the data's own units" if fit.space.is_in_own_units else "scaled units"


class CentreColumn(NamedTuple):
    """How centroids are shown in one clustered column."""

    at: int
    name: str
    format: Format
    is_date: bool
    words: list[str] | None = None
    """If it is a category."""

    @property
    def is_plain(self) -> bool:
        return not (self.is_date or self.words or self.format.code.endswith(("%", TIME)))

    def cells(self, values: Floats) -> Sequence[Any]:
        """Return the values as cells. Dates become dates, as day numbers vary by workbook."""
        if self.words:
            return [self.words[int(code)] for code in values]
        if self.is_date:
            return list(map(day_of, values))
        return list(values.tolist())


def centre_columns(fit: Assignment, most: int | None = None) -> list[CentreColumn]:
    """Return the columns to show, in order: at most so many, of those that separate best."""
    if not fit.space.shown_columns:
        return []
    ranked = np.argsort(-fit.variance_explained_by_column, kind="stable")[:most]
    columns = []
    for at in sorted(ranked.tolist()):
        if words := fit.space.measures.categories.get(at):
            width = min(_WIDEST_WORD, max(map(text_width, words)) + 2)
            columns.append(CentreColumn(at, fit.columns[at], Format(GENERAL, width), False, words))
            continue
        values = fit.space.measures.values[:, at]
        is_date = fit.space.holds_dates(at) and values.min() > 60
        # Decimals follow the bulk of the values, or one huge value would cost the rest theirs.
        bulk = np.quantile(values[:: len(values) // 2_000 + 1], [0.1, 0.9])
        decimals = _decimals(bulk if bulk[0] < bulk[1] else values, digits=3)
        shown = Format(DATE, 13) if is_date else _with_decimals(_size(values), decimals)
        if fit.space.holds_durations(at):
            shown = duration_format(values)
        elif "E" not in shown.code and fit.space.holds_percentages(at):
            shown = as_percent(_with_decimals(100 * _size(values), max(0, decimals - 2)))
        columns.append(CentreColumn(at, fit.columns[at], shown, is_date))
    return columns
