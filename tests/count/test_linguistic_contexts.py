from importlib.util import find_spec

import pytest

from wordcompany import InputError, SettingsError


def conllu(*sentences):
    line = "{}\t{}\t{}\t{}\t_\t_\t{}\t{}\t_\t_\n"
    return "".join(
        "".join(line.format(n, *word.split("/")) for n, word in enumerate(s.split(), 1)) + "\n" for s in sentences
    )


MINISTER = conllu(
    "prime/prime/ADJ/2/amod minister/minister/NOUN/3/nsubj acknowledged/acknowledge/VERB/0/root "
    "the/the/DET/5/det question/question/NOUN/3/obj"
)
FOLDED = conllu(
    "pot/pot/NOUN/0/root of/of/ADP/3/case gold/gold/NOUN/1/nmod",
    "sailors/sailor/NOUN/0/root and/and/CCONJ/3/cc soldiers/soldier/NOUN/1/conj",
)


def contexts(model, word):
    return {each.context for each in model.get_vector(word).contexts}


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("dependency", {"prime_a", "acknowledge_v"}),
        ("dependency-labelled", {"prime_a_mod", "acknowledge_v_subj"}),
        ("dependency-joint", {"prime_a", "acknowledge_v+question_n"}),
    ],
)
def test_the_lectures_dependency_kinds(build, kind, expected):
    model = build(MINISTER + FOLDED, name="a.conllu", lemmas="auto", stopwords="auto", context_type=kind)
    assert contexts(model, "minister") == expected
    assert (contexts(model, "pot"), contexts(model, "sailor")) == ({"of_p+gold_n"}, {"and_c+soldier_n"})


def test_dependencies_need_a_parse(build):
    with pytest.raises(SettingsError, match="--annotate"):
        build("plain text", preset="lecture")


def test_a_sketch_groups_contexts_by_relation(build):
    sketch = build(MINISTER, name="a.conllu", lemmas="auto").sketch("minister")
    found = {each.relation: [context.context for context in each.contexts] for each in sketch.relations}
    assert found == {"subject of": ["acknowledge_v"], "modifiers": ["prime_a"]}


@pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="run: python -m spacy download en_core_web_sm")
@pytest.mark.parametrize("workers", [1, 2])
def test_spacy_tags_and_parses_raw_text(build, workers):
    text = "The prime minister acknowledged the question.\nBarack Obama found a pot of gold.\n"
    model = build(
        text, annotate="spacy:en_core_web_sm", lemmas="auto", preset="lecture", names="whole", workers=workers
    )
    assert contexts(model, "minister") == {"prime_a", "acknowledge_v+question_n"}
    assert "of_p+gold_n" in contexts(model, "pot")
    assert model.content("Barack Obama").word == "Barack Obama_n"


def test_spacy_finds_words_where_there_are_no_spaces(build):
    assert set(build("猫吃鱼", annotate="spacy:blank:zh").index_to_key) == {"猫", "吃", "鱼"}


def test_a_missing_spacy_model_is_named(build):
    with pytest.raises(SettingsError, match="spacy download xx_none"):
        build("some text", annotate="spacy:xx_none", workers=1)


def test_names_can_be_kept_whole(build):
    model = build("New_NNP York_NNP never_RB sleeps_VBZ", name="a.pos", names="whole")
    assert set(model.index_to_key) == {"new york_n", "never_r", "sleeps_v"}


def test_names_can_be_left_out(build):
    model = build("New_NNP York_NNP never_RB sleeps_VBZ", name="a.pos", names="drop")
    assert set(model.index_to_key) == {"never_r", "sleeps_v"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We saw wild animals, such as cats, big dogs and foxes.", {"cat", "dog", "fox"}),
        ("We saw cats, dogs and other animals.", {"cat", "dog"}),
        ("The cat is a kind of animal.", {"cat"}),
        ("We saw animals. Such as cats.", set()),
    ],
)
def test_is_a_patterns(build, text, expected):
    model = build(text, defaults=True, min_count=1)
    narrower = model.is_a.pairs.transposed().row(model.key_to_index["animal"])[0]
    assert {model.index_to_key[row] for row in narrower} == expected


def test_users_supply_their_own_patterns(build, write):
    model = build("cats zorp animals", patterns=True, pattern_file=write("mine.txt", "is-a: X zorp Y"))
    assert model.order_pair("animals", "cats", "patterns").hypernym == "animals"
    with pytest.raises(InputError, match="line 2"):
        build("a b", patterns=True, pattern_file=write("bad.txt", "# comment\nis-a: X Y"))


def test_a_language_without_patterns_builds_and_says_so(build):
    model = build("kucing adalah hewan\nanjing adalah hewan", defaults=True, min_count=1, language="id")
    assert "no patterns" in model.notes
    assert "falls back" in model.order_pair("kucing", "hewan").note
