"""Holds what a search finds, and decides the order in which it is paged."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array

USUAL_PAGE = 20  # about a screenful; a judgement, not tuned
_GOLDEN_SECTION = (math.sqrt(5) - 1) / 2


class Page(NamedTuple):
    """A page holds the places of some hits. Each array has one entry for each line."""

    starts: Array
    partner_starts: Array | None = None
    partner_lengths: Array | None = None
    """By default a partner is one token."""

    def part(self, lines: Array | slice) -> Page:
        return Page._make(None if each is None else each[lines] for each in self)


class Hits(NamedTuple):
    total: int
    between: Callable[[int, int], Page]
    """This returns the hits from one number up to another, in an order that spreads each such run over the text."""

    @classmethod
    def taken(cls, total: int, take: Callable[[Array], Page]) -> Hits:
        """Make hits from a function that returns those with given numbers, counted in the order of the text."""
        stride = golden_stride(total)

        def between(first: int, last: int) -> Page:
            return take(np.array([turn * stride % total for turn in range(first, min(last, total))], np.int64))

        return cls(total, between)

    @classmethod
    def at(cls, starts: Array, partner_starts: Array | None = None) -> Hits:
        def take(numbers: Array) -> Page:
            return Page(starts[numbers], None if partner_starts is None else partner_starts[numbers])

        return cls.taken(len(starts), take)

    def page(self, offset: int, size: int) -> Page:
        """Return some hits. Each run of USUAL_PAGE hits is in the order of the text, whatever size is asked for."""
        skipped = offset % USUAL_PAGE
        found = self.between(offset - skipped, math.ceil((offset + size) / USUAL_PAGE) * USUAL_PAGE)
        usual_pages = np.arange(len(found.starts)) // USUAL_PAGE
        order = np.lexsort((found.starts, usual_pages))
        return found.part(order[skipped : skipped + size])


def golden_stride(total: int) -> int:
    """Return a step that, taken round and round, reaches each number below `total` once and lands in wide gaps."""
    stride = round(total * _GOLDEN_SECTION)
    while total and math.gcd(stride, total) != 1:
        stride += 1
    return stride


NO_HITS = Hits.at(np.empty(0, np.int64))
