"""Takes off the marks that come along when a word is copied from a page, a slide or a list."""

import re
import unicodedata
from collections.abc import Iterator

_LIST_MARKER = re.compile(r"\s*(?:[-+>]+|\(?\d{1,3}[.)])\s+")
_SYLLABLE_DOTS = "·‧"
# These may belong to a word, which is another without them: C#, 5%, .NET, -5.
_KEPT_AT_END, _KEPT_AT_START = "#%", "#@.-"
_MARKS_AMONG_SYMBOLS = "`´<>|~→⇒∙−"
_MOST_CLOSING_MARKS = 8  # this bounds the time of a lookup


def without_marks(text: str) -> Iterator[str]:
    """Yield the text with ever fewer of its marks, so that "(U.S.)" is tried as "U.S." before "U.S"."""
    for spaced in dict.fromkeys((text, text.replace("\u200b", " "))):  # a space of no width may part two words
        visible = "".join(each for each in spaced if not _is_inner_mark(each))
        if marker := _LIST_MARKER.match(visible):
            visible = visible[marker.end() :]
        start = next((at for at, each in enumerate(visible) if not _is_mark(each, _KEPT_AT_START)), len(visible))
        rest = visible[start:]
        for _ in range(_MOST_CLOSING_MARKS):
            if rest and rest != text:
                yield rest
            if not rest or not _is_mark(rest[-1], _KEPT_AT_END):
                break
            rest = rest[:-1].rstrip()


def _is_inner_mark(character: str) -> bool:
    """Say whether a character is invisible, or only parts syllables."""
    return unicodedata.category(character) == "Cf" or character in _SYLLABLE_DOTS or "\ufe00" <= character <= "\ufe0f"


def _is_mark(character: str, kept: str) -> bool:
    """Say whether a character is punctuation, a space or a bullet, which may be a private character."""
    category = unicodedata.category(character)
    is_mark = category[0] in "PZ" or category in ("So", "Co", "Cc") or character in _MARKS_AMONG_SYMBOLS
    return is_mark and character not in kept
