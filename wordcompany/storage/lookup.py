"""Tries the ways in which typed text may name a row: by a form, by a term's words, or without its marks."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, permutations, product
from weakref import proxy

import numpy as np

from wordcompany import limits
from wordcompany.storage.members import words as stored
from wordcompany.storage.members.words import NEVER_SEEN, TOO_RARE
from wordcompany.storage.model_file import ModelFile
from wordcompany.storage.term_names import WORD_JOINT, other_term_names
from wordcompany.text.characters import normalise
from wordcompany.text.pasted import without_marks
from wordcompany.text.word_classes import NOUN_LABEL, VERB_LABEL
lazy from wordcompany.storage.vocabulary import Vocabulary, fingerprint

# This bounds the time of a lookup. It is a judgement, not tuned.
_MOST_WORDINGS = 64  # of a phrase, with each of its words as typed or as a lemma
_CLITICS = {"en": r"(?<=\w)'s$", **dict.fromkeys(("fr", "it", "ca"), r"^\w{1,6}'(?=[^']*$)")}  # l'eau opens eau
_PART_OF_SPEECH = re.compile(r"_([nv])$|[ _]\(([nv])(?:oun|erb)\)$")  # bear_v, bear (verb), and an export's bear_(verb)
_LABELS = {"n": NOUN_LABEL, "v": VERB_LABEL}


class Lookup:
    """A fate is TOO_RARE, STOP_WORD or NEVER_SEEN, and stands in place of a row."""

    def __init__(self, vocabulary: Vocabulary, file: ModelFile) -> None:
        # A strong reference would make a cycle, and keep the file mapped after its model is dropped.
        self._vocabulary: Vocabulary = proxy(vocabulary)
        self._file, self._language = file, file.metadata.settings.language
        self._fold_case = file.metadata.settings.case == "fold"
        self.form_hashes = file.array(stored.FORM_HASHES)
        self.form_rows = file.array(stored.FORM_ROWS, self.form_hashes.shape)

    def first_reading(self, word: str) -> int:
        """Return the first row or fate of a word. A rare string, such as time_zone, gives way to what else it names."""
        fate = NEVER_SEEN
        for reading in self._readings(word):
            if reading != TOO_RARE and (reading >= 0 or fate == NEVER_SEEN):
                return reading
            fate = TOO_RARE
        return self._other_term_names.get(self._vocabulary.normalise(word), fate) if fate == TOO_RARE else fate

    def _readings(self, word: str) -> Iterator[int]:
        """Yield the rows or fates of a word as it was given, and then without the marks that were pasted with it."""
        yield from self._readings_as_given(word)
        if not word.replace(" ", "").isalnum():
            for unmarked in without_marks(word):
                yield from self._readings_as_given(unmarked)

    def _readings_as_given(self, word: str) -> Iterator[int]:
        """Yield the rows or fates of a word as typed, in lower case, as a phrase, and without a clitic."""
        form = self._vocabulary.normalise(word)
        typed = normalise(" ".join(word.split()), fold_case=False)
        # The last is folded without the rules of the language, so that a Turkish I also finds a word with i.
        for each in dict.fromkeys((typed, form, normalise(typed, self._fold_case))):
            yield from self.rows_of_form(each)
        if not self._vocabulary.tagged and (ending := _PART_OF_SPEECH.search(form)):
            yield from self._rows_of_part(form[: ending.start()], _LABELS[ending[1] or ending[2]])
        yield from self._rows_of_phrase(form)
        yield from self._rows_of_hash(fingerprint(form) & np.uint64(stored.SHORT_HASH))
        if (clitic := _CLITICS.get(self._language)) and (rest := re.sub(clitic, "", typed)) not in ("", typed):
            yield from self._readings_as_given(rest)

    def _rows_of_part(self, form: str, label: str) -> Iterator[int]:
        """Yield the noun's or the verb's row for a form whose lemma has a row for each, as bears has."""
        for row in self.rows_of_form(form):
            if row >= 0 and (parted := self.noun_and_verb(row)):
                yield parted[label]

    def noun_and_verb(self, row: int) -> dict[str, int]:
        """Return the rows of a lemma by their labels, if its noun and its verb are two words."""
        lemma = self._vocabulary.bare(row)
        for label, other_label in permutations((NOUN_LABEL, VERB_LABEL)):
            if (labelled := self._vocabulary.rows.get(lemma + label)) is not None:
                return {label: labelled, other_label: self._vocabulary.rows.get(lemma, labelled)}
        return {}

    def _rows_of_phrase(self, form: str) -> Iterator[int]:
        """Yield the terms that a phrase may be, with each word as typed or as a lemma, however the words are joined."""
        bare = self._vocabulary.without_tag(form)
        tag, wordings = form[len(bare) :], self._wordings(bare)
        for wording in wordings:
            yield from self.rows_of_form(wording + tag)
        for wording in wordings:
            row = self._other_term_names.get(WORD_JOINT.sub(" ", wording))
            if row is not None and self._vocabulary.words[row].endswith(tag):
                yield row

    def _wordings(self, phrase: str) -> list[str]:
        """Return the ways to write a phrase with lemmas: first with its hyphens, and then with spaces for them."""
        wordings: list[str] = []
        for words in dict.fromkeys(map(tuple, (phrase.split(" "), re.split("[ _]", phrase), WORD_JOINT.split(phrase)))):
            if 1 < len(words) <= 2 * limits.MAX_PHRASE_WORDS and all(words):
                wordings += map(" ".join, islice(product(*map(self._with_lemmas, words)), _MOST_WORDINGS))
        return wordings

    def _with_lemmas(self, form: str) -> list[str]:
        lemmas = (self._vocabulary.normalise(self._vocabulary.bare(row)) for row in self.rows_of_form(form) if row >= 0)
        return list(dict.fromkeys([form, *lemmas]))

    @cached_property
    def _other_term_names(self) -> dict[str, int]:
        return other_term_names(self._vocabulary, self._file)

    def rows_of_form(self, form: str) -> Iterator[int]:
        """Yield the rows or the fate of exactly this form. The one that it opens comes first."""
        if (row := self._vocabulary.rows.get(form)) is not None:
            yield row
        yield from self._rows_of_hash(fingerprint(form))

    def _rows_of_hash(self, wanted: np.uint64) -> Iterator[int]:
        hashes = self.form_hashes
        place = int(hashes.searchsorted(wanted))
        while place < len(hashes) and hashes[place] == wanted:
            yield int(self.form_rows[place])
            place += 1
