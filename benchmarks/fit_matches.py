"""Fits how often a kind of pattern match is right, against WordNet's nouns.

It writes the cues to reliability.json, and each pattern's own figure to pattern_files/en.txt.
"""

import re
from pathlib import Path

import click
import hypernym_labels
import numpy as np
import regression
from hypernym_labels import Gold

from wordcompany import Settings, builder
from wordcompany.builder.count.patterns import kernels, slots
from wordcompany.builder.count.patterns.matching import Matcher, Readings, parts_in_turn
from wordcompany.builder.count.patterns.notation import load_patterns
from wordcompany.builder.count.patterns.reliability import CUES, WEIGHTS_FILE, Worth
from wordcompany.builder.read.chunks import read_chunks
from wordcompany.builder.read.sources import find_sources
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.words.stages import find_words
from wordcompany.numeric import logistic
from wordcompany.storage.members.patterns import IS_A
from wordcompany.storage.members.words import WORDS
from wordcompany.text.string_table import unpack_strings

RIDGE = 200  # a judgement, not tuned
PATTERN_FILE = Path(builder.__file__).with_name("pattern_files") / "en.txt"
FOLDER = click.Path(exists=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("wordnet_folder", type=FOLDER)
@click.argument("sets", type=FOLDER)
@click.argument("inputs", nargs=-1, required=True)
def main(wordnet_folder, sets, inputs):
    gold, settings, job = Gold(wordnet_folder, sets), Settings(), Job(2)
    patterns = load_patterns(settings, job)
    corpus, spelling, lexicon, members = find_words(
        read_chunks(find_sources(inputs, settings, job), settings, job), settings, job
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
    features, shares_right = np.array(columns, float).T, np.bincount(kind_of, labels * say / say.mean()) / sizes
    fitted = regression.fit(features, shares_right, RIDGE * features.var(axis=0), sizes)
    pattern_odds, cue_odds = np.split(fitted, [len(patterns.of(IS_A))])
    save_reliabilities(logistic.probability(pattern_odds))
    by_cue = zip(CUES, cue_odds.reshape(len(CUES), -1), strict=True)
    cues = {name: regression.named(Worth._fields, odds, digits=1) for name, odds in by_cue}
    texts = [Path(each).name for each in inputs]
    regression.save(WEIGHTS_FILE, "cues", cues, hypernym_labels.DESCRIPTION, texts)


def save_reliabilities(reliabilities):
    """Write each is-a pattern's figure into the English pattern file, whose lines are in the same order."""
    figures = iter(reliabilities)
    text = re.sub(r"(?m)^is-a[ \d.]*:", lambda _: f"is-a {next(figures):.2f}:", PATTERN_FILE.read_text("utf-8"))
    PATTERN_FILE.write_text(text, "utf-8")
    print(f"Wrote {PATTERN_FILE}")


if __name__ == "__main__":
    main()
