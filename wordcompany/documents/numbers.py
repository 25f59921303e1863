"""Reads numbers as people write them, with a decimal point or a decimal comma."""

import re
from typing import Literal

DecimalMark = Literal[".", ","]
_MOST_DIGITS = 15  # a float would lose digits of a longer number, which is more likely a code
_UNITS = "$€£¥%\N{NO-BREAK SPACE} "
_SPACES = " '’\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"


def _notation(decimal: str, thousands: str) -> tuple[re.Pattern[str], dict[int, str | None]]:
    # Groups of two digits are Indian. A leading zero, as in 007, marks a code, and so does 12E4.
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{_SPACES}]\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    whole = rf"0|[1-9]\d{{0,{_MOST_DIGITS - 1}}}|{grouped}|(?=[{decimal}]\d)"
    pattern = rf"[-+−]?(?:{whole})(?:[{decimal}]\d+(?:[eE]\d\d?)?)?(?:[eE][-+]\d\d?)?"
    plain: dict[str, str | None] = {decimal: ".", "−": "-", **dict.fromkeys(thousands + _SPACES)}
    return re.compile(pattern, re.ASCII), {ord(mark): replacement for mark, replacement in plain.items()}


_NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}


def read_number(text: str, decimal_mark: DecimalMark) -> float | None:
    """Return the number that a text stands for, or None if it is not one in this notation."""
    (pattern, plain), text = _NOTATIONS[decimal_mark], text.strip(_UNITS)
    if len(text) > 2 * _MOST_DIGITS or not pattern.fullmatch(text):
        return None
    return float(text if text.isdecimal() else text.translate(plain))
