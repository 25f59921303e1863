"""What the sparse and dense spaces share: scoring rows against a vector, and finding the nearest."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from wordcompany.errors import InvalidQueryError
from wordcompany.kernel import Array
from wordcompany.measures import MEASURES, PRODUCT
from wordcompany.ranking import best

Rows = Array | int
"""Some rows, or a number: that many from the top."""


class Space(ABC):
    name: str
    width: int
    lengths: Array
    """Of each row's vector; 0 for a word that has none."""

    @abstractmethod
    def combine(self, rows: Sequence[int] | Array, weights: Sequence[float] | Array) -> Array:
        """The weighted sum of some rows' vectors, each taken at unit length."""

    @abstractmethod
    def vector(self, row: int) -> Array: ...

    @abstractmethod
    def overlaps(self, vector: Array, rows: Rows, kind: int) -> Array:
        """For each row, one of the sums that measures.py names."""

    @property
    @abstractmethod
    def sums(self) -> Array | None:
        """Of each row's vector; None if the space has negative values."""

    def scores(self, vector: Array, rows: Rows, measure: str = "cosine") -> Array:
        """A row with no vector scores as one that shares nothing."""
        score, overlap, _ = MEASURES[measure]
        sizes = self.lengths if overlap == PRODUCT else self.sums
        if sizes is None or (overlap != PRODUCT and vector.min() < 0):
            raise InvalidQueryError(
                f"{measure} needs vectors with no negative values, which this query in the {self.name} space "
                "has: use cosine, or a space such as sparse with ppmi weights"
            )
        size = (
            np.sqrt(np.square(vector, dtype=float).sum()) if overlap == PRODUCT else vector.sum(dtype=float)
        )
        sizes = sizes[:rows] if isinstance(rows, int) else sizes[rows]
        return score(self.overlaps(vector, rows, overlap), max(size, 1e-100), sizes.clip(1e-100))

    def nearest(
        self, vector: Array, count: int, rows: Rows, without: Sequence[int], measure: str = "cosine"
    ) -> tuple[Array, Array]:
        """The best rows, and their scores."""
        scores = self.scores(vector, rows, measure)
        sign, top = -1 if MEASURES[measure].is_distance else 1, isinstance(rows, int)
        merits = np.where(self.lengths[slice(rows) if top else rows] > 0, sign * scores, -np.inf)
        places = best(merits, count + len(without))
        found = places if isinstance(rows, int) else rows[places]
        kept = np.flatnonzero((merits[places] > -np.inf) & (found[:, None] != without).all(axis=1))[:count]
        return found[kept], scores[places[kept]]
