"""Answers spell names as the text does, and each printed name opens its own row."""

import weakref

import pytest

from wordcompany import Model
from wordcompany.output.export import export


@pytest.mark.parametrize(
    "name", ["London", "English", "PhD", "Great Plains", "Chinese character", "queen", "tiger", "Mars", "cat"]
)
def test_a_word_is_printed_as_the_text_spells_it(demo, name):
    assert demo.content(name if name == "Mars" else name.lower()).word == name


def test_every_printed_name_opens_its_own_row(demo):
    vocabulary = demo.vocabulary
    assert [vocabulary.find(vocabulary.names[row]) for row in range(len(demo))] == list(range(len(demo)))


def test_neighbours_and_contexts_are_printed_alike(demo):
    assert "Berlin" in dict(demo.most_similar("vienna", topn=30))
    assert "Austria" in [each.context for each in demo.content("vienna", top=30).contexts]
    assert demo.examples("Vienna", context="Austria").count == demo.examples("vienna", context="austria").count > 0


def test_keys_stay_as_stored_and_names_find_them(demo, tmp_path):
    row = demo.key_to_index["London"]
    assert row == demo.key_to_index["london"]
    assert demo.index_to_key[row] == "london"
    assert list(demo.key_to_index) == list(demo)
    assert "cats" not in demo.key_to_index
    [entry] = demo.words("london", limit=1).words
    assert (entry.word, entry.key) == ("London", "london")
    export(demo, "word2vec-binary", tmp_path / "vectors.bin")
    assert b"\nlondon " in (tmp_path / "vectors.bin").read_bytes()


def test_a_dropped_model_lets_go_of_its_file_at_once(demo):
    model = Model.load(demo.file.name)
    model.content("London")
    vocabulary = weakref.ref(model.vocabulary)
    del model
    assert vocabulary() is None
