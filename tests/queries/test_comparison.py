"""Two words, or one word in two corpora, against formulas worked out naively from the text."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chi2_contingency, power_divergence

from wordcompany import InvalidQueryError, ModelSet, UnknownWordError


def lines(**uses):
    """lines(cat_purr=2) is two lines of "cat purr"."""
    return "".join(f"{words.replace('_', ' ')}\n" * count for words, count in uses.items())


OLD = lines(mouse_cheese=60, mouse_tail=30, mouse_click=4, cat_tail=40, cat_cheese=10, cart_tail=30, owl_tail=5)
NEW = lines(mouse_cheese=5, mouse_tail=10, mouse_click=90, cat_tail=80, cat_cheese=20, modem_click=50, owl_click=6)


def log_likelihood(counts, sizes):
    expected = [sum(counts) * size / sum(sizes) for size in sizes]
    return power_divergence(counts, expected, lambda_="log-likelihood").statistic


@pytest.fixture
def both(build):
    return ModelSet({"old": build(OLD), "new": build(NEW)})


def test_contrast_gives_each_word_its_own_contexts(build):
    answer = build(OLD).contrast("mouse", "cat")
    assert [(each.context, each.count) for each in answer.contexts1] == [("cheese", 60), ("click", 4)]
    assert [(each.context, each.count) for each in answer.contexts2] == [("tail", 40)]
    expected = [log_likelihood(counts, (94, 50)) for counts in ((60, 10), (4, 0), (30, 40))]
    assert [each.weight for each in answer.contexts1 + answer.contexts2] == pytest.approx(expected)


def test_each_corpus_gets_its_own_contexts_and_rate(both):
    old, new = both.compare("Mouse").usages
    assert [(each.model, each.word, each.frequency) for each in (old, new)] == [
        ("old", "mouse", 94),
        ("new", "mouse", 105),
    ]
    assert (old.per_million, new.per_million) == pytest.approx((94e6 / len(OLD.split()), 105e6 / len(NEW.split())))
    assert [(each.context, each.count) for each in old.contexts] == [("cheese", 60), ("tail", 30)]
    [click] = new.contexts
    assert (click.context, click.weight) == ("click", pytest.approx(log_likelihood((4, 90), (94, 105))))
    assert new.content == both["new"].content("mouse")


def test_the_difference_is_chi_square_less_chance(both):
    test = chi2_contingency([[60, 30, 4], [5, 10, 90]])
    expected = (test.statistic - test.dof - 2 * math.sqrt(2 * test.dof)) / (94 + 105 - test.dof)
    assert both.compare("mouse").difference == pytest.approx(expected)
    assert both.compare("cat").difference == 0
    ranked = both.differences(min_frequency=20)
    mouse = next(each for each in ranked.words if each.word == "mouse")
    assert (mouse.difference, mouse.frequency1, mouse.frequency2) == (pytest.approx(expected), 94, 105)
    differences = [each.difference for each in ranked.words]
    assert differences == sorted(differences, reverse=True)
    assert ranked.median_difference == pytest.approx(np.median(differences))


@pytest.mark.parametrize(("word", "sign"), [("mouse", 1), ("cat", -1), ("cart", 1), ("modem", -1)])
def test_keyness_is_signed_towards_the_first_corpus(both, word, sign):
    counts, sizes = [Counter(text.split())[word] for text in (OLD, NEW)], [len(text.split()) for text in (OLD, NEW)]
    answer, swapped = both.compare(word), both.compare(word, "new", "old")
    assert answer.keyness == pytest.approx(sign * log_likelihood(counts, sizes)) == -swapped.keyness
    first, second = ((count or 0.5) / size for count, size in zip(counts, sizes, strict=True))
    assert answer.log_ratio == pytest.approx(math.log2(first / second))


def test_a_word_that_one_corpus_lacks_is_a_finding(both):
    answer = both.compare("modem")
    old, new = answer.usages
    assert (old.word, old.missing, old.frequency, old.per_million, old.content) == (None, "never seen", 0, 0, None)
    assert (new.word, new.missing, new.frequency, answer.difference) == ("modem", None, 50, None)
    assert new.neighbours
    assert answer.note == "'modem' is never used in old."
    with pytest.raises(UnknownWordError, match=r"in old.*in new") as caught:
        both.compare("modemm")
    assert caught.value.suggestions == ["modem"]


def test_an_uncounted_word_gets_the_least_keyness_that_it_may_have(build):
    few = NEW + lines(cart_tail=2, yak_tail=2)
    models = ModelSet({"old": build(OLD + lines(yak_tail=5), min_count=5), "new": build(few * 2, min_count=5)})
    answer = models.compare("cart")
    assert (answer.usages[1].missing, answer.usages[1].frequency) == ("rare or absent", None)
    assert answer.keyness == pytest.approx(log_likelihood((30, 4), (len(OLD.split()) + 10, 2 * len(few.split()))))
    models = ModelSet({"old": build(OLD * 9 + lines(yak_tail=5), min_count=5), "new": build(few, min_count=5)})
    assert models.compare("yak").keyness is None


def test_a_rare_word_is_too_rare_to_tell(both):
    answer = both.compare("owl")
    assert answer.difference is None
    assert "too rare to tell" in answer.note
    assert "owl" not in [each.word for each in both.differences().words]


def test_differing_settings_and_matches_are_named(build, both):
    assert (both.compare("cat").note, both.differences().differing_settings) == (None, [])
    text = lines(cats_tail=30, cat_tail=30, owl_tail=3)
    models = ModelSet({"a": build(text, lemmas="auto", credit="A"), "b": build(text, window=2)})
    answer = models.compare("cats")
    assert [each.word for each in answer.usages] == ["cat", "cats"]
    assert [tuple(vars(each).values()) for each in answer.differing_settings] == [
        ("lemmas", "auto", "none"),
        ("window", "5", "2"),
    ]
    assert "'cats' in b" in answer.note
    assert "--window 5 and 2" in answer.note
    assert "--window 5 and 2" in models.differences().note


def test_a_corpus_that_lacks_the_form_may_have_the_lemma(build):
    models = ModelSet({name: build(f"{name} tail\nowl tail", lemmas="auto") for name in ("cats", "cat")})
    assert [each.word for each in models.compare("cats").usages] == ["cat", "cat"]


def test_models_with_no_context_in_common_are_refused(build):
    with pytest.raises(InvalidQueryError, match="share no contexts"):
        ModelSet({"a": build("a b"), "b": build("c d")}).differences()


@pytest.mark.parametrize("typed", ["ice cream", "ice_cream", "Ice-cream"])
def test_a_term_of_one_model_is_not_called_absent_or_rare_in_the_other(build, write, typed):
    text = lines(cold_ice_cream=30)
    models = ModelSet({"terms": build(text, phrases=str(write("terms.txt", "ice cream"))), "words": build(text)})
    answer = models.compare(typed)
    assert [(each.missing, each.frequency) for each in answer.usages] == [(None, 30), ("not a term", None)]
    assert answer.keyness is None
    assert "not counted as a term in words" in answer.note


def test_a_ranking_that_finds_nothing_says_so(build, both):
    assert "No word has a difference" in ModelSet({"a": build(OLD), "b": build(OLD)}).differences().note
    assert "1000 or more" in both.differences(min_frequency=1000).note
