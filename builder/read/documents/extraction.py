"""Sends documents to the workers as bytes, and takes their prose back, in order and within the budget."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from wordcompany import limits
from wordcompany.builder.read.blocks import BETWEEN_WORDS, UNSPACED_RUN, Block
from wordcompany.builder.read.documents.document import Document
from wordcompany.builder.read.inputs.files import Source, within_reach
from wordcompany.builder.read.inputs.formats import kind_name
from wordcompany.builder.read.raw.fields import Values
from wordcompany.builder.runtime.job import Job
from wordcompany.errors import InputError, SettingsError
from wordcompany.settings import CountSettings
from wordcompany.storage.members.text import kept_fields
from wordcompany.text.files import display_name


class _Kind(NamedTuple):
    module: str
    growth: int
    """The memory that reading takes, in times the file's size."""
    gil_seconds: float = 0
    """About how long a megabyte holds the interpreter's lock."""
    extra_library: str | None = None


# The growths and times are rough estimates, and the three limits below them are judgements.
_KINDS = {
    "html": _Kind("web", 15),
    "tei": _Kind("tei", 10),
    "markdown": _Kind("markdown", 20, 0.02),
    "rst": _Kind("restructured_text", 100, 5),
    "epub": _Kind("epub", 10),
    "docx": _Kind("word", 10, 0.3, "docx"),
    "mail": _Kind(".mail.message", 10),
    "pdf": _Kind("pdf", 4, 1, "pypdfium2"),
}
_SECONDS_WORTH_PROCESSES = 3
_BATCH_BYTES, _BATCH_SECONDS = 1 << 20, 0.25
_URL = re.compile(r"""(?:http|ftp)s?://[^\s<>"]*[^\s<>".,;:!?)\]]""")

type Prose = bytes | InputError
type Extracted = tuple[Source, Prose, Values]
type _Notes = list[tuple[str, str]]
type _Batch = list[tuple[Source, Document | InputError]]


def extract_documents(sources: Sequence[Source], settings: CountSettings, job: Job) -> Iterator[Extracted]:
    """Yield each source with its prose in UTF-8, or the error that says why there is none, and its kept fields."""
    for kind in sorted({source.format for source in sources}):
        if (library := _KINDS[kind].extra_library) and not find_spec(library):
            raise SettingsError(f"{kind_name(kind)} needs the documents extra: pip install 'wordcompany[documents]'")
    bytes_per_task = job.memory // (2 * (job.workers + 2))

    def is_large(source: Source) -> bool:
        return source.expected_size * _KINDS[source.format].growth > bytes_per_task

    for large in (False, True):
        group = [source for source in sources if is_large(source) == large]
        loaded = ((source, _load(source, settings, job)) for source in within_reach(group))
        if large:  # each has the budget to itself
            for document in loaded:
                yield from extract_batches([[document]], False, job)
        elif group:
            slow = sum(map(_gil_seconds, group)) > _SECONDS_WORTH_PROCESSES and len(group) > 1
            yield from extract_batches(_batches(loaded), slow, job)


def _gil_seconds(source: Source) -> float:
    return source.expected_size / 1e6 * _KINDS[source.format].gil_seconds


def _load(source: Source, settings: CountSettings, job: Job) -> Document | InputError:
    name, room = display_name(source.location), job.memory // 2
    most_bytes = min(limits.MAX_DOCUMENT_BYTES, room // _KINDS[source.format].growth)
    try:
        with source.open() as file:
            data = bytearray()
            while len(data) <= most_bytes and (piece := file.read(_BATCH_BYTES)):
                data += piece
    except InputError as error:
        return error
    if len(data) <= most_bytes:
        return Document(name, source.format, bytes(data), settings.encoding, room, kept=kept_fields(settings))
    if most_bytes == limits.MAX_DOCUMENT_BYTES:
        return InputError(f"{name} is past the limit of {most_bytes >> 20} MiB for one document: split it")
    return InputError(f"{name} would not fit in --memory {job.memory // 10**6}MB: raise that limit, or split it")


def _batches(loaded: Iterable[tuple[Source, Document | InputError]]) -> Iterator[_Batch]:
    batch: _Batch = []
    size, seconds = 0, 0.0
    for source, document in loaded:
        batch.append((source, document))
        size += len(document.data) if isinstance(document, Document) else 0
        seconds += _gil_seconds(source)
        if size >= _BATCH_BYTES or seconds >= _BATCH_SECONDS:
            yield batch
            batch, size, seconds = [], 0, 0
    if batch:
        yield batch


def extract_batches(batches: Iterable[_Batch], holds_gil: bool, job: Job) -> Iterator[Extracted]:
    """Extract batches of documents on the workers. The sources stay behind, since they may hold open files."""
    waiting: deque[list[Source]] = deque()

    def tasks() -> Iterator[list[Document | InputError]]:
        for batch in batches:
            waiting.append([source for source, _ in batch])
            yield [document for _, document in batch]

    for texts in job.spread(_extract_all, tasks(), holds_gil=holds_gil):
        for source, (prose, notes, fields) in zip(waiting.popleft(), texts, strict=True):
            for kind, detail in notes:
                job.note_file(kind, source.name, detail)
            yield source, prose, fields


def _extract_all(documents: Sequence[Document | InputError]) -> list[tuple[Prose, _Notes, Values]]:
    return [_extract_with_notes(each) if isinstance(each, Document) else (each, [], {}) for each in documents]


def _extract_with_notes(document: Document) -> tuple[Prose, _Notes, Values]:
    notes: _Notes = []
    fields: Values = {}
    prose = _extract(document._replace(notes=notes, fields=fields))
    return prose, notes if isinstance(prose, bytes) else [], fields


def _extract(document: Document) -> Prose:
    reader = import_module(f".{_KINDS[document.format].module}", __package__)
    try:
        text: str = reader.read_prose(document)
        prose = (_URL.sub("", text) if "://" in text else text).encode(errors="replace").replace(b"\0", b" ")
        return Block(prose, document.name, 1).within_limit(BETWEEN_WORDS, UNSPACED_RUN).text
    except InputError as error:
        return error
    except MemoryError:
        raise
    except Exception as error:  # a library may raise anything at a damaged file
        return document.fault(" ".join(str(error).split())[:200] or type(error).__name__)
