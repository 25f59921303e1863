"""Reads how often each lexical pattern joined each pair of words."""

from bisect import bisect_left
from functools import cached_property

import numpy as np

from wordcompany.declaration import Result
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.sparse_rows import SparseRows
from wordcompany.storage.members.patterns import PatternMembers
from wordcompany.storage.model_file import ModelFile


class Match(Result):
    pattern: str
    """Its shortest wording, which stands for its variants too."""
    x: str
    """The word in the pattern's X slot: in an is-a pattern, the narrower one."""
    y: str
    count: int


class PatternCounts:
    """The is-a or the coordination table of a model. It is empty if the model was built without it."""

    def __init__(self, file: ModelFile, stored: PatternMembers, words: dict[int, str]) -> None:
        self.present, self._words = stored in file, words
        self.patterns = file.strings(stored.patterns) if self.present else [""]
        if not self.patterns:
            file.refuse(f"{stored.name} has no patterns")
        self.wordings = list(map(_shortest_wording, self.patterns))
        size = file.word_count
        nothing = SparseRows(np.zeros(size + 1, np.int64), np.empty(0, np.int32), np.empty(0, np.uint32), size)
        self.table = file.table(stored, size * len(self.patterns)) if self.present else nothing

    @cached_property
    def pairs(self) -> SparseRows:
        """Return the matches of all patterns together, for each pair of words."""
        return self.table.merge_columns(len(self.patterns))

    @cached_property
    def as_x(self) -> Array:
        """Return how often each word stands in the X slot."""
        return self.table.sums()

    def matches(self, x: int, y: int) -> list[Match]:
        """Return how often each pattern joined two rows, the commonest pattern first."""
        indptr, columns, counts = self._views
        first, end = y * len(self.patterns), indptr[x + 1]
        cell, found = bisect_left(columns, first, indptr[x], end), []
        while cell < end and columns[cell] < first + len(self.patterns):
            found.append((counts[cell], self.wordings[columns[cell] - first]))
            cell += 1
        found.sort(reverse=True)
        return [Match(pattern=name, x=self._words[x], y=self._words[y], count=count) for count, name in found]

    @cached_property
    def _views(self) -> list[memoryview]:
        """Return views of the table's arrays, which read single cells several times faster than NumPy does."""
        return [array.data for array in self.table.arrays]


def _shortest_wording(pattern: str) -> str:
    items = (item.partition("|")[0].removesuffix("...") for item in pattern.split() if not item.endswith("?"))
    return " ".join(items).replace(" ,", ",").replace(" . g .", ".g.").replace("Y NAME", "the Y X").replace("NAME", "X")
