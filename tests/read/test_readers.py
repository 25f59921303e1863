import json
from contextlib import suppress

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordcompany import BuildError, InputError, WordCompanyError
from wordcompany.builder.read.chunks import read_chunks
from wordcompany.builder.read.sources import find_sources
from wordcompany.builder.runtime.job import Job
from wordcompany.settings import CountSettings

# Form, lemma, and the Universal, Penn and CLAWS 5 tags.
SENTENCES = [
    [word.split("/") for word in sentence.split()]
    for sentence in (
        "The/the/DET/DT/AT0 flies/fly/NOUN/NNS/NN2 fly/fly/VERB/VBP/VVB quickly/quickly/ADV/RB/AV0 ././PUNCT/./PUN",
        "Old/old/ADJ/JJ/AJ0 cats/cat/NOUN/NNS/NN2 chase/chase/VERB/VBP/VVB a/a/DET/DT/AT0 fly/fly/NOUN/NN/NN1",
    )
]


def render(token, sentence="{}\n", whole="{}"):
    return whole.format(
        "".join(sentence.format("".join(token.format(*word, n=n) for n, word in enumerate(s, 1))) for s in SENTENCES)
    )


CONLLU = render(
    "{n}\t{0}\t{1}\t{2}\t{3}\t_\t_\t_\t_\t_\n",
    "# text = ignored\n1-2\tRange" + "\t_" * 8 + "\n{}5.1\tempty" + "\t_" * 8 + "\n\n",
)
BNC = render(
    '<w c5="{4}" hw="{1}" pos="X">{0} </w>',
    '<s n="1"><hi rend="it">{}</hi></s>\n',
    '<bncDoc xml:id="A00"><teiHeader><title>Not counted</title></teiHeader>'
    '<wtext type="FICTION"><p>{}</p></wtext></bncDoc>',
)
TAGGED = {
    "a.conllu": (CONLLU, {}),
    "windows.conllu": ("\ufeff" + CONLLU.replace("\n", "\r\n"), {}),
    "a.vert": (
        render("{0}\t{3}\t{1}\n", "<s>\n<hi rend='x'>\n{}</hi>\n</s>\n", '<doc id="1">\n<p>\n{}</p>\n</doc>\n'),
        {},
    ),
    "columns.vrt": (render("{1}\tx\t{0}\t{2}\n"), {"columns": "lemma,-,word,tag"}),
    "universal.txt": (render("{0}_{2} "), {"format": "tagged"}),
    "penn.pos": (render("{0}_{3} "), {}),
    "claws.pos": (render("{0}_{4} ", "<s> {}</s>\n"), {}),
    "A00.xml": (BNC, {}),
    "unnamed.txt": (render("{0}_{3} "), {}),
    "slashes.txt": (render("{0}/{3} "), {}),
    "bars.txt": (render("{0}|{3} "), {}),
    "with_lemmas.txt": (render("{0}_{3}_{1} "), {}),
    "chunked.txt": (render("{0} {3} B-NP O\n"), {}),
    "treetagger.vert": (render("{0}\t{3}\t{1}|other\n"), {}),
    "treebank.txt": (CONLLU, {}),
    "spaces.vert": (render("{0}  {3} {1}\n", "<s>\n{}</s>\n"), {}),
    "lempos.vert": (render("{0}\t{3};XX\t{1}-x;other-x\n", "<s>\n{}</s>\n"), {}),
    "swapped.vert": (render("{0}\t{1}\t{3}\n"), {}),
    "korp.vrt": (
        render(
            "{n}\t{0}\t|{1}|\t{2}\t|\n",
            '<sentence id="1">\n{}</sentence>\n',
            "<!-- #vrt positional-attributes: ref word lemma/ pos lex/ -->\n<text>\n{}</text>\n",
        ),
        {},
    ),
    "plus.conllu": (render("{1}\t{0}\t{2}\t*\n", whole="# global.columns = LEMMA FORM UPOS A:NE\n{}"), {}),
}
RECORDS = ["one two, three\nfour five", 'six "seven"; one']
CSV = 'id,text\n1,"one two, three\nfour five"\n2,"six ""seven""; one"\n'
RAW = {
    "a.jsonl": "".join(json.dumps({"id": 1, "text": text}) + "\n\n" for text in [*RECORDS, None]),
    "array.json": json.dumps([{"id": 1, "Text": text} for text in RECORDS], indent=2),
    "strings.json": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"count": 2, "data": [{"text": text.split("\n")} for text in RECORDS]}),
    "lines.txt": "\n".join(json.dumps({"text": text}) for text in RECORDS),
    "lines.log": "\n".join(json.dumps({"text": text}) for text in RECORDS),
    "response.json": json.dumps({"response": {"docs": [*({"text": text} for text in RECORDS), None]}}),
    "columns.json": json.dumps({"id": {"0": 7, "1": 8}, "text": dict(enumerate(RECORDS))}),
    "split.json": json.dumps({"columns": ["id", "text"], "data": list(enumerate(RECORDS))}),
    "posts.json": json.dumps(
        [{"text": '<p>one <a href="x">two</a>,\nthree</p><p>four five</p>'}, {"text": "six &quot;seven&#34;; one"}]
    ),
    "a.csv": CSV,
    "table.txt": CSV,
    "joined.csv": CSV.replace("\n2,", "\nid,text\n2,"),
    "a.tsv": CSV.replace("d,", "d\t").replace(',"', '\t"'),
    "saved.csv": "\ufeffMy survey;;\r\n;;\r\nID; Text ;\r\n"
    '1;"one two, three\nfour five";\r\n;;\r\n\r\n2;"six ""seven""; one";\r\n',
    "wiki_00": "".join(f'<doc id="1" url="u" title="T">\n{text}\n</doc>\n' for text in RECORDS).replace(
        "two", '<a href="x">two</a>'
    ),
}


@pytest.mark.parametrize("name", TAGGED)
def test_one_tagged_text_in_every_format(build, pairs, name):
    text, options = TAGGED[name]
    plain = build("the_x fly_n fly_v quickly_r\nold_a cat_n chase_v a_x fly_n")
    assert pairs(build(text, name=name, lemmas="auto", **options)) == pairs(plain)


@pytest.mark.parametrize("name", RAW)
def test_one_raw_text_in_every_format(build, pairs, name):
    assert pairs(build(RAW[name], name=name, boundary="file")) == pairs(build(*RECORDS, boundary="file"))


def test_a_dot_leads_into_a_list_of_records(build, pairs):
    chat = {"messages": [{"role": "user", "content": text} for text in RECORDS]}
    assert pairs(build(json.dumps(chat), name="a.jsonl", text_field="messages.content")) == pairs(build(*RECORDS))


def test_parquet(build, pairs, tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"Body": [*RECORDS, None]}), path := tmp_path / "a.parquet")
    assert pairs(build(path, text_field="body")) == pairs(build(*RECORDS))
    with pytest.raises(InputError, match=r"'Body'.*--text-field"):
        build(path)


def test_parquet_pages_must_fit_the_budget(build, tmp_path):
    texts = [f"cats chase mice {number} " * 50_000 for number in range(60)]
    pyarrow.parquet.write_table(pyarrow.table({"text": texts, "title": ["a cat"] * 60}), path := tmp_path / "a.parquet")
    with pytest.raises(BuildError, match=r"long records of .*a\.parquet would not fit"):
        build(path, memory="512MB")
    assert "cat" in build(path, memory="512MB", text_field="title")


def test_a_bare_word_finds_its_commonest_reading_and_names_the_rest(build):
    model = build(CONLLU, name="a.conllu", lemmas="auto", weighting="count")
    answer = model.most_similar("Fly", pos="v")
    assert (answer.word, answer.other_readings) == ("fly_n", ["fly_v"])
    assert {each.word for each in answer.neighbours} == {"fly_v", "chase_v"}
    assert [each.word for each in model.most_similar("old", pos="n", among=1).neighbours] == ["fly_n"]
    assert build(CONLLU, name="a.conllu", lemmas="auto", pos="n").index_to_key == ["fly_n", "cat_n"]


def test_the_paper_preset_keeps_open_classes_by_tag(build):
    model = build(BNC, name="A00.xml", defaults=True, preset="paper", min_count=1)
    assert (
        set(model.index_to_key) == set(model.contexts) == {"fly_n", "fly_v", "quickly_r", "old_a", "cat_n", "chase_v"}
    )
    assert model.settings.weighting == "ratio"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", ",type,text\n0,text,cats sleep\n", "cats sleep"),
        ("a.csv", 'id,text\n1,"call, text; text; mail"\n', "call text text mail"),
        ("a.csv", "sep=,\ntext\ncats sleep<br /><br />dogs bark\n", "cats sleep\ndogs bark"),
        ("a.csv", "text\ncall, text, or write\n", "call text or write"),
        ("a.tsv", 'id\ttext\n1\t"Cats sleep," she said\n2\tdogs bark\n', "cats sleep she said\ndogs bark"),
        ("a.tsv", 'id\ttext\n1\t"cats sleep\n2\tdogs bark\n3\towls hunt"\n', "cats sleep\ndogs bark\nowls hunt"),
        ("a.jsonl", '{"text": "cats \\ud83d sleep\\u0000well"}\n{"text": NaN}', "cats sleep well"),
        (
            "wiki_00",
            "<doc>\nSection::::If x&lt;y and z&gt;w\nBULLET::::- a <b>cat</b>\n</doc>",
            "if x y and z w\na cat",
        ),
        ("a.csv", 'text\n"<b>cats</b> hate <script>\ndogs bark"', "cats hate script\ndogs bark"),
        ("a.txt", "call, text, write\nor come, please", "call text write\nor come please"),
        ("a.txt", "Vitamin A helps\nPlan A fails\nType A wins", "vitamin a helps\nplan a fails\ntype a wins"),
        ("a.txt", '<p class="x">cats\nsleep</p>', "cats sleep"),
        ("a.md", "cats hate <script> tags\n\ndogs bark\n\n[TOC]", "cats hate script tags\ndogs bark"),
        ("a.mdx", "import Tabs from '@theme/Tabs';\n\ncats sleep", "cats sleep"),
        ("a.html", f'<div class="page menu"><p>{"cats sleep " * 50}</p></div>', "cats sleep " * 50),
        ("a.vert", "AT&amp;T\ncut&copy\ncaf&#233;\n", "at&t cut&copy café"),
    ],
    ids=lambda value: value[:20],
)
def test_prose_that_looks_like_structure_is_read_whole(build, pairs, name, text, expected):
    tokens = "whitespace" if "&" in expected else "words"
    assert pairs(build(text, name=name)) == pairs(build(expected, tokens=tokens))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.conllu",
            "# global.columns = ID FORM UPOS MISC\n1\tI\tX\t_\n2-3\tdon't\t_\tSpaceAfter=No\n"
            "2\tdo\tX\t_\n3\tn't\tX\t_\n4\t.\tX\t_\n",
        ),
        ("a.vert", "<g/>\nI\ndo\n<g/>\n<hi>\nn't\n</hi>\n<g/>\n.\n"),
        ("a.xml", "<bncDoc><w>I</w> <w>do</w><w>n't</w><c>. </c></bncDoc>"),
    ],
)
def test_tagged_files_say_where_no_space_follows(write, name, text):
    sources = find_sources([str(write(name, text))], CountSettings(), Job())
    tokens = next(read_chunks(sources, CountSettings(), Job()))()
    assert tokens.unspaced[:4].tolist() == [False, True, True, False]


def test_the_attributes_of_an_article_are_its_fields(build):
    model = build(RAW["wiki_00"].replace('"T"', '"R&amp;D"'), name="wiki_00", examples="all", keep_fields="title")
    assert "R&D" in model.examples("seven").model_dump_json()


def test_german_tags(build):
    tags = "Anna/NE sich/PRF von/APPR frisch/ADJA und/KON hat/VAFIN jagen/VVINF ./$."
    model = build(tags.replace(" ", "\n").replace("/", "\t"), name="a.vert", language="de")
    assert set(model) == {"anna_n", "sich_x", "von_p", "frisch_a", "und_c", "hat_v", "jagen_v"}


def test_json_records_may_span_blocks(build, pairs, monkeypatch):
    expected = pairs(build(*RECORDS))
    monkeypatch.setattr("wordcompany.builder.read.blocks.BLOCK_BYTES", 5)
    monkeypatch.setattr("wordcompany.text.files._READ_BYTES", 7)
    assert pairs(build(RAW["array.json"], name="a.json")) == expected


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.conllu", "# c\n1\tshort\n", 2),
        ("a.conllu", "1\ta\ta\tX\tX\t_\t7\tdep\t_\t_\n", 1),
        ("a.vert", "<s>\na\tNN\ta\nb\n</s>\n", 3),
        ("a.pos", "a_NN\nuntagged b_NN\n", 2),
        ("a.jsonl", '{"text": "a b"}\n{"text": \n', 2),
        ("a.jsonl", "[" * 100_000, 1),
        ("a.csv", 'id,text\n1,a b\n2,"open\n', 3),
        ("a.csv", "id,text\n1,a, b\n", 2),
        ("a.csv", 'id,text\n1,"a b\n2,c d\n3,e f"\n', 2),
        ("a.csv", "id,type,body\n1,text,a b\n", 1),
        ("a.csv", "who,type,body\nann,text,a b\n", 1),
        ("a.json", '[{"text": "a b"},\n{"body": "c"}]', 2),
        ("a.json", '[{"text": "a b"},\n', 2),
        ("a.txt", "{'text': 'a b'}", 1),
        ("a.xml", "<bncDoc>\n<s></p>", 2),
        ("a.xml", "<bncDoc>" + "<s>" * 100_000, 1),
        ("a.xml", '<!DOCTYPE bncDoc [<!ENTITY a "b">]><bncDoc/>', 1),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_malformed_record_gives_its_file_and_line(build, name, text, line):
    with pytest.raises(InputError, match=rf"{name}, line {line}:"):
        build(text, name=name)


@settings(max_examples=150)
@given(
    st.sampled_from([*TAGGED, *RAW]),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.text('\t\n<>/_"1 ,#é-', max_size=4)), max_size=4),
)
def test_damaged_files_build_soundly_or_are_refused(build, name, edits):
    text, options = TAGGED.get(name) or (RAW[name], {})
    for place, cut, insert in edits:
        text = text[: int(place * len(text))] + insert + text[int(place * len(text)) + cut :]
    with suppress(WordCompanyError):
        model = build(text, name=name, **options)
        assert model.counts.data.sum() == model.total
        assert all(model.vocabulary.find(word) == row for row, word in enumerate(model.index_to_key))
