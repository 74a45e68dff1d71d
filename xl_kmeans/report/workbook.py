"""Lays out the sheets that a result lists."""

from importlib import import_module
from pkgutil import walk_packages

from xl_kmeans.analysis.result import Result
from xl_kmeans.draft import Draft
from xl_kmeans.progress import announce
from xl_kmeans.report import sheets as _writers
from xl_kmeans.report.declaration import WRITERS, Sheets
from xl_kmeans.sheet_names import OfRun, free_name

# Importing a module declares its sheets.
for _module in walk_packages(_writers.__path__, f"{_writers.__name__}."):
    import_module(_module.name)


def draft_of(
    result: Result, existing: list[str], more_notes: list[str], holds_source: bool
) -> Draft:
    """Return a result's sheets, under names that are not among the existing ones."""
    sheets = Sheets(existing, holds_source)
    for name, subject in result.sheet_list():
        title = sheets.run.of(name) if isinstance(name, OfRun) else free_name(name, existing)
        announce("Laying out the result sheets")  # again, as a writer may announce its own work
        sheets.notes = subject.notes + more_notes if subject is result else subject.notes
        WRITERS[name](sheets.add_page(title), subject, sheets)
    return sheets
