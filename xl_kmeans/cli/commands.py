"""The commands. That of each analysis comes from its declaration."""

import atexit
import gc
import inspect
import io
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

import typer

import xl_kmeans as xk
from xl_kmeans.catalogue import ANALYSES, Analysis
from xl_kmeans.cli import addin, output
from xl_kmeans.cli.flags import Force, Json, Output, parameters_of
from xl_kmeans.cli.waiting import showing_progress
from xl_kmeans.limits import OUT_OF_MEMORY

app = typer.Typer(
    help="Cluster the rows of a spreadsheet. Your own file is never changed.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.add_typer(addin.app, name="addin")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"xl-kmeans {xk.__version__}")
        raise typer.Exit


_VERSION = typer.Option(
    "--version", callback=_print_version, is_eager=True, help="Show the version."
)


@app.callback()
def _options(_version: Annotated[bool, _VERSION] = False) -> None:
    pass


def _add_command(analysis: Analysis[Any]) -> None:
    def command(**given: Any) -> None:
        file, output_file, as_json = map(given.pop, ("file", "output_file", "as_json"))
        with showing_progress():
            from xl_kmeans.api.files import run_on_file

            if analysis.model_setting:
                _load_model(given, analysis.model_setting)
            if analysis.own_command:
                printed = resolve_name(analysis.own_command)(analysis, file, output_file, given)
            else:
                printed = output.Printed.of(run_on_file(analysis, file, output_file, **given))
        printed.show(as_json)

    command.__signature__ = inspect.Signature(parameters_of(analysis))  # type: ignore[attr-defined]
    app.command(analysis.command, help=analysis.help)(command)


def _load_model(given: dict[str, Any], setting: str) -> None:
    """Replace --model and --model-sheet with the model that they name."""
    path, sheet = given.pop("model_file"), given.pop("model_sheet")
    if path is None and sheet is not None:
        raise xk.InputError("--model-sheet needs --model, the workbook that holds that sheet.")
    if path is not None:
        if given.get(setting) is not None:
            raise xk.InputError(f"A refit starts from its model, so leave --{setting} out.")
        given[setting] = xk.load_model(path, sheet)


for _analysis in ANALYSES:
    _add_command(_analysis)


@app.command()
def calc(
    file: Annotated[Path, typer.Argument(help="An .xlsx or .xlsm file.", readable=False)],
    target: Output = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Evaluate the KMEANS formulas in a file, and store their results in a copy of it."""
    with showing_progress():
        calculation = xk.calculate(file, target, overwrite=force)
    output.print_calculation(calculation, as_json)
    if calculation.problems:
        raise typer.Exit(1)


@app.command()
def demo(target: Output = None, force: Force = False, as_json: Json = False) -> None:
    """Make a workbook of generated customers, clustered and ready to open."""
    with showing_progress():
        from xl_kmeans.demo import make_demo

        fit = make_demo(target, force)
    output.Printed.of(fit).show(as_json)


def main() -> None:
    # Searching the libraries' objects for garbage, as they load and again at the exit, would take
    # a fifth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A column's name may hold characters that an old console cannot show.
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="xl-kmeans")
    except (xk.InputError, MemoryError) as fault:
        print(OUT_OF_MEMORY if isinstance(fault, MemoryError) else fault, file=sys.stderr)
        sys.exit(2)
