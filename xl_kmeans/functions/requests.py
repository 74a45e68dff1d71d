"""The arguments that many functions share, and the request that they make."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Annotated, Any

from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.analysis.reuse.stored import marker_in, model_in
from xl_kmeans.errors import InputError
from xl_kmeans.functions.arguments import Argument, known_cell
from xl_kmeans.options import Pairs, Request, parse_options, setting_name
from xl_kmeans.settings import Settings

_HELP = {setting.name: setting.metadata["help"] for setting in Settings.declared()}
_NOT_OPTIONS = "scale", "start", "rows"
_SCALES = next(each for each in fields(Settings) if each.name == "scale").metadata["hint"]

Data = Annotated[
    Argument,
    "The rows to cluster, with or without a header: a range, whole columns, a table or an array. "
    "A single row is taken as a list of values.",
]
K = Annotated[
    Argument, "How many clusters to make. Left out: chosen, as KMEANS_CHOOSE_K does for numbers."
]
Scale = Annotated[Argument, f"One of {_SCALES.replace('|', ', ')}. {_HELP['scale']}"]
Start = Annotated[Argument, f"{_HELP['start']} The centres may be a range, or a model."]
Options = Annotated[
    Argument,
    'Other settings, as in "metric=cosine; seed=7", or two columns of names and values: '
    f"{', '.join(name for name in _HELP if name not in _NOT_OPTIONS)}, header and decimal.",
]


def request_of(k: Argument, scale: Argument, start: Argument, options: Argument) -> Request:
    centres = _centres(start) if start.is_block else start.single("start")
    given = [("k", k.single("k")), ("scale", scale.single("scale")), ("start", centres)]
    return Request.checked([*given, *option_pairs(options)])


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


def refuse_encoder(pairs: Pairs) -> None:
    """A workbook must not be able to make Python fetch what it names, or open a folder."""
    if any(name == "model" for name, _ in pairs):
        raise InputError("A formula cannot name a model. Set XL_KMEANS_MODEL, and restart Excel.")
