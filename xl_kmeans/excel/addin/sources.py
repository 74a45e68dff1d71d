"""The VBA and ribbon sources of the workbook folder, and how they get into a file."""

from collections.abc import Mapping
from pathlib import Path

from pyopenvba import ExcelFile, VBAModuleKind

from xl_kmeans.excel.addin.ribbon import button_subs, with_buttons
from xl_kmeans.files.package import Element

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel carries the folder inside the package. In a clone it is beside it.
WORKBOOK = next(
    each / "workbook" for each in (_PACKAGE, _PACKAGE.parent) if (each / "workbook").is_dir()
)
DEMO = WORKBOOK / "xl_kmeans_demo.xlsm"


def modules_in(*patterns: str) -> dict[str, str]:
    paths = (path for pattern in patterns for path in sorted(WORKBOOK.glob(pattern)))
    modules = {path.stem: path.read_text("ascii") for path in paths}
    if "KMeansButtons" in modules:
        modules["KMeansButtons"] += button_subs()
    return modules


def ribbon() -> Element:
    return with_buttons((WORKBOOK / "addin/ribbon.xml").read_bytes())


def put_modules(file: ExcelFile, modules: Mapping[str, str]) -> None:
    """Excel compiles them from source when it loads the file."""
    project = file.vba_project()
    for name, source in modules.items():
        if name not in project.module_names():
            is_class = any(WORKBOOK.glob(f"*/{name}.cls"))
            kind = VBAModuleKind.other if is_class else VBAModuleKind.standard
            project.add_module(name, "", kind=kind)
        file.set_module(name, source.replace("\n", "\r\n"))
