"""A taxonomy as SKOS, in Turtle."""

import json
from urllib.parse import quote

from wordcompany.queries.taxonomy.results import Link, Taxonomy

_SCHEME = "<urn:wordcompany:taxonomy>"
_PREFIXES = {
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "wc": "urn:wordcompany:property:",
}


def to_turtle(taxonomy: Taxonomy) -> str:
    """Terms that could not be placed are notes on the scheme. Each link is also a statement with its evidence."""
    blocks = ["\n".join(f"@prefix {name}: <{address}> ." for name, address in _PREFIXES.items())]
    notes = [f"skos:editorialNote {_text(f'Not placed: {each.detail}')}" for each in taxonomy.unknown]
    blocks.append(describe(_SCHEME, ["a skos:ConceptScheme", *notes]))
    links = {edge.hyponym: edge for edge in taxonomy.edges}
    for node in taxonomy.nodes:
        place = f"skos:broader {concept(node.parent)}" if node.parent else f"skos:topConceptOf {_SCHEME}"
        named = labels(node.term.strip(), node.aliases, taxonomy.language)
        blocks.append(describe(concept(node.word), ["a skos:Concept", *named, f"skos:inScheme {_SCHEME}", place]))
        if link := links.get(node.word):
            blocks += [f"{concept(link.hypernym)} skos:narrower {concept(link.hyponym)} .", _statement(link)]
    return "\n\n".join(blocks) + "\n"


def concept(word: str) -> str:
    return f"<urn:wordcompany:term:{quote(word, safe='')}>"


def labels(preferred: str, aliases: list[str], language: str) -> list[str]:
    others = [f"skos:altLabel {_text(alias)}@{language}" for alias in aliases if alias != preferred]
    return [f"skos:prefLabel {_text(preferred)}@{language}", *others]


def describe(subject: str, properties: list[str]) -> str:
    return f"{subject} " + " ;\n    ".join(properties) + " ."


def _statement(link: Link) -> str:
    claim = [
        f"rdf:subject {concept(link.hyponym)}",
        "rdf:predicate skos:broader",
        f"rdf:object {concept(link.hypernym)}",
    ]
    figures = [f"wc:score {link.score:.3f}", f"wc:basis {_text(link.basis)}", f"wc:matches {link.matches}"]
    evidence = [f"wc:evidence {_text(f'{match.pattern} ({match.count})')}" for match in link.evidence]
    return describe("[]", ["a rdf:Statement", *claim, *figures, *evidence])


def _text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # Turtle escapes strings as JSON does
