"""Totals and statistics are never clustered, and data that only sounds like one always is."""

import numpy as np
import pandas as pd
import pytest

import xl_kmeans as xk
from tests.tables.test_every_interface import through_each
from xl_kmeans.excel import udfs

HEADER = ["Name", "Sales", "Cost"]
NUMBERS = np.random.default_rng(4).integers(100, 900, (12, 2))
ROWS = [[f"Shop {chr(97 + at) * 2}", *row] for at, row in enumerate(NUMBERS.tolist())]


def of(label, rows=ROWS, statistic=np.sum, times=1):
    return [label, *(times * statistic([row[1:] for row in rows], axis=0)).tolist()]


def grouped(rows, labels, above=False):
    """Each list of labels is one level."""
    if not labels:
        return rows
    size, result = len(rows) // len(labels[0]), []
    for at, label in enumerate(labels[0]):
        part = rows[at * size : (at + 1) * size]
        inner = grouped(part, [[f"{at}{each}" for each in level] for level in labels[1:]], above)
        result += [of(label, part), *inner] if above else [*inner, of(label, part)]
    return result


MEAN = of("Mean", statistic=np.mean)
TABLES = {
    "nested": [*grouped(ROWS, [["N Total", "S Total"], ["a Total", "b Total"]]), of("Grand Total")],
    "above their groups": grouped(ROWS, [["North total", "South total"]], above=True),
    "german": [*grouped(ROWS, [["Nord Ergebnis", "Süd Ergebnis"]]), of("Gesamtergebnis")],
    "quarters": [*grouped(ROWS, [["Q1", "Q2", "Q3", "Q4"]]), of("Year")],
    "three-level pivot": [*grouped(ROWS, [["Up", "Down"], ["x", "y"]], True), of("Grand Total")],
    "by group at the foot": [*ROWS, of("Total North", ROWS[::2]), of("Total South", ROWS[1::2])],
    "group sums on top": grouped(ROWS, [["North", "South"]], above=True),
    "group sums below": grouped(ROWS, [["North", "South", "East"]]),
    "summary under the table": [*ROWS, of("North", ROWS[::2]), of("South", ROWS[1::2])],
    "pivot of averages": [
        *(of("North", ROWS[:5], np.mean), *ROWS[:5]),
        *(of("South", ROWS[5:], np.mean), *ROWS[5:]),
        of("Grand Total", statistic=np.mean),
    ],
    "stale": [*ROWS, of("TOTAL SALES", ROWS[:-1])],
    "of filtered rows": [*ROWS, of("Total", ROWS[:5])],
    "rounded": [of("All regions", times=1.001), *ROWS],
    "rounded, with a name": [of("United Kingdom", times=1.0005), *ROWS],
    "points possible": [["Points Possible", 1000, 1000], *ROWS],
    "statistics": [*ROWS, MEAN, of("SD", statistic=np.std), ["N", 12, 12]],
    "statistics on top": [of("Min", statistic=np.min), of("Max", statistic=np.max), MEAN, *ROWS],
    "total and mean on top": [of("Total"), MEAN, *ROWS],
    "highest of each group": [
        *(*ROWS[:5], of("North Max", ROWS[:5], np.max)),
        *(*ROWS[5:], of("South Max", ROWS[5:], np.max)),
        of("Grand Max", statistic=np.max),
    ],
    "class average": [*ROWS, ["Class average", 500, 500]],
    "mean with no label": [*ROWS, [None, *MEAN[1:]]],
}


@pytest.mark.parametrize("name", TABLES)
def test_totals_are_left_out(tmp_path, name):
    expected = xk.kmeans(NUMBERS, 3).labels.tolist()
    assert through_each([HEADER, *TABLES[name]], tmp_path) == [expected] * 3
    frame = pd.DataFrame(TABLES[name], columns=HEADER)
    for data in (frame, frame.set_index("Name")) if frame.Name.notna().all() else (frame,):
        assert [label for label in xk.kmeans(data, 3).labels if label] == expected


@pytest.mark.parametrize("name", ["Total Wine", "Subtotal gastrectomy", "check subtotal on bill"])
def test_data_that_sounds_like_a_total_is_kept_and_named(name):
    fit = xk.kmeans([HEADER, ["Aldi", 120, 4], ["Lidl", 340, 6], [name, 275, 10], *ROWS], 3)
    assert fit.sizes.sum() == 15
    assert fit.notes[0].startswith("Kept row 4 as data")


def test_names_that_sound_like_statistics_are_not_dropped():
    names = "Max,Min,All Saints,Total Wine,Sum Yung,Mean Girls,Range Rover,Q1,Count Basie"
    random, dropped = np.random.default_rng(0), 0
    for name in names.split(",") * 40:
        shape = random.integers(8, 40), random.integers(2, 4)
        numbers = random.integers(1, random.choice([20, 100, 1000]), shape).tolist()
        rows = [[f"Pupil {at}x", *row] for at, row in enumerate(numbers)]
        rows[random.integers(len(rows))][0] = name
        dropped += len(rows) - xk.kmeans(rows, 1).sizes.sum()
    assert dropped == 0


@pytest.mark.parametrize("numbers", [[1, 2, 3], ["(1)", "(2)", "(3)"]])
def test_column_numbers_under_the_header_are_not_data(tmp_path, numbers):
    expected = xk.kmeans(NUMBERS, 3).labels.tolist()
    assert through_each([HEADER, numbers, *ROWS], tmp_path) == [expected] * 3


def test_rising_rows_under_a_subtotal_are_data():
    rows = grouped(sorted(ROWS, key=lambda row: row[1]), [[f"{area} Total" for area in "NESW"]])
    assert xk.kmeans([row[:2] for row in [HEADER, *rows]], 2).sizes.sum() == 12


@pytest.mark.parametrize("copies", [2, 3])
def test_repeated_rows_are_no_groups(copies):
    for rows in (ROWS * copies, [row for row in ROWS for _ in range(copies)]):
        assert xk.kmeans([HEADER, *rows, of("Total", rows)], 3).sizes.sum() == 12 * copies


def test_rows_added_under_a_total_are_data():
    middling = [["Late", 500, 480], ["Later", 450, 520]]
    assert xk.kmeans([HEADER, *ROWS, of("Total"), *middling], 3).sizes.sum() == 14


@pytest.mark.parametrize("above", [["Weight", 0.2, 0.8], of("Total")])
def test_numbers_above_the_header_are_not_data(tmp_path, above):
    expected = xk.kmeans(NUMBERS, 3).labels.tolist()
    assert through_each([above, HEADER, *ROWS], tmp_path, columns="Sales, Cost") == [expected] * 3


def kept(rows, header=HEADER):
    fit = xk.kmeans([header, *rows], 2)
    return int(fit.sizes.sum()), [note for note in fit.notes if note.startswith("Kept")]


def test_rows_under_the_total_stay_and_are_named():
    count, [note] = kept([*ROWS, of("Total"), of("Budget", times=1.1)])
    assert (count, note[:12]) == (13, "Kept row 15 ")


@pytest.mark.parametrize("place", [0, 12])
@pytest.mark.parametrize("name", ["Total", "Average", "Max", "SD", "All"])
def test_a_bare_word_at_an_end_is_a_name_if_its_numbers_are_ordinary(name, place):
    assert kept([*ROWS[:place], [name, 950, 410], *ROWS[place:]])[0] == 13


def test_a_remark_or_a_category_is_no_label():
    marks = [["Ann", 100, "Full marks"], ["Bo", 40, "Poor"], ["Cy", 80, "Good"], ["Di", 30, "Poor"]]
    marks += [["Ed", 70, "Good"], ["Flo", 64, "Average"]]
    assert kept(marks, ["Name", "Mark", "Remark"]) == (6, [])
    kinds = ["Partial"] * 8 + ["Subtotal", "Total"] * 2
    assert kept([[kind, *row[1:]] for kind, row in zip(kinds, ROWS, strict=True)]) == (12, [])


def test_a_pattern_that_repeats_is_no_set_of_groups():
    assert xk.kmeans([1, 2, 3] * 40, 3).labels.all()


@pytest.mark.parametrize("label", ["Total", None])
def test_a_rate_need_not_add_up(label):
    rows = [[*row, row[2] / row[1]] for row in [*ROWS, of(label)]]
    assert kept(rows, [*HEADER, "Cost share"]) == (12, [])


def test_subtotals_with_a_rate_go_though_one_is_out_of_date():
    rows = grouped(ROWS, [[f"{area} Total" for area in "NESW"]])
    rows[3][1] += 70
    count, [note] = kept([[*row, row[2] / row[1]] for row in rows], [*HEADER, "Cost share"])
    assert (count, note[:11]) == (13, "Kept row 5 ")


def test_one_measure_that_disagrees_keeps_a_row():
    count, [note] = kept([*ROWS, ["Big shop", of("")[1], 333]])
    assert (count, note[:12]) == (13, "Kept row 14 ")


def test_an_array_and_a_frame_of_bare_numbers_lose_their_sum():
    numbers = np.vstack([NUMBERS, NUMBERS.sum(axis=0)])
    for data in (numbers, pd.DataFrame(numbers), numbers.tolist()):
        assert xk.kmeans(data, 3).labels.tolist() == [*xk.kmeans(NUMBERS, 3).labels, 0]


def test_an_array_loses_its_subtotals_with_its_sum():
    north, south = NUMBERS[:5], NUMBERS[5:]
    numbers = np.vstack([north, north.sum(0), south, south.sum(0), NUMBERS.sum(0)])
    assert np.flatnonzero(xk.kmeans(numbers, 3).labels == 0).tolist() == [5, 13, 14]


def test_a_near_copy_is_no_subtotal_of_the_row_before():
    twice = [[1001 + at, *ROWS[at // 2]] for at in range(24)]
    assert kept(twice, ["Order ID", *HEADER]) == (24, [])
    weights = (1000 + NUMBERS / 2000).round(2).tolist()
    assert kept([[row[0], *each] for row, each in zip(ROWS, weights, strict=True)]) == (12, [])


@pytest.mark.parametrize("place", [0, 1, 12])
@pytest.mark.parametrize("name", ["Total Wine", "Colgate Total"])
def test_a_market_leader_is_no_total(name, place):
    count, [_] = kept([*ROWS[:place], [name, 4_100, 3_300], *ROWS[place:]])
    assert count == 13


def test_the_lines_that_balance_a_journal_stay_and_are_named():
    lines = [row[:2] for row in grouped(ROWS, [["Bank", "Cash", "Card", "Loan"]])]
    count, [note] = kept(lines, ["Account", "Amount"])
    assert (count, note[:14]) == (16, "Kept row 5, 9,")


@pytest.mark.parametrize("statistic", [np.sum, np.mean])
def test_a_pivot_may_repeat_a_row_and_have_a_group_of_one(statistic):
    north, east, south = [*ROWS[:4], ["Twin", *ROWS[3][1:]]], ROWS[4:5], ROWS[5:]
    rows = [row for part in (north, east, south) for row in (of("Area", part, statistic), *part)]
    fit = xk.kmeans([HEADER, *rows, of("Grand Total", north + east + south, statistic)], 2)
    assert np.flatnonzero(fit.labels == 0).tolist() == [0, 6, 8, 16]


def test_totals_keep_makes_every_row_data(tmp_path):
    rows = [HEADER, *ROWS, of("Total")]
    assert [len(labels) for labels in through_each(rows, tmp_path, totals="keep")] == [13] * 3
    frame, path = pd.DataFrame(rows[1:], columns=HEADER), tmp_path / "a.xlsx"
    fit = xk.kmeans(frame, 3, totals="keep")
    assert fit.labels.all() and fit.predict(frame).all()
    assert not any("total" in note for note in fit.notes)
    assert xk.score(frame, fit.model).labels[-1] == 0
    assert xk.score(frame, fit.model, totals="keep").labels.all()
    assert len(xk.predict_workbook(path, fit, totals="keep").labels) == 13
    assert all(xk.grade(frame, columns="Sales", outliers="A+", totals="keep").grades)
    model = udfs.KMEANS_MODEL(rows, 3)
    assert udfs.KMEANS_SCORE(rows, model)[-1][0] == ""
    assert udfs.KMEANS_SCORE(rows, model, "totals=keep")[-1][0] in (1, 2, 3)
