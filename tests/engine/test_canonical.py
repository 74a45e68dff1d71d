import numpy as np
import pytest

from xl_kmeans.engine.canonical import distinct_rows

RANDOM = np.random.default_rng(0)
TABLES = {
    "all different": RANDOM.normal(size=(60_000, 3)),
    "few different": RANDOM.integers(-2, 3, (60_000, 2)) * np.array([-1.0, 0.5]),
    "one column": RANDOM.normal(size=(60_000, 1)).round(3),
    "alike but for the last bits": 1 + RANDOM.integers(5_000, size=(60_000, 1)) * 2.0**-52,
    "one value": np.zeros((60_000, 1)),
}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("is_weighted", [False, True])
def test_merges_as_numpy_does_in_any_order_and_on_any_threads(name, is_weighted, use_threads):
    values, random = TABLES[name], np.random.default_rng(1)
    weights = random.random(len(values)) if is_weighted else np.ones(len(values))
    expected = np.unique(values, axis=0)
    found = set()
    for threads in 1, 3:
        use_threads(threads)
        order = random.permutation(len(values))
        merged = distinct_rows(values[order], weights[order] if is_weighted else None)
        assert len(merged.values) == len(expected)
        assert (merged.values[merged.place] == values[order]).all()
        assert np.allclose(merged.weights, np.bincount(merged.place, weights[order]))
        assert values.shape[1] > 1 or (merged.values == expected).all()
        found.add((merged.values.tobytes(), merged.weights.tobytes()))
    assert len(found) == 1
