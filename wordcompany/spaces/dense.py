"""A reduced space. A word's vector is its int8 codes times a scale that gives it unit length.

A word's neighbours come from its stored list. Any other search is bound by memory traffic, so it reads a quarter
of what float32 would take, and searches that arrive together share one pass.
"""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from wordcompany import limits
from wordcompany.interruption import checkpoint
from wordcompany.numeric.integer_scan import scan
from wordcompany.numeric.kernel import Array, vector_kernel
from wordcompany.numeric.ranking import empty_heaps
from wordcompany.spaces.base import Listed, Probe, Space
from wordcompany.spaces.candidates import Candidates, Rows
from wordcompany.spaces.measures import MEASURES, PRODUCT, overlap_term
from wordcompany.storage.members import Member, dense
from wordcompany.storage.model_file import ModelFile, Unread

_LARGEST_CODE = 127
_UNIT_LENGTH = np.ones(1)
_QUERY_STEPS = 64  # 127 times this, times 128 and the most dimensions, still fits an int32
# The next three are judgements, not tuned.
_SEARCHES_PER_SCAN = 32
_SCORED_AT_ONCE = 1024
_SPARE_ROWS = 4  # the best are scored again in floats, in case rounding a sum of words swapped any


def unit(vectors: Array) -> Array:
    """Scale each vector to length 1. A vector of zeros stays as it is."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-20))


def quantise(vectors: Array) -> tuple[Array, Array]:
    """Return the int8 codes of some vectors, and the scales that give those codes unit length."""
    codes = _rounded(vectors, _LARGEST_CODE)
    lengths = np.sqrt(np.einsum("ij,ij->i", codes, codes))
    return codes.astype(np.int8), ((lengths > 0) / lengths.clip(1)).astype(np.float32)


def _rounded(vectors: Array, largest: int) -> Array:
    peaks = np.maximum(vectors.max(axis=1), -vectors.min(axis=1)).clip(1e-20)
    scaled: Array = vectors * (largest / peaks[:, None])
    return np.rint(scaled, out=scaled)


@dataclass(eq=False)
class _Search:
    vector: Array
    count: int
    rows: Array
    found: Array | None = None

    def shares(self, rows: Array) -> bool:
        return self.rows is rows or np.array_equal(self.rows, rows)


def _allowed_first(lists: Array, is_allowed: Array) -> Array:
    """Return each list without the rows that are not allowed, padded with -1."""
    kept = np.where(is_allowed[lists], lists, -1)
    return np.take_along_axis(kept, np.argsort(kept < 0, kind="stable"), axis=1)


def _lists(file: ModelFile, member: Member) -> Unread | Array:
    return file.unread(member) if member in file else np.empty((0, 1), np.int32)


class DenseSpace(Space):
    def __init__(self, file: ModelFile, candidates: Candidates) -> None:
        settings = file.metadata.settings
        self.name, self.width = settings.reduce, settings.dimensions or limits.MAX_DIMENSIONS
        self.codes = file.array(dense.VECTORS, (file.word_count, self.width))
        self.scales = file.array(dense.SCALES)
        self.lengths = (self.scales > 0).astype(np.float64)
        self.candidates = candidates
        self._nearest_candidates = _lists(file, dense.NEAREST_CANDIDATES)
        self._nearest_rows = _lists(file, dense.NEAREST_ROWS)
        self._exact_type: Any = np.float32 if _LARGEST_CODE**2 * self.width < 2**24 else np.float64
        self._waiting: list[_Search] = []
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

    def pair_scores(self, pairs: Array, measure: str) -> Array:
        if MEASURES[measure].overlap != PRODUCT:
            return super().pair_scores(pairs, measure)
        return self._exact_scores(pairs[:, 0], pairs[:, 1:], measure)[:, 0]

    def _exact_scores(self, rows: Array, others: Array, measure: str) -> Array:
        """Score each row against its own few others. Products of codes are whole, so no sum depends on its order."""
        own = self.codes.take(rows, axis=0).astype(self._exact_type)
        products = self.codes.take(others, axis=0).astype(self._exact_type) @ own[:, :, None]
        scales = np.multiply(self.scales.take(others), self.scales.take(rows)[:, None], dtype=np.float64)
        return MEASURES[measure].score(scales * products[:, :, 0], 1.0, _UNIT_LENGTH)

    @property
    def neighbours(self) -> Array:
        """Return the nearest default candidates of each row that has a list, best first and padded with -1."""
        return self._nearest_candidates[:]

    def listed(self, words: Sequence[int], count: int, rows: Rows, measure: str) -> Listed:
        """Between unit vectors, cosine and distance both rank as the product does, so one list serves both."""
        lists, is_allowed = self._lists_for(rows)
        words = [row for row in words if row < len(lists)]
        if not words or count > lists.shape[1] or MEASURES[measure].overlap != PRODUCT:
            return {}
        own = np.array(words)
        found = lists[own, :count]
        if is_allowed is not None and not is_allowed.take(found).all():
            found = _allowed_first(lists[own], is_allowed)[:, :count]
        answers = zip(words, found.tolist(), self._exact_scores(own, found, measure).tolist(), strict=True)
        return {row: (others, scores) for row, others, scores in answers if -1 not in others}

    def _lists_for(self, rows: Rows) -> tuple[Unread | Array, Array | None]:
        """Return the lists that serve a search of some rows, and a mask of those rows if the lists hold others too."""
        if rows is self.candidates.default:
            return self._nearest_candidates, None
        if rows is self.candidates.content:
            return self._nearest_candidates, self.candidates.is_content
        if isinstance(rows, int) and rows == len(self.codes):
            return self._nearest_rows, None
        is_allowed = np.zeros(len(self.codes), np.bool_)
        is_allowed[slice(rows) if isinstance(rows, int) else rows] = True
        reaches_further = (is_allowed > self.candidates.is_default).any()
        return self._nearest_rows if reaches_further else self._nearest_candidates, is_allowed

    def search(self, probes: Sequence[Probe], count: int, rows: Rows, measure: str) -> Iterator[tuple[Array, Array]]:
        if MEASURES[measure].overlap != PRODUCT:
            yield from super().search(probes, count, rows, measure)
            return
        chosen = np.arange(rows) if isinstance(rows, int) else rows.astype(np.int64, copy=False)
        for first in range(0, len(probes), _SEARCHES_PER_SCAN):
            checkpoint()
            some = probes[first : first + _SEARCHES_PER_SCAN]
            left_out = list(map(self._left_out, some))
            counts = [count + len(own) + _SPARE_ROWS for own in left_out]
            for probe, own, found in zip(some, left_out, self._shortlists(some, counts, chosen), strict=True):
                if probe.row is None:
                    scores = self.scores(probe.vector, found, measure)
                else:
                    row, pieces = np.array([probe.row]), np.array_split(found, len(found) // _SCORED_AT_ONCE + 1)
                    scores = np.concatenate([self._exact_scores(row, piece[None], measure)[0] for piece in pieces])
                yield self._best(scores, found, count, own, measure)

    def _shortlists(self, probes: Sequence[Probe], counts: Sequence[int], rows: Array) -> list[Array]:
        """Return each probe's best rows by integer products, which for a word's own vector are exact."""
        searches = [_Search(probe.vector, count, rows) for probe, count in zip(probes, counts, strict=True)]
        self._waiting += searches
        try:
            with self._scanning:  # whoever gets here first serves all who wait with the same rows
                while searches[-1].found is None:
                    alike = (each for each in self._waiting.copy() if each.found is None and each.shares(rows))
                    self._scan(list(islice(alike, _SEARCHES_PER_SCAN)), rows)
        finally:
            for search in searches:
                self._waiting.remove(search)
        return [np.asarray(search.found) for search in searches]

    def _scan(self, searches: list[_Search], rows: Array) -> None:
        queries = _rounded(np.array([each.vector for each in searches]), _LARGEST_CODE * _QUERY_STEPS).astype(np.int16)
        merits, places = empty_heaps(len(searches), max(search.count for search in searches))
        scan(self.codes, self.scales, rows, queries, merits, places)
        for search, own in zip(searches, places, strict=True):
            search.found = np.sort(own[own >= 0])

    @cached_property
    def sums(self) -> Array | None:
        return None if self.name == "svd" else np.asarray(self.codes.sum(axis=1) * self.scales.astype(float))


@vector_kernel
def _overlaps(codes: Array, scales: Array, rows: Array, vector: Array, kind: int) -> Array:
    overlaps = np.empty(len(rows))
    for index, row in enumerate(rows):
        total, own, scale = 0.0, codes[row], np.float64(scales[row])
        for at in range(len(own)):
            total += overlap_term(own[at] * scale, vector[at], kind)
        overlaps[index] = total
    return overlaps
