"""What a typed word or phrase stands for in a space, alone or in a batch."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from wordcompany import limits
from wordcompany.declaration import Batch, Result
from wordcompany.errors import UnknownWordError
from wordcompany.interruption import checkpoint
from wordcompany.queries.base import ModelBase
from wordcompany.spaces.base import Space
from wordcompany.storage.members.words import STOP_WORD

Fields = dict[str, Any]
"""The fields of a result, as plain data. Validating many at once is quicker than making each result by itself."""
_ITEMS_AT_ONCE = 64


class Wording(NamedTuple):
    """A row or, for a phrase that has none, the rows that are added up in its place."""

    name: str
    rows: list[int]
    is_composed: bool = False


class WordingQueries(ModelBase):
    def _wording(self, space: Space, typed: str) -> Wording:
        if " " in typed and self.vocabulary.find(typed) < 0 and (parts := self._parts_of(space, typed.split())):
            self.vocabulary.refuse_mistyped_term(typed)
            return Wording(" ".join(typed.split()), parts, is_composed=True)
        row = self._row_in(space, typed)
        return Wording(self.vocabulary.names[row], [row])

    def _parts_of(self, space: Space, words: list[str]) -> list[int]:
        """Return the rows of a phrase's longest terms and other content words, or none if a word is unknown."""
        checkpoint()
        rows: list[int] = []
        while 0 < len(words) <= limits.MAX_PHRASE_WORDS:
            for start in range(len(words)):
                if (row := self.vocabulary.find(" ".join(words[start:]))) >= 0:
                    break
            if row < 0 and row != STOP_WORD:
                return []
            if row >= 0 and space.lengths[row] and not self.candidates.is_stop_word[row]:
                rows.insert(0, row)
            words = words[:start]
        return rows

    def _composed_of(self, wordings: Sequence[Wording]) -> list[str] | None:
        return [self.vocabulary.names[row] for each in wordings if each.is_composed for row in each.rows] or None


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause the garbage collector. Answers hold no cycles, and a search for some takes as long as making them."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


@_collector_paused()
def answer_in_groups[Item, Known, Answer: Result](
    batch: type[Batch[Answer]],
    items: Sequence[Item],
    look_up: Callable[[Item], Known],
    answer: Callable[[list[Known]], list[Fields]],
) -> Batch[Answer]:
    """Look up each item, and answer the known ones a group at a time. An unknown word fails its own item only."""
    whole = batch(results=[])
    for first in range(0, len(items), _ITEMS_AT_ONCE):
        checkpoint()
        results: list[Fields] = []
        known = {}
        for place, item in enumerate(items[first : first + _ITEMS_AT_ONCE]):
            try:
                known[place] = look_up(item)
                results.append({})
            except UnknownWordError as error:
                results.append({"error": error.problem()})
        for place, fields in zip(known, answer(list(known.values())), strict=True):
            results[place]["result"] = fields
        whole.results += batch.model_validate({"results": results}).results
    return whole
