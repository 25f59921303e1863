"""How much a word says: the measures of Herbelot and Ganesalingam (2013)."""

from functools import cached_property

import numpy as np

from wordcompany.kernel import Array
from wordcompany.queries.base import ModelBase
from wordcompany.query import Batch, Items, Result, ResultCount, Word, query
from wordcompany.ranking import best


class Contribution(Result):
    context: str
    contribution: float
    """p(c|t) ln(p(c|t) / p(c)). Over all contexts these add up to the KL divergence."""
    count: int


class Content(Result):
    word: str
    frequency: int
    self_information: float
    """-ln(n(t) / N) in nats: how rare the word is."""
    kl_divergence: float
    """How far the word's contexts depart from the whole corpus's, in nats."""
    kl_excess: float
    """The KL divergence less what as many random contexts would score."""
    percentile: float
    """The share of words, from 0 to 1, with a lower KL divergence."""
    contexts: list[Contribution]


class ContentQueries(ModelBase):
    @query("GET", "/content", {"word": "beverage"})
    def content(self, word: Word, top: ResultCount = 10) -> Content:
        """A word's semantic content, with the contexts that contribute most to it."""
        row = self.vocabulary.row(word)
        columns, counts = self.counts.row(row)
        shares = counts / self.vocabulary.totals[row]
        terms = shares * np.log(shares * self.total / self.context_totals[columns])
        return Content(
            word=self.vocabulary.words[row],
            frequency=self.vocabulary.frequencies[row],
            self_information=self.self_information[row],
            kl_divergence=self.kl_divergence[row],
            kl_excess=self.kl_excess[row],
            percentile=self._sorted_divergences.searchsorted(self.kl_divergence[row])
            / len(self._sorted_divergences),
            contexts=[
                Contribution(
                    context=self.contexts[columns[cell]], contribution=terms[cell], count=counts[cell]
                )
                for cell in best(terms, top)
            ],
        )

    @query("POST", "/content/batch", {"words": ["beer", "beverage"]})
    def content_batch(self, words: Items[Word], top: ResultCount = 10) -> Batch[Content]:
        """The content of many words."""
        return Batch[Content].of(lambda word: self.content(word, top), words)

    @cached_property
    def _sorted_divergences(self) -> Array:
        return np.sort(self.kl_divergence[self.vocabulary.totals > 0])
