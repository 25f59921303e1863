"""Writes a file under another name and then renames it, so that it appears whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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
