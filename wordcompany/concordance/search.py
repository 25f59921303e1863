"""Finds the places in the kept text that lie behind each kind of count."""

import numpy as np

from wordcompany.concordance.hits import NO_HITS, Hits, Page
from wordcompany.concordance.links import LinkSearch
from wordcompany.concordance.stored_text import StoredText
from wordcompany.concordance.windows import Window, WindowSearch
from wordcompany.numeric.kernel import Array
from wordcompany.relations.sketches import Columns
from wordcompany.storage.members import matrix
from wordcompany.storage.members.sketch import DEPENDENCY_KEYS
from wordcompany.storage.members.text import CONTEXT_WORDS, MatchMembers
from wordcompany.storage.vocabulary import Vocabulary


class Search:
    def __init__(self, text: StoredText, vocabulary: Vocabulary) -> None:
        file, self.text = text.file, text
        self._settings, self._links = file.metadata.settings, LinkSearch(text)
        self._lengths = np.diff(vocabulary.term_words[0]).clip(1)
        self._context_rows = file.array(matrix.CONTEXT_ROWS)
        if self._settings.context_type == "window":
            self._context_keys = file.array(CONTEXT_WORDS, below=len(text.word_rows))
        else:
            self._context_keys = file.array(DEPENDENCY_KEYS, below=2**63)

    def length_of(self, row: int) -> int:
        """Return the number of tokens in each use of a row."""
        return int(self._lengths[row])

    def uses(self, row: int) -> Hits:
        uses = self.text.uses(row)
        return Hits.taken(uses.count, lambda numbers: Page(uses.at(numbers)))

    def context(self, row: int, column: int, count: int | None) -> Hits:
        key, length = int(self._context_keys[column]), self.length_of(row)
        if self._settings.context_type == "window":
            is_whole = self._settings.examples == "all" and (count or self._settings.min_pair_count == 1)
            search = WindowSearch(self.text, Window.of(self._settings), row, length, np.array([key]))
            return search.hits(count if is_whole else None)
        finder = self._links.in_dependencies(self._settings.context_type)
        return self._links.hits(row, length, finder, range(key, key + 1))

    def relation(self, columns: Columns, row: int, relation: int, column: int | None) -> Hits:
        """Find the uses of a row in one relation of its sketch, with one partner or with any."""
        length, finder = self.length_of(row), self._links.in_sketch(columns)
        if column is None:
            return self._links.hits(row, length, finder, range(*columns.starts[relation : relation + 2]))
        return self._links.hits(row, length, finder, range(column, column + 1), column % columns.partners)

    def neighbours(self, row: int, partner_rows: Array, before: bool) -> Hits:
        """Find the uses that have one of some words right beside them."""
        if not len(partner_rows):
            return NO_HITS
        window, words = Window.beside(self._settings, before), self.text.word_of_row[partner_rows]
        return WindowSearch(self.text, window, row, self.length_of(row), words).hits()

    def matches(self, kind: MatchMembers, row: int, other: int | None) -> Hits:
        """Find the matches of one kind of pattern that join a row to one other row, or to any."""
        places, other_places, others = self.text.matches(kind, row, other)

        def take(numbers: Array) -> Page:
            partner_starts, partners = other_places[numbers], others[numbers]
            for partner in np.unique(partners).tolist():
                is_partner = partners == partner
                partner_starts[is_partner] = self._starts_of_uses(partner, partner_starts[is_partner])
            return Page(self._starts_of_uses(row, places[numbers]), partner_starts, self._lengths[partners])

        return Hits.taken(len(places), take)

    def _starts_of_uses(self, row: int, places: Array) -> Array:
        """Return the start of the use of a row that holds each place."""
        if self._lengths[row] == 1:
            return places
        uses = np.append(0, self.text.uses(row).all())
        starts = uses[uses.searchsorted(places, "right") - 1]
        return np.where(places - starts < self._lengths[row], starts, places)
