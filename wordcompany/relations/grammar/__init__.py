"""Finds grammatical relations from word classes alone, as the sketch grammars of Kilgarriff and others (2004) do.

A token gets a role (roles.py), roles are grouped into phrases (phrases.py), and phrases are linked (clauses.py).
"""

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.relations.grammar.clauses import link_clauses, link_lists, link_verb_last_clauses
from wordcompany.relations.grammar.phrases import MARGIN, find_phrases
from wordcompany.relations.grammar.roles import GRAMMARS, roles_of
from wordcompany.text.noun_phrases import is_head_first, unpack_roles

__all__ = ["GRAMMARS", "find_links", "roles_of"]


def find_links(roles: Array, language: str) -> Array:
    """Return rows of (relation, head, dependent, preposition), from each token's packed role. A boundary has 0.

    The last three are places, and the preposition is negative where there is none. No link crosses a boundary,
    so a sentence gives the same links alone as in its corpus.
    """
    grammar = GRAMMARS[language]
    links = np.empty((2 * len(roles), 4), np.int32)  # a token starts at most two
    padded = unpack_roles(np.pad(roles, MARGIN))
    kinds, heads, found = find_phrases(padded, is_head_first(language), grammar.verb_last, links)
    found = (link_verb_last_clauses if grammar.verb_last else link_clauses)(kinds, heads, links, found)
    links = links[: link_lists(kinds, heads, links, found)]
    links -= np.array([0, MARGIN, MARGIN, MARGIN], np.int32)
    return links
