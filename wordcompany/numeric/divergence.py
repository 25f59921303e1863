"""The KL divergence of a word's contexts from the corpus's, and how much of it chance would give."""

from collections.abc import Callable

import numpy as np

from wordcompany.numeric.kernel import Array, kernel

_SERIES_BELOW = 30  # the expected count up to which the binomial is summed term by term
# Expected divergences are exact for the smallest sizes, and interpolated above. The numbers are judgements, not tuned.
_EXACT_SIZES, _INTERPOLATED_SIZES = 48, 400
_POOLS_PER_NAT = 200


def divergence_terms(shares: Array, context_totals: Array, total: int) -> Array:
    """Return p(c|t) ln(p(c|t) / p(c)) for some contexts, given p(c|t) as `shares`, and n(c) and N."""
    ratios = shares * total / np.maximum(context_totals, 1)
    return np.asarray(shares * np.log(np.maximum(ratios, 1e-300)))


def chance_divergence(largest: int, probabilities: Array) -> Callable[[Array], Array]:
    """Return the mean KL divergence of contexts drawn from p(c), as a function of their number, up to `largest`.

    Each count is binomial. The mean is smooth, so large sizes are interpolated and near probabilities pooled.
    """
    probabilities = probabilities[probabilities > 0]
    pools = np.unique((np.log(probabilities) * _POOLS_PER_NAT).round(), return_inverse=True)[1]
    members = np.bincount(pools)
    large_sizes = np.geomspace(_EXACT_SIZES, largest, _INTERPOLATED_SIZES).round()
    grid = np.unique(np.append(np.arange(1, _EXACT_SIZES), large_sizes))
    expected = _expected_divergences(grid, np.bincount(pools, probabilities) / members, members)
    return lambda sizes: np.asarray(np.exp(np.interp(np.log(sizes), np.log(grid), np.log(expected.clip(1e-300)))))


@kernel
def _expected_divergences(sizes: Array, probabilities: Array, members: Array) -> Array:
    """Sum E[n ln(n / mean)] / size over the pools, each of `members` contexts. Large means use an expansion."""
    expected = np.zeros(len(sizes))
    logs = np.log(np.arange(1.0, 4 * _SERIES_BELOW + 16))
    for index, size in enumerate(sizes):
        for pool, p in enumerate(probabilities):
            mean, term = size * p, 0.0
            if mean > _SERIES_BELOW or p > 0.999:
                term = (1 - p) / 2 + (1 - p * p) / (12 * mean)
            else:
                chance, log_mean = np.exp(size * np.log1p(-p)), np.log(mean)
                for count in range(1, int(min(size, 3 * mean + 15)) + 1):
                    chance *= (size - count + 1) / count * p / (1 - p)
                    term += chance * count * (logs[count - 1] - log_mean)
            expected[index] += members[pool] * term / size
    return expected
