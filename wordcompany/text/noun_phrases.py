"""The roles that tokens play, and what a noun phrase is made of.

A noun phrase is a head, which is a noun or a name, with the modifiers and other nouns that belong to it:

    head last:   determiners, modifiers, nouns, HEAD        the old coffee maker
    head first:  determiners, HEAD, nouns and modifiers     la cafetière électrique

A possessive or an "of" joins two phrases. Three readers walk over these roles, each to answer its own question:

    relations/grammar/phrases.py      cuts a whole sentence into phrases, for word sketches
    builder/count/patterns/slots.py   reads the phrases next to a pattern's words, for is-a evidence
    builder/words/terms/shapes.py     lists every phrase inside every other, as candidates for terms

Each role is one bit, so `role & MODIFIER` asks whether a role is any of a set.
"""

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.text.word_classes import WordClass

# Models that keep their text store the number of each role's bit, so these must not move.
BREAK = 1 << 0  # no phrase goes across it
NOUN = 1 << 1
NAME = 1 << 2
DETERMINER = 1 << 3
MAYBE_OBLIQUE = 1 << 4  # a determiner that may be genitive or dative, as German "der" is
ACCUSATIVE = 1 << 5  # a determiner that shows this case
OBLIQUE = 1 << 6  # a determiner that shows the genitive or dative
NUMBER = 1 << 7
ADJECTIVE = 1 << 8
ADVERB = 1 << 9
PARTICIPLE = 1 << 10
GERUND = 1 << 11  # a present participle, for readers that tell it from a past one
VERB = 1 << 12
BE = 1 << 13  # an auxiliary that makes a passive
AUXILIARY = 1 << 14
PRONOUN = 1 << 15
RELATIVE = 1 << 16  # a pronoun such as "which"
PREPOSITION = 1 << 17
OF = 1 << 18  # a preposition that joins two noun phrases, as in "law of gravity"
POSSESSIVE = 1 << 19
CONJUNCTION = 1 << 20
COMMA = 1 << 21
IGNORED = 1 << 22  # the phrase or clause reads the same without it
STORED_ROLE_COUNT = 23

# These roles are never stored.
ARTICLE = 1 << 23  # a determiner that may follow OF inside a term
NAME_JOINT = 1 << 24  # the dot of "St. Louis", or the "and" of "Trinidad and Tobago"
FIRST_FREE_BIT = 25
"""A reader may use the bits from this one up for whatever else it knows of a token."""

NOMINAL = NOUN | NAME
"""These roles can be the head of a noun phrase."""
MODIFIER = ADJECTIVE | NUMBER | PARTICIPLE
"""These roles can modify the head."""
ANY_DETERMINER = DETERMINER | MAYBE_OBLIQUE | ACCUSATIVE | OBLIQUE | ARTICLE
ANY_PREPOSITION = PREPOSITION | OF
ANY_AUXILIARY = BE | AUXILIARY
VERB_OR_AUXILIARY = VERB | ANY_AUXILIARY

_ROLE_OF_CLASS = {
    WordClass.NOUN: NOUN,
    WordClass.PROPN: NAME,
    WordClass.VERB: VERB,
    WordClass.PARTICIPLE: PARTICIPLE,
    WordClass.AUX: AUXILIARY,
    WordClass.ADJ: ADJECTIVE,
    WordClass.ADV: ADVERB,
    WordClass.ADP: PREPOSITION,
    WordClass.DET: DETERMINER,
    WordClass.PRON: PRONOUN,
    WordClass.NUM: NUMBER,
}
_HEAD_FIRST_LANGUAGES = ("ca", "es", "fr", "it", "pt", "ro")


def is_head_first(language: str) -> bool:
    """Say whether a language puts the head of a noun phrase before most of its modifiers."""
    return language in _HEAD_FIRST_LANGUAGES


def roles_of_classes(classes: Array, otherwise: int) -> Array:
    """Return the role that each word class gives, or `otherwise` where it gives none."""
    return np.array([_ROLE_OF_CLASS.get(word_class, otherwise) for word_class in WordClass], np.int32)[classes]


def pack_roles(roles: Array) -> Array:
    """Return each role as one byte, the number of its bit, which is how models store it."""
    return np.asarray(np.bitwise_count(roles - 1), np.uint8)


def unpack_roles(packed: Array) -> Array:
    """Return the roles that `pack_roles` turned into bytes."""
    return np.asarray(np.left_shift(1, packed, dtype=np.int32))
