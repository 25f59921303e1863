"""Measures of which of two words is the narrower: one function and one row of `ORDER_MEASURES` each.

Each gives two scores for each of some pairs, and the word with the higher score is the hyponym.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array, Integer, kernel, vector_kernel
from wordcompany.numeric.logistic import probability
from wordcompany.numeric.ranking import admit
from wordcompany.storage.stored_table import LARGEST_BYTE, ByteCounts, StoredTable, unpack_counts

_SLQS_CONTEXTS = 50  # as in Santus and others (2014)
_NO_ENTROPY = 1e-9
_SMALL_LOGS = np.log(np.arange(LARGEST_BYTE).clip(1))


class Distributions(NamedTuple):
    """What the measures read of a model."""

    counts: StoredTable
    weights: StoredTable
    word_totals: Array
    context_logs: Array
    """For each context c, this is ln(N / n(c))."""
    context_entropies: Array
    kl_divergence: Array
    self_information: Array


@dataclass(frozen=True, eq=False)
class Pairs:
    """Some pairs of rows, and what several measures need of them."""

    rows: Array
    tables: Distributions
    matches: Array
    """How often a pattern names each word as a kind of the other."""
    directions: Array
    """The log odds that the first word is the narrower."""

    @cached_property
    def inclusion(self) -> Array:
        return _inclusion(*self.tables.weights.arrays, self.tables.weights.width, self.rows)


def kl(pairs: Pairs) -> Array:
    """Return the KL divergence of p(c|t) from p(c) (Herbelot and Ganesalingam 2013)."""
    return np.asarray(pairs.tables.kl_divergence[pairs.rows])


def self_information(pairs: Pairs) -> Array:
    """Return -ln(n(t) / N)."""
    return np.asarray(pairs.tables.self_information[pairs.rows])


def weeds_precision(pairs: Pairs) -> Array:
    """Return the share of a word's weight that lies on contexts of the other (Weeds and Weir 2003)."""
    return np.asarray(pairs.inclusion[0])


def clarke_de(pairs: Pairs) -> Array:
    """Return sum min(a, b) / sum a (Clarke 2009)."""
    return np.asarray(pairs.inclusion[1])


def inv_cl(pairs: Pairs) -> Array:
    """Return sqrt(clarke_de(a, b) (1 - clarke_de(b, a))) (Lenci and Benotto 2012)."""
    included = clarke_de(pairs)
    return np.asarray(np.sqrt(included * np.maximum(1 - included[:, ::-1], 0)))


def slqs(pairs: Pairs) -> Array:
    """Return 1 - E(a) / E(b), where E is the median entropy of a word's top contexts (Santus and others 2014)."""
    tables, counts = pairs.tables, pairs.tables.counts
    rows = pairs.rows.ravel()
    table, word_logs = (counts.indptr, counts.indices, counts.packed), -np.log(tables.word_totals[rows])
    medians = _median_entropies(*table, rows, word_logs, tables.context_logs, tables.context_entropies)
    entropies = medians.reshape(-1, 2)
    others, have_entropy = entropies[:, ::-1], entropies.min(axis=1, keepdims=True) > _NO_ENTROPY
    return np.where(have_entropy, 1 - entropies / np.maximum(others, _NO_ENTROPY), others - entropies)


def patterns(pairs: Pairs) -> Array:
    """Return how often a pattern names the word as a kind of the other (Hearst 1992)."""
    return pairs.matches


def combined(pairs: Pairs) -> Array:
    """Return the probability of being the narrower word, from the formula of direction in is_a/weights.json."""
    return probability(np.outer(pairs.directions, (1, -1)))


ORDER_MEASURES: dict[str, Callable[[Pairs], Array]] = {
    "kl": kl,
    "self_information": self_information,
    "weeds_precision": weeds_precision,
    "clarke_de": clarke_de,
    "inv_cl": inv_cl,
    "slqs": slqs,
    "patterns": patterns,
    "combined": combined,
}


@vector_kernel
def _inclusion(indptr: Array, columns: Array, weights: Array, width: int, pairs: Array) -> Array:
    """Return each word's share of positive weight on shared contexts, and then the share that the other matches."""
    shares, first_weights = np.empty((2, len(pairs), 2)), np.zeros(width, np.float32)
    for pair in range(len(pairs)):
        first, second = pairs[pair, 0], pairs[pair, 1]
        first_total = second_total = first_shared = second_shared = matched = 0.0
        for cell in range(np.uint64(indptr[first]), np.uint64(indptr[first + 1])):
            weight = first_weights[np.uint32(columns[cell])] = max(weights[cell], np.float32(0))
            first_total += float(weight)
        for cell in range(np.uint64(indptr[second]), np.uint64(indptr[second + 1])):
            a, b = np.float64(first_weights[np.uint32(columns[cell])]), np.float64(max(weights[cell], np.float32(0)))
            second_total += b
            first_shared += a * (b > 0)
            second_shared += b * (a > 0)
            matched += min(a, b)
        for cell in range(np.uint64(indptr[first]), np.uint64(indptr[first + 1])):
            first_weights[np.uint32(columns[cell])] = 0
        first_total, second_total = max(first_total, 1e-100), max(second_total, 1e-100)
        shares[0, pair, 0], shares[0, pair, 1] = first_shared / first_total, second_shared / second_total
        shares[1, pair, 0], shares[1, pair, 1] = matched / first_total, matched / second_total
    return shares


@kernel
def _median_entropies(
    indptr: Array, columns: Array, counts: ByteCounts,
    rows: Array, word_logs: Array, context_logs: Array, entropies: Array,
) -> Array:  # fmt: skip
    """Return for each row the median entropy of its top contexts by local mutual information (LMI).

    LMI is count x (ln count + word's log + context's log), and the logs of small counts are tabled.
    """
    medians = np.zeros(len(rows))
    merits, top, ordered = np.empty(_SLQS_CONTEXTS), np.empty(_SLQS_CONTEXTS, np.int64), np.empty(_SLQS_CONTEXTS)
    for at, row in enumerate(rows):
        for place in range(_SLQS_CONTEXTS):
            merits[place] = -np.inf
        cells = np.arange(indptr[row], indptr[row + 1])
        row_columns, row_counts = columns[indptr[row] : indptr[row + 1]], np.empty_like(cells)
        unpack_counts(counts, cells, row_counts)
        for place in range(len(cells)):
            column: Integer = np.int64(row_columns[place])
            count = row_counts[place]
            log_count = _SMALL_LOGS[np.uint8(count)] if count < LARGEST_BYTE else np.log(count)
            lmi = count * (log_count + word_logs[at] + context_logs[np.uint32(column)])
            if lmi > merits[0]:
                admit(merits, top, lmi, column)
        found = 0
        for place in range(_SLQS_CONTEXTS):
            if merits[place] > -np.inf:
                entropy, slot = entropies[top[place]], found
                while slot and ordered[slot - 1] > entropy:
                    ordered[slot] = ordered[slot - 1]
                    slot -= 1
                ordered[slot] = entropy
                found += 1
        if found:
            medians[at] = (ordered[(found - 1) // 2] + ordered[found // 2]) / 2
    return medians
