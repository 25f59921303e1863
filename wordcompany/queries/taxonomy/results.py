"""The answer of /taxonomy."""

from typing import Literal

from pydantic import Field

from wordcompany.declaration import Result
from wordcompany.errors import Problem
from wordcompany.queries.hypernyms import Calibrated
from wordcompany.relations.is_a.judge import Basis
from wordcompany.relations.pattern_counts import Match


class Link(Result):
    hyponym: str
    hypernym: str
    hyponym_term: str
    """The term as it was given."""
    hypernym_term: str
    score: float
    basis: Basis
    """What the link chiefly rests on."""
    matches: int
    evidence: list[Match]


class Node(Result):
    term: str
    """The term as it was given."""
    word: str
    parent: str | None
    """The `word` of the broader term."""
    depth: int
    frequency: int
    """0 for a term that the model lacks, and that its wording alone has linked."""
    aliases: list[str]
    """The given terms that were merged into it, and its other names in the corpus."""


class Merger(Result):
    term: str
    into: str
    """The given term that is the same word, or an abbreviation's long form."""
    word: str


class TaxonomyLine(Result):
    """One given term, and what became of it."""

    term: str
    word: str | None = None
    parent: str | None = None
    depth: int | None = None
    parent_term: str | None = None
    status: Literal["placed", "root", "unlinked", "merged", "unknown"]
    score: float | None = None
    basis: Basis | None = None
    matches: int | None = None
    evidence: list[Match] = Field(default_factory=list)
    aliases: list[str] = Field(default_factory=list)
    reason: str | None = None
    suggested_parent: str | None = None
    """For a term without a parent, the given term that is the best guess."""
    suggested_score: float | None = None
    suggested_basis: Basis | None = None


class Taxonomy(Result):
    nodes: list[Node]
    """Each term once, directly followed by the terms below it."""
    edges: list[Link]
    suggestions: list[Link]
    """For terms without a parent, the best link that was too weak to make. They are guesses, to be checked."""
    roots: list[str]
    merged: list[Merger]
    unknown: list[Problem]
    threshold: float
    language: str
    calibrated: Calibrated
    note: str | None = None

    def lines(self) -> list[TaxonomyLine]:
        """Return the whole taxonomy as one table."""
        links, parents = {edge.hyponym: edge for edge in self.edges}, {edge.hypernym for edge in self.edges}
        guesses, lines = {guess.hyponym: guess for guess in self.suggestions}, []
        for node in self.nodes:
            fields = node.model_dump() | {"status": "root" if node.word in parents else "unlinked"}
            if link := links.get(node.word):
                fields |= link.model_dump() | {"status": "placed", "parent_term": link.hypernym_term}
            if guess := guesses.get(node.word):
                fields |= {
                    "suggested_parent": guess.hypernym_term,
                    "suggested_score": guess.score,
                    "suggested_basis": guess.basis,
                }
            lines.append(TaxonomyLine.model_validate(fields))
        for each in self.merged:
            lines.append(TaxonomyLine(term=each.term, word=each.word, status="merged", reason=f"same as {each.into}"))
        return lines + [
            TaxonomyLine(term=str(each.word), status="unknown", reason=each.detail) for each in self.unknown
        ]
