"""What calculating a file gives."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Calculation:
    output: Path
    results: dict[str, str]
    """For each formula that has a result, as 'Sheet'!F1, the cells that the result fills."""
    problems: dict[str, str]
    """For each formula that shows an error, or was not evaluated, the reason."""
    marked: int
    """How many other formulas depend on a new result, and are left for Excel to calculate."""


class NotEvaluatedError(Exception):
    """A formula that a spreadsheet may well be able to evaluate, but we cannot."""
