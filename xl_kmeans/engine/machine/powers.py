"""Powers of lanes. LLVM would call the C library for each lane, which takes five times as long."""

import math

from xl_kmeans.engine.machine.compiled import inlined
from xl_kmeans.engine.machine.lanes import (
    Lanes,
    exponent_of,
    filled,
    larger,
    multiply_add,
    rounded,
    two_to_the,
)

_LN_2, _ROOT_2 = math.log(2), math.sqrt(2)
# Results stop here, so that products of two of them are still normal numbers, which are quick.
_LEAST_EXPONENT = -450.0
# Highest first: the series of 2 artanh(s) / s in the square of s, and that of exp.
_ARTANH = tuple(2 / odd for odd in range(19, 0, -2))
_EXP = tuple(1 / math.factorial(n) for n in range(12, -1, -1))


@inlined
def _series(terms: tuple[float, ...], x: Lanes) -> Lanes:
    value = filled(0.0)
    for term in terms:
        value = multiply_add(value, x, term)
    return value


@inlined
def power(base: Lanes, exponent: float) -> Lanes:
    """Return base ** exponent to about 13 digits, for bases of 1e-300 to 1e300 and results to 1."""
    if exponent == 1:
        return base
    twos = exponent_of(base * _ROOT_2)
    near_one = base * two_to_the(0.0 - twos)
    s = (near_one - 1.0) / (near_one + 1.0)
    bits = larger((twos + s * _series(_ARTANH, s * s) * (1 / _LN_2)) * exponent, _LEAST_EXPONENT)
    whole = rounded(bits)
    return _series(_EXP, (bits - whole) * _LN_2) * two_to_the(whole)
