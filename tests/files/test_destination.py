"""Nothing of the user's is overwritten, and nothing is left half written."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import xl_kmeans as xk
from tests.support.packages import sheet_names
from tests.support.samples import customer_book
from xl_kmeans.files.destination import Destination


@pytest.fixture
def book(tmp_path):
    return customer_book(tmp_path / "book.xlsx")


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_runs_at_once_get_free_names(book):
    with ThreadPoolExecutor(3) as pool:
        outputs = list(pool.map(lambda _: xk.cluster_workbook(book, 3).output, range(3)))
    names = ["book_clusters.xlsx", "book_clusters_2.xlsx", "book_clusters_3.xlsx"]
    assert sorted(snapshot(book.parent)) == ["book.xlsx", *names]
    assert len({output.read_bytes() for output in outputs}) == 1


def test_an_existing_output_is_replaced_only_on_request(book):
    output = book.with_name("out.xlsx")
    output.write_text("mine")
    with pytest.raises(xk.InputError, match=r"already exists.*--force"):
        xk.cluster_workbook(book, 3, output)
    assert output.read_text() == "mine"
    xk.cluster_workbook(book, 3, output, overwrite=True)
    assert "Rows" in sheet_names(output)


@pytest.mark.parametrize(
    ("name", "beside", "message"),
    [
        ("book.xlsx", [], "is the input"),
        ("out.xlsx", ["out.xlsx", "~$out.xlsx"], "is open in Excel"),
        ("out.xlsx", ["out.xlsx", ".~lock.out.xlsx#"], "is open in Excel or another program"),
        ("out.xlsm", [], "must end in .xlsx"),
        ("nowhere/out.xlsx", [], "no folder"),
        ("x" * 300 + ".xlsx", [], "could not be written"),
    ],
)
def test_refusals_change_nothing(book, name, beside, message):
    for other in beside:
        book.with_name(other).write_text("mine")
    before = snapshot(book.parent)
    with pytest.raises(xk.InputError, match=message):
        xk.cluster_workbook(book, 3, book.parent / name, overwrite=True)
    assert snapshot(book.parent) == before


def test_to_excel_never_replaces_the_file_that_was_read(book):
    with pytest.raises(xk.InputError, match="is the input"):
        xk.kmeans(xk.read_table(book), 3).to_excel(book, overwrite=True)


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), xk.InputError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_write_that_fails_midway_leaves_the_old_file(book, fault, raised):
    def save(file):
        file.write(b"half")
        raise fault

    before = snapshot(book.parent)
    with pytest.raises(raised):
        Destination(book, overwrite=True).write(save)
    assert snapshot(book.parent) == before


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_the_copy_of_a_private_file_is_private(book):
    book.chmod(0o400)
    assert xk.cluster_workbook(book, 3).output.stat().st_mode & 0o777 == 0o600
