"""One fit for all the formulas that have the same data and settings."""

import inspect
from collections.abc import Iterator
from dataclasses import fields
from functools import wraps
from threading import Lock
from typing import Annotated, Any, NamedTuple

from cachetools import LRUCache

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.fitting import fit_table
from xl_kmeans.analysis.fuzzy import FuzzyClustering
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.analysis.reuse.stored import marker_in, model_in
from xl_kmeans.errors import InputError
from xl_kmeans.functions.arguments import NOTHING, Argument, Outline, Rows, known_cell
from xl_kmeans.functions.declaration import Body, worksheet_function
from xl_kmeans.functions.digest import digest_of
from xl_kmeans.method_settings import TextSettings
from xl_kmeans.options import Request, parse_options, setting_name
from xl_kmeans.settings import Settings

_HELP = {setting.name: setting.metadata["help"] for setting in fields(Settings)}
_SCALES = next(each for each in fields(Settings) if each.name == "scale").metadata["hint"]

Data = Annotated[
    Argument,
    "The rows to cluster, with or without a header: a range, whole columns, a table or an array. "
    "A single row is taken as a list of values.",
]
K = Annotated[
    Argument, "How many clusters to make. Left out: chosen, as KMEANS_CHOOSE_K does for numbers."
]
Scale = Annotated[Argument, f"One of {_SCALES.replace('|', ', ')}. {_HELP['scale']}"]
Start = Annotated[Argument, f"{_HELP['start']} The centres may be a range, or a model."]
Options = Annotated[
    Argument,
    'Other settings, as in "metric=cosine; seed=7", or two columns of names and values: '
    f"{', '.join(name for name in _HELP if name not in ('scale', 'start'))}, header and decimal.",
]

MOST_BYTES = 256 * 2**20


class Fitted(NamedTuple):
    fit: Clustering
    outline: Outline
    decimal: str | None


def _weight(fitted: Fitted) -> int:
    """About the bytes that it holds. One that is over the limit is kept, but alone."""
    fit, table = fitted.fit, fitted.fit.table
    # The table's numbers; then the measures as given, merged, scaled and tiled; then the results.
    per_row = 8 * len(table.names) + 32 * fit.space.points.values.shape[1] + 150
    texts = sum(
        len(cell) * (1 if cell.isascii() else 4)
        for column in table.mixed.values()
        for cell in column.cells
        if type(cell) is str
    )
    per_row += 24 * fit.k * isinstance(fit, FuzzyClustering)
    texts *= 6 if fit.space.text else 1  # joined, and counted
    cells = len(table) * (per_row + 80 * len(table.mixed)) + texts
    return min(MOST_BYTES, 50_000 + cells + fit.path_bytes)


_fits: LRUCache[bytes, Fitted] = LRUCache(MOST_BYTES, _weight)
_lock = Lock()


def fit_function(body: Body) -> Body:
    """Declare a worksheet function whose last parameter, a fit, stands for that fit's arguments."""
    own = list(inspect.signature(body).parameters.values())[:-1]

    @wraps(body)
    def call(*arguments: Argument) -> Rows:
        return body(*arguments[: len(own)], fitted(*arguments[len(own) :]))

    parameters = [*own, *inspect.signature(fitted).parameters.values()]
    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return worksheet_function(call)


def fitted(
    data: Data,
    k: K = NOTHING,
    scale: Scale = NOTHING,
    start: Start = NOTHING,
    options: Options = NOTHING,
) -> Fitted:
    return fitted_as(data, request_of(k, scale, start, options), start)


def fitted_as(data: Argument, request: Request, start: Argument = NOTHING) -> Fitted:
    if holds_model(data):
        raise InputError("data is a model, not rows. Give it to KMEANS_SCORE, or as the start.")
    settings = vars(request.settings) | ({"start": start.digest} if start.is_block else {})
    key = digest_of((data.digest, request.k, settings, request.header, request.decimal))
    with _lock:
        known = _fits.get(key)
    if known is None:
        is_prose = isinstance(request.settings, TextSettings)
        table, outline = data.block().read(request.header, request.decimal, is_prose)
        known = Fitted(fit_table(table, request.k, request.settings), outline, request.decimal)
        with _lock:
            _fits[key] = known
    return known


def request_of(k: Argument, scale: Argument, start: Argument, options: Argument) -> Request:
    centres = _centres(start) if start.is_block else start.single("start")
    given = [("k", k.single("k")), ("scale", scale.single("scale")), ("start", centres)]
    return Request.checked([*given, *option_pairs(options)])


def forget_fits() -> None:
    with _lock:
        _fits.clear()


def holds_model(cells: Argument) -> bool:
    return cells.is_block and marker_in(cells.rows) is not None


def model_of(cells: Argument) -> Model:
    return model_in(
        cells.block(may_turn=False).grid, cells.area.address() if cells.area else "the array"
    )


def _centres(start: Argument) -> Model | list[list[Any]] | None:
    if holds_model(start):
        return model_of(start)
    rows = [list(map(known_cell, row)) for row in start.rows]
    return [row for row in rows if any(cell not in (None, "") for cell in row)] or None


def option_pairs(options: Argument) -> Iterator[tuple[str, Any]]:
    for row in options.rows:
        cells = [Argument(cell).single("options") for cell in row]
        name = cells[0]
        if len(cells) == 2 and isinstance(name, str) and "=" not in name:
            yield setting_name(name), cells[1]
            continue
        for cell in cells:
            if cell is not None and not isinstance(cell, str):
                raise InputError(f'options must be text such as "seed=7", not {cell}.')
            yield from parse_options(cell or "")
