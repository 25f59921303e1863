"""Format version 1 kept each word's first sentences as tokens, with no spacing, no sources and no index.

They become a sample of text whose drawn uses are the old places. Punctuation decides the spacing.
"""

import re

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import Member, text
from wordcompany.storage.members.text import BLOCK_BITS, FIRST_RARE_CODE, USES_PADDING, UseLayout
from wordcompany.text.tokeniser import FIRST_TOKEN, SENTENCE
lazy from wordcompany.storage.model_file import ModelFile

OLD_PLACES = Member("examples.places", np.int64, least=0, retired=True)
_OLD_OFFSETS = Member("examples.offsets", np.int64, retired=True)
_OLD_TYPES = Member("examples.types", np.uint8, retired=True)  # an empty type ends a sentence
_OLD_TOKENS = Member("examples.tokens", np.int32, least=0, retired=True)

MEMBERS = (
    *(text.CODES, text.RARE_PIECES, text.RARE_OFFSETS, text.SPELLINGS, text.SPELLING_OFFSETS),
    *(text.WORDS, text.STANDINGS, text.WORD_ROWS, text.USE_COUNTS, text.USES, text.DRAWN_PLACES, text.DRAWN_OFFSETS),
)

_NO_SPACE_BEFORE = re.compile(r"[,.;:!?%)\]”]|['’]s\b|n't\b")
_NO_SPACE_AFTER = ("(", "[", "“", "$")


def convert_sentences(file: ModelFile) -> dict[Member, Array]:
    """Return today's members for the sentences, in which each word has the same lines as before."""
    types = file.strings(_OLD_TYPES)
    tokens = file.array(_OLD_TOKENS, below=len(types))
    places = file.array(OLD_PLACES, below=len(tokens))
    # After the boundaries, each type has two pieces: one with no space after it, and one with a space.
    spellings = [b""] * FIRST_TOKEN + [(form + space).encode() for form in types for space in ("", " ")]
    pieces = _pieces(types, tokens)
    return {
        **_encoded(pieces),
        **_empty_index(file.word_count, len(spellings), len(pieces)),
        text.SPELLINGS: np.frombuffer(b"".join(spellings), np.uint8),
        text.SPELLING_OFFSETS: np.cumsum([0, *map(len, spellings)], dtype=np.uint64),
        text.DRAWN_PLACES: places.astype(np.uint64),
        text.DRAWN_OFFSETS: file.offsets(_OLD_OFFSETS, file.word_count, len(places)),
    }


def _pieces(types: list[str], tokens: Array) -> Array:
    """Return the piece of each token, and one more boundary, so that the stream is never empty."""
    is_boundary = np.array([not form for form in types], np.bool_)[tokens]
    joins_previous = np.array([bool(_NO_SPACE_BEFORE.match(form)) for form in types], np.bool_)[tokens]
    has_space = ~np.array([form.endswith(_NO_SPACE_AFTER) for form in types], np.bool_)[tokens]
    has_space[:-1] &= ~joins_previous[1:]
    return np.append(np.where(is_boundary, SENTENCE, FIRST_TOKEN + 2 * tokens + has_space), SENTENCE)


def _encoded(pieces: Array) -> dict[Member, Array]:
    """Return the stream in two bytes a token, as members/text.py describes it."""
    rare_places = np.flatnonzero(pieces >= FIRST_RARE_CODE)
    rare_offsets = rare_places.searchsorted(np.arange(0, len(pieces) + 1, 1 << BLOCK_BITS))
    codes = pieces.astype(np.uint16)
    codes[rare_places] = FIRST_RARE_CODE + np.arange(len(rare_places)) - rare_offsets[rare_places >> BLOCK_BITS]
    return {text.CODES: codes, text.RARE_PIECES: pieces[rare_places].astype(np.int32), text.RARE_OFFSETS: rare_offsets}


def _empty_index(row_count: int, piece_count: int, length: int) -> dict[Member, Array]:
    """Return an index that lists no use, because the old members do not say which word each token was counted as."""
    use_counts = np.zeros(row_count, np.int64)
    return {
        text.WORDS: np.full(piece_count, -1, np.int32),
        text.STANDINGS: np.zeros(piece_count, np.uint8),
        text.WORD_ROWS: np.empty(0, np.int32),
        text.USE_COUNTS: use_counts,
        text.USES: np.zeros(UseLayout.of(use_counts, length).starts[-1] + USES_PADDING, np.uint8),
    }
