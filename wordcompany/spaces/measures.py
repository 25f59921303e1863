"""How alike two vectors are: one function and one row of `MEASURES` each."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array, kernel

# The sum over dimensions that a measure needs: of a b, of min(a, b), or of a + b where neither is 0.
PRODUCT, MINIMUM, SHARED = range(3)


@kernel
def overlap_term(a: float, b: float, kind: int) -> float:
    """Return what one dimension adds to an overlap of some kind."""
    return a * b if kind == PRODUCT else min(a, b) if kind == MINIMUM else (a + b) * (min(a, b) > 0)


def cosine(overlap: Array, size: float, sizes: Array) -> Array:
    """Return a.b / (|a| |b|)."""
    return np.asarray(np.maximum(np.minimum(overlap / (size * sizes), 1.0), -1.0))  # quicker than clip


def euclidean(overlap: Array, size: float, sizes: Array) -> Array:
    """Return |a - b|."""
    squares = size**2 + sizes**2
    differences = squares - 2 * overlap
    return np.asarray(np.sqrt(differences * (differences > 1e-12 * squares)) + 0.0)  # the rest is rounding


def jaccard(overlap: Array, size: float, sizes: Array) -> Array:
    """Return sum min(a, b) / sum max(a, b) (Grefenstette 1994)."""
    return np.asarray((overlap / (size + sizes - overlap)).clip(0, 1))


def lin(overlap: Array, size: float, sizes: Array) -> Array:
    """Return the weight of shared dimensions in both vectors, as a share of all their weight (Lin 1998)."""
    return np.asarray((overlap / (size + sizes)).clip(0, 1))


class Measure(NamedTuple):
    """`score` takes overlaps and the vectors' sizes: their lengths for PRODUCT, and otherwise their sums."""

    score: Callable[[Array, float, Array], Array]
    overlap: int
    is_distance: bool = False


MEASURES = {
    "cosine": Measure(cosine, PRODUCT),
    "jaccard": Measure(jaccard, MINIMUM),
    "euclidean": Measure(euclidean, PRODUCT, is_distance=True),
    "lin": Measure(lin, SHARED),
}
