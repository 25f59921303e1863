"""How differently two corpora use a word, judged on the contexts that both models have."""

import math
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import checkpoint
from wordcompany.matching.results import Match, Matcher
from wordcompany.model import Model
from wordcompany.numeric.kernel import Array, kernel

FEWEST_USES = 20  # with fewer, many words show no difference even between an encyclopedia and political speeches
_STANDARD_ERRORS = 2  # a conventional margin, not tuned
_MOST_ROWS = 3  # a word's uses lie in so few rows that a far rarer row need not be matched; a judgement


class SharedWord(NamedTuple):
    word: str
    match: Match
    frequencies: tuple[int, int]


class Alignment:
    def __init__(self, first: Model, second: Model, matcher: Matcher) -> None:
        self._models, self._matcher = (first, second), matcher
        self._matched: dict[str, Match] = {}
        second_contexts = set(second.contexts)
        namesakes = [context for context in first.contexts if context in second_contexts]
        unlike = self._unlike_words(namesakes)
        self.contexts = [context for context in namesakes if context not in unlike]
        if not self.contexts:
            raise InvalidQueryError("the two models share no contexts: build both with the same settings")
        numbers = {context: number for number, context in enumerate(self.contexts)}
        # Contexts that one model lacks all go to one spare column, which is not read.
        self._columns = [
            np.array([numbers.get(name, len(numbers)) for name in model.contexts]) for model in self._models
        ]
        self._known: dict[str, float] = {}

    def counts(self, match: Match) -> Array:
        """Return a word's counts over the shared contexts, with a row for each model."""
        counts = np.zeros((2, len(self.contexts) + 1), np.int64)
        for side, uses in enumerate(match.uses):
            columns, values = self._summed(side, uses.rows)
            counts[side, self._columns[side][columns]] = values
        return counts[:, :-1]

    def difference(self, match: Match) -> float:
        """Return how differently the models use a word, from 0 to 1, or NaN if it has too few counts."""
        ours, theirs = (self._summed(side, uses.rows) for side, uses in enumerate(match.uses))
        return _difference(*ours, self._columns[0], *theirs, self._columns[1], len(self.contexts))

    @cached_property
    def lower_frequencies(self) -> Array:
        """The lower of the two frequencies of each row that has a namesake in the other model."""
        first, second = self._models
        others = np.array([second.key_to_index.get(word, -1) for word in first.index_to_key])
        return np.asarray(np.minimum(first.vocabulary.frequencies, second.vocabulary.frequencies[others])[others >= 0])

    def shared_words(self, floor: int) -> list[SharedWord]:
        """Return the words whose rows hold the same forms, with exact frequencies of at least `floor` in both."""
        words = dict.fromkeys(
            word
            for model in self._models
            for word in model.index_to_key[: int(np.sum(model.vocabulary.frequencies * _MOST_ROWS >= floor))]
        )
        by_rows: dict[tuple[int, int], SharedWord] = {}
        for word, match in self._matches(words):
            first, second = match.uses
            if match.rows_agree and first.exact and second.exact and min(first.exact, second.exact) >= floor:
                shared, rows = SharedWord(word, match, (first.exact, second.exact)), (first.rows[0], second.rows[0])
                # "Congress" and "congress" may lead to the same rows. The name with more uses stands for both.
                if rows not in by_rows or sum(shared.frequencies) > sum(by_rows[rows].frequencies):
                    by_rows[rows] = shared
        return list(by_rows.values())

    def differences(self, words: Sequence[SharedWord]) -> Array:
        """Return the difference of each of some shared words. Each is worked out only once."""
        for shared in words:
            if shared.word not in self._known:
                checkpoint()
                self._known[shared.word] = self.difference(shared.match)
        return np.array([self._known[shared.word] for shared in words])

    def _unlike_words(self, contexts: list[str]) -> set[str]:
        """Return the contexts that stand for other forms in one model than in the other."""
        words = [word for word in contexts if all(word in model.key_to_index for model in self._models)]

        def is_alike(word: str, match: Match) -> bool:
            sides = zip(self._models, match.uses, strict=True)
            names = [[model.index_to_key[row] for row in uses.rows] for model, uses in sides]
            return match.rows_agree and word in names[0] and sorted(names[0]) == sorted(names[1])

        return {word for word, match in self._matches(words) if not is_alike(word, match)}

    def _matches(self, words: Collection[str]) -> list[tuple[str, Match]]:
        new = [word for word in words if word not in self._matched]
        self._matched.update(zip(new, self._matcher.match(new), strict=True))
        return [(word, self._matched[word]) for word in words]

    def _summed(self, side: int, rows: tuple[int, ...]) -> tuple[Array, Array]:
        """Return the columns and counts of the sum of some rows of one model."""
        cells = [self._models[side].counts.row(row) for row in rows]
        if len(cells) == 1:
            return cells[0]
        columns, counts = map(np.concatenate, zip(*cells, strict=True))
        distinct, numbers = np.unique(columns, return_inverse=True)
        return distinct, np.bincount(numbers, counts).astype(counts.dtype)


@kernel
def _difference(
    indices: Array, counts: Array, columns: Array,
    other_indices: Array, other_counts: Array, other_columns: Array, width: int,
) -> float:  # fmt: skip
    """(X2 - df - 2 sqrt(2 df)) / (n - df), for the table of corpus by context.

    X2 / n is how well a context tells which corpus it came from. Even independent tokens give X2 a mean of df at
    any size, so that is taken off, with two standard errors. Real tokens come in bursts, so this is no test.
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
