"""Finds the places of some pieces, from the index where that is quicker than reading the text."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordcompany.concordance.stored_text import StoredText, Stream, piece_at
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array, borrowing_kernel
from wordcompany.numeric.spans import expand_spans
from wordcompany.storage.members.text import BLOCK_BITS, FIRST_RARE_CODE

# These affect only speed. They are judgements, not tuned.
_MOST_INDEXED_PIECES = 20_000
_PLACES_PER_USE = 20  # this many places are scanned in the time that one use is read from the index and tried
_PLACES_PER_UNTRIED_USE = 10
_USES_PER_ROW = 1_000  # opening a row takes as long as reading this many uses
_USES_PER_ANCHOR = 100  # this many uses are passed over in the index in the time that one anchor is tried
_FEW_ANCHORS = 500  # this many are tried in the time that it takes to open a row
_BLOCKS_AT_ONCE = 256


class Route(NamedTuple):
    """A route leads to every place of some pieces, and perhaps to other places."""

    rows: list[int]
    """The rows whose uses are read from the index."""
    sought: Array
    """The pieces that are sought in the text."""
    blocks: Array | None
    """The blocks of the stream in which they are sought, or None for all."""
    cost: float
    """An estimate of the work, in uses."""


class Anchors:
    """Anchors are the places around which a pattern is tried."""

    def __init__(self, text: StoredText) -> None:
        self._text = text
        self._row_of_word = np.append(text.word_rows, -1)

    def places_of(self, pieces: Array) -> Iterator[Array]:
        """Yield the places of some pieces and no others, in batches, in the order of the text."""
        is_sought = np.zeros(self._text.piece_count, np.bool_)
        is_sought[pieces] = True
        route = self.route_to(pieces, _PLACES_PER_UNTRIED_USE)
        for places in self.along(route):
            yield places[: _keep_sought(self._text.stream, is_sought, places)] if route.rows else places

    def route_to(self, pieces: Array, places_per_use: int = _PLACES_PER_USE) -> Route:
        text = self._text
        scan_cost = text.length / places_per_use
        if not len(pieces):
            return Route([], pieces, pieces, 0)
        if len(pieces) <= _MOST_INDEXED_PIECES:
            row_of_piece = self._row_of_word[text.stream.words[pieces]]
            rows, rowless = list(set(row_of_piece.tolist()) - {-1}), pieces[row_of_piece < 0]
            cost = int(text.use_counts[rows].sum()) + _USES_PER_ROW * len(rows)
            if cost < scan_cost and not len(rowless):
                return Route(rows, rowless, rowless, cost)
            if cost < scan_cost and rowless.min() >= FIRST_RARE_CODE:
                blocks = self._blocks_with(rowless)
                return Route(rows, rowless, blocks, cost + (len(blocks) << BLOCK_BITS) / _PLACES_PER_USE)
        share_by_zipf = float((1 / pieces).sum() / np.log(text.piece_count))
        return Route([], pieces, None, scan_cost + text.length * share_by_zipf)

    def along(self, route: Route) -> Iterator[Array]:
        """Yield the places in batches, in the order of the text."""
        if route.blocks is None:
            yield from self._scan(route.sought, np.arange(len(self._text.rare_offsets)))
            return
        found = [self._text.uses(row).all() for row in route.rows]
        found += self._scan(route.sought, route.blocks) if len(route.blocks) else []
        if found:
            yield found[0] if len(found) == 1 else np.sort(np.concatenate(found))

    def narrowed(self, places: Array, route: Route, distance: int) -> Array:
        """Drop the places that a route does not pass at some distance, if the index says so sooner than the text."""
        is_quicker = len(places) > _FEW_ANCHORS * len(route.rows) and route.cost < len(places) * _USES_PER_ANCHOR
        if len(route.sought) or not is_quicker:
            return places
        is_passed, shifted = np.zeros(len(places), np.bool_), places + distance
        for row in route.rows:
            self._text.uses(row).mark(shifted, is_passed)
        return places[is_passed]

    def _blocks_with(self, rare_pieces: Array) -> Array:
        pieces, blocks = self._rowless_uses
        firsts = pieces.searchsorted(rare_pieces)
        return np.unique(blocks[expand_spans(firsts, pieces.searchsorted(rare_pieces, "right") - firsts)])

    @cached_property
    def _rowless_uses(self) -> tuple[Array, Array]:
        """Return the piece and the block of each use of a rare piece that the index lacks, ordered by piece."""
        checkpoint()
        text = self._text
        is_rowless = self._row_of_word[text.stream.words] < 0
        numbers = np.flatnonzero(is_rowless.take(text.rare_pieces, mode="clip"))
        pieces, blocks = text.rare_pieces[numbers], text.rare_offsets.searchsorted(numbers, "right") - 1
        order = pieces.argsort()
        return pieces[order], blocks[order].astype(np.int32)

    def _scan(self, pieces: Array, blocks: Array) -> Iterator[Array]:
        is_sought = np.zeros(max(self._text.piece_count, FIRST_RARE_CODE), np.bool_)
        is_sought[pieces] = True
        # Most places are passed over by their code alone, without finding out which rare piece they hold.
        any_rare = pieces.max() >= FIRST_RARE_CODE
        may_be_sought = np.append(is_sought[:FIRST_RARE_CODE], np.full(1 << BLOCK_BITS, any_rare))
        places = np.empty(min(len(blocks), _BLOCKS_AT_ONCE) << BLOCK_BITS, np.int64)
        for first in range(0, len(blocks), _BLOCKS_AT_ONCE):
            checkpoint()
            some = blocks[first : first + _BLOCKS_AT_ONCE].astype(np.int64)
            yield places[: _scan_blocks(self._text.stream, some, may_be_sought, is_sought, places)].copy()


@borrowing_kernel
def _scan_blocks(stream: Stream, blocks: Array, may_be_sought: Array, is_sought: Array, places: Array) -> int:
    """Write down the places of the sought pieces in some blocks of the stream, and return their number."""
    candidates = np.uint64(0)
    for block in blocks:
        for place in range(block << BLOCK_BITS, min(block + 1 << BLOCK_BITS, len(stream.codes))):
            places[candidates] = place
            candidates += np.uint64(may_be_sought[stream.codes[np.uint64(place)]])
    return _keep_sought(stream, is_sought, places[: np.int64(candidates)])


@borrowing_kernel
def _keep_sought(stream: Stream, is_sought: Array, places: Array) -> int:
    """Move the places of the sought pieces to the front, and return their number."""
    found = 0
    for number in range(len(places)):
        places[found] = places[number]
        found += is_sought[piece_at(stream, places[number])]
    return found
