"""A word's usages, each with a name, a share and its own contexts."""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from wordcompany.declaration import Result, ResultCount, Word, WordResult, query
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import best
from wordcompany.queries.content import ContentQueries
from wordcompany.queries.vectors import WeightedContext, weighted_contexts
from wordcompany.relations import usages
from wordcompany.text.word_classes import WordClass

# These sizes and weights are judgements. The tuned numbers are in relations/usages.py.
_NEIGHBOURS, _COMPANIONS = 25, 160  # the words offered to the mixture; a model stores this many neighbours
_FITTED_CONTEXTS = 1_000
_GROUPED_WORDS = 80
_LABEL_WORDS = 3
_FAMILIAR_RANK = 3_000  # words this common are all equally fit for a label
_LABEL_FITNESS = np.full(len(WordClass), 0.1)  # by word class; numbers and function words name nothing
_LABEL_FITNESS[[WordClass.NONE, WordClass.NOUN, WordClass.VERB, WordClass.PARTICIPLE, WordClass.ADJ]] = 1
_LABEL_FITNESS[[WordClass.PROPN, WordClass.ADV]] = 0.5
_STEM_LETTERS = 5


class Sense(Result):
    label: str
    """A few familiar words that are typical of the usage."""
    share: float
    """An estimate of its share of the word's uses. The shares add up to 1."""
    kl_divergence: float
    """The content score of this usage's contexts alone."""
    neighbours: list[str]
    contexts: list[WeightedContext]
    """The weight is the context's contribution to the KL divergence."""


class Senses(WordResult):
    senses: list[Sense]


class _Usage(NamedTuple):
    rows: Array
    weights: Array
    """The weight of each of the usage's words in the mixture."""
    typicality: Array
    """How close each of its words is to the others, and to the word that was asked about."""


class SenseQueries(ContentQueries):
    @query("GET", "/senses", {"word": "pot"}, topic="senses")
    def senses(self, word: Word, top: ResultCount = 10, most: Annotated[int, Field(ge=1, le=20)] = 6) -> Senses:
        """The usages of a word, the commonest first, each with its neighbours, contexts, share and content score."""
        row = self._row_in(self.default_space, word)
        checkpoint()
        word_usages = self._usages(row, most)
        columns, counts = self.counts.row(row)
        shares = counts / self.vocabulary.totals[row]
        pruned_divergence = self.kl_divergence[row] - self._divergence_terms(columns, shares).sum()
        senses = []
        for usage, parts in zip(word_usages, self._division(word_usages, columns), strict=True):
            usage_shares = parts * shares
            terms = self._divergence_terms(columns, usage_shares * shares.sum() / max(usage_shares.sum(), 1e-300))
            senses.append(
                Sense(
                    label=self._label(row, usage),
                    share=usage.weights.sum(),
                    kl_divergence=terms.sum() + pruned_divergence,
                    neighbours=[self.vocabulary.names[each] for each in usage.rows[best(usage.typicality, top)]],
                    contexts=weighted_contexts(self.context_names, columns, terms, counts, top),
                )
            )
        return Senses(**self._named(row, word), senses=senses)

    def _usages(self, row: int, most: int) -> list[_Usage]:
        space, totals = self.default_space, self.vocabulary.totals
        columns, counts = self.counts.row(row)
        terms = self._divergence_terms(columns, counts / totals[row])
        rows = self._associates(row, columns[best(terms / np.sqrt(counts) * (counts > 1), _COMPANIONS)])
        if not len(rows) or not len(columns):
            return [_Usage(np.array([row]), np.ones(1), np.ones(1))]
        fitted = best(terms, _FITTED_CONTEXTS)
        background = self.context_totals[columns[fitted]] / self.total
        shares = usages.context_shares(self.counts, totals, rows, columns[fitted], background)
        weights = usages.mixture(counts[fitted] / totals[row], shares, background)
        kept = best(weights, _GROUPED_WORDS)
        rows, weights = rows[kept], weights[kept] / weights[kept].sum()
        typical_cosine, _ = space.typical_cosine
        alike = usages.likeness(
            shares[kept], background, (space.cosines(rows) - typical_cosine) / max(1 - typical_cosine, 1e-9)
        )
        closeness = space.scores(space.vector(row), rows)
        word_usages = []
        for members in usages.usages(weights, alike, self.vocabulary.frequencies[row], most):
            centrality = np.average(alike[np.ix_(members, members)], axis=1, weights=weights[members])
            word_usages.append(_Usage(rows[members], weights[members], (centrality + closeness[members]).clip(1e-9)))
        return word_usages

    def _associates(self, row: int, telling_columns: Array) -> Array:
        """Return the rows of the word's neighbours and telling contexts. A rare usage shows only in the latter."""
        space = self.default_space
        neighbours, _ = space.nearest(space.probe(row), _NEIGHBOURS, self._candidates())  # a stored list
        rows = np.union1d(neighbours, self.context_rows[telling_columns])
        rows = rows[(rows >= 0) & (rows != row) & (space.lengths[rows] > 0)]
        if not self.candidates.is_function_word[row]:
            rows = rows[~self.candidates.is_function_word[rows]]
        return np.setdiff1d(rows, self.candidates.overlapping([row]))

    def _division(self, word_usages: list[_Usage], columns: Array) -> Array:
        """Return, for each usage and context, the part of the word's count that the usage accounts for."""
        if len(word_usages) == 1:
            return np.ones((1, len(columns)))
        background, totals = self.context_totals[columns] / self.total, self.vocabulary.totals
        expected = np.empty((len(word_usages), len(columns)))
        for usage_expected, usage in zip(expected, word_usages, strict=True):
            shares = usages.context_shares(self.counts, totals, usage.rows, columns, background)
            usage_expected[:] = np.einsum("w,wc->c", usage.weights.astype(np.float32), shares)
        return np.asarray(expected / expected.sum(axis=0))

    def _label(self, row: int, usage: _Usage) -> str:
        """Name a usage by typical, familiar words, none of which begins as another does, or as the word itself."""
        familiarity = np.minimum(_FAMILIAR_RANK / (usage.rows + 1), 1) ** 0.25
        merits = usage.typicality * familiarity * _LABEL_FITNESS[self.vocabulary.classes[usage.rows]]
        ranked = usage.rows[best(merits, len(merits))].tolist()
        stems, chosen = [self.vocabulary.bare(row)[:_STEM_LETTERS]], []
        for candidate in ranked:
            stem = self.vocabulary.bare(candidate)[:_STEM_LETTERS]
            if not any(stem.startswith(other) or other.startswith(stem) for other in stems):
                stems.append(stem)
                chosen.append(candidate)
                if len(chosen) == _LABEL_WORDS:
                    break
        return ", ".join(map(self.vocabulary.spelling, chosen or ranked[:_LABEL_WORDS]))
