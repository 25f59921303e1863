"""Keywords and shifts find what was planted, and nothing in bursts or in a change of the whole language."""

import numpy as np
import pytest
from scipy import stats

from wordcompany import Client, Model, builder, limits
from wordcompany.differences import usage
from wordcompany.differences.company import ByDocument
from wordcompany.differences.discoveries import q_values
from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import Interrupted, interruptibly
from wordcompany.output.tabular import to_csv
from wordcompany.relations.keyness import signed_log_likelihood

DOCUMENTS, TOPICS, WORDS = 80, ["farm", "chip", "song", "ship"], 25
NEW = "era=new"


def records():
    """Each document has a burst. In the new era, "mouse" changes topic, and "radio" and "verily" come in."""
    random = np.random.default_rng(0)
    for number in range(DOCUMENTS):
        is_new, lines = number % 2, []
        for topic in random.integers(len(TOPICS), size=random.integers(30, 90)):
            line = [f"{TOPICS[topic]}{chr(97 + word)}" for word in random.integers(WORDS, size=8)]
            line += ["mouse"] * int(topic == is_new) + ["verily"] * (is_new and random.random() < 0.5)
            lines.append(" ".join(random.permutation(line)))
        lines += [f"burst{random.integers(20)}"] * (300 if number == 1 else 40)
        lines += ["radio verily"] * (is_new and number < 50)
        yield {"text": "\n".join(lines), "era": ("old", "new")[is_new], "n": number, "draw": int(random.integers(100))}


def built(folder, **options):
    options |= {"examples": "all", "keep_fields": "era,n,draw", "tagger": "none", "lemmas": "none", "phrases": "none"}
    builder.build(records(), folder / "model.npz", patterns=False, **options)
    return Model.load(folder / "model.npz")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return built(tmp_path_factory.mktemp("differences"), dimensions=8)


def words(answer):
    return [result.word for result in answer.results]


def test_keywords_are_the_planted_words_with_their_counts(model):
    answer = model.keywords(NEW)
    assert words(answer) == ["verily", "radio"]
    radio = answer.results[1]
    assert (radio.count, radio.documents, radio.against_count) == (25, 25, 0)
    assert radio.log_ratio == pytest.approx(np.log2(25 / answer.where.tokens / (0.5 / answer.against.tokens)))


def test_a_side_with_no_keywords_points_to_those_of_the_other(model):
    old = ["era=old", "n<30"]
    answer = model.keywords(old, against=NEW)
    assert answer.results == []
    assert answer.significant == model.keywords(NEW, against=old).significant > 0
    assert "Swap the selections" in answer.note


def test_sums_by_document_are_those_of_the_text(model):
    texts, table = [record["text"].split() for record in records()], model._document_counts
    counts = np.array([[text.count(model.index_to_key[row]) for row in table.rows] for text in texts])
    sizes, sides = np.array(list(map(len, texts))), np.array([np.arange(DOCUMENTS) % 3 == side for side in (1, 2)])
    assert counts[sides[0]].max() > 255
    naive = [sides @ each for each in (counts, counts**2, counts * sizes[:, None], np.sign(counts))]
    assert np.array_equal(table.sums(*sides), naive)


@pytest.mark.parametrize("where", ["draw<50", "draw<12"])
def test_bursts_fool_a_count_of_tokens_and_not_these_tests(model, where):
    sides = model._sides([where], ())
    ratios = signed_log_likelihood(model._document_counts.sums(sides.first, sides.second).counts, sides.tokens)
    assert np.count_nonzero(q_values(stats.chi2.sf(np.abs(ratios), 1)) <= 0.05) >= 10
    for ask in (model.keywords, model.shifts):
        answer = ask(where)
        assert (answer.significant, answer.results) == (0, [])
        assert "beyond chance" in answer.note
        assert ask(where, max_q=1).results


def test_q_values_are_scipys():
    p = np.append(np.random.default_rng(0).random(50) ** 4, [1, 1])
    assert q_values(p) == pytest.approx(stats.false_discovery_control(p))


def test_the_moments_of_a_distance_are_those_of_its_table_of_products():
    means = np.random.default_rng(0).standard_normal((12, 4))
    terms = (means - means.mean(axis=0)) * np.repeat([1 / 6, -1 / 6], 6)[:, None] / np.sqrt(11 / 12)
    products = terms @ terms.T * (1 - np.eye(12))
    signs = 1 - 2 * (np.arange(2**12)[:, None] >> np.arange(12) & 1)
    flipped = np.einsum("si,ij,sj->s", signs, products, signs)
    found = usage.distance((ByDocument(means[:6], np.ones(6)), ByDocument(means[6:], np.ones(6))), None)
    assert (found.deviation, found.skew) == pytest.approx((flipped.std(), stats.skew(flipped)), rel=1e-4)


def test_a_shift_is_found_and_a_change_of_the_whole_language_is_not(model, tmp_path):
    first, *others = words(model.shifts(NEW))
    assert first == "mouse"
    assert {word[:4] for word in others} <= {"farm", "chip"}  # these lose or gain "mouse", and all gain "verily"
    assert Model.load(model.file.name).shifts(NEW) == model.shifts(NEW)
    sparse = built(tmp_path, reduce="none").shifts(NEW)
    assert words(sparse)[0] == "mouse"
    assert "--reduce svd" in sparse.note


def test_too_few_documents_give_sizes_and_no_test(model):
    for ask, first in ((model.keywords, "verily"), (model.shifts, "mouse")):
        answer = ask("n=3|5|7|9", "era=old")
        assert answer.significant is None
        assert "These have 4 and 40" in answer.note
        assert (answer.results[0].word, answer.results[0].q_value) == (first, None)
    assert model.shifts("n=3", "n=4").significant is None


def test_shift_gives_each_groups_contexts_neighbours_and_content(model):
    new, old = model.shift("mouse", "era").groups
    for group, topic in ((new, "chip"), (old, "farm")):
        assert {neighbour.word[:4] for neighbour in group.neighbours} == {topic}
        assert {each.context[:4] for each in group.contexts} <= {topic, "veri"}
        assert group.count == sum(r["text"].count("mouse") for r in records() if r["era"] == group.value)
    unused = model.shift("radio", "era").groups[1]
    assert (unused.count, unused.kl_divergence, unused.neighbours) == (0, None, [])


def test_content_at_equal_size_does_not_follow_the_size_of_a_group(model):
    large, small = model.shift("songa", "n/70").groups
    assert small.kl_divergence > large.kl_divergence + 0.03
    assert small.kl_equal_size == pytest.approx(large.kl_equal_size, abs=0.06)


def test_refusals_name_their_cause(model, build, monkeypatch):
    with pytest.raises(InvalidQueryError, match="--examples all"):
        build("cats chase mice").keywords(NEW)
    monkeypatch.setattr(limits, "MAX_SHIFT_GROUPS", 10)
    with pytest.raises(InvalidQueryError, match="80 groups"):
        model.shift("mouse", "n")


def test_an_interrupted_query_leaves_nothing_half_done(model):
    fresh = Model.load(model.file.name)
    for steps in range(8):
        answers = iter([False] * steps)
        with pytest.raises(Interrupted):
            interruptibly(lambda: fresh.shifts(NEW), lambda answers=answers: next(answers, True))
    assert fresh.shifts(NEW) == model.shifts(NEW)


def test_the_service_and_the_command_give_the_same(model, serve, run):
    http = serve(model.file.name)
    with Client(str(http.base_url)) as client:
        assert client.shifts(NEW) == model.shifts(NEW)
        assert client.shift("mouse", "era") == model.shift("mouse", "era")
    for path in ("/keywords", "/shifts", "/shift"):
        parameters = http.get("/openapi.json").json()["paths"][path]["get"]["parameters"]
        assert http.get(
            path, params={each["name"]: each["example"] for each in parameters if "example" in each}
        ).is_success
    printed = run("keywords", model.file.name, "--where", NEW, "--csv").stdout
    assert printed.splitlines() == to_csv(model.keywords(NEW)).decode().splitlines()
    printed = run("shift", model.file.name, "mouse", "--by", "era", "--csv").stdout
    assert printed.splitlines() == to_csv(model.shift("mouse", "era")).decode().splitlines()
