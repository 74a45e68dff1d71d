"""One fit for all the formulas that have the same data and settings."""

import inspect
from functools import wraps
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.fitting import fit_table
from xl_kmeans.analysis.methods.fuzzy import FuzzyClustering
from xl_kmeans.errors import InputError
from xl_kmeans.functions.arguments import NOTHING, Argument, Outline, Rows
from xl_kmeans.functions.declaration import Body, worksheet_function
from xl_kmeans.functions.digest import digest_of
from xl_kmeans.functions.requests import Data, K, Options, Scale, Start, holds_model, request_of
from xl_kmeans.method_settings import TextSettings
from xl_kmeans.options import Request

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
    key = digest_of((data.digest, request.k, settings, tuple(request.reading)))
    with _lock:
        known = _fits.get(key)
    if known is None:
        is_free_text = isinstance(request.settings, TextSettings)
        table, outline = data.block().read(*request.reading, is_free_text)
        known = Fitted(
            fit_table(table, request.k, request.settings), outline, request.reading.decimal
        )
        with _lock:
            _fits[key] = known
    return known


def forget_fits() -> None:
    with _lock:
        _fits.clear()
