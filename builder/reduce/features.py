"""The matrix that is reduced: several tables side by side, each weighted, and each row of unit length."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from wordcompany.builder.count.findings import Findings
from wordcompany.builder.reduce.weighted_table import Weighted
from wordcompany.builder.runtime.job import Job
from wordcompany.numeric.kernel import Array, kernel, vector_kernel
from wordcompany.numeric.sparse_rows import SparseRows, index_type
from wordcompany.settings import Settings
from wordcompany.storage.members.dense import NEAR, NEAR_WINDOW
from wordcompany.storage.members.patterns import COORDINATION

# These defaults were tuned with the similarity sets of docs/results.md in view.
_MOST_CONTEXTS = 30_000
_MOST_PARTNERS = 20_000
_NEAR_SHARE, _COORDINATION_SHARE = 0.45, 0.3
_LIFT = math.exp(0.35)  # pairs a little rarer than chance still help to place a word


@dataclass(frozen=True)
class _View:
    """One of the tables that stand side by side. `share` is the length that each of its rows is given."""

    weighted: Weighted
    columns: Array
    """The feature that each of the table's columns becomes, or -1."""
    share: float


class Features:
    """The main table always comes first. NMF takes it alone, so that its dimensions are lists of contexts.

    No term is a feature, so that words lie where they would without terms.
    """

    def __init__(self, findings: Findings, main: Weighted, settings: Settings, job: Job) -> None:
        self.cuts, self.width = findings.counts.cuts, 0
        self._views: list[_View] = []
        self._positive_only = settings.reduce == "nmf"
        self.main_width = min(findings.counts.width, _MOST_CONTEXTS)
        self._add(main if self._positive_only else _lifted(main), np.arange(self.main_width), 1.0)
        is_term = findings.is_term
        if settings.reduce == "svd" and (near := findings.tables.get(NEAR)):
            of_words = np.flatnonzero(~is_term[np.arange(near.width) // (2 * NEAR_WINDOW)])
            self._add(_lifted(Weighted.ppmi(near, is_term, job)), of_words, _NEAR_SHARE)
        if settings.reduce == "svd" and (coordination := findings.tables.get(COORDINATION)):
            partners = coordination.map(partial(_partners, is_term), job)
            words = np.flatnonzero(~is_term)[:_MOST_PARTNERS]
            self._add(Weighted.ppmi(partners, is_term, job), words, _COORDINATION_SHARE)

    def _add(self, weighted: Weighted, chosen: Array, share: float) -> None:
        columns = np.full(weighted.counts.width, -1, np.int32)
        columns[chosen] = self.width + np.arange(len(chosen))
        self._views.append(_View(weighted, columns, share))
        self.width += len(chosen)

    def block(self, number: int, lengths: Array | None = None) -> SparseRows:
        """Return one block of rows. Each row may be scaled by an entry of `lengths`, and is empty where that is 0."""
        rows = slice(*self.cuts[number : number + 2])
        lengths = np.ones(rows.stop - rows.start, np.float32) if lengths is None else lengths
        parts = [view.weighted.weigh(view.weighted.counts.blocks[number].load(), rows) for view in self._views]
        if self._positive_only:
            parts[0].data.clip(0, np.inf, out=parts[0].data)
        sizes = [_count_kept(part, view.columns) for part, view in zip(parts, self._views, strict=True)]
        indptr = np.append(0, np.cumsum(sum(sizes) * (lengths > 0)))
        indices, data = np.empty(indptr[-1], index_type(self.width)), np.empty(indptr[-1], np.float32)
        joined = SparseRows(indptr, indices, data, self.width)
        cursors = indptr[:-1].copy()
        for part, view, part_sizes in zip(parts, self._views, sizes, strict=True):
            _copy_kept(part, view.columns, lengths * view.share, part_sizes * (lengths > 0), cursors, joined)
        return joined


def _partners(is_term: Array, matches: SparseRows) -> SparseRows:
    """Return how often each row is coordinated with each word, by any pattern."""
    partners = matches.merge_columns(matches.width // len(is_term))
    return partners.where(~is_term[partners.indices])


def _lifted(weighted: Weighted) -> Weighted:
    """Return the table with its PMI raised before it is clipped."""
    return replace(weighted, baseline=replace(weighted.baseline, shift=weighted.baseline.shift / _LIFT))


@kernel
def _count_kept(part: SparseRows, columns: Array) -> Array:
    """Return how many cells of each row become features and are not 0."""
    indptr, indices, data, _ = part
    lengths = np.zeros(len(indptr) - 1, np.int64)
    for row in range(len(lengths)):
        for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            lengths[row] += (columns[np.uint32(indices[cell])] >= 0) & (data[cell] != 0)
    return lengths


@vector_kernel
def _copy_kept(
    part: SparseRows, columns: Array, lengths: Array, sizes: Array, cursors: Array, joined: SparseRows
) -> None:
    """Copy each row's cells that are not 0 to its cursor in `joined`, as a vector of the given length."""
    indptr, indices, data, _ = part
    new_indices, new_data = joined.indices, joined.data
    for row in range(len(cursors)):
        start, end = np.uint64(cursors[row]), np.uint64(cursors[row] + sizes[row])
        at, cell, squares = start, np.uint64(indptr[row]), 0.0
        while at < end:  # a cell that is not kept is overwritten, since a branch here could not be predicted
            column = columns[np.uint32(indices[cell])]
            new_indices[at], new_data[at] = column, data[cell]
            at += np.uint64((column >= 0) & (data[cell] != 0))
            cell += np.uint64(1)
        for kept in range(start, end):
            squares += np.float64(new_data[kept]) ** 2
        scale = np.float32(lengths[row] / np.sqrt(squares))
        for kept in range(start, end):
            new_data[kept] *= scale
        cursors[row] = end
