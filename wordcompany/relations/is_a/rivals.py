"""Classes that exclude each other. A text says "birds and mammals" often, and "birds such as mammals" hardly ever.

Words like X vote for the classes beside X's own, so that a cat would be a bird. This is the evidence against them.
"""

from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array, Integer, borrowing_kernel, kernel
from wordcompany.numeric.ranking import admit
from wordcompany.relations.is_a.tables import PairTable, value_of_pair

# These were chosen on the open half of benchmarks/labels/everyday_words.tsv, and on half of WordNet's shared nouns.
_LISTINGS_PER_MATCH = 3  # a class and its own kinds are listed together too, about this often for each sound match
_SLIGHT_RIVALRY = 0.5  # a smaller logarithm is as good as none
_OF_WORD_ITSELF = 0.7  # "sharks and fish" says less against a link than "birds and mammals"
_SLIGHT_SUPPORT = 0.3
_MOST_ATTESTED = 8


class Attested(NamedTuple):
    """The hypernyms that a word's own matches name most. If there are too few, some have a support of 0."""

    rows: Array
    supports: Array


@kernel
def best_attested(support: PairTable, x: Integer) -> Attested:
    supports, rows = np.zeros(_MOST_ATTESTED), np.zeros(_MOST_ATTESTED, np.int64)
    indptr, hypernyms, weights = support
    for cell in range(indptr[x], indptr[x + 1]):
        if weights[cell] > supports[0]:
            hypernym: Integer = np.int64(hypernyms[cell])
            admit(supports, rows, np.float64(weights[cell]), hypernym)
    return Attested(rows, supports)


@borrowing_kernel
def rivalry(
    x: Integer, y: Integer, matches: float, attested: Attested, support: PairTable, coordination: PairTable
) -> float:
    """Return how clearly Y is the rival of X, or of a hypernym with more than Y's `matches`. It is 0 if of neither."""
    strongest = 1.0
    for at in range(_MOST_ATTESTED):
        # A rival counts against Y only as far as X's matches favour it.
        other, lead = attested.rows[at], (attested.supports[at] + _SLIGHT_SUPPORT) / (matches + _SLIGHT_SUPPORT)
        listed = value_of_pair(coordination, y, other) if lead > strongest else 0.0
        if listed:
            linked = value_of_pair(support, y, other) + value_of_pair(support, other, y)
            strongest = max(strongest, min(lead, _excess(listed, linked)))
    of_word_itself = np.log(_excess(value_of_pair(coordination, x, y), matches)) - _SLIGHT_RIVALRY
    of_hypernym = np.log(strongest) - _SLIGHT_RIVALRY
    return np.float64(max(of_hypernym, _OF_WORD_ITSELF * of_word_itself, 0.0))


@kernel
def _excess(listed: float, linked: float) -> float:
    """Return how many times as often two words are listed together as their is-a matches would explain."""
    return (listed + 1) / (_LISTINGS_PER_MATCH * linked + 1)
