"""A document as it travels to a worker."""

from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple
from zipfile import ZipFile

from wordcompany.builder.read.blocks import ENCODING_REMEDY
from wordcompany.builder.read.inputs.archives import check_inflation
from wordcompany.builder.read.inputs.formats import kind_name
from wordcompany.builder.read.raw.fields import Record, Values, values_of
from wordcompany.errors import InputError
from wordcompany.text.decoding import decode
from wordcompany.text.files import EncodingError, read_pieces

_TREE_GROWTH = 10  # an estimate of a parsed tree's memory, in times the size of its markup


class NoTextError(InputError):
    """A sound file, such as a scan, has no text to give. That stops a build only if all its files are such."""


class Document(NamedTuple):
    name: str
    format: str
    data: bytes
    encoding: str
    room: int
    """The memory that reading it may take."""
    notes: list[tuple[str, str]] | None = None
    """What its reader has noted, if anyone will be told."""
    kept: Sequence[str] = ()
    """What --keep-fields asks for."""
    fields: Values | None = None
    """The values that its reader has found for those fields."""

    def keep(self, record: Record) -> None:
        """Keep those of the document's fields that were asked for."""
        if self.fields is not None:
            self.fields.update(values_of(record, self.kept))

    def note(self, kind: str, detail: str = "") -> None:
        """Name this file in the build's summary, as in "Mostly pictures: a.pdf (9 of 10 pages), b.pdf (...)."

        Files with the same `kind` share one line, so what differs between them belongs in `detail`.
        """
        if self.notes is not None and (kind, detail) not in self.notes:
            self.notes.append((kind, detail))

    def fault(self, cause: str) -> InputError:
        return InputError(f"cannot read {self.name} as {kind_name(self.format)}: {cause}")

    def text(self, label: str | None = None) -> str:
        """Decode the file by its byte order mark, or else by the charset `label` that it declares, or by --encoding."""
        try:
            return decode(self.data, label, self.encoding)
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            fault = f"{self.name}, line {line} (near byte {error.start}): this is not {label or self.encoding} text"
            raise EncodingError(self.name, fault, "save it as UTF-8" if label else ENCODING_REMEDY) from None

    def utf8(self, encoding: str | None = None) -> bytes:
        pieces = read_pieces(BytesIO(self.data), self.name, encoding or self.encoding, ENCODING_REMEDY)
        return b"".join(piece for _, piece in pieces)

    def package(self) -> ZipFile:
        """Open a DOCX or EPUB as the ZIP file that it is, if its parts will fit once they are inflated and parsed."""
        package = ZipFile(BytesIO(self.data))
        parts = package.infolist()
        inflated = sum(part.file_size for part in parts)
        check_inflation(self.name, len(self.data), inflated)
        marked_up = [part.file_size for part in parts if part.filename.lower().endswith(("ml", ".htm", ".opf"))]
        if inflated + _TREE_GROWTH * max(marked_up, default=0) > self.room:
            raise self.fault("it would not fit in --memory once inflated; raise that limit")
        return package
