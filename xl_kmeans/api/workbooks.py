"""The calls on files. Each takes sheet, range, header, decimal and overwrite as keywords."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from xl_kmeans.analysis.clustering import Clustering
from xl_kmeans.analysis.reuse.model import Model
from xl_kmeans.api.calls import chooser, clusterer
from xl_kmeans.api.paths import FilePath, as_path, destination_beside
from xl_kmeans.api.results import (
    FITS,
    Fit,
    FuzzyFit,
    Grades,
    KChoice,
    MapFit,
    Reported,
    Scores,
    Trust,
    Tuned,
)
from xl_kmeans.grade_scheme import Scheme
from xl_kmeans.method_settings import FuzzySettings, MapSettings, TextSettings
from xl_kmeans.options import beside_model
from xl_kmeans.recalculation.outcome import Calculation
from xl_kmeans.sweeps import Sweep
from xl_kmeans.tables.table import Table

Result = TypeVar("Result", bound=Reported)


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
        as_path(path), None if sheet is None else str(sheet), range, header, decimal, text
    )


def load_model(path: FilePath, sheet: str | None = None) -> Model:
    """The model in a workbook of results. If it has several, sheet says which."""
    from xl_kmeans.files.models import read_model

    return read_model(as_path(path), None if sheet is None else str(sheet))


def cluster_workbook(
    path: FilePath, k: int | str | None = None, output: FilePath | None = None, **settings: Any
) -> Fit:
    """Cluster a table in a file, and write the result sheets into a copy of it.

    The copy goes to output, or else beside the file under a free name; see the result's output.
    The settings are those of kmeans and of read_table, and overwrite.
    """
    job = _Job(path, output, settings)
    return cast(Fit, job.run(clusterer(k, settings), "clusters", settings.get("start")))


def fuzzy_workbook(
    path: FilePath, k: int | str | None = None, output: FilePath | None = None, **settings: Any
) -> FuzzyFit:
    """As cluster_workbook, by fuzzy c-means."""
    job = _Job(path, output, settings)
    return cast(
        FuzzyFit, job.run(clusterer(k, settings, FuzzySettings), "fuzzy", settings.get("start"))
    )


def som_workbook(
    path: FilePath, shape: Any = None, output: FilePath | None = None, **settings: Any
) -> MapFit:
    """As cluster_workbook, for a self-organising map."""
    job = _Job(path, output, settings)
    cluster = clusterer(None, {"shape": shape, **settings}, MapSettings)
    return cast(MapFit, job.run(cluster, "map", settings.get("start")))


def text_workbook(
    path: FilePath, k: int | str | None = None, output: FilePath | None = None, **settings: Any
) -> Any:
    """As cluster_workbook, for the free text in a file."""
    return checked_text_workbook(lambda _fit: None, path, k, output, **settings)


def checked_text_workbook(
    check: Callable[[Clustering], None],
    /,
    path: FilePath,
    k: int | str | None,
    output: FilePath | None,
    **settings: Any,
) -> Any:
    """check sees the fit first, so that no file is written if it raises."""
    job = _Job(path, output, settings)
    cluster = clusterer(k, settings, TextSettings)

    def checked(table: Table) -> Any:
        check(fit := cluster(table))
        return fit

    return job.run(checked, "themes", is_text=True)


def tune_workbook(path: FilePath, output: FilePath | None = None, **settings: Any) -> Tuned:
    """As tune for a table in a file, with its sheet written into a copy of that file."""
    job = _Job(path, output, settings)
    sweep = Sweep.checked(settings)
    return job.run(lambda table: Tuned(table, sweep, FITS), "tuning", is_text=sweep.is_text)


def choose_k_workbook(
    path: FilePath,
    k_max: int | str | None = None,
    output: FilePath | None = None,
    *,
    cost: str = "bits",
    **settings: Any,
) -> KChoice:
    """As choose_k for a table in a file, with its sheet written into a copy of that file."""
    job = _Job(path, output, settings)
    return job.run(chooser(k_max, cost, settings), "choose_k")


def grade_workbook(
    path: FilePath, grades: Any = "ABCDE", output: FilePath | None = None, **settings: Any
) -> Grades:
    """As grade for the marks in a file, with its sheets written into a copy of that file."""
    job = _Job(path, output, settings)
    scheme = Scheme.checked(grades, settings)
    return job.run(lambda table: Grades(table, scheme), "grades")


def trust_workbook(
    path: FilePath, k: int | str | None = None, output: FilePath | None = None, **settings: Any
) -> Trust:
    """As cluster_workbook, but the sheet that is written checks the clusters."""
    job = _Job(path, output, settings)
    cluster = clusterer(k, settings)
    return job.run(lambda table: Trust(cluster(table)), "trust", settings.get("start"))


def predict_workbook(
    path: FilePath,
    model: Model | Clustering | FilePath,
    output: FilePath | None = None,
    **settings: Any,
) -> Scores:
    """Score a table in a file with a fit, a model, or the workbook that holds one."""
    job = _Job(path, output, settings)
    rows = beside_model(settings)
    is_text = isinstance(model, Clustering) and model.space.text is not None
    model = model.model if isinstance(model, Clustering) else model
    loaded = model if isinstance(model, Model) else load_model(model)
    return job.run(lambda table: Scores(loaded, table, rows), "scored", loaded, is_text)


def calculate(
    path: FilePath, output: FilePath | None = None, *, overwrite: bool = False
) -> Calculation:
    """Evaluate the KMEANS formulas of a workbook, and store their results in a copy of it.

    A formula that gets no result raises nothing: it is listed in the result's problems.
    """
    from xl_kmeans.recalculation.book import open_book
    from xl_kmeans.recalculation.settling import recalculate

    source = as_path(path)
    with open_book(source) as book:
        destination = destination_beside((source,), "calculated", book.suffix, output, overwrite)
        return recalculate(book, destination)


class _Job:
    def __init__(self, path: FilePath, output: FilePath | None, settings: dict[str, Any]) -> None:
        """Takes the keywords that are about the file out of the settings."""
        self._source, self._output = as_path(path), output
        self._overwrite = settings.pop("overwrite", False)
        names = "sheet", "range", "header", "decimal"
        self._reading = {name: settings.pop(name, None) for name in names}

    def run(
        self,
        analyse: Callable[[Table], Result],
        ending: str,
        start: Any = None,
        is_text: bool = False,
    ) -> Result:
        from xl_kmeans.files.host import open_host

        has_file = isinstance(start, Model) and start.path is not None
        sources = (self._source, start.path) if has_file else (self._source,)
        with open_host(self._source) as host:
            suffix = host.workbook.suffix
            destination = destination_beside(sources, ending, suffix, self._output, self._overwrite)
            result = analyse(read_table(self._source, **self._reading, text=is_text))
            draft = result.draft(host.sheet_names, host.notes, holds_source=True)
            result.output = host.save_with(draft, destination)
            result.notes += host.notes
        return result
