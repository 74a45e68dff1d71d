"""The parts that the sheets for presenting have in common. Each returns the next free row."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from xl_kmeans.analysis.measuring.space import Space
from xl_kmeans.draft import Page, Style
from xl_kmeans.report import theme
from xl_kmeans.tables.addresses import Area
from xl_kmeans.tables.identity import titled_names
from xl_kmeans.tables.table import Table
from xl_kmeans.wording import counted, first_words, listed, shortened, text_width

LEFT = 1
"""The first column is a margin."""
MOST_LISTED = 200
WORDS = replace(theme.BODY, align="left", indent=1, wrap=True)
WORDS_HEADER = replace(theme.LEFT_HEADER, indent=1)
CLUSTER_NUMBER = theme.centred("0")

Column = tuple[str, Sequence[Any] | NDArray[Any], Style]


def begin(page: Page, widths: Sequence[float], title: str, finding: str) -> None:
    theme.set_up_for_presenting(page)
    for column, width in enumerate(widths, LEFT):
        page.set_width(column, width)
    page.put(0, LEFT, title, theme.TITLE)
    page.set_height(0, 32)
    theme.paragraph(page, Area(1, LEFT, 1, len(widths)), finding, theme.FINDING)


def subject(table: Table, rows: int) -> str:
    return shortened(table.source.path.name, 50) if table.source else counted(rows, "row")


def columns_named(names: list[str]) -> str:
    """Return the columns' names if they fit on about a line, and otherwise their count."""
    text = listed(names, 8)
    return text if len(text) <= 120 else counted(len(names), "column")


def heading(page: Page, row: int, text: str) -> int:
    page.put(row, LEFT, text, theme.HEADING)
    page.set_height(row, 20)
    page.heading_rows.add(row)
    return row + 1


def aside(page: Page, row: int, right: int, text: str) -> int:
    theme.paragraph(page, Area(row, LEFT, row, right), text, theme.ASIDE)
    return row + 1


def notes(page: Page, top: int, right: int, lines: list[str], title: str = "Notes") -> int:
    if not lines:
        return top
    for row, line in enumerate(lines, heading(page, top, title)):
        theme.paragraph(page, Area(row, LEFT, row, right), line, theme.PARAGRAPH)
    return top + len(lines) + 2


def scores(page: Page, top: int, right: int, entries: Sequence[tuple[str, float, str]]) -> int:
    """Write a row for each entry: a name, a figure and what it means."""
    for row, (name, score, meaning) in enumerate(entries, top):
        words(page, Area(row, LEFT, row, LEFT + 1), name)
        code = "0.000" if abs(score) < 1_000 else "#,##0" if abs(score) < 1e6 else "0.0E+00"
        style = replace(theme.figures(code), bold=True)
        page.put(row, LEFT + 2, score if math.isfinite(score) else None, style)
        words(page, Area(row, LEFT + 3, row, right), meaning, replace(WORDS, colour=theme.GREY))
    return top + len(entries)


def name_width(names: Sequence[str]) -> float:
    return min(48, max(20, *(text_width(name) + 3 for name in names)))


def words(page: Page, area: Area, text: str, style: Style = WORDS) -> None:
    """Write wrapped text across some cells of a table's row, with the line under each."""
    theme.paragraph(page, area, text, style)
    for column in range(area.left + 1, area.right + 1):
        page.put(area.top, column, None, style)


def cluster_rows(page: Page, top: int, names: list[str], headers: list[tuple[str, Style]]) -> int:
    """Write a table's header and each cluster's number and name. Return the first's row."""
    ours = [("Cluster", theme.CENTRED_HEADER), ("Name", WORDS_HEADER)]
    first = theme.header_row(page, top, LEFT, [*ours, *headers])
    for at, name in enumerate(names):
        page.put(first + at, LEFT, at + 1, theme.badge(at + 1, len(names)))
        words(page, Area(first + at, LEFT + 1, first + at, LEFT + 1), name)
    return first


def cluster_table(page: Page, top: int, names: list[str], columns: list[Column]) -> int:
    first = cluster_rows(page, top, names, _headers(columns))
    _fill(page, first, LEFT + 2, columns)
    return first + len(names)


def table(page: Page, top: int, columns: list[Column]) -> int:
    first = theme.header_row(page, top, LEFT, _headers(columns))
    _fill(page, first, LEFT, columns)
    return first + len(columns[0][1])


def who(space: Space, rows: list[int]) -> Column:
    """Return a column of the rows' names, titled as the column that they come from."""
    title, names = titled_names(space.table, rows, space.measures.plan)
    return first_words(title or "Who", 40), names, WORDS


def listed_rows(
    page: Page, top: int, space: Space, rows: list[int], columns: list[Column], k: int
) -> int:
    """List some rows of the source. A CLUSTER_NUMBER column gets the clusters' colours."""
    numbers = ("Source row", list(map(space.table.row_number, rows)), theme.centred("0"))
    below = table(page, top, [numbers, who(space, rows), *columns])
    for place, (_, _, style) in enumerate(columns, LEFT + 2):
        if style is CLUSTER_NUMBER:
            theme.colour_by_cluster(page, Area(below - len(rows), place, below - 1, place), k)
    return below


def _headers(columns: list[Column]) -> list[tuple[str, Style]]:
    return [
        (title, replace(theme.HEADER, align=style.align, indent=style.indent))
        for title, _, style in columns
    ]


def _fill(page: Page, top: int, left: int, columns: list[Column]) -> None:
    for place, (_, values, style) in enumerate(columns, left):
        if style.wrap:
            for row, text in enumerate(values, top):
                words(page, Area(row, place, row, place), text, style)
        else:
            page.put_down(top, place, values, style)


def chart_area(page: Page, top: int, left: int, right: int, rows: int) -> Area:
    """Return an area as tall as so many plain rows, allowing for taller rows in it."""
    bottom, height = top - 1, 0.0
    while height < (rows - 0.5) * theme.ROW_HEIGHT:
        bottom += 1
        height += page.heights.get(bottom, theme.ROW_HEIGHT)
    return Area(top, left, bottom, right)


def cluster_labels(names: list[str]) -> list[str]:
    """Return each cluster's number and short name, for the axis of a chart."""
    short = (first_words(name, 48) for name in names)
    return [f"{number}. {name}" for number, name in enumerate(short, 1)]


def cluster_colours(k: int) -> list[str]:
    return [theme.symbol_of(number).colour for number in range(1, k + 1)]
