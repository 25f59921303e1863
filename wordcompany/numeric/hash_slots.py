"""Open addressing for kernels: where a 64-bit hash belongs in a table.

A table is an array of keys whose length is a power of two, and in which 0 marks a free slot. Callers keep their values
in arrays of the same length. The keys must be hashes already, and at least one slot must stay free.
"""

import numpy as np

from wordcompany.numeric.kernel import Array, Integer, kernel


@kernel
def table_size(least_slots: Integer) -> Integer:
    """Return the smallest size of a table that has more than this many slots."""
    size = 2
    while size <= least_slots:
        size *= 2
    return size


@kernel
def first_slot(keys: Array, key: np.uint64) -> np.uint64:
    """Return the slot at which the search for a key starts. Both halves of the key count, as either may be weak."""
    return (key ^ key >> np.uint64(32)) & np.uint64(len(keys) - 1)


@kernel
def find_slot(keys: Array, key: np.uint64) -> np.uint64:
    """Return the slot that holds a key, or else the free slot in which it would go."""
    slot = first_slot(keys, key)
    while keys[slot] != key and keys[slot] != 0:
        slot = (slot + np.uint64(1)) & np.uint64(len(keys) - 1)
    return slot
