"""A model is served from a verified copy, because overwriting a mapped file would crash its readers."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from wordcompany.cache import cache_folder
from wordcompany.errors import ModelFileError
from wordcompany.model import Model
from wordcompany.storage.archive import map_arrays, verify_checksums
from wordcompany.storage.model_file import ModelFile
from wordcompany.storage.replacing import replacing


class CopyError(ModelFileError):
    """A copy could not be made. The fault is not the model file's, so a later try may succeed."""


def version_of(path: Path) -> str | None:
    """Return a fingerprint that changes whenever the file does, or None if the file is missing."""
    try:
        status = path.stat()
    except OSError:
        return None
    facts = os.path.realpath(path), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]


def open_private_copy(path: Path) -> tuple[Model, str]:
    """Open a verified copy of a model, and return it with its version. Workers and later starts share the copy."""
    with _locked_folder() as folder:
        version = version_of(path)
        copy = folder / f"{version}.npz"
        if version is None or not copy.exists():
            _make_copy(path, copy, version)
        try:
            opened = _open(copy, path)
        except ModelFileError:
            _remove(copy)
            raise
        for other, source in _sources(folder):
            if source == path.absolute() and other != copy:
                _remove(other)
        return opened


def open_last_copy(path: Path) -> tuple[Model, str]:
    """Open the last good model that any worker found at this path, whatever is there now."""
    with _locked_folder() as folder:
        for copy, source in _sources(folder):
            if source == path.absolute() and copy.exists():
                return _open(copy, path)
    raise ModelFileError(f"the last good copy of {path} has been removed")


def remove_stale_copies() -> None:
    """Remove the copies of files that have changed or gone. A process that has one mapped can still read it."""
    with _locked_folder() as folder:
        for copy, source in _sources(folder):
            if version_of(source) != copy.stem:
                _remove(copy)


@contextmanager
def _locked_folder() -> Iterator[Path]:
    """Lock the folder of copies, and yield its path."""
    folder = cache_folder() / "served"
    try:
        folder.mkdir(0o700, exist_ok=True)
        with FileLock(folder / "lock"):
            for abandoned in folder.glob("*.part"):
                abandoned.unlink()
            yield folder
    except OSError as error:
        raise CopyError(
            f"cannot copy the model to {folder}: {error.strerror or error}; set WORDCOMPANY_CACHE to a folder with room"
        ) from None


def _sources(folder: Path) -> list[tuple[Path, Path]]:
    """Return each copy, with the path that it was made from."""
    return [(note.with_suffix(".npz"), Path(os.fsdecode(note.read_bytes()))) for note in folder.glob("*.source")]


def _open(copy: Path, path: Path) -> tuple[Model, str]:
    model = Model(ModelFile(map_arrays(copy), str(path)))
    model.check()
    return model, copy.stem


def _make_copy(path: Path, copy: Path, version: str | None) -> None:
    if version is None or not path.is_file() or not os.access(path, os.R_OK):
        map_arrays(path)  # which names the cause
    with replacing(copy) as staged:
        shutil.copyfile(path, staged)
        try:
            ModelFile(map_arrays(staged), str(path))
            verify_checksums(staged)
        except ModelFileError as error:
            raise ModelFileError(str(error).replace(str(staged), str(path))) from None
        if version_of(path) != version:
            raise ModelFileError(f"{path} changed while it was being read")
        copy.with_suffix(".source").write_bytes(os.fsencode(path.absolute()))


def _remove(copy: Path) -> None:
    with suppress(OSError):
        copy.unlink(missing_ok=True)
        copy.with_suffix(".source").unlink()
