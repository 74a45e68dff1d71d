"""Columns with a long tail of large values, which a logarithm would tame."""

import numpy as np

from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.settings import Settings
from xl_kmeans.tables.cells import Mask
from xl_kmeans.tables.measures import Categories

_HEAVY = 2.0


def has_long_tail(
    values: Floats, weights: Floats, categories: Categories, settings: Settings
) -> Mask:
    """Tell for each column whether it has a long tail that the settings leave untamed."""
    is_tamed_by_auto = settings.scale == "auto" and values.shape[1] > 1
    if is_tamed_by_auto or settings.scale in ("log", "rows") or settings.metric == "cosine":
        return np.zeros(values.shape[1], bool)
    skews = skewness(values, weights)
    is_tamed = np.abs(skewness(np.log1p(np.abs(values)), weights)) < 0.75 * skews
    found: Mask = (skews > _HEAVY) & is_tamed & (values.min(axis=0) >= 0)
    found[list(categories)] = False
    return found


def skewness(values: Floats, weights: Floats) -> Floats:
    with np.errstate(all="ignore"):
        offsets = values - np.average(values, 0, weights)
        offsets /= np.abs(offsets).max(axis=0)
        squares = offsets * offsets
        second, third = (np.average(each, 0, weights) for each in (squares, squares * offsets))
        return np.asarray(np.nan_to_num(third / second**1.5))
