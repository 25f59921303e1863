"""Wordings that only seem to name a hypernym, and names of one concept."""

import pytest

ENGLISH = """We ate a pineapple. We ate an apple. The pine is tall. She asked for reinstatement. He made a statement.
We study biochemistry. We study chemistry. They alter the plan. We alter a table. Run ALTER TABLE now.
Then use ALTER TABLE again. A temporary table is dropped. We buy fruit and vegetables. We drink vegetable juice.
We met Stephen King there. Stephen wrote. The king rode away. The colour is red. The color is blue.
A colour is a color. We like green vegetables.
"""
GERMAN = """Der Vermieter kündigt den Mietvertrag. Der Mieter zahlt die Miete. Der Vertrag endet.
Der Arbeitsvertrag regelt die Arbeit. Die Herrschaft endet. Die Haft beginnt.
"""


@pytest.fixture
def english(build, write):
    terms = write("terms.txt", "ALTER TABLE\ntemporary table\nfruit and vegetables\nStephen King\n")
    return build(ENGLISH, defaults=True, min_count=1, phrases=terms)


def hypernyms(model, term):
    return [each.word.lower() for each in model.hypernyms(term).results]


def links(model, *terms):
    return {(edge.hyponym_term, edge.hypernym_term) for edge in model.taxonomy(list(terms)).edges}


def assert_no_query_links(model, term, head):
    assert head.lower() not in hypernyms(model, term)
    assert term.lower() not in [each.word.lower() for each in model.hyponyms(head).results]
    assert model.order_pair(term, head).is_a_probability < 0.5
    assert not links(model, term, head)


def test_no_query_takes_a_false_head(english):
    false_heads = {
        "ALTER TABLE": "table",
        "pineapple": "apple",
        "reinstatement": "statement",
        "fruit and vegetables": "vegetable",
        "Stephen King": "king",
        "colour": "color",
    }
    for term, head in false_heads.items():
        assert_no_query_links(english, term, head)
    assert (hypernyms(english, "temporary table"), hypernyms(english, "biochemistry")) == (["table"], ["chemistry"])


def test_a_german_compound_has_a_head_and_a_prefixed_word_has_none(build):
    model = build(GERMAN, defaults=True, min_count=1, language="de")
    assert_no_query_links(model, "Vermieter", "Mieter")
    assert_no_query_links(model, "Herrschaft", "Haft")
    assert hypernyms(model, "Mietvertrag") == hypernyms(model, "Arbeitsvertrag") == ["vertrag"]
    assert {each.word.lower() for each in model.hyponyms("Vertrag").results} == {"mietvertrag", "arbeitsvertrag"}
    assert links(model, "Kaufvertrag", "Vertrag", "Verkäufer", "Käufer") == {("Kaufvertrag", "Vertrag")}


def test_terms_that_the_model_lacks_have_no_false_heads(english):
    assert not links(english, "Herbs and Vegetables", "Vegetables", "fruit and green vegetables", "ALTER PLAN", "plan")
    assert not links(english, "crabapple", "apple", "Stephen Pine", "pine")
    juices = links(english, "fruit and vegetable juice", "vegetable juice", "juice")
    assert juices == {("fruit and vegetable juice", "juice"), ("vegetable juice", "juice")}
    assert hypernyms(english, "Stephen Pine") == []


def test_a_head_first_language_has_its_coordinated_terms_too(build):
    model = build("Il mange des fruits et des légumes.", defaults=True, min_count=1, language="fr")
    assert links(model, "fruits", "fruits et légumes", "fruits rouges") == {("fruits rouges", "fruits")}


def test_an_idiom_is_told_by_its_use(demo):
    assert_no_query_links(demo, "hot dog", "dog")
    assert "animal" not in hypernyms(demo, "hot dog")


def test_aliases_are_one_concept(english):
    taxonomy = english.taxonomy(["colour", "color", "flavor", "flavour", "zorbic flavour"])
    assert {each.term: each.into for each in taxonomy.merged} == {"color": "colour", "flavour": "flavor"}
    assert [(edge.hyponym_term, edge.hypernym_term) for edge in taxonomy.edges] == [("zorbic flavour", "flavor")]


def test_an_abbreviation_is_its_long_form(build):
    line = "Doctors in {0} treat heart failure (HF). HF is a heart failure in {0}.\n"
    model = build("".join(map(line.format, ["Rome", "Oslo", "Lima", "Paris", "Cairo"])), defaults=True, min_count=1)
    assert "heart failure" not in hypernyms(model, "HF")
    assert [(each.term, each.into) for each in model.taxonomy(["HF", "heart failure"]).merged] == [
        ("HF", "heart failure")
    ]
