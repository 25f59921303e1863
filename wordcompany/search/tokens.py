"""Says which pieces of the text meet a condition on one token."""

from functools import cached_property

import numpy as np

from wordcompany.concordance.stored_text import StoredText
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.search.pattern import AllOf, AnyOf, Condition, Matches, Not, Typed, bad_pattern
from wordcompany.search.piece_strings import PieceStrings
from wordcompany.search.regexes import compile_sieve, listed_strings, required_letters
from wordcompany.storage.members import text as stored
from wordcompany.storage.members.words import SPLITS_AT_MARKS
from wordcompany.storage.piece_forms import normalised_lines, written_forms
from wordcompany.storage.vocabulary import Vocabulary
from wordcompany.text.characters import normalise
from wordcompany.text.string_table import pick_strings
from wordcompany.text.tokeniser import FIRST_TOKEN, tokenise
from wordcompany.text.word_classes import CLOSED_CLASSES, NOUN_LABEL, VERB_LABEL, WordClass

_TAGS = [WordClass.VERB.name if each == WordClass.PARTICIPLE else each.name if each else "" for each in WordClass]


class TokenIndex:
    """Its tables are made when a search first needs them. A list of pieces has no order, and may repeat some."""

    def __init__(self, text: StoredText, vocabulary: Vocabulary) -> None:
        self._text, self._vocabulary, self._settings = text, vocabulary, text.file.metadata.settings

    def split(self, typed: str) -> list[str]:
        """Cut some text without spaces into tokens, unless the corpus has it as one."""
        is_one_word = typed.isalnum() or typed.endswith((NOUN_LABEL, VERB_LABEL)) or self._labelled_row(typed) >= 0
        if is_one_word or len(self.spellings.equal_to(self._folded(typed))):
            return [typed]
        splits_at_marks = bool(self._text.file.array(SPLITS_AT_MARKS)[0])
        tokens = tokenise(typed.encode(errors="replace"), self._settings, splits_at_marks=splits_at_marks)
        return pick_strings(tokens.types, tokens.ids[tokens.ids >= FIRST_TOKEN]) or [typed]

    def pieces(self, condition: Condition) -> Array:
        match condition:
            case Typed(word, any_form):
                return self._forms_of(word) if any_form else self.spellings.equal_to(self._folded(word))
            case Matches("tag"):
                return self._tagged(condition)
            case Matches("lemma"):
                own_lemmas = self._are_own_lemmas(self._matching(self.spellings, condition))
                return np.concatenate([own_lemmas, self._matching(self._lemmas, condition)])
            case Matches(attribute):
                return self._matching(self._written if attribute == "word" else self.spellings, condition)
            case AnyOf(conditions):
                is_met = np.zeros(self._text.piece_count, np.bool_)
                for each in conditions:
                    is_met |= self._flags(each)
            case AllOf(conditions):
                is_met = np.ones(self._text.piece_count, np.bool_)
                for each in conditions:
                    is_met &= self._flags(each)
            case Not(negated):
                is_met = ~self._flags(negated)
        return FIRST_TOKEN + np.flatnonzero(is_met[FIRST_TOKEN:])

    @cached_property
    def spellings(self) -> PieceStrings:
        """Return each piece's form in lower case."""
        return PieceStrings(normalised_lines(written_forms(self._text.file), True, self._settings.language))

    @cached_property
    def _written(self) -> PieceStrings:
        return PieceStrings(normalised_lines(written_forms(self._text.file), False, self._settings.language))

    @cached_property
    def _lemmas(self) -> PieceStrings:
        checkpoint()
        lemmas = PieceStrings(self._text.file.array(stored.LEMMAS))
        if len(lemmas.is_empty) != self._text.piece_count:
            self._text.file.refuse(f"{stored.LEMMAS.name} does not fit the text")
        return lemmas

    @cached_property
    def _classes(self) -> Array:
        return self._text.file.array(stored.CLASSES, (self._text.piece_count,), below=len(WordClass))

    def _folded(self, text: str) -> str:
        return normalise(text, True, self._settings.language)

    def _flags(self, condition: Condition) -> Array:
        checkpoint()
        is_met = np.zeros(self._text.piece_count, np.bool_)
        is_met[self.pieces(condition)] = True
        return is_met

    def _are_own_lemmas(self, pieces: Array) -> Array:
        return pieces.compress(self._lemmas.is_empty[pieces])

    def _labelled_row(self, word: str) -> int:
        """Return the row of a word that names its part of speech, as fly_n and "bear (verb)" do, or else -1."""
        is_labelled = word.endswith((NOUN_LABEL, VERB_LABEL)) or self._vocabulary.without_tag(word) != word
        return self._vocabulary.find(word) if is_labelled else -1

    def _forms_of(self, word: str) -> Array:
        """Return the pieces that are spelled like a word, have it as their lemma, or share its usual lemma."""
        if (row := self._labelled_row(word)) >= 0 and not self._vocabulary.is_term[row]:
            return np.flatnonzero(self._text.stream.words == self._text.word_of_row[row])
        if word.endswith((NOUN_LABEL, VERB_LABEL)):
            bare, label = word.rsplit(" ", 1)
            return self.pieces(AllOf((Typed(bare, any_form=True), Matches("tag", label.strip("()"), 0))))
        folded = self._folded(word)
        spelled = self.spellings.equal_to(folded)
        if "'" in folded or folded == "cannot":  # the lemma of "don't" is "do", which says the opposite
            return spelled
        found = [spelled, self._lemmas.equal_to(folded)]
        if word[0].isalnum() and (row := self._vocabulary.find(word)) >= 0:
            if word[1:].isupper() and self._vocabulary.classes[row] in CLOSED_CLASSES:  # US is no form of "we"
                return spelled
            lemma = self._folded(self._vocabulary.bare(row))
        else:
            lemma = self._lemmas.of(spelled.min(keepdims=True))[0] if len(spelled) else ""
        if lemma and lemma != folded:
            found += [self._lemmas.equal_to(lemma), self._are_own_lemmas(self.spellings.equal_to(lemma))]
        return np.concatenate(found)

    def _matching(self, strings: PieceStrings, test: Matches) -> Array:
        ignore_case, regex = test.attribute != "word", normalise(test.regex, fold_case=False)
        as_stored = self._folded if ignore_case else str
        if listed := listed_strings(regex):
            return np.concatenate([strings.equal_to(as_stored(each)) for each in listed])
        letters = required_letters(regex)
        if ignore_case and not (letters.isascii() or letters.islower()):
            letters = ""  # lower case may depend on what follows, as with the Greek sigma
        return strings.passing(compile_sieve(regex, test.position, ignore_case), as_stored(letters))

    def _tagged(self, test: Matches) -> Array:
        checkpoint()
        if not self._classes.any():
            raise bad_pattern(test.position, "this model has no word classes: build it from tagged text")
        is_wanted = np.array(list(map(bool, compile_sieve(test.regex, test.position, ignore_case=True).sift(_TAGS))))
        pieces = FIRST_TOKEN + np.flatnonzero(is_wanted[self._classes[FIRST_TOKEN:]])
        if not is_wanted.any():
            choices = ", ".join(sorted(set(_TAGS) - {""}))
            raise bad_pattern(test.position, f"{test.regex!r} matches no tag: choose from {choices}")
        return pieces
