"""Cells in Calc, with their values as Excel for Windows would give them."""

import datetime as dt
import math
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from xl_kmeans.errors import InputError
from xl_kmeans.excel.bridge.remote import Remote
from xl_kmeans.functions import FUNCTIONS
from xl_kmeans.limits import MOST_CELLS
from xl_kmeans.tables.addresses import Area, parse_area
from xl_kmeans.tables.cells import DAY_ZERO
from xl_kmeans.tables.durations import is_duration_format
from xl_kmeans.tables.host_values import error_number

_DATE, _TIME, _PERCENT, _LOGICAL = 2, 4, 128, 1024
_KEYS_A_LANGUAGE = 10_000
# Calc's numbers for errors, and Excel's.
_ERRORS = {503: 2036, 519: 2015, 521: 2000, 524: 2023, 525: 2029, 532: 2007, 32767: 2042}
# Asking which error a cell holds takes a call each time, and the notes name no more than these.
_ERRORS_NAMED = 40
_LAST_DAY = 2_958_465
_REFERENCE = re.compile(
    r"\.(\$[A-Z]+\$\d+(?::\$[A-Z]+\$\d+)?|\$[A-Z]+:\$[A-Z]+|\$\d+:\$\d+)(?=[;, ]|$)"
)


def areas_in(addresses: str) -> list[Area]:
    """Return the areas in an AbsoluteName, such as $'A.1'.$A$1:$B$2;$'A.1'.$D$4."""
    found = _REFERENCE.findall(re.sub(r"'(?:[^']|'')*'", "", addresses))
    return list(filter(None, map(parse_area, found)))


def used_area(sheet: Any) -> Area:
    cursor = sheet.createCursor()
    cursor.gotoStartOfUsedArea(False)
    cursor.gotoEndOfUsedArea(True)
    return areas_in(cursor.AbsoluteName)[0]


def tables_in(document: Any, sheet: Any) -> list[tuple[str, Any, Area]]:
    """Return each database range on a sheet. An Excel table becomes one in Calc."""
    ranges, found = document.DatabaseRanges, []
    for name in ranges.ElementNames:
        table = ranges.getByName(name)
        if table.DataArea.Sheet == sheet.RangeAddress.Sheet:
            found.append((name, table, areas_in(table.ReferredCells.AbsoluteName)[0]))
    return found


def english_format(formats: Any, key: int) -> str:
    """Return a number format's English code. One in another language is rebuilt from its kind."""
    first, own = key - key % _KEYS_A_LANGUAGE, formats.getByKey(key)
    if key == first:
        return "General"
    if formats.getByKey(first + 2).FormatString == "0.00":
        return str(own.FormatString)
    kind, decimals = int(own.Type), int(own.Decimals)
    if kind & _TIME and is_duration_format(own.FormatString):
        return "[h]:mm:ss"
    if kind & _DATE:
        return "yyyy-mm-dd h:mm:ss" if kind & _TIME else "yyyy-mm-dd"
    if kind & _TIME:
        return "h:mm:ss"
    code = "#,##0" if own.ThousandsSeparator else "0"
    if decimals > 0:
        code += "." + "0" * decimals
    if kind & _PERCENT:
        code += "%"
    symbol = own.CurrencySymbol.replace('"', "")
    return f'{code} "{symbol}"' if symbol else code


class CalcCells:
    def __init__(self, document: Any, sheet: Any, area: Area) -> None:
        self.document, self._sheet, self.area = document, sheet, area

    @cached_property
    def uno(self) -> Any:
        top, left, bottom, right = self.area
        return self._sheet.getCellRangeByPosition(left, top, right, bottom)

    def values(self, times_as_dates: bool) -> list[list[Any]]:
        # DataArray gives None for an error, and "" for a blank.
        given = self.uno.DataArray
        rows = [[None if cell == "" else cell for cell in row] for row in given]
        errors = (
            (down, at) for down, row in enumerate(given) for at, c in enumerate(row) if c is None
        )
        for count, (down, across) in enumerate(errors):
            code = 0
            if count < _ERRORS_NAMED:
                code = self.uno.getCellByPosition(across, down).getError()
            rows[down][across] = error_number(_ERRORS.get(code, 2015))
        for group in self.format_groups():
            key = int(group.NumberFormat)
            own = self.document.NumberFormats.getByKey(key) if key else None
            kind = 0 if own is None else int(own.Type)
            if own is not None and kind & _TIME and is_duration_format(own.FormatString):
                continue  # a plain number, as Excel gives it
            if kind & (_DATE | _LOGICAL) or (times_as_dates and kind & _TIME):
                for area in filter(None, map(self.area.overlap, areas_in(group.AbsoluteName))):
                    self._convert(rows, area, kind)
        return rows

    def format_groups(self) -> Iterator[Any]:
        """Return the cells in groups that each have one format."""
        groups = self.uno.UniqueCellFormatRanges
        return map(groups.getByIndex, range(int(groups.Count)))

    def _convert(self, rows: list[list[Any]], area: Area, kind: int) -> None:
        down, across = area.slices_in(self.area)
        day_zero = self._day_zero if kind & _DATE else DAY_ZERO
        for row in rows[down]:
            for at, cell in enumerate(row[across], across.start):
                if type(cell) is float and kind & _LOGICAL:
                    row[at] = cell != 0
                elif type(cell) is float and 0 <= cell < _LAST_DAY - 1_462:
                    row[at] = day_zero + dt.timedelta(cell)

    @cached_property
    def _day_zero(self) -> dt.datetime:
        day = self.document.NullDate
        return dt.datetime(int(day.Year), int(day.Month), int(day.Day))


def as_arguments(name: str, given: list[Any]) -> tuple[list[Any], list[str]]:
    """Return the values and the addresses of a formula's arguments."""
    # Calc passes a skipped argument, as in (A1:D9;;"log"), as 0.
    last = max(
        (at for at, each in enumerate(given) if isinstance(each, Remote) or each != ""), default=0
    )
    pairs = [
        ("", "") if parameter.is_optional and at < last and each == 0 else _as_argument(each)
        for at, (parameter, each) in enumerate(zip(FUNCTIONS[name].parameters, given, strict=True))
    ]
    return [values for values, _ in pairs], [place for _, place in pairs]


def _as_argument(given: Any) -> tuple[Any, str]:
    """Return an argument's values and address, as the add-in for Excel would send them."""
    if not isinstance(given, Remote):
        return _without_nans(given), ""
    areas = areas_in(given.AbsoluteName)
    if len(areas) != 1:
        raise InputError("Give one block of cells. The option columns= picks from it.")
    [area], sheet = areas, given.Spreadsheet
    document, place, block = sheet.DrawPage.Forms.Parent, area.address(), area
    if area.shape != (1, 1):
        used = used_area(sheet)
        right = area.right if area.shape[1] < 1_024 else max(area.left, min(area.right, used.right))
        block = area._replace(bottom=max(area.top, min(area.bottom, used.bottom)), right=right)
    if area.shape[0] > 1 and _is_top_of_table_body(document, sheet, area):
        place, block = f"^{place}", area._replace(top=area.top - 1)
    if math.prod(block.shape) > MOST_CELLS:
        raise InputError(f"{area.address()} has more than the limit of {MOST_CELLS:,} cells.")
    return CalcCells(document, sheet, block).values(times_as_dates=True), place


def _is_top_of_table_body(document: Any, sheet: Any, area: Area) -> bool:
    return any(
        area.top == whole.top + 1 and whole.overlap(area) == area and table.ContainsHeader
        for _, table, whole in tables_in(document, sheet)
    )


def _without_nans(value: Any) -> Any:
    """Turn each NaN into #N/A, since Calc passes an error in an array as NaN."""
    if isinstance(value, list):
        return list(map(_without_nans, value))
    return error_number(2042) if isinstance(value, float) and math.isnan(value) else value
