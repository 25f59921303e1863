"""Finds the words that stand around some hits, and counts the words of some stretches of the text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordcompany.concordance.stored_text import StoredText, Stream, piece_at
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.storage.members.text import Standing
from wordcompany.text.tokeniser import FIRST_TOKEN

_PLACES_AT_ONCE = 1 << 18  # this bounds memory, and the time between checkpoints; a judgement, not tuned
_PUNCTUATION = int(Standing.PUNCTUATION)


class Company(NamedTuple):
    """There is an entry for each word in the span of each hit, in the order of the hits."""

    hits: Array
    """The number of the hit."""
    places: Array
    rows: Array
    """It is -1 for a word that has no row."""


def company_of(text: StoredText, starts: Array, lengths: Array, left: int, right: int) -> Iterator[Company]:
    """Yield in batches the `left` words before each hit and the `right` words after it, within its sentence."""
    size = _PLACES_AT_ONCE // (left + right)
    for first in range(0, len(starts), size):
        checkpoint()
        some = slice(first, first + size)
        some_starts = starts[some].astype(np.int64)
        hits, places, words = _words_around(text.stream, some_starts, some_starts + lengths[some], left, right)
        yield Company(first + hits, places, np.where(words < 0, -1, text.word_rows[words]))


def in_batches(starts: Array, ends: Array) -> Iterator[tuple[Array, Array]]:
    """Yield the starts and ends of a few stretches at a time, so that a query can be interrupted between them."""
    batch_starts = np.flatnonzero(np.diff((ends - starts).cumsum() // _PLACES_AT_ONCE)) + 1
    for batch in zip(np.split(starts, batch_starts), np.split(ends, batch_starts), strict=True):
        checkpoint()
        yield batch


def pieces_within(text: StoredText, starts: Array, ends: Array) -> Array:
    """Return how often each piece occurs in some stretches."""
    piece_counts = np.zeros(text.piece_count, np.int64)
    for batch in in_batches(starts, ends):
        _count_pieces(text.stream, *batch, piece_counts)
    return piece_counts


def summed_by_word(text: StoredText, piece_counts: Array) -> Array:
    """Return each word's count, given those of the pieces."""
    return np.bincount(text.stream.words + 1, piece_counts, len(text.word_rows) + 1)[1:].astype(np.int64)


def uses_within(text: StoredText, starts: Array, ends: Array) -> Array:
    """Return how often each row's word is used in some stretches, which are in order. A term gets 0."""
    word_counts = summed_by_word(text, pieces_within(text, starts, ends))
    return np.bincount(text.word_rows + 1, word_counts, text.file.word_count + 1)[1:].astype(np.int64)


@kernel
def _words_around(stream: Stream, starts: Array, ends: Array, left: int, right: int) -> tuple[Array, Array, Array]:
    """Return the hit, the place and the word of every token in a span. Punctuation takes no place in a span."""
    room, found = len(starts) * (left + right), 0
    hits, places, words = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.int64)
    for hit in range(len(starts)):
        for at, step, wanted in ((starts[hit] - 1, -1, left), (ends[hit], 1, right)):
            full = found + wanted
            while found < full and 0 <= at < len(stream.codes) and stream.codes[at] >= FIRST_TOKEN:
                piece = piece_at(stream, at)
                hits[found], places[found], words[found] = hit, at, stream.words[piece]
                found += stream.standings[piece] > _PUNCTUATION
                at += step
    return hits[:found], places[:found], words[:found]


@kernel
def _count_pieces(stream: Stream, starts: Array, ends: Array, counts: Array) -> None:
    for stretch in range(len(starts)):
        for place in range(starts[stretch], ends[stretch]):
            counts[piece_at(stream, place)] += 1
