"""The small formulas that turn evidence into a probability. benchmarks/fit_weights.py fits their weights."""

from collections.abc import Mapping

import numpy as np

from wordcompany.kernel import Array

Weights = Mapping[str, float]

DIRECTION: Weights = {"matches": 1.31, "habit": 2.1, "similar": 0.69, "coordinated": 1.09, "kl": 0.56}
IS_A: Weights = {
    "one": -1.91,
    "matches": 1.52,
    "reversed": -0.51,
    "broader_habit": 0.95,
    "narrower_habit": -0.1,
    "similar": 0.48,
    "coordinated": 0.3,
    "siblings": -0.57,
    "cosine": 5.76,
}
DIRECTION_WITHOUT_PATTERNS: Weights = {"kl": 0.97, "kl_excess": 1.65}
IS_A_WITHOUT_PATTERNS: Weights = {"one": 4.61, "sparse_cosine": 2.35, "kl_gap": 0.65}
ANTONYMY: Weights = {
    "one": -1.11,
    "contrasted": 3.87,
    "coordinated": -0.07,
    "cosine": -2.02,
    "sparse_cosine": 10.01,
    "same_partners": -4.58,
    "negated": 0.58,
    "same_stem": 2.84,
    "stem_gain": 5.41,
    "opposite_gain": 8.85,
}


def log_odds(weights: Weights, features: Mapping[str, Array]) -> Array:
    return np.asarray(sum(weight * features[name] for name, weight in weights.items()))


def probability(odds: Array) -> Array:
    """From log odds."""
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2))
