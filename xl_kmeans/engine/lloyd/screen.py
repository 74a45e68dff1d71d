"""A quick estimate of each row's nearest centre, by a single-precision matrix product.

|x - c|^2 = |x|^2 + (|c|^2 - 2 x.c) takes a quarter of the time of the exact sum, but it rounds
and it cancels. So the screen returns bounds that allow for the worst rounding. A row is settled
here only if those bounds prove its nearest centre; any other row is measured exactly. The labels
are therefore those of the double-precision calculation.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.engine.distance import gather, rank, row_cost
from xl_kmeans.engine.machine.compiled import Floats, Indices, helper, inlined
from xl_kmeans.engine.machine.lanes import (
    LANES,
    Lanes,
    filled,
    larger,
    load,
    multiply_add,
    square_root,
    store,
    widened,
)
from xl_kmeans.engine.points import Points

Singles = NDArray[np.float32]

PANEL = 4

# Squared lengths outside this range overflow or underflow single precision.
_TINY, _HUGE = 1e-30, 1e30
# Below this many columns times centres, the exact sum is as quick.
_WORTHWHILE, _FEWEST_CENTRES = 40, 4


class Screen(NamedTuple):
    origin: Floats
    """A point amid the rows. Measuring from it keeps the lengths, and so the rounding, small."""
    rows: Singles
    """(rows, columns), from the origin. It has no rows where screening would not pay."""
    lengths: Floats
    """(rows,), squared."""


def new_screen(points: Points, k: int) -> Screen:
    """Return an empty screen, whose rows round_rows fills in."""
    values = points.values
    columns = values.shape[1]
    if points.manhattan or k < _FEWEST_CENTRES or k * columns < _WORTHWHILE:
        return Screen(np.empty(0), np.empty((0, columns), np.float32), np.empty(0))
    some = values[:: len(values) // 64 + 1]
    origin = np.add.reduce(some) / len(some)
    return Screen(origin, np.empty(values.shape, np.float32), np.empty(len(values)))


@helper
def round_rows(values: Floats, rows: Indices, screen: Screen) -> None:
    origin, rounded, lengths = screen
    for row in rows:
        source, target = values[row], rounded[row]
        for column in range(len(origin)):
            target[column] = source[column] - origin[column]
        length = row_cost(source, origin, False)
        lengths[row] = length if length < _HUGE else np.nan


@inlined
def _rounding(columns: int) -> float:
    """Return g, such that a score is wrong by less than g (|x|^2 + 2 |c|^2)."""
    return (columns + 8) * 2.0**-24


@helper
def screen_centres(centres: Floats, origin: Floats, panels: Singles) -> bool:
    """Lay out the centres four to a panel, or return False if they are too large to screen.

    A panel has a row of -2c for each column, and then a row of |c|^2.
    """
    k, columns = centres.shape
    for centre in range(len(panels) * PANEL):
        panel, place = panels[centre // PANEL], centre % PANEL
        real = centres[min(centre, k - 1)]
        for column in range(columns):
            panel[column, place] = -2 * (real[column] - origin[column])
        length = row_cost(real, origin, False)
        if not length < _HUGE:
            return False
        panel[columns, place] = length * (1 - 2 * _rounding(columns)) if centre < k else np.inf
    return True


@helper
def screen_batch(
    screen: Screen, rows: Indices, panels: Singles, tile: Singles, found: Floats
) -> Lanes:
    """Put the likely centre of up to 16 rows in found[0]; return lower bounds on their margins."""
    gather(screen.rows, rows, tile)
    columns, far = len(tile), filled(np.float32(np.inf))
    ranking = filled(np.float32(0)), far, far
    for at in range(len(panels)):
        # Four centres keep eight registers busy, and share each load from the tile.
        panel = panels[at]
        a, b = filled(panel[columns, 0]), filled(panel[columns, 1])
        c, d = filled(panel[columns, 2]), filled(panel[columns, 3])
        for column in range(columns):
            values = load(tile, column * LANES)
            a = multiply_add(values, panel[column, 0], a)
            b = multiply_add(values, panel[column, 1], b)
            c = multiply_add(values, panel[column, 2], c)
            d = multiply_add(values, panel[column, 3], d)
        first = at * PANEL
        ranking = rank(
            rank(rank(rank(ranking, first, a), first + 1, b), first + 2, c), first + 3, d
        )
    store(found, 0, widened(ranking[0]))
    for at in range(len(rows)):
        found[1, at] = screen.lengths[rows[at]]
    # Scores already understate |c|^2 by 2g. For the winner, |c|^2 <= 2 |x|^2 + 2 |x - c|^2.
    error, length = _rounding(columns), load(found[1], 0)
    near = (widened(ranking[1]) + length * (1 + 9 * error) + _TINY) * (1 / (1 - 8 * error))
    second = widened(ranking[2]) + length * (1 - error) - _TINY
    return square_root(larger(second, 0.0)) - square_root(near)
