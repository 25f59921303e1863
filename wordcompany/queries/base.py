"""The parts of a model that every query reads."""

import inspect
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from pydantic import Field

from wordcompany.declaration import Result
from wordcompany.errors import InvalidQueryError
from wordcompany.numeric.kernel import Array
from wordcompany.relations.pattern_counts import PatternCounts
from wordcompany.spaces.base import Space
from wordcompany.spaces.candidates import Candidates, Rows
from wordcompany.spaces.dense import DenseSpace
from wordcompany.spaces.measures import MEASURES
from wordcompany.spaces.sparse import SparseSpace
from wordcompany.storage.members import matrix
from wordcompany.storage.members.patterns import COORDINATION, IS_A
from wordcompany.storage.model_file import ModelFile
from wordcompany.storage.printed_names import ContextNames
from wordcompany.storage.vocabulary import Vocabulary
from wordcompany.text.word_classes import LETTERS

SpaceName = Literal["sparse", "svd", "nmf"]
SpaceChoice = Annotated[SpaceName | None, Field(description="By default the dense space, if the model has one.")]
Among = Annotated[
    Annotated[int, Field(ge=1, lt=2**31)] | Literal["all"] | None,
    Field(
        description="Search the N most frequent words, or all. By default: those seen 50 times, or the top 5,000; "
        "terms must be twice as frequent, and names three times; a content word gets no function words or numbers."
    ),
]
PartOfSpeech = Annotated[
    Literal["n", "v", "a", "r", "p", "c", "x"] | None,
    Field(description="List only words that are most often this part of speech."),
]
if TYPE_CHECKING:
    MeasureName = str
else:
    MeasureName = Annotated[
        Literal[tuple(MEASURES)],
        Field(description="Euclidean is a distance, so lower is closer. Jaccard and Lin take no negative values."),
    ]
# A smaller file is checked whole as it opens. The size is a judgement, not tuned.
_CHECKED_AT_ONCE_BYTES = 4 << 20


class Neighbour(Result):
    word: str
    score: float
    frequency: int


class model_part[Value](cached_property[Value]):
    """A property that reads and checks members of the file when it is first used, or by `ModelBase.check`."""


class ModelBase:
    """Each family of queries extends this, and declares the members that it needs as a `model_part`."""

    def __init__(self, file: ModelFile) -> None:
        self.file = file
        self.settings = file.metadata.settings
        self.vocabulary = Vocabulary(file)
        self.context_rows = file.array(matrix.CONTEXT_ROWS)
        self.context_totals = file.array(matrix.CONTEXT_TOTALS)
        self.context_entropies = file.array(matrix.CONTEXT_ENTROPIES)
        self.total = int(self.context_totals.sum())
        if self.total <= 0 or not self.vocabulary.totals.any():
            file.refuse("it has no counts")
        self.counts = file.stored_table()
        self.weights = self.counts.with_values(file.unread(matrix.WEIGHTS, (self.counts.indptr[-1],)))
        self.candidates = Candidates(self.vocabulary, file)
        self.sparse = SparseSpace(self.weights, file.array(matrix.NORMS), self.candidates)
        self.dense = None if self.settings.reduce == "none" else DenseSpace(file, self.candidates)
        self.default_space: Space = self.dense or self.sparse
        if file.size < _CHECKED_AT_ONCE_BYTES:
            self.check()

    def check(self) -> None:
        """Find now whatever damage a query could come upon later."""
        for name, _ in inspect.getmembers(type(self), lambda member: isinstance(member, model_part)):
            getattr(self, name)
        _ = self.candidates.default, self.candidates.content, self.vocabulary.term_words, self.vocabulary.written
        self.file.check_unread()

    @model_part
    def contexts(self) -> list[str]:
        return self.file.strings(matrix.CONTEXTS, self.file.context_count)

    @cached_property
    def context_names(self) -> ContextNames:
        """The contexts as answers show them."""
        return ContextNames(self.contexts, self.context_rows, self.vocabulary)

    @model_part
    def self_information(self) -> Array:
        return self.file.array(matrix.SELF_INFORMATION)

    @model_part
    def kl_divergence(self) -> Array:
        return self.file.array(matrix.KL_DIVERGENCE)

    @model_part
    def kl_excess(self) -> Array:
        return self.file.array(matrix.KL_EXCESS)

    @model_part
    def is_a(self) -> PatternCounts:
        return PatternCounts(self.file, IS_A, self.vocabulary.names)

    @model_part
    def coordination(self) -> PatternCounts:
        return PatternCounts(self.file, COORDINATION, self.vocabulary.names)

    def space(self, name: str | None) -> Space:
        if name not in (None, "sparse", self.default_space.name):
            raise InvalidQueryError(f"this model has no {name} space: rebuild it with --reduce {name}")
        return self.sparse if name == "sparse" else self.default_space

    def _row_in(self, space: Space, word: str) -> int:
        """Return a word's row, or raise UnknownWordError if it has no vector in the space."""
        row = self.vocabulary.row(word)
        if not space.lengths[row]:
            raise self.vocabulary.no_contexts(word)
        return row

    def _candidates(self, among: Among = None, pos: PartOfSpeech = None) -> Rows:
        """Return the rows that a search may list. A number stands for that many of the first rows."""
        size = self.file.word_count
        if pos is None:
            if among is None:
                return self.candidates.default
            return size if among == "all" else min(among, size)
        if not self.vocabulary.classes.any():
            raise InvalidQueryError("pos needs word classes: build from tagged text, or in a language with a tagger")
        is_of_class = self._letters == pos
        if among is None:
            return np.flatnonzero(is_of_class & self.candidates.is_default)
        return np.flatnonzero(is_of_class)[: None if among == "all" else among]

    def _content_candidates(self, among: Among = None, pos: PartOfSpeech = None) -> Rows:
        """Return the rows that may be listed beside a content word. By default, no function word or number is."""
        if among is None and pos is None:
            return self.candidates.content
        rows = self._candidates(among, pos)
        if isinstance(rows, int) or among is not None or pos in ("p", "c", "x"):
            return rows
        return np.asarray(rows[self.candidates.is_content[rows]])

    def _candidates_near(self, row: int, among: Among = None, pos: PartOfSpeech = None) -> Rows:
        """Return the rows that may be listed as a row's neighbours. A negative row stands for a new content word."""
        if row >= 0 and self.candidates.is_function_word[row]:
            return self._candidates(among, pos)
        return self._content_candidates(among, pos)

    @cached_property
    def _letters(self) -> Array:
        """Each row's part of speech, as `pos` names it."""
        return self.vocabulary.tags if self.vocabulary.tagged else np.array(LETTERS)[self.vocabulary.classes]

    def _named(self, row: int, typed: str = "") -> dict[str, Any]:
        """Return the fields that every `WordResult` has: the row's word and forms, and what else may be meant."""
        return {
            "word": self.vocabulary.names[row],
            "forms": self.vocabulary.merged_forms(row),
            "other_readings": self.vocabulary.other_readings(row, typed),
        }

    def _neighbours(self, rows: Array, scores: Array) -> list[Neighbour]:
        entries = zip(rows.tolist(), scores.tolist(), self.vocabulary.frequencies[rows].tolist(), strict=True)
        return [
            Neighbour(word=self.vocabulary.names[row], score=score, frequency=frequency)
            for row, score, frequency in entries
        ]
