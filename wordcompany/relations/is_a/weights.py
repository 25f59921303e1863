"""The weights of the is-a formulas, which benchmarks/fit_is_a.py writes to weights.json.

A plain name there is one of the PAIR_FEATURES. `x.` and `y.` name a trait of one word, from `Evidence.traits`.
"""

from pathlib import Path
from typing import NamedTuple

from wordcompany.numeric.logistic import Weights, load_weights

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Formulas(NamedTuple):
    """The four formulas that judge "X is a Y". Each gives log odds."""

    link: Weights
    """The odds that WordNet has Y above X, where Y is any candidate that /hypernyms weighs."""
    direction: Weights
    """The odds that Y is the broader, if either is. Each feature counts for X and Y, less the same for Y and X."""
    tiebreak: Weights
    """What is added to the odds of direction where they are close. It counts both ways too."""
    related: Weights
    """The odds that X is a Y, in a list of pairs of which half are. Its feature `link` is the first formula."""


def load_formulas(kind_of_model: str) -> Formulas:
    """Return the fitted formulas for one kind of model."""
    return Formulas(**load_weights(WEIGHTS_FILE, kind_of_model))


DENSE = load_formulas("dense")
SPARSE = load_formulas("sparse")
SMALL = load_formulas("small")
WITHOUT_PATTERNS = load_formulas("without_patterns")
