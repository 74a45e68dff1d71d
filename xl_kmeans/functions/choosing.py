"""KMEANS_CHOOSE_K."""

from typing import Annotated

from xl_kmeans.analysis.choosing.measures import MEASURES
from xl_kmeans.analysis.choosing.refits import Curve
from xl_kmeans.catalogue.choose_k import ANALYSIS as CHOOSE_K
from xl_kmeans.functions.arguments import NOTHING, Argument, Rows, rows_from
from xl_kmeans.functions.declaration import Answer, Options, notes_of, worksheet_function
from xl_kmeans.functions.fits import run_on_cells
from xl_kmeans.functions.requests import Data, Scale, Start, k_given, kmeans_pairs

KMax = Annotated[
    Argument, CHOOSE_K.settings.declared()["k_max"].help + ' Or a range in quotes, such as "3:8".'
]


@worksheet_function
def choose_k(
    data: Data,
    k_max: KMax = NOTHING,
    scale: Scale = NOTHING,
    start: Start = NOTHING,
    options: Options = (),
) -> Answer:
    """A row for each k with the measures of it, and a last column that marks the recommended
    number of segments and the runner-up. show=curve gives the quality-compression curve instead."""
    pairs = [("k_max", k_given(k_max, "k_max")), *kmeans_pairs(scale, start, options)]
    choice, _ = run_on_cells(CHOOSE_K, data, pairs)
    natural = "Natural groups" if choice.k > 1 else "No natural groups"
    verdicts = {choice.runner_up: "Runner-up", choice.k: natural, choice.segments: "Recommended"}
    counts = list(range(1, choice.tried + 1))
    columns = {each.name: choice.measures[each.name].tolist() for each in MEASURES}
    rows = rows_from({"k": counts, **columns, "Verdict": list(map(verdicts.get, counts))})
    return Answer(rows, notes_of(choice), {"curve": lambda: _points_of(choice.curve)})


def _points_of(curve: Curve) -> Rows:
    return rows_from(
        {"k": curve.k.tolist(), "Cost": curve.cost.tolist(), "Quality": curve.quality.tolist()}
    )
