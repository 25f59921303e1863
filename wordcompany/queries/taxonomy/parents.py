"""Which parents a concept may have: by the corpus, by its wording, or by inheritance from its head word."""

from collections.abc import Callable, Sequence

import numpy as np

from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.queries.hypernyms import LIKELY
from wordcompany.queries.taxonomy.concepts import Concept, stems_of
from wordcompany.relations.is_a.head_words import IF_ALIKE, NEVER, UNLESS_IDIOM
from wordcompany.relations.is_a.hierarchy import Option
from wordcompany.relations.is_a.judge import Judge
from wordcompany.relations.is_a.stand_ins import BY_PART_OF_NAME, find_stand_in, has_contexts
from wordcompany.relations.is_a.weights import BY_HEAD

# These numbers are judgements, not tuned.
_BY_COMPOUND = 0.6  # the score of a link from a compound to its ending, where the model lacks one of the two
_BY_OLD_COMPOUND = 0.15  # the same, where it may be as opaque as "pineapple"
_CLOSENESS_OF_HEAD = 1.0  # a usual figure, which stands in for such a link's own
_SHORTEST_TRUSTED_ENDING = 5  # a parsnip is not a snip
_CANDIDATES = 100


class ParentFinder:
    """Finds the possible parents of a list's concepts among each other. A concept is known by its place in the list."""

    def __init__(self, concepts: Sequence[Concept], judge: Judge, more_candidates: Callable[[int], Array]) -> None:
        """`more_candidates` gives the rows that are weighed for a row, beside those that the judge finds."""
        self._concepts, self._judge, self._more_candidates = concepts, judge, more_candidates
        self._evidence, self._vocabulary = judge.evidence, judge.evidence.vocabulary
        self._capitals_mark_names = 2 * sum(concept.terms[0][:1].isupper() for concept in concepts) <= len(concepts)
        self._number_by_row = np.full(len(self._vocabulary.words), -1)
        self._number_by_stems: dict[str, int] = {}
        for number, concept in enumerate(concepts):
            checkpoint()
            for wording in (self._wording(concept), *map(self._vocabulary.normalise, concept.terms[1:])):
                self._number_by_stems.setdefault(self._stems(wording), number)
            if self._is_in_corpus(concept):
                self._number_by_row[concept.row] = number

    def options(self, number: int, threshold: float) -> list[Option]:
        """Return the other concepts that one is likely enough to be a kind of."""
        checkpoint()
        concept = self._concepts[number]
        head = self._by_wording(concept)
        if not self._is_in_corpus(concept):
            options = [head] if head else self._by_inheritance(concept, threshold)
        elif head and self._is_in_corpus(self._concepts[head.parent]):
            # Between two terms that it knows, the corpus decides.
            options = self._by_corpus(concept.row, threshold, also=[self._concepts[head.parent].row])
        else:
            options = self._by_corpus(concept.row, threshold) + ([head] if head else [])
        if head:
            options = _without_shorter_heads(options, head.parent)
        return [option for option in options if option.score >= threshold and option.parent != number]

    def _by_wording(self, concept: Concept) -> Option | None:
        """Return the longest of the other terms that a term is headed by, or else that it ends in."""
        heads = self._evidence.heads
        phrases = heads.of_typed_term(concept.terms[0], self._capitals_mark_names)
        for phrase, trust in phrases:
            if trust != NEVER and (parent := self._number_by_stems.get(self._stems(phrase))) is not None:
                score = BY_HEAD if trust == UNLESS_IDIOM else BY_PART_OF_NAME
                return Option(parent, score, "head word", closeness=_CLOSENESS_OF_HEAD)
        if phrases and phrases[-1].trust != UNLESS_IDIOM:
            return None
        for ending, trust in heads.endings(self._stems(self._wording(concept)), self._number_by_stems.__contains__):
            if trust >= IF_ALIKE and len(ending) >= _SHORTEST_TRUSTED_ENDING:
                score = _BY_COMPOUND if trust == UNLESS_IDIOM else _BY_OLD_COMPOUND
                return Option(self._number_by_stems[ending], score, "head word", closeness=_CLOSENESS_OF_HEAD)
        return None

    def _by_corpus(self, row: int, threshold: float, also: Sequence[int] = ()) -> list[Option]:
        """Return only links that /order-pair bears out, so that the two never disagree."""
        judge, support, numbers = self._judge, self._evidence.support, self._number_by_row
        matched, _ = support.row(row)
        wanted = np.concatenate([also, matched, self._more_candidates(row)]).astype(np.int64)
        links = judge.above(row, wanted[numbers[wanted] >= 0], _CANDIDATES)
        links = links.take(np.flatnonzero((numbers[links.ys] >= 0) & (links.scores >= threshold)))
        if not len(links.ys):
            return []
        judge.settle(links)
        parents, supports, closeness = numbers[links.ys], support.cells(row, links.ys), judge.closeness(links)
        borne_out = np.flatnonzero((links.directions > 0) & (links.related >= LIKELY) & (links.scores >= threshold))
        options = (
            Option(int(parents[at]), links.scores[at], links.basis(at), supports[at], closeness[at])
            for at in borne_out.tolist()
        )
        return list({option.parent: option for option in options}.values())

    def _by_inheritance(self, concept: Concept, threshold: float) -> list[Option]:
        """Return the likely parents of the head word of a term that the model lacks."""
        if not (stand_in := find_stand_in(concept.terms[0], self._evidence, self._capitals_mark_names)):
            return []
        inherited = self._by_corpus(stand_in.row, max(threshold, LIKELY) / stand_in.sureness)
        return [Option(option.parent, option.score * stand_in.sureness, "head word") for option in inherited]

    def _is_in_corpus(self, concept: Concept) -> bool:
        return has_contexts(self._vocabulary, concept.row)

    def _wording(self, concept: Concept) -> str:
        return self._vocabulary.bare(concept.row) if concept.has_row else concept.word

    def _stems(self, wording: str) -> str:
        return stems_of(wording, self._vocabulary, self._evidence.language)


def _without_shorter_heads(options: list[Option], longest_head: int) -> list[Option]:
    """Drop the links to a term's other heads, if the link to its longest is likely."""
    if not any(option.parent == longest_head and option.score >= LIKELY for option in options):
        return options
    return [option for option in options if option.basis != "head word" or option.parent == longest_head]
