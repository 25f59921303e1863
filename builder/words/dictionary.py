"""A language's forms and their lemmas, from simplemma."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordcompany.builder.words.simplemma_tables import derived, listed_lemmas
from wordcompany.numeric.kernel import Array
from wordcompany.storage.vocabulary import fingerprints
from wordcompany.text import characters
from wordcompany.text.string_table import StringTable, pack_strings

CAPITALISED_NOUNS = ("de", "lb")
_ARCHAIC = re.compile(
    r"\w(?:[aeiou][wxy]|ss|nk|nn|ft|rn|aim|ear|elop|osit)e$|\w{3}[ae]ll$(?<!shell|spell|stall|dwell|swell)|err$"
)


class Entries(NamedTuple):
    """A language's dictionary. Each array but the last has an entry for each of the packed, lower-case `strings`."""

    strings: Array
    common: Array
    """The lemma of a form that is listed in lower case, or -1."""
    capitalised: Array
    """The lemma of a form that is listed with a capital, or -1."""
    is_headword: Array
    """Whether a string is a lemma in lower case."""
    headword_hashes: Array


class Dictionary(NamedTuple):
    """The arrays of `Entries`, renumbered so that they have an entry for each string of a corpus's table."""

    common: Array
    capitalised: Array
    is_headword: Array
    capitalises_nouns: bool

    @classmethod
    def among(cls, strings: StringTable, language: str) -> Dictionary:
        """Add a language's dictionary to `strings`, and return its entries by their numbers there."""
        entries = load_entries(language)
        numbers = np.append(strings.add_lines(entries.strings), -1)
        common, capitalised = np.full((2, strings.size), -1, np.int32)
        common[numbers[:-1]], capitalised[numbers[:-1]] = numbers[entries.common], numbers[entries.capitalised]
        is_headword = np.zeros(strings.size, np.bool_)
        is_headword[numbers[:-1]] = entries.is_headword
        return cls(common, capitalised, is_headword, language in CAPITALISED_NOUNS)

    def has(self, forms: Array) -> Array:
        """Say of each lower-case string whether the dictionary lists it, in any case."""
        return np.asarray((self.common[forms] >= 0) | (self.capitalised[forms] >= 0) | self.is_headword[forms])


@cache
def load_entries(language: str) -> Entries:
    return Entries(*derived("dictionary", language, _derive, Path(__file__), Path(characters.__file__)))


def _modernised(listed: dict[str, str]) -> dict[str, str]:
    """The English dictionary spells numbers out, and has thinke for thinking and cancell for cancelled."""
    modern = {lemma: lemma[:-1] for lemma in set(listed.values()) if _ARCHAIC.search(lemma) and lemma[:-1] in listed}
    kept = ((form, lemma) for form, lemma in listed.items() if not form[0].isdigit())
    return {form: lemma if form == lemma else modern.get(lemma, lemma) for form, lemma in kept}


def _derive(language: str) -> Entries:
    listed = dict(listed_lemmas(language).items())
    if language == "en":
        listed = _modernised(listed)
    strings = StringTable()

    def number(words: list[str]) -> tuple[Array, Array]:
        folded = characters.normalise("\n".join([*words, ""]), True, language)
        in_lower_case = np.array([word == word.lower() for word in words], bool)
        return strings.add_lines(np.frombuffer(folded.encode(), np.uint8)), in_lower_case

    (forms, is_lower), (lemmas, is_lower_lemma) = number(list(listed)), number(list(listed.values()))
    common, capitalised = np.full((2, strings.size), -1, np.int32)
    # An entry such as john for John is no common word. In German, though, it may be all there is of a noun.
    is_common = is_lower & (is_lower_lemma | (forms != lemmas))
    for table, is_entered in ((common, is_common), (capitalised, is_lower & ~is_lower_lemma), (capitalised, ~is_lower)):
        table[forms[is_entered]] = lemmas[is_entered]
    is_headword = np.zeros(strings.size, np.bool_)
    is_headword[lemmas[is_lower_lemma]] = True
    hashes = np.unique(fingerprints(pack_strings(filter(str.islower, set(listed.values())))).astype(np.uint32))
    return Entries(strings.lines(), common, capitalised, is_headword, hashes)
