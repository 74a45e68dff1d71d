"""Refuses a workbook that is past the limits, before the cell reader sets aside room for it."""

import math
import re
import zipfile
from pathlib import Path

import numpy as np

from xl_kmeans.errors import InputError
from xl_kmeans.files.sheet_xml import whole_rows
from xl_kmeans.files.workbook import Workbook
from xl_kmeans.limits import MOST_CELLS, MOST_PART_BYTES, MOST_UNPACKED_BYTES, require_cells
from xl_kmeans.tables.addresses import (
    SHEET_COLUMNS,
    SHEET_ROWS,
    Area,
    cell_address,
    column_number,
    parse_area,
)
from xl_kmeans.wording import quoted

_DIMENSION = re.compile(rb"""dimension ref=["']([A-Z0-9:]+)""")
_FILLED_CELL = re.compile(
    rb"""r=["']([A-Z]{1,3})([0-9]{1,7})["'][^<>]*>\s*<(?:\w+:)?(?:v|f|is)\b"""
)
_HELD_WHOLE = re.compile(r"(sharedStrings|styles|workbook|content)\.(xml|bin)$|\.rels$", re.I)
# A cell with a value takes at least this much XML, so a sheet with less is mostly gaps.
_BYTES_A_CELL = 12
# A rectangle of more cells than this is read only if one in a hundred holds something.
_MOST_SPARSE_CELLS = 5_000_000
_QUICK_TO_SEARCH = 1_000_000


class StrayCellError(InputError):
    """A cell lies so far from the rest that its sheet cannot be read."""

    def __init__(self, sheet: str, address: str | None = None) -> None:
        self.sheet, self.address = sheet, address
        super().__init__(sheet, address)

    @property
    def _cell(self) -> str:
        return f"a stray cell in {self.address}" if self.address else "a stray cell"

    def __str__(self) -> str:
        how = f"Type {self.address} in the Name Box" if self.address else "Press Ctrl+End"
        return (
            f"The sheet {quoted(self.sheet)} has {self._cell}, far from its data. {how} to go "
            "there, delete its row and its column, and save."
        )

    @property
    def note(self) -> str:
        """What to say when another sheet is used."""
        return f"Passed over the sheet {quoted(self.sheet)}, which has {self._cell}."


def require_sheet_size(rows: int, columns: int, name: str) -> None:
    if rows > SHEET_ROWS or columns > SHEET_COLUMNS:
        raise InputError(
            f"{name} is larger than a sheet, whose limits are {SHEET_ROWS:,} rows and "
            f"{SHEET_COLUMNS:,} columns."
        )


def check_unpacked_size(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
    largest = max(filter(_HELD_WHOLE.search, sizes), key=sizes.__getitem__, default="")
    for what, size, limit in (
        (path.name, sum(sizes.values()), MOST_UNPACKED_BYTES),
        (f"The part {largest} of {path.name}", sizes.get(largest, 0), MOST_PART_BYTES),
    ):
        if size > limit:
            raise InputError(
                f"{what} unpacks to {size / 1e6:,.0f} MB, which is more than the limit of "
                f"{limit / 1e6:,.0f} MB. Copy the table that you need to a new workbook."
            )


def check_extent(workbook: Workbook, sheet: str) -> None:
    """Refuse a sheet if the rectangle around its cells, which the reader allocates, is too big."""
    package, part = workbook.package, workbook.sheet_parts()[sheet]
    size, what = package.size(part), f"The sheet {quoted(sheet)}"
    with package.open(part) as xml:
        declared = _DIMENSION.search(xml.read(4_096))
    area = (declared and parse_area(declared[1].decode())) or Area(0, 0, 0, 0)
    if size > _QUICK_TO_SEARCH and math.prod(area.shape) * _BYTES_A_CELL <= size:
        # The XML is long enough to fill the declared rectangle, so there is no stray cell to find.
        require_cells(*area.shape, what)
        return
    with package.open(part) as xml:
        found = [places for places in map(_places, whole_rows(xml)) if len(places)]
    if found:
        check_places(np.vstack(found), sheet)


def check_places(places: np.ndarray, sheet: str) -> None:
    """Refuse cells, given as (row, column), if the rectangle around them is too large."""
    rows, columns = np.ptp(places, axis=0) + 1
    if rows * columns > max(_MOST_SPARSE_CELLS, min(MOST_CELLS, 100 * len(places))):
        if len(places) <= MOST_CELLS / 2:
            raise StrayCellError(sheet, cell_address(*_stray_place(places)))
        require_cells(rows, columns, f"The sheet {quoted(sheet)}")


def _stray_place(places: np.ndarray) -> tuple[int, int]:
    """Return the outermost cell beyond the gap that most inflates the rectangle."""
    gaps = []
    for axis in (0, 1):
        used = np.unique(places[:, axis])
        steps = np.diff(used)
        if len(steps):
            gaps.append(((steps.max() - 1) / (np.ptp(used) + 1), axis, used[np.argmax(steps)]))
    _, axis, edge = max(gaps)
    along = places[:, axis]
    # The data is the side with more cells, or else the one nearer to A1.
    is_beyond = 2 * (along > edge).sum() <= len(along)
    row, column = places[np.argmax(along) if is_beyond else np.argmin(along)].tolist()
    return row, column


def _places(xml: bytes) -> np.ndarray:
    cells = [(int(row) - 1, column_number(c.decode())) for c, row in _FILLED_CELL.findall(xml)]
    return np.array(cells, np.int64)
