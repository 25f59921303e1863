"""Key terms and their aliases, for thesaurus tools and search engines."""

import re

from wordcompany.queries.key_terms import KeyTerm, KeyTerms
from wordcompany.skos import concept, describe, labels

_SCHEME = "<urn:wordcompany:terms>"
_SOLR_SYNTAX = re.compile(r"[\\,=#]")


def to_solr(terms: KeyTerms) -> str:
    """A synonyms file for Solr or Elasticsearch: each line lists names that mean the same."""
    groups = (names for _, names in _concepts(terms) if len(names) > 1)
    return "".join(", ".join(_SOLR_SYNTAX.sub(r"\\\g<0>", name) for name in names) + "\n" for names in groups)


def to_turtle(terms: KeyTerms) -> str:
    """SKOS concepts, with the aliases as their alternative labels."""
    blocks = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> .", describe(_SCHEME, ["a skos:ConceptScheme"])]
    for term, (preferred, *others) in _concepts(terms):
        properties = ["a skos:Concept", *labels(preferred, others, terms.language), f"skos:inScheme {_SCHEME}"]
        blocks.append(describe(concept(term.word), properties))
    return "\n\n".join(blocks) + "\n"


def _concepts(terms: KeyTerms) -> list[tuple[KeyTerm, list[str]]]:
    """Terms that are each other's aliases are one concept, which an abbreviation does not name if another can."""
    by_name: dict[str, list[str]] = {}
    concepts = []
    for term in sorted(terms.results, key=lambda term: term.term.isupper()):
        term_names = [term.term, *term.aliases]
        names = next((by_name[name.lower()] for name in term_names if name.lower() in by_name), list[str]())
        if not names:
            concepts.append((term, names))
        for name in term_names:
            if name.lower() not in by_name:
                by_name[name.lower()] = names
                names.append(name)
    return sorted(concepts, key=lambda each: -each[0].score)
