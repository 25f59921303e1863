"""Tables and JSON that lie beside the text and hold none, such as prices.csv or metadata.json."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from wordcompany.builder.read.inputs.files import Source, within_reach
from wordcompany.builder.read.raw.fields import DEFAULT_FIELD, NO_FIELD, text_of
from wordcompany.builder.read.raw.records import numbered_records
from wordcompany.builder.runtime.job import Job
from wordcompany.errors import InputError
from wordcompany.settings import CountSettings
from wordcompany.text.decoding import decode


def find_side_files(records: Iterable[Source], settings: CountSettings, job: Job) -> set[Source]:
    """Return the files that lack the text field. One that has it but is broken says so when its turn comes."""
    side_files, silent_job = set(), job.without_notes()
    for file in within_reach(records):
        with suppress(InputError, UnicodeError):
            if _lacks_text_field(file, settings, silent_job):
                side_files.add(file)
    return side_files


def _lacks_text_field(file: Source, settings: CountSettings, job: Job) -> bool:
    field = settings.text_field or DEFAULT_FIELD
    name, is_json = re.escape(field.rpartition(".")[2]), file.format in ("json", "jsonl")
    head = decode(file.head(), encoding=settings.encoding, errors="ignore")
    is_named = re.search(rf"""["']{name}["']\s*:\s*["'\[{{n]""" if is_json else rf"\b{name}\b", head, re.IGNORECASE)
    if is_json and is_named:
        return False
    try:
        for _, record in islice(numbered_records(file, settings, job), 1):
            text_of(record, field)
    except (InputError, ValueError) as error:
        return NO_FIELD in str(error) or not (is_named or file.format == "parquet")
    return False
