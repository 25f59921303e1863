"""Finds the places of some pieces, from the index where that is quicker than reading the text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordcompany.concordance.stored_text import StoredText, Stream, piece_at
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array, borrowing_kernel
from wordcompany.storage.members.text import BLOCK_BITS, FIRST_RARE_CODE

# These affect only speed. They are judgements, not tuned.
_MOST_INDEXED_PIECES = 20_000
_PLACES_PER_USE = 20  # this many places are scanned in the time that one use is read from the index and tried
_USES_PER_ROW = 1_000  # opening a row takes as long as reading this many uses
_PLACES_AT_ONCE = 1 << 18
_ANCHORS_AT_ONCE = 1 << 15


class Anchors(NamedTuple):
    """Anchors are the places around which a pattern is tried. They include every place of some pieces."""

    text: StoredText
    pieces: Array
    rows: list[int]
    """The rows whose uses are read from the index."""
    unindexed: Array
    """The pieces that must be sought in the text."""
    cost: float
    """An estimate of the work, in uses."""

    @classmethod
    def of(cls, text: StoredText, pieces: Array) -> Anchors:
        scan_cost = text.length / _PLACES_PER_USE
        if len(pieces) <= _MOST_INDEXED_PIECES:
            words = text.stream.words[pieces]
            row_of_piece = np.where(words < 0, -1, text.word_rows[words])
            rows, unindexed = list(set(row_of_piece.tolist()) - {-1}), pieces[row_of_piece < 0]
            cost = int(text.use_counts[rows].sum()) + _USES_PER_ROW * len(rows)
            if not len(unindexed) or unindexed.min() >= FIRST_RARE_CODE:
                cost += bool(len(unindexed)) * len(text.rare_pieces) / _PLACES_PER_USE
                if cost < scan_cost:
                    return cls(text, pieces, rows, unindexed, cost)
        share_by_zipf = float((1 / pieces).sum() / np.log(text.piece_count))
        return cls(text, pieces, [], pieces, scan_cost + text.length * share_by_zipf)

    def batches(self) -> Iterator[Array]:
        """Yield the places in the order of the text."""
        for places in self._scanned() if self.unindexed is self.pieces else [self._looked_up()]:
            for first in range(0, len(places), _ANCHORS_AT_ONCE):
                if first:
                    checkpoint()
                yield places[first : first + _ANCHORS_AT_ONCE]

    def _looked_up(self) -> Array:
        found = [self.text.uses(row).all() for row in self.rows]
        if len(self.unindexed):
            checkpoint()
            offsets, is_sought = self.text.rare_offsets, self._flags()
            numbers = np.flatnonzero(is_sought.take(self.text.rare_pieces, mode="clip"))
            blocks = np.unique(offsets.searchsorted(numbers, "right") - 1)
            found += self._scan(is_sought, blocks)
        return found[0] if len(found) == 1 else np.sort(np.concatenate([np.empty(0, np.int64), *found]))

    def _scanned(self) -> Iterator[Array]:
        return self._scan(self._flags(), np.arange(len(self.text.rare_offsets)))

    def _flags(self) -> Array:
        is_sought = np.zeros(max(self.text.piece_count, FIRST_RARE_CODE), np.bool_)
        is_sought[self.unindexed] = True
        return is_sought

    def _scan(self, is_sought: Array, blocks: Array) -> Iterator[Array]:
        # Most places are passed over by their code alone, without finding out which rare piece they hold.
        any_rare = is_sought[FIRST_RARE_CODE:].any()
        may_be_sought = np.append(is_sought[:FIRST_RARE_CODE], np.full(1 << BLOCK_BITS, any_rare))
        places, step = np.empty(_PLACES_AT_ONCE, np.int64), _PLACES_AT_ONCE >> BLOCK_BITS
        for first in range(0, len(blocks), step):
            checkpoint()
            found = _scan_blocks(self.text.stream, blocks[first : first + step], may_be_sought, is_sought, places)
            yield places[:found].copy()


@borrowing_kernel
def _scan_blocks(stream: Stream, blocks: Array, may_be_sought: Array, is_sought: Array, places: Array) -> int:
    """Write down the places of the sought pieces in some blocks of the stream, and return their number."""
    candidates = np.uint64(0)
    for block in blocks:
        for place in range(block << BLOCK_BITS, min(block + 1 << BLOCK_BITS, len(stream.codes))):
            places[candidates] = place
            candidates += np.uint64(may_be_sought[stream.codes[np.uint64(place)]])
    found = 0
    for number in range(np.int64(candidates)):
        places[found] = places[number]
        found += is_sought[piece_at(stream, places[number])]
    return found
