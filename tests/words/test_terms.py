import numpy as np
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from wordcompany.builder.words.terms.abbreviations import long_form_start
from wordcompany.output.term_lists import to_solr, to_turtle
from wordcompany.queries.key_terms import KeyTerm, KeyTerms

CLINIC = """Acute myeloid leukemia is a cancer. She had acute myeloid leukemia as a child.
Patients with heart failure (HF) tire easily. Heart failure is common. Two heart failures were fatal.
The law of gravity holds here. Newton found the law of gravity. HF needs care, and the heart needs rest.
People with money live in New York City. People with dogs left New York City. It is known as home, known as work.
"""
PIECES = ["the coffee maker", "a heart failure", "leaks", "of", "Mars", "New York", "mars", "red wine", ".", ",", "\n"]


@pytest.fixture
def terms(build):
    return lambda text, **options: build(text, **{"defaults": True, "min_count": 1} | options)


def phrases(model):
    return {word: int(model.vocabulary.frequencies[row]) for row, word in enumerate(model) if " " in word}


def test_noun_phrases_that_recur_get_rows(terms):
    assert phrases(terms(CLINIC)) == {
        "heart failure": 3,
        "acute myeloid leukemia": 2,
        "myeloid leukemia": 2,
        "law of gravity": 2,
        "new york city": 2,
    }
    assert phrases(terms(CLINIC, phrases="none")) == {}


def test_french_terms_have_their_own_shape(terms):
    model = terms("Il mange une pomme de terre. Elle cuit des pommes de terre. Le chat dort.", language="fr")
    assert phrases(model) == {"pomme de terre": 2}
    assert model.index_to_key[model.vocabulary.heads[model.key_to_index["pomme de terre"]]] == "pomme"


@pytest.mark.parametrize("typed", ["Heart Failures", "heart_failure", " heart-failure ", "HEART  FAILURE"])
def test_a_term_is_found_in_any_case_or_number(terms, typed):
    answer = terms(CLINIC).get_vector(typed)
    assert answer.word == "heart failure"


def test_a_terms_own_words_are_not_its_contexts(terms):
    model = terms("My coffee maker broke.\nHer coffee maker broke.")
    assert [(each.context, each.count) for each in model.get_vector("coffee maker").contexts] == [("break", 2)]


@settings(max_examples=15)
@given(st.lists(st.sampled_from(PIECES), min_size=20, max_size=80), st.sampled_from(["auto", "none"]))
def test_words_are_the_same_with_and_without_terms(terms, pieces, lemmas):
    text = "The coffee maker leaks. My coffee maker broke. " + " ".join(pieces)
    with_terms, without = (terms(text, lemmas=lemmas, phrases=choice) for choice in ("auto", "none"))
    assert "coffee maker" in with_terms
    assert [word for word in with_terms if " " not in word] == list(without)
    for word in (word for word in without if word in without):
        # Only a build with terms counts the capitals that decide how a common word is printed.
        for ask in (type(without).get_vector, type(without).content):
            first, second = (ask(model, word).model_dump_json().lower() for model in (with_terms, without))
            assert first == second


def test_listed_terms_are_added(terms, write):
    text = "She sat next to me. We like desserts such as ice cream. Two ice creams melted. The red wine. A red wine."
    model = terms(text, phrases=write("terms.txt", "Ice_Cream\r\n\r\nnext to\n"))
    assert phrases(model) == {"ice cream": 2, "red wine": 2, "next to": 1}
    assert model.content("ice").frequency == 2
    assert [(each.x, each.y) for each in model.order_pair("dessert", "ice cream").evidence] == [
        ("ice cream", "dessert")
    ]
    assert model.settings.phrases == "terms.txt"


def test_a_list_that_matches_nothing_is_reported(terms, write):
    notes = terms(CLINIC, phrases=write("a.txt", "sea horse"), stopwords=write("b.txt", "zebra")).notes
    assert "No term of" in notes
    assert "No word of the stop list" in notes


def test_a_composed_phrase_has_no_percentile_and_is_not_its_own_context(demo):
    answer = demo.content("purple beer")
    assert (answer.composed_of, answer.percentile) == (["purple", "beer"], None)
    assert not {"purple", "beer"} & {each.context for each in answer.contexts}


def test_contributions_add_up_in_a_pruned_model(demo):
    answer = demo.content("beverage", top=10_000)
    assert sum(each.contribution for each in answer.contexts) == pytest.approx(answer.kl_divergence)
    assert sum(each.count for each in answer.contexts) == demo.vocabulary.totals[demo.key_to_index["beverage"]]


def field_notes(topic, lines=60):
    random = np.random.default_rng(0)
    people, days = ["man", "woman", "child", "teacher", "friend", "driver"], ["morning", "evening", "week", "night"]
    return "".join(
        f"The {random.choice(people)} and the {random.choice(people)} saw the {topic} in the {random.choice(days)}.\n"
        for _ in range(lines)
    )


def test_key_terms_are_special_and_boilerplate_is_not(terms):
    footers = "".join(f"Subscribe to the gazette newsletter, page {page} of 900.\n" for page in range(300))
    answer = terms(field_notes("rotor blades") + footers + CLINIC).terms(3)
    assert answer.ranked_by == "general frequencies"
    first = answer.results[0]
    assert (first.term, first.word, first.frequency) == ("rotor blades", "rotor blades", 60)
    assert first.per_million > 100 * first.reference_per_million
    assert not [each.term for each in answer.results if "gazette" in each.term or "newsletter" in each.term]


def test_key_terms_against_another_model_or_none(terms):
    both, one = terms(field_notes("rotor") + field_notes("saddle")), terms(field_notes("rotor", 900) + CLINIC)
    for reference in (one, str(one.path)):
        answer = both.terms(1, reference)
        assert (answer.ranked_by, answer.results[0].term, answer.results[0].reference_per_million) == (
            *("another model", "saddle", 0),
        )
    assert "as the reference" in both.terms(reference=both).note
    french = terms("Il mange une pomme de terre. Elle cuit des pommes de terre.", language="fr").terms(length="several")
    assert (french.ranked_by, french.results[0].word) == ("form", "pomme de terre")


def test_aliases(terms, topical_text):
    lines = topical_text().replace("t1w1 ", "colour ").replace("t2w1 ", "web-site ").splitlines()
    lines[::2] = [line.replace("colour", "color").replace("web-site", "website") for line in lines[::2]]
    text = "\n".join(lines).replace("t3w1 ", "re-form ").replace("t4w1 ", "reform ") + "\n" + CLINIC
    aliases = {each.word: each.aliases for each in terms(text).terms(10_000).results if each.aliases}
    assert {word: own for word, own in aliases.items() if " " not in word or word == "heart failure"} == {
        "heart failure": ["HF"],
        "HF": ["heart failure"],
        "colour": ["color"],
        "color": ["colour"],
        "website": ["web-site"],
        "web-site": ["website"],
    }


@pytest.mark.parametrize(
    ("short", "text", "long_form"),
    [
        ("LVEF", "a low left ventricular ejection fraction", "left ventricular ejection fraction"),
        ("ECG", "an electrocardiogram", "electrocardiogram"),
        ("HFpEF", "heart failure with preserved ejection fraction", "heart failure with preserved ejection fraction"),
        ("ICDs", "implantable cardioverter-defibrillators", "implantable cardioverter-defibrillators"),
        ("USA", "a university in Boston", None),
    ],
)
def test_long_forms(short, text, long_form):
    tokens = text.split()
    start = long_form_start(short, tokens, [token in ("a", "an", "with", "in") for token in tokens])
    assert (None if start is None else " ".join(tokens[start:])) == long_form


def test_aliases_export_with_each_formats_escapes():
    def term(name, *aliases):
        numbers = {"score": 1, "frequency": 1, "per_million": 1, "reference_per_million": 0, "kl_divergence": 0}
        return KeyTerm(term=name, word=name.lower(), aliases=list(aliases), **numbers)

    results = [term("HF", "heart failure"), term("heart failure", "HF"), term('#a, "b"', "c=>d\\"), term("lung")]
    answer = KeyTerms(results=results, total=4, ranked_by="form", language="en")
    assert to_solr(answer) == 'heart failure, HF\n\\#a\\, "b", c\\=>d\\\\\n'
    graph = rdflib.Graph().parse(data=to_turtle(answer), format="turtle")
    labels = {
        str(graph.value(concept, rdflib.SKOS.prefLabel)): str(alias) for concept, alias in graph[: rdflib.SKOS.altLabel]
    }
    assert labels == {"heart failure": "HF", '#a, "b"': "c=>d\\"}


def test_one_repeated_sentence_makes_no_long_term(terms):
    assert phrases(terms("Read the acme privacy policy page.\n" * 20)) == {}
    assert set(phrases(terms("He has acute heart failure.\n" * 20))) == {"acute heart failure", "heart failure"}


def test_a_term_keeps_an_acronym_that_has_a_twin(terms):
    model = terms("They told us about the US Navy. He left the US Navy for the US. We like the US.")
    assert model.content("us navy").word == "US Navy"
