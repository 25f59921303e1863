"""Replaces a file safely: only one of our own, and by a rename, so that the new one appears whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from wordcompany.errors import SettingsError


class OutputGuard(NamedTuple):
    """Lets an output replace only an empty file or one of its own kind, so that a slip of `-o` destroys nothing."""

    kind: str
    """What the output is, as in "a model"."""
    recognises: Callable[[IO[bytes]], bool]

    def check(self, path: Path, name: str, inputs: Iterable[str] = ()) -> None:
        """Raise an error if a path must not be written. `name` is what the user called it."""
        for location in inputs:
            with suppress(OSError):
                if path.samefile(location):
                    raise self.is_an_input(name)
        if path.exists():
            self.check_existing(path.open("rb") if path.is_file() else None, name)

    def check_existing(self, file: IO[bytes] | None, name: str) -> None:
        """Check what stands at the output, and close it. None stands for a folder or a device."""
        if file is not None:
            with file:
                is_empty = not file.read(1)
                file.seek(0)
                if is_empty or self.recognises(file):
                    return
        raise SettingsError(f"the output {name} exists and is not {self.kind}: choose another name")

    @staticmethod
    def is_an_input(name: str) -> SettingsError:
        return SettingsError(f"the output {name} is also an input: choose another name")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a hidden path to write to. Unless there is an error, that file then takes the place of `path`."""
    staged = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield staged
        put_in_place(staged, path)
    finally:
        staged.unlink(missing_ok=True)


def put_in_place(staged: Path, path: Path) -> None:
    """Rename a file within one file system, and give it the permissions of any file that it replaces."""
    if path.exists():
        with staged.open("r+b") as file:  # Windows flushes only a file that is open for writing
            os.fsync(file.fileno())  # or a power cut could take the old file and the new
        shutil.copymode(path, staged)
    staged.replace(path)
