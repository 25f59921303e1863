"""JSON records, whether they stand in an array, one a line, or in a list inside one object."""

import json
import re
from collections.abc import Iterator
from typing import Any

from wordcompany import limits
from wordcompany.builder.read.blocks import Block, read_blocks
from wordcompany.builder.read.inputs.files import Source
from wordcompany.builder.read.raw.fields import Record, has_field, named
from wordcompany.settings import CountSettings

_BETWEEN = re.compile(r"[\s,\ufeff]*")  # files joined with cat keep their marks
_DEEPEST_WRAPPING = 3  # how many objects may stand around a list of records; a judgement
_DECODE = json.JSONDecoder(strict=False).raw_decode


def read_json(source: Source, field: str, settings: CountSettings) -> Iterator[tuple[int, Record]]:
    """Yield each record, with the number of the line that it starts on."""
    for line, value in _values(source, settings):
        if isinstance(value, dict):
            records = [] if isinstance(value.get(field), str) else _records_in(value, field)
            for record in records or [value]:
                yield line, record
            value.clear()  # or a long record would still be held while the next is read
        elif isinstance(value, str) and not settings.text_field:
            yield line, {field: value}
        elif value is not None:
            raise Block(b"", source.location, line).fault(0, "this record is not a JSON object")


def _records_in(value: Any, field: str, depth: int = 0) -> list[Record]:
    """Find the records in a value: itself, or those of {"data": [...]}, {"id1": {...}} or a table from pandas."""
    if isinstance(value, list) and any(has_field(item, field) for item in value):
        return [item for item in value if isinstance(item, dict)]
    if not isinstance(value, dict) or depth > _DEEPEST_WRAPPING:
        return []
    if has_field(value, field):
        return _rows_of_columns(value, field) or [value]
    if isinstance(names := value.get("columns"), list) and isinstance(rows := value.get("data"), list):
        rows = [dict(zip(map(str, names), row, strict=False)) if isinstance(row, list) else row for row in rows]
        return _records_in(rows, field)
    return [record for inner in value.values() for record in _records_in(inner, field, depth + 1)]


def _rows_of_columns(table: dict[str, Any], field: str) -> list[Record]:
    """Make records of an object for each column, as pandas writes by default: {"text": {"0": ..., "1": ...}}."""
    numbered = table.get(named(table, field) or field)
    if not isinstance(numbered, dict) or not all(map(str.isdecimal, numbered)):
        return []
    columns = {name: cells for name, cells in table.items() if isinstance(cells, dict)}
    return [{name: cells.get(number) for name, cells in columns.items()} for number in numbered]


def _values(source: Source, settings: CountSettings) -> Iterator[tuple[int, Any]]:
    """Yield the values at the top of a file or in its arrays. They are decoded one at a time, so a file may be huge."""
    blocks = read_blocks(source, settings, (b"\n", b"},", b'",', b" "), "record")
    text, at, line, in_array = "", 0, 1, False

    def fault(cause: str) -> Exception:
        return Block(b"", source.location, line).fault(0, cause)

    for block in blocks:
        text, at, lines_counted_to, failure = text[at:] + block.text.decode(), 0, 0, None
        while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            line, lines_counted_to = line + text.count("\n", lines_counted_to, at), at
            if text[at] == ("]" if in_array else "["):
                in_array, at = not in_array, at + 1
                continue
            try:
                value, at = _DECODE(text, at)
            except (RecursionError, ValueError) as error:
                failure = getattr(error, "msg", "it nests too deeply or has too long a number")
                break  # unless the next block completes it
            if at - lines_counted_to > limits.MAX_UNBROKEN_BYTES:
                raise fault(f"this record is past the limit of {limits.MAX_UNBROKEN_BYTES >> 20} MiB")
            yield line, value
        line += text.count("\n", lines_counted_to, at)
        if len(text) - at > limits.MAX_UNBROKEN_BYTES:
            raise fault(f"this record is not JSON, or is past the limit of {limits.MAX_UNBROKEN_BYTES >> 20} MiB")
    if failure:
        raise fault(f"this is not a JSON record ({failure.removesuffix(' at').removesuffix(' starting')})")
    if in_array:
        raise fault("the file is cut short: its array is never closed")
