"""Searches the whole text for a phrase or a pattern, and lists the lines."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field

from wordcompany import limits
from wordcompany.concordance.company import company_of
from wordcompany.concordance.hits import USUAL_PAGE, Page
from wordcompany.declaration import Result, ResultCount, Word, query
from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.queries.documents import Where
from wordcompany.queries.examples import QUICK_LINES, ExampleQueries, Line
from wordcompany.queries.words import Offset
from wordcompany.search.finder import Finder, Found
from wordcompany.search.ordering import all_hits, draw, page_by_context, page_in_text_order

Pattern = Annotated[
    str,
    Field(
        min_length=1,
        max_length=limits.MAX_SEARCH_LENGTH,
        description='Words in order, each in any of its forms; "goods" for that spelling alone; a wildcard, as in '
        'nat*; or CQL, as in [tag="ADJ"] [lemma="war"].',
    ),
]
Span = Annotated[
    int, Field(ge=0, le=limits.MAX_WINDOW, description="How many words on this side of a hit may be its collocates.")
]
USUAL_SPAN = 5  # the custom in corpus linguistics, not tuned
_Collocate = Annotated[
    Word | None, Field(description="List a line for each use of this word within `left` and `right` of a hit.")
]
_Sort = Annotated[
    Word | None,
    Field(description="Sort by left, keyword, right, or a field. By default the lines are in the order of the text."),
]
_Sample = Annotated[
    Annotated[int, Field(ge=1, le=limits.MAX_SORTED_HITS)] | None,
    Field(description="List only this many hits, drawn at random."),
]
_Seed = Annotated[int, Field(ge=0, lt=2**32, description="The same seed draws the same sample.")]


class SearchLines(Result):
    q: str
    count: int
    """The number of hits in the selected documents."""
    total: int
    """How many lines there are, over all pages. Without `sample` this is `count`."""
    offset: int
    examples: list[Line]


class SearchQueries(ExampleQueries):
    @query("GET", "/search", {"q": '[tag="ADJ"] [tag="NOUN"]'}, topic="usage", cost="pattern", topn="k")
    def search(
        self,
        q: Pattern,
        topn: ResultCount = USUAL_PAGE,
        where: Where = (),
        sort: _Sort = None,
        sample: _Sample = None,
        seed: _Seed = 0,
        offset: Offset = 0,
        collocate: _Collocate = None,
        left: Span = USUAL_SPAN,
        right: Span = USUAL_SPAN,
    ) -> SearchLines:
        """The lines that match a phrase, a wildcard or a pattern in CQL, within a sentence."""
        documents = self._documents()
        batches: Iterable[Found] = self._find(q, documents.select(where) if where else None)
        if collocate:
            batches = self._with_collocate(batches, collocate, left, right)
        if sample:
            count, drawn = draw(batches, sample, seed)
            batches = [drawn]
        total, hits = self._page_of_hits(batches, sort, slice(offset, offset + topn))
        if len(hits.starts) > QUICK_LINES:
            checkpoint()
        lines: list[Any] = self._quoter.lines(Page(hits.starts, hits.partners), hits.lengths) if self._quoter else []
        return SearchLines(q=q, count=count if sample else total, total=total, offset=offset, examples=lines)

    def _find(self, pattern: str, selected: Array | None = None) -> Iterator[Found]:
        """Return the hits in batches, in the order of the text. `selected` has a flag for each document."""
        documents = self._documents()
        batches = self._finder.find(pattern)
        if selected is None or selected.all():
            return batches
        return (batch.part(selected[documents.of_places(batch.starts)]) for batch in batches)

    def _with_collocate(self, batches: Iterable[Found], word: str, left: int, right: int) -> Iterator[Found]:
        """Yield each hit once for every use of a word in its span, as /collocates counts them."""
        check_span(left, right)
        row = self._counted_row(word)
        if self.vocabulary.is_term[row]:
            raise InvalidQueryError(f"collocate: give one word, not the term {word!r}")
        for batch in batches:
            for company in company_of(self._finder.text, batch.starts, batch.lengths, left, right):
                is_sought = company.rows == row
                yield batch.part(company.hits[is_sought])._replace(partners=company.places[is_sought])

    @cached_property
    def _finder(self) -> Finder:
        assert self._text
        return Finder(self._text, self.vocabulary)

    def _page_of_hits(self, batches: Iterable[Found], sort: str | None, page: slice) -> tuple[int, Found]:
        if sort is None:
            return page_in_text_order(batches, page)
        if sort in ("left", "keyword", "right"):
            hits = all_hits(batches)
            return len(hits.starts), page_by_context(self._finder, hits, sort, page)
        documents = self._documents()
        if sort not in documents.field_names:
            raise InvalidQueryError(f"sort: choose one of left, keyword, right, {', '.join(documents.field_names)}")
        hits = all_hits(batches)
        values = documents.field(sort).of_document[documents.of_places(hits.starts)]
        return len(hits.starts), hits.part(values.argsort(kind="stable")[page])


def check_span(left: int, right: int) -> None:
    if not left and not right:
        raise InvalidQueryError("left and right cannot both be 0")
