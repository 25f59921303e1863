"""Which files a build reads, and in what format."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from wordcompany.builder.read.fields.table import with_table_fields
from wordcompany.builder.read.inputs import formats
from wordcompany.builder.read.inputs.files import Source
from wordcompany.builder.read.inputs.listing import Lister
from wordcompany.builder.read.inputs.side_files import find_side_files
from wordcompany.builder.read.inputs.twins import without_repeats
from wordcompany.builder.read.refusals import note_skipped
from wordcompany.builder.runtime.job import Job
from wordcompany.errors import InputError, SettingsError
from wordcompany.settings import CountSettings
from wordcompany.text.files import display_name, is_url

__all__ = ["Source", "find_sources"]

_REFUSED = (*formats.UNREADABLE, formats.UNOPENED, formats.XML)
# Kinds that can be read together. A folder gives the family that has most bytes.
_FAMILIES = (formats.TAGGED, formats.PROSE, formats.RECORDS, (formats.UNNAMED_TEXT,))
# What a --format may be meant for, if no file seems to have it.
_ANY_TEXT: tuple[str, ...] = (formats.UNNAMED_TEXT, formats.XML, "LaTeX", "subtitle", "mail", "markdown", "rst")
_ANY_TEXT += (*formats.RECORDS, *formats.TAGGED)
_TWIN, _SIDE_FILE = "duplicate", "without the text field"
_README = re.compile(r"(^|/)read_?me[^/]*$", re.IGNORECASE)


def find_sources(inputs: Sequence[str], settings: CountSettings, job: Job) -> list[Source]:
    lister = Lister(settings)
    table = settings.metadata and os.path.realpath(settings.metadata)
    sources: list[Source] = []
    for location in dict.fromkeys(inputs):
        files, is_folder = lister.list_input(location)
        files = [file for file in files if not (table and is_folder and _identity(file) == table)]
        chosen = _choose(display_name(location), files, settings, job) if is_folder else files
        _note_outward_links(chosen, lister.outward_links, job)
        sources += chosen
    note_skipped(lister.broken, job)
    distinct = {_identity(source): source for source in sources}
    if len(distinct) < len(sources) or len(set(inputs)) < len(inputs):
        job.note("Files that were named more than once were read once.")
    sources = [_as_read(source, settings) for source in distinct.values()]
    if settings.text_field and not any(source.format in (*formats.RECORDS, "wiki") for source in sources):
        raise SettingsError(
            f"--text-field: {display_name(sources[0].location)} is {formats.kind_name(sources[0].format)}, and has no "
            f"field {settings.text_field!r}; if it is a table, give its --format"
        )
    return with_table_fields(sources, settings.metadata, job) if settings.metadata else sources


def _note_outward_links(chosen: Sequence[Source], links: dict[str, str], job: Job) -> None:
    """Name the links through which text from outside a folder is read."""
    for file in chosen if links else ():
        path = file.location
        while path not in links and path != os.path.dirname(path):
            path = os.path.dirname(path)
        if path in links:
            job.note_file("Read through links that lead out of the folder", links[path])


def _identity(source: Source) -> str:
    return source.location if is_url(source.location) else os.path.realpath(source.location)


def _as_read(source: Source, settings: CountSettings) -> Source:
    """Give a source the format that it will be read in, or refuse a kind of file that has no reader."""
    if settings.format != "auto":
        return replace(source, format=settings.format)
    if source.format in _REFUSED:
        raise InputError(f"{display_name(source.location)}: {_refusal(source.format)}")
    return replace(source, format="text") if source.format in (formats.UNNAMED_TEXT, formats.OTHER) else source


def _refusal(kind: str) -> str:
    remedy = {
        formats.XML: "only TEI, XHTML and the BNC's XML are; convert it, or give its --format",
        formats.UNOPENED: "unpack it, or end its name in .zip, .tar, .gz or the like if it is one of those",
        "spreadsheet": "save it as CSV",
    }
    return f"{kind} files are not read: {remedy.get(kind, 'convert to DOCX or plain text, or give a --format')}"


def _choose(folder: str, files: Sequence[Source], settings: CountSettings, job: Job) -> list[Source]:
    """Pick the files of a folder that are to be read, and tell the user what was skipped."""
    kinds = _wanted_kinds(files, settings)
    if kinds == formats.RECORDS:
        files = _with_side_files_marked(files, settings, job)
        kinds = _wanted_kinds(files, settings)
    chosen = [file for file in files if file.format in kinds]
    if not chosen:
        about_others = f", only {_by_kind(files)}" if files else ""
        raise InputError(f"{folder} holds no text files{about_others}: name files one by one, or give their --format")
    to_read = without_repeats(chosen, settings, job) if settings.format == "auto" else {file: file for file in chosen}
    twins, chosen = [file for file in chosen if file not in to_read], list(to_read.values())
    skipped = [file for file in files if file.format not in kinds]
    skipped += [replace(file, format=_TWIN) for file in twins]
    if skipped or {file.format for file in chosen} != {"text"}:
        about_read = _by_kind([_as_read(file, settings) for file in chosen], with_names=False)
        about_skipped = f" Skipped {len(skipped):,}: {_by_kind(skipped)}." if skipped else ""
        job.note(f"Read from {folder}: {about_read}.{about_skipped}")
    return chosen


def _with_side_files_marked(files: Sequence[Source], settings: CountSettings, job: Job) -> Sequence[Source]:
    """Set aside the records that lack the text field, unless they are all there is: then their error says why."""
    side_files = find_side_files((file for file in files if file.format in formats.RECORDS), settings, job)
    others = [file for file in files if file not in side_files]
    has_text = any(file.format in formats.RECORDS for file in others) if settings.text_field else _has_text(others)
    return [replace(file, format=_SIDE_FILE) if file in side_files else file for file in files] if has_text else files


def _has_text(files: Sequence[Source]) -> bool:
    """Say whether there is something to read beside a README, which describes a corpus and is not one."""
    return any(file.format in kinds and not _README.search(file.name) for file in files for kinds in _FAMILIES)


def _wanted_kinds(files: Sequence[Source], settings: CountSettings) -> Sequence[str]:
    sizes: Counter[str] = Counter()
    for file in files:
        sizes[file.format] += file.expected_size or 1
    if settings.format != "auto":
        alike = ("json", "jsonl") if settings.format in ("json", "jsonl") else (settings.format,)
        choices = (alike, ("text",), _ANY_TEXT, (formats.OTHER,))
        return next((kinds for kinds in choices if any(kind in sizes for kind in kinds)), ())
    if settings.text_field and any(kind in sizes for kind in formats.RECORDS):
        return formats.RECORDS
    families = _FAMILIES if settings.skip_broken or _has_text(files) else (*_FAMILIES, formats.UNREADABLE)
    return max(families, key=lambda kinds: sum(sizes[kind] for kind in kinds))


def _by_kind(files: Sequence[Source], with_names: bool = True) -> str:
    """Describe files by kind, as in: 3 HTML (a.html, b.html, ...), 1 PDF (c.pdf)."""
    names_by_kind = defaultdict(list)
    for file in files:
        names_by_kind[file.format].append(file.name)
    parts = []
    for kind, file_names in sorted(names_by_kind.items(), key=lambda item: -len(item[1])):
        shown = ", ".join([*file_names[:3], "..."][: len(file_names)])
        parts.append(f"{len(file_names):,} {formats.kind_name(kind)}" + (f" ({shown})" if with_names else ""))
    return ", ".join(parts)
