"""The one rule for ranking: best score first, and on a tie the earlier, so more frequent, entry."""

import numpy as np

from wordcompany.kernel import Array


def best(scores: Array, count: int) -> Array:
    """The places of the `count` highest scores."""
    if count >= len(scores):
        return np.argsort(-scores, kind="stable")
    candidates = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return candidates[np.argsort(-scores[candidates], kind="stable")[:count]]
