"""One file of the input, wherever it lies."""

import io
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from typing import IO, Any

from wordcompany.builder.read.inputs.archives import Archive, Member
from wordcompany.builder.read.raw.fields import Record, Values
from wordcompany.text.files import COMPRESSED, decompressed, open_raw

HEAD_BYTES = 8_192  # how much of a file is looked at to tell its format; a judgement
_USUAL_COMPRESSION = 4  # a rough ratio for text; a judgement


@dataclass(frozen=True, slots=True, eq=False)
class Source:
    location: str
    """The file's path or URL. In an archive, that is the archive's location and then the path inside."""
    name: str
    """What a model may show: the path inside the folder or archive that was given, or else the file's own name."""
    size: int = 0
    format: str = ""
    archive: Archive | None = None
    member: Member | None = None
    pipe: Pipe | None = None
    repeated_lines: frozenset[int] = frozenset()
    """The lines of its text, from 0, that are left out because another file has them."""
    fields: Values | None = None
    """Its row in the table of --metadata."""
    records: Iterator[Record] | None = None
    """The records that a program gave in place of a file. They can be read only once."""

    @property
    def expected_size(self) -> int:
        """An estimate of the file's size once it is decompressed."""
        return self.size * (_USUAL_COMPRESSION if COMPRESSED.search(self.name) else 1)

    def open_raw(self) -> AbstractContextManager[IO[bytes]]:
        if self.archive and self.member:
            return self.archive.open(self.member)
        return nullcontext(io.BufferedReader(self.pipe)) if self.pipe else open_raw(self.location)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self.open_raw() as raw, decompressed(raw, self.location) as file:
            yield file

    def head(self) -> bytes:
        if self.pipe:
            return self.pipe.head
        with self.open() as file:
            return file.read(HEAD_BYTES)


class Pipe(io.RawIOBase):
    """Wraps input that can be read only once, and keeps its start so that its format can be told."""

    def __init__(self, location: str) -> None:
        self._stack = ExitStack()
        self._file = self._stack.enter_context(open_raw(location))
        self.head = self._file.read(HEAD_BYTES)
        self._unread = io.BytesIO(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._unread.readinto(buffer):
            return size
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._stack.close()
        super().close()


def within_reach(sources: Iterable[Source]) -> Iterator[Source]:
    """Yield each source while its archive is held open, so that an archive is inflated once and not once a file."""
    with ExitStack() as held:
        archive = None
        for source in sources:
            if source.archive is not archive:
                archive = source.archive
                with held.pop_all():  # the old one is let go afterwards, since both may lie in a third
                    held.enter_context(archive.held() if archive else nullcontext())
            yield source
