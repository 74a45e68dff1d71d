"""The Memberships sheet of a fuzzy clustering: how sure the rows are, and which sit between."""

import numpy as np

from xl_kmeans.analysis.methods.fuzzy import FuzzyFit
from xl_kmeans.draft import Page
from xl_kmeans.report import layout, theme
from xl_kmeans.report.charts import Axis, Bars
from xl_kmeans.report.declaration import Sheets, sheet
from xl_kmeans.report.layout import CLUSTER_NUMBER
from xl_kmeans.report.theme import PERCENT, centred
from xl_kmeans.sheet_names import Report
from xl_kmeans.wording import counted, percent

_LAST, _CHART, _CHART_ROWS = 6, 8, 18


@sheet(Report.MEMBERSHIPS)
def write_memberships(page: Page, fit: FuzzyFit, _sheets: Sheets) -> None:
    widths = [8, 28, 10, 14, 10, 14, 2, 66]
    layout.begin(page, widths, "How sure the memberships are", _finding(fit))
    row = layout.scores(page, 3, _CHART, fit.indices)
    top = layout.heading(page, row + 1, "Rows between two clusters")
    first, second = fit.two_memberships
    rows = np.flatnonzero(fit.between)
    closest = np.argsort((first[rows] / second[rows]).round(9), kind="stable")
    shown = rows[closest[: layout.MOST_LISTED]].tolist()
    text = "Their second membership is at least two thirds of their first."
    if len(shown) < len(rows):
        text += f" These are the closest {len(shown)}; the Rows sheet marks them all."
    row = layout.aside(page, top, _LAST, text if shown else f"{text} There are none.")
    if shown:
        columns: list[layout.Column] = [
            ("Cluster", fit.labels[shown], CLUSTER_NUMBER),
            ("Largest membership", first[shown], centred(PERCENT)),
            ("Next cluster", fit.next_nearest[shown], CLUSTER_NUMBER),
            ("Second membership", second[shown], centred(PERCENT)),
        ]
        row = layout.listed_rows(page, row, fit.space, shown, columns, fit.k)
    page.hide_from(max(row, top + _CHART_ROWS) + 1)
    counts = np.histogram(first[fit.labels > 0].clip(0, 1), 10, (0, 1))[0][::-1].astype(float)
    labels = [f"{low}% to {low + 10}%" for low in range(90, -1, -10)]
    area = layout.chart_area(page, top - 1, _CHART, _CHART, _CHART_ROWS)
    axis = Axis("Rows", np.append(counts, 0), whole_steps=True)
    Bars(page, area, "Each row's largest membership", labels, axis).add("Rows", counts, theme.NAVY)


def _finding(fit: FuzzyFit) -> str:
    largest, between = fit.two_memberships[0][fit.labels > 0], int(np.sum(fit.between))
    some = f"{between:,} of the {counted(len(largest), 'row')}" if between else "No row"
    return (
        f"{some} {'sit' if between > 1 else 'sits'} between two clusters. The typical row has "
        f"{percent(float(np.median(largest)))} of its membership in its own cluster."
    )
