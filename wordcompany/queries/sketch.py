"""Lists a word's typical partners, by grammatical relation (Kilgarriff and others 2004)."""

from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np

from wordcompany.declaration import Result, ResultCount, Word, WordResult, query
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import best
from wordcompany.queries.base import ModelBase, model_part
from wordcompany.queries.vectors import WeightedContext
from wordcompany.relations.sketches import Group, SketchTable, log_dice
from wordcompany.storage.members.dense import NEAR, NEAR_WINDOW
from wordcompany.storage.members.sketch import LINKS
from wordcompany.storage.stored_table import StoredTable

_ONLY_ADJACENCY = (
    "This model has no grammatical relations, so at most the commonest words appear before and after. "
    "A default build of English, German, French or Spanish text, or of a parsed corpus, has them for all words."
)
# These decide only when a query counts as slow. They are judgements, not tuned.
_QUICK_CELLS = 20_000
_CELLS_PER_LISTED = 100  # as many can be ranked in the time that one is listed


class Relation(Result):
    expands = True
    relation: str
    count: int
    contexts: list[WeightedContext]
    """The weight is logDice (Rychlý 2008): at most 14, and one more means twice as typical."""


class Sketch(WordResult):
    score: Literal["logDice"] = "logDice"
    """The measure that the weights are in."""
    parsed: bool
    relations_from: Literal["parse", "word classes", "adjacency"]
    relations: list[Relation]
    totals: dict[str, int]
    """How many partners there are to list, in each relation."""
    note: str | None = None


class SketchQueries(ModelBase):
    @query("GET", "/sketch", {"word": "beer"}, topic="usage", cost="lookup")
    def sketch(self, word: Word, top: ResultCount = 10) -> Sketch:
        """A word's best partners by logDice, grouped by relation: modifiers, object of, and/or and so on."""
        row, table = self.vocabulary.row(word), self.sketch_table
        parsed = table is not None and table.from_parse
        found, name_of = self.sketch_groups(row)
        groups = [group for group in found if len(group.columns)]
        return Sketch(
            **self._named(row, word),
            parsed=parsed,
            relations_from="parse" if parsed else "word classes" if table else "adjacency",
            relations=_ranked_relations(groups, name_of, top),
            totals={group.relation: len(group.columns) for group in groups},
            note=None if table else _ONLY_ADJACENCY,
        )

    def sketch_groups(self, row: int) -> tuple[Iterator[Group], Callable[[int], str]]:
        """Return a word's partners in each relation, and a function that names their columns."""
        if self.sketch_table:
            return self.sketch_table.groups(row), self.sketch_table.name
        return self._adjacent_groups(row), self.vocabulary.names.__getitem__

    @model_part
    def sketch_table(self) -> SketchTable | None:
        return SketchTable(self.file, self.vocabulary.names) if LINKS in self.file else None

    @model_part
    def _near_table(self) -> StoredTable | None:
        if NEAR not in self.file:
            return None
        near = self.file.stored_table(NEAR)
        if near.width > 2 * NEAR_WINDOW * self.file.word_count:
            self.file.refuse("near.shape does not fit the vocabulary")
        return near

    def _adjacent_groups(self, row: int) -> Iterator[Group]:
        frequencies = self.vocabulary.frequencies
        if self._near_table:
            columns, counts = self._near_table.row(row)
            partners, slots = np.divmod(columns, 2 * NEAR_WINDOW)
            for relation, slot in (("word before", 0), ("word after", NEAR_WINDOW)):
                is_in_slot = slots == slot
                yield _whole_group(relation, partners[is_in_slot], counts[is_in_slot], frequencies)
        yield _whole_group("and/or", *self.coordination.pairs.row(row), frequencies)


def _whole_group(relation: str, columns: Array, counts: Array, column_totals: Array) -> Group:
    total = int(counts.sum())
    return Group(relation, total, columns, counts, log_dice(counts, total, column_totals[columns]))


def _ranked_relations(groups: list[Group], name_of: Callable[[int], str], top: int) -> list[Relation]:
    """Return each relation with its `top` partners, the commonest relation first."""
    relations = []
    for relation, total, columns, counts, weights in groups:
        if len(columns) + _CELLS_PER_LISTED * top > _QUICK_CELLS:
            checkpoint()
        listed = best(weights, top)
        cells = zip(columns[listed].tolist(), weights[listed].tolist(), counts[listed].tolist(), strict=True)
        contexts = [WeightedContext(context=name_of(column), weight=weight, count=n) for column, weight, n in cells]
        relations.append(Relation(relation=relation, count=total, contexts=contexts))
    return sorted(relations, key=lambda relation: -relation.count)
