"""A document as it travels to a worker."""

from io import BytesIO
from typing import NamedTuple
from zipfile import ZipFile

from wordcompany.builder.read.blocks import ENCODING_REMEDY
from wordcompany.builder.read.inputs.archives import check_inflation
from wordcompany.builder.read.inputs.formats import kind_name
from wordcompany.errors import InputError
from wordcompany.text.files import read_pieces

_TREE_GROWTH = 10  # an estimate of a parsed tree's memory, in times the size of its markup


class Document(NamedTuple):
    name: str
    format: str
    data: bytes
    encoding: str
    room: int
    """The memory that reading it may take."""

    def fault(self, cause: str) -> InputError:
        return InputError(f"cannot read {self.name} as {kind_name(self.format)}: {cause}")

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
