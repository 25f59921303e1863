"""The whole corpus as one stream of ids, kept in parts that end where sentences do."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from wordcompany.builder.read.blocks import Chunk
from wordcompany.builder.read.provenance import Provenance, Trace, TracedChunk
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.scratch import Stored
from wordcompany.errors import InputError
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.text.string_table import StringTable, pack_strings, pick_strings
from wordcompany.text.tokeniser import FIRST_TOKEN, LINE, PARAGRAPH, Tokens

FIRST_READING_MARK = ord("!")
# What a distinct token costs in all the tables that are made from it, beside its text. Both are estimates.
_BYTES_PER_TYPE = 200
_COPIES_OF_TEXT = 8
_LONGEST_SENTENCE = 1 << 19  # in tokens, a judgement; text with no boundary for longer is cut where its chunk ends


class Part(NamedTuple):
    ids: Array
    heads: Array | None
    relations: Array | None
    terms: Array = np.empty((0, 4), np.int32)
    """Each use of a term of several words: its start, end, head and row, in order of start."""
    gaps: Array | None = None
    """With --examples, the number of the spacing after each token."""


@dataclass(frozen=True)
class Corpus:
    """Holds the stream of ids and the types that they stand for. A type is a token in one reading, so several may be
    spelled alike.
    """

    parts: list[Stored[Part]]
    lengths: list[int]
    types: Array
    """The spelling of each id, packed."""
    frequencies: Array
    readings: Array | None
    """The number of each type's reading, if readings were told apart."""
    tagged: bool
    parsed: bool
    provenance: Provenance
    """The documents and spacing of the text. It is empty without --examples."""


class Marker(Protocol):
    """Tells the readings of tokens apart, and ends each type with a byte that numbers its reading."""

    def __call__(self, tokens: Tokens) -> Tokens: ...

    def marks(self, tagged: bool) -> bool: ...


def gather(
    chunks: Iterable[Chunk], marker: Marker, job: Job, *, holds_gil: bool = False, kept: Sequence[str] = ()
) -> Corpus:
    """Run the chunks, and give their tokens ids that hold across the corpus. `kept` is what --keep-fields asks for."""
    types, parts, lengths, parsed = _Types(kept, job), [], [], False
    results = job.progress("Reading", job.spread(partial(_run, marker), chunks, holds_gil=holds_gil))
    for part, was_cut in _at_boundaries(types.number(*result) for result in results):
        if was_cut and marker.marks(types.tagged):  # so that no reading depends on where a chunk ended
            read_again = types.number(*_run(marker, partial(types.take_back, part.ids)))
            part = part._replace(ids=read_again.ids)
        parsed |= part.heads is not None
        parts.append(job.scratch.put(part))
        lengths.append(len(part.ids))
    types.provenance.require_fields()
    spellings, readings = types.table.lines(), None
    if marker.marks(types.tagged):
        spellings, readings = _without_marks(spellings)
    frequencies = types.frequencies[: types.table.size]
    return Corpus(parts, lengths, spellings, frequencies, readings, types.tagged, parsed, types.provenance)


class _Types:
    def __init__(self, kept: Sequence[str], job: Job) -> None:
        self.table, self.frequencies = StringTable(reserved=FIRST_TOKEN), np.zeros(FIRST_TOKEN, np.int64)
        self.provenance = Provenance(kept, job)
        self._job, self._tagged_flags = job, set[bool]()

    @property
    def tagged(self) -> bool:
        return True in self._tagged_flags

    def number(self, tokens: Tokens, counts: Array, trace: Trace | None) -> Part:
        if counts[FIRST_TOKEN:].any():
            self._tagged_flags.add(tokens.tagged)
        if len(self._tagged_flags) > 1:
            raise InputError("some inputs have part-of-speech tags and some have none: build them apart")
        numbers = self.table.add_lines(tokens.types)
        numbers[:FIRST_TOKEN] = range(FIRST_TOKEN)
        size = self.table.size * _BYTES_PER_TYPE + len(self.table.lines()) * _COPIES_OF_TEXT
        self._job.require(size, f"{self.table.size:,} distinct tokens")
        if self.table.size > len(self.frequencies):
            self.frequencies = np.pad(self.frequencies, (0, self.table.size))
        np.add.at(self.frequencies, numbers, counts.view(np.int64))  # ten times slower with the dtype that Numba gives
        gaps = self.provenance.add(trace) if trace else None
        return Part(numbers.take(tokens.ids), tokens.heads, tokens.relations, gaps=gaps)

    def take_back(self, ids: Array) -> Tokens:
        """Undo the counting of some ids, and return their tokens without the marks of their readings."""
        np.subtract.at(self.frequencies, ids, 1)
        distinct = np.union1d(range(FIRST_TOKEN), ids)
        spellings = pack_strings(marked[:-1] for marked in pick_strings(self.table.lines(), distinct))
        return Tokens(distinct.searchsorted(ids).astype(np.int32), spellings, tagged=self.tagged)


def _at_boundaries(parts: Iterable[Part]) -> Iterator[tuple[Part, bool]]:
    """Yield parts that end where sentences do, each with whether it is a sentence that two chunks had shared.

    Such a sentence becomes a part of its own. Parsed input is cut at sentence ends already.
    """
    unfinished: Part | None = None
    line_ended = False
    for part in (part for part in parts if len(part.ids)):
        ids = part.ids
        if line_ended and ids[0] == LINE:  # a blank line that was cut in two
            ids[0] = PARAGRAPH
        line_ended = ids[-1] <= LINE
        if not unfinished and (ids[-1] < FIRST_TOKEN or part.heads is not None):
            yield part, False
            continue
        sentence_ends = np.flatnonzero(ids < FIRST_TOKEN) + 1
        length = len(ids) + (len(unfinished.ids) if unfinished else 0)
        if part.heads is not None or (not len(sentence_ends) and length > _LONGEST_SENTENCE):
            yield from ((each, False) for each in (unfinished, part) if each)
            unfinished = None
        elif not len(sentence_ends):
            unfinished = _joined(unfinished, part) if unfinished else part
        else:
            first = sentence_ends[0] if unfinished else 0
            if unfinished:
                yield _joined(unfinished, _sliced(part, slice(first))), True
            if first < sentence_ends[-1]:
                yield _sliced(part, slice(first, sentence_ends[-1])), False
            unfinished = _sliced(part, slice(sentence_ends[-1], None)) if sentence_ends[-1] < len(ids) else None
    if unfinished:
        yield unfinished, True


def _sliced(part: Part, tokens: slice) -> Part:
    return Part(part.ids[tokens], None, None, gaps=None if part.gaps is None else part.gaps[tokens])


def _joined(first: Part, second: Part) -> Part:
    gaps = None if first.gaps is None or second.gaps is None else np.append(first.gaps, second.gaps)
    return Part(np.append(first.ids, second.ids), None, None, gaps=gaps)


def _without_marks(types: Array) -> tuple[Array, Array]:
    """Split packed types into their plain spellings and the number of each one's reading."""
    marks = np.flatnonzero(types == ord("\n"))[FIRST_TOKEN:] - 1
    return np.delete(types, marks), np.pad(types[marks] - np.uint8(FIRST_READING_MARK), (FIRST_TOKEN, 0))


def _run(marker: Marker, chunk: Chunk) -> tuple[Tokens, Array, Trace | None]:
    unmarked = chunk()
    trace = chunk.trace(unmarked) if isinstance(chunk, TracedChunk) else None
    tokens = marker(unmarked)
    type_count = int(np.count_nonzero(tokens.types == ord("\n")))
    return tokens, _tally(tokens.ids, type_count), trace


@kernel
def _tally(ids: Array, size: int) -> Array:
    counts = np.zeros(size, np.int64)
    for number in ids:
        counts[np.uint32(number)] += 1
    return counts
