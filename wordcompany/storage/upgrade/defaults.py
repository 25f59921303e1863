"""What stands in for the members that a model may lack, because of its age or of the settings it was built with."""

from collections.abc import Callable

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import Member, words
from wordcompany.storage.members.sketch import RELATION_COUNT, RELATION_ORDER
from wordcompany.text.string_table import pack_strings
from wordcompany.text.word_classes import PARTS_OF_SPEECH, WordClass
lazy from wordcompany.storage.model_file import ModelFile


def _classes(file: ModelFile) -> Array:
    """Return the class that each word's ending names, as in fly_n, or NONE if the model's words have no tags."""
    if not file.metadata.corpus.tagged:
        return np.full(file.word_count, WordClass.NONE, np.uint8)
    class_of_letter = {letter: classes[0] for letter, classes in PARTS_OF_SPEECH.items()}
    tagged_words = file.strings(words.WORDS, file.word_count)
    return np.array([class_of_letter.get(word[-1:], WordClass.NONE) for word in tagged_words], np.uint8)


def _uses(file: ModelFile) -> Array:
    """Return the uses of each word in a corpus that is taken to repeat no sentence."""
    uses = np.zeros((file.word_count, 3), np.uint32)
    uses[:, 0] = file.array(words.FREQUENCIES).clip(max=np.iinfo(np.uint32).max)
    return uses


def _empty_runs(file: ModelFile) -> Array:
    """Return the offsets of a list in which no row has anything."""
    return np.zeros(file.word_count + 1, np.int64)


DEFAULTS: dict[Member, Callable[[ModelFile], Array]] = {
    words.CLASSES: _classes,
    words.SPELLINGS: lambda file: pack_strings([""] * file.word_count),
    words.WRITTEN_FORMS: lambda _: pack_strings([]),
    words.WRITTEN_COUNTS: lambda _: np.empty(0, np.uint32),
    words.WRITTEN_OFFSETS: _empty_runs,
    words.WRITTEN_STARTS: _empty_runs,
    words.HEADWORD_HASHES: lambda _: np.empty(0, np.uint32),
    words.LISTED_FORM_HASHES: lambda _: np.empty(0, np.uint32),
    words.SPLITS_AT_MARKS: lambda _: np.zeros(1, np.bool_),
    words.HIDES_RARE_STRINGS: lambda _: np.zeros(1, np.bool_),
    words.IS_LISTED: lambda file: np.zeros(file.word_count, np.bool_),
    words.IS_TERM: lambda file: np.zeros(file.word_count, np.bool_),
    words.HEADS: lambda file: np.arange(file.word_count, dtype=np.int32),
    words.TERM_WORDS: lambda _: np.empty(0, np.int32),
    words.TERM_OFFSETS: _empty_runs,
    words.USES: _uses,
    words.ABBREVIATIONS: lambda _: np.empty((0, 2), np.int32),
    words.LONG_FORMS: lambda _: pack_strings([]),
    RELATION_ORDER: lambda _: np.arange(RELATION_COUNT, dtype=np.uint8),
}
