"""Which pairs the patterns find in a sentence, and what each match is worth."""

import numpy as np
import pytest

from wordcompany import InputError


def links(model):
    words, pairs = model.index_to_key, model.is_a.pairs
    return {(words[x].lower(), words[y].lower()) for x, y in zip(pairs.row_numbers(), pairs.indices, strict=True)}


def support(model, x, y):
    return model.is_a_support.cells(model.key_to_index[x], np.array([model.key_to_index[y]]))[0]


ENGLISH = {
    "We saw wild animals, such as cats, big dogs and foxes.": "cat animal, dog animal, fox animal",
    "We bought hammers, nails and other tools.": "hammer tool, nail tool",
    "The trout is a kind of fish.": "trout fish",
    "We saw insects. Such as ants.": "",
    "Predators such as wolves hunt deer.": "wolf predator",
    "Illnesses that were once known all over the world, including measles, are now rare.": "measles illness",
    "Other tumours seen in people with this syndrome include melanoma.": "melanoma tumour",
    "An ultrasound is a safe and painless test.": "ultrasound test",
    "The liver and spleen are enlarged.": "",
    "Laryngeal cancer is a type of head and neck cancer.": "",
    "The capital of the region is a city.": "capital city",
    "The robin (seen in Europe) is a small species of bird.": "robin bird",
    "Thackeray was a novelist and illustrator.": "thackeray novelist, thackeray illustrator",
    "She met the composer Haydn.": "haydn composer",
    "We play such games as chess.": "chess game",
    "They sell metals (e.g. copper) here.": "copper metal",
    "In Norway, apples and other fruits grow.": "apple fruit",
    "The wheel is a part of the car.": "",
    "He helps people such as farmers. Each is a person.": "farmer person",
    "Birds have suffered from the arrival of mammals such as rats.": "rat mammal",
    "Nests were lost to the spread of rodents, such as voles.": "vole rodent",
    "Owners of pets such as hamsters pay less.": "hamster pet",
    "Doctors treat diseases of the skin, such as acne.": "acne disease",
    "Farmers like gadgets such as radios.": "radio gadget",
    "Children like toys that move.": "",
    "We grow vegetables like carrots.": "carrot vegetable",
    "Reptiles like lizards are common.": "lizard reptile",
}


def test_slots_take_the_heads_of_noun_phrases(build):
    expected = {tuple(pair.split()) for pairs in ENGLISH.values() for pair in pairs.split(", ") if pair}
    assert links(build("\n".join(ENGLISH), defaults=True, min_count=1, phrases="none")) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Wir sahen große Tiere wie z.B. Hunde und kleine Katzen.", {("hund", "tier"), ("katze", "tier")}),
        ("fr", "Il mange des pommes et d'autres fruits rouges.", {("pomme", "fruit")}),
        ("fr", "Le moulin à vent est une machine ancienne.", {("moulin", "machine")}),
        (
            "es",
            "Vimos unos animales grandes, tales como el lobo ibérico y el oso.",
            {("lobo", "animal"), ("oso", "animal")},
        ),
    ],
)
def test_each_language_has_its_own_shape(build, language, text, expected):
    assert links(build(text, defaults=True, min_count=1, language=language)) == expected


@pytest.mark.parametrize("tagger", ["auto", "none"])
def test_a_frequent_noun_that_takes_no_article_keeps_its_matches(build, tagger):
    text = "Diabetes is a disease.\n" * 5 + "Children with diabetes need care.\n" * 400
    model = build(text + "Animals such as lions eat meat.", defaults=True, min_count=1, tagger=tagger, phrases="none")
    answer = model.order_pair("disease", "diabetes")
    assert (answer.hypernym, answer.evidence[0].count) == ("disease", 5)
    assert ("lion", "animal") in links(model)


def test_a_match_counts_for_the_head_and_for_each_term_that_holds_it(build, write):
    terms = write("terms.txt", "heart failure\ncongestive heart failure\nchronic condition\nlaw of gravity\n")
    text = "Congestive heart failure is a chronic condition. The law of gravity is a theory."
    narrower, broader = ("failure", "heart failure", "congestive heart failure"), ("condition", "chronic condition")
    expected = {(x, y) for x in narrower for y in broader} | {("law", "theory"), ("law of gravity", "theory")}
    model = build(text, defaults=True, min_count=1, phrases=terms)
    assert links(model) == expected
    assert support(model, "congestive heart failure", "condition") > 1.5 * support(model, "failure", "condition")


def test_terms_leave_the_coordination_of_words_alone(build, write):
    text = "We ate ice cream and apple pie, or cream and apples."
    plain, termed = (
        build(text, defaults=True, min_count=1, phrases=phrases)
        for phrases in ("none", write("terms.txt", "ice cream\napple pie\n"))
    )

    def count(model, first, second):
        return sum(m.count for m in model.coordination.matches(model.key_to_index[first], model.key_to_index[second]))

    assert count(plain, "cream", "apple") == count(termed, "cream", "apple") == count(termed, "apple", "cream") == 2
    assert count(termed, "ice cream", "apple pie") == 1


def test_a_repeated_sentence_counts_once_in_a_score_and_every_time_as_evidence(build):
    again = ["The oak is a tree.\nThe oak is a plant.\n", "It rained. The oak is a tree.\n" * 30]
    varied = "The elm is a tall tree.\nThe elm is a fine tree.\n"
    model = build(*again, varied, defaults=True, min_count=1, phrases="none")
    assert model.order_pair("oak", "tree").evidence[0].count == 31
    assert support(model, "oak", "tree") < support(model, "elm", "tree")
    assert support(model, "oak", "tree") < 2 * support(model, "oak", "plant")


def test_a_released_pattern_file_matches_however_its_words_are_split(build, write):
    mine = write("mine.txt", "determiners: the a\nfillers: 's\nis-a: Y ,|( e . g . ,? X...\nis-a: X )? is a Y\n")
    model = build("Metals, e.g. copper. The oak (a plant) is a tree.", defaults=True, min_count=1, pattern_file=mine)
    assert links(model) == {("copper", "metal"), ("oak", "tree")}


def test_a_pattern_file_says_how_reliable_each_pattern_is(build, write):
    mine = write("mine.txt", "is-a 0.9: X zorp Y\nis-a .1: X blep Y\n")
    model = build("cat zorp animal\ndog blep animal", patterns=True, pattern_file=mine)
    assert support(model, "cat", "animal") > 2 * support(model, "dog", "animal")
    with pytest.raises(InputError, match=r"line 1.*between 0 and 1"):
        build("a b", patterns=True, pattern_file=write("bad.txt", "is-a 7: X zorp Y"))


def test_the_longest_lists_and_unclosed_brackets_are_safe(build):
    lists = (
        "cats, " * 40 + "and other animals) are pets and toys and things and friends; " + "cats, dogs are pets; " * 900
    )
    assert ("cat", "animal") in links(build(") ) is a cat (" + lists + "animals such as (", defaults=True, min_count=1))
