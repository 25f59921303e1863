"""How often each document uses each word. The table is made from the text's index when it is first needed."""

import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordcompany.concordance.stored_text import StoredText
from wordcompany.documents import Documents
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array, kernel, vector_kernel

_USES_PER_BLOCK = 1 << 20  # a query can be interrupted between blocks; a judgement, not tuned
_LARGEST_BYTE = 255


class Sums(NamedTuple):
    """Sums over documents, where x is a word's count in one. Each is a table of side by word."""

    counts: Array
    squares: Array
    sized: Array
    """The sum of x times the document's tokens."""
    documents: Array
    """The number of documents in which x is not 0."""


class _Cells(NamedTuple):
    """Cells of the table, one word after another."""

    ends: Array
    documents: Array
    counts: Array


class _Block(NamedTuple):
    """The cells of some words. The few whose counts do not fit in a byte stand apart."""

    small: _Cells
    large: _Cells


class DocumentCounts:
    """A table of some rows by document, which takes five bytes for each cell that is not 0."""

    def __init__(self, text: StoredText, documents: Documents, rows: Array) -> None:
        self.rows, self._text, self._documents = rows, text, documents
        block_of_row = np.cumsum(text.use_counts[rows]) // _USES_PER_BLOCK
        self._rows_of_blocks = np.split(rows, np.flatnonzero(np.diff(block_of_row)) + 1)
        self._blocks: list[_Block] = []
        self._making = threading.Lock()

    def sums(self, first: Array, second: Array) -> Sums:
        """Return the sums over two masks of documents."""
        # The sign gives the side, so that the kernel reads one number for each document.
        signed_sizes = np.multiply(self._documents.tokens, first.view(np.int8) - second, dtype=float)
        by_block = [_sums(small, signed_sizes) + _sums(large, signed_sizes) for small, large in self._each_block()]
        return Sums(*np.concatenate(by_block, axis=2))

    def _each_block(self) -> Iterator[_Block]:
        """Yield the blocks. Those that an interrupted query made are kept for the next one."""
        for number, rows in enumerate(self._rows_of_blocks):
            checkpoint()
            with self._making:
                if number == len(self._blocks):
                    self._blocks.append(self._block_of(rows))
            yield self._blocks[number]

    def _block_of(self, rows: Array) -> _Block:
        places = np.concatenate([np.empty(0, np.int64), *(self._text.uses(row).all() for row in rows.tolist())])
        ends, documents, counts = _runs(self._documents.of_places(places), np.cumsum(self._text.use_counts[rows]))
        is_large = counts > _LARGEST_BYTE
        large_ends = np.flatnonzero(is_large).searchsorted(ends)
        small = _Cells(ends - large_ends, documents[~is_large], counts[~is_large].astype(np.uint8))
        return _Block(small, _Cells(large_ends, documents[is_large], counts[is_large]))


@kernel
def _runs(documents: Array, word_ends: Array) -> tuple[Array, Array, Array]:
    """Turn the document of each use, word after word, into each word's end and each cell's document and count."""
    ends = np.empty(len(word_ends), np.int64)
    cell_documents, counts = np.empty(len(documents), np.uint32), np.zeros(len(documents), np.int64)
    start = cells = 0
    for word, end in enumerate(word_ends):
        for use in range(start, end):
            cells += use == start or documents[use] != documents[use - 1]
            cell_documents[cells - 1] = documents[use]
            counts[cells - 1] += 1
        ends[word], start = cells, end
    return ends, cell_documents[:cells], counts[:cells]


@vector_kernel
def _sums(cells: _Cells, signed_sizes: Array) -> Array:
    """Return the four `Sums` of some cells. They are whole numbers, so the order of adding makes no difference."""
    ends, documents, counts = cells
    sums = np.empty((4, 2, len(ends)))
    start = 0
    for word, end in enumerate(ends):
        counts1 = squares1 = sized1 = documents1 = counts2 = squares2 = sized2 = documents2 = 0.0
        for cell in range(np.uint64(start), np.uint64(end)):
            count, size = np.float64(counts[cell]), signed_sizes[documents[cell]]
            in_first, in_second = np.float64(size > 0), np.float64(size < 0)
            first, second = count * in_first, count * in_second
            counts1, squares1, sized1 = counts1 + first, squares1 + first * count, sized1 + first * size
            counts2, squares2, sized2 = counts2 + second, squares2 + second * count, sized2 - second * size
            documents1, documents2 = documents1 + in_first, documents2 + in_second
        sums[:, 0, word] = counts1, squares1, sized1, documents1
        sums[:, 1, word] = counts2, squares2, sized2, documents2
        start = end
    return sums
