"""Finds the hits of a pattern, by running its automaton around the places of its rarest token.

A hit is the longest match that starts at a place. One that lies wholly inside an earlier hit is left out.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordcompany.concordance.stored_text import StoredText, Stream, piece_at
from wordcompany.interruption import checkpoint
from wordcompany.limits import MAX_HIT_TOKENS
from wordcompany.numeric.instructions import lowest_bit, prefetch
from wordcompany.numeric.kernel import Array, Integer, borrowing_kernel
from wordcompany.search.anchors import Anchors, Route
from wordcompany.search.automaton import Automaton, Landmark, members
from wordcompany.search.syntax import parse
from wordcompany.search.tokens import TokenIndex
from wordcompany.storage.vocabulary import Vocabulary
from wordcompany.text.tokeniser import FIRST_TOKEN

# These affect only speed. They are judgements, not tuned.
_STEPS_AT_ONCE = 1 << 17  # about a millisecond's work, after which the query can be interrupted
_HITS_AT_ONCE = 1 << 13
_ANCHORS_PREFETCHED_AHEAD = 16


class Found(NamedTuple):
    """These are some hits, in the order of the text: the place of each one's first token, and its number of tokens."""

    starts: Array
    lengths: Array
    partners: Array | None = None
    """The place of a collocate of each hit, if one was asked for."""

    def part(self, hits: Array | slice) -> Found:
        return Found(self.starts[hits], self.lengths[hits], None if self.partners is None else self.partners[hits])

    @classmethod
    def joined(cls, batches: list[Found]) -> Found:
        starts, lengths, partners = zip(NOTHING_FOUND, *batches, strict=True)
        marked = [each for each in partners if each is not None]
        return cls(np.concatenate(starts), np.concatenate(lengths), np.concatenate(marked) if marked else None)


NOTHING_FOUND = Found(np.empty(0, np.int64), np.empty(0, np.int32))


class _Machine(NamedTuple):
    """This is an `Automaton` as the kernel reads it."""

    accepted: Array
    """This has a row for each state, with a bit for each piece that meets the state's condition."""
    followers: Array
    first: int
    last: int


class _Progress(NamedTuple):
    anchor: int
    """The number, in its batch, of the next anchor."""
    start: int
    """No earlier place is left to be tried."""
    end: int
    """The end of the last hit."""


class Finder:
    def __init__(self, text: StoredText, vocabulary: Vocabulary) -> None:
        self.text, self.tokens, self._anchors = text, TokenIndex(text, vocabulary), Anchors(text)

    def find(self, pattern: str) -> Iterator[Found]:
        """Return the hits in batches, in the order of the text. A bad pattern raises its error at once."""
        automaton = Automaton(parse(pattern, self.tokens.split))
        if len(automaton.conditions) == 1 and not automaton.followers[0]:  # one token needs no automaton
            batches = self._anchors.places_of(self.tokens.pieces(automaton.conditions[0]))
            return (Found(places, np.ones(len(places), np.int32)) for places in batches)
        accepted = np.zeros((len(automaton.conditions), self.text.piece_count // 8 + 1), np.uint8)
        pieces = {each: self.tokens.pieces(each).astype(np.int32) for each in dict.fromkeys(automaton.conditions)}
        for state, condition in enumerate(automaton.conditions):
            _set_bits(accepted[state], pieces[condition])

        def route_to(landmark: Landmark) -> Route:
            conditions = {automaton.conditions[state] for state in members(landmark.states)}
            return self._anchors.route_to(np.concatenate([pieces[each] for each in conditions]))

        ways = sorted(((route_to(each), each) for each in automaton.landmarks), key=lambda way: way[0].cost)
        machine = _Machine(accepted, np.array(automaton.followers, np.int64), *automaton.whole[:2])
        return self._hits(machine, ways[0][1], self._anchors_on(ways))

    def _anchors_on(self, ways: list[tuple[Route, Landmark]]) -> Iterator[Array]:
        """Yield the places on the first route, without those that another landmark at a fixed distance rules out."""
        (route, landmark), *others = ways
        for places in self._anchors.along(route):
            left = places
            for other_route, other in others:
                if landmark.is_fixed and other.is_fixed:
                    left = self._anchors.narrowed(left, other_route, other.least_before - landmark.least_before)
            yield left

    def _hits(self, machine: _Machine, landmark: Landmark, anchors: Iterator[Array]) -> Iterator[Found]:
        progress, room = _Progress(0, 0, 0), Found(np.empty(_HITS_AT_ONCE, np.int64), np.empty(_HITS_AT_ONCE, np.int32))
        for places in anchors:
            progress = progress._replace(anchor=0)
            while progress.anchor < len(places):
                if progress.anchor:
                    checkpoint()
                count, *reached = _match_around(self.text.stream, machine, landmark, places, progress, room)
                progress = _Progress(*reached)
                if count:
                    yield Found(room.starts[:count].copy(), room.lengths[:count].copy())


@borrowing_kernel
def _set_bits(bits: Array, pieces: Array) -> None:
    for piece in pieces:
        bits[piece >> 3] |= 1 << (piece & 7)


@borrowing_kernel
def _longest_match(stream: Stream, machine: _Machine, start: Integer) -> tuple[Integer, Integer]:
    """Return the end of the longest match from a place, or 0 if there is none, and the steps that this took."""
    states, place, end, steps = machine.first, start, 0, 0
    while states and place < min(len(stream.codes), start + MAX_HIT_TOKENS):
        piece, following = np.int64(piece_at(stream, place)), 0
        place += 1
        while states:
            state = np.uint64(lowest_bit(np.uint64(states)))
            if machine.accepted[state, np.uint64(piece >> 3)] >> (piece & 7) & 1:
                following |= machine.followers[state]
                if machine.last & states & -states:
                    end = place
            states &= states - 1
            steps += 1
        states = following
    return end, steps


@borrowing_kernel
def _match_around(
    stream: Stream, machine: _Machine, landmark: Landmark, anchors: Array, progress: _Progress, room: Found
) -> tuple[int, int, int, int]:
    """Write down hits until the anchors, the room or the steps run out. Return their number, and the progress."""
    number, untried, last_end = progress
    count = steps = 0
    while number < len(anchors) and steps < _STEPS_AT_ONCE and count + MAX_HIT_TOKENS < len(room.starts):
        prefetch(stream.codes, anchors[min(number + _ANCHORS_PREFETCHED_AHEAD, len(anchors) - 1)])
        latest = earliest = anchors[number] - landmark.least_before
        bound = max(untried, anchors[number] - landmark.most_before)
        while earliest > bound and stream.codes[earliest - 1] >= FIRST_TOKEN:
            earliest -= 1
        for start in range(max(earliest, untried), latest + 1):
            end, taken = _longest_match(stream, machine, start)
            steps += taken
            if end > last_end:
                room.starts[count], room.lengths[count], last_end = start, end - start, end
                count += 1
        number, steps, untried = number + 1, steps + 1, max(untried, latest + 1)
    return count, number, untried, last_end
