"""--names whole: rewrites the corpus so that each name of several words is one token."""

from dataclasses import replace

import numpy as np

from wordcompany import limits
from wordcompany.builder.read.corpus import Corpus, Part
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.words.readings import CAPITAL_STATES, IN_LONGER_NAME
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.spans import places_within, runs
from wordcompany.text.string_table import StringTable, pack_strings, padded, pick_strings
from wordcompany.text.word_classes import WordClass


def join_names(corpus: Corpus, job: Job) -> Corpus:
    if corpus.readings is None:
        return corpus
    is_name, known = corpus.readings // CAPITAL_STATES == WordClass.PROPN, len(corpus.frequencies)
    sequences, spelled = StringTable(), list[Array]()
    parts, lengths, frequencies = [], [], np.zeros(known, np.int64)
    for part in (stored.load() for stored in corpus.parts):
        spans = _runs(is_name, part.ids)
        # A sequence of ids is a string of bytes, so the table that numbers words can number these.
        numbers = sequences.add(padded(part.ids.view(np.uint8).data), (4 * spans).astype(np.uint32))
        distinct, firsts = np.unique(numbers, return_index=True)
        spelled += [part.ids[at : at + length].copy() for at, length in spans[firsts[distinct >= len(spelled)]]]
        part = _merged(part, spans, known + numbers)
        frequencies = np.pad(frequencies, (0, known + len(spelled) - len(frequencies)))
        frequencies += np.bincount(part.ids, minlength=len(frequencies))
        parts.append(job.scratch.put(part))
        lengths.append(len(part.ids))
    pieces = iter(pick_strings(corpus.types, np.concatenate([np.empty(0, np.int32), *spelled])))
    types = np.append(corpus.types, pack_strings(_joined([next(pieces) for _ in sequence]) for sequence in spelled))
    readings = np.pad(
        corpus.readings, (0, len(spelled)), constant_values=WordClass.PROPN * CAPITAL_STATES + IN_LONGER_NAME
    )
    return replace(corpus, parts=parts, lengths=lengths, types=types, frequencies=frequencies, readings=readings)


def _joined(types: list[str]) -> str:
    """A tagged type keeps its last word's class, and is its own lemma."""
    cells = [spelling.split("\t") for spelling in types]
    name = " ".join(word_cells[0] for word_cells in cells)
    return name if len(cells[-1]) == 1 else f"{name}\t{name}\t{cells[-1][-1]}"


def _merged(part: Part, spans: Array, new_ids: Array) -> Part:
    """Replace each span of tokens by one token with a new id, and mend the spacing and the parse around it."""
    starts, lengths = spans.T
    numbers, inside = places_within(starts, starts + lengths)
    name_starts = starts[numbers]
    kept = np.ones(len(part.ids), np.bool_)
    kept[inside], kept[starts] = False, True
    ids = part.ids.copy()
    ids[starts] = new_ids
    gaps = None if part.gaps is None else part.gaps[np.roll(kept, -1)]  # a name keeps its last word's spacing
    if part.heads is None or part.relations is None:
        return Part(ids[kept], None, None, gaps=gaps)
    new_places = np.cumsum(kept) - 1
    heads, relations = (
        (new_places[np.arange(len(ids)) + part.heads] - new_places).astype(np.int32),
        part.relations.copy(),
    )
    # A phrase hangs where its own head did: from the one word that points outside it.
    outward = heads[inside] != 0
    heads[name_starts[outward]], relations[name_starts[outward]] = heads[inside[outward]], relations[inside[outward]]
    return Part(ids[kept], heads[kept], relations[kept], gaps=gaps)


def _runs(is_name: Array, ids: Array) -> Array:
    """Return the start and length of each run of several names that is short enough to be one word."""
    edges = runs(is_name[ids])
    edges[:, 1] -= edges[:, 0]
    return np.asarray(edges[(edges[:, 1] > 1) & (edges[:, 1] <= limits.MAX_PHRASE_WORDS)])
