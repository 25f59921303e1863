"""Holds everything that is taken from the corpus. A stored model holds the same, so it can stand in for one."""

from dataclasses import dataclass

import numpy as np

from wordcompany.builder.runtime.block_table import Table, cut_rows
from wordcompany.builder.words.form_map import without_rare_strings
from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import Member, TableMembers
from wordcompany.storage.members.matrix import CONTEXT_FREQUENCIES
from wordcompany.storage.members.words import IS_TERM
from wordcompany.storage.model_file import CorpusStatistics, ModelFile


@dataclass(frozen=True)
class Findings:
    corpus: CorpusStatistics
    counts: Table
    tables: dict[TableMembers, Table]
    members: dict[Member, Array]
    """The vocabulary, totals, content scores and so on."""

    @classmethod
    def from_model(cls, file: ModelFile) -> Findings:
        """Return the findings that a stored model holds, to build from them again without the corpus."""
        counts = file.stored_table()
        file.array(CONTEXT_FREQUENCIES)  # which no query reads, and so none has checked
        cuts = cut_rows(np.diff(counts.indptr) + 100)
        tables = {stored: Table.of(file.stored_table(stored), cuts) for stored in file.tables()}
        kept = {member: file.member(member) for member in file.members() if member.kept}
        return cls(file.metadata.corpus, Table.of(counts, cuts), tables, kept | without_rare_strings(file))

    @property
    def is_term(self) -> Array:
        return self.members.get(IS_TERM, np.zeros(self.counts.cuts[-1], np.bool_))
