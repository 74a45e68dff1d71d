"""The sheet of cut-offs: the grades' bands, a chart of the marks, and the rows to look at again."""

from dataclasses import replace

import numpy as np

from xl_kmeans.analysis.formats import as_percent, exact_format, rounded_format
from xl_kmeans.analysis.grading import Grades
from xl_kmeans.draft import Page, Style
from xl_kmeans.report import layout, theme
from xl_kmeans.report.charts import Axis, Scatter, hidden_points, marker
from xl_kmeans.report.declaration import Sheets, sheet
from xl_kmeans.report.layout import LEFT, MOST_LISTED
from xl_kmeans.report.theme import HEADER, HEADING, LEFT_HEADER, PERCENT, WHOLE, figures
from xl_kmeans.sheet_names import Report
from xl_kmeans.tables.addresses import Area
from xl_kmeans.wording import first_words, text_width

_TOP, _CHART, _RIGHT = 3, 8, 14
_CHART_ROWS, _MOST_DRAWN = 20, 2_000


@sheet(Report.CUTOFFS)
def write_cutoffs(page: Page, grading: Grades, sheets: Sheets) -> None:
    longest = max(text_width(band.grade) for band in grading.bands)
    widths = [22, max(15, longest + 2), 15, 13, max(18, longest + 12), max(14, longest + 4), 2]
    widths += [12] * (_RIGHT + 1 - _CHART)
    finding = f"{grading.finding} No other cut-offs make the marks within each grade more alike."
    layout.begin(page, widths, f"Grades for {first_words(grading.column, 80)}", finding)
    row = _write_bands(page, grading) + 1
    row = max(_write_doubts(page, row, grading), _TOP + _CHART_ROWS + 1) + 1
    page.hide_from(layout.notes(page, row, _RIGHT, sheets.notes))
    _draw(page, grading)


def _badge(grading: Grades, grade: str) -> Style:
    place = [band.grade for band in grading.bands].index(grade) + 1
    return replace(theme.badge(place, 1), number_format="General")


def _mark_format(grading: Grades, is_exact: bool = True) -> Style:
    shown = exact_format if is_exact else rounded_format
    if grading.space.holds_percentages(0):
        return figures(as_percent(shown(100 * grading.marks)).code)
    return figures(shown(grading.marks).code)


def _write_bands(page: Page, grading: Grades) -> int:
    titles = ["Lowest mark", "Highest mark", "Average", "Rows", "Share"]
    headers = [("Grade", theme.CENTRED_HEADER), *((title, HEADER) for title in titles)]
    first = theme.header_row(page, _TOP, LEFT, headers)
    total, exact = sum(band.rows for band in grading.bands), _mark_format(grading)
    styles = [replace(exact, bold=True), exact, _mark_format(grading, is_exact=False)]
    for row, band in enumerate(grading.bands, first):
        page.put(row, LEFT, band.grade, _badge(grading, band.grade))
        cells = band.lowest, band.highest, band.mean, band.rows, band.rows / total
        pairs = zip(cells, [*styles, figures(WHOLE), figures(PERCENT)], strict=True)
        for column, (cell, style) in enumerate(pairs, LEFT + 1):
            page.put(row, column, cell, style)
    return first + len(grading.bands)


def _write_doubts(page: Page, top: int, grading: Grades) -> int:
    marks, grades = grading.marks, grading.grades
    near, could_be = grading.near_boundary, grading.could_be
    rows = [row for row in np.argsort(-marks, kind="stable").tolist() if near[row] or could_be[row]]
    page.put(top, LEFT, "Worth a second look", HEADING)
    text = (
        f"Near a boundary: within {grading.margin:g} of a mark in the next grade. Could be: the "
        "grade that it would get if one of the other marks were left out."
    )
    if len(rows) > MOST_LISTED:
        text += f" These are the first {MOST_LISTED} of {len(rows):,}; the graded rows show all."
    if not rows:
        return layout.aside(page, top + 1, _CHART - 2, f"{text} There is no one.")
    layout.aside(page, top + 1, _CHART - 2, text)
    title, names, _ = layout.who(grading.space, rows[:MOST_LISTED])
    headers = [(title, LEFT_HEADER), ("Grade", theme.CENTRED_HEADER), ("Mark", HEADER)]
    headers += [("Source row", HEADER), ("Near a boundary", HEADER), ("Could be", HEADER)]
    first, exact = theme.header_row(page, top + 2, LEFT, headers), _mark_format(grading)
    for line, row in enumerate(rows[:MOST_LISTED], first):
        cells = [
            (names[line - first] or None, theme.BODY),
            (grades[row], _badge(grading, grades[row])),
            (marks[row], exact),
            (grading.space.table.row_number(row), figures("0")),
            *((each[row] or None, figures("General")) for each in (near, could_be)),
        ]
        for column, (cell, style) in enumerate(cells, LEFT):
            page.put(line, column, cell, style)
    return first + min(len(rows), MOST_LISTED)


def _draw(page: Page, grading: Grades) -> None:
    """Draw the marks by rank, with a line at each cut-off."""
    marks = np.sort(grading.marks[~np.isnan(grading.marks)])[::-1]
    ranks = np.arange(1.0, len(marks) + 1)
    x = Axis("Rank", np.append(0, ranks), whole_steps=True)
    area = Area(_TOP, _CHART, _TOP + _CHART_ROWS, _RIGHT)
    y = Axis(first_words(grading.column, 56), marks)
    chart = Scatter(page, area, "Marks and cut-offs", x, y)
    for place, band in enumerate(grading.bands, 1):
        symbol = theme.symbol_of(place)
        if band is not grading.bands[-1]:
            ends = np.array([[0, band.lowest], [len(marks), band.lowest]])
            chart.add("Cut-off", hidden_points(page, ends), line=(symbol.colour, 1))
        inside = np.flatnonzero((marks >= band.lowest) & (marks <= band.highest))
        drawn = inside[:: len(marks) // _MOST_DRAWN + 1]
        dots = marker(symbol.marker, 7 if len(marks) < 200 else 4, symbol.colour)
        places = np.column_stack([ranks[drawn], marks[drawn]])
        chart.add(band.grade, hidden_points(page, places), dots, in_legend=True)
    chart.show_legend()
