"""The sheets that report each kind of result."""

from dataclasses import replace

from xl_kmeans import sheet_names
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


class Sheets(Draft):
    """A draft whose sheets take names that the workbook does not have yet."""

    def __init__(self, existing: list[str]) -> None:
        super().__init__()
        self.existing = existing

    def page(self, name: str) -> Page:
        return self.add_page(sheet_names.free_name(name, self.existing))


def add_choice(sheets: Sheets, choice: Choice, notes: list[str]) -> None:
    write_choice(sheets.page(sheet_names.CHOICE), choice, notes)


def add_grades(sheets: Sheets, grading: Grading, notes: list[str]) -> None:
    write_cutoffs(sheets.page(sheet_names.CUTOFFS), grading, notes)
    write_graded_rows(sheets.page(sheet_names.GRADED_ROWS), grading)


def add_checks(sheets: Sheets, checks: Checks, notes: list[str]) -> None:
    write_trust(sheets.page(sheet_names.TRUST), checks, notes)
    _add_comparison(sheets, checks.fit)


def add_scores(sheets: Sheets, scoring: Scoring, notes: list[str]) -> None:
    write_scores(sheets.page(sheet_names.SCORES), scoring, notes)
    write_scored_rows(sheets.page(sheet_names.SCORED_ROWS), scoring)


def add_tuning(sheets: Sheets, tuning: Tuning, notes: list[str]) -> None:
    write_tuning(sheets.page(sheet_names.TUNING), tuning, notes)


def add_clustering(sheets: Sheets, fit: Clustering, notes: list[str]) -> None:
    projection, names = Projection(fit), sheet_names.free_names(sheets.existing)
    summary = sheets.add_page(names.summary)
    if fit.choice:
        add_choice(sheets, fit.choice, fit.choice.notes)
    if fit.moves:
        write_moves(sheets.page(sheet_names.MOVES), fit, fit.moves)
    if fit.space.text:
        write_themes(sheets.page(sheet_names.THEMES), fit)
    if isinstance(fit, FuzzyClustering):
        write_memberships(sheets.page(sheet_names.MEMBERSHIPS), fit)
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
    if source and source.sheet in sheets.existing:
        origin = Origin(source.sheet, source.area.address(), fit.table.has_header)
    write_animation(animation, projection, origin)
    if not (fit.space.text or isinstance(fit, MapClustering)):
        write_model(sheets.add_page(names.model), replace(fit.model, rows_sheet=names.rows))


def _add_comparison(sheets: Sheets, fit: Clustering) -> None:
    if fit.comparison:
        write_comparison(sheets.page(sheet_names.COMPARISON), fit.comparison, fit.names)
