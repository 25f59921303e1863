import random

import pytest

from wordcompany import UnknownWordError

MANUAL = """The planner picks index-only scans. An index-only scan reads no table. We like index-only scans.
They wrote user-defined functions. A user-defined function runs here. We call user-defined functions.
She lives in New York now. He left New York today. The time zone is wrong. We set the time zone.
We receive ice cream. They received the ice cream. A mouse ate the cream. The U.S. has a mouse.
"""


@pytest.fixture
def manual(build, write):
    terms = write("terms.txt", "index-only scan\nuser-defined function\nNew York\ntime zone\nice cream\n")
    text = MANUAL * 30 + "We recieve it. The creem is here. " * 2 + "Set time_zone now. We recevie it."
    return build(text, defaults=True, min_count=2, phrases=str(terms))


def refusal(query, *words):
    with pytest.raises(UnknownWordError) as caught:
        query(*words)
    return caught.value


def test_every_name_of_a_row_opens_it(manual):
    vocabulary = manual.vocabulary
    for row, key in enumerate(vocabulary.words):
        names = [key, vocabulary.names[row], key.replace(" ", "_")]
        names += [vocabulary.spelling(row), *vocabulary.merged_forms(row)] if vocabulary.is_term[row] else []
        assert {vocabulary.find(name) for name in names} == {row}, names
    assert manual.content("index only scans").word == manual.content("index-only_scans").word == "index-only scan"


@pytest.mark.parametrize(
    "typed",
    [
        "mouse?",
        "“mouse”,",
        "• mouse",
        "\uf0b7\tmouse",
        "- mouse",
        "2. mouse",
        "\ufeffmouse\u200b",
        "mo\u200buse",
        "**mice**",
    ],
)
def test_pasted_marks_do_not_hide_a_word(manual, typed):
    assert manual.content(typed).word == "mouse"


def test_marks_that_belong_to_a_word_stay(manual):
    assert manual.content("(U.S.)").word.lower() == "u.s."
    assert manual.content("ice\u200bcream!").word == "ice cream"
    assert not any(typed in manual for typed in ("mouse#", "mouse++", ".mouse", "?"))


def test_a_typo_gets_suggestions_whether_or_not_the_corpus_has_it(manual):
    assert refusal(manual.content, "receve").suggestions == ["receive"]
    assert refusal(manual.content, "recevie").suggestions[0] == "receive"
    assert manual.content("recieve").other_readings == ["receive"]


@pytest.mark.parametrize("query", ["content", "most_similar", "hypernyms"])
@pytest.mark.parametrize("phrase", ["ice creem", "ice craem"])
def test_a_mistyped_term_is_not_answered_by_its_words(manual, query, phrase):
    assert refusal(getattr(manual, query), phrase).suggestions[0] == "ice cream"


WILD = ["forest", "river", "cave", "salmon", "honey", "winter", "mountain", "valley", "berry", "trail"]
LIVES = ["city", "village", "family", "hospital", "county", "century", "capital", "harbour", "castle", "parish"]
TRADE = ["cargo", "market", "price", "tariff", "merchant", "harvest", "wagon", "profit", "factory", "warehouse"]
FRAMES = [
    (WILD, ["The bears were near the {} and the {}.", "A bear was near the {} and the {}."]),
    (LIVES, ["She was born near the {} and the {}."]),
    (TRADE, ["The goods were near the {} and the {}."]),
    (LIVES, ["It is a good {} and a good {}."]),
    (TRADE, ["The cats were near the {} and the {}.", "A cat was near the {} and the {}."]),
    (WILD, ["They voted near the {} and the {}.", "The vote was near the {} and the {}."]),
]


def test_uses_that_keep_different_company_are_two_words(build):
    chance = random.Random(0)
    passages = (
        " ".join(chance.choice(frames).format(*chance.sample(topic, 2)) for _ in range(60))
        for topic, frames in chance.choices(FRAMES, k=120)
    )
    model = build("\n\n".join(passages), defaults=True, phrases="none")
    bear = model.content("Bears")
    assert (bear.word, set(bear.forms)) == ("bear", {"bear", "bears"})
    assert {model.content(typed).word for typed in ("born", "bear (verb)", "bear_(verb)", "bear_v")} == {"bear (verb)"}
    assert model.content("bear_n").word == "bear"
    assert model.content("bear").other_readings == ["bear (verb)"]
    assert [model.content(typed).word for typed in ("goods", "good", "cats", "voted")] == [
        "goods",
        "good",
        "cat",
        "vote",
    ]
