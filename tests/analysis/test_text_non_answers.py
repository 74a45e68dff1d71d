import numpy as np
import pandas as pd
import pytest

import xl_kmeans as xk
from tests.support.samples import tickets, write_book
from tests.support.shared import english_courses, needs_shared
from xl_kmeans.analysis.text import meaning
from xl_kmeans.analysis.text.non_answers import NonAnswers
from xl_kmeans.excel import udfs


def listed(answers):
    return answers.split("|")


TICKETS = tickets()
NON_ANSWERS = listed(
    "No comment|no comments.|Nothing|none|NONE!|n/a|N.A.|idk|-|...|???|nothing to add|Nil"
    "|Nothing else, thanks|No, nothing really|I don\u2019t know|dont know|Not sure|not applicable"
    "|No further comments|Nothing at the moment|Can't think of anything|Prefer not to say|No|Nope"
    "|Sin comentarios|Nada que a\u00f1adir|No s\u00e9|Rien \u00e0 signaler|R.A.S.|Je ne sais pas"
    "|Kein Kommentar|k.A.|Wei\u00df nicht|Nada a declarar|N\u00e3o sei|Nessun commento|Niente"
    "|Geen commentaar|n.v.t.|Weet ik niet"
)
ANSWERS = listed(
    "No parking|Nothing works|None of the links work|No complaints|Nothing was delivered|Not good"
    "|I don't know how to log in|No idea where my parcel is|No comment box on the form|Thanks"
    "|Nothing to eat|No, too expensive|Missing parts|No answer from support|Nada funciona"
    "|Rien ne marche|Keine Parkpl\u00e4tze|Sem estacionamento|Niente sconti|Geen wifi|OK|C#"
    "|\U0001f44d"
)


def test_only_whole_non_answers_are_found():
    every = NON_ANSWERS + ANSWERS
    assert NonAnswers(every).among(every) == set(NON_ANSWERS)


@needs_shared
def test_no_title_of_a_course_is_a_non_answer():
    titles = english_courses()[0]
    assert not NonAnswers(titles).among(titles)


def test_no_is_an_answer_where_others_say_yes():
    assert NonAnswers(["No", "n/a", "Yes!"]).among(["No", "n/a"]) == {"n/a"}
    assert not NonAnswers(["No", "Perhaps"]).among(["No"])


def test_they_are_set_aside_and_counted_in_every_interface(tmp_path):
    texts = [*TICKETS, *NON_ANSWERS]
    expected = [*xk.cluster_text(TICKETS, 3).labels, *[0] * len(NON_ANSWERS)]
    note, column = f"Set aside {len(NON_ANSWERS)} non-answers", [["Comment"], *zip(texts)]
    book = write_book(tmp_path / "a.xlsx", {"Survey": column})
    for fit in (xk.cluster_text(texts, 3), xk.text_workbook(book, 3)):
        assert fit.labels.tolist() == expected
        assert [each.partition(",")[0] for each in fit.notes] == [note]
    assert [row[0] or 0 for row in udfs.KMEANS_TEXT(column, 3)[1:]] == expected
    assert note in str(udfs.KMEANS_TEXT(column, 3, "", "show=notes"))


def test_a_non_answer_adds_nothing_to_the_answer_beside_it():
    frame = pd.DataFrame({"Comment": TICKETS, "More": ["No comment", "Nothing to add"] * 22 + [""]})
    fit = xk.cluster_text(frame, 3, columns="Comment, More")
    assert fit.terms == xk.cluster_text(TICKETS, 3).terms and not fit.notes


@pytest.mark.parametrize("vectors", ["words", "meaning"])
def test_new_non_answers_get_no_theme(vectors, monkeypatch, tmp_path):
    def by_length(texts, _model):
        return np.eye(7)[[len(text) % 7 for text in texts]]

    monkeypatch.setattr(meaning, "encode", by_length)
    fit = xk.cluster_text([*TICKETS, "The comment box is lost", "Nothing"], 3, vectors=vectors)
    assert fit.labels[-1] == 0
    assert (fit.predict(["No comment", "comment box"]) > 0).tolist() == [False, True]
    book = write_book(tmp_path / "a.xlsx", {"New": [["Comment"], ["No comment"], [TICKETS[0]]]})
    assert "Set aside 1 non-answer," in str(xk.predict_workbook(book, fit).notes)


def test_nothing_but_non_answers_is_explained():
    with pytest.raises(xk.InputError, match='say nothing, such as "Nothing"'):
        xk.cluster_text(["Nothing", "Nothing", "No comment"], 2)
