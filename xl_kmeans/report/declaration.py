"""How a sheet says what it is called. Each result lists the sheets that report it."""

from collections.abc import Callable
from typing import Any, TypeVar

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.projection import Projection, projection_of
from xl_kmeans.draft import Draft, Page
from xl_kmeans.sheet_names import Listing, OfRun, Report, free_names
from xl_kmeans.tables.addresses import Area


class Sheets(Draft):
    """A draft of one result's sheets, and what their writers share."""

    def __init__(self, existing: list[str], holds_source: bool) -> None:
        super().__init__()
        self.existing = existing
        """The names that the workbook has already."""
        self.holds_source = holds_source
        """The workbook is the one that the table was read from, or a copy of that."""
        self.run = free_names(existing)
        self.notes: list[str] = []
        """For the sheet that is being written."""
        self.copied_rows = Area(0, 0, 0, 0)
        """The cells of the table on the Rows sheet, once that is written."""
        self._projection: Projection | None = None

    def projection(self, fit: Clustering) -> Projection:
        self._projection = self._projection or projection_of(fit)
        return self._projection


Writer = TypeVar("Writer", bound=Callable[[Page, Any, Sheets], None])

WRITERS: dict[OfRun | Report | Listing, Callable[[Page, Any, Sheets], None]] = {}


def sheet(name: OfRun | Report | Listing) -> Callable[[Writer], Writer]:
    """Declare the function that writes a sheet, given its page, its subject and the draft."""

    def declare(write: Writer) -> Writer:
        WRITERS[name] = write
        return write

    return declare
