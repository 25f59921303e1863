"""Follows the documents and sentences of annotated text from one chunk to the next."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordcompany.builder.read.raw.fields import Values, values_of
from wordcompany.builder.read.tagged.attributes import SENTENCE
from wordcompany.storage.members.text import SENTENCE_FIELD
from wordcompany.text.tokeniser import FILE, FIRST_TOKEN, Element, Tokens


class Structure(NamedTuple):
    """Says where the documents and sentences of one chunk are."""

    documents: Sequence[Element]
    document_ends: Sequence[int]
    sentence_ids: dict[int, str]
    """The identifier of a sentence, by the number of boundaries before it."""
    boundaries: int

    @classmethod
    def of(cls, tokens: Tokens) -> Structure:
        sentences = [element for element in tokens.elements if element.name == SENTENCE]
        words = np.append(np.flatnonzero(tokens.ids >= FIRST_TOKEN), len(tokens.ids))
        words_before = words.searchsorted([sentence.place for sentence in sentences])
        boundaries_before = (words[words_before] - words_before).tolist()
        return cls(
            [element for element in tokens.elements if element.name != SENTENCE],
            np.flatnonzero(tokens.ids == FILE).tolist(),
            dict(zip(boundaries_before, (sentence.attributes[SENTENCE_FIELD] for sentence in sentences), strict=True)),
            len(tokens.ids) - len(words) + 1,
        )


class OpenElements:
    """Holds the attributes of the elements that are open, since a document may end many chunks after it starts."""

    def __init__(self, kept: Sequence[str]) -> None:
        self.sentence_ids: dict[int, str] = {}
        self._kept, self._boundaries = kept, 0
        self._open: dict[str, Values] = {}

    def follow(self, structure: Structure) -> list[Values]:
        """Take in the next chunk, and return the kept fields of each document that ends in it."""
        self.sentence_ids |= {self._boundaries + before: name for before, name in structure.sentence_ids.items()}
        self._boundaries += structure.boundaries
        waiting, fields = deque(structure.documents), []
        for end in structure.document_ends:
            while waiting and waiting[0].place <= end:
                self._enter(waiting.popleft())
            fields.append(values_of(self._attributes(), self._kept))
        for element in waiting:
            self._enter(element)
        return fields

    def _enter(self, element: Element) -> None:
        self._open.pop(element.name, None)
        self._open[element.name] = element.attributes

    def _attributes(self) -> Values:
        """Return the attributes in force. An inner element's `id` is `text_id` or `doc_id` if the outer has one too."""
        attributes: Values = {}
        for element, own in self._open.items():
            attributes |= {f"{element}_{name}" if name in attributes else name: value for name, value in own.items()}
        return attributes
