"""How often something occurs in groups of documents, how surely, and how evenly.

Words come in bursts, so the unit of chance is the document. Each function takes an entry for each document: its
`counts` of hits, and its `sizes` in words.
"""

from typing import NamedTuple

import numpy as np
lazy from scipy.special import gammaincinv, ndtri, stdtrit

from wordcompany.numeric.kernel import Array

_TAIL = 0.025  # on each side of a 95% interval


class Burstiness(NamedTuple):
    """Burstiness is a count's variance over the count, so it is 1 for words that fall independently of each other."""

    of_group: Array
    """It is 0 for a group with one document or no hit, which cannot show it."""
    pooled: float
    """The mean of the groups that show it, weighted by their counts."""
    degrees_of_freedom: int
    hits_behind: float
    """The number of hits in the groups that show it."""


def rate_intervals(counts: Array, sizes: Array, groups: Array) -> tuple[Array, Array]:
    """Return the ends of a 95% interval for each group's hits per word. There must be at least two documents.

    It is Poisson's exact interval, after count and size are divided by the burstiness (Korn and Graubard 1998).
    A group that happens to lack a burst looks steadier than it is, so none is taken to be less bursty than the pool.
    """
    group_counts, group_sizes = np.bincount(groups, counts), np.bincount(groups, sizes)
    measured = _burstiness(counts, sizes, groups)
    least, freedom = measured.pooled, measured.degrees_of_freedom
    if 2 * measured.hits_behind <= counts.sum():  # most hits are in lone documents, so all documents are the pool
        least, freedom = _burstiness(counts, sizes, np.zeros_like(groups)).pooled, len(counts) - 1
    for_few_documents = (stdtrit(freedom, _TAIL) / ndtri(_TAIL)) ** 2
    burst = np.maximum(measured.of_group, max(least, 1)) * for_few_documents
    bursts = group_counts / burst
    low, high = np.where(bursts > 0, gammaincinv(bursts, _TAIL), 0), gammaincinv(bursts + 1, 1 - _TAIL)
    return low * burst / group_sizes, high * burst / group_sizes


def _burstiness(counts: Array, sizes: Array, groups: Array) -> Burstiness:
    """Take each variance as the sum over documents of (count - expected)² / (1 - share of the group)."""
    group_counts, documents = np.bincount(groups, counts), np.bincount(groups)
    shares = sizes / np.bincount(groups, sizes)[groups]
    squares = (counts - shares * group_counts[groups]) ** 2
    variances = np.bincount(groups, squares / (1 - shares).clip(1e-12))
    shows_it = (documents > 1) & (group_counts > 0)
    hits, freedom = float(group_counts[shows_it].sum()), int((documents[shows_it] - 1).sum())
    return Burstiness(variances / group_counts.clip(1), float(variances.sum()) / max(hits, 1), freedom, hits)


def deviation_of_proportions(counts: Array, sizes: Array) -> float:
    """Return DP = sum |share of the hits - share of the words| / 2 (Gries 2008). There must be a hit."""
    return float(np.abs(counts / counts.sum() - sizes / sizes.sum()).sum() / 2)
