"""These word classes are used whether they come from the input's tags, from spaCy or from our own tagger."""

from enum import IntEnum

import numpy as np

from wordcompany.numeric.kernel import Array


class WordClass(IntEnum):
    """The tags of Universal Dependencies, and participles apart from other verbs. Models store these numbers."""

    NONE = 0
    NOUN = 1
    PROPN = 2
    VERB = 3
    PARTICIPLE = 4
    AUX = 5
    ADJ = 6
    ADV = 7
    ADP = 8
    SCONJ = 9
    CCONJ = 10
    DET = 11
    PRON = 12
    NUM = 13
    PART = 14
    INTJ = 15
    SYM = 16
    X = 17
    PUNCT = 18


NOUNS = (WordClass.NOUN, WordClass.PROPN)
VERBS = (WordClass.VERB, WordClass.PARTICIPLE, WordClass.AUX)
CLOSED_CLASSES = (
    WordClass.AUX, WordClass.ADP, WordClass.SCONJ, WordClass.CCONJ,
    WordClass.DET, WordClass.PRON, WordClass.NUM, WordClass.PART,
)  # fmt: skip
PARTS_OF_SPEECH = {
    "n": NOUNS,
    "v": VERBS,
    "a": (WordClass.ADJ,),
    "r": (WordClass.ADV,),
    "p": (WordClass.ADP, WordClass.SCONJ),
    "c": (WordClass.CCONJ,),
    "x": (WordClass.DET, WordClass.PRON, WordClass.NUM, WordClass.PART, WordClass.INTJ, WordClass.X),
}
"""The letters that end a tagged word, as in fly_n."""
LETTERS = [next((letter for letter, group in PARTS_OF_SPEECH.items() if each in group), "x") for each in WordClass]
NOUN_LABEL, VERB_LABEL = " (noun)", " (verb)"
"""In a model without tags, one of these ends the name of a noun or verb that is spelled like an unrelated word."""


def among(classes: Array, *wanted: WordClass) -> Array:
    """Return which of some classes are any of those wanted."""
    is_wanted = np.zeros(len(WordClass), np.bool_)
    is_wanted[list(wanted)] = True
    return np.asarray(is_wanted[classes])
