"""Splices pairs of unrelated nouns into one word each, and asks whether /senses tells them apart in true shares.

Both words vanish from the text, so neither can stand in for its usage. Other nouns with one sense stay as they are.
"""

import re
import tempfile
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import wordnet
from measuring import build, text_files, timings

from wordcompany import Model
from wordcompany.text.word_classes import WordClass

PAIRS_BY_SHARE = {0.8: 100, 0.9: 20, 0.65: 20, 0.5: 20}
# These three are judgements, not tuned.
FEWEST_USES = 60
MOST_SIMILAR = 0.1
TOLERANCE = 0.1
WORD = re.compile(r"[^\W\d_]+(?:-\w+)*")


class Splice(NamedTuple):
    major: str
    minor: str
    aim: float

    @property
    def word(self):
        return f"{self.major}q{self.minor}q"


def single_nouns(model, forms, wordnet_folder):
    """Return nouns with one sense, less those that this text uses as names or, like "causing", as other classes."""
    vocabulary = model.vocabulary
    common = (vocabulary.frequencies >= FEWEST_USES) & (vocabulary.classes == WordClass.NOUN)
    nouns = wordnet.plain_nouns(wordnet_folder) & {vocabulary.words[row] for row in np.flatnonzero(common)}
    return sorted(word for word in nouns if forms[word] > 2 * forms[word.title()])


def choose(model, nouns, random):
    """Choose pairs whose frequencies stand in each ratio, so that no use has to be dropped."""
    free = {word: model.content(word).frequency for word in random.permutation(nouns).tolist()}
    for aim, wanted in PAIRS_BY_SHARE.items():
        for major in list(free):
            if not wanted or major not in free:
                continue
            fitting = (word for word in free if abs(free[major] / (free[major] + free[word]) - aim) < 0.015)
            minor = next((word for word in fitting if model.similarity(major, word).score < MOST_SIMILAR), None)
            if minor:
                del free[major], free[minor]
                wanted -= 1
                yield Splice(major, minor, aim)


def splice(texts, forms, model, splices, path):
    """Write the corpus with the pairs spliced, and count the uses of each word that was replaced."""
    spliced = {word: each.word for each in splices for word in (each.major, each.minor)}
    lemmas, uses = {}, Counter()
    for form, count in forms.items():
        row = model.vocabulary.find(form)
        if row >= 0 and model.index_to_key[row] in spliced:
            lemmas[form] = model.index_to_key[row]
            uses[lemmas[form]] += count
    replacements = {form: spliced[lemma] for form, lemma in lemmas.items()}
    with path.open("w", encoding="utf-8") as sink:
        for text in texts:
            sink.write(WORD.sub(lambda match: replacements.get(match[0], match[0]), text))
    return uses


def major_share(plain, senses, each):
    """Return the share of the usages whose words are, in the unspliced corpus, closer to the commoner word."""

    def leaning(sense):
        known = [word for word in sense.neighbours if word in plain]
        return sum(plain[word] @ (plain[each.major] - plain[each.minor]) for word in known)

    return sum(sense.share for sense in senses if leaning(sense) > 0)


def report(plain, model, splices, uses, nouns):
    is_single = {word: len(plain.senses(word).senses) == 1 for word in nouns}
    groups = {f"{100 * aim:.0f}:{100 - 100 * aim:.0f}": [s for s in splices if s.aim == aim] for aim in PAIRS_BY_SHARE}
    # Some nouns have two usages of their own in the text, as aria has in the ARIA Charts.
    groups["80:20, of nouns that get one usage alone"] = [
        each for each in groups["80:20"] if is_single[each.major] and is_single[each.minor]
    ]
    print("| Spliced at | Pairs | Two usages | and shares within 10 points | Median error, points |")
    print("|---|---|---|---|---|")
    for name, group in groups.items():
        counts, errors = [], []
        for each in group:
            senses = model.senses(each.word).senses
            truth = uses[each.major] / (uses[each.major] + uses[each.minor])
            counts.append(len(senses))
            errors.append(abs(major_share(plain, senses, each) - truth))
        if group:
            two = np.array(counts) == 2
            true = two & (np.array(errors) <= TOLERANCE)
            print(f"| {name} | {len(two)} | {two.mean():.0%} | {true.mean():.0%} | {100 * np.median(errors):.1f} |")
    print(f"Of {len(nouns)} nouns with one sense, {np.mean(list(is_single.values())):.0%} get one usage.")
    print(f"Median time: {np.median(timings(plain.senses, nouns[:200])):.1f} ms")


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.argument("wordnet_folder", type=click.Path(exists=True, path_type=Path))
@click.option("--seed", default=0, help="Picks the pairs.")
def main(corpus, wordnet_folder, seed):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build(corpus, folder / "plain.npz")
        plain = Model.load(folder / "plain.npz")
        texts = [file.read_text(encoding="utf-8") for file in text_files(corpus)]
        forms = Counter(chain.from_iterable(map(WORD.findall, texts)))
        nouns = single_nouns(plain, forms, wordnet_folder)
        splices = list(choose(plain, nouns, np.random.default_rng(seed)))
        uses = splice(texts, forms, plain, splices, folder / "spliced.txt")
        build(folder / "spliced.txt", folder / "spliced.npz")
        report(plain, Model.load(folder / "spliced.npz"), splices, uses, nouns)


if __name__ == "__main__":
    main()
