"""Names and acronyms: they are not lemmatised as common words are, and one with a common twin keeps its capitals.

A name's twin is the common word that is spelled like it: bush for Bush, us for US. A capital is telling unless the
word opens a sentence or lies in a heading. A word stands alone if it is not part of a longer name.
"""

from typing import NamedTuple

import numpy as np

from wordcompany.builder.words.dictionary import Dictionary
from wordcompany.builder.words.readings import ACRONYM, AFTER_DETERMINER, ALONE, CAPITALISED, LOWER_CASE, UNTELLING
from wordcompany.numeric.kernel import Array
from wordcompany.text.characters import recase
from wordcompany.text.string_table import StringTable, line_spans
from wordcompany.text.word_classes import NOUNS, WordClass, among

# These shares were set by reading the names found in Wikipedia, political speeches, manuals and product reviews.
# A name must stand alone in this share of its telling uses; less if the dictionary lists it with a capital.
_ALONE_SHARE, _ALONE_SHARE_IF_LISTED = 0.3, 0.12
# It must also stand alone this many times for each use of its twin.
_BESIDE_TWIN, _BESIDE_TWIN_IF_LISTED = 0.12, 0.002
# A word that is tagged as an adjective this often is its twin: Federal is federal, though Brown is no colour.
_ADJECTIVE_SHARE = 0.2
# A twin with fewer uses than this for each use of the name is only the name typed carelessly.
_RAREST_TWIN = 0.008
# States is counted under state if state has more uses than this for each use of States.
_RAREST_COMMON_LEMMA = 0.05
# Where a capital says nothing, the name must be this common beside the noun: if the tagger sees a name, or if not.
_IF_TAGGED_AS_NAME, _IF_TAGGED_AS_NOUN = 0.1, 4


class Types(NamedTuple):
    """What is known of each type, which is one spelling in one reading. Strings are given by their numbers."""

    written: Array
    folded: Array
    """The spelling in lower case."""
    shapes: Array
    """How the type is written: LOWER_CASE, CAPITALISED, ACRONYM and so on."""
    capitals: Array
    """What its capital says: UNTELLING, ALONE and so on."""
    classes: Array
    frequencies: Array

    @property
    def is_acronym(self) -> Array:
        return np.asarray(self.shapes == ACRONYM)

    @property
    def has_capital(self) -> Array:
        return np.asarray((self.shapes == CAPITALISED) | self.is_acronym)

    @property
    def is_telling(self) -> Array:
        return np.asarray(self.capitals != UNTELLING)

    def subset(self, places: Array) -> Types:
        return Types(*(column[places] for column in self))

    def tally(self, keys: Array, is_counted: Array, size: int) -> Array:
        """Add up the frequencies of the counted types by key. `keys` gives each type one of `size` strings."""
        return np.bincount(keys[is_counted], self.frequencies[is_counted], size)


def name_lemmas(types: Types, dictionary: Dictionary, common_lemmas: Array, strings: StringTable) -> Array:
    """Return the lemma that each type would have as a name: Americans and DVDs are plurals, but Wales is not."""
    listed_lemmas = dictionary.capitalised[types.folded]
    fallbacks = common_lemmas if dictionary.capitalises_nouns else types.folded
    lemmas = np.where((listed_lemmas >= 0) & ~types.is_acronym, listed_lemmas, fallbacks)

    acronyms = np.flatnonzero(types.is_acronym)
    is_plural = [form.endswith("s") and form[-2].isupper() for form in strings.pick(types.written[acronyms])]
    plurals = acronyms[is_plural]
    lemmas[plurals] = strings.add_strings(form[:-1] for form in strings.pick(types.folded[plurals]))
    return np.asarray(lemmas)


def either_lemma(types: Types, dictionary: Dictionary, common_lemmas: Array, proper_lemmas: Array, size: int) -> Array:
    """Choose each type's lemma. A name takes the common one only if the corpus often has that word in lower case."""
    forms = types.folded
    capital_counts = types.is_telling | (dictionary.capitalised[forms] >= 0)
    is_name = types.has_capital & capital_counts & ((types.classes == WordClass.PROPN) | types.is_acronym)

    name_uses = types.tally(forms, is_name, size)[forms]
    common_uses = types.tally(common_lemmas, types.shapes == LOWER_CASE, size)[common_lemmas]
    inflects_common_word = (common_lemmas != forms) & (common_uses > _RAREST_COMMON_LEMMA * name_uses)
    is_only_acronym = types.is_acronym & (dictionary.common[forms] < 0)
    return np.where(is_name & (is_only_acronym | ~inflects_common_word), proper_lemmas, common_lemmas)


def with_twins_apart(
    types: Types,
    dictionary: Dictionary,
    lemmas: Array,
    proper_lemmas: Array,
    is_stop: Array,
    min_count: int,
    strings: StringTable,
) -> Array:
    """Return `lemmas`, with capitals on each name that has a twin. `is_stop` has an entry for each string."""
    common_words = _CommonWords(types, dictionary, lemmas, is_stop, strings.size)
    has_twin = (common_words.uses > 0) | common_words.is_stop
    places = np.flatnonzero(types.has_capital & has_twin[proper_lemmas])
    candidates = _Candidates(types.subset(places), proper_lemmas[places], common_words, dictionary, strings)
    is_apart = candidates.are_names(min_count) & candidates.mean_their_names()
    lemmas = lemmas.copy()
    lemmas[places[is_apart]] = candidates.names[is_apart]
    return lemmas


class _CommonWords:
    """How the corpus uses each string as a common word in lower case. The arrays have an entry for each string."""

    def __init__(self, types: Types, dictionary: Dictionary, lemmas: Array, is_stop: Array, size: int) -> None:
        self._types, self._lemmas, self._size = types, lemmas, size
        self._is_common = (types.shapes == LOWER_CASE) & (types.classes != WordClass.PROPN)
        self.is_stop = np.pad(is_stop, (0, size - len(is_stop)))
        self.listed_lemmas = np.pad(dictionary.common, (0, size - len(dictionary.common)), constant_values=-1)
        self.form_uses = types.tally(types.folded, self._is_common, size)
        self.noun_uses = types.tally(types.folded, self._is_common & (types.classes == WordClass.NOUN), size)

        lemma_uses = types.tally(lemmas, self._is_common, size)
        uses = np.maximum(lemma_uses, self.form_uses)
        # The uses of the string's own lemma count too, but not in German, where most nouns look like a form of a verb.
        if not dictionary.capitalises_nouns:
            uses = np.maximum(uses, lemma_uses[self.listed_lemmas])
        self.uses = uses * (self.listed_lemmas >= 0)

    def are_mostly(self, words: Array, word_class: WordClass) -> Array:
        """Tell whether each of some words has the given class in more than half of its uses."""
        is_of_class = self._is_common & (self._types.classes == word_class)
        class_uses = self._types.tally(self._lemmas, is_of_class, self._size)
        return np.asarray(2 * np.maximum(class_uses[words], class_uses[self.listed_lemmas[words]]) > self.uses[words])

    def capitalised_lemma_uses(self, words: Array) -> Array:
        """Count how often each word's lemma has a telling capital: for senators, count Senator."""
        telling_uses = self._types.tally(self._types.folded, self._types.is_telling, self._size)
        return np.asarray(telling_uses[self.listed_lemmas[words]])


class _Candidates:
    """The types that have a capital and a twin. The arrays have an entry for each of these types."""

    def __init__(
        self, types: Types, twins: Array, common_words: _CommonWords, dictionary: Dictionary, strings: StringTable
    ) -> None:
        self._types, self._twins, self._common_words, self._strings = types, twins, common_words, strings
        self.names = recased(types.written, twins, strings)
        self._is_listed = self._name_uses(dictionary.capitalised[types.folded] >= 0) > 0
        self._twin_uses = common_words.uses[twins]
        self._telling_uses = self._name_uses(types.is_telling)
        self._alone_uses = self._name_uses(self._stand_alone())

    def are_names(self, min_count: int) -> Array:
        """Tell whether the corpus as a whole uses each type's name as a word apart from its twin."""
        is_frequent = (self._telling_uses >= min_count) & (self._alone_uses > 0)
        is_initial = line_spans(self._strings.lines())[self._twins, 1] == 1
        is_no_name = is_initial | self._are_adjectives() | self._are_plurals()
        return np.asarray(is_frequent & self._are_often_alone() & self._rival_their_twins() & ~is_no_name)

    def mean_their_names(self) -> Array:
        """Tell whether each type stands for the name. If its capital says nothing, the frequencies decide."""
        forms, classes = self._types.folded, self._types.classes
        odds_needed = np.where(classes == WordClass.PROPN, _IF_TAGGED_AS_NAME, _IF_TAGGED_AS_NOUN)
        outweighs_noun = self._alone_uses >= odds_needed * self._common_words.noun_uses[forms]
        outweighs_any_class = self._alone_uses >= _IF_TAGGED_AS_NOUN * self._common_words.form_uses[forms]
        return np.asarray(self._types.is_telling | (among(classes, *NOUNS) & outweighs_noun) | outweighs_any_class)

    def _name_uses(self, is_counted: Array) -> Array:
        """Give each type the total frequency of the counted types that share its name."""
        return np.asarray(self._types.tally(self.names, is_counted, self._strings.size)[self.names])

    def _stand_alone(self) -> Array:
        types = self._types
        # "The Government" is still the government, but "the US" is no pronoun.
        may_follow_determiner = types.is_acronym | ~self._common_words.are_mostly(self._twins, WordClass.NOUN)
        is_alone = (types.capitals == ALONE) | ((types.capitals == AFTER_DETERMINER) & may_follow_determiner)
        # A word in capitals that the dictionary does not list so, and that is no noun, is only being shouted.
        is_vouched_for = self._is_listed & ((types.classes == WordClass.ADJ) | types.is_acronym)
        return np.asarray(is_alone & (among(types.classes, *NOUNS) | is_vouched_for))

    def _are_often_alone(self) -> Array:
        share_needed = np.where(self._is_listed, _ALONE_SHARE_IF_LISTED, _ALONE_SHARE)
        # March mostly stands beside a number, and yet it stands alone more often than march occurs.
        outnumbers_twin = self._is_listed & (self._alone_uses >= self._twin_uses)
        return np.asarray((self._alone_uses >= share_needed * self._telling_uses) | outnumbers_twin)

    def _rival_their_twins(self) -> Array:
        """Tell whether the name and its twin are each common enough beside the other to be two words."""
        ratio_needed = np.where(self._is_listed, _BESIDE_TWIN_IF_LISTED, _BESIDE_TWIN)
        name_matters = self._alone_uses >= ratio_needed * self._twin_uses
        twin_matters = self._common_words.is_stop[self._twins] | (self._twin_uses >= _RAREST_TWIN * self._telling_uses)
        return np.asarray(name_matters & twin_matters)

    def _are_adjectives(self) -> Array:
        adjective_uses = self._name_uses(self._types.classes == WordClass.ADJ)
        twin_is_adjective = self._common_words.are_mostly(self._twins, WordClass.ADJ)
        return np.asarray(twin_is_adjective & (adjective_uses >= _ADJECTIVE_SHARE * self._telling_uses))

    def _are_plurals(self) -> Array:
        """Senators is a plural, since Senator is at least as common. Windows is not, since Window is rarer."""
        twin_is_inflected = self._common_words.listed_lemmas[self._twins] != self._twins
        singular_uses = self._common_words.capitalised_lemma_uses(self._twins)
        return np.asarray(twin_is_inflected & (singular_uses >= self._telling_uses) & ~self._types.is_acronym)


def with_case_kept(types: Types, dictionary: Dictionary, lemmas: Array, is_stop: Array, strings: StringTable) -> Array:
    """Return `lemmas` with each word's capitals, unless it has them only for opening a sentence or in a heading."""
    forms = types.folded
    lower_case_uses = types.tally(lemmas, types.shapes == LOWER_CASE, strings.size)[lemmas]
    telling_uses = types.tally(types.written, types.is_telling, strings.size)[types.written]
    may_be_name = (dictionary.common[forms] < 0) | (dictionary.capitalised[forms] >= 0)
    is_only_name = may_be_name & (lower_case_uses == 0) & ~is_stop[forms]
    keeps_capitals = types.is_telling | (telling_uses > lower_case_uses) | is_only_name
    places = np.flatnonzero(types.has_capital & keeps_capitals)
    lemmas = lemmas.copy()
    lemmas[places] = recased(types.written[places], lemmas[places], strings)
    return lemmas


def recased(written: Array, lemmas: Array, strings: StringTable) -> Array:
    """Give each lemma the capitals of the written form that it came from, and return the numbers of the results."""
    spellings = strings.pick(np.append(written, lemmas))
    return strings.add_strings(map(recase, spellings[: len(written)], spellings[len(written) :], strict=True))
