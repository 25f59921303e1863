"""Rival classes, and what a score may be taken for."""

import pytest

from wordcompany.relations.is_a.pair_features import PAIR_FEATURES

PEOPLE = ["We", "They", "Farmers", "Children", "Visitors", "Hunters", "Teachers", "Sailors"]
CLASSES = "".join(f"{who} saw mammals such as cats.\n{who} fed birds such as owls.\n" for who in PEOPLE)
SLIPS = "We drew birds such as cats.\nWe drew mammals such as birds.\n"
LISTS = "".join(f"{who} {verb} birds and mammals.\n" for who in PEOPLE for verb in ("study", "protect", "count"))


def listed(model, word):
    return [each.word for each in model.hypernyms(word).results]


@pytest.fixture
def zoo(build):
    return build(CLASSES + SLIPS + LISTS, defaults=True, min_count=1)


def test_a_stray_match_counts_unless_the_text_lists_the_classes_side_by_side(build, zoo):
    unlisted = build(CLASSES + SLIPS, defaults=True, min_count=1)
    assert unlisted.order_pair("cat", "bird").score > 3 * zoo.order_pair("cat", "bird").score


def test_every_query_rejects_a_rival_class(zoo):
    assert (listed(zoo, "cat"), listed(zoo, "bird")) == (["mammal"], [])
    assert [each.word for each in zoo.hyponyms("bird").results] == ["owl"]
    assert zoo.order_pair("cat", "bird").score < 0.5 < zoo.order_pair("cat", "mammal").score
    edges = zoo.taxonomy(["cat", "owl", "bird", "mammal"]).edges
    assert {edge.hyponym: edge.hypernym for edge in edges} == {"cat": "mammal", "owl": "bird"}


def test_of_two_rivals_only_the_one_with_fewer_matches_loses(zoo):
    ys, features = zoo.judge.evidence.poll(zoo.key_to_index["cat"], most=10)
    rivalry = dict(zip((zoo.index_to_key[y] for y in ys), features[:, PAIR_FEATURES.index("rival")], strict=True))
    assert rivalry["bird"] > rivalry["mammal"] == 0


@pytest.mark.parametrize(
    ("word", "own", "rival"),
    [
        ("cat", "mammal", "bird"),
        ("frog", "amphibian", "reptile"),
        ("beef", "meat", "vegetable"),
        ("Lima", "city", "country"),
        ("bird", "animal", "mammal"),
        ("whale", "mammal", "fish"),
    ],
)
def test_everyday_words_get_their_own_class(demo, word, own, rival):
    assert set(listed(demo, word)) & {own, rival} == {own}
    assert demo.order_pair(word, rival).score < 0.5


def test_birds_and_mammals_stand_side_by_side(demo):
    edges = demo.taxonomy(["animal", "bird", "eagle", "mammal", "cat"]).edges
    expected = {"bird": "animal", "mammal": "animal", "eagle": "bird", "cat": "mammal"}
    assert {edge.hyponym: edge.hypernym for edge in edges} == expected


def test_a_term_is_no_kind_of_its_modifier(build, write):
    text = "".join(f"{who} chose databases such as database roles.\n" for who in PEOPLE)
    model = build(text, defaults=True, min_count=1, phrases=write("terms.txt", "database role\n"))
    assert model.order_pair("database role", "database").evidence
    assert "database" not in listed(model, "database role")


def test_scores_are_calibrated_only_for_a_large_corpus(zoo, demo):
    small, large = zoo.hypernyms("cat"), demo.hypernyms("cat")
    assert (small.calibrated, large.calibrated, large.note) == (False, True, None)
    assert "under 300,000 words" in small.note


def test_scores_are_not_calibrated_for_text_that_seldom_defines(build):
    lines = (f"{who} walked home on day {day} and slept well.\n" for day in range(4500) for who in PEOPLE)
    answer = build(CLASSES + "".join(lines), defaults=True, min_count=1, reduce="svd", dimensions=4).hypernyms("cat")
    assert (answer.calibrated, "seldom" in answer.note) == (False, True)
