"""From a table to a result, by whichever method the settings are for."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

from xl_kmeans.analysis.choosing.choice import Choice
from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.measuring.matching import given_centres
from xl_kmeans.analysis.measuring.space import Space, space_of
from xl_kmeans.analysis.methods.fuzzy import FuzzyClustering, run_fuzzy
from xl_kmeans.analysis.methods.kmeans import best_run, run_kmeans
from xl_kmeans.analysis.methods.maps import MapClustering, run_map
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.analysis.reuse.refitting import start_from, with_models_columns
from xl_kmeans.engine.canonical import distinct_rows
from xl_kmeans.engine.points import Metric, TooFewDistinctRowsError
from xl_kmeans.errors import InputError
from xl_kmeans.method_settings import MapSettings, TextSettings
from xl_kmeans.progress import announce
from xl_kmeans.settings import Settings
from xl_kmeans.tables.measures import column_given
from xl_kmeans.tables.scope import in_scope
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import counted

Kinds = Mapping[str, type[Clustering]]
Chosen = TypeVar("Chosen", bound=Choice)

_RUNS = {"kmeans": run_kmeans, "fuzzy": run_fuzzy, "som": run_map}
PLAIN_KINDS: Kinds = {"kmeans": Clustering, "fuzzy": FuzzyClustering, "som": MapClustering}


def fit_table(
    table: Table,
    k: int | None,
    settings: Settings,
    kinds: Kinds = PLAIN_KINDS,
    space: Space | None = None,
) -> Clustering:
    """kinds gives the class of each method's result. space spares making one that is at hand."""
    method = settings.algorithm
    table = space.table if space else _in_scope(table, settings)
    if method != "kmeans" and settings.metric == "manhattan":
        raise InputError("metric=manhattan is for K-means alone. Use euclidean or cosine.")
    if method == "som" and isinstance(settings, MapSettings):
        shape = settings.shape_for(k)
        k, settings = math.prod(shape), replace(settings, shape=shape)
    if isinstance(settings, TextSettings):
        # SciPy is slow to load, and only text needs it.
        from xl_kmeans.analysis.text.space import text_space, themes_in

        space = space or text_space(table, k, settings)
        k = k or themes_in(space, settings)
    # Each fit adds notes of its own.
    space = space and replace(space, notes=list(space.notes))
    return _solve(table, k, settings, kinds[method], space)


def _in_scope(table: Table, settings: Settings) -> Table:
    """A model names its columns, as a setting does."""
    is_refit = isinstance(settings.start, Model)
    return in_scope(table, settings, settings.start.columns if is_refit else ())


def _solve(
    table: Table, k: int | None, settings: Settings, kind: type[Clustering], space: Space | None
) -> Clustering:
    """With no k and no given centres, k is chosen."""
    announce("Clustering")
    if is_refit := isinstance(settings.start, Model):
        settings = with_models_columns(settings, table)
    if settings.classes is not None:
        column_given(table, settings.classes, "classes")  # a fault is told before the work starts
    space, start, choice = space or space_of(table, settings), None, None
    if settings.has_given_centres:
        start = (start_from if is_refit else given_centres)(space, settings.start, k)
        k = len(start)
    elif k is None:
        choice = Choice(space, settings, None, partial(best_run, settings))
        k = choice.k
    try:
        return kind(space, *_RUNS[settings.algorithm](space, k, start, settings), choice)
    except TooFewDistinctRowsError:
        raise InputError(_too_few_rows(space, k)) from None


def choose(
    table: Table,
    k_max: int | None,
    settings: Settings,
    kind: Callable[..., Chosen],
    in_bits: bool = True,
) -> Chosen:
    """kind is Choice, or a class that extends it."""
    if settings.has_given_centres:
        raise InputError("Given centres fix k, so there is none to choose. Leave start out.")
    space = space_of(in_scope(table, settings), settings)
    return kind(space, settings, k_max, partial(best_run, settings), in_bits)


def _too_few_rows(space: Space, k: int) -> str:
    distinct = len(distinct_rows(space.points.values, None).values)
    if distinct >= k:
        return f"The rows differ too little, beside the largest values, to form {k} clusters."
    noun = "distinct direction" if space.points.metric is Metric.COSINE else "distinct row"
    if space.text:
        return (
            f"k is {k}, but the texts fall in only {counted(distinct, 'distinct place')}. "
            "Texts with the same telling words share one, and so may others if there are too few "
            "dimensions."
        )
    return f"k is {k}, but the data has {counted(distinct, noun)}, so k is at most {distinct}."
