"""The results of the public calls: each is an analysis that can also be written as sheets."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xl_kmeans.analysis.choosing.choice import Choice
from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.fitting import Kinds
from xl_kmeans.analysis.grading import Grading
from xl_kmeans.analysis.methods.fuzzy import FuzzyClustering
from xl_kmeans.analysis.methods.maps import MapClustering
from xl_kmeans.analysis.reuse.scoring import Scoring
from xl_kmeans.analysis.trust.checks import Checks
from xl_kmeans.analysis.tuning import Tuning
from xl_kmeans.api.paths import FilePath, as_path
from xl_kmeans.files.destination import Destination

if TYPE_CHECKING:
    from xl_kmeans.draft import Draft


class Reported:
    """A result that can be written as sheets."""

    space: Any
    notes: Any
    output: Path | None = None
    """The file that a call on a workbook wrote."""
    sheets: tuple[Any, ...] = ()
    """The xlwings sheets that a macro added to an open workbook."""
    cells: Any = None
    """The xlwings range in which a macro wrote the cluster numbers."""
    warnings: tuple[str, ...] = ()
    """The notes that must not be missed, so that a button shows them."""

    def warn(self, note: str) -> None:
        self.notes.append(note)
        self.warnings += (note,)

    @property
    def animation(self) -> Any:
        for sheet in self.sheets:
            if sheet.name.startswith("Animation"):
                return sheet
        raise AttributeError("Only a macro that adds a fit's sheets gives an animation sheet.")

    def to_excel(
        self, path: FilePath, template: FilePath | None = None, overwrite: bool = False
    ) -> Path:
        """Write the result sheets: alone, or added to a copy of the template workbook."""
        from xl_kmeans.files.host import open_host

        original = None if template is None else as_path(template)
        sources = tuple(each for each in (original, *self.read_from) if each and each.exists())
        destination = Destination(as_path(path), overwrite, sources=sources)
        with open_host(original) as host:
            destination.check(host.workbook.suffix)
            draft = self.draft(host.sheet_names, host.notes, self._was_read_from(original))
            return host.save_with(draft, destination)

    def draft(self, existing: list[str], more_notes: list[str], holds_source: bool) -> "Draft":
        """For a workbook with the existing sheets, which may hold the table that was read."""
        from xl_kmeans.report.workbook import Sheets, add_sheets

        sheets = Sheets(existing, holds_source)
        add_sheets(self, sheets, self.notes + more_notes)
        return sheets

    @property
    def read_from(self) -> list[Path | None]:
        """The files that must not be written over. The table's own comes first."""
        source = self.space.table.source
        return [source and source.path]

    def _was_read_from(self, path: Path | None) -> bool:
        source = self.read_from[0]
        return bool(path and source and source.exists() and source.samefile(path))


class AnyFit(Clustering, Reported):
    @property
    def read_from(self) -> list[Path | None]:
        return [*super().read_from, self.moves.model.path if self.moves else None]


class Fit(AnyFit):
    """A clustering: its labels, centroids, steps and notes, and the sheets that report it."""

    @cached_property
    def trust(self) -> "Trust":
        return Trust(self)


class FuzzyFit(FuzzyClustering, AnyFit):
    """As a Fit, with each row's memberships."""


class MapFit(MapClustering, AnyFit):
    """As a Fit whose clusters are the units of a map, with the map's errors."""


FITS: Kinds = {"kmeans": Fit, "fuzzy": FuzzyFit, "som": MapFit}


class Tuned(Tuning, Reported):
    """Each run of a sweep, the best, and the sheet that reports them."""


class KChoice(Choice, Reported):
    """A recommended k, its reason, the measures for each k, and the sheet that reports them."""


class Grades(Grading, Reported):
    """Each row's grade, the cut-offs, and the sheets that report them."""


class Trust(Checks, Reported):
    """Each cluster's stability, the endings from other starts, and the sheet that reports them."""


class Scores(Scoring, Reported):
    """New rows' clusters under a model, and the sheets that report them."""

    @property
    def read_from(self) -> list[Path | None]:
        return [self.table.source.path if self.table.source else None, self.model.path]
