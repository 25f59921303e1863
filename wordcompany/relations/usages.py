"""A word's contexts as a mixture of other words' contexts. The words of that mixture fall into its usages."""

import numpy as np

from wordcompany.numeric.kernel import Array, kernel
from wordcompany.numeric.ranking import best
from wordcompany.numeric.sparse_rows import RowMatrix

# Tuned on nouns spliced in Simple English Wikipedia: see benchmarks/spliced_senses.py.
_PRIOR_COUNTS = 50  # each word is given this many of the whole corpus's contexts, so that none is impossible
_ROUNDS = 30
_LINKED = 0.04  # groups join while the mean likeness of their words is above this
_SMALLEST_SHARE, _FEWEST_USES = 0.07, 8  # a smaller group is no usage
_ONE_USAGE = 0.09  # usages are merged while the cosine of their centres is above this


def context_shares(counts: RowMatrix, totals: Array, rows: Array, columns: Array, background: Array) -> Array:
    """Return smoothed p(c|t) for some words and contexts. `background` is p(c) for those contexts."""
    places = np.full(counts.width, len(columns), np.int32)
    places[columns] = np.arange(len(columns))
    table = np.zeros((len(rows), len(columns) + 1), np.float32)  # the last column takes all that is not wanted
    for word_counts, row in zip(table, rows.tolist(), strict=True):
        _scatter(*counts.row(row), places, word_counts)
    shares = table[:, :-1]
    shares += (_PRIOR_COUNTS * background).astype(np.float32)
    shares /= (totals[rows, None] + _PRIOR_COUNTS).astype(np.float32)
    return shares


def mixture(observed: Array, shares: Array, background: Array) -> Array:
    """The weights, adding up to 1, at which the words' `shares` of some contexts best explain those `observed`.

    Expectation maximisation. The contexts left out count as one more, and the corpus at large as one more word.
    """
    parts = np.vstack([observed, shares, background], dtype=np.float32)
    parts = np.column_stack([parts, (1 - parts.sum(axis=1)).clip(1e-6)])
    observed, parts = parts[0], parts[1:]
    weights = np.full(len(parts), 1 / len(parts), np.float32)
    for _ in range(_ROUNDS):
        expected = np.einsum("w,wc->c", weights, parts)  # BLAS would wait for its threads in every round
        weights *= np.einsum("wc,c->w", parts, observed / expected)
        weights += 1e-12  # denormal numbers are slow
    return np.asarray(weights[:-1] / weights[:-1].sum(dtype=float), float)


def likeness(shares: Array, background: Array, cosines: Array) -> Array:
    """Return how alike each two words are: the mean of their cosine and of the correlation of their PPMI."""
    profiles = np.log(shares / background.astype(np.float32)).clip(0)
    profiles -= profiles.mean(axis=1, keepdims=True)
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True).clip(1e-9)
    return np.asarray((profiles @ profiles.T + cosines) / 2, float)


def usages(weights: Array, alike: Array, frequency: int, most: int) -> Array:
    """Group the words into at most `most` usages, and return a row for each that marks the words in it."""
    votes = np.sqrt(weights)  # so that one heavy word does not speak for its whole group
    groups = _linked_groups(votes, alike)
    shares = groups @ weights
    smallest = max(_SMALLEST_SHARE, _FEWEST_USES / frequency)
    groups = groups[shares >= min(smallest, shares.max())]
    groups = _with_strays(groups, weights, alike)
    while len(groups) > 1:
        centres = groups * votes
        products = centres @ alike @ centres.T
        lengths = np.sqrt(products.diagonal().clip(1e-12))
        cosines = products / np.outer(lengths, lengths)
        np.fill_diagonal(cosines, -np.inf)
        first, second = divmod(int(cosines.argmax()), len(groups))
        if cosines[first, second] < _ONE_USAGE and len(groups) <= most:
            break
        groups[first] |= groups[second]
        groups = np.delete(groups, second, axis=0)
    return groups[best(groups @ weights, most)]


def _linked_groups(votes: Array, alike: Array) -> Array:
    """Cluster the words by average linkage, in which each word counts by its votes."""
    groups, means, votes = np.eye(len(votes), dtype=bool), alike.copy(), votes.copy()
    np.fill_diagonal(means, -np.inf)
    while True:
        first, second = divmod(int(means.argmax()), len(votes))
        if means[first, second] < _LINKED:
            return groups[groups.any(axis=1)]
        joined = votes[first] + votes[second]
        means[first] = means[:, first] = (votes[first] * means[first] + votes[second] * means[second]) / joined
        means[second] = means[:, second] = -np.inf
        votes[first] = joined
        groups[first] |= groups[second]
        groups[second] = False


def _with_strays(groups: Array, weights: Array, alike: Array) -> Array:
    """Each word that is in no group joins the one that it is most like."""
    strays = np.flatnonzero(~groups.any(axis=0))
    means = (groups * weights) @ alike[:, strays] / (groups @ weights)[:, None]
    groups = groups.copy()
    groups[means.argmax(axis=0), strays] = True
    return groups


@kernel
def _scatter(columns: Array, counts: Array, places: Array, target: Array) -> None:
    for cell in range(len(columns)):
        target[np.uint32(places[np.uint32(columns[cell])])] = counts[cell]
