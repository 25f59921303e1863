"""A table of counts, kept as blocks of rows so that it never has to be in memory whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.scratch import Stored
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.sparse_rows import RowMatrix, SparseRows, index_type

_BLOCK_CELLS = 1 << 21  # a judgement, not tuned
_MOST_WAITING_PAIRS = 1 << 26  # however large the budget is; a judgement, not tuned
_BYTES_PER_PAIR = 80  # an estimate: a key, its copies while its block is counted, and room for the rest of the build


@dataclass(frozen=True)
class Table:
    """Holds a table as blocks of rows, which begin at `cuts`. All the tables of a build are cut at the same rows."""

    blocks: Sequence[Stored[SparseRows]]
    cuts: Sequence[int]
    width: int

    @classmethod
    def of(cls, rows: RowMatrix, cuts: Sequence[int]) -> Table:
        return cls([Stored(partial(rows.rows, first, last)) for first, last in pairwise(cuts)], cuts, rows.width)

    def __iter__(self) -> Iterator[SparseRows]:
        return (block.load() for block in self.blocks)

    def each[Outcome](self, function: Callable[[SparseRows, slice], Outcome], job: Job) -> Iterator[Outcome]:
        """Apply a function to every block and the rows that it covers."""
        tasks = zip(self.blocks, pairwise(self.cuts), strict=True)
        return job.map(lambda task: function(task[0].load(), slice(*task[1])), tasks)

    def map(self, change: Callable[[SparseRows], SparseRows], job: Job) -> Table:
        blocks = list(self.each(lambda block, _: job.scratch.put(change(block)), job))
        return Table(blocks, self.cuts, blocks[0].load().width)

    def kept(self, job: Job) -> Table:
        """Copy the table into the job's scratch space, where it counts against the budget."""
        return self.map(lambda block: block, job)


def cut_rows(costs: Array) -> list[int]:
    """Return the rows at which to cut a table into blocks of about equal cost, measured in cells."""
    blocks = np.cumsum(costs) // _BLOCK_CELLS
    return [0, *(np.flatnonzero(np.diff(blocks)) + 1).tolist(), len(costs)]


def add_tables(tables: Sequence[Table], dtype: type, job: Job) -> Table:
    """Add up the tables counted from parts of a corpus, with one spilled block open at a time."""
    first = tables[0]
    if len(tables) == 1:
        return first
    sums = job.spread(partial(_add_blocks, dtype), zip(*(table.blocks for table in tables), strict=True))
    blocks = [job.scratch.put(block) for block in job.progress("Merging", sums, first.blocks)]
    return Table(blocks, first.cuts, first.width)


def _add_blocks(dtype: type, blocks: Sequence[Stored[SparseRows]]) -> SparseRows:
    total = blocks[0].load().to_scipy(dtype)
    for block in blocks[1:]:
        total = total + block.load().to_scipy(dtype)
    return SparseRows.from_scipy(total.copy())  # a sum keeps room for the cells of both terms


def pair_keys(rows: Array, columns: Array) -> Array:
    return np.asarray(rows.astype(np.int64) << 32 | columns)


def count_pairs(batches: Iterable[Array], cuts: Sequence[int], width: int, job: Job) -> Table:
    """Count batches of keys made by `pair_keys` into a table. Each batch is sorted in place."""
    bounds = np.array(cuts, np.int64) << 32

    def split(batch: Array) -> list[Array]:
        batch.sort()
        return np.split(batch, batch.searchsorted(bounds[1:-1]))

    def count_block(task: tuple[tuple[int, int], Sequence[Array]]) -> Stored[SparseRows]:
        (first, last), pieces = task
        keys = np.concatenate(pieces)
        keys.sort()
        is_new_key = np.append(True, keys[1:] != keys[:-1])[: len(keys)]
        starts = np.flatnonzero(is_new_key)
        cells, counts = keys[starts], np.diff(starts, append=len(keys)).astype(np.uint32)
        indptr = cells.searchsorted(np.arange(first, last + 1) << 32)
        return job.scratch.put(SparseRows(indptr, (cells & 0xFFFFFFFF).astype(index_type(width)), counts, width))

    def tabulate(split_batches: list[list[Array]]) -> Table:
        by_block = zip(*split_batches, split(np.empty(0, np.int64)), strict=True)
        return Table(list(job.map(count_block, zip(pairwise(cuts), by_block, strict=True))), cuts, width)

    tables, waiting, size = [], [], 0
    for pieces in job.map(split, batches):
        waiting.append(pieces)
        size += sum(map(len, pieces))
        if size > min(job.memory // _BYTES_PER_PAIR, _MOST_WAITING_PAIRS):
            tables.append(tabulate(waiting))
            waiting, size = [], 0
    return add_tables([*tables, tabulate(waiting)], np.uint64, job)
