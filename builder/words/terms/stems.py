"""A term is a sequence of stems, so that it is the same in any case or number, and however it was tagged."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordcompany.builder.read.corpus import Corpus
from wordcompany.builder.words.lexicon import Lexicon
from wordcompany.builder.words.readings import UNTELLING
from wordcompany.builder.words.spelling import Spelling
from wordcompany.builder.words.terms import shapes
from wordcompany.numeric.kernel import Array
from wordcompany.settings import CountSettings
from wordcompany.text.noun_phrases import ARTICLE, CONJUNCTION, OF, is_head_first
from wordcompany.text.word_classes import NOUNS, WordClass, among

type Phrase = tuple[int, ...]


@dataclass(frozen=True)
class Stems:
    """The stems of a corpus. A stem is the string number of a form's lemma as a noun, or else of the form.

    The arrays are indexed by stem, unless their name or description says otherwise.
    """

    head_first: bool
    of_string: Array
    of_type: Array
    roles: Array
    """The role of each type in a noun phrase."""
    joints: frozenset[int]
    """The links, and the articles that may follow them."""
    conjunctions: frozenset[int]
    frequencies: Array
    words: Array
    """The word of the lexicon that each stem most often stands for, or -1."""
    is_noun: Array
    is_capitalised: Array
    roman_one: int
    """The stem of "I", which ends "James I" but is a pronoun in "Tonight I"."""

    @classmethod
    def of(cls, corpus: Corpus, spelling: Spelling, lexicon: Lexicon, settings: CountSettings, least: int) -> Stems:
        shape, size, uses = shapes.shape_of(settings.language), spelling.strings.size, corpus.frequencies
        inflected = (WordClass.NONE, *NOUNS, *([] if settings.language == "en" else [WordClass.ADJ]))
        is_inflected = among(spelling.classes, *inflected) & ~spelling.is_stop
        of_string = np.arange(size, dtype=np.int32)
        is_unseen = np.bincount(spelling.forms, minlength=size)[: len(spelling.lemma_of_form)] == 0
        of_string[: len(is_unseen)][is_unseen] = spelling.lemma_of_form[is_unseen]
        # Where several values are assigned to one place, the last stays.
        order = np.argsort(uses + is_inflected * uses.max(), kind="stable")
        nouns = order[is_inflected[order]]
        of_string[spelling.forms[nouns]] = spelling.folded_lemmas[nouns]
        of_type = of_string[spelling.forms]
        words = np.full(size, -1, np.int32)
        words[of_type[order]] = lexicon.word_of_type[order]

        frequencies = np.bincount(of_type, uses * spelling.is_word, size)

        def mostly(which: Array) -> Array:
            """Return which stems have most of their uses among the marked types."""
            return np.asarray(2 * np.bincount(of_type, uses * which, size) > frequencies)

        may_enter = (frequencies[of_type] >= least) & (lexicon.word_of_type >= 0)
        if settings.tokens == "whitespace":  # where a word carries the comma that ends its phrase
            may_enter &= np.array([word[-1].isalnum() for word in [*lexicon.words, "."]])[lexicon.word_of_type]
        roles = shapes.roles_of(spelling, shape, may_enter)
        joints = frozenset(of_type[(roles == OF) | (roles == ARTICLE)].tolist())
        conjunctions = frozenset(np.flatnonzero(mostly(roles == CONJUNCTION)).tolist())
        is_noun, is_capitalised = mostly(among(spelling.classes, *NOUNS)), mostly(spelling.capitals != UNTELLING)
        [roman_one] = spelling.strings.add_strings(["I" if settings.case == "keep" else "i"]).tolist()
        return cls(
            head_first=is_head_first(settings.language),
            of_string=of_string,
            of_type=of_type,
            roles=roles,
            joints=joints,
            conjunctions=conjunctions,
            frequencies=frequencies,
            words=words,
            is_noun=is_noun,
            is_capitalised=is_capitalised,
            roman_one=roman_one,
        )

    def phrase_of(self, ids: Sequence[int]) -> Phrase:
        return tuple(self.of_type[list(ids)].tolist())

    def head_of(self, phrase: Phrase) -> int:
        """Return the place of the word that the rest of a phrase modifies."""
        first_joint = next((place for place, stem in enumerate(phrase) if place and stem in self.joints), len(phrase))
        if self.head_first:
            return next((place for place in range(first_joint) if self.is_noun[phrase[place]]), 0)
        return first_joint - 1
