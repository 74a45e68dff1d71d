"""A model as cells that a person can read. Workbooks hold this: see docs/formats.md."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from xl_kmeans.analysis.measuring.importance import stretch_for
from xl_kmeans.analysis.measuring.indicators import Indicators, MixedScaling, with_importance
from xl_kmeans.analysis.measuring.ruler import Ruler
from xl_kmeans.analysis.measuring.scaling import SAFE_SIZES, Scaling
from xl_kmeans.analysis.measuring.taming import Treatment
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.analysis.understanding.outliers import EVERY_ROW
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.points import Metric
from xl_kmeans.errors import InputError
from xl_kmeans.settings import Settings
from xl_kmeans.settings.importance import LEAST_IMPORTANCE, MOST_IMPORTANCE
from xl_kmeans.tables.addresses import Area, cell_address
from xl_kmeans.tables.grid import Grid
from xl_kmeans.tables.planning.plan import CLUSTERED_USES, Line, Plan, Use
from xl_kmeans.tables.table import tidy_name
from xl_kmeans.wording import quoted

MARKER, VERSION, END = "xl-kmeans model", 2, "End of model"
CLUSTERS = ["Cluster", "Name", "Rows", "Outlier beyond", "Order in a tie"]
LINES = ["Column", "Value", "Origin", "Unit", "Fills a gap"]
TREATMENTS = ["Clustered column", "Treatment", "Importance", "Base", "Knee", "Lowest", "Highest"]
SOURCE = "Columns of the table"
PLAN = [SOURCE, "Use", "Also", "Holds", "Why"]
"""After the first, these are found by their titles, so that a later release can add others."""
_EVERY_ROW = "every row"
_ROW_NUMBERS, _AMOUNTS = "row numbers", "amounts"
CORNER = Area(0, 0, 29, 9)
"""Where the marker is looked for. It leaves room for rows and columns that an analyst inserts."""

Rows = list[list[Any]]


class Sections(NamedTuple):
    """The parts of a stored model. Each has a header, and other rows may stand between them."""

    marker: Rows
    clusters: Rows
    lines: Rows
    treatments: Rows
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
        "importance": None,  # it is in the table of treatments
        "header": "yes" if ruler.has_header else "no",
        "lines": len(lines),
        "rows sheet": model.rows_sheet,
    }
    return Sections(
        [[MARKER, VERSION]],
        [CLUSTERS, *([number, *rest] for number, rest in enumerate(clusters, 1))],
        [[*LINES, *(f"Centre {number}" for number in range(1, model.k + 1))], *lines],
        [TREATMENTS, *_treatments(ruler)],
        [["Setting", "Value"], *([name, each] for name, each in entries.items() if each)],
        [PLAN, *_plan_lines(model)],
        [[END]],
    )


def _importance(ruler: Ruler) -> Floats:
    importance = ruler.scaling.importance
    return np.ones(len(ruler.names)) if importance is None else importance


def _treatments(ruler: Ruler) -> Iterator[list[Any]]:
    for at, (name, importance) in enumerate(zip(ruler.names, _importance(ruler), strict=True)):
        each = ruler.scaling.treatments.get(at, Treatment())
        base = None if each.knee is None else each.base
        limits = [limit if math.isfinite(limit) else None for limit in (each.lowest, each.highest)]
        yield [name, ", ".join(each.kinds) or "none", float(importance), base, each.knee, *limits]


def _plan_lines(model: Model) -> Iterator[list[Any]]:
    assert model.plan is not None  # only a fit's model is stored
    for line in model.plan.lines:
        is_held = {_ROW_NUMBERS: line.is_row_number, _AMOUNTS: line.is_amount}
        holds = ", ".join(kind for kind in is_held if is_held[kind])
        yield [line.name, str(line.use), ", ".join(line.also) or None, holds or None, line.why]


def _lines(model: Model) -> Iterator[list[Any]]:
    """Yield a row of cells for each measure, and one for each value of a category."""
    ruler, centres = model.ruler, model.scaled_centres[np.argsort(model.numbers)]
    scaling = ruler.scaling
    if not isinstance(scaling, MixedScaling):
        scaling = MixedScaling("", of_measures=scaling, measures=list(range(len(ruler.names))))
    plain, owners = scaling.of_measures, scaling.owners(0)
    in_user_units = plain.undo(centres[:, : len(scaling.measures)].copy())
    indicators = {each.column: each for each in scaling.categories}
    stretch = stretch_for(_importance(ruler), ruler.metric is Metric.MANHATTAN)
    for at, name in enumerate(ruler.names):
        fill = None if ruler.fills is None else float(ruler.fills[at])
        if each := indicators.get(at):
            shares = (centres[:, owners == at] / each.height + each.origin).round(15) + 0.0
            for code, word in enumerate(ruler.categories[at]):
                is_fill = None if fill is None else int(code == fill)
                scale = float(each.origin[code]), float(stretch[at]) / each.height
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


def _scaling_of_measures(settings: Settings, origin: Floats, unit: Floats, columns: int) -> Scaling:
    """Return it as yet with no treatments. columns counts the categories too."""
    method = settings.scale
    if method in ("auto", "standard") and columns == 1:
        method = "none"
    distance_unit = float(unit[0]) if method in ("none", "rows") and len(unit) else 1.0
    return Scaling(method, origin, unit, distance_unit)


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
        version = self._number(self._top, 1)
        if version not in (1, VERSION):
            raise InputError(
                f"The model in {self._origin} has format {version:g}, but this xl-kmeans reads "
                f"formats 1 and {VERSION}. Upgrade xl-kmeans."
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
        has_header, is_first_format = entries["header"] == "yes", version == 1
        ruler, centres = self._measuring(
            lines, len(clusters), settings, has_header, is_first_format
        )
        kept = {name: getattr(settings, name) for name, value in given.items() if value}
        if ruler.importance is not None:
            kept["importance"] = ruler.importance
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
            kept,
            f"the model in {self._origin}",
            entries.get("rows sheet"),
            plan=None if is_first_format else self._plan(ruler.names),
        )

    def _measuring(
        self, lines: list[int], k: int, settings: Settings, has_header: bool, is_first_format: bool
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
        treatments, importance = ({}, None) if is_first_format else self._treatments(names)
        plain = _scaling_of_measures(settings, origin, unit, len(names))
        by_place = {place: treatments[at] for place, at in enumerate(measures) if at in treatments}
        plain = replace(plain, treatments=by_place)
        is_manhattan, stretch = settings.metric == "manhattan", np.ones(len(names))
        if importance is not None:
            plain = with_importance(plain, importance[measures], is_manhattan)
            stretch = stretch_for(importance, is_manhattan)
        with np.errstate(all="ignore"):
            blocks, indicators = [plain.redo(self._numbers(rows, centre_columns).T)], []
            for at in categories:
                origins, units = self._numbers(groups[at], [2, 3]).T
                step = units[0] / stretch[at]
                indicators.append(Indicators(at, origins, 1 / step))
                blocks.append((self._numbers(groups[at], centre_columns).T - origins) / step)
        centres = np.ascontiguousarray(np.hstack(blocks))
        if not np.abs(centres).max() < SAFE_SIZES[1] * 1e20:
            raise self._damaged("a centre is too large for its unit")
        fills = None
        if settings.missing == "mean":
            filling = [self._numbers(rows, [4])[:, 0] for rows in groups]
            fills = np.array(
                [np.argmax(f) if at in categories else f[0] for at, f in enumerate(filling)], float
            )
        scaling = MixedScaling(
            plain.method,
            distance_unit=plain.distance_unit,
            of_measures=plain,
            measures=measures,
            categories=indicators,
            treatments=treatments,
            importance=importance,
        )
        # A column that was renamed in the model is still matched by its name.
        table_names = table_names if set(names) <= set(table_names) else names
        metric = Metric(settings.metric)
        return Ruler(names, categories, scaling, metric, fills, table_names, has_header), centres

    def _treatments(self, names: list[str]) -> tuple[dict[int, Treatment], Floats | None]:
        """Return the treatments by the columns' places, and the importance unless it is all 1."""
        rows = self._rows(*TREATMENTS)
        if len(rows) != len(names):
            raise self._damaged("its table of treatments should have a row for each column")
        # A column that was renamed in one table alone takes the row that no name claims.
        by_name = {self._firsts[row]: row for row in rows}
        unclaimed = iter(sorted(set(rows) - {by_name.get(name) for name in names}))
        rows = [by_name[name] if name in by_name else next(unclaimed) for name in names]
        treatments = {at: self._treatment(row) for at, row in enumerate(rows)}
        importance = self._numbers(rows, [2])[:, 0]
        for row, number in zip(rows, importance, strict=True):
            if not LEAST_IMPORTANCE <= number <= MOST_IMPORTANCE:
                raise self._damaged(f"the importance in {self._address(row, 2)} is out of range")
        needed = {at: each for at, each in treatments.items() if each != Treatment()}
        return needed, None if (importance == 1).all() else importance

    def _treatment(self, row: int) -> Treatment:
        kinds, treatment = self._text(row, 1).split(", "), Treatment()
        if "log scale" in kinds:
            treatment = Treatment(self._number(row, 3), self._number(row, 4))
            if not self._number(row, 4) > 0:
                raise self._damaged(f"the knee in {self._address(row, 4)} must be above 0")
        if self._text(row, 5):
            treatment = replace(treatment, lowest=self._number(row, 5))
        if self._text(row, 6):
            treatment = replace(treatment, highest=self._number(row, 6))
        # Damping is part of the unit, so here it is only a word.
        stated = [kind for kind in kinds if kind not in ("none", "damped")]
        if stated != treatment.kinds or treatment.lowest > treatment.highest:
            raise self._damaged(
                f"the treatment in {self._address(row, 1)} does not fit its numbers"
            )
        return treatment

    def _plan(self, clustered_names: list[str]) -> Plan:
        rows = self._rows(SOURCE)
        if not rows:
            raise self._damaged("its table of columns is empty")
        titles = [self._text(rows[0] - 1, at) for at in range(self._grid.cells.shape[1])]
        if not set(PLAN) <= set(titles):
            raise self._damaged(f"the table that begins {quoted(SOURCE)} lacks some of its header")
        lines = []
        for row in rows:
            name, use, also, holds, why = (self._text(row, titles.index(t)) for t in PLAN)
            try:
                uses = [Use(word) for word in (use, *filter(None, also.split(", ")))]
            except ValueError:
                raise self._damaged(f"{quoted(name)} has a use that is not known") from None
            line = Line(name, uses[0], why, tuple(uses[1:]))
            lines.append(
                line._replace(is_row_number=_ROW_NUMBERS in holds, is_amount=_AMOUNTS in holds)
            )
        order = {name: at for at, name in enumerate(clustered_names)}
        columns = [at for at, line in enumerate(lines) if line.use in CLUSTERED_USES]
        columns.sort(key=lambda at: order.get(lines[at].name, len(order)))
        weight = next((at for at, line in enumerate(lines) if line.has_use(Use.WEIGHT)), None)
        return Plan(partial(tuple, lines), {at: lines[at].use for at in columns}, weight)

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
