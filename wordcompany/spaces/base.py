"""What the sparse and dense spaces share: scoring rows against a vector, and finding the nearest."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import leaders
from wordcompany.spaces.candidates import Candidates, Rows
from wordcompany.spaces.measures import MEASURES, PRODUCT

Listed = dict[int, tuple[list[int], list[float]]]
"""Maps some rows to their neighbours and the neighbours' scores."""
# How the typical cosine is estimated. These are judgements, not tuned.
_COMMON_WORDS, _SAMPLED_WORDS = 5_000, 250
_LEAST_DEVIATION = 0.02


class Probe(NamedTuple):
    """A vector to search near, and the rows that must not be found."""

    vector: Array
    without: Sequence[int]
    row: int | None = None
    """The word whose own vector this is, if there is one."""
    finds_their_terms: bool = False
    """Whether the terms that contain a row of `without`, and the words of one, may be found."""


class Space(ABC):
    name: str
    width: int
    lengths: Array
    """The length of each row's vector, which is 0 for a word that has none."""
    candidates: Candidates

    @abstractmethod
    def vector(self, row: int) -> Array: ...

    @abstractmethod
    def combine(self, rows: Sequence[int] | Array, weights: Sequence[float] | Array) -> Array:
        """Return the weighted sum of some rows' vectors, each taken at unit length."""

    @abstractmethod
    def overlaps(self, vector: Array, rows: Rows, kind: int) -> Array:
        """Return each row's overlap with a vector, of one of the kinds that measures.py names."""

    @property
    @abstractmethod
    def sums(self) -> Array | None:
        """Return the sum of each row's vector, or None if the space has negative values."""

    def probe(self, row: int) -> Probe:
        return Probe(self.vector(row), [row], row)

    def scores(self, vector: Array, rows: Rows, measure: str = "cosine") -> Array:
        """Score some rows against a vector. A row with no vector scores as one that shares nothing."""
        score, overlap, _ = MEASURES[measure]
        sizes = self.lengths if overlap == PRODUCT else self.sums
        if sizes is None or (overlap != PRODUCT and vector.min() < 0):
            raise InvalidQueryError(
                f"{measure} makes no sense for negative values, and this query in the {self.name} space has "
                "some: use cosine, or the sparse space with ppmi weights"
            )
        size = np.sqrt(np.square(vector, dtype=float).sum()) if overlap == PRODUCT else vector.sum(dtype=float)
        sizes = sizes[:rows] if isinstance(rows, int) else sizes[rows]
        return score(self.overlaps(vector, rows, overlap), max(size, 1e-100), np.maximum(sizes, 1e-100))

    def pair_scores(self, pairs: Array, measure: str) -> Array:
        """Score the two rows of each pair against each other. Their order makes no difference."""
        scores = np.empty(len(pairs))
        for place, (first, second) in enumerate(np.sort(pairs).tolist()):
            scores[place] = self.scores(self.vector(first), np.array([second]), measure)[0]
        return scores

    @abstractmethod
    def cosines(self, rows: Array) -> Array:
        """Return the cosine of each of some rows with each of them."""

    @cached_property
    def typical_cosine(self) -> tuple[float, float]:
        """Return the mean and standard deviation of cosines among common words, which put all spaces on one scale."""
        rows = np.flatnonzero(self.lengths[:_COMMON_WORDS])
        rows = rows[:: len(rows) // _SAMPLED_WORDS + 1]
        cosines = self.cosines(rows)[np.triu_indices(len(rows), 1)] if len(rows) > 1 else np.zeros(1)
        return float(cosines.mean()), max(float(cosines.std()), _LEAST_DEVIATION)

    def likeness(self, row: int, others: Array) -> Array:
        """Return a row's cosines with others, in standard deviations above the mean, with the long tail drawn in."""
        mean, deviation = self.typical_cosine
        return np.asarray(np.arcsinh((self.scores(self.vector(row), others) - mean) / deviation))

    def listed(self, words: Sequence[int], count: int, rows: Rows, measure: str) -> Listed:
        """Return the nearest rows and their scores, for those of some words whose stored lists can tell."""
        return {}

    def nearest(self, probe: Probe, count: int, rows: Rows, measure: str = "cosine") -> tuple[Array, Array]:
        """Return the rows that are nearest to a probe, and their scores."""
        if probe.row is not None and (found := self.listed([probe.row], count, rows, measure).get(probe.row)):
            return np.array(found[0], np.int64), np.array(found[1])
        return next(self.search([probe], count, rows, measure))

    def search(self, probes: Sequence[Probe], count: int, rows: Rows, measure: str) -> Iterator[tuple[Array, Array]]:
        """Yield what `nearest` would return for each probe, by scoring all of `rows`."""
        for probe in probes:
            checkpoint()
            yield self._best(self.scores(probe.vector, rows, measure), rows, count, self._left_out(probe), measure)

    def _left_out(self, probe: Probe) -> Array:
        terms = () if probe.finds_their_terms else self.candidates.overlapping(probe.without)
        return np.append(probe.without, terms).astype(np.int64)

    def _best(self, scores: Array, rows: Rows, count: int, left_out: Array, measure: str) -> tuple[Array, Array]:
        sign = -1.0 if MEASURES[measure].is_distance else 1.0
        usable = self.lengths[:rows] if isinstance(rows, int) else self.lengths[rows]
        places = leaders(scores, sign * (usable > 0), count + len(left_out))
        found = places if isinstance(rows, int) else rows[places]
        kept = np.flatnonzero(~np.isin(found, left_out))[:count]
        return found[kept], scores[places[kept]]
