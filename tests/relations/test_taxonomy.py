"""Open questions: a word's hypernyms, and hierarchies of terms."""

import pytest
import rdflib
from rdflib.namespace import SKOS

from wordcompany.evaluation import evaluate, read_dataset
from wordcompany.relations.is_a.hierarchy import Option, choose_parents
from wordcompany.skos import to_turtle

TUTORIAL = [
    "Animals such as birds and fish need water. A bird is a kind of animal.",
    "We saw eagles, sparrows and other birds. An eagle is a bird that hunts.",
    "Fish such as trout and salmon swim upstream. The trout is a fish.",
    "Tools such as hammers and saws lay on the bench. A hammer is a tool.",
]


def parents(taxonomy):
    return {edge.hyponym_term: edge.hypernym_term for edge in taxonomy.edges}


def test_four_small_files_make_a_taxonomy(build):
    model = build(*TUTORIAL, defaults=True, min_count=1)
    taxonomy = model.taxonomy(["animal", "bird", "eagle", "sparrow", "fish", "trout", "tool", "hammer"])
    expected = {"bird": "animal", "fish": "animal", "eagle": "bird", "sparrow": "bird", "trout": "fish"}
    assert parents(taxonomy) == expected | {"hammer": "tool"}
    assert [each.word for each in model.hypernyms("trout").results] == ["fish"]


def test_one_sentence_is_enough_in_a_small_corpus(build):
    text = "Animals such as lions eat meat.\nOther tumours seen in people with this syndrome include melanoma.\n"
    model = build(text + "MRI is a safe and painless test.", defaults=True, min_count=1)
    found = {
        word: [each.word for each in model.hypernyms(word).results] for word in ("lion", "melanoma", "MRI", "meat")
    }
    assert found == {"lion": ["animal"], "melanoma": ["tumour"], "MRI": ["test"], "meat": []}


@pytest.mark.parametrize(
    ("word", "first"), [("piano", "instrument"), ("London", "city"), ("diabetes", "disease"), ("tennis", "sport")]
)
def test_the_first_answer(demo, word, first):
    answer = demo.hypernyms(word)
    assert (answer.results[0].word, answer.results[0].basis, answer.calibrated) == (first, "patterns", True)


def test_a_phrase_that_the_model_lacks_is_answered_from_its_head(demo):
    answer = demo.hypernyms("purple violins")
    assert [each.word for each in answer.results[:2]] == ["violin", "instrument"]
    assert (answer.results[0].basis, "its head" in answer.note) == ("head word", True)


def test_no_query_contradicts_another(demo):
    asked = [each.word for each in demo.words(offset=1500, limit=150).words] + ["person", "city", "animal", "group"]
    terms = [demo.hypernyms(word).word for word in asked]  # "save" opens the noun
    links = [(word, each.word, each.score) for word in terms for each in demo.hypernyms(word, threshold=0.11).results]
    links += [(each.word, "animal", each.score) for each in demo.hyponyms("animal").results]
    edges = [(edge.hyponym, edge.hypernym, edge.score) for edge in demo.taxonomy(terms).edges]
    assert min(len(links), 10 * len(edges)) > 100
    answers = demo.order_pair_batch([link[:2] for link in links + edges]).results
    for (hyponym, hypernym, score), answer in zip(links + edges, answers, strict=True):
        assert (answer.result.hyponym, answer.result.hypernym) == (hyponym, hypernym)
        assert answer.result.is_a_probability >= answer.result.score == pytest.approx(score)


def test_head_words_place_terms_that_the_corpus_lacks(demo):
    expected = {
        "Zorbic cancers": "cancer",
        "acute zorbic cancer": "Zorbic cancers",
        "zorbochemistry": "chemistry",
        "law of zorbity": "law",
        "law of gravity": "law",
    }
    taxonomy = demo.taxonomy([*expected, "cancer", "chemistry", "law", "gravity"])
    assert expected.items() <= parents(taxonomy).items()
    assert {edge.basis for edge in taxonomy.edges if edge.hyponym_term in expected} == {"head word"}


def test_the_corpus_may_overrule_a_head_word(build, write):
    text = "The guinea pig is a rodent. Rodents such as guinea pigs gnaw. We keep guinea pigs and other rodents.\n"
    text += "A pig is an animal. Breast cancer is a disease. Cancer is a disease."
    model = build(text, defaults=True, min_count=1, phrases=write("terms.txt", "guinea pig\nbreast cancer\n"))
    found = parents(model.taxonomy(["guinea pig", "pig", "rodent", "breast cancer", "cancer", "disease"]))
    assert found.items() >= {"guinea pig": "rodent", "breast cancer": "cancer", "cancer": "disease"}.items()


def test_strong_evidence_wins_over_a_nearer_parent():
    metal, alloy = 0, 1

    def parent_of_silver(support_for_alloy):
        silver = [Option(metal, 0.93, "patterns", 20), Option(alloy, 0.7, "patterns", support_for_alloy)]
        return choose_parents([[], [Option(metal, 0.9, "patterns", 5)], silver], [False] * 3, 0.05)[2].parent

    assert (parent_of_silver(1.3), parent_of_silver(10)) == (metal, alloy)


def test_a_faint_link_is_no_parent_even_if_it_is_nearer():
    animal, pet = 0, 1
    cat = [Option(animal, 0.4, "patterns"), Option(pet, 0.4, "similar words", closeness=2)]
    links = choose_parents([[Option(2, 0.1, "patterns")], [Option(animal, 0.1, "patterns")], cat], [False] * 3, 0.3)
    assert links[animal] is None  # its only option would close a cycle
    assert [(link.parent, link.is_firm(0.3)) for link in links[1:]] == [(animal, False), (animal, True)]


def test_weak_links_are_suggested_and_never_exported(demo):
    terms = ["materials", "buildings", "schools", "science", "chemistry", "wood", "museum", "library", "steel"]
    taxonomy = demo.taxonomy(terms)
    assert not parents(taxonomy).keys() & {"materials", "buildings"}
    guesses = {guess.hyponym_term: guess.hypernym_term for guess in taxonomy.suggestions}
    assert guesses
    assert {guess.hyponym for guess in taxonomy.suggestions} <= set(taxonomy.roots)
    assert {line.term: line.suggested_parent for line in taxonomy.lines() if line.suggested_parent} == guesses
    graph = rdflib.Graph().parse(data=to_turtle(taxonomy), format="turtle")
    assert len(list(graph.subject_objects(SKOS.broader))) == len(taxonomy.edges)
    assert len(demo.taxonomy(terms, threshold=0.02).edges) > len(taxonomy.edges)


def test_every_term_is_accounted_for_in_every_format(demo):
    terms = ["Glass", "Glasses", "beer", "beverage", "county", "qqqq", '"zorb" beer']
    taxonomy = demo.taxonomy(terms)
    assert [(each.term, each.into) for each in taxonomy.merged] == [("Glasses", "Glass")]
    lines = {line.term: line for line in taxonomy.lines()}
    assert sorted(lines) == sorted(terms)
    statuses = [lines[term].status for term in ("beer", "beverage", "county", "Glasses", "qqqq")]
    assert statuses == ["placed", "root", "unlinked", "merged", "unknown"]
    evidence = demo.order_pair("beer", "beverage").evidence
    assert lines["beer"].matches == sum(match.count for match in evidence if match.x == "beer")

    graph = rdflib.Graph().parse(data=to_turtle(taxonomy), format="turtle")
    assert "Glasses" in map(str, graph.objects(None, SKOS.altLabel))
    assert any("qqqq" in note for note in graph.objects(None, SKOS.editorialNote))
    scores = sorted(map(float, graph.objects(None, rdflib.URIRef("urn:wordcompany:property:score"))))
    assert scores == pytest.approx(sorted(edge.score for edge in taxonomy.edges), abs=1e-3)


def test_with_no_terms_the_key_terms_are_arranged(build):
    line = "Doctors in {0} treat heart failure (HF). Acute heart failure is a disease in {0}. We study HF in {0}.\n"
    places = ["Rome", "Oslo", "Lima", "Paris", "Cairo", "Delhi", "Tokyo", "Quito", "Sofia"]
    model = build("".join(map(line.format, places)), defaults=True, min_count=1)
    taxonomy = model.taxonomy()
    assert {node.word: node.parent for node in taxonomy.nodes}["acute heart failure"] == "heart failure"
    assert [each.term for each in taxonomy.merged] == ["HF"]


def test_other_languages_say_that_they_are_not_calibrated(build):
    answer = build("Der Hund ist ein Tier.", defaults=True, min_count=1, language="de").hypernyms("Hund")
    assert ([each.word for each in answer.results], answer.calibrated) == (["Tier"], False)
    assert "not calibrated" in answer.note


def test_discovery_sets_and_taxonomies_are_scored(demo, write):
    key = write("key.tsv", "term\thypernyms\npiano\tinstrument|device\ntennis\tcheese\nqqqq\tthing\nlondon\tcity\n")
    first, mrr, _ = evaluate(demo, read_dataset(key), errors=5)
    assert (first.covered, first.scores[0].value, mrr.scores[0].value) == (3, 0.5, 0.5)
    assert [error.words for error in first.errors] == [["tennis", "sport"]]
    tree = write("tree.csv", "term,parent\neagle,bird\nbird,animal\nzorbic bird,bird\nqqqq,animal\n")
    [report] = evaluate(demo, read_dataset(tree))
    assert {score.method: score.value for score in report.scores} == pytest.approx(
        {"combined": 6 / 7, "head word": 0.4}
    )
    tree = write("deep.csv", "term,parent\nzorbic bird,qqqq\nqqqq,bird\nzorbic cheese,bird\ncheese,zzzz\n")
    figures = evaluate(demo, read_dataset(tree))[0].figures
    assert (figures["precision"], figures["links to a true ancestor"]) == (0, 0.5)


def test_term_lists_are_scored(demo, write):
    listed = [each.term for each in demo.terms(topn=30).results] + ["qqqq", "zzzz", "xxxx", "wwww", "vvvv"]
    at_100, at_500 = evaluate(demo, read_dataset(write("terms.txt", "\n".join(listed))))
    assert (at_100.task, at_100.scores[0].value, at_500.scores[0].value) == ("terms", 0.3, 0.06)
