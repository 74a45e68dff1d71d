"""Seeded random numbers that no library upgrade can change (the SplitMix64 generator)."""

from enum import IntEnum, unique

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.engine.machine.compiled import Floats, helper, inlined, kernel

Stream = NDArray[np.uint64]

_STEP = 0x9E3779B97F4A7C15


@unique
class Branch(IntEnum):
    """The independent streams of one seed. A number cannot change without changing results.

    A name that begins with EACH starts a range of numbers, which ends before the next name.
    """

    MAIN = 0
    SEARCH = 1
    EACH_CHAIN = 2
    SILHOUETTES = 50
    ENDINGS_SAMPLE = 51
    INFLUENCES = 52
    FUZZY = 60
    MAP = 61
    THEME_COUNT = 62
    TUNING = 63
    CHOICE_HALVES = 99
    CHOICE_SWEEP = 100
    CHOICE_PAIRS = 101
    CHOICE_REFITS = 102
    CHOICE_CURVES = 103
    EACH_K = 104
    EACH_RESAMPLE = 1_000
    EACH_RESTART = 2_000


def new_stream(seed: int, branch: int = Branch.MAIN) -> Stream:
    return np.array([(seed * 0xD1342543DE82EF95 + (branch << 40)) % 2**64], np.uint64)


@inlined
def scramble(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@helper
def uniform(stream: Stream) -> float:
    """Return the next number in [0, 1)."""
    stream[0] += np.uint64(_STEP)
    return float(scramble(stream[0]) >> np.uint64(11)) * 2.0**-53


@kernel
def uniforms(stream: Stream, count: int) -> Floats:
    numbers = np.empty(count)
    for at in range(count):
        numbers[at] = uniform(stream)
    return numbers


def normal_pairs(stream: Stream, count: int) -> Floats:
    """Return (count, 2) standard normal numbers, by Box and Muller's method."""
    radius, angle = uniforms(stream, 2 * count).reshape(2, -1)
    noise = np.sqrt(-2 * np.log1p(-radius)) * np.exp(2j * np.pi * angle)
    return np.column_stack([noise.real, noise.imag])


@helper
def accumulate(weights: Floats, costs: Floats, running: Floats) -> float:
    """Fill running with the running total of weight times cost, and return the total."""
    so_far = 0.0
    for row in range(len(running)):
        so_far += weights[row] * costs[row]
        running[row] = so_far
    return so_far


@helper
def draw(running: Floats, stream: Stream) -> int:
    """Return an index, chosen in proportion to its step in a running total."""
    target = uniform(stream) * running[-1]
    low, high = 0, len(running) - 1
    while low < high:
        middle = (low + high) // 2
        if running[middle] > target:
            high = middle
        else:
            low = middle + 1
    return low
