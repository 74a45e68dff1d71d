"""What a command prints."""

import json
import math
import sys
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, NamedTuple

from xl_kmeans.wording import counted, listed, percent, printable, shortened

if TYPE_CHECKING:
    from xl_kmeans import Calculation, Grades, KChoice, Scores, Trust, Tuned
    from xl_kmeans.analysis.clustering import Clustering
    from xl_kmeans.analysis.text.themes import Likeness
    from xl_kmeans.api.results import AnyFit, Reported

_MOST_ROWS_SHOWN, _MOST_COLUMNS_SHOWN = 20, 6


class Printed(NamedTuple):
    result: "Reported"
    lines: list[str]
    fields: dict[str, Any]
    """For --json. Arrays may stand for lists."""


def show(printed: Printed, as_json: bool) -> None:
    result = printed.result
    if as_json:
        fields = {**printed.fields, "notes": result.notes, "output": str(result.output)}
        print(json.dumps(_plain(fields)))
    else:
        for line in [*printed.lines, "", *result.notes, f"Wrote {result.output}"]:
            print(printable(line))


def of_fit(fit: "AnyFit") -> Printed:
    from xl_kmeans.analysis.methods.fuzzy import FuzzyClustering
    from xl_kmeans.analysis.methods.maps import MapClustering
    from xl_kmeans.report.formats import centre_columns

    columns = _clusters(fit.sizes)
    for each in centre_columns(fit, _MOST_COLUMNS_SHOWN):
        cells = each.cells(fit.centres[:, each.at])
        columns[shortened(each.name, 20) + " " * (each.name in columns)] = [
            each.format.text(cell) for cell in cells
        ]
    lines = [fit.finding, "", *_aligned(columns, fit.names)]
    if isinstance(fit, MapClustering):
        grid = {str(at): [f"{size:,}" for size in each] for at, each in enumerate(fit.hits.T)}
        lines[2:] = ["Rows in each unit:", *_aligned(grid, most=fit.k)[1:]]
    elif fit.k > _MOST_ROWS_SHOWN or len(columns) - 2 < len(fit.columns) * (not fit.space.text):
        lines.append("The Summary sheet has every cluster and column.")
    lines += [""] * bool(fit.indices) + [f"{name}: {value:.4g}" for name, value, _ in fit.indices]
    source = fit.table.source
    fields = {
        "k": fit.k,
        "labels": fit.labels,
        "centroids": fit.centroid_rows,
        "columns": fit.columns,
        "sizes": fit.sizes,
        "names": fit.names,
        "sse": fit.sse,
        "variance_explained": fit.variance_explained,
        "silhouette": fit.silhouette.overall,
        "profile": _records(fit.profile.columns),
        "converged": fit.converged,
        "sheet": source and source.sheet,
        "range": source and source.area.address(),
    }
    if fit.space.text:
        fields |= {
            "columns": fit.space.text.documents.names,
            "terms": fit.terms,
            "ranks": fit.themes.ranks,
        }
    own: tuple[str, ...] = ()
    if isinstance(fit, FuzzyClustering):
        own = (
            "m",
            "memberships",
            "between",
            "partition_coefficient",
            "modified_partition_coefficient",
            "fukuyama_sugeno",
            "xie_beni",
        )
    if isinstance(fit, MapClustering):
        own = "shape", "positions", "quantization_error", "topographic_error"
    fields |= {name: getattr(fit, name) for name in own}
    if fit.moves:
        fields["before"] = fit.moves.before
    return _with_comparison(Printed(fit, lines, fields), fit)


def add_similar(printed: Printed, fit: "Clustering", found: list["Likeness"]) -> None:
    rows = [(fit.table.row_number(each.row), each.similarity, each.text) for each in found]
    printed.fields["similar"] = [
        dict(zip(("row", "similarity", "text"), row, strict=True)) for row in rows
    ]
    printed.lines.extend(
        [
            "",
            *(
                f"Row {row} ({alike:.2f}): {shortened(text, 90, tail=0)}"
                for row, alike, text in rows
            ),
        ]
    )


def add_new_texts(printed: Printed, scores: "Scores") -> None:
    printed.fields["new"] = {"labels": scores.labels, "output": str(scores.output)}
    printed.lines.extend(["", scores.finding, *scores.notes, f"Wrote {scores.output}"])


def of_tuning(tuned: "Tuned") -> Printed:
    names = [*tuned.varied, *tuned.index_names[:3], "Verdict"]
    columns = {
        name: [
            f"{each:.4g}" if isinstance(each, float) else str(each or "")
            for each in tuned.columns[name]
        ]
        for name in names
    }
    fields = {"best": tuned.best, "reason": tuned.reason, "table": _records(tuned.columns)}
    return Printed(tuned, [tuned.reason, "", *_aligned(columns, most=len(tuned.runs))], fields)


def of_trust(trust: "Trust") -> Printed:
    fit, stability = trust.fit, trust.resampled
    columns = _clusters(fit.sizes)
    columns |= {"Stability": [f"{s:.2f}" for s in stability.scores], "Verdict": stability.verdicts}
    lines = [trust.finding, "", *_aligned(columns, fit.names), "", trust.restarted.finding]
    fields = {
        "k": fit.k,
        "labels": fit.labels,
        "stability": _records(trust.stability_columns),
        "endings": _records(trust.ending_columns),
        "influences": trust.influences,
    }
    return _with_comparison(Printed(trust, [*lines, *trust.influences], fields), fit)


def of_scores(scores: "Scores") -> Printed:
    columns = _clusters(scores.sizes)
    columns["Share"] = [percent(size / max(1, scores.sizes.sum())) for size in scores.sizes]
    names = "k", "labels", "names", "sizes", "distances", "next_nearest", "outliers"
    fields = {name: getattr(scores, name) for name in names} | {"columns": scores.model.columns}
    return Printed(scores, [scores.finding, "", *_aligned(columns, scores.names)], fields)


def of_choice(choice: "KChoice") -> Printed:
    curves = {"curve": choice.curve, "noise_curve": choice.noise_curve}
    fields = {
        "k": choice.k,
        "runner_up": choice.runner_up,
        "reason": choice.reason,
        "agreement": choice.agreement,
        "picks": choice.picks,
        "table": _records({"k": range(1, choice.tried + 1), **choice.measures}),
        **{
            name: {"area": c.area, "nearest_corner": c.nearest_corner, "slope_one": c.slope_one}
            for name, c in curves.items()
        },
        "columns": choice.space.names,
    }
    picks = {"Measure": list(choice.picks), "Picks k": list(map(str, choice.picks.values()))}
    return Printed(choice, [choice.reason, choice.agreement, "", *_aligned(picks)], fields)


def of_grades(grading: "Grades") -> Printed:
    bands = grading.bands
    fields = {
        "grades": grading.grades,
        "cutoffs": {band.grade: band.lowest for band in bands},
        "near_boundary": grading.near_boundary,
        "could_be": grading.could_be,
        "column": grading.column,
        "sse": grading.sse,
    }
    columns = {
        "Grade": [band.grade for band in bands],
        "From": [f"{band.lowest:g}" for band in bands],
        "To": [f"{band.highest:g}" for band in bands],
        "Rows": [f"{band.rows:,}" for band in bands],
    }
    return Printed(grading, [grading.finding, "", *_aligned(columns, most=len(bands))], fields)


def print_calculation(calculation: "Calculation", as_json: bool) -> None:
    if as_json:
        print(json.dumps(asdict(calculation), default=str))
        return
    for cell, problem in calculation.problems.items():
        print(printable(f"{cell}: {problem}"), file=sys.stderr)
    results = [f"{cell} ({cells})" for cell, cells in calculation.results.items()]
    places = f": {listed(results)}" if results else ""
    print(printable(f"Stored the results of {counted(len(results), 'formula')}{places}."))
    if calculation.marked:
        print(f"Marked {counted(calculation.marked, 'dependent formula')} for recalculation.")
    print(printable(f"Wrote {calculation.output}"))


def _with_comparison(printed: Printed, fit: "Clustering") -> Printed:
    if found := fit.comparison:
        names = "classes", "counts", "purity", "adjusted_rand", "mutual_information"
        printed.fields["comparison"] = {name: getattr(found, name) for name in ("clusters", *names)}
        printed.lines.extend(["", found.finding, *found.notes])
    return printed


def _clusters(sizes: Iterable[int]) -> dict[str, list[str]]:
    rows = [f"{size:,}" for size in sizes]
    return {"Cluster": list(map(str, range(1, len(rows) + 1))), "Rows": rows}


def _aligned(
    columns: dict[str, list[str]], names: list[str] | None = None, most: int = _MOST_ROWS_SHOWN
) -> list[str]:
    from rich.cells import cell_len

    texts = [[title, *cells[:most]] for title, cells in columns.items()]
    widths = [max(map(cell_len, column)) for column in texts]
    padded = [
        [" " * (width - cell_len(cell)) + cell for cell in column]
        for width, column in zip(widths, texts, strict=True)
    ]
    padded += [["Name", *names[:most]]] if names else []
    return list(map("  ".join, zip(*padded, strict=True)))


def _records(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _plain(value: Any) -> Any:
    """JSON has no arrays of NumPy's, no NaN and no infinity."""
    if hasattr(value, "tolist"):
        return _plain(value.tolist()) if value.dtype.kind == "f" else value.tolist()
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
