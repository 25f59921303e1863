"""The small formulas that turn evidence into a probability. benchmarks/fit_weights.py fits their weights."""

from collections.abc import Mapping

import numpy as np

from wordcompany.kernel import Array

Weights = Mapping[str, float]

DIRECTION: Weights = {"matches": 1.31, "habit": 2.08, "similar": 0.63, "coordinated": 1.08, "kl": 0.55}
IS_A: Weights = {
    "one": 3.84,
    "habit": 0.99,
    "similar": 0.47,
    "coordinated": 0.38,
    "siblings": -0.55,
    "likeness": 0.23,
    "share": 0.42,
    "breadth": -0.77,
}
DIRECTION_WITHOUT_PATTERNS: Weights = {"kl": 0.97, "kl_excess": 1.65}
IS_A_WITHOUT_PATTERNS: Weights = {"one": -1.31, "likeness": 0.97, "kl_gap": 0.56}
ANTONYMY: Weights = {
    "one": 0.01,
    "contrasted": 3.95,
    "coordinated": -0.09,
    "likeness": -0.24,
    "sparse_likeness": 0.92,
    "same_partners": -4.05,
    "negated": 0.59,
    "same_stem": 2.78,
    "stem_gain": 5.62,
    "opposite_gain": 8.57,
}


def log_odds(weights: Weights, features: Mapping[str, Array]) -> Array:
    return np.asarray(sum(weight * features[name] for name, weight in weights.items()))


def probability(odds: Array) -> Array:
    """From log odds."""
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2))
