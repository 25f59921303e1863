"""Counts how often each row is used outside repeated sentences, and in what surroundings."""

import numpy as np

from wordcompany.builder.read.corpus import Corpus, Part
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.scratch import Stored
from wordcompany.builder.words.lexicon import Lexicon
from wordcompany.builder.words.readings import UNTELLING
from wordcompany.builder.words.repeats import find_new_sentences, hash_spans, sentence_spans
from wordcompany.builder.words.spelling import Spelling
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.text.word_classes import NOUNS, WordClass, among

_FOLLOWS, _HAS_CAPITAL = 1, 2


def count_fresh_uses(corpus: Corpus, spelling: Spelling, lexicon: Lexicon, head_first: bool, job: Job) -> Array:
    """Return the columns of USES. Sentences that differ only in their numbers are repeats, as page footers are."""
    rows, row_count = lexicon.by_type(lexicon.rows), len(lexicon.row_frequencies)
    wording = np.where(spelling.classes == WordClass.NUM, np.int32(0), spelling.forms)
    follows = among(spelling.classes, *NOUNS, *([WordClass.ADJ] if head_first else []))
    traits = (_FOLLOWS * follows + _HAS_CAPITAL * (spelling.capitals != UNTELLING)).astype(np.uint8)

    def hash_sentences(stored: Stored[Part]) -> Stored[tuple[Array]]:
        ids = stored.load().ids
        return job.scratch.put((hash_spans(ids, wording, sentence_spans(ids)),))

    def count(stored: Stored[Part], is_new: Array) -> Array:
        part = stored.load()
        return _count(part.ids, part.terms, sentence_spans(part.ids)[is_new], rows, traits, row_count)

    are_new = find_new_sentences(list(job.map(hash_sentences, corpus.parts)), lambda held: held[0], job)
    totals = np.zeros((row_count, 3), np.int64)
    for counts in job.map(lambda task: count(*task), zip(corpus.parts, are_new, strict=True)):
        totals += counts
    return totals


@kernel
def _count(ids: Array, terms: Array, sentences: Array, rows: Array, traits: Array, row_count: int) -> Array:
    """Count each row's uses in some sentences: all, those that a noun phrase goes on after, and capitalised ones."""
    counts, term = np.zeros((row_count + 1, 3), np.int32), 0  # the last row takes the tokens that have none
    for index in range(len(sentences)):
        first, last = sentences[index, 0], sentences[index, 1]
        while term < len(terms) and terms[term, 0] < first:
            term += 1
        for at in range(first, last):
            row, end, head = rows[np.uint32(ids[at])], at + 1, at
            while True:  # the word, and then each term that starts with it
                counts[row, 0] += 1
                counts[row, 1] += end < last and traits[np.uint32(ids[end])] & _FOLLOWS != 0
                counts[row, 2] += traits[np.uint32(ids[head])] & _HAS_CAPITAL != 0
                if term == len(terms) or terms[term, 0] != at:
                    break
                end, head, row = terms[term, 1], terms[term, 2], terms[term, 3]
                term += 1
    return counts[:row_count]
