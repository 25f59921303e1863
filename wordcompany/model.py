"""The model as one class."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import numpy as np

from wordcompany.errors import QueryError
from wordcompany.queries.antonyms import AntonymQueries
from wordcompany.queries.collocates import CollocateQueries
from wordcompany.queries.content import ContentQueries
from wordcompany.queries.frequency import FrequencyQueries
from wordcompany.queries.inference import InferenceQueries
from wordcompany.queries.key_terms import KeyTermQueries
from wordcompany.queries.ordering import OrderingQueries
from wordcompany.queries.overview import OverviewQueries
from wordcompany.queries.senses import SenseQueries
from wordcompany.queries.shift import WordShiftQueries
from wordcompany.queries.shifts import ShiftQueries
from wordcompany.queries.similarity import SimilarityQueries
from wordcompany.queries.sketch import SketchQueries
from wordcompany.queries.taxonomy.query import TaxonomyQueries
from wordcompany.queries.vectors import VectorQueries
from wordcompany.queries.words import WordQueries
from wordcompany.storage.model_file import ModelFile
from wordcompany.storage.printed_names import RowsByKeyOrName
lazy from wordcompany.numeric.compiling.ahead import compile_ahead


class Model(
    OverviewQueries,
    ShiftQueries,
    WordShiftQueries,
    SenseQueries,
    TaxonomyQueries,
    KeyTermQueries,
    AntonymQueries,
    OrderingQueries,
    InferenceQueries,
    FrequencyQueries,
    CollocateQueries,
    SketchQueries,
    SimilarityQueries,
    VectorQueries,
    ContentQueries,
    WordQueries,
):
    """A model file, mapped into memory. It is read-only, and safe to share between threads."""

    def __init__(self, file: ModelFile) -> None:
        super().__init__(file)
        self._path = Path(file.name).absolute()

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls(ModelFile.open(path))

    def warm_up(self) -> None:
        """Load kernels and lazy tables now, so that a service's first query is as quick as its tenth."""
        self.check()
        compile_ahead("queries")
        usable = np.flatnonzero(self.default_space.lengths * self.vocabulary.totals)
        if not len(usable):
            return
        common, rare = usable[len(usable) // 8], usable[-1]
        first, second = self.index_to_key[common], self.index_to_key[rare]
        for ask in (
            lambda: self.most_similar([first, second], among="all"),
            lambda: self.order_pair(first, second),
            lambda: self.similarity(first, second),
            lambda: self.content(first),
            lambda: self.words(first),
            lambda: self.senses(first),
            lambda: self.sketch(first),
            lambda: self.frequency(first),
            lambda: self.collocates(first, min_count=1),
            lambda: self.antonyms(first),
            lambda: self.examples(first, context=self.contexts[0]),
            lambda: self.examples(first, relation="and/or"),
            lambda: self.search(first),
            lambda: self.search(","),
            lambda: self.content("?"),
        ):
            with suppress(QueryError):
                ask()

    @property
    def index_to_key(self) -> Sequence[str]:
        """Return the key of each row, as exports have it."""
        return self.vocabulary.words

    @property
    def key_to_index(self) -> Mapping[str, int]:
        return RowsByKeyOrName(self.vocabulary.words, self.vocabulary.row_named)

    def __iter__(self) -> Iterator[str]:
        return iter(self.vocabulary.words)

    def __reduce__(self) -> tuple[Any, ...]:
        """A model travels to another process as its path, and is mapped again there."""
        return type(self).load, (self._path,)

    def __len__(self) -> int:
        return len(self.vocabulary.words)

    def __contains__(self, word: str) -> bool:
        row = self.vocabulary.find(word)
        return row >= 0 and bool(self.vocabulary.totals[row])
