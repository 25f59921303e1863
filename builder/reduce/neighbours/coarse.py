"""Estimates the cosines of many rows with many others, several times as fast as float32 BLAS would give them.

Every vector is rounded at one length, so short that products can be summed in 16 bits. Sums may wrap around
on the way, since the result always fits.
"""

import numpy as np

from wordcompany.builder.runtime.job import Job
from wordcompany.numeric.instructions import CACHE_LINE, GROUP_ROWS, PANEL_ROWS, aligned, multiply_panel, prefetch
from wordcompany.numeric.kernel import Array, kernel

_LENGTH = 110  # the most at which the multiply-add instruction can never saturate
UNIT = _LENGTH**2
"""The coarse product that stands for a cosine of 1."""
ERROR = _LENGTH / 6**0.5
"""The standard deviation that rounding gives a product."""
_ZERO = 128  # one factor has to be unsigned
_STEP = 4  # dimensions at a time, as one 32-bit load
_ROWS_AT_ONCE = 512  # a judgement, not tuned


class CoarseVectors:
    """The codes and scales of the dense space, and a coarse copy."""

    def __init__(self, codes: Array, scales: Array, job: Job) -> None:
        self.codes, self.scales = codes, scales
        self.coarse = np.empty((len(codes), _padded(codes.shape[1], _STEP)), np.uint8)
        pieces = stretches(len(codes))
        for rows, rounded in zip(
            pieces, job.map(lambda rows: coarsen(codes[rows] * scales[rows, None]), pieces), strict=True
        ):
            self.coarse[rows] = rounded

    def sum(self, rows: Array) -> Array:
        """Return the sum of some rows' unit vectors."""
        return np.asarray(np.einsum("i,ij->j", self.scales[rows], self.codes[rows]))


def stretches(count: int, length: int = _ROWS_AT_ONCE) -> list[slice]:
    """Cut `range(count)` into slices of at most some length."""
    return [slice(first, first + length) for first in range(0, count, length)]


def _padded(length: int, multiple: int) -> int:
    return length + -length % multiple


def coarsen(units: Array) -> Array:
    """Round unit vectors to unsigned bytes, and pad them to a whole number of steps."""
    coarse = np.full((len(units), _padded(units.shape[1], _STEP)), _ZERO, np.uint8)
    coarse[:, : units.shape[1]] = units * _LENGTH + (_ZERO + 0.5)
    return coarse


def panels_of(coarse: Array, handicaps: Array | int = 0) -> Array:
    """Lay out some rows as `multiply_panel` reads them. A row's handicap will be taken off each of its products."""
    signed = (coarse - np.uint8(_ZERO)).view(np.int8)
    rows = np.zeros((_padded(len(coarse), PANEL_ROWS), 1 + coarse.shape[1] // _STEP), np.int32)
    rows[: len(coarse), 0] = (-_ZERO * signed.sum(axis=1, dtype=np.int32) - handicaps) & 0xFFFF
    rows[: len(coarse), 1:] = signed.view(np.int32)
    panels = aligned((len(rows) // PANEL_ROWS, rows.shape[1], PANEL_ROWS), np.int32)
    panels[:] = rows.reshape(-1, PANEL_ROWS, rows.shape[1]).transpose(0, 2, 1)
    return panels


def products(coarse: Array, rows: Array, panels: Array) -> Array:
    """Return the products of some rows of `coarse` with those in the panels. The last columns are padding."""
    padded = np.zeros(_padded(len(rows), GROUP_ROWS) + GROUP_ROWS, np.int64)
    padded[: len(rows)] = rows
    result = np.empty((len(padded) - GROUP_ROWS, len(panels) * PANEL_ROWS), np.int16)
    _multiply_groups(coarse.view(np.int32), padded, panels, result)
    return result[: len(rows)]


@kernel
def _multiply_groups(steps: Array, rows: Array, panels: Array, result: Array) -> None:
    """Multiply each group of rows by each panel. Meanwhile the next group is prefetched, a share for each panel."""
    for first in range(0, len(result), GROUP_ROWS):
        for panel in range(len(panels)):
            for coming in range(first + GROUP_ROWS + panel, first + 2 * GROUP_ROWS, len(panels)):
                for line in range(0, steps.shape[1], CACHE_LINE // _STEP):
                    prefetch(steps, rows[coming] * steps.shape[1] + line)
            multiply_panel(steps, rows, first, panels, panel, result)
