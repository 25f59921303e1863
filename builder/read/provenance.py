"""What --examples needs beside the tokens: their spacing, and the documents that they come from."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordcompany.builder.read.blocks import Chunk
from wordcompany.builder.read.fields.elements import OpenElements, Structure
from wordcompany.builder.read.fields.names import FieldNames
from wordcompany.builder.read.raw.fields import Values, named
from wordcompany.builder.read.spacing import USUAL_GAPS, Spacing, find_spacing
from wordcompany.builder.runtime.job import Job
from wordcompany.numeric.kernel import Array
from wordcompany.text.string_table import StringTable
from wordcompany.text.tokeniser import Tokens

NO_RECORD, UNNUMBERED = 0, -1
_BYTES_PER_DOCUMENT = 100  # an estimate, over all the arrays that are made of them
_COPIES_OF_TEXT = 4
_JSON = json.JSONEncoder(ensure_ascii=False)


class Origin(NamedTuple):
    """An origin is a run of consecutive documents from one file. A FILE token ends each document."""

    name: str
    first_record: int
    """The first record's number: NO_RECORD in a file without records, UNNUMBERED where a FILE token may end nothing."""
    documents: int
    fields: Sequence[Values] = ()
    """Each record's kept fields."""
    file_fields: Values | None = None
    """The file's row in the table of --metadata."""


class Trace(NamedTuple):
    spacing: Spacing
    origins: Sequence[Origin]
    structure: Structure | None = None
    """Only annotated input has one."""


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
        spacing = find_spacing(tokens, self.text)
        if self.text is not None:
            return Trace(spacing, self.origins)
        structure = Structure.of(tokens)
        return Trace(spacing, [self.origins[0]._replace(documents=len(structure.document_ends))], structure)


class Documents(NamedTuple):
    """Says where each document came from. Every array but `labels` has one entry for each document."""

    files: Array
    records: Array
    fields: Array
    labels: Array
    """Packed JSON strings, to which `files` and `fields` refer by number. The first is empty."""
    field_names: Sequence[str] = ()
    sentence_ids: Mapping[int, str] = {}
    """The identifier of a sentence, by the number of boundaries before it."""


class Provenance:
    """Gathers the traces of all chunks, in order."""

    def __init__(self, kept: Sequence[str], job: Job) -> None:
        self._kept, self._names, self._elements = kept, FieldNames(), OpenElements(kept)
        self._gaps, self._labels = StringTable(reserved=USUAL_GAPS), StringTable(reserved=1)
        self._job, self._documents, self._count = job, [np.empty((3, 0), np.int64)], 0

    def add(self, trace: Trace) -> Array:
        """Record a chunk's documents, and return its gaps with numbers that hold across the corpus."""
        origins = trace.origins
        if trace.structure and self._kept:
            origins = [origins[0]._replace(fields=self._elements.follow(trace.structure))]
        self._add_documents([origin for origin in origins if origin.documents])
        numbers = self._gaps.add_lines(trace.spacing.spellings)
        numbers[:USUAL_GAPS] = range(USUAL_GAPS)
        text_bytes = len(self._labels.lines()) + len(self._gaps.lines())
        size = (self._count + len(self._elements.sentence_ids)) * _BYTES_PER_DOCUMENT + text_bytes * _COPIES_OF_TEXT
        self._job.require(size, f"the sources of {self._count:,} documents")
        return numbers.astype(np.min_scalar_type(self._gaps.size)).take(trace.spacing.gaps)

    def gap_spellings(self) -> Array:
        return np.append(np.frombuffer(b"\n \n", np.uint8), self._gaps.lines()[USUAL_GAPS:])

    def documents(self) -> Documents:
        files, records, fields = np.concatenate(self._documents, axis=1)
        return Documents(files, records, fields, self._labels.lines(), self._names.names, self._elements.sentence_ids)

    def require_fields(self) -> None:
        """Refuse a field of --keep-fields that no document had."""
        self._names.require(self._kept, bool(self._elements.sentence_ids))

    def _add_documents(self, origins: Sequence[Origin]) -> None:
        files = self._labels.add_strings(label(origin.name) for origin in origins).tolist()
        for file, origin in zip(files, origins, strict=True):
            documents = np.zeros((3, origin.documents), np.int64)
            file_labels, records, field_labels = documents  # views of its rows
            file_labels[:] = file
            records[:] = origin.first_record + np.arange(origin.documents) * (origin.first_record > NO_RECORD)
            if origin.file_fields or any(origin.fields):
                own = [*origin.fields, *[{}] * (origin.documents - len(origin.fields))]
                field_labels[:] = self._labels.add_strings(self._fields_label(each, origin.file_fields) for each in own)
            self._documents.append(documents)
            self._count += origin.documents

    def _fields_label(self, values: Values, file_fields: Values | None) -> str:
        """Write a document's values as a label. A filled cell of the file's row overrides the document's own value."""
        if file_fields:
            values = values.copy()
            for heading, cell in file_fields.items():
                name = named(values, heading) or heading
                values[name] = cell or values.get(name, "")
        return f"[{label(*self._names.in_order(values))}]"


def label(*texts: str) -> str:
    """Write texts as JSON, with commas between. Half of a surrogate pair, which UTF-8 cannot hold, is replaced."""
    return ",".join(map(_JSON.encode, texts)).encode(errors="replace").decode()
