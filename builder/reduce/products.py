"""Products of a tall sparse matrix, given as blocks of rows, with a thin dense one.

They are bound by memory traffic. So the dense matrix is cut into tiles of columns that fit the cache, and rounded
to the upper half of each float32, which is still finer than the 8 bits that a model stores. Each task owns one
tile of the result, so sums are taken in the same order at any number of workers.
"""

from collections.abc import Callable, Sequence

import numpy as np

from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.scratch import Stored
from wordcompany.numeric.instructions import HALF_TILE, TILE, add_tile_rows, aligned
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.numeric.sparse_rows import SparseRows, index_type


class BlockMatrix:
    """The sparse matrix A. Each block is also kept transposed, so that either product sums a row in registers."""

    def __init__(self, blocks: Sequence[Stored[SparseRows]], job: Job) -> None:
        def transpose(stored: Stored[SparseRows]) -> tuple[int, int, Stored[SparseRows]]:
            block = stored.load()
            return block.height, block.width, job.scratch.put(_transposed(block))

        self._blocks, self._job = blocks, job
        heights, widths, transposed = zip(*job.map(transpose, blocks), strict=True)
        self._transposed_blocks: Sequence[Stored[SparseRows]] = transposed
        self._firsts = np.cumsum([0, *heights[:-1]]).tolist()
        self.height, self.width = sum(heights), widths[0]

    def map(self, change: Callable[[SparseRows], SparseRows]) -> BlockMatrix:
        blocks = self._job.map(lambda stored: self._job.scratch.put(change(stored.load())), self._blocks)
        return BlockMatrix(list(blocks), self._job)

    def times(self, matrix: Array) -> Array:
        """Return A X."""
        return self._by_tile(self._times, matrix, self.height)

    def transposed_times(self, matrix: Array) -> Array:
        """Return A' X."""
        return self._by_tile(self._transposed_times, matrix, self.width)

    def gram_times(self, matrix: Array) -> Array:
        """Return A A' X."""
        return self._by_tile(lambda tile: self._times(_tile(self._transposed_times(tile))), matrix, self.height)

    def _by_tile(self, product: Callable[[Array], Array], matrix: Array, height: int) -> Array:
        result = np.empty((height, matrix.shape[1]), np.float32)

        def fill(first: int) -> None:
            columns = result[:, first : first + TILE]
            columns[:] = product(_tile(matrix[:, first : first + TILE]))[:, : columns.shape[1]]

        list(self._job.map(fill, range(0, matrix.shape[1], TILE)))
        return result

    def _times(self, tile: Array) -> Array:
        result = np.zeros((self.height, TILE), np.float32)
        for first, stored in zip(self._firsts, self._blocks, strict=True):
            _add_products(stored.load(), tile, result[first:], 0)
        return result

    def _transposed_times(self, tile: Array) -> Array:
        result = np.zeros((self.width, TILE), np.float32)
        for first, stored in zip(self._firsts, self._transposed_blocks, strict=True):
            _add_products(stored.load(), tile[first:], result, 0)
        return result


class TiledMatrix:
    """A dense matrix X, cut into tiles once so that many blocks can be multiplied by it."""

    def __init__(self, matrix: Array) -> None:
        self.width = matrix.shape[1]
        self._tiles = [_tile(matrix[:, first : first + TILE]) for first in range(0, self.width, TILE)]

    def product_with(self, block: SparseRows) -> Array:
        """Return A X for one block of A."""
        result = np.zeros((block.height, len(self._tiles) * TILE), np.float32)
        for number, tile in enumerate(self._tiles):
            _add_products(block, tile, result, number * TILE)
        return result[:, : self.width]

    def rows(self, rows: Array) -> Array:
        """Return some rows of X, as rounded in the tiles."""
        ones = np.ones(len(rows), np.float32)
        height = len(self._tiles[0])
        return self.product_with(SparseRows(np.arange(len(rows) + 1), rows.astype(index_type(height)), ones, height))


def _tile(columns: Array) -> Array:
    """Pack up to `TILE` columns of float32 as `add_tile_rows` reads them."""
    bits = np.zeros((len(columns), TILE), np.uint32)
    np.add(columns.view(np.uint32), 0x8000, out=bits[:, : columns.shape[1]])  # to round, and not cut off
    tile = aligned((len(columns), HALF_TILE), np.uint32)
    np.right_shift(bits[:, :HALF_TILE], 16, out=tile)
    bits &= 0xFFFF0000
    tile |= bits[:, HALF_TILE:]
    return tile


def _transposed(block: SparseRows) -> SparseRows:
    indptr = np.append(0, np.cumsum(np.bincount(block.indices, minlength=block.width)))
    indices, data = np.empty(len(block.data), index_type(block.height)), np.empty_like(block.data)
    transposed = SparseRows(indptr, indices, data, block.height)
    _transpose(block, transposed)
    return transposed


@kernel
def _transpose(block: SparseRows, transposed: SparseRows) -> None:
    """Fill in the cells of `transposed`, whose `indptr` is already right."""
    indptr, indices, data, _ = block
    cursors = transposed.indptr[:-1].copy()
    for row in range(len(indptr) - 1):
        for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            at = np.uint64(cursors[indices[cell]])
            transposed.indices[at], transposed.data[at] = row, data[cell]
            cursors[indices[cell]] += 1


@kernel
def _add_products(block: SparseRows, tile: Array, result: Array, column: int) -> None:
    """Add the product of a block and a tile to `result`, from a column on."""
    indptr, indices, data, _ = block
    for row in range(len(indptr) - 1):
        if indptr[row] < indptr[row + 1]:
            add_tile_rows(indices, data, indptr[row], indptr[row + 1], tile, result, row * result.shape[1] + column)
