"""The commands."""

import atexit
import gc
import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import xl_kmeans as xk
from xl_kmeans.cli import addin, output
from xl_kmeans.cli.flags import File, Force, Json, Output, on_a_table, setting_flags, text
from xl_kmeans.cli.output import Printed
from xl_kmeans.cli.waiting import showing_progress
from xl_kmeans.grade_scheme import HELP
from xl_kmeans.limits import OUT_OF_MEMORY
from xl_kmeans.method_settings import FuzzySettings, MapSettings, TextSettings
from xl_kmeans.settings import RowSettings
from xl_kmeans.sweeps import SWEPT

if TYPE_CHECKING:
    from xl_kmeans.analysis.clustering import Clustering
    from xl_kmeans.analysis.text.themes import Likeness

app = typer.Typer(
    help="Cluster the rows of a spreadsheet. Your own file is never changed.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.add_typer(addin.app, name="addin")

K = Annotated[str | None, text("N", "How many clusters to make. Left out: chosen.", "-k", "--k")]
KMax = Annotated[
    str | None,
    text("N", "The largest k to try. Left out: while the evidence improves.", "--k-max"),
]
Cost = Annotated[
    str, text("bits|linear", "The cost in the quality curve. Default: bits.", "--cost")
]
Earlier = Annotated[
    Path | None,
    text(
        "FILE", "Refit from the model in this workbook, keeping its numbers and names.", "--model"
    ),
]
ModelSheet = Annotated[
    str | None, text("NAME", "The model's sheet, if the workbook has several.", "--model-sheet")
]


@app.command()
@on_a_table(setting_flags())
def cluster(
    file: File, k: K = None, model: Earlier = None, model_sheet: ModelSheet = None, **settings: Any
) -> Printed:
    """Cluster a table, and add the result sheets to a copy of its file."""
    if model is not None:
        if settings["start"] is not None:
            raise xk.InputError("A refit starts from its model, so leave --start out.")
        settings["start"] = xk.load_model(model, model_sheet)
    elif model_sheet is not None:
        raise xk.InputError("--model-sheet needs --model, the workbook that holds that sheet.")
    return output.of_fit(xk.cluster_workbook(file, k, **settings))


@app.command()
@on_a_table(setting_flags(FuzzySettings))
def fuzzy(file: File, k: K = None, **settings: Any) -> Printed:
    """Give each row a membership of every cluster (fuzzy c-means), in a copy of the file."""
    return output.of_fit(xk.fuzzy_workbook(file, k, **settings))


@app.command()
@on_a_table(setting_flags(MapSettings))
def som(file: File, **settings: Any) -> Printed:
    """Lay the rows out on a self-organising map, in a copy of the file."""
    return output.of_fit(xk.som_workbook(file, **settings))


@app.command("text")
@on_a_table(setting_flags(TextSettings))
def themes(
    file: File,
    k: K = None,
    like: Annotated[
        str | None,
        text(
            "ROW|TEXT",
            "Also list the texts most like this row of the sheet, or this text.",
            "--similar",
        ),
    ] = None,
    new: Annotated[
        Path | None,
        text(
            "FILE", "Also place the texts of this file among the themes, in a copy of it.", "--new"
        ),
    ] = None,
    **settings: Any,
) -> Printed:
    """Find the themes in free text, and add them to a copy of the file."""
    from xl_kmeans.api.workbooks import checked_text_workbook

    similar: list[Likeness] = []

    def find_similar(fit: "Clustering") -> None:
        if like is not None:
            similar.extend(fit.recommend(fit.table.row_at(int(like)) if like.isdecimal() else like))

    fit = checked_text_workbook(find_similar, file, k, **settings)
    printed = output.of_fit(fit)
    if like is not None:
        output.add_similar(printed, fit, similar)
    if new:
        try:
            output.add_new_texts(printed, xk.predict_workbook(new, fit))
        except xk.InputError as fault:
            raise xk.InputError(f"{fault} The themes themselves are in {fit.output}.") from None
    return printed


@app.command()
@on_a_table(
    setting_flags()
    | setting_flags(MapSettings)
    | setting_flags(TextSettings)
    | {
        name: Annotated[str | None, text("VALUES", hint, *["-k"] * (name == "k"), f"--{name}")]
        for name, hint in SWEPT.items()
    }
)
def tune(
    file: File,
    is_text: Annotated[bool, typer.Option("--text", help="The data is free text.")] = False,
    **settings: Any,
) -> Printed:
    """Try several values of some settings, and add their indices to a copy of the file."""
    return output.of_tuning(xk.tune_workbook(file, text=is_text, **settings))


@app.command()
@on_a_table(setting_flags())
def choose_k(file: File, k_max: KMax = None, cost: Cost = "bits", **settings: Any) -> Printed:
    """Recommend a number of clusters, and add the evidence to a copy of the file."""
    return output.of_choice(xk.choose_k_workbook(file, k_max, cost=cost, **settings))


@app.command()
@on_a_table(setting_flags())
def trust(file: File, k: K = None, **settings: Any) -> Printed:
    """Check how stable the clusters are, and add the evidence to a copy of the file."""
    return output.of_trust(xk.trust_workbook(file, k, **settings))


@app.command()
@on_a_table(setting_flags(RowSettings))
def predict(
    file: File,
    model: Annotated[Path, text("FILE", "A workbook of results, with its model.", "--model")],
    model_sheet: ModelSheet = None,
    **reading: Any,
) -> Printed:
    """Place new rows in the clusters of a model, and add them to a copy of their file."""
    return output.of_scores(xk.predict_workbook(file, xk.load_model(model, model_sheet), **reading))


@app.command()
@on_a_table(setting_flags(RowSettings))
def grade(
    file: File,
    grades: Annotated[str | None, text("GRADES", HELP["grades"], "--grades")] = None,
    outliers: Annotated[str | None, text("GRADE", HELP["outliers"], "--outliers")] = None,
    margin: Annotated[str | None, text("NUMBER", HELP["margin"], "--margin")] = None,
    columns: Annotated[str | None, text("NAME", HELP["columns"], "--columns")] = None,
    **reading: Any,
) -> Printed:
    """Find the best cut-offs for a column of marks, and add the grades to a copy of the file."""
    settings = {"outliers": outliers, "margin": margin, "columns": columns, **reading}
    return output.of_grades(xk.grade_workbook(file, grades, **settings))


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
    output.show(output.of_fit(fit), as_json)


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
