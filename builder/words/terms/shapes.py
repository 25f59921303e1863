"""Lists the noun phrases that may be terms. text/noun_phrases.py has the roles."""

from typing import NamedTuple

import numpy as np

from wordcompany.builder.words.readings import IN_LONGER_NAME
from wordcompany.builder.words.spelling import Spelling
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.text.noun_phrases import (
    ADJECTIVE,
    ARTICLE,
    BREAK,
    CONJUNCTION,
    DETERMINER,
    NAME,
    NAME_JOINT,
    NOMINAL,
    NOUN,
    OF,
    PARTICIPLE,
    POSSESSIVE,
    PRONOUN,
    roles_of_classes,
)
from wordcompany.text.word_classes import WordClass, among

LONGEST = 6  # tokens in a term; a judgement, not tuned
_CONTENT_WORD = NOMINAL | ADJECTIVE | PARTICIPLE  # unlike other modifiers, a number makes no term
_INSIDE_PHRASE = _CONTENT_WORD | POSSESSIVE | NAME_JOINT
_MAY_JOIN_NAMES = NAME_JOINT | CONJUNCTION | ARTICLE


class Shape(NamedTuple):
    """The function words that a language allows inside a term."""

    links: str
    """The words that join two phrases into one, as in law of gravity."""
    articles: str = ""
    """The articles that may follow a link."""
    particles: str = ""
    """Foreign words that stand inside names, and end no phrase."""


_SHAPES = {
    "en": Shape("of", "the", "al bin da de del della der des di du el et la le les van von vs y"),
    "de": Shape("von"),
    "nl": Shape("van", "de het"),
    "fr": Shape("de d' du des à au aux en", "la l'"),
    "es": Shape("de del", "la las los"),
    "ca": Shape("de d' del dels", "la les l'"),
    "it": Shape("di d' del della dell' dei delle degli da"),
    "pt": Shape("de do da dos das"),
    "ro": Shape("de"),
}


def shape_of(language: str) -> Shape:
    return _SHAPES.get(language, Shape(""))


def roles_of(spelling: Spelling, shape: Shape, is_common: Array) -> Array:
    """Return the role of each type. Only the types marked as common can be content words."""
    classes = spelling.classes
    roles = roles_of_classes(classes, otherwise=BREAK)
    is_content = is_common & spelling.is_word & ~spelling.is_stop
    in_longer_name = spelling.capitals == IN_LONGER_NAME
    roles[roles == PRONOUN] = DETERMINER  # as "his" is
    roles[(roles != DETERMINER) & ~(is_content & (roles & _CONTENT_WORD > 0))] = BREAK
    roles[classes == WordClass.CCONJ] = CONJUNCTION
    roles[(roles == NAME) & (spelling.written == spelling.forms)] = NOUN  # it has no capital
    roles[in_longer_name & among(classes, WordClass.NUM, WordClass.X)] = NAME  # as in Henry VIII
    is_particle = np.isin(spelling.written, spelling.strings.add_strings(shape.particles.split()))
    roles[is_particle & (roles & NOMINAL > 0)] = ADJECTIVE
    for role, words in ((OF, shape.links), (ARTICLE, shape.articles), (POSSESSIVE, "'s"), (NAME_JOINT, ".")):
        is_listed = np.isin(spelling.forms, spelling.strings.add_strings(words.split()))
        roles[is_listed & (role != POSSESSIVE or classes == WordClass.PART)] = role
    roles[in_longer_name & np.isin(spelling.written, spelling.strings.add_strings(["I"]))] = NAME
    return roles


@kernel
def _in_context(before: int, role: int, after: int, head_first: bool) -> int:
    """Return a token's role between these neighbours, which tell a modifying participle from a verb, for one."""
    if role == PARTICIPLE:
        modifies = before & (NOMINAL | ADJECTIVE if head_first else ADJECTIVE | ARTICLE | DETERMINER)
        return PARTICIPLE if modifies else BREAK
    if role & _MAY_JOIN_NAMES and before == NAME == after:  # St. Louis, Trinidad and Tobago, Peter the Great
        return NAME_JOINT
    return BREAK if role == NAME_JOINT and not (before == NAME and after == NOUN) else role  # as in E. coli


@kernel
def noun_phrases(ids: Array, role_of_type: Array, head_first: bool) -> Array:
    """Return the start and end of every noun phrase of several words, and of every one inside another."""
    roles = np.full(len(ids) + LONGEST + 2, BREAK, np.int32)
    for at, type_id in enumerate(ids):
        roles[at] = role_of_type[np.uint32(type_id)]
    spans, found = np.empty((len(ids) // 2 + LONGEST, 2), np.int32), 0
    for at in range(len(ids)):
        if roles[at] & (PARTICIPLE | _MAY_JOIN_NAMES):
            roles[at] = _in_context(roles[at - 1], roles[at], roles[at + 1], head_first)
    for start in range(len(ids)):
        if (roles[start] & _CONTENT_WORD == 0) | (roles[start + 1] & (_INSIDE_PHRASE | OF) == 0):
            continue
        if head_first and not roles[start] & NOMINAL and not (roles[start] == ADJECTIVE and roles[start + 1] & NOMINAL):
            continue
        if found + LONGEST > len(spans):
            spans = np.concatenate((spans, spans))
        at, is_linked = start + 1, False
        while at < start + LONGEST:
            if roles[at] == OF and not is_linked and (head_first or roles[at - 1] & NOMINAL):
                at, is_linked = at + (2 if roles[at + 1] == ARTICLE else 1), True
                if head_first and not roles[at] & NOMINAL:
                    break
            elif roles[at] & _INSIDE_PHRASE:
                at += 1
                # What follows a link is taken whole.
                is_cut_short = is_linked and not head_first and roles[at] & NOMINAL > 0
                if roles[at - 1] & (_CONTENT_WORD if head_first else NOMINAL) and not is_cut_short:
                    spans[found, 0], spans[found, 1] = start, at
                    found += 1
            else:
                break
    return spans[:found]
