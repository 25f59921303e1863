import itertools
import subprocess
import sys

import numpy as np
import pytest

from wordcompany.builder.reduce.neighbours import coarse, lists
from wordcompany.builder.runtime.job import Job
from wordcompany.spaces.dense import quantise, unit

NO_TERMS = np.zeros(4001, np.int64), np.empty(0, np.int32)


def test_coarse_products_are_exact_even_where_one_dimension_holds_everything():
    vectors = np.vstack(
        [np.random.default_rng(0).standard_normal((40, 7)), np.eye(7), -np.eye(7), [1, 1, 0, 0, 0, 0, 0]]
    )
    rounded = coarse.coarsen(unit(vectors))
    found = coarse.products(rounded, np.arange(55), coarse.panels_of(rounded))[:, :55]
    whole = rounded.astype(int) - 128
    np.testing.assert_array_equal(found, whole @ whole.T)


def test_lists_are_exact_for_frequent_rows_and_nearly_so_for_the_rest(monkeypatch):
    random = np.random.default_rng(0)
    topics = random.standard_normal((60, 96))
    vectors = topics[random.integers(60, size=(2, 4000))].sum(axis=0) + 1.5 * random.standard_normal((4000, 96))
    vectors[[5, 3000]] = 0
    codes, scales = quantise(vectors)
    is_candidate = (np.arange(4000) < 1500) & (np.arange(4000) % 5 > 0)
    monkeypatch.setattr(lists, "_ALL_EXACT_ROWS", 0)
    monkeypatch.setattr(lists, "_FEWEST_EXACT_ROWS", 200)
    found = lists.list_neighbours(codes, scales, is_candidate, NO_TERMS, Job(1))
    np.testing.assert_array_equal(found, lists.list_neighbours(codes, scales, is_candidate, NO_TERMS, Job(3)))

    rows = np.flatnonzero(scales)[::5]
    cosines = (codes[rows].astype(float) @ codes.T) * scales
    cosines[range(len(rows)), rows] = -np.inf
    for own, is_allowed in zip(found, (is_candidate, scales > 0), strict=True):
        exact = np.argsort(np.where(is_allowed, -cosines, np.inf), kind="stable")[:, : own.shape[1]]
        np.testing.assert_array_equal(own[rows][rows < 200], exact[rows < 200])
        assert (own[rows, :10, None] == exact[:, None, :10]).any(axis=1).mean() >= 0.99
        assert (own[3000] == -1).all()


@pytest.mark.parametrize("among", [None, "all", 250, 40])
def test_stored_lists_change_no_answer(build, topical_text, among):
    model = build(topical_text(), reduce="svd")
    for word, count, measure in zip(
        model, itertools.cycle([1, 10, 25, 26, 50]), ["cosine", "euclidean"] * 30, strict=False
    ):
        options = {"topn": count, "among": among, "measure": measure}
        assert model.most_similar(word, **options) == model.most_similar(word, exact=True, **options)


def test_a_lookup_loads_no_kernel(build, topical_text):
    script = (
        "import sys, wordcompany; model = wordcompany.Model.load(sys.argv[1]); model.similarity('t1w1', 't1w2');"
        "print(len(model.most_similar('T1w1')), *sys.modules)"
    )
    path = build(topical_text(), reduce="svd").path
    count, *modules = subprocess.check_output([sys.executable, "-c", script, path], text=True).split()
    assert count == "10"
    assert not {"numba", "scipy"} & set(modules)


def test_a_budget_too_small_for_the_lists_changes_no_answer(build, topical_text, monkeypatch):
    listed = build(topical_text(), reduce="svd")
    monkeypatch.setattr(lists, "_SHARE_OF_BUDGET", 1e-9)
    unlisted = build(topical_text(), reduce="svd")
    assert (len(listed.dense.neighbours), len(unlisted.dense.neighbours)) == (300, 0)
    assert "will scan" in unlisted.notes
    assert unlisted.most_similar("t1w1") == listed.most_similar("t1w1")
