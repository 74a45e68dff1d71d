import numpy as np
import openpyxl
import pytest
from minisom import MiniSom

import xl_kmeans as xk
from tests.support.packages import cells, new_faults
from tests.support.samples import HEADER, blobs, customers
from xl_kmeans.engine import som
from xl_kmeans.engine.points import Points
from xl_kmeans.excel import udfs

TABLE = [HEADER, *customers()]


def peer_with(units, shape, **settings):
    peer = MiniSom(*shape, units.shape[1], **settings)
    peer.get_weights()[:] = units.reshape(*shape, -1)
    return peer


def test_the_online_rule_matches_minisom():
    values, units = blobs(200, 3, 4), blobs(12, 3, 1, seed=1)
    peer = peer_with(units, (3, 4), sigma=1.5, learning_rate=0.4)
    peer.train(values, 200)
    fading = 1 / (1 + np.arange(200) / 100)
    found = som.trained(values, units, (3, 4), 0.4 * fading, 1.5 * fading)
    assert found == pytest.approx(peer.get_weights().reshape(12, 3))


def test_a_batch_epoch_follows_its_definition():
    values, units = blobs(80, 2, 3), blobs(6, 2, 3)
    places = np.column_stack(np.divmod(np.arange(6), 3))
    won = np.square(values[:, None] - units).sum(axis=2).argmin(axis=1)
    pulls = np.exp(-np.square(places[:, None] - places[won]).sum(axis=2) / (2 * 0.8**2))
    run = som.batch_map(Points(values, np.ones(80)), units, (2, 3), np.array([0.8]))
    assert run.centres == pytest.approx(pulls @ values / pulls.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("training", ["batch", "online"])
@pytest.mark.parametrize("shape", [(4, 7), (7, 4)])
def test_the_errors_agree_with_minisom_and_beat_it(training, shape):
    values = blobs(600, 5, 4, 2.0)
    fit = xk.som(values, shape, scale="none", training=training)
    same = peer_with(fit.centres, shape)
    assert fit.quantization_error == pytest.approx(same.quantization_error(values))
    assert fit.topographic_error == pytest.approx(same.topographic_error(values))
    assert (fit.positions - 1 == [same.winner(row) for row in values]).all()
    assert (fit.hits == same.activation_response(values)).all()
    peer = MiniSom(*shape, 5, random_seed=0)
    peer.train(values, 3_000, random_order=True)
    assert fit.quantization_error < 1.03 * peer.quantization_error(values)
    assert fit.topographic_error < peer.topographic_error(values)
    assert (
        xk.som(values[::-1], shape, scale="none", training=training).labels[::-1] == fit.labels
    ).all()


def test_the_end_of_one_row_does_not_touch_the_start_of_the_next():
    units = np.array([[9.0], [8], [0], [1], [7], [6]])
    points, labels = Points(np.array([[0.2]]), np.ones(1)), np.array([2], np.uint32)
    assert som.topographic_error(points, labels, units, (2, 3)) == 1
    assert som.topographic_error(points, labels, units, (3, 2)) == 0


def test_a_line_of_units_puts_one_column_in_order():
    fit = xk.som(np.arange(100.0), (1, 5))
    assert (np.diff(fit.labels) >= 0).all() and fit.topographic_error == 0
    gaps = np.diff(fit.centres[:, 0])
    assert fit.neighbour_distances[0, :2] == pytest.approx([gaps[0], gaps[:2].mean()])


@pytest.mark.parametrize(
    ("values", "shape", "settings"),
    [
        ([[1, 2], [3, 5]], (4, 4), {"start": "random", "training": "online"}),
        ([7, 7], 1, {}),
        (blobs(50, 35, 3), "2 x 20", {"metric": "cosine", "classes": list("ab" * 25)}),
        (TABLE, (6, 1), {"columns": "Region, Age", "weights": "Income", "final_radius": 0.01}),
    ],
)
def test_any_map_makes_a_valid_workbook(tmp_path, values, shape, settings):
    assert new_faults(xk.som(values, shape, **settings).to_excel(tmp_path / "a.xlsx")) == []


def test_the_sheet_and_the_formula(tmp_path):
    fit = xk.som(TABLE, (2, 3), classes=["young", "middle", "old"] * 10)
    output = fit.to_excel(tmp_path / "a.xlsx")
    rows = cells(output, "Summary")
    assert (
        [row[1:4] for row in rows[4:6]]
        == fit.hits.tolist()
        == udfs.KMEANS_SOM(TABLE, 2, 3, "show=map")
    )
    assert [row[5:8] for row in rows[4:6]] == fit.neighbour_distances.tolist()
    assert "old (10)" in str(rows) and any(row[1:4] == fit.centres[:3, 0].tolist() for row in rows)
    assert udfs.KMEANS_SOM(TABLE, 2, 3)[1:] == np.column_stack([fit.labels, fit.positions]).tolist()
    assert xk.kmeans(xk.read_table(output), 3).columns == ["Age", "Income"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"shape": "4x0"}, "side"),
        ({"shape": (40, 40)}, "1,000 units"),
        ({"learning_rate": 0.1}, "training=online"),
        ({"tol": 1}, "no setting"),
    ],
)
def test_faults(settings, message):
    with pytest.raises(xk.InputError, match=message):
        xk.som(TABLE, **settings)


def test_classes_that_begin_alike_have_their_own_labels_and_tints(tmp_path):
    classes = [f"Strategic enterprise accounts, tier {tier}" for tier in range(1, 13)]
    values = np.repeat(np.column_stack(np.divmod(np.arange(12.0), 4)), 3, axis=0)
    fit = xk.som(values, (3, 4), classes=np.repeat(classes, 3))
    sheet = openpyxl.load_workbook(fit.to_excel(tmp_path / "out.xlsx"))["Summary"]
    tints = {
        cell.value.partition(" (")[0]: cell.fill.fgColor.rgb
        for row in sheet.iter_rows(max_row=20)
        for cell in row
        if str(cell.value).startswith("tier ")
    }
    assert len(set(tints.values())) == len(tints) == np.count_nonzero(fit.sizes) > 8


def test_a_map_of_one_unit_says_so():
    assert xk.som(TABLE, (1, 1)).finding == "The map has only one unit, which holds the 30 rows."
