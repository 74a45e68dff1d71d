"""The arguments that many functions share, and the settings that they stand for."""

from collections.abc import Iterator
from typing import Annotated, Any

from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.analysis.reuse.stored import marker_in, model_in
from xl_kmeans.errors import InputError
from xl_kmeans.functions.arguments import Argument, known_cell
from xl_kmeans.settings import Settings
from xl_kmeans.settings.k import QUOTE_A_RANGE
from xl_kmeans.settings.options import Pairs, parse_options, setting_name
from xl_kmeans.wording import quoted

_DECLARED = Settings.declared()
_SCALES = str(_DECLARED["scale"].hint).replace("|", ", ")

Data = Annotated[
    Argument,
    "The rows to cluster, with or without a header: a range, whole columns, a table or an array. "
    "A single row is taken as a list of values.",
]
K = Annotated[
    Argument,
    'How many clusters to make. Left out: chosen. For numbers, a range in quotes, such as "3:8", '
    "bounds that choice.",
]
Scale = Annotated[Argument, f"One of {_SCALES}. {_DECLARED['scale'].help}"]
Start = Annotated[Argument, f"{_DECLARED['start'].help} The centres may be a range, or a model."]


def k_given(k: Argument, name: str = "k") -> Any:
    """Return the value of an argument that may be a range of k."""
    if k.is_block:
        raise InputError(f"{name} must be one value, not a range of cells. {QUOTE_A_RANGE}")
    return k.single(name)


def kmeans_pairs(scale: Argument, start: Argument, options: Pairs) -> Pairs:
    centres = _centres(start) if start.is_block else start.single("start")
    return [("scale", scale.single("scale")), ("start", centres), *options]


def holds_model(cells: Argument) -> bool:
    return cells.is_block and marker_in(cells.rows) is not None


def model_of(cells: Argument) -> Model:
    return model_in(
        cells.block(may_turn=False).grid, cells.area.address() if cells.area else "the array"
    )


def _centres(start: Argument) -> Model | list[list[Any]] | None:
    if holds_model(start):
        return model_of(start)
    rows = [list(map(known_cell, row)) for row in start.rows]
    return [row for row in rows if any(cell not in (None, "") for cell in row)] or None


def option_pairs(options: Argument) -> Iterator[tuple[str, Any]]:
    for row in options.rows:
        cells = [Argument(cell).single("options") for cell in row]
        name = cells[0]
        if len(cells) == 2 and isinstance(name, str) and "=" not in name:
            yield setting_name(name), cells[1]
            continue
        for cell in cells:
            if cell is not None and not isinstance(cell, str):
                raise InputError(f'options must be text such as "seed=7", not {cell}.')
            yield from parse_options(cell or "")


def refuse_options(options: Pairs) -> None:
    """For a function that has no settings."""
    if names := [name for name, _ in options]:
        raise InputError(f"There is no setting called {quoted(names[0])}. There is only show.")
