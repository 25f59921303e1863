"""Which words get rows and columns."""

from dataclasses import dataclass, field

import numpy as np

from wordcompany import limits
from wordcompany.builder.read.corpus import Corpus
from wordcompany.builder.words.spelling import Spelling
from wordcompany.errors import InputError
from wordcompany.numeric.kernel import Array
from wordcompany.settings import CountSettings
from wordcompany.text.word_classes import LETTERS, PARTS_OF_SPEECH, WordClass

# This share is a judgement, not tuned.
_NAME_SHARE = 0.85  # a noun that is a name less often than this, such as university, is a common noun


@dataclass(frozen=True)
class Lexicon:
    """The words that reach --min-count, in order of falling frequency and then of spelling."""

    words: list[str]
    frequencies: Array
    is_stop: Array
    classes: Array
    """The commonest `WordClass` of each word."""
    rows: Array
    """The row of each word, or -1."""
    word_of_type: Array
    """The number of each type's word, or -1 if the type belongs to none."""
    is_barred: Array
    """Whether each type is of a kind that gets no row, however common."""
    distinct_words: int
    row_frequencies: Array = field(repr=False)
    """The frequency of each row, be it a word or a term."""

    def by_type(self, by_word: Array, otherwise: int = -1) -> Array:
        """Give each type the value that its word has in `by_word`, or `otherwise` if it has no word."""
        return np.asarray(np.append(by_word, otherwise).astype(np.int32)[self.word_of_type])


def choose_words(corpus: Corpus, spelling: Spelling, settings: CountSettings) -> Lexicon:
    strings = spelling.strings
    keys = with_tags(spelling, spelling.lemmas) if spelling.by_class else spelling.row_names
    counted = spelling.is_word & (corpus.frequencies > 0)
    if settings.names == "drop":
        counted &= spelling.classes != WordClass.PROPN
    totals = np.bincount(keys, corpus.frequencies * counted, strings.size).astype(np.int64)
    numbers = np.flatnonzero(totals >= settings.min_count)
    names = strings.pick(numbers)
    fitting = [place for place, name in enumerate(names) if len(name) <= limits.MAX_WORD_LENGTH]
    order = np.array(sorted(fitting, key=names.__getitem__), np.int64)
    order = order[np.argsort(-totals[numbers[order]], kind="stable")]
    numbers = numbers[order]
    word_of_key = np.full(strings.size, -1, np.int32)
    word_of_key[numbers] = range(len(numbers))
    word_of_type = np.where(counted, word_of_key[keys], -1)

    is_stop = np.zeros(strings.size, np.bool_)
    is_stop[keys[counted]] = spelling.is_stop[counted]
    classes = _commonest_classes(word_of_type, spelling.classes, corpus.frequencies, len(numbers))
    is_barred = _are_barred(is_stop[numbers], classes, settings)
    targets = np.flatnonzero(~is_barred)[: settings.max_words]
    if not len(targets):
        raise InputError(_why_empty(totals, settings))
    rows = np.full(len(numbers), -1, np.int32)
    rows[targets] = range(len(targets))
    barred_types = _are_barred(spelling.is_stop, spelling.classes, settings) | ~counted
    return Lexicon(
        words=[names[place] for place in order.tolist()],
        frequencies=totals[numbers],
        is_stop=is_stop[numbers],
        classes=classes,
        rows=rows,
        word_of_type=word_of_type,
        is_barred=np.where(word_of_type >= 0, is_barred[word_of_type], barred_types),
        distinct_words=int(np.count_nonzero(totals)),
        row_frequencies=totals[numbers[targets]],
    )


def with_tags(spelling: Spelling, numbers: Array) -> Array:
    """Append each type's part of speech to its string, as in fly_n, and return the numbers of the results."""
    letters = np.array(LETTERS)[spelling.classes].tolist()
    bare = spelling.strings.pick(numbers)
    return spelling.strings.add_strings(f"{word}_{letter}" for word, letter in zip(bare, letters, strict=True))


def _are_barred(is_stop: Array, classes: Array, settings: CountSettings) -> Array:
    is_unwanted = np.array([bool(settings.pos) and letter not in str(settings.pos) for letter in LETTERS])
    return np.asarray(is_stop & (settings.targets == "content") | is_unwanted[classes])


def _commonest_classes(word_of_type: Array, classes: Array, frequencies: Array, size: int) -> Array:
    """Return each word's commonest class within its commonest part of speech."""
    if not classes.any():
        return np.zeros(size, np.uint8)
    known = word_of_type >= 0
    cells = word_of_type[known].astype(np.int64) * len(WordClass) + classes[known]
    uses = np.bincount(cells, frequencies[known], size * len(WordClass)).astype(float).reshape(size, len(WordClass))
    uses[:, WordClass.VERB] += uses[:, WordClass.PARTICIPLE]
    uses[:, WordClass.PARTICIPLE] = 0
    # Capitals make a name of any word, so those uses say little about a word that also has others.
    uses[:, WordClass.PROPN] *= (1 - _NAME_SHARE) / _NAME_SHARE
    by_letter = np.stack([uses[:, list(group)].sum(axis=1) for group in PARTS_OF_SPEECH.values()], axis=1)
    letters = np.array(list(PARTS_OF_SPEECH))[by_letter.argmax(axis=1)]
    return np.asarray((uses * (np.array(LETTERS) == letters[:, None])).argmax(axis=1).astype(np.uint8))


def _why_empty(totals: Array, settings: CountSettings) -> str:
    if not totals.any():
        return "the corpus is empty: it holds no words"
    if totals.max() < settings.min_count:
        return f"no word is left: none occurs {settings.min_count} times; lower --min-count"
    return "no word is left for a row: check --min-count, --targets, --stopwords and --pos"
