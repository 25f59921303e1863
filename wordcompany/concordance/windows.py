"""Finds where a word and a context stand within one window, as builder/count/windows.py counts them.

The search reads the text around the uses of whichever of the two is rarer. Those uses are its anchors, and the other
side is the sought word. Each sought word in an anchor's window is a hit.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from wordcompany.concordance.hits import USUAL_PAGE, Hits, Page, golden_stride
from wordcompany.concordance.stored_text import StoredText, Stream, piece_at
from wordcompany.interruption import checkpoint
from wordcompany.numeric.instructions import prefetch
from wordcompany.numeric.kernel import Array, Integer, kernel
from wordcompany.settings import CountSettings
from wordcompany.storage.members.text import Standing
from wordcompany.text.tokeniser import BOUNDARIES, FIRST_TOKEN

# These affect only speed. They are judgements, not tuned.
_PLACES_AT_ONCE = 1 << 15  # this many take about half a millisecond, after which the query can be interrupted
_ANCHORS_PREFETCHED_AHEAD = 8
_USUAL_TOKENS_PER_PLACE = 5  # stop words and punctuation make a window longer than its number of places
_USES_PER_WINDOW_READ = 40  # this many can be read from the index in the time that one window is read from the text


class Window(NamedTuple):
    """A window has `left` places before a word and `right` places after it, and ends early at a boundary."""

    left: int
    right: int
    boundary: int
    """The narrowest kind of boundary that ends the window."""
    least_standing: int
    """Tokens of a lower standing are passed over, and take no place in the window."""

    @classmethod
    def of(cls, settings: CountSettings) -> Window:
        """Return the window in which a model's contexts were counted."""
        least = Standing.CONTENT_WORD if settings.gaps == "close" else Standing.STOP_WORD
        return cls(settings.window, settings.window, BOUNDARIES[settings.boundary], int(least))

    @classmethod
    def beside(cls, settings: CountSettings, before: bool) -> Window:
        """Return the window that holds only the next token on one side, whatever that token is."""
        return cls(int(before), int(not before), BOUNDARIES[settings.boundary], int(Standing.PUNCTUATION))

    def mirrored(self) -> Window:
        """Return the window as it is seen from the context."""
        return self._replace(left=self.right, right=self.left)


class _Target(NamedTuple):
    """This tells the kernel what to seek around each anchor."""

    is_sought: Array
    """This has a flag for each word of the text, and a last one for the tokens that are no word."""
    anchor_length: int
    anchor_is_context: bool


class _Wanted(NamedTuple):
    """The kernel writes down the hits that are numbered from `first`, for as long as its arrays have room."""

    first: int
    enough: int
    """The search may stop once it has counted this many hits."""
    anchor_places: Array
    sought_places: Array


class WindowSearch:
    """Finds the uses of a row, each `length` tokens long, that have one of `context_words` in their window."""

    def __init__(self, text: StoredText, window: Window, row: int, length: int, context_words: Array) -> None:
        word = text.word_of_row[row]
        context_row = text.word_rows[context_words[0]] if len(context_words) == 1 else -1
        # The sides can be swapped only if each is a single word that has a row, and so is in the index.
        can_swap = word >= 0 and context_row >= 0
        anchor_is_context = bool(can_swap and text.use_counts[context_row] < text.use_counts[row])
        is_sought = np.zeros(len(text.word_rows) + 1, np.bool_)
        if anchor_is_context:
            is_sought[word] = True
            self._window, self._anchors, self._sought_row = window.mirrored(), text.uses(context_row), row
        else:
            is_sought[context_words] = True
            self._window, self._anchors, self._sought_row = window, text.uses(row), context_row
        self._text, self._target = text, _Target(is_sought, length, anchor_is_context)
        self._largest_batch = _PLACES_AT_ONCE // (window.left + window.right)

    def hits(self, total: int | None = None) -> Hits:
        """Return the hits. If their total is given, a search ends with its page; otherwise all are counted first."""
        if total is None:
            batches = _spread_batches(self._anchors.count, self._anchors.at, self._largest_batch)
            total = self._search(batches, _Wanted(0, sys.maxsize, np.empty(0, np.int64), np.empty(0, np.int64)))
        return Hits(total, partial(self._between, total))

    def _between(self, total: int, first: int, last: int) -> Page:
        last = min(last, total)
        size = max(last - first, 0)
        wanted = _Wanted(first, last, np.empty(size, np.int64), np.empty(size, np.int64))
        counted = self._search(self._likeliest_first(total, last), wanted) if size else 0
        filled = slice(max(counted - first, 0))
        anchors, sought = wanted.anchor_places[filled], wanted.sought_places[filled]
        return Page(sought, anchors) if self._target.anchor_is_context else Page(anchors, sought)

    def _likeliest_first(self, total: int, needed: int) -> Iterator[Array]:
        """Yield batches of anchors. Where hits are scarce, those near a use of the sought word come first."""

        def batches(count: int, places_at: Callable[[Array], Array]) -> Iterator[Array]:
            expected_anchors_twice_over = 2 * needed * count // total + 1
            return _spread_batches(count, places_at, min(self._largest_batch, expected_anchors_twice_over))

        if not self._index_is_quicker(total):
            yield from batches(self._anchors.count, self._anchors.at)
            return
        places = self._anchors.all()
        reach = self._target.anchor_length + _USUAL_TOKENS_PER_PLACE * max(self._window.left, self._window.right)
        is_near = _are_near(places, self._text.uses(self._sought_row).all(), reach)
        for is_chosen in (is_near, ~is_near):
            chosen = places[is_chosen]
            yield from batches(len(chosen), chosen.take)

    def _index_is_quicker(self, total: int) -> bool:
        """Say whether reading all uses of both sides takes less time than reading windows until a page is full."""
        if self._sought_row < 0:
            return False
        windows_for_a_page = self._anchors.count * min(1, USUAL_PAGE / total)
        uses = self._anchors.count + self._text.use_counts[self._sought_row]
        return bool(uses <= windows_for_a_page * _USES_PER_WINDOW_READ)

    def _search(self, batches: Iterator[Array], wanted: _Wanted) -> int:
        """Fill in the wanted hits, and return how many hits were counted on the way."""
        counted = 0
        for anchors in batches:
            counted = _count_hits(self._text.stream, self._window, self._target, anchors, wanted, counted)
            if counted >= wanted.enough:
                break
        return counted


def _spread_batches(count: int, places_at: Callable[[Array], Array], size: int) -> Iterator[Array]:
    """Yield `count` places in batches, in an order that spreads each batch over the whole text."""
    stride = golden_stride(count)
    for turn in range(0, count, size):
        if turn:
            checkpoint()
        yield places_at(np.arange(turn, min(turn + size, count)) * stride % count)


@kernel
def _are_near(places: Array, others: Array, reach: int) -> Array:
    """Say of each place whether one of the others is within reach. Both arrays must be in order."""
    is_near, other = np.zeros(len(places), np.bool_), np.uint64(0)
    for number, place in enumerate(places):
        while other < len(others) and others[other] < place - reach:
            other += np.uint64(1)
        is_near[number] = other < len(others) and others[other] <= place + reach
    return is_near


@kernel
def _count_hits(
    stream: Stream, window: Window, target: _Target, anchors: Array, wanted: _Wanted, counted: Integer
) -> Integer:
    """Add the hits around some anchors to those `counted` so far, and write down the wanted ones.

    A context counts only if it takes a place in the window. The word itself need not take one.
    """
    for number, anchor in enumerate(anchors):
        coming = anchors[min(number + _ANCHORS_PREFETCHED_AHEAD, len(anchors) - 1)]
        prefetch(stream.codes, coming - 2 * window.left)
        prefetch(stream.codes, coming + 2 * window.right)
        if target.anchor_is_context and stream.standings[piece_at(stream, anchor)] < window.least_standing:
            continue
        leftward, rightward = (anchor - 1, -1, window.left), (anchor + target.anchor_length, 1, window.right)
        for at, step, places_left in (leftward, rightward):
            while places_left and 0 <= at < len(stream.codes):
                piece = piece_at(stream, at)
                if np.int64(piece) <= window.boundary:
                    break
                # & and | take no branch, which could not be predicted here.
                takes_place = (stream.standings[piece] >= window.least_standing) & (np.int64(piece) >= FIRST_TOKEN)
                if target.is_sought[stream.words[piece]] & (takes_place | target.anchor_is_context):
                    line = counted - wanted.first
                    if 0 <= line < len(wanted.anchor_places):
                        wanted.anchor_places[line], wanted.sought_places[line] = anchor, at
                    counted += 1
                places_left -= takes_place
                at += step
        if counted >= wanted.enough:
            break
    return counted
