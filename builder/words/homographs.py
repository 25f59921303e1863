"""Parts a lemma that stands for two words: a noun and an unrelated verb, or a word and a plural with its own sense.

Bears and being born stand in different passages and among different words, and so do goods and good. A vote and
voting do not, and they stay one word.
"""

from dataclasses import replace

import numpy as np

from wordcompany.builder.read.corpus import Corpus
from wordcompany.builder.words.company import KINDS, PLURAL, REST, VERB, Company
from wordcompany.builder.words.spelling import Spelling
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import best
from wordcompany.storage.vocabulary import fingerprints
from wordcompany.text.word_classes import NOUN_LABEL, NOUNS, VERB_LABEL, VERBS, WordClass, among

# These numbers were set by reading the words that they part in Wikipedia, political speeches and product reviews.
_LEAST_USES = 30  # on each side
# Two uses are two words if their nearness and their likeness are below these.
_NEARNESS, _LIKENESS = 0.1, 0.2
# A noun that is drowned by another part of speech has more to lose by being merged, so it needs less evidence.
_NEARNESS_IF_DROWNED, _LIKENESS_IF_DROWNED = 0.35, 0.5
_DROWNING_VERB = 3  # uses of the verb for each use of the noun
_SLIP_SHARE = 0.05  # a form that is tagged as a noun less often than this is so by mistake
_RAREST_SINGULAR = 0.15  # a noun with fewer singulars than this for each plural goes by its plural: proceeds
_NAMING_VERB = 2  # the verb keeps the plain name if the lemma, as it is spelled, is this many times oftener a verb
_MOST_LEMMAS = 5000  # this bounds time and memory


def with_homographs_apart(corpus: Corpus, spelling: Spelling, min_count: int) -> Spelling:
    """Return the spelling with a lemma for each plural that is a word, and a label on unrelated nouns and verbs."""
    uses = _Uses(corpus, spelling)
    least = max(_LEAST_USES, min_count)
    plurals, verbs, rest = uses.by_kind.T
    may_part_plural = (plurals >= least) & (rest >= least) & uses.has_sure_plural
    may_part_verb = (verbs >= least) & (uses.nouns >= least) & (2 * uses.nouns > plurals + rest)
    lemmas = np.flatnonzero(may_part_plural | may_part_verb)
    if not len(lemmas):
        return spelling
    lemmas = lemmas[best(uses.by_kind[lemmas].sum(axis=1), _MOST_LEMMAS)]
    company = uses.company_of(lemmas)

    def are_apart(first: list[int], second: list[int], may_part: Array, is_drowned: Array) -> Array:
        """Say of each string whether it is a lemma whose uses of these kinds are two words."""
        is_apart = np.zeros_like(may_part)
        is_far = company.nearness(first, second) < np.where(is_drowned[lemmas], _NEARNESS_IF_DROWNED, _NEARNESS)
        for number in np.flatnonzero(is_far & may_part[lemmas]).tolist():
            limit = _LIKENESS_IF_DROWNED if is_drowned[lemmas[number]] else _LIKENESS
            is_apart[lemmas[number]] = company.likeness(number, first, second) < limit
        return is_apart

    singulars = uses.nouns - plurals
    # Goods is drowned by the adjective good. Professionals is not, since it has a singular that is about as common.
    is_drowned = (rest > 2 * singulars) & (plurals > 2 * singulars)
    plural_is_apart = are_apart([PLURAL], [REST], may_part_plural, is_drowned)
    verb_is_apart = are_apart([VERB], [PLURAL, REST], may_part_verb, verbs > _DROWNING_VERB * uses.nouns)
    plural_is_apart |= verb_is_apart & uses.has_sure_plural & (singulars < _RAREST_SINGULAR * plurals)
    verb_is_apart &= ~plural_is_apart | (singulars >= least)
    return uses.parted(plural_is_apart, verb_is_apart)


class _Uses:
    """How the corpus uses each lemma, leaving out names and stop words. Public arrays have an entry for each string."""

    def __init__(self, corpus: Corpus, spelling: Spelling) -> None:
        self._corpus, self._spelling = corpus, spelling
        forms, lemmas, classes = spelling.forms, spelling.lemmas, spelling.classes
        self._is_content = spelling.is_word & ~spelling.is_stop
        self._is_common = self._is_content & (lemmas == spelling.folded_lemmas)
        self._is_evidence = self._is_common & (classes != WordClass.PROPN)
        self._is_noun, self._is_verb = classes == WordClass.NOUN, among(classes, *VERBS)

        # A noun's plural is its commonest other form.
        noun_uses = self._tally(forms, self._is_noun)[forms]
        form_uses = self._tally(forms, self._is_evidence)[forms]
        is_often_noun = noun_uses > _SLIP_SHARE * form_uses
        inflected = np.flatnonzero(self._is_evidence & self._is_noun & is_often_noun & (forms != lemmas))
        inflected = inflected[np.argsort(noun_uses[inflected], kind="stable")]
        plural_of = np.zeros(spelling.strings.size, np.int32)
        plural_of[lemmas[inflected]] = forms[inflected]
        self._is_plural = among(classes, *NOUNS) & (forms == plural_of[lemmas])
        self._kinds = np.select([self._is_plural, self._is_verb], [PLURAL, VERB], REST)

        self.by_kind = np.stack([self._tally(lemmas, self._kinds == kind) for kind in range(KINDS)], axis=1)
        self.nouns = self._tally(lemmas, self._is_noun & ((forms == lemmas) | is_often_noun))
        # Specifies, which opens many a sentence of a manual, is no plural, though it is sometimes tagged as one.
        is_sure = spelling.is_listed & (2 * noun_uses > form_uses)
        self.has_sure_plural = self._tally(lemmas, self._is_plural & is_sure) > 0

    def company_of(self, lemmas: Array) -> Company:
        """Return the company of some lemmas, which it numbers in the order given."""
        spelling = self._spelling
        numbers = np.full(spelling.strings.size, -1, np.int32)
        numbers[lemmas] = range(len(lemmas))
        numbers = numbers[spelling.lemmas]
        groups = np.where(self._is_evidence & (numbers >= 0), numbers * KINDS + self._kinds, -1)
        # Hashes, unlike the numbers of strings, do not depend on how the corpus was cut into parts.
        contexts = (fingerprints(spelling.strings.lines()) >> np.uint64(24)).astype(np.int64)[spelling.lemmas]
        return Company(self._corpus, groups, len(lemmas), np.where(self._is_content, contexts, -1))

    def parted(self, plural_is_apart: Array, verb_is_apart: Array) -> Spelling:
        """Return the spelling with the plurals and the verbs of the marked lemmas apart."""
        spelling = self._spelling
        forms, lemmas, strings = spelling.forms, spelling.lemmas, spelling.strings
        is_own_plural = self._is_common & self._is_plural & plural_is_apart[lemmas]
        verb_uses, noun_uses = self._tally(forms, self._is_verb), self._tally(forms, self._is_noun)
        # Born and trained go with their verbs, even where they are tagged as adjectives.
        is_verb = self._is_verb | ((forms != lemmas) & ~self._is_plural & (verb_uses > noun_uses)[forms])
        verb_keeps_name = (verb_uses > _NAMING_VERB * noun_uses)[lemmas]
        is_parted = self._is_common & verb_is_apart[lemmas] & ~is_own_plural
        labelled = np.flatnonzero(is_parted & (is_verb != verb_keeps_name))
        labels = np.where(is_verb[labelled], VERB_LABEL, NOUN_LABEL).tolist()

        new_lemmas = np.where(is_own_plural, forms, lemmas)
        row_names = new_lemmas.copy()
        row_names[labelled] = strings.add_strings(map(str.__add__, strings.pick(lemmas[labelled]), labels, strict=True))
        folded_lemmas = np.where(is_own_plural, forms, spelling.folded_lemmas)
        return replace(spelling, lemmas=new_lemmas, folded_lemmas=folded_lemmas, row_names=row_names)

    def _tally(self, keys: Array, is_counted: Array) -> Array:
        """Add up the frequencies of the counted types by their strings in `keys`."""
        counted = self._is_evidence & is_counted
        return np.bincount(keys[counted], self._corpus.frequencies[counted], self._spelling.strings.size)
