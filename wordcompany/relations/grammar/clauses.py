"""Links phrases to each other: subjects, objects, prepositional phrases and lists."""

from wordcompany.numeric.kernel import Array, Integer, kernel
from wordcompany.relations.grammar.links import CONJUNCT, NO_PREPOSITION, OBJECT, PREPOSITIONAL, SUBJECT, add_link
from wordcompany.relations.grammar.phrases import MARGIN, NON_FINITE, NOUN_PHRASES, PASSIVE
from wordcompany.text.noun_phrases import (
    ACCUSATIVE,
    ADJECTIVE,
    ANY_PREPOSITION,
    BE,
    BREAK,
    COMMA,
    CONJUNCTION,
    NOUN,
    OBLIQUE,
    OF,
    PARTICIPLE,
    PRONOUN,
    RELATIVE,
    VERB,
    VERB_OR_AUXILIARY,
)

_FULL_VERBS = VERB | PASSIVE | NON_FINITE | PARTICIPLE
_FINITE = VERB_OR_AUXILIARY | PASSIVE


@kernel
def link_clauses(kinds: Array, heads: Array, links: Array, found: int) -> int:
    """Link subjects, objects and prepositional phrases in a language whose verb stands between subject and object.

    Like the other kernels here, it writes to `links` after the first `found`, and returns the new number of links.
    """
    for at in range(MARGIN, len(kinds) - MARGIN):
        kind, before = kinds[at], kinds[at - 1]
        if kind == NOUN:
            is_subject = before == VERB and (kinds[at + 1] & _FINITE or kinds[at - 2] == COMMA)  # ..., says Ann
            if before in (VERB, NON_FINITE) and not is_subject and kinds[at + 1] != NOUN:
                found = add_link(links, found, OBJECT, heads[at - 1], heads[at], NO_PREPOSITION)
            elif before & ANY_PREPOSITION and kinds[at - 2] & (NOUN | ADJECTIVE | _FULL_VERBS):
                found = add_link(links, found, PREPOSITIONAL, heads[at - 2], heads[at], heads[at - 1])
        elif kind in (VERB, PASSIVE) or (kind == ADJECTIVE and before == BE):
            subject = _subject_before(kinds, at - 1 if kind == ADJECTIVE else at)
            if subject:
                relation = OBJECT if kind == PASSIVE else SUBJECT
                found = add_link(links, found, relation, heads[at], heads[subject], NO_PREPOSITION)
    return found


@kernel
def _subject_before(kinds: Array, verb: Integer) -> Integer:
    """Return the number of the phrase that is a verb's subject, or 0."""
    at = verb - 1
    if kinds[at] == RELATIVE:
        at -= 2 if kinds[at - 1] == COMMA else 1
        return at if kinds[at] == NOUN else 0
    while kinds[at] == NOUN and kinds[at - 1] & ANY_PREPOSITION:
        at -= 2
    is_object = kinds[at - 1] == NON_FINITE or kinds[at - 1] == PARTICIPLE
    return at if kinds[at] == NOUN and not is_object else 0


@kernel
def link_verb_last_clauses(kinds: Array, heads: Array, links: Array, found: int) -> int:
    """Link clauses whose full verb may stand anywhere. Unless a case says otherwise, the subject comes first."""
    start = MARGIN
    while start < len(kinds) - MARGIN:
        end, verb, has_subject, has_passive_auxiliary = start, 0, False, False
        while kinds[end] not in (BREAK, COMMA) and not (
            verb and kinds[end] == CONJUNCTION and kinds[end + 1] != kinds[end - 1]
        ):
            verb = end if kinds[end] & _FULL_VERBS else verb
            has_subject |= kinds[end] == PRONOUN and not kinds[end - 1] & ANY_PREPOSITION
            has_passive_auxiliary |= kinds[end] == BE
            end += 1
        is_passive = has_passive_auxiliary and kinds[verb] == PARTICIPLE
        has_subject |= (
            is_passive or kinds[start - 1] == CONJUNCTION or (kinds[verb] == NON_FINITE and kinds[start - 1] == COMMA)
        )
        has_object = False
        for at in range(start, end):
            kind, before = kinds[at], kinds[at - 1]
            if not kind & NOUN_PHRASES:
                continue
            if before & ANY_PREPOSITION:
                follows_noun = kinds[at - 2] & NOUN_PHRASES and (before == OF or at != verb - 1)
                governor = at - 2 if follows_noun else verb
                if governor:
                    found = add_link(links, found, PREPOSITIONAL, heads[governor], heads[at], heads[at - 1])
            elif verb and kind != OBLIQUE and before != CONJUNCTION:
                if not has_subject and kind != ACCUSATIVE:
                    found, has_subject = add_link(links, found, SUBJECT, heads[verb], heads[at], NO_PREPOSITION), True
                elif not has_object:
                    found, has_object = add_link(links, found, OBJECT, heads[verb], heads[at], NO_PREPOSITION), True
        start = end + 1
    return found


@kernel
def link_lists(kinds: Array, heads: Array, links: Array, found: int) -> int:
    """Link each item of a list such as "a, b and c" to the next."""
    for at in range(MARGIN, len(kinds) - MARGIN):
        if kinds[at] != CONJUNCTION:
            continue
        kind, item, next_item = kinds[at + 1], at - 2 if kinds[at - 1] == COMMA else at - 1, at + 1
        if not kind & NOUN_PHRASES and kind != ADJECTIVE and not kind & _FULL_VERBS:
            continue
        starts_clause = kinds[at + 2] & _FINITE and (
            kinds[item - 1] & _FINITE or (item == at - 2 and kinds[item - 1] != COMMA)
        )
        while not starts_clause and _are_alike(kinds[item], kind):
            found = add_link(links, found, CONJUNCT, heads[item], heads[next_item], NO_PREPOSITION)
            if kinds[item - 1] != COMMA:
                break
            item, next_item = item - 2, item
    return found


@kernel
def _are_alike(kind: Integer, other: Integer) -> bool:
    return bool(
        kind == other or (kind & NOUN_PHRASES and other & NOUN_PHRASES) or (kind & _FULL_VERBS and other & _FULL_VERBS)
    )
