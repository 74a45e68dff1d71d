"""The Memberships sheet of a fuzzy clustering: how sure the rows are, and which sit between."""

import numpy as np

from xl_kmeans.analysis.fuzzy import FuzzyClustering
from xl_kmeans.draft import Page
from xl_kmeans.report import layout, theme
from xl_kmeans.report.charts import Axis, Bars
from xl_kmeans.report.layout import LEFT, WORDS
from xl_kmeans.report.theme import PERCENT, centred, figures
from xl_kmeans.tables.addresses import Area
from xl_kmeans.tables.identity import names_of_rows

_LAST, _CHART, _CHART_ROWS, _MOST_LISTED = 6, 8, 18, 200


def write_memberships(page: Page, fit: FuzzyClustering) -> None:
    layout.begin(page, [8, 28, 10, 13, 10, 13, 2, 66], "How sure the memberships are", fit.finding)
    top = layout.heading(
        page, layout.scores(page, 3, _CHART, fit.indices) + 1, "Rows between two clusters"
    )
    first, second = fit.two_memberships
    rows = np.flatnonzero(fit.between)
    shown = rows[np.argsort((first[rows] / second[rows]).round(9), kind="stable")][
        :_MOST_LISTED
    ].tolist()
    text = "Their second membership is at least two thirds of their first."
    if len(shown) < len(rows):
        text += f" These are the closest {len(shown)}; the Rows sheet marks them all."
    row = layout.aside(page, top, _LAST, text + " There are none." * (not shown))
    if shown:
        columns: list[layout.Column] = [
            ("Row", list(map(fit.table.row_number, shown)), centred("0")),
            ("Who", names_of_rows(fit.table, shown), WORDS),
            ("Cluster", fit.labels[shown], centred("0")),
            ("Membership", first[shown], figures(PERCENT)),
            ("Next", fit.next_nearest[shown], centred("0")),
            ("Membership", second[shown], figures(PERCENT)),
        ]
        row = layout.table(page, row, columns)
        for column in (LEFT + 2, LEFT + 4):
            theme.colour_by_cluster(page, Area(row - len(shown), column, row - 1, column), fit.k)
    page.hide_from(max(row, top + _CHART_ROWS) + 1)
    counts = np.histogram(first[fit.labels > 0].clip(0, 1), 10, (0, 1))[0][::-1].astype(float)
    labels = [f"{low}% to {low + 10}%" for low in range(90, -1, -10)]
    area = layout.chart_area(page, top - 1, _CHART, _CHART, _CHART_ROWS)
    axis = Axis("Rows", np.append(counts, 0), whole_steps=True)
    Bars(page, area, "Each row's largest membership", labels, axis).add("Rows", counts, theme.NAVY)
