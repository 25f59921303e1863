import fsspec
import pytest

from wordcompany import InputError, Model, SettingsError
from wordcompany.builder.demo import demo_path

TEXT = "one café two\n\nthree four\nfive one\n"


@pytest.mark.parametrize(
    "text", [*(TEXT.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n")), "\ufeff" + TEXT, TEXT.rstrip()]
)
@pytest.mark.parametrize("boundary", ["line", "paragraph"])
def test_line_ends_and_marks_change_nothing(build, pairs, text, boundary):
    assert pairs(build(text, boundary=boundary)) == pairs(build(TEXT, boundary=boundary))


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compressed_files(build, pairs, tmp_path, suffix):
    path = tmp_path / f"corpus.txt.{suffix}"
    with fsspec.open(path, "wb", compression="infer") as file:
        file.write(TEXT.encode())
    assert pairs(build(path)) == pairs(build(TEXT))
    with pytest.raises(InputError, match="cannot read"):
        build(path.read_bytes()[:-6], name=path.name)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_bytes_that_do_not_decode_are_named(build, pairs, encoding):
    with pytest.raises(InputError, match=r"corpus\.txt, line 1 .*--encoding"):
        build(TEXT.encode(encoding))
    assert pairs(build(TEXT.encode(encoding), encoding=encoding)) == pairs(build(TEXT))


def test_a_folder_gives_its_text_files(build, write):
    for name in ("a.txt", "deep/b.txt", ".hidden.txt", "picture.png"):
        folder = write(f"folder/{name}", f"word {name.strip('.')[0]}").parent
    model = build(folder)
    assert set(model.index_to_key) == {"word", "a", "d"}
    assert "Skipped 2" in model.notes


def test_unspaced_text_builds_with_a_message(build):
    assert "--annotate" in build("这是一个没有空格的句子。我们用它来测试这个程序。").notes
    assert not build(TEXT).notes


def test_standard_input_and_the_summary(run, tmp_path):
    done = run("build", "-", "-o", "m.npz", "--min-count", 1, input="cats chase mice\n")
    assert "3 tokens, 3 words" in done.stdout
    assert "mouse" in Model.load(tmp_path / "m.npz")


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), ("all rare words", "--min-count")])
def test_a_failed_build_leaves_the_old_model(run, write, tmp_path, text, cause):
    old = demo_path().read_bytes()
    model = write("m.npz", old)
    assert cause in run("build", write("in.txt", text), "-o", model, status=1).stderr
    assert model.read_bytes() == old
    assert {path.name for path in tmp_path.iterdir()} == {"m.npz", "in.txt"}


def test_no_input_or_other_text_is_overwritten(run, write):
    first, second = write("a.txt", TEXT), write("b.txt", TEXT)
    assert "also an input" in run("build", first, "-o", first, status=1).stderr
    assert "not a model" in run("build", "-o", first, second, status=1).stderr
    assert first.read_text() == TEXT


@pytest.mark.parametrize("option", [{"window": 0}, {"smoothing": "nan"}, {"encoding": "klingon"}, {"memory": "lots"}])
def test_bad_settings_are_named(build, option):
    with pytest.raises(SettingsError, match=f"--{next(iter(option))}"):
        build(TEXT, **option)


def test_endless_text_without_a_space_is_refused(build):
    with pytest.raises(InputError, match="limit of 16 MiB"):
        build("x" * (24 << 20))
