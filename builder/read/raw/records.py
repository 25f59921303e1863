"""The text field of JSON, CSV, TSV and Parquet. A window never crosses two records."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

lazy import pyarrow.parquet

from wordcompany.builder.read import blocks
from wordcompany.builder.read.blocks import Passage
from wordcompany.builder.read.documents.loose_html import with_stray_marks_as_text
from wordcompany.builder.read.inputs.files import Source
from wordcompany.builder.read.raw.delimited import read_delimited
from wordcompany.builder.read.raw.entities import unescaped
from wordcompany.builder.read.raw.fields import ALL, DEFAULT_FIELD, Record, Values, named, no_field, text_of, values_of
from wordcompany.builder.read.raw.json_values import read_json
from wordcompany.builder.read.raw.wrapping import unwrapped, wrap_width
from wordcompany.builder.runtime.job import Job
from wordcompany.errors import InputError, SettingsError
from wordcompany.settings import CountSettings
from wordcompany.storage.members.text import kept_fields
from wordcompany.text.files import display_name
lazy from wordcompany.builder.read.documents.web import html_prose  # most tables need no HTML parser

_PARQUET_PAGE_ROWS = 1_024  # PyArrow looks at the size of a page only so often as it writes
_COPIES_OF_PAGE = 5  # an estimate of the memory that decoding a page takes, in times its size
_RECORD_BYTES, _FIELD_BYTES = 100, 20  # estimates of what holding its kept fields costs, beside their text
_HTML_BREAK = re.compile(rb"<br ?/?>", re.IGNORECASE)
_HTML_END = re.compile(rb"</(?:p|div|li|td|h[1-6]|a|b|i|u|em|strong|span|font|code|pre|blockquote)>", re.IGNORECASE)
_HTML_BLOCK_END = re.compile(rb"</(?:p|div|li)>", re.IGNORECASE)


def numbered_records(source: Source, settings: CountSettings, job: Job) -> Iterator[tuple[int, Record]]:
    """Yield each record of a file, with the number of its line or, in Parquet, of its row."""
    field = settings.text_field or DEFAULT_FIELD
    if source.records:
        return enumerate(source.records, 1)
    if source.format == "parquet":
        return _read_parquet(source, field, kept_fields(settings), job)
    if source.format in ("csv", "tsv"):
        return read_delimited(source, field, settings, job)
    return read_json(source, field, settings)


def read_records(source: Source, settings: CountSettings, job: Job) -> Iterator[Passage]:
    field, fields_to_keep = settings.text_field or DEFAULT_FIELD, kept_fields(settings)
    unit = "record" if source.records else "row" if source.format == "parquet" else "line"
    texts: list[bytes] = []
    values: list[Values] = []
    first_record, size, joins_lines = 1, 0, settings.boundary != "line"
    for place, record in numbered_records(source, settings, job):
        try:
            # JSON can spell a NUL, and half of a surrogate pair.
            text = blocks.uncoloured(text_of(record, field).encode(errors="replace").replace(b"\0", b" "))
        except ValueError as error:
            raise InputError(f"{display_name(source.location)}, {unit} {place}: {error}") from None
        if source.format != "wiki" and (b"<" in text or b"&" in text):
            text = _without_html(text)
        if joins_lines and b"\n" in text and (width := wrap_width(text)):
            text = unwrapped(text, width)
        texts.append(text)
        size += len(text) + 1
        if fields_to_keep:
            values.append(values_of(record, fields_to_keep, field))
            size += _RECORD_BYTES + _FIELD_BYTES * len(values[-1]) + sum(map(len, values[-1].values()))
        if size >= blocks.BLOCK_BYTES:
            yield Passage(source, b"\0".join([*texts, b""]), first_record, values)
            texts, values, first_record, size = [], [], first_record + len(texts), 0
    yield Passage(source, b"\0".join([*texts, b""]), first_record, values)


def _without_html(text: bytes) -> bytes:
    """Take out the markup that posts and reviews keep when they are taken from a site."""
    if not _HTML_END.search(text):
        return unescaped(_HTML_BREAK.sub(b"\n", text).decode()).encode()
    if not _HTML_BLOCK_END.search(text):  # then its lines are all the paragraphs that it has
        text = text.replace(b"\n", b"<br>")
    return html_prose(with_stray_marks_as_text(text.decode())).encode()


def _read_parquet(source: Source, field: str, kept: Sequence[str], job: Job) -> Iterator[tuple[int, Record]]:
    try:
        open_table = pyarrow.parquet.ParquetFile  # the first use imports PyArrow
    except ImportError:
        raise SettingsError("Parquet needs PyArrow: pip install 'wordcompany[parquet]'") from None
    name = display_name(source.location)
    with source.open() as file:
        try:
            table = open_table(file, buffer_size=1 << 20, pre_buffer=False)
            names = table.schema_arrow.names
            columns = [named(names, each) or named(names, each.partition(".")[0]) for each in (field, *kept)]
            if columns[0] is None:
                raise InputError(f"{name}: {no_field(field, names)}")
            wanted = names if ALL in kept else list(filter(None, dict.fromkeys(columns)))
            row_bytes, page_bytes = _largest_row_and_page(table.metadata, wanted)
            job.require(_COPIES_OF_PAGE * page_bytes, f"the long records of {name}")
            rows = min(blocks.BLOCK_BYTES // (row_bytes + 1) + 1, _PARQUET_PAGE_ROWS)
            batches = table.iter_batches(rows, columns=wanted, use_threads=False)
            yield from enumerate((record for batch in batches for record in batch.to_pylist()), 1)
        except (pyarrow.ArrowException, UnicodeError) as error:
            raise InputError(f"cannot read {name} as Parquet: {error}") from None
    del table, batches
    pyarrow.default_memory_pool().release_unused()


def _largest_row_and_page(metadata: Any, names: Sequence[str]) -> tuple[int, int]:
    """Estimate the bytes of a row and a page of these columns. A page is decoded whole, however few rows are wanted."""
    row_bytes = page_bytes = 0
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        columns = map(group.column, range(group.num_columns))
        wanted = (each for each in columns if {each.path_in_schema, each.path_in_schema.partition(".")[0]} & set(names))
        size = sum(column.total_uncompressed_size for column in wanted)
        row_bytes = max(row_bytes, size // (group.num_rows or 1))
        page_bytes = max(page_bytes, min(size, row_bytes * _PARQUET_PAGE_ROWS))
    return row_bytes, page_bytes
