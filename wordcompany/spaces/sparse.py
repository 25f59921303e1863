"""The weighted matrix as a space: each dimension is a context."""

import os
from collections.abc import Sequence
from functools import cached_property
lazy from concurrent.futures import ThreadPoolExecutor

import numpy as np

from wordcompany.numeric.kernel import Array, kernel, vector_kernel
from wordcompany.numeric.sparse_rows import RowMatrix
from wordcompany.spaces.base import Space
from wordcompany.spaces.candidates import Candidates, Rows
from wordcompany.spaces.measures import PRODUCT, overlap_term

# How a large search is shared among threads. These are judgements, not tuned.
_CELLS_PER_THREAD = 1 << 21
_SHARES_PER_THREAD = 6  # so that a thread that is held up leaves its work to the others
_MOST_THREADS = min(os.cpu_count() or 1, 8)  # more would only wait for memory


class SparseSpace(Space):
    name = "sparse"

    def __init__(self, weights: RowMatrix, lengths: Array, candidates: Candidates) -> None:
        self.weights, self.lengths, self.width, self.candidates = weights, lengths, weights.width, candidates

    def vector(self, row: int) -> Array:
        vector = np.zeros(self.width, np.float32)
        columns, values = self.weights.row(row)
        vector[columns] = values
        return vector

    def combine(self, rows: Sequence[int] | Array, weights: Sequence[float] | Array) -> Array:
        scales = np.asarray(weights) / self.lengths[rows].clip(1e-20)
        return _combine(*self.weights.arrays, self.width, np.asarray(rows, np.int64), scales).astype(np.float32)

    def cosines(self, rows: Array) -> Array:
        products = np.zeros((len(rows), len(rows)))
        for place, row in enumerate(rows.tolist()):
            products[place, place:] = products[place:, place] = self.overlaps(self.vector(row), rows[place:], PRODUCT)
        return np.asarray(products / np.outer(self.lengths[rows], self.lengths[rows]).clip(1e-100))

    def overlaps(self, vector: Array, rows: Rows, kind: int) -> Array:
        arrays, vector = self.weights.arrays, vector.astype(np.float32)
        chosen = np.arange(rows) if isinstance(rows, int) else rows.astype(np.int64)
        cells = np.cumsum(self.weights.indptr[chosen + 1] - self.weights.indptr[chosen])
        threads = min(cells[-1:].sum() // _CELLS_PER_THREAD, _MOST_THREADS)
        if threads < 2:
            return _overlaps(*arrays, chosen, vector, kind)
        cuts = cells.searchsorted(np.linspace(0, cells[-1], _SHARES_PER_THREAD * threads, endpoint=False)[1:])
        with ThreadPoolExecutor(threads) as pool:
            shares = pool.map(lambda share: _overlaps(*arrays, share, vector, kind), np.split(chosen, cuts))
            return np.concatenate(list(shares))

    @cached_property
    def sums(self) -> Array | None:
        if self.weights.data.min(initial=0) < 0:
            return None
        return self.weights.sums()


@kernel
def _combine(indptr: Array, indices: Array, data: Array, width: int, rows: Array, scales: Array) -> Array:
    total = np.zeros(width)
    for index, row in enumerate(rows):
        for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            total[np.uint32(indices[cell])] += scales[index] * data[cell]
    return total


@vector_kernel
def _overlaps(indptr: Array, indices: Array, data: Array, rows: Array, vector: Array, kind: int) -> Array:
    overlaps = np.empty(len(rows))
    for index, row in enumerate(rows):
        total = 0.0
        for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            total += overlap_term(np.float64(data[cell]), np.float64(vector[np.uint32(indices[cell])]), kind)
        overlaps[index] = total
    return overlaps
