"""Estimates how often a match is right: its pattern's own figure, moved by where its two phrases stand."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordcompany.builder.count.patterns import slots
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.logistic import load_weights, probability


class Worth(NamedTuple):
    """What a cue adds to the log odds, by the slot that shows it."""

    x_left: float
    x_right: float
    y_left: float
    y_right: float


WEIGHTS_FILE = Path(__file__).with_name("reliability.json")  # written by benchmarks/fit_matches.py
CUES = {name: Worth(**worths) for name, worths in load_weights(WEIGHTS_FILE, "cues").items()}


def weigh(pattern_reliabilities: Array, x_cues: Array, y_cues: Array, x_is_left: Array) -> Array:
    """Return the probability that each match is right. Y stands on the other side of the pattern from X."""
    odds = np.log(pattern_reliabilities / (1 - pattern_reliabilities))
    for name, worth in CUES.items():
        cue = getattr(slots, name)
        odds += (x_cues & cue > 0) * np.where(x_is_left, worth.x_left, worth.x_right)
        odds += (y_cues & cue > 0) * np.where(x_is_left, worth.y_right, worth.y_left)
    return probability(odds)
