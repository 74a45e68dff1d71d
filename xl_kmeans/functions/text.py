"""The worksheet functions for free text."""

from typing import Annotated

from xl_kmeans.functions.arguments import (
    NOTHING,
    Argument,
    Rows,
    known_cell,
    padded,
)
from xl_kmeans.functions.declaration import worksheet_function
from xl_kmeans.functions.fits import Fitted, fitted_as
from xl_kmeans.functions.requests import K, refuse_encoder
from xl_kmeans.functions.understanding import names_by_row
from xl_kmeans.functions.views import Choices, shown
from xl_kmeans.method_settings import TextSettings
from xl_kmeans.options import Pairs, Request
from xl_kmeans.settings import whole_number
from xl_kmeans.tables.table import holds_names

Texts = Annotated[Argument, "A column of texts, or a table whose columns of free text are joined."]
NewTexts = Annotated[Argument, "The texts to place among the themes, in one or more columns."]
StopWords = Annotated[
    Argument, 'More words and phrases to ignore: "capstone, Acme Ltd", or a range.'
]
Example = Annotated[Argument, "A text, or the number of a row among the texts, from 1."]
Count = Annotated[Argument, "How many texts to list. Left out: 5."]


@worksheet_function
def text(
    texts: Texts, k: K = NOTHING, stop_words: StopWords = NOTHING, choices: Choices = NOTHING
) -> Rows:
    """Themes in free text. For each row, lined up with the texts: its cluster, that cluster's name,
    and its rank there, from 1 for the most typical."""
    return shown(choices, lambda rest: _text_fit(texts, k, stop_words, rest))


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

    return shown(choices, lambda rest: _text_fit(texts, k, stop_words, rest), listing)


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
        table, outline = block.read(has_header or None, is_free_text=True)
        labels = fit.predict(table)
        return outline.filled(table, ["Cluster", "Name"], [labels, names_by_row(fit.names, labels)])

    return shown(choices, lambda rest: _text_fit(texts, k, stop_words, rest), placed)


def _text_fit(texts: Argument, k: Argument, stop_words: Argument, rest: Pairs) -> Fitted:
    words = [
        str(cell)
        for row in stop_words.rows
        for cell in map(known_cell, row)
        if cell not in (None, "")
    ]
    refuse_encoder(rest)
    given = [("k", k.single("k")), ("stop_words", words or None), *rest]
    return fitted_as(texts, Request.checked(given, TextSettings))
