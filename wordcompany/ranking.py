"""The one rule for ranking: best score first, and on a tie the earlier, so more frequent, entry."""

import numpy as np

from wordcompany.kernel import Array, kernel


def best(scores: Array, count: int) -> Array:
    """The places of the `count` highest scores."""
    if count >= len(scores):
        return np.argsort(-scores, kind="stable")
    candidates = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return candidates[np.argsort(-scores[candidates], kind="stable")[:count]]


def leaders(values: Array, factors: Array, count: int) -> Array:
    """As `best(values * factors, count)`, without the places whose factor is 0, and in one pass."""
    places, merits = _contenders(values, factors, count)
    return np.asarray(places[best(merits, count)])


@kernel
def _contenders(values: Array, factors: Array, count: int) -> tuple[Array, Array]:
    """Each entry that was among the best so far when it was met. A heap holds those."""
    places, merits = np.empty(len(values), np.int64), np.empty(len(values))
    heap, size = np.full(count, -np.inf), 0
    for place in range(len(values)):
        merit = np.float64(values[place]) * factors[place]
        if merit > heap[0] and factors[place] != 0:
            places[size], merits[size] = place, merit
            size += 1
            at = 0
            while 2 * at + 1 < count:
                child = 2 * at + 1
                child += child + 1 < count and heap[child + 1] < heap[child]
                if heap[child] >= merit:
                    break
                heap[at], at = heap[child], child
            heap[at] = merit
    return places[:size], merits[:size]
