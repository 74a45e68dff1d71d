"""The Tuning sheet: every run of a sweep, and a chart of each index."""

from collections import defaultdict
from typing import Any

import numpy as np

from xl_kmeans.analysis.formats import rounded_format
from xl_kmeans.analysis.tuning import Tuned
from xl_kmeans.draft import Page
from xl_kmeans.report import layout, theme
from xl_kmeans.report.charts import MOST_BARS, Axis, Bars, Scatter, hidden_points, marker
from xl_kmeans.report.declaration import Sheets, sheet
from xl_kmeans.report.layout import LEFT
from xl_kmeans.sheet_names import Report
from xl_kmeans.tables.addresses import Area, cell_address
from xl_kmeans.wording import text_width

_TOP, _CHART_ROWS, _CHART_COLUMNS, _WIDTH = 3, 15, 5, 14
_ALONG = {"k": "k", "dimensions": "Dimensions", "m": "m", "shape": "Units"}
_HEADERS = {
    "method": "Method",
    "reduce": "Reduction",
    "dimensions": "Dimensions",
    "k": "Clusters (k)",
    "m": "Fuzziness (m)",
    "shape": "Map shape",
}


@sheet(Report.TUNING)
def write_tuning(page: Page, tuning: Tuned, sheets: Sheets) -> None:
    found, names = tuning.columns, tuning.index_names
    right = max(len(found), 2 * _CHART_COLUMNS)
    subject = layout.subject(tuning.space.table, len(tuning.space.measures.values))
    layout.begin(page, [_WIDTH] * right, f"The best settings for {subject}", tuning.reason)
    columns: list[layout.Column] = []
    for place, (name, values) in enumerate(found.items(), LEFT):
        style = theme.centred("General")
        if name in names:
            values = np.where(np.isfinite(values), values, np.nan).tolist()
            shown = rounded_format(np.append(values, 0))
            page.set_width(place, max(_WIDTH, shown.width))
            style = theme.figures(shown.code)
        elif name in tuning.varied:
            values = [run.spoken(name) for run in tuning.runs]
            page.set_width(place, max(_WIDTH, *(text_width(str(v)) + 2 for v in values)))
        cells = [None if each == "" else each for each in values]
        columns.append((_HEADERS.get(name, name), cells, style))
    # The first two charts go above the table, which can be long.
    end = layout.table(page, _TOP + _CHART_ROWS + 1, columns)
    body = Area(end - len(tuning.runs), LEFT, end - 1, len(found))
    theme.highlight(page, body, f'${cell_address(body.top, body.right)}="Best"', theme.HIGHLIGHT)
    row = layout.notes(page, end + 1, right, sheets.notes)
    names = [name for name in names if np.isfinite(found[name]).any()]
    tops = [_TOP, *range(row, row + _CHART_ROWS * ((len(names) - 1) // 2), _CHART_ROWS)]
    page.hide_from(max(row, tops[-1] + _CHART_ROWS) + 1)
    for at, name in enumerate(names):
        left = LEFT + at % 2 * _CHART_COLUMNS
        area = Area(tops[at // 2], left, tops[at // 2] + _CHART_ROWS - 1, left + _CHART_COLUMNS - 1)
        _draw(page, area, tuning, name, np.array(found[name], float))


def _draw(page: Page, area: Area, tuning: Tuned, name: str, values: Any) -> None:
    """Chart an index against the first numeric setting, with a line for each mix of the rest."""
    runs, best = tuning.runs, tuning.best_place
    drawn = np.flatnonzero(np.isfinite(values)).tolist()
    along = next(
        (e for e in _ALONG if e in tuning.varied and all(runs[at].value(e) for at in drawn)), None
    )
    others = [each for each in tuning.varied if each != along]
    labels = [run.described(others) for run in runs]
    if along is None:
        drawn = drawn[:MOST_BARS]
        axis = Axis(name, np.append(values, 0))
        colours = [theme.symbol_of(2).colour if at == best else theme.NAVY for at in drawn]
        Bars(page, area, name, [labels[at] for at in drawn], axis).add(name, values[drawn], colours)
        return
    places = {
        at: (np.prod(list(map(float, str(runs[at].value(along)).split("x")))), values[at])
        for at in drawn
    }
    across = np.array([each[0] for each in places.values()])
    x = Axis(_ALONG[along], across, whole_steps=along != "m")
    chart, lines = Scatter(page, area, name, x, Axis(name, values)), defaultdict(list)
    for at in drawn:
        lines[labels[at]].append(places[at])
    are_named = 1 < len(lines) <= 12
    for number, (label, points) in enumerate(lines.items(), 1):
        symbol = theme.symbol_of(number)
        plotted = hidden_points(page, np.array(sorted(points)))
        dots = marker(symbol.marker, 6, symbol.colour)
        chart.add(label or name, plotted, dots, line=(symbol.colour, 1.5), in_legend=are_named)
    if best in places:
        point = hidden_points(page, np.array([places[best]]))
        diamond = marker("diamond", 12, theme.INK)
        chart.add(f"Best by {tuning.deciding_index}", point, diamond, in_legend=True)
    if best in places or are_named:
        chart.show_legend()
