"""xl-kmeans addin."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from xl_kmeans.cli.waiting import showing_progress

app = typer.Typer(
    help="Set up the worksheet functions and the buttons: in Excel, or on Linux in Calc.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


def _host(on_linux: str = "calc") -> Any:
    name = {"win32": "windows", "darwin": "mac"}.get(sys.platform, on_linux)
    return import_module(f"xl_kmeans.excel.addin.{name}")


@app.command()
def install() -> None:
    """Install the add-in for this user. It needs no admin rights."""
    with showing_progress():
        from xl_kmeans.excel.addin import sources

        path = _host().install()
    print(f"Installed {path}")
    print(_host().FIRST_STEP)
    print(f"There is a workbook to try in {sources.DEMO}")


@app.command()
def uninstall() -> None:
    """Remove the add-in. Workbooks keep their stored results."""
    path = _host().uninstall()
    print(f"Removed {path}" if path else "The add-in was not installed.")


@app.command()
def doctor() -> None:
    """Check the add-in with a real call to Python, and say how to mend what is wrong."""
    has_failed = False
    for verdict, text, cure in _host().examine():
        print(f"{verdict:8} {text}" + (f"\n{'':8} Cure: {cure}" if cure else ""), flush=True)
        has_failed |= verdict == "failed"
    if has_failed:
        raise typer.Exit(1)
    print("Nothing is broken here. Self-test, on the K-means tab or menu, checks the rest.")


@app.command()
def build(
    folder: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")
    ] = Path(),
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
) -> None:
    """Write the add-in, for this Python, and the demo workbook, without installing anything."""
    from xl_kmeans.excel.addin.build import build

    for path in build(folder.expanduser(), _host(on_linux="windows").modules(), force):
        print(f"Wrote {path}")
