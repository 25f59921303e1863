"""A document that a folder holds twice, in two formats or both packed and unpacked, is read once."""

import hashlib
import re
import zlib
from array import array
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
_MOSTLY = 0.6


class _Text(NamedTuple):
    digest: bytes
    words: Array
    """The checksum of each word in turn. It is empty for a text too long to compare."""
    line_lengths: Array
    """The number of words in each line."""


def without_repeats(sources: Sequence[Source], settings: CountSettings, job: Job) -> dict[Source, Source]:
    """Map each file that is to be read to how it is read. A file is left out if its whole text is in another of the
    same name that is stored in another way. If only most of it is, those lines are left out.
    """
    by_stem = defaultdict(list)
    for source in sources:
        by_stem[_stem(source.name)].append(source)
    groups = [group for group in by_stem.values() if len(set(map(_form, group))) > 1]
    suspects = {source for group in groups for source in group}
    texts = dict(_read([source for source in sources if source in suspects], settings, job))
    to_read = {source: source for source in sources}
    for group in groups:
        distinct = {each: texts[each] for each in sorted(group, key=_form) if each in texts}
        for twin in list(_equal_to_earlier(distinct)):
            del distinct[twin], to_read[twin]
        kept = {source: text.words for source, text in distinct.items() if len(text.words)}
        holders = _likely_holders(kept)
        for twin in _wholly_held(kept, holders):
            del to_read[twin]
        for source, other, is_held in _mostly_held(kept, holders):
            to_read[source] = replace(source, repeated_lines=_held_lines(is_held, texts[source].line_lengths))
            job.note_file("Read only for the lines that another file lacks", source.name, other.name)
    return to_read


def _equal_to_earlier(texts: dict[Source, _Text]) -> Iterator[Source]:
    first_with_digest: dict[bytes, Source] = {}
    for source, text in texts.items():
        if _form(first_with_digest.setdefault(text.digest, source)) != _form(source):
            yield source


def _wholly_held(kept: dict[Source, Array], holders: dict[Source, list[Source]]) -> Iterator[Source]:
    """Take out of `kept`, and yield, each file that another holds. The worst-stored come last, and go first."""
    for source, words in reversed(list(kept.items())):
        longer = (kept[other] for other in holders[source] if len(kept.get(other, ())) >= len(words))
        if any(_held_words(words, other_words).all() for other_words in longer):
            del kept[source]
            yield source


def _mostly_held(
    kept: dict[Source, Array], holders: dict[Source, list[Source]]
) -> Iterator[tuple[Source, Source, Array]]:
    """Yield each file of prose with another that holds most of its words, and which those are. That one stays whole."""
    whole, relied_on = dict(kept), set()
    for source, words in reversed(kept.items()):
        if source in relied_on or source.format not in _PREFERRED:
            continue
        for other in (other for other in holders[source] if len(whole.get(other, ())) > _MOSTLY * len(words)):
            if (is_held := _held_words(words, whole[other])).mean() > _MOSTLY:
                del whole[source]
                relied_on.add(other)
                yield source, other, is_held
                break


def _held_lines(is_held: Array, line_lengths: Array) -> frozenset[int]:
    line_of_word = np.repeat(np.arange(len(line_lengths)), line_lengths)
    return frozenset(np.setdiff1d(line_of_word, line_of_word[~is_held]).tolist())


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


def _held_words(words: Array, other_words: Array) -> Array:
    """Say of each word of a text whether it stands in a run that the other text has too."""
    length = min(_RUN, len(words))
    is_shared = np.isin(_runs(words, length), _runs(other_words, length))
    return np.convolve(is_shared, np.ones(length, bool))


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
            checksums, line_lengths = array("I"), array("I")
            for line in start.decode(errors="ignore").casefold().split("\n") if is_compared else ():
                found = _WORD.findall(line)
                checksums.extend(map(zlib.crc32, map(str.encode, found)))
                line_lengths.append(len(found))
            words = np.asarray(checksums)
            room -= words.nbytes + line_lengths.itemsize * len(line_lengths)
            if len(words) or not is_compared:
                yield readable[source], _Text(digest.digest(), words, np.asarray(line_lengths))
