"""A greedy tagger: one hidden layer over five tokens, the two classes before and the state of the clause.

A token adds to the hidden layer the weights of its features, which differ with its place in the window. They are
summed once for each distinct token, so a use of a token costs six additions of rows and one small product.
All weights are integers, so every processor gives the same classes.
"""

from typing import Any, NamedTuple

import numpy as np

from wordcompany.numeric.hash_slots import find_slot, first_slot, table_size
from wordcompany.numeric.instructions import HIDDEN, LANES, add_row, best_lane, prefetch
from wordcompany.numeric.kernel import Array, Integer, kernel
from wordcompany.text.tokeniser import FIRST_TOKEN
from wordcompany.text.word_classes import WordClass

CLASSES = len(WordClass)
PLACES = 5
"""The places of a window are, in order: the token itself, one before, two before, one after and two after."""
MARGIN = 8
"""Kernels want this many boundaries at each end of the ids, so that they can look ahead unchecked."""

NO_VERB, AFTER_AUXILIARY, AFTER_VERB, SUBORDINATE, COORDINATE = range(5)
CLAUSE_STATES = COORDINATE + 1
NEXT_STATE = np.repeat(np.arange(CLAUSE_STATES, dtype=np.uint8)[:, None], CLASSES, axis=1)
"""The state that follows each state and class. It tells what the window cannot: whether the clause lacks its verb."""
NEXT_STATE[:, WordClass.AUX] = AFTER_AUXILIARY
NEXT_STATE[:, WordClass.VERB] = NEXT_STATE[AFTER_AUXILIARY, WordClass.PARTICIPLE] = AFTER_VERB
NEXT_STATE[:, WordClass.SCONJ] = SUBORDINATE
NEXT_STATE[[AFTER_AUXILIARY, AFTER_VERB], WordClass.CCONJ] = COORDINATE


class Weights(NamedTuple):
    keys: Array
    """The key of each feature. The first ones are wide: they have a row for every place, not just for the first."""
    settled: Array
    """For each wide feature that is a form such as "the", the one class that it has in lower case; else NONE."""
    rows: Array
    history: Array
    """Weights indexed by whether the sentence has had a capital, the state of the clause, and the last two classes."""
    output: Array
    """The weights from the hidden layer to each class."""


@kernel
def index_keys(keys: Array) -> Array:
    """Return a hash table of rows (key, number), in which a free slot has the key 0."""
    slots = np.zeros((table_size(2 * len(keys)), 2), np.uint64)
    for number in range(len(keys)):
        slot = find_slot(slots[:, 0], keys[number])
        slots[slot, 0], slots[slot, 1] = keys[number], number
    return slots


@kernel
def find_rows(keys: Array, slots: Array, wide: int) -> Array:
    """Return the first row of weights of each key, or -1 for an unknown key."""
    first_rows = np.empty(keys.shape, np.int32)
    slot_keys = slots[:, 0]
    for index in range(keys.shape[0]):
        for feature in range(keys.shape[1]):
            prefetch(slots, 2 * np.int64(first_slot(slot_keys, keys[min(index + 2, len(keys) - 1), feature])))
            slot = find_slot(slot_keys, keys[index, feature])
            number: Integer = np.int64(slots[slot, 1])
            first_rows[index, feature] = number + (PLACES - 1) * min(number, wide) if slots[slot, 0] else -1
    return first_rows


@kernel
def window(two_before: Integer, before: Integer, token: Integer, after: Integer, two_after: Integer) -> Any:
    """Return the ids in the order of the places. A boundary stands for all that lies beyond it."""
    two_before = before if before < FIRST_TOKEN else two_before
    two_after = after if after < FIRST_TOKEN else two_after
    return token, before, two_before, after, two_after


@kernel
def sum_rows(first_rows: Array, rows: Array, wide: int) -> Array:
    """Return what each distinct token adds to the hidden layer from each place."""
    sums = np.zeros((len(first_rows), PLACES, HIDDEN), np.int16)
    for index in range(len(first_rows)):
        for feature in range(first_rows.shape[1]):
            prefetch(rows, first_rows[min(index + 2, len(first_rows) - 1), feature] * HIDDEN)
            row = first_rows[index, feature]
            if row >= 0:
                for place in range(PLACES if row < PLACES * wide else 1):
                    add_row(sums, (index * PLACES + place) * HIDDEN, rows, (row + place) * HIDDEN)
    return sums


def settled_classes(form_rows: Array, settled: Array) -> Array:
    """Return the settled class of each form, given the form's first row of weights."""
    numbers = np.clip(form_rows // PLACES, -1, len(settled))
    return np.asarray(np.append(settled, np.uint8(WordClass.NONE))[numbers])


def in_lanes(output: Array) -> Array:
    """Lay out the output weights for `best_lane`. Lane 0 is the first real class; spare lanes repeat the last."""
    lanes = output[np.minimum(np.arange(1, LANES + 1), CLASSES - 1)]
    return np.ascontiguousarray(lanes.reshape(LANES, HIDDEN // 2, 2).swapaxes(0, 1))


@kernel
def choose_classes(ids: Array, settled: Array, has_capital: Array, sums: Array, history: Array, lanes: Array) -> Array:
    classes = np.zeros(len(ids), np.uint8)
    hidden = np.empty(HIDDEN, np.int16)
    cased = state = last = before_last = 0
    for at in range(MARGIN, len(ids) - MARGIN):
        for place in range(PLACES):
            prefetch(sums, (np.int64(ids[at + MARGIN]) * PLACES + place) * HIDDEN)
        if ids[at] < FIRST_TOKEN:
            cased = state = last = before_last = 0
            continue
        cased |= has_capital[ids[at]]
        chosen: Integer = np.int64(settled[ids[at]])
        if not chosen:
            for unit in range(HIDDEN):
                hidden[unit] = 0
            numbers = window(ids[at - 2], ids[at - 1], ids[at], ids[at + 1], ids[at + 2])
            for place in range(PLACES):
                add_row(hidden, 0, sums, (np.int64(numbers[place]) * PLACES + place) * HIDDEN)
            past = ((cased * CLAUSE_STATES + state) * CLASSES + before_last) * CLASSES + last
            add_row(hidden, 0, history, past * HIDDEN)
            chosen = min(1 + best_lane(hidden, lanes), CLASSES - 1)
        classes[at] = chosen
        state, before_last, last = NEXT_STATE[state, chosen], last, chosen
    return classes[MARGIN:-MARGIN]
