"""Opposites: similar words that the text sets against each other, as in "hot or cold" (Justeson and Katz 1991)."""

from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from wordcompany.declaration import Result, ResultCount, Word, WordResult, query
from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import best
from wordcompany.queries.base import ModelBase
from wordcompany.relations.opposition import Opposition
from wordcompany.relations.pattern_counts import Match

_NEIGHBOURS = 25  # as many as a model stores
_LEAST_SCORE = 0.02  # a judgement, not tuned
_FITTED_LANGUAGE = "en"


class Antonym(Result):
    word: str
    score: float
    """The probability that a dictionary would give the two as opposites."""
    similarity: float
    count: int
    """How often the two are coordinated. Words such as happy and unhappy may score well with none."""
    evidence: list[Match]


class Antonyms(WordResult):
    results: list[Antonym]
    note: str | None = None


class AntonymQueries(ModelBase):
    @query("GET", "/antonyms", {"word": "hot"}, topic="opposites", topn="k")
    def antonyms(
        self,
        word: Word,
        topn: ResultCount = 10,
        min_score: Annotated[float, Field(ge=0, le=1, description="Leave out less likely words.")] = _LEAST_SCORE,
    ) -> Antonyms:
        """A word's likely opposites, the likeliest first, with the coordinations behind them. Names have none."""
        row = self.vocabulary.row(word)
        checkpoint()
        opposition = self.opposition
        if self.vocabulary.is_name[row]:
            why = f"{self.vocabulary.spelling(row)} is mostly a name in this corpus, and a name has no opposite."
            return Antonyms(**self._named(row, word), results=[], note=why)
        rows = self.opposite_candidates(row)
        scores = opposition.scores(row, rows)
        listed = best(scores, topn)
        listed = listed[scores[listed] >= min_score]
        note = None if self.settings.language == _FITTED_LANGUAGE else "Scores are calibrated for English only."
        return Antonyms(
            **self._named(row, word), results=self._described_antonyms(row, rows[listed], scores[listed]), note=note
        )

    @query("GET", "/antonymy", {"word1": "hot", "word2": "cold"}, topic="opposites")
    def antonymy(self, word1: Word, word2: Word) -> Antonym:
        """How likely the second word is an opposite of the first."""
        first, second = self.vocabulary.row(word1), np.array([self.vocabulary.row(word2)])
        return self._described_antonyms(first, second, self.opposition.scores(first, second))[0]

    @cached_property
    def opposition(self) -> Opposition:
        if not self.coordination.present:
            raise InvalidQueryError("this model has no coordination counts: build it with patterns")
        return Opposition(self.vocabulary, self.coordination, self.default_space, self.settings.language)

    def opposite_candidates(self, row: int) -> Array:
        """Return the rows that `antonyms` scores."""
        space = self.default_space
        neighbours, _ = space.nearest(space.probe(row), _NEIGHBOURS, self._candidates())
        return self.opposition.candidates(row, neighbours)

    def _described_antonyms(self, row: int, others: Array, scores: Array) -> list[Antonym]:
        cosines = self.default_space.scores(self.default_space.vector(row), others)
        results = []
        for other, score, cosine in zip(others.tolist(), scores.tolist(), cosines.tolist(), strict=True):
            evidence = self.coordination.matches(row, other)
            count = sum(match.count for match in evidence)
            word = self.vocabulary.names[other]
            results.append(Antonym(word=word, score=score, similarity=cosine, count=count, evidence=evidence))
        return results
