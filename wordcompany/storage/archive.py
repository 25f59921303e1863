"""Writes and maps an .npz file whose members are uncompressed and aligned, so that none need be read."""

import math
import mmap
import os
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from wordcompany import limits
from wordcompany.errors import ModelFileError
from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import Member

_ALIGNMENT = 64
_LOCAL_HEADER = struct.Struct("<26xHH")
_ZIP64_FIELD = 20
_PADDING_FIELD = struct.Struct("<HH")
_MALFORMED = (zipfile.BadZipFile, zlib.error, struct.error, TokenError, EOFError, RuntimeError, SyntaxError)


class ArchiveWriter(zipfile.ZipFile):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, "w")
        self._file = file

    def add(self, member: Member, array: Array) -> None:
        self.add_blocks(member, array.dtype, array.shape, [array])

    def add_blocks(self, member: Member, dtype: Any, shape: tuple[int, ...], blocks: Iterable[Array]) -> None:
        """Write one array from consecutive pieces, so that it never has to be in memory whole."""
        entry = zipfile.ZipInfo(f"{member.name}.npy")
        header = _LOCAL_HEADER.size + len(entry.filename) + _ZIP64_FIELD + _PADDING_FIELD.size
        padding = -(self._file.tell() + header) % _ALIGNMENT
        entry.extra = _PADDING_FIELD.pack(0xD935, padding) + bytes(padding)
        description = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": tuple(map(int, shape))}
        with self.open(entry, "w", force_zip64=True) as file:
            npy.write_array_header_1_0(file, description)
            for block in blocks:
                file.write(np.ascontiguousarray(block, dtype).reshape(-1).view(np.uint8).data)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[IO[bytes], zipfile.ZipFile]]:
    """Open an archive, and turn whatever a bad one raises into one line."""
    try:
        with path.open("rb") as file:
            if file.read(4) != b"PK\x03\x04":
                raise ModelFileError(f"{path} is not a wordcompany model: it is not an .npz file")
            try:
                archive = zipfile.ZipFile(file)
            except zipfile.BadZipFile:
                raise ModelFileError(f"{path} is truncated: copy or build it again") from None
            yield file, archive
    except OSError as error:
        raise ModelFileError(f"cannot open the model {path}: {error.strerror or error}") from None
    except (*_MALFORMED, ValueError, TypeError, OverflowError) as error:
        raise ModelFileError(f"{path} is damaged: {' '.join(str(error).split())[:200]}") from None


def map_arrays(path: Path) -> dict[str, Array]:
    """Return every member as a read-only array. Those that another tool compressed are read into memory."""
    with _opened(path) as (file, archive):
        _check_sizes(archive, os.fstat(file.fileno()).st_size)
        pages = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        entries = [entry for entry in archive.infolist() if entry.filename.endswith(".npy")]
        return {entry.filename.removesuffix(".npy"): _map_member(archive, entry, pages) for entry in entries}


def verify_checksums(path: Path) -> None:
    """Read every member in full, and compare it with its CRC."""
    with _opened(path) as (file, archive):
        _check_sizes(archive, os.fstat(file.fileno()).st_size)
        if name := archive.testzip():
            raise ValueError(f"the checksum of {name} does not match")


def has_member(file: IO[bytes], member: Member) -> bool:
    """Say whether an archive's first header or its directory names a member. Damage seldom hits both."""
    name = f"{member.name}.npy"
    file.seek(_LOCAL_HEADER.size)
    if file.read(len(name)) == name.encode():
        return True
    try:
        return name in zipfile.ZipFile(file).namelist()
    except (*_MALFORMED, ValueError):
        return False


def _check_sizes(archive: zipfile.ZipFile, file_size: int) -> None:
    entries = archive.infolist()
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise ValueError("a member uses a compression that .npz does not have")
    # Counting every member also catches stored ones that overlap.
    if sum(entry.file_size for entry in entries) > file_size + limits.MAX_INFLATED_BYTES:
        raise ValueError(f"it would inflate past the limit of {limits.MAX_INFLATED_BYTES >> 30} GiB")


def _map_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, pages: mmap.mmap) -> Array:
    with archive.open(entry) as member:
        read_header = npy.read_array_header_1_0 if npy.read_magic(member) == (1, 0) else npy.read_array_header_2_0
        shape, fortran_order, dtype = read_header(member)
        size = math.prod(shape)
        if dtype.hasobject or min(shape, default=0) < 0 or member.tell() + size * dtype.itemsize != entry.file_size:
            raise ValueError(f"{entry.filename} is not a plain array of the size it claims")
        if entry.compress_type == zipfile.ZIP_STORED:
            header = _LOCAL_HEADER.size + sum(_LOCAL_HEADER.unpack_from(pages, entry.header_offset))
            flat = np.frombuffer(pages, dtype, size, entry.header_offset + header + member.tell())
        else:
            flat = np.frombuffer(member.read(size * dtype.itemsize), dtype, size)
    array = np.require(flat.reshape(shape, order="F" if fortran_order else "C"), requirements=["C", "A"])
    array.flags.writeable = False
    return array
