import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordcompany import UnknownWordError
from wordcompany.settings import CountSettings
from wordcompany.text.string_table import StringTable, unpack_strings
from wordcompany.text.tokeniser import tokenise


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("café " + unicodedata.normalize("NFD", "Café"), ["café"]),
        ("don't don’t", ["don't"]),
        ("a\u00a0b\u2003c—d–e“f”", list("abcdef")),
        ("nan null none", ["nan", "null", "none"]),
        ("IL-6 new_york -x-", ["il-6", "new_york", "x"]),
        ("the cat's", ["the", "cat", "'s"]),
    ],
)
def test_what_a_word_is(build, text, words):
    assert sorted(build(text).index_to_key) == sorted(words)


def test_whitespace_tokens_with_case_kept(build):
    assert set(build("C++ US us", tokens="whitespace", case="keep").index_to_key) == {"C++", "US", "us"}


def test_lemmas_do_not_merge_different_words(build):
    text = "weed wee spade spay opera opus painting paint meaning mean cats cat mice mouse Paris"
    model = build(text, lemmas="auto", tagger="none")
    assert set(model.index_to_key) == set(text.lower().split()) - {"cats", "mice"}
    assert all(model.content(word).word == word for word in model.index_to_key)


def test_other_languages_have_lemmas_and_stop_lists(build):
    model = build("die Häuser und das Haus stehen", language="de", lemmas="auto", stopwords="auto")
    assert model.content("Häuser").frequency == 2
    assert "und" not in model.contexts


def test_the_stop_list_holds_closed_classes_and_removes_contexts_only(build):
    text = "the young man of the world with a fire system"
    model = build(text, stopwords="auto")
    assert set(model.contexts) == {"young", "man", "world", "fire", "system"}
    assert "with" in model
    assert "with" not in build(text, stopwords="auto", targets="content")


@pytest.mark.parametrize(("typed", "word"), [("Sushi", "sushi"), (" DOG ", "dog"), ("cats", "cat")])
def test_queries_are_normalised_as_the_corpus_was(build, typed, word):
    assert build("sushi dog cat", lemmas="auto").content(typed).word == word


@pytest.mark.parametrize(
    ("word", "reason"),
    [("catt", "rare or absent"), ("yak", "rare or absent"), ("the", "stop word"), ("alone", "no contexts")],
)
def test_a_word_without_a_row_has_a_reason(build, word, reason):
    model = build("the cat dog\nthe cat dog yak\nalone\nalone", min_count=2, stopwords="auto", targets="content")
    with pytest.raises(UnknownWordError) as caught:
        model.most_similar(word)
    assert caught.value.reason == reason
    assert caught.value.suggestions == (["cat"] if word == "catt" else [])


@given(st.text(), st.sampled_from(["words", "whitespace"]))
def test_the_tokeniser_loses_no_letter_and_invents_nothing(text, mode):
    ids, types, *_ = tokenise(text.encode(), CountSettings(tokens=mode))
    spellings = unpack_strings(types)
    tokens = [spellings[token] for token in ids]
    assert all(token in text for token in tokens)
    assert [c for c in "".join(tokens) if c.isalpha() and c != "ʼ"] == [c for c in text if c.isalpha() and c != "ʼ"]


@given(st.lists(st.text("abé", min_size=1, max_size=20)))
def test_the_string_table_numbers_like_a_dictionary(strings):
    numbers = {}
    assert StringTable().add_strings(strings).tolist() == [numbers.setdefault(each, len(numbers)) for each in strings]
