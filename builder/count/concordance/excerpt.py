"""Cuts a model's whole text down to one sentence for each of some is-a links, as the demo has."""

from collections.abc import Iterable, Sequence

import numpy as np

from wordcompany.builder.count.concordance.members import text_members
from wordcompany.builder.count.concordance.sample import keep_sentences
from wordcompany.builder.count.concordance.text import NO_MATCHES, Stretch, Text, Types
from wordcompany.builder.read.provenance import Documents
from wordcompany.builder.read.spacing import USUAL_GAPS
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.scratch import Stored
from wordcompany.concordance.stored_text import StoredText, sentences_at
from wordcompany.numeric.kernel import Array
from wordcompany.storage.fields import field_names
from wordcompany.storage.members import Member
from wordcompany.storage.members import text as stored
from wordcompany.storage.model_file import ModelFile
from wordcompany.storage.vocabulary import Vocabulary
from wordcompany.text.string_table import pack_strings
from wordcompany.text.tokeniser import FIRST_TOKEN

_IDEAL_LENGTH = 14  # in tokens; a judgement, not tuned


def excerpt(file: ModelFile, links: Iterable[tuple[int, int]], shunned: Sequence[int] = ()) -> dict[Member, Array]:
    """Return the members that replace the model's own. A link is the rows of a hyponym and its hypernym.

    A sentence with the word of a `shunned` row is taken only if the link has no other.
    """
    text = StoredText(file)
    ids, ends = text.pieces(np.arange(text.length)).astype(np.int32), file.array(stored.DOCUMENT_ENDS)
    is_shunned = np.append(np.isin(text.word_rows, shunned), False)[text.words[:]]
    shunned_places = np.flatnonzero(is_shunned[ids])
    matches = np.concatenate([NO_MATCHES, *(_clearest_match(text, shunned_places, *link) for link in links)])
    whole = Stretch(ids, np.zeros(len(ids), np.uint8), None, None, _terms(text), ends, matches, NO_MATCHES)
    kept = keep_sentences(whole, matches[:, 2:])

    pieces = np.union1d(np.arange(FIRST_TOKEN), kept.ids)
    spellings, offsets = file.array(stored.SPELLINGS), file.array(stored.SPELLING_OFFSETS)
    spaced = [spellings[offsets[piece] : offsets[piece + 1]].tobytes().decode() for piece in pieces.tolist()]
    forms = [(each.split("\n")[0].split("\t")[0]).rstrip() for each in spaced]
    gaps = [each[len(form) :].replace("\n", "\0") for each, form in zip(spaced, forms, strict=True)]
    ids = pieces.searchsorted(kept.ids).astype(np.int32)
    types = Types(pack_strings(forms), text.words[pieces], file.member(stored.ROLES)[pieces], text.standings[pieces])
    by_document = (stored.DOCUMENT_FILES, stored.DOCUMENT_RECORDS, stored.DOCUMENT_FIELDS, stored.LABELS)
    files, records, fields, labels = map(file.array, by_document)
    cut = Text(
        stretches=[Stored(kept._replace(ids=ids, gaps=ids + USUAL_GAPS))],
        types=types,
        gap_spellings=pack_strings(["", " ", *gaps]),
        documents=Documents(files, records, fields, labels, field_names(file)),
        word_rows=text.word_rows,
        row_count=file.word_count,
        parsed=False,
    )
    return {member: np.asarray(array) for member, array in text_members(cut, Job()).items()}


def _clearest_match(text: StoredText, shunned_places: Array, hyponym: int, hypernym: int) -> Array:
    """Return the link's match, if it has any, whose sentence has an easy length and the two words close together."""
    places, other_places, _ = text.matches(stored.IS_A_MATCHES, hyponym, hypernym)
    if not len(places):
        return NO_MATCHES
    starts, ends = sentences_at(text.codes, places)
    sentences = ends.searchsorted(places, "right")
    is_shunned = shunned_places.searchsorted(starts[sentences]) < shunned_places.searchsorted(ends[sentences])
    awkwardness = np.abs((ends - starts)[sentences] - _IDEAL_LENGTH) + 2 * np.abs(other_places - places)
    best = np.lexsort((awkwardness, is_shunned))[0]
    return np.array([[hyponym, hypernym, places[best], other_places[best]]])


def _terms(text: StoredText) -> Array:
    lengths, heads = np.diff(Vocabulary(text.file).term_words[0]), text.file.array(stored.TERM_HEADS)
    uses = [np.empty((0, 4), np.int64)]
    for row in np.flatnonzero(lengths).tolist():
        starts = text.uses(row).all()
        uses.append(np.column_stack([starts, starts + lengths[row], starts + heads[row], np.full(len(starts), row)]))
    return np.concatenate(uses).astype(np.int32)
