"""One suite for the local model and for the client."""

import itertools

import pytest

from wordcompany import Client, InvalidQueryError, ServiceError, UnknownWordError
from wordcompany.builder.demo import PACKED
from wordcompany.declaration import QUERIES
from wordcompany.relations.generality import ORDER_MEASURES


@pytest.fixture(scope="module")
def client(http):
    with Client(str(http.base_url), timeout=120) as client:
        yield client


@pytest.fixture(params=["demo", "client"])
def model(request):
    return request.getfixturevalue(request.param)


def words(entries):
    return [entry.word for entry in entries]


def test_the_demo_is_small_real_and_credited(model):
    info = model.info()
    assert PACKED.stat().st_size <= 25e6
    assert (info.spaces, info.settings.examples, info.settings.max_words) == (["sparse", "svd"], 1, 20_000)
    assert "ice cream" in model
    assert "Wikipedia" in info.settings.credit


def test_neighbours_and_analogies(model):
    assert "dog" in words(model.most_similar("Cats", topn=3).neighbours)
    assert "queen" in words(model.analogy("man", "king", "woman", topn=3).neighbours)
    assert model.most_similar(["king", "woman"], negative=["man"]).word == "king + woman - man"
    assert min(each.frequency for each in model.most_similar("cat", among=2000).neighbours) > 4000
    assert model["cat"] @ model["dog"] == pytest.approx(model.similarity("cat", "dog").score, abs=1e-5)


def test_content(model):
    assert model.content("beverage").kl_divergence > model.content("with").kl_divergence
    assert "alcoholic" in [each.context for each in model.content("beverage").contexts]
    phrase = model.content("black cats")
    assert (phrase.composed_of, phrase.frequency) == (["black", "cat"], None)
    assert phrase.kl_divergence > max(model.content(word).kl_divergence for word in ("black", "cat"))


def test_the_vocabulary_is_ranked_and_paged(model):
    assert {"the", "and"} <= set(words(model.words(sort="kl_divergence", order="asc", limit=10).words))
    everything = words(model.words("Cat").words)
    assert all(word.lower().startswith("cat") for word in everything)
    assert words(model.words("cat", offset=2, limit=3).words) == everything[2:5]


@pytest.mark.parametrize(("hyponym", "hypernym"), [("cat", "animal"), ("beer", "beverage"), ("oak", "tree")])
def test_ordering(model, hyponym, hypernym):
    answer = model.order_pair(hyponym, hypernym)
    assert (answer.hyponym, answer.hypernym, answer.method) == (hyponym, hypernym, "combined")
    assert min(answer.confidence, answer.is_a_probability) > 0.9
    assert (answer.evidence[0].x, answer.evidence[0].y) == (hyponym, hypernym)
    assert hypernym in words(model.hypernyms(hyponym, 5).results)
    assert hyponym in words(model.hyponyms(hypernym, 30).results)


@pytest.mark.parametrize("method", ORDER_MEASURES)
def test_swapping_changes_nothing_and_one_word_twice_is_a_tie(model, method):
    assert model.order_pair("beer", "beverage", method) == model.order_pair("beverage", "beer", method)
    assert model.order_pair("cat", "Cats", method).hypernym is None


def test_the_papers_failure_stays_visible(model):
    answer = model.order_pair("beer", "beverage", "self_information")
    assert (answer.hypernym, answer.measures["combined"].hypernym) == ("beer", "beverage")
    assert answer.confidence < 0.5


@pytest.mark.parametrize("other", ["county", "dog"])
def test_unrelated_words_and_siblings_are_not_passed_off(model, other):
    answer = model.order_pair("cat", other)
    assert max(answer.is_a_probability, answer.score) < 0.5
    assert answer.hypernym


def test_a_taxonomy(model):
    taxonomy = model.taxonomy(["eagle", "Birds", "animal", "beer", "beverage", "county", "bird", "qqqq"])
    parents = {node.word: node.parent for node in taxonomy.nodes}
    assert parents == {"eagle": "bird", "bird": "animal", "beer": "beverage"} | dict.fromkeys(
        ["animal", "beverage", "county"]
    )
    assert words(taxonomy.unknown) == ["qqqq"]


def test_a_taxonomy_has_no_cycles_at_any_threshold(model):
    terms = words(model.words(offset=300, limit=120).words)
    nodes = model.taxonomy(terms, threshold=0).nodes
    assert sorted(node.term for node in nodes) == sorted(terms)  # a cycle would have no root


def test_senses(model):
    senses = model.senses("mouse").senses
    assert sum(sense.share for sense in senses) == pytest.approx(1)
    [computing], [animal] = ([s for s in senses if word in s.neighbours] for word in ("keyboard", "rat"))
    assert computing is not animal


def test_antonyms(model):
    first = model.antonyms("hot").results[0]
    assert (first.word, first.count) == ("cold", sum(match.count for match in first.evidence))
    assert model.antonymy("happy", "unhappy").score > model.antonymy("huge", "enormous").score


def test_inference(model):
    answer = model.infer(**QUERIES["infer"].example)
    assert answer.occurrences == 3
    assert {"beer", "drink"} <= set(words(answer.neighbours))
    with pytest.raises(InvalidQueryError, match="does not occur"):
        model.infer("scrumpy", ["No such word here."])


def test_errors(model):
    with pytest.raises(UnknownWordError) as caught:
        model.content("beveragge")
    assert (caught.value.reason, caught.value.suggestions[0]) == ("never seen", "beverage")
    assert "beveragge" not in model
    with pytest.raises(InvalidQueryError, match="256"):
        model.content("x" * 257)
    with pytest.raises(InvalidQueryError, match="negative"):
        model.similarity("cat", "dog", measure="jaccard")


def test_an_unknown_word_fails_its_own_item_only(model):
    pairs = [("cat", "dog"), ("cat", "qqqq")]
    for batch in (
        model.similarity_batch(pairs),
        model.order_pair_batch(pairs),
        model.content_batch(["cat", "qqqq"]),
        model.most_similar_batch(["cat", "qqqq"]),
    ):
        assert [(bool(item.result), item.error and item.error.word) for item in batch.results] == [
            (True, None),
            (False, "qqqq"),
        ]


@pytest.mark.parametrize("name", QUERIES)
def test_the_client_has_every_query_and_the_same_answers(demo, client, name):
    arguments = QUERIES[name].validate(QUERIES[name].example).model_dump(exclude_unset=True)
    try:
        answer = getattr(client, name)(**arguments)
    except InvalidQueryError:  # the demo lacks the whole text
        for model in (client, demo):
            with pytest.raises(InvalidQueryError, match="--examples all"):
                getattr(model, name)(**arguments)
        return
    assert isinstance(answer, QUERIES[name].result_type)
    assert not hasattr(demo, name) or answer == getattr(demo, name)(**arguments)


def test_the_client_splits_batches_past_the_limit(client):
    asked = list(itertools.islice(itertools.cycle(["cat", "dog", "beer"]), 10_001))
    assert [item.result.word for item in client.content_batch(asked, top=1).results] == asked


def test_the_client_names_a_service_that_is_not_there(free_port):
    with Client(f"http://127.0.0.1:{free_port()}") as client, pytest.raises(ServiceError, match="no answer"):
        client.info()
