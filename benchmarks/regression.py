"""Logistic regression for the fitting programs, and how they write its weights for the package to load."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from wordcompany import Model
from wordcompany.numeric import logistic

_MOST_STEPS, _SETTLED = 40, 1e-6
_LEAST_PENALTY = 1e-9  # keeps the equations solvable where a feature never varies


def fit(features: np.ndarray, labels: np.ndarray, penalties, says=1, offsets=0) -> np.ndarray:
    """Return the weights that minimise the log loss plus sum(penalties * weights ** 2) / 2, by Newton's method.

    Each example is a row of `features`, and counts as often as its entry in `says`. Its entry in `offsets` is added
    to its log odds.
    """
    weights = np.zeros(features.shape[1])
    penalties = weights + penalties + _LEAST_PENALTY
    for _ in range(_MOST_STEPS):
        chances = logistic.probability(features @ weights + offsets)
        curvature = (features.T * (says * chances * (1 - chances))) @ features + np.diag(penalties)
        step = np.linalg.solve(curvature, features.T @ (says * (labels - chances)) - penalties * weights)
        weights += step
        if abs(step).max() < _SETTLED:
            return weights
    raise ArithmeticError(f"the fit did not settle in {_MOST_STEPS} steps: give it more examples")


def named(names: Iterable[str], weights: np.ndarray, digits: int = 2) -> dict[str, float]:
    """Return the weights by name, rounded so that the order of floating-point sums does not show."""
    return dict(zip(names, (weights.round(digits) + 0.0).tolist(), strict=True))  # adding 0 turns -0.0 into 0.0


def describe(model: Model) -> str:
    """Return a model's name and size, as a file of weights records them."""
    return f"{Path(model.file.name).name.partition('.')[0]}, {model.file.metadata.corpus.tokens:,} words"


def save(path: Path, formula: str, weights: dict, labels: str, texts: list[str]) -> None:
    """Write one formula's weights into a JSON file, with what they were fitted on. Its other formulas stay."""
    formulas = json.loads(path.read_bytes()) if path.exists() else {}
    formulas[formula] = {"fitted_on": {"labels": labels, "texts": texts}, "weights": weights}
    path.write_text(json.dumps(formulas, indent=2) + "\n")
    print(f"Wrote {formula} to {path}")
