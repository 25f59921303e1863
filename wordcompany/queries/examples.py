"""Lists the lines of text behind a count, for models that were built to keep some."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import product
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from wordcompany import limits
from wordcompany.concordance.hits import NO_HITS, USUAL_PAGE, Hits
from wordcompany.concordance.quotation import Quoter
from wordcompany.concordance.search import Search
from wordcompany.declaration import Result, ResultCount, Word, WordResult, query
from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import checkpoint
from wordcompany.queries.base import model_part
from wordcompany.queries.documents import DocumentQueries, Where
from wordcompany.queries.sketch import SketchQueries
from wordcompany.queries.words import Offset
from wordcompany.relations.sketches import AFTER_PREPOSITION, RELATIONS, WITH_PREPOSITION, Group
from wordcompany.storage.members.text import COORDINATION_MATCHES, IS_A_MATCHES
from wordcompany.storage.members.words import NEVER_SEEN

Holding = Literal["all", "sample", "none"]
_ContextName = Annotated[str, Field(min_length=1, max_length=2 * limits.MAX_WORD_LENGTH + 1)]
_Context = Annotated[_ContextName | None, Field(description="A context of the word, or its partner in `relation`.")]
_Relation = Annotated[Word | None, Field(description="A relation, as /sketch names it.")]
_Hypernym = Annotated[Word | None, Field(description="List the matches which say that the word is a kind of this.")]
_Evidence = tuple[int, Hits]
"""Evidence is a count, and the hits that the kept text holds for it."""

_NOTES: dict[Holding, str | None] = {
    "all": None,
    "sample": "This model keeps only a sample of its sentences. Build it with --examples all to see every line.",
    "none": "This model keeps no sentences. Build it from the text with --examples all to see them.",
}
_NOT_A_CONTEXT = "{!r} was not counted as a context: stop words, terms and words beyond --contexts are not."
_NO_MATCHES = "This model was built without is-a patterns, so it has no matches to show."
_ADJACENT_RELATIONS = ("word before", "word after", "and/or")
_PREPOSITIONAL_EXAMPLES = {RELATIONS[WITH_PREPOSITION]: "of gold", RELATIONS[AFTER_PREPOSITION]: "pot of"}
QUICK_LINES = 100  # a longer page counts as a slow query; a judgement, not tuned


class Source(Result):
    file: str
    """The file's path inside the folder or archive that was given, or else its name."""
    record: int | None
    """The number, from 1, of the record or document in a file that holds several."""
    fields: dict[str, str]
    """The document's values for --keep-fields and --metadata, and the sentence's sent_id if that was kept."""


class Partner(Result):
    """This marks the context or hypernym in a line."""

    text: str
    side: Literal["left", "right"]
    start: int
    """Where it starts, in code points from the start of that side."""
    end: int


class Line(Result):
    """A line has three texts, which give an exact quotation when they are joined."""

    left: str
    keyword: str
    right: str
    partner: Partner | None = None
    source: Source | None = None
    """It is null if the model did not keep the sources of its sentences."""


class Concordance(WordResult):
    holds: Holding
    """Whether the model keeps all of its text, a sample, or none."""
    kept_per_word: int | Literal["all"]
    """The model's --examples."""
    count: int
    """How often the corpus has what was asked for."""
    total: int
    """How many lines there are, over all pages. With the whole text this is `count`."""
    offset: int
    examples: list[Line]
    note: str | None = None


class ExampleQueries(SketchQueries, DocumentQueries):
    @query("GET", "/examples", {"word": "cat"}, topic="usage", cost="lookup", topn="k")
    def examples(
        self,
        word: Word,
        topn: ResultCount = USUAL_PAGE,
        context: _Context = None,
        relation: _Relation = None,
        hypernym: _Hypernym = None,
        offset: Offset = 0,
        where: Where = (),
    ) -> Concordance:
        """The lines of text behind a count: a word's uses, alone or with a context, a relation or a hypernym."""
        row = self._counted_row(word)
        if hypernym and (context or relation):
            raise InvalidQueryError("hypernym cannot be combined with context or relation")
        if self._text and not self._text_search and (context or relation or hypernym):
            raise InvalidQueryError(
                "this model keeps only each word's first sentences, so it cannot find those of a context, relation "
                "or hypernym: build it again from the text with --examples all"
            )
        note, subcorpus = _NOTES[self._holding], self._subcorpus(where)
        if subcorpus:
            checkpoint()
        search = Search(subcorpus.text, self.vocabulary) if subcorpus else self._text_search
        if hypernym:
            count, hits = self._is_a_evidence(search, row, self._counted_row(hypernym))
            note = note if self.is_a.present else _NO_MATCHES
        elif relation:
            count, hits = self._relation_evidence(search, row, relation, context)
        elif context and (column := self._number_of(context, self._context_columns)) is not None:
            count, hits = self._context_evidence(search, row, column)
        elif context:
            count, hits, note = 0, NO_HITS, _NOT_A_CONTEXT.format(context)
        else:
            count, hits = int(self.vocabulary.frequencies[row]), self._hits_of_word(search, row)
        if subcorpus:
            count = hits.total
        return Concordance(
            **self._named(row, word),
            holds=self._holding,
            kept_per_word=self.settings.examples,
            count=max(count, hits.total),  # --min-pair-count drops counts, but not their text
            total=hits.total,
            offset=offset,
            examples=self._page_of_lines(row, hits, offset, topn),
            note=note,
        )

    @model_part
    def _text_search(self) -> Search | None:
        return Search(self._text, self.vocabulary) if self._text and self._text.is_indexed else None

    @model_part
    def _quoter(self) -> Quoter | None:
        return Quoter(self._text) if self._text else None

    @property
    def _holding(self) -> Holding:
        if not self._text:
            return "none"
        return "all" if self.settings.examples == "all" else "sample"

    def _counted_row(self, word: str) -> int:
        """Return a word's row, even if it has no contexts, since it still has uses."""
        if (row := self.vocabulary.find(word)) < 0:
            raise self.vocabulary.unknown(word, row)
        return row

    def _page_of_lines(self, row: int, hits: Hits, offset: int, size: int) -> list[Any]:
        if min(size, hits.total) > QUICK_LINES:
            checkpoint()
        keyword_length = max(1, len(self.vocabulary.words_of(row)))
        return self._quoter.lines(hits.page(offset, size), keyword_length) if self._quoter else []

    def _hits_of_word(self, search: Search | None, row: int) -> Hits:
        if self._text and (drawn := self._text.drawn(row)) is not None:
            return Hits.at(drawn)
        return search.uses(row) if search else NO_HITS

    def _is_a_evidence(self, search: Search | None, row: int, hypernym: int) -> _Evidence:
        count = sum(match.count for match in self.is_a.matches(row, hypernym))
        return count, search.matches(IS_A_MATCHES, row, hypernym) if search else NO_HITS

    def _context_evidence(self, search: Search | None, row: int, column: int) -> _Evidence:
        count = int(self.counts.cells(row, np.array([column]))[0])
        known_total = count if search is self._text_search else None
        return count, search.context(row, column, known_total) if search else NO_HITS

    def _number_of(self, context: str, numbers: Mapping[str, int]) -> int | None:
        """Look a context up by any of its names. Return None for a word of the corpus that is not among them."""
        if (number := _first_found(self._names_for(context), numbers)) is not None:
            return number
        if "+" not in context and self.vocabulary.find(context) == NEVER_SEEN:
            raise self.vocabulary.unknown(context, NEVER_SEEN)
        return None

    def _names_for(self, typed: str) -> Iterator[str]:
        """Yield the names that the model may have for a word, the likeliest first."""
        vocabulary = self.vocabulary
        yield from (typed, vocabulary.normalise(typed))
        if (row := vocabulary.find(typed)) >= 0:
            for each in (row, *map(vocabulary.find, vocabulary.other_readings(row, typed))):
                yield from (vocabulary.names[each], vocabulary.words[each])

    @cached_property
    def _context_columns(self) -> dict[str, int]:
        checkpoint()
        return {name: column for column, name in enumerate(self.contexts)}

    def _relation_evidence(self, search: Search | None, row: int, relation: str, partner: str | None) -> _Evidence:
        known = dict.fromkeys(RELATIONS if self.sketch_table else _ADJACENT_RELATIONS)
        if relation not in known:
            raise InvalidQueryError(f"relation: choose one of {', '.join(map(repr, known))}")
        groups, name_of = self.sketch_groups(row)
        group = next((group for group in groups if group.relation == relation), None)
        cell = self._cell_of(partner, relation, group, name_of) if partner else None
        if group is None or (partner and cell is None):
            return 0, NO_HITS
        count, column = (group.total, None) if cell is None else (int(group.counts[cell]), int(group.columns[cell]))
        if not search:
            return count, NO_HITS
        if self.sketch_table:
            return count, search.relation(self.sketch_table.columns, row, RELATIONS.index(relation), column)
        if relation == "and/or":
            return count, search.matches(COORDINATION_MATCHES, row, column)
        partners = group.columns if column is None else np.array([column])
        return count, search.neighbours(row, partners, before=relation == "word before")

    def _cell_of(self, partner: str, relation: str, group: Group | None, name_of: Callable[[int], str]) -> int | None:
        """Return where a partner stands in a group, given the name that a sketch has for it or any form of it."""
        checkpoint()
        names = {name_of(column): cell for cell, column in enumerate(group.columns.tolist())} if group else {}
        if partner in names or not (self.sketch_table and relation in _PREPOSITIONAL_EXAMPLES):
            return self._number_of(partner, names)
        words = re.split(r"[+\s]+", partner.strip())
        if len(words) != 2:
            example = _PREPOSITIONAL_EXAMPLES[relation]
            raise InvalidQueryError(f"context: in this relation, give one word and its preposition, as in {example!r}")
        return _first_found(map("+".join, product(*map(self._names_for, words))), names)


def _first_found(names: Iterable[str], numbers: Mapping[str, int]) -> int | None:
    return next((numbers[name] for name in names if name in numbers), None)
