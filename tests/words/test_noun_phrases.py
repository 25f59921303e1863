"""The roles that all readers of noun phrases share."""

import numpy as np

from wordcompany.text import noun_phrases

STORED_ORDER = (
    "BREAK NOUN NAME DETERMINER MAYBE_OBLIQUE ACCUSATIVE OBLIQUE NUMBER ADJECTIVE ADVERB PARTICIPLE GERUND "
    "VERB BE AUXILIARY PRONOUN RELATIVE PREPOSITION OF POSSESSIVE CONJUNCTION COMMA IGNORED"
)


def test_roles_keep_the_numbers_that_released_models_store():
    roles = np.array([getattr(noun_phrases, name) for name in STORED_ORDER.split()], np.int32)
    packed = noun_phrases.pack_roles(roles)
    assert packed.tolist() == list(range(noun_phrases.STORED_ROLE_COUNT))
    assert noun_phrases.unpack_roles(packed).tolist() == roles.tolist()
