"""The files that a call reads and writes."""

from os import PathLike
from pathlib import Path

from xl_kmeans.errors import InputError
from xl_kmeans.files.destination import Destination

FilePath = str | PathLike[str]


def as_path(path: FilePath) -> Path:
    if not isinstance(path, str | PathLike):
        raise InputError(
            f"A file's path is needed, not a {type(path).__name__}. For a workbook that is open in "
            "Excel, use xl_kmeans.excel.macros."
        )
    return Path(path).expanduser()


def destination_beside(
    sources: tuple[Path, ...], ending: str, suffix: str, output: FilePath | None, overwrite: bool
) -> Destination:
    """The output if one is given, and otherwise a free name beside the first source."""
    beside = sources[0].with_name(f"{sources[0].stem}_{ending}{suffix}")
    target = beside if output is None else as_path(output)
    destination = Destination(target, overwrite, may_rename=output is None, sources=sources)
    destination.check(suffix)
    return destination
