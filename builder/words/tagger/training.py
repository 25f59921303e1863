"""Chooses a tagger's features and the order of its lessons, and rounds the weights that it learns to integers."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from wordcompany.builder.words.tagger import Tagger
from wordcompany.builder.words.tagger.descent import Learner
from wordcompany.builder.words.tagger.features import SEEN_BY_NEIGHBOURS, feature_keys
from wordcompany.builder.words.tagger.lessons import Lesson, as_given, as_tokenised, short_clauses
from wordcompany.builder.words.tagger.letters import CASED_FORM, FORM, SHAPE
from wordcompany.builder.words.tagger.network import CLASSES, PLACES, Weights, find_rows, index_keys
from wordcompany.builder.words.tagger.sentences import Sentence
from wordcompany.numeric.kernel import Array
from wordcompany.text.string_table import StringTable, unpack_strings
from wordcompany.text.tokeniser import FIRST_TOKEN
from wordcompany.text.word_classes import WordClass

# Tuned on EWT's development part, and on a held-out quarter of the other treebanks' development parts.
_PASSES_OVER_GUESSES, _ROUNDS = 4, 4
_LEAST_STEPS = 100_000  # a small treebank is read more often
_LOWER_CASE_SENTENCES = 0.1
_SHORT_CLAUSES = 0.5  # a pass adds this many short clauses for each of its sentences
_GUESS_WORTH = 1 / 3  # in choosing features, a guessed use counts as this much of a tagged one
_LEAST_USES_FOR_NEIGHBOURS, _LEAST_TYPES_OF_AFFIX = 30, 3
_SETTLED_USES, _SETTLED_SHARE = 100, 0.99
_ROW_SCALE, _OUTPUT_SCALE = 24, 128


def train(tagged: Sequence[Sentence], guessed: Sequence[Sentence], language: str) -> Tagger:
    """Another tagger's guesses teach words first. Sentences tagged by people come last, so their conventions hold."""
    table = StringTable(reserved=FIRST_TOKEN)

    def numbered(lesson: Lesson) -> Lesson:
        return lesson._replace(ids=table.add_lines(lesson.types)[lesson.ids])

    if not tagged:
        tagged, guessed = guessed, []
    clauses = [clause for sentence in (*tagged, *guessed) for clause in short_clauses(sentence)]
    ours, guesses, short = (numbered(as_tokenised(each, language)) for each in (tagged, guessed, clauses))
    given = numbered(as_given(tagged))  # a corpus may come tokenised as treebanks are
    lower_case = table.add_strings(each.lower() for each in unpack_strings(table.lines()))
    keys = feature_keys(table.lines(), language)
    uses = np.maximum(np.bincount(ours.ids, minlength=table.size), np.bincount(given.ids, minlength=table.size))
    kept, wide = _choose_features(keys, uses + _GUESS_WORTH * np.bincount(guesses.ids, minlength=table.size))
    first_rows, has_capital = find_rows(keys, index_keys(kept), wide), keys[:, CASED_FORM] != 0

    random = np.random.default_rng(0)
    learner = Learner(first_rows, has_capital, len(kept), wide, random)
    one_round = [ours, given, ours]
    rounds = max(_ROUNDS, _LEAST_STEPS // sum(len(lesson.ids) for lesson in one_round))
    passes = [guesses] * (_PASSES_OVER_GUESSES if guessed else 0) + one_round * rounds
    for lesson, paces in zip(passes, pairwise(np.linspace(1, 0, len(passes) + 1)), strict=True):
        learner.learn(*_shuffled(lesson, short, lower_case, random), *paces)

    weights = Weights(
        keys=kept,
        settled=_settled_classes([ours, given], np.where(has_capital, -1, first_rows[:, FORM]), wide),
        rows=np.rint(learner.rows * _ROW_SCALE).clip(-127, 127).astype(np.int8),
        history=np.rint(learner.history * _ROW_SCALE).astype(np.int16),
        output=np.rint(learner.output * _OUTPUT_SCALE).astype(np.int16),
    )
    return Tagger(language, weights)


def _choose_features(keys: Array, uses_of_types: Array) -> tuple[Array, int]:
    """Return the keys that get weights, and how many of them, at the start, get weights for every place."""
    width = keys.shape[1]
    distinct, firsts, numbers = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    features = firsts % width
    uses = np.bincount(numbers, np.repeat(uses_of_types, width))
    types = np.bincount(numbers, np.repeat(uses_of_types > 0, width))
    is_affix = ~np.isin(features, (FORM, CASED_FORM, SHAPE))
    kept = (distinct != 0) & (uses >= 1) & (~is_affix | (types >= _LEAST_TYPES_OF_AFFIX))
    wide = kept & (uses >= _LEAST_USES_FOR_NEIGHBOURS) & np.isin(features, SEEN_BY_NEIGHBOURS)
    return np.concatenate([distinct[wide], distinct[kept & ~wide]]), int(wide.sum())


def _settled_classes(lessons: Sequence[Lesson], form_rows: Array, wide: int) -> Array:
    tallies = np.zeros((wide, CLASSES), np.int64)
    for ids, _, classes in lessons:
        numbers = form_rows[ids] // PLACES
        counted = (numbers >= 0) & (numbers < wide)
        np.add.at(tallies, (numbers[counted], classes[counted]), 1)
    commonest = tallies.max(axis=1)
    is_settled = (commonest >= _SETTLED_USES * len(lessons)) & (commonest >= _SETTLED_SHARE * tallies.sum(axis=1))
    return np.where(is_settled, tallies.argmax(axis=1), WordClass.NONE).astype(np.uint8)


def _shuffled(lesson: Lesson, short: Lesson, lower_case: Array, random: np.random.Generator) -> tuple[Array, Array]:
    """Return the ids and classes of the sentences and some short clauses, shuffled, with some in lower case."""
    ids = np.concatenate([[0], lesson.ids, short.ids], dtype=np.int32)
    classes = np.concatenate([[0], lesson.classes, short.classes]).astype(np.uint8)
    sentences = np.cumsum(ids < FIRST_TOKEN)
    count = sentences[len(lesson.ids)]
    cases, places = random.random((2, sentences[-1] + 1))[:, sentences]
    ids = np.where(cases < _LOWER_CASE_SENTENCES, lower_case[ids], ids)
    share = _SHORT_CLAUSES * count / max(sentences[-1] - count, 1)
    kept = np.flatnonzero((sentences < count) | (random.random(sentences[-1] + 1)[sentences] < share))
    order = kept[np.argsort(places[kept], kind="stable")]
    return ids[order], classes[order]
