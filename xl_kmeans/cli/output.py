"""What a command prints."""

import json
import math
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, NamedTuple

from xl_kmeans.wording import counted, listed, printable

if TYPE_CHECKING:
    from xl_kmeans.analysis.result import Result
    from xl_kmeans.recalculation.outcome import Calculation


class Printed(NamedTuple):
    result: "Result"
    lines: list[str]
    """To print after the result's own."""
    fields: dict[str, Any]
    """To add to the result's own JSON."""

    @classmethod
    def of(cls, result: "Result") -> "Printed":
        return cls(result, [], {})

    def show(self, as_json: bool) -> None:
        result = self.result
        if as_json:
            ending = {"notes": result.notes, "output": str(result.output)}
            print(json.dumps(_plain(result.to_dict() | self.fields | ending)))
            return
        lines = [*str(result).split("\n"), *self.lines, "", *result.notes, f"Wrote {result.output}"]
        print("\n".join(map(printable, lines)))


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


def _plain(value: Any) -> Any:
    """Return a value that JSON can hold: it has no arrays of NumPy's, no NaN and no infinity."""
    if hasattr(value, "tolist"):
        return _plain(value.tolist()) if value.dtype.kind == "f" else value.tolist()
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
