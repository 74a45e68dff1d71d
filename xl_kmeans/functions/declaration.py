"""How a worksheet function is declared. Its xlwings UDF, VBA wrapper and docs all follow."""

import gc
import inspect
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, get_args

from xl_kmeans.errors import InputError
from xl_kmeans.functions.arguments import NOTHING, Argument, Rows, fitting
from xl_kmeans.limits import OUT_OF_MEMORY

FAULT = "#VALUE!"
"""The one cell that stands for a fault. Each host turns it into a real error."""

Body = Callable[..., Rows]


class Parameter(NamedTuple):
    name: str
    help: str
    is_optional: bool


@dataclass(frozen=True)
class WorksheetFunction:
    name: str
    help: str
    parameters: tuple[Parameter, ...]
    body: Body

    @property
    def usage(self) -> str:
        names = (f"[{each.name}]" if each.is_optional else each.name for each in self.parameters)
        return f"{self.name}({', '.join(names)})"

    def evaluate(self, arguments: Sequence[Argument]) -> Rows:
        """Raises InputError for any fault."""
        if len(arguments) > len(self.parameters):
            raise InputError(f"There are too many arguments for {self.usage}.")
        left_out = [NOTHING] * (len(self.parameters) - len(arguments))
        with as_input_errors(self.name), _collector_paused():
            rows = self.body(*arguments, *left_out)
            rows[0] = list(map(fitting, rows[0]))
            return rows

    def notes(self, arguments: Sequence[Argument]) -> list[str]:
        """Return sentences on what a call with these arguments did, or on why it failed."""
        try:
            self.evaluate(arguments)
        except InputError as fault:
            return [str(fault)]
        return [self.help]

    def cells(self, arguments: Sequence[Argument]) -> Rows:
        """What the formula shows."""
        try:
            return self.evaluate(arguments)
        except InputError:
            return [[FAULT]]


@contextmanager
def as_input_errors(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except MemoryError:
        raise InputError(OUT_OF_MEMORY) from None
    except Exception as fault:
        logging.getLogger(__name__).exception("%s failed", name)
        raise InputError(f"xl-kmeans has a fault of its own: {fault!r}") from fault


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Making a list for each row would set it off again and again, for ten times the work."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


FUNCTIONS: dict[str, WorksheetFunction] = {}


def worksheet_function(body: Body) -> Body:
    """Declare KMEANS_NAME for def name. Its docstring and annotations are its help in Excel."""
    parameters = tuple(
        Parameter(each.name, get_args(each.annotation)[1], each.default is not each.empty)
        for each in inspect.signature(body).parameters.values()
    )
    name = f"KMEANS_{body.__name__.upper()}"
    FUNCTIONS[name] = WorksheetFunction(name, " ".join(str(body.__doc__).split()), parameters, body)
    return body
