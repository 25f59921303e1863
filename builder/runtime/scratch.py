"""Where a build puts what it is not working on: in memory up to an allowance, then in files."""

import pickle
import shutil
import threading
import uuid
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from filelock import FileLock

_PREFIX = ".wordcompany-build-"


class Stored[Value: Iterable[Any]]:
    """A handle on a tuple of arrays, which is in memory, in a file, or read by a function when it is wanted.

    It travels to a cluster as its contents.
    """

    def __init__(self, place: Value | Path | Callable[[], Value]) -> None:
        self._place = place

    def load(self) -> Value:
        if callable(self._place):
            return self._place()
        if not isinstance(self._place, Path):
            return self._place
        with self._place.open("rb") as file:
            return cast(Value, pickle.load(file))

    def __reduce__(self) -> tuple[Any, ...]:
        return Stored, (self.load(),)


class Scratch:
    """Keeps values in memory up to an allowance, and beyond it in a folder. With no folder, all stay in memory."""

    def __init__(self, folder: Path | None = None, allowance: int = 0) -> None:
        self._folder, self._allowance = folder, allowance
        self._lock = threading.RLock()

    def put[Value: Iterable[Any]](self, value: Value) -> Stored[Value]:
        """Keep a value for as long as the returned handle lives."""
        size = sum(getattr(array, "nbytes", 0) for array in value)
        if self._folder is None:
            return Stored(value)
        if self._take(size):
            stored = Stored(value)
            weakref.finalize(stored, self._take, -size)
            return stored
        path = self._folder / uuid.uuid4().hex
        with path.open("wb") as file:
            pickle.dump(value, file, protocol=5)
        stored = Stored(path)
        weakref.finalize(stored, path.unlink, missing_ok=True)
        return stored

    def _take(self, size: int) -> bool:
        """Take bytes from the allowance, and say whether they fitted. A negative size gives them back."""
        with self._lock:
            fits = size <= self._allowance
            self._allowance -= size if fits else 0
            return fits


@contextmanager
def private_folder(parent: Path) -> Iterator[Path]:
    """Make a hidden folder that is removed afterwards, or by the next build if this one is killed."""
    for lock in parent.glob(f"{_PREFIX}*.lock"):
        with suppress(OSError), _locked_then_removed(lock.with_suffix("")):  # a live build holds its lock
            pass
    with _locked_then_removed(parent / (_PREFIX + uuid.uuid4().hex)) as folder:
        folder.mkdir(mode=0o700)
        yield folder


@contextmanager
def _locked_then_removed(folder: Path) -> Iterator[Path]:
    lock = folder.with_name(folder.name + ".lock")
    with FileLock(lock, timeout=0 if lock.exists() else -1):
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):
                lock.unlink()
