"""A model in other tools' formats: one function and one row of `FORMATS` each."""

import bz2
import csv
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterable, Iterator
from compression import zstd
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

import numpy as np
lazy from scipy.io import mmwrite

from wordcompany import limits
from wordcompany.errors import InvalidQueryError, SettingsError
from wordcompany.model import Model
from wordcompany.output.tabular import as_text
from wordcompany.spaces.base import Space
from wordcompany.storage.replacing import OutputGuard, replacing
from wordcompany.text.files import decompressor, unreadable

_GZIP_LEVEL = 4  # on columns of digits, the default of 9 is several times slower for a few percent
_MATRIX_MARKET = b"%%MatrixMarket "
_OPENING_OF_EXPORT = re.compile(
    _MATRIX_MARKET
    + rb"|word\t(?:context\tweight\tcount\n|0[\t\n])"
    # word2vec: two sizes, then a key and either a number or the bytes of floats, which text does not hold.
    + rb"|\d+ \d+\n(?:\Z|[^ \n]+ (?:-?\d[\d.e+-]*[ \n]|(?s:.*)[\x00-\x08\x0e-\x1f\xc0\xc1\xf5-\xff]))"
)
_OPENING_BYTES = 4096


def export(model: Model, to: str, path: str | Path, space: str | None = None) -> list[Path]:
    """Write a model out, and return the files written. word2vec defaults to the dense space, the rest to sparse."""
    if to not in FORMATS:
        raise SettingsError(f"choose one of {', '.join(FORMATS)}")
    path = Path(path)
    chosen = model.space(space or (None if to.startswith("word2vec") else "sparse"))
    lists = {"rows": model.index_to_key} if to == "matrix-market" else {}
    lists |= {"columns": model.contexts} if lists and chosen is model.sparse else {}
    beside = {path.with_name(f"{path.name}.{name}.txt"): entries for name, entries in lists.items()}
    _check_outputs(path, beside, model)
    with _writing(path) as file:
        FORMATS[to](model, chosen, file)
    for other, entries in beside.items():
        with _writing(other) as file:
            file.write("\n".join([*entries, ""]).encode())
    return [path, *beside]


def _check_outputs(path: Path, label_files: Iterable[Path], model: Model) -> None:
    """Raise an error, before anything is written, if a file would be replaced that is no earlier export."""

    def is_export(file: IO[bytes]) -> bool:
        return bool(_OPENING_OF_EXPORT.match(_opening(file, path.suffix)))

    def labels_the_earlier_matrix(_: IO[bytes]) -> bool:
        """A list of words could be anybody's, so the matrix beside it has to vouch for it."""
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return _opening(file, path.suffix).startswith(_MATRIX_MARKET)

    with _explained(path):
        if not _is_written_in_place(path):
            OutputGuard("an export", is_export).check(path, str(path), [model.file.name])
        for other in label_files:
            OutputGuard("part of an export", labels_the_earlier_matrix).check(other, str(other), [model.file.name])


def _opening(file: IO[bytes], suffix: str) -> bytes:
    """Return the first bytes of a file, decompressed as its suffix asks, or none if it is not so compressed."""
    try:
        with decompressor(suffix, file) if suffix.lower() in _COMPRESSORS else nullcontext(file) as plain:
            return bytes(plain.read(_OPENING_BYTES))
    except unreadable():
        return b""


def _word2vec_text(model: Model, space: Space, file: IO[bytes]) -> None:
    numbers = " %.7g" * space.width + "\n"
    for key, row in _word2vec_rows(model, space, file):
        file.write(key + (numbers % tuple(space.vector(row).tolist())).encode())


def _word2vec_binary(model: Model, space: Space, file: IO[bytes]) -> None:
    for key, row in _word2vec_rows(model, space, file):
        file.write(key + b" " + space.vector(row).astype("<f4").tobytes() + b"\n")


def _word2vec_rows(model: Model, space: Space, file: IO[bytes]) -> Iterator[tuple[bytes, int]]:
    """Write the header, then yield each word's key and row.

    The format has no escapes, so a phrase is joined by underscores if that is unambiguous.
    """
    rows = np.flatnonzero(space.lengths).tolist()
    if space is model.sparse and len(rows) * space.width > limits.MAX_EXPORTED_CELLS:
        raise InvalidQueryError(
            f"word2vec files are dense, and this sparse space is past the limit of {limits.MAX_EXPORTED_CELLS:,} "
            "cells: rebuild the model with --reduce svd, or export to matrix-market"
        )
    file.write(f"{len(rows)} {space.width}\n".encode())
    for row in rows:
        word = model.index_to_key[row]
        key = word.replace(" ", "_")
        yield (key if model.vocabulary.find(key) == row else word.replace(" ", "\xa0")).encode(), row


def _matrix_market(model: Model, space: Space, file: IO[bytes]) -> None:
    matrix = model.dense.vectors(slice(None)) if model.dense and space is model.dense else model.weights.to_scipy()
    unseekable: Any = SimpleNamespace(write=file.write)  # SciPy would seek, which a compressor cannot
    mmwrite(unseekable, matrix, symmetry="general")


def _tsv(model: Model, space: Space, file: IO[bytes]) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    contexts = list(map(as_text, model.contexts))
    sparse = space is model.sparse
    writer.writerow(["word", *(("context", "weight", "count") if sparse else map(str, range(space.width)))])
    for row, word in enumerate(map(as_text, model.index_to_key)):
        if sparse:
            (columns, counts), (_, weights) = model.counts.row(row), model.weights.row(row)
            cells = zip(columns.tolist(), weights.tolist(), counts.tolist(), strict=True)
            writer.writerows((word, contexts[column], f"{weight:.7g}", count) for column, weight, count in cells)
        elif space.lengths[row]:
            writer.writerow([word, *(f"{value:.7g}" for value in space.vector(row).tolist())])
    text.detach()


@contextmanager
def _writing(path: Path) -> Iterator[IO[bytes]]:
    """Open a file for writing, through a compressor if its name asks for one.

    A file appears whole or not at all; a device or pipe is written to as it is.
    """
    compress = _COMPRESSORS.get(path.suffix.lower(), nullcontext)
    with (
        _explained(path),
        nullcontext(path) if _is_written_in_place(path) else replacing(path.resolve()) as staged,
        staged.open("wb") as file,
        compress(file) as compressed,
    ):
        yield compressed


def _is_written_in_place(path: Path) -> bool:
    return path.exists() and not path.is_file()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SettingsError(f"cannot write {path}: {error.strerror or error}") from None


_COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0),
    ".bz2": partial(bz2.open, mode="wb"),
    ".xz": partial(lzma.open, mode="wb", preset=1),
    ".zst": partial(zstd.open, mode="wb"),
}
FORMATS: dict[str, Callable[[Model, Space, IO[bytes]], None]] = {
    "word2vec": _word2vec_text,
    "word2vec-binary": _word2vec_binary,
    "matrix-market": _matrix_market,
    "tsv": _tsv,
}
