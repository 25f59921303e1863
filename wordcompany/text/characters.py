"""Says what each Unicode character does in a text, and the one spelling that its variants share."""

import unicodedata
from functools import cache

import numpy as np

from wordcompany.numeric.kernel import Array

# The order matters: the tokeniser tests ranges of these.
LETTER, MARK, JOINER, APOSTROPHE, SYMBOL, CLOSER, STOP, WIDE_STOP, SPACE, NEWLINE, END_OF_TEXT = range(11)

_BY_CATEGORY = {"L": LETTER, "N": LETTER, "M": MARK, "Z": SPACE, "Cc": SPACE, "Cf": SPACE, "Pe": CLOSER, "Pf": CLOSER}
_GERESH, _GERSHAYIM, _ARMENIAN_TONES = "\u05f3", "\u05f4", "\u055b\u055c\u055e"
_BY_CHARACTER = {
    MARK: "\u00ad\u200c\u200d\u2060" + _ARMENIAN_TONES,  # soft hyphen and joiners sit inside words
    JOINER: "-_\u2010\u2011" + _GERSHAYIM,
    APOSTROPHE: "'’ʼ" + _GERESH,
    CLOSER: '"',
    STOP: ".!?…؟।॥",
    WIDE_STOP: "。！？",
    NEWLINE: "\n\r\v\f\x85\u2028\u2029",
    END_OF_TEXT: "\0",
}
_VARIANTS = {"’": "'", "ʼ": "'", "\u2010": "-", "\u2011": "-", "\u00ad": "", "\u2060": ""}
_VARIANTS |= {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_VARIANTS |= {_GERESH: "'", _GERSHAYIM: '"', "ŀ": "l·", "Ŀ": "L·", **dict.fromkeys(_ARMENIAN_TONES, "")}
_DOTLESS_I = ("tr", "az")


@cache
def character_roles() -> Array:
    """Return the role of every code point."""
    roles = np.full(0x110000, SYMBOL, np.uint8)
    for first, last in ((0, 0x20000), (0xE0000, 0xE0200)):
        categories = list(map(unicodedata.category, map(chr, range(first, last))))
        role = {name: _BY_CATEGORY.get(name, _BY_CATEGORY.get(name[0], SYMBOL)) for name in set(categories)}
        roles[first:last] = list(map(role.__getitem__, categories))
    roles[0x20000:0x40000] = LETTER  # the planes of ideographs
    for special, characters in _BY_CHARACTER.items():
        roles[[ord(character) for character in characters]] = special
    return roles


def normalise(text: str, fold_case: bool, language: str = "") -> str:
    """Return text in NFC, with plain apostrophes and hyphens. Lines stay lines, so many words can go at once."""
    if fold_case and language in _DOTLESS_I:
        text = unicodedata.normalize("NFC", text).replace("I", "ı")
    if text.isascii():
        return text.lower() if fold_case else text
    for variant, plain in _VARIANTS.items():
        text = text.replace(variant, plain)
    if fold_case:
        text = unicodedata.normalize("NFC", text).replace("İ", "i").lower()
    return unicodedata.normalize("NFC", text)


def recase(form: str, lemma: str) -> str:
    """Give a lower-case lemma the capitals of one of its written forms: PCBs makes pcb into PCB."""
    if form.lower() == lemma:
        return form
    shared_letters = _shared_start(form.lower(), lemma)
    return form[:shared_letters] + lemma[shared_letters:] if shared_letters else lemma.capitalize()


def _shared_start(first: str, second: str) -> int:
    """Count the letters with which both words begin."""
    differing = (place for place, (ours, theirs) in enumerate(zip(first, second, strict=False)) if ours != theirs)
    return next(differing, min(len(first), len(second)))
