"""The Summary and Rows sheets."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import xl_kmeans as xk
from tests.support.packages import cells, new_faults
from tests.support.samples import HEADER, blobs, customer_book, customer_labels, customers


def test_the_summary_gives_the_finding_the_centroids_and_the_settings(tmp_path):
    fit = xk.cluster_workbook(customer_book(tmp_path / "book.xlsx"), 3, seed=7)
    rows = [[cell for cell in row if cell is not None] for row in cells(fit.output, "Summary")]
    assert rows[1] == ["The 30 rows fall into 3 clusters that explain over 99% of the variance."]
    assert rows[4] == ["Cluster", "Name", "Rows", "Share", "Age", "Income"]
    assert rows[5] == pytest.approx([1, "Low age, low income", 10, 1 / 3, 22, 30141.75])
    entries = {row[0]: row[1] for row in rows if len(row) > 1}
    expected = {"File": "book.xlsx", "Sheet": "Data", "Range": "A1:D31", "k": 3, "seed": 7}
    assert expected.items() <= entries.items()
    assert (entries["Sum of squares"], entries["Data hash"]) == (
        fit.sse,
        fit.space.measures.fingerprint,
    )
    assert [fit.notes[0]] in rows


@pytest.mark.parametrize("scale", ["log", "standard"])
@pytest.mark.parametrize(("run", "columns"), [(xk.kmeans, 1), (xk.kmeans, 3), (xk.som, 3)])
def test_the_summary_says_at_its_top_that_logarithms_were_used(tmp_path, run, columns, scale):
    fit = run(blobs(30, columns, 2), scale=scale)
    top = cells(fit.to_excel(tmp_path / "out.xlsx"), "Summary")[:3]
    assert ("logarithms" in str(top)) == (scale == "log")


def test_rows_are_the_source_with_cluster_and_distance(tmp_path):
    fit = xk.cluster_workbook(customer_book(tmp_path / "book.xlsx"), 3)
    results = customer_labels(), fit.distances, fit.silhouettes, fit.next_nearest
    expected = zip(customers(), *results, strict=True)
    assert cells(fit.output, "Rows") == [
        [*HEADER, "Cluster", "Distance", "Silhouette", "Next nearest", "Outlier", "Cluster name"],
        *([*row, label, *rest, None, fit.names[label - 1]] for row, label, *rest in expected),
    ]
    sheet = openpyxl.load_workbook(fit.output)["Rows"]
    assert sheet.freeze_panes == "A2"
    assert [table.autoFilter.ref for table in sheet.tables.values()] == ["A1:J31"]


def test_a_long_table_keeps_every_digit(tmp_path):
    values = blobs(30_000, 3, 2) * [1e-9, 1, 1e18]
    values[12_345, 1] = np.nan
    written = cells(xk.kmeans(values, 2).to_excel(tmp_path / "out.xlsx"), "Rows")
    np.testing.assert_array_equal(np.array([row[:3] for row in written[1:]], float), values)
    assert written[12_346][3:] == [None] * 6


def test_the_users_text_stays_text(tmp_path, calc):
    texts = [
        "=1+1",
        "@x",
        "#N/A",
        "a\x01b",
        "_x0041_",
        "<&>\"'",
        " padded ",
        "日本語 😀",
        "+1 (2)",
        "two\nlines",
    ]
    frame = pd.DataFrame(
        {"Cluster": texts, "=A1": np.arange(10.0) ** 2, "<b>\x02 [x] #": np.arange(10.0)}
    )
    output = xk.kmeans(frame.set_axis(list("abcdefghij")), 2).to_excel(tmp_path / "out.xlsx")
    assert new_faults(output) == []
    calc.open(output)
    for rows in (cells(output, "Rows"), calc.values("Rows")):
        assert rows[0][:6] == ["Index", *frame.columns, "Cluster 2", "Distance 2"]
        assert [row[1] for row in rows[1:]] == texts


@pytest.mark.parametrize("columns", [1, 2, 5])
def test_the_summary_chart_draws_every_row_in_its_cluster(tmp_path, calc, columns):
    values = blobs(60, columns, 3)
    fit = xk.kmeans(values, 3)
    calc.open(fit.to_excel(tmp_path / "out.xlsx"))
    series = dict(calc.chart("Summary", 0))
    for cluster in (1, 2, 3):
        drawn = np.array(series[f"Cluster {cluster}"])
        assert len(drawn) == fit.sizes[cluster - 1]
        assert drawn[:, 0].mean() == pytest.approx(series[str(cluster)][0][0])
        if columns <= 2:
            assert drawn[:, :columns] == pytest.approx(values[fit.labels == cluster])


@pytest.mark.parametrize(
    ("values", "k", "settings"),
    [
        ([5], 1, {}),
        ([[1, 2, 3], [4, 6, 9]], 2, {}),
        (blobs(150, 2, 40), 40, {}),
        (blobs(50, 30, 12), 12, {"metric": "manhattan", "scale": "robust"}),
        (blobs(30, 3, 3), 3, {"metric": "cosine", "scale": "log", "weights": range(1, 31)}),
        (blobs(30, 3, 3) * 1e200, 2, {"scale": "none"}),
        (blobs(30, 2, 3) * 1e-200, 2, {}),
        (1e12 + blobs(30, 1, 3), 2, {"start": [1e12, 1e12 + 1], "max_iter": 1}),
    ],
)
def test_any_shape_of_result_makes_a_valid_workbook(tmp_path, values, k, settings):
    classes = [f"<{row % 11}>" for row in range(len(values))]
    fit = xk.kmeans(values, k, classes=classes, **settings)
    refit = xk.kmeans(values, start=fit.model)
    for at, result in enumerate((fit, fit.trust, refit, xk.score(values, fit.model))):
        assert new_faults(result.to_excel(tmp_path / f"{at}.xlsx")) == []


def test_each_earlier_cluster_has_its_own_colour(tmp_path):
    values = blobs(120, 2, 12)
    refit = xk.kmeans(values, start=xk.kmeans(values, 12).model)
    [chart] = openpyxl.load_workbook(refit.to_excel(tmp_path / "out.xlsx"))["Who moved"]._charts
    assert len({series.spPr.solidFill.srgbClr for series in chart.series}) == 12


def test_matching_classes_run_down_the_diagonal(tmp_path):
    values = blobs(60, 2, 3)
    classes = ["cab"[label - 1] for label in xk.kmeans(values, 3).labels]
    fit = xk.kmeans(values, 3, classes=classes)
    rows = [row[2:7] for row in cells(fit.to_excel(tmp_path / "out.xlsx"), "Class comparison")]
    top = rows.index(["Name", "c", "a", "b", "All"])
    assert [row[1:4] for row in rows[top + 1 : top + 4]] == np.diag(fit.sizes).tolist()
    assert rows[top + 4] == ["All rows", *fit.sizes, 60]


@pytest.mark.parametrize(("columns", "k"), [(1, 12), (30, 20)])
def test_a_printout_turns_the_page_between_charts(tmp_path, columns, k):
    fit = xk.kmeans(blobs(200, columns, k), k)
    sheet = openpyxl.load_workbook(fit.to_excel(tmp_path / "out.xlsx"))["Summary"]
    breaks = [each.id for each in sheet.row_breaks.brk]
    spans = [(chart.anchor._from.row, chart.anchor.to.row) for chart in sheet._charts]
    assert breaks and not any(top < row < end for row in breaks for top, end in spans)
