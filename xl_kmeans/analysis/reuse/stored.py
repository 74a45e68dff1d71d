"""A model as cells that a person can read. Workbooks hold this: see docs/formats.md."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from xl_kmeans.analysis.measuring.indicators import Indicators, MixedScaling
from xl_kmeans.analysis.measuring.ruler import Ruler
from xl_kmeans.analysis.measuring.scaling import SAFE_SIZES, Scaling
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.analysis.understanding.outliers import EVERY_ROW
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.points import Metric
from xl_kmeans.errors import InputError
from xl_kmeans.settings import Settings
from xl_kmeans.tables.addresses import Area, cell_address
from xl_kmeans.tables.grid import Grid
from xl_kmeans.tables.table import tidy_name
from xl_kmeans.wording import quoted

MARKER, VERSION, END = "xl-kmeans model", 1, "End of model"
CLUSTERS = ["Cluster", "Name", "Rows", "Outlier beyond", "Order in a tie"]
LINES = ["Column", "Value", "Origin", "Unit", "Fills a gap"]
SOURCE = "Columns of the table"
_EVERY_ROW = "every row"
CORNER = Area(0, 0, 29, 9)
"""Where the marker is looked for. It leaves room for rows and columns that an analyst inserts."""

Rows = list[list[Any]]


class Sections(NamedTuple):
    """The parts of a stored model. Each has a header, and other rows may stand between them."""

    marker: Rows
    clusters: Rows
    lines: Rows
    entries: Rows
    source: Rows
    end: Rows


def sections_of(model: Model) -> Sections:
    ruler, ties = model.ruler, np.argsort(model.numbers) + 1
    fences = [_EVERY_ROW if each == EVERY_ROW else each for each in model.fences.tolist()]
    clusters = zip(model.names, model.sizes.tolist(), fences, ties.tolist(), strict=True)
    lines = list(_lines(model))
    entries = {
        **model.settings,
        "header": "yes" if ruler.has_header else "no",
        "lines": len(lines),
        "rows sheet": model.rows_sheet,
    }
    return Sections(
        [[MARKER, VERSION]],
        [CLUSTERS, *([number, *rest] for number, rest in enumerate(clusters, 1))],
        [[*LINES, *(f"Centre {number}" for number in range(1, model.k + 1))], *lines],
        [["Setting", "Value"], *([name, each] for name, each in entries.items() if each)],
        [[SOURCE], *([name] for name in ruler.table_names)],
        [[END]],
    )


def _lines(model: Model) -> Iterator[list[Any]]:
    """Yield a row of cells for each measure, and one for each value of a category."""
    ruler, centres = model.ruler, model.scaled_centres[np.argsort(model.numbers)]
    scaling = ruler.scaling
    if not isinstance(scaling, MixedScaling):
        scaling = MixedScaling("", of_measures=scaling, measures=list(range(len(ruler.names))))
    plain, owners = scaling.of_measures, scaling.owners(0)
    in_user_units = plain.undo(centres[:, : len(scaling.measures)].copy())
    indicators = {each.column: each for each in scaling.categories}
    for at, name in enumerate(ruler.names):
        fill = None if ruler.fills is None else float(ruler.fills[at])
        if each := indicators.get(at):
            shares = (centres[:, owners == at] / each.height + each.origin).round(15) + 0.0
            for code, word in enumerate(ruler.categories[at]):
                is_fill = None if fill is None else int(code == fill)
                scale = float(each.origin[code]), 1 / each.height
                yield [name, word, *scale, is_fill, *shares[:, code].tolist()]
        else:
            place = scaling.measures.index(at)
            origin = 0.0 if plain.origin is None else float(plain.origin[place])
            unit = 1.0 if plain.unit is None else float(plain.unit[place])
            yield [name, None, origin, unit, fill, *in_user_units[:, place].tolist()]


def marker_in(cells: Any) -> tuple[int, int] | None:
    """Return the row and column of the model's marker, if the cells have one."""
    for row, line in enumerate(islice(cells, CORNER.bottom + 1)):
        for column, cell in enumerate(islice(line, CORNER.right + 1)):
            if isinstance(cell, str) and cell == MARKER:
                return row, column
    return None


def model_in(grid: Grid, origin: str) -> Model:
    return _Reader(grid, origin).model()


class _Reader:
    def __init__(self, grid: Grid, origin: str) -> None:
        corner = marker_in(grid.cells)
        if corner is None:
            raise InputError(
                f'There is no model in {origin}: no cell near its top says "{MARKER}". Give all '
                "the columns of a Cluster model sheet."
            )
        self._grid, self._origin, (self._top, self._left) = grid, origin, corner
        self._firsts = [self._text(row, 0) for row in range(len(grid.cells))]

    def model(self) -> Model:
        if (version := self._number(self._top, 1)) != VERSION:
            raise InputError(
                f"The model in {self._origin} has format {version:g}, but this xl-kmeans reads "
                f"format {VERSION}. Upgrade xl-kmeans."
            )
        if END not in self._firsts:
            raise self._damaged(f'it stops before "{END}"')
        entries = {self._text(row, 0): self._text(row, 1) for row in self._rows("Setting", "Value")}
        for name in ("scale", "metric", "missing", "header", "lines"):
            if not entries.get(name):
                raise self._damaged(f"the setting {name} is missing")
        given = {name: entries.get(name) for name in ("scale", "metric", "missing", "weights")}
        settings = Settings.checked(given)
        clusters = sorted(self._rows(*CLUSTERS), key=lambda row: self._number(row, 0))
        counted_off = list(range(1, len(clusters) + 1))
        numbers, ties = (self._numbers(clusters, [at])[:, 0].tolist() for at in (0, 4))
        if not clusters or counted_off != numbers or counted_off != sorted(ties):
            raise self._damaged("a row of its table of clusters is missing or renumbered")
        lines = self._rows(*LINES, *(f"Centre {number}" for number in counted_off), "")
        if str(len(lines)) != entries["lines"]:
            raise self._damaged(f"it should have {entries['lines']} lines of centres")
        ruler, centres = self._measuring(lines, len(clusters), settings, entries["header"] == "yes")
        fences = [
            EVERY_ROW if self._text(row, 3) == _EVERY_ROW else self._number(row, 3)
            for row in clusters
        ]
        return Model(
            ruler,
            centres[np.argsort(ties)],
            np.argsort(ties).astype(np.int64) + 1,
            [self._text(row, 1) or f"Cluster {at}" for at, row in enumerate(clusters, 1)],
            np.clip(self._numbers(clusters, [2])[:, 0], 1, 1e15).astype(np.int64),
            np.array(fences),
            {name: getattr(settings, name) for name, value in given.items() if value},
            f"the model in {self._origin}",
            entries.get("rows sheet"),
        )

    def _measuring(
        self, lines: list[int], k: int, settings: Settings, has_header: bool
    ) -> tuple[Ruler, Floats]:
        rows_of: dict[str, list[int]] = {}
        for row in lines:
            rows_of.setdefault(self._firsts[row], []).append(row)
            if not self._number(row, 3) > 0:
                raise self._damaged(f"the unit in {self._address(row, 3)} must be above 0")
        names, table_names = list(rows_of), [self._firsts[row] for row in self._rows(SOURCE)]
        groups, centre_columns = list(rows_of.values()), list(range(5, 5 + k))
        words = {at: [self._text(row, 1) for row in rows] for at, rows in enumerate(groups)}
        categories = {at: each for at, each in words.items() if each != [""]}
        for at, each in categories.items():
            if len({"", *map(str.casefold, each)}) <= len(each):
                raise self._damaged(f"{quoted(names[at])} has a line twice, or one with no value")
        measures = [at for at in range(len(names)) if at not in categories]
        rows = [groups[at][0] for at in measures]
        origin, unit = self._numbers(rows, [2, 3]).T.copy()
        is_unscaled = settings.scale == "none" or (settings.scale, len(names)) == ("standard", 1)
        distance_unit = float(unit[0]) if is_unscaled and measures else 1.0
        plain = Scaling("none" if is_unscaled else settings.scale, origin, unit, distance_unit)
        with np.errstate(all="ignore"):
            blocks, indicators = [plain.apply(self._numbers(rows, centre_columns).T)], []
            for at in categories:
                origins, units = self._numbers(groups[at], [2, 3]).T
                indicators.append(Indicators(at, origins, 1 / units[0]))
                blocks.append((self._numbers(groups[at], centre_columns).T - origins) / units[0])
        centres = np.ascontiguousarray(np.hstack(blocks))
        if not np.abs(centres).max() < SAFE_SIZES[1] * 1e20:
            raise self._damaged("a centre is too large for its unit")
        fills = None
        if settings.missing == "mean":
            filling = [self._numbers(rows, [4])[:, 0] for rows in groups]
            fills = np.array(
                [np.argmax(f) if at in categories else f[0] for at, f in enumerate(filling)], float
            )
        scaling = MixedScaling(plain.method, None, None, distance_unit, plain, measures, indicators)
        # A column that was renamed in the model is still matched by its name.
        table_names = table_names if set(names) <= set(table_names) else names
        metric = Metric(settings.metric)
        return Ruler(names, categories, scaling, metric, fills, table_names, has_header), centres

    def _rows(self, *header: str) -> list[int]:
        """Return the rows under a header, down to the first whose first cell is empty."""
        for row in range(self._top, len(self._firsts)):
            if self._firsts[row] == header[0] and all(
                self._text(row, at) == title for at, title in enumerate(header)
            ):
                below = [*self._firsts[row + 1 :], ""]
                return list(range(row + 1, row + 1 + below.index("")))
        raise self._damaged(f"the table that begins {quoted(header[0])} lacks some of its header")

    def _text(self, row: int, column: int) -> str:
        cells, at = self._grid.cells, self._left + column
        return tidy_name(cells[row, at]) if at < cells.shape[1] else ""

    def _number(self, row: int, column: int) -> float:
        numbers, at = self._grid.numbers, self._left + column
        if at >= numbers.shape[1] or math.isnan(numbers[row, at]):
            raise self._damaged(f"{self._address(row, column)} should hold a number")
        return float(numbers[row, at])

    def _numbers(self, rows: list[int], columns: list[int]) -> Floats:
        found = [self._number(row, column) for row in rows for column in columns]
        return np.array(found).reshape(len(rows), len(columns))

    def _address(self, row: int, column: int) -> str:
        return cell_address(self._grid.top + row, self._grid.left + self._left + column)

    def _damaged(self, fault: str) -> InputError:
        return InputError(
            f"The model in {self._origin} is not whole: {fault}. Only its names should be "
            "edited, and a formula needs all of its rows and columns."
        )
