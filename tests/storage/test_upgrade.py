import json
from pathlib import Path

import numpy as np
import pytest

from wordcompany import Model
from wordcompany.storage.archive import map_arrays
from wordcompany.storage.members import MEMBERS, words
from wordcompany.storage.model_file import ModelFile
from wordcompany.text.string_table import pack_strings, unpack_strings

FIRST = Path(__file__).parents[1] / "formats/version1.npz"


def changed(**members):
    return Model(ModelFile(map_arrays(FIRST) | members, "changed"))


def stored_as(version, tagged=True):
    """A rebuild by release 0.2.0 copied the old members into a file of version 2."""
    metadata = json.loads(map_arrays(FIRST)["wordcompany"].tobytes())
    metadata["format_version"], metadata["corpus"]["tagged"] = version, tagged
    if version == 2:
        metadata["settings"]["tagger"] = "none"
    return map_arrays(FIRST) | {"wordcompany": np.frombuffer(json.dumps(metadata).encode(), np.uint8)}


def answers(model):
    return [(model.sketch(word), model.examples(word), model.hypernyms(word).calibrated) for word in model]


def test_every_sketch_has_the_counts_and_scores_of_the_old_table():
    model, old = Model.load(FIRST), map_arrays(FIRST)
    names, partner_totals = (
        unpack_strings(old["sketch.contexts"]),
        np.bincount(old["sketch.indices"], old["sketch.counts"]),
    )
    for row, word in enumerate(model):
        cells = slice(*old["sketch.indptr"][row : row + 2])
        expected = dict(zip(old["sketch.indices"][cells].tolist(), old["sketch.counts"][cells].tolist(), strict=True))
        for relation in model.sketch(word, 100).relations:
            assert relation.count == sum(partner.count for partner in relation.contexts)
            for partner in relation.contexts:
                column = names.index(f"{relation.relation}\t{partner.context}")
                assert partner.count == expected.pop(column)
                dice = 2 * partner.count / (relation.count + partner_totals[column])
                assert partner.weight == pytest.approx(14 + np.log2(dice))
        assert not expected


def test_old_sentences_are_spaced_by_their_punctuation_however_rare_their_tokens():
    sentence = ["Tom", "'s", "(", "red", ")", "cat", ",", "é", "."]
    types = ["", *(f"w{number}" for number in range(70_000)), *sentence]
    tokens = [*range(69_000, 70_001), 0, *range(70_001, len(types)), 0]
    model = changed(**{
        "examples.types": pack_strings(types),
        "examples.tokens": np.array(tokens, np.int32),
        "examples.places": np.array([tokens.index(types.index("cat"))]),
        "examples.offsets": np.minimum(np.arange(19), 1),
    })  # fmt: skip
    [line] = model.examples(model.index_to_key[0]).examples
    assert (line.left, line.keyword, line.right, line.source) == ("Tom's (red) ", "cat", ", é.", None)


def test_old_members_are_converted_in_a_file_of_version_2():
    model = changed(**stored_as(2))
    assert answers(model) == answers(Model.load(FIRST))


def test_a_rebuild_writes_only_current_members_and_answers_the_same(build):
    rebuilt = build(FIRST, defaults=True)
    assert set(map_arrays(rebuilt.path)) <= set(MEMBERS)
    assert answers(rebuilt) == answers(Model.load(FIRST))


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("tagged", [False, True])
def test_only_rows_counted_from_raw_text_were_split_at_marks(build, tmp_path, version, tagged):
    np.savez(tmp_path / "old.npz", **stored_as(version, tagged))
    for model in (Model.load(tmp_path / "old.npz"), build(tmp_path / "old.npz", defaults=True)):
        assert model.file.array(words.SPLITS_AT_MARKS).tolist() == [not tagged]


def test_estimated_support_gives_hypernyms_but_is_not_calibrated():
    answer = Model.load(FIRST).hypernyms("cat", threshold=0)
    assert (answer.results[0].word, answer.calibrated) == ("animal_n", False)


@pytest.mark.parametrize("options", [{}, {"lemmas": "none", "patterns": False}])
def test_a_plain_new_model_is_not_taken_for_an_old_one(build, options):
    model = build("Animals such as cats eat.\n" * 5, defaults=True, tagger="none", phrases="none", **options)
    assert not model.file.array(words.SPLITS_AT_MARKS).any()
