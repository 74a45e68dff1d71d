"""The worksheet functions for free text."""

from typing import Annotated

from xl_kmeans.analysis.reuse.placing import names_by_row
from xl_kmeans.catalogue.text import ANALYSIS as TEXT
from xl_kmeans.functions.arguments import NOTHING, Argument, known_cell, padded
from xl_kmeans.functions.declaration import Answer, Options, worksheet_function
from xl_kmeans.functions.fits import Fitted, fitted_as
from xl_kmeans.functions.requests import K
from xl_kmeans.functions.views import with_views
from xl_kmeans.settings.checks import whole_number
from xl_kmeans.settings.options import Pairs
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
    texts: Texts, k: K = NOTHING, stop_words: StopWords = NOTHING, options: Options = ()
) -> Answer:
    """Themes in free text. For each row, lined up with the texts: its cluster, that cluster's name,
    and its rank there, from 1 for the most typical. show can be clusters or indices."""
    return with_views(_text_fit(texts, k, stop_words, options))


@worksheet_function
def similar(
    texts: Texts,
    example: Example,
    count: Count = NOTHING,
    k: K = NOTHING,
    stop_words: StopWords = NOTHING,
    options: Options = (),
) -> Answer:
    """More like this one: the nearest texts in its cluster, each with its row number among the
    texts and its similarity, up to 1."""
    fitted, like = _text_fit(texts, k, stop_words, options), example.single("example")
    if not isinstance(like, str):
        like = whole_number(1, len(fitted.fit.labels))("example", like) - 1
    most = count.single("count")
    most = 5 if most is None else whole_number(1, 10_000)("count", most)
    found = ([row + 1, *rest] for row, *rest in fitted.fit.recommend(like, most))
    return with_views(fitted, padded([["Row", "Similarity", "Text"], *found]))


@worksheet_function
def text_predict(
    new_texts: NewTexts,
    texts: Texts,
    k: K = NOTHING,
    stop_words: StopWords = NOTHING,
    options: Options = (),
) -> Answer:
    """The nearest theme, and its name, for each new text. The themes do not change."""
    fitted, block = _text_fit(texts, k, stop_words, options), new_texts.block(may_turn=False)
    fit = fitted.fit
    has_header = fit.table.has_header and holds_names(
        block.grid.cells[0], fit.space.documents.names[:1]
    )
    table, outline = block.read(has_header or None, is_free_text=True)
    labels = fit.predict(table)
    rows = outline.filled(table, ["Cluster", "Name"], [labels, names_by_row(fit.names, labels)])
    return with_views(fitted, rows)


def _text_fit(texts: Argument, k: Argument, stop_words: Argument, options: Pairs) -> Fitted:
    words = [
        str(cell)
        for row in stop_words.rows
        for cell in map(known_cell, row)
        if cell not in (None, "")
    ]
    pairs = [("k", k.single("k")), ("stop_words", words or None), *options]
    return fitted_as(TEXT, texts, pairs)
