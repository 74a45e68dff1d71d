"""KMEANS_NEAREST, which fits nothing."""

import re
from dataclasses import replace
from typing import Annotated

from xl_kmeans.analysis.geometry import nearness
from xl_kmeans.functions.arguments import NOTHING, Argument, Block, Outline
from xl_kmeans.functions.declaration import Answer, Options, worksheet_function
from xl_kmeans.functions.requests import refuse_options
from xl_kmeans.tables.cells import Kind
from xl_kmeans.tables.table import Table, holds_names, tidy_name
from xl_kmeans.wording import counted

_YEAR = re.compile(r"(19|20)\d\d")


@worksheet_function
def nearest(
    points: Annotated[Argument, "A row for each point, with or without a header."],
    centres: Annotated[
        Argument,
        "A row for each centre. Columns are matched by name if both have a header, and otherwise "
        "by position.",
    ],
    metric: Annotated[Argument, "euclidean (the default), manhattan or cosine."] = NOTHING,
    options: Options = (),
) -> Answer:
    """For each point, the number of the nearest centre and then its distance to every centre.
    Nothing is scaled, and a tie goes to the earlier centre."""
    refuse_options(options)
    widths = points.shape[1], centres.shape[1]
    # A single row is one point, unless only a list of values would match the other argument.
    are_lists = widths[0] != widths[1] and all(1 in each.shape for each in (points, centres))
    blocks = points.block(are_lists), centres.block(are_lists)
    (table, outline), (centres_table, _) = (_read(*pair) for pair in (blocks, blocks[::-1]))
    table, centres_table = (replace(each, takes_decimal=False) for each in (table, centres_table))
    found = nearness(table, centres_table, metric.single("metric"))
    titles = [f"Distance to {number + 1}" for number in range(found.distances.shape[1])]
    rows = outline.filled(table, ["Nearest", *titles], [found.labels, *found.distances.T])
    placed, count = counted(int((found.labels > 0).sum()), "point"), counted(len(titles), "centre")
    return Answer(rows, lambda: [f"Measured {placed} against {count}, unscaled.", *table.notes])


def _read(block: Block, other: Block) -> tuple[Table, Outline]:
    """Coordinates such as 1, 2, 3 can look like a header. Years are one if both begin with them."""
    first = block.grid.cells[0, block.grid.kinds[0] == Kind.NUMBER]
    names = [tidy_name(cell) for cell in first]
    is_shared = len(other.grid.cells) > 1 and holds_names(other.grid.cells[0], names)
    if names and is_shared and all(map(_YEAR.fullmatch, names)) and len(block.grid.cells) > 1:
        return block.read(header=True)
    table, outline = block.read()
    if outline.header is not None and Kind.NUMBER in block.grid.kinds[outline.header]:
        return block.read(header=False)
    return table, outline
