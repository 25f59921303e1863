"""Finds the contexts that two rows share, which make up their sparse cosine.

One pair is compared in NumPy, so that a lookup loads no kernel and reads only two rows. A batch goes to a kernel.
"""

from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array, Integer, kernel
from wordcompany.numeric.ranking import admit, best, empty_heaps
from wordcompany.numeric.sparse_rows import RowMatrix, SparseRows, shared_places
from wordcompany.storage.stored_table import ByteCounts, unpack_counts


class Shared(NamedTuple):
    """The shared contexts of some pairs of rows. Each pair's list runs from the largest product down."""

    sizes: Array
    """How many contexts each pair shares, whether they are listed or not."""
    columns: Array
    """The listed contexts, by pair and rank."""
    products: Array
    """The product of the two weights, by pair and rank. One more rank holds the sum over the unlisted contexts."""
    counts: Array
    """The counts, by side, pair and rank. One more rank holds the sum over the unlisted contexts."""


class Cells(NamedTuple):
    """The stored cells of one row."""

    columns: Array
    weights: Array
    counts: Array


class _Workspace(NamedTuple):
    """The arrays that the kernels use again for each pair."""

    marks: Array
    """For each column, 1 plus its position in the second row, or 0. All are 0 between pairs."""
    cells: Array
    """The cells of the shared contexts, by side."""
    counts: Array
    """The counts in those cells, by side."""
    heap_products: Array
    heap_places: Array


def shared_by_pair(first: Cells, second: Cells, top: int) -> Shared:
    """List the `top` contexts with the largest product of weights, among those in which neither weight is 0."""
    in_first, in_second = shared_places(first.columns, first.weights, second.columns, second.weights)
    products = first.weights[in_first].astype(np.float64) * second.weights[in_second]
    counts = np.array([first.counts[in_first], second.counts[in_second]], np.int64)
    listed = best(products, top)

    def listed_and_rest(values: Array) -> Array:
        chosen = values[..., listed]
        rest = values.sum(axis=-1, keepdims=True) - chosen.sum(axis=-1, keepdims=True)
        return np.concatenate([chosen, rest], axis=-1)

    return Shared(
        sizes=np.array([len(products)]),
        columns=first.columns[in_first[listed]][None],
        products=listed_and_rest(products)[None],
        counts=listed_and_rest(counts)[:, None],
    )


def shared_by_pairs(weights: RowMatrix, counts: ByteCounts, pairs: Array, top: int) -> Shared:
    """Return what `shared_by_pair` would, for each pair of rows."""
    row_lengths = weights.indptr[pairs + 1] - weights.indptr[pairs]
    most_shared = row_lengths.min(axis=1).max(initial=0)
    top = max(min(top, most_shared), 1)
    found = Shared(
        sizes=np.zeros(len(pairs), np.int64),
        columns=np.zeros((len(pairs), top), np.int64),
        products=np.zeros((len(pairs), top + 1)),
        counts=np.zeros((2, len(pairs), top + 1), np.int64),
    )
    cells, cell_counts = np.empty((2, 2, most_shared + 1), np.int64)
    workspace = _Workspace(np.zeros(weights.width, np.int32), cells, cell_counts, *empty_heaps(top))
    _compare_pairs(SparseRows(*weights.arrays, weights.width), counts, pairs, workspace, found)
    return found


@kernel
def _compare_pairs(weights: SparseRows, counts: ByteCounts, pairs: Array, workspace: _Workspace, found: Shared) -> None:
    for pair in range(len(pairs)):
        size = _find_shared_cells(weights, pairs[pair, 0], pairs[pair, 1], workspace)
        found.sizes[pair] = size
        for side in range(2):
            found.counts[side, pair, -1] = unpack_counts(counts, workspace.cells[side, :size], workspace.counts[side])
        found.products[pair, -1] = _heap_best_products(weights.data, size, workspace)
        _list_heap(weights.indices, workspace, found, pair)


@kernel
def _find_shared_cells(weights: SparseRows, first_row: Integer, second_row: Integer, workspace: _Workspace) -> int:
    """Note each row's cells for the columns in which neither weight is 0, and return the number of those columns."""
    indptr, indices, data = weights.indptr, weights.indices, weights.data
    marks, cells = workspace.marks, workspace.cells
    second_start, second_end = indptr[second_row], indptr[second_row + 1]
    for cell in range(np.uint64(second_start), np.uint64(second_end)):
        marks[np.uint32(indices[cell])] = (np.int64(cell) - second_start + 1) * (data[cell] != 0)
    size = np.uint64(0)
    for cell in range(np.uint64(indptr[first_row]), np.uint64(indptr[first_row + 1])):
        # A cell that is not shared is overwritten by the next, since a branch here could not be predicted.
        mark = marks[np.uint32(indices[cell])]
        cells[0, size], cells[1, size] = cell, second_start + mark - 1
        size += np.uint64((mark != 0) & (data[cell] != 0))
    for cell in range(np.uint64(second_start), np.uint64(second_end)):
        marks[np.uint32(indices[cell])] = 0
    return int(np.int64(size))


@kernel
def _heap_best_products(weights: Array, size: int, workspace: _Workspace) -> float:
    """Fill the heap with the shared contexts that have the largest products, and return the sum of all products."""
    cells, heap_products, heap_places = workspace.cells, workspace.heap_products, workspace.heap_places
    heap_products[:], heap_places[:] = -np.inf, -1
    total = 0.0
    for place in range(size):
        product = np.float64(weights[np.uint64(cells[0, place])]) * weights[np.uint64(cells[1, place])]
        total += product
        if product > heap_products[0]:
            admit(heap_products, heap_places, product, place)
    return total


@kernel
def _list_heap(indices: Array, workspace: _Workspace, found: Shared, pair: int) -> None:
    """Move the heap's contexts to a pair's list, and take each off the sums at the end of the list."""
    for rank in range(len(workspace.heap_places) - 1, -1, -1):  # the heap gives up its worst first
        product, place = workspace.heap_products[0], workspace.heap_places[0]
        if place >= 0:
            found.columns[pair, rank] = indices[workspace.cells[0, place]]
            found.products[pair, rank] = product
            found.products[pair, -1] -= product
            for side in range(2):
                found.counts[side, pair, rank] = workspace.counts[side, place]
                found.counts[side, pair, -1] -= workspace.counts[side, place]
        admit(workspace.heap_products, workspace.heap_places, np.inf, -1)
