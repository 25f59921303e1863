"""The lemma of each common word. It follows the word's class: the leaves fall, but he leaves."""

import numpy as np

from wordcompany.builder.words.dictionary import Dictionary
from wordcompany.builder.words.inflection import INFLECTIONS, Inflection
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import best
from wordcompany.text.string_table import StringTable
from wordcompany.text.word_classes import NOUNS, PARTS_OF_SPEECH, VERBS, WordClass, among

# The numbers below are judgements, not tuned on a test set.
_FAR_COMMONER = 20  # a form this much commoner than the rest of its supposed lemma's is a word of its own
_TELLING_VOCABULARY = 5_000  # with fewer forms than this, a lemma may be absent by chance
_LEAST_SINGULAR_SHARE = 0.5  # a dictionary's headword is still a plural if its singular is this common beside it
# A candidate for a lemma counts as seen at least this often, and then gets these odds.
_UNSEEN, _DICTIONARY_ODDS, _KINLESS_ODDS = 0.05, 30, 0.1
# Only this many forms of a part of speech are tried by their endings. Rarer ones go by the dictionary alone.
_MOST_FORMS = 200_000
_MOST_COMPOUNDS, _SHORTEST_HEAD, _SHORTEST_TAIL = 50_000, 2, 5
# A form that is its own lemma in a smaller share of its uses is so by mistake. Saw, the tool, has 1.7% in Wikipedia.
_SLIP_SHARE, _SLIP_SHARE_OF_HEADWORD = 0.1, 0.012


class Lemmatiser:
    """Forms and lemmas are numbers of lower-case `strings`. The corpus's frequencies decide what is in doubt."""

    def __init__(self, strings: StringTable, dictionary: Dictionary, forms: Array, frequencies: Array) -> None:
        self._strings, self._dictionary = strings, dictionary
        self._forms, self._frequencies = forms, frequencies
        self._size = size = len(dictionary.common)
        self._uses = uses = np.bincount(forms, frequencies, size)
        self._is_telling = np.count_nonzero(uses) > _TELLING_VOCABULARY
        unchanged = np.arange(size)
        listed = np.where(dictionary.common >= 0, dictionary.common, unchanged)
        self._family_sizes = np.bincount(listed[listed != unchanged], minlength=size)
        self._listed = self._if_plausible(listed)
        self.unclassed = np.where(dictionary.is_headword, unchanged, self._listed)
        """The lemma of each string whose class is not known. A headword, such as painting, stays apart."""
        if dictionary.capitalises_nouns:
            nouns = self._if_plausible(np.where(dictionary.capitalised >= 0, dictionary.capitalised, unchanged))
            self.unclassed = np.where(dictionary.capitalised >= 0, nouns, self.unclassed)

    def by_class(self, classes: Array, language: str) -> Array:
        """Return the lemma of each type, given its word class."""
        forms, dictionary = self._forms, self._dictionary
        common = np.where(dictionary.is_headword[forms], forms, self._listed[forms])
        lemmas = np.where(among(classes, WordClass.NONE, *NOUNS), self.unclassed[forms], common)
        lemmas = np.where(among(classes, *VERBS), self._listed[forms], lemmas)
        for letter, inflection in INFLECTIONS.get(language, {}).items():
            types = np.flatnonzero(among(classes, *PARTS_OF_SPEECH[letter]) & (self._frequencies > 0))
            common_types = types[classes[types] != WordClass.PROPN]
            uses = np.bincount(forms[common_types], self._frequencies[common_types], self._size)
            lemmas[types] = self._by_endings(forms[types], lemmas[types], uses, letter, inflection)
        if dictionary.capitalises_nouns:
            is_unknown = (lemmas == forms) & (dictionary.common[forms] < 0) & (dictionary.capitalised[forms] < 0)
            for word_classes, listed in ((WordClass.NOUN,), dictionary.capitalised), (VERBS, dictionary.common):
                types = np.flatnonzero(is_unknown & among(classes, *word_classes))
                types = types[best(self._frequencies[types], _MOST_COMPOUNDS)]
                lemmas[types] = self._as_compounds(forms[types], listed)
        if language == "en":  # unpaid is no form of a verb that nobody uses
            adjective_uses = np.bincount(forms, self._frequencies * (classes == WordClass.ADJ), self._size)
            is_adjective = 2 * adjective_uses > self._uses
            is_unused = np.pad(self._uses, (0, self._strings.size - self._size))[lemmas] == 0
            lemmas = np.where(is_adjective[forms] & is_unused & self._is_telling, forms, lemmas)
        return lemmas

    def _if_plausible(self, lemmas: Array) -> Array:
        """Keep each string's lemma, unless the string is far commoner than all that lemma's other forms."""
        uses = self._uses
        family_uses = np.bincount(lemmas, uses, self._size) + uses * (lemmas != np.arange(self._size))
        kin_uses = family_uses[lemmas] - uses
        plausible = (uses < _FAR_COMMONER * np.maximum(kin_uses, 1)) | ((kin_uses == 0) & (not self._is_telling))
        return np.where(plausible, lemmas, np.arange(self._size))

    def _by_endings(self, forms: Array, fallbacks: Array, uses: Array, letter: str, inflection: Inflection) -> Array:
        """Return the best lemma that each form's ending allows, or else its fallback.

        `uses` counts each string as this part of speech.
        """
        dictionary, strings = self._dictionary, self._strings
        is_capital_noun = letter == "n" and dictionary.capitalises_nouns
        listed = dictionary.capitalised if is_capital_noun else dictionary.common
        inflected, candidates = self._candidates(forms, inflection)
        entries = listed[inflected]

        is_headword = dictionary.is_headword[candidates] | is_capital_noun & (listed[candidates] == candidates)
        is_rare = self._uses[inflected] < _FAR_COMMONER * np.maximum(self._uses[candidates], 1)
        fits = (is_headword | (self._uses[candidates] > 0)) & (is_rare | is_headword & (not self._is_telling))
        if letter == "v":
            fits &= is_headword | (entries < 0)
        else:
            fits &= (entries != inflected) | (uses[candidates] > _LEAST_SINGULAR_SHARE * uses[inflected])
        if is_capital_noun:  # the dictionary knows these as nouns
            fits &= entries < 0
        is_entry = candidates == entries
        has_kin = self._family_sizes[candidates] > is_entry
        merits = (uses[candidates] + _UNSEEN) * np.where(is_entry, _DICTIONARY_ODDS, 1)
        merits *= np.where(has_kin, 1, _KINLESS_ODDS)
        order = np.flatnonzero(fits)[::-1]
        order = order[np.argsort(merits[order], kind="stable")]
        best_lemmas = np.full(self._size, -1)
        best_lemmas[inflected[order]] = candidates[order]  # the last, and so the best, stays

        if inflection.infinitives:
            is_doubted = (best_lemmas >= 0) & (self._listed != np.arange(self._size))
            is_doubted[inflected[is_entry]] = False
            doubted = np.flatnonzero(is_doubted)
            spelled = strings.pick(self._listed[doubted])
            best_lemmas[doubted[[entry.endswith(inflection.infinitives) for entry in spelled]]] = -1
        irregular, lemmas = map(strings.add_strings, (inflection.irregular, inflection.irregular.values()))
        best_lemmas[irregular[irregular < self._size]] = lemmas[irregular < self._size]
        return np.where(best_lemmas[forms] >= 0, best_lemmas[forms], fallbacks)

    def _candidates(self, forms: Array, inflection: Inflection) -> tuple[Array, Array]:
        """Return pairs of a form and a possible lemma that the corpus or the dictionary has, as two arrays."""
        distinct = np.flatnonzero(np.bincount(forms))
        distinct = distinct[best(self._uses[distinct], _MOST_FORMS)]
        endings = tuple(ending for ending, lemmas in inflection.endings.items() if lemmas)
        spelled = zip(distinct.tolist(), self._strings.pick(distinct), strict=True)
        pairs = [
            (number, lemma)
            for number, form in spelled
            if form.endswith(endings)
            for lemma in inflection.candidates(form)
        ]
        inflected = np.array([number for number, _ in pairs], np.int64)
        candidates = self._strings.add_strings(lemma for _, lemma in pairs)
        return inflected[candidates < self._size], candidates[candidates < self._size]

    def _as_compounds(self, forms: Array, listed: Array) -> Array:
        """A compound inflects as its longest listed tail does."""
        strings = self._strings
        spelled, lemmas = strings.pick(forms), forms.copy()
        splits = [
            (place, cut)
            for place, form in enumerate(spelled)
            for cut in range(_SHORTEST_HEAD, len(form) - _SHORTEST_TAIL + 1)
        ]
        tails = strings.add_strings(spelled[place][cut:] for place, cut in splits)
        entries = np.append(listed, -1)[tails.clip(max=self._size)]
        shortest_first = np.flatnonzero(entries >= 0)[::-1]
        compounds = {}
        for split, tail_lemma in zip(shortest_first.tolist(), strings.pick(entries[shortest_first]), strict=True):
            place, cut = splits[split]
            compounds[place] = spelled[place][:cut] + tail_lemma
        lemmas[list(compounds)] = strings.add_strings(compounds.values())
        return lemmas

    def without_slips(self, lemmas: Array) -> Array:
        """A form that is nearly always inflected, such as children, is no lemma: its few other uses are slips."""
        forms, frequencies, size = self._forms, self._frequencies, self._strings.size
        shares = np.where(self._dictionary.is_headword, _SLIP_SHARE_OF_HEADWORD, _SLIP_SHARE)
        is_slip = np.bincount(lemmas, frequencies, size)[: self._size] < shares * self._uses
        inflected = np.flatnonzero((lemmas != forms) & is_slip[forms])
        inflected = inflected[np.argsort(frequencies[inflected], kind="stable")]
        usual = np.arange(size)
        usual[forms[inflected]] = lemmas[inflected]
        return np.asarray(usual[lemmas])
