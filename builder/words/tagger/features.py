"""All that the tagger sees of a token: its letters, and its entry in the dictionary."""

import numpy as np

from wordcompany.builder.words.tagger.dictionary import look_up
from wordcompany.builder.words.tagger.letters import (
    CASED_FORM,
    CASED_SUFFIX,
    FIRST_SUFFIX,
    FORM,
    LETTER_FEATURES,
    SHAPE,
    letter_keys,
)
from wordcompany.numeric.kernel import Array

FAMILIES, CAPITAL_FAMILIES, INFLECTION = range(LETTER_FEATURES, LETTER_FEATURES + 3)
SEEN_BY_NEIGHBOURS = (FORM, SHAPE, CASED_SUFFIX, FIRST_SUFFIX, FIRST_SUFFIX + 2, FAMILIES)


def feature_keys(types: Array, language: str) -> Array:
    """Return a row of keys for each packed string. A key is 0 where the string lacks the feature."""
    keys = letter_keys(types)
    entries = look_up(keys, language)
    families, capital_families = entries["families"], entries["capital_families"]
    from_dictionary = (
        _key(FAMILIES, families, capital_families > 0),
        _key(CAPITAL_FAMILIES, capital_families, families > 0, keys[:, CASED_FORM] > 0),
        _key(INFLECTION, families, entries["lemma_ending"]) ^ keys[:, FIRST_SUFFIX],
    )
    return np.column_stack([keys, *from_dictionary])


def _key(feature: int, *values: Array) -> Array:
    keys = np.full(len(values[0]), feature, np.uint64)
    for value in values:
        keys = keys * np.uint64(1_000_003) + value
    return keys
