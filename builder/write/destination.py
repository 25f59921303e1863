"""Puts a model at its path or URL, where it appears whole or not at all."""

import os
import tempfile
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any

lazy import fsspec

from wordcompany.errors import SettingsError
from wordcompany.storage.archive import has_member
from wordcompany.storage.members.matrix import METADATA
from wordcompany.storage.replacing import OutputGuard, put_in_place
from wordcompany.text.files import is_url

_GUARD = OutputGuard("a model", lambda file: has_member(file, METADATA))


class Destination:
    def __init__(self, location: str) -> None:
        self._url = location if is_url(location) and not location.startswith("file://") else None
        self._path = Path(os.path.realpath(location.removeprefix("file://")))  # a link's target is replaced
        self.name = location
        self.scratch_parent = Path(tempfile.gettempdir()) if self._url else self._path.parent

    def prepare(self, inputs: Iterable[str]) -> None:
        """Find out now, not after the build, if the model cannot or must not be written."""
        if not self._url:
            _GUARD.check(self._path, self.name, (location.removeprefix("file://") for location in inputs))
        elif self._url in inputs:
            raise _GUARD.is_an_input(self.name)
        else:
            system, path = self._remote()
            if system.exists(path):
                _GUARD.check_existing(system.open(path) if system.isfile(path) else None, self.name)
        self.scratch_parent.mkdir(parents=True, exist_ok=True)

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
