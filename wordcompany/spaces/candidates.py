"""Which rows a search for neighbours takes in by default, and which it always leaves out."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.storage.vocabulary import Vocabulary

Rows = Array | int
"""Either an array of rows, or a number, which stands for that many rows from the top."""
# These limits are judgements, not tuned on a test set.
RELIABLE_FREQUENCY = 50
_FEWEST_WORDS = 5_000  # a small corpus has few reliable ones
_NAME_FACTOR, _TERM_FACTOR = 3, 2  # they come in crowds from one document, so they must be this much more frequent
_FEWEST_ROWS = 1_000


def are_candidates(frequencies: Array, is_name: Array, is_term: Array) -> Array:
    """Mark the default candidates. A model's stored lists were made by this rule, so it is a part of the format."""
    words = np.flatnonzero(~is_term)
    last_word = words[:_FEWEST_WORDS][-1] if len(words) else 0
    chosen = frequencies >= RELIABLE_FREQUENCY
    chosen[: last_word + 1] = True
    least = min(frequencies[last_word], RELIABLE_FREQUENCY)
    chosen &= ~is_name | (frequencies >= _NAME_FACTOR * least)
    chosen &= ~is_term | (frequencies >= _TERM_FACTOR * least)
    chosen[:_FEWEST_ROWS] = True
    return np.asarray(chosen)


class Candidates:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    @cached_property
    def is_default(self) -> Array:
        return are_candidates(self._vocabulary.frequencies, self._vocabulary.is_name, self._vocabulary.is_term)

    @cached_property
    def default(self) -> Array:
        return np.flatnonzero(self.is_default)

    def overlapping(self, rows: Sequence[int]) -> Array:
        """Return the terms that contain any of some rows, and those rows' words. They are near only by shared uses."""
        (offsets, words), known = self._vocabulary.term_words, [row for row in rows if row >= 0]
        terms = offsets.searchsorted(np.flatnonzero(np.isin(words, known)), "right") - 1
        return np.concatenate([terms, *map(self._vocabulary.words_of, known)])
