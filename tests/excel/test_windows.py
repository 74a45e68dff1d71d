"""The Windows path under Wine: install, doctor, and calls through the xlwings DLL and COM."""

import json
import shutil

import pytest

from tests.support import wine
from tests.support.formulas import ARGUMENTS
from tests.support.marks import MARKS
from tests.support.samples import HEADER, customer_labels, customers
from xl_kmeans.excel import udfs

pytestmark = pytest.mark.timeout(900)

TABLE = [HEADER, *customers()]
SITE = wine.PYTHON.parent / "Lib" / "site-packages"

# Makes the calls in a JSON file, with the command and the DLL that the installed add-in holds.
CLIENT = """
import datetime, decimal, json, sys, pywintypes
from xl_kmeans.excel.addin import build, connection, windows_setup

def as_excel(value):
    [(kind, content)] = value.items()
    if kind == "error":
        # What pywin32 makes of an error that it receives. It cannot send one.
        return -2146828288 + content
    if kind == "currency":
        return decimal.Decimal(content)
    return pywintypes.Time(datetime.datetime(*content, tzinfo=datetime.UTC))

calls = json.load(open(sys.argv[1]), object_hook=as_excel)
launch = build.launch_of(build.modules_of(windows_setup.installed_addin()))
with connection.connected(launch) as server:
    answers = [server.call(f"xl_kmeans.excel.{module}", *call) for module, *call in calls]
print(json.dumps(answers))
"""


@pytest.fixture(scope="module")
def installed(windows):
    windows.command("addin", "uninstall")
    assert "The add-in is not installed" in windows.command("addin", "doctor").stdout
    done = windows.command("addin", "install")
    assert done.returncode == 0, done.stderr
    return next(wine.PREFIX.glob("drive_c/users/*/AppData/Roaming/Microsoft/Excel/XLSTART/xl_k*"))


def call(windows, folder, calls, **options):
    (folder / "calls.json").write_text(json.dumps(calls))
    return windows.evaluate(CLIENT, wine.windows_path(folder / "calls.json"), **options)


def doctor_fails(windows, *phrases):
    done = windows.command("addin", "doctor")
    assert done.returncode == 1, done.stdout + done.stderr
    assert all(phrase in done.stdout for phrase in phrases), done.stdout
    assert "Traceback" not in done.stdout


def test_install_compiles_everything_and_doctor_gets_an_answer(windows, installed):
    def compiled():
        return {path for kind in ("pyc", "nbc") for path in SITE.glob(f"xl_kmeans/**/*.{kind}")}

    assert [path.name for path in installed.parent.iterdir()] == ["xl_kmeans.xlam"]
    before = compiled()
    done = windows.command("addin", "doctor")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "KMEANS_ASSIGN answered through the DLL and COM" in done.stdout
    assert compiled() == before and any(path.suffix == ".nbc" for path in before)


def test_every_function_answers_as_it_does_here(windows, installed, tmp_path):
    answers = call(windows, tmp_path, [["udfs", *pair] for pair in ARGUMENTS.items()])
    for (name, given), answer in zip(ARGUMENTS.items(), answers, strict=True):
        expected = getattr(udfs, name)(*given)
        assert len(answer) == len(expected) > 1, name
        assert all(one == pytest.approx(other) for one, other in zip(answer, expected, strict=True))


def test_cells_of_every_kind_and_faults(windows, installed, tmp_path):
    rows = [
        [{"date": [2024, 1, 1 + at]}, row[2], {"currency": str(row[3])}]
        for at, row in enumerate(customers())
    ]
    rows[1][1], rows[2][1], rows[3][1] = {"error": 2042}, None, {"error": 2045}
    table = [["Day", "\u5e74\u9f62", "Income"], *rows]
    labels, notes, marks, fault, why, explained, button = call(
        windows,
        tmp_path,
        [
            ["udfs", "KMEANS_ASSIGN", [table, 3.0, "", "", "", "A1:C31"]],
            ["udfs", "KMEANS_NOTES", [table, 3.0, "", "", "", "A1:C31"]],
            ["udfs", "KMEANS_ASSIGN", [[MARKS], 5.0, "", "", "", "A1:AG1"]],
            ["udfs", "KMEANS_ASSIGN", [table, {"error": 2007}]],
            ["udfs", "KMEANS_NOTES", [table, {"error": 2007}]],
            ["udfs", "explain", ["KMEANS_ASSIGN", [TABLE, 99.0, "", "", "", "A1:D31"]]],
            ["buttons", "press", ["ask", ""]],
        ],
    )
    assert [label for [label] in labels] == ["Cluster", 1, "", "", "", *customer_labels()[4:]]
    assert "\u5e74\u9f62 and Income" in notes[0][0] and "Day (dates)" in notes[1][0]
    assert "B3 (the error #N/A); B4 (blank); B5 (the error #SPILL!)" in notes[2][0]
    assert [marks] == udfs.KMEANS_ASSIGN([MARKS], 5)
    assert fault == "#VALUE!" and '"#DIV/0!"' in why
    assert "at most 30" in explained
    assert button.startswith("-That did not work") and "Traceback" not in button


def test_a_workbooks_folder_cannot_supply_code_or_settings(windows, installed, tmp_path):
    for name in ("xlwings.py", "numpy.py", "sitecustomize.py", "xl_kmeans.py"):
        (tmp_path / name).write_text("raise SystemExit('imported from the wrong place')")
    (tmp_path / "xlwings.conf").write_text('"INTERPRETER_WIN","nothing.exe"\n\n')
    # Only the server gets them: the client stands for Excel, and starts as usual.
    script = CLIENT.replace(
        "with connection",
        "import os; os.chdir(sys.argv[2]); os.environ['PYTHONPATH'] = sys.argv[2]\nwith connection",
    )
    (tmp_path / "calls.json").write_text('[["udfs", "KMEANS_ASSIGN", [[[1.0], [9.0]], 2.0]]]')
    places = map(wine.windows_path, (tmp_path / "calls.json", tmp_path))
    assert windows.evaluate(script, *places) == [[[1], [2]]]


def test_doctor_names_the_cure_for_a_missing_dll_or_a_broken_package(windows, installed, tmp_path):
    for path, phrases in (
        (
            next(SITE.glob("xlwings32-*.dll")),
            ["The DLL was not found", "--force-reinstall xlwings"],
        ),
        (SITE / "xlwings" / "com_server.py", ["Python failed: ModuleNotFoundError", "with pip"]),
    ):
        shutil.move(path, tmp_path / "aside")
        try:
            doctor_fails(windows, *phrases)
        finally:
            shutil.move(tmp_path / "aside", path)


def test_doctor_names_the_cure_for_another_version_of_xlwings(windows, installed):
    metadata = next(SITE.glob("xlwings-*.dist-info/METADATA"))
    original = metadata.read_bytes()
    metadata.write_bytes(original.replace(b"\nVersion: 0.", b"\nVersion: 9.", 1))
    try:
        doctor_fails(windows, "but 9.", "xl-kmeans addin install")
    finally:
        metadata.write_bytes(original)


def test_doctor_names_the_cure_for_store_office_defender_and_onedrive(windows, installed):
    packages = r"Software\Classes\Local Settings\Software\Microsoft\Windows\CurrentVersion\AppModel"
    rules = r"Windows Defender Exploit Guard\ASR\Rules"
    keys = {
        rf"HKCU\{packages}\Repository\Packages\Microsoft.Office.Desktop.Excel_16": "Any",
        rf"HKLM\SOFTWARE\Policies\Microsoft\Windows Defender\{rules}": (
            "D4F940AB-401B-4EFC-AADC-AD5F3C50688A"
        ),
    }
    try:
        for key, name in keys.items():
            windows.run("reg", "add", key, "/v", name, "/d", "1", "/f")
        done = windows.command("addin", "doctor", OneDrive="C:\\")
    finally:
        for key in keys:
            windows.run("reg", "delete", key, "/f")
    assert done.returncode == 1
    for phrase in (
        "Microsoft Store edition",
        "attack surface reduction",
        "Always keep on this device",
    ):
        assert phrase in done.stdout


def test_uninstall_leaves_other_add_ins_alone(windows, installed):
    theirs, ours = installed.with_name("xlwings.xlam"), installed.read_bytes()
    theirs.write_bytes(b"the user's own")
    try:
        assert windows.command("addin", "uninstall").stdout.startswith("Removed")
        assert list(installed.parent.iterdir()) == [theirs]
    finally:
        theirs.unlink()
        installed.write_bytes(ours)
