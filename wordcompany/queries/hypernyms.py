"""A word's broader and narrower terms."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from wordcompany.declaration import Result, ResultCount, Word, WordResult, query
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import best
from wordcompany.numeric.sparse_rows import SparseRows
from wordcompany.queries.base import ModelBase, model_part
from wordcompany.relations.is_a import weights
from wordcompany.relations.is_a.evidence import NO_ROWS, Evidence
from wordcompany.relations.is_a.judge import FAINT, Basis, Judge, Links
from wordcompany.relations.is_a.stand_ins import StandIn, find_stand_in, has_contexts
from wordcompany.relations.pattern_counts import Match
from wordcompany.spaces.dense import DenseSpace
from wordcompany.storage.members.patterns import SUPPORT, SUPPORT_IS_ESTIMATED
from wordcompany.terms.aliases import Aliases

LISTED = 0.65  # about two in three. It was chosen on WordNet's shared nouns
# The other numbers in this file are judgements, not tuned.
LIKELY = 0.5
LISTED_IF_SMALL = LIKELY  # where one sentence may be all that the corpus has to say
SMALL_CORPUS = 300_000  # words. With fewer, likeness says little, and the matches have to speak for themselves
Threshold = Annotated[
    Annotated[float, Field(ge=0, le=1)] | None,
    Field(description="Leave out lower scores. By default 0.65; in a small corpus, 0.5 for the best with a match."),
]
Calibrated = Annotated[
    bool, Field(description="Whether scores may be read as probabilities, as was measured on models like this one.")
]
_NO_PATTERNS = "This model has no is-a patterns, so combined falls back to the content measures."
_NOT_ENGLISH = "Scores rank the links, but are not calibrated: they were fitted on English."
_NOT_TAGGED = "Scores are not calibrated for a model without word classes. Build it from its text with a tagger."
_TOO_SMALL = "Scores rank the links, but are not calibrated for a corpus of under 300,000 words."
_NOT_DENSE = "Scores rank the links, but are not calibrated for a model without a dense space."
_SELDOM_DEFINES = "Scores rank the links, but are not calibrated for text that so seldom says what a thing is."
_DEFINING = 1.0  # sound matches in a thousand words. Scores were far off on two corpora with 0.6
_NEIGHBOURS = 25
_REMEMBERED_SEARCHES = 20_000
_CANDIDATES = 32
_NARROWER_CANDIDATES = 100


class RelatedTerm(Result):
    word: str
    score: float
    """How sure the link is, from 0 to 1. It is a probability only where `calibrated` is true."""
    frequency: int
    basis: Basis
    """What the link chiefly rests on."""
    evidence: list[Match]
    """The pattern matches between the two."""


class RelatedTerms(WordResult):
    results: list[RelatedTerm]
    calibrated: Calibrated
    note: str | None = None


class HypernymQueries(ModelBase):
    @query("GET", "/hypernyms", {"word": "cat"}, topic="hypernyms", cost="lookup", topn="k")
    def hypernyms(self, word: Word, topn: ResultCount = 10, threshold: Threshold = None) -> RelatedTerms:
        """A word's likely broader terms. A phrase that the model lacks gets those of its head word."""
        row = self.vocabulary.as_noun(word, self.vocabulary.find(word))
        stand_in = find_stand_in(word, self.judge.evidence) if row < 0 and " " in word.strip() else None
        if stand_in:
            self.vocabulary.refuse_mistyped_term(word)
            row = stand_in.row
        elif not has_contexts(self.vocabulary, row):
            row = self.vocabulary.row(word)  # raises the error that says what is wrong with the word
        links = self.weigh_hypernyms(row, topn)
        if stand_in:
            return self._inherited_hypernyms(word, stand_in, links, topn, threshold)
        return self._related_terms(self._named(row, word), links, links.ys, topn, threshold)

    @query("GET", "/hyponyms", {"word": "animal"}, topic="hypernyms", topn="k")
    def hyponyms(self, word: Word, topn: ResultCount = 10, threshold: Threshold = None) -> RelatedTerms:
        """A word's likely narrower terms."""
        row = self.vocabulary.as_noun(word, self.vocabulary.row(word))
        evidence, most = self.judge.evidence, max(2 * topn, _NARROWER_CANDIDATES)
        matched, support = evidence.reversed_support.row(row)
        matched = matched[best(support / np.sqrt(evidence.support_totals[matched] + 1), most)]
        headed = np.flatnonzero(self.vocabulary.heads == row)[: topn + 1]
        headed = np.append(headed, evidence.heads.compounds_of(row, topn))
        narrower = np.unique(np.concatenate([matched, headed, self._candidates_without_patterns(row)]))
        narrower = narrower[narrower != row]
        links = self.judge.between(narrower, np.full(len(narrower), row))
        # "Small animal" and "large animal" are the surest of all, and would fill the list.
        is_headed = self.vocabulary.heads[narrower] == row
        room = max(topn // 3, topn - int(np.sum(links.scores[~is_headed] >= max(threshold or 0, LISTED))))
        kept = np.flatnonzero(is_headed)[best(links.scores[is_headed], room)] if room else NO_ROWS
        links = links.take(np.append(np.flatnonzero(~is_headed), kept))
        return self._related_terms(self._named(row, word), links, links.xs, topn, threshold)

    def weigh_hypernyms(self, row: int, topn: int = 0) -> Links:
        """Return the candidates of /hypernyms, which are also what its formula is fitted on."""
        return self.judge.above(row, self._candidates_without_patterns(row), max(topn, _CANDIDATES))

    @model_part
    def is_a_support(self) -> SparseRows:
        """The weighed matches of each pair. The table is empty in a model without patterns."""
        return self.file.table(SUPPORT, self.file.word_count) if self.is_a.present else self.is_a.table

    @cached_property
    def judge(self) -> Judge:
        checkpoint()
        is_small, size = self.file.metadata.corpus.tokens < SMALL_CORPUS, self.file.word_count
        if not self.is_a.present:
            formulas = weights.WITHOUT_PATTERNS
        else:
            formulas = weights.SMALL if is_small else weights.DENSE if self.dense else weights.SPARSE
        dense = self.dense if formulas is weights.DENSE else None
        codes, scales = (dense.codes, dense.scales) if dense else (np.empty((size, 0), np.int8), np.zeros(size, "f4"))
        evidence = Evidence(
            self.vocabulary,
            self.settings.language,
            is_small,
            self.is_a,
            self.is_a_support,
            SUPPORT_IS_ESTIMATED in self.file,
            self.coordination,
            codes,
            scales,
            self._neighbour_source(dense),
            self.kl_divergence,
            self.kl_excess,
            Aliases(self.file, self.vocabulary),
        )
        return Judge(evidence, formulas, self.sparse.likeness if not dense and "cosine" in formulas.link else None)

    def _inherited_hypernyms(
        self, term: str, stand_in: StandIn, links: Links, topn: int, threshold: float | None
    ) -> RelatedTerms:
        links = links._replace(scores=links.scores * stand_in.sureness)
        answer = self._related_terms({"word": " ".join(term.split())}, links, links.ys, topn, threshold)
        head, frequency = self.vocabulary.names[stand_in.row], self.vocabulary.frequencies[stand_in.row]
        if stand_in.is_hypernym and stand_in.sureness >= (LISTED if threshold is None else threshold):
            first = RelatedTerm(word=head, score=stand_in.sureness, frequency=frequency, basis="head word", evidence=[])
            answer.results = [first, *answer.results][:topn]
        answer.note = f"The model lacks this term, so these come from its head, {head!r}. {answer.note or ''}".strip()
        return answer

    def _neighbour_source(self, dense: DenseSpace | None) -> Callable[[int], Array]:
        """Only a dense space's neighbours vote. If the model stores no lists of them, they are searched for."""
        if not dense:
            return lambda _: NO_ROWS
        if len(stored := dense.neighbours) == self.file.word_count:
            return lambda row: stored[row].astype(np.int64)
        return lru_cache(_REMEMBERED_SEARCHES)(self._nearest_rows)

    def _nearest_rows(self, row: int) -> Array:
        space = self.default_space
        return space.nearest(space.probe(row), _NEIGHBOURS, self._candidates())[0].astype(np.int64)

    def _candidates_without_patterns(self, row: int) -> Array:
        return NO_ROWS if self.is_a.present else self._nearest_rows(row)

    @cached_property
    def _calibration(self) -> dict[str, Any]:
        """Return the fields `calibrated` and `note` of an answer."""
        note: str | None
        if not self.is_a.present:
            note = _NO_PATTERNS
        elif self.settings.language != "en":
            note = _NOT_ENGLISH
        elif SUPPORT_IS_ESTIMATED in self.file or not self.vocabulary.classes.any():
            note = _NOT_TAGGED
        elif self.judge.evidence.is_small:
            note = _TOO_SMALL
        elif not self.dense:
            note = _NOT_DENSE
        else:
            note = None if self.judge.evidence.defining >= _DEFINING else _SELDOM_DEFINES
        return {"calibrated": not note, "note": note}

    def _places_to_list(self, links: Links, threshold: float | None) -> list[int]:
        """Settle the links, and return the places of those to list."""
        is_lenient = threshold is None and self.judge.evidence.is_small
        least = LISTED if threshold is None else threshold
        self.judge.settle(links, LISTED_IF_SMALL if is_lenient else max(least, FAINT))
        likely: list[int] = np.flatnonzero(links.scores >= least).tolist()
        if is_lenient and not likely and links.scores.max(initial=0) >= LISTED_IF_SMALL:
            surest = int(links.scores.argmax())
            return [surest] if links.basis(surest) == "patterns" else []
        return likely

    def _related_terms(
        self, named: dict[str, Any], links: Links, others: Array, topn: int, threshold: float | None
    ) -> RelatedTerms:
        vocabulary = self.vocabulary
        likely = self._places_to_list(links, threshold)
        found = {int(others[place]): place for place in likely if vocabulary.totals[others[place]]}
        results = [
            {
                "word": vocabulary.names[row],
                "score": links.scores[place],
                "frequency": vocabulary.frequencies[row],
                "basis": links.basis(place),
                "evidence": self.is_a.matches(int(links.xs[place]), int(links.ys[place])),
            }
            for row, place in sorted(found.items(), key=lambda each: (-links.scores[each[1]], each[0]))[:topn]
        ]
        return RelatedTerms.model_validate(named | self._calibration | {"results": results})
