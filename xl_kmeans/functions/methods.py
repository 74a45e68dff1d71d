"""The worksheet functions of fuzzy c-means, of maps, of text and of tuning."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

import numpy as np

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.fuzzy import FuzzyClustering
from xl_kmeans.analysis.maps import MapClustering
from xl_kmeans.analysis.tuning import Tuning
from xl_kmeans.errors import InputError, UnstoredValueError
from xl_kmeans.functions.arguments import (
    NOTHING,
    Argument,
    Rows,
    known_cell,
    padded,
    rows_from,
    sentences,
)
from xl_kmeans.functions.declaration import as_input_errors, worksheet_function
from xl_kmeans.functions.fits import Data, Fitted, K, fitted_as, option_pairs
from xl_kmeans.method_settings import FuzzySettings, MapSettings, TextSettings
from xl_kmeans.options import Request
from xl_kmeans.settings import Settings, checked_decimal, checked_header, one_of, whole_number
from xl_kmeans.sweeps import Sweep
from xl_kmeans.tables.table import holds_names

M = Annotated[Argument, "The fuzziness, above 1. Left out: 2, or less if the centres would merge."]
Height = Annotated[Argument, "How many rows of units the map has. Left out: 4."]
Width = Annotated[Argument, "How many columns of units the map has. Left out: as many as rows."]
Texts = Annotated[Argument, "A column of texts, or a table whose columns of free text are joined."]
NewTexts = Annotated[Argument, "The texts to place among the themes, in one or more columns."]
StopWords = Annotated[
    Argument, 'More words and phrases to ignore: "capstone, Acme Ltd", or a range.'
]
Example = Annotated[Argument, "A text, or the number of a row among the texts, from 1."]
Count = Annotated[Argument, "How many texts to list. Left out: 5."]
Choices = Annotated[
    Argument,
    'The method\'s settings, as in "seed=7". "show=clusters" gives a row for each cluster instead; '
    "so do centroids, indices and map. show=notes gives the notes, or the reason for an error.",
]
Values = Annotated[
    Argument,
    'The values to try, and other settings, as in "k=2:8; m=1.5, 2" or "text=yes; k=20; '
    'dimensions=10, 30". show=notes gives the reason for the pick, or for an error.',
]

Pairs = Iterable[tuple[str, Any]]


@worksheet_function
def fuzzy(data: Data, k: K = NOTHING, m: M = NOTHING, choices: Choices = NOTHING) -> Rows:
    """Fuzzy c-means. For each row, lined up with the data: its main cluster, its membership of
    each, and whether it sits between two."""
    return _shown(
        choices,
        lambda rest: _fit(data, FuzzySettings, [("k", k.single("k")), ("m", m.single("m")), *rest]),
    )


@worksheet_function
def som(
    data: Data, height: Height = NOTHING, width: Width = NOTHING, choices: Choices = NOTHING
) -> Rows:
    """A self-organising map. For each row, lined up with the data: its unit, and that unit's row
    and column on the map."""

    def fit(rest: Pairs) -> Fitted:
        sides = [
            each for each in (height.single("height"), width.single("width")) if each is not None
        ]
        shape = "x".join(map(str, sides)) or None
        return _fit(data, MapSettings, [("shape", shape), *rest])

    return _shown(choices, fit)


@worksheet_function
def text(
    texts: Texts, k: K = NOTHING, stop_words: StopWords = NOTHING, choices: Choices = NOTHING
) -> Rows:
    """Themes in free text. For each row, lined up with the texts: its cluster, that cluster's name,
    and its rank there, from 1 for the most typical."""
    return _shown(choices, lambda rest: _text_fit(texts, k, stop_words, rest))


@worksheet_function
def similar(
    texts: Texts,
    example: Example,
    count: Count = NOTHING,
    k: K = NOTHING,
    stop_words: StopWords = NOTHING,
    choices: Choices = NOTHING,
) -> Rows:
    """More like this one: the nearest texts in its cluster, each with its row number among the
    texts and its similarity, up to 1."""

    def listing(fitted: Fitted) -> Rows:
        fit, like = fitted.fit, example.single("example")
        if not isinstance(like, str):
            like = whole_number(1, len(fit.labels))("example", like) - 1
        most = count.single("count")
        found = fit.recommend(like, 5 if most is None else whole_number(1, 10_000)("count", most))
        return padded([["Row", "Similarity", "Text"], *([row + 1, *rest] for row, *rest in found)])

    return _shown(choices, lambda rest: _text_fit(texts, k, stop_words, rest), listing)


@worksheet_function
def text_predict(
    new_texts: NewTexts,
    texts: Texts,
    k: K = NOTHING,
    stop_words: StopWords = NOTHING,
    choices: Choices = NOTHING,
) -> Rows:
    """The nearest theme, and its name, for each new text. The themes do not change."""

    def placed(fitted: Fitted) -> Rows:
        fit = fitted.fit
        block = new_texts.block(may_turn=False)
        names = fit.space.text.documents.names if fit.space.text else []
        has_header = fit.table.has_header and holds_names(block.grid.cells[0], names[:1])
        table, outline = block.read(has_header or None, is_prose=True)
        labels = fit.predict(table)
        return outline.filled(
            table, ["Cluster", "Name"], [labels, np.array(["", *fit.names], object)[labels]]
        )

    return _shown(choices, lambda rest: _text_fit(texts, k, stop_words, rest), placed)


@worksheet_function
def tune(data: Data, values: Values = NOTHING) -> Rows:
    """A row for each run of a sweep over k, m, dimensions or map sizes, with its indices. The last
    column marks the best."""

    def tuned(show: str, rest: Pairs) -> Rows:
        given = dict(rest)
        header, decimal = (
            checked_header(given.pop("header", None)),
            checked_decimal(given.pop("decimal", None)),
        )
        _refuse_model(given.items())
        sweep = Sweep.checked(given)
        tuning = Tuning(data.block().read(header, decimal, sweep.is_text)[0], sweep)
        return (
            sentences([tuning.reason, *tuning.notes])
            if show == "notes"
            else rows_from(tuning.columns)
        )

    return _explained(values, ("rows", "notes"), tuned)


def _fit(data: Argument, kind: type[Settings], pairs: Pairs) -> Fitted:
    return fitted_as(data, Request.checked(pairs, kind))


def _text_fit(texts: Argument, k: Argument, stop_words: Argument, rest: Pairs) -> Fitted:
    words = [
        str(cell)
        for row in stop_words.rows
        for cell in map(known_cell, row)
        if cell not in (None, "")
    ]
    _refuse_model(rest)
    return _fit(texts, TextSettings, [("k", k.single("k")), ("stop_words", words or None), *rest])


def _refuse_model(pairs: Pairs) -> None:
    """A workbook must not be able to make Python fetch what it names, or open a folder."""
    if any(name == "model" for name, _ in pairs):
        raise InputError("A formula cannot name a model. Set XL_KMEANS_MODEL, and restart Excel.")


def _explained(
    options: Argument, views: tuple[str, ...], make: Callable[[str, Pairs], Rows]
) -> Rows:
    pairs = list(option_pairs(options))
    show = one_of(*views)(
        "show", next((value for name, value in pairs if name == "show"), views[0])
    )
    try:
        with as_input_errors("A formula"):
            return make(show, [pair for pair in pairs if pair[0] != "show"])
    except InputError as fault:
        if show != "notes" or isinstance(fault, UnstoredValueError):
            raise
        return sentences([str(fault)])


def _shown(
    options: Argument, fit: Callable[[Pairs], Fitted], own: Callable[[Fitted], Rows] | None = None
) -> Rows:
    def make(show: str, rest: Pairs) -> Rows:
        fitted = fit(rest)
        rows = (own or _by_row)(fitted) if show in ("rows", "notes") else []
        return rows if show == "rows" else _VIEWS[show](fitted.fit)

    return _explained(options, ("rows", *_VIEWS), make)


def _by_row(fitted: Fitted) -> Rows:
    fit, outline, _ = fitted
    columns: dict[str, Any] = {} if isinstance(fit, MapClustering) else {"Cluster": fit.labels}
    if fit.space.text:
        columns |= {
            "Name": np.array(["", *fit.names], object)[fit.labels],
            "Rank": fit.themes.ranks,
        }
    own = fit.row_columns
    columns = {**own, **columns} if isinstance(fit, MapClustering) else {**columns, **own}
    return outline.filled(fit.table, list(columns), list(columns.values()))


def _centroids(fit: Clustering) -> Rows:
    if fit.space.text:
        raise InputError("Texts have terms, not centroids. Use show=clusters.")
    return padded(
        [["Cluster", *fit.columns], *([at, *row] for at, row in enumerate(fit.centroid_rows, 1))]
    )


def _map(fit: Clustering) -> Rows:
    if not isinstance(fit, MapClustering):
        raise InputError("show=map is for a self-organising map.")
    return list(fit.hits.tolist())


def _indices(fit: Clustering) -> Rows:
    found = {"m": fit.m} if isinstance(fit, FuzzyClustering) else {}
    found |= {each.name: each.value for each in fit.indices} | {
        "Silhouette": fit.silhouette.overall
    }
    found |= fit.comparison.scores if fit.comparison else {}
    return padded(list(map(list, found.items())))


_VIEWS: dict[str, Callable[[Clustering], Rows]] = {
    "clusters": lambda fit: rows_from(
        {"Cluster": list(range(1, fit.k + 1)), **fit.profile.columns}
    ),
    "centroids": _centroids,
    "indices": _indices,
    "map": _map,
    "notes": lambda fit: sentences([fit.finding, *fit.notes]),
}
