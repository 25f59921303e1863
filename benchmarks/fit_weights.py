"""Fits the weights of pattern matches, and of the is-a formulas, against WordNet's nouns."""

import zlib
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import click
import numpy as np
import wordnet

from wordcompany import Model, Settings
from wordcompany.builder.count.patterns import kernels, slots
from wordcompany.builder.count.patterns.matching import Matcher, Readings, parts_in_turn
from wordcompany.builder.count.patterns.notation import load_patterns
from wordcompany.builder.count.patterns.reliability import CUES
from wordcompany.builder.read.chunks import read_chunks
from wordcompany.builder.read.sources import find_sources
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.words.stages import find_words
from wordcompany.evaluation import AnswerKey, read_dataset
from wordcompany.numeric import logistic
from wordcompany.queries.hypernyms import SMALL_CORPUS
from wordcompany.relations.is_a import weights
from wordcompany.relations.is_a.votes import PAIR_FEATURES
from wordcompany.storage.members.patterns import IS_A
from wordcompany.storage.members.words import WORDS
from wordcompany.storage.model_file import ModelFile
from wordcompany.text.string_table import unpack_strings
from wordcompany.text.word_classes import WordClass

TOP_LEVELS = 3  # entity, abstraction, object and so on are left out, and so are these
EMPTY_WORDS = {
    "unit",
    "whole",
    "being",
    "animate thing",
    "living thing",
    "soul",
    "someone",
    "somebody",
    "individual",
    "mortal",
}
WORDS_A_MODEL, PAIRS_A_MODEL = 8_000, 3_000
FULL_SAY = 100  # a hypernym that is a candidate more often has less say each time, so that none is learned by heart
FOLDER = click.Path(exists=True, path_type=Path)


def regress(features, labels, ridge, say=1):
    """Logistic regression by Newton's method."""
    fitted, penalty = np.zeros(features.shape[1]), ridge * features.var(axis=0) + 1e-9
    for _ in range(40):
        p = logistic.probability(features @ fitted)
        curvature = (features.T * (say * p * (1 - p))) @ features + np.diag(penalty)
        step = np.linalg.solve(curvature, features.T @ (say * (labels - p)) - penalty * fitted)
        fitted += step
        if abs(step).max() < 1e-3:
            break
    return fitted


class Gold:
    """WordNet, and the words of the test sets, which no fit may see."""

    def __init__(self, folder, sets):
        every = wordnet.synsets(folder)

        @cache
        def depth(key):
            return 1 + min(map(depth, every[key].broader), default=-1)

        @cache
        def ancestors(key):
            return frozenset(every[key].broader).union(*map(ancestors, every[key].broader))

        self.above, self.senses = defaultdict(set), Counter()
        for key, synset in every.items():
            keys = [each for each in ancestors(key) if depth(each) >= TOP_LEVELS] if synset.part == "n" else []
            above = {word.lower() for each in keys for word in every[each].words} - EMPTY_WORDS
            for word in map(str.lower, synset.words):
                self.above[word] |= above - {word}
                self.senses[word] += synset.part == "n"
        self.above = dict(self.above)
        self.keys, self.in_pair_sets, self.unseen = {}, set(), set()
        for path in (path for kind in ("discovery", "hypernymy", "detection") for path in (sets / kind).iterdir()):
            if isinstance(found := read_dataset(path), AnswerKey):
                self.keys[found.name] = found.answers
                self.unseen |= set(found.answers)
            else:
                self.in_pair_sets |= {word.removesuffix("_n") for item in found.items for word in item.words}
        self.unseen |= self.in_pair_sets


@click.group(help=__doc__)
def main():
    pass


@main.command()
@click.argument("wordnet_folder", type=FOLDER)
@click.argument("sets", type=FOLDER)
@click.argument("corpus", nargs=-1, required=True)
def matches(wordnet_folder, sets, corpus):
    """Print the reliabilities for pattern_files/en.txt, and the cues for reliability.py."""
    gold, settings, job = Gold(wordnet_folder, sets), Settings(), Job(2)
    patterns = load_patterns(settings, job)
    corpus, spelling, lexicon, members = find_words(
        read_chunks(find_sources(corpus, settings, job), settings, job), settings, job
    )
    matcher, words = (
        Matcher.of(corpus, spelling, lexicon, patterns),
        [w.lower() for w in unpack_strings(members[WORDS])],
    )
    found = Readings(
        *map(np.concatenate, zip(*(matcher.read(*task)[0] for task in parts_in_turn(corpus)), strict=True))
    )
    may_be_x = np.array([bool(gold.above.get(word)) and word not in gold.unseen for word in words])
    may_be_y = np.array([gold.senses[word] > 0 for word in words])
    found = Readings(*(field[may_be_x[found.x_rows] & may_be_y[found.y_rows]] for field in found))
    labels = np.array([words[y] in gold.above[words[x]] for x, y in zip(found.x_rows, found.y_rows, strict=True)])
    say = 1 / np.sqrt(np.bincount(found.x_rows)[found.x_rows])  # or frequent words would decide
    # Matches of one kind become one example.
    kinds, kind_of = np.unique(np.column_stack([found.rules, found.x_cues, found.y_cues]), axis=0, return_inverse=True)
    rules, x_cues, y_cues = matcher.rules[kinds[:, 0]], kinds[:, 1], kinds[:, 2]
    x_left = rules[:, kernels.LEFT_IS_BROADER] == 0
    columns = [rules[:, kernels.NUMBER] == number for number in range(len(patterns.of(IS_A)))]
    for name in CUES:
        on_x, on_y = (cues & getattr(slots, name) > 0 for cues in (x_cues, y_cues))
        columns += [on_x & x_left, on_x & ~x_left, on_y & ~x_left, on_y & x_left]
    sizes = np.bincount(kind_of, say / say.mean())
    fitted = regress(np.array(columns, float).T, np.bincount(kind_of, labels * say / say.mean()) / sizes, 200, sizes)
    for pattern, odds in zip(patterns.of(IS_A), fitted, strict=False):
        print(f"is-a {logistic.probability(odds):.2f}: {pattern.text}")
    for name, worth in zip(CUES, fitted[-4 * len(CUES) :].reshape(-1, 4).round(1) + 0, strict=True):
        print(f'"{name}": Worth({", ".join(f"{each:g}" for each in worth)}),')


class Examples:
    """The features of pairs of one model's words."""

    def __init__(self, model, stored_neighbours, gold):
        self.model, self.gold, self.traits = model, gold, model.judge.evidence.traits()
        self.words = [word.lower() for word in model.index_to_key]
        self.stored_neighbours = stored_neighbours
        self.random = np.random.default_rng(0)

    def matrix(self, links, names):
        def column(name):
            side, _, trait = name.rpartition(".")
            if not side:
                return links.features[:, PAIR_FEATURES.index(name)]
            return self.traits[trait][links.xs if side == "x" else links.ys]

        return np.array([column(name) for name in names], float).reshape(len(names), len(links.xs)).T

    def candidates(self, rows, answers):
        """The links that /hypernyms weighs for some words, and which of them are right."""
        each = [self.model.weigh_hypernyms(row) for row in rows]
        labels = [self.words[y] in right for own, right in zip(each, answers, strict=True) for y in own.ys.tolist()]
        return each[0]._make(map(np.concatenate, zip(*each, strict=True))), np.array(labels)

    def open_questions(self, count):
        """Of verbs and adjectives too, whose candidates are all wrong."""
        vocabulary, above = self.model.vocabulary, self.gold.above
        rows = np.array([row for row, word in enumerate(self.words) if word in above and word not in self.gold.unseen])
        chances = np.sqrt(np.minimum(vocabulary.frequencies[rows], 3000)) * (vocabulary.totals[rows] > 0)
        rows = self.random.choice(rows, min(count, len(rows) * 2 // 3), replace=False, p=chances / chances.sum())
        return self.candidates(rows.tolist(), [above[self.words[row]] for row in rows])

    def neighbours(self, row):
        return self.stored_neighbours[row][self.stored_neighbours[row] >= 0] if len(self.stored_neighbours) else []

    def right_pairs(self):
        """Nouns with a hypernym each, and all the common nouns. Without word classes, any word may be one."""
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
        """The features of each pair, less those of its reverse."""
        up, down = (self.matrix(self.model.judge.between(*way), names) for way in (pairs, pairs[::-1]))
        return up - down

    def picked_pairs(self):
        """Nouns with a hypernym each; and with a wrong candidate, a neighbour, another's hypernym, or any noun."""
        above, words, pick, wrong = self.gold.above, self.words, self.random.choice, []
        right, common = self.right_pairs()
        for x, _ in right:
            kinds = self.model.weigh_hypernyms(x).ys, self.neighbours(x), [pick(common)]
            for kind in (*kinds, [right[self.random.integers(len(right))][1]]):
                others = [y for y in kind[:30] if y != x and above.get(words[y]) and words[y] not in above[words[x]]]
                others = [y for y in others if words[x] not in above[words[y]]]
                wrong += [(x, pick(others))] if others and self.random.random() < 0.5 else []
        return np.array(right, int).reshape(-1, 2).T, np.array(wrong, int).reshape(-1, 2).T


def named(names, fitted):
    return dict(zip(names, fitted.round(2).tolist(), strict=True))


def fit_link(sources, names, count):
    """Also prints the first answers' score where each hypernym is judged by weights fitted on the other half."""
    features, labels, says, halves = [], [], [], []
    for source in sources:
        links, own = source.open_questions(count)
        features.append(source.matrix(links, names))
        labels.append(own)
        says.append(np.minimum(1, np.sqrt(FULL_SAY / np.bincount(links.ys)[links.ys])))
        halves.append(halves_of(source, links))
    features, labels, says, halves = map(np.concatenate, (features, labels, says, halves))
    fitted = regress(features, labels, 1, says)
    by_half = np.array(
        [regress(features[halves != half], labels[halves != half], 1, says[halves != half]) for half in (0, 1)]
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
    return named(names, fitted)


def halves_of(source, links):
    return np.array([zlib.crc32(word.encode()) % 2 for word in source.words])[links.ys]


def fit_direction(gaps, old):
    """The formulas of direction and of its tiebreak."""
    fitted = regress(np.vstack([gaps, -gaps]), np.repeat([1, 0], len(gaps)), 10)
    direction, tiebreak = np.split(fitted, [len(old.direction)])
    return named(old.direction, direction), named(old.tiebreak, tiebreak)


def fit_pairs(sources, link, old):
    """The formulas of direction, of its tiebreak, and of being related."""
    gaps, features, labels, names = [], [], [], [*old.direction, *old.tiebreak]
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
    related = regress(np.vstack(features), labels, 1, np.where(labels, 1 - labels.mean(), labels.mean()))
    return *fit_direction(np.vstack(gaps), old), named(["y.one", "siblings", "link"], related)


def without(model, reduce, prefixes):
    """The model as it would be with no dense space, or no patterns either."""
    arrays = {member.name: model.file.member(member) for member in model.file.members()}
    file = ModelFile({name: array for name, array in arrays.items() if not name.startswith(prefixes)}, model.file.name)
    file.metadata.settings = file.metadata.settings.model_copy(update={"reduce": reduce})
    return Model(file)


@main.command()
@click.argument("wordnet_folder", type=FOLDER)
@click.argument("sets", type=FOLDER)
@click.argument("model_paths", nargs=-1, required=True)
@click.option("--only", multiple=True, help="A formula's name.")
def formulas(wordnet_folder, sets, model_paths, only):
    """Print the formulas for relations/is_a/weights.py, from default models of corpora of several sizes."""
    gold, models = Gold(wordnet_folder, sets), list(map(Model.load, model_paths))
    small = [model for model in models if model.file.metadata.corpus.tokens < SMALL_CORPUS]
    large = [model for model in models if model not in small]
    for name, own, reduce, prefixes, count in (
        ("DENSE", large, "svd", (), WORDS_A_MODEL),
        ("SPARSE", large, "none", (), WORDS_A_MODEL // 3),
        ("SMALL", small, "none", (), WORDS_A_MODEL),
        ("WITHOUT_PATTERNS", large, "svd", ("is_a", "coordination"), WORDS_A_MODEL // 8),
    ):
        if own and name in (only or [name]):
            old = getattr(weights, name)
            sources = [Examples(without(m, reduce, prefixes), m.dense.neighbours if m.dense else [], gold) for m in own]
            link = fit_link(sources, old.link, count)
            print(f"{name} = {weights.Formulas(link, *fit_pairs(sources, link, old))}")


if __name__ == "__main__":
    main()
