"""Parts a token's readings: its word class, and what its capital says. Each reading becomes a type of its own."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from wordcompany.builder.read.annotation import FIRST_CLASS_MARK, UNKNOWN_TAG
from wordcompany.builder.read.corpus import FIRST_READING_MARK
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.words.tagger import Tagger, load_tagger
from wordcompany.errors import SettingsError
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.settings import Settings
from wordcompany.text.tokeniser import FIRST_TOKEN, Tokens
from wordcompany.text.word_classes import WordClass

# What a capital says. It says nothing where it opens a sentence or lies in a heading, or where there is none.
UNTELLING, IN_LONGER_NAME, AFTER_DETERMINER, ALONE = range(4)
CAPITAL_STATES = 4
# How a type is written. A mark may open a quotation or a list item, but a sentence runs on after a pause.
LOWER_CASE, CAPITALISED, ACRONYM, LINK, MARK, PAUSE = range(6)
_PAUSES = np.frombuffer(b",;()/&", np.uint8)
# The words for "of", which join the parts of a name, each as the number that its bytes spell.
_LINKS = tuple(int.from_bytes(word) for word in b"of de du des del di da van von".split())
_NEWLINE, _TAB, _DOT = b"\n\t."
_FIRST_OF_PUNCTUATION = 0xE2  # the first byte of curly quotes, dashes and bullets
_TWO_BYTE_CHARACTERS = 0x800  # these hold the Latin, Greek, Cyrillic and Armenian capitals


def _bits(*classes: WordClass) -> int:
    return sum(1 << each for each in classes)


_NOMINAL = _bits(WordClass.NOUN, WordClass.PROPN, WordClass.ADJ)
_OPEN = _NOMINAL | _bits(WordClass.VERB, WordClass.PARTICIPLE, WordClass.AUX, WordClass.ADV, WordClass.NONE)
_DETERMINING = _bits(WordClass.DET, WordClass.ADJ, WordClass.PRON)


@dataclass(frozen=True)
class Classifier:
    """Gives each token its reading, on the workers. Input that has tags keeps them."""

    tagger: Tagger | None
    reads_capitals: bool

    def __call__(self, tokens: Tokens) -> Tokens:
        if tokens.tagged:
            classes = given_classes(tokens.types).take(tokens.ids)
        elif self.tagger:
            classes = self.tagger.tag(tokens.ids, tokens.types)
        elif self.reads_capitals:
            classes = np.zeros(len(tokens.ids), np.uint8)
        else:
            return tokens
        readings = _readings(tokens.ids, classes, shapes_of(tokens.types))
        ids, types = _renumber(tokens.ids, readings, tokens.types)
        return tokens._replace(ids=ids, types=types)

    def marks(self, tagged: bool) -> bool:
        """Tell whether the types that come out end in a mark for their reading."""
        return tagged or bool(self.tagger) or self.reads_capitals


def choose_classifier(settings: Settings) -> Classifier:
    """The language's tagger is loaded only if something needs it."""
    uses = (settings.lemmas == "auto", settings.phrases != "none", settings.patterns, settings.annotate == "builtin")
    needed = any(uses) or settings.pos or settings.names != "words" or settings.tagger != "auto"
    tagger = load_tagger(settings.tagger, settings.language) if needed else None
    return Classifier(tagger, settings.case == "keep" and "auto" in (settings.lemmas, settings.stopwords))


def require_classes(settings: Settings, job: Job) -> None:
    """For a corpus that has no word classes: refuse the options that cannot do without."""
    remedy = "read a tagged format, add --annotate spacy:MODEL, or give a --tagger from train-tagger"
    if settings.pos or settings.names != "words":
        raise SettingsError(f"--pos and --names need tags: {remedy}")
    if settings.annotate == "builtin" and settings.preset != "paper":
        raise SettingsError(f"--annotate builtin has no tagger for {settings.language!r}: {remedy}")
    if settings.annotate == "builtin":
        job.note("There is no tagger, so words were counted without their parts of speech.")
    elif settings.phrases == "auto" and settings.tagger == "auto":
        job.note(f"There is no tagger for {settings.language!r} to find terms: list them with --phrases FILE.")


def given_classes(types: Array) -> Array:
    """Return the word class of each tagged type, which the last byte of its spelling holds."""
    marks = types[np.flatnonzero(types == ord("\n"))[FIRST_TOKEN:] - 1]
    return np.pad(marks - np.uint8(FIRST_CLASS_MARK), (FIRST_TOKEN, 0), constant_values=UNKNOWN_TAG)


def shapes_of(types: Array) -> Array:
    return _shapes(types, _character_shapes())


@cache
def _character_shapes() -> Array:
    characters = map(chr, range(_TWO_BYTE_CHARACTERS))
    shapes = np.array(
        [CAPITALISED if each.isupper() else LOWER_CASE if each.isalnum() else MARK for each in characters]
    )
    shapes[_PAUSES] = PAUSE
    return shapes.astype(np.uint8)


@kernel
def _shapes(types: Array, by_character: Array) -> Array:
    """A type with a capital after a letter counts as an acronym, as AIDS and iPod do. Anglo-Saxon does not."""
    shapes = np.empty(len(types), np.uint8)
    type_count, first_bytes, in_form, shape, previous_shape = 0, 0, True, MARK, MARK
    for at, byte in enumerate(types):
        if byte == _NEWLINE:
            shapes[type_count], first_bytes, in_form, shape = LINK if first_bytes in _LINKS else shape, 0, True, MARK
            type_count += 1
        elif byte == _TAB:
            in_form = False
        elif in_form and not 0x80 <= byte < 0xC0:
            character_shape = LOWER_CASE
            if byte < 0x80:
                character_shape = by_character[byte]
            elif byte < 0xE0:
                character_shape = by_character[(byte & 0x1F) << 6 | types[at + 1] & 0x3F]
            elif byte == _FIRST_OF_PUNCTUATION:
                character_shape = MARK
            if not first_bytes:
                shape = character_shape
            elif character_shape == CAPITALISED and (previous_shape <= CAPITALISED or types[at - 1] == _DOT):
                shape = ACRONYM
            elif character_shape == LOWER_CASE and shape >= MARK:  # a clitic, such as 's
                shape = LOWER_CASE
            first_bytes, previous_shape = min(first_bytes << 8 | byte, 1 << 40), character_shape
    return shapes[:type_count].copy()


@kernel
def _readings(ids: Array, classes: Array, shapes: Array) -> Array:
    """Return each token's reading: its class times CAPITAL_STATES, plus the state of its capital."""
    readings = np.zeros(len(ids), np.uint8)
    start = 0
    while start < len(ids):
        end, is_prose = start, False
        while end < len(ids) and ids[end] >= FIRST_TOKEN:
            is_prose |= (shapes[np.uint32(ids[end])] == LOWER_CASE) & (_OPEN >> classes[end] & 1 != 0)
            readings[end] = classes[end] * CAPITAL_STATES
            end += 1
        for at in range(start, end if is_prose else start):
            if CAPITALISED <= shapes[np.uint32(ids[at])] <= ACRONYM:
                readings[at] += _capital_state(ids, classes, shapes, start, at, end)
        start = end + 1
    return readings


@kernel
def _capital_state(ids: Array, classes: Array, shapes: Array, start: int, at: int, end: int) -> int:
    """Tell what the capital of the token `at` says, in the sentence from `start` to `end`."""
    opens = at == start or shapes[ids[at - 1]] == MARK
    if opens and shapes[ids[at]] == CAPITALISED:
        return UNTELLING
    if at + 1 < end and classes[at + 1] == WordClass.NUM:  # which says as little in Table 3, and as much in May 5
        return AFTER_DETERMINER
    for step in (-1, 1):
        other = at + step
        if step > 0 and other < end and shapes[ids[other]] == LINK:  # as in Lord of the Rings
            other += 2 if other + 1 < end and classes[other + 1] == WordClass.DET else 1
        elif step < 0 and other - 1 > start and shapes[ids[other]] == LINK:
            other -= 1
        if start <= other < end and CAPITALISED <= shapes[ids[other]] <= ACRONYM:
            is_untelling = other == start or classes[other] == WordClass.PRON
            if not is_untelling or _NOMINAL >> classes[other] & 1:
                return IN_LONGER_NAME
    return AFTER_DETERMINER if not opens and _DETERMINING >> classes[at - 1] & 1 else ALONE


@kernel
def _renumber(ids: Array, readings: Array, types: Array) -> tuple[Array, Array]:
    """Give each pair of a type and a reading its own id, and return the new ids and their packed spellings.

    A new spelling is the type's, followed by a mark for the reading.
    """
    ends = np.flatnonzero(types == _NEWLINE)
    latest = np.full(len(ends), -1, np.int32)  # each type's readings form a chain
    earlier, type_of, reading_of = np.empty((3, len(ids) + FIRST_TOKEN), np.int32)
    new_ids, size, length = np.empty(len(ids), np.int32), FIRST_TOKEN, FIRST_TOKEN
    for at, old_id in enumerate(ids):
        number = old_id if old_id < FIRST_TOKEN else latest[np.uint32(old_id)]
        while number >= FIRST_TOKEN and reading_of[np.uint32(number)] != readings[at]:
            number = earlier[np.uint32(number)]
        if number < 0:
            number = size
            earlier[number], type_of[number], reading_of[number], latest[old_id] = (
                latest[old_id],
                old_id,
                readings[at],
                number,
            )
            size, length = size + 1, length + ends[old_id] - ends[old_id - 1] + 1
        new_ids[at] = number
    spelled, length = np.full(length, _NEWLINE, np.uint8), FIRST_TOKEN
    for number in range(FIRST_TOKEN, size):
        for place in range(ends[type_of[number] - 1] + 1, ends[type_of[number]]):
            spelled[length] = types[place]
            length += 1
        spelled[length] = FIRST_READING_MARK + reading_of[number]
        length += 2
    return new_ids, spelled
