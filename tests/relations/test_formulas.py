"""Each formula of ordering against a naive one."""

import itertools
import math
import statistics

import numpy as np
import pytest

from wordcompany.evaluation.statistics import bootstrapped
from wordcompany.relations.is_a import weights
from wordcompany.relations.is_a.pair_features import PAIR_FEATURES

WORDS = ["t0w0", "t0w9", "t0w40", "t3w1"]


def dense_row(table, row):
    columns, values = table.row(row)
    whole = np.zeros(table.width)
    whole[columns] = values
    return whole


def naive_scores(model, first, second):
    counts = np.array([dense_row(model.counts, row) for row in range(len(model))])
    total, by_context = counts.sum(), counts.sum(axis=0)

    def entropy(column):
        return -sum(p * math.log(p) for p in counts[:, column] / by_context[column] if p)

    def median_entropy(row):
        lmi = {c: n * math.log(n * total / counts[row].sum() / by_context[c]) for c, n in enumerate(counts[row]) if n}
        return statistics.median(entropy(c) for c in sorted(lmi, key=lmi.get, reverse=True)[:50])

    def clarke(a, b):
        return np.minimum(a, b).sum() / a.sum()

    one, other = model.key_to_index[first], model.key_to_index[second]
    a, b = (dense_row(model.weights, row).clip(0) for row in (one, other))
    shares = counts[one] / counts[one].sum()
    return {
        "kl": sum(p * math.log(p * total / by_context[c]) for c, p in enumerate(shares) if p),
        "self_information": -math.log(counts[one].sum() / total),
        "weeds_precision": a[b > 0].sum() / a.sum(),
        "clarke_de": clarke(a, b),
        "inv_cl": math.sqrt(clarke(a, b) * (1 - clarke(b, a))),
        "slqs": 1 - median_entropy(one) / median_entropy(other),
    }


def test_each_measure_agrees_with_its_definition(build, topical_text):
    model = build(topical_text(words=90) + topical_text(600, seed=1).replace("\n", " t0w9 t3w1\n"))
    for first, second in itertools.combinations(WORDS, 2):
        answer = model.order_pair(first, second)
        forward, backward = naive_scores(model, first, second), naive_scores(model, second, first)
        for name, score in forward.items():
            verdict = answer.measures[name]
            assert verdict.scores == pytest.approx({first: score, second: backward[name]}, abs=1e-5), name
            assert verdict.hyponym == (first if score > backward[name] else second), name


def test_without_patterns_the_word_of_many_topics_is_the_broader(build, topical_text):
    lines = topical_text().splitlines()
    text = "".join(f"{line} broad\n" if n % 12 == 0 else f"{line}\n" for n, line in enumerate(lines))
    model = build(text)
    assert model.content("broad").frequency < model.content("t0w0").frequency
    answer = model.order_pair("broad", "t0w0")
    narrow, broad = model.content("t0w0"), model.content("broad")
    direction = weights.WITHOUT_PATTERNS.direction
    odds = -direction["y.kl"] * (narrow.kl_divergence - broad.kl_divergence)
    odds -= direction["y.kl_excess"] * (narrow.kl_excess - broad.kl_excess)
    assert max(direction["y.kl"], direction["y.kl_excess"]) < 0
    assert (answer.hypernym, answer.confidence) == ("broad", pytest.approx(1 / (1 + math.exp(-odds)), abs=1e-4))


@pytest.mark.parametrize("word", ["oak", "violin", "ice cream"])
def test_votes_agree_with_a_naive_count(demo, word):
    evidence, x = demo.judge.evidence, demo.key_to_index[word]

    def shares(row):
        own = dense_row(evidence.support, row) / (evidence.support.row(row)[1].sum() + 1)
        return own * (own > 0.004)

    neighbours = [row for row in evidence.neighbours_of(x) if row >= 0]
    says = np.array([max(demo.dense.vector(x) @ demo.dense.vector(row), 0) ** 2 for row in neighbours])
    votes = sum(say * np.sqrt(shares(row)) for say, row in zip(says / says.sum(), neighbours, strict=True))
    head = demo.vocabulary.heads[x]
    ys, features = evidence.poll(x, most=20)
    expected = {
        "matches": np.log1p(dense_row(evidence.support, x)[ys] / 0.1),
        "reversed": np.log1p([dense_row(evidence.support, y)[x] / 0.1 for y in ys]),
        "neighbours": np.log1p(votes[ys] / 0.01),
        "via_head": np.log1p(np.sqrt(shares(head))[ys] / 0.01) * (head != x),
        "cosine": demo.dense.vectors(ys) @ demo.dense.vector(x),
        "head": ys == head,
    }
    assert len(set(ys)) == 20
    for name, values in expected.items():
        assert features[:, PAIR_FEATURES.index(name)] == pytest.approx(values * 1.0, abs=1e-3), name
    assert evidence.poll(x, ys[3:4])[1][0] == pytest.approx(features[3])


def test_a_bootstrap_interval_is_as_wide_as_the_normal_one():
    values = np.random.default_rng(0).normal(size=400)
    [score] = bootstrapped(lambda own, _: own.mean(-1), {"frequency": values}, values)
    assert score.high - score.low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.08)
    assert score.low < score.value < score.high
