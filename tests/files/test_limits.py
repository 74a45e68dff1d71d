"""Past a limit the refusal is plain, even under a memory cap. A failed run leaves no file."""

import os
import signal
import subprocess
import sys
import zipfile

import pytest

import xl_kmeans as xk
from tests.support.packages import cells, parts
from tests.support.samples import (
    HEADER,
    blobs,
    customer_book,
    customer_labels,
    customers,
    tickets,
    write_book,
)

resource = pytest.importorskip("resource")


def command(*arguments, before="", limits=(), **variables):
    def cap():
        for kind, most in limits:
            resource.setrlimit(kind, (most, most))

    script = f"{before}\nfrom xl_kmeans.cli.commands import main; main()"
    return subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)],
        capture_output=True,
        text=True,
        preexec_fn=cap,
        env=os.environ | variables,
    )


def refusal(path):
    done = command("cluster", path, "-k", 3, limits=[(resource.RLIMIT_AS, 2 * 2**30)])
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    return done.stderr


@pytest.mark.parametrize("address", ["XFD1048576", "Z1048576", "XFD3000"])
def test_a_stray_cell_is_named(tmp_path, address):
    path = customer_book(tmp_path / "a.xlsx", lambda book: book.worksheets()[0].write(address, "x"))
    assert f"stray cell in {address}" in refusal(path)


@pytest.mark.parametrize(
    ("data", "stray"),
    [
        (["A60"], "XFD1048576"),
        (["A1", "A2", "B1", "B2", "A900", "B900"], "XFD2"),
        (["XFC9000", "XFD9000", "XFD9001"], "A1"),
    ],
)
def test_the_stray_cell_is_the_one_that_lies_apart(tmp_path, data, stray):
    def add(book):
        for address in [*data, stray]:
            book.worksheets()[0].write(address, 1)

    with pytest.raises(xk.InputError, match=f"stray cell in {stray},"):
        xk.read_table(write_book(tmp_path / "a.xlsx", {"Data": []}, add))


@pytest.mark.parametrize("place", [{}, {"range": "A1:D31"}, {"text": True}])
def test_a_sheet_with_a_stray_cell_is_passed_over(tmp_path, place):
    rows = [[*row, text] for row, text in zip(customers(), tickets(30), strict=True)]
    sheets = {"Old": [["x"]], "Data": [[*HEADER, "Comment"], *rows]}
    path = write_book(tmp_path / "a.xlsx", sheets, lambda b: b.worksheets()[0].write("XFD9000", 1))
    table = xk.read_table(path, **place)
    assert len(table) == 30
    assert 'Passed over the sheet "Old", which has a stray cell in XFD9000.' in table.notes
    with pytest.raises(xk.InputError, match="stray cell in XFD9000"):
        xk.read_table(path, "Old", **place)


def test_a_far_cell_that_is_only_formatted_or_is_on_another_sheet_does_no_harm(tmp_path):
    def add(book):
        book.worksheets()[0].write_blank("XFD1048576", None, book.add_format({"bold": True}))
        other = book.add_worksheet("Other")
        other.write("A1", 1)
        other.write("XFD1048576", 1)

    path = customer_book(tmp_path / "a.xlsx", add)
    assert xk.cluster_workbook(path, 3, sheet="Data").labels.tolist() == customer_labels()


@pytest.mark.parametrize(
    ("part", "megabytes", "message"),
    [
        ("xl/sharedStrings.xml", 450, "limit of 400 MB"),
        ("xl/worksheets/sheet1.xml", 2050, "limit of 2,000 MB"),
    ],
)
def test_a_file_that_unpacks_past_the_limit(tmp_path, part, megabytes, message):
    content = parts(customer_book(tmp_path / "a.xlsx"))
    with zipfile.ZipFile(
        tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        for name, data in content.items():
            with archive.open(name, "w", force_zip64=True) as entry:
                entry.write(data)
                entry.writelines([b" " * 10**6] * megabytes * (name == part))
    assert message in refusal(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n" + "1,2\n" * 1_100_000, "1,048,576 rows"),
        (",".join("1" * 17_000) + "\n", "16,384 columns"),
        ("a,b\n" + "1,2\n" * 4_000 + ",".join("1" * 9_000), "25,000,000 cells"),
    ],
    ids=["long", "wide", "one wide row"],
)
def test_a_text_file_past_the_limits(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    assert message in refusal(tmp_path / "a.csv")


def test_too_many_columns_or_clusters():
    with pytest.raises(xk.InputError, match="limits are 5,000 in a row"):
        xk.kmeans(blobs(4, 5_001, 2), 2)
    with pytest.raises(xk.InputError, match="from 1 to 1,000"):
        xk.kmeans(blobs(2_000, 2, 2), 1_001)


@pytest.fixture
def book(tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    path = write_book(folder / "a.xlsx", {"Data": blobs(3_000, 4, 3).tolist()})
    before = path.read_bytes()
    yield path
    assert path.read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a hidden temporary file is left")
@pytest.mark.parametrize("moment", ["xl_kmeans.files.package._write_part", "os.fsync"])
def test_a_run_that_is_killed_leaves_no_file(book, moment):
    module = moment.rpartition(".")[0]
    kill = f"import os, {module}; {moment} = lambda *_: os.kill(os.getpid(), 9)"
    assert command("cluster", book, "-k", 3, before=kill).returncode == -signal.SIGKILL
    assert list(book.parent.iterdir()) == [book]


@pytest.mark.parametrize("room", [0, 50_000])
def test_a_full_disk(book, room):
    done = command("cluster", book, "-k", 3, limits=[(resource.RLIMIT_FSIZE, room)])
    assert (done.returncode, "could not be written" in done.stderr) == (2, True), done.stderr
    assert list(book.parent.iterdir()) == [book]


def test_a_full_disk_does_not_stop_a_kernel_from_compiling(tmp_path):
    script = (
        "from xl_kmeans.engine.randomness import *; print(len(uniforms(new_stream(0), 7))); exit()"
    )
    done = command(
        before=script, limits=[(resource.RLIMIT_FSIZE, 0)], NUMBA_CACHE_DIR=str(tmp_path)
    )
    assert done.stdout == "7\n", done.stderr


def test_a_read_only_folder_is_refused_before_the_work(book):
    # Root may write anywhere, so the check is made as someone else.
    as_nobody = "import os; os.geteuid() or os.setreuid(65534, 0)"
    book.parent.chmod(0o555)
    try:
        done = command("cluster", book, "-k", 3, before=as_nobody)
    finally:
        book.parent.chmod(0o755)
    assert (done.returncode, "is read-only" in done.stderr) == (2, True), done.stderr


def test_two_processes_at_once_each_get_a_whole_file(book):
    arguments = [sys.executable, "-m", "xl_kmeans", "cluster", book, "-k", "3"]
    runs = [subprocess.Popen(arguments, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    first, second = sorted(set(book.parent.iterdir()) - {book})
    assert cells(first, "Rows") == cells(second, "Rows")
