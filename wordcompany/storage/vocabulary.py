"""Finds the row for what a user types, or the reason why the model has none."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, permutations, product
from operator import itemgetter

import numpy as np

from wordcompany import limits
from wordcompany.errors import Reason, UnknownWordError
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.storage.members import words as stored
from wordcompany.storage.members.matrix import WORD_TOTALS
from wordcompany.storage.members.words import NEVER_SEEN, STOP_WORD, TOO_RARE
from wordcompany.storage.model_file import ModelFile
from wordcompany.storage.printed_names import PrintedNames
from wordcompany.storage.suggestions import Suggestions
from wordcompany.storage.term_names import WORD_JOINT, other_term_names
from wordcompany.storage.word_list import RowsByWord
from wordcompany.storage.written_forms import WrittenForms
from wordcompany.text.characters import normalise
from wordcompany.text.pasted import without_marks
from wordcompany.text.word_classes import NOUN_LABEL, PARTS_OF_SPEECH, VERB_LABEL, WordClass

_REASONS: dict[int, tuple[Reason, str]] = {
    TOO_RARE: ("too rare", "is in the corpus, but too rare to be in the model"),
    STOP_WORD: ("stop word", "is a stop word, or of a kind that this model leaves out"),
    NEVER_SEEN: ("never seen", "was never seen in the corpus"),
}
# This bounds the time of a lookup. It is a judgement, not tuned.
_MOST_WORDINGS = 64  # of a phrase, with each of its words as typed or as a lemma
_FNV_BASIS, _FNV_PRIME = 0xCBF29CE484222325, 0x100000001B3
_CLITICS = {"en": r"(?<=\w)'s$", **dict.fromkeys(("fr", "it", "ca"), r"^\w{1,6}'(?=[^']*$)")}  # l'eau opens eau
_PART_OF_SPEECH = re.compile(r"_([nv])$|[ _]\(([nv])(?:oun|erb)\)$")  # bear_v, bear (verb), and an export's bear_(verb)
_LABELS = {"n": NOUN_LABEL, "v": VERB_LABEL}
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
        self._form_hashes = file.array(stored.FORM_HASHES)
        self._form_rows = file.array(stored.FORM_ROWS, self._form_hashes.shape)

    def normalise(self, word: str) -> str:
        return normalise(" ".join(word.split()), self._fold_case, self._language)

    def find(self, word: str) -> int:
        """Return the row that a word, a form or a term opens, or else TOO_RARE, STOP_WORD or NEVER_SEEN."""
        row = self.rows.get(word)
        if row is None and (folded := word.lower()) != word:
            row = self.rows.get(folded)
            row = row if row is not None and self.names[row] == word else None
        return self._first_reading(word) if row is None else row

    def _first_reading(self, word: str) -> int:
        """Return the first row or fate of a word. A rare string, such as time_zone, gives way to what else it names."""
        fate = NEVER_SEEN
        for reading in self._readings(word):
            if reading != TOO_RARE and (reading >= 0 or fate == NEVER_SEEN):
                return reading
            fate = TOO_RARE
        return self._other_term_names.get(self.normalise(word), fate) if fate == TOO_RARE else fate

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
        bare = self._without_tag(self.normalise(word))
        if bare != self.normalise(word) and (row := self.find(bare)) >= 0:
            readings = [self.names[row], *self.other_readings(row)]
            return UnknownWordError(f"{word!r} was never seen as that part of speech", word, "never seen", readings)
        pieces = _RUN_OF_LETTERS.findall(bare)
        is_one_token = re.fullmatch(r"[^\W_]+(?:[-_][^\W_]+)*", bare) or (pieces == [bare] and bare[0].isalnum())
        rows = [self.find(piece) for piece in pieces if len(piece) > 1]
        if is_one_token or NEVER_SEEN in rows:
            return UnknownWordError(f"{word!r} {_REASONS[fate][1]}", word, "never seen", suggestions)
        known = [self.names[row] for row in dict.fromkeys(rows) if row >= 0 and self.totals[row]]
        offered = list(dict.fromkeys(suggestions + known))
        why = "its words were counted one by one" if len(pieces) > 1 else "punctuation is not counted"
        return UnknownWordError(f"{word!r} is not a term of this model: {why}", word, "not a term", offered)

    def _readings(self, word: str) -> Iterator[int]:
        """Yield the rows or fates of a word as it was given, and then without the marks that were pasted with it."""
        yield from self._readings_as_given(word)
        if not word.replace(" ", "").isalnum():
            for unmarked in without_marks(word):
                yield from self._readings_as_given(unmarked)

    def _readings_as_given(self, word: str) -> Iterator[int]:
        """Yield the rows or fates of a word as typed, in lower case, as a phrase, and without a clitic."""
        form = self.normalise(word)
        typed = normalise(" ".join(word.split()), fold_case=False)
        # The last is folded without the rules of the language, so that a Turkish I also finds a word with i.
        for each in dict.fromkeys((typed, form, normalise(typed, self._fold_case))):
            yield from self._rows_of_form(each)
        if not self.tagged and (ending := _PART_OF_SPEECH.search(form)):
            yield from self._rows_of_part(form[: ending.start()], _LABELS[ending[1] or ending[2]])
        yield from self._rows_of_phrase(form)
        yield from self._rows_of_hash(fingerprint(form) & np.uint64(stored.SHORT_HASH))
        if (clitic := _CLITICS.get(self._language)) and (rest := re.sub(clitic, "", typed)) not in ("", typed):
            yield from self._readings_as_given(rest)

    def _rows_of_part(self, form: str, label: str) -> Iterator[int]:
        """Yield the noun's or the verb's row for a form whose lemma has a row for each, as bears has."""
        for row in self._rows_of_form(form):
            if row >= 0 and (parted := self._noun_and_verb(row)):
                yield parted[label]

    def _noun_and_verb(self, row: int) -> dict[str, int]:
        """Return the rows of a lemma by their labels, if its noun and its verb are two words."""
        lemma = self.bare(row)
        for label, other_label in permutations((NOUN_LABEL, VERB_LABEL)):
            if (labelled := self.rows.get(lemma + label)) is not None:
                return {label: labelled, other_label: self.rows.get(lemma, labelled)}
        return {}

    def as_noun(self, word: str, row: int) -> int:
        """Return the row of the noun, if a word that may be the noun opened a verb that is only spelled like it."""
        if row < 0 or self.classes[row] != WordClass.VERB or word.endswith(VERB_LABEL):
            return row
        noun = self._noun_and_verb(row).get(NOUN_LABEL, row)
        return noun if noun in self._rows_of_form(self.normalise(word)) else row

    def _rows_of_phrase(self, form: str) -> Iterator[int]:
        """Yield the terms that a phrase may be, with each word as typed or as a lemma, however the words are joined."""
        bare = self._without_tag(form)
        tag, wordings = form[len(bare) :], self._wordings(bare)
        for wording in wordings:
            yield from self._rows_of_form(wording + tag)
        for wording in wordings:
            row = self._other_term_names.get(WORD_JOINT.sub(" ", wording))
            if row is not None and self.words[row].endswith(tag):
                yield row

    def _wordings(self, phrase: str) -> list[str]:
        """Return the ways to write a phrase with lemmas: first with its hyphens, and then with spaces for them."""
        wordings: list[str] = []
        for words in dict.fromkeys(map(tuple, (phrase.split(" "), re.split("[ _]", phrase), WORD_JOINT.split(phrase)))):
            if 1 < len(words) <= 2 * limits.MAX_PHRASE_WORDS and all(words):
                wordings += map(" ".join, islice(product(*map(self._with_lemmas, words)), _MOST_WORDINGS))
        return wordings

    def _with_lemmas(self, form: str) -> list[str]:
        lemmas = (self.normalise(self.bare(row)) for row in self._rows_of_form(form) if row >= 0)
        return list(dict.fromkeys([form, *lemmas]))

    @cached_property
    def _other_term_names(self) -> dict[str, int]:
        return other_term_names(self, self._file)

    def _rows_of_form(self, form: str) -> Iterator[int]:
        if (row := self.rows.get(form)) is not None:
            yield row
        yield from self._rows_of_hash(fingerprint(form))

    def _rows_of_hash(self, wanted: np.uint64) -> Iterator[int]:
        hashes = self._form_hashes
        place = int(hashes.searchsorted(wanted))
        while place < len(hashes) and hashes[place] == wanted:
            yield int(self._form_rows[place])
            place += 1

    def _without_tag(self, form: str) -> str:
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
        return self._form_hashes[self._form_rows >= 0], self._form_rows[self._form_rows >= 0]

    def bare(self, row: int) -> str:
        """Return a word without its part of speech."""
        return self.words[row][:-2] if self.tagged else _without_label(self.words[row])

    def other_readings(self, row: int, typed: str = "") -> list[str]:
        """Return the other words that a form may stand for, and its other parts of speech, commonest first.

        For a typo that the corpus has often enough to give it a row, the word that was probably meant is among them.
        """
        form = self.normalise(typed or self.bare(row))
        rows = {*self._rows_of_form(form), *self._noun_and_verb(row).values(), *self._suggestions.for_row(row)}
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
        return self._without_tag(normalise(" ".join(unmarked.split()), True, self._language))
