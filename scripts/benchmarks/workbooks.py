"""Sheets added to each public workbook"""

import tempfile
from collections import Counter
from pathlib import Path

import xl_kmeans as xk
from benchmarks.common import has_shared, verdict
from tests.support.calc import HOW_TO_GET_IT, find_calc, running_calc
from tests.support.packages import altered_parts, new_faults, sheet_names
from tests.support.samples import blobs
from tests.support.shared import public_workbooks
from xl_kmeans.sheet_names import SheetNames


def run() -> None:
    if not has_shared():
        return
    installed = find_calc()
    if installed is None:
        print(f"Skipped. {HOW_TO_GET_IT}")
        return
    fit = xk.kmeans(blobs(60, 3, 3, 3.0, seed=0), 3)
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, running_calc(*installed) as calc:
        for source in public_workbooks():
            output = Path(folder, source.name + (".xlsm" if source.suffix == ".xlsm" else ".xlsx"))
            try:
                fit.to_excel(output, template=source)
            except xk.InputError as fault:
                print(f"Refused: {fault}")
                outcomes["refused"] += 1
                continue
            is_separate = len(sheet_names(output)) == len(SheetNames._fields)
            original = None if is_separate else source
            faults = new_faults(output, original) + (
                altered_parts(source, output) if original else []
            )
            if not calc.open(output)[-2].startswith("Animation"):
                faults.append("Calc does not show the sheets")
            for fault in faults:
                print(f"{source.name}: {fault}")
            outcomes[
                "faulty" if faults else "in a separate workbook" if is_separate else "intact"
            ] += 1
    measured = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items())
    verdict(
        "other parts byte-identical, no new validation error, Calc opens it",
        measured,
        not outcomes["faulty"],
    )
