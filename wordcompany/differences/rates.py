"""Whether two selections use words at different rates, given how much the rates vary from document to document."""

from typing import NamedTuple

import numpy as np
lazy from scipy import special

from wordcompany.differences.document_counts import Sums
from wordcompany.numeric.kernel import Array

# These two rank the words. They are judgements, made by reading lists from the State of the Union.
_ADDED_RATE = 1e-4  # as in Kilgarriff's (2009) "simple maths"
_ADDED_USES = 3  # in the smaller selection, if that is more


class RateGaps(NamedTuple):
    """For each word: the first selection's rate less the second's, its standard error and its degrees of freedom."""

    gaps: Array
    errors: Array
    freedom: Array

    def p_values(self, highest: float) -> Array:
        """Return two-sided p-values. The t tail is slow, so those that are surely above `highest` are given as 1."""
        t = np.abs(self.gaps) / self.errors
        wanted = np.flatnonzero(t >= -special.ndtri(highest / 2))
        p_values = np.ones(len(t))
        p_values[wanted] = 2 * special.stdtr(self.freedom[wanted], -t[wanted])
        return p_values


def rate_gaps(sums: Sums, sizes: tuple[Array, Array]) -> RateGaps:
    """Return Welch's test of each word's two rates, given the tokens of each document on each side.

    A rate r = sum x / sum n has the variance sum (x - r n)^2 / (sum n)^2, that of a ratio estimator (Cochran 1977).
    A side that happens to lack a word shows no variance, so two floors are set: Poisson's, and that of both sides.
    """
    tokens = np.array([[side.sum()] for side in sizes], float)
    size_squares = np.array([[np.square(side, dtype=float).sum()] for side in sizes])
    # Documents of unequal lengths count as fewer (Kish 1965).
    freedom = (tokens**2 / size_squares - 1).clip(1)
    rates = sums.counts / tokens
    scatter = (sums.squares - 2 * rates * sums.sized + rates**2 * size_squares).clip(0) * (1 + 1 / freedom)
    own_variances = scatter / tokens**2
    pooled_dispersion = np.maximum(scatter.sum(axis=0), sums.counts.sum(axis=0)) / tokens.sum()
    variance = np.maximum(own_variances.sum(axis=0), pooled_dispersion * (1 / tokens).sum())
    joint_freedom = variance**2 / (own_variances**2 / freedom).sum(axis=0).clip(1e-100)
    return RateGaps(rates[0] - rates[1], np.sqrt(variance), joint_freedom.clip(freedom.min(), freedom.sum()))


def typicality(counts: Array, tokens: Array, errors: Array | float) -> Array:
    """Return (r1 - error + s) / (r2 + s). The error holds back a word of few documents, and s a rare one."""
    first, second = counts / tokens[:, None]
    added = max(_ADDED_RATE, _ADDED_USES / tokens.min())
    return np.asarray((first - errors + added) / (second + added))
