"""A document that a folder holds twice, in two formats or both packed and unpacked, is read once."""

import heapq
import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePosixPath

from wordcompany.builder.read.inputs.files import Source
from wordcompany.builder.read.inputs.formats import TAGGED
from wordcompany.builder.read.passages import read_openings
from wordcompany.builder.runtime.job import Job
from wordcompany.settings import CountSettings
from wordcompany.text.files import COMPRESSED

# The formats that tell prose from the rest most surely come first.
_PREFERRED = ("tei", "markdown", "html", "rst", "epub", "docx", "text", "pdf")
_SPHINX_SOURCE = re.compile(r"(^|/)_sources/(.*?)(?:\.\w+)?\.txt$")
# The sizes and shares below are judgements, not tuned.
_COMPARED_BYTES = 300_000
_SKETCH_SIZE = 128
# The share of its word pairs that a twin has in common. Short texts agree more often by chance.
_SHARED, _SHARED_IF_SHORT = 0.6, 0.85


def find_twins(sources: Sequence[Source], settings: CountSettings, job: Job) -> set[Source]:
    """Return the files that repeat the text of a better-stored file with the same name."""
    twins = _sphinx_sources(sources)
    by_stem = defaultdict(list)
    for source in sources:
        if source not in twins:
            by_stem[_stem(source.name)].append(source)
    groups = [group for group in by_stem.values() if len(group) > 1 and len(set(map(_form, group))) > 1]
    suspects = {source for group in groups for source in group}
    sketches = _sketches([source for source in sources if source in suspects], settings, job)
    for group in groups:
        pairs_by_form: dict[tuple[int, str, int, bool], set[int]] = defaultdict(set)
        for source in sorted(group, key=_form):
            sketch = sketches.get(source, set())
            needed = len(sketch) * (_SHARED if len(sketch) == _SKETCH_SIZE else _SHARED_IF_SHORT)
            if any(len(sketch & pairs) > needed for form, pairs in pairs_by_form.items() if form != _form(source)):
                twins.add(source)
            else:
                pairs_by_form[_form(source)] |= sketch
    return twins


def _sphinx_sources(sources: Sequence[Source]) -> set[Source]:
    """Find the sources that Sphinx copies beside its HTML pages. Their paths tell, so neither has to be read."""
    names = {source.name for source in sources}
    copies = (source for source in sources if _SPHINX_SOURCE.search(source.name))
    pages = (r"\1\2.html", r"\1\2/index.html")
    return {source for source in copies if any(_SPHINX_SOURCE.sub(page, source.name) in names for page in pages)}


def _stem(name: str) -> str:
    """Return a name without its folders and suffixes. A site made from guide.md may have it as guide/index.html."""
    *folders, file = name.lower().split("/")
    stem = PurePosixPath(re.sub(r"(\.(rst|md|pdf|docx))\.txt$", r"\1", COMPRESSED.sub("", file))).stem
    return folders[-1] if stem == "index" and len(folders) > 1 else stem


def _form(source: Source) -> tuple[int, str, int, bool]:
    """Describe how a file is stored, as a key by which the best way sorts first."""
    rank = _PREFERRED.index(source.format) if source.format in _PREFERRED else len(_PREFERRED)
    return rank, source.format, source.archive is not None, bool(COMPRESSED.search(source.name))


def _sketches(sources: Sequence[Source], settings: CountSettings, job: Job) -> dict[Source, set[int]]:
    """Sample each text's pairs of neighbouring words evenly, by taking those with the least checksums."""
    readable = {replace(each, format="text") if each.format in TAGGED else each: each for each in sources}
    sketches = {}
    for source, text in read_openings(list(readable), settings, job):
        words = re.findall(r"\w+", text[:_COMPARED_BYTES].decode(errors="ignore").lower())
        checksums = {zlib.crc32(" ".join(pair).encode()) for pair in pairwise(words)}
        sketches[readable[source]] = set(heapq.nsmallest(_SKETCH_SIZE, checksums))
    return sketches
