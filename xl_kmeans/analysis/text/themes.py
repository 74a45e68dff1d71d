"""Clusters of texts in words: their telling terms, their typical texts, and more like this one."""

from collections import Counter, defaultdict
from functools import cached_property
from math import fsum
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from xl_kmeans.analysis.assignment import Assignment, Integers, frozen
from xl_kmeans.analysis.text.corpus import Embedding
from xl_kmeans.analysis.text.naming import Namer
from xl_kmeans.analysis.understanding.profile import Profile
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.errors import InputError
from xl_kmeans.wording import first_words

_MOST_TERMS, _CLEAR_LEAD = 10, 0.3
# So that a theme whose terms are all common elsewhere still has a name.
_LEAST_LEAD = 0.02


class _TermWeights(NamedTuple):
    """The terms of one cluster."""

    terms: Integers
    own: Floats
    """The mean weight (TF-IDF) of each in the cluster."""
    lead: Floats
    """How far that is above its mean elsewhere."""


class Likeness(NamedTuple):
    row: int
    """Its place in the table, from 0."""
    similarity: float
    text: str


class Themes(Profile):
    sentence_title = "Telling terms"

    def __init__(self, fit: Assignment, embedding: Embedding) -> None:
        super().__init__(fit, {})
        self._embedding, self._corpus = embedding, embedding.corpus

    @cached_property
    def terms(self) -> list[list[str]]:
        """For each cluster, those with the most weight (TF-IDF) there beyond that elsewhere."""
        vocabulary, found = self._corpus.vocabulary, []
        for terms, own, lead in self._term_weights:
            is_clear = (lead >= _CLEAR_LEAD * own) & (lead > 0)
            ranked = terms[is_clear][np.lexsort((terms[is_clear], -lead[is_clear]))]
            best = ranked[: 2 * _MOST_TERMS].tolist()
            # After "not good", "good" would only mislead.
            shown = [t for at, t in enumerate(best) if vocabulary.negation_of(t) not in best[:at]]
            found.append([vocabulary.terms[term] for term in shown[:_MOST_TERMS]])
        return found

    @cached_property
    def names(self) -> list[str]:
        namer, names = Namer(self._corpus.vocabulary), []
        for at, (terms, own, lead) in enumerate(self._term_weights):
            weights = np.maximum(lead, _LEAST_LEAD * own).round(9)
            telling = dict(zip(terms.tolist(), weights.tolist(), strict=True))
            texts = self._weighted_texts(at + 1)
            names.append(namer.name(texts, telling) if texts else "No texts")
        uses = Counter(names)
        return [f"{name} ({at})" if uses[name] > 1 else name for at, name in enumerate(names, 1)]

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
        return frozen(np.where(fit.labels > 0, ranks, 0))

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

    @cached_property
    def _term_weights(self) -> list[_TermWeights]:
        fit, corpus = self._fit, self._corpus
        rows = np.flatnonzero(fit.labels)
        entries = fit.space.row_weights[rows], (fit.labels[rows] - 1, corpus.place_of_row[rows])
        members = sparse.csr_array(entries, (fit.k, corpus.weighted.shape[0]))
        sums, mass = members @ corpus.weighted, members.sum(axis=1)
        everywhere, found = sums.sum(axis=0), []
        for cluster in range(fit.k):
            part = slice(*sums.indptr[cluster : cluster + 2])
            terms, own = sums.indices[part], sums.data[part]
            others = mass.sum() - mass[cluster]
            elsewhere = 0.0
            if others > 0:
                elsewhere = (everywhere[terms] - own) / max(others, 1e-12 * mass.sum())
            own = own / (mass[cluster] or 1)
            found.append(_TermWeights(terms, own, (own - elsewhere).round(9)))
        return found

    def _weighted_texts(self, cluster: int) -> dict[str, float]:
        """Return the weight of each different text in a cluster."""
        fit, weights = self._fit, defaultdict(list)
        rows = np.flatnonzero((fit.labels == cluster) & (fit.space.row_weights > 0))
        for row, weight in zip(rows.tolist(), fit.space.row_weights[rows].tolist(), strict=True):
            weights[self._corpus.texts[row]].append(weight)
        return {text: fsum(each) for text, each in weights.items()}

    @property
    def columns(self) -> dict[str, list[Any]]:
        found = {name: each for name, each in super().columns.items() if not name.endswith(" (z)")}
        return {
            "Terms" if name == "What sets it apart" else name: each for name, each in found.items()
        }
