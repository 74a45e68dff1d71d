"""The worksheet functions that describe the clusters of a fit, and each row's place in them."""

from typing import Any

import numpy as np

from xl_kmeans.functions.arguments import Rows
from xl_kmeans.functions.fits import Fitted, fit_function
from xl_kmeans.functions.views import profile_rows


@fit_function
def profile(fitted: Fitted) -> Rows:
    """A row for each cluster: a suggested name, its share, what sets it apart, its most typical
    row, its standard score in each column (z), and its mix of each category."""
    return profile_rows(fitted.fit)


@fit_function
def silhouette(fitted: Fitted) -> Rows:
    """How well each row sits in its cluster, lined up with the data: near 1 is well inside, 0 is
    on a border, and below 0 is closer to the rows of another."""
    return fitted.by_row({"Silhouette": fitted.fit.silhouettes})


@fit_function
def details(fitted: Fitted) -> Rows:
    """For each row, lined up with the data: its cluster, that cluster's name, its distance, the
    next nearest cluster, whether it is an outlier, and its silhouette."""
    columns = fitted.fit.row_columns()
    return fitted.by_row({**row_details(columns), "Silhouette": columns["Silhouette"]})


def row_details(columns: dict[str, Any]) -> dict[str, Any]:
    """Return those of a result's row columns that formulas show, under their titles there."""
    return {
        "Cluster": columns["Cluster"],
        "Name": columns["Cluster name"],
        "Distance": columns["Distance"],
        "Next nearest": columns["Next nearest"],
        "Outlier": np.where(columns["Outlier"], "Outlier", "").astype(object),
    }
