import math
from collections import Counter
from importlib.util import find_spec

import numpy as np
import pytest

from wordcompany.builder.count import sketches
from wordcompany.relations.grammar import GRAMMARS, find_links, roles_of
from wordcompany.text.noun_phrases import STORED_ROLE_COUNT
from wordcompany.text.string_table import pack_strings
from wordcompany.text.word_classes import WordClass

CLASSES = {"n": "NOUN", "m": "PROPN", "v": "VERB", "t": "PARTICIPLE", "x": "AUX", "a": "ADJ", "r": "ADV", "p": "ADP"}
CLASSES |= {"c": "CCONJ", "d": "DET", "o": "PRON", ".": "PUNCT"}
LINKS = ["mod", "obj", "subj", "and", "other", "prep", "term"]
PARSED = """The DET 2 det|soup NOUN 4 nsubj|is AUX 4 cop|hot ADJ 0 root
The DET 2 det|soup NOUN 6 nsubj|is AUX 6 cop|in ADP 6 case|the DET 6 det|pot NOUN 0 root"""
PARSED_TEXT = "The soup is hot.\nThe soup is in the pot.\n"


def links(language, tagged):
    forms, letters = zip(*(word.rsplit("/", 1) for word in tagged.split()), strict=True)
    classes = np.array([WordClass[CLASSES[letter]] for letter in letters], np.uint8)
    found = find_links(roles_of(pack_strings(forms), classes, language), language).tolist()
    return {f"{LINKS[relation]} {forms[head]} {forms[dependent]}" for relation, head, dependent, _ in found}


def lines(model, word):
    relations = model.sketch(word, top=100).relations
    return {(each.relation, line.context): line.count for each in relations for line in each.contexts}


def needs(model):
    return pytest.mark.skipif(not find_spec(model), reason=f"run: python -m spacy download {model}")


@pytest.mark.parametrize(
    ("language", "tagged", "expected"),
    [
        (
            "en",
            "The/d very/r old/a cat/n has/x eaten/t my/o fish/n",
            "mod old very,mod cat old,subj eaten cat,obj eaten fish",
        ),
        ("en", "A/d pot/n of/p gold/n was/x found/t by/p Al/m", "prep pot gold,obj found pot,prep found Al"),
        ("en", "cats/n ,/. dogs/n and/c birds/n", "and cats dogs,and dogs birds"),
        ("en", "a/d safe/a and/c painless/a test/n", "mod test safe,mod test painless,and safe painless"),
        ("en", "Mickey/m Mouse/m is/x famous/a", "mod Mouse Mickey,subj famous Mouse"),
        ("en", "I/o think/v cats/n purr/v", "subj purr cats"),
        ("en", "a/d new/a coffee/n maker/n", "term maker new,mod maker coffee"),
        (
            "de",
            "Den/d kleinen/a Hund/n hat/x die/d Katze/n gejagt/t",
            "mod Hund kleinen,obj gejagt Hund,subj gejagt Katze",
        ),
        ("de", "Das/d Haus/n der/d Frau/n wurde/x verkauft/t", "obj verkauft Haus"),
        (
            "fr",
            "Le/d chat/n noir/a ne/r boit/v pas/r l'/d eau/n du/p lac/n",
            "mod chat noir,subj boit chat,obj boit eau,prep eau lac",
        ),
        (
            "es",
            "El/d gran/a perro/n negro/a come/v carne/n",
            "mod perro gran,mod perro negro,subj come perro,obj come carne",
        ),
    ],
)
def test_each_language_has_its_word_order(language, tagged, expected):
    assert links(language, tagged) == set(expected.split(","))


@pytest.mark.parametrize("language", GRAMMARS)
def test_a_sentence_has_the_same_links_alone(language):
    random = np.random.default_rng(0)
    odds = np.array([0, 8, *[1] * (STORED_ROLE_COUNT - 1 - 1)]) / (STORED_ROLE_COUNT - 1 + 7)
    sentences = [
        np.append(random.choice(len(odds), random.integers(12), p=odds), 0).astype(np.uint8) for _ in range(2000)
    ]
    starts = np.cumsum([0, *map(len, sentences)]).tolist()
    alone = [
        (relation, start + head, start + dependent)
        for start, sentence in zip(starts, sentences, strict=False)
        for relation, head, dependent, _ in find_links(sentence, language).tolist()
    ]
    assert sorted(map(tuple, find_links(np.concatenate(sentences), language)[:, :3].tolist())) == sorted(alone)


def random_phrases(count):
    random = np.random.default_rng(0)
    adjectives = random.choice(["big", "old", "red", "ugly"], count, p=[0.6, 0.3, 0.09, 0.01])
    nouns = random.choice(["house", "car", "dog"], count, p=[0.7, 0.2, 0.1])
    return list(zip(adjectives.tolist(), nouns.tolist(), strict=True))


@pytest.mark.parametrize("options", [{}, {"pos": "n"}])
def test_log_dice_against_its_definition(build, options):
    phrases = random_phrases(300)
    sketch = build("".join(f"We saw the {a} {n}.\n" for a, n in phrases), patterns=True, **options).sketch("car")
    pairs, adjectives, nouns = Counter(phrases), *map(Counter, zip(*phrases, strict=True))
    expected = {a: 14 + math.log2(2 * f / (nouns[n] + adjectives[a])) for (a, n), f in pairs.items() if n == "car"}
    modifiers = next(each for each in sketch.relations if each.relation == "modifiers")
    assert {line.context: line.weight for line in modifiers.contexts} == pytest.approx(expected)
    assert [line.context for line in modifiers.contexts] == sorted(expected, key=expected.get, reverse=True)
    assert (modifiers.count, sketch.score, sketch.relations_from) == (nouns["car"], "logDice", "word classes")


def test_a_large_corpus_drops_rare_partners_and_keeps_its_scores(build, monkeypatch):
    text = "We saw the big house.\n" * 20 + "We saw the red house.\nWe saw the red car.\n"
    whole = build(text, patterns=True)
    monkeypatch.setattr(sketches, "_LARGE_CORPUS", 1)
    pruned = build(text, patterns=True)
    before, after = (next(r for r in m.sketch("house").relations if r.relation == "modifiers") for m in (whole, pruned))
    assert (len(before.contexts), after.contexts, after.count) == (2, before.contexts[:1], 21)
    assert lines(pruned, "red") == {("modifies", "house"): 1, ("modifies", "car"): 1}


def test_a_term_has_the_partners_that_lie_outside_it(build, write):
    model = build("She bought a new coffee maker with a timer.", phrases=str(write("terms.txt", "coffee maker")))
    shared = {("object of", "bought"): 1, ("with a preposition", "with+timer"): 1}
    assert lines(model, "coffee maker") == shared | {("modifiers", "new"): 1}
    assert lines(model, "maker") == shared | {("modifiers", "coffee"): 1}
    assert lines(model, "timer") == {("after a preposition", "maker+with"): 1}


def test_without_word_classes_a_sketch_has_the_words_before_and_after(build, topical_text):
    model = build(
        topical_text(200), "left middle right\n" * 30 + "left\n" * 10, tagger="none", reduce="svd", dimensions=4
    )
    sketch = model.sketch("middle")
    found = {each.relation: [(line.context, line.weight) for line in each.contexts] for each in sketch.relations}
    before = 14 + math.log2(2 * 30 / (30 + 40))
    assert found == {"word before": [("left", pytest.approx(before))], "word after": [("right", pytest.approx(14))]}
    assert sketch.relations_from == "adjacency"
    assert "commonest words" in sketch.note


@needs("en_core_web_sm")
def test_a_copula_gives_the_same_contexts_from_spacy_as_from_a_treebank(build, pairs):
    rows = ([word.split() for word in sentence.split("|")] for sentence in PARSED.splitlines())
    row = "{0}\t{1}\t{1}\t{2}\t_\t_\t{3}\t{4}\t_\t_\n"
    treebank = "\n".join("".join(row.format(n, *word) for n, word in enumerate(words, 1)) for words in rows)
    options = {"context_type": "dependency-labelled"}
    from_treebank = pairs(build(treebank, name="a.conllu", **options))
    assert pairs(build(PARSED_TEXT, annotate="spacy:en_core_web_sm", workers=1, **options)) == from_treebank
    assert ("soup_n", "hot_a_subj") in from_treebank


@needs("de_core_news_sm")
def test_spacys_german_labels_give_contexts(build, pairs):
    text = "Der kleine Hund hat die Katze gejagt.\nHunde und Katzen schlafen in dem großen Garten.\n"
    options = {"language": "de", "annotate": "spacy:de_core_news_sm", "context_type": "dependency-labelled"}
    found = {f"{word} {context}" for word, context in pairs(build(text, workers=1, **options))}
    assert found >= {"hund_n gejagt_v_subj", "katze_n gejagt_v_obj", "hund_n kleine_a_mod", "garten_n großen_a_mod"}
    assert found >= {"hunde_n und_c+katzen_n", "schlafen_v in_p+garten_n"}
