"""The Plan proposes what a table is about, and columns=all and exclude overrule it."""

import pickle

import numpy as np
import openpyxl
import pandas as pd
import pytest

import xl_kmeans as xk
from tests.support.ordinary_tables import ordinary_table
from tests.support.samples import write_book
from tests.support.shared import SHARED, needs_shared
from xl_kmeans.excel import udfs

COUNT = 120
GROUPS = np.arange(COUNT) % 3
ITEMS = [f"Item {letter}" for letter in "abcdefgh"]
SPELLINGS = [("n", "y"), ("No", "Yes"), (False, True), (0, 1), ("FALSE", "TRUE"), (1, 2)]


def people(seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "Age": random.integers(18, 40, COUNT) + 15 * GROUPS,
            "Gender": random.choice(["F", "M"], COUNT),
            "Spend": random.uniform(10, 900, COUNT).round(2),
        }
    )


def survey(low=1, high=5, seed=0):
    random = np.random.default_rng(seed)
    usual = np.array([[0, 1] * 4, [1, 0] * 4, [0, 0, 1, 1] * 2])[GROUPS] * (high - low) + low
    answers = np.clip(usual + random.integers(-1, 2, usual.shape), low, high)
    return people(seed).join(pd.DataFrame(answers, columns=ITEMS))


def votes(spelling, gaps=0.0):
    random = np.random.default_rng(1)
    usual = np.array([[0, 1] * 4, [1, 0] * 4, [0, 0, 1, 1] * 2])[GROUPS]
    cells = np.array(spelling, object)[usual ^ (random.random(usual.shape) < 0.04)]
    cells[random.random(usual.shape) < gaps] = None
    return people().join(pd.DataFrame(cells, columns=ITEMS))


def categories():
    random = np.random.default_rng(2)
    columns = {}
    for name in ("Home", "Job", "Car", "Shop", "Paper"):
        choices = np.where(random.random(COUNT) < 0.9, GROUPS, 3)
        columns[name] = [f"{name} {'pqrs'[choice]}" for choice in choices]
    return pd.DataFrame(columns)


def cells_of(frame):
    return [list(frame), *frame.astype(object).to_numpy().tolist()]


def clustered(data, **settings):
    plan = xk.plan(data, **settings)
    return [plan.lines[column].name for column in plan.clustered]


def same_groups(ours, theirs):
    return len(set(zip(ours, theirs, strict=True))) == len(set(ours)) == len(set(theirs))


@pytest.mark.parametrize(("low", "high"), [(1, 5), (1, 7), (0, 10), (-3, 3)])
def test_answers_on_one_scale_are_clustered_and_the_rest_describe(low, high):
    data = survey(low, high).assign(Children=GROUPS + 1)
    fit = xk.kmeans(data, 3)
    assert fit.columns == ITEMS
    assert same_groups(fit.labels, GROUPS)
    lines = fit.plan.table
    assert set(lines.loc[["Age", "Gender", "Spend", "Children"], "Use"]) == {"describe"}
    assert lines.loc["Item a", "Why"] == f"an answer on a scale of {low} to {high}"
    assert lines.loc["Age", "Why"] == "not one of the 8 answers on one scale"
    assert any("Age, Gender, Spend and Children" in n and "columns=all" in n for n in fit.notes)


def test_an_answer_stays_in_the_set_if_it_misses_an_end_or_has_a_code():
    data = survey()
    data["Item a"] = data["Item a"].clip(3, 5)
    data.loc[:5, "Item b"] = 99
    assert clustered(data) == ITEMS


def test_a_topic_on_the_scale_is_an_answer_but_an_age_band_is_not():
    data = survey().drop(columns="Age").rename(columns={"Item a": "Education", "Item b": "Age"})
    assert clustered(data) == ["Education", *ITEMS[2:]]


def test_a_few_ratings_or_counts_do_not_displace_the_amounts():
    random = np.random.default_rng(0)
    amounts = pd.DataFrame(random.uniform(0, 99, (COUNT, 3)), columns=["Sales", "Cost", "Area"])
    few = amounts.join(survey()[ITEMS[:4]])
    assert clustered(few) == list(few)
    counts = survey()[["Spend", *ITEMS]].rename(columns=lambda c: c.replace("Item", "Number of"))
    assert clustered(counts) == list(counts)


@pytest.mark.parametrize("gaps", [0, 0.08])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_yes_no_columns_give_the_same_clusters_however_they_are_spelt(spelling, gaps):
    fit = xk.kmeans(votes(spelling, gaps), 3)
    assert fit.columns == ITEMS
    assert set(fit.plan.table.loc[ITEMS, "Use"]) == {"yes/no"}
    assert fit.labels.all()
    plain = xk.kmeans(votes((0, 1), gaps), 3)
    assert same_groups(fit.labels, plain.labels)
    assert fit.sse == pytest.approx(plain.sse)


@pytest.mark.parametrize("spelling", SPELLINGS[:4])
def test_a_yes_no_column_beside_amounts_describes(spelling):
    data = votes(spelling)[["Age", "Spend", "Item a"]]
    assert clustered(data) == ["Age", "Spend"]
    assert [mix.column for mix in xk.kmeans(data, 2).profile.mixes] == ["Item a"]
    assert clustered(data, columns="all") == list(data)


def test_answers_in_the_same_words_are_a_set():
    words = dict(enumerate(["Never", "Seldom", "Sometimes", "Often", "Always"], 1))
    data = survey()
    data[ITEMS] = data[ITEMS].map(words.get)
    assert clustered(data) == ITEMS


def test_a_table_of_categories_is_clustered_on_them_and_on_its_few_amounts():
    data = categories()
    assert clustered(data) == list(data)
    assert (xk.kmeans(data, 3).compare(GROUPS).adjusted_rand) > 0.9
    assert clustered(data.join(people()["Spend"])) == [*data, "Spend"]
    assert clustered(data.join(people()[["Age", "Spend"]])) == ["Age", "Spend"]


@pytest.mark.parametrize("seed", range(0, 1_200, 100))
def test_ordinary_tables_keep_every_measure(seed):
    for header, rows in map(ordinary_table, range(seed, seed + 100)):
        lines = xk.plan([header, *rows]).table
        measures = lines[lines.index.str.startswith("Measure")]
        assert not measures["Why"].str.match("not one of|yes or no as|an outcome").any()
        assert "category" not in set(lines["Use"])


@pytest.mark.parametrize(
    "name", ["Exited", "Churn", "Class", "Target", "is_fraud", "Attrition_Flag", "Outcome", "y"]
)
def test_an_outcome_describes(name):
    for data in (people(), categories(), votes((0, 1))):
        fit = xk.kmeans(data.assign(**{name: GROUPS % 2}), 3)
        assert name not in fit.columns
        assert fit.plan.table.loc[name, "Why"] == "an outcome, to compare the clusters on"
        assert name in [mix.column for mix in fit.profile.mixes]
        assert any("outcome" in note and name in note for note in fit.notes)


@pytest.mark.parametrize("name", ["Target", "Response", "Churn rate", "Class size", "Left", "y"])
def test_an_amount_under_a_like_header_is_no_outcome(name):
    assert name in clustered(people().assign(**{name: 25 + 5 * GROUPS}))


def test_an_outcome_is_clustered_if_it_is_named_or_the_only_number():
    data = people().assign(Churn=GROUPS % 2)
    assert clustered(data, columns="all") == ["Age", "Gender", "Spend"]
    assert clustered(data, columns="all, Churn") == list(data)
    assert clustered(data, columns=["Churn", "ALL"]) == list(data)
    assert clustered(data[["Gender", "Churn"]]) == ["Churn"]


def test_all_adds_categories_and_codes_but_no_names():
    data = survey().assign(Region=GROUPS + 1, Name=[f"p{at}x" for at in range(COUNT)])
    fit = xk.kmeans(data, 3, columns="all")
    assert fit.columns == list(data)[:-1]
    assert fit.plan.table.loc["Region", "Use"] == "category"
    assert list(fit.predict(data)) == list(fit.labels)
    assert "Region" not in clustered(data, columns="all", classes="Region")


def test_a_column_called_all_is_that_column():
    fit = xk.kmeans(people().rename(columns={"Spend": "All"}), 2, columns="all")
    assert fit.columns == ["All"]
    assert 'Took "all" for the column of that name.' in fit.notes


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["Spend"]),
        ({"columns": "all"}, ["Gender", "Spend"]),
        ({"columns": "A:C"}, ["Gender", "Spend"]),
        ({"plan": xk.plan(people())}, ["Spend"]),
    ],
)
def test_an_excluded_column_describes(settings, expected):
    fit = xk.kmeans(people(), 2, exclude="age", **settings)
    assert fit.columns == expected
    assert tuple(fit.plan.table.loc["Age", ["Use", "Why"]]) == ("describe", "named in exclude")
    assert [each.column for each in fit.profile.averages] == ["Age"]


def test_excluding_a_column_does_not_change_what_the_table_is_about():
    data = categories().join(people()[["Age", "Spend"]])
    assert clustered(data, exclude="Age") == ["Spend"]
    assert clustered(data, exclude="Age, Spend") == list(categories())
    assert clustered(survey(), exclude=ITEMS[2:]) == ITEMS[:2]
    assert clustered(survey(), exclude=ITEMS) == ["Age", "Spend"]


def test_faults_in_exclude_are_named():
    with pytest.raises(xk.InputError, match=r'no column "Agee"\. Did you mean "Age"'):
        xk.kmeans(people(), 2, exclude="Agee")
    for settings in (
        {"exclude": "A:C"},
        {"exclude": "Age, Spend"},
        {"exclude": "Age", "columns": "Age"},
    ):
        with pytest.raises(xk.InputError, match="exclude leaves no column"):
            xk.kmeans(people(), 2, **settings)


def test_a_formula_and_a_workbook_take_all_and_exclude(tmp_path):
    data, settings = survey(), {"columns": "all", "exclude": ["Age", "Item b"]}
    fit = xk.kmeans(data, 3, **settings)
    cells = udfs.KMEANS_ASSIGN(cells_of(data), 3, "", "", "columns=all, exclude=Age, Item b")
    assert [row[0] for row in cells[1:]] == list(fit.labels)
    book = write_book(tmp_path / "a.xlsx", {"Data": cells_of(data)})
    xk.cluster_workbook(book, 3, output=tmp_path / "b.xlsx", **settings)
    sheets = openpyxl.load_workbook(tmp_path / "b.xlsx")
    [summary] = [sheet for sheet in sheets if "summary" in sheet.title.casefold()]
    rows = [[cell for cell in row if cell is not None] for row in summary.values]
    assert ["exclude", "Age, Item b"] in [row[-2:] for row in rows]
    ages = [data["Age"].mean(), *data["Age"].groupby(fit.labels).mean()]
    assert ["Age", *map(pytest.approx, ages)] in rows


def test_a_describing_amount_is_averaged_as_a_pivot_table_would():
    data = survey().assign(Joined=pd.Timestamp(2020, 1, 1) + pd.to_timedelta(GROUPS, "D"))
    data.loc[::7, "Spend"] = np.nan
    fit = xk.kmeans(data, 3, exclude="Joined")
    expected = data.groupby(fit.labels)[["Age", "Spend", "Joined"]].mean()
    for name in expected:
        shown = list(fit.profile.table[f"{name} (average)"])
        wanted = list(expected[name])
        if name == "Joined":
            assert shown == [f"{day:%Y-%m-%d}" for day in wanted]
        else:
            assert shown == pytest.approx(wanted)


def test_the_profile_formula_shows_dates_and_clusters_with_no_value():
    days = [f"2020-01-{group + 11}" for group in GROUPS]
    data = survey().assign(Joined=days)
    data["Spend"] = data["Spend"].astype(object).where(GROUPS != 1, None)
    header, *rows = udfs.KMEANS_PROFILE(cells_of(data), 3, "", "", "exclude=Joined")
    assert {row[header.index("Joined (average)")] for row in rows} == set(days)
    assert sum(isinstance(row[header.index("Spend (average)")], float) for row in rows) == 2


def test_a_describing_category_of_many_values_has_a_mix():
    data = survey().assign(Town=[f"t{at % 30}x" for at in range(COUNT)])
    mixes = {mix.column: mix for mix in xk.kmeans(data, 3, exclude="Town").profile.mixes}
    assert mixes["Town"].overall == pytest.approx(np.full(30, 1 / 30))


@pytest.mark.parametrize("spelling", SPELLINGS[1:4])
def test_gaps_among_categories_cost_no_rows_and_the_model_reads_them_alike(spelling, tmp_path):
    data = votes(spelling, gaps=0.1)
    data.loc[0, ITEMS[:5]] = None
    fit = xk.kmeans(data, 3)
    assert list(np.flatnonzero(fit.labels == 0)) == [0]
    assert any("one more value" in note and "missing=skip" in note for note in fit.notes)
    assert list(fit.predict(data)) == list(fit.labels)
    assert list(xk.kmeans(data, start=fit.model).labels) == list(fit.labels)
    again = xk.kmeans(data, 3, plan=pickle.loads(pickle.dumps(fit.plan)))
    assert list(again.labels) == list(fit.labels)
    book = write_book(tmp_path / "a.xlsx", {"Data": cells_of(data)})
    xk.cluster_workbook(book, 3, output=tmp_path / "b.xlsx")
    assert same_groups(xk.score(data, xk.load_model(tmp_path / "b.xlsx")).labels, fit.labels)
    complete = data[ITEMS].notna().all(axis=1)
    assert list(xk.kmeans(data, 3, missing="skip").labels > 0) == list(complete)


def test_a_few_rows_with_gaps_are_left_out():
    data = categories()
    data.loc[:11, "Job"] = None
    assert list(np.flatnonzero(xk.kmeans(data, 3).labels == 0)) == list(range(12))


@pytest.mark.parametrize("make", [survey, categories, lambda: votes(("n", "y"), 0.1)])
def test_sorting_rows_and_moving_columns_changes_nothing(make):
    data = make()
    moved = data.sample(frac=1, random_state=0).iloc[:, ::-1]
    labels = xk.kmeans(moved, 3).labels[np.argsort(moved.index)]
    assert same_groups(xk.kmeans(data, 3).labels, labels)


@needs_shared
@pytest.mark.parametrize(
    ("name", "count"), [("zoo", 15), ("house_votes", 16), ("income_survey", 14)]
)
def test_public_tables_of_categories_keep_their_rows(name, count):
    fit = xk.kmeans(xk.read_table(SHARED / "tables" / f"{name}.csv"), 2, start="spread")
    assert len(fit.columns) == count
    assert (fit.labels > 0).mean() > 0.98
