"""KMEANS_CHOOSE_K."""

from typing import Annotated

from xl_kmeans.analysis.choosing.choice import Choice
from xl_kmeans.analysis.choosing.measures import MEASURES
from xl_kmeans.analysis.fitting import choose
from xl_kmeans.functions.arguments import NOTHING, Argument, Rows, rows_from
from xl_kmeans.functions.declaration import worksheet_function
from xl_kmeans.functions.requests import Data, Options, Scale, Start, request_of
from xl_kmeans.settings import checked_k_max

KMax = Annotated[Argument, "The largest k to try. Left out: as far as the evidence improves."]


@worksheet_function
def choose_k(
    data: Data,
    k_max: KMax = NOTHING,
    scale: Scale = NOTHING,
    start: Start = NOTHING,
    options: Options = NOTHING,
) -> Rows:
    """A row for each k with the measures of it, and a last column that marks the recommended k
    and the runner-up."""
    request = request_of(NOTHING, scale, start, options)
    request.refuse_k()
    most = checked_k_max(k_max.single("k_max"))
    table, _ = data.block().read(*request.reading)
    choice = choose(table, most, request.settings, Choice)
    verdicts = {choice.runner_up: "Runner-up", choice.k: "Recommended"}
    counts = list(range(1, choice.tried + 1))
    columns = {each.name: choice.measures[each.name].tolist() for each in MEASURES}
    return rows_from({"k": counts, **columns, "Verdict": list(map(verdicts.get, counts))})
