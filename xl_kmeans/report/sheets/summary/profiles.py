"""What sets each cluster apart, and the bar charts of columns and silhouettes."""

import numpy as np

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.draft import Page
from xl_kmeans.report import layout, theme
from xl_kmeans.report.charts import MOST_BARS, Axis, Bars
from xl_kmeans.report.layout import LEFT, WORDS_HEADER
from xl_kmeans.report.theme import HEADER, WHOLE, figures
from xl_kmeans.tables.addresses import Area
from xl_kmeans.wording import brief_names

BAR_ROWS = 15
_MOST_COLUMNS = 12


def write_profiles(page: Page, top: int, right: int, fit: Clustering) -> int:
    top, profile = layout.heading(page, top, "What sets each cluster apart"), fit.profile
    spans = {
        profile.sentence_title: (LEFT + 2, right - 5, profile.sentences),
        "Most typical row": (right - 4, right - 3, profile.typical_names),
    }
    first = layout.cluster_rows(page, top, fit.names, [])
    for title, (left, last, texts) in spans.items():
        layout.words(page, Area(top, left, top, last), title, WORDS_HEADER)
        for row, text in enumerate(texts, first):
            layout.words(page, Area(row, left, row, last), text)
    apart = fit.centre_distances + np.diag(np.full(fit.k, np.inf))
    columns = (
        ("Silhouette", fit.silhouette.by_cluster, "0.00"),
        ("Nearest", apart.argmin(axis=1) + 1, '"cluster "0'),
        ("Outliers", np.bincount(fit.labels[fit.outliers], minlength=fit.k + 1)[1:], WHOLE),
    )
    for place, (title, values, code) in enumerate(columns, right - 2):
        page.put(top, place, title, HEADER)
        page.put_down(first, place, values, figures(code))
    return first + fit.k + 1


def draw_bars(page: Page, top: int, gap: int, right: int, fit: Clustering) -> None:
    area, shares = Area(top, LEFT, top + BAR_ROWS - 1, gap - 1), fit.variance_explained_by_column
    if len(fit.space.shown_columns) > 1:
        best = np.argsort(-shares, kind="stable")[:_MOST_COLUMNS]
        brief = brief_names(fit.columns, 36)
        labels = [brief[at] for at in best]
        axis = Axis("Variance explained by the clusters", shares, is_share=True, in_percent=True)
        bars = Bars(page, area, "Columns that separate the clusters most", labels, axis)
        bars.add("Variance explained", shares[best], theme.NAVY)
        area = area._replace(left=gap + 1, right=right)
    if not fit.space.shown_columns:
        area = area._replace(right=right)
    means, labels = fit.silhouette.by_cluster[:MOST_BARS], layout.cluster_labels(fit.names)
    axis = Axis("Mean silhouette", np.append(means, [0, 0.95]), is_share=not (means < 0).any())
    title = "How distinct each cluster is"
    if fit.k > MOST_BARS:
        title += f" (the first {MOST_BARS})"
    bars = Bars(page, area, title, labels[:MOST_BARS], axis)
    bars.add("Silhouette", means, layout.cluster_colours(len(means)))
