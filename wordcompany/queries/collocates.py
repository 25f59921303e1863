"""The words that keep a pattern company, with span and measure chosen at query time."""

from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from wordcompany.concordance.company import company_of, uses_within
from wordcompany.declaration import Result, ResultCount, query
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import best
from wordcompany.queries.documents import Where
from wordcompany.queries.search import USUAL_SPAN, Pattern, SearchQueries, Span, check_span
from wordcompany.relations.association import ASSOCIATIONS, Meetings

if TYPE_CHECKING:
    _Measure = str
else:
    _Measure = Annotated[
        Literal[tuple(ASSOCIATIONS)],
        Field(description="logDice favours typical words, MI rare and exclusive ones, t and G² frequent ones."),
        BeforeValidator(lambda name: name.lower().replace("²", "2") if isinstance(name, str) else name),
    ]
_MinCount = Annotated[
    int | None, Field(ge=1, lt=2**31, description="List words found this often. By default 2, or 5 under MI.")
]


class Collocate(Result):
    word: str
    count: int
    """How often it stands in a hit's span. /search with `collocate` gives a line for each."""
    score: float
    frequency: int
    """Its uses in the selection."""
    expected: float
    """The count that it would have if it were spread evenly over the selection."""


class Collocates(Result):
    q: str
    measure: str
    left: int
    right: int
    min_count: int
    hits: int
    tokens: int
    """The selection's size, in words."""
    total: int
    """How many words there are to list."""
    results: list[Collocate]


class CollocateQueries(SearchQueries):
    @query("GET", "/collocates", {"q": "cat"}, topic="usage", cost="pattern", topn="k")
    def collocates(
        self,
        q: Pattern,
        where: Where = (),
        left: Span = USUAL_SPAN,
        right: Span = USUAL_SPAN,
        measure: _Measure = "logdice",
        min_count: _MinCount = None,
        topn: ResultCount = 20,
    ) -> Collocates:
        """The words that stand near a word or pattern in its sentences, by logDice, MI, t or G²."""
        check_span(left, right)
        documents, association = self._documents(), ASSOCIATIONS[measure]
        assert self._text
        selected, min_count = documents.select(where), min_count or association.min_count
        observed, hits, span_tokens = np.zeros(self.file.word_count, np.int64), 0, 0
        for batch in self._find(q, selected):
            hits += len(batch.starts)
            for company in company_of(self._text, batch.starts, batch.lengths, left, right):
                span_tokens += len(company.rows)
                np.add.at(observed, company.rows[company.rows >= 0], 1)
        rows, tokens = np.flatnonzero(observed >= min_count), int(documents.tokens[selected].sum())
        results = []
        if len(rows):
            meetings = Meetings(observed[rows], self._uses_in(selected)[rows], hits, span_tokens, tokens)
            results = self._best_collocates(rows, meetings, association.score(meetings), topn)
        return Collocates(
            q=q,
            measure=measure,
            left=left,
            right=right,
            min_count=min_count,
            hits=hits,
            tokens=tokens,
            total=len(rows),
            results=results,
        )

    def _uses_in(self, selected: Array) -> Array:
        """Count each word in some documents, by reading either them or the others, whichever are shorter."""
        documents = self._documents()
        assert self._text
        if documents.tokens[selected].sum() <= documents.tokens[~selected].sum():
            return uses_within(self._text, documents.starts[selected], documents.ends[selected])
        others = uses_within(self._text, documents.starts[~selected], documents.ends[~selected])
        return np.asarray(self._text.use_counts - others)

    def _best_collocates(self, rows: Array, meetings: Meetings, scores: Array, topn: int) -> list[Collocate]:
        expected = meetings.expected
        return [
            Collocate(
                word=self.vocabulary.names[rows[place]],
                count=meetings.observed[place],
                score=scores[place],
                frequency=meetings.frequencies[place],
                expected=expected[place],
            )
            for place in best(scores, topn).tolist()
        ]
