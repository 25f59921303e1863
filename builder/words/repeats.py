"""Finds the sentences that repeat an earlier one, so that boilerplate counts once."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.scratch import Stored
from wordcompany.numeric.hash_slots import find_slot, table_size
from wordcompany.numeric.kernel import Array, Integer, kernel
from wordcompany.numeric.spans import runs
from wordcompany.text.tokeniser import FIRST_TOKEN

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, as in Knuth's multiplicative hashing
# These three are judgements, not tuned. They change the time and memory taken, and never the result.
_SLOTS_PER_SENTENCE = 1.5
_SPARE_SLOTS = 4096  # a round may get more than its even share of the sentences
_TABLE_SHARE_OF_BUDGET = 1 / 16
_MOST_BYTES_PER_SENTENCE = 2 * 8 * _SLOTS_PER_SENTENCE  # rounding up to a power of two may double the table


def sentence_spans(ids: Array) -> Array:
    """Return the start and end of each sentence in a stream of tokens."""
    return runs(ids >= FIRST_TOKEN).astype(np.int32)


def sentences_holding(spans: Array, places: Array) -> Array:
    """Return, for each place of a token, the number of its sentence among `spans`."""
    return spans[:, 1].searchsorted(places, "right")


@kernel
def extend_hash(value: np.uint64, number: int) -> np.uint64:
    """Return the hash of a sequence that is one number longer. The empty sequence has the hash 0."""
    return np.uint64(((value ^ value >> np.uint64(31)) + np.uint64(number + 1)) * _MIXER)


@kernel
def hash_spans(ids: Array, number_of_type: Array, spans: Array) -> Array:
    """Return a 64-bit hash of each span of tokens. Types that have the same number hash alike."""
    hashes = np.empty(len(spans), np.uint64)
    for index in range(len(spans)):
        value = np.uint64(0)
        for at in range(spans[index, 0], spans[index, 1]):
            value = extend_hash(value, number_of_type[np.uint32(ids[at])])
        hashes[index] = value
    return hashes


def find_new_sentences[Held: Iterable[Array]](
    parts: Sequence[Stored[Held]], hashes_of: Callable[[Held], Array], job: Job
) -> list[Array]:
    """Return, for each part, which of its sentences have a hash that no earlier sentence has.

    If one table of all the hashes would take too much of the memory budget, they are shared out over several rounds.
    """
    are_new = [np.zeros(len(hashes_of(part.load())), np.bool_) for part in parts]
    total = sum(map(len, are_new))
    job.require(total, f"the repeats among {total:,} sentences")
    rounds = math.ceil(total * _MOST_BYTES_PER_SENTENCE / (job.memory * _TABLE_SHARE_OF_BUDGET))
    for this_round in range(rounds):
        seen = np.zeros(table_size(int(_SLOTS_PER_SENTENCE * total / rounds) + _SPARE_SLOTS), np.uint64)
        for part, is_new in zip(parts, are_new, strict=True):
            _mark_new(hashes_of(part.load()), this_round, rounds, seen, is_new)
    return are_new


@kernel
def _mark_new(hashes: Array, this_round: Integer, rounds: Integer, seen: Array, is_new: Array) -> None:
    """Mark the hashes of this round that are not yet in the table `seen`, and add them to it."""
    for index in range(len(hashes)):
        key = max(hashes[index], np.uint64(1))  # 0 marks a free slot
        if np.int64(key >> np.uint64(40)) % rounds == this_round:
            slot = find_slot(seen, key)
            is_new[index] = seen[slot] == 0
            seen[slot] = key
