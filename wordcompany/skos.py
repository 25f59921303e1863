"""A taxonomy as SKOS, in Turtle."""

import json
from urllib.parse import quote

from wordcompany.queries.taxonomy import Taxonomy

_SCHEME = "<urn:wordcompany:taxonomy>"


def to_turtle(taxonomy: Taxonomy) -> str:
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> .", "", f"{_SCHEME} a skos:ConceptScheme ."]
    for node in taxonomy.nodes:
        label = json.dumps(node.term, ensure_ascii=False)  # Turtle escapes strings as JSON does
        place = f"skos:broader {_concept(node.parent)}" if node.parent else f"skos:topConceptOf {_SCHEME}"
        lines += ["", f"{_concept(node.word)} a skos:Concept ;", f"    skos:prefLabel {label}@{taxonomy.language} ;"]
        lines += [f"    skos:inScheme {_SCHEME} ;", f"    {place} ."]
        if node.parent:
            lines.append(f"{_concept(node.parent)} skos:narrower {_concept(node.word)} .")
    return "\n".join([*lines, ""])


def _concept(word: str) -> str:
    return f"<urn:wordcompany:term:{quote(word, safe='')}>"
