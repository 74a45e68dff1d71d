"""A table's texts as a Space, so that every method and sheet can work on them."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from xl_kmeans.analysis.choosing.refits import quick_fit
from xl_kmeans.analysis.choosing.sample import Sample, silhouette_and_dunn
from xl_kmeans.analysis.measuring.space import Space, build_space
from xl_kmeans.analysis.text.corpus import Corpus, Embedding
from xl_kmeans.analysis.text.non_answers import NonAnswers
from xl_kmeans.engine.distance import nearest
from xl_kmeans.engine.randomness import Branch, new_stream
from xl_kmeans.errors import InputError
from xl_kmeans.settings import RowSettings, Settings
from xl_kmeans.settings.text import TextSettings
from xl_kmeans.tables.cells import Mask
from xl_kmeans.tables.free_text import column_texts, free_text_table
from xl_kmeans.tables.measures import require_stored, select_measures
from xl_kmeans.tables.planning.plan import Plan
from xl_kmeans.tables.planning.planner import make_plan
from xl_kmeans.tables.planning.texts import free_text_columns
from xl_kmeans.tables.scope import in_scope
from xl_kmeans.tables.table import Table, distinct_names
from xl_kmeans.wording import counted, listed, quoted

_MOST_THEMES, _ROWS_FOR_THEMES = 30, 2_000


class Answers(NamedTuple):
    """What each row says."""

    texts: list[str]
    """Its cells, joined, less those that say nothing."""
    set_aside: list[str]
    """Its first non-answer, if it has nothing else; or else an empty text."""

    @classmethod
    def of(cls, columns: list[list[str]], questions: list[NonAnswers]) -> "Answers":
        empty = [each.among(cells) for each, cells in zip(questions, columns, strict=True)]
        texts, set_aside = [], []
        for row in zip(*columns, strict=True):
            said = (cell for cell, its in zip(row, empty, strict=True) if cell and cell not in its)
            texts.append("\n".join(said))
            set_aside.append("" if texts[-1] else next(filter(None, row), ""))
        return cls(texts, set_aside)


@dataclass(frozen=True, eq=False)
class Documents:
    table: Table
    """As the user gave it."""
    plan: Plan
    columns: list[int]
    questions: list[NonAnswers]
    """For each of the columns."""
    answers: Answers
    corpus: Corpus

    @classmethod
    def of(cls, table: Table, settings: TextSettings) -> "Documents":
        plan = make_plan(table, settings)
        columns = list(plan.clustered)
        cells = _cells(table, columns)
        questions = list(map(NonAnswers, cells))
        answers = Answers.of(cells, questions)
        if any(answers.set_aside) and not any(answers.texts):
            raise InputError(
                "There is nothing to cluster: the only answers are those that say nothing, such "
                f"as {_commonest(answers.set_aside)}."
            )
        return cls(table, plan, columns, questions, answers, Corpus(answers.texts, settings))

    @property
    def names(self) -> list[str]:
        return [self.table.names[column] for column in self.columns]


@dataclass(frozen=True, eq=False)
class TextSpace(Space):
    """Its columns are the dimensions of the texts."""

    documents: Documents
    embedding: Embedding

    row_noun = "text"

    @property
    def shown_columns(self) -> range:
        return range(0)

    @property
    def settled(self) -> dict[str, Any]:
        return {
            "columns": ", ".join(self.documents.names),
            "dimensions": len(self.names),
            "language": self.documents.corpus.vocabulary.language,
        }

    def _has_only(self, distinct: int) -> str:
        return (
            f"the texts fall in only {counted(distinct, 'distinct place')}. Texts with the same "
            "telling words share one, and so may others if there are too few dimensions."
        )

    def new_rows(self, new_texts: Any, rows: RowSettings) -> Table:
        """Return new texts as rows of this space. Their columns are matched by name, or found."""
        table = free_text_table([new_texts] if isinstance(new_texts, str) else new_texts)
        table = in_scope(table, rows, self.documents.names)
        documents = self.documents
        asked = zip(map(table.named, documents.names), documents.questions, strict=True)
        questions = {column: question for column, question in asked if column is not None}
        if not (questions and table.has_header):
            columns = [0] if len(table.names) == 1 else free_text_columns(table, set())
            questions = dict(zip(columns, cycle(documents.questions)))
        answers = Answers.of(_cells(table, list(questions)), list(questions.values()))
        vectors = self.embedding.of_new(answers.texts)
        return _with_vectors(table, vectors, answers, documents.table.names)


def text_space(documents: Documents, settings: TextSettings) -> TextSpace:
    table, corpus = documents.table, documents.corpus
    embedding = corpus.embedding(dimensions_for(settings), settings.reduce)
    blank = np.full((1, embedding.vectors.shape[1]), np.nan)
    vectors = np.vstack([embedding.vectors, blank])[corpus.place_of_row]
    extended = _with_vectors(table, vectors, documents.answers, table.names)
    if len(table.names) > 1 and settings.columns is None:
        extended.notes.insert(0, f"Read the text in {listed(documents.names)}.")
    extended.notes.extend(corpus.vocabulary.notes)
    plain = Settings(scale="none", weights=settings.weights)
    space = build_space(extended, select_measures(extended, plain, documents.plan), plain)
    return TextSpace(**vars(space), documents=documents, embedding=embedding)


def themes_in(space: Space, settings: Settings) -> int:
    """Themes shade into each other, with no gaps for choose_k to find, so silhouettes choose."""
    stream = new_stream(settings.seed, Branch.THEME_COUNT)
    sample = Sample.of(space).thinned(_ROWS_FOR_THEMES, stream)
    points, scores = sample.points, {1: -1.0}
    most = min(_MOST_THEMES, len(points), max(2, math.ceil(math.sqrt(sample.rows))))
    for k in range(2, most + 1):
        labels = nearest(points, quick_fit(points, k, stream).centres)
        scores[k] = float(np.nan_to_num(silhouette_and_dunn(sample, labels)[0]))
    best = max(scores.values())
    k = next(k for k, score in scores.items() if score >= best - 0.05 * abs(best))
    space.notes.append(
        f"k = {k} was chosen: of those up to {most}, the smallest with nearly the best silhouette."
    )
    return k


def dimensions_for(settings: TextSettings) -> int:
    if settings.dimensions or settings.k is None:
        return settings.dimensions or 40
    return int(np.clip(round(1.6 * settings.k), 20, 150))


def _cells(table: Table, columns: list[int]) -> list[list[str]]:
    for column in columns:
        require_stored(table, column)
    return [column_texts(table, column) for column in columns]


def _with_vectors(table: Table, vectors: Any, answers: Answers, beside: list[str]) -> Table:
    """With a further column for each dimension, whose names do not clash with those beside."""
    count, notes = vectors.shape[1], list(table.notes)
    wanted = [*beside, *(f"Text dimension {at + 1}" for at in range(count))]
    is_blank = np.isnan(vectors[:, 0])
    is_empty = np.array([not text for text in answers.texts], bool)
    is_aside = np.array(list(map(bool, answers.set_aside)), bool)
    is_data = True if table.not_data is None else ~table.not_data
    remarks = (
        (is_empty & ~is_aside & is_data, "Left out {} with no text: row {}."),
        (is_blank & ~is_empty, "Left out {} with no word to go by: row {}."),
        (
            ~is_blank & ~vectors.any(axis=1),
            "The cluster says little about {} whose words are all rare: row {}.",
        ),
    )
    notes += [_about(table, rows, remark) for rows, remark in remarks if rows.any()]
    if is_aside.any():
        notes.append(
            f"Set aside {counted(int(is_aside.sum()), 'non-answer')}, such as "
            f"{_commonest(answers.set_aside)}: row {_row_numbers(table, is_aside)}."
        )
    last = table.sheet_column(len(table.names) - 1)
    return replace(
        table,
        names=[*table.names, *distinct_names(wanted, range(len(wanted)))[len(beside) :]],
        numbers=np.hstack([table.numbers, vectors]),
        sheet_columns=np.array(
            [*map(table.sheet_column, range(len(table.names))), *range(last + 1, last + 1 + count)]
        ),
        not_data=is_blank,
        notes=notes,
        derived=count,
    )


def _about(table: Table, marked: Mask, remark: str) -> str:
    return remark.format(counted(int(marked.sum()), "row"), _row_numbers(table, marked))


def _row_numbers(table: Table, marked: Mask) -> str:
    rows = np.flatnonzero(marked)
    return listed([str(table.row_number(row)) for row in rows[:12]], total=len(rows))


def _commonest(answers: list[str]) -> str:
    """List the three commonest, in quotes."""
    uses = Counter(sorted(filter(None, answers)))
    return listed([quoted(answer) for answer, _ in uses.most_common(3)])
