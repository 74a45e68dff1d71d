"""The distinct texts of a table, as vectors."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

from xl_kmeans.analysis.text.reduction import latent_axes, local_axes, neighbours, unit_rows
from xl_kmeans.analysis.text.terms import Matrix, Vocabulary
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.errors import InputError
from xl_kmeans.progress import announce
from xl_kmeans.settings.text import TextSettings
from xl_kmeans.tables.cells import Mask, Positions

MOST_TEXTS, MOST_CHARACTERS = 250_000, 80_000_000
"""With the limits on words in tokens.py, these keep a run under 4 GB in any script."""

_MOST_NEIGHBOURS, _TEXTS_A_NEIGHBOUR, _WEIGHT_OF_EACH = 20, 15, 0.2
_FEWEST_FOR_PRUNING = 100
# A text with less than this share of its length in the kept dimensions has only noise there.
_NOISE_SHARE = 0.01
_DECIMALS = 7

_libraries = ThreadpoolController()


class Corpus:
    def __init__(self, texts: list[str], settings: TextSettings) -> None:
        if len(texts) > MOST_TEXTS or sum(map(len, texts)) > MOST_CHARACTERS:
            raise InputError(
                f"The limits for text are {MOST_TEXTS:,} rows and {MOST_CHARACTERS:,} characters."
            )
        announce("Counting words")
        self.texts, self._settings = texts, settings
        self.vocabulary = Vocabulary(
            texts, settings.language, settings.stop_words or (), settings.boilerplate == "drop"
        )
        counts = self.vocabulary.counts
        keys = self._keys(texts, counts, np.diff(counts.indptr) > 0)
        self._places = {key: at for at, key in enumerate(sorted(set(keys) - {b""}))}
        if not self._places:
            raise InputError("There is nothing to cluster: no text has a word that is not ignored.")
        self.place_of_row = np.array([self._places.get(key, -1) for key in keys])
        """Each row's place among the distinct texts, or -1 if it has no words."""
        _, firsts, copies = np.unique(self.place_of_row, return_index=True, return_counts=True)
        self._firsts = firsts[-len(self._places) :]
        self._copies = copies[-len(self._places) :].astype(float)
        self.spread = np.bincount(counts.indices, minlength=counts.shape[1])
        """How many texts have each term."""
        self._idf = np.log((1 + self._copies.sum()) / (1 + self.spread)) + 1
        self._is_kept = self.spread > 0
        if self._copies.sum() >= _FEWEST_FOR_PRUNING and self.spread.max(initial=0) > 1:
            self._is_kept = self.spread > 1  # any other term links no two texts
        self.weighted = self._tf_idf(counts[self._firsts])
        """(distinct texts, terms), each of length 1 or 0."""

    def embedding(self, dimensions: int, reduce: str) -> "Embedding":
        announce("Reducing the dimensions")
        # The rounding of BLAS depends on its threads.
        with _libraries.limit(limits=1, user_api="blas"):
            if reduce == "lpi":
                axes = local_axes(self.features, self._copies, self.graph, dimensions)
            else:
                axes = latent_axes(self.features, self._copies, dimensions)
            return Embedding(self, axes)

    @cached_property
    def features(self) -> Any:
        if not self._by_meaning:
            return self.weighted
        return self._meanings([self.texts[row] for row in self._firsts])

    @cached_property
    def graph(self) -> Matrix:
        return neighbours(self.features, self.features, max(1, self.neighbour_count))

    @property
    def neighbour_count(self) -> int:
        return min(_MOST_NEIGHBOURS, len(self._firsts) // _TEXTS_A_NEIGHBOUR)

    @property
    def pull(self) -> float:
        """How much a text's neighbours count beside itself. Meanings need no such help."""
        return 0.0 if self._by_meaning else _WEIGHT_OF_EACH * self.neighbour_count

    def read(self, texts: list[str]) -> tuple[Any, Positions, Mask]:
        """Return new texts' features, their places here or -1, and which have a known word."""
        counts, has_words = self.vocabulary.count(texts)
        keys = self._keys(texts, counts, has_words)
        places = np.array([self._places.get(key, -1) for key in keys], np.intp)
        if self._by_meaning:
            return self._meanings(texts), places, np.array(list(map(bool, keys)), bool)
        return self._tf_idf(counts), places, np.diff(counts.indptr) > 0

    def cosines(self, example: int | str) -> Floats:
        """Return each distinct text's cosine with one of them or a new text, before reduction."""
        if self._by_meaning:
            own = (
                self._meanings([example])[0] if isinstance(example, str) else self.features[example]
            )
            return np.asarray(np.einsum("ij,j", self.features, own))
        every = self._with_rare_terms
        own = (
            self._tf_idf(self.vocabulary.count([example])[0], False)
            if isinstance(example, str)
            else every[[example]]
        )
        return np.asarray((every @ own.T).toarray()[:, 0])

    @cached_property
    def _with_rare_terms(self) -> Matrix:
        return self._tf_idf(self.vocabulary.counts[self._firsts], is_pruned=False)

    @property
    def _by_meaning(self) -> bool:
        return self._settings.vectors == "meaning"

    def _meanings(self, texts: list[str]) -> Floats:
        from xl_kmeans.analysis.text.meaning import encode

        return encode(
            list(map(self.vocabulary.without_own_stop_words, texts)), self._settings.model
        )

    def _keys(self, texts: list[str], counts: Matrix, has_words: Mask) -> list[bytes]:
        """Return keys that are equal for texts that share a vector, and empty for no vector."""
        if self._by_meaning:
            tidy = (" ".join(text.split()) if any(map(str.isalnum, text)) else "" for text in texts)
            return [text.encode(errors="replace") for text in tidy]
        pairs = np.column_stack([counts.indices, counts.data]).astype(">u4")
        rows = zip(
            counts.indptr[:-1].tolist(), counts.indptr[1:].tolist(), has_words.tolist(), strict=True
        )
        return [b"." + pairs[first:stop].tobytes() if kept else b"" for first, stop, kept in rows]

    def _tf_idf(self, counts: Matrix, is_pruned: bool = True) -> Matrix:
        weighted = counts.copy()
        weighted.data = (1 + np.log(counts.data)) * self._idf[counts.indices]
        if is_pruned:
            weighted.data[~self._is_kept[counts.indices]] = 0
        weighted.eliminate_zeros()
        weighted = unit_rows(weighted)
        weighted.sort_indices()
        return weighted


class Embedding:
    """The texts as short vectors, each blended with its neighbours' to make up for few words."""

    def __init__(self, corpus: Corpus, axes: Floats) -> None:
        self.corpus, self._axes = corpus, axes
        self._plain = unit_rows(corpus.features @ axes, _NOISE_SHARE)
        self.vectors = self._finished(self._plain, corpus.graph if corpus.pull else None)
        """(distinct texts, dimensions), each of length 1 or 0."""

    def of_new(self, texts: list[str]) -> Floats:
        """Return the vectors of new texts, with NaN for a text that has no known word."""
        corpus = self.corpus
        features, places, has_words = corpus.read(texts)
        graph = (
            neighbours(features, corpus.features, corpus.neighbour_count) if corpus.pull else None
        )
        vectors = self._finished(unit_rows(features @ self._axes, _NOISE_SHARE), graph)
        vectors[places >= 0] = self.vectors[places[places >= 0]]
        vectors[~has_words] = np.nan
        return vectors

    def _finished(self, plain: Floats, graph: Matrix | None) -> Floats:
        if graph is not None:
            sums = graph.sum(axis=1)
            shares = np.divide(self.corpus.pull, sums, np.zeros(len(sums)), where=sums > 0)
            plain = unit_rows(plain + sparse.diags_array(shares) @ (graph @ self._plain))
        # Rounded, so that another processor's last digits seldom steer the clustering.
        return np.asarray(plain.round(_DECIMALS) + 0.0)
