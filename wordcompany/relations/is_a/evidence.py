"""A model's tables, as the is-a formulas read them. With pair_features.py, this is the source of every feature."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.numeric.sparse_rows import SparseRows
from wordcompany.relations.is_a.cosines import Vectors
from wordcompany.relations.is_a.head_words import HeadFinder
from wordcompany.relations.is_a.pair_features import PAIR_FEATURES, poll
from wordcompany.relations.is_a.tables import PairTable, Tables, WordFacts
from wordcompany.relations.pattern_counts import PatternCounts
from wordcompany.storage.members.patterns import SUPPORT_STEPS
from wordcompany.storage.vocabulary import Vocabulary
from wordcompany.text.word_classes import NOUNS, WordClass, among

NO_ROWS: Array = np.empty(0, np.int64)
_HEAD_REVERSED = PAIR_FEATURES.index("head_reversed")
# The numbers in this file are judgements, not tuned. The fitted weights rest on them, so refit after changing one.
# Outside an encyclopedia these are seldom right. A large corpus outvotes their errors, and a small one cannot.
_LOOSE_WORDINGS = {"Y : X": 0.1, "X as a Y": 0.1} | dict.fromkeys(("X are Y", "X is the Y", "X, a Y", "the Y X"), 0.35)
# Words that name a real class are used in these wordings, more than words like "problem" and "favourite" are.
# Each has its usual share of a word's matches, which stands in where a language lacks it.
_TELLING_WORDINGS = {
    "and_other": ("X and other Y", 0.05),
    "is_a": ("X is a Y", 0.12),
    "kind_of": ("X is kind of Y", 0.01),
}
_PRIOR_PARTNERS = 10  # each word is taken to be listed this often with words unseen
_PRIOR_NAME_SHARE = 0.3  # and to have one more hyponym, which is this likely to be a name
_LONGEST_LABEL = 2  # in letters, as in "vitamin C" and "type II"
_USUAL_DEFINING = 0.5, 5  # the least and the most among the corpora that were fitted on
_USUAL_MATCHES = 10  # a word's own shares count from about this many matches


@dataclass(frozen=True, eq=False)
class Evidence:
    vocabulary: Vocabulary
    language: str
    is_small: bool
    is_a: PatternCounts
    stored_support: SparseRows
    support_is_estimated: bool
    """Whether the stored support gives every match the same weight, loose patterns included."""
    coordination: PatternCounts
    codes: Array
    """The dense space's vectors, as whole numbers. Without a dense space, it has no columns."""
    scales: Array
    neighbours_of: Callable[[int], Array]
    kl_divergence: Array
    kl_excess: Array
    are_aliases: Callable[[int, int], bool]

    def poll(self, x: int, wanted: Array = NO_ROWS, most: int = 0) -> tuple[Array, Array]:
        """Return the `wanted` rows and then up to `most` likely hypernyms, and the PAIR_FEATURES of each."""
        ys, features = poll(x, self.neighbours_of(x), *self.heads.of_row(x), wanted, most, self._tables)
        for place, sign in self.heads.compounds_among(x, ys):
            features[place, _HEAD_REVERSED] = sign
        return ys, features

    def is_modifier(self, x: int, y: int) -> bool:
        """Say whether Y opens the term X and is not its head, as in "file name". Lake Tahoe and vitamin C differ."""
        vocabulary, head = self.vocabulary, int(self.vocabulary.heads[x])
        if head in (x, -1) or not vocabulary.bare(x).startswith(vocabulary.bare(y) + " "):
            return False
        is_named = vocabulary.is_name[x] or vocabulary.is_name[head] or len(vocabulary.bare(head)) <= _LONGEST_LABEL
        return not is_named and head not in (y, vocabulary.heads[y])

    @cached_property
    def heads(self) -> HeadFinder:
        return HeadFinder(self.vocabulary, self.language, self.coordination.wordings)

    @cached_property
    def support(self) -> SparseRows:
        """Return for each X and Y the number of their matches that can be expected to be right."""
        table = self.stored_support
        weights = np.divide(table.data, SUPPORT_STEPS, dtype=np.float32)
        if self.is_small or self.support_is_estimated:
            sound = self._sound_matches()
            places = _cell_numbers(sound).searchsorted(_cell_numbers(table))
            weights *= np.append(sound.data / self.is_a.pairs.data, 1).take(places)
        return table._replace(indices=table.indices.astype(np.int32), data=weights)

    def _sound_matches(self) -> SparseRows:
        """Return the matches of each pair, with those of loose patterns discounted."""
        table, wordings = self.is_a.table, self.is_a.wordings
        worths = np.array([_LOOSE_WORDINGS.get(each, 1) for each in wordings], np.float32)
        discounted = table.data.astype(np.float32) * worths[table.indices % len(worths)]
        return table._replace(data=discounted).merge_columns(len(worths))

    @cached_property
    def reversed_support(self) -> SparseRows:
        return self.support.transposed()

    @cached_property
    def support_totals(self) -> Array:
        """Return the support of all of each word's hypernyms."""
        return self.support.sums()

    @cached_property
    def defining(self) -> float:
        """Return the sound matches in a thousand words. An encyclopedia has about 4, and speeches or reviews 0.6."""
        return float(1000 * self.support_totals.sum() / self.vocabulary.frequencies.sum())

    def traits(self) -> dict[str, Array]:
        """Return the features of single words, by name and then by row."""
        vocabulary, support = self.vocabulary, self.support
        frequencies, size = vocabulary.frequencies, len(vocabulary.words)
        as_y = np.bincount(support.indices, support.data, size)
        doubt = 0.5 + frequencies / 2000  # verbs and adjectives stand in few patterns, however frequent
        traits = {
            "one": np.ones(size),
            "habit": np.log((as_y + doubt) / (self.support_totals + doubt)),  # of standing as Y rather than as X
            "y_rate": np.log((as_y + 0.5) / (frequencies + 50)),
            "as_y": np.log1p(as_y),
            "frequency": np.log(frequencies),
            "kl": self.kl_divergence,
            "kl_excess": self.kl_excess,
            "term": vocabulary.is_term,
            "name": vocabulary.is_name,
            "not_noun": ~among(vocabulary.classes, *NOUNS, WordClass.NONE),
            "heads": np.log(np.bincount(vocabulary.heads[vocabulary.heads >= 0], minlength=size).clip(1)),
            "size": np.full(size, np.log(frequencies.sum() / 1e7)),
            "defining": np.full(size, np.log(np.clip(self.defining, *_USUAL_DEFINING))),
        }
        columns, counts = self.is_a.table.indices, self.is_a.table.data
        ys = columns // len(self.is_a.patterns)
        patterns = columns - ys * len(self.is_a.patterns)
        matches = np.bincount(ys, counts, size)
        for name, (wording, usual) in _TELLING_WORDINGS.items():
            traits[name] = np.zeros(size)
            if wording in self.is_a.wordings:
                cells = np.flatnonzero(patterns == self.is_a.wordings.index(wording))
                expected = np.bincount(ys[cells], counts[cells], size) / usual
                traits[name] = np.log((expected + _USUAL_MATCHES) / (matches + _USUAL_MATCHES))
        return traits

    @cached_property
    def _tables(self) -> Tables:
        support, pairs = self.support, self.coordination.pairs
        codes, scales = self.codes.view(), self.scales.view()
        codes.flags.writeable = scales.flags.writeable = False  # as in a mapped file, so that the types are the same
        return Tables(
            support=PairTable(support.indptr.copy(), support.indices, support.data),
            coordination=PairTable(pairs.indptr, pairs.indices, pairs.data.astype(np.float32)),
            words=WordFacts(
                support_totals=self.support_totals,
                partner_scales=1 / np.sqrt(pairs.sums() + _PRIOR_PARTNERS),
                heads=self.vocabulary.heads.astype(np.int64),
                is_name=self.vocabulary.is_name,
                name_shares=self._name_shares(),
            ),
            vectors=Vectors(codes, scales),
        )

    def _name_shares(self) -> Array:
        """Return for each word the share of its hyponyms that are names. It is never quite 0 or 1."""
        support, row_lengths = self.support, np.diff(self.support.indptr)
        shares = support.data / np.repeat(self.support_totals + 1, row_lengths)
        of_names = shares * np.repeat(self.vocabulary.is_name, row_lengths)
        named, every = (np.bincount(support.indices, each, support.width) for each in (of_names, shares))
        return np.asarray(((named + _PRIOR_NAME_SHARE) / (every + 1)).clip(0.02, 0.98))


def _cell_numbers(table: SparseRows) -> Array:
    """Return each stored cell's position in the table, counted row by row."""
    return np.asarray(table.row_numbers() * table.width + table.indices)
