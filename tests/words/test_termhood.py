"""How special a term is, beside its words."""

import pytest


def notes(*subjects, times):
    """Each subject stands in this many different sentences."""
    people = ["man", "woman", "child", "teacher", "friend", "driver", "farmer", "sailor"]
    return "".join(f"The {person} saw the {subject} again.\n" for subject in subjects for person in people[:times])


@pytest.fixture
def models(build):
    """The first has two terms that are equally frequent. The second, its reference, often says house and door."""
    texts = (
        notes("rotor house", "turbine blade", times=8),
        notes("house", "door", times=8) * 4 + notes("blade", times=2),
    )
    return [build(text, defaults=True, min_count=1, reduce="none") for text in texts]


def test_a_term_is_as_special_as_its_least_special_word(models):
    model, other = models
    rows, features = model.term_features(model.contrast_with(other))
    special = {model.index_to_key[row]: value for row, value in zip(rows, features["special"], strict=True)}
    assert special["house"] < special["blade"] < special["rotor"] == special["turbine"]
    assert special["rotor house"] == special["house"]
    assert special["turbine blade"] == special["blade"]


def test_a_term_with_an_everyday_word_ranks_below_one_without(models):
    model, other = models
    scores = {each.word: each.score for each in model.terms(reference=other).results}
    assert scores["turbine blade"] > 1.2 * scores["rotor house"]
