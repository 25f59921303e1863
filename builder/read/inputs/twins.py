"""A document that a folder holds twice, in two formats or both packed and unpacked, is read once."""

import hashlib
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from wordcompany.builder.read.inputs.files import Source
from wordcompany.builder.read.inputs.formats import TAGGED
from wordcompany.builder.read.passages import preview_texts
from wordcompany.builder.runtime.job import Job
from wordcompany.errors import InputError
from wordcompany.numeric.kernel import Array
from wordcompany.settings import CountSettings
from wordcompany.text.files import COMPRESSED

# The formats that tell prose from the rest most surely come first.
_PREFERRED = ("tei", "markdown", "html", "rst", "epub", "docx", "text", "pdf")
_WORD = re.compile(r"[^\W_]+")
# The sizes and shares below are judgements, not tuned.
_RUN = 5  # a file holds a word of another if it has this many words in a row that include it
_COMPARED_BYTES = 16 << 20  # a longer text is a duplicate only of the very same text
_SAMPLED_RUNS, _HOLDERS_PER_RUN, _COMPARED_FILES = 32, 32, 4
_MOSTLY = 0.8


class _Text(NamedTuple):
    digest: bytes
    words: Array
    """The checksum of each word in turn. It is empty for a text too long to compare."""


def find_twins(sources: Sequence[Source], settings: CountSettings, job: Job) -> set[Source]:
    """Return the files whose whole text is in another file, of the same name but stored in another way."""
    by_stem = defaultdict(list)
    for source in sources:
        by_stem[_stem(source.name)].append(source)
    groups = [group for group in by_stem.values() if len(set(map(_form, group))) > 1]
    suspects = {source for group in groups for source in group}
    texts = dict(_read([source for source in sources if source in suspects], settings, job))
    twins: set[Source] = set()
    for group in groups:
        twins.update(_twins_among({each: texts[each] for each in sorted(group, key=_form) if each in texts}, job))
    return twins


def _twins_among(texts: dict[Source, _Text], job: Job) -> Iterator[Source]:
    """Yield the files that can be left out. `texts` has the best-stored first, and of equal texts that one stays."""
    first_with_digest: dict[bytes, Source] = {}
    kept = {}
    for source, text in texts.items():
        if _form(first_with_digest.setdefault(text.digest, source)) != _form(source):
            yield source
        elif len(text.words):
            kept[source] = text.words
    nearly_twins = {}
    for source, others in reversed(_likely_holders(kept).items()):
        words = kept[source]
        for other in (other for other in others if other in kept and len(kept[other]) >= len(words)):
            if (share := _share_held(words, kept[other])) == 1:
                del kept[source]
                yield source
                break
            if share > _MOSTLY:
                nearly_twins[source] = other
    for source, other in nearly_twins.items():
        if source in kept and other in kept:
            job.note_file("Read, though most of the text is in another file too", source.name, other.name)


def _likely_holders(texts: dict[Source, Array]) -> dict[Source, list[Source]]:
    """Give each file the few that share most of a sample of its runs, so that many files of one name are quick."""
    if len(texts) <= _COMPARED_FILES:
        return {source: [other for other in texts if _form(other) != _form(source)] for source in texts}
    samples = {source: np.unique(_runs(words, _RUN))[:_SAMPLED_RUNS].tolist() for source, words in texts.items()}
    holders = defaultdict(list)
    highest = max((run for sample in samples.values() for run in sample), default=0)
    sampled = {run for sample in samples.values() for run in sample}
    for source, words in texts.items():
        runs = _runs(words, _RUN)
        for run in sampled.intersection(runs[runs <= highest].tolist()):
            holders[run].append(source)
    forms, likely = {source: _form(source) for source in texts}, {}
    for source, sample in samples.items():
        sharing = (other for run in sample for other in holders[run][:_HOLDERS_PER_RUN])
        votes = Counter(other for other in sharing if forms[other] != forms[source])
        likely[source] = [other for other, _ in votes.most_common(_COMPARED_FILES)]
    return likely


def _share_held(words: Array, other_words: Array) -> float:
    """Return the share of a text's words that stand in a run which the other text has too."""
    length = min(_RUN, len(words))
    is_shared = np.isin(_runs(words, length), _runs(other_words, length))
    return float(np.count_nonzero(np.convolve(is_shared, np.ones(length, bool))) / len(words))


def _runs(words: Array, length: int) -> Array:
    """Return a hash of each stretch of `length` words."""
    hashes = np.zeros(max(len(words) - length + 1, 0), np.uint64)
    for place in range(length):
        hashes = (hashes + words[place : place + len(hashes)]) * np.uint64(0x9E3779B97F4A7C15)
    return hashes


def _stem(name: str) -> str:
    """Return a name without its folders and suffixes. A site made from guide.md may have it as guide/index.html."""
    *folders, file = re.sub(r"(^|/)_sources/", r"\1", name.lower()).split("/")  # Sphinx copies its sources there
    stem = PurePosixPath(re.sub(r"(\.(rst|md|pdf|docx))\.txt$", r"\1", COMPRESSED.sub("", file))).stem
    return folders[-1] if stem == "index" and len(folders) > 1 else stem


def _form(source: Source) -> tuple[bool, int, str, bool, bool]:
    """Describe how a file is stored, as a key by which the best way sorts first."""
    rank = _PREFERRED.index(source.format) if source.format in _PREFERRED else len(_PREFERRED)
    is_sphinx_copy = "/_sources/" in f"/{source.name}"
    return is_sphinx_copy, rank, source.format, source.archive is not None, bool(COMPRESSED.search(source.name))


def _read(sources: Sequence[Source], settings: CountSettings, job: Job) -> Iterator[tuple[Source, _Text]]:
    """Yield each file that can be read to its end, and has words, with what it is compared by."""
    readable = {replace(each, format="text") if each.format in TAGGED else each: each for each in sources}
    room = job.memory // 4
    for source, pieces in preview_texts(list(readable), settings, job):
        digest, start = hashlib.sha256(), bytearray()
        with suppress(InputError):  # a file that cannot be read says so when its turn comes
            for piece in pieces:
                digest.update(piece)
                start += piece if len(start) <= _COMPARED_BYTES else b""
            is_compared = len(start) <= min(_COMPARED_BYTES, room)
            found = _WORD.finditer(start.decode(errors="ignore").casefold() if is_compared else "")
            words = np.fromiter((zlib.crc32(word[0].encode()) for word in found), np.uint32)
            room -= words.nbytes
            if len(words) or not is_compared:
                yield readable[source], _Text(digest.digest(), words)
