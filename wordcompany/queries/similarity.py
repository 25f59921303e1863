"""How alike two words are, and why."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from wordcompany.declaration import Batch, Pairs, Result, ResultCount, Word, as_pairs, query
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.sparse_rows import SparseRows
from wordcompany.queries.base import MeasureName, SpaceChoice
from wordcompany.queries.neighbours import NeighbourQueries
from wordcompany.queries.wordings import Fields, Wording, answer_in_groups
from wordcompany.spaces.base import Space
from wordcompany.spaces.dense import unit
from wordcompany.spaces.shared_contexts import Cells, Shared, shared_by_pair, shared_by_pairs
from wordcompany.spaces.sparse import SparseSpace

Listed = Annotated[ResultCount, Field(description="How many contexts to list.")]
OTHER_CONTEXTS = "(all other shared contexts)"
type _Pair = tuple[Wording, Wording]


class SharedContext(Result):
    context: str
    contribution: float
    """The product of the two weights, over the lengths of the two vectors."""
    count1: int
    count2: int


class Similarity(Result):
    word1: str
    word2: str
    space: str
    measure: str
    score: float
    sparse_score: float
    """The cosine in the sparse space."""
    shared_context_count: int
    shared_contexts: list[SharedContext]
    """These add up to `sparse_score`: if there are more than `top`, a last entry sums the rest."""
    composed_of: list[str] | None = None
    """For a phrase that has no row: the words that were added up in its place."""


class SimilarityQueries(NeighbourQueries):
    @query("GET", "/similarity", {"word1": "cat", "word2": "dog"}, topic="similarity", cost="lookup")
    def similarity(
        self, word1: Word, word2: Word, space: SpaceChoice = None, measure: MeasureName = "cosine", top: Listed = 20
    ) -> Similarity:
        """How alike two words are, with the shared contexts that make up their sparse cosine."""
        chosen = self.space(space)
        pair = self._wording(chosen, word1), self._wording(chosen, word2)
        return Similarity.model_validate(self._compare(pair, chosen, measure, top))

    @query("POST", "/similarity/batch", {"pairs": [{"word1": "cat", "word2": "dog"}]}, topic="similarity")
    def similarity_batch(
        self, pairs: Pairs, space: SpaceChoice = None, measure: MeasureName = "cosine", top: Listed = 20
    ) -> Batch[Similarity]:
        """The similarity of each of many pairs."""
        chosen = self.space(space)
        return answer_in_groups(
            Batch[Similarity],
            list(as_pairs(pairs)),
            lambda pair: (self._wording(chosen, pair.word1), self._wording(chosen, pair.word2)),
            lambda known: self._compare_all(known, chosen, measure, top),
        )

    def _compare(self, pair: _Pair, space: Space, measure: str, top: int) -> Fields:
        rows = pair[0].rows + pair[1].rows
        if len(rows) == 2:
            [score] = space.pair_scores(np.array([rows]), measure)
        else:
            [score] = self._space_of(pair, space).pair_scores(np.array([[0, 1]]), measure)
        (first, length1), (second, length2) = map(self._cells_of, pair)
        [evidence] = self._evidence(shared_by_pair(first, second, top), np.array([[length1, length2]]))
        return evidence | self._heading(pair, space, measure, score)

    def _compare_all(self, pairs: Sequence[_Pair], space: Space, measure: str, top: int) -> list[Fields]:
        """Pairs of single rows are compared in one pass."""
        joined = [first.rows + second.rows for first, second in pairs]
        rows = np.array([pair_rows for pair_rows in joined if len(pair_rows) == 2], np.int64).reshape(-1, 2)
        scores = iter(space.pair_scores(rows, measure).tolist())
        evidence = self._evidence(
            shared_by_pairs(self.weights, self.counts.packed, rows, top), self.sparse.lengths[rows]
        )
        return [
            next(evidence) | self._heading(pair, space, measure, next(scores))
            if len(pair_rows) == 2
            else self._compare(pair, space, measure, top)
            for pair, pair_rows in zip(pairs, joined, strict=True)
        ]

    def _heading(self, pair: _Pair, space: Space, measure: str, score: float) -> Fields:
        names = {"word1": pair[0].name, "word2": pair[1].name, "composed_of": self._composed_of(pair)}
        return {**names, "space": space.name, "measure": measure, "score": score}

    def _cells_of(self, wording: Wording) -> tuple[Cells, float]:
        """Return the cells of a word or phrase, and the length of its vector.

        A phrase's weights are the sum of its words' unit vectors, and its counts add up too.
        """
        if len(wording.rows) == 1:
            [row] = wording.rows
            return Cells(*self.weights.row(row), self.counts.row(row)[1]), self.sparse.lengths[row]
        weights = self.sparse.combine(wording.rows, [1] * len(wording.rows))
        columns = np.flatnonzero(weights)
        counts = np.sum([self.counts.cells(row, columns) for row in wording.rows], axis=0)
        return Cells(columns, weights[columns], counts), float(np.linalg.norm(weights))

    def _space_of(self, pair: _Pair, space: Space) -> SparseSpace:
        """Make a space that holds only the pair's two summed vectors, so that every measure applies to them."""
        vectors = unit(np.array([space.combine(side.rows, [1] * len(side.rows)) for side in pair], np.float32))
        columns = np.tile(np.arange(space.width), 2)
        matrix = SparseRows(np.arange(3) * space.width, columns, vectors.ravel(), space.width)
        both = SparseSpace(matrix, matrix.norms(), self.candidates)
        both.name = space.name
        return both

    def _evidence(self, shared: Shared, lengths: Array) -> Iterator[Fields]:
        """Yield, for each pair, the fields of `Similarity` that list its shared contexts."""
        contributions = shared.products / np.maximum(lengths[:, :1] * lengths[:, 1:], 1e-100)
        contexts = self.context_names
        arrays = shared.sizes, contributions.sum(axis=1), shared.columns, contributions, *shared.counts
        for shared_count, cosine, columns, *values in zip(*(array.tolist() for array in arrays), strict=True):
            names = [contexts[column] for column in columns[:shared_count]] + [OTHER_CONTEXTS] * (
                shared_count > len(columns)
            )
            entries = [
                {"context": name, "contribution": contribution, "count1": count1, "count2": count2}
                for name, contribution, count1, count2 in zip(names, *values, strict=False)
            ]
            yield {
                "sparse_score": max(min(cosine, 1), -1),
                "shared_context_count": shared_count,
                "shared_contexts": entries,
            }
