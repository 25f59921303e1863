"""How often something occurs in groups of documents, how surely, and how evenly.

Words come in bursts, so the unit of chance is the document. Each function takes an entry for each document: its
`counts` of hits, and its `sizes` in words.
"""

from typing import NamedTuple

import numpy as np
lazy from scipy.special import gammaincinv, ndtri, stdtrit

from wordcompany.numeric.kernel import Array

_TAIL = 0.025  # on each side of a 95% interval
_ROUNDS = 6  # each narrows an interval a little less, so stopping early only leaves it wider


class _Burstiness(NamedTuple):
    """Burstiness is a count's variance over the count, so it is 1 for words that fall independently of each other."""

    of_group: Array
    """It is 0 for a group with one document or no hit, which cannot show it."""
    pooled: float
    """The mean of the groups that show it, weighted by their hits."""
    pooled_rate: float
    """The mean of the groups' rates, weighted by their hits."""
    pooled_hits: float
    degrees_of_freedom: int

    def least_at(self, rates: Array) -> Array:
        """Return what the pool suggests for some rates. Where a word is rarer than in the pool, bursts are smaller."""
        return np.asarray(1 + max(self.pooled - 1, 0) * rates / np.maximum(rates, self.pooled_rate))


def rate_intervals(counts: Array, sizes: Array, groups: Array) -> tuple[Array, Array]:
    """Return the ends of a 95% interval for each group's hits per word. There must be at least two documents.

    It is Poisson's exact interval, after count and size are divided by the burstiness (Korn and Graubard 1998).
    A group that happens to lack a burst looks steadier than it is, so it is taken to be at least as bursty as the pool
    suggests for its interval's upper end.
    """
    group_counts, group_sizes = np.bincount(groups, counts), np.bincount(groups, sizes)
    pool = own = _burstiness(counts, sizes, groups)
    if 2 * own.pooled_hits <= counts.sum():  # most hits are in groups of one document
        pool = _burstiness(counts, sizes, np.zeros_like(groups))
    for_few_documents = (stdtrit(pool.degrees_of_freedom or len(counts) - 1, _TAIL) / ndtri(_TAIL)) ** 2
    high = np.ones(len(group_counts))
    for _ in range(_ROUNDS):
        burst = np.maximum(own.of_group, pool.least_at(high)) * for_few_documents
        high = gammaincinv(group_counts / burst + 1, 1 - _TAIL) * burst / group_sizes
    low = np.where(group_counts > 0, gammaincinv(group_counts / burst, _TAIL), 0) * burst / group_sizes
    return low, high


def _burstiness(counts: Array, sizes: Array, groups: Array) -> _Burstiness:
    """Take each variance as the sum over documents of (count - expected)² / (1 - share of the group)."""
    group_counts, group_sizes, documents = np.bincount(groups, counts), np.bincount(groups, sizes), np.bincount(groups)
    shares = sizes / group_sizes[groups]
    squares = (counts - shares * group_counts[groups]) ** 2
    variances = np.bincount(groups, squares / np.where(shares < 1, 1 - shares, 1))
    shows_it = (documents > 1) & (group_counts > 0)
    hits = float(group_counts[shows_it].sum())
    return _Burstiness(
        of_group=variances / group_counts.clip(1),
        pooled=float(variances.sum()) / max(hits, 1),
        pooled_rate=float((group_counts**2 / group_sizes).sum() / max(group_counts.sum(), 1)),
        pooled_hits=hits,
        degrees_of_freedom=int((documents[shows_it] - 1).sum()),
    )


def deviation_of_proportions(counts: Array, sizes: Array) -> float:
    """Return DP = sum |share of the hits - share of the words| / 2 (Gries 2008). There must be a hit."""
    return float(np.abs(counts / counts.sum() - sizes / sizes.sum()).sum() / 2)
