"""Which of two words is the hypernym."""

from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from wordcompany.declaration import Batch, Pairs, Result, Word, WordPair, as_pairs, query
from wordcompany.queries.hypernyms import Calibrated, HypernymQueries
from wordcompany.queries.wordings import Fields, answer_in_groups
from wordcompany.relations import generality
from wordcompany.relations.generality import ORDER_MEASURES, Distributions
from wordcompany.relations.is_a.judge import FAINT, Basis
from wordcompany.relations.pattern_counts import Match

if TYPE_CHECKING:
    Method = str
else:
    Method = Literal[tuple(ORDER_MEASURES)]
_TIE = 1e-12  # scores that differ by less than this share differ by rounding alone


class Verdict(Result):
    hypernym: str | None
    """The broader word. It is null on a tie."""
    hyponym: str | None
    scores: dict[str, float]
    """Each word's score. The higher score marks the hyponym."""


class Ordering(Result):
    hypernym: str | None
    """The broader word. It is null on a tie."""
    hyponym: str | None
    method: str
    confidence: float
    """How sure it is, from 0 to 1, that this order is right if the words are in an is-a relation."""
    is_a_probability: float
    """How sure it is that they are in an is-a relation, in a list of pairs of which half are."""
    score: float
    """What /hypernyms and /taxonomy give this link, with no such head start. See `calibrated`."""
    measures: dict[str, Verdict]
    evidence: list[Match]
    """The pattern matches between the two words, in either order."""
    calibrated: Calibrated
    note: str | None = None
    basis: Basis
    """What the link, in its likelier direction, chiefly rests on."""


class OrderingQueries(HypernymQueries):
    @query("POST", "/order-pair", {"word1": "beer", "word2": "beverage"}, topic="hypernyms", cost="lookup")
    def order_pair(self, word1: Word, word2: Word, method: Method = "combined") -> Ordering:
        """Which word is the more general, with every measure's verdict. The order of the two does not matter."""
        return Ordering.model_validate(self._orderings([self._pair_rows(word1, word2)], method)[0])

    @query("POST", "/order-pair/batch", {"pairs": [{"word1": "cat", "word2": "animal"}]}, topic="hypernyms")
    def order_pair_batch(self, pairs: Pairs, method: Method = "combined") -> Batch[Ordering]:
        """The order of each of many pairs."""

        def look_up(pair: WordPair) -> list[int]:
            return self._pair_rows(pair.word1, pair.word2)

        items = list(as_pairs(pairs))
        return answer_in_groups(Batch[Ordering], items, look_up, lambda rows: self._orderings(rows, method))

    def _pair_rows(self, first: str, second: str) -> list[int]:
        """Return the rows of two words in order, so that the answer cannot depend on which was given first."""
        return sorted(self.vocabulary.as_noun(word, self.vocabulary.row(word)) for word in (first, second))

    @cached_property
    def _distributions(self) -> Distributions:
        totals = self.vocabulary.totals, np.log(self.total / self.context_totals.clip(1))
        content = self.context_entropies, self.kl_divergence, self.self_information
        return Distributions(self.counts, self.weights, *totals, *content)

    def _orderings(self, pairs: list[list[int]], method: str) -> list[Fields]:
        """Return the fields of an `Ordering` for each pair of rows."""
        rows = np.array(pairs, np.int64).reshape(-1, 2)
        links = self.judge.either_way(*rows.T)
        directions = np.where(links.xs == rows[:, 0], links.directions, -links.directions)
        link_scores = links.scores * (rows[:, 0] != rows[:, 1])
        related = links.related * (rows[:, 0] != rows[:, 1])
        evidence = [(self.is_a.matches(first, second), self.is_a.matches(second, first)) for first, second in pairs]
        counts = np.array([[sum(match.count for match in way) for way in both] for both in evidence]).reshape(-1, 2)
        measured = generality.Pairs(rows, self._distributions, counts, directions)
        scores = np.stack([measure(measured) for measure in ORDER_MEASURES.values()], axis=1)
        gaps = scores[:, :, 0] - scores[:, :, 1]
        leads = np.sign(gaps) * (abs(gaps) > _TIE * np.maximum(abs(scores).max(axis=2), 1))

        answers = []
        bases = map(links.basis, range(len(pairs)))
        columns = pairs, scores.tolist(), leads.tolist(), related.tolist(), link_scores.tolist(), bases, evidence
        for pair, pair_scores, pair_leads, is_a, score, basis, (forward, backward) in zip(*columns, strict=True):
            first, second = (self.vocabulary.names[row] for row in pair)
            orders = {1: (first, second), -1: (second, first), 0: (None, None)}
            measures: dict[str, Fields] = {
                name: {"hyponym": orders[lead][0], "hypernym": orders[lead][1], "scores": {first: one, second: other}}
                for name, (one, other), lead in zip(ORDER_MEASURES, pair_scores, pair_leads, strict=True)
            }
            hyponym, combined = measures[method]["hyponym"], measures["combined"]
            if hyponym and hyponym != combined["hyponym"]:
                against = self.judge.between(*np.array(pair if hyponym == first else pair[::-1])[:, None])
                score = min(against.scores[0], FAINT)
            answers.append(
                {
                    "hypernym": measures[method]["hypernym"],
                    "hyponym": hyponym,
                    "method": method,
                    "confidence": combined["scores"].get(hyponym, 0.5),
                    "is_a_probability": is_a,
                    "score": score,
                    "measures": measures,
                    "evidence": sorted(forward + backward, key=lambda match: -match.count),
                    "basis": basis,
                    **self._calibration,
                }
            )
        return answers
