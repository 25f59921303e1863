"""Reads the form of each piece of the kept text, without the spacing that is stored after it."""

import numpy as np

from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array, Integer, kernel
from wordcompany.storage.members import text as stored
from wordcompany.text.characters import normalise
lazy from wordcompany.storage.model_file import ModelFile

_WIDE_SPACES = "\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200C)))
_LONGEST_FORM = 1_024  # in bytes: no word is as long, but embedded data may be
_BYTES_AT_ONCE = 1 << 18  # a query can be interrupted between batches; a judgement, not tuned
_TAB, _NEWLINE, _SPACE = b"\t\n "


def written_forms(file: ModelFile) -> Array:
    """Return the forms as packed strings. A boundary's is empty."""
    checkpoint()
    spellings = file.array(stored.SPELLINGS)
    offsets = file.offsets(stored.SPELLING_OFFSETS, len(file.array(stored.STANDINGS)), len(spellings))
    wide_spaces = np.array([int.from_bytes(each.encode(), "little") for each in _WIDE_SPACES])
    return _without_spacing(spellings, offsets.astype(np.int64), wide_spaces)


def normalised_lines(lines: Array, fold_case: bool, language: str) -> Array:
    """Return packed strings in their normal forms."""
    text, parts, start = lines.tobytes(), [], 0
    while start < len(text):
        checkpoint()
        end = text.find(b"\n", start + _BYTES_AT_ONCE) + 1 or len(text)
        parts.append(normalise(text[start:end].decode(errors="replace"), fold_case, language).encode())
        start = end
    return np.frombuffer(b"".join(parts), np.uint8)


@kernel
def _without_spacing(spellings: Array, offsets: Array, wide_spaces: Array) -> Array:
    lines, size = np.empty(len(spellings) + len(offsets), np.uint8), 0
    for piece in range(len(offsets) - 1):
        start = end = offsets[piece]
        while end < min(offsets[piece + 1], start + _LONGEST_FORM) and spellings[end] not in (_TAB, _NEWLINE):
            end += 1
        while end > start:
            # The last character's bytes are read backward, into one number.
            at = end - 1
            character: Integer = np.int64(spellings[at])
            while at > start and spellings[at] & 0xC0 == 0x80:
                at -= 1
                character = character << 8 | spellings[at]
            if character > _SPACE and (character < 0x80 or character not in wide_spaces):
                break
            end = at
        for at in range(start, end):
            lines[size + at - start] = spellings[at]
        size += end - start + 1
        lines[size - 1] = _NEWLINE
    return lines[:size]
