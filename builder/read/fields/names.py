"""Gathers the names of the fields that a model keeps, and puts each document's values in their order."""

from collections.abc import Sequence

from wordcompany import limits
from wordcompany.builder.read.raw.fields import ALL, Values, named
from wordcompany.errors import InputError
from wordcompany.storage.members.text import SENTENCE_FIELD

_ALWAYS_THERE = (ALL, "file", "folder")


class FieldNames:
    """Numbers the fields as they turn up. Names that differ only in case are one field, unless a record has both."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._places: dict[str, int] = {}

    def in_order(self, values: Values) -> list[str]:
        """Return a document's values by the number of their field. The list ends with the last that it has."""
        if list(values) == self.names:
            return list(values.values())
        row: dict[int, str] = {}
        for name, value in values.items():
            place = self._places[name] if name in self._places else self._add(name, values)
            row[place] = value or row.get(place, "")
        return [row.get(place, "") for place in range(max(row, default=-1) + 1)]

    def require(self, asked_for: Sequence[str], has_sentence_ids: bool) -> None:
        known = [*self.names, *_ALWAYS_THERE, *[SENTENCE_FIELD] * has_sentence_ids]
        if unseen := [repr(name) for name in asked_for if named(known, name) is None]:
            raise InputError(f"--keep-fields: no record has a field {', or '.join(unseen)}; try 'all'")

    def _add(self, name: str, values: Values) -> int:
        alike = named(self.names, name)
        if alike is None or alike in values:
            if len(self.names) == limits.MAX_FIELDS:
                raise InputError(f"the input is past the limit of {limits.MAX_FIELDS:,} fields: name those to keep")
            self.names.append(alike := name)
        self._places[name] = self.names.index(alike)
        return self._places[name]
