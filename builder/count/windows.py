"""Counts the contexts within a window of every word, one memory-sized segment of the corpus at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wordcompany.builder.count import window_kernels as kernels
from wordcompany.builder.count.window_kernels import BREAK, SKIP, IndexedStream
from wordcompany.builder.read.corpus import Corpus, Part
from wordcompany.builder.runtime.block_table import Table, add_tables
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.scratch import Stored
from wordcompany.builder.words.lexicon import Lexicon
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.sparse_rows import SparseRows, index_type
from wordcompany.text.tokeniser import BOUNDARIES, FIRST_TOKEN

_BYTES_PER_TOKEN = 28  # eight for the stream and the places, which get under a third of the budget
_LONGEST_SEGMENT = 125 * 10**6  # so that a place fits in 32 bits


@dataclass(frozen=True)
class Window:
    """Says which tokens count as the contexts of which rows, and how far away."""

    roles: Array
    """For each type, its row (one past the last if it has none) and what it puts in the stream."""
    frequencies: Array
    size: int
    marked: bool
    """Whether columns go by the context's row, with one for each position: first those on the left, nearest first."""
    width: int

    @classmethod
    def over(
        cls, lexicon: Lexicon, contexts: Array, skipped: Array, boundary: str, size: int, marked: bool = False
    ) -> Window:
        """Make a window whose columns are the words in `contexts`. The types marked in `skipped` take no place."""
        stride = 2 * size if marked else 1
        firsts = (lexicon.rows[contexts] if marked else np.arange(len(contexts))) * stride
        frequencies, width = lexicon.row_frequencies, int(firsts.max()) + stride
        columns = np.full(len(lexicon.words), width)
        columns[contexts] = firsts
        rows = lexicon.by_type(lexicon.rows)
        roles = np.empty((len(rows), 2), np.uint32)
        roles[:, 0] = np.where(rows < 0, len(frequencies), rows)
        roles[:, 1] = lexicon.by_type(columns, width)
        roles[skipped, 1] = roles[:FIRST_TOKEN, 1] = SKIP
        roles[: BOUNDARIES[boundary] + 1, 1] = BREAK
        return cls(roles, frequencies, size, marked, width)

    @property
    def count_type(self) -> type:
        return np.uint32 if int(self.frequencies[0]) * 2 * self.size < 2**32 else np.uint64


class _Segment(NamedTuple):
    """Some parts of the corpus. `before` and `after` continue their stream, so that no pair is lost at either end."""

    before: Array
    parts: Sequence[Stored[Part]]
    after: Array


def count_windows(corpus: Corpus, window: Window, cuts: Sequence[int], job: Job) -> Table:
    count = partial(_count_segment, window, cuts)
    tables = job.count_segments(count, _segments(corpus, window, job), keep=lambda table: table.kept(job))
    return add_tables(tables, window.count_type, job)


def _segments(corpus: Corpus, window: Window, job: Job) -> Iterator[_Segment]:
    ends = np.cumsum(corpus.lengths)
    room = min(job.memory // _BYTES_PER_TOKEN, _LONGEST_SEGMENT, ends[-1]) // job.segments_at_once
    numbers = (ends - 1) * -(-ends[-1] // max(room, 1)) // ends[-1]
    for first, last in pairwise([0, *(np.flatnonzero(np.diff(numbers)) + 1).tolist(), len(ends)]):
        before = _margin((part.load().ids[::-1] for part in reversed(corpus.parts[:first])), window)
        after = _margin((part.load().ids for part in corpus.parts[last:]), window)
        yield _Segment(before[::-1], corpus.parts[first:last], after)


def _margin(stretches: Iterable[Array], window: Window) -> Array:
    """Return the first entries of the stream that some ids make: one window of them, and then a break."""
    margin = np.empty(0, np.uint32)
    for ids in stretches:
        columns = window.roles[ids, 1]
        margin = np.append(margin, columns[columns != SKIP][: window.size])
        if len(margin) >= window.size:
            break
    return np.append(margin, BREAK)


def _count_segment(window: Window, cuts: Sequence[int], segment: _Segment, job: Job) -> Table:
    indexed = _index(window, segment, job)

    def count(rows: tuple[int, int]) -> Stored[SparseRows]:
        first, last = rows
        starts = indexed.starts[first : last + 1]
        room = int(np.minimum(np.diff(starts) * 2 * window.size, window.width).sum()) + 1
        indptr = np.zeros(len(starts), np.int64)
        indices = np.empty(room, index_type(window.width))
        counts: Array = np.empty(room, window.count_type)
        block = SparseRows(indptr, indices, counts, window.width)
        kernels.count_rows(indexed._replace(starts=starts), window.size, window.marked, block)
        cells = slice(indptr[-1])
        return job.scratch.put(SparseRows(indptr, indices[cells].copy(), counts[cells].copy(), window.width))

    blocks = job.progress("Counting", job.map(count, pairwise(cuts)), cuts[1:])
    return Table(list(blocks), cuts, window.width)


def _index(window: Window, segment: _Segment, job: Job) -> IndexedStream:
    """Write a segment's stream, and sort the places in it by row, with a counting sort."""
    edges = np.linspace(0, len(segment.parts), job.workers + 1).round().astype(int)
    shares = [segment.parts[first:last] for first, last in pairwise(edges)]
    occurrences = np.zeros((len(shares), len(window.frequencies) + 1), np.uint32)

    def measure(share: int) -> int:
        parts = (stored.load() for stored in shares[share])
        return sum(kernels.count_uses(part.ids, part.terms, window.roles, occurrences[share]) for part in parts)

    offsets = np.cumsum([len(segment.before), *job.map(measure, range(len(shares)))]).tolist()
    starts = np.append(0, np.cumsum(occurrences.sum(axis=0, dtype=np.int64)[:-1]))
    cursors = (starts + np.cumsum(occurrences, axis=0, dtype=np.int64) - occurrences).astype(np.uint32)
    stream = np.empty(offsets[-1] + len(segment.after), np.uint32)
    stream[: offsets[0]], stream[offsets[-1] :] = segment.before, segment.after
    place_type = np.uint32 if len(stream) << kernels.SPAN_BITS < 2**32 else np.uint64
    places: Array = np.empty(starts[-1] + kernels.LOOK_AHEAD, place_type)

    def place(share: int) -> None:
        at = offsets[share]
        for part in (stored.load() for stored in shares[share]):
            at = kernels.file_uses(part.ids, part.terms, window.roles, stream, at, cursors[share], places)

    list(job.map(place, range(len(shares))))
    return IndexedStream(stream, places, starts)
