"""A link joins two tokens, and gives a context to each of them and to their terms."""

from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array, Integer, kernel

MODIFIER, OBJECT, SUBJECT, CONJUNCT, OTHER, PREPOSITIONAL, TERM_MODIFIER = range(7)
"""Only a parse gives OTHER. A TERM_MODIFIER, as "new" in "new coffee maker", counts only for terms."""
NO_PREPOSITION = -1


@kernel
def add_link(links: Array, found: Integer, relation: int, head: Integer, dependent: Integer, via: Integer) -> Integer:
    """Write a link after the first `found`, and return the new number of links."""
    links[found, 0], links[found, 1], links[found, 2], links[found, 3] = relation, head, dependent, via
    return found + 1


class Contexts(NamedTuple):
    """The contexts of some tokens, as arrays with one entry for each context."""

    rows: Array
    """The row of the word that has the context, or -1."""
    keys: Array
    """A number that names the context. It is negative if none can, as when the partner is too rare."""
    places: Array
    partners: Array
    """The partner's place."""

    def with_terms(self, terms: Array, size: int) -> tuple[Array, Array]:
        """Return the context's number and the row for each count that these contexts make among `size` tokens.

        A term, given as (start, end, head, row), shares the contexts of its head whose partner lies outside it.
        """
        return _with_terms(self, terms, size)


@kernel
def _with_terms(contexts: Contexts, terms: Array, size: int) -> tuple[Array, Array]:
    rows, keys, places, partners = contexts
    last_term, earlier_term = np.full(size, -1, np.int32), np.empty(len(terms), np.int32)
    for term in range(len(terms)):
        head = terms[term, 2]
        earlier_term[term], last_term[head] = last_term[head], term
    room = len(places)
    for place in places:
        term = last_term[place]
        while term >= 0:
            room, term = room + 1, earlier_term[term]
    numbers, owners, found = np.empty(room, np.int32), np.empty(room, np.int32), 0
    for number in range(len(places)):
        if keys[number] < 0:
            continue
        numbers[found], owners[found] = number, rows[number]
        found += rows[number] >= 0
        term = last_term[places[number]]
        while term >= 0:
            numbers[found], owners[found] = number, terms[term, 3]
            found += not terms[term, 0] <= partners[number] < terms[term, 1]
            term = earlier_term[term]
    return numbers[:found], owners[:found]
