"""Streams mailboxes and single messages to the workers. Each message is a record."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import IO

from wordcompany import limits
from wordcompany.builder.read.blocks import Passage
from wordcompany.builder.read.documents.document import Document
from wordcompany.builder.read.documents.extraction import extract_batches
from wordcompany.builder.read.inputs.files import Source, within_reach
from wordcompany.builder.read.inputs.formats import MBOX_SEPARATOR
from wordcompany.builder.read.refusals import unless_broken
from wordcompany.builder.runtime.job import Job
from wordcompany.errors import InputError
from wordcompany.settings import CountSettings
from wordcompany.storage.members.text import kept_fields
from wordcompany.text.decoding import encoding_of
from wordcompany.text.files import display_name, plain_ends, read_pieces

_SEPARATOR = re.compile(b"\n" + MBOX_SEPARATOR.encode())
_APPLE_LENGTH = re.compile(rb"(\d{1,10}) *\n")  # an .emlx file has the message's length above it, and flags below
_MESSAGE_ID = re.compile(rb"^Message-ID:", re.IGNORECASE | re.MULTILINE)
_UNREADABLE_CHARACTER = "\N{REPLACEMENT CHARACTER}".encode()
# These sizes are judgements, not tuned.
_BATCH_BYTES, _BATCHES_WORTH_PROCESSES = 1 << 19, 16
_LONGEST_SEPARATOR = 1_000
_GROWTH = 10  # the memory that reading a message takes, in times its size


def read_mail(sources: Sequence[Source], settings: CountSettings, job: Job) -> Iterator[Passage]:
    """Yield the text of each message. One that cannot be read is noted, and does not fail its mailbox."""
    batches = _batches(sources, settings, job)
    first_batches = list(islice(batches, _BATCHES_WORTH_PROCESSES))  # a pipe does not tell its size
    is_slow = len(first_batches) == _BATCHES_WORTH_PROCESSES
    for source, messages in groupby(extract_batches(chain(first_batches, batches), is_slow, job), itemgetter(0)):
        faults: dict[str, list[int]] = defaultdict(list)
        for number, (_, prose, fields) in enumerate(messages, 1):
            if isinstance(prose, InputError):
                faults["Damaged mail was skipped"].append(number)
                prose = b""
            elif _UNREADABLE_CHARACTER in prose:
                faults["Mail with unreadable characters (if it names no encoding, give --encoding)"].append(number)
            yield Passage(source, prose + b"\0", number, [fields])
        for fault, (first, *others) in faults.items():
            job.note_file(fault, source.name, f"message {first:,}" + (f" and {len(others):,} more" if others else ""))


def _batches(
    sources: Sequence[Source], settings: CountSettings, job: Job
) -> Iterator[list[tuple[Source, Document | InputError]]]:
    batch: list[tuple[Source, Document | InputError]] = []
    size, kept = 0, kept_fields(settings)
    for source in within_reach(sources):
        name = display_name(source.location)
        for data in unless_broken(source, partial(_stored_messages, source, job), settings, job):
            batch.append((source, Document(name, "mail", data, settings.encoding, job.memory // 2, kept=kept)))
            size += len(data)
            if size >= _BATCH_BYTES:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def _stored_messages(source: Source, job: Job) -> Iterator[bytes]:
    """Yield each message of a file. Only a file that starts with a mailbox's separator holds more than one."""
    name = display_name(source.location)
    with source.open() as file:
        pieces = _pieces(file, source)
        unread = bytearray(next(pieces, b"").removeprefix(codecs.BOM_UTF8).lstrip())
        is_mailbox, searched = unread.startswith(b"From "), 0
        for piece in chain([b""], pieces):
            unread += piece
            while is_mailbox and (separator := _SEPARATOR.search(unread, searched)):
                end = separator.start() + 1
                yield bytes(unread[:end])
                del unread[:end]
                searched = 0
            searched = max(0, len(unread) - _LONGEST_SEPARATOR)
            if len(unread) > limits.MAX_DOCUMENT_BYTES:
                raise InputError(f"{name} has a message past the limit of {limits.MAX_DOCUMENT_BYTES >> 20} MiB")
            job.require(_GROWTH * len(unread), f"a message of {name}")
    if length := _APPLE_LENGTH.match(unread):
        unread = unread[length.end() : length.end() + int(length[1])]
    if not is_mailbox and len(_MESSAGE_ID.findall(unread)) > 1 and b"message/rfc822" not in unread.lower():
        job.note_file("Only the first of several messages was read (to read all, give --format text)", source.name)
    yield bytes(unread)


def _pieces(file: IO[bytes], source: Source) -> Iterator[bytes]:
    """Yield a file's bytes with plain line ends. They cannot be decoded yet, since each part has its own encoding."""
    if encoding_of(source.head()) != "utf-8":  # an editor saved the whole file again, with a byte order mark
        yield from (piece for _, piece in read_pieces(file, source.location, "utf-8", "save it as UTF-8"))
        return
    while piece := file.read(_BATCH_BYTES):
        yield plain_ends(piece + file.readline(_LONGEST_SEPARATOR))
