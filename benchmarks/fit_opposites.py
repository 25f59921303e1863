"""Scores /antonyms and /antonymy against WordNet and a set of pairs. With --fit, first fits and writes their weights.

Words are split in two by their checksum. The fit sees no pair that holds a word of the half that is scored.
"""

import zlib
from itertools import pairwise
from pathlib import Path

import click
import numpy as np
import regression
import wordnet
from measuring import timings

from wordcompany import Model
from wordcompany.evaluation import read_dataset
from wordcompany.evaluation.statistics import area_under_curve
from wordcompany.relations import opposition

# These numbers are judgements, not tuned.
FEWEST_USES = 50
OTHER_WORDS = 600  # drawn from the whole vocabulary, since most words have no opposite
RIDGE = 1
BANDS = (0.02, 0.1, 0.3, 0.6, 0.9, 1)


def is_fitted(word):
    return zlib.crc32(word.encode()) % 2 == 0


class Gold:
    def __init__(self, wordnet_folder, pairs_path):
        self.by_part, self.loose = wordnet.antonyms(wordnet_folder), wordnet.loose_antonyms(wordnet_folder)
        self.pairs_name = pairs_path.name
        self.pairs = [(*item.words, item.gold) for item in read_dataset(pairs_path).items]

    def is_listed(self, part, word, other):
        """Say whether WordNet opposes the two, with or without hyphens: it has nonlinear for non-linear."""
        own = self.by_part[part]
        return bool({other, other.replace("-", "")} & own.get(word.replace("-", ""), own.get(word, set())))

    def are_opposites(self, word, other):
        return any(self.is_listed(part, word, other) for part in self.by_part)

    def words(self, model, fitted):
        """Return common words of one half: the adjectives and the verbs that have an antonym, and a sample of all."""
        frequent = np.flatnonzero((model.vocabulary.frequencies >= FEWEST_USES) & (model.default_space.lengths > 0))
        common = [word for row in frequent if is_fitted(word := model.index_to_key[row]) == fitted]
        adjectives, verbs = ([word for word in common if word in self.by_part[part]] for part in "av")
        return adjectives, verbs, np.random.default_rng(0).permutation(common)[:OTHER_WORDS].tolist()


def examples(model, gold):
    """Yield features, labels, and whether they come from the set of pairs, where far more are opposites."""
    for word in sorted(set().union(*gold.words(model, fitted=True))):
        row, rows, labels = model.key_to_index[word], [], []
        for candidate in [] if model.vocabulary.is_name[row] else model.opposite_candidates(row):
            other = model.index_to_key[candidate]
            label = gold.are_opposites(word, other)
            if is_fitted(other) and (label or other not in gold.loose.get(word, ())):
                rows.append(candidate)
                labels.append(label)
        if rows:
            yield model.opposition.features(row, np.array(rows)), labels, False
    for first, second, label in gold.pairs:
        if is_fitted(first) and is_fitted(second) and first in model and second in model:
            row, other = model.vocabulary.row(first), model.vocabulary.row(second)
            yield model.opposition.features(row, np.array([other])), [label], True


def fit(models, gold):
    found = [example for model in models for example in examples(model, gold)]
    names = list(found[0][0])
    table = np.vstack([np.column_stack([*own.values(), [picked] * len(labels)]) for own, labels, picked in found])
    labels = np.concatenate([labels for _, labels, _ in found])
    weights = regression.fit(table, labels, RIDGE * table.var(axis=0))
    opposition.WEIGHTS = regression.named(names, weights[:-1])  # so that the report scores the new weights
    description = f"WordNet's antonyms and {gold.pairs_name}, for the words with an even CRC-32"
    texts = list(map(regression.describe, models))
    regression.save(opposition.WEIGHTS_FILE, "opposites", opposition.WEIGHTS, description, texts)


def report(model, gold):
    adjectives, verbs, others = gold.words(model, fitted=False)
    answers = {word: model.antonyms(word).results for word in {*adjectives, *verbs, *others}}
    right = {
        name: [bool(answers[word]) and answers[word][0].word.lower() in gold.by_part[part][word] for word in words]
        for name, part, words in (("adjectives", "a", adjectives), ("verbs", "v", verbs))
    }
    right["both"] = right["adjectives"] + right["verbs"]
    print("  first answer:", ", ".join(f"{np.mean(own):.1%} of {len(own)} {name}" for name, own in right.items()))
    firsts = [(word, part) for part, words in (("a", adjectives), ("v", verbs)) for word in words if answers[word]]
    unhyphenated = sum(gold.is_listed(part, word, answers[word][0].word.lower()) for word, part in firsts)
    print(f"  if non-linear counts as nonlinear: {unhyphenated / len(right['both']):.1%}")
    covered = [pair for pair in gold.pairs if pair[0] in model and pair[1] in model]
    covered = [pair for pair in covered if not is_fitted(pair[0]) and not is_fitted(pair[1])]
    scores = np.array([model.antonymy(first, second).score for first, second, _ in covered])
    print(f"  AUC on {len(covered)} pairs: {area_under_curve(scores, np.array([pair[2] for pair in covered])):.3f}")
    listed = [(word, each) for word, results in answers.items() for each in results]
    scores = np.array([each.score for _, each in listed])
    direct = np.array([gold.are_opposites(word, each.word.lower()) for word, each in listed])
    loose = direct | [each.word.lower() in gold.loose.get(word, ()) for word, each in listed]
    for low, high in pairwise(BANDS):
        if (own := (scores > low) & (scores <= high)).any():
            print(
                f"  score {scores[own].mean():.2f}: {direct[own].mean():.0%} of {own.sum()} are antonyms, "
                f"{loose[own].mean():.0%} with WordNet's indirect ones"
            )
    print(f"  median time: {np.median(timings(model.antonyms, adjectives[:200])):.1f} ms")


@click.command(help=__doc__)
@click.argument("wordnet_folder", type=click.Path(exists=True, path_type=Path))
@click.argument("pairs_path", type=click.Path(exists=True, path_type=Path))
@click.argument("model_paths", nargs=-1, required=True, type=click.Path(exists=True))
@click.option("--fit", "refit", is_flag=True)
def main(wordnet_folder, pairs_path, model_paths, refit):
    gold, models = Gold(wordnet_folder, pairs_path), [Model.load(path) for path in model_paths]
    if refit:
        fit(models, gold)
    for path, model in zip(model_paths, models, strict=True):
        print(path)
        report(model, gold)


if __name__ == "__main__":
    main()
