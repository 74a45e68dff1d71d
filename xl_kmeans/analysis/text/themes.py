"""Clusters of texts in words: their telling terms, their typical texts, and more like this one."""

import re
from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from xl_kmeans.analysis.assignment import Assignment, Integers, frozen
from xl_kmeans.analysis.text.corpus import Embedding
from xl_kmeans.analysis.understanding.profile import Profile
from xl_kmeans.errors import InputError
from xl_kmeans.wording import first_words, shortened

_MOST_TERMS, _TERMS_IN_NAME, _CLEAR_LEAD = 10, 3, 0.3
_TEXTS_SEEN = 100


class Likeness(NamedTuple):
    row: int
    """Its place in the table, from 0."""
    similarity: float
    text: str


class Themes(Profile):
    def __init__(self, fit: Assignment, embedding: Embedding) -> None:
        super().__init__(fit, {})
        self._embedding, self._corpus = embedding, embedding.corpus

    @cached_property
    def terms(self) -> list[list[str]]:
        """For each cluster, those with the most weight (TF-IDF) there beyond that elsewhere."""
        fit, corpus = self._fit, self._corpus
        rows = np.flatnonzero(fit.labels)
        entries = fit.row_weights[rows], (fit.labels[rows] - 1, corpus.place_of_row[rows])
        members = sparse.csr_array(entries, (fit.k, corpus.weighted.shape[0]))
        sums, mass = members @ corpus.weighted, members.sum(axis=1)
        everywhere, found = sums.sum(axis=0), []
        for cluster in range(fit.k):
            part = slice(*sums.indptr[cluster : cluster + 2])
            terms, own = sums.indices[part], sums.data[part]
            rest = (everywhere[terms] - own) / max(mass.sum() - mass[cluster], 1e-12 * mass.sum())
            own = own / (mass[cluster] or 1)
            lead = (own - rest * (mass.sum() > mass[cluster])).round(9)
            lead[lead < _CLEAR_LEAD * own] = 0
            best = np.lexsort((terms, -lead))[:_MOST_TERMS]
            found.append([corpus.vocabulary.terms[at] for at in terms[best[lead[best] > 0]]])
        return found

    @cached_property
    def names(self) -> list[str]:
        names = [self._name(at) if size else "No texts" for at, size in enumerate(self._fit.sizes)]
        uses = Counter(names)
        return [name + f" ({at})" * (uses[name] > 1) for at, name in enumerate(names, 1)]

    @cached_property
    def sentences(self) -> list[str]:
        return [", ".join(terms) or "No term stands out." for terms in self.terms]

    @cached_property
    def ranks(self) -> Integers:
        """Each row's place in its cluster, from 1 for the most typical; 0 if it was left out."""
        fit, ranks = self._fit, np.zeros(len(self._fit.labels), np.int64)
        order = np.lexsort((self._corpus.place_of_row, fit.distances.round(9), fit.labels))
        starts = np.searchsorted(fit.labels[order], fit.labels[order])
        ranks[order] = np.arange(len(order)) - starts + 1
        return frozen(ranks * (fit.labels > 0))

    def typical(self, cluster: int, count: int) -> list[int]:
        """The places of its most typical rows, the most typical first."""
        rows = np.flatnonzero((self._fit.labels == cluster) & (self.ranks <= count))
        return list(rows[np.argsort(self.ranks[rows])].tolist())

    def text(self, row: int, most: int) -> str:
        return first_words(
            " / ".join(
                " ".join(line.split())
                for line in self._corpus.texts[row].split("\n")
                if line.strip()
            ),
            most,
        )

    def like(self, example: int | str, cluster: int, count: int) -> list[Likeness]:
        """By the mean of two cosines: that of the vectors, and that before they were reduced."""
        corpus, vectors = self._corpus, self._embedding.vectors
        if not cluster:
            raise InputError("That text has no word that the others have, so none is like it.")
        rows = np.flatnonzero(self._fit.labels == cluster)
        if isinstance(example, str):
            vector, direct = self._embedding.of_new([example])[0], corpus.cosines(example)
        else:
            place, rows = int(corpus.place_of_row[example]), rows[rows != example]
            vector, direct = vectors[place], corpus.cosines(place)
        if not vector.any():  # its words are too rare to place it, so its cluster is no guide
            rows = np.union1d(
                rows,
                np.flatnonzero(
                    (self._fit.labels > 0)
                    & (corpus.place_of_row != (-1 if isinstance(example, str) else place))
                ),
            )
        places = corpus.place_of_row[rows]
        cosines = ((np.einsum("ij,j", vectors[places], vector) + direct[places]) / 2).round(6)
        best = [at for at in np.lexsort((places, -cosines))[:count].tolist() if cosines[at] > 0]
        return [
            Likeness(int(rows[at]), float(cosines[at]), self.text(rows[at], 255)) for at in best
        ]

    def _name(self, cluster: int) -> str:
        terms = [term for term in self.terms[cluster] if not term.isdigit()] or self.terms[cluster]
        texts = [self._corpus.texts[row][:1_000] for row in self.typical(cluster + 1, _TEXTS_SEEN)]
        seen = " ".join(texts)
        name = ", ".join(shortened(_as_written(term, seen), 24) for term in terms[:_TERMS_IN_NAME])
        return name[0].upper() + name[1:] if name else "Miscellaneous"

    @property
    def columns(self) -> dict[str, list[Any]]:
        found = {name: each for name, each in super().columns.items() if not name.endswith(" (z)")}
        return {
            "Terms" if name == "What sets it apart" else name: each for name, each in found.items()
        }


def _as_written(term: str, texts: str) -> str:
    """With its capitals if it is mostly spelt like SQL or IoT. A lone letter is a name, as R is."""
    found = re.findall(rf"(?<!\w){re.escape(term)}(?!\w)", texts, re.I) or [term]
    usual = max(sorted(found), key=found.count)
    is_special = usual[1:] != usual[1:].lower() and not texts.isupper()
    return (
        "IT"
        if term == "i.t."
        else term.upper()
        if len(term.rstrip("+#")) == 1
        else usual
        if is_special
        else term
    )
