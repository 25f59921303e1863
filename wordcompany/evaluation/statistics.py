"""Scores with 95% intervals, and paired tests against a baseline."""

from collections.abc import Callable, Mapping

import numpy as np
from scipy import stats

from wordcompany.declaration import Result
from wordcompany.numeric.kernel import Array

BASELINE = "frequency"
_RESAMPLES = 1_000  # the conventional number for a 95% interval


class Score(Result):
    method: str
    value: float
    low: float
    high: float
    p_value: float | None
    """The two-sided p-value of the difference from the baseline. The baseline itself has none."""


def accuracies(right: Mapping[str, Array], baseline: str = BASELINE) -> list[Score]:
    """Score each method by its share of right answers, with Wilson's interval and McNemar's exact test."""
    scores = []
    for method, is_right in right.items():
        low, high = stats.binomtest(int(is_right.sum()), len(is_right)).proportion_ci(method="wilson")
        wins, losses = int((is_right & ~right[baseline]).sum()), int((~is_right & right[baseline]).sum())
        p_value = stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1
        p_or_none = None if method == baseline else p_value
        scores.append(Score(method=method, value=is_right.mean(), low=low, high=high, p_value=p_or_none))
    return scores


def shares(counts: Mapping[str, tuple[int, int]]) -> list[Score]:
    """Score methods that choose their own items, with Wilson's interval and Fisher's test.

    `counts` holds how many items each method got right, and how many it chose.
    """
    scores = []
    for method, (right, total) in counts.items():
        low, high = stats.binomtest(right, total).proportion_ci(method="wilson")
        table = [[hits, tries - hits] for hits, tries in (counts[method], counts[BASELINE])]
        p_value = None if method == BASELINE else stats.fisher_exact(np.array(table)).pvalue
        scores.append(Score(method=method, value=right / total, low=low, high=high, p_value=p_value))
    return scores


def spearman(predicted: Array, gold: Array) -> Array:
    """Return the rank correlation along the last axis, or 0 where either side is constant."""
    a, b = (stats.rankdata(values, axis=-1) - (values.shape[-1] + 1) / 2 for values in (predicted, gold))
    return np.asarray((a * b).sum(-1) / np.sqrt((a * a).sum(-1) * (b * b).sum(-1)).clip(1e-9))


def area_under_curve(predicted: Array, gold: Array) -> Array:
    ranks = stats.rankdata(predicted, axis=-1) - (gold.shape[-1] + 1) / 2
    return np.asarray(0.5 + (ranks * gold).sum(-1) / (gold.sum(-1) * (1 - gold).sum(-1)).clip(1))


def bootstrapped(
    statistic: Callable[[Array, Array], Array], predicted: Mapping[str, Array], gold: Array, baseline: str = BASELINE
) -> list[Score]:
    """Score each method with a percentile interval and a paired bootstrap test, from the same seeded resamples."""
    random, samples = np.random.default_rng(0), {method: list[Array]() for method in predicted}
    for _ in range(_RESAMPLES // 50):
        picks = random.integers(len(gold), size=(50, len(gold)))
        for method, values in predicted.items():
            samples[method].append(statistic(values[picks], gold[picks]))
    scores = []
    for method, values in predicted.items():
        resampled = np.concatenate(samples[method])
        gains = resampled - np.concatenate(samples[baseline])
        p_value = min(2 * (min((gains <= 0).sum(), (gains >= 0).sum()) + 1) / (_RESAMPLES + 1), 1)
        low, high = np.percentile(resampled, [2.5, 97.5])
        value, p_or_none = float(statistic(values, gold)), None if method == baseline else p_value
        scores.append(Score(method=method, value=value, low=low, high=high, p_value=p_or_none))
    return scores
