"""Gives each type its roles in a pattern's slot, from its word class or, without one, from a guess."""

from collections.abc import Iterable

import numpy as np

from wordcompany.builder.count.patterns.notation import Patterns
from wordcompany.builder.read.corpus import Corpus
from wordcompany.builder.words.spelling import Spelling
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.text.noun_phrases import (
    ADJECTIVE,
    BREAK,
    COMMA,
    CONJUNCTION,
    DETERMINER,
    FIRST_FREE_BIT,
    NOUN,
    OF,
    POSSESSIVE,
    PREPOSITION,
    roles_of_classes,
)
from wordcompany.text.tokeniser import FIRST_TOKEN, PARAGRAPH
from wordcompany.text.word_classes import WordClass

# A type may have several roles here, and these traits beside them.
(
    CONTENT,  # a word that is neither a stop word nor in a list of the pattern file
    PLURAL,
    CAPITALISED,  # a common noun that is written with a capital
    FILLER,  # these three are the pattern file's lists "fillers", "kinds" and "empty"
    KIND,
    EMPTY,
    MAYBE_VERB,  # this is its list "verbs"
    QUOTE,
    OPENING,  # a bracket
    CLOSING,
    SENTENCE_END,  # it is also a BREAK
    PARAGRAPH_END,  # it is also a SENTENCE_END
) = (1 << FIRST_FREE_BIT + bit for bit in range(12))

_BY_MARK = {COMMA: ",", QUOTE: "\"“”„«»‘'`", OPENING: "([", CLOSING: ")]", BREAK: ";"}
_BY_LIST = {
    "determiners": DETERMINER,
    "fillers": FILLER,
    "conjunctions": CONJUNCTION,
    "of": OF | PREPOSITION,
    "possessives": POSSESSIVE,
}
_CAPITALISE_NOUNS = ("de", "lb")
_BY_LIST_OF_NOUNS = {"kinds": KIND, "empty": EMPTY}
# With no tagger, a word is taken for a noun if this share of its uses end a phrase after a determiner. Rare words
# all are. It only chooses among the words of a phrase, so "diabetes" alone still fills a slot.
# Both figures are judgements, not tuned.
_PHRASE_ENDING_SHARE = 0.015
_BENEFIT_OF_DOUBT = 3


def find_roles(corpus: Corpus, spelling: Spelling, patterns: Patterns) -> Array:
    """Return the roles and traits of each type, as bits."""
    roles = np.zeros(len(spelling.forms), np.int64)
    for role, marks in _BY_MARK.items():
        roles[spelt(spelling, marks)] |= role
    for name, role in _BY_LIST.items():
        roles[spelt(spelling, patterns.classes.get(name, []))] |= role
    is_unlisted = roles == 0
    roles[is_unlisted & spelling.is_word & ~spelling.is_stop] = CONTENT
    if spelling.has_classes:
        by_class = roles_of_classes(spelling.classes, otherwise=0)
        by_class[spelling.classes == WordClass.X] = NOUN  # a foreign word can fill a slot
        roles |= by_class * is_unlisted
        roles[spelt(spelling, patterns.classes.get("verbs", []))] |= MAYBE_VERB
    else:
        roles |= _guess_classes(corpus, spelling, roles)
    for name, role in _BY_LIST_OF_NOUNS.items():
        roles[spelt(spelling, patterns.classes.get(name, []))] |= role
    is_common_noun = roles & NOUN > 0
    is_inflected = (spelling.forms != spelling.lemmas) | spelt(spelling, patterns.plurals)
    roles[is_common_noun & is_inflected] |= PLURAL
    is_capitalised = is_common_noun & (spelling.forms != spelling.written)
    if patterns.language not in _CAPITALISE_NOUNS:  # elsewhere it marks a title or a name that the tagger missed
        roles[is_capitalised] |= CAPITALISED
    roles[:FIRST_TOKEN] = BREAK | SENTENCE_END
    roles[: PARAGRAPH + 1] |= PARAGRAPH_END
    return roles


def number_types(spelling: Spelling, numbers: dict[str, int]) -> Array:
    """Return the number of each type's form, or 0. Capitalised forms count too, for builds that keep case."""
    numbers = {word.capitalize(): number for word, number in numbers.items()} | numbers
    forms = spelling.strings.add_strings(numbers)
    by_form = np.zeros(spelling.strings.size, np.uint16)
    by_form[forms] = list(numbers.values())
    return np.asarray(by_form[spelling.forms])


def spelt(spelling: Spelling, words: Iterable[str]) -> Array:
    """Return which types spell any of some words."""
    return number_types(spelling, dict.fromkeys(words, 1)) > 0


def _guess_classes(corpus: Corpus, spelling: Spelling, roles: Array) -> Array:
    """Return NOUN or ADJECTIVE for each content word, by how often it ends a phrase, and 0 for other types."""
    is_noun: Array = np.ones(len(roles), np.bool_)
    if (roles & DETERMINER).any():
        ends = np.zeros(len(roles), np.int64)
        for part in corpus.parts:
            _count_phrase_ends(part.load().ids, roles, ends)
        form_uses = np.bincount(spelling.forms, corpus.frequencies)[spelling.forms]
        form_ends = np.bincount(spelling.forms, ends)[spelling.forms]
        is_noun = form_ends + _BENEFIT_OF_DOUBT >= _PHRASE_ENDING_SHARE * form_uses
    return np.asarray(np.where(is_noun, NOUN, ADJECTIVE) * (roles == CONTENT), np.int64)


@kernel
def _count_phrase_ends(ids: Array, roles: Array, ends: Array) -> None:
    """Count how often each type stands alone after a determiner or "of", as in "the cat is"."""
    for at in range(1, len(ids) - 1):
        if roles[np.uint32(ids[at - 1])] & (DETERMINER | OF) and not roles[np.uint32(ids[at + 1])] & CONTENT:
            ends[np.uint32(ids[at])] += 1
