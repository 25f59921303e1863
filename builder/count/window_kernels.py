"""The hot loops of window counting.

A stream holds one column for each token that takes a place. Sorting the places by row lets one row at a
time be counted in a dense tally that stays in the cache. A place holds where a use starts in the stream and, in
its low bits, how many entries are its own: none for a stop word that is skipped, and several for a term.
"""

from typing import NamedTuple

import numpy as np

from wordcompany.numeric.instructions import lowest_bit, prefetch
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.numeric.sparse_rows import SparseRows

BREAK, SKIP = np.uint32(2**32 - 1), np.uint32(2**32 - 2)
LOOK_AHEAD = 12  # how many uses ahead the stream is prefetched; a judgement, not tuned
SPAN_BITS = 5
_LONGEST_SPAN = 2**SPAN_BITS - 1
_ONE, _WORD_SHIFT, _BIT_MASK = np.uint64(1), np.uint64(6), np.uint64(63)


class IndexedStream(NamedTuple):
    stream: Array
    places: Array
    """The places of all uses, sorted by row, and then `LOOK_AHEAD` spare entries."""
    starts: Array
    """Where each row's places start."""


@kernel
def count_uses(ids: Array, terms: Array, roles: Array, occurrences: Array) -> int:
    """Add up how often each row occurs, and return the length of the stream."""
    length = 0
    for number in ids:
        occurrences[roles[np.uint32(number), 0]] += 1
        length += roles[np.uint32(number), 1] != SKIP
    for use in range(len(terms)):
        occurrences[terms[use, 3]] += 1
    return length


@kernel
def file_uses(ids: Array, terms: Array, roles: Array, stream: Array, at: int, cursors: Array, places: Array) -> int:
    """Extend the stream from `at`, and file the place of each token and each use of a term under its row."""
    no_row, done = len(cursors) - 1, 0
    for use in range(len(terms) + 1):
        start = terms[use, 0] if use < len(terms) else len(ids)
        for index in range(np.uint64(done), np.uint64(start)):
            row, column = roles[np.uint32(ids[index]), 0], roles[np.uint32(ids[index]), 1]
            if row != no_row:
                places[cursors[row]] = at << SPAN_BITS | (column != SKIP)
                cursors[row] += 1
            if column != SKIP:
                stream[np.uint64(at)] = column
                at += 1
        if use < len(terms):
            span, done = 0, start
            for index in range(start, terms[use, 1]):
                span += roles[ids[index], 1] != SKIP
            places[cursors[terms[use, 3]]] = at << SPAN_BITS | min(span, _LONGEST_SPAN)
            cursors[terms[use, 3]] += 1
    return at


@kernel
def count_rows(indexed: IndexedStream, size: int, marked: bool, block: SparseRows) -> None:
    """Fill a block with the counts within `size` places. Columns past its width stand for tokens that are no context.

    A sparse row notes the columns that it touches. For a frequent one it is quicker to read the whole tally.
    """
    stream, places, starts = indexed
    indptr, indices, counts, width = block
    tally = np.zeros(width + 2 * size, counts.dtype)
    touched = np.empty(len(tally) + 1, np.uint32)
    bits = np.zeros(len(tally) // 64 + 1, np.uint64)
    summary = np.zeros(len(bits) // 64 + 1, np.uint64)
    column_step, reach, filled = np.uint64(marked), np.uint64(size), np.uint64(0)
    for row in range(len(starts) - 1):
        distinct, is_sparse = np.uint64(0), (starts[row + 1] - starts[row]) * 2 * size < width
        for index in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            coming = np.int64(places[index + np.uint64(LOOK_AHEAD)]) >> SPAN_BITS
            prefetch(stream, coming - size)
            prefetch(stream, coming + size)
            at, span = np.uint64(places[index] >> SPAN_BITS), np.uint64(places[index] & _LONGEST_SPAN)
            for distance in range(reach):
                column = np.uint64(stream[at - _ONE - distance])
                if column == BREAK:
                    break
                column += distance * column_step
                if is_sparse:
                    touched[distinct] = column
                    distinct += np.uint64(tally[column] == 0)
                tally[column] += 1
            for distance in range(reach):
                column = np.uint64(stream[at + span + distance])
                if column == BREAK:
                    break
                column += (reach + distance) * column_step
                if is_sparse:
                    touched[distinct] = column
                    distinct += np.uint64(tally[column] == 0)
                tally[column] += 1
        if not is_sparse:
            for slot in range(np.uint64(len(tally))):
                indices[filled], counts[filled], tally[slot] = slot, tally[slot], 0
                filled += np.uint64((counts[filled] != 0) & (slot < np.uint64(width)))
        # Two levels of bits put the columns in order without a sort.
        for index in range(distinct):
            column = np.uint64(touched[index])
            bits[column >> _WORD_SHIFT] |= _ONE << (column & _BIT_MASK)
            summary[column >> _WORD_SHIFT >> _WORD_SHIFT] |= _ONE << (column >> _WORD_SHIFT & _BIT_MASK)
        for group in range(np.uint64(len(summary))):
            words, summary[group] = summary[group], 0
            while words:
                word = group << _WORD_SHIFT | lowest_bit(words)
                words &= words - _ONE
                columns, bits[word] = bits[word], 0
                while columns:
                    column = word << _WORD_SHIFT | lowest_bit(columns)
                    columns &= columns - _ONE
                    indices[filled], counts[filled], tally[column] = column, tally[column], 0
                    filled += np.uint64(column < np.uint64(width))
        indptr[row + 1] = filled
