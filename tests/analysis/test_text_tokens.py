from collections import Counter

import numpy as np
import pytest

import xl_kmeans as xk
from tests.support.samples import tickets
from xl_kmeans.analysis.text import tokens
from xl_kmeans.analysis.text.tokens import Tokens
from xl_kmeans.analysis.text.words import words_in


def chinese(count, letters=40):
    """Text i takes its characters from range i % 3."""
    codes = np.random.default_rng(0).integers(letters, size=(count, 60))
    return ["".join(map(chr, 0x4E00 + letters * (at % 3) + row)) for at, row in enumerate(codes)]


def spelt(found, row):
    return [found.words[at] for at in found.places[found.rows == row]]


def test_many_texts_have_the_words_of_each_whatever_the_batches(monkeypatch):
    monkeypatch.setattr(tokens, "_BATCH_CHARACTERS", 50)
    signs = list("ab c,.\n'\u673a\u5668\u5b66\u3002\u306e\u0e01\u0e33\u0e35\u00e9\U0001f44d")
    random = np.random.default_rng(0)
    texts = ["".join(random.choice(signs, random.integers(30))) for _ in range(500)]
    found = Tokens.of(texts)
    assert [spelt(found, row) for row in range(500)] == list(map(words_in, texts))


def test_only_the_commonest_are_spelt_out_in_any_order(monkeypatch):
    monkeypatch.setattr(tokens, "PAIRS_KEPT", 500)
    monkeypatch.setattr(tokens, "WORDS_KEPT", 10)
    texts = chinese(90) + tickets()
    found, turned = Tokens.of(texts), Tokens.of(texts[::-1])
    assert len(found.words) == 510 and set(found.words) == set(turned.words)
    uses = Counter(word for text in texts[:90] for word in words_in(text))
    kept = uses.keys() & found.words
    assert min(map(uses.get, kept)) >= max(map(uses.get, uses.keys() - kept))


def test_new_texts_are_read_by_the_same_pairs(monkeypatch):
    monkeypatch.setattr(tokens, "PAIRS_KEPT", 500)
    texts = chinese(150)
    fit = xk.cluster_text(texts, 3)
    assert fit.compare(np.arange(150) % 3).adjusted_rand == 1
    vocabulary = fit.space.documents.corpus.vocabulary
    assert (vocabulary.count(texts[::-1])[0][::-1] != vocabulary.counts).nnz == 0


@pytest.mark.parametrize("limit", ["MOST_WORDS", "MOST_DIFFERENT_WORDS"])
def test_too_many_words_are_refused(limit, monkeypatch):
    monkeypatch.setattr(tokens, limit, 100)
    with pytest.raises(xk.InputError, match="each character counts as a word"):
        xk.cluster_text(chinese(9), 3)
