"""Where a printout turns the page, so that no chart is cut in two."""

from openpyxl.worksheet.pagebreak import Break, RowBreak

from xl_kmeans.draft import Page
from xl_kmeans.report.theme import ROW_HEIGHT

# In points: A4 on its side, within the margins. Letter holds more rows, so the breaks suit it too.
_PAPER_WIDTH, _PAPER_HEIGHT = 784, 523
_POINTS_PER_CHARACTER = 5.25
_FILLED = 0.95
"""Fonts and printers differ, and the spreadsheet must not find a page too long."""


def keep_charts_whole(page: Page) -> None:
    """Set every break, for the widths and heights that the page has now."""
    merged = page.sheet.merged_cells.ranges
    right = max([*(area.right for area in page.chart_areas), *(e.max_col - 1 for e in merged)])
    width = _POINTS_PER_CHARACTER * sum(map(page.width, range(right + 1)))
    room = _FILLED * _PAPER_HEIGHT * max(1, width / _PAPER_WIDTH)
    tied = {row for area in page.chart_areas for row in range(area.top + 1, area.bottom + 1)}
    tied |= {row for each in merged for row in range(each.min_row, each.max_row)}
    tied |= {row + 1 for row in page.heading_rows}
    openings = page.heading_rows | {area.top for area in page.chart_areas}

    page.sheet.row_breaks = RowBreak()
    top, last = 0, max(tied)
    while (end := _first_row_beyond(page, top, room)) <= last:
        free = [row for row in range(top + 1, end + 1) if row not in tied]
        sections = [row for row in free if row in openings and 2 * row > top + end]
        top = max(sections or free or [end])
        page.sheet.row_breaks.append(Break(top))


def _first_row_beyond(page: Page, top: int, room: float) -> int:
    row = top
    while (room := room - page.heights.get(row, ROW_HEIGHT)) >= 0:
        row += 1
    return max(row, top + 1)
