"""How a worksheet function is declared. Its xlwings UDF, VBA wrapper and docs all follow."""

import gc
import inspect
import logging
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, NamedTuple, get_args

from xl_kmeans.analysis.result import Result
from xl_kmeans.analysis.trust.comparison import Comparison
from xl_kmeans.errors import InputError, UnstoredValueError
from xl_kmeans.functions.arguments import NOTHING, Argument, Rows, fitting, sentences
from xl_kmeans.functions.requests import option_pairs
from xl_kmeans.limits import OUT_OF_MEMORY
from xl_kmeans.settings.checks import one_of
from xl_kmeans.settings.options import Pairs, given_once

FAULT = "#VALUE!"
"""The one cell that stands for a fault. Each host turns it into a real error."""
NOTES = "KMEANS_NOTES"
"""Always shows its notes."""

_ASKS_FOR_NOTES = re.compile(r"\bshow\W+notes\b", re.I)

Options = Annotated[
    Pairs,
    'Other settings, as in "metric=cosine; seed=7", or two columns of names and values. Add '
    "show=notes to see what the formula did, or why it failed.",
]
"""The last parameter of every function. Its body gets the settings, less show."""


class Answer(NamedTuple):
    rows: Rows
    notes: Callable[[], list[str]]
    views: Mapping[str, Callable[[], Rows]] = {}
    """What else show can ask for."""


def notes_of(result: Result | Comparison) -> Callable[[], list[str]]:
    return lambda: [*result.finding.split("\n"), *result.notes]


Body = Callable[..., Answer]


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
        """Return the function's result. A fault raises InputError, unless notes were asked for."""
        *own, options = self._padded(arguments)
        cells = " ".join(str(cell) for row in options.rows for cell in row)
        if self.name == NOTES or _ASKS_FOR_NOTES.search(cells):
            return sentences(self.notes(arguments))
        with as_input_errors(self.name), _collector_paused():
            pairs = list(option_pairs(options))
            show = given_once(pair for pair in pairs if pair[0] == "show").get("show", "rows")
            answer = self.body(*own, options=[pair for pair in pairs if pair[0] != "show"])
            view = one_of("rows", *answer.views, "notes")("show", show)
            rows = answer.rows if view == "rows" else answer.views[view]()
            rows[0] = list(map(fitting, rows[0]))
            return rows

    def notes(self, arguments: Sequence[Argument]) -> list[str]:
        """Return sentences on what a call with these arguments did, or on why it failed."""
        try:
            *own, options = self._padded(arguments)
            with as_input_errors(self.name), _collector_paused():
                pairs = [pair for pair in option_pairs(options) if pair[0] != "show"]
                return self.body(*own, options=pairs).notes()
        except UnstoredValueError:
            raise  # no fault of the arguments: a spreadsheet would have the value
        except InputError as fault:
            return [str(fault)]

    def cells(self, arguments: Sequence[Argument]) -> Rows:
        """Return what the formula shows."""
        try:
            return self.evaluate(arguments)
        except InputError:
            return [[FAULT]]

    def _padded(self, arguments: Sequence[Argument]) -> list[Argument]:
        if len(arguments) > len(self.parameters):
            raise InputError(f"There are too many arguments for {self.usage}.")
        return [*arguments, *[NOTHING] * (len(self.parameters) - len(arguments))]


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
