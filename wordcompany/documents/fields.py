"""A field of the documents: its type, its values in order, its bins, and the documents that meet a condition on it."""

import re
import unicodedata
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal
lazy from difflib import get_close_matches

import numpy as np

from wordcompany.documents import dates
from wordcompany.documents.dates import DAY, MONTH, YEAR, Order
from wordcompany.documents.numbers import DecimalMark, read_number
from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array

FieldType = Literal["text", "number", "date"]
Value = str | int | float | None

_MISSING = frozenset(["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "NaT", "NULL", "null"])
# Among words these may mean something, but not among numbers or dates. They are matched in any case.
_NO_QUANTITY = frozenset(map(str.lower, _MISSING)) | {"none", "unknown", "undated", "n.d.", "n.a.", "?", "-", "–", "."}
_CODE = re.compile(r"[A-Z]{2,5}")
_BAR = re.compile(r"(?<!\\)\|")
_YEARS = {"decade": 10, "century": 100}
_DATE_BINS = {"day": (DAY, 1), "week": (DAY, 7), "month": (MONTH, 1), "quarter": (MONTH, 3), "year": (YEAR, 1)}
_DATE_BINS |= {name: (YEAR, years) for name, years in _YEARS.items()}
_LONGEST_BIN = 9_999  # in years
_BIN_DIGITS = 9  # to which bins are rounded, since 0.3 / 0.1 is a little under 3
# These are judgements, not tuned.
_LISTED_CHOICES, _SHOWN_LENGTH, _COMPARED_CHOICES = 30, 80, 2_000
_READ_AT_ONCE = 20_000


class Field(ABC):
    """The values are numbered in order. If some documents have none, they get the last number."""

    type: ClassVar[FieldType]

    def __init__(self, name: str, keys: Any, of_document: Array) -> None:
        self.name, self.of_document, self._keys = name, of_document, keys
        self._has_missing = bool(of_document.max() == len(keys))

    @cached_property
    def values(self) -> list[Value]:
        return [*self._written(self._keys), *[None] * self._has_missing]

    def meets(self, comparison: str, typed: str) -> Array:
        """Say of each document whether its value compares so with a typed one. A missing value has no order."""
        chosen, typed = np.zeros(len(self._keys) + 1, np.bool_), _tidy(typed)
        if comparison in ("=", "!="):
            for each in self._alternatives(typed):
                chosen[self._equal_to(each)] = True
            chosen ^= comparison == "!="
        else:
            first, last = self._bounds(typed)
            spans = {"<": (0, first), "<=": (0, last), ">": (last, -1), ">=": (first, -1)}
            chosen[slice(*spans[comparison])] = True
        return np.asarray(chosen[self.of_document])

    def choices(self, among: Array | None = None) -> str:
        """List the values, or those of some documents, for an error's message."""
        numbers = np.flatnonzero(np.bincount(self.of_document if among is None else self.of_document[among]))
        has_missing, numbers = numbers[-1] == len(self._keys), numbers[numbers < len(self._keys)]
        if len(numbers) <= _LISTED_CHOICES:
            listed = ", ".join(self._shown(numbers))
        else:
            listed = f"{len(numbers):,} values, {self._outline(numbers)}"
        missing = f"a missing value ({self.name}=)" if has_missing else ""
        return " and ".join(filter(None, [listed, missing]))

    @abstractmethod
    def binned(self, size: str) -> Field:
        """Return the field whose values are the starts of this one's bins."""

    @abstractmethod
    def _written(self, keys: Any) -> Sequence[Value]: ...

    @abstractmethod
    def _bounds(self, typed: str) -> tuple[int, int]:
        """Return how many values lie below a typed one, and how many do not lie above it."""

    def _matching(self, typed: str) -> range:
        return range(*self._bounds(typed))

    def _alternatives(self, typed: str) -> list[str]:
        return [each.replace("\\|", "|").strip() for each in _BAR.split(typed)]

    def _equal_to(self, typed: str) -> slice:
        means_missing = typed.lower() in _NO_QUANTITY
        numbers = range(0) if means_missing and self.type != "text" else self._matching(typed)
        if numbers:
            return slice(numbers.start, numbers.stop)
        if not typed or (means_missing and self._has_missing):
            return slice(-1, None)
        raise self._unknown(typed)

    def _unknown(self, typed: str) -> InvalidQueryError:
        return InvalidQueryError(f"{self.name} has no value {_short(typed)!r}: it has {self.choices()}")

    def _shown(self, numbers: Array) -> list[str]:
        return [_short(str(value)) for value in self._written([self._keys[number] for number in numbers])]

    def _outline(self, numbers: Array) -> str:
        return "from {} to {}".format(*self._shown(numbers[[0, -1]]))


class TextField(Field):
    type = "text"

    def __init__(self, name: str, texts: list[str], of_document: Array, why: str) -> None:
        # NA is North America or Namibia where the other values are such codes too.
        given = [text for text in texts if text not in _MISSING]
        are_codes = all(map(_CODE.fullmatch, given)) and len("NA") in map(len, given)
        missing = _MISSING - {"NA"} if are_codes else _MISSING
        keys = sorted(text for text in dict.fromkeys(texts) if text not in missing)
        numbers = {text: number for number, text in enumerate(keys)}
        super().__init__(name, keys, np.array([numbers.get(text, len(keys)) for text in texts])[of_document])
        self._why = why

    def binned(self, size: str) -> Field:
        raise InvalidQueryError(f"{self.name} is text, which has no bins: {self._why}")

    def _written(self, keys: list[str]) -> list[str]:
        return keys

    def _bounds(self, typed: str) -> tuple[int, int]:
        raise InvalidQueryError(f"{self.name} is text, which takes only = and !=: {self._why}")

    def _matching(self, typed: str) -> range:
        first = bisect_left(self._keys, typed)
        return range(first, first + (self._keys[first : first + 1] == [typed]))

    def _alternatives(self, typed: str) -> list[str]:
        return [typed] if self._matching(typed) else super()._alternatives(typed)

    def _unknown(self, typed: str) -> InvalidQueryError:
        first = max(bisect_left(self._keys, typed) - _COMPARED_CHOICES // 2, 0)
        nearby = {_short(text).lower(): _short(text) for text in self._keys[first : first + _COMPARED_CHOICES]}
        close = " or ".join(repr(nearby[text]) for text in get_close_matches(_short(typed).lower(), nearby))
        error = super()._unknown(typed)
        return InvalidQueryError(f"{error}; did you mean {close}?") if close else error

    def _outline(self, numbers: Array) -> str:
        commonest = np.argsort(-np.bincount(self.of_document)[numbers], kind="stable")[:_LISTED_CHOICES]
        return f"such as {', '.join(self._shown(numbers[np.sort(commonest)]))} (/fields lists more)"


class NumberField(Field):
    type = "number"

    def __init__(self, name: str, numbers: Array, of_document: Array, decimal_mark: DecimalMark = ".") -> None:
        super().__init__(name, *_in_order(numbers, of_document))
        self._decimal_mark = decimal_mark

    def binned(self, size: str) -> Field:
        width = _YEARS.get(size) or read_number(size, ".")
        if not width or width < 10**-_BIN_DIGITS:
            raise InvalidQueryError(f"{self.name} is a number, so give the width of a bin, as in {self.name}/10")
        starts = (np.floor((self._keys / width).round(_BIN_DIGITS)) * width).round(_BIN_DIGITS)
        return NumberField(f"{self.name}/{size}", np.append(starts, np.nan), self.of_document)

    def _written(self, keys: Sequence[float]) -> list[int | float]:
        return [int(number) if number.is_integer() else number for number in np.asarray(keys).tolist()]

    def _bounds(self, typed: str) -> tuple[int, int]:
        readings = {number for mark in (".", self._decimal_mark) if (number := read_number(typed, mark)) is not None}
        if not readings:
            raise InvalidQueryError(f"{_short(typed)!r} is not a number, and {self.name} has {self.choices()}")
        number, *others = [number for number in readings if number in self._keys] or readings
        if others:
            raise InvalidQueryError(f"{typed!r} could be either of two numbers: write 1234, or 1.2340")
        return int(self._keys.searchsorted(number)), int(self._keys.searchsorted(number, "right"))


class DateField(Field):
    type = "date"

    def __init__(self, name: str, keys: Array, of_document: Array, orders: Sequence[Order]) -> None:
        distinct, of_document = _in_order(keys, of_document)
        super().__init__(name, distinct.astype(np.int64), of_document)
        self._orders = orders

    def binned(self, size: str) -> Field:
        precision, length = _DATE_BINS.get(size) or (YEAR, read_number(size, ".") or 0)
        if not 1 <= length <= _LONGEST_BIN or length % 1:
            raise InvalidQueryError(
                f"{self.name} is a date, so its bins are {', '.join(_DATE_BINS)}, or a number of years"
            )
        starts = dates.bin_starts(self._keys, precision, int(length)).astype(float)
        starts[dates.precision_of(self._keys) < precision] = np.nan  # a bare year lies in no one month
        return DateField(f"{self.name}/{size}", np.append(starts, np.nan), self.of_document, self._orders)

    def _written(self, keys: Sequence[int]) -> list[str]:
        return dates.written(np.asarray(keys, np.int64))

    def _bounds(self, typed: str) -> tuple[int, int]:
        key = self._read(typed)
        first, last = self._keys.searchsorted([dates.key_of(dates.seconds_of(key), YEAR), dates.key_after(key)])
        return int(first), int(last)

    def _matching(self, typed: str) -> range:
        """A period holds the dates that lie within it, and not a longer period that starts with it."""
        key = self._read(typed)
        lowest = dates.key_of(dates.seconds_of(key), min(dates.precision_of(key), DAY))
        return range(*self._keys.searchsorted([lowest, dates.key_after(key)]))

    def _read(self, typed: str) -> int:
        readings = {key for order in self._orders if (key := dates.read_date(typed, order)) is not None}
        if len(readings) != 1:
            fault = "could have the day or the month first" if readings else "is not a date"
            raise InvalidQueryError(
                f"{_short(typed)!r} {fault}: write 2021, 2021-03 or 2021-03-04; {self.name} has {self.choices()}"
            )
        return readings.pop()


def typed_field(name: str, texts: list[str], of_document: Array) -> Field:
    """Make a field of the type that all of its texts have. `of_document` gives the number of each document's text."""
    texts = list(map(_tidy, texts))
    is_given = np.array([text.lower() not in _NO_QUANTITY for text in texts])
    given = [text for text, chosen in zip(texts, is_given.tolist(), strict=True) if chosen]
    if not given or name == "file":
        return TextField(name, texts, of_document, "it holds no numbers or dates")
    keys, most_read = np.full(len(texts), np.nan), 0

    # 20210304 is a date, though 2021 is a number.
    if not all(text.isdecimal() and len(text) == len("20210304") for text in given) or not _are_days(given):
        for mark in (".", ","):
            numbers = _read_all(given, read_number, mark)
            if len(numbers) == len(given):
                keys[is_given] = numbers
                return NumberField(name, keys, of_document, mark)
            most_read = max(most_read, len(numbers))

    day_first = _read_all(given, dates.read_date, "day first")
    has_order = any(map(dates.may_have_either_order, given[: len(day_first) + 1]))
    month_first = _read_all(given, dates.read_date, "month first") if has_order else day_first
    readings: dict[Order, list[int]] = {"day first": day_first, "month first": month_first}
    orders = [order for order, found in readings.items() if len(found) == len(given)]
    if len(orders) == 2 and day_first != month_first:
        unclear = next(text for text, one, other in zip(given, day_first, month_first, strict=True) if one != other)
        why = f"no date shows whether {unclear!r} has the day or the month first; write dates as 2021-03-04"
    elif orders:
        keys[is_given] = dates.without_midnights(np.array(readings[orders[0]]))
        return DateField(name, keys, of_document, orders)
    else:
        most_read = max(most_read, len(day_first), len(month_first))
        why = f"{_short(given[most_read])!r} is not a number or a date"
        why += f" in the notation of {_short(given[0])!r}" if most_read else ""
    return TextField(name, texts, of_document, why)


def _are_days(texts: list[str]) -> bool:
    return len(_read_all(texts, dates.read_date, "day first")) == len(texts)


def _read_all[Key](texts: list[str], read: Callable[[str, Any], Key | None], notation: str) -> list[Key]:
    """Read the texts, up to the first that cannot be read."""
    keys: list[Key] = []
    for text in texts:
        if not len(keys) % _READ_AT_ONCE:
            checkpoint()
        if (key := read(text, notation)) is None:
            break
        keys.append(key)
    return keys


def _in_order(keys: Array, of_document: Array) -> tuple[Array, Array]:
    """Return the distinct keys in order, and the number of each document's key. NaN is missing, and comes last."""
    distinct, numbers = np.unique(keys, return_inverse=True)
    return distinct[~np.isnan(distinct)], numbers[of_document]


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def _short(text: str) -> str:
    line = " ".join(text[: 2 * _SHOWN_LENGTH].split())
    return line if len(line) <= _SHOWN_LENGTH else line[:_SHOWN_LENGTH] + "…"
