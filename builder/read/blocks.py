"""Cuts a file into blocks that end where its format allows, so that each can be read on its own."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from wordcompany import limits
from wordcompany.builder.read.inputs.files import Source
from wordcompany.builder.read.raw.fields import Values
from wordcompany.errors import InputError
from wordcompany.settings import CountSettings
from wordcompany.text.files import display_name, read_pieces
from wordcompany.text.tokeniser import Tokens

type Chunk = Callable[[], Tokens]
BLOCK_BYTES = 4 << 20  # the text of one task; a judgement, not tuned
BETWEEN_WORDS = (b"\n", b". ", "。".encode(), b" ", b"\t")
ENCODING_REMEDY = "name the file's encoding with --encoding, such as cp1252 or utf-16-le"
UNSPACED_RUN = "run of text without a space"
_COLOUR_CODE = re.compile(rb"\x1b\[[\d;]*[mK]")


class Passage(NamedTuple):
    """A passage is raw text in UTF-8, ready to count. A NUL byte ends each record, or a file without records."""

    source: Source
    text: bytes
    first_record: int | None = None
    """The number, from 1, of the record that the text starts with. Records without text keep their NUL."""
    fields: Sequence[Values] = ()
    """The values of the --keep-fields fields in each record that ends here."""


class Block(NamedTuple):
    text: bytes
    location: str
    first_line: int

    def fault(self, lines_in: int, cause: str) -> InputError:
        return InputError(f"{display_name(self.location)}, line {self.first_line + lines_in}: {cause}")

    def past_limit(self, lines_in: int, unit: str) -> InputError:
        return self.fault(lines_in, f"one {unit} runs past the limit of {limits.MAX_UNBROKEN_BYTES >> 20} MiB")

    def within_limit(self, ends: Sequence[bytes], unit: str) -> Block:
        """Return the block, or refuse it if it runs on for too long without any of `ends`."""
        start, longest = 0, limits.MAX_UNBROKEN_BYTES
        while len(self.text) - start > longest:
            end = max(self.text.rfind(end, start, start + longest + len(end)) for end in ends)
            if end < 0:
                raise self.past_limit(self.text.count(b"\n", 0, start), unit)
            start = end + 1
        return self


def read_blocks(
    source: Source, settings: CountSettings, ends: Sequence[bytes] = (b"\n",), unit: str = "line"
) -> Iterator[Block]:
    """Yield a file's text in blocks. Each but the last closes with one of `ends`, which are in order of preference."""
    pieces: list[bytes] = []
    size, first_line = 0, 1
    for line, piece in _pieces(source, settings):
        if size >= BLOCK_BYTES and (cut := last_end(piece, ends)):
            block = Block(uncoloured(b"".join([*pieces, piece[:cut]])), source.location, first_line)
            first_line = line + piece.count(b"\n", 0, cut)
            pieces, size, piece = [], 0, piece[cut:]
            yield block.within_limit(ends, unit)
        pieces.append(piece)
        size += len(piece)
        if size > BLOCK_BYTES + 2 * limits.MAX_UNBROKEN_BYTES:
            raise Block(b"", source.location, line).past_limit(0, unit)
    yield Block(uncoloured(b"".join(pieces)), source.location, first_line).within_limit(ends, unit)


def uncoloured(text: bytes) -> bytes:
    """Take out a terminal's colour codes, whose ends would stick to the words after them."""
    return _COLOUR_CODE.sub(b"", text) if b"\x1b" in text else text


def _pieces(source: Source, settings: CountSettings) -> Iterator[tuple[int, bytes]]:
    with source.open() as file:
        yield from read_pieces(file, source.location, settings.encoding, ENCODING_REMEDY)


def last_end(text: bytes, ends: Sequence[bytes]) -> int:
    """Return the place after the last occurrence of the first of `ends` that the text holds, or 0 if it has none."""
    return next((place + len(end) for end in ends if (place := text.rfind(end)) >= 0), 0)


def evened(texts: Iterable[bytes]) -> Iterator[bytes]:
    """Yield the texts in stretches near the size of a block, so that no task takes much more memory than another."""
    for text in joined(texts):
        start = 0
        while len(text) - start > 1.5 * BLOCK_BYTES:
            cut = last_end(text[start : start + BLOCK_BYTES], (b"\0", *BETWEEN_WORDS))
            if not cut:
                break
            yield text[start : start + cut]
            start += cut
        yield text[start:]


def joined(texts: Iterable[bytes], size: int | None = None) -> Iterator[bytes]:
    """Join small texts until they reach `size`, so that a million short files do not make a million tasks."""
    waiting: list[bytes] = []
    length = 0
    for text in texts:
        waiting.append(text)
        length += len(text)
        if length >= (size or BLOCK_BYTES):
            yield b"".join(waiting)
            waiting, length = [], 0
    if length:
        yield b"".join(waiting)
