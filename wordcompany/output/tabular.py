"""Answers as rows and columns, for CSV and the terminal."""

import csv
import io
from collections.abc import Iterator
from functools import cache
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from wordcompany.comparison.word import Comparison, Usage
from wordcompany.declaration import Batch, Result
from wordcompany.queries.content import Content
from wordcompany.queries.examples import Concordance, Line
from wordcompany.queries.neighbours import Neighbours
from wordcompany.queries.ordering import Ordering
from wordcompany.queries.search import SearchLines
from wordcompany.queries.similarity import Similarity
from wordcompany.queries.taxonomy.results import Taxonomy, TaxonomyLine

type Record = dict[str, Any]
# Scripts read a batch's columns by position, so a new field goes last.
_AFTER_ERROR: dict[type[Result], tuple[str, ...]] = {
    Content: ("forms", "specificity", "total"),
    Neighbours: ("composed_of", "forms"),
    Similarity: ("composed_of",),
    Ordering: ("score", "calibrated", "basis"),
}
_COMPARISON_COLUMNS = ("keyness", "log_ratio", "is_bound", "difference", "forms")
_LINE_COLUMNS = ("left", "keyword", "right", "partner", "file", "record")


def as_text(cell: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first."""
    return "'" + cell if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell


def listed_field(kind: type[BaseModel]) -> tuple[str, type[Result]] | None:
    """Return the name of the first field that is a list of results, and the type of those results."""
    for name, field in kind.model_fields.items():
        for annotation in (field.annotation, *get_args(field.annotation)):
            entry = get_args(annotation)[0] if get_origin(annotation) is list else None
            if isinstance(entry, type) and issubclass(entry, Result):
                return name, entry
    return None


def tabulate(answer: Result) -> tuple[list[str], list[Record]]:
    """Return the columns and rows of an answer's main list. A batch's columns do not depend on what was found."""
    if isinstance(answer, Batch):
        return _tabulate_batch(answer)
    if isinstance(answer, Concordance | SearchLines):
        records = list(map(_cited, answer.examples))
        return list(dict.fromkeys([*_LINE_COLUMNS, *(column for record in records for column in record)])), records
    if isinstance(answer, Comparison):
        shared = {name: cell(getattr(answer, name)) for name in _COMPARISON_COLUMNS}
        records = [record | shared for usage in answer.usages for record in records_of(usage)]
        return [*_columns(Usage), *shared], records
    if isinstance(answer, Taxonomy):
        return _columns(TaxonomyLine), [record for line in answer.lines() for record in records_of(line)]
    listed = listed_field(type(answer))
    if not listed or getattr(answer, listed[0]) is None:
        return _columns(type(answer)), list(records_of(answer))
    return _columns(listed[1]), [record for entry in getattr(answer, listed[0]) for record in records_of(entry)]


def to_csv(answer: Result) -> bytes:
    columns, records = tabulate(answer)
    text = io.StringIO()
    rows: list[list[Any]] = [columns, *([record.get(column) for column in columns] for record in records)]
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    # Excel reads UTF-8 only after a byte order mark.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def records_of(entry: Result) -> Iterator[Record]:
    """Yield the entry as one row or, if it expands, as one row for each result in its own list."""
    columns, listed = _columns(type(entry)), _expanded_field(type(entry))
    outer_cells = [cell(value) for name, value in fields_of(entry).items() if not listed or name != listed[0]]
    for inner in map(fields_of, getattr(entry, listed[0])) if listed else [{}]:
        yield dict(zip(columns, [*outer_cells, *map(cell, inner.values())], strict=True))


def fields_of(entry: BaseModel) -> Record:
    """Return an entry's fields in the order declared. Iterating would not do: some answers are sequences."""
    return {name: getattr(entry, name) for name in type(entry).model_fields}


def cell(value: Any) -> Any:
    """A list becomes one cell, and a result in it is named by its first field, and its count if it has one."""
    if isinstance(value, dict):
        return "; ".join(f"{key}: {cell(entry)}" for key, entry in value.items())
    if isinstance(value, list):
        return "; ".join(str(cell(entry)) for entry in value)
    if isinstance(value, BaseModel):
        name = next(iter(fields_of(value).values())) or ""
        return f"{name} ({value.count})" if hasattr(value, "count") else name
    return value


def _tabulate_batch(batch: Batch[Any]) -> tuple[list[str], list[Record]]:
    item_type = get_args(type(batch).model_fields["results"].annotation)[0]
    result_type = get_args(item_type.model_fields["result"].annotation)[0]
    records: list[Record] = []
    for item in batch.results:
        if item.result is not None:
            records += records_of(item.result)
        elif item.error:
            records.append({"error": item.error.detail})
    late = _AFTER_ERROR.get(result_type, ())
    return [*(column for column in _columns(result_type) if column not in late), "error", *late], records


def _cited(line: Line) -> Record:
    """Each kept field gets a column, so that lines can be sorted by year or by author."""
    record = {"left": line.left, "keyword": line.keyword, "right": line.right, "partner": cell(line.partner)}
    if line.source:
        record |= {"file": line.source.file, "record": line.source.record}
        record |= {f"source_{name}" if name in record else name: text for name, text in line.source.fields.items()}
    return record


@cache
def _expanded_field(kind: type[Result]) -> tuple[str, type[Result]] | None:
    return listed_field(kind) if kind.expands else None


@cache
def _columns(kind: type[Result]) -> list[str]:
    if not (listed := _expanded_field(kind)):
        return list(kind.model_fields)
    field, inner = listed
    outer_columns = [name for name in kind.model_fields if name != field]
    return outer_columns + [
        f"{field.removesuffix('s')}_{name}" if name in outer_columns else name for name in inner.model_fields
    ]
