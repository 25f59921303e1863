"""The search, against a naive matcher over a tagged text whose every token is known."""

import csv
import io
import itertools
import os
import random
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from wordcompany import Model, builder, limits
from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import Interrupted, interruptibly


class Token(NamedTuple):
    word: str
    lemma: str
    tag: str


READINGS = """
    the/the/DET The/the/DET war/war/NOUN wars/war/NOUN War/war/NOUN peace/peace/NOUN is/be/AUX was/be/AUX good/good/ADJ
    goods/goods/NOUN better/good/ADJ of/of/ADP ,/,/PUNCT saw/see/VERB saw/saw/NOUN été/été/NOUN
"""
COMMON = [Token(*each.split("/")) for each in READINGS.split()]
RARE = [Token("geese", "goose", "NOUN"), Token("goose", "goose", "NOUN"), Token("Ähre", "ähre", "NOUN")]
VALUES = {
    "word": ["war", "War", "wars?", "the|of", "g.*", ".*s", "[A-Z].*", r"\w{3}", "(?i)the", "geese", ",", ".hre", "x"],
    "lemma": ["war", "be", "good", "goose", "see|saw", "go+.*", "ähre", ".*e"],
    "tag": ["NOUN", "ADJ", "DET|ADP", "A.*", "PUNCT"],
}


@pytest.fixture(scope="module")
def sentences():
    draw = random.Random(0)
    sentences = [draw.choices(COMMON, k=draw.randint(1, 9)) for _ in range(150)]
    for token in RARE:
        draw.choice(sentences).insert(1, token)
    return sentences


@pytest.fixture(scope="module")
def path(sentences, tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    for name, some in ("b", sentences[:70]), ("a", sentences[70:]):
        rows = [[f"{n}\t{'\t'.join(token)}\t_\t_\t_\t_\t_\t_\n" for n, token in enumerate(each, 1)] for each in some]
        (folder / f"{name}.conllu").write_text("\n".join(map("".join, rows)) + "\n", encoding="utf-8")
    builder.build([folder / "b.conllu", folder / "a.conllu"], folder / "model.npz", examples="all", reduce="none")
    return folder / "model.npz"


@pytest.fixture(scope="module")
def model(path):
    return Model.load(path)


def random_condition(draw, depth=0):
    """Return a condition in CQL, and a function that tests a token."""
    if depth < 2 and draw.random() < 0.3:
        (left, first), (right, second) = random_condition(draw, depth + 1), random_condition(draw, depth + 1)
        if draw.random() < 0.5:
            return f"({left} | {right})", lambda token: first(token) or second(token)
        return f"!({left} & {right})", lambda token: not (first(token) and second(token))
    name = draw.choice(list(VALUES))
    value, sign = draw.choice(VALUES[name]), draw.choice(["=", "=", "=", "!="])
    return f'{name}{sign}"{value}"', lambda token: bool(re.fullmatch(value, getattr(token, name))) == (sign == "=")


def random_expression(draw, depth=0):
    """Return an expression in CQL, and the same as a regular expression over one letter for each kind of token."""
    if depth < 2 and draw.random() < (0.2 if depth else 1):
        texts, regexes = zip(*(random_expression(draw, depth + 1) for _ in range(draw.randint(1, 3))), strict=True)
        joint = "|" if draw.random() < (0.6 if depth else 0.1) else ""
        text, regex = f" {joint} ".join(texts), f"(?:{joint.join(regexes)})"
        if not depth:
            return text, regex
        text = f"({text})"
    else:
        condition, test = random_condition(draw) if draw.random() < 0.85 else ("", lambda _: True)
        text, regex = f"[{condition}]", f"[#{letters(filter(test, COMMON + RARE))}]"
    times = draw.choice(["", "", "", "", "?", "*", "+", "{2}", "{0,2}", "{2,}"])
    return text + times, regex + times


def letters(tokens):
    return "".join(chr(ord("a") + (COMMON + RARE).index(token)) for token in tokens)


def naive_hits(sentences, regex):
    for sentence in sentences:
        text, last_end = letters(sentence), 0
        for start in range(len(text)):
            end = next((end for end in range(len(text), start, -1) if regex.fullmatch(text, start, end)), 0)
            if end > last_end:
                last_end = end
                yield [[token.word for token in part] for part in (sentence[:start], sentence[start:end])]


def every_line(model, q, **options):
    return model.search(q, limits.MAX_RESULTS, **options).examples


def words(text):
    return re.findall(r"\w+|,", text)


def keywords(model, q):
    return {line.keyword for line in every_line(model, q)}


@pytest.mark.parametrize("places_per_use", [1e-9, 1e9], ids=["by the index", "by a scan"])
def test_random_patterns_find_what_a_naive_matcher_finds(model, sentences, monkeypatch, places_per_use):
    monkeypatch.setattr("wordcompany.search.anchors._PLACES_PER_USE", places_per_use)
    monkeypatch.setattr("wordcompany.search.anchors._USES_PER_ROW", 0)
    monkeypatch.setattr("wordcompany.search.anchors._FEW_ANCHORS", 0)
    monkeypatch.setattr("wordcompany.search.anchors._BLOCKS_AT_ONCE", 1)
    monkeypatch.setattr("wordcompany.search.finder._HITS_AT_ONCE", limits.MAX_HIT_TOKENS + 9)
    draw, with_hits = random.Random(places_per_use), 0
    for _ in range(100):
        pattern, regex = random_expression(draw)
        if re.fullmatch(regex, ""):
            with pytest.raises(InvalidQueryError, match="optional"):
                model.search(pattern)
            continue
        found = [[words(line.left), words(line.keyword)] for line in every_line(model, pattern)]
        assert found == list(naive_hits(sentences, re.compile(regex))), pattern
        with_hits += bool(found)
    assert with_hits > 40


@pytest.mark.parametrize(
    ("q", "expected"),
    [
        ("wars", "war wars War"),
        ('"WAR"', "war War"),
        ("“wars”", "wars"),
        ("be", "is was"),
        ("geese", "geese goose"),
        ("ÄHRE", "Ähre"),
        ("e\u0301te\u0301", "été"),
        ("go*", "good goods goose"),
        ("w?s", "was"),
        ("peace|geese", "peace geese goose"),
        ('[word="WAR"%c]', "war War"),
        ("[word='War'] within <s/>", "War"),
        ('("wars"|"of")', "wars of"),
        ("zebra", ""),
        ("WAS", "was"),
        ("wars (noun)", "war wars War"),
    ],
)
def test_what_a_word_matches(model, q, expected):
    assert keywords(model, q) == set(expected.split())


def test_a_phrase_is_cut_into_tokens_and_stays_within_a_sentence(model):
    assert every_line(model, "good war, the") == every_line(model, '[lemma="good"] [lemma="war"] "," the')
    assert every_line(model, "war * peace") == every_line(model, '[lemma="war"] [] [lemma="peace"]') != []
    assert model.search("saw_n").total == model.search('[word="saw" & tag="NOUN"]').total < model.search("saw").total
    assert model.search("[]{11}").total == 0


def test_the_index_says_which_places_are_uses(build, topical_text):
    model = build(topical_text(), examples="all")
    text, draw = model._text, np.random.default_rng(0)
    for row, size in zip(range(0, len(model), 9), itertools.cycle([text.length, 40, 900])):
        places = np.sort(draw.choice(text.length + 6, size, replace=False)) - 3
        text.uses(row).mark(places, is_use := np.zeros(size, np.bool_))
        assert np.array_equal(is_use, np.isin(places, text.uses(row).all()))


def test_a_contraction_is_not_its_verb(build):
    model = build("We do not know. They don't know. She does know.\n" * 9, defaults=True, examples="all", reduce="none")
    assert keywords(model, "don’t know") == {"don't know"}


def test_rare_pieces_and_odd_spaces_in_raw_text(build):
    rare = " ".join(f"w{number:x}q" + "\n" * (number % 9 == 0) for number in range(70_000))
    model = build("the cat\u00a0sat on the cat's mat.\n" * 5 + rare, examples="all", min_count=5)
    assert [model.search(q).total for q in ("cat sat", "cat's mat.", "mat the", "w1116?q")] == [5, 5, 0, 16]
    for number in range(1, 70_000, 6_993):
        assert keywords(model, f"w{number:x}q *") == {f"w{number:x}q w{number + 1:x}q"}


@pytest.mark.parametrize("sort", ["left", "keyword", "right", "file", None])
def test_sorted_pages_join_up(model, sort):
    key = {
        "left": lambda line: words(line.left.lower())[::-1],
        "keyword": lambda line: words(f"{line.keyword} {line.right}".lower()),
        "right": lambda line: words(line.right.lower()),
        "file": lambda line: [line.source.file],
        None: lambda _: [],
    }[sort]
    lines = every_line(model, "war")
    expected = sorted(lines, key=lambda line: [word.replace("é", "e").replace("ä", "a") for word in key(line)])
    pages = [model.search("war", 7, sort=sort, offset=offset) for offset in range(0, len(lines) + 7, 7)]
    assert [line for page in pages for line in page.examples] == expected
    assert {page.total for page in pages} == {len(lines)}


def test_samples_and_selections(model):
    lines, (small, large) = every_line(model, "war"), (every_line(model, "war", sample=size) for size in (5, 30))
    assert (len(small), len(large)) == (5, 30)
    assert all(line in large for line in small)
    assert large == every_line(model, "war", sample=30) != every_line(model, "war", sample=30, seed=1)
    assert every_line(model, "war", sample=10**6) == lines
    assert (model.search("war", sample=5).total, model.search("war", sample=5).count) == (5, len(lines))
    assert every_line(model, "war", where="file=a.conllu") == [line for line in lines if line.source.file[0] == "a"]


@pytest.mark.parametrize(
    ("q", "message"),
    [
        ('[lemma="war"', r"character 13, expected &, \| or \], but found the end"),
        ('[pos="N"]', "character 2, 'pos' is not an attribute"),
        ("[word=war]", "character 7, expected a value in quotation marks"),
        ('the "war', "character 5, this quotation mark is never closed"),
        ('[] [word="ab(c"]', "character 13, .* unclosed group"),
        ('[word="a)|(b"]', "character 9, .* unopened group"),
        ('[tag="NN"]', "character 7, 'NN' matches no tag: choose from ADJ"),
        ("[]{3,2}", "character 3, the most times"),
        ('[word="(.?x{50}){50}"]', "limit of 2,000 parts"),
        ("[]{99999999999}", "limit of 60 tokens"),
        ("(" * 900 + "[]", "limit of 20"),
        (" ", "nothing to search for"),
    ],
)
def test_a_bad_pattern_gets_its_position_and_cause(model, q, message):
    with pytest.raises(InvalidQueryError, match=message):
        model.search(q)


def test_costly_patterns_end(build):
    model = build("a" * 200 + "b " + "war peace " * 20_000, examples="all")
    assert model.search('[word="(a+)+"]').total == 0  # a backtracking engine would never return
    assert len(model.search('"peace" []*', 1).examples[0].keyword.split()) == limits.MAX_HIT_TOKENS
    checkpoints = iter(range(50))
    with pytest.raises(Interrupted):
        interruptibly(lambda: model.search("([]*){20} []"), lambda: next(checkpoints, None) is None)


def test_a_model_without_stored_lemmas_and_classes_takes_them_from_its_rows(model, path, tmp_path):
    with np.load(path) as stored:
        older = {name: stored[name] for name in stored.files if name not in ("text.lemmas", "text.classes")}
    np.savez(tmp_path / "older.npz", **older)
    older = Model.load(tmp_path / "older.npz")
    for q in ("wars", "be", '[tag="ADJ"] [lemma="war"]', '[tag="PUNCT"]', '"geese"'):
        assert every_line(older, q) == every_line(model, q) != []


def test_the_whole_text_is_needed(build):
    with pytest.raises(InvalidQueryError, match="--examples all"):
        build("the cat sat", examples=1).search("cat")


def test_the_command_saves_every_line(model, path, run):
    rows = list(csv.DictReader(io.StringIO(run("search", path, "*", "--all", "--csv").stdout.lstrip("\ufeff"))))
    assert [row["keyword"] for row in rows] == [line.keyword for line in every_line(model, "*")]


def test_a_terminal_shows_the_hits_in_one_column(path, run):
    arguments = ["search", path, "war", "-k", "10"]
    screen, terminal = os.openpty()
    subprocess.run([Path(sys.executable).with_name("wordcompany"), *arguments], stdout=terminal, check=True)
    with open(screen, "rb") as output, open(terminal, "wb"):
        shown = b"".join(output.readline() for _ in range(10))
    lines, piped = shown.decode().splitlines(), run(*arguments).stdout.splitlines()
    assert [re.search(r"\[.*]", line)[0] for line in lines] == [re.search(r"\[.*]", line)[0] for line in piped]
    assert len({line.index("[") for line in lines}) == 1 < len({line.index("[") for line in piped})
