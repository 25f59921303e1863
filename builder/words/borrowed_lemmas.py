"""Takes back the lemmas that belong to another word class: the noun Am is no form of be, nor Na of to."""

import numpy as np

from wordcompany.builder.words.inflection import INFLECTIONS
from wordcompany.builder.words.names import Types
from wordcompany.numeric.kernel import Array
from wordcompany.text.string_table import StringTable
from wordcompany.text.word_classes import PARTS_OF_SPEECH, among

# This share is a judgement, not tuned.
_LEAST_SHARE = 0.05  # a lemma that has a part of speech in fewer of its own uses has it only by the tagger's slips


def without_borrowed_lemmas(types: Types, lemmas: Array, strings: StringTable, language: str) -> Array:
    """Make a noun, adjective or adverb its own lemma, if the dictionary's is hardly ever that part of speech.

    A regular ending is trusted all the same, so the noun tries stays under try.
    """
    forms, lemmas = types.folded, lemmas.copy()
    uses = np.bincount(forms, types.frequencies, strings.size)
    for letter in "nar":
        is_of_class = among(types.classes, *PARTS_OF_SPEECH[letter])
        is_of_other_class = types.tally(forms, is_of_class, strings.size) < _LEAST_SHARE * uses
        doubted = np.flatnonzero(is_of_class & (lemmas != forms) & is_of_other_class[lemmas])
        if inflection := INFLECTIONS.get(language, {}).get(letter):
            pairs = zip(strings.pick(forms[doubted]), strings.pick(lemmas[doubted]), strict=True)
            doubted = doubted[[lemma not in inflection.candidates(form) for form, lemma in pairs]]
        lemmas[doubted] = forms[doubted]
    return lemmas
