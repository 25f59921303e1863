"""Records where the matches, the drawn uses and the documents lie in the kept text."""

import numpy as np

from wordcompany.builder.count.concordance.pieces import narrowed
from wordcompany.builder.count.concordance.text import Text, find_documents, find_sentences
from wordcompany.builder.count.concordance.uses import row_ranges
from wordcompany.builder.read.provenance import Documents, label
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.long_array import LongArray
from wordcompany.builder.runtime.scratch import Stored
from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import Member
from wordcompany.storage.members import text as stored
from wordcompany.text.string_table import pack_strings, pick_strings

_BYTES_PER_PLACE = 500  # an estimate: a place takes about 100 bytes to sort, in a fifth of the budget
_FARTHEST = np.iinfo(np.int16).max
_Batches = list[Stored[tuple[Array]]]
"""Each batch has rows of (row, other row, place, other place), with places in the whole text."""


def place_members(text: Text, job: Job) -> dict[Member, Array | LongArray]:
    is_a, coordinations, drawn, length = _Batches(), _Batches(), _Batches(), 0
    for stretch in (each.load() for each in text.stretches):
        self_matches = stretch.drawn.repeat(2, axis=1)  # so that they can be sorted as matches are
        for batches, found in ((is_a, stretch.is_a), (coordinations, stretch.coordinations), (drawn, self_matches)):
            if len(found):
                batches.append(job.scratch.put((found + np.array([0, 0, length, length]),)))
        length += len(stretch.ids)

    members: dict[Member, Array | LongArray] = {**_document_members(text.documents, *find_documents(text.stretches))}
    members[stored.FIELD_NAMES] = pack_strings(map(label, text.documents.field_names))
    if sentence_ids := text.documents.sentence_ids:
        ends, has_text = find_sentences(text.stretches)
        names = (sentence_ids.get(sentence, "") for sentence in np.flatnonzero(has_text).tolist())
        members |= {stored.SENTENCE_ENDS: ends[has_text], stored.SENTENCE_IDS: pack_strings(names)}
    for kind, batches in ((stored.IS_A_MATCHES, is_a), (stored.COORDINATION_MATCHES, coordinations)):
        if batches:
            kept = (kind.offsets, kind.others, kind.places, kind.distances)
            members.update(zip(kept, _sorted_by_row(batches, text.row_count, length, job), strict=True))
    if drawn:
        members[stored.DRAWN_OFFSETS], _, members[stored.DRAWN_PLACES], _ = _sorted_by_row(
            drawn, text.row_count, length, job
        )
    return members


def _sorted_by_row(batches: _Batches, row_count: int, length: int, job: Job) -> tuple[Array | LongArray, ...]:
    """Return the arrays of `MatchMembers`. Each pass over the batches sorts as many rows as memory allows."""
    counts = np.zeros(row_count, np.int64)
    for batch in batches:
        np.add.at(counts, batch.load()[0][:, 0], 1)
    offsets = np.append(0, np.cumsum(counts))
    kinds = (np.min_scalar_type(row_count), np.min_scalar_type(length), np.int16)
    others, places, distances = (LongArray(kind, job.scratch) for kind in kinds)
    for first, last in row_ranges(offsets, job.memory // _BYTES_PER_PLACE):
        loaded = (batch.load()[0] for batch in batches)
        matches = np.concatenate([each[(first <= each[:, 0]) & (each[:, 0] < last)] for each in loaded])
        _, sorted_others, sorted_places, other_places = matches[matches[:, 0].argsort(kind="stable")].T
        others.extend(sorted_others)
        places.extend(sorted_places)
        distances.extend((other_places - sorted_places).clip(-_FARTHEST, _FARTHEST))
    return offsets, others, places, distances


def _document_members(documents: Documents, ends: Array, has_text: Array) -> dict[Member, Array]:
    """Return the members that describe the documents, leaving out those that have no text left."""
    files, records, fields = documents.files[has_text], documents.records[has_text], documents.fields[has_text]
    labels = np.unique(np.concatenate([[0], files, fields]))
    return {
        stored.DOCUMENT_ENDS: ends[has_text],
        stored.DOCUMENT_FILES: narrowed(labels.searchsorted(files)),
        stored.DOCUMENT_RECORDS: narrowed(records),
        stored.DOCUMENT_FIELDS: narrowed(labels.searchsorted(fields)),
        stored.LABELS: pack_strings(pick_strings(documents.labels, labels)),
    }
