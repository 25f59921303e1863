"""Numbers distinct byte strings in order of first sight, at the speed of reading them."""

from collections.abc import Iterable

import numpy as np

from wordcompany.numeric.instructions import load_eight_bytes, prefetch
from wordcompany.numeric.kernel import Array, Integer, kernel
from wordcompany.numeric.spans import expand_spans

_NEWLINE = 10
_PADDING = 8  # strings are read eight bytes at a time
_STRINGS_AT_ONCE = 1 << 15  # room is reserved for this many strings at a time; a judgement, not tuned
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing
_HASHED_KEY = np.uint64(1 << 63)  # this bit marks a key that is a hash, and not the string itself


def padded(text: bytes | memoryview) -> Array:
    """Return a copy of `text` in the form that `StringTable.add` reads."""
    data = np.empty(len(text) + _PADDING, np.uint8)
    data[:-_PADDING] = np.frombuffer(text, np.uint8)
    data[-_PADDING:] = 0
    return data


def pack_strings(strings: Iterable[str]) -> Array:
    """Return strings as UTF-8 lines, which is how they are stored and passed around in bulk."""
    return np.frombuffer("\n".join([*strings, ""]).encode(), np.uint8)


def unpack_strings(lines: Array) -> list[str]:
    return str(lines.data, "utf-8").split("\n")[:-1]


def line_spans(lines: Array) -> Array:
    """Return the start and length of each packed string."""
    ends = np.flatnonzero(lines == _NEWLINE)
    lengths = np.diff(ends, prepend=-1) - 1
    return np.stack([ends - lengths, lengths], axis=1).astype(np.uint32)


def pick_strings(lines: Array, numbers: Array) -> list[str]:
    """Return some of the packed strings, without unpacking the rest."""
    return _pick(lines, np.append(0, np.flatnonzero(lines == _NEWLINE) + 1), numbers)


def _pick(lines: Array, offsets: Array, numbers: Array) -> list[str]:
    starts = offsets[:-1][numbers]
    lengths = offsets[1:][numbers] - starts
    return unpack_strings(lines[expand_spans(starts, lengths)])


class StringTable:
    """This numbers strings. The first `reserved` numbers belong to no string, and read back as empty ones."""

    def __init__(self, reserved: int = 0) -> None:
        self.size = reserved
        self._slots = np.zeros((1, 2), np.uint64)  # key and number; a free slot has key 0
        self._text = np.full(reserved, _NEWLINE, np.uint8)
        self._offsets = np.arange(reserved + 1)

    def add(self, data: Array, spans: Array) -> Array:
        """Number the (start, length) uint32 spans of `padded` data. An empty span's number is its start."""
        numbers = np.empty(len(spans), np.int32)
        for first in range(0, len(spans), _STRINGS_AT_ONCE):
            batch = spans[first : first + _STRINGS_AT_ONCE]
            self._reserve(len(batch), int(batch[:, 1].sum()))
            self.size = _number_spans(data, batch, numbers[first:], self._slots, self._text, self._offsets, self.size)
        return numbers

    def add_lines(self, lines: Array) -> Array:
        """Number packed strings. Empty ones get 0."""
        spans = line_spans(lines)
        spans[spans[:, 1] == 0] = 0
        return self.add(padded(lines.data), spans)

    def add_strings(self, strings: Iterable[str]) -> Array:
        return self.add_lines(pack_strings(strings))

    def lines(self) -> Array:
        """Return every string, packed, in order of number."""
        return self._text[: self._offsets[self.size]]

    def pick(self, numbers: Array) -> list[str]:
        """Return some of the strings, in time that does not grow with the table."""
        return _pick(self._text, self._offsets[: self.size + 1], numbers)

    def _reserve(self, strings: int, characters: int) -> None:
        size = self.size + strings
        length = int(self._offsets[self.size]) + characters + strings + _PADDING
        if size >= len(self._offsets):
            self._offsets = np.pad(self._offsets, (0, size))
        if length > len(self._text):
            self._text = np.pad(self._text, (0, length))
        if 1.5 * size >= len(self._slots):
            slots = np.zeros((2 ** (int(1.5 * size).bit_length()), 2), np.uint64)
            _move_slots(self._slots, slots)
            self._slots = slots


@kernel
def _leading_bytes(data: Array, start: Integer, length: Integer) -> np.uint64:
    """Return up to eight bytes as a number."""
    unused = np.uint64(64 - 8 * min(length, 8))
    return np.uint64(load_eight_bytes(data, start) << unused >> unused)


@kernel
def _home(key: np.uint64, slots: Array) -> np.uint64:
    return np.uint64((key * _MIXER) >> np.uint64(32)) & np.uint64(len(slots) - 1)


@kernel
def _move_slots(old: Array, new: Array) -> None:
    for source in range(len(old)):
        if old[source, 0]:
            slot = _home(old[source, 0], new)
            while new[slot, 0]:
                slot = (slot + np.uint64(1)) & np.uint64(len(new) - 1)
            new[slot, 0], new[slot, 1] = old[source, 0], old[source, 1]


@kernel
def _number_spans(
    data: Array, spans: Array, numbers: Array, slots: Array, text: Array, offsets: Array, size: int
) -> int:
    # A string under eight bytes is its own key, so most words need no comparison of text.
    keys = np.empty(len(spans) + 8, np.uint64)
    for index in range(len(spans)):
        start, length = np.int64(spans[index, 0]), np.int64(spans[index, 1])
        key = np.uint64(length) << np.uint64(56)
        if length >= 8:
            for step in range(0, length, 8):
                key = (key ^ _leading_bytes(data, start + step, length - step)) * _MIXER
                key ^= key >> np.uint64(29)
            key |= _HASHED_KEY
        elif length:
            key |= _leading_bytes(data, start, length)
        keys[index] = key
    for index in range(len(spans)):
        prefetch(slots, 2 * np.int64(_home(keys[index + 8], slots)))
        start, length, key = np.int64(spans[index, 0]), np.int64(spans[index, 1]), keys[index]
        if length == 0:
            numbers[index] = start
            continue
        slot = _home(key, slots)
        while slots[slot, 0]:
            if slots[slot, 0] == key:
                if length < 8:
                    break
                known = offsets[slots[slot, 1]]
                same = offsets[slots[slot, 1] + np.uint64(1)] - known - 1 == length
                step = 0
                while same and step < length:
                    same = _leading_bytes(data, start + step, length - step) == _leading_bytes(
                        text, known + step, length - step
                    )
                    step += 8
                if same:
                    break
            slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
        if not slots[slot, 0]:
            slots[slot, 0], slots[slot, 1] = key, size
            for step in range(length):
                text[offsets[size] + step] = data[start + step]
            text[offsets[size] + length] = _NEWLINE
            offsets[size + 1] = offsets[size] + length + 1
            size += 1
        numbers[index] = slots[slot, 1]
    return size
