"""Describes the table behind word sketches: how links become its cells, and how its cells are scored.

A partner is any word of the corpus: the rows come first, and then the words that have none. A column is
slot * partners + partner, where each plain relation has one slot, and the two others one for each preposition.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array, kernel
from wordcompany.relations.grammar.links import CONJUNCT, MODIFIER, PREPOSITIONAL, TERM_MODIFIER, Contexts
from wordcompany.storage.members.sketch import (
    FROM_PARSE,
    LINK_TOTALS,
    LINKS,
    OTHER_PARTNERS,
    PREPOSITIONS,
    RELATION_ORDER,
)
from wordcompany.storage.model_file import ModelFile

RELATIONS = (
    *("modifiers", "modifies", "objects", "object of", "subjects", "subject of", "and/or", "and/or"),
    *("other dependents", "depends on", "with a preposition", "after a preposition"),
)
"""A relation's number is 2 * link + side, where side 0 is the head's. Both sides of and/or count as the first."""
AND_OR, WITH_PREPOSITION, AFTER_PREPOSITION = 2 * CONJUNCT, 2 * PREPOSITIONAL, 2 * PREPOSITIONAL + 1


class Group(NamedTuple):
    """A word's partners in one relation."""

    relation: str
    total: int
    columns: Array
    counts: Array
    weights: Array


def log_dice(counts: Array, total: float, partner_totals: Array) -> Array:
    """Return logDice, 14 + log2(2 f(w, R, p) / (f(w, R, *) + f(*, R, p))), after Rychlý 2008."""
    return np.asarray(14 + np.log2(2.0 * counts.clip(1) / (partner_totals + float(total) + 1e-9)))


def partner_numbers(rows_of_words: Array, row_count: int) -> Array:
    """Return each word's partner number, from its row or -1. A last entry gives -1 for the word -1."""
    others = row_count + np.cumsum(rows_of_words < 0) - 1
    return np.append(np.where(rows_of_words < 0, others, rows_of_words), -1).astype(np.int32)


class Columns:
    """The numbering of the table's columns."""

    def __init__(self, prepositions: Array, partners: int) -> None:
        self.prepositions, self.partners = prepositions, partners
        self.starts = partners * np.append(
            np.arange(WITH_PREPOSITION), WITH_PREPOSITION + len(prepositions) * np.arange(3)
        )
        """The first column of each of RELATIONS, and then the number of columns."""

    def contexts(self, links: Array, words: Array) -> Contexts:
        """Return both sides of each link, with columns as keys. `words` has each token's partner number, or -1."""
        return Contexts(*_both_sides(links, words, self._slot_of_word, len(self.prepositions)))

    @cached_property
    def _slot_of_word(self) -> Array:
        slots = np.full(self.partners, -1, np.int32)
        slots[self.prepositions] = range(len(self.prepositions))
        return slots


@kernel
def _both_sides(links: Array, words: Array, slot_of_word: Array, prepositions: int) -> Array:
    """Return the four arrays of `Contexts`, with one entry for each side of each link."""
    contexts = np.empty((4, 2 * len(links)), np.int32)
    for link in range(len(links)):
        relation, via = links[link, 0], links[link, 3]
        preposition = slot_of_word[words[via]] if relation == PREPOSITIONAL and words[via] >= 0 else -1
        for side in range(2):
            place, partner = links[link, 1 + side], links[link, 2 - side]
            owner, slot = words[place], AND_OR if relation == CONJUNCT else 2 * relation + side
            if relation == PREPOSITIONAL:
                slot = WITH_PREPOSITION + side * prepositions + preposition if preposition >= 0 else -1
            elif relation == CONJUNCT and words[place] == words[partner]:  # as in "read locks and write locks"
                slot = -1
            elif relation == TERM_MODIFIER:
                owner, slot = -1, -1 if side else 2 * MODIFIER
            column = slot * len(slot_of_word) + words[partner] if slot >= 0 and words[partner] >= 0 else -1
            at = 2 * link + side
            contexts[0, at], contexts[1, at], contexts[2, at], contexts[3, at] = owner, column, place, partner
    return contexts


class SketchTable:
    def __init__(self, file: ModelFile, names: dict[int, str]) -> None:
        self._names, self._rows, self._others = names, file.word_count, file.strings(OTHER_PARTNERS)
        partners = self._rows + len(self._others)
        self.columns = Columns(file.array(PREPOSITIONS, below=partners), partners)
        self.from_parse = bool(file.array(FROM_PARSE)[0])
        self._relation_order = file.array(RELATION_ORDER).tolist()
        self._table = file.stored_table(LINKS, int(self.columns.starts[-1]))
        self._totals = file.unread(LINK_TOTALS, (partners, len(RELATIONS)))

    def groups(self, row: int) -> Iterator[Group]:
        """Yield a row's partners, one relation at a time."""
        columns, counts = self._table.row(row)
        starts = columns.searchsorted(self.columns.starts).tolist()
        totals = self._totals[row].tolist()
        for number in self._relation_order:
            relation, total = RELATIONS[number], totals[number]
            cells = slice(starts[number], starts[number + 1])
            if cells.start < cells.stop:
                mirror = number if number == AND_OR else number ^ 1
                partner_totals = self._totals[columns[cells].astype(np.int64) % self.columns.partners, mirror]
                weights = log_dice(counts[cells], total, np.maximum(partner_totals, counts[cells]))
                yield Group(relation, total, columns[cells], counts[cells], weights)

    def name(self, column: int) -> str:
        """Return a column's partner with any preposition, as in of+gold for pot, and pot+of for gold."""
        slot, partner = divmod(column, self.columns.partners)
        if slot < WITH_PREPOSITION:
            return self._partner_name(partner)
        is_after, number = divmod(slot - WITH_PREPOSITION, len(self.columns.prepositions))
        preposition, word = self._partner_name(self.columns.prepositions[number]), self._partner_name(partner)
        if not preposition:  # the name of the partner already holds it
            return word
        return f"{word}+{preposition}" if is_after else f"{preposition}+{word}"

    def _partner_name(self, partner: int) -> str:
        return self._names[partner] if partner < self._rows else self._others[partner - self._rows]
