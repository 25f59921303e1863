"""Reading users' text: decompressed by file name, strictly decoded, with plain line ends."""

import codecs
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, cast
lazy from compression import bz2, gzip, lzma, zstd

import numpy as np
lazy import fsspec

from wordcompany import limits
from wordcompany.errors import InputError
from wordcompany.text.decoding import encoding_of

STANDARD_INPUT = "-"
COMPRESSED = re.compile(r"\.(gz|bz2|xz|lzma|zst)$", re.IGNORECASE)
_READ_BYTES = 1 << 18  # a judgement, not tuned


class EncodingError(InputError):
    """A text that is not in the encoding it was read in. `fault` says where, without the remedy."""

    def __init__(self, name: str, fault: str, remedy: str) -> None:
        super().__init__(name, fault, remedy)
        self.name, self.fault, self.remedy = name, fault, remedy

    def __str__(self) -> str:
        return f"{self.fault}; {self.remedy}"


def is_url(location: str) -> bool:
    return "://" in location


def display_name(location: str) -> str:
    return "standard input" if location == STANDARD_INPUT else without_query(location)


def without_query(location: str) -> str:
    """Drop a URL's query, which may hold a key and says nothing of the format."""
    if not is_url(location):
        return location
    query_start = "[?#]" if location.startswith("http") else "[?]"
    return re.split(query_start, location)[0]


def plain_name(location: str) -> str:
    """Return the name that a file would have once decompressed."""
    return COMPRESSED.sub("", os.path.basename(without_query(location)))


@contextmanager
def open_raw(location: str) -> Iterator[IO[bytes]]:
    """Open a file, an fsspec URL or standard input, without decompressing it."""
    with ExitStack() as stack:
        with _explained(location):
            if location == STANDARD_INPUT:
                file = sys.stdin.buffer
            elif is_url(location):
                system, path = file_system(location)
                file = stack.enter_context(system.open(path))
            else:
                file = stack.enter_context(open(location, "rb"))
        yield file


def file_system(url: str) -> tuple[Any, str]:
    """Return a URL's file system and the path in it. fsspec.open is avoided because it expands [ and * in a name."""
    try:
        system, path = fsspec.url_to_fs(url)
    except (ValueError, ImportError) as error:
        raise InputError(f"cannot read {display_name(url)}: {error}") from None
    return system, path


@contextmanager
def decompressed(raw: IO[bytes], location: str) -> Iterator[IO[bytes]]:
    """Decompress an open file if its name asks for that. Any failure to read it becomes a one-line InputError."""
    suffix = COMPRESSED.search(without_query(location))
    with _explained(location), decompressor(suffix[0], raw) if suffix else nullcontext(raw) as file:
        yield file


def decompressor(suffix: str, raw: IO[bytes]) -> IO[bytes]:
    library = {".gz": gzip, ".bz2": bz2, ".xz": lzma, ".lzma": lzma, ".zst": zstd}[suffix.lower()]
    return cast(IO[bytes], library.open(raw, "rb"))


def unreadable() -> tuple[type[Exception], ...]:
    """Return the exceptions that reading and decompressing can raise."""
    return OSError, EOFError, lzma.LZMAError, zlib.error, zstd.ZstdError


@contextmanager
def _explained(location: str) -> Iterator[None]:
    refusals = (ValueError,) if is_url(location) else ()  # as from a server that cannot send a part of a file
    try:
        yield
    except unreadable() + refusals as error:
        cause = "there is no such file" if isinstance(error, FileNotFoundError) else getattr(error, "strerror", None)
        raise InputError(f"cannot read {display_name(location)}: {cause or error}") from None


def read_pieces(file: IO[bytes], location: str, encoding: str, remedy: str) -> Iterator[tuple[int, bytes]]:
    """Yield a file's text as UTF-8, in pieces that end between characters, each with its first line's number.

    A byte order mark overrules `encoding`.
    """
    raw = file.read(_READ_BYTES)
    if marked := encoding_of(raw, encoding=""):
        encoding, remedy = marked, "its byte order mark says that it is, so save it again"
    elif encoding in ("utf-16", "utf-32"):
        remedy = f"leave --encoding out, since a file with a byte order mark needs none, or give {encoding}-le"
    name, decoder = display_name(location), codecs.getincrementaldecoder(encoding)()
    line, offset, after_return = 1, 0, False
    may_garble = not encoding.startswith("utf")
    while True:
        if may_garble and not raw.isascii():
            may_garble = False
            if is_utf8(raw):
                raise EncodingError(name, f"{name} is UTF-8, which {encoding} would garble", "leave --encoding out")
        try:
            piece = _as_utf8(raw, decoder, encoding)
        except UnicodeError as error:
            before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            raise EncodingError(
                name,
                f"{name}, line {line + plain_ends(before).count(10)} (near byte "
                f"{offset + len(before)}): this is not {encoding} text ({getattr(error, 'reason', error)})",
                remedy,
            ) from None
        if after_return:  # a CR LF was cut in two
            piece = piece.removeprefix(b"\n")
        elif not offset:
            piece = piece.removeprefix(codecs.BOM_UTF8)
        after_return, piece = piece.endswith(b"\r"), plain_ends(piece)
        yield line, piece
        if not raw:
            return
        line += int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n")))
        offset += len(raw)
        raw = file.read(_READ_BYTES)


def is_utf8(start: bytes) -> bool:
    """Say whether the start of a file holds characters beyond ASCII, and all of them in UTF-8."""
    try:
        return not codecs.getincrementaldecoder("utf-8")().decode(start).isascii()
    except UnicodeError:
        return False


def _as_utf8(raw: bytes, decoder: codecs.IncrementalDecoder, encoding: str) -> bytes:
    undecoded = decoder.getstate()[0] + raw
    text = decoder.decode(raw, final=not raw)
    # UTF-8 is decoded only to check it.
    piece = undecoded[: len(undecoded) - len(decoder.getstate()[0])] if encoding == "utf-8" else text.encode()
    if (nul := piece.find(0)) >= 0:  # which is how UTF-16 looks when it is read as UTF-8
        raise UnicodeDecodeError(encoding, piece, nul, nul + 1, "a NUL byte")
    return piece


def plain_ends(text: bytes) -> bytes:
    """Turn every line end into LF. CR CR LF is one, since Windows makes it of text that had CR LF already."""
    return text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def read_text(location: str | Path, encoding: str = "utf-8") -> str:
    """Read the whole of a small file, such as a word list or a test set."""
    text, location = bytearray(), os.fspath(location)
    with open_raw(location) as raw, decompressed(raw, location) as file:
        for _, piece in read_pieces(file, location, encoding, "save it as UTF-8"):
            text += piece
            if len(text) > limits.MAX_LIST_BYTES:
                raise InputError(f"{location} is past the limit of {limits.MAX_LIST_BYTES >> 20} MiB for a list")
    return text.decode()
