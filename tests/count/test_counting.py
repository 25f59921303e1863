import itertools
import math
from collections import Counter

import numpy as np
import pytest
import scipy.sparse
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st

from wordcompany.builder.count import windows
from wordcompany.builder.count.content import score_content
from wordcompany.builder.read import blocks
from wordcompany.builder.runtime import block_table as table
from wordcompany.builder.runtime.job import Job
from wordcompany.numeric.divergence import chance_divergence
from wordcompany.numeric.sparse_rows import SparseRows
from wordcompany.storage.members.matrix import WORD_TOTALS
from wordcompany.text import files as text_files

STOPS = {"s", "t"}
lines = st.lists(st.lists(st.sampled_from("abcdest"), min_size=1, max_size=6), min_size=1, max_size=3)
files = st.lists(st.lists(st.lists(lines, min_size=1, max_size=2), min_size=1, max_size=2), min_size=1, max_size=2)


def spelled(paragraphs):
    return "\n\n".join("\n".join(" ".join(" ".join(s) + "!" for s in line) for line in p) for p in paragraphs)


def naive_counts(corpus, window, boundary, gaps):
    units = corpus
    for _ in range(["file", "paragraph", "line", "sentence"].index(boundary)):
        units = [part for unit in units for part in unit]
    counts = Counter()
    for words in units:
        while isinstance(words[0], list):
            words = [word for part in words for word in part]
        for at, target in enumerate(words):
            for side in (words[:at][::-1], words[at + 1 :]):
                placed = [word for word in side if gaps == "keep" or word not in STOPS]
                counts.update((target, word) for word in placed[:window] if word not in STOPS)
    return counts


@settings(max_examples=150)
@given(
    files, st.integers(1, 7), st.sampled_from(["sentence", "line", "paragraph", "file"]),
    st.sampled_from(["close", "keep"]), st.integers(1, 40), st.integers(3, 200), st.integers(1, 3),
)  # fmt: skip
def test_counts_equal_a_naive_count(build, write, pairs, corpus, window, boundary, gaps, chunk, segment, workers):
    corpus = [*corpus, [[[["a", "b"]]]]]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_files, "_READ_BYTES", chunk)
        patch.setattr(blocks, "BLOCK_BYTES", chunk)
        patch.setattr(windows, "_LONGEST_SEGMENT", segment)
        patch.setattr(table, "_BLOCK_CELLS", 5 * segment)
        options = {"window": window, "boundary": boundary, "gaps": gaps, "workers": workers}
        model = build(*map(spelled, corpus), stopwords=write("stops.txt", "s\nt"), **options)
    assert pairs(model) == naive_counts(corpus, window, boundary, gaps)


@settings(max_examples=60)
@given(lines, st.integers(1, 4), st.sampled_from(["close", "keep"]), st.integers(1, 3))
def test_a_term_has_the_contexts_around_it(build, write, pairs, sentences, window, gaps, workers):
    terms = ["a b", "a b c", "s a", "b t", "a s b", "a a"]
    sentences = [*sentences, list("dabcsabtasbaaad")]
    options = {"stopwords": write("stops.txt", "s\nt"), "window": window, "gaps": gaps, "workers": workers}
    text = "\n".join(map(" ".join, sentences))
    model = build(text, phrases=write("terms.txt", "\n".join(terms)), tagger="none", **options)
    expected = naive_counts([[[[words] for words in sentences]]], window, "line", gaps)
    for words, term in itertools.product(sentences, terms):
        length = len(term.split())
        for at in (at for at in range(len(words)) if words[at : at + length] == term.split()):
            for side in (words[:at][::-1], words[at + length :]):
                placed = [word for word in side if gaps == "keep" or word not in STOPS]
                expected.update((term, word) for word in placed[:window] if word not in STOPS)
    assert pairs(model) == expected


def test_terms_move_no_word(build, write, topical_text):
    alone = build(topical_text(), reduce="svd")
    beside = build(topical_text(), reduce="svd", phrases=write("terms.txt", "t1w0 t1w1\nt2w0 t2w0\nt3w1 t3w0"))
    rows = [beside.key_to_index[word] for word in alone]
    assert beside.vocabulary.is_term[: max(rows)].any()
    np.testing.assert_array_equal(beside.weights.to_scipy()[rows].toarray(), alone.weights.to_scipy().toarray())
    np.testing.assert_array_equal(beside.kl_excess[rows], alone.kl_excess)
    np.testing.assert_array_equal(beside.dense.codes[rows], alone.dense.codes)


def test_a_window_crosses_no_line_and_no_file(build, pairs):
    assert ("b", "c") not in pairs(build("a b\nc d"))
    assert ("b", "c") not in pairs(build("a b", "c d", boundary="file"))


def test_each_occurrence_counts(build, pairs):
    counts = pairs(build("a b c b a", window=1))
    assert counts["a", "b"] == counts["b", "a"] == 2


def test_one_long_line_is_counted_in_full_past_float32(build, pairs):
    repeats, window = 1_800_000, 11
    counts = pairs(build("ab cd " * repeats, window=window))
    assert counts["ab", "cd"] == sum(2 * repeats - gap for gap in range(1, window + 1, 2)) > 2**24


def test_totals_past_int32_are_exact():
    rows = SparseRows(np.array([0, 2, 3]), np.array([0, 1, 1], np.uint16), np.full(3, 2**32 - 1, np.uint32), 2)
    parts = [table.Table.of(rows, [0, 2])] * 2
    scores = score_content(table.add_tables(parts, np.uint64, Job()), Job())
    assert scores[WORD_TOTALS].tolist() == [2**34 - 4, 2**33 - 2]


def test_the_lectures_worked_example(build, write):
    text = (
        "The major difference between a thing that might go wrong and a thing that cannot possibly go wrong is that "
        "when a thing that cannot possibly go wrong goes wrong it usually turns out to be impossible to get at or "
        "repair."
    )
    stops = write("stops.txt", "the between a that might and cannot is when it out to be at or")
    model = build(text, stopwords=stops, window=2, gaps="keep", marginals="tokens", log_base=10)
    weights = {each.context: round(each.weight, 2) for each in model.get_vector("wrong").contexts}
    assert weights == {"go": 0.7, "goes": 1.0, "possibly": 0.7, "usually": 0.7, "wrong": 0.4}


@pytest.mark.parametrize("weighting", ["binary", "count", "ratio", "pmi", "ppmi", "npmi", "lmi"])
def test_weights_follow_their_definitions(build, topical_text, weighting):
    model = build(topical_text(200) + "t0w0 t1w0\n", weighting=weighting, smoothing=0.6, shift=2, log_base=2)
    n = model.counts.to_scipy(float).toarray()
    seen, rows, columns = n > 0, n.sum(1, keepdims=True), n.sum(0)
    with np.errstate(all="ignore"):
        ratio = n * n.sum() / rows / columns
        pmi = np.log2(n / rows / (columns**0.6 / (columns**0.6).sum())) - 1
        npmi = np.log(ratio) / -np.log(n / n.sum())
        expected = {
            "binary": seen,
            "count": n,
            "ratio": ratio,
            "pmi": pmi,
            "ppmi": pmi.clip(0),
            "npmi": npmi,
            "lmi": n * pmi,
        }
    stored = scipy.sparse.load_npz(model.path).toarray()
    np.testing.assert_allclose(stored, np.where(seen, expected[weighting], 0), rtol=1e-4, atol=1e-4)


def test_content_scores_agree_with_scipy_and_survive_pruning(build, topical_text):
    model = build(topical_text(300))
    n = model.counts.to_scipy(float).toarray()
    np.testing.assert_allclose(model.kl_divergence, [scipy.stats.entropy(row, n.sum(0)) for row in n])
    np.testing.assert_allclose(model.self_information, -np.log(n.sum(1) / n.sum()))
    np.testing.assert_allclose(model.context_entropies, scipy.stats.entropy(n), atol=1e-9)
    content = model.content("t1w1", top=1000)
    assert math.isclose(sum(each.contribution for each in content.contexts), content.kl_divergence)
    assert content.percentile == np.mean(model.kl_divergence < content.kl_divergence)
    assert content.specificity == np.mean(model.kl_excess < content.kl_excess)
    assert content.total == len(content.contexts)
    pruned = build(topical_text(300), min_pair_count=3)
    assert pruned.counts.data.min() == 3
    np.testing.assert_array_equal(build(pruned.path, defaults=True, weighting="lmi").kl_divergence, model.kl_divergence)


@pytest.mark.parametrize("size", [1, 7, 300, 20_000])
def test_expected_divergence_matches_simulation(size):
    probabilities = 1 / np.arange(1, 200) / (1 / np.arange(1, 200)).sum()
    samples = np.random.default_rng(0).multinomial(size, probabilities, 4000)
    simulated = scipy.stats.entropy(samples, probabilities, axis=1).mean()
    assert chance_divergence(size, probabilities)(size) == pytest.approx(simulated, rel=0.02)


def test_top_contexts_and_rows_go_by_frequency(build):
    model = build("c a b a c a d", contexts=2, max_words=3)
    assert (model.index_to_key, model.contexts) == (["a", "c", "b"], ["a", "c"])
