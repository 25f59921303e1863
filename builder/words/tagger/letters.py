"""What the letters of a token say: its form, its first and last letters, and its shape, each as a 64-bit key."""

from functools import cache

import numpy as np

from wordcompany.numeric.kernel import Array, kernel
from wordcompany.text.characters import normalise
from wordcompany.text.string_table import pack_strings, pick_strings

_LONGEST_SUFFIX, _LONGEST_PREFIX, _LONGEST_SHAPE = 5, 3, 4
FORM, CASED_FORM, SHAPE, CASED_SUFFIX, FIRST_SUFFIX = range(5)
FIRST_PREFIX = FIRST_SUFFIX + _LONGEST_SUFFIX
LETTER_FEATURES = FIRST_PREFIX + _LONGEST_PREFIX

_CAPITAL, _LETTER, _DIGIT = b"Xx0"
_TABLED_CHARACTERS = 0x2C00  # each later one counts as a letter without case
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def letter_keys(types: Array) -> Array:
    """Return a row of keys for each packed string, with 0 where it lacks the feature. Taggers store these keys."""
    codes, ends = _code_points(str(types.data, "utf-8"))
    keys = _letter_keys(codes, ends, *_character_tables())
    # Normalising every string would take as long as all the rest, and leaves ASCII as it is.
    others = np.unique(ends.searchsorted(np.flatnonzero(codes > 127)))
    plain = normalise(str(pack_strings(pick_strings(types, others)).data, "utf-8"), fold_case=False)
    keys[others] = _letter_keys(*_code_points(plain), *_character_tables())
    return keys


def _code_points(lines: str) -> tuple[Array, Array]:
    """Return the code points of some lines, and where each line ends."""
    codes = np.frombuffer(lines.encode("utf-32-le"), np.uint32)
    return codes, np.flatnonzero(codes == ord("\n"))


@cache
def _character_tables() -> tuple[Array, Array]:
    """Return the lower case and the shape of each code point."""
    characters = list(map(chr, range(_TABLED_CHARACTERS)))
    lower = [ord(character.lower()[0]) for character in characters]
    return np.array(lower, np.uint32), np.array(list(map(_shape, characters)), np.uint32)


def _shape(character: str) -> int:
    if character.isalpha():
        return _CAPITAL if character.isupper() else _LETTER
    return _DIGIT if character.isdigit() else ord(character)


@kernel
def _mix(key: np.uint64, code: np.uint32) -> np.uint64:
    mixed = (np.uint64(key) ^ np.uint64(code)) * _MIXER
    return np.uint64(mixed ^ (mixed >> np.uint64(29)))


@kernel
def _letter_keys(codes: Array, ends: Array, lower: Array, shapes: Array) -> Array:
    keys = np.zeros((len(ends), LETTER_FEATURES), np.uint64)
    start = 0
    for index in range(len(ends)):
        length = ends[index] - start
        ending, beginning, shape = np.uint64(1 << 32), np.uint64(2 << 32), np.uint64(3 << 32)
        first_shape, last_shape, runs = np.uint32(0), np.uint32(0), 0
        for step in range(length):
            from_start, from_end = codes[start + step], codes[start + length - 1 - step]
            ending = _mix(ending, lower[from_end] if from_end < len(lower) else from_end)
            if step < min(_LONGEST_SUFFIX, length - 1):
                keys[index, FIRST_SUFFIX + step] = ending
            if step < min(_LONGEST_PREFIX, length - 1):
                beginning = _mix(beginning, lower[from_start] if from_start < len(lower) else from_start)
                keys[index, FIRST_PREFIX + step] = beginning
            own_shape = shapes[from_start] if from_start < len(shapes) else np.uint32(_LETTER)
            if step == 0:
                first_shape = own_shape
            # Runs count once, as in Xx-x, but the second character always counts: that tells US from A.
            if (own_shape != last_shape or step == 1) and runs < _LONGEST_SHAPE:
                shape, last_shape, runs = _mix(shape, own_shape), own_shape, runs + 1
        keys[index, FORM] = _mix(ending, np.uint32(0))
        keys[index, SHAPE] = shape
        if first_shape == _CAPITAL:
            keys[index, CASED_FORM] = _mix(ending ^ shape, np.uint32(1))
        if length > 2:
            keys[index, CASED_SUFFIX] = _mix(keys[index, FIRST_SUFFIX + 1], np.uint32(first_shape | 1 << 30))
        start += length + 1
    return keys
