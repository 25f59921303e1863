"""Totals and content scores, from the unpruned counts."""

from collections.abc import Iterator

import numpy as np

from wordcompany.builder.runtime.block_table import Table
from wordcompany.builder.runtime.job import Job
from wordcompany.errors import InputError
from wordcompany.numeric.divergence import chance_divergence
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.numeric.sparse_rows import SparseRows
from wordcompany.storage.members import Member, matrix

_SMALL_COUNT_LOGS = np.log(np.arange(1024).clip(1))


def score_content(counts: Table, job: Job, is_term: Array | None = None) -> dict[Member, Array]:
    """Return the totals and content scores. Terms are scored against the words' totals, and add nothing to them."""
    is_term = np.zeros(counts.cuts[-1], np.bool_) if is_term is None else is_term
    word_totals, context_totals = totals(counts, is_term, job)
    total = int(context_totals.sum())
    if not total:
        raise InputError("no word has a context: check --boundary, --min-count and --stopwords")
    logs = np.log(context_totals.clip(1) / total)

    def log_sums(block: SparseRows, rows: slice) -> tuple[Array, Array]:
        return _log_sums(block, is_term[rows], logs, _SMALL_COUNT_LOGS)

    by_row, by_column = _gathered(counts.each(log_sums, job))
    sizes = word_totals.clip(1)
    divergences = (by_row / sizes - np.log(sizes)).clip(0)
    excesses = divergences.copy()
    for kind in filter(np.any, (~is_term, is_term)):  # apart, so that no term moves the words' interpolation
        excesses[kind] -= chance_divergence(sizes[kind].max(), context_totals / total)(sizes[kind])
    return {
        matrix.WORD_TOTALS: word_totals,
        matrix.CONTEXT_TOTALS: context_totals,
        matrix.CONTEXT_ENTROPIES: (np.log(context_totals.clip(1)) - by_column / context_totals.clip(1)).clip(0),
        matrix.SELF_INFORMATION: np.log(total / sizes),
        matrix.KL_DIVERGENCE: divergences,
        matrix.KL_EXCESS: excesses,
    }


def totals(counts: Table, is_term: Array, job: Job) -> tuple[Array, Array]:
    """Return the sum of each row, and of each column over the rows that are no term."""
    return _gathered(counts.each(lambda block, rows: _sums(block, is_term[rows]), job))


def _gathered(sums_of_blocks: Iterator[tuple[Array, Array]]) -> tuple[Array, Array]:
    first_rows, by_column = next(sums_of_blocks)
    by_row = [first_rows]
    for rows, columns in sums_of_blocks:
        by_row.append(rows)
        by_column += columns
    return np.concatenate(by_row), by_column


@kernel
def _sums(block: SparseRows, is_term: Array) -> tuple[Array, Array]:
    indptr, indices, counts, width = block
    rows, columns = np.zeros(len(indptr) - 1, np.int64), np.zeros(width, np.int64)
    for row in range(len(rows)):
        total, is_word = np.int64(0), np.int64(not is_term[row])
        for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            total += np.int64(counts[cell])
            columns[np.uint32(indices[cell])] += is_word * np.int64(counts[cell])
        rows[row] = total
    return rows, columns


@kernel
def _log_sums(block: SparseRows, is_term: Array, logs: Array, small_logs: Array) -> tuple[Array, Array]:
    """Return the sum over each row of n(t,c) ln(n(t,c) / p(c)), and over each column of n(t,c) ln n(t,c)."""
    indptr, indices, counts, _ = block
    sums, columns = np.zeros(len(indptr) - 1), np.zeros(len(logs))
    for row in range(len(sums)):
        total, is_word = 0.0, np.float64(not is_term[row])
        for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            count = counts[cell]
            log_count = small_logs[count] if count < len(small_logs) else np.log(np.float64(count))
            total += count * (log_count - logs[np.uint32(indices[cell])])
            columns[np.uint32(indices[cell])] += is_word * count * log_count
        sums[row] = total
    return sums, columns
