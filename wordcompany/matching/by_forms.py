"""Matches two models through their counts of written forms.

A word stands for the forms that either model gives to a row of that name. Every use of those forms is counted in both
corpora, whichever row it went to.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import batched, compress
from typing import NamedTuple

import numpy as np

from wordcompany.interruption import checkpoint
from wordcompany.matching.results import Match, Uses
from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import words as stored
from wordcompany.storage.model_file import ModelFile
from wordcompany.storage.vocabulary import Vocabulary, fingerprints
from wordcompany.text.characters import normalise
from wordcompany.text.string_table import pack_strings

# Rows stand for some forms if they share this much of their uses with them. It is a judgement, not tuned.
_LEAST_OVERLAP = 0.8
_WORDS_AT_ONCE = 2_000
_NO_ENTRY = -1


class _Spellings(NamedTuple):
    """The forms that may belong to a word, each without a part of speech."""

    tag: str
    """What the word's name ends in, such as _n, or nothing in a model without parts of speech."""
    is_term: bool
    owned: list[str]
    """The forms that a row of the word's name holds."""
    cases: dict[str, list[str]]
    """For each of those in lower case, the ways in which capitals may change it."""


class _Hashed(NamedTuple):
    """What one model's tables of hashes say of some forms."""

    rowless_counts: dict[str, int]
    fates: dict[str, int]
    """The row that each form opens, or the reason why it has none. A form that the model does not know is absent."""
    listed: set[str]
    """The forms that the dictionary is known to have, so that even one use of them would have been counted."""


class _Side:
    """The forms of one model. A form is keyed with its part of speech, if the model has them."""

    def __init__(self, file: ModelFile, vocabulary: Vocabulary, must_fold: bool) -> None:
        self.vocabulary, self._file, self._settings = vocabulary, file, file.metadata.settings
        forms, rows, counts = vocabulary.written.all()
        self._unlisted_uses = (vocabulary.frequencies - np.bincount(rows, counts, file.word_count)).astype(np.int64)
        is_folded = (vocabulary.is_term[rows] & (self._settings.case == "fold") | must_fold).tolist()
        self.forms_of_row: dict[int, list[str]] = defaultdict(list)
        self.uses_by_row: dict[str, dict[int, int]] = {}
        for form, lower, folds, row, count in zip(
            forms, self.folded(forms), is_folded, rows.tolist(), counts.tolist(), strict=True
        ):
            self.forms_of_row[row].append(lower if folds else form)
            uses = self.uses_by_row.setdefault((lower if folds else form) + self.tag(row), {})
            uses[row] = uses.get(row, 0) + count

    def folded(self, forms: Sequence[str]) -> list[str]:
        text = normalise("\n".join([*forms, ""]), self._settings.case == "fold", self._settings.language)
        return text.split("\n")[:-1]

    def tag(self, row: int) -> str:
        return self.vocabulary.words[row][-2:] if self.vocabulary.tagged else ""

    def owned_forms(self, row: int) -> list[str]:
        """Return a row's commonest form, and every other of which it has more uses than any other row has."""
        forms, tag = self.forms_of_row.get(row), self.tag(row)
        if not forms:
            return [self.vocabulary.bare(row)]
        readings = (self.uses_by_row[form + tag] for form in forms[1:])
        return forms[:1] + [f for f, uses in zip(forms[1:], readings, strict=True) if uses[row] == max(uses.values())]

    def look_up(self, keys: list[str], hashes: Array, listed: set[str]) -> _Hashed:
        def values(sorted_hashes: Array, stored_values: Array) -> dict[str, int]:
            places = _places(sorted_hashes, hashes)
            found = np.flatnonzero(places != _NO_ENTRY)
            return dict(zip([keys[at] for at in found.tolist()], stored_values[places[found]].tolist(), strict=True))

        rowless, mapped = self._file.array(stored.ROWLESS_HASHES), self._file.array(stored.FORM_HASHES)
        return _Hashed(
            values(rowless, self._file.array(stored.ROWLESS_COUNTS, rowless.shape)),
            values(mapped, self._file.array(stored.FORM_ROWS, mapped.shape)),
            listed if self.vocabulary.has_dictionary else set(),
        )

    def count(self, key: str, hashed: _Hashed) -> int:
        return sum(self.uses_by_row.get(key, {}).values()) + hashed.rowless_counts.get(key, 0)

    def word_uses(self, forms: list[str], spellings: _Spellings, hashed: _Hashed) -> Uses:
        tag = spellings.tag
        least = sum(self.count(form + tag, hashed) for form in forms)
        unlisted = sum(self._most_unlisted(lower, cases, tag, hashed) for lower, cases in spellings.cases.items())
        return Uses(least, least + unlisted, self._rows_within(form + tag for form in forms))

    def term_uses(self, forms: list[str], tag: str) -> Uses:
        """Count some wordings of a phrase. One that was not looked for is absent only if one of its words is."""
        keys = [form + tag for form in forms]
        least = sum(sum(self.uses_by_row.get(key, {}).values()) for key in keys)
        is_exact = all(form + tag in self.uses_by_row or self._lacks_a_word(form) for form in forms)
        return Uses(least, least if is_exact else None, self._rows_within(keys))

    def share_in_rows(self, forms: list[str], tag: str, uses: Uses) -> float:
        """Return how much of the uses of some forms lies in the rows that stand for them."""
        held = sum(self.uses_by_row.get(form + tag, {}).get(row, 0) for form in forms for row in uses.rows)
        return held / max(uses.least, 1)

    def _most_unlisted(self, lower: str, cases: list[str], tag: str, hashed: _Hashed) -> int:
        """Return how often a form may occur without a stored count, as a rare string that no dictionary has does."""
        if any(form + tag in self.uses_by_row or form + tag in hashed.rowless_counts for form in cases):
            return 0
        fate, most = hashed.fates.get(lower + tag), self._settings.min_count - 1
        if fate is None:
            return 0 if lower in hashed.listed or self.vocabulary.would_know(lower) else most
        return most if fate < 0 else min(most, int(self._unlisted_uses[fate]))

    def _lacks_a_word(self, phrase: str) -> bool:
        if self._settings.names == "whole":  # a word may lie inside a name
            return False
        words = (word for word in phrase.split() if word.isalnum() and self.vocabulary.would_know(word))
        return any(self.vocabulary.find(word) == stored.NEVER_SEEN for word in words)

    def _rows_within(self, keys: Iterable[str]) -> tuple[int, ...]:
        held: Counter[int] = Counter()
        for key in keys:
            for row, count in self.uses_by_row.get(key, {}).items():
                held[row] += count
        return tuple(row for row in sorted(held) if held[row] >= _LEAST_OVERLAP * self.vocabulary.frequencies[row])


class FormMatcher:
    def __init__(self, files: tuple[ModelFile, ModelFile], vocabularies: tuple[Vocabulary, Vocabulary]) -> None:
        self._listed_hashes = np.union1d(*(file.array(stored.LISTED_FORM_HASHES) for file in files))
        self._keeps_case = files[0].metadata.settings.case == "keep"
        # A build without word classes forgets capitals, and then the other model's must not count either.
        must_fold = not self._keeps_case and not all(vocabulary.classes.any() for vocabulary in vocabularies)
        self._sides = [_Side(*model, must_fold) for model in zip(files, vocabularies, strict=True)]

    @staticmethod
    def can_read(file: ModelFile) -> bool:
        return stored.ROWLESS_HASHES in file

    def match(self, words: Sequence[str]) -> list[Match]:
        matches = []
        for batch in batched(words, _WORDS_AT_ONCE, strict=False):
            checkpoint()
            spelled = [self._spellings(word) for word in batch]
            keys = [form + each.tag for each in spelled for cases in each.cases.values() for form in cases]
            hashes = fingerprints(pack_strings(keys))
            listed = self._listed([lower for each in spelled for lower in each.cases])
            hashed = [side.look_up(keys, hashes, listed) for side in self._sides]
            matches += [self._term(each) if each.is_term else self._word(each, hashed) for each in spelled]
        return matches

    def _listed(self, forms: list[str]) -> set[str]:
        """Return those of some forms that either model knows to be in the dictionary."""
        places = _places(self._listed_hashes, fingerprints(pack_strings(forms)).astype(np.uint32))
        return set(compress(forms, places != _NO_ENTRY))

    def _spellings(self, word: str) -> _Spellings:
        rows = [(side, row) for side in self._sides if (row := side.vocabulary.rows.get(word)) is not None]
        owned = list(dict.fromkeys(form for side, row in rows for form in side.owned_forms(row)))
        side, row = rows[0]
        cases: dict[str, list[str]] = {}
        if is_term := bool(side.vocabulary.is_term[row]):
            return _Spellings(side.tag(row), is_term, owned, cases)
        for form, lower in zip(owned, side.folded(owned), strict=True):
            usual = [lower] if self._keeps_case else list(dict.fromkeys([lower, lower.capitalize(), lower.upper()]))
            if form not in cases.setdefault(lower, usual):
                cases[lower].append(form)
        return _Spellings(side.tag(row), is_term, owned, cases)

    def _word(self, spellings: _Spellings, hashed: list[_Hashed]) -> Match:
        """Count a word's own forms, and the same forms with other capitals unless those belong to another row."""
        tag, sides = spellings.tag, list(zip(self._sides, hashed, strict=True))
        unclaimed = [
            form
            for cases in spellings.cases.values()
            for form in cases
            if not any(form + tag in side.uses_by_row for side in self._sides)
            and any(each.rowless_counts.get(form + tag) for each in hashed)
        ]
        forms = list(dict.fromkeys(spellings.owned + unclaimed))
        first, second = (side.word_uses(forms, spellings, found) for side, found in sides)
        return self._matched(forms, tag, first, second)

    def _term(self, spellings: _Spellings) -> Match:
        """Count the wordings that both models looked for or, if there are none, all of them."""
        tag = spellings.tag
        shared = [form for form in spellings.owned if all(form + tag in side.uses_by_row for side in self._sides)]
        forms = shared or spellings.owned
        first, second = (side.term_uses(forms, tag) for side in self._sides)
        return self._matched(forms, tag, first, second)

    def _matched(self, forms: list[str], tag: str, first: Uses, second: Uses) -> Match:
        sides = list(zip(self._sides, (first, second), strict=True))
        are_whole = [side.share_in_rows(forms, tag, uses) >= _LEAST_OVERLAP for side, uses in sides]
        names = [{side.vocabulary.words[row] for row in uses.rows} for side, uses in sides]
        # Both builds may have told "saw", the tool, from the verb that has most of that form's uses.
        are_split_alike = not any(are_whole) and names[0] == names[1] != set()
        return Match(forms, (first, second), all(are_whole) or are_split_alike)


def _places(sorted_hashes: Array, wanted: Array) -> Array:
    """Return the first place of each wanted hash, or _NO_ENTRY."""
    starts = sorted_hashes.searchsorted(wanted)
    return np.where(starts < sorted_hashes.searchsorted(wanted, "right"), starts, _NO_ENTRY)
