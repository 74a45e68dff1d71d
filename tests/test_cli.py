import json
import os
import subprocess
import sys
from importlib.metadata import version

import pytest

import xl_kmeans as xk
from tests.support.packages import sheet_names
from tests.support.samples import customer_book, customer_labels, tickets, write_book
from xl_kmeans.progress import watched_by


def run(folder, *arguments, **variables):
    command = [sys.executable, "-m", "xl_kmeans", *arguments]
    return subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True
    )


@pytest.fixture
def folder(tmp_path):
    book = customer_book(tmp_path / "book.xlsx")
    write_book(tmp_path / "words.xlsx", {"Data": [["a", "b"], ["c", "d"]]})
    (tmp_path / "cut.xlsx").write_bytes(book.read_bytes()[:900])
    return tmp_path


def test_choose_k_and_a_left_out_k(folder):
    result = json.loads(run(folder, "choose-k", "book.xlsx", "--k-max", "5", "--json").stdout)
    choice = xk.choose_k(xk.read_table(folder / "book.xlsx"), 5)
    assert (result["k"], result["picks"]) == (3, choice.picks)
    assert [row["Silhouette"] for row in result["table"]] == [None, *choice.table.Silhouette[1:]]
    assert sheet_names(folder / "book_choose_k.xlsx") == ["Data", "Choose k"]
    done = run(folder, "cluster", "book_choose_k.xlsx", "-o", "out.xlsx")
    assert "k was chosen from the data. There are 3 natural groups" in done.stdout
    assert "There are also numbers" not in done.stdout
    assert sheet_names(folder / "out.xlsx")[2:] == [
        "Summary",
        "Choose k 2",
        "Rows",
        "Animation",
        "Cluster model",
    ]


def test_grade(folder):
    flags = "grade", "book.xlsx", "--grades", "ABC", "--columns", "Age"
    result = json.loads(run(folder, *flags, "--json").stdout)
    assert result["grades"] == ["CBA"[label - 1] for label in customer_labels()]
    assert result["cutoffs"] == {"A": 60, "B": 40, "C": 20}
    assert "    A    60  64    10" in run(folder, *flags).stdout


def test_json_equals_the_python_answer(folder):
    flags = "--sheet data --range A1:D25 --metric manhattan --columns C:D --max-iter 9 --seed 4"
    done = run(folder, "cluster", "book.xlsx", "-k", "4", "--json", *flags.split())
    table = xk.read_table(folder / "book.xlsx", "Data", "A1:D25")
    fit = xk.kmeans(table, 4, metric="manhattan", columns=["Age", "Income"], max_iter=9, seed=4)
    expected = {
        "k": 4,
        "labels": fit.labels.tolist(),
        "centroids": fit.centres.tolist(),
        "sse": fit.sse,
        "columns": fit.columns,
        "notes": fit.notes,
        "output": "book_clusters.xlsx",
    }
    assert expected.items() <= json.loads(done.stdout).items()


def test_the_first_run_says_that_it_is_compiling_and_the_second_does_not(folder):
    arguments = "cluster", "book.xlsx", "--start", "20,30000; 40,90000; 60,55000", "--json"
    first, second = (
        run(folder, *arguments, NUMBA_CACHE_DIR=str(folder / "cache")) for _ in range(2)
    )
    assert (first.stderr.count("Compiling"), second.stderr.count("Compiling")) == (1, 0)
    assert json.loads(first.stdout)["labels"] == customer_labels()


def test_trust_predict_and_refit(folder):
    trust = json.loads(
        run(folder, "trust", "book.xlsx", "-k", "3", "--classes", "Region", "--json").stdout
    )
    assert [row["Verdict"] for row in trust["stability"]] == ["Very stable"] * 3
    assert (trust["output"], trust["comparison"]["classes"]) == ("book_trust.xlsx", list("ENSW"))
    xk.cluster_workbook(folder / "book.xlsx", 3, folder / "result.xlsx")
    (folder / "new.csv").write_text("income;age;Customer ID\n90000;41;100\n;20;107\n55000;61;5\n")
    scores = json.loads(
        run(folder, "predict", "new.csv", "--model", "result.xlsx", "--json").stdout
    )
    assert (scores["labels"], scores["distances"][1]) == ([2, 0, 3], None)
    assert "A3 (blank)" in scores["notes"][0]
    assert sheet_names(folder / scores["output"]) == ["Cluster scores", "Scored rows"]
    refit = run(folder, "cluster", "book.xlsx", "--model", "result.xlsx")
    assert (
        'No row changed cluster since the model in result.xlsx, matching rows by "Customer ID"'
        in refit.stdout
    )
    kept = run(
        folder, "predict", "new.csv", "--model", "result.xlsx", "-o", "result.xlsx", "--force"
    )
    assert kept.returncode == 2 and xk.load_model(folder / "result.xlsx").k == 3


def test_fuzzy_som_and_tune(folder):
    fuzzy, som, tuned = (
        json.loads(run(folder, command, "book.xlsx", "--json", *flags.split()).stdout)
        for command, flags in (
            ("fuzzy", "-k 3 --m 1.5"),
            ("som", "--shape 2x3"),
            ("tune", "-k 2:5"),
        )
    )
    assert (fuzzy["labels"], fuzzy["m"], len(fuzzy["memberships"])) == (customer_labels(), 1.5, 30)
    expected = xk.som(xk.read_table(folder / "book.xlsx"), (2, 3))
    assert (som["shape"], som["quantization_error"]) == ([2, 3], expected.quantization_error)
    assert tuned["best"] == {"method": "kmeans", "k": 3}


def test_text(folder):
    (folder / "tickets.txt").write_text("\n".join(["Ticket", "Hi", *tickets()]))
    (folder / "new.csv").write_text("Ticket\nmy password is locked\nlost parcel\n")
    flags = "-k", "3", "--similar", "3", "--new", "new.csv", "--stop-words", "hi", "--json"
    found = json.loads(run(folder, "text", "tickets.txt", *flags).stdout)
    assert found["labels"] == [0, *xk.cluster_text(tickets(), 3).labels]
    assert found["new"]["labels"] == found["labels"][2:4]
    assert [each["row"] % 3 for each in found["similar"]] == [0] * 5


def test_a_bad_row_to_liken_is_refused_before_a_file_is_written(tmp_path):
    (tmp_path / "tickets.txt").write_text("\n".join(["Ticket", *tickets()]))
    result = run(tmp_path, "text", "tickets.txt", "-k", "3", "--similar", "999")
    assert (result.returncode, result.stderr.splitlines()[-1][:14]) == (2, "Row 999 is not")
    assert [path.name for path in tmp_path.iterdir()] == ["tickets.txt"]


def test_demo(tmp_path):
    outputs = [run(tmp_path, "demo").stdout for _ in range(2)]
    assert "300 rows fall into 4 clusters" in outputs[0]
    assert outputs[1].endswith("Wrote kmeans_demo_2.xlsx\n")
    assert sheet_names(tmp_path / "kmeans_demo.xlsx") == [
        "Customers",
        "Summary",
        "Rows",
        "Animation",
        "Cluster model",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("book.xlsx -k three", "k must be a whole number"),
        ("book.xlsx -k 99", "k is at most 30"),
        ("book.xlsx -k 3 --sheet Nope", "no worksheet"),
        ("words.xlsx -k 3", "no numbers"),
        ("cut.xlsx -k 3", "damaged"),
        ("absent.xlsx -k 3", "no file called"),
        ("book.pdf -k 3", "no file called|not a kind of file"),
        ("book.xlsx -k 3 -o words.xlsx", "already exists"),
    ],
)
def test_a_fault_is_one_plain_line(folder, arguments, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = run(folder, "cluster", *arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    *progress, fault = done.stderr.splitlines()
    assert any(words in fault for words in message.split("|"))
    assert all("..." in line for line in progress)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_help_and_import_load_no_heavy_library(tmp_path):
    done = run(tmp_path, "cluster", "--help", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "xl_kmeans.settings" in imported
    assert imported.isdisjoint({"numpy", "numba", "pandas", "openpyxl", "lxml"})
    assert "--restarts" in done.stdout


def test_every_stage_reports_progress(folder):
    stages = []
    with watched_by(lambda stage, _fraction: stages.append(stage.split()[0])):
        xk.cluster_workbook(folder / "book.xlsx", 3)
    assert list(dict.fromkeys(stages)) == [
        "Reading",
        "Clustering",
        "Searching",
        "Laying",
        "Measuring",
        "Writing",
    ]


def test_version(tmp_path):
    assert run(tmp_path, "--version").stdout == f"xl-kmeans {version('xl-kmeans')}\n"
