"""The pairs of a word and a context within a window, as builder/count/windows.py counts them."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from wordcompany.concordance.hits import USUAL_PAGE, Hits, Page, golden_stride
from wordcompany.concordance.stored_text import StoredText, piece_at
from wordcompany.interruption import checkpoint
from wordcompany.numeric.instructions import prefetch
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.settings import CountSettings
from wordcompany.storage.members.text import Standing
from wordcompany.text.tokeniser import BOUNDARIES, FIRST_TOKEN

_PLACES_AT_ONCE = 1 << 15  # about half a millisecond
_LOOK_AHEAD = 8
# These two affect only speed.
_USUAL_TOKENS_A_PLACE = 5
_USES_A_LOOK = 40  # as many can be read from the index in the time that one window is read from the text


class Window(NamedTuple):
    left: int
    right: int
    boundary: int
    least_standing: int
    """Of the tokens that take a place in it."""

    @classmethod
    def of(cls, settings: CountSettings) -> Window:
        least = Standing.CONTENT_WORD if settings.gaps == "close" else Standing.STOP_WORD
        return cls(settings.window, settings.window, BOUNDARIES[settings.boundary], int(least))

    @classmethod
    def beside(cls, settings: CountSettings, before: bool) -> Window:
        """The next token on one side, whatever it is."""
        return cls(int(before), int(not before), BOUNDARIES[settings.boundary], int(Standing.PUNCTUATION))


class WindowSearch:
    """Looks around the uses of the rarer side, its anchors. `contexts` lists words; a use has `length` tokens."""

    def __init__(self, text: StoredText, window: Window, row: int, length: int, contexts: Array) -> None:
        word = text.word_of_row[row]
        context_row = text.word_rows[contexts[0]] if len(contexts) == 1 else -1
        self._from_context = bool(min(context_row, word) >= 0 and text.use_counts[context_row] < text.use_counts[row])
        is_sought = np.zeros(len(text.word_rows) + 1, np.bool_)
        is_sought[word if self._from_context else contexts] = True
        if self._from_context:
            window, row, context_row = window._replace(left=window.right, right=window.left), context_row, row
        self._text, self._anchors, self._sought_row = text, text.uses(row), context_row
        self._rules = length, self._from_context, is_sought, *window
        self._stream = text.codes, text.rare_pieces, text.rare_offsets, text.words[:], text.standings
        self._most_anchors = _PLACES_AT_ONCE // (window.left + window.right)
        self._usual_reach = length + _USUAL_TOKENS_A_PLACE * max(window.left, window.right)

    def hits(self, total: int | None = None) -> Hits:
        """If their total is known, the search ends with the page. Otherwise they are all counted first."""
        if total is None:
            batches = _batches(self._anchors.count, self._anchors.at, self._most_anchors)
            total = self._look(batches, 0, sys.maxsize, np.empty((2, 0), np.int64))
        return Hits(total, partial(self._between, total))

    def _between(self, total: int, first: int, last: int) -> Page:
        last = min(last, total)
        pairs = np.empty((2, max(last - first, 0)), np.int64)
        found = self._look(self._likeliest_first(total, last), first, last, pairs) if first < last else 0
        own, others = pairs[:, : max(found - first, 0)]
        return Page(others, own) if self._from_context else Page(own, others)

    def _likeliest_first(self, total: int, wanted: int) -> Iterator[Array]:
        """Where hits are scarce, it pays to start with the anchors that the index shows to be near a sought word."""

        def batches(count: int, at: Callable[[Array], Array]) -> Iterator[Array]:
            return _batches(count, at, min(self._most_anchors, 2 * wanted * count // total + 1))

        anchors, looks = self._anchors, self._anchors.count * min(1, USUAL_PAGE / total)
        if self._sought_row < 0 or anchors.count + self._text.use_counts[self._sought_row] > looks * _USES_A_LOOK:
            yield from batches(anchors.count, anchors.at)
            return
        places = anchors.all()
        is_near = _are_near(places, self._text.uses(self._sought_row).all(), self._usual_reach)
        for chosen in (is_near, ~is_near):
            some = places[chosen]
            yield from batches(len(some), some.take)

    def _look(self, batches: Iterator[Array], first: int, last: int, pairs: Array) -> int:
        """The number of hits up to about the last. Those from the first on go to `pairs`, while it has room."""
        found = -first
        for anchors in batches:
            found = _look_around(anchors, found, last - first, pairs, *self._rules, *self._stream)
            if first + found >= last:
                break
        return first + found


def _batches(count: int, at: Callable[[Array], Array], size: int) -> Iterator[Array]:
    """Some places, in an order that spreads them."""
    stride = golden_stride(count)
    for turn in range(0, count, size):
        if turn:
            checkpoint()
        yield at(np.arange(turn, min(turn + size, count)) * stride % count)


@kernel
def _are_near(places: Array, others: Array, reach: int) -> Array:
    """Both are in order."""
    is_near, other = np.zeros(len(places), np.bool_), np.uint64(0)
    for number, place in enumerate(places):
        while other < len(others) and others[other] < place - reach:
            other += np.uint64(1)
        is_near[number] = other < len(others) and others[other] <= place + reach
    return is_near


@kernel
def _look_around(
    anchors: Array,
    found: int,
    enough: int,
    pairs: Array,
    length: int,
    from_context: bool,
    is_sought: Array,
    left: int,
    right: int,
    boundary: int,
    least_standing: int,
    codes: Array,
    rare_pieces: Array,
    rare_offsets: Array,
    words: Array,
    standings: Array,
) -> int:
    """Go on counting sought words around some anchors. A context must take a place, but the word need not."""
    for number, anchor in enumerate(anchors):
        coming = anchors[min(number + _LOOK_AHEAD, len(anchors) - 1)]
        prefetch(codes, coming - 2 * left)
        prefetch(codes, coming + 2 * right)
        if from_context and standings[piece_at(anchor, codes, rare_pieces, rare_offsets, len(words))] < least_standing:
            continue
        for at, step, room in ((anchor - 1, -1, left), (anchor + length, 1, right)):
            while room and 0 <= at < len(codes):
                piece = piece_at(at, codes, rare_pieces, rare_offsets, len(words))
                if np.int64(piece) <= boundary:
                    break
                takes_place = (standings[piece] >= least_standing) & (np.int64(piece) >= FIRST_TOKEN)
                if is_sought[words[piece]] & (takes_place | from_context):
                    if 0 <= found < pairs.shape[1]:
                        pairs[0, found], pairs[1, found] = anchor, at
                    found += 1
                room -= takes_place
                at += step
        if found >= enough:
            break
    return found
