"""A spreadsheet's operators, and IF, on single values."""

import math
import operator
from typing import Any

from python_calamine import CellError

from xl_kmeans.functions.arguments import NOTHING, Argument, known_cell
from xl_kmeans.functions.declaration import FAULT
from xl_kmeans.recalculation.outcome import NotEvaluatedError
from xl_kmeans.tables.host_values import error_cell

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_COMPARISONS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}


def one_value(argument: Argument) -> Any:
    if argument.is_block:
        raise NotEvaluatedError("Only a spreadsheet can apply an operator or IF to a range.")
    [[value]] = argument.rows
    return known_cell(value)


def combined(sign: str, left: Argument, right: Argument) -> Argument:
    values = [one_value(left), one_value(right)]
    for value in values:
        if isinstance(value, CellError):
            return Argument(value)
    if not all(isinstance(value, str | int | float | None) for value in values):
        raise NotEvaluatedError("Only a spreadsheet can apply an operator to a date.")
    if sign in _COMPARISONS:
        one, other = values
        return Argument(_COMPARISONS[sign](_rank(one, other), _rank(other, one)))
    if sign == "&":
        return Argument("".join(map(_as_text, values)))
    if any(isinstance(value, str) for value in values):
        raise NotEvaluatedError("Only a spreadsheet can do arithmetic on text.")
    try:
        number = _ARITHMETIC[sign](*(float(value or 0) for value in values))
    except ZeroDivisionError:
        return Argument(error_cell("#DIV/0!"))
    return Argument(number if math.isfinite(number) else error_cell("#NUM!"))


def chosen(test: Argument, if_true: Argument, if_false: Argument | None = None) -> Argument:
    condition = one_value(test)
    if isinstance(condition, CellError | str):
        return Argument(condition if isinstance(condition, CellError) else error_cell(FAULT))
    branch = if_true if condition else if_false or Argument(False)
    return Argument(0) if branch is NOTHING else branch


def unless_error(value: Argument, fallback: Argument) -> Argument:
    if not value.is_block:
        return fallback if isinstance(one_value(value), CellError) else value
    if value.area and any(isinstance(cell, CellError) for row in value.rows for cell in row):
        raise NotEvaluatedError("Only a spreadsheet can apply IFERROR to the cells of a range.")
    return value


def _rank(value: Any, other: Any) -> tuple[int, Any]:
    """Return a sort key: numbers, texts, then FALSE and TRUE. A blank takes the other's kind."""
    if value is None:
        value = type(other)() if isinstance(other, str | bool) else 0
    if isinstance(value, float):
        value = float(_as_text(value))  # a spreadsheet compares 15 digits
    if isinstance(value, bool):
        return 2, value
    return (1, value.casefold()) if isinstance(value, str) else (0, value)


def _as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if value is None:
        return ""
    return f"{value:.15G}" if isinstance(value, float) else str(value)
