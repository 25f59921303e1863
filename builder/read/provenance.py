"""What --examples needs beside the tokens: their spacing, and the documents that they come from."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordcompany.builder.read.blocks import Chunk
from wordcompany.builder.read.spacing import USUAL_GAPS, Spacing, find_spacing
from wordcompany.builder.runtime.job import Job
from wordcompany.numeric.kernel import Array
from wordcompany.text.string_table import StringTable
from wordcompany.text.tokeniser import FILE, Tokens

NO_RECORD, UNNUMBERED = 0, -1
_BYTES_PER_DOCUMENT = 100  # an estimate, over all the arrays that are made of them
_COPIES_OF_TEXT = 4
_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


class Origin(NamedTuple):
    """An origin is a run of consecutive documents from one file. A FILE token ends each document."""

    name: str
    first_record: int
    """The first record's number: NO_RECORD in a file without records, UNNUMBERED where a FILE token may end nothing."""
    documents: int
    fields: Sequence[str] = ()
    """The label of each record's kept fields."""


class Trace(NamedTuple):
    spacing: Spacing
    origins: Sequence[Origin]


@dataclass(frozen=True)
class TracedChunk:
    """A chunk that can say how its tokens were spaced. Over all chunks, the origins tell of each FILE token in turn."""

    read: Chunk
    origins: Sequence[Origin]
    text: bytes | None = None
    """The raw text. Annotated input has none, and its one origin has as many documents as its FILE tokens."""

    def __call__(self) -> Tokens:
        return self.read()

    def trace(self, tokens: Tokens) -> Trace:
        origins = self.origins
        if self.text is None:
            origins = [origins[0]._replace(documents=int(np.count_nonzero(tokens.ids == FILE)))]
        return Trace(find_spacing(tokens, self.text), origins)


class Documents(NamedTuple):
    """Says where each document came from. Every array but `labels` has one entry for each document."""

    files: Array
    records: Array
    fields: Array
    labels: Array
    """Packed JSON strings, to which `files` and `fields` refer by number. The first is empty."""


class Provenance:
    """Gathers the traces of all chunks, in order."""

    def __init__(self, job: Job) -> None:
        self._gaps, self._labels = StringTable(reserved=USUAL_GAPS), StringTable(reserved=1)
        self._job, self._documents, self._count = job, [np.empty((3, 0), np.int64)], 0

    def add(self, trace: Trace) -> Array:
        """Record a chunk's documents, and return its gaps with numbers that hold across the corpus."""
        self._add_documents([origin for origin in trace.origins if origin.documents])
        numbers = self._gaps.add_lines(trace.spacing.spellings)
        numbers[:USUAL_GAPS] = range(USUAL_GAPS)
        text_bytes = len(self._labels.lines()) + len(self._gaps.lines())
        size = self._count * _BYTES_PER_DOCUMENT + text_bytes * _COPIES_OF_TEXT
        self._job.require(size, f"the sources of {self._count:,} documents")
        return numbers.astype(np.min_scalar_type(self._gaps.size)).take(trace.spacing.gaps)

    def gap_spellings(self) -> Array:
        return np.append(np.frombuffer(b"\n \n", np.uint8), self._gaps.lines()[USUAL_GAPS:])

    def documents(self) -> Documents:
        files, records, fields = np.concatenate(self._documents, axis=1)
        return Documents(files, records, fields, self._labels.lines())

    def _add_documents(self, origins: Sequence[Origin]) -> None:
        files = self._labels.add_strings(label(origin.name) for origin in origins).tolist()
        for file, origin in zip(files, origins, strict=True):
            documents = np.zeros((3, origin.documents), np.int64)
            file_labels, records, field_labels = documents  # views of its rows
            file_labels[:] = file
            records[:] = origin.first_record + np.arange(origin.documents) * (origin.first_record > NO_RECORD)
            if origin.fields:
                field_labels[: len(origin.fields)] = self._labels.add_strings(origin.fields)
            self._documents.append(documents)
            self._count += origin.documents


def label(value: object) -> str:
    """Write a value as one line of JSON. Half of a surrogate pair, which UTF-8 cannot hold, is replaced."""
    return _JSON.encode(value).encode(errors="replace").decode()
