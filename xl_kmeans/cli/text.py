"""The text command's --similar and --new."""

from pathlib import Path
from typing import Any

import xl_kmeans as xk
from xl_kmeans.analysis.text.fit import TextFit
from xl_kmeans.api.files import run_on_file
from xl_kmeans.catalogue import Analysis
from xl_kmeans.cli.output import Printed
from xl_kmeans.wording import shortened


def run(
    analysis: Analysis[TextFit], file: Path, output: Path | None, given: dict[str, Any]
) -> Printed:
    example, new_texts = given.pop("similar"), given.pop("new")
    lines: list[str] = []
    fields: dict[str, Any] = {}

    def find_similar(fit: TextFit) -> None:
        lines.append("")
        fields["similar"] = []
        place = fit.table.row_at(int(example)) if example.isdecimal() else example
        for found, similarity, text in fit.recommend(place):
            row = fit.table.row_number(found)
            lines.append(f"Row {row} ({similarity:.2f}): {shortened(text, 90, tail=0)}")
            fields["similar"].append({"row": row, "similarity": similarity, "text": text})

    fit = run_on_file(analysis, file, output, None if example is None else find_similar, **given)
    if new_texts:
        try:
            scores = xk.predict_workbook(new_texts, fit)
        except xk.InputError as fault:
            raise xk.InputError(f"{fault} The themes themselves are in {fit.output}.") from None
        fields["new"] = {"labels": scores.labels, "output": str(scores.output)}
        lines += ["", scores.finding, *scores.notes, f"Wrote {scores.output}"]
    return Printed(fit, lines, fields)
