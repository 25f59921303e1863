"""Counts the matches of each pattern for each pair of rows, and what they are worth together."""

from collections.abc import Sequence

import numpy as np

from wordcompany.builder.count.patterns.matching import Matcher, Matches, parts_in_turn
from wordcompany.builder.count.patterns.notation import Patterns
from wordcompany.builder.read.corpus import Corpus
from wordcompany.builder.runtime.block_table import Table, count_pairs, pair_keys
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.scratch import Stored
from wordcompany.builder.words.lexicon import Lexicon
from wordcompany.builder.words.repeats import find_new_sentences
from wordcompany.builder.words.spelling import Spelling
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.sparse_rows import SparseRows, index_type
from wordcompany.storage.members import TableMembers
from wordcompany.storage.members.patterns import COORDINATION, IS_A, SUPPORT, SUPPORT_STEPS


def find_matches(
    corpus: Corpus, spelling: Spelling, lexicon: Lexicon, patterns: Patterns, job: Job
) -> list[Stored[Matches]]:
    """Return the matches of each part of the corpus."""
    found = job.spread(Matcher.of(corpus, spelling, lexicon, patterns), parts_in_turn(corpus))
    return [job.scratch.put(matches) for matches in job.progress("Matching patterns", found, corpus.parts)]


def count_matches(
    parts: Sequence[Stored[Matches]], patterns: Patterns, cuts: Sequence[int], job: Job
) -> dict[TableMembers, Table]:
    """Return the is-a, support and coordination tables, as far as there are patterns for them."""
    tables: dict[TableMembers, Table] = {}
    if patterns.of(IS_A):
        tables[IS_A] = _count_is_a(parts, len(patterns.of(IS_A)), cuts, job)
        tables[SUPPORT] = _sum_support(parts, cuts, job)
    if patterns.of(COORDINATION):
        tables[COORDINATION] = _count_coordinations(parts, len(patterns.of(COORDINATION)), cuts, job)
    return tables


def _count_is_a(parts: Sequence[Stored[Matches]], pattern_count: int, cuts: Sequence[int], job: Job) -> Table:
    def keys(stored: Stored[Matches]) -> Array:
        matches = stored.load()
        return pair_keys(matches.x_rows, matches.y_rows * pattern_count + matches.patterns)

    return count_pairs(job.map(keys, parts), cuts, cuts[-1] * pattern_count, job)


def _count_coordinations(parts: Sequence[Stored[Matches]], pattern_count: int, cuts: Sequence[int], job: Job) -> Table:
    def keys(stored: Stored[Matches]) -> Array:
        first, second, pattern = stored.load().coordinations.T[:3]
        forwards = pair_keys(first, second * pattern_count + pattern)
        backwards = pair_keys(second, first * pattern_count + pattern)
        return np.append(forwards, backwards)

    return count_pairs(job.map(keys, parts), cuts, cuts[-1] * pattern_count, job)


def _sum_support(parts: Sequence[Stored[Matches]], cuts: Sequence[int], job: Job) -> Table:
    """Sum the weights of the matches in new sentences, by counting each weight as if it were a pattern."""

    def keys(task: tuple[Stored[Matches], Array]) -> Array:
        matches, is_new = task[0].load(), task[1]
        columns = matches.y_rows * SUPPORT_STEPS + matches.weights
        return np.asarray(pair_keys(matches.x_rows, columns)[is_new[matches.sentences]])

    def multiplied(block: SparseRows) -> SparseRows:
        weights = (block.indices % SUPPORT_STEPS).astype(block.data.dtype)
        sums = block._replace(data=block.data * weights).merge_columns(SUPPORT_STEPS)
        return sums._replace(indices=sums.indices.astype(index_type(sums.width)))

    are_new = find_new_sentences(parts, lambda matches: matches.sentence_hashes, job)
    batches = job.map(keys, zip(parts, are_new, strict=True))
    return count_pairs(batches, cuts, cuts[-1] * SUPPORT_STEPS, job).map(multiplied, job)
