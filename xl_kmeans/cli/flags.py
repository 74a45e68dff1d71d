"""The flags that commands share."""

from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

import typer

from xl_kmeans.catalogue import Analysis
from xl_kmeans.settings.declaration import Setting


def _text(hint: str, description: str, *flags: str) -> Any:
    """Return a flag that is taken as text, so that Python's own checks see it as it was typed."""
    return typer.Option(*flags, metavar=hint, help=description, show_default=False)


File = Annotated[
    Path,
    typer.Argument(
        help="An .xlsx, .xlsm, .xlsb, .xls, .ods, .csv, .html or .xml file.", readable=False
    ),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="The file to write. Left out: a free name."
    ),
]
Force = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]

_HEADER = "Whether the first row names the columns. Left out: worked out from the cells."
_ON_A_TABLE = {
    "sheet": Annotated[str | None, _text("NAME", "The sheet that holds the table.", "--sheet")],
    "range": Annotated[
        str | None, _text("RANGE", "Cells (A1:D200), an Excel table or a defined name.", "--range")
    ],
    "header": Annotated[
        bool | None, typer.Option("--header/--no-header", help=_HEADER, show_default=False)
    ],
    "decimal": Annotated[
        str | None,
        _text(".|,", "The decimal mark, where text such as 1,234 leaves it open.", "--decimal"),
    ],
    "output_file": Output,
    "overwrite": Force,
    "as_json": Json,
}


_MODEL_SHEET = _text("NAME", "The model's sheet, if the workbook has several.", "--model-sheet")
_MODEL_HELP = {
    "start": "Refit from the model in this workbook, keeping its numbers and names.",
    "model": "A workbook of results, with its model.",
}


def parameters_of(analysis: Analysis[Any]) -> list[Parameter]:
    """Return the parameters from which Typer makes an analysis's command."""
    declared = [*analysis.settings.declared().values(), *analysis.own_flags]
    settings = {each.name: _flag(each) for each in declared if each.hint is not None}
    flags = {name: flag for name, flag in settings.items() if name == analysis.first}
    if analysis.model_setting:
        model = _text("FILE", _MODEL_HELP[analysis.model_setting], "--model")
        flags["model_file"] = Annotated[Path | None, model]
        flags["model_sheet"] = Annotated[str | None, _MODEL_SHEET]
    parameters = [Parameter("file", Parameter.POSITIONAL_OR_KEYWORD, annotation=File)]
    for name, flag in (flags | _ON_A_TABLE | settings).items():
        default: Any = False if flag in (Force, Json) else None
        if name == "model_file" and analysis.first == analysis.model_setting:
            default = Parameter.empty
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=flag))
    return parameters


def _flag(setting: Setting) -> Any:
    names = ["-k", "--k"] if setting.name == "k" else ["--" + setting.name.replace("_", "-")]
    if not setting.hint:
        return Annotated[bool | None, typer.Option(*names, help=setting.help)]
    has_default = isinstance(setting.default, str | int | float)
    description = f"{setting.help} Default: {setting.default}." if has_default else setting.help
    return Annotated[str | None, _text(setting.hint, description, *names)]
