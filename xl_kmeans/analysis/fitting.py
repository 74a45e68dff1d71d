"""From a table to a result, by whichever method the settings are for."""

from functools import cache, partial
from pkgutil import resolve_name
from typing import cast

from xl_kmeans.analysis.choosing.choice import KChoice
from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.measuring.matching import given_centres
from xl_kmeans.analysis.measuring.space import Space, space_of
from xl_kmeans.analysis.methods.kmeans import best_run
from xl_kmeans.analysis.reuse.refitting import start_from, with_models_columns
from xl_kmeans.analysis.trust.checks import Trust
from xl_kmeans.engine.points import TooFewDistinctRowsError
from xl_kmeans.errors import InputError
from xl_kmeans.progress import announce
from xl_kmeans.settings import Settings
from xl_kmeans.settings.choosing import ChoiceSettings
from xl_kmeans.settings.k import KRange
from xl_kmeans.tables.measures import column_given
from xl_kmeans.tables.planning.plan import Plan
from xl_kmeans.tables.planning.planner import make_plan
from xl_kmeans.tables.scope import in_scope
from xl_kmeans.tables.table import Table

_resolve_name = cache(resolve_name)


def fit_table(table: Table, settings: Settings) -> Clustering:
    announce("Clustering")
    table, settings = _prepared(table, settings)
    return fit_space(space_of(table, settings), settings, result_class(settings))


def plan_for(table: Table, settings: Settings) -> Plan:
    """Return the Plan that a fit of the table with these settings would use."""
    return make_plan(*_prepared(table, settings))


def _prepared(table: Table, settings: Settings) -> tuple[Table, Settings]:
    settings = settings.completed()
    if settings.earlier is None:
        return in_scope(table, settings), settings
    table = in_scope(table, settings, settings.start.columns)  # hidden ones count as named
    return table, with_models_columns(settings, table)


def result_class(settings: Settings) -> type[Clustering]:
    return cast(type[Clustering], _resolve_name(settings.method_settings.result))


def fit_space(space: Space, settings: Settings, kind: type[Clustering]) -> Clustering:
    """Run the method of a class of result. Unless k or centres are given, k is chosen."""
    if settings.classes is not None:  # a fault is told before the work starts
        column_given(space.table, settings.classes, "classes")
    k, start, choice = settings.k, None, None
    if settings.has_given_centres:
        if isinstance(k, KRange):
            raise InputError(f"Given centres fix k, so k={k} has nothing to choose. Leave one out.")
        find_start = start_from if settings.earlier else given_centres
        start = find_start(space, settings.start, k)
        k = len(start)
    elif not isinstance(k, int):
        choice = KChoice(space, settings, partial(best_run, settings))
        k = choice.segments
    try:
        return kind(space, *kind.method.run(space, k, start, settings), choice)
    except TooFewDistinctRowsError:
        raise InputError(space.refusal_of(k)) from None


def check(table: Table, settings: Settings) -> Trust:
    return Trust(fit_table(table, settings))


def choose(table: Table, settings: ChoiceSettings) -> KChoice:
    if settings.has_given_centres:
        raise InputError("Given centres fix k, so there is none to choose. Leave start out.")
    space = space_of(in_scope(table, settings), settings)
    return KChoice(space, settings, partial(best_run, settings), settings.k_max, settings.cost)
