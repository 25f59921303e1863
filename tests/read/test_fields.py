import json
import re
import zipfile
from collections import namedtuple

import numpy as np
import pandas
import pytest

from wordcompany import Model, builder, limits
from wordcompany.builder.read import blocks
from wordcompany.errors import InputError, SettingsError
from wordcompany.storage.fields import field_names

QUICK = {"examples": "all", "min_count": 1, "reduce": "none", "lemmas": "none", "patterns": False, "phrases": "none"}
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title type="sub">A tale</title><title type="main">The
  <hi>Cat</hi></title><author><forename>Ann</forename><surname>Lee</surname></author><author>Bo</author></titleStmt>
<publicationStmt><date when="2021"/></publicationStmt>
<sourceDesc><bibl><date when="1845-03">March 1845</date></bibl></sourceDesc>
</fileDesc></teiHeader><text><p>a cat</p></text></TEI>"""
MAIL = "From: Ann <ann@example.org>\nDate: Mon, 14 May 2001 23:39:00 -0700\nSubject: Re: Pets\nMessage-ID: <1>\n\na cat"


def fields(model):
    return [line.source.fields for line in model.examples("cat", 1_000).examples]


def from_memory(records, folder, **options):
    builder.build(records, folder / "memory.npz", **QUICK | options)
    return Model.load(folder / "memory.npz")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", ",Text,Year,note\n0,a cat,1990,\n", {"Year": "1990"}),
        ("a.json", '{"text": "a cat", "by": [{"name": "A"}, {"name": "B"}]}', {"by.name": "A, B"}),
        ("a.xml", TEI, {"title": "The Cat", "author": "Ann Lee, Bo", "date": "1845-03"}),
        ("a.eml", MAIL, {"date": "2001-05-14", "subject": "Pets"}),
        ("a.md", "---\nlang: no\ntags: [x, y]\n---\na cat", {"lang": "no", "tags": "x, y"}),
        ("a.md", "+++\ndate = 2020-01-02\n+++\na cat", {"date": "2020-01-02"}),
    ],
)
def test_all_keeps_the_fields_of_each_format(build, name, text, expected):
    assert fields(build(text, name=name, examples="all", keep_fields="all")) == [expected]


@pytest.mark.parametrize(
    ("source", "date"),
    [("<bibl><date>May to June 1879</date></bibl>", "1879"), ("<bibl>A book</bibl>", None), ("<p>None</p>", "2021")],
)
def test_a_tei_date_is_that_of_the_work(build, source, date):
    text = re.sub("<bibl>.*</bibl>", source, TEI)
    assert fields(build(text, name="a.xml", examples="all", keep_fields="date"))[0].get("date") == date


def test_nothing_is_kept_unless_it_is_asked_for(build, write):
    inputs = write("a.xml", TEI), write("a.eml", MAIL), write("a.md", "---\ntitle: x\n---\na cat")
    assert fields(build(*inputs, examples="all")) == [{}] * 3
    model = build(*inputs, examples="all", keep_fields=["From", "folder"])
    assert fields(model) == [{"From": "Ann <ann@example.org>"}, {}, {}]
    with pytest.raises(SettingsError, match="--metadata needs --examples"):
        build(*inputs, metadata="table.csv")


def test_all_joins_names_across_cases_and_leaves_out_a_nested_text(build, monkeypatch):
    records = [{"a": {"body": "a cat"}, "Year": 1}, {"a": {"body": "cat"}, "id": 2, "ID": 3, "year": 4}]
    options = {"name": "a.json", "text_field": "a.body", "examples": "all", "keep_fields": "all"}
    assert fields(build(json.dumps(records), **options)) == [{"Year": "1"}, {"Year": "4", "id": "2", "ID": "3"}]
    monkeypatch.setattr(limits, "MAX_FIELDS", 2)
    with pytest.raises(InputError, match="limit of 2 fields"):
        build(json.dumps(records), **options)


@pytest.mark.parametrize("front_matter", ["title: Cats: a life", "a: &a [x, x]\nb: [*a, *a]"])
def test_front_matter_that_cannot_be_read_is_named(build, front_matter):
    model = build(f"---\n{front_matter}\n---\na cat", name="a.md", examples="all", keep_fields="all")
    assert fields(model) == [{}]
    assert "gave no fields: a.md" in model.notes


@pytest.mark.parametrize(("block_bytes", "examples"), [(10, "all"), (1 << 20, "all"), (1 << 20, 2)])
def test_conllu_cites_sentences_within_documents(build, monkeypatch, block_bytes, examples):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", block_bytes)
    text = ""
    for number in range(12):
        text += f"# newdoc id = d{number // 4}\n# newdoc year = 199{number // 4}\n# by = Ann\n" * (number % 4 == 0)
        text += f"# sent_id = s{number}\n# newpar\n# speaker = {number}\n"
        text += f"1\tcat\t_\tX\t_\t_\t_\t_\t_\t_\n2\tn{number}\t_\tX\t_\t_\t_\t_\t_\t_\n\n"
    model = build(text, name="a.conllu", examples=examples, keep_fields="all", max_words=1)
    lines = model.examples("cat", 100).examples
    assert len(lines) == (12 if examples == "all" else 2)
    for line in lines:
        number = int(line.right[2:])
        expected = {"id": f"d{number // 4}", "year": f"199{number // 4}", "by": "Ann", "sent_id": f"s{number}"}
        assert (line.source.record, line.source.fields) == (number // 4 + 1, expected)


def test_a_vertical_document_has_the_attributes_of_the_elements_around_it(build):
    url = "\n".join(["http", ":", "/", "/", "example.org", "/", "a"]).replace("\n", "\n<g/>\n")
    text = f"<text id='t' by=\"A &amp; B\">\n<doc id=1>\n<s id='x'>\ncat\n{url}\n</s>\n</doc>\n"
    text += "<doc id=2>\n<s>\ncat\n</s>\n<s id='z'>\ncat\n</s>\n"
    model = build(text, "<s>\na\ncat\n</s>\n", name="a.vert", columns="word", examples="all", keep_fields="all")
    first, second = ({"id": "t", "by": "A & B", "doc_id": number} for number in "12")
    assert fields(model) == [first | {"sent_id": "x"}, second, second | {"sent_id": "z"}, {}]


@pytest.mark.parametrize(
    "table",
    [
        "file,year\na.txt,1\nsub/Zoë.txt,2\ngone.txt,3\n",
        "My corpus\n\nFile name;year\n A ;1\n.\\SUB\\Zoe\u0308.txt;2\ngone.txt;3\n;\n".encode("utf-8-sig"),
        "year\tfile\n1\tin/a.txt\n2\tC:\\texts\\sub\\Zoë.txt\n3\tgone.txt\n".encode("utf-16"),
    ],
)
def test_a_table_gives_fields_to_files(build, write, table):
    for name in ("a.txt", "c.txt", "sub/Zoë.txt"):
        write(f"in/{name}", "a cat")
    path = write("in/about.txt", table)
    model = build(path.parent, examples="all", metadata=path)
    assert fields(model) == [{"year": "1"}, {}, {"year": "2"}]
    assert "match no file: gone.txt. Files with no row in " in model.notes
    assert model.notes.endswith(": c.txt.")
    assert model.file.metadata.settings.metadata == "about.txt"
    assert fields(build(model.path, defaults=True, weighting="lmi")) == fields(model)


def test_a_filled_cell_of_the_table_overrides_a_record(build, write):
    table = write("table.csv", "file,Year,by,genre\na.csv,2000,,news\n")
    model = build("text,year,by\na cat,1,Ann\n", name="a.csv", examples="all", keep_fields="year,by", metadata=table)
    assert fields(model) == [{"year": "2000", "by": "Ann", "genre": "news"}]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("name,year\nx/a.txt,1\n", "needs a column headed 'file'"),
        ("file,year\nb.txt,1\n", "no row of .* names a file of the input, such as x/a.txt"),
        ("file,year\na.txt,1\n", "may be .*x/a.txt or .*y/a.txt"),
        ("file,year\nx/a.txt,1\nx/a,2\n", "rows that differ for x/a.txt"),
        ("file,by\nx/a.txt,Zoë\n".encode("cp1252"), "save it as UTF-8"),
    ],
)
def test_a_table_in_doubt_is_refused(build, write, tmp_path, table, cause):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        archive.writestr("x/a.txt", "a cat")
        archive.writestr("y/a.txt", "my cat")
    with pytest.raises(InputError, match=cause):
        build(tmp_path / "in.zip", examples="all", metadata=write("table.csv", table))


def test_a_data_frame_gives_its_values_as_users_see_them(tmp_path):
    frame = pandas.DataFrame(
        {
            "text": ["a cat", None, "my cat"],
            "year": [1990, 1991, np.nan],
            "seats": pandas.array([None, 2, 3]),
            "day": pandas.to_datetime(["2020-01-02", "2020-01-03", None]),
            7: [np.array(["x", "y"]), None, np.float32(0.1)],
        },
        index=pandas.Index(["a", "b", "c"], name="id"),
    )
    model = from_memory(frame, tmp_path, keep_fields="all")
    assert field_names(model.file) == ["id", "year", "seats", "day", "7"]
    first = {"id": "a", "year": "1990", "day": "2020-01-02", "7": "x, y"}
    assert fields(model) == [first, {"id": "c", "seats": "3", "7": "0.1"}]


def test_a_generator_is_read_once_and_counts_as_its_file_would(tmp_path, write, pairs, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 20)
    row = namedtuple("Row", "body year")
    rows = [row(f"cats chase n{year % 3}", np.int64(year)) for year in range(30)]
    options = {"text_field": "body", "keep_fields": "year", "skip_broken": True}
    model = from_memory(iter(rows), tmp_path, **options)
    years = {line.source.record: line.source.fields["year"] for line in model.examples("cats", 100).examples}
    assert years == {year + 1: str(year) for year in range(30)}
    path = write("a.csv", "body,year\n" + "".join(f"{body},{year}\n" for body, year in rows))
    assert pairs(model) == pairs(from_memory(path.parent.glob("a.csv"), tmp_path / "other", **options))


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ([], "inputs are empty"),
        ({"text": "a cat"}, "not a dict"),
        (["a cat"], "no such file"),
        ([{"text": "a cat"}, "a.txt"], "record 2 is of type str"),
        ([{"body": "a cat"}], "record 1: there is no field 'text', only 'body'"),
    ],
)
def test_bad_records_are_refused_by_their_cause(tmp_path, inputs, cause):
    with pytest.raises(InputError, match=cause):
        from_memory(inputs, tmp_path)


def test_an_answer_becomes_a_data_frame_with_real_types(build):
    model = build("text,by\n=cats chase mice,@ann\n", name="a.csv", examples="all", keep_fields="by")
    lines = model.examples("chase").to_pandas()
    assert lines[["left", "record", "by"]].values.tolist() == [["=cats ", 1, "@ann"]]
    batch = model.content_batch(["cats", "unheard"]).to_pandas()
    assert (batch["frequency"].dtype, batch["frequency"][0], batch["kl_divergence"].dtype) == ("Int64", 1, float)
    assert batch["error"].isna().tolist() == [True, False]
