"""How strongly a word is drawn to the hits of a search: one function and one row of `ASSOCIATIONS` each."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.relations.keyness import signed_log_likelihood
from wordcompany.relations.sketches import log_dice


class Meetings(NamedTuple):
    """How often some words stand in the spans of some hits, and what that is compared with."""

    observed: Array
    frequencies: Array
    """The uses of each word in the selection."""
    hits: int
    span_tokens: int
    """The number of words in all the spans."""
    tokens: int
    """The number of words in the selection."""

    @property
    def expected(self) -> Array:
        return self.frequencies * (self.span_tokens / self.tokens)


def dice(meetings: Meetings) -> Array:
    """Return logDice, 14 + log2(2 O / (hits + frequency)) (Rychlý 2008)."""
    return log_dice(meetings.observed, meetings.hits, meetings.frequencies)


def mutual_information(meetings: Meetings) -> Array:
    """Return log2(O / E) (Church and Hanks 1990)."""
    return np.asarray(np.log2(meetings.observed / meetings.expected))


def t_score(meetings: Meetings) -> Array:
    """Return (O - E) / sqrt(O) (Church and others 1991)."""
    return np.asarray((meetings.observed - meetings.expected) / np.sqrt(meetings.observed))


def log_likelihood(meetings: Meetings) -> Array:
    """Return G2 of a word's rates inside and outside the spans (Dunning 1993). It is negative if fewer are inside."""
    # A word in two spans counts twice, so the spans can hold more than the selection does.
    counts = np.stack([meetings.observed, (meetings.frequencies - meetings.observed).clip(0)])
    sizes = np.array([meetings.span_tokens, max(meetings.tokens - meetings.span_tokens, 1)])
    return signed_log_likelihood(counts, sizes)


class Association(NamedTuple):
    score: Callable[[Meetings], Array]
    min_count: int
    """Rarer pairs are not listed by default. MI favours them most, so it takes the usual 5. They are not tuned."""


ASSOCIATIONS = {
    "logdice": Association(dice, 2),
    "mi": Association(mutual_information, 5),
    "t": Association(t_score, 2),
    "g2": Association(log_likelihood, 2),
}
