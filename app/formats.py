"""The formats that an answer can be written in, for the service and the commands. Each query names its own."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from wordcompany.declaration import Batch, Format, Result
from wordcompany.output import term_lists
from wordcompany.output.tabular import to_csv
from wordcompany.queries.key_terms import KeyTerms
from wordcompany.skos import to_turtle


class Writer(NamedTuple):
    media_type: str
    write: Callable[[Any], bytes]


def _to_json(answer: Result) -> bytes:
    return answer.model_dump_json().encode()


def _to_turtle(answer: Any) -> bytes:
    return (term_lists.to_turtle(answer) if isinstance(answer, KeyTerms) else to_turtle(answer)).encode()


WRITERS: dict[Format, Writer] = {
    "json": Writer("application/json", _to_json),
    "csv": Writer("text/csv; charset=utf-8", to_csv),
    "turtle": Writer("text/turtle; charset=utf-8", _to_turtle),
    "solr": Writer("text/plain; charset=utf-8", lambda terms: term_lists.to_solr(terms).encode()),
}


def write_batch(parts: Iterable[Batch[Any]], format: Format) -> list[bytes]:
    """Write batches as the pieces of one document. Only one batch need be in memory at a time."""
    return _JOINS[format](map(WRITERS[format].write, parts))


def _joined_json(parts: Iterator[bytes]) -> list[bytes]:
    opening, closing = b'{"results":[', b"]}"
    pieces = [next(parts).removesuffix(closing)]
    pieces += (b"," + part.removeprefix(opening).removesuffix(closing) for part in parts)
    pieces[-1] += closing
    return pieces


def _joined_csv(parts: Iterator[bytes]) -> list[bytes]:
    """Join CSV documents. The heading comes once, and so does the byte order mark if any part needs one."""
    pieces = [next(parts)]
    for part in parts:
        if part.startswith(BOM_UTF8):
            pieces[0] = BOM_UTF8 + pieces[0].removeprefix(BOM_UTF8)
        pieces.append(part.partition(b"\n")[2])
    return pieces


_JOINS = {"json": _joined_json, "csv": _joined_csv}
