"""What each type is: its normal form, its lemma, its class, and whether it is a stop word."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from wordcompany.builder.read.annotation import UNKNOWN_TAG
from wordcompany.builder.read.corpus import Corpus
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.words import names
from wordcompany.builder.words.borrowed_lemmas import without_borrowed_lemmas
from wordcompany.builder.words.dictionary import Dictionary, load_entries
from wordcompany.builder.words.lemmas import Lemmatiser
from wordcompany.builder.words.readings import ACRONYM, CAPITAL_STATES, CAPITALISED, UNTELLING, shapes_of
from wordcompany.builder.words.stop_lists import stop_words
from wordcompany.errors import InputError, SettingsError
from wordcompany.numeric.kernel import Array
from wordcompany.settings import CountSettings
from wordcompany.text.characters import normalise
from wordcompany.text.identifiers import hold_identifiers
from wordcompany.text.string_table import StringTable, line_spans, pack_strings, padded, pick_strings
from wordcompany.text.tokeniser import FIRST_TOKEN, are_words
from wordcompany.text.word_classes import LETTERS, WordClass, among
from wordcompany.text.word_lists import read_stop_list

_LISTED_AT_ONCE, _BYTES_PER_STRING = 100_000, 100
_MOST_UNKNOWN_TAGS = 0.3  # input with a greater share of unknown tags is refused; a judgement, not tuned


@dataclass(frozen=True)
class Spelling:
    """Arrays with one entry for each of the corpus's types. Forms and lemmas are numbers of `strings`."""

    strings: StringTable
    forms: Array
    """Each type's normal form, which is in lower case unless case is kept."""
    written: Array
    """Each type's form with its capitals, if readings were told apart."""
    lemmas: Array
    folded_lemmas: Array
    """The lemmas again, but with the names that have rows of their own in lower case too."""
    row_names: Array
    """The lemmas again, but with a label where a noun and a verb are two words, as in "bear (verb)"."""
    is_word: Array
    is_stop: Array
    is_listed: Array
    """Whether the dictionary has each type's form. Without lemmas, no dictionary is read."""
    dictionary_strings: Array
    """The numbers of all the strings that the dictionary has."""
    classes: Array
    """Each type's `WordClass`."""
    capitals: Array
    """What each type's capital says, as readings.py numbers it."""
    lemma_of_form: Array
    """The lemma of each string, which covers the dictionary's forms that the corpus lacks."""
    by_class: bool
    """Whether each part of speech gets a row of its own."""

    @property
    def has_classes(self) -> bool:
        return bool(self.classes.any())


def spell(corpus: Corpus, settings: CountSettings, job: Job) -> Spelling:
    strings = StringTable(reserved=1)
    types, given_lemmas = _read_types(corpus, strings, settings)
    forms = types.folded if settings.case == "fold" else types.written
    is_word = are_words(strings.lines(), settings)[forms]
    if corpus.tagged:
        is_word &= ~among(types.classes, WordClass.PUNCT, WordClass.SYM)
    if not settings.keep_identifiers:
        is_identifier = hold_identifiers(corpus.types)
        is_word &= ~is_identifier
        types.classes[is_identifier & (types.classes > 0)] = WordClass.SYM
    types = types._replace(frequencies=types.frequencies * is_word)
    by_class = corpus.tagged or (settings.annotate == "builtin" and bool(types.classes.any()))
    _check_language(settings, job)
    listed = _stop_list(settings, strings, job)

    if settings.lemmas == "auto":
        dictionary = Dictionary.among(strings, settings.language)
        lemmas, lemma_of_form = _lemmatise(types, given_lemmas, listed, by_class, strings, dictionary, settings)
        in_dictionary = dictionary.has(np.arange(len(dictionary.common)))
    else:
        lemmas, lemma_of_form, in_dictionary = forms, np.arange(strings.size), np.zeros(strings.size, np.bool_)
    on_list = _marked(listed, strings.size)
    is_stop = on_list[lemmas]
    if settings.case == "keep":  # "The" and a heading's "THE" are stop words, and "US" is not
        is_plain = (types.shapes == CAPITALISED) | (types.shapes == ACRONYM) & (types.capitals == UNTELLING)
        is_stop |= on_list[types.folded] & is_plain
    if by_class and settings.stopwords == "auto":
        letters = np.array(LETTERS)[types.classes]
        is_stop = np.isin(letters, list("pcx")) | (is_stop & np.isin(letters, list("var")))
    return Spelling(
        strings=strings,
        forms=forms,
        written=types.written,
        lemmas=lemmas,
        folded_lemmas=_folded(lemmas, types, strings, settings),
        row_names=lemmas,
        is_word=is_word,
        is_stop=is_stop & is_word,
        is_listed=in_dictionary[types.folded],
        dictionary_strings=np.flatnonzero(in_dictionary),
        classes=types.classes,
        capitals=types.capitals,
        lemma_of_form=lemma_of_form,
        by_class=by_class,
    )


def number_normalised(strings: StringTable, lines: Array, fold_case: bool, language: str) -> Array:
    """Number packed strings by their normal forms. Most are ASCII, and need not pass through Python."""
    spans = line_spans(lines)
    is_plain = np.full(len(spans), normalise("I", fold_case, language).isascii())
    is_plain[spans[:, 0].searchsorted(np.flatnonzero(lines >= 0x80).astype(np.uint32), "right") - 1] = False
    others = pack_strings(pick_strings(lines, np.flatnonzero(~is_plain)))
    spans[~is_plain | (spans[:, 1] == 0)] = 0
    numbers = strings.add(padded(lines.tobytes().lower() if fold_case else lines.data), spans)
    text = normalise(str(others.data, "utf-8"), fold_case, language)
    numbers[~is_plain] = strings.add_lines(np.frombuffer(text.encode(), np.uint8))
    return numbers


def _read_types(corpus: Corpus, strings: StringTable, settings: CountSettings) -> tuple[names.Types, Array]:
    """Return what is known of each type, and the lemma that the input gives it, or 0."""

    def number(fold_case: bool) -> tuple[Array, Array]:
        lines = corpus.types[FIRST_TOKEN:]
        if not corpus.tagged:
            forms = np.pad(number_normalised(strings, lines, fold_case, settings.language), (FIRST_TOKEN, 0))
            return forms, np.zeros_like(forms)
        lines = np.where(lines == ord("\t"), np.uint8(ord("\n")), lines)
        cells = number_normalised(strings, lines, fold_case, settings.language).reshape(-1, 3)
        forms, lemmas, _ = np.pad(cells, ((FIRST_TOKEN, 0), (0, 0))).T
        return forms, lemmas

    folded, given_lemmas = number(fold_case=True)
    written = folded if corpus.readings is None and settings.case == "fold" else number(fold_case=False)[0]
    readings = np.zeros(len(folded), np.uint8) if corpus.readings is None else corpus.readings
    classes, capitals = np.divmod(readings, np.uint8(CAPITAL_STATES))
    shapes = np.zeros_like(readings) if corpus.readings is None else shapes_of(corpus.types)
    if corpus.tagged:
        _check_tags(classes[FIRST_TOKEN:], corpus.frequencies[FIRST_TOKEN:])
        classes[FIRST_TOKEN:][classes[FIRST_TOKEN:] == UNKNOWN_TAG] = WordClass.X
    return names.Types(written, folded, shapes, capitals, classes, corpus.frequencies), given_lemmas


def _check_tags(classes: Array, frequencies: Array) -> None:
    if frequencies[classes == UNKNOWN_TAG].sum() > _MOST_UNKNOWN_TAGS * frequencies.sum():
        raise InputError(
            "most tags are not Universal, Penn, CLAWS or STTS tags; for a vertical file, say what each column "
            "holds with --columns, such as word,lemma,tag or word"
        )


def _lemmatise(
    types: names.Types,
    given_lemmas: Array,
    stops: Array,
    by_class: bool,
    strings: StringTable,
    dictionary: Dictionary,
    settings: CountSettings,
) -> tuple[Array, Array]:
    """Return the lemma of each type, and the lemma of each string when its class is unknown."""
    lemmatiser = Lemmatiser(strings, dictionary, types.folded, types.frequencies)
    has_classes, lemma_of_form = types.classes.any(), lemmatiser.unclassed
    if has_classes:
        common = lemmatiser.by_class(types.classes, settings.language)
        proper = names.name_lemmas(types, dictionary, common, strings)
        lemmas = lemmatiser.without_slips(names.either_lemma(types, dictionary, common, proper, strings.size))
        if by_class:
            lemmas = without_borrowed_lemmas(types, lemmas, strings, settings.language)
    else:
        lemmas = proper = lemma_of_form[types.folded]
    lemmas, proper = np.where(given_lemmas > 0, given_lemmas, lemmas), np.where(given_lemmas > 0, given_lemmas, proper)
    on_list = _marked(stops, strings.size)
    if not by_class:
        # The noun "cans" must not vanish into the modal, but a word on the user's list takes its forms along.
        differs = np.not_equal if settings.stopwords == "auto" else np.greater
        lemmas = np.where(differs(on_list[types.folded], on_list[lemmas]), types.folded, lemmas)
    if settings.case == "keep":
        lemmas = names.with_case_kept(types, dictionary, lemmas, on_list, strings)
    elif has_classes:
        is_function_word = on_list & (settings.stopwords == "auto")
        lemmas = names.with_twins_apart(
            types, dictionary, lemmas, proper, is_function_word, settings.min_count, strings
        )
    return lemmas, lemma_of_form


def _folded(lemmas: Array, types: names.Types, strings: StringTable, settings: CountSettings) -> Array:
    """Return the lemmas with names in lower case, unless case is kept."""
    if settings.case == "keep" or not types.classes.any():
        return lemmas
    changed, lemmas = np.flatnonzero(types.has_capital & (lemmas != types.folded)), lemmas.copy()
    spelled = pack_strings(strings.pick(lemmas[changed]))
    lemmas[changed] = number_normalised(strings, spelled, True, settings.language)
    return lemmas


def _marked(numbers: Array, size: int) -> Array:
    return np.bincount(numbers, minlength=size) > 0


def _check_language(settings: CountSettings, job: Job) -> None:
    if "auto" not in (settings.lemmas, settings.stopwords):
        return
    has_lemmas, has_stop_list = len(load_entries(settings.language).strings), stop_words(settings.language)
    if not has_lemmas and not has_stop_list:
        raise SettingsError(
            f"--language: there are no lemmas and no stop list for {settings.language!r}; check the code, "
            "or add --lemmas none --stopwords none"
        )
    if settings.lemmas == "auto" and not has_lemmas:
        job.note(f"There is no lemmatiser for {settings.language!r}, so forms were counted as they stand.")
    if settings.stopwords == "auto" and not has_stop_list:
        job.note(f"There is no stop list for {settings.language!r}; give your own with --stopwords FILE.")


def _stop_list(settings: CountSettings, strings: StringTable, job: Job) -> Array:
    if settings.stopwords == "none":
        return np.empty(0, np.int32)
    is_users_file = settings.stopwords != "auto"
    words = iter(read_stop_list(settings.stopwords) if is_users_file else stop_words(settings.language))
    in_corpus, fold_case, batches = strings.size, settings.case == "fold", [np.empty(0, np.int32)]
    while batch := list(islice(words, _LISTED_AT_ONCE)):
        batches.append(number_normalised(strings, pack_strings(batch), fold_case, settings.language))
        job.require(strings.size * _BYTES_PER_STRING, f"the stop list {settings.stopwords}")
    numbers = np.concatenate(batches)
    if is_users_file and not (numbers < in_corpus).any():
        job.note(f"No word of the stop list {settings.stopwords} occurs in the corpus.")
    return numbers
