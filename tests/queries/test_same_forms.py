"""What two models say of a word is held against counts of the raw text, although their rows differ."""

import csv
import io
import math
import random
import re
from collections import Counter

import numpy as np
import pytest

from wordcompany import InvalidQueryError, Model, ModelSet, builder
from wordcompany.app.commands.display import show
from wordcompany.output.tabular import to_csv
from wordcompany.storage.members import words as stored
from wordcompany.storage.model_file import ModelFile
from wordcompany.storage.vocabulary import fingerprint

FRAMES = ["We saw the {} near the river.", "They spoke of the {} again.", "The old {} pleased the farmers."]
USES = {
    "before": {"receipt": 40, "receipts": 60, "survivor": 25, "technology": 2, "blorvex": 3, "middle": 9, "east": 9},
    "after": {"receipts": 130, "survivors": 15, "survivor": 9, "technology": 40, "blorvex": 30, "Middle East": 30},
}
# Only the first corpus has a common noun beside the name.
CONGRESS = {
    "before": "I ask Congress for money.\n" * 80 + "They held a congress of nations.\n" * 8,
    "after": "I ask Congress for money.\n" * 50,
}


def corpus(name):
    chance = random.Random(name)
    lines = [chance.choice(FRAMES).format(form) for form, count in USES[name].items() for _ in range(count)]
    chance.shuffle(lines)
    return "\n".join(lines) + "\n" + CONGRESS[name]


def raw_count(name, forms):
    text = corpus(name)
    tokens = Counter(re.findall(r"\w+", text))
    return sum(len(re.findall(rf"\b{form}\b", text.lower())) if " " in form else tokens[form] for form in forms)


def without_form_counts(model):
    """Return the model without the counts of forms, which earlier releases and the demo lack."""
    members = (member for member in model.file.members() if not member.name.startswith(("rowless.", "written.")))
    return Model(ModelFile({member.name: model.file.member(member) for member in members}, "older"))


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")
    for name in USES:
        (folder / f"{name}.txt").write_text(corpus(name), encoding="utf-8")
        builder.build([folder / f"{name}.txt"], folder / f"{name}.npz", reduce="none", patterns=False)
    return ModelSet({name: Model.load(folder / f"{name}.npz") for name in USES})


@pytest.fixture(scope="module")
def older(models):
    return ModelSet({name: without_form_counts(model) for name, model in models.by_name.items()})


def test_every_frequency_is_that_of_the_raw_text(models):
    assert "Congress" in models["before"].index_to_key
    assert "Congress" not in models["after"].index_to_key
    for word in {word for model in models.by_name.values() for word in model.index_to_key}:
        answer = models.compare(word)
        for usage in answer.usages:
            count = raw_count(usage.model, answer.forms)
            assert usage.frequency in (None, count), word
            assert (usage.frequency_at_least or 0) <= count <= (usage.frequency_at_most or math.inf), word
    listed = models.differences(min_frequency=20).words
    assert len(listed) > 5
    for each in listed:
        assert [each.frequency1, each.frequency2] == [raw_count(name, each.forms) for name in USES]


@pytest.mark.parametrize(("word", "counts"), [("congress", [88, 50]), ("survivor", [25, 24]), ("receipt", [100, 130])])
def test_a_word_has_its_true_counts_however_the_rows_fall(models, older, word, counts):
    sizes = [len(re.findall(r"\w+", corpus(name))) for name in USES]
    for answer in [models.compare(word)] if word == "congress" else [models.compare(word), older.compare(word)]:
        assert [usage.frequency for usage in answer.usages] == counts
        assert 2**answer.log_ratio == pytest.approx(counts[0] / sizes[0] / (counts[1] / sizes[1]))
        assert not answer.is_bound


def test_without_counts_of_forms_a_hidden_plural_makes_a_count_a_range(older):
    before, after = older.compare("congress").usages  # the second corpus might have "congresses" up to four times
    assert (before.frequency, after.frequency, after.frequency_at_least, after.frequency_at_most) == (88, None, 50, 54)


def test_a_context_that_only_one_model_splits_tells_nothing(models):
    assert "congress" not in [each.context for usage in models.compare("money").usages for each in usage.contexts]


def test_key_terms_count_the_same_forms_in_the_reference(models):
    size = len(re.findall(r"\w+", corpus("before")))
    terms = {each.word.lower(): each for each in models["after"].terms(reference=models["before"]).results}
    for term in terms.values():
        assert term.frequency == raw_count("after", term.forms)
        assert term.reference_per_million in (None, pytest.approx(1e6 * raw_count("before", term.forms) / size))
    assert terms["technology"].reference_per_million == pytest.approx(2e6 / size)
    rates = [
        (terms[w].reference_per_million, terms[w].reference_per_million_at_most) for w in ("blorvex", "middle east")
    ]
    assert rates == [(None, pytest.approx(4e6 / size)), (None, None)]


def test_a_rare_string_is_bounded_and_its_count_is_not_stored(models, older):
    assert not np.isin(fingerprint("blorvex"), models["before"].file.array(stored.ROWLESS_HASHES))
    bounds = [(models.compare("blorvex"), 4), (older.compare("blorvex"), 4)]
    bounds += [(older.compare("technology"), 8)]  # its plural may be rare too
    for answer, most in bounds:
        assert (answer.usages[0].frequency, answer.usages[0].frequency_at_most, answer.is_bound) == (None, most, True)
    assert (models.compare("technology").usages[0].frequency, models.compare("technology").is_bound) == (2, False)


def test_a_phrase_that_was_not_counted_is_neither_rare_nor_absent(models, older):
    for answer in (models.compare("Middle East"), older.compare("Middle East")):
        before = answer.usages[0]
        assert (before.missing, before.frequency, before.frequency_at_most) == ("not a term", None, None)
        assert answer.keyness is None


def test_the_csv_and_the_terminal_keep_keyness_and_bounds(models, capsys):
    answer = models.compare("blorvex")
    before, after = csv.DictReader(io.StringIO(to_csv(answer).decode()))
    assert (before["frequency"], before["frequency_at_most"], after["frequency"]) == ("", "4", "30")
    assert (float(before["keyness"]), before["is_bound"]) == (answer.keyness, "True")
    show(models["after"].terms(reference=models["before"]))
    assert re.search(r"blorvex .* at most \d", capsys.readouterr().out)


@pytest.mark.parametrize("options", [{"annotate": "builtin"}, {"tokens": "whitespace"}, {"case": "keep"}])
def test_models_whose_rows_cannot_match_are_refused(models, build, options):
    other = build(corpus("after"), defaults=True, reduce="none", patterns=False, **options)
    both = ModelSet({"plain": models["before"], "other": other})
    for ask in (lambda: both.compare("river"), both.differences, lambda: other.terms(reference=both["plain"])):
        with pytest.raises(InvalidQueryError, match="cannot be matched"):
            ask()


def test_tagged_models_are_matched_by_part_of_speech(build):
    options = {"defaults": True, "reduce": "none", "patterns": False, "annotate": "builtin"}
    tagged = ModelSet({name: build(corpus(name), **options) for name in USES})
    assert [usage.frequency for usage in tagged.compare("technology_n").usages] == [2, 40]
