"""Which files of a folder or archive are read."""

import gzip
import io
import json
import tarfile
import zipfile

import fsspec
import pytest

from wordcompany import InputError, Model, SettingsError, builder
from wordcompany.builder.read.inputs import archives
from wordcompany.builder.read.passages import read_passages
from wordcompany.builder.read.sources import find_sources
from wordcompany.builder.runtime.job import Job
from wordcompany.settings import CountSettings

FILES = {"a.txt": "cats chase mice", "deep/b.html": "<p>dogs bark</p>", "deep/c.txt.gz": gzip.compress(b"owls hunt")}
CONLLU = "1\tcats\tcat\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tsleep\tsleep\tVERB\t_\t_\t0\troot\t_\t_\n\n"
STORY = "The old cat walked to the river, and nobody saw it come back before the night."


def packed(name, files):
    data = io.BytesIO()
    contents = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
    if name.endswith(".zip"):
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, content in contents.items():
                archive.writestr(path, content)
    else:
        with tarfile.open(
            fileobj=data, mode="w:" + {"tgz": "gz", "tar": ""}.get(name[-3:], name.split(".")[-1])
        ) as tar:
            for path, content in contents.items():
                member = tarfile.TarInfo("./" + path)
                member.size = len(content)
                tar.addfile(member, io.BytesIO(content))
    return data.getvalue()


@pytest.fixture
def chosen(write, tmp_path):
    """The names of the files that a folder gives, and the notes."""

    def chosen(files, **options):
        for name, content in files.items():
            write(f"folder/{name}", content)
        sources = find_sources([str(tmp_path / "folder")], CountSettings(**options), job := Job())
        return {source.name for source in sources}, " ".join(job.notes)

    return chosen


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tar.gz", "a.tgz", "a.tar.xz"])
def test_an_archive_is_a_folder(build, pairs, name):
    data = packed(name, FILES | {"__MACOSX/._a.txt": b"\0", "LICENSE": "some rights"})
    expected = pairs(build("cats chase mice", "dogs bark", "owls hunt"))
    assert pairs(build(data, name=name)) == expected
    assert pairs(build(packed("b.zip", {name: data}), name="b.zip")) == expected
    with pytest.raises(InputError, match=rf"{name}.*(damaged|cut short)"):
        build(data[: 1_540 if name == "a.tar" else len(data) // 2], name=name)


def test_archives_have_limits(build, monkeypatch):
    data = packed("a.zip", FILES)
    for _ in range(3):
        data = packed("a.zip", {"a.zip": data})
    with pytest.raises(InputError, match="nest past the limit of 3"):
        build(data, name="a.zip")
    monkeypatch.setattr(archives, "_HARMLESS_BYTES", 1_000)
    with pytest.raises(InputError, match="limit of 200 times"):
        build(packed("a.zip", {"a.txt": "a " * 500_000}), name="a.zip")


def test_prose_of_every_kind_is_read_and_the_rest_is_listed(chosen):
    prose = {"a.md": "cats chase mice", "a.txt": "dogs bark", "b.rst": "owls hunt", "notes": "a plain note"}
    rest = {"requirements.txt": "numpy", "LICENSE.txt": STORY * 9, "a.py": "x = 1", "t.csv": "a,b", "old.rtf": "{"}
    names, notes = chosen(prose | rest)
    assert names == set(prose)
    assert "2 text, 1 Markdown, 1 reStructuredText. Skipped 5: 2 packaging or licence (LICENSE.txt, req" in notes
    assert "1 RTF (old.rtf)" in notes


@pytest.mark.parametrize(
    ("files", "options", "expected"),
    [
        ({"a.conllu": CONLLU * 9, "README.md": STORY}, {}, {"a.conllu"}),
        ({"sample.conllu": CONLLU, "book.md": STORY * 9}, {}, {"book.md"}),
        ({"a.csv": "text\n" + STORY, "about.txt": "My table"}, {}, {"a.csv"}),
        ({"a.csv": "body\ncats", "book.txt": STORY}, {"text_field": "body"}, {"a.csv"}),
        ({"a.jsonl": json.dumps({"text": STORY}), "meta.json": '{"rows": 1}'}, {}, {"a.jsonl"}),
        ({"a.jsonl": json.dumps({"text": STORY}), "b.csv": "Text\ncats"}, {}, {"a.jsonl", "b.csv"}),
        ({"a.negative": STORY, "README.md": "Reviews"}, {}, {"a.negative"}),
        ({"a.txt": "cats_NNS sleep_VBP", "README.md": STORY}, {"format": "tagged"}, {"a.txt"}),
        ({"a.txt": "cats_NNS sleep_VBP", "b.txt": STORY}, {"format": "text"}, {"a.txt", "b.txt"}),
    ],
)
def test_where_kinds_cannot_mix_most_bytes_win(chosen, files, options, expected):
    assert chosen(files, **options)[0] == expected


def test_a_folder_of_an_unreadable_kind_is_not_its_readme(chosen):
    with pytest.raises(InputError, match="RTF files are not read"):
        chosen({"a.rtf": r"{\rtf1 " + STORY + "}", "README.md": "Stories"})


def test_a_document_in_two_forms_is_read_once(chosen):
    page = f"<p>{STORY}</p>"
    kept = {"html/a.html": page, "docs/guide.md": STORY, "html/_sources/extra.rst.txt": "cats", "b.txt": STORY}
    copies = {"html/_sources/a.rst.txt": STORY, "site/guide/index.html": page, "txt/a.txt": STORY}
    names, notes = chosen(kept | copies | {"all.zip": packed("all.zip", {"b.txt": STORY})})
    assert names == set(kept)
    assert "4 duplicate" in notes


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_files_in_two_encodings_are_both_named(build, write, encoding):
    write("folder/a.txt", "café au lait")
    with pytest.raises(InputError, match=r"(a\.txt.*b\.txt|b\.txt.*a\.txt).*save all files as UTF-8"):
        build(write("folder/b.txt", "café noir".encode("cp1252")).parent, encoding=encoding)


def test_the_text_field_is_never_ignored(build):
    assert set(build("id\tbody\n1\tcats sleep\n", name="export.txt", text_field="body")) == {"cats", "sleep"}
    with pytest.raises(SettingsError, match=r"--text-field.*corpus\.txt"):
        build(STORY, text_field="body")


def test_a_query_string_hides_no_format_and_is_not_stored(tmp_path):
    url = "memory://readers/a.csv.gz?key=secret"
    fsspec.filesystem("memory").pipe(url, gzip.compress(b"id,text\n1,cat dog\n"))
    builder.build(url, tmp_path / "m.npz", min_count=1)
    assert set(Model.load(tmp_path / "m.npz")) == {"cat", "dog"}
    assert b"secret" not in (tmp_path / "m.npz").read_bytes()


def test_passages_carry_their_origin(write, monkeypatch):
    monkeypatch.setattr("wordcompany.builder.read.blocks.BLOCK_BYTES", 8)
    records = json.dumps([{"text": text} for text in ("one", None, "three", "four")])
    path, settings = write("a.zip", packed("a.zip", {"in/a.json": records})), CountSettings()
    passages = read_passages(find_sources([str(path)], settings, Job()), settings, Job())
    assert [(each.source.name, each.first_record, each.text) for each in passages] == [
        ("in/a.json", 1, b"one\0\0three\0"),
        ("in/a.json", 4, b"four\0"),
    ]


LONG_STORY = " ".join(f"On day {day} the cat walked {day * 7} steps to the river." for day in range(300))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"a.txt": LONG_STORY.partition("On day 250")[0], "a.txt.gz": gzip.compress(LONG_STORY.encode())},
            {"a.txt.gz"},
        ),
        ({"a.md": STORY, "a.txt": f"{LONG_STORY} {STORY}"}, {"a.txt"}),
        ({"a.md": LONG_STORY + " Owls hunt.", "a.txt": LONG_STORY + " Dogs bark."}, {"a.md", "a.txt"}),
        ({"a.html": f"<p>{STORY}", "_sources/a.rst.txt": "Dogs bark."}, {"a.html", "_sources/a.rst.txt"}),
        ({"a.html": f"<h1>Cats</h1><p>{STORY}", "_sources/a.md.txt": f"# Cats\n\n*{STORY}*"}, {"a.html"}),
        (
            {f"{n}/a.{kind}": f"{STORY} Part {n}{end}" for n in range(9) for kind, end in [("md", ""), ("txt", ".")]},
            {f"{n}/a.md" for n in range(9)},
        ),
    ],
)
def test_a_duplicate_is_skipped_only_if_all_its_text_is_kept(chosen, files, expected):
    assert chosen(files)[0] == expected


def test_texts_too_long_to_compare_are_duplicates_only_if_equal(chosen, monkeypatch):
    monkeypatch.setattr("wordcompany.builder.read.inputs.twins._COMPARED_BYTES", 100)
    packed_story = gzip.compress(LONG_STORY.encode())
    files = {"a.txt": LONG_STORY, "a.txt.gz": packed_story, "b.txt": LONG_STORY[:500], "b.txt.gz": packed_story}
    assert chosen(files)[0] == {"a.txt", "b.txt", "b.txt.gz"}


@pytest.mark.parametrize("main", ["a.txt", "a.csv"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("talk.pptx", b"PK\x03\x04" + bytes(9_000)),
        ("costs.csv", "id,context,type\n" + "1,2,text\n" * 900),
        ("places.csv", "id,café\n".encode("cp1252") * 900),
        ("meta.json", json.dumps([{"id": number, "type": "text"} for number in range(900)])),
        ("vectors.json", json.dumps([[0.5] * 900])),
    ],
    ids=lambda value: value[:11],
)
def test_a_larger_side_file_is_listed_and_vetoes_nothing(chosen, main, name, content):
    names, notes = chosen({main: "text\ncats chase mice", name: content})
    assert names == {main}
    assert f"({name})" in notes


def test_a_table_beside_its_readme_asks_for_the_field(build, write):
    write("folder/README.md", "Reviews")
    with pytest.raises(InputError, match="--text-field"):
        build(write("folder/reviews.csv", f'id,body\n1,"{STORY}"').parent)


def test_files_without_text_share_one_note(build, write):
    for number in range(12):
        write(f"folder/{number:02}.html", "<html><body><script>start()</script></body></html>")
    write("folder/blank.txt", "\xa0\n")
    notes = build(write("folder/story.txt", STORY).parent).notes
    assert notes.count("Gave no text") == 1
    assert "Gave no text: blank.txt, 00.html, " in notes
    assert "08.html and 3 more." in notes


def test_links_out_of_the_folder_are_listed(chosen, write):
    folder, outside = write("folder/a.txt", STORY).parent, write("elsewhere/b.txt", "dogs bark")
    for name, target in {"file.txt": outside, "more": outside.parent, "c.txt": "a.txt", "gone.txt": "absent"}.items():
        (folder / name).symlink_to(target)
    notes = chosen({})[1]
    assert "lead out of the folder: file.txt, more." in notes
    assert "1 broken link (gone.txt)" in notes


@pytest.mark.parametrize("copy", ["a.txt", "_sources/a.md.txt"])
def test_of_a_near_duplicate_only_the_new_lines_are_counted(build, pairs, write, copy):
    write(f"folder/{copy}", f"{STORY}\n\ndogs bark\n\n{LONG_STORY}")
    model = build(write("folder/a.html", f"<p>{STORY}<p>owls hunt<p>{LONG_STORY}").parent)
    assert pairs(model) == pairs(build(f"{STORY}\n\nowls hunt\n\n{LONG_STORY}", "dogs bark"))
    assert f"lacks: {copy} (a.html)" in model.notes
