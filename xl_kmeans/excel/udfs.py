"""The worksheet functions as xlwings UDFs, each under its name in Excel, such as KMEANS_ASSIGN.

They take and return cell values, and can be called from Python too. A fault gives [["#VALUE!"]].
"""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import xlwings as xw

from xl_kmeans.excel.hosted import evaluate, explanation
from xl_kmeans.functions import FUNCTIONS
from xl_kmeans.functions.arguments import Rows
from xl_kmeans.functions.declaration import WorksheetFunction

__all__ = list(FUNCTIONS)


@xw.arg("name", "raw")
@xw.arg("given", "raw")
@xw.ret("raw")
def explain(name: str, given: Sequence[Any]) -> Rows:
    """Return the notes of a call, for the Explain button. given is what its UDF would get."""
    *values, addresses = given
    return [[explanation(name, values, addresses.split(";"))]]


def _udf(function: WorksheetFunction) -> Callable[..., Rows]:
    """Return the function's UDF. An added last argument holds the addresses, as in "A1:D9;;F2"."""
    kind, required = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.empty
    parameters = [
        inspect.Parameter(each.name, kind, default=None if each.is_optional else required)
        for each in function.parameters
    ]
    signature = inspect.Signature([*parameters, inspect.Parameter("addresses", kind, default="")])

    def call(*arguments: Any, **named: Any) -> Rows:
        bound = signature.bind(*arguments, **named)
        bound.apply_defaults()
        *values, addresses = bound.args
        return evaluate(function.name, values, addresses.split(";"))

    call.__name__ = call.__qualname__ = function.name
    call.__doc__ = function.help
    call.__signature__ = signature  # type: ignore[attr-defined]
    # xlwings' own conversions lose the difference between a blank and an error, and are slow.
    for each in function.parameters:
        xw.arg(each.name, "raw", doc=each.help)(call)
    xw.arg("addresses", "raw")(call)
    return xw.ret("raw")(call)


globals().update({name: _udf(function) for name, function in FUNCTIONS.items()})
