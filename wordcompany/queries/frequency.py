"""How often a pattern occurs, in all and by a field of the documents."""

from collections.abc import Iterable

import numpy as np

from wordcompany import limits
from wordcompany.declaration import Result, query
from wordcompany.documents import Documents, Grouping
from wordcompany.documents.fields import Value
from wordcompany.documents.rates import deviation_of_proportions, rate_intervals
from wordcompany.errors import InvalidQueryError
from wordcompany.numeric.kernel import Array
from wordcompany.queries.documents import By, Where
from wordcompany.queries.search import Pattern, SearchQueries
from wordcompany.search.finder import Found

_MILLION = 1e6
_NO_INTERVAL = "There is no interval, since chance is judged by how documents vary, and only one is selected."
_LONE_DOCUMENTS = (
    "{lone:,} of {groups:,} groups have only one or two documents. Their intervals rest on how all documents vary."
)
_TOO_FEW_TO_VARY = 2


class GroupFrequency(Result):
    value: Value
    """The field's value, or the start of its bin. It is null for the documents that have no value."""
    count: int
    tokens: int
    """The group's size, in words."""
    documents: int
    """How many of its documents have a hit."""
    all_documents: int
    """How many of its documents have any words."""
    per_million: float
    low: float | None
    """The lower end of a 95% interval for `per_million`. It is null if only one document is selected."""
    high: float | None


class Frequency(Result):
    q: str
    by: str | None
    count: int
    tokens: int
    """The selection's size, in words."""
    documents: int
    """How many of its documents have a hit."""
    all_documents: int
    """How many of its documents have any words."""
    per_million: float
    low: float | None
    """The lower end of a 95% interval for `per_million`. It is null if only one document is selected."""
    high: float | None
    dispersion: float | None
    """Gries's DP: 0 if the hits are spread as the text is, and near 1 if they are all in one small document."""
    groups: list[GroupFrequency]
    """In order of value, those with no hit too. Without `by`, the whole selection is the only group."""
    note: str | None


class FrequencyQueries(SearchQueries):
    @query("GET", "/frequency", {"q": "cat"}, topic="usage", cost="pattern")
    def frequency(self, q: Pattern, where: Where = (), by: By | None = None) -> Frequency:
        """How often a word or pattern occurs in each group of documents, with intervals that allow for bursts."""
        documents = self._documents()
        selected = documents.select(where)
        chosen = np.flatnonzero(selected & (documents.tokens > 0))
        if not len(chosen):
            raise InvalidQueryError("the selected documents have no words")
        as_one = Grouping([None], np.zeros(len(chosen), np.int64))
        grouping = _groups_among(documents.grouping(by), chosen) if by else as_one
        counts, sizes = _hits_by_document(self._find(q, selected), documents)[chosen], documents.tokens[chosen]
        [whole] = _frequencies(counts, sizes, as_one)
        groups = _frequencies(counts, sizes, grouping) if by else [whole]
        return Frequency(
            q=q,
            by=by,
            **whole.model_dump(exclude={"value"}),
            dispersion=deviation_of_proportions(counts, sizes) if whole.count else None,
            groups=groups,
            note=_note_on_intervals(groups, whole.all_documents),
        )


def _hits_by_document(batches: Iterable[Found], documents: Documents) -> Array:
    counts = np.zeros(documents.count, np.int64)
    for starts in (batch.starts for batch in batches if len(batch.starts)):
        first, last = documents.of_places(starts[[0, -1]])
        hits_before_each_end = starts.searchsorted(documents.ends[first : last + 1])
        counts[first : last + 1] += np.diff(hits_before_each_end, prepend=0)
    return counts


def _groups_among(grouping: Grouping, chosen: Array) -> Grouping:
    """Return the grouping of some documents, without the groups that have none of them."""
    numbers = grouping.of_document[chosen]
    is_present = np.bincount(numbers) > 0
    present = np.flatnonzero(is_present).tolist()
    if len(present) > limits.MAX_GROUPS:
        raise InvalidQueryError(
            f"by: {len(present):,} groups are more than the limit of {limits.MAX_GROUPS:,}: "
            "use bins, such as year/10, or select fewer documents"
        )
    return Grouping([grouping.values[number] for number in present], (is_present.cumsum() - 1)[numbers])


def _frequencies(counts: Array, sizes: Array, grouping: Grouping) -> list[GroupFrequency]:
    """Sum the hits and the words of documents by group."""
    groups = grouping.of_document
    group_counts, tokens = np.bincount(groups, counts), np.bincount(groups, sizes)
    low = high = np.array([None])
    if len(counts) > 1:
        low, high = (_MILLION * ends for ends in rate_intervals(counts, sizes, groups))
    columns = {
        "count": group_counts,
        "tokens": tokens,
        "documents": np.bincount(groups, counts > 0),
        "all_documents": np.bincount(groups),
        "per_million": _MILLION * group_counts / tokens,
        "low": low,
        "high": high,
    }
    rows = zip(grouping.values, *(column.tolist() for column in columns.values()), strict=True)
    return [GroupFrequency(value=value, **dict(zip(columns, cells, strict=True))) for value, *cells in rows]


def _note_on_intervals(groups: list[GroupFrequency], documents: int) -> str | None:
    if documents == 1:
        return _NO_INTERVAL
    lone = sum(group.all_documents <= _TOO_FEW_TO_VARY for group in groups)
    return _LONE_DOCUMENTS.format(lone=lone, groups=len(groups)) if lone and len(groups) > 1 else None
