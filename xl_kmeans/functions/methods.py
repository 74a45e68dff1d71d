"""The worksheet functions of fuzzy c-means and of maps."""

from typing import Annotated

from xl_kmeans.functions.arguments import (
    NOTHING,
    Argument,
    Rows,
)
from xl_kmeans.functions.declaration import worksheet_function
from xl_kmeans.functions.fits import Fitted, fitted_as
from xl_kmeans.functions.requests import Data, K
from xl_kmeans.functions.views import Choices, shown
from xl_kmeans.method_settings import FuzzySettings, MapSettings
from xl_kmeans.options import Pairs, Request

M = Annotated[Argument, "The fuzziness, above 1. Left out: 2, or less if the centres would merge."]
_USUAL_HEIGHT = 4
Height = Annotated[Argument, f"How many rows of units the map has. Left out: {_USUAL_HEIGHT}."]
Width = Annotated[Argument, "How many columns of units the map has. Left out: as many as rows."]


@worksheet_function
def fuzzy(data: Data, k: K = NOTHING, m: M = NOTHING, choices: Choices = NOTHING) -> Rows:
    """Fuzzy c-means. For each row, lined up with the data: its main cluster, its membership of
    each, and whether it sits between two."""
    return shown(
        choices,
        lambda rest: fitted_as(
            data,
            Request.checked([("k", k.single("k")), ("m", m.single("m")), *rest], FuzzySettings),
        ),
    )


@worksheet_function
def som(
    data: Data, height: Height = NOTHING, width: Width = NOTHING, choices: Choices = NOTHING
) -> Rows:
    """A self-organising map. For each row, lined up with the data: its unit, and that unit's row
    and column on the map."""

    def fit(rest: Pairs) -> Fitted:
        down, across = height.single("height"), width.single("width")
        if across is None:
            shape = None if down is None else str(down)
        else:
            shape = f"{_USUAL_HEIGHT if down is None else down}x{across}"
        return fitted_as(data, Request.checked([("shape", shape), *rest], MapSettings))

    return shown(choices, fit)
