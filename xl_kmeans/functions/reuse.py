"""The worksheet functions that place new rows, in the clusters of some data or of a model."""

from typing import Annotated

from xl_kmeans.analysis.measuring.ruler import Ruler
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.analysis.reuse.scoring import Scores
from xl_kmeans.analysis.reuse.stored import sections_of
from xl_kmeans.errors import InputError
from xl_kmeans.functions.arguments import NOTHING, Argument, Outline, Rows, padded
from xl_kmeans.functions.declaration import Answer, Options, notes_of, worksheet_function
from xl_kmeans.functions.fits import Fitted, fit_function, fitted, what_was_done
from xl_kmeans.functions.requests import Data, K, Scale, Start, holds_model, model_of
from xl_kmeans.functions.understanding import row_details
from xl_kmeans.settings.checks import checked_decimal
from xl_kmeans.settings.options import Pairs, given_once
from xl_kmeans.settings.scoring import ScoreSettings
from xl_kmeans.tables.cells import Kind
from xl_kmeans.tables.grid import Grid
from xl_kmeans.tables.table import Table, holds_names

NewRows = Annotated[
    Argument,
    "The rows to place. Their columns are matched with the data's by name if both have a header, "
    "and otherwise by position.",
]
ModelCells = Annotated[
    Argument, "All the columns of a Cluster model sheet, or the result of KMEANS_MODEL."
]


@worksheet_function
def predict(
    new_rows: NewRows,
    data: Data,
    k: K = NOTHING,
    scale: Scale = NOTHING,
    start: Start = NOTHING,
    options: Options = (),
) -> Answer:
    """The nearest cluster for each new row, with the clusters and the scaling that the data gives.
    The new rows do not move them. A stored model can stand in for the data."""
    if holds_model(data):
        if not all(each.is_left_out for each in (k, scale, start)):
            raise InputError("A model has its own k and settings. Leave them out.")
        scores, outline = _scored(new_rows, model_of(data), options)
        return Answer(outline.filled(scores.table, ["Cluster"], [scores.labels]), notes_of(scores))
    fit, _, decimal = fitted(data, k, scale, start, options)
    table, outline = _read(new_rows, fit.space.ruler, decimal)

    def notes() -> list[str]:
        scores = Scores(table, ScoreSettings(fit.model, totals=fit.settings.totals))
        return [*what_was_done(fit), "Of the new rows:", *notes_of(scores)()]

    return Answer(outline.filled(table, ["Cluster"], [fit.predict(table)]), notes)


@worksheet_function
def score(new_rows: NewRows, model: ModelCells, options: Options = ()) -> Answer:
    """For each new row, by a stored model: its cluster, that cluster's name, its distance, the
    next nearest cluster, and whether it is an outlier."""
    scores, outline = _scored(new_rows, model_of(model), options)
    columns = row_details(scores.row_columns())
    rows = outline.filled(scores.table, list(columns), list(columns.values()))
    return Answer(rows, notes_of(scores))


@fit_function
def model(fitted: Fitted) -> Rows:
    """The fit as a model. Paste it as values to keep it, and give those cells to KMEANS_SCORE, or
    as the start of a refit."""
    return padded([row for section in sections_of(fitted.fit.model) for row in [*section, []]][:-1])


def _scored(new_rows: Argument, stored: Model, options: Pairs) -> tuple[Scores, Outline]:
    given = given_once([("model", stored), *options])
    decimal = checked_decimal(given.pop("decimal", None))
    settings = ScoreSettings.checked(given)
    table, outline = _read(new_rows, stored.ruler, decimal)
    return Scores(table, settings), outline


def _read(new_rows: Argument, ruler: Ruler, decimal: str | None) -> tuple[Table, Outline]:
    is_record = new_rows.shape[1] == len(ruler.table_names) > 1
    block = new_rows.block(may_turn=len(ruler.names) == 1 and not is_record)
    table, outline = block.read(decimal=decimal)
    has_header = _is_header(block.grid, outline.header or 0, ruler, table.has_header)
    return (table, outline) if has_header == table.has_header else block.read(has_header, decimal)


def _is_header(grid: Grid, row: int, ruler: Ruler, looks_like_one: bool) -> bool:
    """A few new rows show little, so the fit's names count for more than the look of the row."""
    if ruler.has_header and holds_names(grid.cells[row], ruler.names):
        return True
    has_measures = len(ruler.categories) < len(ruler.names)
    return looks_like_one and has_measures and Kind.NUMBER not in grid.kinds[row]
