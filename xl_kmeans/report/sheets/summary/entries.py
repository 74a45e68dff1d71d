"""The foot of the Summary sheet: the measures of fit, and the settings."""

from dataclasses import replace
from importlib.metadata import version
from typing import Any

import numpy as np

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.formats import distance_units, rounded_format
from xl_kmeans.draft import Page
from xl_kmeans.report import layout, theme
from xl_kmeans.report.layout import LEFT
from xl_kmeans.report.theme import PARAGRAPH
from xl_kmeans.tables.addresses import Area
from xl_kmeans.wording import brief_names, listed

_SILHOUETTE = "Near 1 for distinct clusters; near 0 where rows are as close to the next one."
_MOST_TAMED_NAMED = 40
_LOGARITHMS = (
    "The rows were clustered on the logarithms of their numbers (scale=log), so ratios count "
    "rather than differences. The centroids are shown in your own units."
)
_SCALES = {
    "auto": "each column is turned into z-scores, since none has a long tail or a wild value",
    "standard": "each column is turned into z-scores, so that all count alike",
    "none": "columns keep their own units",
    "minmax": "each column runs from 0 to 1",
    "robust": "each column is measured from its median, in interquartile ranges",
    "log": "signed logarithms, then z-scores; the averages shown are of your own numbers",
    "rows": "each row is taken about its own mean; the averages shown are of your own numbers",
}

Entry = tuple[str, Any, str, str]
"""A label, a value, the value's number format and what it means."""


def write_entries(page: Page, row: int, right: int, fit: Clustering, label_columns: int = 2) -> int:
    for heading, entries in (("Fit", _measures_of_fit(fit)), ("Settings", _settings(fit))):
        row = layout.heading(page, row, heading)
        row = _write(page, row, right, entries, LEFT + label_columns) + 1
    return row


def mention_logarithms(page: Page, right: int, fit: Clustering) -> None:
    """Say under the finding that logarithms or caps were used, since no figure shows it."""
    if fit.space.scaling.method == "log":
        layout.aside(page, 2, right, _LOGARITHMS)
        return
    treatments, names = fit.space.scaling.treatments, brief_names(fit.columns, 20)
    tamed = [names[at] for at, each in treatments.items() if each.is_nonlinear]
    if tamed:
        remark = f"Extreme values in {listed(tamed, 3)} were tamed (see the notes)."
        layout.aside(page, 2, right, f"{remark} The centroids are in your own units.")


def _measures_of_fit(fit: Clustering) -> list[Entry]:
    units = f"in {distance_units(fit)}"
    explained = "The share of all variation that lies between clusters (R²)."
    squared = f"Squared distances from rows to their centroids, {units} (SSE, inertia)."
    unsquared = f"The same distances, not squared, {units}."
    entries: list[Entry] = [
        ("Variance explained", fit.variance_explained, "0.0%", explained),
        _rounded("Sum of squares", fit.sse, squared, digits=4),
        _rounded("Dissimilarity", fit.dissimilarity, unsquared, digits=4),
        *(_rounded(*index, digits=3) for index in fit.indices if np.isfinite(index.value)),
    ]
    if fit.k > 1 and not fit.settings.grid:
        entries.append(("Silhouette", fit.silhouette.overall, "0.00", _SILHOUETTE))
    return entries


def _rounded(label: str, value: float, meaning: str, digits: int) -> Entry:
    return label, value, rounded_format(np.array([value]), digits).code, meaning


def _settings(fit: Clustering) -> list[Entry]:
    """Return the entries that say how to get this result again."""
    settings, source = fit.settings, fit.table.source
    values: dict[str, Any] = settings.in_use() | fit.space.settled | {"k": fit.k, "plan": None}
    meanings = {"scale": _SCALES[settings.scale].capitalize() + "."}
    if fit.space.is_one_measure and settings.scale in ("auto", "standard", "log"):
        meanings["scale"] = "A single column is not standardised."
    if fit.space.scaling.treatments:
        meanings["scale"] = "Z-scores, after taming the columns that are listed below."
    if settings.importance is not None:
        values["importance"] = str(settings.importance)
    if "start" in values:
        values["start"], meanings["start"] = _start(fit)
    if not isinstance(settings.weights, str | int):
        values["weights"] = "none" if settings.weights is None else "one number a row"
    if not isinstance(settings.classes, str | int | None):
        values["classes"] = "one value a row"
    for name, joint in (("shape", "x"), ("stop_words", ", "), ("exclude", ", ")):
        if name in values:
            values[name] = joint.join(map(str, values[name] or ())) or None
    origin = {}
    if source:
        origin = {"File": source.path.name, "Sheet": source.sheet, "Range": source.area.address()}
    made = {
        "Data hash": fit.space.measures.fingerprint,
        "Made by": f"xl-kmeans {version('xl-kmeans')}",
    }
    meanings["Data hash"] = "Changes when any clustered number does."
    entries = {**origin, "k": fit.k, **values, **_tamed_columns(fit), **made}
    return [
        (name, value, "General", meanings.get(name, ""))
        for name, value in entries.items()
        if value is not None
    ]


def _tamed_columns(fit: Clustering) -> dict[str, str]:
    """Return the names of the columns that had each kind of treatment."""
    names: dict[str, list[str]] = {}
    for at, treatment in fit.space.scaling.treatments.items():
        for kind in treatment.kinds:
            names.setdefault(kind.capitalize(), []).append(fit.space.names[at])
    return {kind: listed(each, _MOST_TAMED_NAMED) for kind, each in names.items()}


def _start(fit: Clustering) -> tuple[str, str]:
    """Return how the start is shown, and what it means."""
    settings, is_kmeans = fit.settings, not fit.method.has_free_centres
    if fit.moves:
        return fit.moves.model.origin, ""
    if settings.has_given_centres:
        centres = (
            ", ".join(cell if isinstance(cell, str) else f"{cell:.15g}" for cell in row)
            for row in fit.space.as_cells(fit.steps.start)
        )
        return "; ".join(centres), ""
    if not is_kmeans:
        return settings.start or "not given", ""
    if settings.start:
        return settings.start, "Textbook K-means (Lloyd's algorithm) from this start."
    if fit.space.is_one_measure:
        return "not given", "The proven best clustering of one column."
    return "not given", "The best clustering that the search found."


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
