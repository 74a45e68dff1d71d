"""The sheet of clusters against known classes."""

import numpy as np

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.draft import Page
from xl_kmeans.report import layout
from xl_kmeans.report.cross_table import CHART_ROWS, begin_crossed, draw_counts, write_counts
from xl_kmeans.report.declaration import Sheets, sheet
from xl_kmeans.sheet_names import Report
from xl_kmeans.wording import first_words

_MEANINGS = (
    "The share of rows in their cluster's commonest class. It grows with k.",
    "1 if the same pairs of rows are together in both, and 0 for no more than chance.",
    "How much the cluster tells of the class, from 0 to 1.",
)


@sheet(Report.COMPARISON)
def write_comparison(page: Page, fit: Clustering, _sheets: Sheets) -> None:
    comparison, names = fit.comparison, fit.names
    assert comparison is not None
    counts = comparison.counts_by_number(fit.k)
    # Each class goes by the cluster that has most of it, so that a match runs down the diagonal.
    order = np.lexsort((-counts.max(axis=0), counts.argmax(axis=0)))
    classes, counts = [comparison.classes[at] for at in order], counts[:, order]
    title = f"Clusters against {first_words(comparison.subject, 80)}"
    right = begin_crossed(page, names, classes, title, comparison.finding)
    scores = zip(comparison.scores, comparison.scores.values(), _MEANINGS, strict=True)
    chart = layout.scores(page, 3, right, list(scores)) + 1
    top = layout.heading(page, chart + CHART_ROWS + 1, "Rows of each class")
    row = write_counts(page, top, names, classes, counts)
    page.hide_from(layout.notes(page, row, right, comparison.notes))
    draw_counts(page, chart, right, "The classes in each cluster", names, classes, counts)
