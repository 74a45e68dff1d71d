"""Each analysis is declared once, and the interfaces follow the declarations."""

import inspect
import json
import shutil
import subprocess
import sys
import typing
from graphlib import TopologicalSorter

import grimp
import pytest

import xl_kmeans as xk
from tests.support.docs import ROOT
from tests.support.samples import HEADER, customers, write_book
from xl_kmeans.catalogue import ANALYSES
from xl_kmeans.settings.declaration import FileKeywords

BY_COMMAND = {analysis.command: analysis for analysis in ANALYSES}
CALLS = {
    "cluster": ["kmeans", "cluster_workbook"],
    "fuzzy": ["fuzzy", "fuzzy_workbook"],
    "som": ["som", "som_workbook"],
    "text": ["cluster_text", "text_workbook"],
    "tune": ["tune", "tune_workbook"],
    "choose-k": ["choose_k", "choose_k_workbook"],
    "grade": ["grade", "grade_workbook"],
    "trust": ["trust_workbook"],
    "predict": ["score", "predict_workbook"],
}


def test_every_analysis_has_its_calls():
    assert CALLS.keys() == BY_COMMAND.keys()


@pytest.mark.parametrize(
    ("command", "call"), [(command, call) for command, calls in CALLS.items() for call in calls]
)
def test_an_editor_offers_just_the_declared_settings(command, call):
    _, *named, settings = inspect.signature(getattr(xk, call)).parameters.values()
    [keywords] = typing.get_args(settings.annotation)
    offered = typing.get_type_hints(keywords) | {each.name: None for each in named}
    declared = BY_COMMAND[command].settings.declared()
    of_files = {*FileKeywords.__annotations__, "output"} - {"rows"}
    assert offered.keys() - of_files == declared.keys()
    assert offered.keys() & of_files == (of_files if "workbook" in call else {"decimal"})
    for name, setting in declared.items():
        if typing.get_origin(offered[name]) is typing.Literal:
            assert set(typing.get_args(offered[name])) == set(setting.hint.split("|"))


def test_mypy_finds_a_wrong_setting_in_a_users_script(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import xl_kmeans as xk\n"
        'sse: float = xk.kmeans([1, 2], 2, scale="log", seed=1).sse\n'
        'xk.kmeans([1, 2], 2, scale="lg")\n'
        "xk.fuzzy([1, 2], 2, sed=1)\n"
    )
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", script]
    done = subprocess.run(command, cwd=ROOT, capture_output=True)
    faults = [line for line in done.stdout.decode().splitlines() if ": error: " in line]
    assert [line.split("script.py:")[1][0] for line in faults] == ["3", "4"]


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("xl_kmeans", exclude_type_checking_imports=True, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 300


NEW_METHOD = {
    "settings/methods/brief.py": """
from dataclasses import dataclass
from xl_kmeans.settings import Settings
from xl_kmeans.settings.checks import whole_number
from xl_kmeans.settings.declaration import setting

@dataclass(frozen=True, eq=False)
class BriefSettings(Settings):
    title = "brief K-means"
    result = "xl_kmeans.analysis.methods.brief:BriefFit"
    rounds: int = setting(1, whole_number(1, 9), "N", "How many iterations.")

SETTINGS = BriefSettings
""",
    "analysis/methods/brief.py": """
from xl_kmeans.analysis.clustering import Clustering, Method
from xl_kmeans.analysis.steps import Steps
from xl_kmeans.engine.lloyd.run import lloyd
from xl_kmeans.engine.search.solution import Solution

def run(space, k, start, settings):
    first = space.points.values[:k].copy()
    return settings, Solution(lloyd(space.points, first, max_iter=settings.rounds))

class BriefFit(Clustering):
    method = Method(run, Steps, "brief cluster")

    def to_dict(self):
        return super().to_dict() | {"iterations": len(self.steps)}
""",
    "catalogue/brief.py": """
from xl_kmeans.catalogue.declaration import ASK_FOR_K, FIT_TABLE, Analysis, Button, Group
from xl_kmeans.settings.methods.brief import BriefSettings

BUTTON = Button("brief", "Brief", "RefreshAll", (Group.OTHER_METHODS, 9), "Be brief.", ASK_FOR_K)
ANALYSIS = Analysis(
    command="brief", help="Be brief.", macro="brief", settings=BriefSettings, first="k",
    runner=FIT_TABLE, ending="brief", buttons=[BUTTON],
)
""",
}
ASK_EVERY_INTERFACE = """
from xl_kmeans.excel import macros
from xl_kmeans.excel.addin.ribbon import button_subs
from xl_kmeans.excel.addin.sources import ribbon

assert callable(macros.brief)
assert "Sub BriefSelection()" in button_subs()
assert ribbon().find(".//*[@label='Brief']") is not None
"""


def test_a_new_method_needs_only_files_of_its_own(tmp_path):
    for folder in ("xl_kmeans", "workbook"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name, code in NEW_METHOD.items():
        (tmp_path / "xl_kmeans" / name).write_text(code)
    write_book(tmp_path / "a.xlsx", {"Data": [HEADER, *customers()]})

    def python(*arguments):
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, text=True)

    printed = python("-m", "xl_kmeans", "brief", "a.xlsx", "-k", "3", "--rounds", "2", "--json")
    assert json.loads(printed)["iterations"] == 2
    assert (tmp_path / "a_brief.xlsx").exists()
    python("-c", ASK_EVERY_INTERFACE)
