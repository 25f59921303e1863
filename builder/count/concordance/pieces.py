"""Makes the stream of pieces, and what each piece is. storage/members/text.py describes the format."""

from typing import NamedTuple

import numpy as np

from wordcompany.builder.count.concordance.text import Stretch, Text
from wordcompany.builder.read.spacing import USUAL_GAPS
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.long_array import LongArray
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.storage.members import Member
from wordcompany.storage.members import text as stored
from wordcompany.storage.members.text import BLOCK_BITS, FIRST_RARE_CODE
from wordcompany.text.string_table import line_spans
from wordcompany.text.tokeniser import FIRST_TOKEN

_BYTES_PER_PIECE = 80  # an estimate, over all the arrays that are made of the pieces
_TAB, _NEWLINE = b"\t\n"


class Census(NamedTuple):
    """A census counts keys. A token's key is the gap after it times the number of types, plus its type."""

    keys: Array
    """These are, in order, every key with a usual gap and the other keys that occur."""
    frequencies: Array
    use_counts: Array
    """This is the number of uses of each row."""
    term_heads: Array
    """This says for each row how far a term's head is from its start."""

    @property
    def length(self) -> int:
        return int(self.frequencies.sum())

    def piece_order(self) -> Array:
        """Return the number of each piece's key."""
        occurring = FIRST_TOKEN + np.flatnonzero(self.frequencies[FIRST_TOKEN:])
        return np.append(np.arange(FIRST_TOKEN), occurring[np.argsort(-self.frequencies[occurring], kind="stable")])


def take_census(text: Text, job: Job) -> Census:
    type_count = len(text.types.words)
    usual, use_counts = np.zeros(USUAL_GAPS * type_count, np.int64), np.zeros(text.row_count, np.int64)
    unusual, counts = np.empty(0, np.int64), np.empty(0, np.int64)
    term_heads = np.zeros(text.row_count, np.uint8)
    for stretch in (each.load() for each in text.stretches):
        found = _count_usual_keys(stretch.ids, stretch.gaps.astype(np.int32), usual)
        unusual, numbers = np.unique(np.append(unusual, found), return_inverse=True)
        counts = np.bincount(numbers, np.append(counts, np.ones(len(found)))).astype(np.int64)
        starts, _, heads, term_rows = stretch.terms.T
        np.add.at(use_counts, term_rows, 1)
        term_heads[term_rows] = heads - starts
    keys, frequencies = np.append(np.arange(len(usual)), unusual), np.append(usual, counts)
    pieces = int(np.count_nonzero(frequencies))
    job.require(pieces * _BYTES_PER_PIECE, f"the spellings of {type_count:,} distinct tokens")
    rows = text.row_of_type[keys % type_count]
    np.add.at(use_counts, rows[rows >= 0], frequencies[rows >= 0])
    return Census(keys, frequencies, use_counts, term_heads)


def piece_members(text: Text, census: Census, job: Job) -> dict[Member, Array | LongArray]:
    order = census.piece_order()
    piece_of_key = np.zeros(len(census.keys), np.int32)
    piece_of_key[order] = np.arange(len(order))
    gaps, types = np.divmod(census.keys[order], len(text.types.words))
    forms, spacings = line_spans(text.types.spellings)[types], line_spans(text.gap_spellings)[gaps]
    spellings, offsets = _spell_pieces(text.types.spellings, forms, text.gap_spellings, spacings)
    return _stream_members(text, census, piece_of_key, job) | {
        stored.SPELLINGS: spellings,
        stored.SPELLING_OFFSETS: narrowed(offsets),
        stored.WORDS: text.types.words[types],
        stored.ROLES: text.types.roles[types],
        stored.STANDINGS: text.types.standings[types],
    }


def narrowed(numbers: Array) -> Array:
    """Return some numbers in the smallest unsigned type that holds them."""
    return numbers.astype(np.min_scalar_type(int(numbers.max(initial=0))))


def _stream_members(text: Text, census: Census, piece_of_key: Array, job: Job) -> dict[Member, Array | LongArray]:
    members = [stored.CODES, stored.RARE_PIECES, *[stored.HEADS, stored.RELATIONS] * text.parsed]
    arrays = {member: LongArray(member.dtype, job.scratch) for member in members}
    rare_counts = np.zeros((census.length >> BLOCK_BITS) + 1, np.int64)
    unusual = census.keys[USUAL_GAPS * len(text.types.words) :]
    for stretch in (each.load() for each in job.progress("Keeping the text", text.stretches, text.stretches)):
        start, gaps = arrays[stored.CODES].shape[0], stretch.gaps.astype(np.int32)
        blocks = _encode(stretch.ids, gaps, unusual, piece_of_key, start, rare_counts)
        for array, block in zip(
            arrays.values(), (*blocks, *(_parse_or_blanks(stretch) if text.parsed else ())), strict=True
        ):
            array.extend(block)
    return {**arrays, stored.RARE_OFFSETS: np.cumsum(rare_counts) - rare_counts}


def _parse_or_blanks(stretch: Stretch) -> tuple[Array, Array]:
    if stretch.heads is None or stretch.relations is None:
        return np.zeros(len(stretch.ids), np.int32), np.zeros(len(stretch.ids), np.uint8)
    return stretch.heads, stretch.relations


@kernel
def _count_usual_keys(ids: Array, gaps: Array, usual: Array) -> Array:
    """Count the keys that have a usual gap, and list the others. A boundary has no gap."""
    type_count, unusual, found = len(usual) // USUAL_GAPS, np.empty(len(ids), np.int64), 0
    for at in range(len(ids)):
        key = gaps[at] * (ids[at] >= FIRST_TOKEN) * type_count + ids[at]
        if key < len(usual):
            usual[np.uint64(key)] += 1
        else:
            unusual[found] = key
            found += 1
    return unusual[:found]


@kernel
def _encode(
    ids: Array, gaps: Array, unusual: Array, piece_of_key: Array, start: int, rare_counts: Array
) -> tuple[Array, Array]:
    """Return the codes of a stretch that starts at some place, and its rare pieces."""
    usual_count = len(piece_of_key) - len(unusual)
    type_count = usual_count // USUAL_GAPS
    codes, pieces, found = np.empty(len(ids), np.uint16), np.empty(len(ids), np.int32), 0
    for at in range(len(ids)):  # a loop of its own, so that many look-ups are under way at once
        key = gaps[at] * (ids[at] >= FIRST_TOKEN) * type_count + ids[at]
        pieces[at] = piece_of_key[np.uint64(key if key < usual_count else usual_count + np.searchsorted(unusual, key))]
    for at in range(len(ids)):
        codes[at] = pieces[at]
        if pieces[at] >= FIRST_RARE_CODE:
            block = start + at >> BLOCK_BITS
            codes[at], pieces[found] = FIRST_RARE_CODE + rare_counts[block], pieces[at]
            rare_counts[block] += 1
            found += 1
    return codes, pieces[:found].copy()


@kernel
def _spell_pieces(types: Array, forms: Array, gaps: Array, spacings: Array) -> tuple[Array, Array]:
    """Return the bytes of each piece's form followed by its spacing, and the offset of each piece in them."""
    spellings = np.empty(np.int64(forms[:, 1].sum() + spacings[:, 1].sum()), np.uint8)
    offsets, size = np.zeros(len(forms) + 1, np.int64), 0
    for piece in range(len(forms)):
        for byte in types[forms[piece, 0] : forms[piece, 0] + forms[piece, 1]]:
            if byte == _TAB:
                break
            spellings[size] = byte
            size += 1
        for byte in gaps[spacings[piece, 0] : spacings[piece, 0] + spacings[piece, 1]]:
            spellings[size] = byte or _NEWLINE
            size += 1
        offsets[piece + 1] = size
    return spellings[:size], offsets
