"""The foot of the Summary sheet: the measures of fit, and the settings."""

from dataclasses import replace
from importlib.metadata import version
from typing import Any

import numpy as np

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.draft import Page
from xl_kmeans.report import layout, theme
from xl_kmeans.report.formats import distance_units, rounded_format
from xl_kmeans.report.layout import LEFT
from xl_kmeans.report.theme import PARAGRAPH
from xl_kmeans.tables.addresses import Area

_SILHOUETTE = "Near 1 for distinct clusters; near 0 where rows are as close to the next one."
_SCALES = {
    "standard": "each column is turned into z-scores, so that all count alike",
    "none": "columns keep their own units",
    "minmax": "each column runs from 0 to 1",
    "robust": "each column is measured from its median, in interquartile ranges",
    "log": "signed logarithms, then z-scores; the averages shown are of your own numbers",
}

Entry = tuple[str, Any, str, str]
"""A label, a value, the value's number format and what it means."""


def write_entries(page: Page, row: int, right: int, fit: Clustering, label_columns: int = 2) -> int:
    for heading, entries in (("Fit", _measures_of_fit(fit)), ("Settings", _settings(fit))):
        row = (
            _write(page, layout.heading(page, row, heading), right, entries, LEFT + label_columns)
            + 1
        )
    return row


def _measures_of_fit(fit: Clustering) -> list[Entry]:
    units = f"in {distance_units(fit)}"
    squares, distances = (
        rounded_format(np.array([total]), digits=4).code for total in (fit.sse, fit.dissimilarity)
    )
    return [
        (
            "Variance explained",
            fit.variance_explained,
            "0.0%",
            "The share of all variation that lies between clusters (R²).",
        ),
        (
            "Sum of squares",
            fit.sse,
            squares,
            f"Squared distances from rows to their centroids, {units} (SSE, inertia).",
        ),
        (
            "Dissimilarity",
            fit.dissimilarity,
            distances,
            f"The same distances, not squared, {units}.",
        ),
        *(
            (name, value, rounded_format(np.array([value])).code, meaning)
            for name, value, meaning in fit.indices
            if np.isfinite(value)
        ),
        *[
            ("Silhouette", fit.silhouette.overall, "0.00", _SILHOUETTE)
            for _ in range(fit.k > 1 and not fit.keeps_order)
        ],
    ]


def _settings(fit: Clustering) -> list[Entry]:
    """Plain cells that say how to get this result again."""
    settings, source = fit.settings, fit.table.source
    values = settings.in_use()
    values["columns"] = ", ".join(fit.columns)
    meanings = {"scale": _SCALES[settings.scale].capitalize() + "."}
    if fit.space.is_line and settings.scale in ("standard", "log"):
        meanings["scale"] = "A single column is not standardised."
    if text := fit.space.text:
        values["columns"], values["dimensions"] = ", ".join(text.documents.names), len(fit.columns)
        values["language"] = text.documents.corpus.vocabulary.language
    elif settings.start is None and fit.has_free_centres:
        values["start"] = "not given"
    elif settings.start is None:
        values["start"] = "not given"
        is_exact = fit.space.is_line
        meanings["start"] = (
            "The proven best clustering of one column."
            if is_exact
            else "The best clustering that the search found."
        )
    elif fit.moves:
        values["start"] = fit.moves.model.origin
    elif settings.has_given_centres:
        values["start"] = "; ".join(
            ", ".join(v if isinstance(v, str) else f"{v:.15g}" for v in row)
            for row in fit.space.as_cells(fit.steps.start)
        )
    elif not fit.has_free_centres:
        meanings["start"] = "Textbook K-means (Lloyd's algorithm) from this start."
    if not isinstance(settings.weights, str | int):
        values["weights"] = "none" if settings.weights is None else "one number a row"
    if not isinstance(settings.classes, str | int | None):
        values["classes"] = "one value a row"
    for name, joint in (("shape", "x"), ("stop_words", ", ")):
        if name in values:
            values[name] = joint.join(map(str, values[name] or ())) or None
    origin = (
        {"File": source.path.name, "Sheet": source.sheet, "Range": source.area.address()}
        if source
        else {}
    )
    made = {"Data hash": fit.fingerprint, "Made by": f"xl-kmeans {version('xl-kmeans')}"}
    meanings["Data hash"] = "Changes when any clustered number does."
    entries = {**origin, "k": fit.k, **values, **made}
    return [
        (name, value, "General", meanings.get(name, ""))
        for name, value in entries.items()
        if value is not None
    ]


def _write(page: Page, top: int, right: int, entries: list[Entry], place: int) -> int:
    quiet = replace(PARAGRAPH, colour=theme.GREY, wrap=False)
    for row, (label, value, number_format, meaning) in enumerate(entries, top):
        page.put(row, LEFT, label, quiet)
        if isinstance(value, str) and not meaning:
            theme.paragraph(page, Area(row, place, row, right), value, PARAGRAPH)
        else:
            page.put(row, place, value, replace(PARAGRAPH, number_format=number_format))
            page.merge(Area(row, place, row, place + 2))
        if meaning:
            page.put(row, place + 3, meaning, quiet)
    return top + len(entries)
