"""Declares the corpus's text, which a model holds only if it was built with --examples.

The text is a stream of pieces. A piece is a token in one reading, with the spacing after it. The first pieces are the
boundaries, and the others go by falling frequency. A place is a position in the stream.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.settings import CountSettings
from wordcompany.storage.members.kinds import COLUMNS, ROWS, Member, strings

_UNSIGNED = (np.uint8, np.uint16, np.uint32, np.uint64)

# A code below FIRST_RARE_CODE is a piece. The others count off the rare pieces of their block of the stream.
BLOCK_BITS = 10
FIRST_RARE_CODE = 2**16 - 2**BLOCK_BITS
CODES = Member("text.codes", np.uint16)
RARE_PIECES = Member("text.rare_pieces", np.int32)
RARE_OFFSETS = Member("text.rare_offsets", np.int64)
HEADS = Member("text.heads", np.int32)
RELATIONS = Member("text.relations", np.uint8)


class Standing(IntEnum):
    """A window passes over the tokens below some standing."""

    PUNCTUATION = 0
    STOP_WORD = 1
    CONTENT_WORD = 2


# By piece. Words are numbered as the builder's lexicon has them, so those without a row are among them.
SPELLINGS = Member("text.spellings", np.uint8)
SPELLING_OFFSETS = Member("text.spelling_offsets", _UNSIGNED)
WORDS = Member("text.words", np.int32, least=-1)
ROLES = Member("text.roles", np.uint8, least=0)
STANDINGS = Member("text.standings", np.uint8)
# Only a whole text stores these two. A lemma is in lower case, and may be left empty where it is the piece's form.
LEMMAS = strings("text.lemmas")
CLASSES = Member("text.classes", np.uint8, least=0)

WORD_ROWS = Member("text.word_rows", np.int32, least=-1, below=ROWS)
CONTEXT_WORDS = Member("text.context_words", np.int32, (COLUMNS,), least=0)

TERM_HEADS = Member("text.term_heads", np.uint8, (ROWS,))
USE_COUNTS = Member("text.use_counts", np.int64, (ROWS,), 0, 2**48)
USES = Member("text.uses", np.uint8)
USES_PADDING = 8  # bits are read eight bytes at a time


class UseLayout(NamedTuple):
    """This says where each row's places lie in USES, in Elias-Fano form with bits counted from the lowest.

    The low bits of each place follow each other. Then the nth place sets bit n + (place >> low_bits).
    """

    low_bits: Array
    starts: Array
    """This is the byte at which each row starts, and then the byte at which the last row ends."""
    high_starts: Array

    @classmethod
    def of(cls, use_counts: Array, length: int) -> UseLayout:
        _, exponents = np.frexp(length // use_counts.clip(1))
        low_bits = (exponents.astype(np.int64) - 1).clip(0)
        low_bytes, high_bytes = (use_counts * low_bits + 7) // 8, (use_counts + (length >> low_bits) + 7) // 8
        starts = np.append(0, np.cumsum(low_bytes + high_bytes))
        return cls(low_bits, starts, starts[:-1] + low_bytes)


# In a sample, the uses that were drawn for each row.
DRAWN_PLACES = Member("text.drawn_places", _UNSIGNED, least=0)
DRAWN_OFFSETS = Member("text.drawn_offsets", np.int64)


class MatchMembers:
    """These members say, for each row, where the matches of one kind of pattern are."""

    def __init__(self, name: str) -> None:
        self.offsets = Member(f"text.{name}.offsets", np.int64)
        self.others = Member(f"text.{name}.others", _UNSIGNED, least=0, below=ROWS)
        self.places = Member(f"text.{name}.places", _UNSIGNED, least=0)
        self.distances = Member(f"text.{name}.distances", np.int16)


IS_A_MATCHES = MatchMembers("is_a")
COORDINATION_MATCHES = MatchMembers("coordination")
MATCHES = (IS_A_MATCHES, COORDINATION_MATCHES)

# By document: a record, or a file that has none. A label is JSON: a file's name, or a list of the fields' values.
DOCUMENT_ENDS = Member("text.document_ends", np.int64)
DOCUMENT_FILES = Member("text.document_files", _UNSIGNED)
DOCUMENT_RECORDS = Member("text.document_records", _UNSIGNED)
DOCUMENT_FIELDS = Member("text.document_fields", _UNSIGNED)
LABELS = strings("text.labels")
# The JSON names of the fields, in the order of a label's list. A list may stop short, and "" is a missing value.
FIELD_NAMES = strings("text.field_names")

# By sentence, in annotated text whose sentences have identifiers. A sentence without one has an empty string.
SENTENCE_FIELD = "sent_id"
SENTENCE_ENDS = Member("text.sentence_ends", np.int64)
SENTENCE_IDS = strings("text.sentence_ids")


def kept_fields(settings: CountSettings) -> list[str]:
    """Return what --keep-fields asks for: the names of fields, and perhaps "all"."""
    names = (name.strip() for name in (settings.keep_fields or "").split(","))
    return ["all" if name.lower() == "all" else name for name in names if name]
