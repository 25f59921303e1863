"""What stood between the tokens, so that they can be quoted as they were written."""

import re
from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array, kernel
from wordcompany.text.string_table import StringTable, line_spans, padded, unpack_strings
from wordcompany.text.tokeniser import FIRST_TOKEN, Tokens

NO_GAP, ONE_SPACE = range(2)
USUAL_GAPS = 2
_TAB, _NEWLINE, _SPACE = b"\t\n "
_CLOSING = re.compile(r"[,.;:!?%)\]”…]+|['’](?:s|d|m|ll|re|ve)|n['’]t", re.IGNORECASE)
_OPENING = re.compile(r"[(\[“$£¿¡]")


class Spacing(NamedTuple):
    gaps: Array
    """For each token, the number of what follows it. The last token before a boundary takes the whole gap."""
    spellings: Array
    """The packed text of each gap, with a NUL for a line feed. The usual gaps read as empty."""


def find_spacing(tokens: Tokens, text: bytes | None) -> Spacing:
    """Find the spacing in the text that the tokens came from. Annotated input has no text, but may say where spaces
    were.
    """
    table = StringTable(reserved=USUAL_GAPS)
    if text is None:
        unspaced = _guess_unspaced(tokens) if tokens.unspaced is None else tokens.unspaced
        return Spacing(np.where(unspaced & (tokens.ids >= FIRST_TOKEN), NO_GAP, ONE_SPACE), table.lines())
    data = padded(text)
    gaps, places, spans = _align(data, len(text), tokens.ids, tokens.types, line_spans(tokens.types))
    gaps[places] = table.add(data, spans)
    return Spacing(gaps, table.lines())


def _guess_unspaced(tokens: Tokens) -> Array:
    forms = [spelling.partition("\t")[0] for spelling in unpack_strings(tokens.types)]
    closes, opens = (np.array([bool(marks.fullmatch(form)) for form in forms]) for marks in (_CLOSING, _OPENING))
    return np.asarray(opens[tokens.ids] | np.roll(closes[tokens.ids], -1))


@kernel
def _align(data: Array, size: int, ids: Array, types: Array, type_spans: Array) -> tuple[Array, Array, Array]:
    """Find each token in the text. Return the number of each usual gap, and the places and spans of the other gaps,
    whose line feeds become NUL in `data`.
    """
    gaps = np.zeros(len(ids), np.int32)
    places, spans = np.empty(len(ids), np.int32), np.empty((len(ids), 2), np.uint32)
    unusual_count, previous_token, end = 0, -1, 0
    for place in range(len(ids) + 1):
        start, length = size, 0
        if place < len(ids):
            if ids[place] < FIRST_TOKEN:
                continue
            spelling_start = np.uint64(type_spans[np.uint32(ids[place]), 0])
            start = end + (data[np.uint64(end)] == _SPACE)
            while start < size:
                letter = types[spelling_start + np.uint64(length)]
                if letter in (_NEWLINE, _TAB):
                    break
                if letter == data[np.uint64(start + length)]:
                    length += 1
                else:
                    start, length = start + 1, 0
            if start >= size:  # an annotator has respelled it
                gaps[place] = ONE_SPACE
                continue
        if previous_token >= 0 and start - end == (data[np.uint64(end)] == _SPACE):
            gaps[previous_token] = start - end
        elif previous_token >= 0:
            at = end
            while at < start and data[at]:  # a gap ends with its document
                data[at] *= data[at] != _NEWLINE
                at += 1
            places[unusual_count], spans[unusual_count, 0], spans[unusual_count, 1] = previous_token, end, at - end
            unusual_count += at > end
        previous_token, end = place, start + length
    return gaps, places[:unusual_count], spans[:unusual_count]
