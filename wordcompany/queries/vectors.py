"""A word's vector, and what the dimensions stand for."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from wordcompany.declaration import Result, ResultCount, Word, WordResult, query
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import best
from wordcompany.queries.base import SpaceName, model_part
from wordcompany.queries.documents import DocumentQueries, Where
from wordcompany.relations.keyness import signed_log_likelihood
from wordcompany.storage.members.dense import TOP_CONTEXTS, TOP_WEIGHTS

type Names = list[str] | dict[int, str]


class WeightedContext(Result):
    context: str
    weight: float
    count: int


class Vector(WordResult):
    space: str
    frequency: int
    contexts: list[WeightedContext] | None = None
    """The word's contexts, the weightiest first. Only the sparse space lists them."""
    values: list[float] | None = None
    """The word's vector, which has unit length in a dense space. The sparse space gives it only with `whole`."""
    total: int | None = None
    """How many contexts there are to list."""


class Contrast(Result):
    word1: str
    word2: str
    contexts1: list[WeightedContext]
    """Contexts that favour the first word. The weight is the log-likelihood ratio G2 against the second."""
    contexts2: list[WeightedContext]
    total1: int
    """How many contexts favour the first word."""
    total2: int


class Loading(Result):
    context: str
    weight: float


class Dimension(Result):
    expands = True
    dimension: int
    contexts: list[Loading]


class Dimensions(Result):
    dimensions: list[Dimension]


class VectorQueries(DocumentQueries):
    @model_part
    def _loadings(self) -> tuple[Array, Array]:
        """The top contexts of each NMF dimension, and their weights."""
        if self.settings.reduce != "nmf":
            return np.empty((0, 0), np.int32), np.empty((0, 0), np.float32)
        contexts = self.file.array(TOP_CONTEXTS, (self.default_space.width, None))
        return contexts, self.file.array(TOP_WEIGHTS, contexts.shape)

    @query("GET", "/vector", {"word": "cat", "top": 10}, topic="vectors", cost="lookup")
    def get_vector(
        self,
        word: Word,
        top: Annotated[ResultCount, Field(description="How many contexts to list.")] = 50,
        space: SpaceName = "sparse",
        min_count: Annotated[int, Field(ge=1, lt=2**31, description="Leave out rarer pairs.")] = 1,
        whole: Annotated[bool, Field(description="In the sparse space, also give a value for every context.")] = False,
        where: Where = (),
    ) -> Vector:
        """A word's contexts with their weights and counts, or its dense vector."""
        if whole:
            checkpoint()
        chosen, subcorpus = self.space(space), self._subcorpus(where, space)
        row = self.vocabulary.row(word) if chosen is self.sparse else self._row_in(chosen, word)
        answer = Vector(**self._named(row, word), space=space, frequency=self.vocabulary.frequencies[row])
        if chosen is not self.sparse:
            answer.values = chosen.vector(row).tolist()
            return answer
        if subcorpus:
            recounted = subcorpus.counts_of(row)
            (columns, counts), weights = recounted.row(0), subcorpus.weights(recounted, np.array([row])).data
            answer.frequency = subcorpus.text.uses(row).count
        else:
            (columns, counts), (_, weights) = self.counts.row(row), self.weights.row(row)
        kept = counts >= min_count
        answer.contexts = weighted_contexts(self.context_names, columns[kept], weights[kept], counts[kept], top)
        answer.total = int(kept.sum())
        if whole:
            answer.values = np.bincount(columns, weights, chosen.width).tolist()
        return answer

    @query("GET", "/contrast", {"word1": "cat", "word2": "dog"}, topic="vectors", cost="lookup")
    def contrast(self, word1: Word, word2: Word, top: ResultCount = 10) -> Contrast:
        """The contexts that tell two words apart."""
        rows = self.vocabulary.row(word1), self.vocabulary.row(word2)
        columns = np.union1d(*(self.counts.row(row)[0] for row in rows))
        counts = np.array([self.counts.cells(row, columns) for row in rows])
        first, second = telling_contexts(self.context_names, columns, counts, top)
        word1, word2 = (self.vocabulary.names[row] for row in rows)
        ratios = signed_log_likelihood(counts, counts.sum(axis=1, dtype=float))
        total1, total2 = np.count_nonzero([ratios > 0, ratios < 0], axis=1)
        return Contrast(word1=word1, word2=word2, contexts1=first, contexts2=second, total1=total1, total2=total2)

    @query("GET", "/dimensions", {"top": 10}, topic="vectors")
    def dimensions(self, top: Annotated[int, Field(ge=1, le=50)] = 10) -> Dimensions:
        """The top contexts of each NMF dimension. The list is empty for a model with no NMF space."""
        contexts, weights = self._loadings
        listed = zip(contexts[:, :top].tolist(), weights[:, :top].tolist(), strict=True)
        return Dimensions(
            dimensions=[
                Dimension(
                    dimension=number,
                    contexts=[
                        Loading(context=self.context_names[column], weight=weight)
                        for column, weight in zip(*pair, strict=True)
                        if weight
                    ],
                )
                for number, pair in enumerate(listed)
            ]
        )

    def __getitem__(self, words: str | Sequence[str]) -> Array:
        """A word's vector in the default space, or one row for each of several words."""
        if not isinstance(words, str):
            return np.array([self[word] for word in words], np.float32).reshape(-1, self.default_space.width)
        return self.default_space.vector(self._row_in(self.default_space, words))


def weighted_contexts(names: Names, columns: Array, weights: Array, counts: Array, top: int) -> list[WeightedContext]:
    listed = best(weights, top)
    cells = zip(columns[listed].tolist(), weights[listed].tolist(), counts[listed].tolist(), strict=True)
    return [WeightedContext(context=names[column], weight=weight, count=count) for column, weight, count in cells]


def telling_contexts(names: Names, columns: Array, counts: Array, top: int) -> list[list[WeightedContext]]:
    """Return, for each of two rows of counts, the contexts where it most exceeds the other by G2."""
    ratios = signed_log_likelihood(counts, counts.sum(axis=1, dtype=float))
    return [
        weighted_contexts(names, columns[side > 0], side[side > 0], row[side > 0], top)
        for side, row in zip((ratios, -ratios), counts, strict=True)
    ]
