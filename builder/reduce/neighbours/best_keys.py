"""Keeps the best neighbours that have been found so far for each row.

A row has two lists, one for each kind of neighbour: the candidates, which a search takes in by default, and the other
rows. A list holds keys, best first. A key packs a neighbour and its exact cosine so that a better key is a larger one.

Pairs arrive with a coarse product. Each list has a floor, the least coarse product that could still get into it, and
only the pairs that reach a floor are scored exactly.
"""

from typing import NamedTuple

import numpy as np

from wordcompany.builder.reduce.neighbours.cells import Visit
from wordcompany.builder.reduce.neighbours.coarse import ERROR, UNIT, CoarseVectors, stretches
from wordcompany.numeric.instructions import CACHE_LINE, prefetch
from wordcompany.numeric.kernel import Array, Integer, kernel

LIST_LENGTH = 25  # a judgement, not tuned
OTHER, CANDIDATE = 0, 1
"""The two kinds of row. A row's kind is its `is_candidate` as a number."""

_ROW_BITS = 32
_ROW_MASK = 2**_ROW_BITS - 1
_FINER_BITS = 16  # an exact cosine has this many more bits than a coarse product
_EXACT_UNIT = UNIT << _FINER_BITS
_NO_KEY = -(2**63)  # unpacks to the row -1
_KEYS_PER_CACHE_LINE = CACHE_LINE // 8
_LOWEST_FLOOR = -2 * UNIT
_BELOW_EVERY_FLOOR, _ABOVE_EVERY_PRODUCT = _LOWEST_FLOOR - 1, -_LOWEST_FLOOR - 1
_SAFE_MARGIN = int(6 * ERROR)  # rounding lowers a product by six standard deviations about once in a billion
_PAIRS_AHEAD = 6  # how far ahead rows are prefetched; a judgement, not tuned


class SiftedPairs(NamedTuple):
    """Pairs of rows whose coarse product reaches the floor of at least one of the two."""

    visitors: Array
    members: Array
    products: Array


class _Lists(NamedTuple):
    keys: Array
    """The keys, by kind of neighbour, row and rank."""
    floors: Array
    """The floors, by kind of neighbour and row."""
    kinds: Array
    exact_rows: int


class _Rows(NamedTuple):
    """The rows' dense vectors, and the words of those that are terms."""

    codes: Array
    scales: Array
    term_offsets: Array
    term_words: Array


class BestKeys:
    """The rows before `exact_rows` miss no neighbour that is offered; the others may, at the end of a list."""

    def __init__(
        self, vectors: CoarseVectors, is_candidate: Array, term_words: tuple[Array, Array], exact_rows: int
    ) -> None:
        self._rows = _Rows(vectors.codes, vectors.scales, *term_words)
        self._lists = _Lists(
            keys=np.full((2, len(is_candidate), LIST_LENGTH), _NO_KEY),
            floors=np.full((2, len(is_candidate)), _LOWEST_FLOOR, np.int16),
            kinds=is_candidate.astype(np.uint8),
            exact_rows=exact_rows,
        )

    def sift(self, visit: Visit, products: Array, only_best: int) -> SiftedPairs:
        """Return the pairs of a visit that reach a floor. `products` is by visitor and member, and is overwritten.

        Unless `only_best` is 0, each visitor is paired with just that many members. Floors only rise, and `offer`
        looks at them again, so other threads may sift while one thread offers.
        """
        member_count, padded_count = len(visit.members), products.shape[1]
        products[:, member_count:] = _BELOW_EVERY_FLOOR
        if only_best and member_count > only_best:
            least = np.partition(products.astype(np.int32), -only_best)[:, -only_best].astype(np.int16)
            np.putmask(products, products < least[:, None], _BELOW_EVERY_FLOOR)
        member_floors = np.full((2, padded_count), _ABOVE_EVERY_PRODUCT, np.int16)
        member_floors[:, :member_count] = self._lists.floors[:, visit.members]
        member_kind = self._lists.kinds[visit.members[0]]
        reaches_floor = np.empty(products.shape, np.bool_)
        _mark_reaching(self._lists, visit.visitors, member_kind, member_floors, products, reaches_floor)
        places = np.flatnonzero(reaches_floor)
        visitors, members = np.divmod(places, padded_count)
        return SiftedPairs(visit.visitors[visitors], visit.members[members], products.ravel()[places])

    def offer(self, pairs: SiftedPairs) -> None:
        """Offer each row of each pair to the other's list."""
        _offer_pairs(self._lists, self._rows, pairs)

    def cosines(self, rank: int) -> Array:
        """Return the cosine of each row's neighbour of some rank, counted from 1, by kind of neighbour."""
        return np.asarray(_cosine_in(self._lists.keys[:, :, rank - 1]) / _EXACT_UNIT)

    def among_candidates(self) -> Array:
        """Return each row's nearest candidates, best first and padded with -1."""
        return _neighbours_in(self._lists.keys[CANDIDATE])

    def among_all(self) -> Array:
        """Return each row's nearest rows of either kind, best first and padded with -1."""
        keys, merged = self._lists.keys, []
        for rows in stretches(keys.shape[1]):
            best_first = np.sort(np.hstack([keys[OTHER, rows], keys[CANDIDATE, rows]]))[:, ::-1]
            merged.append(_neighbours_in(best_first[:, :LIST_LENGTH]))
        return np.concatenate(merged)


@kernel
def _pack_key(cosine: Integer, neighbour: Integer) -> Integer:
    """The neighbour's bits are inverted, so that of two equal cosines the earlier row has the larger key."""
    return cosine << _ROW_BITS | _ROW_MASK - np.int64(neighbour)


@kernel
def _cosine_in(key: Integer) -> Integer:
    return key >> _ROW_BITS


def _neighbours_in(keys: Array) -> Array:
    return ~keys.astype(np.int32)


@kernel
def _mark_reaching(
    lists: _Lists, visitors: Array, member_kind: Integer, member_floors: Array, products: Array, reaches_floor: Array
) -> None:
    for index in range(np.uint64(len(visitors))):
        visitor_floor, visitor_kind = lists.floors[member_kind, visitors[index]], lists.kinds[visitors[index]]
        for member in range(np.uint64(products.shape[1])):
            lower_floor = min(visitor_floor, member_floors[visitor_kind, member])
            reaches_floor[index, member] = products[index, member] >= lower_floor


@kernel
def _offer_pairs(lists: _Lists, rows: _Rows, pairs: SiftedPairs) -> None:
    visitors, members, products = pairs
    for pair in range(len(visitors)):
        coming = min(pair + _PAIRS_AHEAD, len(visitors) - 1)
        if visitors[coming] != visitors[coming - 1]:
            _prefetch_row(lists.keys, rows.codes, lists.kinds[members[coming]], visitors[coming])
        visitor, member = np.uint64(visitors[pair]), np.uint64(members[pair])
        cosine = _NO_KEY  # until either row needs it
        for side in range(2):
            row, neighbour = (member, visitor) if side else (visitor, member)
            kind = lists.kinds[neighbour]
            if products[pair] < lists.floors[kind, row] or row == neighbour:
                continue
            if _is_listed(lists.keys, kind, row, neighbour):
                continue
            if _is_word_of(rows, row, neighbour) or _is_word_of(rows, neighbour, row):
                continue
            if cosine == _NO_KEY:
                cosine = _exact_cosine(rows, row, neighbour)
            key = _pack_key(cosine, neighbour)
            if key > lists.keys[kind, row, LIST_LENGTH - 1]:
                _replace_worst(lists.keys, kind, row, key)
                _raise_floors(lists, kind, row)


@kernel
def _prefetch_row(keys: Array, codes: Array, kind: Integer, row: Integer) -> None:
    for column in range(0, codes.shape[1], CACHE_LINE):
        prefetch(codes, row * codes.shape[1] + column)
    for rank in range(0, LIST_LENGTH, _KEYS_PER_CACHE_LINE):
        prefetch(keys, (kind * len(codes) + row) * LIST_LENGTH + rank)


@kernel
def _is_listed(keys: Array, kind: Integer, row: Integer, neighbour: Integer) -> bool:
    is_found, row_bits = False, _pack_key(0, neighbour)
    for rank in range(LIST_LENGTH):  # with no early exit, this compiles to vector instructions
        is_found |= keys[kind, row, rank] & _ROW_MASK == row_bits
    return is_found


@kernel
def _is_word_of(rows: _Rows, word: Integer, term: Integer) -> bool:
    is_found = False
    for at in range(rows.term_offsets[term], rows.term_offsets[np.int64(term) + 1]):
        is_found |= rows.term_words[at] == np.int64(word)
    return is_found


@kernel
def _exact_cosine(rows: _Rows, row: Integer, other: Integer) -> int:
    """Return the cosine of two rows as a whole number, in which 1 is `_EXACT_UNIT`."""
    product = np.int32(0)
    for column in range(np.uint64(rows.codes.shape[1])):
        product = np.int32(product + np.int32(rows.codes[row, column]) * np.int32(rows.codes[other, column]))
    return int(np.float64(rows.scales[row]) * rows.scales[other] * product * _EXACT_UNIT)


@kernel
def _replace_worst(keys: Array, kind: Integer, row: Integer, key: Integer) -> None:
    rank = LIST_LENGTH - 1
    while rank > 0 and keys[kind, row, rank - 1] < key:
        keys[kind, row, rank] = keys[kind, row, rank - 1]
        rank -= 1
    keys[kind, row, rank] = key


@kernel
def _raise_floors(lists: _Lists, kind: Integer, row: Integer) -> None:
    """The other rows matter only where they beat the candidates, so a list of candidates raises both floors."""
    margin = _SAFE_MARGIN if np.int64(row) < lists.exact_rows else 0
    floor = (_cosine_in(lists.keys[kind, row, LIST_LENGTH - 1]) >> _FINER_BITS) - margin
    lists.floors[kind, row] = max(lists.floors[kind, row], floor)
    lists.floors[OTHER, row] = max(lists.floors[OTHER, row], floor)
