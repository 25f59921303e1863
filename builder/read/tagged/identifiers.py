"""Finds the identifiers in annotated input, whose tokens may have cut them into pieces."""

import numpy as np

from wordcompany.builder.read.annotation import FIRST_CLASS_MARK
from wordcompany.builder.read.blocks import Chunk
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.spans import expand_spans
from wordcompany.text.identifiers import find_identifiers, join_identifiers
from wordcompany.text.string_table import StringTable, line_spans, pack_strings, padded, pick_strings, unpack_strings
from wordcompany.text.tokeniser import FIRST_TOKEN, SENTENCE, Tokens
from wordcompany.text.word_classes import WordClass

_JOINING = {"@", "-", "_", "/", "://"}  # where the input records no spacing, these are taken to have none


def read_marking_identifiers(chunk: Chunk) -> Tokens:
    """Read a chunk. The pieces of an identifier become symbols or, where there are no tags, one token."""
    tokens = chunk()
    data, spans = _as_text(tokens)
    identifiers = find_identifiers(data)
    if not len(identifiers):
        return tokens
    if tokens.tagged:
        firsts, lasts = (
            spans.sum(axis=1).searchsorted(identifiers[:, 0], "right"),
            spans[:, 0].searchsorted(identifiers[:, 1]),
        )
        return _as_symbols(tokens, expand_spans(firsts, lasts - firsts))
    spans = spans.astype(np.uint32)
    is_boundary = tokens.ids < FIRST_TOKEN
    spans[is_boundary, 0] = tokens.ids[is_boundary]
    remains, table = join_identifiers(spans, identifiers), StringTable(reserved=FIRST_TOKEN)
    unspaced = None if tokens.unspaced is None else tokens.unspaced[np.roll(remains, -1)]
    moved = np.append(0, np.cumsum(remains))
    elements = tuple(element._replace(place=int(moved[element.place])) for element in tokens.elements)
    return Tokens(table.add(data, spans[remains]), table.lines(), unspaced=unspaced, elements=elements)


def _as_text(tokens: Tokens) -> tuple[Array, Array]:
    """Return the forms as a padded text, and the start and length of each token in it."""
    forms = [spelling.partition("\t")[0] for spelling in unpack_strings(tokens.types)]
    unspaced = tokens.unspaced
    if unspaced is None:
        joins = np.array([form in _JOINING for form in forms])[tokens.ids]
        unspaced = joins | np.roll(joins, -1)
    lines = pack_strings(forms)
    starts, lengths = line_spans(lines).astype(np.int64)[tokens.ids].T
    # A parser may end a sentence inside an identifier, so only the wider boundaries part the text.
    widths = lengths + np.where(tokens.ids < FIRST_TOKEN, tokens.ids != SENTENCE, ~unspaced)
    spaced = np.where(lines == ord("\n"), np.uint8(ord(" ")), lines)
    spaced[:FIRST_TOKEN] = ord("\n")
    return padded(spaced[expand_spans(starts, widths)].data), np.stack([np.cumsum(widths) - widths, lengths], axis=1)


def _as_symbols(tokens: Tokens, places: Array) -> Tokens:
    places = places[tokens.ids[places] >= FIRST_TOKEN]
    distinct, numbers = np.unique(tokens.ids[places], return_inverse=True)
    symbols = (each[:-1] + chr(FIRST_CLASS_MARK + WordClass.SYM) for each in pick_strings(tokens.types, distinct))
    ids = tokens.ids.copy()
    ids[places] = len(line_spans(tokens.types)) + numbers
    return tokens._replace(ids=ids, types=np.append(tokens.types, pack_strings(symbols)))
