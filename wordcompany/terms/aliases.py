"""Whether two rows are names of one thing, by their spelling or by an abbreviation that the text defines."""

from functools import lru_cache

from wordcompany.storage.members.words import ABBREVIATIONS
from wordcompany.storage.model_file import ModelFile
from wordcompany.storage.vocabulary import Vocabulary
from wordcompany.terms.variants import plain_spelling

_REMEMBERED_SPELLINGS = 50_000
_VOWELS = frozenset("aeo")


class Aliases:
    """Answers for one pair at a time, so that a lookup need not read the whole vocabulary."""

    def __init__(self, file: ModelFile, vocabulary: Vocabulary) -> None:
        language = file.metadata.settings.language
        self._words = vocabulary.words
        self._abbreviations = {(short, long) for short, long in file.array(ABBREVIATIONS).tolist()}
        self._spelling = lru_cache(_REMEMBERED_SPELLINGS)(lambda row: plain_spelling(vocabulary.bare(row), language))

    def __call__(self, first: int, second: int) -> bool:
        is_defined = (first, second) in self._abbreviations or (second, first) in self._abbreviations
        if is_defined:
            return True
        # Variants open with one letter, or with a vowel each, as "oestrogen" and "estrogen" do.
        initials = {self._words[first][0].lower(), self._words[second][0].lower()}
        return (len(initials) == 1 or initials <= _VOWELS) and self._spelling(first) == self._spelling(second)
