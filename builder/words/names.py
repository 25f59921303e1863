"""Names and acronyms: they are not lemmatised as common words are, and one with a common twin keeps its capitals."""

from itertools import takewhile
from operator import eq
from typing import NamedTuple

import numpy as np

from wordcompany.builder.words.dictionary import Dictionary
from wordcompany.builder.words.readings import ACRONYM, AFTER_DETERMINER, ALONE, CAPITALISED, LOWER_CASE, UNTELLING
from wordcompany.numeric.kernel import Array
from wordcompany.text.string_table import StringTable, line_spans
from wordcompany.text.word_classes import NOUNS, WordClass, among

# Shares that were set by reading the names found in Wikipedia, political speeches, manuals and product reviews.
# A name must stand alone in this share of its uses, and this often beside its twin; less if the dictionary has it.
_ALONE_SHARE, _ALONE_SHARE_IF_LISTED = 0.3, 0.12
_BESIDE_TWIN, _BESIDE_TWIN_IF_LISTED = 0.12, 0.002
_ADJECTIVE_SHARE = 0.2  # Federal is the adjective federal, though Brown is no colour
_RAREST_TWIN = 0.008  # beside the name: below this, the lower-case uses are only the name typed carelessly
_RAREST_COMMON_LEMMA = 0.05  # beside a capitalised form, for States to be counted under state
# Where a capital says nothing, the name must be this common beside the noun: if the tagger sees a name, or if not.
_IF_TAGGED_AS_NAME, _IF_TAGGED_AS_NOUN = 0.1, 4


class Types(NamedTuple):
    """One entry for each type. Strings are given by their numbers."""

    written: Array
    folded: Array
    shapes: Array
    capitals: Array
    classes: Array
    frequencies: Array

    @property
    def has_capital(self) -> Array:
        return np.asarray((self.shapes == CAPITALISED) | (self.shapes == ACRONYM))

    def tally(self, keys: Array, which: Array, size: int) -> Array:
        return np.bincount(keys[which], self.frequencies[which], size)


def name_lemmas(types: Types, dictionary: Dictionary, common: Array, strings: StringTable) -> Array:
    """The lemma of each type, were it a name: Americans is a plural and DVDs is one, but Wales is not."""
    listed = dictionary.capitalised[types.folded]
    unlisted = common if dictionary.capitalises_nouns else types.folded
    lemmas = np.where((listed >= 0) & (types.shapes != ACRONYM), listed, unlisted)
    acronyms = np.flatnonzero(types.shapes == ACRONYM)
    spelled = strings.pick(types.written[acronyms])
    plurals = acronyms[[form.endswith("s") and form[-2].isupper() for form in spelled]]
    lemmas[plurals] = strings.add_strings(form[:-1] for form in strings.pick(types.folded[plurals]))
    return np.asarray(lemmas)


def either_lemma(types: Types, dictionary: Dictionary, common: Array, proper: Array, size: int) -> Array:
    """A name takes a common word's lemma only if the corpus often has that word in lower case."""
    folded, is_acronym = types.folded, types.shapes == ACRONYM
    is_marked = (types.capitals != UNTELLING) | (dictionary.capitalised[folded] >= 0)
    is_name = types.has_capital & is_marked & ((types.classes == WordClass.PROPN) | is_acronym)
    lower_uses = types.tally(common, types.shapes == LOWER_CASE, size)
    is_common = lower_uses[common] > _RAREST_COMMON_LEMMA * types.tally(folded, is_name, size)[folded]
    is_common &= (common != folded) & ~(is_acronym & (dictionary.common[folded] < 0))
    return np.where(is_name & ~is_common, proper, common)


def with_twins_apart(
    types: Types, dictionary: Dictionary, lemmas: Array, proper: Array, is_stop: Array, least: int, strings: StringTable
) -> Array:
    """`lemmas`, with a string of its own for each name that is spelled as a common word is. `is_stop` is by string."""
    size, is_lower = strings.size, (types.shapes == LOWER_CASE) & (types.classes != WordClass.PROPN)
    by_lemma, by_form = types.tally(lemmas, is_lower, size), types.tally(types.folded, is_lower, size)
    listed = np.pad(dictionary.common, (0, size - len(dictionary.common)), constant_values=-1)
    twin_uses = np.maximum(by_lemma, by_form)
    if not dictionary.capitalises_nouns:  # where most nouns are spelled as some form of a verb
        twin_uses = np.maximum(twin_uses, by_lemma[listed])
    twin_uses *= listed >= 0
    is_stop = np.pad(is_stop, (0, size - len(is_stop)))
    chosen = np.flatnonzero(types.has_capital & ((twin_uses > 0) | is_stop)[proper])
    twins, own = proper[chosen], Types(*(column[chosen] for column in types))
    names = recased(own.written, twins, strings)

    def uses(which: Array) -> Array:
        return np.asarray(own.tally(names, which, strings.size)[names])

    def twin_is_mostly(word_class: WordClass) -> Array:
        by_class = types.tally(lemmas, is_lower & (types.classes == word_class), size)
        return np.asarray(2 * np.maximum(by_class[twins], by_class[listed[twins]]) > twin_uses[twins])

    # "The Government" is still the government, but "the US" is no pronoun.
    determined_counts = (own.shapes == ACRONYM) | ~twin_is_mostly(WordClass.NOUN)
    is_listed = uses(dictionary.capitalised[own.folded] >= 0) > 0
    # A word in capitals that the dictionary does not list so, and that is no noun, is only being shouted.
    is_nominal = among(own.classes, *NOUNS) | is_listed & ((own.classes == WordClass.ADJ) | (own.shapes == ACRONYM))
    stands_alone = (own.capitals == ALONE) | (own.capitals == AFTER_DETERMINER) & determined_counts
    alone, telling = uses(stands_alone & is_nominal), uses(own.capitals != UNTELLING)
    is_often_alone = alone >= np.where(is_listed, _ALONE_SHARE_IF_LISTED, _ALONE_SHARE) * telling
    is_often_alone |= is_listed & (alone >= twin_uses[twins])  # as March is, though mostly beside a number
    rivals_twin = alone >= np.where(is_listed, _BESIDE_TWIN_IF_LISTED, _BESIDE_TWIN) * twin_uses[twins]
    has_true_twin = is_stop[twins] | (twin_uses[twins] >= _RAREST_TWIN * telling)
    is_adjective = twin_is_mostly(WordClass.ADJ) & (uses(own.classes == WordClass.ADJ) >= _ADJECTIVE_SHARE * telling)
    singulars = types.tally(types.folded, types.capitals != UNTELLING, size)[listed[twins]]
    is_plural = (listed[twins] != twins) & (singulars >= telling) & (own.shapes != ACRONYM)  # Senators, not Windows
    is_initial = line_spans(strings.lines())[twins, 1] == 1
    is_name = (telling >= least) & (alone > 0) & is_often_alone & rivals_twin & has_true_twin
    is_name &= ~(is_adjective | is_plural | is_initial)

    is_noun = is_lower & (types.classes == WordClass.NOUN)
    same_noun = types.tally(types.folded, is_noun, size)[own.folded]
    odds_needed = np.where(own.classes == WordClass.PROPN, _IF_TAGGED_AS_NAME, _IF_TAGGED_AS_NOUN)
    is_likely = among(own.classes, *NOUNS) & (alone >= odds_needed * same_noun)
    is_likely |= alone >= _IF_TAGGED_AS_NOUN * by_form[own.folded]
    apart = is_name & ((own.capitals != UNTELLING) | is_likely)
    lemmas = lemmas.copy()
    lemmas[chosen[apart]] = names[apart]
    return lemmas


def with_case_kept(types: Types, dictionary: Dictionary, lemmas: Array, is_stop: Array, strings: StringTable) -> Array:
    """A word keeps its capitals, unless it has them only for opening a sentence or lying in a heading."""
    size, folded, is_telling = strings.size, types.folded, types.capitals != UNTELLING
    lower_uses = types.tally(lemmas, types.shapes == LOWER_CASE, size)[lemmas]
    telling_uses = types.tally(types.written, is_telling, size)[types.written]
    may_be_name = (dictionary.common[folded] < 0) | (dictionary.capitalised[folded] >= 0)
    keeps = is_telling | (telling_uses > lower_uses) | (may_be_name & (lower_uses == 0) & ~is_stop[folded])
    chosen, lemmas = np.flatnonzero(types.has_capital & keeps), lemmas.copy()
    lemmas[chosen] = recased(types.written[chosen], lemmas[chosen], strings)
    return lemmas


def recased(written: Array, lemmas: Array, strings: StringTable) -> Array:
    """Each lemma with the capitals of the form that it came from."""

    def recase(form: str, lemma: str) -> str:
        if form.lower() == lemma:
            return form
        shared = sum(1 for _ in takewhile(bool, map(eq, form.lower(), lemma, strict=False)))
        return form[:shared] + lemma[shared:] if shared else lemma.capitalize()

    spelled = strings.pick(np.append(written, lemmas))
    return strings.add_strings(map(recase, spelled[: len(written)], spelled[len(written) :], strict=True))
