"""Counts the false findings of /keywords and /shifts between random parts of a corpus, and the planted ones found."""

import csv
import json
import re
import tempfile
from collections import Counter
from pathlib import Path

import click
import numpy as np
from scipy import stats

from wordcompany import Model, builder
from wordcompany.differences.discoveries import FALSE_DISCOVERY_RATE, q_values
from wordcompany.relations.keyness import signed_log_likelihood
from wordcompany.text.word_classes import WordClass

SHARES = (0.5, 0.2, 0.05)  # of the documents, on the smaller side
PLANTED = 10
LEAST_USES, MOST_USES = 200, 1_000  # of the nouns that are planted
LEAST_BARE = 0.7


def read_documents(paths):
    """Return the column `text` of each CSV file, and the lines of any other file."""
    csv.field_size_limit(2**30)
    texts = []
    for path in paths:
        with open(path, encoding="utf-8", errors="replace", newline="") as file:
            texts += [record["text"] for record in csv.DictReader(file)] if path.endswith(".csv") else list(file)
    return texts


def built(texts, draws, path):
    """Build a model in which each document has its row of `draws` as the fields draw0, draw1 and so on."""
    names = [f"draw{number}" for number in range(draws.shape[1])]
    records = (
        {"text": text, **dict(zip(names, own, strict=True))} for text, own in zip(texts, draws.tolist(), strict=True)
    )
    path.with_suffix(".jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    builder.build([path.with_suffix(".jsonl")], path, examples="all", keep_fields=",".join(names))
    return Model.load(path)


def found_by_tokens(model, where):
    """Return how many words G2 finds, at the same false discovery rate."""
    sides = model._sides([where], ())
    ratios = signed_log_likelihood(model._document_counts.sums(sides.first, sides.second).counts, sides.tokens)
    return np.count_nonzero(q_values(stats.chi2.sf(np.abs(ratios), 1)) <= FALSE_DISCOVERY_RATE)


def report_false_findings(model, documents, splits):
    for share in SHARES:
        conditions = [f"draw{number}<{round(share * documents)}" for number in range(splits)]
        for name, counts in {
            "G2": [found_by_tokens(model, where) for where in conditions],
            "keywords": [model.keywords(where).significant for where in conditions],
            "shifts": [model.shifts(where).significant for where in conditions],
        }.items():
            print(f"{share:4.0%} of the documents, {name:8}: {np.mean(counts):6.2f} false words, at most {max(counts)}")


def plain_nouns(model, texts):
    """Return the nouns of middling frequency that mostly stand in their bare form, since only that is replaced."""
    forms, vocabulary = Counter(word for text in texts for word in re.findall(r"\w+", text)), model.vocabulary
    rows = np.flatnonzero((vocabulary.classes == WordClass.NOUN) & (vocabulary.frequencies <= MOST_USES))
    frequencies = {vocabulary.words[row]: vocabulary.frequencies[row] for row in rows}
    return [noun for noun, uses in frequencies.items() if forms[noun] >= max(LEAST_USES, LEAST_BARE * uses)]


def report_planted_shifts(nouns, texts, random, path):
    """In a random half of the documents, write ten nouns in place of ten others."""
    hosts, guests = random.choice(nouns, (2, PLANTED), replace=False).tolist()
    host_of, pattern = dict(zip(guests, hosts, strict=True)), re.compile(rf"\b(?:{'|'.join(guests)})\b")
    halves = random.permutation(len(texts)) % 2
    changed = [
        pattern.sub(lambda guest: host_of[guest[0]], text) if half else text
        for text, half in zip(texts, halves, strict=True)
    ]
    found = {shift.word.lower() for shift in built(changed, halves[:, None], path).shifts("draw0=1").results}
    missed = [f"{host} (given {guest})" for guest, host in host_of.items() if host not in found]
    others = found - {*hosts, *guests}
    print(f"planted: {PLANTED - len(missed)} of {PLANTED} found, and {len(others)} other words; missed {missed}")


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, required=True)
@click.option("--splits", default=20, help="How many random splits of each share.")
@click.option("--plantings", default=5, help="How many times to plant ten shifts. Each takes a build.")
@click.option("--seed", default=0)
def main(paths, splits, plantings, seed):
    texts, random = read_documents(paths), np.random.default_rng(seed)
    with tempfile.TemporaryDirectory() as folder:
        draws = np.array([random.permutation(len(texts)) for _ in range(splits)]).T
        model = built(texts, draws, Path(folder, "whole.npz"))
        report_false_findings(model, len(texts), splits)
        nouns = plain_nouns(model, texts)
        for number in range(plantings):
            report_planted_shifts(nouns, texts, random, Path(folder, f"planted{number}.npz"))


if __name__ == "__main__":
    main()
