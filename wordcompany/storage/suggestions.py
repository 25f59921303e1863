"""Finds the words and terms that someone who mistyped may have meant."""

from functools import cached_property
from itertools import chain
from weakref import proxy

lazy from rapidfuzz import process
lazy from rapidfuzz.distance import OSA

from wordcompany import limits
from wordcompany.interruption import checkpoint
lazy from wordcompany.storage.vocabulary import Vocabulary

# These numbers are judgements, not tuned.
_POOL = 50_000  # only this many of the commonest rows are suggested, which bounds the time of a lookup
_MOST_SUGGESTIONS = 5
_LETTERS_FOR_TWO_SLIPS = 5  # a shorter word is two slips away from too many others
# A row that no dictionary has may be a typo of a word that is this many times commoner. A phrase is refused for
# having one, so that takes more.
_COMMONER, _FAR_COMMONER = 2, 25


class Suggestions:
    """Each method takes text in lower case, and returns rows, the likeliest first."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        # A strong reference would make a cycle, and keep the file mapped after its model is dropped.
        self._vocabulary: Vocabulary = proxy(vocabulary)
        self._by_initial: dict[str, list[str]] = {}

    def for_unknown(self, text: str) -> list[int]:
        """Return what text without a row may stand for. Words that are spelt right get nothing."""
        words = text.split()
        doubted = [word for word in words if self._is_doubted(word)]
        if not doubted or len(words) > limits.MAX_PHRASE_WORDS:
            return []
        rows = [*self.corrected_terms(text), *self._near(text)]
        if not rows and len(words) > 1:
            rows = [row for word in doubted if self._vocabulary.find(word) < 0 for row in self._near(word)]
        rows = [(self.for_row(row) or [row])[0] for row in rows]  # one typo is no remedy for another
        return list(dict.fromkeys(rows))[:_MOST_SUGGESTIONS]

    def corrected_terms(self, phrase: str) -> list[int]:
        """Return the terms that a phrase becomes when one doubtful word of it is corrected."""
        vocabulary, words = self._vocabulary, phrase.split()
        if not 1 < len(words) <= limits.MAX_PHRASE_WORDS:
            return []
        phrases = (
            " ".join([*words[:place], vocabulary.bare(row), *words[place + 1 :]])
            for place, word in enumerate(words)
            if self._is_doubted(word)
            for row in self._corrections(word)
        )
        return [row for row in map(vocabulary.find, phrases) if row >= 0 and vocabulary.totals[row]]

    def for_row(self, row: int) -> list[int]:
        """Return the commoner word of which a row may be a typo, such as receive for recieve."""
        vocabulary = self._vocabulary
        word, least = vocabulary.bare(row), _COMMONER * vocabulary.frequencies[row]
        is_plain = len(word) >= _LETTERS_FOR_TWO_SLIPS and word.isalpha() and vocabulary.spelling(row).islower()
        if not is_plain or not vocabulary.has_dictionary or vocabulary.is_listed(row):
            return []
        # Few typos change the first letter, and leaving those out keeps the answer quick.
        if word[0] not in self._by_initial:
            self._by_initial[word[0]] = [form for form in self._forms if form[0] == word[0]]
        rows = self._within(word, 1, self._by_initial[word[0]])
        return [each for each in rows if vocabulary.frequencies[each] >= least and vocabulary.is_listed(each)][:1]

    def _corrections(self, word: str) -> list[int]:
        """Return the words near a word of a phrase. If it has a row itself, they must be far commoner."""
        frequencies, own = self._vocabulary.frequencies, self._vocabulary.find(word)
        return [row for row in self._near(word) if own < 0 or frequencies[row] >= _FAR_COMMONER * frequencies[own]]

    def _is_doubted(self, word: str) -> bool:
        """Say whether a word may be a typo: neither it nor the lemma that it leads to is in the dictionary."""
        vocabulary = self._vocabulary
        if vocabulary.is_headword(word):
            return False
        row = vocabulary.find(word)
        return row < 0 or (vocabulary.has_dictionary and not vocabulary.is_listed(row))

    def _near(self, text: str) -> list[int]:
        checkpoint()
        return self._within(text, 1 if len(text) < _LETTERS_FOR_TWO_SLIPS else 2, self._forms)

    def _within(self, text: str, slips: int, forms: list[str]) -> list[int]:
        """Return the rows of the forms that are a few slips away: the nearest first, and then the commonest."""
        matches = process.extract(text, forms, scorer=OSA.distance, score_cutoff=slips, limit=3 * _MOST_SUGGESTIONS)
        rows = (self._rows[form] for form, distance, _ in matches if distance)
        return list(dict.fromkeys(rows))[:_MOST_SUGGESTIONS]

    @cached_property
    def _rows(self) -> dict[str, int]:
        """Map each form of the commonest rows, in lower case, to its row. An older model has only the lemmas."""
        checkpoint()
        vocabulary, has_contexts = self._vocabulary, (self._vocabulary.totals[:_POOL] > 0).tolist()
        forms, rows, _ = vocabulary.written.all()
        lemmas = ((vocabulary.bare(row), row) for row in range(len(has_contexts)))
        pool: dict[str, int] = {}
        for form, row in chain(lemmas, zip(forms, rows[rows < _POOL].tolist(), strict=False)):
            if form and has_contexts[row]:
                pool.setdefault(form.lower(), row)
        return pool

    @cached_property
    def _forms(self) -> list[str]:
        return sorted(self._rows, key=self._rows.__getitem__)
