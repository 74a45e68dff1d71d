"""The sheets that report each kind of result."""

from dataclasses import replace

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.methods.maps import MapClustering
from xl_kmeans.analysis.projection import Projection
from xl_kmeans.draft import Draft
from xl_kmeans.progress import announce
from xl_kmeans.report.declaration import SHEETS
from xl_kmeans.report.sheets.animation.recipe import Origin
from xl_kmeans.report.sheets.animation.sheet import write_animation
from xl_kmeans.report.sheets.model import write_model
from xl_kmeans.report.sheets.rows import write_rows
from xl_kmeans.report.sheets.summary.map import write_map
from xl_kmeans.report.sheets.summary.sheet import write_summary
from xl_kmeans.sheet_names import Listing, Report, free_name, free_names


class Sheets(Draft):
    """A draft whose sheets take names that the workbook does not have yet."""

    def __init__(self, existing: list[str], holds_source: bool) -> None:
        super().__init__()
        self.existing = existing
        self.holds_source = holds_source
        """The workbook is the one that the table was read from, or a copy of that."""


def add_sheets(result: object, sheets: Sheets, notes: list[str]) -> None:
    if isinstance(result, Clustering):
        _add_clustering(result, sheets, notes)
    else:
        _add_declared(result, sheets, notes)


def _add_declared(result: object, sheets: Sheets, notes: list[str]) -> None:
    for name in (*Report, *Listing):
        kinds, when, write = SHEETS[name]
        if isinstance(result, kinds) and when(result):
            write(sheets.add_page(free_name(name, sheets.existing)), result, notes)


def _add_clustering(fit: Clustering, sheets: Sheets, notes: list[str]) -> None:
    """The four sheets of a run share a number, and refer to each other. Any others go between."""
    projection, names = Projection(fit), free_names(sheets.existing)
    summary = sheets.add_page(names.summary)
    if fit.choice:
        _add_declared(fit.choice, sheets, fit.choice.notes)
    _add_declared(fit, sheets, notes)
    rows, animation = map(sheets.add_page, (names.rows, names.animation))
    copied = write_rows(rows, fit)
    announce("Laying out the result sheets")
    if isinstance(fit, MapClustering):
        write_map(summary, fit, projection, notes)
    else:
        write_summary(summary, projection, notes)
    source = fit.table.source
    origin = Origin(names.rows, copied.address(), has_header=True)
    if sheets.holds_source and source and source.sheet in sheets.existing:
        origin = Origin(source.sheet, source.area.address(), fit.table.has_header)
    write_animation(animation, projection, origin)
    if not (fit.space.text or isinstance(fit, MapClustering)):
        write_model(sheets.add_page(names.model), replace(fit.model, rows_sheet=names.rows))
