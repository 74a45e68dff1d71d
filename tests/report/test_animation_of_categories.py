"""An Animation sheet repeats a fit whose categories were proposed, coded or gappy."""

import pytest

import xl_kmeans as xk
from tests.support.samples import write_book
from tests.tables.test_subject import GROUPS, cells_of, people, votes
from xl_kmeans.excel import macros


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (people().assign(Region=GROUPS + 1), {"columns": "all", "exclude": "Age"}),
        (votes((0, 1), gaps=0.1), {}),
    ],
)
def test_it_runs_again_on_the_same_numbers(app, tmp_path, data, settings):
    book, output = write_book(tmp_path / "a.xlsx", {"Data": cells_of(data)}), tmp_path / "b.xlsx"
    fit = xk.cluster_workbook(book, 3, output=output, start="kmeans++", **settings)
    again = macros.run_again(app.books.open(output).sheets["Animation"])
    assert again.space.measures.fingerprint == fit.space.measures.fingerprint
    assert list(again.labels) == list(fit.labels)
