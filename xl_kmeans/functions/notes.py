"""KMEANS_NOTES: what a fit left out, or why another formula shows an error."""

from numbers import Real
from typing import Annotated

from xl_kmeans.errors import InputError, UnstoredValueError
from xl_kmeans.functions.arguments import NOTHING, Argument, Rows, sentences
from xl_kmeans.functions.declaration import FUNCTIONS, as_input_errors, worksheet_function
from xl_kmeans.functions.fits import fitted
from xl_kmeans.functions.grading import graded
from xl_kmeans.functions.requests import Data, K, Options, Scale, Start, holds_model
from xl_kmeans.functions.reuse import scored
from xl_kmeans.functions.trust import compared
from xl_kmeans.grade_scheme import looks_like_grades
from xl_kmeans.settings import means_auto
from xl_kmeans.wording import counted, listed

# Arguments of one shape can suit two functions.
_OTHER_READINGS = {
    "KMEANS_NEAREST": 'For the notes of KMEANS_PREDICT, give k or "auto" as well.',
    "KMEANS_SAMPLE": "The functions that cluster would need a range of cells as data.",
}
_SELF_EXPLAINING = (
    "That reads the arguments as those of KMEANS_ASSIGN. For fuzzy clusters, a map, texts or "
    "tuning, keep your formula and add show=notes to its last argument."
)


@worksheet_function
def notes(
    data: Data,
    k: K = NOTHING,
    scale: Scale = NOTHING,
    start: Start = NOTHING,
    options: Options = NOTHING,
    last: Annotated[Argument, "Only for KMEANS_PREDICT, which has a sixth argument."] = NOTHING,
) -> Rows:
    """What was clustered, what was left out and why, and whether one column, skew or outliers
    decide the result. Given the arguments of a KMEANS formula that shows an error, it says why."""
    arguments = [data, k, scale, start, options, last]
    while arguments and arguments[-1].is_left_out:
        arguments.pop()
    try:
        with as_input_errors("KMEANS_NOTES"):
            lines = _about(_whose(arguments), arguments)
    except UnstoredValueError:
        raise  # no fault of the arguments: a spreadsheet would have the value
    except InputError as fault:
        lines = [str(fault), *[_SELF_EXPLAINING] * _suit_another_method(k, scale, start)]
    return sentences(lines)


def _suit_another_method(k: Argument, scale: Argument, start: Argument) -> bool:
    """A number in place of the scale, or settings before their place."""
    cells = [None if each.is_block else each.rows[0] for each in (k, scale, start)]
    has_settings = any(isinstance(cell, str) and "=" in cell for row in cells for cell in row or ())
    has_number = any(isinstance(cell, Real) for cell in cells[1] or ())
    return not k.is_block and (has_settings or has_number)


def _whose(arguments: list[Argument]) -> str:
    """The function that takes arguments of these shapes."""
    first, second, third = [*arguments, NOTHING, NOTHING, NOTHING][:3]
    if holds_model(second):
        return "KMEANS_SCORE" if len(arguments) <= 3 else "KMEANS_PREDICT"
    if not first.is_block and isinstance(first.single("data"), Real | None) and not second.is_block:
        return "KMEANS_SAMPLE"
    is_line = min(second.shape) == 1
    cells = [cell for row in second.rows for cell in row if cell not in (None, "")] * is_line
    is_worded = bool(cells) and all(isinstance(each, str) for each in cells)
    # Classes repeat, as neither grades nor centres do.
    if len(arguments) == 2 and min(first.shape) == 1 and len(set(map(str, cells))) < len(cells):
        return "KMEANS_COMPARE"
    if is_worded and looks_like_grades(",".join(cells)) and len(arguments) <= 3:
        return "KMEANS_GRADE"
    if not second.is_block:
        return "KMEANS_CENTROIDS"
    word = 0 if third.is_block else third.single("k")
    is_metric = isinstance(word, str | None) and not means_auto(word)
    return "KMEANS_NEAREST" if is_metric and len(arguments) <= 3 else "KMEANS_PREDICT"


def _about(name: str, arguments: list[Argument]) -> list[str]:
    if name == "KMEANS_GRADE":
        grading = graded(*[*arguments, NOTHING][:3])[0]
        return [grading.finding, *grading.notes]
    if name == "KMEANS_COMPARE":
        comparison = compared(*arguments)
        return [comparison.finding, *comparison.notes]
    if name != "KMEANS_SCORE":
        FUNCTIONS[name].evaluate(arguments)
    if name in _OTHER_READINGS:
        return [f"{name} finds no fault in these arguments. {_OTHER_READINGS[name]}"]
    if len(arguments) > 1 and holds_model(arguments[1]):
        scoring = scored(*arguments[:2], *arguments[2:][-1:])[0]
        return [scoring.finding, *scoring.notes]
    fit = fitted(*arguments[name == "KMEANS_PREDICT" :]).fit
    rows, clusters = counted(int(fit.sizes.sum()), "row"), counted(fit.k, "cluster")
    scaling = f"scale={fit.settings.scale}" if fit.space.scaling.is_scaled else "not scaled"
    return [f"Clustered {rows} on {listed(fit.columns)} ({scaling}) into {clusters}.", *fit.notes]
