"""The worksheet functions that check a clustering."""

from typing import Annotated

from xl_kmeans.analysis.trust.checks import Trust
from xl_kmeans.analysis.trust.comparison import Comparison, as_cell
from xl_kmeans.errors import InputError
from xl_kmeans.functions.arguments import Argument, Rows, padded, rows_from
from xl_kmeans.functions.declaration import Answer, Options, notes_of, worksheet_function
from xl_kmeans.functions.fits import Fitted, fit_function
from xl_kmeans.functions.requests import refuse_options
from xl_kmeans.tables.categories import words_of
from xl_kmeans.tables.measures import require_stored

Clusters = Annotated[Argument, "A column of cluster numbers or names, such as KMEANS_ASSIGN gives."]
Classes = Annotated[Argument, "A column of known classes, or of other clusters, for the same rows."]


@fit_function
def stability(fitted: Fitted) -> Rows:
    """A row for each cluster: how well it comes back when the rows are resampled (0 to 1), how
    often it dissolves, and a verdict."""
    return rows_from(Trust(fitted.fit).stability_columns)


@fit_function
def endings(fitted: Fitted) -> Rows:
    """The different endings of 100 textbook runs from random starts, best first, beside ours."""
    return rows_from(Trust(fitted.fit).ending_columns)


@worksheet_function
def compare(clusters: Clusters, classes: Classes, options: Options = ()) -> Answer:
    """A cross-table of clusters against known classes, and under it the purity, the adjusted Rand
    index and the normalised mutual information."""
    refuse_options(options)
    found = _compared(clusters, classes)
    counts = zip(found.clusters, found.counts.tolist(), strict=True)
    crossed: Rows = [["Cluster", *found.classes], *([as_cell(name), *row] for name, row in counts)]
    return Answer(padded([*crossed, *map(list, found.scores.items())]), notes_of(found))


def _compared(clusters: Argument, classes: Argument) -> Comparison:
    ours, theirs = _words(clusters, "clusters"), _words(classes, "classes")
    heights = max(clusters.shape), max(classes.shape)
    # One range may have a header where the other has none.
    for words, (own, other) in ((ours, heights), (theirs, heights[::-1])):
        if own == other + 1 and _is_lone(words, 0) and not words[0].isdigit():
            del words[0]
            heights = other, other
    length = max(len(ours), len(theirs))
    # Whole columns, and results that spilled from them, end with their data.
    if heights[0] != heights[1] and (len(ours) != len(theirs) or length == max(heights)):
        raise InputError(
            f"clusters has {heights[0]:,} rows, but classes has {heights[1]:,}. They must line up."
        )
    ours, theirs = (each + [""] * (length - len(each)) for each in (ours, theirs))
    first = next((at for at in range(length) if ours[at] and theirs[at]), 0)
    are_titles = (_is_lone(each, first) and not each[first].isdigit() for each in (ours, theirs))
    if _is_header(ours, first) or all(are_titles):
        ours[first] = theirs[first] = ""
    return Comparison(ours, theirs)


def _words(argument: Argument, name: str) -> list[str]:
    if min(argument.shape) > 1:
        raise InputError(f"{name} must be one column, or one row.")
    table = argument.block().as_they_stand()
    require_stored(table, 0)
    return words_of(table, 0)


def _is_lone(words: list[str], at: int) -> bool:
    return bool(words[at]) and words.count(words[at]) == 1


def _is_header(words: list[str], at: int) -> bool:
    """A word over numbers."""
    rest = set(words[at + 1 :]) - {""}
    return bool(rest) and not words[at].isdigit() and all(word.isdigit() for word in rest)
