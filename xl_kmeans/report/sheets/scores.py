"""The sheet that sums up new rows scored with a model."""

import numpy as np

from xl_kmeans.analysis.reuse.scoring import Scores
from xl_kmeans.draft import Page
from xl_kmeans.report import layout, theme
from xl_kmeans.report.charts import MOST_BARS, Axis, Bars
from xl_kmeans.report.declaration import Sheets, sheet
from xl_kmeans.report.theme import PERCENT, WHOLE, figures
from xl_kmeans.sheet_names import Report

_TOP, _CHART, _CHART_ROWS = 3, 8, 18


@sheet(Report.SCORES)
def write_scores(page: Page, scoring: Scores, sheets: Sheets) -> None:
    model, rows = scoring.model, int(scoring.sizes.sum())
    widths = [8, layout.name_width(model.names), 10, 9, 14, 10, 2, 78]
    title = f"Clusters for {layout.subject(scoring.table, rows)}"
    layout.begin(page, widths, title, scoring.finding)
    now, before = scoring.sizes / max(1, rows), model.sizes / model.sizes.sum()
    outliers = np.bincount(scoring.labels[scoring.outliers], minlength=model.k + 1)[1:]
    columns: list[layout.Column] = [
        ("Rows", scoring.sizes, figures(WHOLE)),
        ("Share", now, figures(PERCENT)),
        ("In the model", before, figures(PERCENT)),
        ("Outliers", outliers, figures(WHOLE)),
    ]
    row = max(layout.cluster_table(page, _TOP, model.names, columns), _TOP + _CHART_ROWS) + 1
    columns_used = "the texts" if scoring.table.derived else layout.columns_named(model.columns)
    said = f"Scored on {columns_used}. The model's centres and scaling are unchanged."
    page.hide_from(layout.notes(page, row, _CHART, [*sheets.notes, said]))

    area = layout.chart_area(page, _TOP, _CHART, _CHART, _CHART_ROWS)
    shown = np.sort(np.argsort(-np.maximum(now, before), kind="stable")[:MOST_BARS])
    labels = [layout.cluster_labels(model.names)[at] for at in shown]
    axis = Axis("Share of the rows", np.concatenate([[0], now, before]), in_percent=True)
    bars = Bars(page, area, "The new rows beside the model's", labels, axis)
    bars.add("In the model", before[shown], theme.FAINT)
    bars.add("New rows", now[shown], theme.NAVY)
    bars.show_legend()
