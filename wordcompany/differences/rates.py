"""Whether two selections use words at different rates, given how much the rates vary from document to document."""

from typing import NamedTuple

import numpy as np
lazy from scipy import special

from wordcompany.differences.document_counts import Sums
from wordcompany.numeric.kernel import Array
from wordcompany.relations.keyness import signed_log_likelihood

# These two rank the words. They are judgements, made by reading lists from the State of the Union.
_ADDED_RATE = 1e-4  # as in Kilgarriff's (2009) "simple maths"
_ADDED_USES = 3  # in the smaller selection, if that is more


class RateTests(NamedTuple):
    """The test of each word."""

    t: Array
    """It is negative where the second selection has the higher rate."""
    freedom: Array
    errors: Array
    """The standard error of the gap between the two rates."""

    def p_values(self, highest: float) -> Array:
        """Return two-sided p-values. The t tail is slow, so those that are surely above `highest` are given as 1."""
        wanted = np.flatnonzero(np.abs(self.t) >= -special.ndtri(highest / 2))
        p_values = np.ones(len(self.t))
        p_values[wanted] = 2 * special.stdtr(self.freedom[wanted], -np.abs(self.t[wanted]))
        return p_values


def rate_tests(sums: Sums, sizes: tuple[Array, Array]) -> RateTests:
    """Return t = sqrt(G2 / dispersion), the quasi-Poisson test, given the tokens of each document on each side.

    A side's dispersion is sum (x - r n)^2 / sum x, for a rate r and documents with x uses in n tokens. It is about 1
    if uses fall independently, and about b if they come in bursts of b. The smaller side's weighs more, as in Welch's
    test. But a side that happens to lack a word shows none, so the pooled dispersion and 1 are floors.
    """
    tokens = np.array([[side.sum()] for side in sizes], float)
    size_squares = np.array([[np.square(side, dtype=float).sum()] for side in sizes])
    # Documents of unequal lengths count as fewer (Kish 1965).
    freedom = (tokens**2 / size_squares - 1).clip(1)
    rates = sums.counts / tokens
    scatter = (sums.squares - 2 * rates * sums.sized + rates**2 * size_squares).clip(0) * (1 + 1 / freedom)
    weighted = scatter / sums.counts.clip(1) * (1 - tokens / tokens.sum())
    dispersion = np.maximum(weighted.sum(axis=0), scatter.sum(axis=0) / sums.counts.sum(axis=0)).clip(1)
    satterthwaite = dispersion**2 / (weighted**2 / freedom).sum(axis=0).clip(1e-100)
    ratios = signed_log_likelihood(sums.counts, tokens[:, 0])
    return RateTests(
        t=np.sign(ratios) * np.sqrt(np.abs(ratios) / dispersion),
        freedom=satterthwaite.clip(freedom.min(), freedom.sum()),
        errors=np.sqrt((np.maximum(scatter, sums.counts) / tokens**2).sum(axis=0)),
    )


def typicality(counts: Array, tokens: Array, errors: Array) -> Array:
    """Return (r1 - error + s) / (r2 + s). The error holds back a word of few documents, and s a rare one."""
    first, second = counts / tokens[:, None]
    added = max(_ADDED_RATE, _ADDED_USES / tokens.min())
    return np.asarray((first - errors + added) / (second + added))
