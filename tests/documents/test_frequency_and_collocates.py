"""Frequencies and collocates, against naive counts of the raw text."""

import csv
import io
import math
import re
from collections import Counter

import numpy as np
import pytest

from wordcompany import Model, builder, limits
from wordcompany.documents.rates import rate_intervals
from wordcompany.errors import InvalidQueryError
from wordcompany.output.tabular import to_csv

WORDS = ["war", "peace", "civil", "land", "tax", "navy", "law", "trade", "army", "debt", "gold", "coast"]
SELECTIONS = {
    (): lambda record: True,
    ("party=Whig",): lambda record: record["party"] == "Whig",
    ("year>=1805",): lambda record: record["year"] >= 1805,
}


@pytest.fixture(scope="module")
def records():
    random, odds = np.random.default_rng(0), 1 / np.arange(1, len(WORDS) + 1)

    def sentence():
        words = random.choice(WORDS, random.integers(1, 14), p=odds / odds.sum())
        return " ".join(word + "," * (random.random() < 0.2) for word in words).rstrip(",").capitalize() + "."

    def speech(year):
        text = " ".join(sentence() for _ in range(random.integers(3, 30)))
        return {"year": year, "party": ["Whig", "Tory", ""][year % 3], "text": text}

    return [*map(speech, range(1800, 1830)), {"year": 1850, "party": "Tory", "text": "Comet tail. Comet tail gold."}]


@pytest.fixture(scope="module")
def model(records, tmp_path_factory):
    folder = tmp_path_factory.mktemp("frequency")
    with (folder / "speeches.csv").open("w", newline="") as file:
        csv.writer(file).writerows([records[0], *(record.values() for record in records)])
    plain = {
        "min_count": 1,
        "lemmas": "none",
        "stopwords": "none",
        "reduce": "none",
        "patterns": False,
        "phrases": "none",
    }
    builder.build([folder / "speeches.csv"], folder / "model.npz", examples="all", keep_fields="year,party", **plain)
    return Model.load(folder / "model.npz")


def words_in(text):
    return re.findall(r"\w+", text.lower())


def spans_in(records, phrase, left, right):
    for sentence in (sentence for record in records for sentence in record["text"].lower().split(".")):
        for hit in re.finditer(rf"\b{phrase}\b", sentence):
            yield words_in(sentence[: hit.start()])[::-1][:left] + words_in(sentence[hit.end() :])[:right]


@pytest.mark.parametrize("where", SELECTIONS)
@pytest.mark.parametrize("phrase", ["war", "civil war", "comet"])
def test_groups_have_the_counts_of_the_raw_text(model, records, phrase, where):
    chosen = list(filter(SELECTIONS[where], records))
    counts = np.array([len(list(spans_in([record], phrase, 0, 0))) for record in chosen])
    sizes = np.array([len(words_in(record["text"])) for record in chosen])
    decades = np.array([record["year"] // 10 * 10 for record in chosen])
    answer = model.frequency(phrase, where=where, by="year/10")
    assert (answer.count, answer.tokens, answer.documents) == (counts.sum(), sizes.sum(), (counts > 0).sum())
    assert [group.value for group in answer.groups] == sorted(set(decades))
    for group in answer.groups:
        own, size = counts[decades == group.value], sizes[decades == group.value].sum()
        assert (group.count, group.tokens, group.documents) == (own.sum(), size, (own > 0).sum())
        assert group.all_documents == len(own)
        assert group.low <= group.per_million == pytest.approx(1e6 * own.sum() / size)
        assert group.per_million < group.high
    spread = abs(counts / counts.sum() - sizes / sizes.sum()).sum() / 2 if counts.any() else None
    assert answer.dispersion == pytest.approx(spread)


def test_a_missing_value_is_a_group_and_lone_documents_are_pointed_out(model, monkeypatch):
    by_party = model.frequency("war", by="party")
    assert ([group.value for group in by_party.groups], by_party.note) == (["Tory", "Whig", None], None)
    assert len(list(csv.DictReader(io.StringIO(to_csv(by_party).decode())))) == 3
    assert "31 of 31 groups" in model.frequency("war", by="year").note
    alone = model.frequency("war", where="year=1800")
    assert (alone.low, alone.groups[0].high, "only one" in alone.note) == (None, None, True)
    monkeypatch.setattr(limits, "MAX_GROUPS", 30)
    with pytest.raises(InvalidQueryError, match="limit of 30"):
        model.frequency("war", by="year")


@pytest.mark.parametrize(("groups", "documents"), [(1, 60), (6, 10), (30, 2), (60, 1)])
def test_intervals_cover_the_rate_of_a_bursty_word(groups, documents):
    random, rate, covered = np.random.default_rng(0), 1e-3, []
    for _ in range(300):
        sizes = random.integers(2_000, 20_000, groups * documents)
        counts = random.poisson(sizes * rate * random.exponential(size=len(sizes)))
        low, high = rate_intervals(counts, sizes, np.arange(len(sizes)) // documents)
        covered += list((low <= rate) & (rate <= high))
    assert 0.92 < np.mean(covered) < 0.995


def test_a_group_that_lacks_a_bursty_word_is_told_from_one_that_has_it():
    counts = np.array([0] * 20 + [1, 30, 0, 2, 14, 0, 9, 3, 0, 21] * 2)
    low, high = rate_intervals(counts, np.full(40, 10_000), np.arange(40) // 20)
    assert low[0] == 0 < high[0] < low[1]


@pytest.mark.parametrize("where", SELECTIONS)
@pytest.mark.parametrize(("phrase", "left", "right"), [("war", 5, 5), ("land", 1, 0), ("civil war", 0, 3)])
def test_collocates_have_the_counts_of_the_raw_text_and_open_as_lines(model, records, phrase, left, right, where):
    spans = spans_in(filter(SELECTIONS[where], records), phrase, left, right)
    asked = {"where": where, "left": left, "right": right}
    answer = model.collocates(phrase, min_count=1, **asked)
    assert {each.word: each.count for each in answer.results} == Counter(word for span in spans for word in span)
    for each in answer.results[:3]:
        lines = model.search(phrase, collocate=each.word, **asked)
        assert lines.total == each.count
        assert {line.partner.text.lower() for line in lines.examples} == {each.word}


@pytest.mark.parametrize("where", SELECTIONS)
def test_measures_follow_their_formulas(model, records, where):
    chosen = list(filter(SELECTIONS[where], records))
    spans, words = list(spans_in(chosen, "peace", 2, 2)), words_in(" ".join(record["text"] for record in chosen))
    observed, frequency = sum(span.count("civil") for span in spans), words.count("civil")
    expected, outside = frequency * sum(map(len, spans)) / len(words), frequency - observed
    g2 = 2 * (observed * math.log(observed / expected) + outside * math.log(outside / (frequency - expected)))
    formulas = {
        "logDice": 14 + math.log2(2 * observed / (len(spans) + frequency)),
        "MI": math.log2(observed / expected),
        "t": (observed - expected) / math.sqrt(observed),
        "G²": math.copysign(g2, observed - expected),
    }
    for measure, score in formulas.items():
        scores = {each.word: each.score for each in model.collocates("peace", where, 2, 2, measure).results}
        assert scores["civil"] == pytest.approx(score)
        assert list(scores.values()) == sorted(scores.values(), reverse=True)


def test_rare_pairs_and_empty_spans_give_no_collocates(model):
    assert [each.word for each in model.collocates("comet").results] == ["tail"]
    assert model.collocates("comet", measure="mi").results == []
    assert model.collocates("comet", where="party=Whig").hits == 0
    with pytest.raises(InvalidQueryError, match="left"):
        model.collocates("war", left=0, right=0)
