"""How much a word says: the measures of Herbelot and Ganesalingam (2013)."""

from functools import cached_property, reduce
from string import punctuation

import numpy as np

from wordcompany.declaration import Batch, Items, Result, ResultCount, Word, WordResult, query
from wordcompany.documents.subcorpus import Subcorpus
from wordcompany.errors import UnknownWordError
from wordcompany.interruption import checkpoint
from wordcompany.numeric.divergence import divergence_terms
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import best
from wordcompany.queries.documents import DocumentQueries, Where

PRUNED_CONTEXTS = "(rarer contexts, pruned)"


class Contribution(Result):
    context: str
    contribution: float
    """p(c|t) ln(p(c|t) / p(c)). Over all contexts these add up to the KL divergence."""
    count: int
    """In a composed phrase, the lowest count of any of its words."""


class Content(WordResult):
    """A composed phrase was never counted, so it has no frequency and no score that rests on one."""

    frequency: int | None = None
    self_information: float | None = None
    """-ln(n(t) / N) in nats: how rare the word is."""
    kl_divergence: float
    """How far the word's contexts depart from the whole corpus's, in nats."""
    kl_excess: float | None = None
    """The KL divergence less what as many random contexts would score."""
    percentile: float | None = None
    """The share of single words with a lower KL divergence. Chance raises it for rare words: prefer `specificity`."""
    contexts: list[Contribution]
    """If they are all listed and the model was pruned, a last entry stands for the pairs that it dropped."""
    composed_of: list[str] | None = None
    """The words of a phrase that has no row of its own."""
    specificity: float | None = None
    """How specific the word is, allowing for chance: the share of single words, from 0 to 1, with a lower excess."""
    total: int
    """How many contexts there are to list."""


class ContentQueries(DocumentQueries):
    @query("GET", "/content", {"word": "beverage"}, topic="content", cost="lookup")
    def content(self, word: Word, top: ResultCount = 10, where: Where = ()) -> Content:
        """The semantic content of a word or phrase, with the contexts that contribute most to it."""
        subcorpus = self._subcorpus(where)
        if len(word.split()) > 1 and self.vocabulary.find(word) < 0:
            self.vocabulary.refuse_mistyped_term(word)
            return self._composed_content(word, top, subcorpus)
        row = self.vocabulary.row(word)
        if subcorpus:
            return self._content_within(subcorpus, row, word, top)
        columns, counts = self.counts.row(row)
        terms = self._divergence_terms(columns, counts / self.vocabulary.totals[row])
        contexts = self._contributions(columns, terms, counts, top)
        if top >= len(columns) and (pruned := self.vocabulary.totals[row] - int(counts.sum())) > 0:
            pruned_divergence = self.kl_divergence[row] - terms.sum()
            contexts.append(Contribution(context=PRUNED_CONTEXTS, contribution=pruned_divergence, count=pruned))
        return Content(
            **self._named(row, word),
            frequency=self.vocabulary.frequencies[row],
            self_information=self.self_information[row],
            kl_divergence=self.kl_divergence[row],
            kl_excess=self.kl_excess[row],
            percentile=_share_below(self.kl_divergence[row], self._sorted_divergences),
            specificity=_share_below(self.kl_excess[row], self._sorted_excesses),
            contexts=contexts,
            total=len(columns),
        )

    @query("POST", "/content/batch", {"words": ["beer", "beverage"]}, topic="content")
    def content_batch(self, words: Items[Word], top: ResultCount = 10, where: Where = ()) -> Batch[Content]:
        """The content of many words."""
        return Batch[Content].of(lambda word: self.content(word, top, where), words)

    def _content_within(self, subcorpus: Subcorpus, row: int, typed: str, top: int) -> Content:
        recounted = subcorpus.counts_of(row)
        columns, counts = recounted.row(0)
        terms = self._divergence_terms(columns, counts / counts.sum(), subcorpus)
        ([divergence], [excess]), all_words = subcorpus.scores(recounted), subcorpus.sorted_scores
        return Content(
            **self._named(row, typed),
            frequency=subcorpus.text.uses(row).count,
            self_information=np.log(subcorpus.total / counts.sum()),
            kl_divergence=divergence,
            kl_excess=excess,
            percentile=_share_below(divergence, all_words.divergences),
            specificity=_share_below(excess, all_words.excesses),
            contexts=self._contributions(columns, terms, counts, top),
            total=len(columns),
        )

    def _composed_content(self, phrase: str, top: int, subcorpus: Subcorpus | None) -> Content:
        """p(c | phrase) is proportional to p(c) times each word's p(c|t) / p(c): pointwise multiplication."""
        checkpoint()
        typed = (
            word if self.vocabulary.find(word) >= 0 else word.strip(punctuation) or word for word in phrase.split()
        )
        rows = list(map(self.vocabulary.row, typed))
        tables = [subcorpus.counts_of(row) if subcorpus else self.counts.rows(row, row + 1) for row in rows]
        columns = reduce(np.intersect1d, (table.indices for table in tables))
        columns = columns[~np.isin(self.context_rows[columns], rows)]
        if not len(columns):
            raise UnknownWordError(f"the words of {phrase!r} share no contexts", phrase, "no contexts")
        counts = np.array([table.cells(0, columns) for table in tables]).clip(1)
        logs = np.log(counts).sum(axis=0) - (len(rows) - 1) * np.log(
            (subcorpus or self).context_totals[columns].clip(1)
        )
        shares = np.exp(logs - logs.max())
        terms = self._divergence_terms(columns, shares / shares.sum(), subcorpus)
        words = [self.vocabulary.names[row] for row in rows]
        return Content(
            word=" ".join(words),
            composed_of=words,
            kl_divergence=terms.sum(),
            contexts=self._contributions(columns, terms, counts.min(axis=0), top),
            total=len(columns),
        )

    def _divergence_terms(self, columns: Array, shares: Array, subcorpus: Subcorpus | None = None) -> Array:
        """Return p(c|t) ln(p(c|t) / p(c)) for some contexts, given p(c|t) as `shares`."""
        corpus = subcorpus or self
        return divergence_terms(shares, corpus.context_totals[columns], corpus.total)

    def _contributions(self, columns: Array, terms: Array, counts: Array, top: int) -> list[Contribution]:
        return [
            Contribution(context=self.context_names[columns[cell]], contribution=terms[cell], count=counts[cell])
            for cell in best(terms, top).tolist()
        ]

    @cached_property
    def _sorted_divergences(self) -> Array:
        return self._sorted_for_single_words(self.kl_divergence)

    @cached_property
    def _sorted_excesses(self) -> Array:
        return self._sorted_for_single_words(self.kl_excess)

    def _sorted_for_single_words(self, scores: Array) -> Array:
        return np.sort(scores[(self.vocabulary.totals > 0) & ~self.vocabulary.is_term])


def _share_below(score: float, sorted_scores: Array) -> float:
    return float(sorted_scores.searchsorted(score) / max(len(sorted_scores), 1))
