"""Which columns record an outcome. Clusters are compared on those, and not built from them."""

import re

import numpy as np

from xl_kmeans.tables.categories import has_two_values
from xl_kmeans.tables.header_words import words_in
from xl_kmeans.tables.planning.carried import has_few_values
from xl_kmeans.tables.planning.roles import Role, may_be_whole
from xl_kmeans.tables.table import Table

_CLASSES = re.compile(
    r"(?:(?:true|actual|known|target|class) )?(?:class|classes|target|label|outcome|diagnosis)"
    r"(?: (?:variable|name))?"
)
# These are outcomes only as a yes or a no: "Response" may as well be a time, and "Left" a margin.
_EVENT = re.compile(
    r"(?:(?:is|has|was|did|will|customer|loan|credit) )?"
    r"(?:exit(?:ed)?|churn(?:ed)?|attrition|attrited|left|retained|renewed|cancell?ed|lapsed"
    r"|default(?:ed)?|fraud(?:ulent)?|risk|spam|surviv(?:ed|al)|died|death|readmitted"
    r"|response|responded|converted|conversion|purchased|bought|subscribed|approved|result)"
    r"(?: (?:flag|status|label|value|event|ind|indicator|yn|y / n|.*next (?:month|year)))?"
)


def outcome_columns(table: Table, roles: dict[int, Role]) -> list[int]:
    """Return the columns that have both an outcome's header and an outcome's few values."""
    return [c for c in may_be_whole(table, roles) if _is_outcome(table, c, roles[c])]


def _is_outcome(table: Table, column: int, role: Role) -> bool:
    header = " ".join(words_in(table.names[column]))
    if _CLASSES.fullmatch(header):
        return _holds_classes(table, column, role)
    is_event = _EVENT.fullmatch(header) or (header == "y" and _is_last_and_no_axis(table, column))
    return bool(is_event) and has_two_values(table, column)


def _holds_classes(table: Table, column: int, role: Role) -> bool:
    if role is Role.MEASURE:  # a Target of 500 or 7.5 is a goal
        values = table.numbers[:, column]
        if not np.isin(values[~np.isnan(values)], np.arange(-1, 20)).all():
            return False
    elif role not in (Role.TEXT, Role.CODE, Role.YES_NO):
        return False
    return has_few_values(table, column)


def _is_last_and_no_axis(table: Table, column: int) -> bool:
    return column == len(table.names) - 1 and table.named("x") is None
