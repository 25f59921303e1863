"""Chooses as terms the noun phrases that recur and hold together."""

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import compress

import numpy as np

from wordcompany.builder.read.corpus import Corpus, Part
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.words.repeats import hash_spans, sentence_spans, sentences_holding
from wordcompany.builder.words.terms import shapes
from wordcompany.builder.words.terms.sequences import SEVERAL, Tally
from wordcompany.builder.words.terms.stems import Phrase, Stems
from wordcompany.numeric.kernel import Array, kernel

# Set on the reference corpus, against WordNet's nouns of several words and the size of the model.
_FLOOR_DIVISOR = 300  # a phrase must occur the square root of the corpus's length over this: 30 times in 81 million
_LEAST_RATIO, _LEAST_LINKED_RATIO = 4.0, 15.0  # of a phrase's uses to how often its two parts would meet by chance
_LEAST_SHARE = 0.3  # in a small corpus, it is enough to have this share of the uses of its commoner part
_LONGEST_IF_REPEATED = 3  # boilerplate repeats any run of words, so a longer one must stand in different sentences
_FRAGMENT_SHARE = 0.85  # a phrase with more of its uses inside one longer phrase is only a piece of that

# These are judgements, not tuned. They change the time and memory taken, and never the terms.
_TOKENS_PER_COUNTER, _BUDGET_PER_COUNTER = 4, 16
_FULL_COUNTER = 2**16 - 1
_BYTES_PER_CANDIDATE = 400


def least_uses(corpus: Corpus, min_count: int) -> int:
    """Return how often a phrase must occur in this corpus to be a term."""
    return max(min_count, 2, round(math.sqrt(sum(corpus.lengths)) / _FLOOR_DIVISOR))


def discover(corpus: Corpus, stems: Stems, least: int, job: Job) -> list[Phrase]:
    """Return the phrases that occur at least `least` times, hold together, and are no piece of a longer one."""
    counts, in_one_sentence = _recurring(corpus, stems, least, job)
    most_inside: dict[Phrase, int] = defaultdict(int)
    for phrase, count in counts.items():
        modified = _without_outer_adjectives(phrase, stems)
        for length in range(2, len(phrase)):
            for start in range(len(phrase) - length + 1):
                inner = phrase[start : start + length]
                most_inside[inner] = max(most_inside[inner], 0 if inner in modified else count)
    tokens = int(stems.frequencies.sum())
    return [
        phrase
        for phrase, count in counts.items()
        if _holds_together(phrase, counts, stems, tokens)
        and (len(phrase) <= _LONGEST_IF_REPEATED or phrase not in in_one_sentence)
        and (phrase[-1] != stems.roman_one or stems.is_capitalised[phrase[-2]])
        and most_inside.get(phrase, 0) < _FRAGMENT_SHARE * count
    ]


def _recurring(corpus: Corpus, stems: Stems, least: int, job: Job) -> tuple[dict[Phrase, int], set[Phrase]]:
    """Return the counts of the recurring phrases, and those whose every use is in the same sentence.

    A first pass counts hashes in a table of fixed size. It can only count too many, so a second pass counts exactly.
    """
    size = min(sum(corpus.lengths) // _TOKENS_PER_COUNTER, job.memory // _BUDGET_PER_COUNTER)
    bits = max(size.bit_length() - 1, 16)
    counters, shift = np.zeros(1 << bits, np.uint16), np.uint64(64 - bits)

    def candidates(part: Part) -> tuple[Array, Array]:
        spans = shapes.noun_phrases(part.ids, stems.roles, stems.head_first)
        return spans.copy(), (hash_spans(part.ids, stems.of_type, spans) >> shift).astype(np.uint32)

    def recurring(part: Part, spans: Array, places: Array) -> Tally:
        frequent = spans.compress(counters.take(places) >= min(least, _FULL_COUNTER), axis=0)
        sentences = sentence_spans(part.ids)
        hashes = hash_spans(part.ids, stems.of_type, sentences)[sentences_holding(sentences, frequent[:, 0])]
        return Tally.of(part.ids, stems.of_type, frequent, shapes.LONGEST, sentences=hashes)

    found = []
    of_parts = job.map(lambda part: candidates(part.load()), corpus.parts)
    for spans, places in job.progress("Finding terms", of_parts, corpus.parts):
        _count(places, counters)
        found.append(job.scratch.put((spans, places)))
    tasks = zip(corpus.parts, found, strict=True)
    tally = Tally.added(job.map(lambda task: recurring(task[0].load(), *task[1].load()), tasks))
    kept = tally.counts >= least
    kept_count = int(kept.sum())
    job.require(kept_count * _BYTES_PER_CANDIDATE, f"{kept_count:,} candidates for terms")
    phrases = [tuple(filter(None, row)) for row in tally.rows[kept].tolist()]
    in_one_sentence = set(compress(phrases, (tally.sentences[kept] != SEVERAL).tolist()))
    return dict(zip(phrases, tally.counts[kept].tolist(), strict=True)), in_one_sentence


def _holds_together(phrase: Phrase, counts: Mapping[Phrase, int], stems: Stems, tokens: int) -> bool:
    """Say whether a phrase's two parts meet far more often than by chance, wherever it is cut."""
    count, least_ratio, cuts = counts[phrase], _LEAST_RATIO, [(cut, cut) for cut in range(1, len(phrase))]
    for kind, ratio in ((stems.joints, _LEAST_LINKED_RATIO), (stems.conjunctions, math.inf)):
        if joints := [place for place, stem in enumerate(phrase) if stem in kind]:
            least_ratio, cuts = ratio, [(joints[0], joints[-1] + 1)]
    for end, start in cuts:
        first, second = (
            (int(stems.frequencies[part[0]]) or count) if len(part) == 1 else counts.get(part, count)
            for part in (phrase[:end], phrase[start:])
        )
        if count * tokens < least_ratio * first * second and count < _LEAST_SHARE * max(first, second):
            return False
    return True


def _without_outer_adjectives(phrase: Phrase, stems: Stems) -> list[Phrase]:
    """Return what is left of a phrase as each outer adjective is taken off.

    "Myeloid leukemia" is a term even if it is always acute. "York City" is none, though it is always New.
    """
    inner: list[Phrase] = []
    while len(phrase) > 2:
        outer, phrase = (phrase[-1], phrase[:-1]) if stems.head_first else (phrase[0], phrase[1:])
        if stems.is_noun[outer] or stems.is_capitalised[outer]:
            break
        inner.append(phrase)
    return inner


@kernel
def _count(places: Array, counters: Array) -> None:
    for place in places:
        counters[place] += counters[place] < _FULL_COUNTER
