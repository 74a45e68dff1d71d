"""What show= can ask of the fit of any method."""

from functools import partial

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.errors import InputError
from xl_kmeans.functions.arguments import Rows, padded, rows_from
from xl_kmeans.functions.declaration import Answer, notes_of
from xl_kmeans.functions.fits import Fitted


def with_views(fitted: Fitted, rows: Rows | None = None) -> Answer:
    """Return the rows, or else each row's results, and the other views of the fit."""
    fit = fitted.fit
    shown = {"clusters": profile_rows, "centroids": _centroids, "indices": _indices, "map": _map}
    return Answer(
        rows or fitted.by_row(fit.row_columns(is_brief=True)),
        notes_of(fit),
        {name: partial(view, fit) for name, view in shown.items()},
    )


def profile_rows(fit: Clustering) -> Rows:
    return rows_from({"Cluster": list(range(1, fit.k + 1)), **fit.profile.columns})


def _centroids(fit: Clustering) -> Rows:
    if not fit.space.shown_columns:
        raise InputError("Texts have terms, not centroids. Use show=clusters.")
    rows = ([number, *row] for number, row in enumerate(fit.centroid_rows, 1))
    return padded([["Cluster", *fit.columns], *rows])


def _map(fit: Clustering) -> Rows:
    if not fit.settings.grid:
        raise InputError("show=map is for a self-organising map.")
    return list(fit.sizes.reshape(fit.settings.grid).tolist())


def _indices(fit: Clustering) -> Rows:
    found = {name: value for name, value in fit.settings.in_use().items() if name == "m"}
    found |= {each.name: each.value for each in fit.indices}
    found["Silhouette"] = fit.silhouette.overall
    if fit.comparison:
        found |= fit.comparison.scores
    return padded(list(map(list, found.items())))
