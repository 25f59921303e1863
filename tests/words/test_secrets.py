import re

import numpy as np
import pytest

from wordcompany.builder import build as build_model
from wordcompany.errors import UnknownWordError
from wordcompany.model import Model
from wordcompany.storage.vocabulary import fingerprint
from wordcompany.text.identifiers import holds_identifier

SECRETS = {
    "https://vault.example.com/reset?token=zebratoken": ["zebratoken", "vault"],
    "files.example.org/quuxfolder": ["quuxfolder"],
    "jo.quuxley@corpmail.org": ["quuxley", "corpmail"],
    "4111 1111 2222 3333": ["4111", "2222", "3333"],
    "5500-0000-5555-4444": ["5500", "5555"],
    "378282246310005": [],
    "sk_live_9fQ2xLm81Zt7Rb4K": ["9fq2xlm81zt7rb4k"],
    "123e4567-e89b-12d3-a456-426614174000": ["e89b", "a456", "426614174000"],
    "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY": ["k7mdeng", "wjalrxutnfemi"],
}
WORDS = ["H5N1", "sha256", "COVID-19", "x86_64", "1999", "1,250,000", "3.14159265358979", "1990 1991 1992", "and/or"]
TEXT = "".join(f"The admin sent codes such as {secret} to the H5N1 team .\n" for secret in SECRETS) * 6


def gives_away(path, string):
    with np.load(path) as arrays:
        stored = b"".join(arrays[name].tobytes() for name in arrays)
    spellings = (string.lower() + tag for tag in ("", "_n", "_x"))
    in_text = re.search(rb"(?<!\d)%b(?!\d)" % re.escape(string.lower().encode()), stored.lower())
    return bool(in_text) or any(fingerprint(each).tobytes() in stored for each in spellings)


@pytest.mark.parametrize("word", WORDS)
def test_words_with_digits_are_no_identifiers(word):
    assert not holds_identifier(word)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (TEXT, {}),
        (TEXT, {"tokens": "whitespace"}),
        (TEXT, {"names": "whole", "case": "keep"}),
        (TEXT, {"annotate": "spacy:en_core_web_sm"}),
        (TEXT, {"annotate": "spacy:blank:en"}),
        (re.sub(r"(\S+)", r"\1_NN", TEXT), {"format": "tagged"}),
    ],
    ids=["raw", "whitespace", "names", "spacy", "untagged", "tagged"],
)
def test_a_default_model_holds_no_identifier(tmp_path, text, options):
    (tmp_path / "text.txt").write_text(text)
    build_model(tmp_path / "text.txt", tmp_path / "model.npz", **options)
    planted = [string for secret, pieces in SECRETS.items() for string in (secret, *pieces)]
    assert [string for string in planted if gives_away(tmp_path / "model.npz", string)] == []
    assert gives_away(tmp_path / "model.npz", "h5n1")


def test_identifiers_count_when_asked_for(build):
    assert "378282246310005" in build(TEXT, keep_identifiers=True)
    with pytest.raises(UnknownWordError, match="--keep-identifiers"):
        build(TEXT).most_similar("378282246310005")


def test_examples_keep_the_text_as_written(build):
    lines = build(TEXT, examples="all").examples("admin", topn=100).examples
    assert {line.left + line.keyword + line.right for line in lines} == set(TEXT.splitlines())


@pytest.mark.parametrize("options", [{}, {"annotate": "builtin"}, {"case": "keep"}, {"lemmas": "none"}])
def test_a_rare_string_cannot_be_told_from_an_absent_one(tmp_path, options):
    text = "The zarblat met the team (ZQ).\n" * 6 + "Two zarblats met the Zib Quuxley (ZQ) with hunter2 and passWord.\n"
    (tmp_path / "text.txt").write_text(text)
    build_model(tmp_path / "text.txt", tmp_path / "model.npz", **options)
    model = Model.load(tmp_path / "model.npz")
    for string in ("hunter2", "Quuxley", "hunter3", "Quuxly"):
        assert not gives_away(tmp_path / "model.npz", string)
        with pytest.raises(UnknownWordError) as caught:
            model.most_similar(string)
        assert caught.value.reason == "rare or absent"
    assert not gives_away(tmp_path / "model.npz", "zarblats")
    assert fingerprint("passWord").tobytes() not in (tmp_path / "model.npz").read_bytes()


def test_a_rebuild_sheds_the_rare_strings_of_an_older_model(tmp_path):
    (tmp_path / "text.txt").write_text("The admin met the team.\n" * 6 + "A yak came.\n")
    build_model(tmp_path / "text.txt", tmp_path / "new.npz")
    with np.load(tmp_path / "new.npz") as stored:
        arrays = {name: stored[name] for name in stored if name != "hides_rare_strings"}
    place = arrays["form_hashes"].searchsorted(fingerprint("hunter2"))
    arrays["form_hashes"] = np.insert(arrays["form_hashes"], place, fingerprint("hunter2"))
    arrays["form_rows"] = np.insert(arrays["form_rows"], place, -1)
    np.savez(tmp_path / "old.npz", **arrays)
    build_model(tmp_path / "old.npz", tmp_path / "rebuilt.npz")
    assert gives_away(tmp_path / "old.npz", "hunter2")
    assert not gives_away(tmp_path / "rebuilt.npz", "hunter2")
    with pytest.raises(UnknownWordError, match="in the corpus, but too rare"):
        Model.load(tmp_path / "rebuilt.npz").most_similar("yak")
