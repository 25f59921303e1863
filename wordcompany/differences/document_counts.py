"""How often each document uses each word. The table is made from the text's index when it is first needed."""

import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordcompany.concordance.stored_text import StoredText
from wordcompany.documents import Documents
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array, kernel

_USES_PER_BLOCK = 1 << 20  # a query can be interrupted between blocks; a judgement, not tuned
_LARGE = 255  # a count takes a byte, and one of this size or more stands in a list of its own


class Sums(NamedTuple):
    """Sums over documents, where x is a word's count in one. Each is a table of side by word."""

    counts: Array
    squares: Array
    sized: Array
    """The sum of x times the document's tokens."""
    documents: Array
    """The number of documents in which x is not 0."""


class _Block(NamedTuple):
    """The cells of some words, one word after another."""

    ends: Array
    documents: Array
    counts: Array
    large_counts: Array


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
        signed_sizes = self._documents.tokens * (first.astype(np.int64) - second)
        by_block = [_sums(block, signed_sizes) for block in self._each_block()]
        return Sums(*np.concatenate(by_block, axis=2).astype(np.float64))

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
        return _Block(ends, documents.copy(), counts.clip(max=_LARGE).astype(np.uint8), counts[counts >= _LARGE])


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


@kernel
def _sums(block: _Block, signed_sizes: Array) -> Array:
    """Return the four `Sums` of a block. Multiplying by a flag takes no branch, which could not be predicted."""
    ends, documents, counts, large_counts = block
    sums = np.empty((4, 2, len(ends)), np.int64)
    start = large = 0
    for word, end in enumerate(ends):
        counts1 = squares1 = sized1 = documents1 = counts2 = squares2 = sized2 = documents2 = 0
        for cell in range(np.uint64(start), np.uint64(end)):
            count, size = np.int64(counts[cell]), signed_sizes[documents[cell]]
            if count == _LARGE:
                count, large = large_counts[large], large + 1
            first, second = count * (size > 0), count * (size < 0)
            counts1, squares1, sized1 = counts1 + first, squares1 + first * count, sized1 + first * size
            counts2, squares2, sized2 = counts2 + second, squares2 + second * count, sized2 - second * size
            documents1, documents2 = documents1 + (size > 0), documents2 + (size < 0)
        sums[:, 0, word] = counts1, squares1, sized1, documents1
        sums[:, 1, word] = counts2, squares2, sized2, documents2
        start = end
    return sums
