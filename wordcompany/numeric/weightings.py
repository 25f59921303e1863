"""How counts become weights: one function and one row of `WEIGHTINGS` each."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wordcompany.numeric.kernel import Array, kernel
from wordcompany.numeric.sparse_rows import SparseRows


@dataclass(frozen=True)
class Baseline:
    """Holds what a count is compared with: n(c) for every column, N, and the settings of PMI."""

    context_totals: Array
    total: int
    smoothing: float = 1
    shift: float = 1
    log_base: float = math.e

    @cached_property
    def inverse_probabilities(self) -> Array:
        """Return 1 / (shift p(c)) for every column. Smoothing moves probability among the columns and keeps its sum."""
        powers = self.context_totals.astype(np.float64) ** self.smoothing
        scale = powers.sum() * self.total / max(int(self.context_totals.sum()), 1) / self.shift
        return np.asarray(scale / powers.clip(1))  # a context that only terms have counts as seen once

    @cached_property
    def plain(self) -> Baseline:
        """Return this baseline with no smoothing or shift, and with natural logarithms."""
        return replace(self, smoothing=1, shift=1, log_base=math.e)


@kernel
def _ratios(indptr: Array, indices: Array, counts: Array, word_totals: Array, inverse: Array) -> Array:
    ratios = np.empty(len(counts), np.float32)
    for row in range(len(indptr) - 1):
        scale = 1.0 / word_totals[row]
        for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            ratios[cell] = counts[cell] * scale * inverse[np.uint32(indices[cell])]
    return ratios


def binary(counts: SparseRows, word_totals: Array, baseline: Baseline) -> Array:
    """Return 1 for every pair that was seen."""
    return np.ones(len(counts.data), np.float32)


def count(counts: SparseRows, word_totals: Array, baseline: Baseline) -> Array:
    """Return n(t,c)."""
    return counts.data.astype(np.float32)


def ratio(counts: SparseRows, word_totals: Array, baseline: Baseline) -> Array:
    """Return n(t,c) N / (n(t) n(c)) (Mitchell and Lapata 2010)."""
    return _ratios(*counts[:3], word_totals, baseline.plain.inverse_probabilities)


def pmi(counts: SparseRows, word_totals: Array, baseline: Baseline) -> Array:
    """Return log(p(c|t) / p(c)) - log shift, with p(c) smoothed (Levy, Goldberg and Dagan 2015)."""
    weights = _ratios(*counts[:3], word_totals, baseline.inverse_probabilities)
    np.log(weights, out=weights)
    if baseline.log_base != math.e:
        weights /= math.log(baseline.log_base)
    return weights


def ppmi(counts: SparseRows, word_totals: Array, baseline: Baseline) -> Array:
    """Return max(pmi, 0)."""
    weights = pmi(counts, word_totals, baseline)
    return weights.clip(0, np.inf, out=weights)


def npmi(counts: SparseRows, word_totals: Array, baseline: Baseline) -> Array:
    """Return ln ratio / -ln(n(t,c) / N), which lies within [-1, 1] (Bouma 2009)."""
    surprise = np.log(baseline.total / counts.data)
    weights = np.ones(len(surprise), np.float32)
    np.divide(pmi(counts, word_totals, baseline.plain), surprise, out=weights, where=surprise > 0)
    return weights.clip(-1, 1)


def lmi(counts: SparseRows, word_totals: Array, baseline: Baseline) -> Array:
    """Return n(t,c) pmi (Evert 2004)."""
    weights = pmi(counts, word_totals, baseline)
    weights *= counts.data
    return weights


# Each takes some rows of counts and n(t) for those rows, and gives one float32 for each stored count.
WEIGHTINGS: dict[str, Callable[[SparseRows, Array, Baseline], Array]] = {
    function.__name__: function for function in (binary, count, ratio, pmi, ppmi, npmi, lmi)
}
