"""Byte order marks, the web's labels for charsets, and the limit on unbroken text."""

import json

import pytest

from wordcompany import InputError, limits
from wordcompany.text.decoding import decode
from wordcompany.text.files import read_text

FILES = {
    "a.txt": "café owls",
    "a.md": "*café* owls",
    "a.rst": "*café* owls",
    "a.csv": "id,text\r\n1,café owls\r\n",
    "a.jsonl": '{"text": "café owls"}',
    "wiki_00": '{"id": "1", "text": "café owls"}',
    "a.vert": "<s>\ncafé\tNN\tcafé\nowls\tNNS\towls\n</s>\n",
}


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [("ISO-8859-1", "cp1252", "doesn’t"), ("gb2312", "gb18030", "朱镕基€"), ("no-such", "utf-8", "café")],
)
def test_a_label_means_what_it_does_on_the_web(label, codec, text):
    assert decode(text.encode(codec), label) == text


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_mark_overrules_label_and_option(build, write, codec):
    assert decode("\ufeffcafé".encode(codec), "koi8-r", "cp1252") == "café"
    assert read_text(write("list.txt", "\ufeffcafé\r\nowl".encode(codec))) == "café\nowl"
    for name, text in FILES.items():
        model = build(f"\ufeff{text}".encode(codec), name=name, encoding="cp1252")
        assert {word.removesuffix("_n") for word in model} == {"café", "owls"}, name


def test_marked_and_unmarked_files_mix(build):
    assert set(build("naïve cats", "café owls".encode("utf-16"))) == {"naïve", "cats", "café", "owls"}


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.csv", "a.jsonl"])
def test_text_just_past_the_limit_is_refused(build, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_UNBROKEN_BYTES", 1_000)

    def file(length):
        text = f"cats sleep {'x' * length} dogs bark"
        return json.dumps({"text": text}) if name == "a.jsonl" else f"text\n{text}\n"

    assert "dogs" in build(file(900), name=name)
    with pytest.raises(InputError, match="past the limit"):
        build(file(1_001), name=name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\x1b[1;32mcats\x1b[0m sleep"),
        ("a.jsonl", json.dumps({"text": "\x1b[32mcats\x1b[m sleep"})),
        ("a.csv", "Source,,Content\nid,date,text\n1,2020,cats sleep\n"),
    ],
)
def test_colour_codes_and_headings_over_columns_are_not_text(build, name, text):
    assert set(build(text, name=name)) == {"cats", "sleep"}
