"""A corpus's key terms, and the other names that it has for them."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import Field

from wordcompany.declaration import Result, ResultCount, query
from wordcompany.documents.subcorpus import Subcorpus
from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import checkpoint
from wordcompany.numeric import logistic
from wordcompany.numeric.kernel import Array
from wordcompany.queries.base import ModelBase, model_part
from wordcompany.queries.documents import DocumentQueries, Where
from wordcompany.queries.wordings import WordingQueries
from wordcompany.queries.words import Offset
from wordcompany.storage.members import words as stored
from wordcompany.storage.model_file import ModelFile
from wordcompany.terms import termhood, variants
from wordcompany.terms.reference import Contrast, general_contrast, model_contrast
from wordcompany.text.word_classes import NOUNS, WordClass, among

Length = Annotated[Literal["any", "one", "several"], Field(description="How many words a term may have.")]
_NO_REFERENCE = "There are no general frequencies for this language"
_AS_REFERENCE = "This corpus uses words much as the reference does"
_BY_FORM = ", so terms are ranked by frequency and form. Name another model as the reference to contrast them."


class KeyTerm(Result):
    term: str
    """The commonest spelling of the term in the text."""
    word: str
    score: float
    """How much the term belongs to this corpus, from 0 to 1."""
    frequency: int
    per_million: float
    reference_per_million: float | None
    """The term's rate in the reference. It is null if there is no reference, or another model has no exact count."""
    kl_divergence: float | None
    """It is null with `where` if the contexts are dependencies, or the term has none in those documents."""
    aliases: list[str]
    """Abbreviations that the text defines, or their long forms, and variant spellings that are used alike."""
    reference_per_million_at_most: float | None = None
    """A bound, in place of a rate that the other model does not know exactly."""
    forms: list[str] = Field(default_factory=list)
    """Against another model, the written forms that are counted in both corpora."""


class KeyTerms(Result):
    results: list[KeyTerm]
    total: int
    """How many words and terms were ranked."""
    ranked_by: Literal["general frequencies", "another model", "form"]
    language: str
    note: str | None = None


class _Ranking(NamedTuple):
    rows: Array
    scores: Array
    contrast: Contrast | None
    is_by_form: bool
    subcorpus: Subcorpus | None = None


class KeyTermQueries(WordingQueries, DocumentQueries):
    @query(
        "GET",
        "/terms",
        {"k": 20},
        topic="words",
        formats=("json", "csv", "turtle", "solr"),
        other_models=("reference",),
        topn="k",
    )
    def terms(
        self,
        topn: ResultCount = 100,
        reference: ModelBase | str | None = None,
        length: Length = "any",
        offset: Offset = 0,
        where: Where = (),
    ) -> KeyTerms:
        """The words and terms that most belong to this corpus, against general English or another model."""
        if isinstance(reference, str | Path):
            reference = ModelBase(ModelFile.open(reference))
        ranking = self._general_ranking if reference is None else self._ranking_against(reference)
        if subcorpus := self._subcorpus(where):
            ranking = self._rank_terms(ranking.contrast, subcorpus)
        is_term = self.vocabulary.is_term[ranking.rows]
        places = np.flatnonzero((length == "any") | (is_term == (length == "several")))
        why = _NO_REFERENCE if ranking.contrast is None else _AS_REFERENCE
        source: Literal["general frequencies", "another model"] = (
            "general frequencies" if reference is None else "another model"
        )
        return KeyTerms(
            results=[self._key_term(ranking, place) for place in places[offset : offset + topn].tolist()],
            total=len(places),
            ranked_by="form" if ranking.is_by_form else source,
            language=self.settings.language,
            note=why + _BY_FORM if ranking.is_by_form else None,
        )

    def aliases(self, row: int) -> list[str]:
        """Return the other names of a word or term, as the text spells them."""
        found, words = dict.fromkeys(self._abbreviations.get(row, ())), self.vocabulary.bare_words
        others = [other for other in self._variant_groups.get(row, ()) if words[other].lower() != words[row].lower()]
        deviations = np.sinh(self.default_space.likeness(row, np.array(others))).tolist() if others else []
        for other, nearness in zip(others, deviations, strict=True):
            if nearness >= variants.least_nearness(words[row], words[other]):
                found[self.vocabulary.spelling(other)] = None
        return list(found)

    def term_features(
        self, contrast: Contrast | None, subcorpus: Subcorpus | None = None
    ) -> tuple[Array, dict[str, Array]]:
        """Return the rows that may be key terms, and what `termhood` knows of them.

        Within some documents, each count of a row shrinks to their share of its uses.
        """
        checkpoint()
        vocabulary, ratios = self.vocabulary, None
        frequencies = subcorpus.frequencies if subcorpus else vocabulary.frequencies
        shares = frequencies.clip(1) / vocabulary.frequencies.clip(1)
        if contrast:
            tokens = max(subcorpus.tokens, 1) if subcorpus else contrast.tokens
            ratios = termhood.log_ratios(contrast.here * shares, tokens, contrast.elsewhere, contrast.other_tokens)
            ratios = None if termhood.is_as_reference(ratios, frequencies.clip(1)) else ratios
        spellings = [vocabulary.spelling(row) for row in range(self.file.word_count)]
        usage = termhood.Usage(
            self._uses * shares[:, None],
            vocabulary.classes,
            self.candidates.is_stop_word,
            spellings,
            *vocabulary.term_words,
        )
        is_open = among(vocabulary.classes, *NOUNS, WordClass.ADJ, WordClass.VERB, WordClass.NONE) | vocabulary.is_term
        is_wordlike = np.array([len(text) > 1 and any(map(str.isalpha, text[:4])) for text in spellings])
        is_used = (vocabulary.totals > 0) & (frequencies > 0)
        rows = np.flatnonzero(is_open & is_wordlike & ~self.candidates.is_stop_word & is_used)
        return rows, {name: values[rows] for name, values in termhood.features(usage, ratios).items()}

    def contrast_with(self, other: ModelBase) -> Contrast:
        """Return how often this corpus and another use the forms of each of this model's words."""
        return model_contrast((self.file, other.file), (self.vocabulary, other.vocabulary))

    def _key_term(self, ranking: _Ranking, place: int) -> KeyTerm:
        checkpoint()
        row = int(ranking.rows[place])
        contrast = ranking.contrast
        frequency = int((contrast.here if contrast else self.vocabulary.frequencies)[row])
        tokens, divergence = self.file.metadata.corpus.tokens, self.kl_divergence[row]
        if subcorpus := ranking.subcorpus:
            frequency, tokens = int(subcorpus.frequencies[row]), subcorpus.tokens
            divergence = self._divergence_within(subcorpus, row)
        rate, highest_rate = contrast.reference_rates(row) if contrast else (None, None)
        return KeyTerm(
            term=self.vocabulary.spelling(row),
            word=self.vocabulary.names[row],
            score=ranking.scores[place],
            frequency=frequency,
            per_million=1e6 * frequency / max(tokens, 1),
            reference_per_million=rate,
            reference_per_million_at_most=highest_rate,
            forms=contrast.matches[row].forms if contrast and contrast.matches else [],
            kl_divergence=divergence,
            aliases=self.aliases(row),
        )

    def _divergence_within(self, subcorpus: Subcorpus, row: int) -> float | None:
        if self.settings.context_type != "window":
            return None
        counts = subcorpus.counts(np.array([row]))
        return float(subcorpus.scores(counts).divergences[0]) if len(counts.data) else None

    def _rank_terms(self, contrast: Contrast | None, subcorpus: Subcorpus | None = None) -> _Ranking:
        rows, features = self.term_features(contrast, subcorpus)
        is_by_form = "special" not in features
        odds = logistic.log_odds(termhood.WITHOUT_REFERENCE if is_by_form else termhood.AGAINST_REFERENCE, features)
        order = np.argsort(-odds, kind="stable")
        return _Ranking(rows[order], logistic.probability(odds[order]), contrast, is_by_form, subcorpus)

    @cached_property
    def _general_ranking(self) -> _Ranking:
        return self._rank_terms(general_contrast(self.file, self.vocabulary))

    def _ranking_against(self, other: ModelBase) -> _Ranking:
        if not isinstance(other, ModelBase):
            raise InvalidQueryError("reference: give a Model, or the path of one")
        if other not in self._rankings:
            checkpoint()
            self._rankings[other] = self._rank_terms(self.contrast_with(other))
        return self._rankings[other]

    @cached_property
    def _rankings(self) -> WeakKeyDictionary[ModelBase, _Ranking]:
        return WeakKeyDictionary()

    @model_part
    def _uses(self) -> Array:
        return self.file.array(stored.USES)

    @model_part
    def _abbreviations(self) -> dict[int, list[str]]:
        found: dict[int, list[str]] = defaultdict(list)
        long_forms = self.file.strings(stored.LONG_FORMS)
        pairs = self.file.array(stored.ABBREVIATIONS, (len(long_forms), 2)).tolist()
        for text, (short, long) in zip(long_forms, pairs, strict=True):
            found[short].append(text)
            found[long].append(self.vocabulary.spelling(short))
        return found

    @cached_property
    def _variant_groups(self) -> dict[int, list[int]]:
        checkpoint()
        return variants.variant_groups(self.vocabulary.bare_words, self.settings.language)
