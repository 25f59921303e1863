"""Turns text to a stream of numbers that keeps every word, punctuation mark and boundary."""

from functools import cache
from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array, Integer, kernel
from wordcompany.settings import CountSettings
from wordcompany.text.characters import (
    APOSTROPHE,
    CLOSER,
    END_OF_TEXT,
    JOINER,
    LETTER,
    MARK,
    NEWLINE,
    SPACE,
    STOP,
    WIDE_STOP,
    character_roles,
)
from wordcompany.text.identifiers import find_identifiers, join_identifiers
from wordcompany.text.string_table import StringTable, line_spans, pack_strings, padded

# The first ids are boundaries, widest first, so each one also ends what the later ones end.
FILE, PARAGRAPH, LINE, SENTENCE = range(4)
BOUNDARIES = {"file": FILE, "paragraph": PARAGRAPH, "line": LINE, "auto": LINE, "sentence": SENTENCE}
FIRST_TOKEN = SENTENCE + 1

_TITLES = "Mr Mrs Ms Dr Prof St Mt Jr Sr Gen Col Lt Rev vs cf ca Mme Mlle Sra z bzw vgl ggf evtl sog Nr"
_ABBREVIATIONS = [*_TITLES.split(), *"ABCDEFGHJKLMNOPQRSTUVWXYZ"]
_FULL_STOP = FIRST_TOKEN + len(_ABBREVIATIONS)

# Short words that an apostrophe ties to the next word, or to the one before, and that are tokens of their own.
_ELIDED = {
    "fr": "c d j l m n s t qu jusqu lorsqu puisqu quoiqu",
    "ca": "d l m n s t",
    "it": "c d l m n s t v gl ch un all dall dell nell sull coll agl dagl degl negl sugl quest quell quegl anch com "
    "cos dov quand quant senz tutt nient nessun ciascun qualcun alcun qualch mezz sant bell grand buon vent trent cent "
    "quarant cinquant sessant settant ottant novant quattr ott prim terz ultim dev null pover brav sott sopr contr",
}
_ENCLITIC = {"en": "s", "ca": "l ls m n ns s t"}
_LONGEST_ENCLITIC = 2
_JOINERS = {"ca": "·", "oc": "·", "fr": "·", "fi": ":", "sv": ":"}  # col·legi, élu·e, EU:n
_DOT, _COMMA, _AMPERSAND, _QUOTE = b'.,&"'
_HEBREW = 0xD7  # the first byte of its letters
_MOST_AFTER_GERSHAYIM = 3  # the acronym's last letter, and an ending


class _Conventions(NamedTuple):
    """These conventions say how a language writes its words."""

    roles: Array
    elided: Array
    enclitic: Array
    decimal_comma: bool
    inner_marks: bool


class Element(NamedTuple):
    """A document or sentence of annotated input. It starts at `place` among the ids."""

    place: int
    name: str
    attributes: dict[str, str]


class Tokens(NamedTuple):
    """This is a stretch of corpus. `types` packs the spelling of each id, which is empty for a boundary."""

    ids: Array
    types: Array
    heads: Array | None = None
    """In parsed text, this says how far each token is from its head, or 0 if it has none."""
    relations: Array | None = None
    tagged: bool = False
    """Whether each type is a form, a lemma and a word class, between tabs."""
    unspaced: Array | None = None
    """In annotated input that records spacing, this marks each token that no space follows."""
    elements: tuple[Element, ...] = ()
    """In annotated input whose fields are kept, the documents and sentences that start here."""


def tokenise(text: bytes | memoryview, settings: CountSettings, *, splits_at_marks: bool = False) -> Tokens:
    """Split valid UTF-8. A NUL byte marks the end of a file or record. An identifier that will not count is one token.

    With `splits_at_marks`, U.S. and 3.5 are cut up and l'eau stays whole, as in the rows of some stored models.
    """
    data = padded(text)
    spans = np.empty((2 * len(text) + 1, 2), np.uint32)
    conventions = _conventions(settings.language, splits_at_marks)
    found = _find_tokens(data, len(text), settings.tokens == "whitespace", spans, *conventions)
    spans = spans[:found]
    if not settings.keep_identifiers and len(identifiers := find_identifiers(data)):
        spans = spans[: _close_up(spans, join_identifiers(spans, identifiers))]
    table = StringTable(reserved=FIRST_TOKEN)
    table.add_strings([*_ABBREVIATIONS, "."])
    return Tokens(_without_false_stops(table.add(data, spans)), table.lines())


def are_words(types: Array, settings: CountSettings) -> Array:
    """Say which of the packed types are words, as opposed to punctuation and boundaries."""
    spans = line_spans(types)
    if settings.tokens == "whitespace":
        return np.asarray(spans[:, 1] > 0)
    return _are_words(padded(types.data), spans, character_roles())


@cache
def _conventions(language: str, splits_at_marks: bool) -> _Conventions:
    if splits_at_marks and language != "en":
        language = ""
    roles = character_roles().copy()
    roles[list(map(ord, _JOINERS.get(language, "")))] = JOINER
    elided, enclitic = (pack_strings(words.get(language, "").split()) for words in (_ELIDED, _ENCLITIC))
    return _Conventions(roles, elided, enclitic, decimal_comma=language != "en", inner_marks=not splits_at_marks)


def _without_false_stops(ids: Array) -> Array:
    """Drop the sentence boundaries that follow a title or an initial."""
    ends = np.flatnonzero(ids[2:] == SENTENCE)
    false = (ids[ends + 1] == _FULL_STOP) & (ids[ends] >= FIRST_TOKEN) & (ids[ends] < _FULL_STOP)
    return np.delete(ids, ends[false] + 2)


@kernel
def _close_up(spans: Array, remains: Array) -> int:
    """Move the spans that remain to the front, and return their number. A mask is many times slower."""
    found = 0
    for place in range(len(spans)):
        spans[found, 0], spans[found, 1] = spans[place, 0], spans[place, 1]
        found += remains[place]
    return found


@kernel
def _character(data: Array, at: Integer, roles: Array) -> tuple[Integer, Integer]:
    """Return the role of the character that starts at a byte, and where the next one starts."""
    code: Integer = np.int64(data[np.uint64(at)])
    if code < 0x80:
        return np.int64(roles[np.uint64(code)]), at + 1
    width = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
    code &= 0x7F >> width
    for step in range(1, width):
        code = code << 6 | data[at + step] & 0x3F
    return np.int64(roles[min(code, len(roles) - 1)]), at + width


@kernel
def _are_words(data: Array, spans: Array, roles: Array) -> Array:
    words = np.empty(len(spans), np.bool_)
    for index in range(len(spans)):
        start = np.int64(spans[index, 0])
        role, after = _character(data, start, roles)
        words[index] = role == LETTER or (role == APOSTROPHE and after < start + spans[index, 1])
    return words


@kernel
def _letters_end(data: Array, at: Integer, roles: Array, most: int) -> Integer:
    """Return where a run of at most `most` letters ends, or -1 if the run is longer."""
    for _ in range(most + 1):
        role, after = _character(data, at, roles)
        if role > MARK:
            return at
        at = after
    return -1


@kernel
def _is_listed(data: Array, start: Integer, end: Integer, words: Array) -> bool:
    """Say whether some text is, in either case, one of the packed ASCII words."""
    at, same = start, True
    for byte in words:
        if byte != 10:
            same = same and at < end and data[at] | 32 == byte
            at += 1
        elif same and at == end:
            return True
        else:
            at, same = start, True
    return False


@kernel
def _is_digit(byte: Integer) -> bool:
    return bool(48 <= byte <= 57)


@kernel
def _is_initial(data: Array, at: Integer, roles: Array) -> bool:
    """Say whether one letter stands alone here."""
    role, after = _character(data, at, roles)
    return bool(role == LETTER and not _is_digit(data[at]) and _character(data, after, roles)[0] > MARK)


@kernel
def _is_inner_mark(data: Array, start: Integer, piece: Integer, at: Integer, roles: Array, decimal_comma: bool) -> bool:
    """Say whether the mark at a byte belongs to its word, whose last run of letters starts at `piece`."""
    before, mark, after = data[at - 1], data[at], data[at + 1]
    if _is_digit(before) and _is_digit(after):
        thousands = _is_digit(data[at + 2]) and _is_digit(data[at + 3]) and not _is_digit(data[at + 4])
        return bool(mark == _DOT or (mark == _COMMA and (decimal_comma or thousands)))
    if mark == _DOT:  # U.S., e.g.
        follows_initial = piece > start and data[piece - 1] == _DOT
        return _is_initial(data, piece, roles) and (follows_initial or _is_initial(data, at + 1, roles))
    if mark == _QUOTE and after == _HEBREW and at - piece > 1 and data[at - 2] == _HEBREW:
        end = _letters_end(data, at + 1, roles, _MOST_AFTER_GERSHAYIM)
        return bool(end == at + 3 or (end > 0 and data[end] != _QUOTE))
    return bool(mark == _AMPERSAND and 65 <= before <= 90 and 65 <= after <= 90)  # R&D


@kernel
def _find_tokens(
    data: Array,
    size: int,
    by_whitespace: bool,
    spans: Array,
    roles: Array,
    elided: Array,
    enclitic: Array,
    decimal_comma: bool,
    inner_marks: bool,
) -> int:
    """Write the start and length of each token to `spans`. A boundary is its id, with length 0."""
    found = at = 0
    sentence_ends = False
    last_inside = WIDE_STOP if by_whitespace else MARK
    while at <= size:  # the padding after the text reads as its end
        start = at
        role, at = _character(data, at, roles)
        if role >= SPACE:
            if sentence_ends:
                spans[found, 0], spans[found, 1], sentence_ends = SENTENCE, 0, False
                found += 1
            if role == SPACE or start == size or (data[start] == 13 and data[at] == 10):
                continue
            if role == NEWLINE and found and spans[found - 1, 1] == 0 and spans[found - 1, 0] <= LINE:
                spans[found - 1, 0] = min(spans[found - 1, 0], PARAGRAPH)
            else:
                spans[found, 0], spans[found, 1] = FILE if role == END_OF_TEXT else LINE, 0
                found += 1
            continue
        if role == LETTER or by_whitespace:
            piece = start
            while True:
                while np.uint8((data[np.uint64(at)] | 32) - 97) < 26:  # ASCII letters, the common case
                    at += 1
                next_role, after = _character(data, at, roles)
                if next_role <= last_inside:
                    at = after
                    continue
                if next_role >= SPACE:
                    break
                letter_follows = _character(data, after, roles)[0] == LETTER
                if next_role > APOSTROPHE:
                    may_join = inner_marks and (letter_follows or piece > start)
                    if not may_join or not _is_inner_mark(data, start, piece, at, roles, decimal_comma):
                        break
                    if data[at] == _DOT and not _is_digit(data[at - 1]) and not _is_initial(data, after, roles):
                        at = after  # the last dot of an abbreviation
                        if letter_follows:
                            break
                elif not letter_follows:
                    break
                elif next_role == APOSTROPHE:
                    if _is_listed(data, start, at, elided):
                        at = after
                        break
                    end = _letters_end(data, after, roles, _LONGEST_ENCLITIC)
                    if _is_listed(data, after, end, enclitic):
                        spans[found, 0], spans[found, 1] = start, at - start
                        found += 1
                        start, at = at, end
                        break
                piece = at = after
            sentence_ends = by_whitespace and data[at - 1] < 0x80 and roles[data[at - 1]] == STOP
        elif role == MARK:
            continue
        elif role != CLOSER and role != APOSTROPHE:
            dotted = start >= 2 and data[start] == data[start - 2] == _DOT and data[start - 1] >= 65  # Ph.D.
            sentence_ends = role == STOP and not dotted
        spans[found, 0], spans[found, 1] = start, at - start
        found += 1
        if role == WIDE_STOP:
            spans[found, 0], spans[found, 1] = SENTENCE, 0
            found += 1
    return found
