"""The query /taxonomy: it gathers the concepts, has their parents chosen, and reports the tree."""

from typing import Annotated

from pydantic import Field

from wordcompany import limits
from wordcompany.declaration import Word, query
from wordcompany.errors import Problem
from wordcompany.queries.hypernyms import LIKELY, HypernymQueries
from wordcompany.queries.key_terms import KeyTermQueries
from wordcompany.queries.taxonomy.concepts import (
    Concept,
    concepts_of_key_terms,
    concepts_of_list,
    without_abbreviations,
)
from wordcompany.queries.taxonomy.parents import ParentFinder
from wordcompany.queries.taxonomy.results import Link, Merger, Node, Taxonomy
from wordcompany.relations.is_a.hierarchy import Option, choose_parents, outline
from wordcompany.relations.is_a.stand_ins import has_contexts

Terms = Annotated[
    Annotated[list[Word], Field(max_length=limits.MAX_TERMS)] | None,
    Field(description="By default, the corpus's own key terms."),
]
LinkThreshold = Annotated[
    Annotated[float, Field(ge=0, le=1)] | None,
    Field(description="Less likely links are only suggested. By default 0.5."),
]
TermCount = Annotated[int, Field(ge=1, le=limits.MAX_TERMS, description="How many key terms, if no terms are given.")]
_SUGGESTED = 0.05  # the least score of a suggestion; a judgement, not tuned
_MOST_WITH_SUGGESTIONS = 100  # unknown terms, since each takes a search


class TaxonomyQueries(KeyTermQueries, HypernymQueries):
    @query(
        "POST",
        "/taxonomy",
        {"terms": ["animal", "bird", "eagle", "cat", "beverage", "beer", "county"]},
        topic="hypernyms",
        cost="bulk",
        formats=("json", "csv", "turtle"),
        topn="k",
    )
    def taxonomy(self, terms: Terms = None, threshold: LinkThreshold = None, topn: TermCount = 300) -> Taxonomy:
        """Arrange terms in a hierarchy: one parent each, no cycles, and unrelated terms apart."""
        if threshold is None:
            threshold = LIKELY
        if terms is None:
            key_terms = self.terms(min(2 * topn, limits.MAX_RESULTS)).results  # some are no nouns, and some merge
            concepts = concepts_of_key_terms(key_terms, topn, self.vocabulary)
        else:
            concepts = concepts_of_list(terms, self.vocabulary, self.settings.language, self._are_one_concept)
            concepts = without_abbreviations(concepts, self.aliases)
        finder = ParentFinder(concepts, self.judge, self._candidates_without_patterns)
        least = min(threshold, _SUGGESTED)
        options = [finder.options(number, least) for number in range(len(concepts))]
        is_term = [" " in concept.word for concept in concepts]
        return self._report_taxonomy(concepts, choose_parents(options, is_term, threshold), threshold)

    def _are_one_concept(self, row: int, other: int) -> bool:
        """Say whether two rows of like spelling are used alike. Timbre is no timber, but a small corpus cannot tell."""
        if self.vocabulary.bare(row).lower() == self.vocabulary.bare(other).lower():
            return False  # the model keeps them apart on purpose, as a name and a noun
        return self.judge.evidence.is_small or self.vocabulary.spelling(other) in self.aliases(row)

    def _report_taxonomy(self, concepts: list[Concept], best: list[Option | None], threshold: float) -> Taxonomy:
        """Account for every term. One that the corpus lacks is unknown, unless its wording has linked it."""
        choices = [option if option and option.is_firm(threshold) else None for option in best]
        parent_numbers = [choice.parent if choice else None for choice in choices]
        have_children = {option.parent for option in best if option}
        nodes, edges, suggestions, merged = [], [], [], []
        unknown: list[Problem] = []
        for number, depth in outline(parent_numbers):
            concept, choice = concepts[number], choices[number]
            if not (has_contexts(self.vocabulary, concept.row) or best[number] or number in have_children):
                unknown += [self._why_unknown(term, concept.row, len(unknown)) for term in concept.terms]
                continue
            first_term, *other_terms = concept.terms
            merged += [Merger(term=term, into=first_term, word=concept.word) for term in other_terms]
            nodes.append(self._taxonomy_node(concept, concepts[choice.parent] if choice else None, depth))
            if choice:
                edges.append(self._taxonomy_link(concept, concepts[choice.parent], choice))
            elif guess := best[number]:
                suggestions.append(self._taxonomy_link(concept, concepts[guess.parent], guess))
        return Taxonomy(
            nodes=nodes,
            edges=edges,
            suggestions=suggestions,
            roots=[node.word for node in nodes if not node.depth],
            merged=merged,
            unknown=unknown,
            threshold=threshold,
            language=self.settings.language,
            **self._calibration,
        )

    def _taxonomy_node(self, concept: Concept, parent: Concept | None, depth: int) -> Node:
        term, *other_terms = concept.terms
        aliases = self.aliases(concept.row) if concept.has_row else []
        return Node(
            term=term,
            word=concept.word,
            parent=parent.word if parent else None,
            depth=depth,
            frequency=self.vocabulary.frequencies[concept.row] if concept.has_row else 0,
            aliases=[alias for alias in dict.fromkeys(other_terms + aliases) if alias != term],
        )

    def _taxonomy_link(self, child: Concept, parent: Concept, option: Option) -> Link:
        evidence = self.is_a.matches(child.row, parent.row) if child.has_row and parent.has_row else []
        return Link(
            hyponym=child.word,
            hypernym=parent.word,
            hyponym_term=child.terms[0],
            hypernym_term=parent.terms[0],
            score=option.score,
            basis=option.basis,
            matches=sum(match.count for match in evidence),
            evidence=evidence,
        )

    def _why_unknown(self, term: str, row: int, unknown_so_far: int) -> Problem:
        if row >= 0:
            return self.vocabulary.no_contexts(term).problem()
        return self.vocabulary.unknown(term, row, suggest=unknown_so_far < _MOST_WITH_SUGGESTIONS).problem()
