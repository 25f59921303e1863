"""Reads dates as people write them. A time is taken as the writer's clock showed it, whatever its zone.

A date becomes one integer, its key, which orders dates by their start and also says how precise each is.
"""

import re
import unicodedata
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from wordcompany.numeric.kernel import Array

Order = Literal["day first", "month first"]
YEAR, MONTH, DAY, SECOND = range(4)
_UNITS: tuple[Any, ...] = ("Y", "M", "D", "s")  # NumPy's name for each precision
_DAY_SECONDS = 86_400
_EPOCH = datetime(1970, 1, 1)
_MONDAY = np.datetime64("1970-01-05")
_FIRST_SHORT_YEAR = 1930  # as in spreadsheets, 29 is 2029 and 30 is 1930
_REMEMBERED_DAYS = 100_000
_LONGEST_DATE = 80

# In English, German, French, Spanish, Italian, Portuguese and Dutch, without accents.
_MONTHS = (
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_MONTH_NUMBERS = {
    name[:length]: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"  # juin or juillet
}
_ISO_TIME = re.compile(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d)[-+.:\dZ]*", re.ASCII)
_TIME = re.compile(
    r"(?<!\d)(\d\d?):([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?)?(?: ?([ap])\.?m\b\.?)?"
    r"(?: ?[a-z]{1,5}\b)?(?: ?[-+]\d\d(?::?\d\d)?)?(?: \([^()]*\))?",
    re.ASCII,
)
_WEEKDAY = re.compile(r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |[a-z]+\.?, (?=\d\d?\b))")
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th|er|t)\b|\b(?:of|the|at|de|del|den|um)\b|,")
_YEAR_FIRST = re.compile(r"(\d{4})(?:([-/])(\d\d?)(?:\2(\d\d?))?)?|(\d{4})(\.)(\d\d?)\.(\d\d?)", re.ASCII)
_COMPACT = re.compile(r"(1[5-9]\d\d|20\d\d)(\d\d)(\d\d)", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)", re.ASCII)
_EITHER_ORDER = re.compile(r"(?<!\d)\d\d?[-/] ?\d\d?[-/]")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/](\d{4})", re.ASCII)
_NAMED_MONTH = re.compile(r"(?:(\d\d?)[-/. ]*)?([a-z]+)[-/. ]*(?:(\d\d?)[-/. ]+)?(\d{4}|\d\d)", re.ASCII)


def read_date(text: str, order: Order) -> int | None:
    """Return the key of a date, or None if the text is not one. `order` says how to read 3/4/2021."""
    if len(text) > _LONGEST_DATE:
        return None
    if iso := _ISO_TIME.fullmatch(text):  # the usual form where every document has its own time, read quickly
        try:
            since = datetime.fromisoformat(iso[1]) - _EPOCH
        except ValueError:
            return None
        return int(key_of(since.days * _DAY_SECONDS + since.seconds, SECOND))
    text = text.lower()
    if not (time := _TIME.search(text)):
        return _read_day(text, order)
    day = _read_day(f"{text[: time.start()]} {text[time.end() :]}", order)
    hours, minutes, seconds, half = time.groups()
    hour = int(hours) % 12 + 12 * (half == "p") if half else int(hours)
    if day is None or precision_of(day) != DAY or hour > 23:
        return None
    return int(key_of(seconds_of(day) + 3600 * hour + 60 * int(minutes) + int(seconds or 0), SECOND))


def may_have_either_order(text: str) -> bool:
    """Say whether the order of day and month could matter for a text."""
    return bool(_EITHER_ORDER.search(text))


@lru_cache(_REMEMBERED_DAYS)
def _read_day(text: str, order: Order) -> int | None:
    unaccented = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    if not (parts := _year_month_day(" ".join(_FILLER.sub(" ", _WEEKDAY.sub("", unaccented)).split()), order)):
        return None
    year, month, day = parts
    whole_year = int(year) if len(year) == 4 else (int(year) - _FIRST_SHORT_YEAR) % 100 + _FIRST_SHORT_YEAR
    try:
        days = (datetime(whole_year, int(month or 1), int(day or 1)) - _EPOCH).days
    except ValueError:
        return None
    return int(key_of(days * _DAY_SECONDS, DAY if day else MONTH if month else YEAR))


def _year_month_day(text: str, order: Order) -> tuple[str, str | None, str | None] | None:
    if found := _YEAR_FIRST.fullmatch(text):
        return (found[1], found[3], found[4]) if found[1] else (found[5], found[7], found[8])
    if found := _COMPACT.fullmatch(text):
        return found[1], found[2], found[3]
    if found := _MONTH_AND_YEAR.fullmatch(text):
        return found[2], found[1], None
    if found := _YEAR_LAST.fullmatch(text):
        first, mark, second, year = found.groups()
        if mark == "." and len(year) == 2 and len(first + second) < 4:  # 1.2.10 is a version
            return None
        return (year, second, first) if order == "day first" or mark == "." else (year, first, second)
    if (found := _NAMED_MONTH.fullmatch(text)) and found[2] in _MONTH_NUMBERS:
        day_before, name, day_after, year = found.groups()
        if not (day_before and day_after) and (day_before or day_after or len(year) == 4):
            return year, str(_MONTH_NUMBERS[name]), day_before or day_after
    return None


def key_of(seconds: Any, precision: Any) -> Any:
    """Return the key of each date that starts some seconds after 1970 began."""
    return seconds * len(_UNITS) + precision


def seconds_of(keys: Any) -> Any:
    return keys // len(_UNITS)


def precision_of(keys: Any) -> Any:
    return keys % len(_UNITS)


def without_midnights(keys: Array) -> Array:
    """Make days of times that are all midnight, as which spreadsheets and DataFrames write days."""
    if (seconds_of(keys) % _DAY_SECONDS).any():
        return keys
    return np.asarray(key_of(seconds_of(keys), np.minimum(precision_of(keys), DAY)))


def key_after(key: int) -> int:
    """Return the lowest key of any date that starts once this year, month, day or second is over."""
    start = np.datetime64(seconds_of(key), "s").astype(f"M8[{_UNITS[precision_of(key)]}]")
    end = start + np.timedelta64(1, _UNITS[precision_of(key)])
    return int(key_of(end.astype("M8[s]").astype(np.int64), YEAR))


def written(keys: Array) -> list[str]:
    """Write dates as ISO 8601 does, each as precisely as it was given."""
    texts = np.empty(len(keys), object)
    for precision, unit in enumerate(_UNITS):
        chosen = precision_of(keys) == precision
        texts[chosen] = np.datetime_as_string(seconds_of(keys[chosen]).astype("M8[s]"), unit)
    return list(texts)


def bin_starts(keys: Array, precision: int, length: int) -> Array:
    """Return the key of the first day of each date's bin, which is some years, months or days long.

    Bins of days count from a Monday.
    """
    origin = _MONDAY if precision == DAY else np.datetime64("0000", _UNITS[precision])
    steps = seconds_of(keys).astype("M8[s]").astype(origin.dtype) - origin
    starts = origin + (steps.astype(np.int64) // length * length).astype(steps.dtype)
    return np.asarray(key_of(starts.astype("M8[s]").astype(np.int64), DAY))
