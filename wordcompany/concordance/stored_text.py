"""Reads the kept text and its index as far as a query needs. storage/members/text.py describes the format."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordcompany.concordance.uses import Uses
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array, Integer, kernel
from wordcompany.storage.members import Member
from wordcompany.storage.members import text as stored
from wordcompany.storage.members.text import BLOCK_BITS, FIRST_RARE_CODE, USES_PADDING, MatchMembers, UseLayout
from wordcompany.storage.model_file import ModelFile
from wordcompany.text.tokeniser import FIRST_TOKEN

_QUICK_USES = 100_000  # reading more counts as a slow query; a judgement, not tuned


class Stream(NamedTuple):
    """These are the arrays through which a kernel reads the text. The last two have an entry for each piece."""

    codes: Array
    rare_pieces: Array
    rare_offsets: Array
    words: Array
    standings: Array


class StoredText:
    """This is a model's kept text. It is too long to check, so a piece out of range reads as the last one."""

    def __init__(self, file: ModelFile) -> None:
        self.file, self.codes = file, file.array(stored.CODES)
        self.length = len(self.codes)
        self.rare_pieces = file.array(stored.RARE_PIECES)
        self.rare_offsets = file.array(stored.RARE_OFFSETS, ((self.length >> BLOCK_BITS) + 1,))
        self.standings = file.array(stored.STANDINGS)
        self.piece_count = len(self.standings)
        self.word_rows = file.array(stored.WORD_ROWS)
        self.words = file.unread(stored.WORDS, (self.piece_count,), below=len(self.word_rows))
        self.use_counts = file.array(stored.USE_COUNTS)
        self._layout = UseLayout.of(self.use_counts, self.length)
        self._uses = file.array(stored.USES, (self._layout.starts[-1] + USES_PADDING,))
        if not self.length or not self.piece_count:
            file.refuse("its text is empty")
        if not len(self.rare_pieces):
            self.rare_pieces = np.frombuffer(bytes(4), np.int32)
        self._drawn = _PlacesByRow(file, stored.DRAWN_OFFSETS, stored.DRAWN_PLACES, self.length)
        self._matches = {kind: _Matches(file, kind, self.length) for kind in stored.MATCHES if kind.places in file}

    @property
    def is_indexed(self) -> bool:
        """Whether the text can be searched. If not, only the drawn uses of each row can be found."""
        return bool(self.use_counts.any())

    def pieces(self, places: Array) -> Array:
        pieces = self.codes[places].astype(np.int64)
        rare = np.flatnonzero(pieces >= FIRST_RARE_CODE)
        numbers = self.rare_offsets[places[rare] >> BLOCK_BITS] + pieces[rare] - FIRST_RARE_CODE
        pieces[rare] = self.rare_pieces.take(numbers, mode="clip").view(np.uint32)
        return np.minimum(pieces, self.piece_count - 1)

    def uses(self, row: int) -> Uses:
        if self.use_counts[row] > _QUICK_USES:
            checkpoint()
        return Uses(self.file, self._uses, self._layout, row, int(self.use_counts[row]), self.length)

    def drawn(self, row: int) -> Array | None:
        """Return the uses that a sample drew for a row, or None for a whole text.

        The sentences that were drawn for other rows may hold more of them.
        """
        return self._drawn.places_of(row) if self._drawn.present else None

    def matches(self, kind: MatchMembers, row: int, other: int | None) -> tuple[Array, Array, Array]:
        """Return the places, other places and other rows of a row's matches with one other row, or with any."""
        if kind not in self._matches:
            return (np.empty(0, np.int64),) * 3
        return self._matches[kind].of(row, other)

    @cached_property
    def stream(self) -> Stream:
        return Stream(self.codes, self.rare_pieces, self.rare_offsets, self.words[:], self.standings)

    @cached_property
    def word_of_row(self) -> Array:
        """Return the word of each row, or -1 for a term."""
        words = np.full(self.file.word_count + 1, -1)
        words[self.word_rows] = np.arange(len(self.word_rows))
        return words[:-1]


@kernel
def piece_at(stream: Stream, place: Integer) -> np.uint64:
    """Return the piece at one place. This is `StoredText.pieces` for kernels."""
    piece = np.uint64(stream.codes[np.uint64(place)])
    if piece >= FIRST_RARE_CODE:
        number = np.uint64(stream.rare_offsets[place >> BLOCK_BITS] + np.int64(piece) - FIRST_RARE_CODE)
        piece = np.uint64(stream.rare_pieces[min(number, np.uint64(len(stream.rare_pieces) - 1))])
    return min(piece, np.uint64(len(stream.words) - 1))


@kernel
def sentences_at(codes: Array, places: Array) -> tuple[Array, Array]:
    """Return the start and end of each sentence that holds one of the ordered places, with its closing boundary."""
    starts, ends = np.empty(len(places), np.int64), np.empty(len(places), np.int64)
    found = end = 0
    for place in places:
        if place >= end:
            start, end = place, place + 1
            while start and codes[start - 1] >= FIRST_TOKEN:
                start -= 1
            while end < len(codes) and codes[end - 1] >= FIRST_TOKEN:
                end += 1
            starts[found], ends[found] = start, end
            found += 1
    return starts[:found], ends[:found]


class _PlacesByRow:
    """This reads a list of places for each row."""

    def __init__(self, file: ModelFile, offsets: Member, places: Member, length: int) -> None:
        self.present = places in file
        if self.present:
            self.places = file.unread(places, below=length)
            self.offsets = file.offsets(offsets, file.word_count, len(self.places))

    def places_of(self, row: int) -> Array:
        return self.places[self.offsets[row] : self.offsets[row + 1]].astype(np.int64)


class _Matches(_PlacesByRow):
    def __init__(self, file: ModelFile, kind: MatchMembers, length: int) -> None:
        super().__init__(file, kind.offsets, kind.places, length)
        self._others, self._length = file.unread(kind.others, self.places.shape), length
        self._distances = file.array(kind.distances, self.places.shape)

    def of(self, row: int, other: int | None) -> tuple[Array, Array, Array]:
        run = slice(self.offsets[row], self.offsets[row + 1])
        places, others = self.places_of(row), self._others[run].astype(np.int64)
        chosen = np.flatnonzero(others == other) if other is not None else np.arange(len(others))
        chosen = chosen[places[chosen].argsort(kind="stable")]
        other_places = places[chosen] + self._distances[run][chosen]
        return places[chosen], other_places.clip(0, self._length - 1), others[chosen]
