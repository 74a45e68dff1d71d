"""Runs an analysis on a file, and writes results to files. That code loads only on demand."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from xl_kmeans.analysis.result import FilePath, Result
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.catalogue.declaration import Analysis
from xl_kmeans.errors import InputError
from xl_kmeans.files.destination import Destination
from xl_kmeans.recalculation.outcome import Calculation
from xl_kmeans.tables.table import Table

Written = TypeVar("Written", bound=Result)


def run_on_file(
    analysis: Analysis[Written],
    path: FilePath,
    output: FilePath | None,
    before_writing: Callable[[Written], None] | None = None,
    /,
    **given: Any,
) -> Written:
    """Analyse a table in a file, and write the result's sheets into a copy of that file.

    If before_writing raises, nothing is written.
    """
    from xl_kmeans.files.host import open_host
    from xl_kmeans.report.workbook import draft_of

    source, overwrite = _as_path(path), given.pop("overwrite", False)
    reading = {name: given.pop(name, None) for name in ("sheet", "range", "header", "decimal")}
    if isinstance(given.get("model"), str | PathLike) and analysis.model_setting == "model":
        given["model"] = load_model(given["model"])
    settings = analysis.settings.checked(given)  # before a large file is read
    sources = [source, settings.earlier.path if settings.earlier else None]
    with open_host(source) as host:
        suffix = host.workbook.suffix
        destination = _destination(sources, analysis.ending, suffix, output, overwrite)
        result = analysis.run(read_table(source, **reading, text=settings.reads_text), settings)
        if before_writing:
            before_writing(result)
        draft = draft_of(result, host.sheet_names, host.notes, holds_source=True)
        result.output = host.save_with(draft, destination)
        result.notes.extend(host.notes)
    return result


def save_result(
    result: Result,
    files_read: list[Path | None],
    path: FilePath,
    template: FilePath | None,
    overwrite: bool,
) -> Path:
    """Do what Result.to_excel says."""
    from xl_kmeans.files.host import open_host
    from xl_kmeans.report.workbook import draft_of

    original, source = None if template is None else _as_path(template), files_read[0]
    sources = tuple(each for each in (original, *files_read) if each and each.exists())
    destination = Destination(_as_path(path), overwrite, sources=sources)
    with open_host(original) as host:
        destination.check(host.workbook.suffix)
        holds_source = bool(original and source in sources and original.samefile(str(source)))
        draft = draft_of(result, host.sheet_names, host.notes, holds_source)
        return host.save_with(draft, destination)


def read_table(
    path: FilePath,
    sheet: str | None = None,
    range: str | None = None,
    *,
    header: bool | None = None,
    decimal: str | None = None,
    text: bool = False,
) -> Table:
    """Read a table from an .xlsx, .xlsm, .xlsb, .xls, .ods, .csv, .html or .xml file.

    range is an address, an Excel table or a defined name; without one, the largest table is
    found. header says whether its first row names the columns, and decimal ("." or ",") how to
    read text such as 1,234, where the table itself leaves those open. text looks for a table of
    free text, in place of one of numbers.
    """
    from xl_kmeans.files.read import read_file

    return read_file(
        _as_path(path), None if sheet is None else str(sheet), range, header, decimal, text
    )


def load_model(path: FilePath, sheet: str | None = None) -> Model:
    """Read the model in a workbook of results. If it has several, sheet says which."""
    from xl_kmeans.files.models import read_model

    return read_model(_as_path(path), None if sheet is None else str(sheet))


def calculate(
    path: FilePath, output: FilePath | None = None, *, overwrite: bool = False
) -> Calculation:
    """Evaluate the KMEANS formulas of a workbook, and store their results in a copy of it.

    A formula that gets no result raises nothing: it is listed in the result's problems.
    """
    from xl_kmeans.recalculation.book import open_book
    from xl_kmeans.recalculation.settling import recalculate

    source = _as_path(path)
    with open_book(source) as book:
        destination = _destination([source], "calculated", book.suffix, output, overwrite)
        return recalculate(book, destination)


def _as_path(path: FilePath) -> Path:
    if not isinstance(path, str | PathLike):
        raise InputError(
            f"A file's path is needed, not a {type(path).__name__}. For a workbook that is open in "
            "Excel, use xl_kmeans.excel.macros."
        )
    return Path(path).expanduser()


def _destination(
    sources: list[Path | None], ending: str, suffix: str, output: FilePath | None, overwrite: bool
) -> Destination:
    """Return the output if one is given, and otherwise a free name beside the first source."""
    files = tuple(filter(None, sources))
    beside = files[0].with_name(f"{files[0].stem}_{ending}{suffix}")
    target = beside if output is None else _as_path(output)
    destination = Destination(target, overwrite, may_rename=output is None, sources=files)
    destination.check(suffix)
    return destination
