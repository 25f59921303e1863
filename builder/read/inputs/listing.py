"""Every file under an input, with its kind. An archive is listed as a folder is."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from wordcompany.builder.read.inputs import formats
from wordcompany.builder.read.inputs.archives import Archive, is_archive
from wordcompany.builder.read.inputs.files import Pipe, Source
from wordcompany.errors import InputError
from wordcompany.settings import CountSettings
from wordcompany.text.files import STANDARD_INPUT, display_name, file_system, is_url, plain_name

_HIDDEN = re.compile(r"(^|/)(\.|~\$|__MACOSX/)|~$")
_PACKAGING = re.compile(
    r"""(?:^|/)(?:
        (?:node_modules|__pycache__|site-packages|_static|LICENSES|[^/]*\.(?:egg|dist)-info)/.*
      | (?i:
            (?:un)?licen[cs]e(?:[-._](?:mit|apache|[al]?gpl|bsd|cc|mpl|data|code)[\w.-]*)? | copying(?:\.lesser|\.lib)?
        )(?:\.txt|\.md|\.rst|\.html)?
      | (?:NOTICE|COPYRIGHT|AUTHORS|CONTRIBUTORS|CODE_OF_CONDUCT|CODEOWNERS|MANIFEST|VERSION)(?:\.txt|\.md|\.rst|\.in)?
      | (?:(?:dev|test|docs?)[-_])?(?:requirements|constraints)(?:[-_.](?:dev|tests?|docs?|lock|ci))?\.(?:txt|in)
      | (?:CMakeLists|robots|runtime)\.txt | Makefile | Dockerfile | Gemfile | Pipfile | CNAME | PKG-INFO
      | copyright | changelog(?:\.Debian)? | (?:MD5|SHA\d+)SUMS
      | (?:package|package-lock|tsconfig|composer|datapackage|dataset_infos?|search_index)\.json
      | (?:genindex(?:-\w+)?|py-modindex|bookindex)\.html
    )(?:\.gz)?$""",
    re.VERBOSE,
)


@dataclass
class Lister:
    settings: CountSettings
    broken: list[str] = field(default_factory=list)
    """Why archives were skipped, under --skip-broken."""
    outward_links: dict[str, str] = field(default_factory=dict)
    """The location and name of each link that leads out of the folder that was given."""

    def list_input(self, location: str) -> tuple[list[Source], bool]:
        """Return an input's files, and whether it is a folder or archive, from which some must be chosen."""
        listed = _remote(location) if is_url(location) else _local(location, self.outward_links)
        if not isinstance(listed, Source):
            return [source for file in listed for source in self._classified(file)], True
        if is_archive(location) and not listed.pipe:
            return list(self._members(listed, "")), True
        return [self._with_kind(listed)], False

    def _classified(self, file: Source) -> Iterator[Source]:
        """Yield a file from a folder with its kind, or all its members if it is an archive."""
        if _HIDDEN.search(file.name):
            yield replace(file, format=formats.HIDDEN)
        elif _PACKAGING.search(file.name):
            yield replace(file, format=formats.PACKAGING)
        elif file.format == formats.BROKEN_LINK:
            yield file
        elif is_archive(file.name):
            yield from self._members(file, file.name + "/")
        elif formats.kind_by_name(file.name) == formats.OTHER:
            yield replace(file, format=formats.OTHER)
        else:
            yield self._with_kind(file)

    def _members(self, file: Source, prefix: str) -> list[Source]:
        members: list[Source] = []
        try:
            archive = Archive(file.location, file.size, file.open_raw, file.archive)
            for path, size, member in archive.members():
                members += self._classified(
                    Source(f"{archive.location}/{path}", prefix + path, size, "", archive, member)
                )
        except InputError as error:
            if not self.settings.skip_broken or not prefix:
                raise
            self.broken.append(str(error))
            return []
        return members

    def _with_kind(self, file: Source) -> Source:
        kind = kind_by_name = formats.kind_by_name(file.location)
        with suppress(InputError):  # a file that cannot be read says so when its turn comes
            kind = formats.kind_by_content(kind_by_name, file.head(), self.settings.encoding, self.settings.text_field)
        if self.settings.format not in ("auto", kind) and kind_by_name in (*formats.PROSE, self.settings.format):
            kind = kind_by_name
        elif kind == formats.UNNAMED_TEXT and not re.search(r"\.[a-zA-Z]\w*$", plain_name(file.location)):
            kind = "text"
        return replace(file, format=kind)


def _local(location: str, outward_links: dict[str, str]) -> Source | Iterator[Source]:
    name = _as_valid_text(os.path.basename(display_name(location)))
    if location == STANDARD_INPUT:
        return Source(location, name, pipe=Pipe(location))
    try:
        status = os.stat(location)
    except OSError, ValueError:
        raise InputError(f"cannot read {location}: there is no such file or folder") from None
    if stat.S_ISDIR(status.st_mode):
        return _walk(location, "", set(), os.path.realpath(location), outward_links)
    return Source(location, name, status.st_size, pipe=None if stat.S_ISREG(status.st_mode) else Pipe(location))


def _walk(folder: str, prefix: str, visited: set[str], root: str, outward_links: dict[str, str]) -> Iterator[Source]:
    visited.add(os.path.realpath(folder))  # links may form a loop
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from None
    for entry in entries:
        name = prefix + _as_valid_text(entry.name)
        if entry.name.startswith(".wordcompany-build-"):
            continue
        if entry.is_symlink() and not Path(os.path.realpath(entry)).is_relative_to(root):
            outward_links[entry.path] = name
        if os.path.isfile(entry):
            yield Source(entry.path, name, entry.stat().st_size)
        elif not os.path.exists(entry):
            yield Source(entry.path, name, format=formats.BROKEN_LINK)
        elif not entry.is_dir():
            continue
        elif _HIDDEN.search(name + "/") or _PACKAGING.search(name + "/"):
            yield Source(entry.path, name + "/")
        elif os.path.realpath(entry) not in visited:
            yield from _walk(entry.path, name + "/", visited, root, outward_links)


def _remote(url: str) -> Source | Iterator[Source]:
    system, root = file_system(url)
    try:
        if url.startswith("http") or not system.isdir(root):
            return Source(url, os.path.basename(display_name(url)), system.size(root) or 0)
        files = sorted(system.find(root, detail=True).items())
    except (OSError, ValueError) as error:
        cause = "there is no such file or folder" if isinstance(error, FileNotFoundError) else error
        raise InputError(f"cannot read {display_name(url)}: {cause}") from None
    return (
        Source(system.unstrip_protocol(path), path.removeprefix(root).lstrip("/"), details["size"] or 0)
        for path, details in files
    )


def _as_valid_text(name: str) -> str:
    """Replace the bytes in a file's name that are no text."""
    return name.encode(errors="replace").decode()
