"""Counts window contexts again from the kept text, as builder/count/windows.py counted them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordcompany.concordance.company import in_batches
from wordcompany.concordance.stored_text import StoredText, Stream, piece_at
from wordcompany.concordance.windows import Window
from wordcompany.errors import InvalidQueryError
from wordcompany.numeric.instructions import prefetch
from wordcompany.numeric.kernel import Array, borrowing_kernel, kernel
from wordcompany.numeric.sparse_rows import SparseRows, index_type
from wordcompany.storage.members.text import CONTEXT_WORDS
from wordcompany.text.tokeniser import FIRST_TOKEN

_BREAK, _SKIP = -2, -1
_COLUMN, _WORDS_BEFORE, _WORDS_WITH = range(3)
# These affect only speed. They are judgements, not tuned.
_SORTING_COST = 30  # to sort a column takes as long as to pass over this many
_USES_PREFETCHED_AHEAD = 8


class _Reading(NamedTuple):
    """This says how a window reads each piece of the text."""

    columns: Array
    """_BREAK ends a window, and _SKIP takes no place. A word that is no context has the column after the last."""
    has_row: Array
    window: int


class ContextCounter:
    def __init__(self, text: StoredText) -> None:
        settings = text.file.metadata.settings
        if settings.context_type != "window":
            raise InvalidQueryError(
                "dependency contexts cannot be counted again within some documents: "
                "build the model with --context-type window, or from those documents alone"
            )
        window, words = Window.of(settings), text.stream.words
        self.context_words = text.file.array(CONTEXT_WORDS, below=len(text.word_rows))
        self._stream, self._width = text.stream, len(self.context_words)
        column_of_word = np.full(len(text.word_rows) + 1, self._width, np.int32)
        column_of_word[self.context_words] = np.arange(self._width)
        columns, has_row = column_of_word[words], np.append(text.word_rows >= 0, False)[words]
        columns[text.standings < window.least_standing] = columns[:FIRST_TOKEN] = _SKIP
        columns[: window.boundary + 1] = _BREAK
        has_row[:FIRST_TOKEN] = False
        self._reading = _Reading(columns, has_row, window.left)

    def around(self, uses: Sequence[Array], lengths: Sequence[int] | Array) -> SparseRows:
        """Return a row of counts for each array of places. Each use in the nth array is `lengths[n]` tokens long."""
        offsets = np.append(0, np.cumsum([len(places) for places in uses], dtype=np.int64))
        room = int(np.minimum(np.diff(offsets) * 2 * self._reading.window, self._width).sum()) + 1
        indptr, indices = np.zeros(len(offsets), np.int64), np.empty(room, index_type(self._width))
        table = SparseRows(indptr, indices, np.empty(room, np.int64), self._width)
        places, lengths = np.concatenate([np.empty(0, np.int64), *uses]), np.array(lengths, np.int64)
        _count_around(self._stream, self._reading, places, offsets, lengths, table)
        return table.rows(0, table.height)

    def totals(self, starts: Array, ends: Array) -> Array:
        """Return how often each context is in the window of a word, in some documents. Terms add nothing."""
        totals = np.zeros(self._width + 1, np.int64)
        slots = np.zeros((1 << self._reading.window.bit_length(), 3), np.int64)
        for batch in in_batches(starts, ends):
            _add_totals(self._stream, self._reading, *batch, slots, totals)
        return totals[:-1]


@kernel
def _count_around(
    stream: Stream, reading: _Reading, places: Array, offsets: Array, lengths: Array, table: SparseRows
) -> None:
    """Fill a table with the contexts of the uses at `places`, which `offsets` cuts into rows."""
    indptr, indices, counts, width = table
    tally, touched, filled = np.zeros(width + 1, np.int64), np.empty(width + 2, np.int64), 0
    for row, length in enumerate(lengths):
        distinct = 0
        for use in range(offsets[row], offsets[row + 1]):
            prefetch(stream.codes, places[min(use + _USES_PREFETCHED_AHEAD, len(places) - 1)])
            for at, step in ((places[use] - 1, -1), (places[use] + length, 1)):
                places_left = reading.window
                while places_left and 0 <= at < len(stream.codes):
                    column = reading.columns[piece_at(stream, at)]
                    if column == _BREAK:
                        break
                    # A skipped token is tallied with the words that are no context, since a branch would be slower.
                    slot = np.uint64(width if column == _SKIP else column)
                    touched[np.uint64(distinct)] = slot
                    distinct += tally[slot] == 0
                    tally[slot] += 1
                    places_left -= column != _SKIP
                    at += step
        for column in np.flatnonzero(tally) if distinct * _SORTING_COST > width else np.sort(touched[:distinct]):
            indices[filled], counts[filled], tally[column] = column, tally[column], 0
            filled += column < width
        indptr[row + 1] = filled


@borrowing_kernel
def _add_totals(stream: Stream, reading: _Reading, starts: Array, ends: Array, slots: Array, totals: Array) -> None:
    """Add to each context the number of words that have it in their window, in one pass.

    The slots hold the latest tokens that took a place: the column of each, and the words seen before and with it.
    """
    window, wrap = reading.window, len(slots) - 1
    for document in range(len(starts)):
        taken = words = 0
        for at in range(starts[document], ends[document] + 1):
            piece = piece_at(stream, at) if at < ends[document] else np.uint64(0)
            column = reading.columns[piece]
            if column == _BREAK:
                for slot in range(max(taken - window, 0), taken):
                    totals[slots[slot & wrap, _COLUMN]] += words - slots[slot & wrap, _WORDS_WITH]
                taken = words = 0
                continue
            words_before = words
            words += reading.has_row[piece]
            if column == _SKIP:
                continue
            totals[column] += words_before
            if taken >= window:  # the token that is one window back is now out of reach
                oldest = (taken - window) & wrap
                totals[column] -= slots[oldest, _WORDS_BEFORE]
                totals[slots[oldest, _COLUMN]] += words - slots[oldest, _WORDS_WITH]
            newest = taken & wrap
            slots[newest, _COLUMN] = column
            slots[newest, _WORDS_BEFORE], slots[newest, _WORDS_WITH] = words_before, words
            taken += 1
