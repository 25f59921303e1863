"""Which of two words is the broader, where their own traits are level."""

import numpy as np
import pytest

from wordcompany.relations.is_a.judge import FAINT


def level_text(first, second):
    """The two words are used equally often, and each stands above one other word."""
    return f"We bought {first}s such as hammers.\nWe bought {second}s such as kettles.\n"


@pytest.mark.parametrize(("narrower", "broader"), [("gadget", "device"), ("device", "gadget")])
def test_the_votes_of_partners_settle_a_close_direction(build, narrower, broader):
    # The narrower word is listed with kettles, which are a kind of the broader. No sentence links the two themselves.
    lists = f"They sell {narrower}s and kettles.\nThey sell {broader}s and ladders.\n"
    model = build(level_text(narrower, broader) + lists, defaults=True, min_count=1)
    rows = np.array([[model.key_to_index[narrower]], [model.key_to_index[broader]]])
    up, down = model.judge.between(*rows), model.judge.between(*rows[::-1])
    assert abs(up.directions[0]) < 0.01
    model.judge.settle(up)
    model.judge.settle(down)
    assert up.directions[0] == pytest.approx(-down.directions[0], abs=1e-5)
    for pair in ((narrower, broader), (broader, narrower)):
        answer = model.order_pair(*pair)
        assert (answer.hyponym, answer.hypernym, answer.evidence) == (narrower, broader, [])
        assert answer.confidence > 0.6


def test_words_that_are_each_named_as_a_kind_of_the_other_tie(build):
    text = "".join(
        f"{people} bought gadgets such as devices.\n{people} bought devices such as gadgets.\n"
        for people in ("We", "They", "Cooks", "Sailors", "Farmers", "Teachers")
    )
    model = build(text, defaults=True, min_count=1)
    answer = model.order_pair("gadget", "device")
    assert (answer.hypernym, answer.confidence) == (None, 0.5)
    assert answer.score == pytest.approx(FAINT)
    assert model.hypernyms("gadget").results == model.hypernyms("device").results == []
