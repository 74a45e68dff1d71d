"""The sheets that report each kind of result."""

from dataclasses import replace
from functools import singledispatch

from xl_kmeans.analysis.choosing.choice import Choice
from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.fuzzy import FuzzyClustering
from xl_kmeans.analysis.grading import Grading
from xl_kmeans.analysis.maps import MapClustering
from xl_kmeans.analysis.projection import Projection
from xl_kmeans.analysis.reuse.scoring import Scoring
from xl_kmeans.analysis.trust.checks import Checks
from xl_kmeans.analysis.tuning import Tuning
from xl_kmeans.draft import Draft, Page
from xl_kmeans.progress import announce
from xl_kmeans.report.animation import write_animation
from xl_kmeans.report.choice import write_choice
from xl_kmeans.report.crossed import write_comparison, write_moves
from xl_kmeans.report.grades import write_cutoffs
from xl_kmeans.report.memberships import write_memberships
from xl_kmeans.report.model import write_model
from xl_kmeans.report.recipe import Origin
from xl_kmeans.report.rows import write_graded_rows, write_rows, write_scored_rows
from xl_kmeans.report.scores import write_scores
from xl_kmeans.report.summary.map import write_map
from xl_kmeans.report.summary.sheet import write_summary
from xl_kmeans.report.themes import write_themes
from xl_kmeans.report.trust import write_trust
from xl_kmeans.report.tuning import write_tuning
from xl_kmeans.sheet_names import Listing, Report, free_name, free_names


class Sheets(Draft):
    """A draft whose sheets take names that the workbook does not have yet."""

    def __init__(self, existing: list[str], holds_source: bool) -> None:
        super().__init__()
        self.existing = existing
        self.holds_source = holds_source
        """The workbook is the one that the table was read from, or a copy of that."""

    def page(self, name: Report | Listing) -> Page:
        return self.add_page(free_name(name, self.existing))


@singledispatch
def add_sheets(result: object, sheets: Sheets, notes: list[str]) -> None:
    raise TypeError(f"No sheets are registered for a {type(result).__name__}.")


@add_sheets.register
def _add_choice(choice: Choice, sheets: Sheets, notes: list[str]) -> None:
    write_choice(sheets.page(Report.CHOICE), choice, notes)


@add_sheets.register
def _add_grades(grading: Grading, sheets: Sheets, notes: list[str]) -> None:
    write_cutoffs(sheets.page(Report.CUTOFFS), grading, notes)
    write_graded_rows(sheets.page(Listing.GRADED_ROWS), grading)


@add_sheets.register
def _add_checks(checks: Checks, sheets: Sheets, notes: list[str]) -> None:
    write_trust(sheets.page(Report.TRUST), checks, notes)
    _add_comparison(sheets, checks.fit)


@add_sheets.register
def _add_scores(scoring: Scoring, sheets: Sheets, notes: list[str]) -> None:
    write_scores(sheets.page(Report.SCORES), scoring, notes)
    write_scored_rows(sheets.page(Listing.SCORED_ROWS), scoring)


@add_sheets.register
def _add_tuning(tuning: Tuning, sheets: Sheets, notes: list[str]) -> None:
    write_tuning(sheets.page(Report.TUNING), tuning, notes)


@add_sheets.register
def _add_clustering(fit: Clustering, sheets: Sheets, notes: list[str]) -> None:
    projection, names = Projection(fit), free_names(sheets.existing)
    summary = sheets.add_page(names.summary)
    if fit.choice:
        add_sheets(fit.choice, sheets, fit.choice.notes)
    if fit.moves:
        write_moves(sheets.page(Report.MOVES), fit, fit.moves)
    if fit.space.text:
        write_themes(sheets.page(Report.THEMES), fit)
    if isinstance(fit, FuzzyClustering):
        write_memberships(sheets.page(Report.MEMBERSHIPS), fit)
    _add_comparison(sheets, fit)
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


def _add_comparison(sheets: Sheets, fit: Clustering) -> None:
    if fit.comparison:
        write_comparison(sheets.page(Report.COMPARISON), fit.comparison, fit.names)
