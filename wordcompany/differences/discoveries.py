"""Tells which of many tests are findings."""

import numpy as np

from wordcompany.numeric.kernel import Array

FALSE_DISCOVERY_RATE = 0.05
FEWEST_DOCUMENTS = 5  # on each side; fewer say too little about how documents vary. A judgement, not tuned


def q_values(p_values: Array) -> Array:
    """Return the lowest false discovery rate at which each test is a finding (Benjamini and Hochberg 1995)."""
    below_one = np.flatnonzero(p_values < 1)
    order = below_one[np.argsort(p_values[below_one])]
    rates = p_values[order] * len(p_values) / np.arange(1, len(order) + 1)
    lowest = np.ones(len(p_values))
    lowest[order] = np.minimum.accumulate(rates[::-1])[::-1].clip(max=1)
    return lowest
