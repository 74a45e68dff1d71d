"""Solves a table: checks what the engine will trust, settles k and the start, and runs K-means."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from xl_kmeans.analysis.choosing.choice import Choice
from xl_kmeans.analysis.matching import as_rows, matching_columns
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.analysis.reuse.refitting import start_from, with_models_columns
from xl_kmeans.analysis.space import Space, build_space
from xl_kmeans.engine.canonical import distinct_rows
from xl_kmeans.engine.compiled import Floats
from xl_kmeans.engine.lloyd import Run, lloyd
from xl_kmeans.engine.points import Metric, Points, TooFewDistinctRowsError
from xl_kmeans.engine.search import Solution, search, textbook_runs
from xl_kmeans.engine.seeding import Start
from xl_kmeans.errors import InputError
from xl_kmeans.progress import announce
from xl_kmeans.settings import Settings, checked_k
from xl_kmeans.tables.measures import column_given, column_values, select_measures
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import counted

# The exact method keeps four bytes for each cluster and distinct value.
_MOST_EXACT_CELLS = 250_000_000


Chosen = TypeVar("Chosen", bound=Choice)


class Solved(NamedTuple):
    """What a Clustering is made from."""

    space: Space
    settings: Settings
    solution: Solution
    choice: Choice | None


Runner = Callable[[Space, int, Floats | None, Settings], tuple[Settings, Solution]]
"""Takes k and any given centres. Returns the settings with what it has chosen filled in."""


def run_kmeans(
    space: Space, k: int, start: Floats | None, settings: Settings
) -> tuple[Settings, Solution]:
    return settings, _run(space.points, k, start, settings)


def solve(
    table: Table, k: int | None, settings: Settings, run: Runner, space: Space | None
) -> Solved:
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
        choice = Choice(space, settings, None, partial(_best, settings))
        k = choice.k
    try:
        return Solved(space, *run(space, k, start, settings), choice)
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
    return kind(space_of(table, settings), settings, k_max, partial(_best, settings), in_bits)


def space_of(table: Table, settings: Settings) -> Space:
    return build_space(table, select_measures(table, settings), settings)


def _best(settings: Settings, points: Points, k: int) -> Run:
    return _run(points, k, None, settings).answer


def _run(points: Points, k: int, start: Floats | None, settings: Settings) -> Solution:
    limits = settings.max_iter, settings.tol
    if k > len(points):
        raise TooFewDistinctRowsError
    if settings.start is None:
        if points.values.shape[1] == 1 and k * len(points) > _MOST_EXACT_CELLS:
            raise InputError(
                f"With {len(points):,} distinct values in one column, k can be at most "
                f"{_MOST_EXACT_CELLS // len(points)}, unless start is given."
            )
        return search(points, k, settings.seed, *limits)
    if start is None:
        named = Start(settings.start)
        run = textbook_runs(points, k, named, settings.restarts, settings.seed, *limits)
    else:
        run = lloyd(points, start, *limits)
    return Solution(run)


def given_centres(space: Space, start: Any, k: int | None, what: str = "start") -> Floats:
    if not np.iterable(start):
        start = [start]
    if len(space.names) == 1 and np.shape(np.array(start, object))[:1] == (1,) and k != 1:
        start = np.array(start, object).ravel().tolist()  # one column's centres, typed in a row
    rows = as_rows(space.ruler, start)
    places = matching_columns(space.ruler, rows, what)
    values = column_values(rows, places, space.measures.categories)
    if k is not None and len(values) != k:
        raise InputError(f"k is {k}, but start has {counted(len(values), 'centre')}.")
    checked_k(len(values))
    centres, usable = space.ruler.locate(values)
    for centre in np.flatnonzero(~usable):
        has_gap = np.isnan(values[centre]).any()
        fault = (
            f"lacks a {'value' if space.measures.categories else 'number'}"
            if has_gap
            else "has no direction, or is too far from the data"
        )
        raise InputError(f"Centre {centre + 1} of {what} {fault}.")
    return centres


def _too_few_rows(space: Space, k: int) -> str:
    distinct = len(distinct_rows(space.points.values, None).values)
    if distinct >= k:
        return f"The rows differ too little, beside the largest values, to form {k} clusters."
    noun = "distinct direction" if space.points.metric is Metric.COSINE else "distinct row"
    if space.text:
        return (
            f"k is {k}, but the texts fall in only {counted(distinct, 'distinct place')}. "
            "Texts with "
            "the same telling words share one, and so may others if there are too few dimensions."
        )
    return f"k is {k}, but the data has {counted(distinct, noun)}, so k is at most {distinct}."
