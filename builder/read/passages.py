"""All raw text passes through here on its way to the tokeniser, with its origin."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from wordcompany.builder.read.blocks import Passage
from wordcompany.builder.read.documents.document import NoTextError
from wordcompany.builder.read.documents.extraction import extract_documents
from wordcompany.builder.read.inputs.files import Source, within_reach
from wordcompany.builder.read.inputs.formats import DOCUMENTS, RECORDS
from wordcompany.builder.read.inputs.in_memory import IN_MEMORY
from wordcompany.builder.read.mail.mailbox import read_mail
from wordcompany.builder.read.raw.records import read_records
from wordcompany.builder.read.raw.text import read_plain, read_wiki
from wordcompany.builder.read.refusals import note_skipped, unless_broken
from wordcompany.builder.runtime.job import Job
from wordcompany.errors import InputError
from wordcompany.settings import CountSettings
from wordcompany.text.files import EncodingError

_WORD = re.compile(r"\w")

type _Reader = Callable[[Source, CountSettings, Job], Iterable[Passage]]
_STREAMED: dict[str, _Reader] = {"text": read_plain, "wiki": read_wiki} | dict.fromkeys(
    (*RECORDS, IN_MEMORY), read_records
)
_STREAMED["mail"] = lambda source, settings, job: read_mail([source], settings, job)


def read_passages(sources: Sequence[Source], settings: CountSettings, job: Job) -> Iterator[Passage]:
    """Yield all the raw text of the sources: first that of the files that are streamed, then that of the documents."""
    for source, passages in groupby(_passages(sources, settings, job), key=lambda passage: passage.source):
        has_words = False
        for passage in _without_repeated_lines(passages) if source.repeated_lines else passages:
            has_words = has_words or bool(_WORD.search(passage.text.decode(errors="ignore")))
            yield passage
        if not has_words and not source.repeated_lines:
            job.note_file("Gave no text", source.name)


def _without_repeated_lines(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Empty the lines of one file that another file has too, keeping the NUL that ends it."""
    first_line = 0
    for passage in passages:
        lines, repeated = passage.text.split(b"\n"), passage.source.repeated_lines
        kept = (b"\0" * line.count(0) if number in repeated else line for number, line in enumerate(lines, first_line))
        yield passage._replace(text=b"\n".join(kept))
        first_line += len(lines) - 1


def _passages(sources: Sequence[Source], settings: CountSettings, job: Job) -> Iterator[Passage]:
    streamed, documents = _streamed_and_documents(sources)
    # A Maildir's many small files share the workers.
    yield from read_mail([source for source in streamed if source.format == "mail"], settings, job)
    for source in within_reach(source for source in streamed if source.format != "mail"):
        yield from unless_broken(source, partial(_STREAMED[source.format], source, settings, job), settings, job)
    textless = 0
    for source, prose, fields in extract_documents(documents, settings, job):
        textless += isinstance(prose, NoTextError)
        if not isinstance(prose, InputError):
            yield Passage(source, prose + b"\0", fields=[fields])
        elif textless == len(sources):
            raise prose
        elif settings.skip_broken or isinstance(prose, NoTextError):
            note_skipped([str(prose)], job)
        elif len(sources) == 1 or isinstance(prose, EncodingError):
            raise prose
        else:
            raise InputError(f"{prose}; --skip-broken skips and lists such files")


def preview_texts(
    sources: Sequence[Source], settings: CountSettings, job: Job
) -> Iterator[tuple[Source, Iterable[bytes]]]:
    """Yield each source with the pieces of its text, and leave no notes. Taking the pieces may raise an InputError."""
    streamed, documents = _streamed_and_documents(sources)
    job = job.without_notes()
    for source in within_reach(streamed):
        yield source, (passage.text for passage in _STREAMED[source.format](source, settings, job))
    extracted = extract_documents(documents, settings, job)
    yield from ((source, [prose]) for source, prose, _ in extracted if isinstance(prose, bytes))


def _streamed_and_documents(sources: Sequence[Source]) -> tuple[list[Source], list[Source]]:
    streamed = [source for source in sources if source.format not in DOCUMENTS]
    return streamed, [source for source in sources if source.format in DOCUMENTS]
