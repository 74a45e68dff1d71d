"""The worksheet functions of fuzzy c-means and of maps."""

from typing import Annotated

from xl_kmeans.catalogue.fuzzy import ANALYSIS as FUZZY
from xl_kmeans.catalogue.som import ANALYSIS as SOM
from xl_kmeans.functions.arguments import NOTHING, Argument
from xl_kmeans.functions.declaration import Answer, Options, worksheet_function
from xl_kmeans.functions.fits import fitted_as
from xl_kmeans.functions.requests import Data, K, k_given
from xl_kmeans.functions.views import with_views

M = Annotated[Argument, "The fuzziness, above 1. Left out: 2, or less if the centres would merge."]
_USUAL_HEIGHT = 4
Height = Annotated[Argument, f"How many rows of units the map has. Left out: {_USUAL_HEIGHT}."]
Width = Annotated[Argument, "How many columns of units the map has. Left out: as many as rows."]


@worksheet_function
def fuzzy(data: Data, k: K = NOTHING, m: M = NOTHING, options: Options = ()) -> Answer:
    """Fuzzy c-means. For each row, lined up with the data: its main cluster, its membership of
    each, and whether it sits between two. show can be clusters, centroids or indices."""
    pairs = [("k", k_given(k)), ("m", m.single("m")), *options]
    return with_views(fitted_as(FUZZY, data, pairs))


@worksheet_function
def som(
    data: Data, height: Height = NOTHING, width: Width = NOTHING, options: Options = ()
) -> Answer:
    """A self-organising map. For each row, lined up with the data: its unit, and that unit's row
    and column on the map. show can be map, clusters, centroids or indices."""
    down, across = height.single("height"), width.single("width")
    if across is None:
        shape = None if down is None else str(down)
    else:
        shape = f"{_USUAL_HEIGHT if down is None else down}x{across}"
    return with_views(fitted_as(SOM, data, [("shape", shape), *options]))
