"""The small formulas that turn evidence into a probability."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from wordcompany.numeric.kernel import Array

Weights = Mapping[str, float]


def load_weights(path: Path, formula: str) -> dict[str, Any]:
    """Return one formula's weights from a JSON file that a fitting program wrote."""
    return dict(json.loads(path.read_bytes())[formula]["weights"])


def log_odds(weights: Weights, features: Mapping[str, Array]) -> Array:
    """Return the weighted sum of the features that the weights name."""
    return np.asarray(sum(weight * features[name] for name, weight in weights.items()))


def probability(odds: Array) -> Array:
    """Turn log odds into probabilities."""
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2))
