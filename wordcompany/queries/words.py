"""What a model holds: its vocabulary, and how it was made."""

from bisect import bisect_left
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from wordcompany import limits
from wordcompany.declaration import Result, ResultCount, query
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import best
from wordcompany.queries.base import ModelBase
from wordcompany.storage.model_file import Metadata

Sort = Literal["frequency", "kl_divergence", "kl_excess", "self_information"]
Prefix = Annotated[str, Field(max_length=limits.MAX_WORD_LENGTH)]
Offset = Annotated[int, Field(ge=0, lt=2**31)]
Floor = Annotated[
    int | None, Field(ge=1, lt=2**31, description="Leave out rarer words. Rankings by content have a floor by default.")
]
# Rankings by content leave out rarer words by default. Both numbers here are judgements, not tuned.
_CONTENT_FLOOR = 100
_QUICKLY_RANKED = 20_000


class WordEntry(Result):
    word: str
    rank: int
    """The word's place in order of frequency, counted from 1."""
    frequency: int
    self_information: float
    kl_divergence: float
    kl_excess: float
    key: str
    """The word as exports and `index_to_key` have it, which for most names is in lower case."""


class WordList(Result):
    total: int
    """How many words match, over all pages."""
    offset: int
    min_frequency: int
    words: list[WordEntry]


class ModelInfo(Result, Metadata):
    words: int
    contexts: int
    pairs: int
    """Distinct pairs of word and context that are stored."""
    total_count: int
    """N: the sum of all counts, before pruning."""
    spaces: list[str]
    tables: list[str]
    """The further tables of counts that the model holds."""


class WordQueries(ModelBase):
    @query("GET", "/words", {"prefix": "cat", "sort": "frequency"}, topic="words", cost="lookup")
    def words(
        self,
        prefix: Prefix = "",
        sort: Sort = "frequency",
        order: Literal["desc", "asc"] = "desc",
        min_frequency: Floor = None,
        offset: Offset = 0,
        limit: ResultCount = 100,
        with_empty: Annotated[bool, Field(description="Also list words that have no contexts.")] = False,
    ) -> WordList:
        """A page of the vocabulary. Rising KL divergence runs from function words to the most specific."""
        frequencies = self.vocabulary.frequencies
        if min_frequency is None:
            # In a small corpus the floor drops, so that the most frequent tenth of the words is still ranked.
            min_frequency = 1 if sort == "frequency" else min(_CONTENT_FLOOR, frequencies[len(frequencies) // 10])
        rows = self._starting_with(prefix)
        if len(rows) > _QUICKLY_RANKED:
            checkpoint()
        rows = rows[(frequencies[rows] >= min_frequency) & (with_empty | (self.vocabulary.totals[rows] > 0))]
        scores = (frequencies if sort == "frequency" else getattr(self, sort))[rows]
        page = rows[best(scores if order == "desc" else -scores, offset + limit)[offset:]]
        entries = [self._word_entry(row) for row in page.tolist()]
        return WordList(total=len(rows), offset=offset, min_frequency=min_frequency, words=entries)

    @query("GET", "/model", {}, topic="words", cost="lookup")
    def info(self) -> ModelInfo:
        """The model's size, settings and provenance."""
        reduce = self.settings.reduce
        return ModelInfo(
            **vars(self.file.metadata),
            words=self.file.word_count,
            contexts=self.file.context_count,
            pairs=self.counts.indptr[-1],
            total_count=self.total,
            spaces=["sparse"] if reduce == "none" else ["sparse", reduce],
            tables=[table.name for table in self.file.tables()],
        )

    def _word_entry(self, row: int) -> WordEntry:
        return WordEntry(
            word=self.vocabulary.names[row],
            rank=row + 1,
            frequency=self.vocabulary.frequencies[row],
            self_information=self.self_information[row],
            kl_divergence=self.kl_divergence[row],
            kl_excess=self.kl_excess[row],
            key=self.vocabulary.words[row],
        )

    def _starting_with(self, prefix: str) -> Array:
        """Return the rows, in order, of the words that start with a prefix."""
        if not (prefix := self.vocabulary.normalise(prefix)):
            return np.arange(self.file.word_count)
        first, last = (
            bisect_left(self._alphabetical, bound, key=self._sort_key) for bound in (prefix, prefix + "\U0010ffff")
        )
        return np.sort(self._alphabetical[first:last])

    def _sort_key(self, row: int) -> str:
        word = self.vocabulary.words[row]
        return word if word.islower() else self.vocabulary.normalise(word)

    @cached_property
    def _alphabetical(self) -> Array:
        checkpoint()
        return np.array(sorted(range(self.file.word_count), key=self._sort_key))
