"""Reads the stored text of each field, for all documents at once."""

import json
from functools import cached_property
from typing import Any

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.storage.fields import field_names
from wordcompany.storage.members import Member
from wordcompany.storage.members import text as stored
from wordcompany.storage.model_file import ModelFile


class Labels:
    """Documents with the same file, or the same values, share a label. Each label is read once."""

    def __init__(self, file: ModelFile) -> None:
        self._file = file
        self._kept = field_names(file)
        self.names = list(dict.fromkeys([*self._kept, "file", "folder"]))

    def column(self, name: str) -> tuple[list[str], Array]:
        """Return the distinct texts of a field, and the number of each document's text."""
        if name in self._kept:
            place = self._kept.index(name)
            records, of_document = self._used(stored.DOCUMENT_FIELDS, list)
            texts = [str(values[place]) if place < len(values) else "" for values in records]
            if any(texts) or name not in ("file", "folder"):
                return _distinct(texts, of_document)
        paths, of_document = self._used(stored.DOCUMENT_FILES, str)
        return _distinct(paths if name == "file" else [path.rpartition("/")[0] for path in paths], of_document)

    def _used(self, member: Member, kind: type) -> tuple[list[Any], Array]:
        """Return the labels to which a member refers, and the number of each document's label among them."""
        numbers = self._file.array(member, self._file.array(stored.DOCUMENT_ENDS).shape, below=len(self._all))
        is_used = np.zeros(len(self._all), np.bool_)
        is_used[numbers] = True
        labels = [self._all[number] or kind() for number in np.flatnonzero(is_used).tolist()]
        if set(map(type, labels)) != {kind}:
            self._file.refuse(f"{stored.LABELS.name} cannot be read")
        return labels, (is_used.cumsum() - 1)[numbers]

    @cached_property
    def _all(self) -> list[Any]:
        lines = self._file.array(stored.LABELS).tobytes()  # the first is empty
        try:
            return list(json.loads(b"[null" + lines[:-1].replace(b"\n", b",") + b"]"))
        except ValueError, RecursionError:
            self._file.refuse(f"{stored.LABELS.name} cannot be read")


def _distinct(texts: list[str], of_document: Array) -> tuple[list[str], Array]:
    numbers: dict[str, int] = {}
    of_text = np.array([numbers.setdefault(text, len(numbers)) for text in texts], np.int32)
    return list(numbers), of_text[of_document]
