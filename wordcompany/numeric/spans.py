"""Stretches of an array, given by their starts and ends."""

import numpy as np

from wordcompany.numeric.kernel import Array


def runs(flags: Array) -> Array:
    """Return the start and end of each run of true flags."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def expand_spans(starts: Array, lengths: Array) -> Array:
    """Return every place in some spans, one span after another."""
    places: Array = (starts - lengths.cumsum() + lengths).repeat(lengths)
    places += np.arange(len(places))
    return places


def places_within(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Return two arrays with an entry for every place in some spans: the number of its span, and the place."""
    lengths = ends - starts
    return np.repeat(np.arange(len(starts)), lengths), expand_spans(starts, lengths)
