"""ZIP and tar archives, read in place."""

import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from io import BytesIO
from typing import IO

from wordcompany import limits
from wordcompany.errors import InputError
from wordcompany.text.files import COMPRESSED, decompressor, display_name, is_url, plain_name, unreadable

type Member = zipfile.ZipInfo | tarfile.TarInfo
type Opener = Callable[[], AbstractContextManager[IO[bytes]]]
_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tbz2?|txz)$", re.IGNORECASE)
# The last two stand for an unknown compression, and for a bad name or a server that cannot seek.
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, NotImplementedError, ValueError)
# Both sizes are judgements, not tuned.
_HARMLESS_BYTES = 256 << 20  # an archive may inflate to this much, whatever its ratio
_MOST_HELD_BYTES = 32 << 20  # a nested or remote archive up to this size is read into memory


def is_archive(location: str) -> bool:
    return bool(_ARCHIVE.search(plain_name(location)))


def check_inflation(name: str, packed: int, inflated: int) -> None:
    if inflated > max(_HARMLESS_BYTES, packed * limits.MAX_ARCHIVE_RATIO):
        limit = limits.MAX_ARCHIVE_RATIO
        raise InputError(f"{name} inflates past the limit of {limit} times its size: unpack it, if you trust it")


class Archive:
    """Reads a ZIP or tar archive. It is open only while it is held, since a folder may have thousands of archives."""

    def __init__(self, location: str, size: int, open_file: Opener, outer: Archive | None) -> None:
        self.location = display_name(location)
        self._size, self._open_file, self._outer = size, open_file, outer
        self._depth: int = outer._depth + 1 if outer else 1
        self._outermost: Archive = outer._outermost if outer else self
        self._inflated = self._holders = 0
        self._stack = ExitStack()
        self._reader: zipfile.ZipFile | tarfile.TarFile
        if self._depth > limits.MAX_ARCHIVE_DEPTH:
            raise InputError(f"{self.location}: archives nest past the limit of {limits.MAX_ARCHIVE_DEPTH}")

    @contextmanager
    def held(self) -> Iterator[None]:
        if not self._holders:
            with self._explained(), ExitStack() as stack:
                self._reader = self._open_reader(stack.enter_context(self._open_file()))
                stack.callback(self._reader.close)
                self._stack = stack.pop_all()
        self._holders += 1
        try:
            yield
        finally:
            self._holders -= 1
            if not self._holders:
                self._stack.close()

    def members(self) -> Iterator[tuple[str, int, Member]]:
        """Yield each file's path, size and entry. They come in their stored order, the only quick one in a .tar.gz."""
        with self.held(), self._explained():
            for path, size, member in self._listed():
                outermost = self._outermost
                outermost._inflated += size
                check_inflation(outermost.location, outermost._size, outermost._inflated)
                yield re.sub(r"^(\.?/)+", "", path.replace("\\", "/")), size, member

    @contextmanager
    def open(self, member: Member) -> Iterator[IO[bytes]]:
        with self.held(), self._explained():
            if isinstance(self._reader, zipfile.ZipFile):
                assert isinstance(member, zipfile.ZipInfo)
                if member.flag_bits & 1:  # the ZIP flag for encryption
                    raise InputError(f"cannot read {self.location}: it needs a password")
                file: IO[bytes] | None = self._reader.open(member)
            else:
                assert isinstance(member, tarfile.TarInfo)
                file = self._reader.extractfile(member)
            assert file is not None
            with file:
                yield file

    def _open_reader(self, file: IO[bytes]) -> zipfile.ZipFile | tarfile.TarFile:
        # Each step back would inflate an outer archive again, or ask a server again.
        if (self._outer or is_url(self.location)) and 0 < self._size <= _MOST_HELD_BYTES:
            file = BytesIO(file.read())
        if suffix := COMPRESSED.search(self.location):
            file = decompressor(suffix[0], file)
        is_zip = plain_name(self.location).lower().endswith(".zip")
        return zipfile.ZipFile(file) if is_zip else tarfile.open(fileobj=file)

    def _listed(self) -> Iterator[tuple[str, int, Member]]:
        if isinstance(self._reader, zipfile.ZipFile):
            return ((each.filename, each.file_size, each) for each in self._reader.infolist() if not each.is_dir())
        return ((each.name, each.size, each) for each in self._reader if each.isfile())

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE + unreadable() as error:
            cause = str(error).split("\n")[0].rstrip(":")
            raise InputError(f"cannot read {self.location}: the archive is damaged or cut short ({cause})") from None
