"""Measures whether two uses of a lemma, such as its noun and its verb, belong together. No word has a row yet."""

from typing import NamedTuple

import numpy as np

from wordcompany.builder.read.corpus import Corpus
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.text.tokeniser import FIRST_TOKEN

# The uses of a lemma fall into these kinds. A group is the uses of one lemma that are of one kind.
PLURAL, VERB, REST = range(3)
KINDS = 3

# These sizes are judgements, not tuned.
_COLUMNS = 1024  # context words share this many columns
_SAMPLED_USES = 1500  # of each group, evenly spaced through the corpus
_REACH = 12  # tokens on either side, within the sentence
_STRETCH = 2048  # stretches of this many tokens go to the two halves of the corpus in turn
_PASSAGE, _PASSAGES_NEAR = 64, 4  # two uses meet if their passages are at most this many apart
_LEAST_RELIABILITY = 0.1  # company that agrees less than this with itself is too thinly known to compare


class _Types(NamedTuple):
    """Each type's group and its column as a context, or -1."""

    groups: Array
    columns: Array


class _Tallies(NamedTuple):
    """These arrays have an entry for each group."""

    steps: Array
    """One use in this many is sampled for its contexts."""
    skipped: Array
    contexts: Array
    """The count of each column, in each half of the corpus."""
    passages: Array
    latest_passages: Array
    meetings: Array
    """How often a passage with the group follows one with each kind of the same lemma."""


class Company:
    """This holds where each group of uses stands in the corpus, and beside which words."""

    def __init__(self, corpus: Corpus, group_of_type: Array, lemma_count: int, context_of_type: Array) -> None:
        """Read the corpus once. A group is a lemma's number times KINDS, plus its kind. -1 leaves a type out."""
        size, is_grouped, is_context = lemma_count * KINDS, group_of_type >= 0, context_of_type >= 0
        uses = np.bincount(group_of_type[is_grouped], corpus.frequencies[is_grouped], size).astype(np.int64)
        columns = np.where(is_context, context_of_type % _COLUMNS, -1).astype(np.int16)
        column_uses = np.bincount(columns[is_context], corpus.frequencies[is_context], _COLUMNS)
        self._column_shares = column_uses / max(column_uses.sum(), 1)
        self._tallies = _Tallies(
            steps=uses // _SAMPLED_USES + 1,
            skipped=np.zeros(size, np.int64),
            contexts=np.zeros((size, 2, _COLUMNS), np.uint16),
            passages=np.zeros(size, np.int64),
            latest_passages=np.full((size, _PASSAGES_NEAR + 1), -_PASSAGES_NEAR - 1, np.int64),
            meetings=np.zeros((size, KINDS), np.int64),
        )
        types, start = _Types(group_of_type.astype(np.int32), columns), 0
        for part, length in zip(corpus.parts, corpus.lengths, strict=True):
            _tally_company(part.load().ids, start, types, self._tallies)
            start += length
        self._chance_of_meeting = 2 * _PASSAGES_NEAR * _PASSAGE / start

    def nearness(self, first: list[int], second: list[int]) -> Array:
        """Return, for each lemma, how often two kinds of its uses meet, over how often each meets itself.

        A text that speaks of donkeys soon speaks of a donkey, so one word scores near 1, and two words near 0. Chance
        is taken off both counts. One standard error is added, so that a low figure is never for want of evidence.
        """
        passages, meetings = self._tallies.passages.reshape(-1, KINDS), self._tallies.meetings.reshape(-1, KINDS, KINDS)
        meetings = meetings + meetings.transpose(0, 2, 1)

        def met_and_excess(ours: list[int], theirs: list[int]) -> tuple[Array, Array]:
            met = meetings[:, ours][:, :, theirs].sum(axis=(1, 2))
            by_chance = self._chance_of_meeting * passages[:, ours].sum(axis=1) * passages[:, theirs].sum(axis=1)
            return met, met - by_chance

        met, excess = met_and_excess(first, second)
        own_excess, other_excess = (met_and_excess(kinds, kinds)[1].clip(0) for kinds in (first, second))
        if_one_word = np.sqrt(own_excess * other_excess)
        return np.asarray(np.divide(excess + np.sqrt(met + 1), if_one_word, np.ones(len(met)), where=if_one_word > 0))

    def likeness(self, lemma: int, first: list[int], second: list[int]) -> float:
        """Return how alike the contexts of two kinds of a lemma's uses are, or 1 if too little is known to tell.

        This is their correlation across the two halves of the corpus, over the correlation of each with itself
        (Spearman's correction for attenuation). So it is near 1 for one word, however few its uses.
        """
        (odd, even), (other_odd, other_even) = self._profiles(lemma, first), self._profiles(lemma, second)
        reliabilities = odd @ even, other_odd @ other_even
        if min(reliabilities) < _LEAST_RELIABILITY:
            return 1
        return float((odd @ other_even + even @ other_odd) / 2 / np.sqrt(np.prod(reliabilities)))

    def _profiles(self, lemma: int, kinds: list[int]) -> Array:
        """Return, for each half, a unit vector of how far each context exceeds chance. Roots damp fixed phrases."""
        groups = lemma * KINDS + np.array(kinds)
        steps = self._tallies.steps[groups]
        counts = np.tensordot(steps / steps.max(), self._tallies.contexts[groups], 1)
        expected = counts.sum(axis=1, keepdims=True) * self._column_shares
        excess = np.sqrt(counts + 1) - np.sqrt(expected + 1)
        excess -= excess.mean(axis=1, keepdims=True)
        return np.asarray(excess / np.linalg.norm(excess, axis=1, keepdims=True).clip(1e-9))


@kernel
def _tally_company(ids: Array, start: int, types: _Types, tallies: _Tallies) -> None:
    """Add the uses in one part of the corpus, which begins at the position `start`."""
    for at in range(len(ids)):
        group = types.groups[np.uint32(ids[at])]
        if group < 0:
            continue
        passage = (start + at) // _PASSAGE
        slot = passage % (_PASSAGES_NEAR + 1)
        if tallies.latest_passages[group, slot] != passage:
            tallies.latest_passages[group, slot] = passage
            tallies.passages[group] += 1
            for kind in range(KINDS):
                for other_slot in range(_PASSAGES_NEAR + 1):
                    distance = passage - tallies.latest_passages[group - group % KINDS + kind, other_slot]
                    tallies.meetings[group, kind] += 0 < distance <= _PASSAGES_NEAR
        tallies.skipped[group] += 1
        if tallies.skipped[group] < tallies.steps[group]:
            continue
        tallies.skipped[group], half = 0, (start + at) // _STRETCH % 2
        for direction in (-1, 1):
            for place in range(at + direction, at + direction * (_REACH + 1), direction):
                if not 0 <= place < len(ids) or ids[place] < FIRST_TOKEN:
                    break
                column, other_group = types.columns[ids[place]], types.groups[ids[place]]
                if column >= 0 and other_group // KINDS != group // KINDS:
                    tallies.contexts[group, half, column] += 1
