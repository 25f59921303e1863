"""Holds one string for each piece of the text, such as its spelling or its lemma, and finds the pieces by it."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.spans import expand_spans
from wordcompany.search.regexes import Sieve
from wordcompany.storage.vocabulary import fingerprint, fingerprints

# The engine holds the GIL for a batch, whose work is its bytes times the expression's size. At worst this much takes
# about ten milliseconds.
_WORK_AT_ONCE = 200_000
_NEWLINE = ord("\n")


class PieceStrings:
    """`lines` packs the strings in the order of the pieces. An empty string is never found."""

    def __init__(self, lines: Array) -> None:
        self.lines = lines
        self._offsets = np.append(0, np.flatnonzero(lines == _NEWLINE) + 1)
        self.is_empty = np.diff(self._offsets) == 1

    def of(self, pieces: Array) -> list[str]:
        starts = self._offsets[pieces]
        packed = self.lines[expand_spans(starts, self._offsets[pieces + 1] - starts)]
        return packed.tobytes().decode(errors="replace").split("\n")[:-1]

    def equal_to(self, string: str) -> Array:
        """Return the pieces that have a string, in no order."""
        hashes, pieces = self._by_hash
        wanted = fingerprint(string)
        return pieces[hashes.searchsorted(wanted) : hashes.searchsorted(wanted, "right")]

    def passing(self, sieve: Sieve, letters: str) -> Array:
        """Return the pieces whose strings pass a sieve. Only those that hold `letters` are tried."""
        candidates = self._holding(letters.encode()) if letters else np.flatnonzero(~self.is_empty)
        passes = np.empty(len(candidates), np.bool_)
        work = (self._offsets[candidates + 1] - self._offsets[candidates]).cumsum() * sieve.size
        firsts = np.flatnonzero(np.diff(work // _WORK_AT_ONCE, prepend=-1))
        for first, last in pairwise([*firsts.tolist(), len(candidates)]):
            checkpoint()
            passes[first:last] = list(map(bool, sieve.sift(self.of(candidates[first:last]))))
        return candidates[passes]

    def _holding(self, letters: bytes) -> Array:
        checkpoint()
        places = np.flatnonzero(self.lines == letters[0])
        for distance, byte in enumerate(letters[1:], 1):
            places = places[self.lines.take(places + distance, mode="clip") == byte]
        return np.unique(self._offsets.searchsorted(places, "right") - 1)

    @cached_property
    def _by_hash(self) -> tuple[Array, Array]:
        checkpoint()
        pieces = np.flatnonzero(~self.is_empty).astype(np.int32)
        hashes = fingerprints(self.lines)[pieces]
        order = hashes.argsort()
        return hashes[order], pieces[order]
