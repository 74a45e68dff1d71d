"""The set of sheets that reports a clustering."""

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.projection import Projection
from xl_kmeans.draft import Draft
from xl_kmeans.progress import announce
from xl_kmeans.report.animation import write_animation
from xl_kmeans.report.rows import write_rows
from xl_kmeans.report.summary import write_summary
from xl_kmeans.sheet_names import SheetNames


def draft_report(fit: Clustering, names: SheetNames, notes: list[str]) -> Draft:
    announce("Laying out the result sheets")
    draft, projection = Draft(), Projection(fit)
    summary, rows, animation = map(draft.add_page, names)
    write_rows(rows, fit)
    write_summary(summary, projection, notes)
    write_animation(animation, projection)
    return draft
