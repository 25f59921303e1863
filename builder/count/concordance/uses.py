"""Builds the index of every row's uses, as `UseLayout` lays it out."""

from itertools import pairwise

import numpy as np

from wordcompany.builder.count.concordance.pieces import Census
from wordcompany.builder.count.concordance.text import Text
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.long_array import LongArray
from wordcompany.numeric.instructions import prefetch
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.storage.members.text import USES_PADDING, UseLayout

# These two are judgements, not tuned.
_SHARE_OF_MEMORY = 1 / 8  # for all the rows that are being filled
_LOOK_AHEAD = 16  # memory is prefetched this many uses ahead
_LOW_BYTES = 6  # enough for the low bits of a place, wherever in a byte they start
_LOW_CURSOR, _HIGH_CURSOR, _LOW_BITS = range(3)


def index_uses(text: Text, census: Census, job: Job) -> LongArray:
    """Return the packed index. Each pass over the text fills as many rows as memory allows."""
    low_bits, offsets, high_starts = UseLayout.of(census.use_counts, census.length)
    job.require(np.diff(offsets).max(), "the index of the commonest word")
    room = int(min(job.memory * _SHARE_OF_MEMORY, offsets[-1]) / job.workers) + 1
    ranges, row_of_type = row_ranges(offsets, room), text.row_of_type

    def fill(rows: tuple[int, int]) -> Array:
        (first, last), in_range, start = rows, slice(*rows), 0
        packed = np.zeros(offsets[last] - offsets[first] + USES_PADDING, np.uint8)
        cursors = (8 * (starts[in_range] - offsets[first]) for starts in (offsets, high_starts))
        states = np.column_stack([*cursors, low_bits[in_range]])
        for stretch in (each.load() for each in text.stretches):
            places = np.arange(len(stretch.ids), dtype=np.int32)
            _add_uses(row_of_type.take(stretch.ids), places, start, first, states, packed)
            term_starts, _, _, term_rows = stretch.terms.T.astype(np.int32, order="C")
            _add_uses(term_rows, term_starts, start, first, states, packed)
            start += len(stretch.ids)
        return packed if last == text.row_count else packed[:-USES_PADDING]

    index = LongArray(np.uint8, job.scratch)
    for packed in job.progress("Indexing", job.map(fill, ranges), ranges):
        index.extend(packed)
    return index


def row_ranges(offsets: Array, room: int) -> list[tuple[int, int]]:
    """Cut the rows into runs, each of which takes about so much room."""
    inner = offsets.searchsorted(np.arange(room, offsets[-1], room))
    return list(pairwise(np.unique([0, *inner, len(offsets) - 1]).tolist()))


@kernel
def _add_uses(rows: Array, places: Array, start: int, first_row: int, states: Array, packed: Array) -> None:
    """Add the uses of the rows that have states. `rows` and `places` are overwritten."""
    found = 0
    for use in range(len(rows)):
        row = rows[use] - first_row
        rows[found], places[found] = row, places[use]
        found += int(np.uint64(row) < np.uint64(len(states)))
    for use in range(found):
        prefetch(states, 3 * np.int64(rows[min(use + 2 * _LOOK_AHEAD, found - 1)]))
        coming = np.uint32(rows[min(use + _LOOK_AHEAD, found - 1)])
        prefetch(packed, states[coming, _LOW_CURSOR] >> 3)
        prefetch(packed, states[coming, _HIGH_CURSOR] + (start >> states[coming, _LOW_BITS]) >> 3)
        row, place = np.uint32(rows[use]), start + places[use]
        low_at, high_at, low_bits = states[row, _LOW_CURSOR], states[row, _HIGH_CURSOR], states[row, _LOW_BITS]
        states[row, _LOW_CURSOR], states[row, _HIGH_CURSOR] = low_at + low_bits, high_at + 1
        high_at += place >> low_bits
        packed[np.uint64(high_at >> 3)] |= 1 << (high_at & 7)
        low = (place & (1 << low_bits) - 1) << (low_at & 7)
        for byte in range(_LOW_BYTES):
            packed[np.uint64((low_at >> 3) + byte)] |= low >> 8 * byte & 255
