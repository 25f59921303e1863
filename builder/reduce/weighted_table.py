"""Applies a weighting to a table, a block at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wordcompany.builder.count.content import totals
from wordcompany.builder.count.findings import Findings
from wordcompany.builder.runtime.block_table import Table
from wordcompany.builder.runtime.job import Job
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.sparse_rows import SparseRows
from wordcompany.numeric.weightings import WEIGHTINGS, Baseline
from wordcompany.settings import Settings
from wordcompany.storage.members import matrix
from wordcompany.storage.members.words import FREQUENCIES

_SMOOTHING = 0.75  # as in Levy, Goldberg and Dagan (2015)


@dataclass(frozen=True)
class Weighted:
    """A table of counts with its weighting. The weights are not stored, since they are quicker to work out again."""

    counts: Table
    word_totals: Array
    baseline: Baseline
    weighting: Callable[[SparseRows, Array, Baseline], Array]

    @classmethod
    def main(cls, findings: Findings, settings: Settings) -> Weighted:
        by_tokens = settings.marginals == "tokens"
        words = findings.members[FREQUENCIES if by_tokens else matrix.WORD_TOTALS]
        contexts = findings.members[matrix.CONTEXT_FREQUENCIES if by_tokens else matrix.CONTEXT_TOTALS]
        total = findings.corpus.content_tokens if by_tokens else int(contexts.sum())
        baseline = Baseline(contexts, total, settings.smoothing, settings.shift, settings.log_base)
        return cls(findings.counts, words, baseline, WEIGHTINGS[settings.weighting])

    @classmethod
    def ppmi(cls, counts: Table, is_term: Array, job: Job) -> Weighted:
        words, contexts = totals(counts, is_term, job)
        return cls(counts, words, Baseline(contexts, int(contexts.sum()), smoothing=_SMOOTHING), WEIGHTINGS["ppmi"])

    def weigh(self, block: SparseRows, rows: slice) -> SparseRows:
        weights = self.weighting(block, self.word_totals[rows], self.baseline)
        return block._replace(data=weights.astype(np.float32, copy=False))
