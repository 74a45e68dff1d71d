import csv
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

import xl_kmeans as xk
from tests.support.packages import cells, new_faults
from tests.support.samples import tickets, write_book
from tests.support.shared import english_courses, needs_shared
from xl_kmeans.analysis.text import reduction
from xl_kmeans.analysis.text.corpus import Corpus
from xl_kmeans.analysis.text.terms import Vocabulary
from xl_kmeans.excel import udfs
from xl_kmeans.settings.text import DEFAULT_ENCODER, TextSettings

TICKETS, TOPICS = tickets(), np.arange(45) % 3
COLUMN = [["Ticket"], *([each] for each in TICKETS)]


def test_short_tokens_survive_and_a_blank_is_left_out():
    fit = xk.cluster_text(
        ["R programming", "C programming", "C++ programming", "C# programming", ""], 4
    )
    assert [fit.terms[label - 1] for label in fit.labels[:4]] == [["r"], ["c"], ["c++"], ["c#"]]
    assert (fit.labels[4], fit.notes) == (0, ["Left out 1 row with no text: row 5."])


@pytest.mark.parametrize(
    ("texts", "stop_words", "terms"),
    [
        (["Caf\u00e9 CAFE cafe\u0301s caf\u00e9"], (), ["caf\u00e9"]),
        (
            ["I'm sure it doesn't work: C++/C#, salt+pepper, 7 of 404"],
            (),
            ["404", "c#", "c++", "pepper", "salt", "sure", "work"],
        ),
        (["<p>bills &amp; interest</p> at www.a.org/x or me@a.org"], (), ["bills", "interest"]),
        (["Acme Ltd capstones, by acme"], ("ACME ltd.", "capstone"), ["acme"]),
        (["\u673a\u5668\u5b66\u4e60"], (), ["\u5668\u5b66", "\u5b66\u4e60", "\u673a\u5668"]),
        (
            ["\u0939\u093f\u0928\u094d\u0926\u0940 \u0427\u0430\u0439"],
            (),
            ["\u0447\u0430\u0439", "\u0939\u093f\u0928\u094d\u0926\u0940"],
        ),
        (["los datos de la empresa y el dato"], (), ["dato", "empresa"]),
        (
            ["the war and the son of a king, for all that", "der Krieg und die Armee war"],
            (),
            ["armee", "king", "krieg", "son", "war"],
        ),
    ],
)
def test_terms(texts, stop_words, terms):
    assert Vocabulary(texts, "auto", stop_words).terms == terms


def test_tf_idf_and_its_reduction_agree_with_the_peers():
    texts = list(
        dict.fromkeys(
            " ".join(sorted(each.split()[3::2])) + f" x{at} x{at}"
            for at, each in enumerate(TICKETS)
        )
    )
    corpus = Corpus(texts, TextSettings(language="none"))
    theirs = TfidfVectorizer(sublinear_tf=True).fit_transform(texts).toarray()
    assert corpus.weighted.toarray()[corpus.place_of_row] == pytest.approx(theirs)
    axes = reduction.latent_axes(corpus.weighted, np.ones(len(texts)), 3)
    lengths = np.linalg.norm(corpus.weighted @ axes, axis=0)
    assert lengths == pytest.approx(np.linalg.svd(theirs)[1][:3], rel=1e-3)


def test_sparse_and_dense_neighbours_agree():
    matrix = reduction.unit_rows(sparse.random_array((60, 30), density=0.2, rng=0).tocsr())
    dense = matrix.toarray()
    found = reduction.neighbours(matrix, matrix, 4).toarray()
    assert found == pytest.approx(reduction.neighbours(dense, dense, 4).toarray())
    assert not found.diagonal().any() and found.max() > 0.5


@pytest.mark.parametrize("reduce", ["lsi", "lpi"])
@pytest.mark.parametrize("method", ["kmeans", "fuzzy", "som"])
def test_every_method_finds_the_topics_in_any_order(reduce, method, tmp_path):
    fit, turned = (
        xk.cluster_text(each, 3, reduce=reduce, method=method) for each in (TICKETS, TICKETS[::-1])
    )
    assert fit.compare(TOPICS).adjusted_rand == 1
    assert (turned.labels[::-1] == fit.labels).all() and turned.names == fit.names
    assert (fit.predict(TICKETS) == fit.labels).all()
    new = ["I forgot my PASSWORDS", "where is the parcel?", "", "the"]
    assert fit.predict(new).tolist() == [*fit.labels[1:3], 0, 0]
    output = fit.to_excel(tmp_path / "a.xlsx")
    assert new_faults(output) == [] and "dimension " not in str(
        [cells(output, s) for s in ("Rows", "Summary")]
    )


def test_terms_ranks_and_similar_texts():
    fit = xk.cluster_text([*TICKETS, TICKETS[4].upper()])
    assert (
        fit.k == 3 and "password" in fit.terms[fit.labels[1] - 1] and "help" not in str(fit.terms)
    )
    assert 45 in [each.row for each in fit.recommend(4) if each.similarity == 1]
    assert sorted(fit.similar(0, 99)) == list(range(3, 45, 3))
    assert all("refund" in TICKETS[row] for row in fit.similar("refunds", 3))
    rows = fit.themes.typical(1, 99)
    assert (np.diff(fit.distances[rows]) > -1e-9).all() and fit.themes.ranks[rows].tolist() == list(
        range(1, 17)
    )


def test_a_signature_makes_no_cluster():
    signature = (
        " Sent from Acme Holdings, registered office Wharf Road Leeds, strictly confidential"
    )
    texts = [
        f"{a} {b[16:]}" + signature * (at % 2)
        for at, (a, b) in enumerate(zip(TICKETS, tickets(seed=1), strict=True))
    ]
    assert xk.cluster_text(texts, 3).compare(TOPICS).adjusted_rand == 1
    kept = xk.cluster_text(texts, 2, boilerplate="keep")
    assert kept.notes == [] and "Ignored passages" in xk.cluster_text(texts, 2).notes[0]
    opened = [f"{signature} {text}" for text in TICKETS[:5]] + TICKETS[5:]
    assert "acme" in str(xk.cluster_text(opened, 4).terms)
    assert "acme" not in str(xk.cluster_text(texts, 2).terms)


def test_columns_are_found_and_joined():
    frame = pd.DataFrame(
        {
            "Who": [f"Ann{at} Lee" for at in range(45)],
            "Body": TICKETS,
            "Team": "Sales and support desk",
        }
    )
    frame["More"] = [None, *tickets(seed=1)[1:]]
    fit = xk.cluster_text(frame, 3)
    assert fit.notes[0] == "Read the text in Body and More."
    assert fit.predict(frame[["More", "Body"]][:3]).tolist() == fit.labels[:3].tolist()
    assert "sales" in xk.cluster_text(frame, 1, columns="Team").terms[0]


ODD = ["Subtotal is wrong, refund my card", "Total", *TICKETS]


@pytest.mark.parametrize(
    "rows",
    [
        [[each] for each in ODD],
        [["Comments"], *([each] for each in ODD)],
        [["What went wrong for you today?"], *([each] for each in ODD)],
        [["Survey of March"], [], ["Ticket"], *([each] for each in ODD)],
        [["Export"], ["Nr", "Free form"], *enumerate(ODD, 1)],
        [
            [],
            [None, "Id", "Body", None, "Other"],
            *([None, f"T{at}", each, None, 3] for at, each in enumerate(ODD)),
        ],
    ],
)
def test_files_as_people_save_them(tmp_path, rows):
    expected = xk.cluster_text(ODD, 3).labels.tolist()
    book = write_book(tmp_path / "a.xlsx", {"Figures": [["a", "b"], [1, 2], [3, 4]], "Texts": rows})
    with open(tmp_path / "a.csv", "w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    for path in (book, tmp_path / "a.csv"):
        fit = xk.text_workbook(path, 3)
        assert fit.labels.tolist() == expected
        assert xk.text_workbook(fit.output, 3).labels.tolist() == expected


@pytest.mark.parametrize(
    "first",
    ["Great course", "Login issue", "No response yet", "Where is my refund?", "Q3 report is wrong"],
)
def test_a_text_is_not_taken_for_a_header(first):
    assert udfs.KMEANS_TEXT([[first], *COLUMN[1:]], 3)[0][0] in (1, 2, 3)
    assert udfs.KMEANS_TEXT([["Comment"], [None], [first], *COLUMN[1:]], 3)[0][0] == "Cluster"


def test_a_non_answer_is_not_taken_for_a_header():
    assert udfs.KMEANS_TEXT([["No comment"], *COLUMN[1:]], 3)[0][0] == ""


@pytest.mark.parametrize("settings", [{}, {"sheet": "Rows"}, {"columns": "Comment"}])
def test_a_rows_sheet_is_read_for_its_comments_and_not_our_names(tmp_path, settings):
    comments = ["Late parcel", "Wrong size", "Rude staff"] * 15
    frame = pd.DataFrame({"Comment": comments, "Yearly spend in the shop": np.arange(45) % 5 * 1.5})
    frame["Visits to the web site"] = np.arange(45) % 4 * 0.7
    output = xk.kmeans(frame, 3).to_excel(tmp_path / "a.xlsx")
    fit = xk.text_workbook(output, 3, **settings)
    assert sorted(fit.names) == sorted(comments[:3])


def test_a_question_that_nobody_answered_does_not_split_a_table(tmp_path):
    rows = [["Comment", "Other", "Reason"], *([a, None, a[:30]] for a in TICKETS)]
    book = write_book(tmp_path / "a.xlsx", {"Survey": rows})
    assert xk.text_workbook(book, 3, columns="Reason").table.names[:3] == rows[0]


def test_a_text_file_keeps_every_line(tmp_path):
    lines = ['"Great service but slow', *TICKETS[:6], 'the screen is 15"', *TICKETS[6:12]]
    (tmp_path / "a.txt").write_text("\n\n".join(lines))
    assert xk.text_workbook(tmp_path / "a.txt", 3).sizes.sum() == 14


def test_answers_that_repeat_win_over_names_and_timestamps():
    stamps = [f"2024/03/10 1:10:{at} PM GMT+1" for at in range(12)]
    frame = pd.DataFrame({"When": stamps, "Customer": [f"Dr Ann Lee{at}" for at in range(12)]})
    frame["How was it?"] = ["Would recommend", "Would not recommend", "No", "\u2764\ufe0f"] * 3
    fit = xk.cluster_text(frame, 4)
    assert fit.notes == ["Read the text in How was it?."] and set(fit.sizes) == {3}
    assert "\u2764" in fit.names


def test_a_rare_word_finds_its_text_and_an_unknown_one_no_theme():
    fit = xk.cluster_text([*tickets(120), "bitcoin wallet", "IT is slow"], 3)
    assert (fit.similar("Bitcoin"), fit.similar("IT")) == ([120], [121])
    assert fit.predict("the weather is nice").tolist() == [0]


def test_the_formulas():
    fit = xk.cluster_text(TICKETS, 3, stop_words="refund, card")
    arguments = 3, [["refund"], ["card"], [None]]
    assert udfs.KMEANS_TEXT(COLUMN, *arguments)[:2] == [
        ["Cluster", "Name", "Rank"],
        [fit.labels[0], fit.names[fit.labels[0] - 1], fit.themes.ranks[0]],
    ]
    assert [row[0] - 1 for row in udfs.KMEANS_SIMILAR(COLUMN, 2, 4, *arguments)[1:]] == fit.similar(
        1, 4
    )
    assert udfs.KMEANS_TEXT_PREDICT("late parcel", COLUMN, *arguments)[0][0] == fit.labels[2]
    assert udfs.KMEANS_TEXT(COLUMN, *arguments, "show=clusters")[1][4] == ", ".join(fit.terms[0])
    assert (
        "cannot name a model"
        in udfs.KMEANS_TEXT(COLUMN, 3, "", "vectors=meaning; model=x; show=notes")[0][0]
    )


@pytest.mark.parametrize(
    ("texts", "settings", "message"),
    [
        (["the", "", "of it"], {}, "no text has a word"),
        ([1, 2, 3], {}, "no column of text"),
        ("one text", {}, "list of texts"),
        (["cats", "Cat", "dogs"], {"k": 3}, "only 2 distinct places"),
        (TICKETS, {"m": 2}, "method=fuzzy"),
        (TICKETS, {"scale": "log"}, "no setting"),
    ],
)
def test_faults(texts, settings, message):
    with pytest.raises(xk.InputError, match=message):
        xk.cluster_text(texts, **settings)


def test_threads_change_nothing():
    script = (
        "import xl_kmeans as xk; from tests.support.samples import *; "
        "print(xk.cluster_text(tickets(900), 9, method='fuzzy').memberships.tobytes().hex(), "
        "xk.som(blobs(9000, 40, 5)).centres.tobytes().hex())"
    )
    one, two = (
        subprocess.check_output(
            [sys.executable, "-c", script],
            env=os.environ | {f"{name}_NUM_THREADS": count for name in ("NUMBA", "OPENBLAS")},
        )
        for count in "12"
    )
    assert one == two


@needs_shared
def test_the_courses_come_out_purer_than_with_scikit_learn():
    titles, whole, subjects = english_courses()
    assert xk.cluster_text(whole, 31).compare(subjects).purity > 0.565
    assert xk.cluster_text(titles, 31).compare(subjects).purity > 0.4


def test_meaning_groups_texts_that_share_no_word(tmp_path):
    from huggingface_hub import try_to_load_from_cache

    texts = ["I want my money back", "Refund the payment", "Reimburse this purchase"]
    texts += ["Cannot sign in", "Forgot password", "Login fails", None]
    try:
        fit = xk.cluster_text(texts, 2, vectors="meaning")
    except xk.InputError as fault:
        (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)(str(fault))
    assert fit.labels[-1] == 0 and fit.compare(list("aaabbbb")).adjusted_rand == 1
    assert fit.predict("locked out of my account")[0] == fit.labels[3]
    assert fit.similar("credentials lost", 1) == [4]
    folder = os.path.dirname(try_to_load_from_cache(DEFAULT_ENCODER, "tokenizer.json"))
    local = xk.cluster_text(texts, 2, vectors="meaning", model=folder, reduce="lpi")
    assert local.compare(list("aaabbbb")).adjusted_rand == 1
    with pytest.raises(xk.InputError, match="needs tokenizer"):
        xk.cluster_text(texts, 2, vectors="meaning", model=tmp_path)
