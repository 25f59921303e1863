"""Fits the corrections that turn WordNet's odds into is-a scores, and writes them to relations/is_a/weights.json.

Run it after fit_is_a.py. MODELS is a folder with a default model, NAME.npz, of each corpus in labels/is_a_links.tsv.
That file is model-labelled. Its links were drawn from all ranges of score, and labelled without seeing the score.
"""

import csv
from pathlib import Path

import click
import numpy as np
import regression
import rival_classes
from fit_is_a import FOLDER, RIDGE, feature_matrix

from wordcompany import Model
from wordcompany.numeric.logistic import probability
from wordcompany.relations.is_a import weights

LINKS_FILE = Path(__file__).with_name("labels") / "is_a_links.tsv"
LABELS = "model-labelled links"
STRAY_MATCH = -0.3  # it was chosen for the first answer on WordNet's shared nouns; the sample is too small to tell
OVERRULING = -6  # a judgement: three matches for rodent and none for pig tell that a guinea pig is no pig
LEFT_OUT = {"postgresql", "book-reviews", "sociology", "corruption"}
LEAST_ODDS = -1.7  # in WordNet, of the everyday links that are fitted on. The sample has few below that either


class Labelled:
    """Some links of one model, without those that the judge rules out whatever their odds."""

    def __init__(self, model, pairs, least_odds=-np.inf):
        self.model, rows = model, model.vocabulary.rows
        xs, ys, labels = np.array([(rows[x], rows[y], right) for x, y, right in pairs if x in rows and y in rows]).T
        links, self.is_small = model.judge.between(xs, ys), model.judge.evidence.is_small
        link = (weights.SMALL if self.is_small else weights.DENSE).link
        odds = feature_matrix(links, link, model.judge.evidence.traits()) @ list(link.values())
        kept = np.flatnonzero(~links.is_ruled_out & (odds > least_odds))
        self.links, self.labels, self.odds = links.take(kept), labels[kept], odds[kept]
        self.is_headed = self.matrix(["compositional"])[:, 0] > 0

    def matrix(self, names):
        traits = self.model.judge.evidence.traits()
        columns = [self.odds if name == "link" else feature_matrix(self.links, [name], traits)[:, 0] for name in names]
        return np.column_stack(columns)


def read_samples(folder):
    pairs = {}
    for line in csv.DictReader(LINKS_FILE.read_text().splitlines(), delimiter="\t"):
        pairs.setdefault(line["corpus"], []).append((line["narrower"], line["broader"], int(line["right"])))
    return {name: Labelled(Model.load(folder / f"{name}.npz"), own) for name, own in pairs.items()}


def everyday_links(model):
    """Return the links from the open half of the everyday words to their classes. Few others have a rival."""
    words, find = model.vocabulary.words, model.vocabulary.find
    pairs = [
        (words[find(word)], each, each == own)
        for word, own, classes in rival_classes.everyday_words(is_held_out=False)
        for each in sorted(classes)
        if find(word) >= 0
    ]
    return Labelled(model, pairs, LEAST_ODDS)


def fit(samples, names, given, is_headed):
    """Return the weights of one formula. Those that are given stay as they are."""
    free = [name for name in names if name not in given]
    every = np.vstack([each.matrix([*free, *given])[each.is_headed == is_headed] for each in samples])
    features, offsets = every[:, : len(free)], every[:, len(free) :] @ np.array([*given.values()], float)
    labels = np.concatenate([each.labels[each.is_headed == is_headed] for each in samples])
    return regression.named(free, regression.fit(features, labels, RIDGE * features.var(axis=0), 1, offsets)) | given


def fit_corrections(samples, current, given):
    return weights.Corrections(
        fit(samples, current.plain, given.plain, is_headed=False),
        fit(samples, current.by_head, given.by_head, is_headed=True),
    )


def report(name, sample, corrections):
    """Print for some ranges of score how many links there are, their mean score, and the share that is right."""
    plain, by_head = (sample.matrix(formula) @ list(formula.values()) for formula in corrections)
    scores = probability(np.where(sample.is_headed, by_head, plain))
    ranges = np.digitize(scores, [0.35, 0.65, 0.85])
    parts = [*(ranges == each for each in range(4)), ranges >= 0]
    cells = (f"{own.sum():4} {scores[own].mean():.2f} {sample.labels[own].mean():.2f}" for own in parts)
    print(f"{name:20}", *cells, sep=" | ")


@click.command(help=__doc__)
@click.argument("models", type=FOLDER)
def main(models):
    samples = read_samples(models)
    fitted_on = {name: sample for name, sample in samples.items() if name not in LEFT_OUT}
    print("Each corpus by a fit without it: links, mean score and share right, under .35, .65, .85 and 1, and in all")
    given = weights.Corrections({"matched": STRAY_MATCH}, {})
    for kind, current, extra in (
        ("large", weights.LARGE_CORRECTIONS, [everyday_links(samples["ref"].model)]),
        ("small", weights.SMALL_CORRECTIONS, []),
    ):
        own = [sample for sample in fitted_on.values() if sample.is_small == (kind == "small")]
        for name, sample in samples.items():
            if sample.is_small == (kind == "small"):
                others = [each for each in own if each is not sample]
                report(name, sample, fit_corrections(others + extra, current, given))
        corrections, texts = (
            fit_corrections(own + extra, current, given),
            [regression.describe(each.model) for each in own],
        )
        regression.save(weights.WEIGHTS_FILE, f"{kind}_corrections", corrections._asdict(), LABELS, texts)
        # Small corpora have too few rivals and idioms to fit their weights on.
        given = weights.Corrections({"rival": corrections.plain["rival"]}, {"overruled": OVERRULING})
    share = np.concatenate([sample.labels[sample.is_headed] for sample in fitted_on.values()]).mean()
    texts = list(fitted_on)
    regression.save(weights.WEIGHTS_FILE, "heads", {"share_right": round(share, 2)}, LABELS, texts)


if __name__ == "__main__":
    main()
