"""Describes the text that a concordance is made of: the corpus, or what is left of it after cutting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from wordcompany.builder.count.patterns.matching import Matches
from wordcompany.builder.read.corpus import Corpus, Part
from wordcompany.builder.read.provenance import NO_RECORD, UNNUMBERED, Documents
from wordcompany.builder.runtime.scratch import Stored
from wordcompany.builder.words.lexicon import Lexicon
from wordcompany.builder.words.spelling import Spelling
from wordcompany.numeric.kernel import Array
from wordcompany.relations.grammar import GRAMMARS, roles_of
from wordcompany.storage.members.text import Standing
from wordcompany.text.tokeniser import FILE, FIRST_TOKEN

NO_MATCHES = np.empty((0, 4), np.int64)


class Stretch(NamedTuple):
    """A stretch is a `Part` with what was found in it. Its places count from its own start."""

    ids: Array
    gaps: Array
    heads: Array | None
    relations: Array | None
    terms: Array
    document_ends: Array
    is_a: Array
    """Each is-a match is a row of (row, other row, place, other place)."""
    coordinations: Array
    """Each coordination is two such rows, one for each direction."""
    drawn: Array = np.empty((0, 2), np.int64)
    """In a sample, each drawn use is a row of (row, place)."""
    sentence_ends: Array = np.empty(0, np.int64)
    """Where sentences have identifiers, the place of each boundary that the corpus had here."""


class Types(NamedTuple):
    spellings: Array
    """These are packed strings, in each of which a tab ends the form."""
    words: Array
    roles: Array
    standings: Array


@dataclass(frozen=True)
class Text:
    stretches: Sequence[Stored[Stretch]]
    types: Types
    gap_spellings: Array
    documents: Documents
    word_rows: Array
    row_count: int
    parsed: bool

    @property
    def row_of_type(self) -> Array:
        return np.asarray(np.append(self.word_rows, -1).astype(np.int32)[self.types.words])


def whole_text(
    corpus: Corpus, spelling: Spelling, lexicon: Lexicon, matches: Sequence[Stored[Matches]], language: str
) -> Text:
    """Return the corpus as a text. `matches` has one entry for each part, or is empty."""
    has_roles = not corpus.parsed and spelling.has_classes and language in GRAMMARS
    roles = roles_of(corpus.types, spelling.classes, language) if has_roles else np.zeros_like(spelling.classes)
    coordinated = not has_roles and not corpus.parsed  # a sketch then takes its and/or from the patterns
    gaps, documents = corpus.provenance.gap_spellings(), corpus.provenance.documents()
    make_stretch = partial(_stretch, coordinated=coordinated, cited=bool(documents.sentence_ids))
    stretches = [Stored(partial(make_stretch, part, found)) for part, found in zip_longest(corpus.parts, matches)]
    standings = np.where(spelling.is_stop, Standing.STOP_WORD, Standing.CONTENT_WORD)
    standings[~spelling.is_word] = Standing.PUNCTUATION
    types = Types(corpus.types, lexicon.word_of_type.astype(np.int32), roles, standings.astype(np.uint8))
    if UNNUMBERED in documents.records:
        documents = _numbered(documents, find_documents(stretches)[1])
    return Text(stretches, types, gaps, documents, lexicon.rows, len(lexicon.row_frequencies), corpus.parsed)


def find_documents(stretches: Sequence[Stored[Stretch]]) -> tuple[Array, Array]:
    """Return the place in the whole text where each document ends, and whether it holds any token."""
    return _find_ends(stretches, lambda stretch: stretch.document_ends)


def find_sentences(stretches: Sequence[Stored[Stretch]]) -> tuple[Array, Array]:
    """Return the place in the whole text where each sentence ends, and whether it holds any token."""
    return _find_ends(stretches, lambda stretch: stretch.sentence_ends)


def _find_ends(stretches: Sequence[Stored[Stretch]], ends_in: Callable[[Stretch], Array]) -> tuple[Array, Array]:
    ends, tokens_before = [], []
    start = tokens = 0
    for stretch in (each.load() for each in stretches):
        boundaries = np.flatnonzero(stretch.ids < FIRST_TOKEN)
        ends.append(start + ends_in(stretch))
        tokens_before.append(tokens + ends_in(stretch) - boundaries.searchsorted(ends_in(stretch)))
        start, tokens = start + len(stretch.ids), tokens + len(stretch.ids) - len(boundaries)
    return np.concatenate(ends), np.diff(np.concatenate(tokens_before), prepend=0) > 0


def _numbered(documents: Documents, has_text: Array) -> Documents:
    """Number from 1 the documents that hold text, in each annotated file that has several."""
    places = np.flatnonzero(has_text & (documents.records == UNNUMBERED))
    firsts = np.flatnonzero(np.diff(documents.files[places], prepend=-1))
    sizes = np.diff(firsts, append=len(places))
    numbers = np.arange(len(places)) - np.repeat(firsts, sizes) + 1
    records = documents.records.clip(NO_RECORD)
    records[places] = np.where(np.repeat(sizes, sizes) > 1, numbers, NO_RECORD)
    return documents._replace(records=records)


def _stretch(stored: Stored[Part], found: Stored[Matches] | None, coordinated: bool, cited: bool) -> Stretch:
    part, is_a, coordinations = stored.load(), NO_MATCHES, NO_MATCHES
    if found:
        matches = found.load()
        is_a = np.column_stack([matches.x_rows, matches.y_rows, matches.places, matches.y_places])
        if coordinated:
            one_way = matches.coordinations[:, [0, 1, 3, 4]]
            coordinations = np.concatenate([one_way, one_way[:, [1, 0, 3, 2]]])
    assert part.gaps is not None
    ends = np.flatnonzero(part.ids == FILE)
    stretch = Stretch(part.ids, part.gaps, part.heads, part.relations, part.terms, ends, is_a, coordinations)
    return stretch._replace(sentence_ends=np.flatnonzero(part.ids < FIRST_TOKEN)) if cited else stretch
