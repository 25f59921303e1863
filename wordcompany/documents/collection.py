"""The documents of a kept text: where they lie, how long they are, and which of them a query means."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordcompany.concordance.stored_text import StoredText
from wordcompany.documents.fields import Field, Value, typed_field
from wordcompany.documents.labels import Labels
from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.storage.members.text import DOCUMENT_ENDS, FIRST_RARE_CODE, Standing

_CONDITION = re.compile(r"(.+?)(!=|<=|>=|==|=|<|>)(.*)", re.DOTALL)
_PLACES_AT_ONCE = 1 << 18  # this bounds memory; a judgement, not tuned


class Grouping(NamedTuple):
    values: list[Value]
    """The value of each group, in order. If some documents have no value, the last is None."""
    of_document: Array
    """The number of each document's group."""


class Documents:
    """Document n lies at the places from `starts[n]` up to `ends[n]`. They are in order, and leave no gap."""

    def __init__(self, text: StoredText) -> None:
        self._text, self._labels = text, Labels(text.file)
        self._fields: dict[str, Field] = {}
        self.ends = text.file.array(DOCUMENT_ENDS)
        self.starts = np.append(0, self.ends[:-1])
        self.count = len(self.ends)
        if not self.count or (self.ends <= self.starts).any() or self.ends[-1] > text.length:
            text.file.refuse(f"{DOCUMENT_ENDS.name} does not fit the text")

    @cached_property
    def tokens(self) -> Array:
        """The number of words in each document. Punctuation is not counted."""
        checkpoint()
        text, tokens = self._text, np.zeros(self.count, np.int64)
        is_word = text.standings > Standing.PUNCTUATION
        for first in range(0, self.ends[-1], _PLACES_AT_ONCE):
            codes = text.codes[first : min(first + _PLACES_AT_ONCE, self.ends[-1])]
            counted = is_word.take(codes, mode="clip")
            rare = np.flatnonzero(codes >= FIRST_RARE_CODE)
            counted[rare] = is_word[text.pieces(first + rare)]
            low, high = self.of_places(np.array([first, first + len(codes) - 1]))
            starts = (self.starts[low : high + 1] - first).clip(0)
            tokens[low : high + 1] += np.add.reduceat(counted, starts, dtype=np.int32)
        return tokens

    def of_places(self, places: Array) -> Array:
        """Return the number of the document that holds each place."""
        return self.ends[:-1].searchsorted(places, "right")

    @property
    def field_names(self) -> list[str]:
        return self._labels.names

    def field(self, name: str) -> Field:
        """Return a field, or one in bins, such as year/10."""
        name = name.strip()
        if name in self.field_names:
            if name not in self._fields:
                checkpoint()
                self._fields[name] = typed_field(name, *self._labels.column(name))
            return self._fields[name]
        whole, _, size = name.rpartition("/")
        if whole.strip() in self.field_names:
            return self.field(whole).binned(size.strip())
        raise InvalidQueryError(
            f"this model has no field {whole or name!r}: choose one of {', '.join(self.field_names)}, "
            "or build it with --keep-fields"
        )

    def select(self, where: Sequence[str] | None) -> Array:
        """Say of each document whether it meets every condition. At least one document does."""
        selected = np.ones(self.count, np.bool_)
        for condition in where or ():
            if not (parts := _CONDITION.fullmatch(condition)):
                raise InvalidQueryError(
                    f"{condition!r} is not a condition: write party=Whig|Federalist or year>=1945, "
                    f"with one of the fields {', '.join(self.field_names)}"
                )
            checkpoint()
            field = self.field(parts[1])
            meets = field.meets(parts[2].replace("==", "="), parts[3])
            if not (selected & meets).any():
                among = "" if selected.all() else "in those that meet the conditions before it, "
                raise InvalidQueryError(
                    f"no document is left by {condition!r}: {among}{field.name} has {field.choices(selected)}"
                )
            selected &= meets
        return selected

    def contrast(self, where: Sequence[str] | None, against: Sequence[str] | None) -> tuple[Array, Array]:
        """Return two selections with no document in common. One that meets both conditions counts for `where`.

        A side without conditions has all the documents that the other side lacks.
        """
        if not where and not against:
            raise InvalidQueryError(f"where: select some documents by one of {', '.join(self.field_names)}")
        others = self.select(against)
        chosen = self.select(where) if where else ~others
        others &= ~chosen
        if not chosen.any() or not others.any():
            raise InvalidQueryError("one side has all of the documents, so none is left to compare them with")
        return chosen, others

    def grouping(self, by: str) -> Grouping:
        """Group the documents by a field or by its bins. Every group has a document."""
        field = self.field(by)
        return Grouping(field.values, field.of_document)
