"""Runs, in order, the stages that turn a corpus into counts."""

import os
from collections.abc import Sequence

import numpy as np

from wordcompany.builder.count.concordance.members import keep_examples
from wordcompany.builder.count.content import score_content
from wordcompany.builder.count.dependencies import count_dependencies
from wordcompany.builder.count.findings import Findings
from wordcompany.builder.count.patterns.notation import load_patterns
from wordcompany.builder.count.patterns.tables import count_matches, find_matches
from wordcompany.builder.count.sketches import count_sketches
from wordcompany.builder.count.windows import Window, count_windows
from wordcompany.builder.read.chunks import read_chunks
from wordcompany.builder.read.corpus import Corpus
from wordcompany.builder.read.inputs.files import Source
from wordcompany.builder.runtime.block_table import Table, cut_rows
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.words.lexicon import Lexicon
from wordcompany.builder.words.spelling import Spelling
from wordcompany.builder.words.stages import find_words
from wordcompany.errors import InputError
from wordcompany.numeric.kernel import Array
from wordcompany.settings import Settings
from wordcompany.storage.members import Member, TableMembers, matrix
from wordcompany.storage.members.dense import NEAR, NEAR_WINDOW
from wordcompany.storage.members.text import CONTEXT_WORDS
from wordcompany.storage.members.words import IS_TERM
from wordcompany.storage.model_file import CorpusStatistics
from wordcompany.text.string_table import pack_strings

# These three are judgements, not tuned.
_NAMED_INPUTS = 20
_NEAR_CONTEXTS = 800
_ROW_COST = 100  # so that a block of rare words has few enough rows for its dense vectors to be small


def count_corpus(sources: Sequence[Source], settings: Settings, job: Job) -> Findings:
    """Read the sources, and return everything that a model takes from their text."""
    patterns = load_patterns(settings, job)
    corpus, spelling, lexicon, members = find_words(read_chunks(sources, settings, job), settings, job)
    cuts = _cuts(lexicon, settings)

    tables: dict[TableMembers, Table] = {}
    matches = find_matches(corpus, spelling, lexicon, patterns, job) if patterns else []
    if patterns:
        tables |= count_matches(matches, patterns, cuts, job)
        members |= patterns.members()
    if settings.examples:
        members |= keep_examples(corpus, spelling, lexicon, matches, settings, job)
    del matches
    sketch_tables, sketch_members = count_sketches(corpus, spelling, lexicon, cuts, settings, job)
    tables, members = tables | sketch_tables, members | sketch_members
    if settings.context_type != "window":
        counts, columns = count_dependencies(corpus, spelling, lexicon, cuts, settings, job)
    else:
        counts, columns = _count_window_contexts(corpus, spelling, lexicon, cuts, settings, job)
        if settings.reduce == "svd":
            tables[NEAR] = _count_near_contexts(corpus, lexicon, cuts, settings, job)
    statistics = CorpusStatistics(
        tokens=corpus.frequencies[spelling.is_word].sum(),
        content_tokens=corpus.frequencies[spelling.is_word & ~spelling.is_stop].sum(),
        distinct_words=lexicon.distinct_words,
        files=len(sources),
        inputs=[source.name for source in sources[:_NAMED_INPUTS]],
        tagged=spelling.by_class,
    )
    return Findings(statistics, counts, tables, members | columns | score_content(counts, job, members.get(IS_TERM)))


def public_name(location: str) -> str:
    """Return an input's name without its folder or a URL's query, since a model may be shared."""
    return os.path.basename(location.partition("?")[0]).encode(errors="replace").decode()


def _cuts(lexicon: Lexicon, settings: Settings) -> list[int]:
    """Return where to cut the rows into blocks. A row costs the cells that it may fill, and a little for each use."""
    frequencies = lexicon.row_frequencies
    width = len(lexicon.words) if settings.contexts == "all" else min(settings.contexts, len(lexicon.words))
    return cut_rows(np.minimum(frequencies * 2 * settings.window, width) + frequencies // 2 + _ROW_COST)


def _count_window_contexts(
    corpus: Corpus, spelling: Spelling, lexicon: Lexicon, cuts: Sequence[int], settings: Settings, job: Job
) -> tuple[Table, dict[Member, Array]]:
    """Return the table of words by the words in their windows, and the members that describe its columns."""
    contexts = np.flatnonzero(~lexicon.is_stop)[: None if settings.contexts == "all" else settings.contexts]
    if not len(contexts):
        raise InputError("no context is left: every frequent word is a stop word; check --stopwords and --min-count")
    skipped = ~spelling.is_word | (spelling.is_stop & (settings.gaps == "close"))
    window = Window.over(lexicon, contexts, skipped, settings.boundary, settings.window)
    columns = {
        matrix.CONTEXTS: pack_strings([lexicon.words[word] for word in contexts.tolist()]),
        matrix.CONTEXT_ROWS: lexicon.rows[contexts],
        matrix.CONTEXT_FREQUENCIES: lexicon.frequencies[contexts],
    }
    if settings.examples:
        columns[CONTEXT_WORDS] = contexts.astype(np.int32)
    return count_windows(corpus, window, cuts, job), columns


def _count_near_contexts(corpus: Corpus, lexicon: Lexicon, cuts: Sequence[int], settings: Settings, job: Job) -> Table:
    """Count the words at each of the nearest positions, stop words too. They tell the dense space about grammar."""
    contexts = np.flatnonzero(lexicon.rows >= 0)[:_NEAR_CONTEXTS]
    nothing = np.zeros(len(corpus.frequencies), np.bool_)
    window = Window.over(lexicon, contexts, nothing, settings.boundary, NEAR_WINDOW, marked=True)
    return count_windows(corpus, window, cuts, job)
