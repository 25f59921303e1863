"""The words whose use differs between two selections of documents."""

from functools import cached_property

import numpy as np

from wordcompany.declaration import Result, ResultCount, query
from wordcompany.differences import usage
from wordcompany.differences.company import Company
from wordcompany.differences.discoveries import FALSE_DISCOVERY_RATE, FEWEST_DOCUMENTS, q_values
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import best
from wordcompany.queries.documents import Against, Where
from wordcompany.queries.keywords import Findings, HighestQ, KeywordQueries, Sides

# These are judgements, not tuned.
_FEWEST_USES = 20  # on each side
_MOST_WORDS = 5_000
_MOST_USES = 500  # of a word on each side; of more, an even sample is read
_MOST_CONTEXTS = 20_000
_WORDS_FOR_DRIFT = 300
_NO_DENSE_SPACE = "This model has no dense space, so shifts are harder to find: rebuild it with --reduce svd."


class ShiftedWord(Result):
    word: str
    difference: float
    """The distance between its mean company in the two selections, less chance and the drift of all words."""
    q_value: float | None
    """The lowest false discovery rate at which it is a finding. It is null if no test could be made."""
    count: int
    documents: int
    """How many documents of `where` use it."""
    against_count: int
    against_documents: int


class Shifts(Findings):
    usual_difference: float
    """The difference of the median word. A finding must exceed it."""
    results: list[ShiftedWord]
    """Those with a large and sure difference come first."""


class ShiftQueries(KeywordQueries):
    @query("GET", "/shifts", {"where": ["year>=1945"]}, topic="comparison", cost="bulk", topn="k")
    def shifts(
        self, where: Where = (), against: Against = (), topn: ResultCount = 50, max_q: HighestQ = FALSE_DISCOVERY_RATE
    ) -> Shifts:
        """The words that keep other company in some documents than in others, beyond how documents vary by chance."""
        sides = self._sides(where, against)
        sums, rows = self._document_counts.sums(sides.first, sides.second), self._document_counts.rows
        fewest_documents = FEWEST_DOCUMENTS if sides.can_be_tested else 1
        is_common = (sums.counts >= _FEWEST_USES) & (sums.documents >= fewest_documents)
        compared = np.flatnonzero(is_common.all(axis=0) & self._is_content_word[rows])[:_MOST_WORDS]
        sample = rows[compared[:: len(compared) // _WORDS_FOR_DRIFT + 1]].tolist()
        drift = usage.common_drift([usage.mean_gap(self._company_of(row, sides)) for row in sample])
        distances = [usage.distance(self._company_of(row, sides), drift) for row in rows[compared].tolist()]
        squared, deviations, skews = np.array(distances).reshape(-1, 3).T
        usual = usage.usual_distance(squared)
        p = usage.p_values(squared - usual, deviations, skews)
        q = q_values(p) if sides.can_be_tested else np.zeros(len(p))
        shifted = np.flatnonzero((q <= max_q) & ((squared > usual) | (max_q == 1)))
        listed = shifted[best((squared - 2 * deviations)[shifted], topn)]
        results = [
            ShiftedWord(
                word=self.vocabulary.names[rows[word]],
                difference=np.sqrt(max(squared[place], 0)),
                q_value=q[place] if sides.can_be_tested else None,
                count=sums.counts[0, word],
                documents=sums.documents[0, word],
                against_count=sums.counts[1, word],
                against_documents=sums.documents[1, word],
            )
            for place, word in zip(listed.tolist(), compared[listed].tolist(), strict=True)
        ]
        findings = sides.findings(q, len(shifted), max_q)
        if not self.dense:
            findings.note = f"{findings.note or ''} {_NO_DENSE_SPACE}".strip()
        return Shifts(**vars(findings), usual_difference=np.sqrt(usual), results=results)

    def _company_of(self, row: int, sides: Sides) -> usage.BothSides:
        checkpoint()
        assert self._text
        places = self._text.uses(row).all()
        documents = self._documents().of_places(places)
        samples = (_evenly(np.flatnonzero(side[documents])) for side in (sides.first, sides.second))
        # A few documents cannot show how much company varies, so each use then stands alone.
        units = documents if sides.can_be_tested else places
        first, second = (self._company.by_document(row, places[uses], units[uses]) for uses in samples)
        return first, second

    @cached_property
    def _is_content_word(self) -> Array:
        """Mark the single words that are no function words, and no numbers such as 20th."""
        opens_with_digit = np.array([word[:1].isdigit() for word in self.vocabulary.words])
        is_function_word = self.candidates.is_function_word | self.candidates.is_stop_word
        return np.asarray(~(is_function_word | opens_with_digit | self.vocabulary.is_term))

    @cached_property
    def _company(self) -> Company:
        assert self._text
        rows = np.flatnonzero(~self.vocabulary.is_term & (self.default_space.lengths > 0))[:_MOST_CONTEXTS]
        return Company(self._text, self.dense, rows, self._is_content_word[rows])


def _evenly(uses: Array) -> Array:
    return uses if len(uses) <= _MOST_USES else uses[np.arange(_MOST_USES) * len(uses) // _MOST_USES]
