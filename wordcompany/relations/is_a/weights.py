"""The weights of the is-a formulas, which benchmarks/fit_is_a.py and fit_is_a_scores.py write to weights.json.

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


class Corrections(NamedTuple):
    """WordNet lacks many true links. These give the log odds that a link is right, from its log odds `link` there."""

    plain: Weights
    by_head: Weights
    """This takes the place of the other where the link is from a term to its head, of which WordNet has very few."""


def load_formulas(kind_of_model: str) -> Formulas:
    """Return the fitted formulas for one kind of model."""
    return Formulas(**load_weights(WEIGHTS_FILE, kind_of_model))


DENSE = load_formulas("dense")
SPARSE = load_formulas("sparse")
SMALL = load_formulas("small")
WITHOUT_PATTERNS = load_formulas("without_patterns")
LARGE_CORRECTIONS = Corrections(**load_weights(WEIGHTS_FILE, "large_corrections"))
SMALL_CORRECTIONS = Corrections(**load_weights(WEIGHTS_FILE, "small_corrections"))
BY_HEAD: float = load_weights(WEIGHTS_FILE, "heads")["share_right"]
"""How often a term is a kind of its head. It is the score of such a link where the corpus lacks the term."""
