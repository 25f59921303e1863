"""Finds the links behind a sketch or a dependency context again, as the builder did, since none is stored."""

from collections.abc import Callable

import numpy as np

from wordcompany.concordance.hits import Hits
from wordcompany.concordance.stored_text import StoredText, sentences_at
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.spans import expand_spans
from wordcompany.relations.grammar import GRAMMARS, find_links
from wordcompany.relations.grammar.links import Contexts
from wordcompany.relations.grammar.trees import dependency_contexts, tree_links
from wordcompany.relations.sketches import Columns, partner_numbers
from wordcompany.storage.members import text as stored
from wordcompany.storage.members.text import Standing
from wordcompany.text.noun_phrases import STORED_ROLE_COUNT

_SENTENCES_AT_ONCE = 2_000  # a query can be interrupted between batches; a judgement, not tuned
ContextFinder = Callable[[Array, Array], Contexts]
"""A finder makes contexts from some links and the word of each token."""


class LinkSearch:
    def __init__(self, text: StoredText) -> None:
        file, self._text = text.file, text
        self._language = file.metadata.settings.language
        self._roles = file.unread(stored.ROLES, (text.piece_count,), below=STORED_ROLE_COUNT)
        self._term_heads = file.array(stored.TERM_HEADS)
        self._parse = [file.array(each, (text.length,)) for each in (stored.HEADS, stored.RELATIONS) if each in file]
        self._row_of_word = np.append(text.word_rows, np.int32(-1))
        self._partner_of_word = partner_numbers(text.word_rows, file.word_count)

    def in_sketch(self, columns: Columns) -> ContextFinder:
        if self._partner_of_word.max() >= columns.partners:
            self._text.file.refuse(f"{stored.WORD_ROWS.name} does not fit the sketches")
        return lambda links, words: columns.contexts(links, self._partner_of_word[words])

    def in_dependencies(self, context_type: str) -> ContextFinder:
        return lambda links, words: dependency_contexts(links, words, self._row_of_word[words], context_type)

    def hits(self, row: int, length: int, contexts_of: ContextFinder, keys: range, partner_row: int = -1) -> Hits:
        """Find the contexts of a row that have one of `keys`.

        If each holds `partner_row`, fewer sentences need be read.
        """
        checkpoint()
        text, uses = self._text, self._text.uses(row).all()
        starts, ends = sentences_at(text.codes, uses)
        if 0 <= partner_row < len(text.use_counts):
            partners = text.uses(partner_row).all()
            has_partner = partners.searchsorted(starts) < partners.searchsorted(ends)
            starts, ends = starts[has_partner], ends[has_partner]
        found = [np.empty((2, 0), np.int64)]
        for first in range(0, len(starts), _SENTENCES_AT_ONCE):
            checkpoint()
            batch = slice(first, first + _SENTENCES_AT_ONCE)
            places = expand_spans(starts[batch], ends[batch] - starts[batch])
            pieces = text.pieces(places)
            contexts = contexts_of(self._links(places, pieces), text.words[pieces])
            wanted = (keys.start <= contexts.keys) & (contexts.keys < keys.stop)
            contexts = Contexts(*(each[wanted] for each in contexts))
            numbers, rows = contexts.with_terms(self._terms(row, length, uses, places), len(places))
            numbers = numbers[rows == row]
            found.append(places[np.stack([contexts.places[numbers], contexts.partners[numbers]])])
        heads, partners = np.concatenate(found, axis=1)
        order = np.lexsort((partners, heads))
        return Hits.at((heads[order] - self._term_heads[row]).clip(0), partners[order])

    def _links(self, places: Array, pieces: Array) -> Array:
        if len(self._parse) == 2:
            offsets, labels = (each[places] for each in self._parse)
            positions = np.arange(len(places))
            offsets = (positions + offsets).clip(0, len(places) - 1) - positions
            return tree_links(offsets, labels, self._text.standings[pieces] > Standing.PUNCTUATION)
        if self._language not in GRAMMARS:
            self._text.file.refuse("it has links, but neither a parse nor a grammar")
        return find_links(self._roles[pieces], self._language)

    def _terms(self, row: int, length: int, uses: Array, places: Array) -> Array:
        """Return the uses of a term among some places, as `Contexts.with_terms` takes them. A word has none."""
        if length == 1:
            return np.empty((0, 4), np.int32)
        uses = uses[uses.searchsorted(places[0]) : uses.searchsorted(places[-1], "right")]
        starts = places.searchsorted(uses)
        starts = starts[places[starts] == uses]
        heads = (starts + self._term_heads[row]).clip(0, len(places) - 1)
        return np.column_stack([starts, starts + length, heads, np.full(len(starts), row)]).astype(np.int32)
