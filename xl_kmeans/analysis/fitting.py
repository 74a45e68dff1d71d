"""From a table to a result, by whichever method the settings are for."""

import math
from collections.abc import Mapping
from dataclasses import replace

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.fuzzy import FuzzyClustering, run_fuzzy
from xl_kmeans.analysis.kmeans import run_kmeans, solve
from xl_kmeans.analysis.maps import MapClustering, run_map
from xl_kmeans.analysis.space import Space
from xl_kmeans.errors import InputError
from xl_kmeans.method_settings import MapSettings, TextSettings
from xl_kmeans.settings import Settings
from xl_kmeans.tables.table import Table

Kinds = Mapping[str, type[Clustering]]

_RUNS = {"kmeans": run_kmeans, "fuzzy": run_fuzzy, "som": run_map}
PLAIN_KINDS: Kinds = {"kmeans": Clustering, "fuzzy": FuzzyClustering, "som": MapClustering}


def fit_table(
    table: Table,
    k: int | None,
    settings: Settings,
    kinds: Kinds = PLAIN_KINDS,
    space: Space | None = None,
) -> Clustering:
    """kinds gives the class of each method's result. space spares making one that is at hand."""
    method = settings.algorithm
    if method != "kmeans" and settings.metric == "manhattan":
        raise InputError("metric=manhattan is for K-means alone. Use euclidean or cosine.")
    if method == "som" and isinstance(settings, MapSettings):
        shape = settings.shape_for(k)
        k, settings = math.prod(shape), replace(settings, shape=shape)
    if isinstance(settings, TextSettings):
        # SciPy is slow to load, and only text needs it.
        from xl_kmeans.analysis.text.space import text_space, themes_in

        space = space or text_space(table, k, settings)
        k = k or themes_in(space, settings)
    # Each fit adds notes of its own.
    space = space and replace(space, notes=list(space.notes))
    return kinds[method](*solve(table, k, settings, _RUNS[method], space))
