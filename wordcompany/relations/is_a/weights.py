"""The weights of the is-a formulas, as benchmarks/fit_weights.py prints them.

A plain name is one of the PAIR_FEATURES in votes.py. `x.` and `y.` name a trait of one word, from evidence.py.
"""

from typing import NamedTuple

from wordcompany.numeric.logistic import Weights


class Formulas(NamedTuple):
    """Each gives log odds."""

    link: Weights
    """That WordNet has Y above X, where Y is any candidate that /hypernyms weighs."""
    direction: Weights
    """That Y is the broader, if either is. Each feature counts for X and Y, less the same for Y and X."""
    tiebreak: Weights
    """Added to that in the same way, where it is close."""
    related: Weights
    """That X is a Y, in a list of pairs of which half are. `link` is the first formula's log odds."""


DENSE = Formulas(
    link={
        "y.one": -3.59,
        "matches": 0.27,
        "neighbours": 0.58,
        "neighbour_shares": -0.46,
        "partners": 0.09,
        "via_head": -0.24,
        "chained": 0.44,
        "all_shares": 0.32,
        "cosine": 1.83,
        "consensus": 1.6,
        "head": 0.93,
        "overruled": -0.38,
        "ending": 1.03,
        "name_fit": 0.46,
        "y.y_rate": 1.22,
        "y.as_y": -0.93,
        "y.frequency": 1.11,
        "y.kl_excess": -0.7,
        "y.term": -0.28,
        "y.heads": -0.14,
        "y.and_other": 0.19,
        "y.is_a": 0.13,
        "y.kind_of": 0.14,
        "y.size": -0.13,
        "x.not_noun": -1.09,
    },
    direction={
        "matches": 0.72,
        "head": 3.51,
        "y.habit": 0.92,
        "y.kl": -0.61,
        "y.kl_excess": -1.07,
        "y.frequency": 0.23,
        "y.and_other": 0.47,
        "y.kind_of": 0.05,
        "y.y_rate": -0.16,
    },
    tiebreak={"neighbours": 0.34, "partners": 0.6, "chained": 0.27},
    related={"y.one": 1.49, "siblings": -0.64, "link": 0.36},
)
SPARSE = Formulas(
    link={
        "y.one": -4.91,
        "matches": 0.2,
        "partners": 0.22,
        "via_head": -0.42,
        "chained": 0.64,
        "all_shares": 0.53,
        "cosine": 0.46,
        "head": 1.14,
        "overruled": -0.97,
        "ending": 0.71,
        "name_fit": 0.4,
        "y.habit": 0.32,
        "y.term": -0.5,
        "y.and_other": 0.17,
        "y.is_a": 0.08,
        "y.kind_of": 0.14,
        "x.not_noun": -1.05,
    },
    direction={
        "matches": 0.59,
        "head": 4.06,
        "y.habit": 0.76,
        "y.kl": -0.44,
        "y.kl_excess": -1.38,
        "y.frequency": 0.41,
        "y.and_other": 0.5,
        "y.kind_of": 0.1,
        "y.y_rate": 0.02,
    },
    tiebreak={"partners": 0.69, "chained": 0.35},
    related={"y.one": 1.4, "siblings": -0.47, "link": 0.33},
)
SMALL = Formulas(
    link={
        "y.one": -3.79,
        "matches": 1.45,
        "reversed": -0.39,
        "partners": 0.18,
        "chained": 0.18,
        "head": 4.13,
        "ending": 2.07,
        "y.habit": 0.67,
        "y.term": -0.96,
        "y.name": -1.84,
        "x.not_noun": -1.54,
    },
    direction={"matches": 2.13, "head": 4.74, "y.habit": 0.97, "y.frequency": 0.56},
    tiebreak={"partners": 0.33, "chained": 0.09},
    related={"y.one": 2.41, "siblings": 0.08, "link": 0.69},
)
WITHOUT_PATTERNS = Formulas(
    link={
        "y.one": -3.22,
        "cosine": 0.73,
        "head": 2.57,
        "ending": 1.94,
        "x.kl": 0.35,
        "y.kl": -1.07,
        "y.term": 0.05,
        "y.name": -2.35,
        "x.not_noun": -1.34,
        "y.not_noun": -2.04,
    },
    direction={"head": 4.23, "y.kl": -1.55, "y.kl_excess": -0.75},
    tiebreak={},
    related={"y.one": 2.33, "siblings": 0.0, "link": 0.6},
)
