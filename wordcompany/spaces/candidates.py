"""Which rows a search for neighbours takes in by default, and which it always leaves out."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.storage.members.matrix import CONTEXT_ROWS
from wordcompany.storage.members.words import WORDS
from wordcompany.storage.model_file import ModelFile
from wordcompany.storage.vocabulary import Vocabulary
from wordcompany.text.string_table import line_spans
from wordcompany.text.word_classes import CLOSED_CLASSES, WordClass, among

Rows = Array | int
"""Either an array of rows, or a number, which stands for that many rows from the top."""
# These limits are judgements, not tuned on a test set.
RELIABLE_FREQUENCY = 50
_FEWEST_WORDS = 5_000  # a small corpus has few reliable ones
_NAME_FACTOR, _TERM_FACTOR = 3, 2  # they come in crowds from one document, so they must be this much more frequent
_FEWEST_ROWS = 1_000
_NUMERAL = re.compile(r"\d(?:[\W_]*\d)*")
_IDENTIFIER = re.compile(r"[\d_]")  # a tagger only guesses the class of pg_test_timing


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
    def __init__(self, vocabulary: Vocabulary, file: ModelFile) -> None:
        self._vocabulary, self._file = vocabulary, file

    @cached_property
    def is_default(self) -> Array:
        return are_candidates(self._vocabulary.frequencies, self._vocabulary.is_name, self._vocabulary.is_term)

    @cached_property
    def default(self) -> Array:
        return np.flatnonzero(self.is_default)

    @cached_property
    def is_content(self) -> Array:
        """Mark the default candidates that may be listed as neighbours of a content word."""
        return np.asarray(self.is_default & ~self.is_function_word)

    @cached_property
    def content(self) -> Array:
        return np.flatnonzero(self.is_content)

    @cached_property
    def is_function_word(self) -> Array:
        """Mark pronouns, modals, the other closed classes, and bare numbers."""
        vocabulary = self._vocabulary
        is_closed = among(vocabulary.classes, *CLOSED_CLASSES) & ~vocabulary.is_term
        lines = self._file.array(WORDS)
        initials = lines[line_spans(lines)[:, 0]]
        opens_with_digit = (initials >= ord("0")) & (initials <= ord("9"))
        rows = np.flatnonzero(is_closed | opens_with_digit)
        is_closed[rows] = [
            bool(_NUMERAL.fullmatch(word)) or not _IDENTIFIER.search(word)
            for word in map(vocabulary.bare, rows.tolist())
        ]
        if self._file.metadata.settings.stopwords == "auto":  # the stop list stands in where there was no tagger
            is_closed |= self.is_stop_word & (vocabulary.classes == WordClass.NONE)
        return is_closed

    @cached_property
    def is_stop_word(self) -> Array:
        """Mark the stop words: those that are frequent enough to be contexts in a window, and are none."""
        context_rows = self._file.array(CONTEXT_ROWS)
        last_context = context_rows.max() if self._file.metadata.settings.context_type == "window" else 0
        is_stop = (np.arange(self._file.word_count) < last_context) & ~self._vocabulary.is_term
        is_stop[context_rows[context_rows >= 0]] = False
        return np.asarray(is_stop)

    def overlapping(self, rows: Sequence[int]) -> Array:
        """Return the terms that contain any of some rows, and those rows' words. They are near only by shared uses."""
        (offsets, words), known = self._vocabulary.term_words, [row for row in rows if row >= 0]
        terms = offsets.searchsorted(np.flatnonzero(np.isin(words, known)), "right") - 1
        return np.concatenate([terms, *map(self._vocabulary.words_of, known)])
