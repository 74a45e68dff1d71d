"""Self-organising maps."""

from typing import TYPE_CHECKING

from xl_kmeans.catalogue.declaration import FIT_TABLE, Analysis, Button, Group
from xl_kmeans.settings.methods.som import MapSettings

if TYPE_CHECKING:
    from xl_kmeans.analysis.methods.maps import MapFit

ANALYSIS: "Analysis[MapFit]" = Analysis(
    command="som",
    help="Lay the rows out on a self-organising map, in a copy of the file.",
    macro="som",
    settings=MapSettings,
    first="shape",
    runner=FIT_TABLE,
    ending="map",
    trial={"training": "online", "epochs": 1},
    buttons=[
        Button(
            "som",
            "Map",
            "ViewGridlines",
            (Group.OTHER_METHODS, 4),
            "Lay the rows out on a self-organising map.",
            "{about}How many rows and columns of units?",
            "4x6; classes=Species",
            suggestion="4x4",
        )
    ],
)
