"""Finds identifiers: URLs, e-mail addresses, and long strings of digits, or of letters mixed with digits.

They name an account or open a door, and say nothing about language, so a model leaves them out.
"""

import re
from itertools import chain

import numpy as np

from wordcompany.numeric.instructions import load_eight_bytes
from wordcompany.numeric.kernel import Array, Integer, kernel
from wordcompany.numeric.spans import expand_spans
from wordcompany.text.string_table import padded

# All these sizes are judgements, not tuned. A piece is a run of letters and digits, and a switch is a change of kind.
_SHORTEST = 10  # sha256, x86_64 and 123456789 are shorter
_LONG_PIECE = 16  # one digit makes a key of so long a piece
_PIECE_DIGITS, _PIECE_SWITCHES = 5, 3  # a shorter piece needs either of these
_LONG_KEY, _KEY_SWITCHES = 16, 5  # for a key of several short pieces

_NEWLINE, _SPACE, _DOT, _SLASH, _ZERO, _NINE, _AT, _CAPITAL_W, _W = b"\n ./09@Ww"
_EACH_BYTE = 0x0101010101010101
_LETTER = rb"\w\x80-\xbf\xc3-\xdf"  # with the letters of two bytes, and without typographic marks
_OUTSIDE_URL = rb'\x00-\x20<>"`\xc2\xe2-\xff'
_ADDRESS = re.compile(
    rb"""
    (?: (?<![a-z0-9+]) (?: [a-z0-9+]++:// | www\. | mailto: )
      | (?<![\w.-]) (?:[\w-]++\.)+ (?: com|org|net|edu|gov|info|dev|app|local|internal | (?!js|py)[a-z]{2} )
        (?::\d++)? [/?]
    ) [^%(outside)b]* [^%(outside)b.,;:!?)\]']
    | (?<![%(letter)b.+%%'-]) [%(letter)b.+%%'-]++ @ (?= [a-z]{2} | [%(letter)b-]++\.[a-z] )
      [%(letter)b-]++ (?:\.[%(letter)b-]++)*+
    """
    % {b"letter": _LETTER, b"outside": _OUTSIDE_URL},
    re.VERBOSE | re.IGNORECASE,
)
_DIGIT_GROUPS = re.compile(
    rb"""
    (?<!\d) (?: \d{4} (?: %(gap)b \d{4,6} (?!\d) ){2,}+ (?: %(gap)b \d{1,3} (?!\d) )?  # a card or an account
              | \d{3} (?: -\d\d- | %(gap)b \d{3} %(gap)b ) \d{4} (?!\d) )  # a social security or telephone number
    """
    % {b"gap": rb"(?:[ .-]|\xc2\xa0|\xe2\x80[\x89\x90-\x93\xaf])"},
    re.VERBOSE,
)
_YEARS = re.compile(rb"(?:(?:1\d|20)\d\d(?:\D+|$))+\d{0,3}")
_JOINED_PIECES = re.compile(rb"(?<![\w+/-])(?!(?<=\d\.)\d++(?![\w-]))[\w+/-]{%d,}" % _SHORTEST)  # but no decimals
_PIECE = re.compile(rb"[^\W_]{%d,}" % _SHORTEST)
_DIGIT = re.compile(rb"\d")
_SWITCH = re.compile(rb"\d(?=[A-Za-z])|[A-Za-z](?=\d)")
_INNER_CAPITAL = re.compile(rb"[a-z][A-Z]")


def find_identifiers(data: Array) -> Array:
    """Return the start and end of each identifier in `padded` UTF-8, in order of start. They may overlap."""
    # Patterns are slow, so they read only the few stretches that hold a telling character.
    starts, ends = _suspects(data).T
    places = expand_spans(starts, ends - starts + 1)
    lines = data[places]
    lines[np.cumsum(ends - starts + 1) - 1] = _NEWLINE
    text = lines.tobytes()
    matches = chain(
        _ADDRESS.finditer(text),
        (groups for groups in _DIGIT_GROUPS.finditer(text) if not _YEARS.fullmatch(groups[0])),
        (joined for joined in _JOINED_PIECES.finditer(text) if _is_key(joined[0])),
    )
    return np.asarray(places[np.array(sorted(match.span() for match in matches), np.int64).reshape(-1, 2)], np.int64)


def hold_identifiers(lines: Array) -> Array:
    """Say of each packed string whether it holds an identifier."""
    ends = np.flatnonzero(lines == _NEWLINE)
    return np.bincount(ends.searchsorted(find_identifiers(padded(lines.data))[:, 0]), minlength=len(ends)) > 0


def holds_identifier(text: str) -> bool:
    return bool(len(find_identifiers(padded(text.encode(errors="replace")))))


@kernel
def join_identifiers(spans: Array, identifiers: Array) -> Array:
    """Stretch the first token of each identifier over its others, and return which tokens remain.

    `spans` has the start and length of each token. A boundary has no length.
    """
    remains = np.ones(len(spans), np.bool_)
    place = 0
    for number in range(len(identifiers)):
        start, end = identifiers[number, 0], identifiers[number, 1]
        while place < len(spans) and not (
            remains[place] and spans[place, 1] and spans[place, 0] + spans[place, 1] > start
        ):
            place += 1
        for later in range(place + 1, len(spans)):
            if spans[later, 1]:
                if spans[later, 0] >= end:
                    break
                spans[place, 1] = max(spans[place, 1], spans[later, 0] + spans[later, 1] - spans[place, 0])
                remains[later] = False
    return remains


def _is_key(joined: bytes) -> bool:
    """Say whether some pieces, with the dashes, underscores or slashes between them, are a key or a long number."""
    if not _DIGIT.search(joined):
        return False
    for piece in _PIECE.findall(joined):
        digits = len(_DIGIT.findall(piece))
        if digits >= (1 if len(piece) >= _LONG_PIECE else _PIECE_DIGITS):
            return True
        if len(_SWITCH.findall(piece)) >= _PIECE_SWITCHES:
            return True
    switches = len(_SWITCH.findall(joined)) + len(_INNER_CAPITAL.findall(joined))
    return len(joined) >= _LONG_KEY and switches >= _KEY_SWITCHES


@kernel
def _bytes_within(data: Array, at: Integer, least: int, most: int) -> np.uint64:
    """Test eight bytes at once, and set the top bit of each that is in a range of ASCII."""
    eight, each = np.uint64(load_eight_bytes(data, at)), np.uint64(_EACH_BYTE)
    low = eight & each * np.uint64(127)
    is_within = (low + each * np.uint64(128 - least)) & ~(low + each * np.uint64(127 - most))
    return np.uint64(is_within & ~eight & each * np.uint64(128))


@kernel
def _suspects(data: Array) -> Array:
    """Return the start and end of each long stretch between spaces that has a digit, a slash or the end of "www.",
    and of each that has an at sign. A space between digits ends no stretch.
    """
    stretches = np.empty((len(data) // 2, 2), np.int64)
    found = at = 0
    while at < len(data) - 8:
        ends_www = _bytes_within(data, at + 1, _DOT, _DOT) & (
            _bytes_within(data, at, _W, _W) | _bytes_within(data, at, _CAPITAL_W, _CAPITAL_W)
        )
        telling = ends_www | _bytes_within(data, at, _SLASH, _NINE) | _bytes_within(data, at, _AT, _AT)
        if not telling:
            at += 8
            continue
        while not telling & np.uint64(128):
            telling, at = telling >> np.uint64(8), at + 1
        start, has_at = at, False
        while start and data[start - 1] > _SPACE:
            start -= 1
        while data[at] > _SPACE or (
            data[at] == _SPACE and _ZERO <= data[at - 1] <= _NINE and _ZERO <= data[at + 1] <= _NINE
        ):
            has_at |= data[at] == _AT
            at += 1
        if has_at or at - start >= _SHORTEST:
            stretches[found, 0], stretches[found, 1] = start, at
            found += 1
    return stretches[:found]
