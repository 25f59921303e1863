"""Groups tokens into noun phrases and verb groups, and links the modifiers inside them.

text/noun_phrases.py has the roles.
"""

import numpy as np

from wordcompany.numeric.kernel import Array, Integer, kernel
from wordcompany.relations.grammar.links import CONJUNCT, NO_PREPOSITION, TERM_MODIFIER, add_link
from wordcompany.relations.grammar.links import MODIFIER as MODIFIER_LINK
from wordcompany.text.noun_phrases import (
    ACCUSATIVE,
    ADJECTIVE,
    ADVERB,
    ANY_AUXILIARY,
    ANY_DETERMINER,
    ANY_PREPOSITION,
    BE,
    BREAK,
    COMMA,
    CONJUNCTION,
    FIRST_FREE_BIT,
    GERUND,
    IGNORED,
    MAYBE_OBLIQUE,
    MODIFIER,
    NAME,
    NOMINAL,
    NOUN,
    NUMBER,
    OBLIQUE,
    PARTICIPLE,
    POSSESSIVE,
    VERB,
)

# A phrase's kind is the role of its head, or one of these. A noun phrase is NOUN, or else has the case of its article.
PASSIVE, NON_FINITE = 1 << FIRST_FREE_BIT, 2 << FIRST_FREE_BIT
NOUN_PHRASES = NOUN | ACCUSATIVE | OBLIQUE
MARGIN = 4
"""This many breaks stand at each end of the roles and of the phrases, so that kernels can look around unchecked."""
_MOST_BEFORE_NOUN = 8  # tokens; a judgement, not tuned
_OPENS_PHRASE = NOMINAL | ANY_DETERMINER | NUMBER | ADJECTIVE
_OPENS_PHRASE_UNLESS_VERB_IS_DUE = ADVERB | PARTICIPLE
_VERB_FORM = PARTICIPLE | GERUND | VERB


@kernel
def _first_noun(roles: Array, start: Integer) -> Integer:
    """Return the place of the first noun of a phrase that starts here, or -1."""
    for at in range(start, start + _MOST_BEFORE_NOUN):
        role, before, after = roles[at], roles[at - 1], roles[at + 1]
        if role & NOMINAL:
            return at
        if role & ANY_DETERMINER:
            goes_on = at == start or before & ANY_DETERMINER > 0
        elif role == ADVERB:
            goes_on = after & (ADJECTIVE | ADVERB | PARTICIPLE) > 0
        elif role in (CONJUNCTION, COMMA):
            goes_on = before == ADJECTIVE and after == ADJECTIVE
        else:
            goes_on = role & (MODIFIER | IGNORED) > 0 or (role == GERUND and at > start and before != ADVERB)
        if not goes_on:
            break
    return -1


@kernel
def _head_last(roles: Array, first_noun: Integer, joins_nouns: bool) -> Integer:
    """Return the place of the last of a run of nouns, or of names. In "the poet Keats", the run is Keats."""
    head = first_noun
    while roles[head + 1] == NAME or (roles[head + 1] == NOUN and joins_nouns):
        if roles[head] == NOUN and roles[head + 1] == NAME and not joins_nouns:
            break
        head += 1
    return head


@kernel
def _phrase_end(roles: Array, head: Integer, head_first: bool) -> Integer:
    """Return where a phrase ends. Names after the head belong to it, and in some languages nouns and adjectives do."""
    end = head + 1
    while roles[end] == NAME or (head_first and roles[end] == NOUN):
        end += 1
    while head_first:
        role, after = roles[end], roles[end + 1]
        if role == ADJECTIVE or (role == PARTICIPLE and not after & ANY_PREPOSITION):
            end += 1
        elif after == ADJECTIVE and (role == ADVERB or (role == CONJUNCTION and roles[end - 1] == ADJECTIVE)):
            end += 2
        else:
            break
    return end


@kernel
def _link_modifiers(
    roles: Array, phrase: tuple[int, int, int, int], joins_nouns: bool, links: Array, found: int
) -> int:
    """Link the modifiers inside a noun phrase, and return the new number of links."""
    start, first_noun, head, end = phrase
    for at in range(start, end):
        role, after = roles[at], roles[at + 1]
        if role in (ADJECTIVE, PARTICIPLE, GERUND):
            is_unsure = at + 1 == first_noun < head  # as "cold" is in "cold war era"
            found = add_link(links, found, TERM_MODIFIER if is_unsure else MODIFIER_LINK, head, at, NO_PREPOSITION)
        elif role == CONJUNCTION:
            found = add_link(links, found, CONJUNCT, at - 1, at + 1, NO_PREPOSITION)
        elif role == ADVERB and after != ADVERB:
            found = add_link(links, found, MODIFIER_LINK, at + 1, at, NO_PREPOSITION)
        elif joins_nouns and first_noun <= at < head:
            modifies_next = after == NOUN if role == NOUN else at + 1 == head  # a long name has no parts to go by
            if modifies_next:
                found = add_link(links, found, MODIFIER_LINK, at + 1, at, NO_PREPOSITION)
    return found


@kernel
def find_phrases(roles: Array, head_first: bool, verb_last: bool, links: Array) -> tuple[Array, Array, int]:
    """Return the kind and the head of each phrase, and how many links were written."""
    kinds, heads = np.full(len(roles), BREAK, np.int32), np.empty(len(roles), np.int32)
    joins_nouns = not head_first and not verb_last
    phrases, found, at = MARGIN, 0, MARGIN
    while at < len(roles) - MARGIN:
        kind: Integer = np.int64(roles[at])
        last_kind, head, end = kinds[phrases - 1], at, at + 1
        follows_auxiliary = last_kind & ANY_AUXILIARY > 0 and not verb_last
        expects_verb = follows_auxiliary or head_first or (last_kind == NOUN and not verb_last)
        first_noun = -1
        if kind & _OPENS_PHRASE or (kind & _OPENS_PHRASE_UNLESS_VERB_IS_DUE and not expects_verb):
            first_noun = _first_noun(roles, at)
        if first_noun >= 0:
            head = first_noun if head_first else _head_last(roles, first_noun, joins_nouns)
            end = _phrase_end(roles, head, head_first)
            found = _link_modifiers(roles, (at, first_noun, head, end), joins_nouns, links, found)
            if verb_last and last_kind & NOUN_PHRASES and kind & (MAYBE_OBLIQUE | NOMINAL):
                kind = OBLIQUE  # a genitive, or a name in apposition
            elif kind != ACCUSATIVE and kind != OBLIQUE:
                kind = NOUN
            if roles[end] == POSSESSIVE:  # then it is only the determiner of the next phrase
                kind, end = IGNORED, end + 1
        elif kind == ADVERB:
            before, after = roles[at - 1], roles[at + 1]
            if after & (ADJECTIVE | _VERB_FORM):
                found = add_link(links, found, MODIFIER_LINK, at + 1, at, NO_PREPOSITION)
            elif before & _VERB_FORM and after != ADVERB and after != NUMBER:
                found = add_link(links, found, MODIFIER_LINK, at - 1, at, NO_PREPOSITION)
            kind = IGNORED
        elif kind & (_VERB_FORM | ANY_AUXILIARY):
            if follows_auxiliary:  # the group takes the auxiliary's place
                phrases -= 1
                if kind & _VERB_FORM:
                    kind = PASSIVE if kind == PARTICIPLE and last_kind == BE else VERB
            if kind == GERUND or (kind == VERB and kinds[phrases - 1] & ANY_PREPOSITION):
                kind = NON_FINITE
        if kind != IGNORED:
            kinds[phrases], heads[phrases] = kind, head
            phrases += 1
        at = end
    return kinds[: phrases + MARGIN], heads, found
