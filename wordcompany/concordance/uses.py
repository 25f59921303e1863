"""Reads one row's uses from the index. `UseLayout` describes the format."""

from functools import cached_property

import numpy as np

from wordcompany.numeric.instructions import bit_count, load_eight_bytes, lowest_bit
from wordcompany.numeric.kernel import Array, Integer, borrowing_kernel, kernel
from wordcompany.storage.members.text import USES, UseLayout
from wordcompany.storage.model_file import ModelFile


class Uses:
    """This gives the place at which each use of one row starts, in the order of the text."""

    def __init__(self, file: ModelFile, packed: Array, layout: UseLayout, row: int, count: int, length: int) -> None:
        self._file, self._packed, self._last_place = file, packed, length - 1
        self.count, self._low_bits = count, int(layout.low_bits[row])
        self._start, self._high_start, self._end = layout.starts[row], layout.high_starts[row], layout.starts[row + 1]

    def at(self, numbers: Array) -> Array:
        """Return the places of the uses with some numbers. No kernel is loaded, so a command answers at once."""
        from_each_byte: Array = np.ndarray(self._high_start - self._start + 1, "<i8", self._packed, self._start, (1,))
        bits = numbers * self._low_bits
        lows = from_each_byte[bits >> 3] >> (bits & 7) & (1 << self._low_bits) - 1
        highs = self._set_bits[numbers] - numbers
        return np.asarray(np.minimum(highs << self._low_bits | lows, self._last_place))

    def all(self) -> Array:
        places = np.empty(self.count, np.int64)
        layout = self._start, self._high_start, self._end, self._low_bits
        self._check(_unpack(self._packed, *layout, self._last_place, places))
        return places

    def mark(self, places: Array, is_use: Array) -> None:
        """Set the flag of each of some ordered places at which a use starts. Most other uses are never unpacked."""
        _mark(self._packed, self._start, self._high_start, self._end, self._low_bits, self.count, places, is_use)

    @cached_property
    def _set_bits(self) -> Array:
        bits = np.unpackbits(self._packed[self._high_start : self._end], bitorder="little")
        set_bits = bits.view(np.bool_).nonzero()[0]
        self._check(len(set_bits))
        return set_bits

    def _check(self, found: int) -> None:
        if found != self.count:
            self._file.refuse(f"{USES.name} does not fit the text")


@kernel
def _unpack(packed: Array, start: int, high_start: int, end: int, low_bits: int, last: int, places: Array) -> int:
    found, low_at, low_mask = 0, 8 * start, (1 << low_bits) - 1
    for at in range(high_start, end, 8):
        bits = load_eight_bytes(packed, at)
        while bits and found < len(places):
            high = 8 * (at - high_start) + np.int64(lowest_bit(bits)) - found
            low = np.int64(load_eight_bytes(packed, low_at >> 3)) >> (low_at & 7) & low_mask
            places[np.uint64(found)] = min(high << low_bits | low, last)
            found, low_at, bits = found + 1, low_at + low_bits, bits & bits - np.uint64(1)
    return found


@borrowing_kernel
def _mark(
    packed: Array, start: int, high_start: int, end: int, low_bits: int, count: int, places: Array, is_use: Array
) -> None:
    at, low_mask = high_start, (1 << low_bits) - 1
    passed: Integer = 0
    bits = load_eight_bytes(packed, at)
    for number, place in enumerate(places):
        high = place >> low_bits
        # Pass over each eight bytes whose uses all come earlier, and then over single uses.
        while at < end and passed < count:
            uses = np.int64(bit_count(bits))
            if not uses or 8 * (at - high_start) + 64 - (passed + uses) < high:
                at, passed = at + 8, passed + uses
                bits = load_eight_bytes(packed, min(at, end))
                continue
            its_high = 8 * (at - high_start) + np.int64(lowest_bit(bits)) - passed
            if its_high > high:
                break
            if its_high == high:
                low_at = 8 * start + passed * low_bits
                low = np.int64(load_eight_bytes(packed, low_at >> 3)) >> (low_at & 7) & low_mask
                if low >= place & low_mask:
                    is_use[number] |= low == place & low_mask
                    break
            passed, bits = passed + 1, bits & bits - np.uint64(1)
