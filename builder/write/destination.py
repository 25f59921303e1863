"""Puts a model at its path or URL, where it appears whole or not at all."""

import os
import tempfile
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

lazy import fsspec

from wordcompany.errors import SettingsError
from wordcompany.storage.archive import has_member
from wordcompany.storage.members.matrix import METADATA
from wordcompany.storage.replacing import put_in_place
from wordcompany.text.files import is_url


class Destination:
    def __init__(self, location: str) -> None:
        self._url = location if is_url(location) and not location.startswith("file://") else None
        self._path = Path(os.path.realpath(location.removeprefix("file://")))  # a link's target is replaced
        self.name = location
        self.scratch_parent = Path(tempfile.gettempdir()) if self._url else self._path.parent

    def prepare(self, inputs: Iterable[str]) -> None:
        """Find out now, not after the build, if the model cannot or must not be written."""
        for location in inputs:
            with suppress(OSError):
                if location == self._url or self._path.samefile(location.removeprefix("file://")):
                    raise SettingsError(f"the output {self.name} is also an input: choose another name")
        if not self._is_replaceable():
            raise SettingsError(f"the output {self.name} exists and is not a model: choose another name")
        self.scratch_parent.mkdir(parents=True, exist_ok=True)

    def _is_replaceable(self) -> bool:
        """Say whether the output may be overwritten. An `-o` before a list of documents must not destroy the first."""
        if not self._url:
            return not self._path.exists() or (self._path.is_file() and _is_ours_or_empty(self._path.open("rb")))
        system, path = self._remote()
        return not system.exists(path) or (system.isfile(path) and _is_ours_or_empty(system.open(path)))

    def _remote(self) -> tuple[Any, str]:
        try:
            system, path = fsspec.url_to_fs(self._url)
        except (ValueError, ImportError) as error:
            raise SettingsError(f"cannot write to {self.name}: {error}") from None
        return system, path

    def publish(self, staged: Path) -> None:
        if not self._url:
            put_in_place(staged, self._path)
            return
        system, path = self._remote()
        system.put_file(str(staged), upload := f"{path}.{uuid.uuid4().hex}.part")
        system.mv(upload, path)


def _is_ours_or_empty(file: IO[bytes]) -> bool:
    with file:
        return not file.read(1) or has_member(file, METADATA)
