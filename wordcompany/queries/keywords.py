"""The words that are typical of a selection of documents."""

from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from wordcompany.declaration import Result, ResultCount, query
from wordcompany.differences.discoveries import FALSE_DISCOVERY_RATE, FEWEST_DOCUMENTS, q_values
from wordcompany.differences.document_counts import DocumentCounts, Sums
from wordcompany.differences.rates import rate_tests, typicality
from wordcompany.errors import InvalidQueryError
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import best
from wordcompany.queries.documents import Against, DocumentQueries, Where
from wordcompany.relations.keyness import log_ratio

HighestQ = Annotated[
    float, Field(gt=0, le=1, description="List words up to this false discovery rate. 1 lists those within chance too.")
]
# A word is tested if the two selections use it this often between them. These are judgements, not tuned.
_FEWEST_USES = 20
_FEWEST_USES_IN_SMALL_TEXT, _SMALL_TEXT_TOKENS = 5, 100_000


class Side(Result):
    documents: int
    """How many of its documents have any words."""
    tokens: int


class Findings(Result):
    """What is known of a comparison of two selections as a whole."""

    where: Side
    against: Side
    tested: int
    """How many words are frequent enough to be compared."""
    significant: int | None
    """How many of them differ, either way, at a false discovery rate of 5%. It is null if no test could be made."""
    total: int
    """How many words there are to list."""
    note: str | None


class Keyword(Result):
    word: str
    log_ratio: float
    """log2 of its rate in `where` over its rate in `against`. A count of 0 is taken as a half."""
    documents: int
    """How many documents of `where` use it."""
    q_value: float | None
    """The lowest false discovery rate at which it is a finding. It is null if no test could be made."""
    count: int
    per_million: float
    against_documents: int
    against_count: int
    against_per_million: float


class Keywords(Findings):
    results: list[Keyword]
    """The words that are typical of `where`, those with a large and sure gap in rate first."""


class Sides:
    """Two selections that are compared, without their documents that have no words."""

    def __init__(self, masks: tuple[Array, Array], tokens: Array) -> None:
        self.first, self.second = (mask & (tokens > 0) for mask in masks)
        self.sizes = tokens[self.first], tokens[self.second]
        self.tokens = np.array([sizes.sum() for sizes in self.sizes], float)
        if not self.tokens.all():
            raise InvalidQueryError(f"the documents of {'against' if self.tokens[0] else 'where'} have no words")
        self.can_be_tested = min(map(len, self.sizes)) >= FEWEST_DOCUMENTS

    def findings(self, q: Array, listed: int, max_q: float) -> Findings:
        """Sum up the comparison, given the q-value of each word and how many are to be listed."""
        where, against = (Side(documents=len(sizes), tokens=sizes.sum()) for sizes in self.sizes)
        significant = int(np.count_nonzero(q <= FALSE_DISCOVERY_RATE)) if self.can_be_tested else None
        note = None
        if not len(q):
            note = "No word is frequent enough in these documents to be compared."
        elif not self.can_be_tested:
            note = (
                f"There is no test, since chance is judged by how documents vary, and that takes {FEWEST_DOCUMENTS} on "
                f"each side. These have {where.documents:,} and {against.documents:,}, so any difference may be chance."
            )
        elif not listed and significant and max_q >= FALSE_DISCOVERY_RATE:
            note = "Only words of the other side stand out beyond chance. Swap the selections to list them."
        elif not listed:
            note = "No word stands out beyond chance. With max_q=1, the largest differences are listed all the same."
        return Findings(where=where, against=against, tested=len(q), significant=significant, total=listed, note=note)


class KeywordQueries(DocumentQueries):
    @query("GET", "/keywords", {"where": ["year>=1945"]}, topic="comparison", cost="bulk", topn="k")
    def keywords(
        self, where: Where = (), against: Against = (), topn: ResultCount = 50, max_q: HighestQ = FALSE_DISCOVERY_RATE
    ) -> Keywords:
        """The words that some documents use more than others do, beyond how documents vary by chance."""
        sides = self._sides(where, against)
        sums = self._document_counts.sums(sides.first, sides.second)
        frequent = np.flatnonzero(sums.counts.sum(axis=0) >= _fewest_uses(sides.tokens.sum()))
        rows, sums = self._document_counts.rows[frequent], Sums(*(each.take(frequent, axis=1) for each in sums))
        test = rate_tests(sums, sides.sizes)
        q = q_values(test.p_values(max(max_q, FALSE_DISCOVERY_RATE))) if sides.can_be_tested else np.zeros(len(rows))
        typical = np.flatnonzero((test.t > 0) & (q <= max_q))
        listed = typical[best(typicality(sums.counts[:, typical], sides.tokens, test.errors[typical]), topn)]
        counts = sums.counts[:, listed]
        columns = {
            "word": np.array([self.vocabulary.names[row] for row in rows[listed].tolist()], object),
            "log_ratio": log_ratio(counts, sides.tokens),
            "q_value": q[listed] if sides.can_be_tested else np.full(len(listed), None),
        }
        for side, prefix in enumerate(("", "against_")):
            columns[f"{prefix}documents"], columns[f"{prefix}count"] = sums.documents[side, listed], counts[side]
            columns[f"{prefix}per_million"] = 1e6 * counts[side] / sides.tokens[side]
        lines = zip(*(column.tolist() for column in columns.values()), strict=True)
        results = [Keyword(**dict(zip(columns, line, strict=True))) for line in lines]
        return Keywords(**vars(sides.findings(q, len(typical), max_q)), results=results)

    def _sides(self, where: Where, against: Against) -> Sides:
        documents = self._documents()
        return Sides(documents.contrast(where, against), documents.tokens)

    @cached_property
    def _document_counts(self) -> DocumentCounts:
        documents = self._documents()
        assert self._text
        rows = np.flatnonzero(self._text.use_counts >= _fewest_uses(documents.tokens.sum()))
        return DocumentCounts(self._text, documents, rows)


def _fewest_uses(tokens: float) -> int:
    return _FEWEST_USES_IN_SMALL_TEXT if tokens < _SMALL_TEXT_TOKENS else _FEWEST_USES
