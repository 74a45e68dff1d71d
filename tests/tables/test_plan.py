import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import xl_kmeans as xk
from xl_kmeans.excel import macros
from xl_kmeans.tables.build import as_table
from xl_kmeans.tables.formatting import Formatting
from xl_kmeans.tables.planning import planner

RANDOM = np.random.default_rng(0)
CUSTOMERS = pd.DataFrame(
    {
        "Name": [f"Person {row}" for row in range(40)],
        "Town": ["Leeds", "York"] * 20,
        "Region": RANDOM.integers(1, 4, 40),
        "Member": RANDOM.random(40) > 0.5,
        "Age": RANDOM.integers(18, 80, 40),
        "Spend": RANDOM.random(40),
        "Visits": RANDOM.integers(1, 9, 40),
        "Currency": "GBP",
    }
)
TICKETS = pd.DataFrame(
    {
        "Team": ["red", "blue"] * 3,
        "Comment": [
            f"{thing} is broken {when}" for thing in ("printer", "login") for when in "abc"
        ],
    }
)


def plan_of(data=CUSTOMERS, **settings):
    return xk.plan(data, **settings)


def fit_of(data=CUSTOMERS, **settings):
    return xk.kmeans(data, 2, **settings)


def uses(plan):
    return plan.table["Use"].to_dict()


def test_each_column_has_a_use_and_a_reason():
    plan = plan_of()
    assert list(plan.table[["Use", "Why"]].itertuples(name=None)) == [
        ("Name", "label", "text, different in nearly every row"),
        ("Town", "describe", "text, with few different values"),
        ("Region", "describe", "an identifier or code, with few different values"),
        ("Member", "describe", "true or false, with few different values"),
        ("Age", "number", "a measure"),
        ("Spend", "number", "a measure"),
        ("Visits", "number", "a measure"),
        ("Currency", "ignore", "text"),
    ]
    assert repr(plan) == "<Plan: 3 number, 3 describe, 1 label, 1 ignore>"
    assert fit_of().plan.lines == plan.lines


def test_settings_overrule_the_proposal():
    table = plan_of(columns=("Town", "Member", "Spend"), weights="Visits").table
    named = table.loc[["Town", "Member", "Spend", "Visits", "Age"]]
    assert list(named["Use"]) == ["category", "yes/no", "number", "weight", "ignore"]
    assert list(named["Why"][-3:]) == [
        "named in columns",
        "named in weights",
        "not named in columns",
    ]
    assert plan_of(classes="Age").table.loc["Age", "Why"] == "named in classes"


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"weights": "Visits"},
        {"columns": ("Spend", "Town", "Member")},
        {"columns": ("Visits", "Name"), "weights": "Visits"},
    ],
)
def test_a_pickled_plan_repeats_its_fit_wherever_the_columns_stand(settings):
    first = fit_of(**settings)
    pickled = pickle.dumps(first.plan)
    assert b"Leeds" not in pickled
    again = fit_of(
        CUSTOMERS.iloc[:, ::-1].assign(New=RANDOM.random(40)), plan=pickle.loads(pickled)
    )
    assert again.space.measures.fingerprint == first.space.measures.fingerprint
    assert again.plan.lines[:-1] == first.plan.lines[::-1]
    assert again.profile.typical_names == first.profile.typical_names


def test_a_changed_plan_steers_the_fit_the_profile_and_the_names():
    proposed = plan_of()
    changes = {"region": "category", "Age": "describe", "Visits": "weight", "Town": "ignore"}
    plan = proposed.with_use("Name", "ignore").with_use("Currency", "label")
    for name, use in changes.items():
        plan = plan.with_use(name, use)
    fit = fit_of(plan=plan)
    assert uses(proposed)["Age"] == "number"
    assert fit.columns == ["Spend", "Region"]
    assert fit.space.measures.categories == {1: ["1", "2", "3"]}
    assert list(fit.space.measures.weights) == list(CUSTOMERS["Visits"])
    assert fit.model.settings["weights"] == "Visits"
    assert [mix.column for mix in fit.profile.mixes] == ["Region", "Member"]
    assert all(name.endswith("(GBP)") for name in fit.profile.typical_names)
    assert list(fit.predict(CUSTOMERS)) == list(fit.labels)


def test_there_is_one_weight():
    plan = plan_of(weights="Visits").with_use("Age", "weight")
    assert (uses(plan)["Visits"], uses(plan)["Age"]) == ("ignore", "weight")
    assert fit_of(plan=plan.with_use("Age", "number")).space.measures.weights is None


def test_settings_overrule_a_given_plan():
    plan = plan_of(weights="Visits").with_use("Region", "category")
    assert fit_of(plan=plan, classes="Region").columns == ["Age", "Spend"]
    found = uses(plan_of(plan=plan, weights="Age"))
    assert (found["Age"], found["Visits"]) == ("weight", "ignore")
    found = uses(plan_of(CUSTOMERS.drop(columns="Age"), plan=plan, columns=("Region", "Town")))
    assert (found["Region"], found["Town"], found["Spend"]) == ("category", "category", "ignore")


def test_a_plan_needs_only_the_columns_that_it_uses():
    assert fit_of(CUSTOMERS.drop(columns="Currency"), plan=plan_of()).k == 2
    with pytest.raises(xk.InputError, match=r'plan .* no column "Spend"\. Did you mean "Spent"\?'):
        fit_of(CUSTOMERS.rename(columns={"Spend": "Spent"}), plan=plan_of())


def test_a_hidden_column_counts_as_named_only_if_the_plan_uses_it():
    table = replace(as_table(CUSTOMERS), formatting=Formatting(hidden_columns=np.array([5, 7])))
    assert not {"Spend", "Currency"} & uses(plan_of(table)).keys()
    assert fit_of(table, plan=plan_of()).table.names == list(CUSTOMERS)[:-1]
    assert "Spend" not in fit_of(table, plan=plan_of(), columns=("Age",)).table.names


@pytest.mark.parametrize(
    ("name", "use", "message"),
    [
        ("Spent", "number", 'There is no column "Spent". Did you mean "Spend"'),
        ("Age", "amount", "use must be one of number, yes/no"),
        ("Age", "yes/no", "more than two different values"),
        ("Name", "text", "this fit clusters numbers and categories"),
        ("Town", "number", "holds no numbers"),
        ("Spend", "ignore", "no column to cluster on"),
    ],
)
def test_a_plan_that_cannot_be_followed(name, use, message):
    with pytest.raises(xk.InputError, match=message):
        fit_of(plan=plan_of(columns=("Spend",)).with_use(name, use))


def test_a_fit_of_texts_plans_the_users_columns():
    table = as_table(TICKETS)
    plan = xk.cluster_text(table, 2).plan
    assert uses(plan) == {"Team": "describe", "Comment": "text"}
    assert plan.table.loc["Comment", "Also"] == "label"
    changed = plan.with_use("Team", "text").with_use("Comment", "label")
    fit = xk.cluster_text(table, 2, plan=changed)
    assert fit.labels[0] == fit.labels[2] != fit.labels[1]


def test_grading_has_a_plan():
    marks = CUSTOMERS[["Name", "Age"]].assign(Mark=RANDOM.integers(20, 90, 40))
    plan = xk.grade(marks).space.measures.plan
    assert uses(plan) == {"Name": "label", "Age": "ignore", "Mark": "number"}


def test_guesses_wait_for_a_report_and_are_made_once(monkeypatch):
    calls, column_roles = [], planner.column_roles
    monkeypatch.setattr(planner, "column_roles", lambda t: calls.append(t) or column_roles(t))
    fit = fit_of(columns=("Age", "Spend"))
    assert not calls
    assert fit.profile.mixes
    assert all(fit.profile.typical_names)
    assert len(calls) == 1


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("X", 'Did you mean "X_1"?'),
        ("INCOM", 'Did you mean "Income"?'),
        ("Height", 'The table has "X_1" and "Income".'),
    ],
)
def test_an_unknown_column(name, advice):
    with pytest.raises(xk.InputError) as raised:
        as_table({"X_1": [1, 2], "Income": [3, 5]}).find(name)
    assert str(raised.value) == f'There is no column "{name}". {advice}'


def test_new_data_is_not_offered_a_column_that_is_matched_already():
    data = pd.DataFrame(RANDOM.random((9, 2)), columns=["Sales 1", "Sales 2"])
    fit = xk.kmeans(data, 2)
    with pytest.raises(xk.InputError, match=r'"Sales 2"\. Did you mean "Sales_2"\?'):
        fit.predict(data.rename(columns={"Sales 2": "Sales_2"}))
    with pytest.raises(xk.InputError, match=r'"Sales 2"\. The table has "Sales 1"\.'):
        fit.predict(data[["Sales 1"]])


def test_codes_that_a_plan_made_a_category_stay_one_in_the_stored_model(tmp_path):
    fit = fit_of(plan=plan_of().with_use("Region", "category"))
    model = xk.load_model(fit.to_excel(tmp_path / "a.xlsx"))
    assert list(xk.score(CUSTOMERS, model).labels) == list(fit.labels)
    refit = xk.kmeans(CUSTOMERS, start=model)
    assert uses(refit.plan)["Region"] == "category"
    assert list(refit.labels) == list(fit.labels)
    assert uses(plan_of(start=model)) == uses(refit.plan)


def test_a_run_with_a_plan_is_not_repeated_without_it(tmp_path, app):
    output = fit_of(plan=plan_of().with_use("Region", "category")).to_excel(tmp_path / "a.xlsx")
    with pytest.raises(xk.InputError, match="cannot be run again"):
        macros.run_again(app.books.open(output).sheets["Animation"])


def test_a_plan_must_be_one():
    with pytest.raises(xk.InputError, match="plan must be a Plan"):
        fit_of(plan="Age")
