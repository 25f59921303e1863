"""Lists of words and terms as people save them: one a line, in a table with counts, or in JSON."""

import ast
import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wordcompany.errors import InputError
from wordcompany.text.files import plain_name, read_text

_PART_LENGTH = 1 << 20  # characters of a stop list that are parsed at a time; a judgement
_HEADING = re.compile(r"(stop|key)?[ _-]?(word|term|phrase|lemma|token|n-?gram|expression|concept|text|name)s?", re.I)
_TITLE = re.compile(rf"\w[\w ]*:|{_HEADING.pattern} +(count|freq|frequency|score)", re.I)
_NUMBER = re.compile(r"[-+]?\d[\d.,\s]*(e[-+]?\d+)?%?")
_JSON_START = re.compile(r'\s*(\[\s*["{\[\]]|\{\s*")')
_COMMENT = re.compile(r"^[ \t]*(#+|//)([ \t].*)?$|[ \t]+#[ \t].*$", re.MULTILINE)
_MARKDOWN_RULE = re.compile(r"^[ \t]*(?:```\w*|[-=|: ]*[-=]{3}[-=|: ]*)[ \t]*$", re.MULTILINE)  # or fence
_MARKDOWN_TABLE = re.compile(r"^\|[ :]*---", re.MULTILINE)
_PYTHON_LIST = re.compile(r"\s*[\[{(]\s*'[^\n]*'\s*[,:]")
_NUMBERED_WORD = re.compile(r"(w|word|token)[ _]?\d", re.I)  # the columns of a table of n-grams
_TOTAL = re.compile(r"(grand )?totals?:?|sum", re.I)
_SNOWBALL_COMMENT = re.compile(r"(?<!\S)\|.*|\|[ \t].*")
# Each is taken off only if every entry has it: a bullet or rank, a count before, a count after.
_DECORATIONS = (r"(?:[-*•]|\d+[.)]) (.+)", r"\d+ (.+)", r"(.+?):? \(?\d+(?:\.\d+)?\)?$")
_QUOTES = ("**", "`", '"')
_INNER_UNDERSCORE = re.compile(r"(?<=[^\W_])_(?=[^\W_])")


def read_word_list(path: str | Path) -> list[str]:
    """Return a list's entries as they are spelled, so that fly_n and pg_dump can be looked up."""
    return _entries(read_text(path), str(path))


def read_term_list(path: str | Path) -> list[str]:
    """Return a list's terms with spaces between their words, where the list may have underscores."""
    return [_INNER_UNDERSCORE.sub(" ", entry) for entry in read_word_list(path)]


def read_stop_list(path: str | Path) -> Iterator[str]:
    """Yield single words, however many stand on a line. A long list is parsed a part at a time, to save memory."""
    text, start = read_text(path), 0
    while start < len(text):
        if is_json(text) or _PYTHON_LIST.match(text) or _MARKDOWN_TABLE.search(text, 0, _PART_LENGTH):
            part, end = text, len(text)
        else:
            end = text.find("\n", start + _PART_LENGTH) + 1 or len(text)
            part = _SNOWBALL_COMMENT.sub("", text[start:end])
        yield from re.findall(r"[^\s,;]+", "\n".join(_entries(part, str(path), every_cell=True)))
        start = end


def _entries(text: str, path: str, every_cell: bool = False) -> list[str]:
    if is_json(text):
        entries = _value_entries(json_value(text, path), path)
    elif _PYTHON_LIST.match(text):
        entries = _value_entries(_python_value(text, path), path)
    else:
        text = _MARKDOWN_RULE.sub("", _COMMENT.sub("", text))
        lines = [line for line in text.split("\n") if line.strip(" \t\xa0,;")]
        entries = _line_entries(lines, path, every_cell)
    return [" ".join(entry.split()) for entry in entries if entry.strip()]


def is_json(text: str) -> bool:
    return bool(_JSON_START.match(text))


def json_value(text: str, path: str) -> Any:
    """Parse JSON, or JSON Lines as a list."""
    one_a_line = re.match(r"\s*\{.*\}\s*\n\{", text)
    try:
        return [json.loads(line) for line in text.split("\n") if line.strip()] if one_a_line else json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None


def _python_value(text: str, path: str) -> Any:
    """Parse what Python's print() makes of a list, such as NLTK's stop words."""
    try:
        return ast.literal_eval(text.strip())
    except ValueError, TypeError, SyntaxError, RecursionError, MemoryError:
        raise InputError(f"{path} starts as a Python list and is none: save one entry a line") from None


def _value_entries(value: Any, path: str) -> list[str]:
    if isinstance(value, dict):
        lists = {key: item for key, item in value.items() if isinstance(item, list)}
        named = [item for key, item in lists.items() if _HEADING.fullmatch(str(key))] or list(lists.values())
        if len(named) > 1:
            raise InputError(f"{path} holds several lists ({', '.join(list(lists)[:5])}): save the one that you mean")
        value = named[0] if named else list(value)  # with no list, the keys are words and the values their counts
    return [_item_entry(item, path) for item in value]


def _item_entry(item: Any, path: str) -> str:
    if isinstance(item, str):
        return item
    cells = item if isinstance(item, list) else []
    if isinstance(item, dict):
        cells = [cell for key, cell in item.items() if _HEADING.fullmatch(key)] or list(item.values())
    texts = [cell for cell in cells if isinstance(cell, str)]
    if not texts:
        raise InputError(f"{path}: the entry {str(item)[:40]} holds no word")
    return " ".join(texts) if isinstance(item, list) else texts[0]


def _line_entries(lines: list[str], path: str, every_cell: bool) -> list[str]:
    trimmed_lines = [line.strip().rstrip(",;").strip() for line in lines]
    separator = next(
        (mark for mark in "\t;,|" if 2 * sum(mark in line for line in trimmed_lines) > len(trimmed_lines)), None
    )
    if separator is None:
        entries = [_unquoted(line) for line in trimmed_lines]
        is_table = plain_name(path).lower().endswith((".csv", ".tsv"))
        has_heading = entries and (_TITLE.fullmatch(entries[0]) or (is_table and _HEADING.fullmatch(entries[0])))
        return list(map(_unquoted, _undecorated(entries[1:] if has_heading else entries)))
    try:
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
    except csv.Error:  # one very long cell
        return trimmed_lines
    return _table_entries([[cell.strip() for cell in row] for row in rows], every_cell)


def _table_entries(rows: list[list[str]], every_cell: bool) -> list[str]:
    """Return the cells of the column that a heading names, or else of the first that does not hold numbers."""
    while len(rows) > 2 and sum(map(bool, rows[0])) == 1 < sum(map(bool, rows[-1])) and rows[0][0]:  # a title
        rows = rows[1:]
    first_row, below = rows[0], rows[1:]
    named_columns = [place for place, cell in enumerate(first_row) if _HEADING.fullmatch(cell)]
    count_columns = [place for place in range(len(first_row)) if _holds_numbers(below or rows, place)]
    word_columns = [place for place in range(len(first_row)) if place not in count_columns]
    is_table = bool(below) and all(len(row) == len(first_row) for row in below)
    if count_columns and word_columns:
        below = _counted_rows(below, count_columns[0])
    if len(numbered := [place for place, cell in enumerate(first_row) if _NUMBERED_WORD.fullmatch(cell)]) > 1:
        return [" ".join(row[place] for place in numbered if place < len(row)) for row in below]
    if named_columns and below and (is_table or count_columns):
        column, rows = next((place for place in named_columns if place in word_columns), named_columns[0]), below
    elif count_columns and word_columns:
        has_header = not any(_NUMBER.fullmatch(first_row[place]) for place in count_columns)
        column, rows = word_columns[0], below if has_header else _counted_rows(rows, count_columns[0])
    elif is_table and not every_cell:
        column = 0
    else:
        return [cell for row in rows for cell in row]
    return [row[column] for row in rows if column < len(row)]


def _counted_rows(rows: list[list[str]], column: int) -> list[list[str]]:
    """Drop a second header above the rows, and a total below. "Total" is an entry unless its count is their sum."""
    cells = [row[column] if column < len(row) else "" for row in rows]
    counts = [int(digits[:18]) if (digits := re.sub(r"\D", "", cell)) else 0 for cell in cells]
    has_total = len(rows) > 1 and any(map(_TOTAL.fullmatch, rows[-1])) and counts[-1] >= sum(counts[:-1])
    has_header = len(rows) > 1 and cells[0][:1].isalpha()
    return rows[has_header : len(rows) - has_total]


def _holds_numbers(rows: list[list[str]], place: int) -> bool:
    return 2 * sum(place < len(row) and bool(_NUMBER.fullmatch(row[place])) for row in rows) > len(rows)


def _undecorated(entries: list[str]) -> list[str]:
    for decoration in map(re.compile, _DECORATIONS):
        if len(entries) > 1 and all(map(decoration.fullmatch, entries)):
            stripped = [decoration.sub(r"\1", entry, count=1) for entry in entries]
            if len(set(stripped)) == len(set(entries)):  # "type 1" and "type 2" are not counts
                entries = stripped
    return entries


def _unquoted(entry: str) -> str:
    """Take off the quotes that a spreadsheet puts around some cells, or Markdown's marks for bold and code."""
    for quote in _QUOTES:
        if len(entry) > 2 * len(quote) and entry.startswith(quote) and entry.endswith(quote):
            return entry[len(quote) : -len(quote)].replace('""', '"')
    return entry
