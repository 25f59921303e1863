"""Freshly built dense spaces, against the formulas of docs/method.md worked out naively from the text."""

import numpy as np
import pytest
from scipy.optimize import nnls

from wordcompany.builder.reduce import embedding
from wordcompany.spaces.dense import unit

OPTIONS = {"boundary": "line", "window": 3, "weighting": "ppmi", "smoothing": 0.75, "shift": 1}


def counts_at(model, text, offset):
    """Return how often each word has each other word at some offset in its line."""
    counts = np.zeros((len(model), len(model)))
    for line in text.splitlines():
        rows = [model.key_to_index[word] for word in line.split()]
        for place, row in enumerate(rows):
            if 0 <= place + offset < len(rows):
                counts[row, rows[place + offset]] += 1
    return counts


def window_counts(model, text):
    return sum(counts_at(model, text, offset) for offset in (-3, -2, -1, 1, 2, 3))


def ppmi(counts, lift=0.0):
    smoothed = counts.sum(axis=0) ** 0.75
    ratios = counts / counts.sum(axis=1, keepdims=True) / (smoothed / smoothed.sum())
    return (np.log(ratios.clip(1e-30)) + lift).clip(0)


@pytest.mark.parametrize(("trusted_dimensions", "power"), [(300, 0.3), (20, 0.15)])
def test_svd_vectors_follow_the_documented_formula(build, topical_text, monkeypatch, trusted_dimensions, power):
    monkeypatch.setattr(embedding, "_TRUSTED_DIMENSIONS", trusted_dimensions)
    text, dimensions = topical_text(lines=150, words=10), 20
    model = build(text, reduce="svd", dimensions=dimensions, **OPTIONS)

    adjacent = np.hstack([counts_at(model, text, offset) for offset in (-2, -1, 1, 2)])
    features = np.hstack([unit(ppmi(window_counts(model, text), 0.35)), 0.45 * unit(ppmi(adjacent, 0.35))])
    frequencies = np.array([text.split().count(word) for word in model])
    say = frequencies / (frequencies + frequencies.min())  # in so small a vocabulary, the rarest word has half a say
    _, values, axes = np.linalg.svd(features * say[:, None], full_matrices=False)
    values, axes = values[:dimensions], axes[:dimensions].T
    as_words = unit(features @ axes * values ** (power - 1))
    as_contexts = unit(axes[: len(model)] * values**power)
    expected = unit(as_words + 0.35 * as_contexts)

    # An axis may point either way, so it is the cosines that must agree.
    np.testing.assert_allclose(model.dense.cosines(np.arange(len(model))), expected @ expected.T, atol=0.02)


def test_nmf_vectors_are_the_best_mixtures_of_the_listed_axes(build, topical_text):
    text = topical_text(lines=150, words=8)  # few enough words that each axis is listed whole
    model = build(text, reduce="nmf", dimensions=9, **OPTIONS)
    with np.load(model.path) as stored:
        columns, weights = stored["dense.top_contexts"], stored["dense.top_weights"]
    row_of_column = np.array([model.key_to_index[context] for context in model.contexts])
    axes = np.zeros(weights.shape)
    np.put_along_axis(axes, row_of_column[columns], weights, axis=1)

    expected = np.array([nnls(axes.T, row)[0] for row in ppmi(window_counts(model, text))])
    found = model.dense.vectors(slice(None))
    assert found.min() >= 0
    # Two axes may be nearly alike, so it is the mixtures that must agree, and not each axis's share.
    np.testing.assert_allclose(unit(found @ axes), unit(expected @ axes), atol=0.06)
