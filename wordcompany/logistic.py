"""The small formulas that turn evidence into a probability. benchmarks/fit_weights.py fits their weights."""

from collections.abc import Mapping

import numpy as np

from wordcompany.kernel import Array

Weights = Mapping[str, float]

DIRECTION: Weights = {"matches": 1, "habit": 1, "similar": 0.5, "coordinated": 0.8, "kl": 0.5}
DIRECTION_WITHOUT_PATTERNS: Weights = {"kl": 1, "kl_excess": 0}
IS_A: Weights = {
    "one": 0,
    "matches": 1,
    "reversed": -1,
    "broader_habit": 1,
    "narrower_habit": 0,
    "similar": 0,
    "coordinated": 0,
    "siblings": 0,
    "cosine": 1,
}
IS_A_WITHOUT_PATTERNS: Weights = {"one": 0, "sparse_cosine": 0, "kl_gap": 0}
ANTONYMY: Weights = {"one": 0, "coordinated": 1, "contrasted": 1, "listed": 0, "association": 0, "cosine": 0}


def log_odds(weights: Weights, features: Mapping[str, Array]) -> Array:
    return np.asarray(sum(weight * features[name] for name, weight in weights.items()))


def probability(odds: Array) -> Array:
    """From log odds."""
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2))
