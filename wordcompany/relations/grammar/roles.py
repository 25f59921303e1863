"""Gives each token its role in a phrase or a clause: its word class, refined by lists of function words."""

from functools import cache
from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.text.characters import normalise
from wordcompany.text.noun_phrases import (
    ACCUSATIVE,
    BE,
    BREAK,
    COMMA,
    CONJUNCTION,
    DETERMINER,
    GERUND,
    IGNORED,
    MAYBE_OBLIQUE,
    OBLIQUE,
    OF,
    PARTICIPLE,
    POSSESSIVE,
    PREPOSITION,
    RELATIVE,
    pack_roles,
    roles_of_classes,
)
from wordcompany.text.string_table import pick_strings
from wordcompany.text.word_classes import WordClass, among

_PUNCTUATION = {COMMA: ",", IGNORED: "\" ' “ ” „ ‘ ‚ « » ‹ ›"}
_OPEN = (WordClass.NONE, WordClass.NOUN, WordClass.PROPN, WordClass.ADJ, WordClass.NUM, WordClass.X)


class Grammar(NamedTuple):
    words: dict[int, str]
    """The roles of function words. They hold in any closed class, unless the word ends in a slash and its class."""
    gerund_endings: tuple[str, ...]
    verb_last: bool = False
    """Whether, as in German, the verb may close its clause and cases tell subject from object."""


_GERMAN_DETERMINERS = "ein kein mein dein sein ihr unser eur dies jed jen"


def _declined(*endings: str) -> str:
    """Return the German determiners with each of these endings."""
    return " ".join(f"{stem}{ending}" for stem in _GERMAN_DETERMINERS.split() for ending in endings)


GRAMMARS = {
    "en": Grammar(
        {
            BE: "be am is are was were been being isn't aren't wasn't weren't "
            "'s/AUX 's/VERB 're 'm get/AUX got/AUX gets/AUX",
            DETERMINER: "my your his its our their whose her",
            RELATIVE: "who which that/PRON",
            PREPOSITION: "to including regarding concerning",
            OF: "of",
            POSSESSIVE: "'s/PART '/PART",
            CONJUNCTION: "and or nor &",
            IGNORED: "not n't",
            BREAK: "when where why how there/PRON",
        },
        gerund_endings=("ing",),
    ),
    "de": Grammar(
        {
            BE: "werden wird werde wirst werdet wurde wurden worden",
            MAYBE_OBLIQUE: "der/DET",
            ACCUSATIVE: f"den/DET {_declined('en/DET')}",
            OBLIQUE: f"dem/DET des eines/DET {_declined('em/DET', 'er/DET')} seines ihres meines unseres",
            PREPOSITION: "zu/PART",
            OF: "von vom",
            CONJUNCTION: "und oder sowie bzw &",
            IGNORED: "nicht sich mich dich ihn uns euch mir dir ihm ihnen",
        },
        gerund_endings=(),
        verb_last=True,
    ),
    "fr": Grammar(
        {
            BE: "être suis es est sommes êtes sont étais était étaient fut furent sera seront serait soit été étant",
            RELATIVE: "qui",
            OF: "de/ADP d'/ADP du/ADP des/ADP",
            CONJUNCTION: "et ou ni &",
            IGNORED: "ne n' pas/ADV se s'/PRON me m' te t' le/PRON la/PRON les/PRON l'/PRON lui leur/PRON y en/PRON",
            BREAK: "que qu' dont où",
        },
        gerund_endings=("ant",),
    ),
    "es": Grammar(
        {
            BE: "ser soy eres es somos son era eran fue fueron será serán sería sea sean sido siendo está están estaba",
            RELATIVE: "que/PRON quien quienes",
            OF: "de del",
            CONJUNCTION: "y e o u ni &",
            IGNORED: "no se me te nos le les lo/PRON la/PRON los/PRON las/PRON",
            BREAK: "donde cuando",
        },
        gerund_endings=("ndo",),
    ),
}


def roles_of(forms: Array, classes: Array, language: str) -> Array:
    """Return the packed role of each form that has these classes. Case, and what follows a tab, are ignored."""
    grammar = GRAMMARS[language]
    numbers = np.flatnonzero(~among(classes, *_OPEN))
    lines = normalise("\n".join(pick_strings(forms, numbers)), fold_case=True).split("\n")
    words = [line.partition("\t")[0] for line in lines[: len(numbers)]]
    roles = roles_of_classes(classes, otherwise=BREAK)
    is_gerund = np.array([word.endswith(grammar.gerund_endings) for word in words], np.bool_)
    roles[numbers[is_gerund & (roles[numbers] == PARTICIPLE)]] = GERUND
    listed = _function_words(language)
    for number, word, word_class in zip(numbers.tolist(), words, classes[numbers].tolist(), strict=True):
        if (word, word_class) in listed:
            roles[number] = listed[word, word_class]
    return pack_roles(roles)


@cache
def _function_words(language: str) -> dict[tuple[str, int], int]:
    """Return the roles of a language's function words, by form and word class."""
    roles: dict[tuple[str, int], int] = {}
    for role, words in (_PUNCTUATION | GRAMMARS[language].words).items():
        for word, _, only in (word.partition("/") for word in words.split()):
            roles |= {(word, each): role for each in ([WordClass[only]] if only else WordClass)}
    return roles
