"""One word's use in each group of documents."""

from typing import Annotated

import numpy as np
from pydantic import Field

from wordcompany import limits
from wordcompany.declaration import Result, Word, WordResult, query
from wordcompany.documents.fields import Value
from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import checkpoint
from wordcompany.numeric.divergence import divergence_terms
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.sparse_rows import SparseRows
from wordcompany.queries.base import Neighbour
from wordcompany.queries.documents import By, DocumentQueries, Where
from wordcompany.queries.vectors import WeightedContext, telling_contexts
from wordcompany.spaces.base import Probe

_Listed = Annotated[int, Field(ge=1, le=100, description="How many contexts and neighbours to list for each group.")]
# These are judgements, not tuned.
_FEWEST_USES = 20  # for neighbours, and for a KL divergence that can be compared
_FEWEST_MEETINGS = 3  # of the word and one of its own contexts
_DRAWS = 20


class GroupUse(Result):
    value: Value
    count: int
    """How often the group uses the word."""
    documents: int
    """How many of its documents do."""
    per_million: float
    kl_divergence: float | None = None
    """As /content gives it for these documents. Fewer uses raise it, so compare groups by `kl_equal_size`."""
    kl_excess: float | None = None
    kl_equal_size: float | None = None
    """The mean KL divergence of `equal_size` of its contexts from the whole corpus's. It is null under 20 uses."""
    contexts: list[WeightedContext] = Field(default_factory=list)
    """Those that it has more than in the other groups. The weight is G2, which ranks them and is no test."""
    neighbours: list[Neighbour] = Field(default_factory=list)
    """The words whose contexts in the whole corpus are most like the word's here. Under 20 uses there are none."""


class WordShift(WordResult):
    by: str
    equal_size: int | None
    """The number of contexts in the smallest group that has 20 uses."""
    groups: list[GroupUse]


class WordShiftQueries(DocumentQueries):
    @query("GET", "/shift", {"word": "cat", "by": "file"}, topic="comparison", cost="bulk", topn="k")
    def shift(self, word: Word, by: By, where: Where = (), topn: _Listed = 8) -> WordShift:
        """A word's uses, content, own contexts and nearest words in each group of documents."""
        documents, row = self._documents(), self.vocabulary.row(word)
        assert self._text
        grouping, selected = documents.grouping(by), documents.select(where)
        numbers = np.unique(grouping.of_document[selected]).tolist()
        if len(numbers) > limits.MAX_SHIFT_GROUPS:
            raise InvalidQueryError(
                f"{by!r} makes {len(numbers):,} groups, and the limit is {limits.MAX_SHIFT_GROUPS:,}: "
                "use bins, as in year/10, or select fewer documents"
            )
        uses = np.bincount(documents.of_places(self._text.uses(row).all()), minlength=documents.count)
        groups, counted = [], []
        for number in numbers:
            checkpoint()
            members = selected & (grouping.of_document == number)
            count, tokens = uses[members].sum(), max(documents.tokens[members].sum(), 1)
            group = GroupUse(
                value=grouping.values[number],
                count=count,
                documents=int(np.count_nonzero(uses[members])),
                per_million=1e6 * count / tokens,
            )
            groups.append(group)
            subcorpus = self._subcorpus_of(members)
            if count and len((counts := subcorpus.counts(np.array([row]))).data):
                [group.kl_divergence], [group.kl_excess] = (scores.tolist() for scores in subcorpus.scores(counts))
                counted.append((group, counts))
        equal_size = min(
            (int(counts.data.sum()) for group, counts in counted if group.count >= _FEWEST_USES), default=0
        )
        overall = np.zeros(self.file.context_count, np.int64)
        for _, counts in counted:
            overall[counts.indices] += counts.data
        for group, counts in counted:
            checkpoint()
            group.contexts = self._own_contexts(counts, overall, topn)
            if group.count >= _FEWEST_USES:
                group.kl_equal_size = self._divergence_of_sample(counts, equal_size)
                group.neighbours = self._nearest_to_contexts(row, counts, topn)
        return WordShift(**self._named(row, word), by=by, equal_size=equal_size or None, groups=groups)

    def _own_contexts(self, counts: SparseRows, overall: Array, topn: int) -> list[WeightedContext]:
        """Return the contexts in which one group's counts most exceed those of all the other groups."""
        own = np.zeros_like(overall)
        own[counts.indices] = counts.data
        columns = np.flatnonzero(overall)
        both = np.array([own, overall - own])[:, columns]
        contexts, _ = telling_contexts(self.context_names, columns, both, 4 * topn)
        return [context for context in contexts if context.count >= _FEWEST_MEETINGS][:topn]

    def _divergence_of_sample(self, counts: SparseRows, size: int) -> float:
        """Return the mean KL divergence of `size` of a row's contexts, drawn without replacement."""
        samples = np.random.default_rng(0).multivariate_hypergeometric(counts.data, size, _DRAWS)
        return float(divergence_terms(samples / size, self.context_totals[counts.indices], self.total).sum() / _DRAWS)

    def _nearest_to_contexts(self, row: int, counts: SparseRows, topn: int) -> list[Neighbour]:
        """Search the whole corpus's sparse space. A context seen only once has the most PMI, so it is held back."""
        expected = counts.data.sum() * self.context_totals[counts.indices] / self.total
        vector = np.zeros(self.sparse.width, np.float32)
        vector[counts.indices] = np.log((counts.data + 1) / (expected + 1)).clip(0)
        return self._neighbours(*self.sparse.nearest(Probe(vector, [row]), topn, self._candidates_near(row)))
