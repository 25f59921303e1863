"""What a match is worth, by which cues each of its phrases shows and on which side of the pattern it stands."""

import math

import numpy as np
import pytest

from wordcompany.builder.count.patterns.reliability import CUES
from wordcompany.storage.members.patterns import SUPPORT_STEPS

# Both directions have even odds, so only the cues tell them apart.
PATTERNS = "determiners: the\nof: of\nis-a 0.5: X zorp Y\nis-a 0.5: Y blep X\n"


@pytest.fixture
def worth(build, write):
    """The stored support for "a cat is an animal" in a model of one sentence, as a probability."""

    def worth(sentence):
        model = build(sentence, patterns=True, tagger="none", pattern_file=write("patterns.txt", PATTERNS))
        cat, animal = model.key_to_index["cat"], model.key_to_index["animal"]
        return model.is_a_support.cells(cat, np.array([animal]))[0] / SUPPORT_STEPS

    return worth


@pytest.mark.parametrize(
    ("sentence", "cues_by_slot"),
    [
        ("cat zorp animal", {"x_left": "OPENS OPENS_TEXT SINGULAR ALONE", "y_right": "SINGULAR"}),
        ("animal blep cat", {"y_left": "OPENS OPENS_TEXT SINGULAR", "x_right": "SINGULAR ALONE"}),
        (
            "; the cat zorp the animal of old",
            {"x_left": "OPENS SINGULAR ALONE DETERMINED", "y_right": "SINGULAR DETERMINED BEFORE_OF"},
        ),
        (
            "; the animal blep the cat of old",
            {"y_left": "OPENS SINGULAR DETERMINED", "x_right": "SINGULAR ALONE DETERMINED BEFORE_OF"},
        ),
        ('; cat zorp "animal"', {"x_left": "OPENS SINGULAR ALONE", "y_right": "SINGULAR QUOTED"}),
        ('; animal blep "cat"', {"y_left": "OPENS SINGULAR", "x_right": "SINGULAR ALONE QUOTED"}),
    ],
)
def test_each_cue_counts_for_the_slot_and_side_that_show_it(worth, sentence, cues_by_slot):
    log_odds = sum(getattr(CUES[cue], slot) for slot, cues in cues_by_slot.items() for cue in cues.split())
    assert worth(sentence) == pytest.approx(1 / (1 + math.exp(-log_odds)), abs=0.51 / SUPPORT_STEPS)


def test_a_definition_that_opens_its_paragraph_is_worth_more_than_a_passing_remark(worth):
    assert worth("cat zorp animal") > worth("; cat zorp animal") > worth("3 % cat zorp animal")
