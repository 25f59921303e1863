"""Reads a model's large tables, which are checked and unpacked only as far as they are read."""

from functools import cached_property
from typing import Protocol

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.numeric.sparse_rows import RowMatrix

LARGEST_BYTE = 255


class Values(Protocol):
    """This is an array in the file, any slice of which is safe to use."""

    def __len__(self) -> int: ...

    def __getitem__(self, cells: slice, /) -> Array: ...


class ByteCounts:
    """Counts of one byte each. The few that are too large for that are listed apart, in order of cell."""

    def __init__(self, small: Array, large_cells: Array, large: Array) -> None:
        self._small, self.large_cells, self._large = small, large_cells, large

    @classmethod
    def plain(cls, counts: Array) -> ByteCounts:
        """Counts that are wide enough to need no list."""
        return cls(counts, np.empty(0, np.int64), counts[:0])

    @property
    def arrays(self) -> tuple[Array, Array, Array]:
        return self._small, self.large_cells, self._large

    def __len__(self) -> int:
        return len(self._small)

    def __getitem__(self, cells: slice) -> Array:
        start, end, _ = cells.indices(len(self))
        counts = self._small[cells].astype(self._large.dtype)
        first, last = self.large_cells.searchsorted((start, end))
        if first < last:
            counts[self.large_cells[first:last] - start] = self._large[first:last]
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
        """The counts for a kernel, with none unpacked."""
        return self._values if isinstance(self._values, ByteCounts) else ByteCounts.plain(self.data)
