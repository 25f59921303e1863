"""What a search finds, and the order in which it is paged."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array

USUAL_PAGE = 20
_GOLDEN_SECTION = (math.sqrt(5) - 1) / 2


class Page(NamedTuple):
    """Each array has one entry a line."""

    starts: Array
    partner_starts: Array | None = None
    partner_lengths: Array | None = None
    """By default a partner is one token."""

    def part(self, lines: Array | slice) -> Page:
        return Page._make(None if each is None else each[lines] for each in self)


class Hits(NamedTuple):
    total: int
    between: Callable[[int, int], Page]
    """A stretch of one order of all hits, in which every stretch is spread over the text."""

    @classmethod
    def taken(cls, total: int, take: Callable[[Array], Page]) -> Hits:
        """`take` gives the hits with some numbers, which run in the order of the text."""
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
        """Each usual page is put in the order of the text, whatever the size that is asked for."""
        skipped = offset % USUAL_PAGE
        found = self.between(offset - skipped, math.ceil((offset + size) / USUAL_PAGE) * USUAL_PAGE)
        usual_pages = np.arange(len(found.starts)) // USUAL_PAGE
        order = np.lexsort((found.starts, usual_pages))
        return found.part(order[skipped : skipped + size])


def golden_stride(total: int) -> int:
    """Steps of this size, round and round, come to each number below `total` once, and always land in a wide gap."""
    stride = round(total * _GOLDEN_SECTION)
    while total and math.gcd(stride, total) != 1:
        stride += 1
    return stride


NO_HITS = Hits.at(np.empty(0, np.int64))
