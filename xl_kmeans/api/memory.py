"""Runs an analysis on data in memory."""

from dataclasses import replace
from typing import Any

from xl_kmeans.analysis.fitting import plan_for
from xl_kmeans.catalogue.declaration import Analysis, Outcome
from xl_kmeans.settings import Settings
from xl_kmeans.settings.checks import checked_decimal
from xl_kmeans.tables.build import as_table
from xl_kmeans.tables.free_text import free_text_table
from xl_kmeans.tables.planning.plan import Plan
from xl_kmeans.tables.table import Table


def run_in_memory(analysis: Analysis[Outcome], data: Any, /, **given: Any) -> Outcome:
    decimal = given.pop("decimal", None)
    settings = analysis.settings.checked(given)
    if settings.earlier and analysis.first == analysis.model_setting and decimal is None:
        return analysis.run(data, settings)  # a model reads new rows by its own columns
    return analysis.run(
        free_text_table(data) if settings.reads_text else table_of(data, decimal), settings
    )


def plan_in_memory(data: Any, /, decimal: str | None = None, **given: Any) -> Plan:
    return plan_for(table_of(data, decimal), Settings.checked(given))


def table_of(data: Any, decimal: str | None) -> Table:
    table = as_table(data, decimal=checked_decimal(decimal))
    is_in_doubt = any(column.ambiguous is not None for column in table.mixed.values())
    return replace(table, takes_decimal=True) if is_in_doubt else table
