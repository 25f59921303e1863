import pickle

import numpy as np
import pytest

from wordcompany import SettingsError, UnknownWordError
from wordcompany.builder.read.corpus import gather
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.words.readings import choose_classifier
from wordcompany.settings import Settings
from wordcompany.text.string_table import unpack_strings
from wordcompany.text.tokeniser import tokenise

PLANETS = """We sent a probe to Mars last year. The orbit of Mars is long. Mars has two moons.
Scratches mar the surface. Rain marred the day. The Cold War was long. A cold wind blew in the war.
Many people live with AIDS in the US today. They sent us food aid. AIDS is a disease.
We met in London. London is large.
The Water Of Life
Water is wet. We drink water.
"""


@pytest.fixture
def words(build):
    return lambda text, **options: build(text, defaults=True, min_count=1, **options)


def frequencies(model, *rows):
    return [int(model.vocabulary.frequencies[model.key_to_index[row]]) for row in rows]


def test_the_lemma_follows_the_class(words):
    model = words("The leaves fall from the tree. The leaves are green. He leaves the house. The skies are blue.")
    assert frequencies(model, "leaf", "leave", "sky") == [2, 1, 1]
    answer = model.content("leaves")
    assert (answer.word, answer.other_readings) == ("leaf", ["leave"])
    assert model.content("leaf").other_readings == []


@pytest.mark.parametrize(
    ("text", "form", "lemma"),
    [
        ("Children catch measles easily.", "measles", "measles"),
        ("She was thinking about food.", "thinking", "think"),
        ("They were playing outside.", "playing", "play"),
        ("We bought two DVDs there.", "DVDs", "dvd"),
        ("It ended in the 1990s somehow.", "1990s", "1990s"),
        ("The train goes to Wales today.", "Wales", "wales"),
    ],
)
def test_lemmas_that_the_dictionary_gets_wrong(words, text, form, lemma):
    assert words(text).content(form).word.lower() == lemma


def test_only_a_name_with_a_twin_that_stands_alone_keeps_its_capitals(words):
    model = words(PLANETS)
    assert {word for word in model if word != word.lower()} == {"Mars", "AIDS", "US"}
    assert frequencies(model, "Mars", "mar", "AIDS", "aid", "war", "water", "london") == [3, 2, 2, 1, 2, 3, 2]
    assert [model.content(typed).word for typed in ("Mars", "MARS", "US", "us", "London")] == [
        *("Mars", "Mars", "US", "we", "London")
    ]
    assert model.content("Mars").other_readings == ["mar"]
    assert "Mars" in [entry.word for entry in model.words("mar").words]


def test_german_nouns_part_from_their_twins(words):
    model = words("Die Ehe hielt lange. Er ging, ehe sie kam. Die Schulen haben eine Schule gebaut.", language="de")
    assert frequencies(model, "Ehe", "ehe", "schule") == [1, 1, 2]


def test_a_capitalised_list_goes_by_its_company(words):
    model = words("I ate an apple and a pear. He works for Apple now. She left Apple for Google and then Intel.")
    found = [model.vocabulary.find_all(terms) for terms in (["Apple", "Pear"], ["Apple", "Intel"], ["Apple", "pear"])]
    assert [model.index_to_key[rows[0]] for rows in found] == ["apple", "Apple", "Apple"]


def test_with_case_kept_an_opening_capital_is_none(words):
    model = words("Cats chase mice. A cat sleeps. The cats like Paris.\nTHE DOGS AND THE CATS SLEEP.", case="keep")
    assert frequencies(model, "cat", "Paris") == [4, 1]
    assert not {"the", "THE", "The", "AND"} & set(model.contexts)


def test_rows_by_part_of_speech(words):
    text = "The fly is on the wall. Birds can fly south. We will fly home."
    tagged = words(text, annotate="builtin")
    assert frequencies(tagged, "fly_n", "fly_v") == [1, 2]
    assert (tagged.content("fly").word, tagged.content("fly").other_readings) == ("fly_v", ["fly_n"])
    assert "fly_n" in words(text, preset="paper").key_to_index
    assert "fly" not in words(text, pos="n")
    with pytest.raises(UnknownWordError) as caught:
        tagged.content("birdd")
    assert caught.value.suggestions == ["bird_n"]


def test_a_language_without_a_tagger_builds_without_classes(words):
    model = words("I gatti mangiano. Il gatto dorme.", language="it")
    assert frequencies(model, "gatto") == [2]
    assert not model.vocabulary.classes.any()
    with pytest.raises(SettingsError, match="no tagger for 'it'"):
        words("Il gatto dorme.", language="it", annotate="builtin")


@pytest.mark.parametrize(
    ("typed", "reason", "suggestions"),
    [
        ("os.path", "not a term", ["os", "path"]),
        ("two paths", "not a term", ["two", "path"]),
        ("C++", "not a term", []),
        ("two zebras", "never seen", []),
        ("pathh", "never seen", ["path"]),
        ("bath", "never seen", []),
    ],
)
def test_never_seen_is_said_only_when_true(words, typed, reason, suggestions):
    with pytest.raises(UnknownWordError) as caught:
        words("Call os.path to join two names in C++ code.").get_vector(typed)
    assert (caught.value.reason, caught.value.suggestions) == (reason, suggestions)


def test_readings_do_not_depend_on_where_chunks_end():
    def read(pieces):
        chunks = [lambda piece=piece: tokenise(piece.encode(), Settings()) for piece in pieces]
        corpus = gather(chunks, pickle.loads(pickle.dumps(choose_classifier(Settings()))), Job())
        ids, spellings = np.concatenate([part.load().ids for part in corpus.parts]), unpack_strings(corpus.types)
        np.testing.assert_array_equal(np.bincount(ids, minlength=len(spellings)), corpus.frequencies)
        return [(spellings[each], corpus.readings[each]) for each in ids]

    tokens = [token + " " for token in PLANETS.split(" ")]
    for size in (1, 3, 7):
        assert read("".join(tokens[at : at + size]) for at in range(0, len(tokens), size)) == read([PLANETS])


def test_a_form_that_is_nearly_always_inflected_has_no_row_of_its_own(words):
    model = words("The children play outside.\n" * 200 + "We saw the childrens books.")
    assert model.content("children").word == "child"


def test_only_of_joins_the_parts_of_a_name(words):
    model = words("We flew to Turkey in May. They may eat turkey. He works at the Bank of England, by a bank.")
    assert {word for word in model if word != word.lower()} == {"Turkey", "May"}


def test_a_query_may_carry_a_clitic(words):
    assert words("Il boit l'eau du lac.", language="fr").content("L’eau").word == "eau"


def test_a_word_takes_no_lemma_of_another_class(build):
    text = "The salt holds Na and water. He studied the Am isotope. Children want to be happy, and I am glad.\n" * 20
    model = build(text, defaults=True, preset="paper")
    assert [model.content(word).word for word in ("Na_n", "Am_n", "children")] == ["Na_n", "Am_n", "child_n"]
    assert not {"to_n", "be_n"} & set(model)
