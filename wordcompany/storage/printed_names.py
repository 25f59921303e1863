"""Gives each row the name that answers show: Rouen, where the file's key is rouen.

A name always opens its own row. It is worked out when it is first shown, so a large model opens no slower.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from weakref import proxy

from wordcompany.numeric.kernel import Array
from wordcompany.storage.members.words import USES
from wordcompany.storage.model_file import ModelFile
from wordcompany.text.characters import recase
lazy from wordcompany.storage.vocabulary import Vocabulary

# Set by reading Wikipedia and political speeches, where English has 0.96 and queen has 0.70.
_CAPITAL_SHARE = 0.8  # a dictionary's common word needs a telling capital in this share of its uses to keep it


class PrintedNames(dict[int, str]):
    """Maps a row to its name. It is a dictionary so that a name which was shown before costs no call."""

    def __init__(self, vocabulary: Vocabulary, file: ModelFile) -> None:
        # A strong reference would make a cycle, and keep the file mapped after its model is dropped.
        self._vocabulary: Vocabulary = proxy(vocabulary)
        self._file = file

    def __missing__(self, row: int) -> str:
        key = self._vocabulary.words[row]
        tag = key[len(self._vocabulary.bare(row)) :]
        names = (spelling + tag for spelling in self._spellings(row))
        self[row] = next((name for name in names if name == key or self._opens(name, row)), key)
        return self[row]

    def _spellings(self, row: int) -> Iterator[str]:
        """Yield the ways to write a row, the best first."""
        vocabulary = self._vocabulary
        lemma, written = vocabulary.bare(row), vocabulary.spelling(row)
        if written == written.lower():
            return
        if vocabulary.is_name[row]:
            yield written  # the Great Plains are no Great Plain
        lemma_words, written_words = lemma.split(" "), written.split(" ")
        if len(lemma_words) == len(written_words):
            words = [
                own if form == form.lower() else recase(form, own.lower())
                for form, own in zip(written_words, lemma_words, strict=True)
            ]
            if self._has_chance_capital(row, words):
                words[0] = lemma_words[0]
            yield " ".join(words)

    def _has_chance_capital(self, row: int, words: list[str]) -> bool:
        """Say whether a common word or term owes its only capital to titles and headings, as Council may."""
        vocabulary, after_initial = self._vocabulary, " ".join(words)[1:]
        if vocabulary.is_name[row] or after_initial != after_initial.lower():
            return False
        if len(parts := vocabulary.words_of(row)):
            first = int(parts[0])
            return first >= 0 and not vocabulary.is_term[first] and self[first].islower()
        if not vocabulary.is_headword(vocabulary.bare(row)):
            return False
        if self._uses is None:  # then only the lemma's own spelling is evidence
            return vocabulary.spelling(row) != words[0]
        uses, _, with_capital = self._uses[row].tolist()
        return bool(with_capital < _CAPITAL_SHARE * uses)

    @cached_property
    def _uses(self) -> Array | None:
        """Return the uses of each row, or None if the build did not tell them apart."""
        uses = self._file.array(USES)
        return uses if uses[:, 1:].any() else None

    def _opens(self, name: str, row: int) -> bool:
        vocabulary = self._vocabulary
        if name.lower() == vocabulary.words[row]:  # `find` tries this reading next, after the keys themselves
            return vocabulary.rows.get(name) is None
        return vocabulary.rows.get(name.lower()) is None and vocabulary.find(name) == row


class ContextNames(dict[int, str]):
    """Maps a column to its name, in which a word is spelled as its row's name is."""

    def __init__(self, contexts: list[str], context_rows: Array, vocabulary: Vocabulary) -> None:
        self._contexts, self._context_rows, self._vocabulary = contexts, context_rows, vocabulary

    def __missing__(self, column: int) -> str:
        context, row = self._contexts[column], int(self._context_rows[column])
        is_word = row >= 0 and context == self._vocabulary.words[row]
        self[column] = self._vocabulary.names[row] if is_word else context
        return self[column]


class RowsByKeyOrName(Mapping[str, int]):
    """Maps each key to its row. It also takes a printed name, so that any word of an answer can be looked up."""

    def __init__(self, keys: Sequence[str], row_of: Callable[[str], int | None]) -> None:
        self._keys, self._row_of = keys, row_of

    def __getitem__(self, word: str) -> int:
        if not isinstance(word, str) or (row := self._row_of(word)) is None:
            raise KeyError(word)
        return row

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
