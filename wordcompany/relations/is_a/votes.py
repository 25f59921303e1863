"""The election of a word X's possible hypernyms, by X's own matches and by those of words like it.

A voter gives each of its own hypernyms the share of its matches that name it. The square roots of shares are
summed, so that ten voters who each name Y once outweigh one who names it ten times.
"""

from typing import NamedTuple

import numpy as np

from wordcompany.numeric.hash_slots import find_slot
from wordcompany.numeric.instructions import prefetch
from wordcompany.numeric.kernel import Array, Integer, borrowing_kernel, kernel
from wordcompany.numeric.ranking import admit
from wordcompany.relations.is_a.cosines import Vectors, cosine_of_rows, fetch_vectors
from wordcompany.relations.is_a.tables import PairTable, Tables

# The columns of a tally: the votes of each kind of voter, and then two sums of plain shares.
OWN, NEIGHBOURS, PARTNERS, VIA_HEAD, CHAINED, ALL_SHARES, NEIGHBOUR_SHARES, _COLUMN_COUNT = range(8)

# The numbers below are judgements, not tuned. The fitted weights rest on them, so refit after changing one.
_SAY_OF_KIND = (1.0, 1.0, 1.0, 0.3, 0.5)  # in ALL_SHARES, which chooses the candidates; from OWN to CHAINED
_HEAD_SHARE, _ENDING_SHARE, _NEIGHBOUR_SHARE = 1.0, 0.1, 0.002  # what these words get as candidates themselves
_PARTNER_DOUBT = 0.3  # so that a word's only partner does not get the whole say
_MOST_PARTNERS, _MOST_LIKELIEST = 16, 8
_LEAST_SHARE = 0.004  # of a voter's matches, for a hypernym to get its vote
_MOST_CANDIDATES = 2048

_NOBODY = 0  # the place in a tally that stands for every word that is no candidate
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # an odd number, so that no two rows get the same key


class Voters(NamedTuple):
    """Some words whose hypernyms get votes. Each array has one entry for each of them."""

    rows: Array
    says: Array
    kinds: Array
    """The column of the tally that the word's votes go to."""


class Tally(NamedTuple):
    """The candidates so far, at places from 1 on, with a hash table that finds a row's place."""

    rows: Array
    votes: Array
    size: Array
    """The number of candidates, as an array of one, so that kernels can change it."""
    slot_keys: Array
    slot_places: Array


@kernel
def hold_election(x: Integer, head: Integer, neighbours: Array, endings: Array, tables: Tables) -> tuple[Tally, Voters]:
    """Return the votes for X's hypernyms, and the leaders of the first round with their shares as their says."""
    tally = _empty_tally()
    by_wording = Voters(np.array([x, head]), np.array([1.0, 1.0 * (head != x)]), np.array([OWN, VIA_HEAD]))
    nearest = _neighbour_voters(x, neighbours, tables.vectors)
    partners = _partner_voters(x, tables.coordination, tables.words.partner_scales, tables.vectors)

    tally.votes[_enrol(tally, head), ALL_SHARES] += _HEAD_SHARE
    for ending in endings:
        tally.votes[_enrol(tally, ending), ALL_SHARES] += _ENDING_SHARE
    for at in range(len(nearest.rows)):
        tally.votes[_enrol(tally, nearest.rows[at]), ALL_SHARES] += _NEIGHBOUR_SHARE * (nearest.says[at] > 0)
    for voters in (by_wording, nearest, partners):
        _count_votes(tally, voters, tables.support, tables.words.support_totals)

    # In a second round the likeliest hypernyms vote too: an eagle is a bird, and a bird is an animal.
    likeliest, shares = leading_candidates(tally, x, np.int64(_MOST_LIKELIEST))
    kinds = np.full(_MOST_LIKELIEST, CHAINED)
    _count_votes(tally, Voters(likeliest, np.minimum(shares, 1.0), kinds), tables.support, tables.words.support_totals)
    _clear_votes(tally.votes, np.int64(_NOBODY))
    return tally, Voters(likeliest, shares, kinds)


@borrowing_kernel
def head_of(heads: Array, row: Integer) -> Integer:
    """Return the row of a term's head word. A single word is its own head."""
    return heads[row] if heads[row] >= 0 else row


@kernel
def leading_candidates(tally: Tally, x: Integer, count: Integer) -> tuple[Array, Array]:
    """Return the rows and shares of the best candidates other than X. If there are too few, some shares are 0."""
    shares, leaders, rows, votes = np.zeros(count), np.zeros(count, np.int64), tally.rows, tally.votes
    for place in range(1, tally.size[0] + 1 if count else 0):
        if votes[place, ALL_SHARES] > shares[0] and rows[place] != x:
            admit(shares, leaders, votes[place, ALL_SHARES], rows[place])
    return leaders, shares


@borrowing_kernel
def place_of(tally: Tally, row: Integer) -> Integer:
    """Return the place of a row's votes. A row that is no candidate gets a place that holds none."""
    slot = find_slot(tally.slot_keys, _key_of(row))
    return np.int64(tally.slot_places[slot]) if tally.slot_keys[slot] else _NOBODY


@kernel
def _neighbour_voters(x: Integer, neighbours: Array, vectors: Vectors) -> Voters:
    """Return X's nearest words as voters. A negative row, which pads a short list, gets no say."""
    fetch_vectors(vectors, neighbours)
    says = np.zeros(len(neighbours))
    for at, neighbour in enumerate(neighbours):
        if neighbour >= 0:
            says[at] = _say_by_likeness(vectors, x, neighbour)
    _share_out(says, 1e-9)
    return Voters(np.maximum(neighbours, 0), says, np.full(len(neighbours), NEIGHBOURS))


@kernel
def _partner_voters(x: Integer, coordination: PairTable, partner_scales: Array, vectors: Vectors) -> Voters:
    """Return as voters the words that X is most tellingly listed with."""
    merits, partners = np.zeros(_MOST_PARTNERS), np.zeros(_MOST_PARTNERS, np.int64)
    indptr, listed, counts = coordination
    for cell in range(indptr[x], indptr[x + 1]):
        partner: Integer = np.int64(listed[cell])
        merit = counts[cell] * partner_scales[partner]
        if merit > merits[0]:
            admit(merits, partners, merit, partner)
    fetch_vectors(vectors, partners)
    says = np.zeros(_MOST_PARTNERS)
    for at in range(_MOST_PARTNERS):
        if merits[at]:
            times_listed = merits[at] / partner_scales[partners[at]]
            says[at] = _say_by_likeness(vectors, x, partners[at]) * np.sqrt(times_listed)
    _share_out(says, _PARTNER_DOUBT)
    return Voters(partners, says, np.full(_MOST_PARTNERS, PARTNERS))


@kernel
def _say_by_likeness(vectors: Vectors, x: Integer, voter: Integer) -> float:
    return max(cosine_of_rows(vectors, x, voter), 0.0) ** 2


@borrowing_kernel
def _share_out(says: Array, doubt: float) -> None:
    """Scale the says in place so that they add up to 1, less the part that goes to the doubt."""
    whole = says.sum() + doubt
    for at in range(len(says)):
        says[at] /= whole


@borrowing_kernel
def _count_votes(tally: Tally, voters: Voters, support: PairTable, support_totals: Array) -> None:
    indptr, hypernyms, weights = support
    votes = tally.votes
    for voter in voters.rows:
        prefetch(support_totals, voter)
        prefetch(hypernyms, indptr[voter])
        prefetch(weights, indptr[voter])
    for at, voter in enumerate(voters.rows):
        say, kind, whole = voters.says[at], voters.kinds[at], support_totals[voter] + 1
        for cell in range(indptr[voter], indptr[voter + 1] if say else 0):
            if weights[cell] > _LEAST_SHARE * whole:
                share, place = weights[cell] / whole, _enrol(tally, np.int64(hypernyms[cell]))
                votes[place, kind] += say * np.sqrt(share)
                votes[place, ALL_SHARES] += say * share * _SAY_OF_KIND[kind]
                votes[place, NEIGHBOUR_SHARES] += say * share * (kind == NEIGHBOURS)


@kernel
def _empty_tally() -> Tally:
    return Tally(
        rows=np.empty(_MOST_CANDIDATES, np.int64),
        votes=np.empty((_MOST_CANDIDATES, _COLUMN_COUNT)),
        size=np.zeros(1, np.int64),
        slot_keys=np.zeros(2 * _MOST_CANDIDATES, np.uint64),
        slot_places=np.empty(2 * _MOST_CANDIDATES, np.int16),
    )


@borrowing_kernel
def _enrol(tally: Tally, row: Integer) -> Integer:
    """Return a row's place, and first make it a candidate if it is none. In a full tally, its votes go to nobody."""
    rows, votes, size, slot_keys, slot_places = tally
    key = _key_of(row)
    slot = find_slot(slot_keys, key)
    if not slot_keys[slot] and size[0] < _MOST_CANDIDATES - 1:
        size[0] += 1
        slot_keys[slot], slot_places[slot], rows[size[0]] = key, size[0], row
        _clear_votes(votes, size[0])
    return np.int64(slot_places[slot]) if slot_keys[slot] else _NOBODY


@kernel
def _key_of(row: Integer) -> np.uint64:
    return np.uint64(row + 1) * _SCRAMBLE  # never 0, which marks a free slot


@borrowing_kernel
def _clear_votes(votes: Array, place: Integer) -> None:
    for column in range(_COLUMN_COUNT):
        votes[place, column] = 0
