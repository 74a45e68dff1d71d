"""What every result can do: say what it found, as text, as JSON and as sheets."""

import html
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from xl_kmeans.sheet_names import Listing, OfRun, Report
from xl_kmeans.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd

FilePath = str | PathLike[str]
Overview = dict[str, list[str]]
"""A short table as text, by columns."""

MOST_CLUSTERS_SHOWN = 20


class Sheet(NamedTuple):
    name: OfRun | Report | Listing
    subject: Any
    """The result that its writer is given."""


class Result(ABC):
    output: Path | None = None
    """The file that a call on a workbook wrote."""

    @property
    @abstractmethod
    def finding(self) -> str:
        """What was found, in a sentence or two."""

    @property
    @abstractmethod
    def notes(self) -> list[str]:
        """What was left out and why, and anything else that a reader should know."""

    @abstractmethod
    def sheet_list(self) -> list[Sheet]:
        """Return the sheets that report it, in the order of their tabs."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """Return the fields of the command's JSON, but for the notes. Arrays stand for lists."""

    def to_excel(
        self, path: FilePath, template: FilePath | None = None, overwrite: bool = False
    ) -> Path:
        """Write the result sheets: alone, or added to a copy of the template workbook."""
        # By name, because the code that writes sheets is slow to load, and stands on this.
        save = resolve_name("xl_kmeans.api.files:save_result")
        return cast(Path, save(self, self._files_read(), path, template, overwrite))

    def __str__(self) -> str:
        return "\n".join([self.finding, "", *aligned(self._overview()), *self._afterword()])

    def _repr_html_(self) -> str:
        def line(cells: Iterable[str], tag: str) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(c)}</{tag}>" for c in cells) + "</tr>"

        columns = self._overview()
        body = "".join(line(row, "td") for row in zip(*columns.values(), strict=True))
        notes = "".join(f"<li>{html.escape(note)}</li>" for note in self.notes)
        table = f"<table>{line(columns, 'th')}{body}</table>"
        return f"<p>{html.escape(self.finding)}</p>{table}<ul>{notes}</ul>"

    @abstractmethod
    def _overview(self) -> Overview:
        """Return the table that is printed under the finding."""

    def _afterword(self) -> list[str]:
        """Return the lines that are printed under the table."""
        return []

    @abstractmethod
    def _files_read(self) -> list[Path | None]:
        """Return the files that must not be written over. The table's own comes first."""


def file_of(table: Table) -> Path | None:
    return table.source.path if table.source else None


def cluster_overview(sizes: Iterable[int], more: Overview, names: list[str]) -> Overview:
    """Return a line for each of the first clusters: its number, its rows, more, and its name."""
    rows = [f"{size:,}" for size in sizes]
    columns = {"Cluster": list(map(str, range(1, len(rows) + 1))), "Rows": rows, **more}
    return {
        title: cells[:MOST_CLUSTERS_SHOWN] for title, cells in (columns | {"Name": names}).items()
    }


def aligned(columns: Overview) -> list[str]:
    """Return the lines of a table, with figures to the right and any names to the left."""
    from rich.cells import cell_len

    padded = []
    for title, cells in columns.items():
        texts, width = [title, *cells], max(map(cell_len, [title, *cells]))
        padded.append(
            texts if title == "Name" else [" " * (width - cell_len(t)) + t for t in texts]
        )
    return list(map("  ".join, zip(*padded, strict=True)))


def records(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def attributes(result: object, *names: str) -> dict[str, Any]:
    return {name: getattr(result, name) for name in names}


def row_frame(table: Table, columns: Mapping[str, Any]) -> "pd.DataFrame":
    """Return each row's results as a DataFrame, with the index of the input."""
    import pandas as pd

    return pd.DataFrame(dict(columns), table.index)
