"""How differently two corpora use a word, judged on the contexts that both models have."""

import math
from functools import cached_property

import numpy as np

from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import checkpoint
from wordcompany.model import Model
from wordcompany.numeric.kernel import Array, kernel

FEWEST_USES = 20  # with fewer, many words show no difference even between an encyclopedia and political speeches
_STANDARD_ERRORS = 2  # the conventional margin for chance, not tuned
_NOT_YET = -1.0


class Alignment:
    def __init__(self, first: Model, second: Model) -> None:
        self._models = first, second
        second_contexts = set(second.contexts)
        self.contexts = [context for context in first.contexts if context in second_contexts]
        if not self.contexts:
            raise InvalidQueryError("the two models share no contexts: build both with the same settings")
        numbers = {context: number for number, context in enumerate(self.contexts)}
        # Contexts that one model lacks all go to one spare column, which is not read.
        self._columns = [
            np.array([numbers.get(name, len(numbers)) for name in model.contexts]) for model in self._models
        ]
        self._known = np.full(len(first), _NOT_YET)

    def counts(self, *rows: int) -> Array:
        """Return a word's counts over the shared contexts, given its row in each model."""
        counts = np.zeros((2, len(self.contexts) + 1), np.int64)
        for side, (model, row) in enumerate(zip(self._models, rows, strict=True)):
            columns, values = model.counts.row(row)
            counts[side, self._columns[side][columns]] = values
        return counts[:, :-1]

    def difference(self, row: int, other: int) -> float:
        """Return how differently the models use a word, from 0 to 1, or NaN if it has too few counts."""
        first, second = self._models
        ours, theirs = first.counts.row(row), second.counts.row(other)
        return _difference(*ours, self._columns[0], *theirs, self._columns[1], len(self.contexts))

    @cached_property
    def shared_words(self) -> tuple[Array, Array]:
        """The words that both models have, as their rows in the first and their rows in the second."""
        first, second = self._models
        others = np.array([second.key_to_index.get(word, -1) for word in first.index_to_key])
        rows = np.flatnonzero(others >= 0)
        return rows, others[rows]

    def differences(self, places: Array) -> Array:
        """Return the difference of the words at some places in `shared_words`. Each is worked out only once."""
        rows, others = self.shared_words
        for place in places[self._known[places] == _NOT_YET].tolist():
            checkpoint()
            self._known[place] = self.difference(rows[place], others[place])
        return np.asarray(self._known[places])


@kernel
def _difference(
    indices: Array, counts: Array, columns: Array,
    other_indices: Array, other_counts: Array, other_columns: Array, width: int,
) -> float:  # fmt: skip
    """(X2 - df - 2 sqrt(2 df)) / (n - df), for the table of corpus by context.

    X2 / n is how well a context tells which corpus it came from. Chance alone gives X2 a mean of df at any
    size, so that is taken off, with two standard errors.
    """
    first_counts = np.zeros(width, np.float64)
    first_total = second_total = overlap = 0.0
    freedom = -1
    for cell in range(len(indices)):
        column = columns[indices[cell]]
        if column < width:
            first_counts[column] = counts[cell]
            first_total += counts[cell]
            freedom += 1
    for cell in range(len(other_indices)):
        column = other_columns[other_indices[cell]]
        if column < width:
            first_count, second_count = first_counts[column], np.float64(other_counts[cell])
            second_total += second_count
            freedom += first_count == 0
            overlap += first_count * second_count / max(first_count + second_count, 1.0)
    total = first_total + second_total
    if not first_total or not second_total or total <= freedom + 1:
        return np.nan
    chi_square = total * (1 - overlap * total / (first_total * second_total))
    by_chance = freedom + _STANDARD_ERRORS * math.sqrt(2 * freedom)
    return min(max((chi_square - by_chance) / (total - freedom), 0.0), 1.0)
