"""The worksheet functions that describe the clusters of a fit, and each row's place in them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.reuse.scoring import Scoring
from xl_kmeans.functions.arguments import Rows, rows_from
from xl_kmeans.functions.fits import Fitted, fit_function


@fit_function
def profile(fitted: Fitted) -> Rows:
    """A row for each cluster: a suggested name, its share, what sets it apart, its most typical
    row, its standard score in each column (z), and its mix of each category."""
    return profile_rows(fitted.fit)


@fit_function
def silhouette(fitted: Fitted) -> Rows:
    """How well each row sits in its cluster, lined up with the data: near 1 is well inside, 0 is
    on a border, and below 0 is closer to the rows of another."""
    fit, outline, _ = fitted
    return outline.filled(fit.table, ["Silhouette"], [fit.silhouettes])


@fit_function
def details(fitted: Fitted) -> Rows:
    """For each row, lined up with the data: its cluster, that cluster's name, its distance, the
    next nearest cluster, whether it is an outlier, and its silhouette."""
    fit, outline, _ = fitted
    columns = {**row_details(fit), "Silhouette": fit.silhouettes}
    return outline.filled(fit.table, list(columns), list(columns.values()))


def row_details(result: Clustering | Scoring) -> dict[str, Any]:
    return {
        "Cluster": result.labels,
        "Name": names_by_row(result.names, result.labels),
        "Distance": result.distances,
        "Next nearest": result.next_nearest,
        "Outlier": np.where(result.outliers, "Outlier", "").astype(object),
    }


def profile_rows(fit: Clustering) -> Rows:
    return rows_from({"Cluster": list(range(1, fit.k + 1)), **fit.profile.columns})


def names_by_row(names: list[str], labels: NDArray[Any]) -> NDArray[Any]:
    """Empty for a row that was left out."""
    return np.array(["", *names], object).take(labels)
