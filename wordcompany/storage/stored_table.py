"""Reads a model's large tables, which are checked and unpacked only as far as they are read."""

from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from wordcompany.numeric.kernel import Array, Integer, kernel
from wordcompany.numeric.sparse_rows import RowMatrix

LARGEST_BYTE = 255


class Values(Protocol):
    """This is an array in the file, any slice of which is safe to use."""

    def __len__(self) -> int: ...

    def __getitem__(self, cells: slice, /) -> Array: ...


class ByteCounts(NamedTuple):
    """These counts take one byte each. The few that need more read LARGEST_BYTE there, and are listed apart."""

    small: Array
    large_cells: Array
    """These are the cells of the large counts, in order."""
    large: Array

    @classmethod
    def plain(cls, counts: Array) -> ByteCounts:
        """Wrap counts that are wide enough to need no list, so that the same kernels read them."""
        return cls(counts, np.empty(0, np.int64), counts[:0])


@kernel
def unpack_counts(counts: ByteCounts, cells: Array, into: Array) -> Integer:
    """Copy out the full counts of some cells, which must be in order, and return their sum.

    It takes many cells at once, because a call for each cell took ten times as long.
    """
    small, large_cells, large = counts
    next_large, total = np.searchsorted(large_cells, cells[0]) if len(cells) else 0, 0
    for place in range(len(cells)):
        count: Integer = np.int64(small[np.uint64(cells[place])])
        if count == LARGEST_BYTE:
            while next_large < len(large) and large_cells[next_large] < cells[place]:
                next_large += 1
            if next_large < len(large) and large_cells[next_large] == cells[place]:
                count = np.int64(large[next_large])
        into[place] = count
        total += count
    return total


class UnpackedCounts:
    """Slicing this gives the full counts of a run of cells. It uses no kernel, so that a lookup loads none."""

    def __init__(self, packed: ByteCounts) -> None:
        self.packed = packed

    def __len__(self) -> int:
        return len(self.packed.small)

    def __getitem__(self, cells: slice) -> Array:
        small, large_cells, large = self.packed
        start, end, _ = cells.indices(len(small))
        counts = small[cells].astype(large.dtype)
        first, last = large_cells.searchsorted((start, end))
        if first < last:
            counts[large_cells[first:last] - start] = large[first:last]
        return counts


class StoredTable(RowMatrix):
    """This table reads only what `row`, `rows` and `cells` return. `indices` and `data` read all of it."""

    def __init__(self, indptr: Array, columns: Values, values: Values, width: int) -> None:
        self._indptr, self._columns, self._values, self._width = indptr, columns, values, width

    def with_values(self, values: Values) -> StoredTable:
        return StoredTable(self._indptr, self._columns, values, self._width)

    @property
    def indptr(self) -> Array:
        return self._indptr

    @property
    def width(self) -> int:
        return self._width

    @cached_property
    def indices(self) -> Array:
        return self._columns[:]

    @cached_property
    def data(self) -> Array:
        return self._values[:]

    def _stretch(self, start: int, end: int) -> tuple[Array, Array]:
        return self._columns[start:end], self._values[start:end]

    @property
    def packed(self) -> ByteCounts:
        """Return the counts as `unpack_counts` reads them, with none unpacked."""
        return self._values.packed if isinstance(self._values, UnpackedCounts) else ByteCounts.plain(self.data)
