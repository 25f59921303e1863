from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.io
import scipy.sparse

from wordcompany import InvalidQueryError, SettingsError
from wordcompany.numeric.integer_scan import scan
from wordcompany.numeric.ranking import empty_heaps, leaders
from wordcompany.output.export import export
from wordcompany.storage.members import MEMBERS

NAIVE = {
    "cosine": lambda a, b: a @ b / np.linalg.norm(a) / np.linalg.norm(b),
    "euclidean": lambda a, b: np.linalg.norm(a - b),
    "jaccard": lambda a, b: np.minimum(a, b).sum() / np.maximum(a, b).sum(),
    "lin": lambda a, b: (a + b)[a * b > 0].sum() / (a + b).sum(),
}


@pytest.mark.parametrize(("space", "measure"), [(s, m) for s in ("sparse", "nmf") for m in NAIVE] + [("svd", "cosine")])
def test_neighbours_equal_a_naive_search(build, topical_text, space, measure):
    model = build(topical_text(), reduce="none" if space == "sparse" else space)
    vectors = {word: model[word].astype(float) for word in model.index_to_key}
    scores = {word: NAIVE[measure](vectors["t1w3"], vector) for word, vector in vectors.items() if word != "t1w3"}
    answer = model.most_similar("t1w3", topn=20, measure=measure, among="all")
    expected = sorted(scores.values(), reverse=answer.order == "descending")[:20]
    assert [each.score for each in answer.neighbours] == pytest.approx(
        expected, abs=2e-3 if measure == "euclidean" else 1e-5
    )
    assert [scores[each.word] for each in answer.neighbours] == pytest.approx(expected, abs=1e-5)
    assert all(each.word.startswith("t1") for each in answer.neighbours[:3])
    closest = answer.neighbours[0]
    assert model.similarity("t1w3", closest.word, measure=measure).score == pytest.approx(closest.score, abs=1e-4)


def test_concurrent_and_batched_searches_equal_the_exact_top(demo):
    words = [demo.index_to_key[row] for row in range(500, 12000, 250) if not len(demo.candidates.overlapping([row]))]
    vectors = demo.dense.vectors(slice(None)).astype(float)
    exact = [[demo.vocabulary.names[row] for row in np.argsort(-(vectors @ demo[word]))[1:11]] for word in words]
    with ThreadPoolExecutor(8) as threads:
        concurrent = list(threads.map(lambda word: demo.most_similar(word, among="all", exact=True), words))
    assert [[each.word for each in answer.neighbours] for answer in concurrent] == exact
    assert [item.result for item in demo.most_similar_batch(words, among="all").results] == concurrent


@pytest.mark.parametrize(("queries", "width"), [(1, 3), (4, 16), (7, 50), (9, 2000)])
def test_integer_products_agree_with_numpy(queries, width):
    random = np.random.default_rng(0)
    codes, asked = random.integers(-128, 128, (20, width)), random.integers(-8128, 8129, (queries, width))
    merits, places = empty_heaps(queries, 5)
    scan(codes.astype(np.int8), np.ones(20, np.float32), np.arange(20), asked.astype(np.int16), merits, places)
    np.testing.assert_array_equal(np.sort(merits), np.sort(asked @ codes.T)[:, -5:])
    np.testing.assert_array_equal(np.take_along_axis(asked @ codes.T, places, 1), merits)


def test_a_large_sparse_search_equals_scipy(demo):
    row = demo.key_to_index["cat"]
    expected = (
        demo.weights.to_scipy(float)
        @ demo.sparse.vector(row)
        / demo.sparse.lengths.clip(1e-9)
        / demo.sparse.lengths[row]
    )
    expected[demo.candidates.overlapping([row])] = 0
    found = demo.most_similar("cat", space="sparse", among="all").neighbours
    assert [each.score for each in found] == pytest.approx(np.sort(expected)[::-1][1:11])


def test_ties_go_to_the_more_frequent_word(build):
    values = np.random.default_rng(0).integers(5, size=300)
    assert leaders(values, np.ones(300), 90).tolist() == np.argsort(-values, kind="stable")[:90].tolist()
    assert [each.word for each in build("a x\nc x\nc x\nb x").most_similar("a", topn=2).neighbours] == ["c", "b"]


def test_shared_contexts_add_up(demo):
    answer = demo.similarity("cat", "dog", top=5)
    assert sum(each.contribution for each in answer.shared_contexts) == pytest.approx(answer.sparse_score)
    assert answer.sparse_score == pytest.approx(demo.similarity("dog", "cat", space="sparse").score)
    assert demo.similarity("cat", "cats").score == pytest.approx(1)


@pytest.mark.parametrize("options", [{"measure": "lin"}, {"space": "nmf"}, {"negative": "cat"}, {"topn": 0}])
def test_what_makes_no_sense_is_refused(demo, options):
    with pytest.raises(InvalidQueryError):
        demo.most_similar("cat", **options)


def test_nmf_dimensions_list_their_contexts(build, topical_text):
    dimensions = build(topical_text(), reduce="nmf", dimensions=24).dimensions(top=4).dimensions
    topics = [{each.context[:2] for each in dimension.contexts} for dimension in dimensions]
    assert all(len(own) == 1 for own in topics)
    assert len(set.union(*topics)) == 6


def test_dimensions_scale_and_a_tiny_corpus_gets_none(build, topical_text):
    assert build(topical_text(), defaults=True).settings.dimensions == 32
    assert build(topical_text(100), defaults=True).info().spaces == ["sparse"]
    assert build("a b c", reduce="svd", dimensions=500).settings.dimensions <= 3


def test_a_rebuild_equals_a_build_at_any_number_of_workers(build, topical_text):
    first = build(topical_text(), defaults=True, workers=1)
    options = {"defaults": True, "weighting": "npmi", "dimensions": 12}
    rebuilt, direct = build(first.path, workers=1, **options), build(topical_text(), workers=3, **options)
    for name in set(direct.file.members()) - {MEMBERS["wordcompany"]}:
        np.testing.assert_array_equal(rebuilt.file.member(name), direct.file.member(name), name.name)
    with pytest.raises(SettingsError, match="--window"):
        build(first.path, defaults=True, window=2)


def read_word2vec(path, is_binary):
    """A line with the shape, then for each word its name, a space and its numbers."""
    with path.open("rb") as file:
        words, dimensions = map(int, file.readline().split())
        vectors = {}
        for _ in range(words):
            name = b"".join(iter(lambda: file.read(1), b" ")).lstrip(b"\n").decode()
            numbers = np.frombuffer(file.read(4 * dimensions), "<f4") if is_binary else file.readline().split()
            vectors[name] = np.array(numbers, np.float32).reshape(dimensions)
        assert not file.read().strip()
    return vectors


@pytest.mark.parametrize("to", ["word2vec", "word2vec-binary"])
def test_a_word2vec_export_gives_the_same_similarities(build, write, topical_text, tmp_path, to):
    text = topical_text() + "ice cream t1w1\nnew york t2w1\nnew_york t3w1\n"
    model = build(text, reduce="svd", phrases=write("terms.txt", "ice cream\nnew york"))
    [path] = export(model, to, tmp_path / "vectors")
    vectors = read_word2vec(path, is_binary=to.endswith("binary"))
    assert [model.vocabulary.find(name) for name in vectors] == list(range(len(model)))
    first, second = vectors["ice_cream"], vectors["t1w2"]
    cosine = first @ second / np.linalg.norm(first) / np.linalg.norm(second)
    assert cosine == pytest.approx(model.similarity("ice cream", "t1w2").score, abs=1e-5)


def test_matrix_market_and_tsv(build, run, tmp_path):
    model = build("=sum(a1) b c b", tokens="whitespace", weighting="count")
    run("export", model.path, "--to", "matrix-market", "-o", "m.mtx")
    np.testing.assert_array_equal(
        scipy.io.mmread(tmp_path / "m.mtx", spmatrix=False).toarray(), model.weights.to_scipy().toarray()
    )
    assert (tmp_path / "m.mtx.rows.txt").read_text().split() == model.index_to_key
    run("export", model.path, "--to", "tsv", "-o", "m.tsv")
    assert "'=sum(a1)\tb\t2\t2" in (tmp_path / "m.tsv").read_text().splitlines()
    assert "is also an input" in run("export", model.path, "--to", "tsv", "-o", model.path, status=1).stderr
