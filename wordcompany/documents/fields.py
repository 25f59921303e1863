"""A field of the documents: its type, its values in order, and the documents that meet a condition on it."""

import operator
from collections.abc import Sequence
from typing import Literal

import numpy as np

from wordcompany.errors import InvalidQueryError
from wordcompany.numeric.kernel import Array

FieldType = Literal["text", "number", "date"]
Value = str | int | float | None
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Field:
    def __init__(self, name: str, texts: Sequence[str], of_document: Array) -> None:
        self.name = name
        self.type: FieldType = "number" if all(text.isdecimal() for text in texts if text) else "text"
        typed = [(int(text) if self.type == "number" else text) if text else None for text in texts]
        self.values: list[Value] = sorted(set(typed), key=lambda value: (value is None, value))
        numbers = {value: number for number, value in enumerate(self.values)}
        self.of_document = np.array([numbers[value] for value in typed])[of_document]

    def binned(self, size: str) -> Field:
        starts = [str(value // int(size) * int(size)) if isinstance(value, int) else "" for value in self.values]
        return Field(self.name, starts, self.of_document)

    def meets(self, comparison: str, typed: str) -> Array:
        if comparison in _ORDERS:
            chosen = [value is not None and _ORDERS[comparison](value, float(typed)) for value in self.values]
        else:
            chosen = [(str(value or "") in typed.split("|")) == (comparison == "=") for value in self.values]
        if not any(chosen):
            raise InvalidQueryError(f"{self.name} has the values {self.values[:20]}")
        return np.asarray(np.array(chosen)[self.of_document])
