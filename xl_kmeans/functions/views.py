"""The show= option: the views of a fit that one formula can give, and its notes."""

from collections.abc import Callable
from typing import Annotated, Any

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.methods.fuzzy import FuzzyClustering
from xl_kmeans.analysis.methods.maps import MapClustering
from xl_kmeans.errors import InputError, UnstoredValueError
from xl_kmeans.functions.arguments import (
    Argument,
    Rows,
    padded,
    sentences,
)
from xl_kmeans.functions.declaration import as_input_errors
from xl_kmeans.functions.fits import Fitted
from xl_kmeans.functions.requests import option_pairs
from xl_kmeans.functions.understanding import names_by_row, profile_rows
from xl_kmeans.options import Pairs, given_once
from xl_kmeans.settings import one_of

Choices = Annotated[
    Argument,
    'The method\'s settings, as in "seed=7". "show=clusters" gives a row for each cluster instead; '
    "so do centroids, indices and map. show=notes gives the notes, or the reason for an error.",
]


def explained(
    options: Argument, views: tuple[str, ...], make: Callable[[str, Pairs], Rows]
) -> Rows:
    pairs = list(option_pairs(options))
    asked = given_once(pair for pair in pairs if pair[0] == "show")
    show = one_of(*views)("show", asked.get("show", views[0]))
    try:
        with as_input_errors("A formula"):
            return make(show, [pair for pair in pairs if pair[0] != "show"])
    except InputError as fault:
        if show != "notes" or isinstance(fault, UnstoredValueError):
            raise
        return sentences([str(fault)])


def shown(
    options: Argument, fit: Callable[[Pairs], Fitted], own: Callable[[Fitted], Rows] | None = None
) -> Rows:
    def make(show: str, rest: Pairs) -> Rows:
        fitted = fit(rest)
        rows = (own or _by_row)(fitted) if show in ("rows", "notes") else []
        return rows if show == "rows" else _VIEWS[show](fitted.fit)

    return explained(options, ("rows", *_VIEWS), make)


def _by_row(fitted: Fitted) -> Rows:
    fit, outline, _ = fitted
    columns: dict[str, Any] = {} if isinstance(fit, MapClustering) else {"Cluster": fit.labels}
    if fit.space.text:
        columns |= {
            "Name": names_by_row(fit.names, fit.labels),
            "Rank": fit.themes.ranks,
        }
    own = fit.row_columns
    columns = {**own, **columns} if isinstance(fit, MapClustering) else {**columns, **own}
    return outline.filled(fit.table, list(columns), list(columns.values()))


def _centroids(fit: Clustering) -> Rows:
    if fit.space.text:
        raise InputError("Texts have terms, not centroids. Use show=clusters.")
    return padded(
        [["Cluster", *fit.columns], *([at, *row] for at, row in enumerate(fit.centroid_rows, 1))]
    )


def _map(fit: Clustering) -> Rows:
    if not isinstance(fit, MapClustering):
        raise InputError("show=map is for a self-organising map.")
    return list(fit.hits.tolist())


def _indices(fit: Clustering) -> Rows:
    found = {"m": fit.m} if isinstance(fit, FuzzyClustering) else {}
    found |= {each.name: each.value for each in fit.indices} | {
        "Silhouette": fit.silhouette.overall
    }
    found |= fit.comparison.scores if fit.comparison else {}
    return padded(list(map(list, found.items())))


_VIEWS: dict[str, Callable[[Clustering], Rows]] = {
    "clusters": profile_rows,
    "centroids": _centroids,
    "indices": _indices,
    "map": _map,
    "notes": lambda fit: sentences([fit.finding, *fit.notes]),
}
