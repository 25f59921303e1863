"""Whether two selections use words in different company, given how much company varies from document to document."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
lazy from scipy import special

from wordcompany.differences.company import ByDocument
from wordcompany.numeric.kernel import Array

# Tuned on random splits of the State of the Union, so that the far tail of the gamma distribution is not too thin.
_VARIANCE_FACTOR = 1.1
_LEAST_SKEW = 0.1
_POWER_OF_USES = 0.4  # the uses in one document are alike, so its say grows slowly; tuned on planted shifts
_FEWEST_FOR_A_NORM = 50  # with fewer words, what is usual among them is no measure of the language; a judgement

type BothSides = tuple[ByDocument, ByDocument]


class Distance(NamedTuple):
    """The squared distance between a word's mean company on two sides, less what the spread of its documents adds."""

    squared: float
    deviation: float
    """Its standard deviation, if the sides do not differ."""
    skew: float


def mean_gap(word: BothSides) -> Array:
    """Return a word's mean company on the first side, less that on the second."""
    first, second = (np.average(side.means, axis=0, weights=_weights(side)) for side in word)
    return np.asarray(first - second)


def common_drift(gaps: Sequence[Array]) -> Array | None:
    """Return how the company of words in general moves from the second side to the first, if enough words tell."""
    return np.median(gaps, axis=0) if len(gaps) >= _FEWEST_FOR_A_NORM else None


def distance(word: BothSides, drift: Array | None) -> Distance:
    """Return the statistic of Chen and Qin (2010), in every direction but that of the drift.

    Each document gives a term a: its share of its side, times its mean company less that of both sides, negated on
    the second side. The statistic is the sum of a.b over pairs of different documents. If the sides do not differ,
    each term is as likely to have the other sign. With G the table of those products, 0 on its diagonal, the variance
    is then 2 tr(G^2) and the third moment 8 tr(G^3).
    """
    means = np.concatenate([side.means for side in word])
    if drift is not None:
        means -= np.outer(means @ drift, drift / max(drift @ drift, 1e-20))
    first, second = map(_weights, word)
    pooled_shares = np.append(first, second) / (first.sum() + second.sum())
    signed_shares = np.append(first / first.sum(), -second / second.sum())
    terms = (means - pooled_shares @ means) * signed_shares[:, None]
    total = terms.sum(axis=0)
    # A document draws the pooled mean towards itself, and the root makes up for that.
    terms /= np.sqrt(1 - pooled_shares)[:, None]
    # The traces come from a table of dimension by dimension, since G itself may be large.
    scatter, diagonal = terms.T @ terms, np.einsum("ij,ij->i", terms, terms)
    squares = np.square(scatter).sum() - np.square(diagonal).sum()
    through_diagonal = (((terms.T * diagonal) @ terms) * scatter).sum()
    cubes = ((scatter @ scatter) * scatter).sum() - 3 * through_diagonal + 2 * (diagonal**3).sum()
    deviation = np.sqrt(max(2 * float(squares), 1e-14))
    return Distance(float(total @ total - diagonal.sum()), float(deviation), float(8 * cubes / deviation**3))


def usual_distance(squared: Array) -> float:
    """Return how far the median word moves, which is taken to be a change in the language and not in the word."""
    return max(float(np.median(squared)), 0) if len(squared) >= _FEWEST_FOR_A_NORM else 0


def p_values(excess: Array, deviations: Array, skews: Array) -> Array:
    """Return the upper tail of a gamma distribution with a mean of 0 and each word's deviation and skew."""
    shapes = 4 / skews.clip(_LEAST_SKEW) ** 2
    scores = excess / deviations / np.sqrt(_VARIANCE_FACTOR)
    return np.asarray(special.gammaincc(shapes, (shapes + scores * np.sqrt(shapes)).clip(0)))


def _weights(side: ByDocument) -> Array:
    return np.asarray(side.uses.astype(np.float32) ** _POWER_OF_USES)
