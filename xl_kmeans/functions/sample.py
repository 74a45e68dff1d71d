"""KMEANS_SAMPLE: points to practise on."""

from typing import Annotated

import numpy as np

from xl_kmeans.engine.randomness import new_stream, normal_pairs
from xl_kmeans.functions.arguments import NOTHING, Argument, Rows
from xl_kmeans.functions.declaration import Answer, Options, worksheet_function
from xl_kmeans.functions.requests import refuse_options
from xl_kmeans.settings import Settings
from xl_kmeans.settings.checks import MOST_CLUSTERS, Check, number_from, whole_number
from xl_kmeans.tables.addresses import SHEET_ROWS
from xl_kmeans.wording import counted

_CENTRE_GAP, _MARGIN = 4.0, 5.0


@worksheet_function
def sample(
    rows: Annotated[Argument, "How many points to make. Left out: 150."] = NOTHING,
    groups: Annotated[Argument, "How many groups they come from. Left out: 3."] = NOTHING,
    spread: Annotated[
        Argument,
        "The standard deviation within a group. Neighbouring centres are 4 apart. Left out: 1.",
    ] = NOTHING,
    seed: Annotated[Argument, "Another whole number gives other points. Left out: 0."] = NOTHING,
    options: Options = (),
) -> Answer:
    """Random points around centres on a circle, under the header x, y, Group. The same arguments
    always give the same points."""
    refuse_options(options)
    count = int(_number(rows, "rows", whole_number(1, SHEET_ROWS - 1), 150))
    k = int(_number(groups, "groups", whole_number(1, MOST_CLUSTERS), 3))
    deviation = _number(spread, "spread", number_from(0, 1e6), 1)
    stream = new_stream(Settings.checked({"seed": seed.single("seed")}).seed)

    radius = _CENTRE_GAP / 2 / np.sin(np.pi / k) if k > 1 else 0.0
    angles = np.pi * (7 / 6 - 2 * np.arange(k) / k)
    centres = _MARGIN + radius * (1 + np.column_stack([np.cos(angles), np.sin(angles)]))
    group = np.arange(count) % k
    # Rounded, so that the last digits of a computer's sines and logarithms cannot show.
    places = (centres[group] + deviation * normal_pairs(stream, count)).round(3)
    points = zip(places.tolist(), (group + 1).tolist(), strict=True)
    cells: Rows = [["x", "y", "Group"], *([x, y, number] for (x, y), number in points)]
    return Answer(cells, lambda: [f"Made {counted(count, 'point')} in {counted(k, 'group')}."])


def _number(argument: Argument, name: str, check: Check, default: float) -> float:
    value = argument.single(name)
    return default if value is None else float(check(name, value))
