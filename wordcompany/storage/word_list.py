"""Finds a word's row. A few lookups search the packed words, and only more of them build a dictionary."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from wordcompany.numeric.kernel import Array

_SEARCHES_WORTH_A_TABLE = 30  # a judgement, not tuned; it affects only speed


class RowsByWord(Mapping[str, int]):
    def __init__(self, words: Sequence[str], lines: Array) -> None:
        """Take the words twice: as a list, and as the packed `lines` that the file holds."""
        self._words, self._text, self._searches = words, b"\n" + lines.data, 0

    def get(self, word: str, default: Any = None) -> Any:
        if self._searches >= _SEARCHES_WORTH_A_TABLE or not isinstance(word, str) or "\n" in word:
            return self._table.get(word, default)
        self._searches += 1
        place = self._text.find(f"\n{word}\n".encode(errors="surrogatepass"))
        return default if place < 0 else self._text.count(b"\n", 0, place)

    @cached_property
    def _table(self) -> dict[str, int]:
        self._searches = _SEARCHES_WORTH_A_TABLE
        return dict(zip(self._words, range(len(self._words)), strict=True))

    def __getitem__(self, word: str) -> int:
        return self._table[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)
