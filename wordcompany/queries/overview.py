"""The figures behind the explorer's charts."""

from typing import Annotated

import numpy as np
from pydantic import Field

from wordcompany.declaration import Result, ResultCount, Word, WordResult, query
from wordcompany.queries.base import Among, Neighbour, SpaceChoice
from wordcompany.queries.words import WordEntry, WordQueries


class Sample(Result):
    words: list[WordEntry]
    """`kl_divergence` less `kl_excess` is the sampling noise."""


class Point(Neighbour):
    x: float
    y: float


class Map(WordResult):
    points: list[Point]
    """The word itself, and then its neighbours."""


class OverviewQueries(WordQueries):
    @query("GET", "/words/sample", {"size": 20}, topic="words")
    def sample(self, size: ResultCount = 1000) -> Sample:
        """About `size` words, evenly spaced by the logarithm of their rank, for plotting the vocabulary."""
        usable = np.flatnonzero(self.vocabulary.totals)
        ranks = np.unique(np.geomspace(1, len(usable), size).round().astype(int))
        return Sample(words=[self._word_entry(row) for row in usable[ranks - 1].tolist()])

    @query("GET", "/map", {"word": "cat", "k": 10}, topic="similarity", topn="k")
    def map(
        self, word: Word, topn: Annotated[int, Field(ge=1, le=200)] = 25, space: SpaceChoice = None, among: Among = None
    ) -> Map:
        """A word and its neighbours, laid out in a plane by classical multidimensional scaling."""
        chosen = self.space(space)
        row = self._row_in(chosen, word)
        rows, scores = chosen.nearest(chosen.probe(row), topn, self._candidates_near(row, among))
        rows, scores = np.append(row, rows), np.append(1.0, scores)
        centring = np.eye(len(rows)) - 1 / len(rows)
        variances, axes = np.linalg.eigh(centring @ chosen.cosines(rows) @ centring)
        coordinates = axes * np.sqrt(variances.clip(0))
        # The two widest axes come last. A column of zeros gives a lone word its second coordinate.
        places = np.pad(coordinates, ((0, 0), (1, 0)))[:, :-3:-1]
        points = zip(self._neighbours(rows, scores), places.tolist(), strict=True)
        return Map(
            **self._named(row, word), points=[Point(**vars(neighbour), x=x, y=y) for neighbour, (x, y) in points]
        )
