"""How surely something is more frequent in one sample than in another."""

import numpy as np

from wordcompany.numeric.kernel import Array

_STANDS_FOR_NONE = 0.5  # the usual convention, not tuned


def signed_log_likelihood(counts: Array, sizes: Array) -> Array:
    """Return G2 = 2 sum O ln(O / E), for each column of two rows of counts from samples of two `sizes`.

    It is negative where the second sample has the higher rate.
    """
    expected = np.outer(sizes / max(sizes.sum(), 1), counts.sum(axis=0, dtype=float))
    ratios = 2 * (counts * np.log(counts.clip(1) / expected.clip(1e-300))).sum(axis=0)
    lead = counts[0] * float(sizes[1]) - counts[1] * float(sizes[0])
    return np.asarray(np.sign(lead) * ratios.clip(0) + 0.0)


def log_ratio(counts: Array, sizes: Array) -> Array:
    """Return log2 of the first sample's rate over the second's. A count of 0 is taken as a half."""
    first, second = np.maximum(counts, _STANDS_FOR_NONE) / sizes[:, None]
    return np.asarray(np.log2(first / second))
