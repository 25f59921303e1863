"""What the is-a kernels read of a model. The types do not vary with the model, so each kernel is compiled once."""

from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array, Integer, borrowing_kernel
from wordcompany.relations.is_a.cosines import Vectors


class PairTable(NamedTuple):
    """A number for some pairs of words, as compressed sparse rows."""

    indptr: Array
    columns: Array
    values: Array


class WordFacts(NamedTuple):
    """Each array has one entry for each row of the model."""

    support_totals: Array
    """The support of all of the word's hypernyms."""
    partner_scales: Array
    """What one coordination with the word is worth. A word that is listed with everything says little."""
    heads: Array
    """The row of a term's head word, or a negative number."""
    is_name: Array
    name_shares: Array
    """The share of the word's hyponyms that are names."""


class Tables(NamedTuple):
    support: PairTable
    """For X and Y, the number of their is-a matches that can be expected to be right."""
    coordination: PairTable
    """For two words, how often they are listed together."""
    words: WordFacts
    vectors: Vectors


@borrowing_kernel
def value_of_pair(table: PairTable, row: Integer, column: Integer) -> float:
    """Return a pair's number, or 0 if the table lacks the pair."""
    indptr, columns, values = table
    low, high = indptr[row], indptr[row + 1]
    while low < high:
        middle = (low + high) >> 1
        if columns[middle] == column:
            return np.float64(values[middle])
        low, high = (middle + 1, high) if columns[middle] < column else (low, middle)
    return 0.0
