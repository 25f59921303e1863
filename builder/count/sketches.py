"""Counts each word's partners by grammatical relation: from the parse if there is one, or else from word classes."""

from collections.abc import Sequence

import numpy as np

from wordcompany.builder.count.dependencies import parsed_links
from wordcompany.builder.read.corpus import Corpus, Part
from wordcompany.builder.runtime.block_table import Table, count_pairs, cut_rows, pair_keys
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.words.lexicon import Lexicon
from wordcompany.builder.words.spelling import Spelling
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.numeric.sparse_rows import SparseRows
from wordcompany.relations.grammar import GRAMMARS, find_links, roles_of
from wordcompany.relations.sketches import RELATIONS, Columns, partner_numbers
from wordcompany.settings import CountSettings
from wordcompany.storage.members import Member, TableMembers
from wordcompany.storage.members.sketch import FROM_PARSE, LINK_TOTALS, LINKS, OTHER_PARTNERS, PREPOSITIONS
from wordcompany.text.string_table import pack_strings
from wordcompany.text.word_classes import WordClass, among

_MOST_PREPOSITIONS = 100  # a judgement, not tuned
_BYTES_PER_TOTAL = 12
# A large corpus drops what no answer would show: partners met once where a relation has many, and those with so small
# a share that their logDice is under 3. The first two figures are judgements, not tuned.
_LARGE_CORPUS = 1_000_000
_FEW_LINKS = 15
_LEAST_SHARE = 1 / 5_000


def count_sketches(
    corpus: Corpus, spelling: Spelling, lexicon: Lexicon, cuts: Sequence[int], settings: CountSettings, job: Job
) -> tuple[dict[TableMembers, Table], dict[Member, Array]]:
    """Return the table of links and the members that go with it, or nothing if the corpus gives no links."""
    if not corpus.parsed and not (spelling.has_classes and settings.language in GRAMMARS):
        return {}, {}
    roles = None if corpus.parsed else roles_of(corpus.types, spelling.classes, settings.language)
    others = np.flatnonzero(lexicon.rows < 0)
    partners = cuts[-1] + len(others)
    job.require(partners * len(RELATIONS) * _BYTES_PER_TOTAL, f"the sketches of {partners:,} words")
    partner_of_type = partner_numbers(lexicon.rows, cuts[-1])[lexicon.word_of_type]
    columns = Columns(_prepositions(corpus, spelling, partner_of_type, partners), partners)

    def pairs(part: Part) -> Array:
        links = parsed_links(part, spelling) if roles is None else find_links(roles.take(part.ids), settings.language)
        contexts = columns.contexts(links, partner_of_type.take(part.ids))
        numbers, rows = contexts.with_terms(part.terms, len(part.ids))
        return pair_keys(rows, contexts.keys.take(numbers))

    # Words without a row are counted too, for their totals.
    all_cuts = [*cuts, *(cuts[-1] + cut for cut in cut_rows(lexicon.frequencies[others])[1:] if cut)]
    batches = job.progress("Counting relations", job.map(lambda part: pairs(part.load()), corpus.parts), corpus.parts)
    counted = count_pairs(batches, all_cuts, int(columns.starts[-1]), job)
    is_large = corpus.frequencies[spelling.is_word].sum() >= _LARGE_CORPUS
    totals = np.zeros((partners, len(RELATIONS)), np.uint64)

    def prune(block: SparseRows, rows: slice) -> SparseRows:
        return SparseRows(*_total_and_prune(*block.arrays, columns.starts, is_large, totals[rows]), block.width)

    blocks = [job.scratch.put(block) for block in counted.each(prune, job)]
    return {LINKS: Table(blocks[: len(cuts) - 1], cuts, counted.width)}, {
        LINK_TOTALS: totals.astype(np.uint32) if totals.max() < 2**32 else totals,
        PREPOSITIONS: columns.prepositions,
        OTHER_PARTNERS: pack_strings(lexicon.words[word] for word in others.tolist()),
        FROM_PARSE: np.array([corpus.parsed]),
    }


def _prepositions(corpus: Corpus, spelling: Spelling, partner_of_type: Array, partners: int) -> Array:
    """Return the partner numbers of the commonest prepositions. A parse may also hang a noun on a particle ('s)."""
    fitting = among(spelling.classes, WordClass.ADP, WordClass.SCONJ, WordClass.PART) & (partner_of_type >= 0)
    uses = np.bincount(partner_of_type[fitting], corpus.frequencies[fitting], partners)
    most = min(_MOST_PREPOSITIONS, (2**31 // partners - len(RELATIONS)) // 2, np.count_nonzero(uses))
    return np.argsort(-uses, kind="stable")[:most].astype(np.int32)


@kernel
def _total_and_prune(
    indptr: Array, columns: Array, counts: Array, starts: Array, is_large: bool, totals: Array
) -> tuple[Array, Array, Array]:
    """Fill in each row's totals by relation, and return the cells that are kept."""
    kept_indptr, kept_columns, kept_counts = np.zeros_like(indptr), np.empty_like(columns), np.empty_like(counts)
    kept = 0
    for row in range(len(indptr) - 1):
        end = indptr[row]
        for relation in range(len(starts) - 1):
            start, total = end, 0
            while end < indptr[row + 1] and columns[end] < starts[relation + 1]:
                total += int(counts[end])
                end += 1
            totals[row, relation] = total
            least = max(2, total * _LEAST_SHARE) if is_large and total > _FEW_LINKS else 1
            for cell in range(start, end):
                kept_columns[kept], kept_counts[kept] = columns[cell], counts[cell]
                kept += counts[cell] >= least
        kept_indptr[row + 1] = kept
    return kept_indptr, kept_columns[:kept].copy(), kept_counts[:kept].copy()
