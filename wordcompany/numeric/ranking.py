"""The one rule for ranking: best score first, and on a tie the earlier, so more frequent, entry."""

import numpy as np

from wordcompany.numeric.kernel import Array, kernel


def best(scores: Array, count: int) -> Array:
    """Return the places of the `count` highest scores."""
    if count >= len(scores):
        return np.argsort(-scores, kind="stable")
    candidates = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return candidates[np.argsort(-scores[candidates], kind="stable")[:count]]


def leaders(values: Array, factors: Array, count: int) -> Array:
    """Return `best(values * factors, count)` in one pass, without the places whose factor is 0."""
    merits, places = empty_heaps(min(count, len(values)) or 1)
    _offer_all(values, factors, merits, places)
    return np.asarray(places[np.lexsort((places, -merits))][: np.count_nonzero(places >= 0)])


def empty_heaps(*shape: int) -> tuple[Array, Array]:
    """Return the merits and places of empty heaps, for `admit` to fill. A heap's worst entry is always first."""
    return np.full(shape, -np.inf), np.full(shape, -1)


@kernel
def admit(merits: Array, places: Array, merit: float, place: int) -> None:
    """Replace a heap's worst entry with a new one. Entries must come in order of place."""
    at = 0
    while 2 * at + 1 < len(merits):
        child = 2 * at + 1
        if child + 1 < len(merits) and (merits[child + 1], -places[child + 1]) < (merits[child], -places[child]):
            child += 1
        if merits[child] >= merit:
            break
        merits[at], places[at], at = merits[child], places[child], child
    merits[at], places[at] = merit, place


@kernel
def _offer_all(values: Array, factors: Array, merits: Array, places: Array) -> None:
    for place in range(len(values)):
        merit = np.float64(values[place]) * factors[place]
        if merit > merits[0] and factors[place] != 0:
            admit(merits, places, merit, place)
