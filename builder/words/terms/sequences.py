"""Counts sequences of tokens by their 64-bit hashes, and finds known sequences in the stream."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from wordcompany.builder.words.repeats import extend_hash, hash_spans
from wordcompany.numeric.hash_slots import find_slot, table_size
from wordcompany.numeric.kernel import Array, kernel

SEVERAL = np.uint64(0)
_PREFIX = -1  # in a `Finder`, the value of a sequence that only begins a known one


class Tally(NamedTuple):
    """The distinct sequences of some text, with how often each occurs."""

    hashes: Array
    counts: Array
    sentences: Array
    """The hash of the one sentence that each stands in, however often; or SEVERAL."""
    rows: Array
    """The numbers of each sequence, padded with zeros."""

    @classmethod
    def of(
        cls,
        ids: Array,
        numbers: Array,
        spans: Array,
        width: int,
        labels: Array | None = None,
        sentences: Array | None = None,
    ) -> Tally:
        """Count the spans of a text, comparing types by their `numbers`. A span's label becomes a last column."""
        hashes, ones = hash_spans(ids, numbers, spans), np.ones(len(spans), np.int64)
        firsts, counts, sentences = _distinct(
            hashes, ones, np.full_like(hashes, SEVERAL) if sentences is None else sentences
        )
        places = spans[firsts, :1] + np.arange(width)
        rows = numbers[ids.take(places, mode="clip")] * (places < spans[firsts, 1:2])
        return cls(
            hashes[firsts], counts, sentences, rows if labels is None else np.column_stack([rows, labels[firsts]])
        )

    @classmethod
    def added(cls, tallies: Iterable[Tally]) -> Tally:
        """Return the sum of one or more tallies. They are merged as they come, so that few are held at once."""
        waiting: list[Tally] = []
        for tally in tallies:
            waiting.append(tally)
            if sum(len(each.hashes) for each in waiting[1:]) > 3 * len(waiting[0].hashes):
                waiting = [cls._merged(waiting)]
        return cls._merged(waiting)

    @classmethod
    def _merged(cls, tallies: list[Tally]) -> Tally:
        hashes, counts, sentences, rows = map(np.concatenate, zip(*tallies, strict=True))
        firsts, counts, sentences = _distinct(hashes, counts, sentences)
        return cls(hashes[firsts], counts, sentences, rows.take(firsts, axis=0))


class _Index(NamedTuple):
    """The sequences that a `Finder` knows, in the form that its kernels read."""

    firsts: Array
    """The number of each type that begins a sequence, or 0."""
    others: Array
    """The number of each type that stands later in a sequence, or 0."""
    keys: Array
    """A hash table of the sequences and their prefixes."""
    values: Array
    """The sequence in each slot, or _PREFIX."""


class Finder:
    """Finds every use of some sequences of two or more numbers, nested ones too."""

    def __init__(self, sequences: Sequence[Sequence[int]], number_of_type: Array) -> None:
        lengths = np.array([len(sequence) for sequence in sequences], np.int64)
        flat = np.array([number for sequence in sequences for number in sequence], np.int32)
        size = table_size(2 * len(flat) + 1)
        keys, values = np.zeros(size, np.uint64), np.full(size, _PREFIX, np.int32)
        _enter(flat, lengths, keys, values)
        starts = np.cumsum(lengths) - lengths
        # Most tokens begin no sequence, or follow in none, which is quicker to see than to look up.
        firsts = np.where(np.isin(number_of_type, flat[starts]), number_of_type, 0)
        others = np.where(np.isin(number_of_type, np.delete(flat, starts)), number_of_type, 0)
        self._index = _Index(firsts, others, keys, values)

    def find(self, ids: Array) -> Array:
        """Return the start, end and sequence of each use, in order of start."""
        return _find(ids, self._index)


@kernel
def _distinct(hashes: Array, counts: Array, sentences: Array) -> tuple[Array, Array, Array]:
    """Return the first place of each distinct hash, the sum of its counts, and its one sentence or SEVERAL."""
    size = table_size(int(1.3 * len(hashes)) + 2)
    keys, numbers = np.zeros(size, np.uint64), np.empty(size, np.int32)
    firsts, sums, found = np.empty(len(hashes), np.int64), np.zeros(len(hashes), np.int64), 0
    only_sentences = np.empty_like(sentences)
    for place, key in enumerate(hashes):
        slot = find_slot(keys, key)
        if not keys[slot]:
            keys[slot], numbers[slot], firsts[found], only_sentences[found] = key, found, place, sentences[place]
            found += 1
        sums[numbers[slot]] += counts[place]
        if only_sentences[numbers[slot]] != sentences[place]:
            only_sentences[numbers[slot]] = SEVERAL
    return firsts[:found].copy(), sums[:found].copy(), only_sentences[:found].copy()


@kernel
def _enter(flat: Array, lengths: Array, keys: Array, values: Array) -> None:
    """Put each sequence, and each of its prefixes of two or more numbers, into a hash table."""
    start = 0
    for sequence, length in enumerate(lengths):
        key, slot = extend_hash(np.uint64(0), flat[start]), np.uint64(0)
        for at in range(start + 1, start + length):
            key = extend_hash(key, flat[at])
            slot = find_slot(keys, key)
            keys[slot] = key
        values[slot] = sequence
        start += length


@kernel
def _find(ids: Array, index: _Index) -> Array:
    firsts, others, keys, values = index
    uses, found = np.empty((len(ids) // 8 + 16, 3), np.int32), 0
    for start in range(len(ids) - 1):
        if not firsts[np.uint32(ids[start])] or not others[np.uint32(ids[start + 1])]:
            continue
        key = extend_hash(np.uint64(0), firsts[np.uint32(ids[start])])
        for at in range(start + 1, len(ids)):
            key = extend_hash(key, others[np.uint32(ids[at])])
            slot = find_slot(keys, key)
            if not keys[slot]:
                break
            if values[slot] != _PREFIX:
                if found == len(uses):
                    uses = np.concatenate((uses, uses))
                uses[found, 0], uses[found, 1], uses[found, 2] = start, at + 1, values[slot]
                found += 1
    return uses[:found]
