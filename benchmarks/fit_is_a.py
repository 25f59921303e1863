"""Fits the is-a formulas against WordNet's nouns, and writes them to relations/is_a/weights.json.

Give it default models of corpora of several sizes and kinds. Each formula keeps the features that it has in that
file, so to add one, list it there with a weight of 0.
"""

import zlib
from pathlib import Path

import click
import hypernym_labels
import numpy as np
import regression
from hypernym_labels import Gold

from wordcompany import Model
from wordcompany.queries.hypernyms import SMALL_CORPUS
from wordcompany.relations.is_a import weights
from wordcompany.relations.is_a.pair_features import PAIR_FEATURES
from wordcompany.storage.model_file import ModelFile
from wordcompany.text.word_classes import WordClass

# These numbers are judgements, not tuned.
WORDS_A_MODEL, PAIRS_A_MODEL = 8_000, 3_000
RIDGE, DIRECTION_RIDGE = 1, 10
FULL_SAY = 100  # a hypernym that is a candidate more often has less say each time, so that none is learned by heart
FOLDER = click.Path(exists=True, path_type=Path)


def feature_matrix(links, names, traits):
    """Return a row for each link, with the named features of the pair and traits of its words."""

    def column(name):
        side, _, trait = name.rpartition(".")
        if not side:
            return links.features[:, PAIR_FEATURES.index(name)]
        return traits[trait][links.xs if side == "x" else links.ys]

    return np.array([column(name) for name in names], float).reshape(len(names), len(links.xs)).T


class Examples:
    """The features of pairs of one model's words."""

    def __init__(self, model, stored_neighbours, gold):
        self.model, self.gold, self.traits = model, gold, model.judge.evidence.traits()
        self.words = [word.lower() for word in model.index_to_key]
        self.stored_neighbours = stored_neighbours
        self.random = np.random.default_rng(0)

    def matrix(self, links, names):
        return feature_matrix(links, names, self.traits)

    def candidates(self, rows, answers):
        """Return the links that /hypernyms weighs for some words, and which of them are right."""
        each = [self.model.weigh_hypernyms(row) for row in rows]
        labels = [self.words[y] in right for own, right in zip(each, answers, strict=True) for y in own.ys.tolist()]
        return each[0]._make(map(np.concatenate, zip(*each, strict=True))), np.array(labels)

    def open_questions(self, count):
        """Return the candidates of a sample of words. It has verbs and adjectives too, whose candidates are wrong."""
        vocabulary, above = self.model.vocabulary, self.gold.above
        rows = np.array([row for row, word in enumerate(self.words) if word in above and word not in self.gold.unseen])
        chances = np.sqrt(np.minimum(vocabulary.frequencies[rows], 3000)) * (vocabulary.totals[rows] > 0)
        rows = self.random.choice(rows, min(count, len(rows) * 2 // 3), replace=False, p=chances / chances.sum())
        return self.candidates(rows.tolist(), [above[self.words[row]] for row in rows])

    def neighbours(self, row):
        return self.stored_neighbours[row][self.stored_neighbours[row] >= 0] if len(self.stored_neighbours) else []

    def right_pairs(self):
        """Return nouns with a hypernym each, and all common nouns. Without word classes, any word may be one."""
        above, words, vocabulary, pick = self.gold.above, self.words, self.model.vocabulary, self.random.choice
        is_common = vocabulary.frequencies >= vocabulary.frequencies[len(words) // 5]
        noun = WordClass.NOUN if vocabulary.classes.any() else WordClass.NONE
        common = np.flatnonzero((vocabulary.classes == noun) & is_common & (vocabulary.totals > 0)).tolist()
        nouns = {
            words[row]: row for row in common if above.get(words[row]) and words[row] not in self.gold.in_pair_sets
        }
        right = []
        for word in self.random.permutation(list(nouns)):
            broader = [nouns[each] for each in sorted(above[word]) if each in nouns and word not in above[each]]
            if broader and len(right) < PAIRS_A_MODEL:
                right.append((nouns[word], pick(broader)))
        return right, common

    def gaps(self, pairs, names):
        """Return the features of each pair, less those of its reverse."""
        up, down = (self.matrix(self.model.judge.between(*way), names) for way in (pairs, pairs[::-1]))
        return up - down

    def picked_pairs(self):
        """Return right pairs, and wrong ones: a noun with a candidate, a neighbour, another's hypernym or any noun."""
        above, words, pick, wrong = self.gold.above, self.words, self.random.choice, []
        right, common = self.right_pairs()
        for x, _ in right:
            kinds = self.model.weigh_hypernyms(x).ys, self.neighbours(x), [pick(common)]
            for kind in (*kinds, [right[self.random.integers(len(right))][1]]):
                others = [y for y in kind[:30] if y != x and above.get(words[y]) and words[y] not in above[words[x]]]
                others = [y for y in others if words[x] not in above[words[y]]]
                wrong += [(x, pick(others))] if others and self.random.random() < 0.5 else []
        return np.array(right, int).reshape(-1, 2).T, np.array(wrong, int).reshape(-1, 2).T


def regress(features, labels, ridge, says=1):
    """Fit with a penalty that follows each feature's variance, so that its unit does not matter."""
    return regression.fit(features, labels, ridge * features.var(axis=0), says)


def fit_link(sources, names, count):
    """Fit the formula of links. Also print how well it does on hypernyms that were kept out of the fit."""
    features, labels, says, halves = [], [], [], []
    for source in sources:
        links, own = source.open_questions(count)
        links, own = links.take(np.flatnonzero(~links.is_ruled_out)), own[~links.is_ruled_out]
        features.append(source.matrix(links, names))
        labels.append(own)
        says.append(np.minimum(1, np.sqrt(FULL_SAY / np.bincount(links.ys)[links.ys])))
        halves.append(halves_of(source, links))
    features, labels, says, halves = map(np.concatenate, (features, labels, says, halves))
    fitted = regress(features, labels, RIDGE, says)
    by_half = np.array(
        [regress(features[halves != half], labels[halves != half], RIDGE, says[halves != half]) for half in (0, 1)]
    )
    for source in sources[:3]:
        key = source.gold.keys["wordnet-nouns.tsv"]
        rows = {row: key[term] for term in list(key)[:count] if (row := source.model.vocabulary.find(term)) >= 0}
        links, right = source.candidates(rows, rows.values())
        own = source.matrix(links, names)
        for kind, odds in (("shared", own @ fitted), ("apart", (own * by_half[halves_of(source, links)]).sum(1))):
            order = np.lexsort((-odds, links.xs))
            firsts = order[np.diff(links.xs[order], prepend=-1) > 0]
            print(
                f"# {Path(source.model.file.name).name}, hypernyms {kind}: {right[firsts].sum() / len(rows):.1%} right"
            )
    return regression.named(names, fitted)


def halves_of(source, links):
    """Return 0 or 1 for each link, by the checksum of its hypernym."""
    return np.array([zlib.crc32(word.encode()) % 2 for word in source.words])[links.ys]


def fit_direction(gaps, current):
    """Fit the formulas of direction and of its tiebreak."""
    fitted = regress(np.vstack([gaps, -gaps]), np.repeat([1, 0], len(gaps)), DIRECTION_RIDGE)
    direction, tiebreak = np.split(fitted, [len(current.direction)])
    return regression.named(current.direction, direction), regression.named(current.tiebreak, tiebreak)


def fit_pairs(sources, link, current):
    """Fit the formulas of direction, of its tiebreak, and of being related."""
    gaps, features, labels, names = [], [], [], [*current.direction, *current.tiebreak]
    for source in sources:
        judge, (right, wrong) = source.model.judge, source.picked_pairs()
        up = judge.between(*right)
        gaps.append(source.gaps(right, names))
        # A word of many senses has hypernyms that nobody would pick for it.
        is_plain = np.array([source.gold.senses[source.words[x]] == 1 for x in up.xs], bool)
        for links, label in ((up.take(is_plain), 1), (judge.between(*wrong), 0)):
            odds = source.matrix(links, link) @ np.array(list(link.values()))
            features.append(np.column_stack([source.matrix(links, ["y.one", "siblings"]), odds]))
            labels += [label] * len(odds)
    labels = np.array(labels)
    related = regress(np.vstack(features), labels, RIDGE, np.where(labels, 1 - labels.mean(), labels.mean()))
    return *fit_direction(np.vstack(gaps), current), regression.named(["y.one", "siblings", "link"], related)


def stripped(model, reduce, prefixes):
    """Return the model as it would be with no dense space, or no patterns either."""
    arrays = {member.name: model.file.member(member) for member in model.file.members()}
    file = ModelFile({name: array for name, array in arrays.items() if not name.startswith(prefixes)}, model.file.name)
    file.metadata.settings = file.metadata.settings.model_copy(update={"reduce": reduce})
    return Model(file)


@click.command(help=__doc__)
@click.argument("wordnet_folder", type=FOLDER)
@click.argument("sets", type=FOLDER)
@click.argument("model_paths", nargs=-1, required=True)
@click.option("--only", multiple=True, type=click.Choice(["dense", "sparse", "small", "without_patterns"]))
@click.option("--links-only", is_flag=True, help="Keep the formulas that order a pair.")
def main(wordnet_folder, sets, model_paths, only, links_only):
    gold, models = Gold(wordnet_folder, sets), list(map(Model.load, model_paths))
    small = [model for model in models if model.file.metadata.corpus.tokens < SMALL_CORPUS]
    large = [model for model in models if model not in small]
    for name, own, reduce, prefixes, count in (
        ("dense", large, "svd", (), WORDS_A_MODEL),
        ("sparse", large, "none", (), WORDS_A_MODEL // 3),
        ("small", small, "none", (), WORDS_A_MODEL),
        ("without_patterns", large, "svd", ("is_a", "coordination"), WORDS_A_MODEL // 8),
    ):
        if own and name in (only or [name]):
            current = weights.load_formulas(name)
            sources = [
                Examples(stripped(model, reduce, prefixes), model.dense.neighbours if model.dense else [], gold)
                for model in own
            ]
            link = fit_link(sources, current.link, count)
            of_pairs = current[1:] if links_only else fit_pairs(sources, link, current)
            formulas = weights.Formulas(link, *of_pairs)._asdict()
            texts = list(map(regression.describe, own))
            regression.save(weights.WEIGHTS_FILE, name, formulas, hypernym_labels.DESCRIPTION, texts)


if __name__ == "__main__":
    main()
