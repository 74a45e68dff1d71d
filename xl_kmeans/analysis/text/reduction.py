"""From a wide matrix of texts to a few dimensions. A sparse matrix stays sparse throughout."""

from typing import Any

import numpy as np
from scipy import linalg, sparse

from xl_kmeans.analysis.text.terms import Matrix
from xl_kmeans.engine.machine.compiled import Floats
from xl_kmeans.engine.neighbours import Lists, most_alike
from xl_kmeans.engine.randomness import new_stream, uniforms

_SPARE_DIMENSIONS, _PASSES = 20, 5
# Neighbours are found by each text's heaviest terms: the more texts there are, the fewer of each.
_TERMS_A_TEXT, _TERMS_IN_ALL, _TEXTS_A_TERM = (30, 100), 1_500_000, 1_000
_DENSE_ROWS_AT_A_TIME = 200


def unit_rows(matrix: Any, shortest: float = 0.0) -> Any:
    """Return the rows at length 1. A row that is no longer than shortest becomes 0."""
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    factors = np.divide(1, lengths, np.zeros(len(lengths)), where=lengths > shortest)
    return sparse.diags_array(factors, shape=(len(factors),) * 2) @ matrix


def latent_axes(matrix: Any, copies: Floats, count: int) -> Floats:
    """Return up to count leading singular vectors, as columns, by Halko's subspace iteration.

    Unlike ARPACK, it draws no random numbers of its own, and is untroubled by a low rank.
    """
    rows = sparse.diags_array(np.sqrt(copies)) @ matrix
    columns = rows.T.tocsr() if sparse.issparse(rows) else rows.T
    width = min(count + _SPARE_DIMENSIONS, *rows.shape)
    basis = uniforms(new_stream(0), rows.shape[0] * width).reshape(-1, width) - 0.5
    for _ in range(_PASSES):
        basis = linalg.qr(rows @ (columns @ basis), mode="economic", check_finite=False)[0]
    spanned = columns @ basis
    squares, rotation = linalg.eigh(spanned.T @ spanned)
    kept = np.flatnonzero(squares > 1e-10 * squares[-1])[::-1][:count]
    return _with_fixed_signs(spanned @ (rotation[:, kept] / np.sqrt(squares[kept])))


def local_axes(matrix: Any, copies: Floats, graph: Matrix, count: int) -> Floats:
    """Return the axes that keep neighbours closest: He and Cai's locality preserving indexing."""
    latent = latent_axes(matrix, copies, max(100, 3 * count))
    places, graph = matrix @ latent, graph.maximum(graph.T) + sparse.diags_array(copies - 1)
    degrees = graph.sum(axis=1)
    # A little weight for every text, or a pair that has only each other would take an axis.
    degrees += 0.25 * degrees.mean() + 1e-6
    closeness, axes = linalg.eigh(
        places.T @ (graph @ places), places.T @ (degrees[:, None] * places)
    )
    axes = latent @ (axes * np.maximum(closeness, 0.05))[:, ::-1][:, :count]
    return _with_fixed_signs(axes / np.sqrt(np.square(matrix @ axes).sum(axis=1).max()))


def neighbours(rows: Any, others: Any, count: int) -> Matrix:
    """Return each row's cosines with its nearest others, but not itself, as (rows, others)."""
    if sparse.issparse(rows):
        terms = int(np.clip(_TERMS_IN_ALL // others.shape[0], *_TERMS_A_TEXT))
        lists = _heaviest(rows, terms), _heaviest(others.T.tocsr(), _TEXTS_A_TERM)
        places, cosines = most_alike(*lists, others.shape[0], count, rows is others)
    else:
        places, cosines = np.empty((len(rows), count), np.int64), np.empty((len(rows), count))
        for first in range(0, len(rows), _DENSE_ROWS_AT_A_TIME):
            part = np.s_[first : first + _DENSE_ROWS_AT_A_TIME]
            products = rows[part] @ others.T
            if rows is others:
                np.fill_diagonal(products[:, first:], 0)
            places[part] = np.argpartition(-products, count - 1, axis=1)[:, :count]
            cosines[part] = np.take_along_axis(products, places[part], axis=1).clip(0)
    bounds = np.arange(0, places.size + 1, count)
    graph = sparse.csr_array(
        (cosines.ravel(), places.ravel(), bounds), (len(places), others.shape[0])
    )
    graph.eliminate_zeros()
    return graph


def _heaviest(matrix: Matrix, most: int) -> Lists:
    """Keep only so many entries of each row. That bounds the work, and loses the least."""
    counts, is_kept = np.diff(matrix.indptr).astype(np.int64), np.ones(matrix.nnz, bool)
    for row in np.flatnonzero(counts > most).tolist():
        first, stop = matrix.indptr[row : row + 2]
        is_kept[first + np.argsort(-matrix.data[first:stop], kind="stable")[most:]] = False
    bounds = np.append(0, np.cumsum(np.minimum(counts, most)))
    return Lists(bounds, matrix.indices[is_kept].astype(np.int64), matrix.data[is_kept])


def _with_fixed_signs(axes: Floats) -> Floats:
    """Return the axes, each turned so that its main term is positive."""
    main = np.argmax(np.abs(axes).round(9), axis=0)
    return np.asarray(axes * np.sign(axes[main, np.arange(axes.shape[1])]))
