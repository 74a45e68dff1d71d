"""Themes in free text: the result of any method, with what only texts have."""

from dataclasses import replace
from functools import cache, cached_property
from typing import Any, cast

import numpy as np

from xl_kmeans.analysis.clustering import Clustering, RowColumns
from xl_kmeans.analysis.fitting import fit_space, result_class
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.analysis.reuse.placing import names_by_row
from xl_kmeans.analysis.text.space import Documents, TextSpace, text_space, themes_in
from xl_kmeans.analysis.text.themes import Likeness, Themes
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.progress import announce
from xl_kmeans.settings import RowSettings
from xl_kmeans.settings.checks import whole_number
from xl_kmeans.settings.text import TextSettings
from xl_kmeans.sheet_names import Report
from xl_kmeans.tables.scope import in_scope
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import counted, percent


class TextFit(Clustering):
    """A clustering of texts. Each is also of its method's class, such as FuzzyFit."""

    space: TextSpace
    _can_be_stored = False

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank, (type(self).__bases__[1],), vars(self)

    @property
    def finding(self) -> str:
        if self.settings.grid:
            return super().finding
        rows, largest = int(self.sizes.sum()), int(np.argmax(self.sizes))
        return (
            f"The {counted(rows, 'text')} {'falls' if rows == 1 else 'fall'} into "
            f'{counted(self.k, "theme")}. The largest is "{self.names[largest]}", with '
            f"{percent(self.sizes[largest] / rows)} of them.{self._more_finding()}"
        )

    @cached_property
    def profile(self) -> Themes:
        return Themes(self, self.space.embedding)

    @property
    def themes(self) -> Themes:
        return self.profile

    @property
    def terms(self) -> list[list[str]]:
        """The telling terms of each cluster, the most telling first."""
        return [list(each) for each in self.themes.terms]

    def similar(self, row: int | str, n: int = 5) -> list[int]:
        """Return the places, from 0, of the n texts most like a row's text, or like a new one."""
        return [each.row for each in self.recommend(row, n)]

    def recommend(self, row: int | str, n: int = 5) -> list[Likeness]:
        """Return the same texts as similar does, each with its similarity and its words."""
        count = whole_number(1, 1_000_000)("n", n)
        if isinstance(row, str):
            return self.themes.like(row, int(self.predict([row])[0]), count)
        place = whole_number(0, len(self.labels) - 1)("row", row)
        return self.themes.like(place, int(self.labels[place]), count)

    @cached_property
    def influences(self) -> list[str]:
        return []

    @cached_property
    def model(self) -> Model:
        return replace(super().model, read_texts=self.space.new_rows)

    def row_columns(self, is_brief: bool = False) -> RowColumns:
        columns, names = super().row_columns(is_brief), names_by_row(self.names, self.labels)
        if not is_brief:
            return {**columns, "Rank": self.themes.ranks, "Cluster name": names}
        first = {"Cluster": self.labels} if "Cluster" in columns else columns
        return {**first, "Name": names, "Rank": self.themes.ranks, **columns}

    def to_dict(self) -> dict[str, Any]:
        own = {"columns": self.space.documents.names, "terms": self.terms}
        return super().to_dict() | own | {"ranks": self.themes.ranks}

    def _own_sheets(self) -> list[Report]:
        return [Report.THEMES, *super()._own_sheets()]

    def _sorting_keys(self) -> Floats:
        """The dimensions mean nothing to a reader, so the largest theme comes first."""
        sizes = np.bincount(self._members, self.space.points.weights, self.k)
        return np.column_stack([-sizes, super()._sorting_keys()])

    def _text_bytes(self) -> int:
        return 6 * super()._text_bytes()  # they are also joined, and counted

    def _new_table(self, new_rows: Any, rows: RowSettings) -> Table:
        return self.space.new_rows(new_rows, rows)


def fit_texts(table: Table, settings: TextSettings) -> TextFit:
    settings = settings.completed()
    documents = Documents.of(in_scope(table, settings), settings)
    return fit_text_space(text_space(documents, settings), settings)


def fit_text_space(space: TextSpace, settings: TextSettings) -> TextFit:
    settings = replace(settings, k=settings.k or themes_in(space, settings))
    announce("Clustering")
    return cast(TextFit, fit_space(space, settings, _of_texts(result_class(settings))))


@cache
def _of_texts(kind: type[Clustering]) -> type[TextFit]:
    """Return the class for texts that one method has clustered."""
    noun = kind.method.noun if kind.method.noun == "unit" else "theme"
    return type("TextFit", (TextFit, kind), {"method": kind.method._replace(noun=noun)})


def _blank(kind: type[Clustering]) -> TextFit:
    return object.__new__(_of_texts(kind))
