"""The built add-in and the demo workbook, read by tools that had no part in making them."""

import inspect
import re
import subprocess
import sys
from importlib.metadata import version

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from oletools.olevba import VBA_Parser
from pyopenvba.apps.excel import ExcelApplication
from pyvbaanalysis import ConditionalCompilationEnvironment, ModuleInput, analyze_project
from pyvbaanalysis.symbols import ModuleSymbolKind

import xl_kmeans as xk
from tests.support.docs import ROOT
from tests.support.packages import cells, new_faults, parts, sheet_names
from xl_kmeans.excel import udfs
from xl_kmeans.excel.addin import windows
from xl_kmeans.excel.addin.build import ADDIN_NAME, build, launch_of, modules_of
from xl_kmeans.excel.addin.launch import Launch
from xl_kmeans.excel.addin.sources import DEMO
from xl_kmeans.excel.addin.vba_text import constant_function, text_of_function
from xl_kmeans.functions import FUNCTIONS
from xl_kmeans.report.sheets.animation.recipe import MARKER


def vba_of(path):
    parser = VBA_Parser(str(path))
    found = {name.rpartition(".")[0]: code for _, _, name, code in parser.extract_macros()}
    parser.close()
    return found


def procedures(vba):
    """The parameters of each public one, by Module.Name."""
    pattern = r"^Public (?:Sub|Function) (\w+)\((.*?)\)"
    return {
        f"{module}.{name}": re.findall(r"(\w+) As", parameters)
        for module, code in vba.items()
        for name, parameters in re.findall(pattern, code, re.M | re.S)
    }


def kind_of(code):
    if "VB_Base" not in code:
        return ModuleSymbolKind.STANDARD
    return ModuleSymbolKind.DOCUMENT if "PredeclaredId = True" in code else ModuleSymbolKind.CLASS


def findings(vba, is_64_bit=True):
    constants = {"Win64": is_64_bit, "VBA7": True, "Mac": "KMeansBridge" in vba, "InCalc": False}
    modules = [
        ModuleInput(
            name,
            kind_of(code),
            code,
        )
        for name, code in vba.items()
    ]
    # The analyser knows only the VBA of Windows.
    only_on_mac = (
        "Option Explicit\r\nFunction AppleScriptTask(a, b, c)\r\nAppleScriptTask = a & b & "
        "c\r\nEnd Function"
    )
    modules += [ModuleInput("Mac", ModuleSymbolKind.STANDARD, only_on_mac)] * constants["Mac"]
    environment = ConditionalCompilationEnvironment(compiler_constants=constants)
    found = analyze_project(modules, conditional_compilation=environment)
    return [f"{name}: {each.message}" for name, problems in found.items() for each in problems]


@pytest.fixture(params=["addin", "mac_addin", "demo"])
def package(request):
    return DEMO if request.param == "demo" else request.getfixturevalue(request.param)


def test_it_validates(package):
    assert new_faults(package) == []


@pytest.mark.parametrize("is_64_bit", [True, False])
def test_its_vba_passes_static_analysis(package, is_64_bit):
    assert findings(vba_of(package), is_64_bit) == []


def test_the_analysis_would_notice_a_slip(addin):
    vba = vba_of(addin)
    vba["KMeansButtons"] = vba["KMeansButtons"].replace(".PlayAnimation", ".PlayAnimatoin")
    vba["KMeansHost"] = vba["KMeansHost"].replace("hadEvents = ", "hadEvent = ")
    assert len(findings(vba)) >= 2


def test_its_vba_parses_and_is_as_excel_wants_it(package):
    for name, code in vba_of(package).items():
        kind = "class" if "VB_Base" in code else "standard"
        # This parser does not know WithEvents.
        ExcelApplication().add_module(code.replace("WithEvents ", ""), name=name, kind=kind)
        assert code.isascii() and "\n" not in code.replace("\r\n", "")
        assert max(map(len, code.splitlines())) < 1024
        assert "{" not in re.sub(r"IF\(\{.*|VB_Base.*", "", code), "a placeholder was left in"
        assert "Option Explicit" in code or name.startswith(("Sheet", "ThisWorkbook"))


def test_every_ribbon_callback_and_tag_resolves(addin):
    known = procedures(vba_of(addin))
    ribbon = etree.fromstring(parts(addin)["customUI/customUI14.xml"])
    counts = {("button", "onAction"): 1, ("dropDown", "onAction"): 3}
    counts |= {("button", "tag"): 0, ("dropDown", "getSelectedItemIndex"): 2}
    checked = [
        (len(known[value]), counts[etree.QName(control).localname, name])
        for control in ribbon.iter()
        for name, value in control.items()
        if name.startswith(("on", "get", "tag"))
    ]
    assert len(checked) > 15 and all(found == wanted for found, wanted in checked)
    assert len(set(ribbon.xpath("//@id"))) == len(ribbon.xpath("//@id"))
    labels = {"Cluster", "Cluster Numbers", "Animate", "Step", "Back", "Stop", "Speed", "Self-test"}
    assert labels <= set(ribbon.xpath("//@label"))


def test_every_button_of_the_demo_resolves(addin):
    vba, xml = vba_of(DEMO), b"".join(parts(DEMO).values()).decode("latin-1")
    macros = {f"KMeansDemo.{name}" for name in re.findall(r'macro="\[0\]!(\w+)"', xml)}
    assert macros == {name for name in procedures(vba) if name.startswith("KMeansDemo.")}
    borrowed = re.findall(r'InAddIn[( ]"([\w.]+)"', vba["KMeansDemo"])
    assert len(borrowed) == 3 and set(borrowed) <= set(procedures(vba_of(addin)))
    assert f'"{ADDIN_NAME}"' in vba["KMeansDemo"] and f'"{MARKER}"' in vba["KMeansPlayer"]


def test_every_function_has_a_wrapper_a_udf_and_help_that_fits(addin):
    vba = vba_of(addin)
    assert {"KMEANS_ASSIGN", "KMEANS_TUNE"} < FUNCTIONS.keys()
    for name, function in FUNCTIONS.items():
        in_python = list(inspect.signature(getattr(udfs, name)).parameters)
        assert len(procedures(vba)[f"KMeansFunctions.{name}"]) == len(in_python) - 1
        for text in (function.help, *(each.help for each in function.parameters)):
            assert 20 < len(text) <= 255
            assert text.replace('"', '""') in vba["KMeansHelp"]
    assert "Volatile" not in "".join(vba.values())


def test_only_the_worksheet_functions_are_offered_to_cells(addin):
    visible = [name for name, code in vba_of(addin).items() if "Option Private Module" not in code]
    assert sorted(visible) == ["KMeansFunctions", "KMeansWindows", "Sheet1", "ThisWorkbook"]
    declaring = {name: kind_of(code) for name, code in vba_of(addin).items() if " Lib " in code}
    assert declaring == {"KMeansWindows": ModuleSymbolKind.CLASS}


def test_it_holds_one_constant_command_and_the_installed_xlwings(addin):
    launch = launch_of(modules_of(addin))
    assert launch == Launch.of_this_python()
    assert launch.xlwings_version == version("xlwings")
    assert set(
        re.findall(r"XLPyDLLActivateAuto\W+\w+, ([\w.()]+),", vba_of(addin)["KMeansWindows"])
    ) == {"KMeansLaunch.LaunchCommand()"}


@given(st.text(min_size=1, max_size=150))
def test_any_path_survives_as_vba(text):
    source = constant_function("Folder", text)
    assert source.isascii() and max(map(len, source.splitlines())) < 1024
    assert text_of_function(source, "Folder") == text


def test_a_vba_interpreter_reads_such_a_path_alike():
    text, excel = 'C:\\Zo\u00eb "\u674e" & co\\' * 9, ExcelApplication()
    excel.add_module(constant_function("Folder", text), name="Paths")
    assert excel.run("Folder") == text


def test_building_is_repeatable_and_overwrites_nothing(addin, tmp_path):
    assert parts(build(tmp_path / "new", windows.modules())[0]) == parts(addin)
    with pytest.raises(xk.InputError, match="already exists"):
        build(tmp_path / "new", windows.modules())


def test_the_demo_is_what_its_script_builds(tmp_path):
    built = tmp_path / DEMO.name
    subprocess.run([sys.executable, ROOT / "scripts" / "build_demo.py", built], check=True)
    assert vba_of(built) == vba_of(DEMO), "run scripts/build_demo.py"
    assert parts(built).keys() == parts(DEMO).keys()
    assert_same_cells(built, DEMO)


def test_the_demo_stores_what_its_formulas_give(tmp_path):
    done = xk.calculate(DEMO, tmp_path / "out.xlsm")
    assert (len(done.results), done.problems) == (9, {})
    for sheet in ("Points", "Exam marks"):
        shown = [[row[1:15] for row in cells(path, sheet)] for path in (done.output, DEMO)]
        assert all(ours == pytest.approx(stored) for ours, stored in zip(*shown, strict=True))


def assert_same_cells(one, other):
    def plain(row):
        return [cell if isinstance(cell, float) else str(cell) for cell in row]

    for sheet in sheet_names(one):
        for ours, theirs in zip(cells(one, sheet), cells(other, sheet), strict=True):
            assert plain(ours) == pytest.approx(plain(theirs))


def test_after_the_warm_up_nothing_is_left_to_compile():
    script = """
import numpy as np, xl_kmeans as xk
from numba.core.dispatcher import Dispatcher
import gc
from xl_kmeans.excel import udfs
from xl_kmeans.excel.addin.warm_up import warm_up

def loaded():
    kernels = [each for each in gc.get_objects() if isinstance(each, Dispatcher)]
    return {(k.__name__, s) for k in kernels if k.targetoptions.get("nogil") for s in k.signatures}

warm_up()
before, random = loaded(), np.random.default_rng(1)
for *shape, k in ((9, 1, 2), (300, 7, 40), (60_000, 2, 3), (9_000, 60, 30), (30_000, 1, 5)):
    cells = random.normal(size=shape).tolist()
    for options in ("", "metric=manhattan; scale=robust", "start=spread; scale=log", "scale=none"):
        assert len(udfs.KMEANS_STEPS(cells, k, options=options + "; max_iter=5")) > 1
udfs.KMEANS_NEAREST([[1, 2]], [[1, 2], [2, 1]], "cosine")
udfs.KMEANS_SUMMARY(random.random((50, 3)).tolist(), 3, "", "", "weights=C; metric=cosine")
udfs.KMEANS_PREDICT([[1]], [[1], [2], [9]], start=[[1], [9]])
assert len(before) > 15 and loaded() == before, loaded() - before
"""
    subprocess.run([sys.executable, "-c", script], check=True)
