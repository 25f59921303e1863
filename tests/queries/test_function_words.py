"""The default neighbours of a content word hold no function words or bare numbers."""

import pytest

UNWANTED = {"she", "he", "her", "you", "we", "will", "would", "must", "of", "the", "two", "10", "1990", "1991"}


def words_of(entries):
    return [each.word for each in entries]


@pytest.fixture
def clinic(build):
    """A model in which a doctor, a nurse, a pronoun and a number keep the same company."""

    def clinic(**options):
        subjects = ("The doctor", "The nurse", "She", "He", "10")
        deeds = ("will treat sick patients", "must visit crowded wards", "would write long prescriptions")
        others = ["Farmers grow wheat on wide fields.", "Sailors cross stormy seas in boats."]
        lines = [f"{subject} {deed}." for subject in subjects for deed in deeds] + others
        return build("\n".join(lines * 10), defaults=True, reduce="svd", dimensions=4, **options)

    return clinic


@pytest.mark.parametrize("tagger", ["auto", "none"])
def test_no_view_of_a_content_word_lists_them(clinic, tagger):
    model = clinic(tagger=tagger)
    for space in ("svd", "sparse"):
        assert {"she", "10"} <= set(dict(model.most_similar("doctor", topn=50, space=space, among="all")))
        listed = dict(model.most_similar("doctor", space=space))
        assert "nurse" in listed
        assert not UNWANTED & set(listed)
        assert not UNWANTED & set(words_of(model.map("doctor", space=space).points))
    assert not UNWANTED & set(dict(model.most_similar(["doctor", "nurse"])))
    assert not UNWANTED & {word for sense in model.senses("doctor", top=50).senses for word in sense.neighbours}
    assert not UNWANTED & set(words_of(model.infer("medic", ["The medic will treat sick patients."]).neighbours))


def test_a_pronoun_or_a_number_keeps_its_like(demo):
    batch = demo.most_similar_batch(["she", "actress", "1990"])
    she, actress, year = (dict(item.result) for item in batch.results)
    assert "he" in she
    assert "1991" in year
    assert actress == dict(demo.most_similar("actress"))
    assert not UNWANTED & set(actress)


def test_stored_lists_give_what_a_search_does(demo):
    candidates = demo.candidates
    rows = candidates.content[:2000]
    mixed = rows[candidates.is_function_word[demo.dense.neighbours[rows, :10]].any(axis=1)][:40]
    assert len(mixed) == 40
    assert len(demo.dense.listed(mixed.tolist(), 10, candidates.content, "cosine")) > 30
    for word in map(demo.index_to_key.__getitem__, mixed):
        assert list(dict(demo.most_similar(word))) == list(dict(demo.most_similar(word, exact=True)))
