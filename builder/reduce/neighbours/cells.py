"""Groups rows into cells by spherical k-means, and says which rows should search each cell."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from wordcompany.builder.reduce.neighbours.coarse import UNIT, CoarseVectors, coarsen, panels_of, products, stretches
from wordcompany.builder.runtime.job import Job
from wordcompany.numeric.kernel import Array
from wordcompany.spaces.dense import unit

# Tuned on the reference corpus, for the fewest products at a recall of 99%.
_CELLS_PER_ROOT = 5  # times the root of the number of members
_SAMPLED_PER_CELL, _ROUNDS = 16, 2
_FIRST_VISITS = 4
_MOST_VISITS = 512  # so that the work grows as the power 1.5 of the number of rows
_SAMPLING_STEP = 8  # a sample of the cells says well enough where that limit lies
_CELLS_AT_ONCE = 32


class Visit(NamedTuple):
    """Each visitor is to be compared with each member. Either all of the members are candidates, or none is."""

    members: Array
    visitors: Array


class Cells:
    """Each of `members` is in one cell, and any of `rows` may visit."""

    def __init__(self, vectors: CoarseVectors, members: Array, rows: Array, job: Job) -> None:
        self._vectors, self._rows, self._job = vectors, rows, job
        random = np.random.default_rng(0)
        self._mean = vectors.sum(rows[::_SAMPLED_PER_CELL]) / len(rows[::_SAMPLED_PER_CELL])
        count = min(math.ceil(_CELLS_PER_ROOT * math.sqrt(len(members))), len(members))
        self._centres = self._sums(list(random.choice(members, (count, 1), replace=False)))
        for _ in range(_ROUNDS):
            sample = random.choice(members, min(count * _SAMPLED_PER_CELL, len(members)), replace=False)
            homes = np.concatenate(list(self._judge_rows(sample, lambda closeness: closeness.argmax(axis=1))))
            self._centres = unit(self._centres + self._sums(_grouped(sample, homes, count)))
        self._nearest, self._furthest = map(np.concatenate, zip(*self._judge_rows(rows, _survey), strict=True))
        self._members = _grouped(members, self._nearest[rows.searchsorted(members), 0], count)
        self._centres = unit(self._sums(self._members))  # now each speaks for just the rows that a visit finds

    def first_visits(self) -> list[Visit]:
        """Return the visits of each row to its few nearest cells."""
        rows = np.tile(self._rows, self._nearest.shape[1])
        return list(map(Visit, self._members, _grouped(rows, self._nearest.T.ravel(), len(self._members)), strict=True))

    def visits_within(self, rows: Array, cosines: Array) -> Iterator[Visit]:
        """Yield the visits of some rows to each cell whose centre reaches the row's cosine."""
        furthest = self._furthest[self._rows.searchsorted(rows)]
        least = np.maximum(cosines[rows].clip(-1, 1) * UNIT, furthest).astype(np.int16)

        def invite(cells: slice) -> list[Visit]:
            closeness = products(self._vectors.coarse, rows, self._panels(cells))
            places, visited = np.divmod(np.flatnonzero(closeness >= least[:, None]), closeness.shape[1])
            members = self._members[cells]
            return list(map(Visit, members, _grouped(rows[places], visited, len(members)), strict=True))

        for visits in self._job.map(invite, stretches(len(self._members), _CELLS_AT_ONCE)):
            yield from visits

    def _sums(self, groups: list[Array]) -> Array:
        def add_up(cells: slice) -> Array:
            return np.array([self._vectors.sum(group) for group in groups[cells]])

        return np.concatenate(list(self._job.map(add_up, stretches(len(groups), _CELLS_AT_ONCE))))

    def _panels(self, cells: slice) -> Array:
        """Return the panels of some centres. Each is handicapped by its closeness to the mean of all rows."""
        centres = self._centres[cells]
        return panels_of(coarsen(centres), (centres @ self._mean * UNIT).astype(np.int32))

    def _judge_rows[Outcome](self, rows: Array, judge: Callable[[Array], Outcome]) -> Iterator[Outcome]:
        """Judge the closeness of some rows to every centre, a few rows at a time."""
        panels, count = self._panels(slice(None)), len(self._centres)
        return self._job.map(
            lambda some: judge(products(self._vectors.coarse, rows[some], panels)[:, :count]), stretches(len(rows))
        )


def _survey(closeness: Array) -> tuple[Array, Array]:
    """Return each row's nearest cells, in order, and the closeness of the furthest that it may visit."""
    furthest = np.full(len(closeness), -UNIT, np.int16)
    if closeness.shape[1] > _MOST_VISITS:
        sample = np.sort(closeness[:, ::_SAMPLING_STEP].astype(np.int32))
        furthest[:] = sample[:, -_MOST_VISITS // _SAMPLING_STEP]
    closeness, nearest = np.ascontiguousarray(closeness), []
    for _ in range(min(_FIRST_VISITS, closeness.shape[1])):
        nearest.append(closeness.argmax(axis=1))
        closeness[np.arange(len(closeness)), nearest[-1]] = -2 * UNIT
    return np.stack(nearest, axis=1).astype(np.uint16), furthest


def _grouped(rows: Array, cells: Array, count: int) -> list[Array]:
    """Return the rows of each of `count` cells, given each row's cell."""
    ends = np.cumsum(np.bincount(cells, minlength=count))
    return np.split(rows[np.argsort(cells.astype(np.uint16), kind="stable")], ends)[:count]
