import numpy as np
import pandas as pd
import pytest

import xl_kmeans as xk
from tests.support.samples import tickets
from tests.support.shared import SHARED, needs_shared
from xl_kmeans.analysis.text.terms import Vocabulary

TAILS = ["", "", ", thanks", " to be honest", " lately", " compared with last year"]


def comments(sayings, count, seed=0):
    """Comment i is saying i % len(sayings), with some ending."""
    tails = np.random.default_rng(seed).choice(TAILS, count)
    return [sayings[at % len(sayings)] + tail for at, tail in enumerate(tails)]


@pytest.mark.parametrize("count", [60, 400])
@pytest.mark.parametrize("seed", range(3))
def test_opposites_are_apart_and_named_as_written_in_any_order(count, seed):
    sayings = [
        "Good value for money",
        "Not good value for money",
        "Delivery was late",
        "No parking",
    ]
    texts = comments(sayings, count, seed)
    fit = xk.cluster_text(texts, 4)
    assert [fit.names[label - 1] for label in fit.labels] == sayings * (count // 4)
    assert xk.cluster_text(texts[::-1], 4).names == fit.names
    assert fit.terms[fit.labels[1] - 1][0] == "not good"
    assert fit.predict(["it isn't good value", "good value"]).tolist() == fit.labels[1::-1].tolist()


@pytest.mark.parametrize(
    ("text", "negation"),
    [
        ("The order never arrived", "never arrived"),
        ("The app doesn\u2019t work", "doesn\u2019t work"),
        ("I can't log in", "can't log in"),
        ("app wont load", "wont load"),
        ("NOT GOOD VALUE", "not good value"),
        ("Left without a refund", "without a refund"),
        ("Nothing works", "nothing works"),
        ("I really do not think that this product is at all good value for the money", "not think"),
        ("La calidad no es buena", "no es buena"),
        ("Le colis n'est jamais arriv\u00e9", "jamais arriv\u00e9"),
        ("Die neue App funktioniert leider nicht", "nicht"),
        ("O produto n\u00e3o funciona", "n\u00e3o funciona"),
        ("Il pacco non \u00e8 arrivato", "non \u00e8 arrivato"),
        ("De app werkt niet", "werkt niet"),
        ("\u670d\u52a1\u6001\u5ea6\u4e0d\u597d", "\u4e0d\u597d"),
    ],
)
@pytest.mark.parametrize("language", ["auto", "none"])
def test_a_name_keeps_its_negation(text, negation, language):
    fit = xk.cluster_text([text] * 6 + ["Friendly staff"] * 5, 2, language=language)
    name = fit.names[0].lower()
    assert negation in name and name in text.lower() and len(name) <= 42


def test_a_theme_of_both_views_names_both():
    fit = xk.cluster_text(["Helpful staff"] * 6 + ["Staff were not helpful"] * 4, 1)
    assert set(fit.names[0].split("; ")) == {"Helpful staff", "Staff were not helpful"}


def test_one_dissenter_does_not_negate_a_name():
    assert xk.cluster_text(["Good value"] * 20 + ["Not good value"], 1).names == ["Good value"]


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("It isn't very cheap", ["not cheap"]),
        ("Cheap it is not", ["cheap not"]),
        ("No, it is cheap", []),
        ("Why not\ncheap", []),
        ("Not only cheap", []),
        ("Not cheap " + "and so " * 30, []),
    ],
)
def test_a_negation_bears_on_one_word_of_its_clause(text, negated):
    terms = Vocabulary([text, "cheap"], "english", ()).terms
    assert [term for term in terms if " " in term] == negated


def test_no_is_not_a_negation_in_portuguese():
    assert Vocabulary(["no prazo", "prazo"], "portuguese", ()).terms == ["prazo"]


def test_names_differ_and_leave_out_the_users_stop_words():
    names = xk.cluster_text(tickets(200), 20, stop_words="refund").names
    assert len(set(names)) == 20 and not any("(" in name or "refund" in name for name in names)
    texts = ["Acme Ltd parcel lost", "Acme cakes", "Ltd edition"]
    assert "Parcel lost" in xk.cluster_text(texts, 3, stop_words="Acme Ltd").names


@needs_shared
def test_the_survey():
    answers = pd.read_csv(SHARED / "cases/inputs/survey_words.csv", keep_default_na=False)
    fit = xk.cluster_text(answers)
    assert fit.sizes[fit.names.index("Not good value for money")] == 24
    assert fit.sizes.sum() == 259 and "Set aside 99 non-answers" in " ".join(fit.notes)
