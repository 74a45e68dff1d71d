"""Results behave as Python objects should, and messages advise only what would work."""

import pickle

import pytest

import xl_kmeans as xk
from tests.support.samples import HEADER, customers, tickets
from xl_kmeans.excel import udfs

TABLE = [HEADER, *customers()]


@pytest.mark.parametrize(
    ("make", "data"),
    [
        (lambda: xk.kmeans(TABLE), TABLE),
        (lambda: xk.fuzzy(TABLE, 3), TABLE),
        (lambda: xk.som(TABLE, 2), TABLE),
        (lambda: xk.cluster_text(tickets(), 3), tickets()),
    ],
)
def test_a_fit_can_be_pickled_after_any_use(make, data):
    fit = make()
    present = [name for name in dir(fit) if hasattr(fit, name)]
    assert ("terms" in present) == (data is not TABLE)
    copy = pickle.loads(pickle.dumps(fit))
    assert copy.model.predict(data).tolist() == copy.labels.tolist() == fit.labels.tolist()


def test_a_stored_model_and_what_is_made_from_it_can_be_pickled(tmp_path):
    model = xk.load_model(xk.kmeans(TABLE, 3).to_excel(tmp_path / "a.xlsx"))
    for result in (xk.score(TABLE, model), xk.kmeans(TABLE, start=model)):
        assert result.notes is not None
        assert pickle.loads(pickle.dumps(result)).labels.tolist() == result.labels.tolist()


def test_decimal_is_advised_only_where_it_is_taken():
    rows = [["Size"], ["1,234"], ["1,250"], ["9,100"]]
    fit, model = xk.kmeans([["Size"], [1], [9]], 2), udfs.KMEANS_MODEL([["Size"], [1], [9]], 2)
    with pytest.raises(xk.InputError, match="decimal="):
        xk.kmeans(rows, 2)
    assert xk.kmeans(rows, 2, decimal=",").centres[1, 0] == 9.1
    assert "decimal=" in udfs.KMEANS_SCORE(rows, model, "show=notes")[0][0]
    assert [row[0] for row in udfs.KMEANS_SCORE(rows, model, "decimal=,")[1:]] == [1, 1, 2]
    for refused in (lambda: fit.predict(rows), lambda: xk.score(rows, fit.model)):
        with pytest.raises(xk.InputError, match=r"Store the column as numbers\.$"):
            refused()
