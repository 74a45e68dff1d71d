"""The flags that commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from xl_kmeans.cli.output import Printed, show
from xl_kmeans.cli.waiting import showing_progress
from xl_kmeans.settings import RowSettings, Settings

Command = Callable[..., Printed]


def text(hint: str, description: str, *flags: str) -> Any:
    """Values are taken as text, so that the command and Python refuse them in the same words."""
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
    "sheet": Annotated[str | None, text("NAME", "The sheet that holds the table.", "--sheet")],
    "range": Annotated[
        str | None, text("RANGE", "Cells (A1:D200), an Excel table or a defined name.", "--range")
    ],
    "header": Annotated[
        bool | None, typer.Option("--header/--no-header", help=_HEADER, show_default=False)
    ],
    "decimal": Annotated[
        str | None,
        text(".|,", "The decimal mark, where text such as 1,234 leaves it open.", "--decimal"),
    ],
    "output": Output,
    "overwrite": Force,
    "as_json": Json,
}


def setting_flags(kind: type[RowSettings] = Settings) -> dict[str, Any]:
    flags = {}
    for setting in kind.declared():
        default = "" if setting.default is None else f" Default: {setting.default}."
        name = "--" + setting.name.replace("_", "-")
        option = text(setting.metadata["hint"], setting.metadata["help"] + default, name)
        flags[setting.name] = Annotated[str | None, option]
    return flags


def on_a_table(more: dict[str, Any] | None = None) -> Callable[[Command], Callable[..., None]]:
    """A command's **keywords become the flags that find a table and name the output, and more."""

    def declare(command: Command) -> Callable[..., None]:
        @wraps(command)
        def run(as_json: bool, **keywords: Any) -> None:
            with showing_progress():
                printed = command(**keywords)
            show(printed, as_json)

        *own, _ = inspect.signature(command).parameters.values()
        flags = [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=False if annotation in (Force, Json) else None,
                annotation=annotation,
            )
            for name, annotation in (_ON_A_TABLE | (more or {})).items()
        ]
        run.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
        return run

    return declare
