from collections import Counter

from wordcompany.storage.members.words import WRITTEN_FORMS
from wordcompany.text.string_table import unpack_strings


def test_an_answer_counts_the_forms_that_it_merged(build):
    model = build("Cats sleep. The cats eat. Two cats run. A cat sits. We saw a cat.", defaults=True, min_count=1)
    assert list(model.content("cat").forms.items()) == [("cats", 3), ("cat", 2)]
    assert model.vocabulary.written.of(model.key_to_index["cat"]) == {"cat": 2, "cats": 2, "Cats": 1}


def test_the_forms_of_each_row_add_up_to_its_frequency(build, write):
    text = "We like green teas. She drinks green tea. Green tea is hot. He left the leaves."
    model = build(text, defaults=True, min_count=1, phrases=str(write("terms.txt", "green tea")))
    assert model.content("green tea").forms == {"Green tea": 2, "green teas": 1}
    totals = Counter()
    for _, row, count in zip(*model.vocabulary.written.all(), strict=True):
        totals[row] += count
    assert [totals[row] for row in range(len(model))] == model.vocabulary.frequencies.tolist()


def test_a_rare_form_is_stored_only_if_the_dictionary_has_it(build):
    text = "The zorblat and the password are here. " * 5 + "Two zorblats have passwords. The passWord is here."
    model = build(text, defaults=True, min_count=5)
    assert (model.content("zorblat").frequency, model.content("zorblat").forms) == (6, {"zorblat": 5})
    assert model.content("password").forms == {"password": 6, "passwords": 1}
    assert not {"zorblats", "passWord"} & set(unpack_strings(model.file.member(WRITTEN_FORMS)))
