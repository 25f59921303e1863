"""The evidence that two words are opposites, and its weights. docs/method.md explains it."""

from functools import cached_property
from pathlib import Path

import numpy as np

from wordcompany.numeric import logistic
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import best
from wordcompany.relations.affixes import Affix, Affixes
from wordcompany.relations.pattern_counts import PatternCounts
from wordcompany.spaces.base import Space
from wordcompany.spaces.dense import DenseSpace, unit
from wordcompany.spaces.measures import PRODUCT
from wordcompany.spaces.sparse import SparseSpace
from wordcompany.storage.vocabulary import Vocabulary
from wordcompany.text.word_classes import WordClass, among

WEIGHTS_FILE = Path(__file__).with_name("opposition.json")  # written by benchmarks/fit_opposites.py
WEIGHTS: logistic.Weights = logistic.load_weights(WEIGHTS_FILE, "opposites")

# The numbers below are judgements, not tuned. The fitted weights rest on them, so refit after changing one.
_PARTNERS = 40  # the coordination partners that are candidates
_FRAMED, _ALTERNATIVE, _JOINED, _LISTED = range(4)  # from X to Y; X or Y; X and Y; X, Y
_CONTRAST = np.array([2.5, 1.5, 0.3, 0])  # what a match of each kind counts for
_ALTERNATIVE_WORDS = {"or", "versus", "rather", "instead", "not", "oder", "o", "ou"}
_SURE_CONTRAST = 4  # less than this may be chance
_PRIOR_CONTRAST = 3  # each word is taken to have this much with words unseen
_FEW_NEGATIONS, _MOST_NEGATIONS = 20, 600  # the few count half as much as a great many
_NEGATION_FREQUENCY, _NEGATION_COSINE = 20, 0.15  # the least for a negated word, and with its stem
_ENDING_LETTERS, _STEM_LETTERS = (2, 4), 4
_CLASSES = {
    "modifiers": (WordClass.ADJ, WordClass.PARTICIPLE, WordClass.ADV, WordClass.ADP),
    "verbs": (WordClass.VERB, WordClass.PARTICIPLE),
    "nouns": (WordClass.NOUN,),
}


class Opposition:
    """Finds and scores the possible opposites of a model's words."""

    def __init__(self, vocabulary: Vocabulary, coordination: PatternCounts, space: Space, language: str) -> None:
        self._vocabulary, self._coordination, self._space = vocabulary, coordination, space
        self._affixes = Affixes(vocabulary.rows, language, vocabulary.tagged)
        self._kinds = np.array([_kind_of_pattern(pattern) for pattern in coordination.patterns])

    def candidates(self, row: int, neighbours: Array) -> Array:
        """Return the word's partners, its neighbours and what affixes make of it. Only a term gets terms."""
        partners, counts = self._coordination.pairs.row(row)
        partners = partners[best(counts / np.sqrt(self._coordination.as_x[partners] + 1), _PARTNERS)]
        affixed = np.fromiter(self._affixes.reversals(self._vocabulary.words[row]), np.int64)
        rows = np.setdiff1d(np.concatenate([partners, neighbours, affixed]), [row, *self._vocabulary.words_of(row)])
        is_name, is_term = self._vocabulary.is_name, self._vocabulary.is_term
        rows = rows[(self._space.lengths[rows] > 0) & ~is_name[rows]]
        rows = rows[~among(self._vocabulary.classes[rows], WordClass.NUM, WordClass.SYM, WordClass.X)]
        return np.asarray(rows if is_term[row] else rows[~is_term[rows]])

    def scores(self, row: int, others: Array) -> Array:
        """Return the probability that each is an opposite of the word. A name has none, and no word is its own."""
        possible = ~self._vocabulary.is_name[others] & ~self._vocabulary.is_name[row] & (others != row)
        return np.asarray(possible * logistic.probability(logistic.log_odds(WEIGHTS, self.features(row, others))))

    def features(self, row: int, others: Array) -> dict[str, Array]:
        """Return the features of the word with each other word. None changes if the two are swapped."""
        frequencies = np.log(self._vocabulary.frequencies[np.append(row, others)])
        gap = abs(frequencies[0] - frequencies[1:])
        reversals = self._affixes.reversals(self._vocabulary.words[row])
        affixes = np.array([reversals.get(other, Affix.NONE) for other in others.tolist()])
        affixed = affixes != Affix.NONE
        usual, deviation = self._space.typical_cosine  # a small corpus has few dimensions, and so high cosines
        polarity, analogy = self._from_negations(row, others)
        classes, coordination = self._from_classes(row, others), self._from_coordination(row, others)
        coordination["joined"] *= classes["verbs"]  # "buy and sell" tells more than "cats and dogs"
        return {
            "one": np.ones(len(others)),
            "cosine": (self._space.scores(self._space.vector(row), others) - usual) / deviation,
            "polarity": polarity,
            "analogy": analogy * ~affixed,
            "frequency": np.minimum(frequencies[0], frequencies[1:]) * ~affixed,
            "frequency_gap": gap,
            **coordination,
            **classes,
            **self._from_spelling(row, others, affixed),
            **{f"{kind.name.lower()}_affix": affixes == kind for kind in Affix if kind != Affix.NONE},
            "affixed_frequency_gap": affixed * gap,
            "affixed_verbs": affixed & classes["verbs"],
            "affixed_classes_differ": affixed & classes["classes_differ"],
        }

    def _from_coordination(self, row: int, others: Array) -> dict[str, Array]:
        coordination, width = self._coordination, len(self._kinds)
        by_pattern = coordination.table.cells(row, (others[:, None] * width + np.arange(width)).ravel())
        is_of_kind = np.eye(len(_CONTRAST))[self._kinds]
        by_kind = by_pattern.reshape(-1, width) @ is_of_kind
        contrasts = by_kind @ _CONTRAST
        totals = self._contrast_totals
        share = contrasts / np.sqrt((totals[row] + _PRIOR_CONTRAST) * (totals[others] + _PRIOR_CONTRAST))
        shared = self._partners.overlaps(self._partners.vector(row), others, PRODUCT)
        return {
            "framed": np.log1p(by_kind[:, _FRAMED]),
            "alternative": np.log1p(by_kind[:, _ALTERNATIVE]),
            "joined": np.log1p(by_kind[:, _JOINED]),
            "listed": np.log1p(by_kind[:, _LISTED]),
            "exclusive": np.sqrt(share * np.minimum(contrasts / _SURE_CONTRAST, 1)),
            "same_partners": shared / np.sqrt((coordination.as_x[row] + 1) * (coordination.as_x[others] + 1)),
        }

    def _from_spelling(self, row: int, others: Array, affixed: Array) -> dict[str, Array]:
        """Return the features that compare the letters of two words.

        Opposites tend to end alike (upland, lowland), while words that begin alike are of one family.
        A short word may be part of a longer one by chance.
        """
        word, words = self._vocabulary.bare(row), [self._vocabulary.bare(other) for other in others.tolist()]
        endings = [word[-letters:] for letters in _ENDING_LETTERS]
        return {
            "affixed_length": affixed * np.log([max(min(len(word), len(other)), 1) for other in words]),
            "same_ending": ~affixed * np.array([sum(map(other.endswith, endings)) for other in words]),
            "same_stem": ~affixed * np.array([other[:_STEM_LETTERS] == word[:_STEM_LETTERS] for other in words]),
        }

    def _from_classes(self, row: int, others: Array) -> dict[str, Array]:
        """Return which class two words share. Being a term is part of the class. Without classes, all are 0."""
        rows = np.append(row, others)
        classes, is_term = self._vocabulary.classes[rows], self._vocabulary.is_term[rows]
        alike = {}
        for name, wanted in _CLASSES.items():
            belongs = among(classes, *wanted)
            alike[name] = belongs[0] & belongs[1:] & (is_term[0] == is_term[1:])
        is_known = classes != WordClass.NONE
        return alike | {"classes_differ": is_known[0] & is_known[1:] & ~np.any(list(alike.values()), axis=0)}

    def _from_negations(self, row: int, others: Array) -> tuple[Array, Array]:
        """Return the features `polarity` and `analogy`.

        The corpus's pairs such as expensive and inexpensive show on which side a word such as cheap stands.
        Polarity is how far two words take opposite sides over all such pairs. Analogy is how well they match the two
        ends of one pair, less how well they both match one end.
        """
        space, rows = self._space, np.append(row, others)
        if not isinstance(space, DenseSpace):
            return np.zeros(len(others)), np.zeros(len(others))
        # Products of whole numbers are exact, and so the same on any number of threads.
        codes, scales = self._negations
        to_negated, to_stems = space.codes[rows].astype(np.float32) @ codes * scales * space.scales[rows, None]
        leanings = unit(to_negated - to_stems)
        across = np.maximum(to_negated[0] * to_stems[1:], to_stems[0] * to_negated[1:]).max(axis=1, initial=0)
        beside = np.maximum(to_negated[0] * to_negated[1:], to_stems[0] * to_stems[1:]).max(axis=1, initial=0)
        trust = leanings.shape[1] / (leanings.shape[1] + _FEW_NEGATIONS)
        return -trust * (leanings[1:] * leanings[0]).sum(axis=1), trust * (np.sqrt(across) - np.sqrt(beside))

    @cached_property
    def _negations(self) -> tuple[Array, Array]:
        """Return the codes and the scales of negated words and of their stems, with a column for each pair."""
        vocabulary, space = self._vocabulary, self._space
        assert isinstance(space, DenseSpace)
        common = vocabulary.words[: np.count_nonzero(vocabulary.frequencies >= _NEGATION_FREQUENCY)]
        pairs = np.array(list(self._affixes.negations(common)), np.int64).reshape(-1, 2)
        negated, stems = space.vectors(pairs[:, 0]), space.vectors(pairs[:, 1])
        are_related = (negated * stems).sum(axis=1) > _NEGATION_COSINE  # inform is no negation of form
        sides = pairs[are_related][:_MOST_NEGATIONS].T
        return space.codes[sides].astype(np.float32).transpose(0, 2, 1), space.scales[sides][:, None]

    @cached_property
    def _contrast_totals(self) -> Array:
        table = self._coordination.table
        return table._replace(data=table.data * _CONTRAST[self._kinds][table.indices % len(self._kinds)]).sums()

    @cached_property
    def _partners(self) -> SparseSpace:
        pairs = self._coordination.pairs
        roots = pairs._replace(data=np.sqrt(pairs.data, dtype=np.float32))
        return SparseSpace(roots, np.sqrt(self._coordination.as_x), self._space.candidates)


def _kind_of_pattern(pattern: str) -> int:
    """Return a coordination pattern's kind. A framed one opens with a word of its own, as "from X to X" does."""
    words = {word for item in pattern.split() for word in item.rstrip("?").split("|")}
    if not pattern.startswith("X"):
        return _FRAMED
    if words & _ALTERNATIVE_WORDS:
        return _ALTERNATIVE
    return _LISTED if words <= {"X", ","} else _JOINED
