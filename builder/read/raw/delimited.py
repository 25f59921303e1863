"""CSV and TSV: finding the header, and keeping a stray quote from swallowing rows."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import chain
from typing import NamedTuple

from wordcompany import limits
from wordcompany.builder.read.blocks import Block, read_blocks
from wordcompany.builder.read.inputs.files import Source
from wordcompany.builder.read.raw.fields import Record, named, no_field
from wordcompany.builder.runtime.job import Job
from wordcompany.settings import CountSettings

# How far the header is looked for. Both are judgements, not tuned.
_TITLE_LINES = 50
_HEADER_BYTES = 100_000
_ONE_COLUMN = "\x1f"  # a delimiter that no text holds, so that a whole line is one cell
_NUMBER = re.compile(r"\s*[-+]?\d[\d.,:/-]*\s*")


class _Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def read_delimited(source: Source, field: str, settings: CountSettings, job: Job) -> Iterator[tuple[int, Record]]:
    """Yield each row as a record, with the number of the line that it starts on."""
    blocks = read_blocks(source, settings)
    # Lines are parsed a byte to a character: one emoji would make each copy of a long line four times as large.
    lines = (line.decode("latin-1") for block in blocks for line in BytesIO(block.text))
    head = _first_lines(lines)
    if not any(map(str.strip, head)):
        return
    start = Block(b"", source.location, 0)
    header = _find_header([_decoded(line[:_HEADER_BYTES]) for line in head], field, start, source.format == "tsv")
    column = header.cells.index(named(header.cells, field) or field)
    csv.field_size_limit(limits.MAX_UNBROKEN_BYTES)
    rows = _Rows(chain(iter(head[header.line :]), lines), header)
    del head
    try:
        for row in rows:
            is_header_again = len(row) > 1 and row == header.cells  # in files joined with cat
            if is_header_again or not any(map(str.strip, row)):
                continue
            if len(row) <= column or "".join(row[len(header.cells) :]).strip():
                raise csv.Error(f"it has {len(row)} cells, and the header has {len(header.cells)}")
            if rows.lines_taken > rows.first_line and (swallowed := _rows_inside(row, header)):
                if row[0].isdecimal() and swallowed[0].startswith(f"{int(row[0][:18]) + 1}{header.delimiter}"):
                    raise csv.Error("a quote opens here and swallows the rows below")
                job.note(f"{source.name} has quoted cells whose lines look like rows: check it for stray quotes.")
            cells = row if all(map(str.isascii, row)) else map(_decoded, row)
            yield rows.first_line, (record := dict(zip(header.cells, cells, strict=False)))
            record.clear()  # or a long record would still be held while the next is read
    except csv.Error as error:
        raise start.fault(rows.first_line, f"this row is malformed; check its quotes ({error})") from None


def _first_lines(lines: Iterator[str]) -> list[str]:
    head: list[str] = []
    while len(head) < _TITLE_LINES and sum(map(len, head)) < 10 * _HEADER_BYTES and (line := next(lines, None)):
        head.append(line)
    return head


def _decoded(text: str) -> str:
    return text.encode("latin-1").decode(errors="ignore")


class _Rows:
    """Splits lines into rows. Between tabs many programs write quotes as plain text, so there a line with all its cells
    is a row.
    """

    def __init__(self, lines: Iterable[str], header: _Header) -> None:
        self._lines, self._header = iter(lines), header
        self._ahead: deque[str] = deque()
        self.first_line = self.lines_taken = header.line

    def __iter__(self) -> Iterator[list[str]]:
        delimiter, lines = self._header.delimiter, self._counted()
        quoted = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
        quotes_may_be_text = delimiter in ("\t", _ONE_COLUMN)
        while line := self._peek(0):
            self.first_line = self.lines_taken + 1
            if '"' not in line:
                yield next(lines).rstrip("\n").split(delimiter)
            elif quotes_may_be_text and (row := self._whole_row(line)):
                next(lines)
                yield row
            else:
                yield next(quoted)

    def _whole_row(self, line: str) -> list[str] | None:
        delimiter, width = self._header.delimiter, len(self._header.cells)
        try:
            row = next(csv.reader([line], delimiter=delimiter, strict=True, skipinitialspace=True))
        except csv.Error as error:
            row, is_open = [], "end of data" in str(error)
        else:
            is_open = False
        if len(row) == width or line.count(delimiter) + 1 != width:
            return row
        following = next((ahead for place in range(1, _TITLE_LINES) if (ahead := self._peek(place)).strip()), "")
        continues = following and (following.count(delimiter) + 1 != width or delimiter == _ONE_COLUMN)
        return None if is_open and continues else line.rstrip("\n").split(delimiter)

    def _peek(self, place: int) -> str:
        if place >= len(self._ahead):
            self._ahead.append(next(self._lines, ""))
        return self._ahead[place]

    def _counted(self) -> Iterator[str]:
        while line := self._ahead.popleft() if self._ahead else next(self._lines, ""):
            self.lines_taken += 1
            yield line


def _rows_inside(row: Sequence[str], header: _Header) -> list[str]:
    """Return the later lines of the row's tallest cell, if each of them looks like a row."""
    cell = max(row, key=lambda cell: cell.count("\n"))
    lines = cell.split("\n", _TITLE_LINES)[1:_TITLE_LINES]
    mark = re.escape(header.delimiter)
    as_row = re.compile(rf"[^{mark}]*{mark}(?! )")
    return lines if all(as_row.match(line) for line in lines if line) and any(lines) else []


def _find_header(lines: Sequence[str], field: str, start: Block, is_tsv: bool) -> _Header:
    """Find the first row that names the field. It is refused if the table has begun above it."""
    readings = [
        _Header(number, delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
        for number, line in enumerate(lines, 1)
        for delimiter in ("\t" if is_tsv else _ONE_COLUMN, ",", ";", "\t", "|")
    ]
    naming_field = [reading for reading in readings if named(reading.cells, field) is not None]
    header = next(iter(naming_field), None)
    if header and header.filled == 1:  # a title may be the field's name alone
        below = next((reading for reading in naming_field if reading.filled > 1), header)
        between = lines[header.line : below.line - 1]
        is_title = not "".join(between).strip(",;|\t \n") and all(len(cell.split()) < 4 for cell in below.cells)
        header = below if is_title and f", {field}," not in lines[below.line - 1] else header
    if not header:
        widest = max(readings[:25], key=lambda reading: reading.filled)
        raise start.fault(widest.line, no_field(field, widest.cells))
    if above := _table_above(header, readings, lines):
        raise start.fault(above.line, no_field(field, above.cells))
    if [name.strip().casefold() for name in header.cells].count(field.strip().casefold()) > 1:
        raise start.fault(header.line, f"more than one column is called {field!r}")
    return header


def _table_above(header: _Header, readings: Sequence[_Header], lines: Sequence[str]) -> _Header | None:
    """Return the true header, if the supposed one is a row of data that happens to hold the field's name."""
    has_numbers = any(map(_NUMBER.fullmatch, header.cells))
    true_header = None
    for row in reversed([each for each in readings if each.line < header.line and each.delimiter == header.delimiter]):
        line = lines[row.line - 1]
        is_short = row.filled < min(2, header.filled) or len(row.cells) < len(header.cells)
        groups_columns = not has_numbers and all(header.cells[1:]) and not all(row.cells[1:])  # by merged cells
        is_title = is_short or groups_columns or line.startswith(("#", "sep="))
        reads_as_title = " " in line.strip() if header.filled == 1 else ", " in line and not true_header
        if not row.filled and not has_numbers:
            break
        if not is_title and (has_numbers or not reads_as_title):
            true_header = row
    return true_header
