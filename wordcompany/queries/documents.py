"""Lists the fields of the documents, and declares the parameters with which other queries select and group them."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, Field

from wordcompany import limits
from wordcompany.concordance.stored_text import StoredText
from wordcompany.declaration import Result, ResultCount, Word, query
from wordcompany.documents import Documents
from wordcompany.documents.fields import FieldType, Value
from wordcompany.documents.subcorpus import Subcorpus
from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.queries.base import ModelBase, model_part
from wordcompany.storage.members.text import CODES, DOCUMENT_ENDS

_REMEMBERED_SELECTIONS = 2  # each may hold as many pairs as MAX_RECOUNTED_PAIRS; a judgement, not tuned
_Conditions = Annotated[
    Sequence[Annotated[str, Field(max_length=limits.MAX_CONDITION_LENGTH)]],
    Field(max_length=limits.MAX_CONDITIONS),
    BeforeValidator(lambda conditions: [conditions] if isinstance(conditions, str) else conditions),
]
Where = Annotated[
    _Conditions,
    Field(description="Only documents that meet every condition: party=Whig|Federalist, year>=1945, file!=a.txt."),
]
Against = Annotated[
    _Conditions, Field(description="Conditions for the documents to compare with. By default, all the others.")
]
By = Annotated[Word, Field(description="Group the documents by a field, or by its bins: party, year/10, date/month.")]


class FieldValue(Result):
    value: Value
    """It is null for the documents that have no value."""
    documents: int
    tokens: int


class DocumentField(Result):
    expands = True

    name: str
    type: FieldType
    distinct: int
    """The number of values, a missing one included."""
    values: list[FieldValue]
    """In order. Of more than `k`, those with the most documents."""


class Fields(Result):
    documents: int
    tokens: int
    fields: list[DocumentField]


class DocumentQueries(ModelBase):
    @query("GET", "/fields", {}, topic="usage", topn="k")
    def fields(self, topn: ResultCount = 1_000) -> Fields:
        """The fields by which documents can be selected and grouped, with their types and values."""
        documents = self._documents()
        described = [self._described_field(name, topn) for name in documents.field_names]
        return Fields(documents=documents.count, tokens=int(documents.tokens.sum()), fields=described)

    def _described_field(self, name: str, most: int) -> DocumentField:
        checkpoint()
        documents = self._documents()
        field = documents.field(name)
        counts, tokens = np.bincount(field.of_document), np.bincount(field.of_document, documents.tokens)
        listed = np.sort(np.argsort(-counts, kind="stable")[:most]).tolist()
        values = [FieldValue(value=field.values[n], documents=int(counts[n]), tokens=int(tokens[n])) for n in listed]
        return DocumentField(name=name, type=field.type, distinct=len(counts), values=values)

    @model_part
    def _text(self) -> StoredText | None:
        return StoredText(self.file) if CODES in self.file else None

    @cached_property
    def _kept_documents(self) -> Documents | None:
        is_whole = self.settings.examples == "all" and DOCUMENT_ENDS in self.file
        return Documents(self._text) if self._text and is_whole else None

    def _documents(self) -> Documents:
        if not self._kept_documents:
            raise InvalidQueryError("this needs the whole text, which this model lacks: build it with --examples all")
        return self._kept_documents

    def _subcorpus_of(self, selected: Array) -> Subcorpus:
        assert self._text
        return Subcorpus(self._text, self.vocabulary, self._documents(), selected)

    def _subcorpus(self, where: Sequence[str], space: str | None = None) -> Subcorpus | None:
        """Return the selected documents as a corpus, or None if they are all, for which the model has the counts."""
        subcorpus = self._latest_subcorpora(tuple(where)) if where else None
        if subcorpus and space not in (None, "sparse"):
            raise InvalidQueryError(f"the {space} space was made from the whole corpus: with `where`, use sparse")
        return subcorpus

    @cached_property
    def _latest_subcorpora(self) -> Callable[[tuple[str, ...]], Subcorpus | None]:
        @lru_cache(_REMEMBERED_SELECTIONS)
        def subcorpus(where: tuple[str, ...]) -> Subcorpus | None:
            checkpoint()
            selected = self._documents().select(where)
            return None if selected.all() else self._subcorpus_of(selected)

        return subcorpus
