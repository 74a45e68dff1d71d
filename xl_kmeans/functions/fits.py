"""Runs an analysis for a formula. Formulas with the same data and settings share one fit."""

import inspect
import sys
from collections.abc import Callable
from functools import wraps
from threading import Lock
from typing import Any, NamedTuple

from cachetools import LRUCache

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.catalogue.cluster import ANALYSIS as CLUSTER
from xl_kmeans.catalogue.declaration import Analysis, Outcome
from xl_kmeans.errors import InputError
from xl_kmeans.functions.arguments import NOTHING, Argument, Outline, Rows
from xl_kmeans.functions.declaration import Answer, Body, Options, worksheet_function
from xl_kmeans.functions.digest import digest_of
from xl_kmeans.functions.requests import Data, K, Scale, Start, holds_model, k_given, kmeans_pairs
from xl_kmeans.settings import RowSettings
from xl_kmeans.settings.options import Pairs, Reading, split_reading
from xl_kmeans.wording import counted, listed

MOST_BYTES = 256 * 2**20


class Fitted(NamedTuple):
    fit: Any
    outline: Outline
    decimal: str | None

    def by_row(self, columns: dict[str, Any]) -> Rows:
        """Return columns of results, lined up with the data."""
        return self.outline.filled(self.fit.table, list(columns), list(columns.values()))


# One that is over the limit is kept, but alone.
_fits: LRUCache[bytes, Fitted] = LRUCache(
    MOST_BYTES, lambda fitted: min(MOST_BYTES, sys.getsizeof(fitted.fit))
)
_lock = Lock()


def run_on_cells(
    analysis: Analysis[Outcome], data: Argument, pairs: Pairs
) -> tuple[Outcome, Outline]:
    return _run(analysis, data, *_checked(analysis, pairs))


def fitted_as(
    analysis: Analysis[Clustering], data: Argument, pairs: Pairs, start: Argument = NOTHING
) -> Fitted:
    """Return a clustering, which is made only if no formula has asked for the same."""
    reading, settings = _checked(analysis, pairs)
    values = vars(settings) | ({"start": start.digest} if start.is_block else {})
    key = digest_of((data.digest, values, tuple(reading)))
    with _lock:
        known = _fits.get(key)
    if known is None:
        known = Fitted(*_run(analysis, data, reading, settings), reading.decimal)
        with _lock:
            _fits[key] = known
    return known


def fitted(
    data: Data,
    k: K = NOTHING,
    scale: Scale = NOTHING,
    start: Start = NOTHING,
    options: Options = (),
) -> Fitted:
    pairs = [("k", k_given(k)), *kmeans_pairs(scale, start, options)]
    return fitted_as(CLUSTER, data, pairs, start)


def fit_function(body: Callable[[Fitted], Rows]) -> Body:
    """Declare a worksheet function that has the arguments of KMEANS_ASSIGN, and shows their fit."""

    @wraps(body)
    def call(*arguments: Argument, options: Pairs) -> Answer:
        found = fitted(*arguments, options=options)  # type: ignore[misc, arg-type]
        return Answer(body(found), lambda: what_was_done(found.fit))

    call.__signature__ = inspect.signature(fitted)  # type: ignore[attr-defined]
    return worksheet_function(call)


def what_was_done(fit: Clustering) -> list[str]:
    rows, clusters = counted(int(fit.sizes.sum()), "row"), counted(fit.k, "cluster")
    scaling = f"scale={fit.settings.scale}" if fit.space.scaling.is_scaled else "not scaled"
    return [f"Clustered {rows} on {listed(fit.columns)} ({scaling}) into {clusters}.", *fit.notes]


def forget_fits() -> None:
    with _lock:
        _fits.clear()


def _checked(analysis: Analysis[Any], pairs: Pairs) -> tuple[Reading, RowSettings]:
    reading, given = split_reading(pairs)
    if "model" in given:  # a workbook must not make Python fetch what it names, or open a folder
        raise InputError("A formula cannot name a model. Set XL_KMEANS_MODEL, and restart Excel.")
    return reading, analysis.settings.checked(given)


def _run(
    analysis: Analysis[Outcome], data: Argument, reading: Reading, settings: RowSettings
) -> tuple[Outcome, Outline]:
    if holds_model(data):
        raise InputError("data is a model, not rows. Give it to KMEANS_SCORE, or as the start.")
    table, outline = data.block().read(*reading, settings.reads_text)
    return analysis.run(table, settings), outline
