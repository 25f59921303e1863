"""The table of --metadata, which gives fields to files."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wordcompany.builder.read.inputs import formats
from wordcompany.builder.read.inputs.files import Source
from wordcompany.builder.read.inputs.listing import Lister
from wordcompany.builder.read.raw.fields import ALL, NO_FIELD, Values, named, values_of
from wordcompany.builder.read.raw.records import numbered_records
from wordcompany.builder.runtime.job import Job
from wordcompany.errors import InputError
from wordcompany.settings import CountSettings
from wordcompany.text.files import COMPRESSED, EncodingError, display_name

_FILE_COLUMNS = ("file", "filename", "file name", "file_name", "path")
_SUFFIX = re.compile(r"(?<=[^/])\.\w+$")

type _Steps = tuple[str, ...]


def with_table_fields(sources: Sequence[Source], table: str, job: Job) -> list[Source]:
    """Give each source the fields of its row, and tell the user of the rows and files that have no partner."""
    name, files = display_name(table), _Files(sources)
    rows: dict[Source, Values] = {}
    for typed, values in _read_rows(table, job):
        found = files.called(typed)
        if len(found) > 1:
            first, second = (display_name(source.location) for source in found[:2])
            raise InputError(f"--metadata: {typed!r} in {name} may be {first} or {second}; give its folder and suffix")
        if not found:
            job.note_file(f"Rows of {name} that match no file", typed or "one with no name")
        elif rows.setdefault(found[0], values) != values:
            raise InputError(f"--metadata: {name} has rows that differ for {found[0].name}")
    if not rows:
        raise InputError(f"--metadata: no row of {name} names a file of the input, such as {sources[0].name}")
    for source in sources:
        if source not in rows:
            job.note_file(f"Files with no row in {name}", source.name)
    return [replace(source, fields=rows.get(source)) for source in sources]


def _read_rows(table: str, job: Job) -> list[tuple[str, Values]]:
    """Return each row's file, as it was typed, and its other cells."""
    files, is_folder = Lister(CountSettings(text_field="file")).list_input(table)
    if is_folder or files[0].format not in (*formats.RECORDS, "text", formats.UNNAMED_TEXT):
        raise InputError(f"--metadata: {display_name(table)} is not CSV, TSV, JSON or Parquet; save it as CSV")
    source = files[0] if files[0].format in formats.RECORDS else replace(files[0], format="csv")
    for column in _FILE_COLUMNS:
        try:
            if rows := list(_rows_by(column, source, job)):
                return rows
        except EncodingError as error:
            raise InputError(f"--metadata: {error.fault}; save it as UTF-8") from None
        except InputError as error:
            if NO_FIELD not in str(error):
                raise
    raise InputError(f"--metadata: {display_name(table)} needs a column headed 'file', with a row for each file")


def _rows_by(column: str, table: Source, job: Job) -> Iterator[tuple[str, Values]]:
    for _, record in numbered_records(table, CountSettings(text_field=column, keep_fields=ALL), job):
        values = values_of(record, [ALL])
        if heading := named(values, column):
            yield values.pop(heading), values


class _Files:
    """Finds files by their names as people type them: with more or fewer folders, in any case, or without a suffix."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._by_name, self._by_ending = defaultdict[str, list[Source]](list), defaultdict[_Steps, list[Source]](list)
        self._by_steps = defaultdict[_Steps, list[Source]](list)
        for source in sources:
            self._by_name[source.name].append(source)
            for steps in _spellings(source.name):
                self._by_steps[steps].append(source)
            for steps in _spellings(display_name(source.location)):
                for first in range(len(steps)):
                    self._by_ending[steps[first:]].append(source)

    def called(self, typed: str) -> list[Source]:
        """Return the files that fit a name best."""
        steps = _steps(typed)
        if found := self._by_name.get(typed) or self._by_steps.get(steps) or self._by_ending.get(steps):
            return found
        # Only a path from a root may have other folders above the corpus: old/a.txt is not a.txt.
        is_rooted = re.match(r"[/\\~]|\.\.|[A-Za-z]:", typed)
        endings = (steps[first:] for first in range(1, len(steps)) if is_rooted)
        return next((self._by_ending[ending] for ending in endings if ending in self._by_ending), [])


def _spellings(path: str) -> set[_Steps]:
    unpacked = COMPRESSED.sub("", path)
    return {_steps(path), _steps(unpacked), _steps(_SUFFIX.sub("", unpacked))}


def _steps(path: str) -> _Steps:
    steps = re.split(r"[/\\]", unicodedata.normalize("NFC", path).casefold())
    return tuple(step for step in steps if step not in ("", "."))
