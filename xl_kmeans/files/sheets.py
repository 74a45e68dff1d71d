"""What the reader needs of a workbook, whether it is a file or open in a spreadsheet."""

from abc import ABC, abstractmethod
from pathlib import Path

from xl_kmeans.errors import InputError
from xl_kmeans.files.names import NamedRange
from xl_kmeans.tables.addresses import SHEET_COLUMNS, SHEET_ROWS, Area
from xl_kmeans.tables.grid import Grid
from xl_kmeans.wording import listed, quoted

WHOLE_SHEET = Area(0, 0, SHEET_ROWS - 1, SHEET_COLUMNS - 1)


class Sheets(ABC):
    path: Path
    sheets: list[str]
    visible_sheets: list[str]

    @abstractmethod
    def named_ranges(self) -> list[NamedRange]:
        """Return the workbook's Excel tables and defined names."""

    @abstractmethod
    def tables(self, sheet: str) -> list[NamedRange]:
        """Return the Excel tables on a sheet."""

    @abstractmethod
    def grid(self, sheet: str, area: Area = WHOLE_SHEET) -> Grid:
        """Return the used cells within an area."""

    def sheet_called(self, name: str) -> str:
        for tidy in (str, lambda text: text.strip().casefold()):
            for sheet in self.sheets:
                if tidy(sheet) == tidy(name):
                    return sheet
        raise InputError(
            f"{self.path.name} has no worksheet called {quoted(name)}. "
            f"It has {listed([quoted(sheet) for sheet in self.sheets], most=20)}."
        )
