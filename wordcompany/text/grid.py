"""A small table of text, however it was saved: any separator, a title, an index column, empty rows."""

import csv
import io
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from wordcompany.errors import InputError
from wordcompany.text.files import read_text
from wordcompany.text.word_lists import is_json, json_value


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_grid(path: str | Path) -> list[Row]:
    """Read a table as rows of equal width, with at least two cells each. A header, if there is one, comes first."""
    text = read_text(path)
    if is_json(text):
        return _json_rows(json_value(text, str(path)), path)
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    separator = next((mark for mark in "\t;|," if 2 * sum(mark in line for line in lines) > len(lines)), " ")
    reader = csv.reader(
        io.StringIO(text.replace("\xa0", " ")), delimiter=separator, skipinitialspace=True, strict=False
    )
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None
    rows = [row for row in rows if any(row.cells) and not row.cells[0].startswith("#")]
    while rows and sum(map(bool, rows[0].cells)) < 2:  # a title
        del rows[0]
    if not rows:
        raise InputError(f"{path} holds no rows of two or more columns")
    for row in rows:
        while not row.cells[-1]:
            row.cells.pop()
    width = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
    if len(rows[0].cells) != width and (separator == " " or len(rows[0].cells) < width - 1):
        del rows[0]  # a title with separators in it
    elif len(rows[0].cells) == width - 1 and len(rows) > 1 and rows[1].cells[0].isdigit():
        rows[0].cells.insert(0, "")  # R gives the index column no heading
    for row in rows:
        if len(row.cells) != width:
            raise InputError(f"{path}, line {row.line}: {len(row.cells)} columns, where other rows have {width}")
    is_rating = rows[0].cells[0].lower() in ("score", "rating", "similarity", "label")
    while not is_rating and len(rows[0].cells) > 2 and _starts_with_index_column(rows):
        rows = [Row(row.line, row.cells[1:]) for row in rows]
    return rows


def _starts_with_index_column(rows: list[Row]) -> bool:
    first_cells = (row.cells[0] for row in rows[1:] or rows)
    return all(cell.rstrip(".").isdigit() or not cell for cell in first_cells)


def _json_rows(records: Any, path: str | Path) -> list[Row]:
    """Read a list of lists, or of objects whose keys become the header. A row's line is its place in the list."""
    if isinstance(records, list) and records and all(isinstance(record, dict) for record in records):
        records = [list(records[0]), *([record.get(key, "") for key in records[0]] for record in records)]
    widths = {len(record) if isinstance(record, list) else 0 for record in records}
    if len(widths) != 1 or min(widths) < 2:
        raise InputError(f"{path}: in JSON, a table is a list of objects, or of equally long lists")
    return [Row(line, [str(cell).strip() for cell in record]) for line, record in enumerate(records, 1)]
