"""A reduced space. A word's vector is its int8 codes times a scale that gives it unit length.

A search is bound by memory traffic, so it reads a quarter of what float32 would take, and searches that
arrive together share one pass.
"""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordcompany import limits
from wordcompany.kernel import Array, kernel, prefetch, vector_kernel
from wordcompany.measures import MEASURES, MINIMUM, PRODUCT
from wordcompany.model_file import ModelFile
from wordcompany.ranking import leaders
from wordcompany.space import Probe, Rows, Space

_LARGEST_CODE = 127
_QUERY_STEPS = 64  # 127 times this, times 128 and the most dimensions, still fits an int32
_GROUP = 4
_MOST_AT_ONCE = 32
_SPARE = 4  # the best are scored again in floats, in case rounding a sum of words swapped any


def unit(vectors: Array) -> Array:
    """Each vector at length 1, or 0 if it is 0."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-20))


def quantise(vectors: Array) -> tuple[Array, Array]:
    """The codes and scales of some vectors."""
    codes = np.rint(vectors * (_LARGEST_CODE / np.abs(vectors).max(axis=1, keepdims=True).clip(1e-20)))
    lengths = np.linalg.norm(codes, axis=1)
    return codes.astype(np.int8), ((lengths > 0) / lengths.clip(1)).astype(np.float32)


@dataclass
class _Search:
    codes: Array
    rows: int
    products: Array | None = None


class DenseSpace(Space):
    def __init__(self, file: ModelFile) -> None:
        settings = file.metadata.settings
        self.name, self.width = settings.reduce, settings.dimensions or limits.MAX_DIMENSIONS
        self.codes = file.array("dense.vectors", np.int8, (file.word_count, self.width))
        self.scales = file.array("dense.scales", np.float32, (file.word_count,), (0, 1))
        self.lengths = (self.scales > 0).astype(np.float64)
        self._waiting: deque[_Search] = deque()
        self._scanning = threading.Lock()

    def vectors(self, rows: Array | slice | int) -> Array:
        return np.asarray(self.codes[rows] * self.scales[rows, None])

    def vector(self, row: int) -> Array:
        return self.vectors(row)

    def combine(self, rows: Sequence[int] | Array, weights: Sequence[float] | Array) -> Array:
        return np.asarray(np.einsum("i,ij->j", np.asarray(weights, np.float32) * self.scales[rows], self.codes[rows]))

    def cosines(self, rows: Array) -> Array:
        vectors = self.vectors(rows)
        return np.asarray(vectors @ vectors.T)

    def overlaps(self, vector: Array, rows: Rows, kind: int) -> Array:
        chosen = np.arange(rows) if isinstance(rows, int) else rows.astype(np.int64)
        return _overlaps(self.codes, self.scales, chosen, vector.astype(np.float64), kind)

    def nearest_each(
        self, probes: Sequence[Probe], count: int, rows: Rows, measure: str = "cosine"
    ) -> Iterator[tuple[Array, Array]]:
        """Between unit vectors, cosine and distance both rank as the product does, so one scan serves both."""
        if MEASURES[measure].overlap != PRODUCT or not isinstance(rows, int):
            yield from super().nearest_each(probes, count, rows, measure)
            return
        for first in range(0, len(probes), _MOST_AT_ONCE):
            some = probes[first : first + _MOST_AT_ONCE]
            for probe, products in zip(some, self._products(some, rows), strict=True):
                found = leaders(products, self.scales, count + len(probe.without) + _SPARE)
                yield from super().nearest_each([probe], count, np.sort(found), measure)

    def _products(self, probes: Sequence[Probe], rows: int) -> list[Array]:
        """In integers, which for a word's own vector are exact."""
        steps = (_LARGEST_CODE * _QUERY_STEPS / max(float(np.abs(probe.vector).max()), 1e-20) for probe in probes)
        searches = [_Search(np.rint(probe.vector * step), rows) for probe, step in zip(probes, steps, strict=True)]
        self._waiting.extend(searches)
        with self._scanning:  # whoever gets here first serves all who wait
            while searches[-1].products is None:
                self._scan([self._waiting.popleft() for _ in range(min(len(self._waiting), _MOST_AT_ONCE))])
        return [np.asarray(search.products) for search in searches]

    def _scan(self, searches: list[_Search]) -> None:
        padding = -len(searches) % _GROUP if len(searches) % _GROUP > 1 else 0
        queries = np.zeros((len(searches) + padding, self.width), np.int16)
        queries[: len(searches)] = [search.codes for search in searches]
        products = _integer_products(self.codes[: max(search.rows for search in searches)], queries)
        for search, own in zip(searches, products, strict=False):
            search.products = own[: search.rows]

    @cached_property
    def sums(self) -> Array | None:
        return None if self.name == "svd" else np.asarray(self.codes.sum(axis=1) * self.scales.astype(float))


@kernel
def _integer_products(codes: Array, queries: Array) -> Array:
    """Queries go in fours, and one may be left over. The casts keep the sums in 32 bits, for SIMD."""
    products, width = np.empty((len(queries), len(codes)), np.int32), codes.shape[1]
    for row in range(len(codes)):
        own = codes[row]
        for line in range(0, width, 64):
            prefetch(codes, (row + 6) * width + line)
        if len(queries) % _GROUP:
            a, first = np.int32(0), queries[-1]
            for at in range(width):
                a = np.int32(a + np.int32(own[at] * first[at]))
            products[-1, row] = a
        for query in range(0, len(queries) - 3, _GROUP):
            a = b = c = d = np.int32(0)
            first, second, third, fourth = (queries[query], queries[query + 1], queries[query + 2], queries[query + 3])
            for at in range(width):
                a = np.int32(a + np.int32(own[at] * first[at]))
                b = np.int32(b + np.int32(own[at] * second[at]))
                c = np.int32(c + np.int32(own[at] * third[at]))
                d = np.int32(d + np.int32(own[at] * fourth[at]))
            products[query, row], products[query + 1, row] = a, b
            products[query + 2, row], products[query + 3, row] = c, d
    return products


@vector_kernel
def _overlaps(codes: Array, scales: Array, rows: Array, vector: Array, kind: int) -> Array:
    overlaps = np.empty(len(rows))
    for index, row in enumerate(rows):
        total, own, scale = 0.0, codes[row], np.float64(scales[row])
        for at in range(len(own)):
            a, b = own[at] * scale, vector[at]
            total += a * b if kind == PRODUCT else min(a, b) if kind == MINIMUM else (a + b) * (min(a, b) > 0)
        overlaps[index] = total
    return overlaps
