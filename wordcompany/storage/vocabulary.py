"""Finds the row for what a user types, or the reason why the model has none."""

import re
from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter

import numpy as np

from wordcompany.errors import Reason, UnknownWordError
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.storage.lookup import Lookup
from wordcompany.storage.members import words as stored
from wordcompany.storage.members.matrix import WORD_TOTALS
from wordcompany.storage.members.words import NEVER_SEEN, STOP_WORD, TOO_RARE
from wordcompany.storage.model_file import ModelFile
from wordcompany.storage.printed_names import PrintedNames
from wordcompany.storage.suggestions import Suggestions
from wordcompany.storage.word_list import RowsByWord
from wordcompany.storage.written_forms import WrittenForms
from wordcompany.text.characters import normalise
from wordcompany.text.identifiers import holds_identifier
from wordcompany.text.pasted import without_marks
from wordcompany.text.word_classes import NOUN_LABEL, PARTS_OF_SPEECH, VERB_LABEL, WordClass

_REASONS: dict[int, tuple[Reason, str]] = {
    TOO_RARE: ("too rare", "is in the corpus, but too rare to be in the model"),
    STOP_WORD: ("stop word", "is a stop word, or of a kind that this model leaves out"),
    NEVER_SEEN: ("never seen", "was never seen in the corpus"),
}
_FNV_BASIS, _FNV_PRIME = 0xCBF29CE484222325, 0x100000001B3
_RUN_OF_LETTERS = re.compile(r"[^\s!-/:-@\[-`{-~]+")


def fingerprint(form: str) -> np.uint64:
    """Return the hash that `fingerprints` gives a form. Plain Python spares a lookup the loading of a kernel."""
    value = _FNV_BASIS
    for byte in form.encode(errors="replace"):
        value = (value ^ byte) * _FNV_PRIME & 0xFFFFFFFFFFFFFFFF
    return np.uint64(value)


@kernel
def fingerprints(lines: Array) -> Array:
    """Return the 64-bit FNV-1a hash of each packed string. Models store these, so they can never change."""
    hashes = np.empty(len(lines), np.uint64)
    found, basis = 0, np.uint64(_FNV_BASIS)
    value = basis
    for byte in lines:
        if byte == 10:
            hashes[found], value = value, basis
            found += 1
        else:
            value = (value ^ np.uint64(byte)) * np.uint64(_FNV_PRIME)
    return hashes[:found].copy()


def _without_label(word: str) -> str:
    return word.removesuffix(NOUN_LABEL).removesuffix(VERB_LABEL)


class Vocabulary:
    """This holds the words of a model, in order of falling frequency."""

    def __init__(self, file: ModelFile) -> None:
        size, self._file = file.word_count, file
        self.words = file.strings(stored.WORDS, size)
        """The key of each row, as the file and exports have it. Answers show `names` instead."""
        self.names = PrintedNames(self, file)
        self._suggestions = Suggestions(self)
        self.rows = RowsByWord(self.words, file.member(stored.WORDS))
        self.frequencies = file.array(stored.FREQUENCIES)
        self.totals = file.array(WORD_TOTALS)
        self.tagged = file.metadata.corpus.tagged
        self._language = file.metadata.settings.language
        self._fold_case = file.metadata.settings.case == "fold"
        self._lookup = Lookup(self, file)

    def normalise(self, word: str) -> str:
        return normalise(" ".join(word.split()), self._fold_case, self._language)

    def find(self, word: str) -> int:
        """Return the row that a word, a form or a term opens, or else TOO_RARE, STOP_WORD or NEVER_SEEN."""
        row = self.rows.get(word)
        if row is None and (folded := word.lower()) != word:
            row = self.rows.get(folded)
            row = row if row is not None and self.names[row] == word else None
        return self._lookup.first_reading(word) if row is None else row

    def row_named(self, word: str) -> int | None:
        """Return the row that has exactly this key or printed name, if any has."""
        row = self.find(word)
        return row if row >= 0 and (word == self.words[row] or word == self.names[row]) else None

    def find_all(self, words: Sequence[str]) -> list[int]:
        """Find each word of a pasted list, which is taken to be a list of nouns.

        If most of the list is capitalised, a word that has both a name and a common reading takes the one whose class
        the other words have.
        """
        rows = [self.as_noun(word, self.find(word)) for word in words]
        if not self._fold_case or 2 * sum(word.strip()[:1].isupper() for word in words) <= len(words):
            return rows
        in_lower_case = [
            self.as_noun(word, self.find(word.lower())) if word.istitle() else row
            for word, row in zip(words, rows, strict=True)
        ]
        clear = [row for row, other in zip(rows, in_lower_case, strict=True) if row == other >= 0]
        company = np.bincount(self.classes[clear], minlength=len(WordClass))

        def merit(row: int) -> tuple[int, int]:
            return (company[self.classes[row]], self.frequencies[row]) if row >= 0 else (-1, 0)

        return [max(pair, key=merit) for pair in zip(rows, in_lower_case, strict=True)]

    def row(self, word: str) -> int:
        """Return the row of a word, or raise an error if it has no row or no contexts."""
        row = self.find(word)
        if row < 0:
            raise self.unknown(word, row)
        if not self.totals[row]:
            raise self.no_contexts(word)
        return row

    def unknown(self, word: str, fate: int, suggest: bool = True) -> UnknownWordError:
        """Return the error that says why a word has no row.

        Text that the builder would have cut into several words is not called unseen, since it may well be in the
        corpus.
        """
        suggestions = self.suggestions(word) if suggest and fate != STOP_WORD else []
        if fate != NEVER_SEEN:
            return UnknownWordError(f"{word!r} {_REASONS[fate][1]}", word, _REASONS[fate][0], suggestions)
        if self.leaves_out(word):
            why = "looks like an address, a key or a long number, which count only with --keep-identifiers"
            return UnknownWordError(f"{word!r} {why}", word, "stop word")
        bare = self.without_tag(self.normalise(word))
        if bare != self.normalise(word) and (row := self.find(bare)) >= 0:
            readings = [self.names[row], *self.other_readings(row)]
            if not self.would_know(bare):
                why = "is rare or absent as that part of speech"
                return UnknownWordError(f"{word!r} {why}", word, "rare or absent", readings)
            return UnknownWordError(f"{word!r} was never seen as that part of speech", word, "never seen", readings)
        pieces = _RUN_OF_LETTERS.findall(bare)
        is_one_token = re.fullmatch(r"[^\W_]+(?:[-_][^\W_]+)*", bare) or (pieces == [bare] and bare[0].isalnum())
        fates = {piece: self.find(piece) for piece in pieces if len(piece) > 1}
        rows, lacking = fates.values(), [piece for piece in fates if fates[piece] == NEVER_SEEN]
        if any(map(self.would_know, [bare] if is_one_token else lacking)):
            return UnknownWordError(f"{word!r} {_REASONS[fate][1]}", word, "never seen", suggestions)
        if is_one_token or lacking:
            why = "is not in the corpus, or is too rare to be in the model"
            return UnknownWordError(f"{word!r} {why}", word, "rare or absent", suggestions)
        known = [self.names[row] for row in dict.fromkeys(rows) if row >= 0 and self.totals[row]]
        offered = list(dict.fromkeys(suggestions + known))
        why = "its words were counted one by one" if len(pieces) > 1 else "punctuation is not counted"
        return UnknownWordError(f"{word!r} is not a term of this model: {why}", word, "not a term", offered)

    def would_know(self, form: str) -> bool:
        """Say whether the model would know of a form that the corpus had only once."""
        return not self.hides_rare_strings or self.is_headword(form)

    @cached_property
    def hides_rare_strings(self) -> bool:
        return bool(self._file.array(stored.HIDES_RARE_STRINGS)[0])

    def leaves_out(self, text: str) -> bool:
        """Say whether some text holds an identifier, and this model counted none."""
        is_plain = text.replace(" ", "").isalpha()  # this spares most lookups the loading of a kernel
        return not (self._file.metadata.settings.keep_identifiers or is_plain) and holds_identifier(text)

    def as_noun(self, word: str, row: int) -> int:
        """Return the row of the noun, if a word that may be the noun opened a verb that is only spelled like it."""
        if row < 0 or self.classes[row] != WordClass.VERB or word.endswith(VERB_LABEL):
            return row
        noun = self._lookup.noun_and_verb(row).get(NOUN_LABEL, row)
        return noun if noun in self._lookup.rows_of_form(self.normalise(word)) else row

    def without_tag(self, form: str) -> str:
        """Return a form without its part of speech, if this model's words have one."""
        return form[:-2] if self.tagged and form[-2:-1] == "_" and form[-1] in PARTS_OF_SPEECH else form

    @cached_property
    def classes(self) -> Array:
        """Return the commonest `WordClass` of each row, or NONE where the model does not know it."""
        return self._file.array(stored.CLASSES)

    @cached_property
    def is_name(self) -> Array:
        return np.asarray(self.classes == WordClass.PROPN)

    @cached_property
    def is_term(self) -> Array:
        """Say of each row whether it stands for several words, which also have rows of their own."""
        return self._file.array(stored.IS_TERM)

    @cached_property
    def heads(self) -> Array:
        """Return the row of each term's head word. A word is its own head."""
        return self._file.array(stored.HEADS)

    @cached_property
    def term_words(self) -> tuple[Array, Array]:
        """Return each row's offset into a list of all terms' words, and that list. A word without a row is -1."""
        words = self._file.array(stored.TERM_WORDS)
        return self._file.offsets(stored.TERM_OFFSETS, len(self.words), len(words)), words

    def words_of(self, row: int) -> Array:
        """Return the rows of a term's words, in order. A single word has none."""
        offsets, words = self.term_words
        return words[offsets[row] : offsets[row + 1]]

    def spelling(self, row: int) -> str:
        """Return the spelling that the text most often gives a row's word."""
        return self._spellings[row] or self.bare(row)

    @cached_property
    def _spellings(self) -> list[str]:
        return self._file.strings(stored.SPELLINGS, len(self.words))

    @cached_property
    def written(self) -> WrittenForms:
        """Return the forms of each row with their capitals. An older model has none."""
        return WrittenForms(self._file)

    def merged_forms(self, row: int) -> dict[str, int]:
        """Return the count of each form that a row merges, commonest first.

        Forms that differ only in case count as one, under the commonest of their spellings.
        """
        spellings: dict[str, str] = {}
        counts: dict[str, int] = {}
        for form, count in self.written.of(row).items():
            spelling = spellings.setdefault(form.lower(), form)
            counts[spelling] = counts.get(spelling, 0) + count
        return dict(sorted(counts.items(), key=itemgetter(1), reverse=True))

    @cached_property
    def bare_words(self) -> list[str]:
        return [word[:-2] for word in self.words] if self.tagged else list(map(_without_label, self.words))

    def forms(self) -> tuple[Array, Array]:
        """Return the hash of every form that leads to a row, and that row."""
        hashes, rows = self._lookup.form_hashes, self._lookup.form_rows
        return hashes[rows >= 0], rows[rows >= 0]

    def bare(self, row: int) -> str:
        """Return a word without its part of speech."""
        return self.words[row][:-2] if self.tagged else _without_label(self.words[row])

    def other_readings(self, row: int, typed: str = "") -> list[str]:
        """Return the other words that a form may stand for, and its other parts of speech, commonest first.

        For a typo that the corpus has often enough to give it a row, the word that was probably meant is among them.
        """
        form = self.normalise(typed or self.bare(row))
        rows = {
            *self._lookup.rows_of_form(form),
            *self._lookup.noun_and_verb(row).values(),
            *self._suggestions.for_row(row),
        }
        if self.tagged:
            rows |= {self.rows.get(f"{self.bare(row)}_{tag}", row) for tag in PARTS_OF_SPEECH}
        return [self.names[other] for other in sorted(rows) if other >= 0 and other != row and self.totals[other]]

    @cached_property
    def tags(self) -> Array:
        """Return the last letter of each word, which in a tagged model is its part of speech."""
        return np.array([word[-1:] for word in self.words])

    def no_contexts(self, word: str) -> UnknownWordError:
        return UnknownWordError(f"{word!r} has no contexts to judge it by", word, "no contexts")

    def is_headword(self, form: str) -> bool:
        """Say whether the language's dictionary lists a form as a lemma in lower case."""
        short_hash = np.uint32(fingerprint(form) & np.uint64(0xFFFFFFFF))
        return bool(self._headwords.searchsorted(short_hash) < self._headwords.searchsorted(short_hash, "right"))

    @cached_property
    def _headwords(self) -> Array:
        return self._file.array(stored.HEADWORD_HASHES)

    def is_listed(self, row: int) -> bool:
        """Say whether the dictionary has a row's word. An older model knows only of lemmas."""
        return bool(self._is_listed[row]) or self.is_headword(self.bare(row).lower())

    @cached_property
    def _is_listed(self) -> Array:
        return self._file.array(stored.IS_LISTED)

    @property
    def has_dictionary(self) -> bool:
        return bool(len(self._headwords))

    def suggestions(self, word: str) -> list[str]:
        """Return frequent words that are a slip or two of the keyboard away. A word that is spelt right gets none."""
        return [self.names[row] for row in self._suggestions.for_unknown(self._as_compared(word))]

    def refuse_mistyped_term(self, phrase: str) -> None:
        """Raise an error for a phrase such as "ice creem", which must not be answered as if its words were meant."""
        if self._suggestions.corrected_terms(self._as_compared(phrase)):
            raise self.unknown(phrase, self.find(phrase))

    def _as_compared(self, word: str) -> str:
        """Return what was typed in lower case, and without its marks or its part of speech."""
        *_, unmarked = word, *without_marks(word)
        return self.without_tag(normalise(" ".join(unmarked.split()), True, self._language))
