"""A quick first look for each row's nearest centre, by a single-precision matrix product.

|x - c|^2 = |x|^2 + (|c|^2 - 2 x.c) takes a quarter of the time of the exact sum, but it rounds
and it cancels. So the screen returns bounds that allow for the worst rounding. A row is settled
here only if those bounds prove its nearest centre; any other row is measured exactly. The labels
are therefore those of the double-precision calculation.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.engine.compiled import Floats, Indices, helper, inlined
from xl_kmeans.engine.distance import rank, row_cost
from xl_kmeans.engine.lanes import (
    LANES,
    Lanes,
    filled,
    if_equal,
    larger,
    load,
    multiply_add,
    smallest,
    square_root,
    store,
)
from xl_kmeans.engine.points import Points

Singles = NDArray[np.float32]

# Squared lengths outside this range overflow or underflow single precision.
_TINY, _HUGE = 1e-30, 1e30
# Below this many columns times centres, the exact sum is as quick.
_WORTHWHILE, _FEWEST_CENTRES = 64, 4


class Screen(NamedTuple):
    origin: Floats
    """A point amid the rows. Measuring from it keeps the lengths, and so the rounding, small."""
    rows: Singles
    """(rows, columns), from the origin. It has no rows where screening would not pay."""
    lengths: Floats
    """(rows,), squared."""


def new_screen(points: Points, k: int) -> Screen:
    """Its rows are filled in by round_rows."""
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
    """g, such that a score is wrong by less than g (|x|^2 + 2 |c|^2)."""
    return (columns + 8) * 2.0**-24


@helper
def screen_centres(centres: Floats, origin: Floats, panels: Singles) -> bool:
    """Lay out the centres 16 to a panel, or return False if they are too large to screen.

    A panel has a row of -2c for each column, a row of |c|^2 and a row of the centres' numbers.
    """
    k, columns = centres.shape
    for centre in range(len(panels) * LANES):
        panel, lane = panels[centre // LANES], centre % LANES
        length = 0.0
        for column in range(columns):
            offset = centres[centre, column] - origin[column] if centre < k else 0.0
            panel[column, lane] = -2 * offset
            length += offset * offset
        if not length < _HUGE:
            return False
        panel[columns, lane] = length * (1 - 2 * _rounding(columns)) if centre < k else np.inf
        panel[columns + 1, lane] = centre
    return True


@helper
def screen_batch(
    rounded: Singles,
    lengths: Floats,
    rows: Indices,
    panels: Singles,
    scores: Singles,
    found: Floats,
) -> Lanes:
    """Put the likely centre of up to 16 rows in found[0]; return lower bounds on their leads."""
    last, columns = len(rows) - 1, rounded.shape[1]
    for panel in range(len(panels)):
        for at in range(0, len(rows), 4):
            # Four rows keep eight registers busy, and share each load from the panel.
            first, second = rounded[rows[at]], rounded[rows[min(at + 1, last)]]
            third, fourth = rounded[rows[min(at + 2, last)]], rounded[rows[min(at + 3, last)]]
            a = b = c = d = load(panels[panel], columns * LANES)
            for column in range(columns):
                centres = load(panels[panel], column * LANES)
                a = multiply_add(centres, first[column], a)
                b = multiply_add(centres, second[column], b)
                c = multiply_add(centres, third[column], c)
                d = multiply_add(centres, fourth[column], d)
            store(scores[at], panel * LANES, a)
            store(scores[at + 1], panel * LANES, b)
            store(scores[at + 2], panel * LANES, c)
            store(scores[at + 3], panel * LANES, d)
    for at in range(len(rows)):
        found[0, at], found[1, at], found[2, at] = _lowest_two(scores[at], panels)
        found[3, at] = lengths[rows[at]]
    # Scores already understate |c|^2 by 2g. For the winner, |c|^2 <= 2 |x|^2 + 2 |x - c|^2.
    error, length = _rounding(columns), load(found[3], 0)
    near = (load(found[1], 0) + length * (1 + 9 * error) + _TINY) * (1 / (1 - 8 * error))
    far = load(found[2], 0) + length * (1 - error) - _TINY
    return square_root(larger(far, 0.0)) - square_root(near)


@inlined
def _lowest_two(scores: Singles, panels: Singles) -> tuple[float, float, float]:
    numbers_at = (panels.shape[1] - 1) * LANES
    ranking = load(panels[0], numbers_at), load(scores, 0), filled(np.float32(np.inf))
    for panel in range(1, len(panels)):
        ranking = rank(ranking, load(panels[panel], numbers_at), load(scores, panel * LANES))
    labels, lowest, second = ranking
    best = smallest(lowest)
    winner = smallest(if_equal(lowest, best, labels, np.inf))
    return winner, best, smallest(if_equal(labels, winner, second, lowest))
